add_executable(lowerscope-opt Main.cpp)
add_executable(lowerscope-run run/Main.cpp run/Lowering.cpp run/Call.cpp)
target_link_libraries(lowerscope-run PRIVATE MLIRExecutionEngineShared)
# By their versioned names, since the plain ones come only with MLIR's development package.
target_compile_definitions(lowerscope-run PRIVATE
  LOWERSCOPE_RUNNER_UTILS="$<TARGET_FILE:mlir_runner_utils>"
  LOWERSCOPE_C_RUNNER_UTILS="$<TARGET_FILE:mlir_c_runner_utils>")

foreach(program lowerscope-opt lowerscope-run)
  target_include_directories(${program} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_link_libraries(${program} PRIVATE MLIR LLVM)
  # libMLIR is not sanitized, and its headers lay out memory differently for code that is.
  if(LOWERSCOPE_SANITIZE)
    target_compile_options(${program} PRIVATE -fno-sanitize=all)
    target_link_options(${program} PRIVATE -fno-sanitize=all)
  endif()
endforeach()
