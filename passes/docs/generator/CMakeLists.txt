add_executable(lowerscope-reference Main.cpp)
target_link_libraries(lowerscope-reference PRIVATE passes)
set_target_properties(lowerscope-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

set(share ${PROJECT_BINARY_DIR}/share/lowerscope)
# The generator is relinked with every change to the core, but only these files change what it writes.
add_custom_command(OUTPUT ${share}/reference.json
  COMMAND lowerscope-reference "MLIR ${LLVM_VERSION_MAJOR}" ${share}
  DEPENDS Main.cpp ${PROJECT_SOURCE_DIR}/core/docs/ReferenceJson.cpp
    ${PROJECT_SOURCE_DIR}/core/opinfo/TableGenImport.cpp ${mlir_includes}/mlir/IR/OpBase.td
  COMMENT "Gathering the docs and traits of MLIR's ops and passes"
  VERBATIM)
add_custom_target(reference DEPENDS ${share}/reference.json)
