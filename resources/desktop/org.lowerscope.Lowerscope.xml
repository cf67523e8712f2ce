<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="text/x-mlir">
    <comment>MLIR source</comment>
    <sub-class-of type="text/plain"/>
    <glob pattern="*.mlir"/>
  </mime-type>
  <mime-type type="application/x-mlir-bytecode">
    <comment>MLIR bytecode</comment>
    <magic><match type="string" offset="0" value="ML\xefR"/></magic>
    <glob pattern="*.mlirbc"/>
  </mime-type>
  <mime-type type="application/x-lowerscope-trace">
    <comment>Lowerscope trace</comment>
    <sub-class-of type="application/vnd.sqlite3"/>
    <icon name="org.lowerscope.Lowerscope"/>
    <glob pattern="*.lscope"/>
  </mime-type>
</mime-info>
