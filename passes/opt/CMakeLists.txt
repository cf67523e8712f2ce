add_executable(lowerscope-opt Main.cpp)
lowerscope_sources(runner_sources run/*.cpp)
add_executable(lowerscope-run ${runner_sources})
target_precompile_headers(lowerscope-run PRIVATE
  <mlir/Dialect/Arith/IR/Arith.h> <mlir/Dialect/Func/IR/FuncOps.h> <mlir/Dialect/LLVMIR/LLVMDialect.h>
  <mlir/Dialect/MemRef/IR/MemRef.h> <mlir/Dialect/SCF/IR/SCF.h> <mlir/Dialect/Vector/IR/VectorOps.h>)
set_source_files_properties(run/Heap.cpp run/Hooks.cpp run/Server.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
target_link_libraries(lowerscope-run PRIVATE MLIRExecutionEngineShared ${CMAKE_DL_LIBS})
# By their versioned names, since the plain ones come only with MLIR's development package.
target_compile_definitions(lowerscope-run PRIVATE
  LOWERSCOPE_RUNNER_UTILS="$<TARGET_FILE:mlir_runner_utils>"
  LOWERSCOPE_C_RUNNER_UTILS="$<TARGET_FILE:mlir_c_runner_utils>")

# The tour of a lowering loads it into lowerscope-opt.
add_library(example-plugin MODULE ${PROJECT_SOURCE_DIR}/resources/examples/plugin/Lowering.cpp)
set_target_properties(example-plugin PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lowerscope)
add_dependencies(lowerscope-opt example-plugin)

foreach(program lowerscope-opt lowerscope-run example-plugin)
  target_include_directories(${program} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_link_libraries(${program} PRIVATE MLIR LLVM)
  # libMLIR is not sanitized, and its headers lay out memory differently for code that is.
  if(LOWERSCOPE_SANITIZE)
    target_compile_options(${program} PRIVATE -fno-sanitize=all)
    target_link_options(${program} PRIVATE -fno-sanitize=all)
  endif()
endforeach()
