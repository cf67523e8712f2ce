# The program finds these in ../share/lowerscope, beside its own folder.
file(GLOB_RECURSE files CONFIGURE_DEPENDS RELATIVE ${CMAKE_CURRENT_SOURCE_DIR} *.json *.mlir *.log *.svg *.py
  *.zst examples/plugin/*)
foreach(file IN LISTS files)
  configure_file(${file} ${PROJECT_BINARY_DIR}/share/lowerscope/${file} COPYONLY)
endforeach()
configure_file(python/lowerscope-bindings-opt ${CMAKE_RUNTIME_OUTPUT_DIRECTORY}/lowerscope-bindings-opt COPYONLY)
