add_executable(lowerscope-reference Main.cpp)
target_link_libraries(lowerscope-reference PRIVATE passes)
set_target_properties(lowerscope-reference PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR})

find_program(LLVM_TBLGEN llvm-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
list(GET MLIR_INCLUDE_DIRS 0 includes)
set(reference ${PROJECT_BINARY_DIR}/share/lowerscope/reference.json)
# The generator is relinked with every change to the core, but only these files change what it writes.
add_custom_command(OUTPUT ${reference}
  COMMAND lowerscope-reference ${LLVM_TBLGEN} ${includes} "MLIR ${LLVM_VERSION_MAJOR}" ${reference}
  DEPENDS Main.cpp ${PROJECT_SOURCE_DIR}/core/docs/ReferenceJson.cpp ${includes}/mlir/IR/OpBase.td
  COMMENT "Gathering the docs of MLIR's ops and passes"
  VERBATIM)
add_custom_target(reference DEPENDS ${reference})
