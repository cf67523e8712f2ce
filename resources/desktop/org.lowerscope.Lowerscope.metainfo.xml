<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>org.lowerscope.Lowerscope</id>
  <metadata_license>CC0-1.0</metadata_license>
  <name>Lowerscope</name>
  <summary>Debugger for MLIR lowerings</summary>
  <description>
    <p>
      Lowerscope runs a lowering pipeline pass by pass with your own compiler, and shows what each pass did to
      the graph, the text and the types. It opens on the op that failed, explains it, names the pass that is
      to blame, and reduces a whole model to a reproducer.
    </p>
  </description>
  <launchable type="desktop-id">org.lowerscope.Lowerscope.desktop</launchable>
  <provides>
    <binary>lowerscope</binary>
    <mediatype>text/x-mlir</mediatype>
    <mediatype>application/x-mlir-bytecode</mediatype>
    <mediatype>application/x-lowerscope-trace</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
