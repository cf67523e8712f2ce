find_package(MLIR REQUIRED CONFIG)

add_executable(lowerscope-opt Main.cpp)
add_executable(lowerscope-run run/Main.cpp run/Lowering.cpp run/Call.cpp)
target_link_libraries(lowerscope-run PRIVATE MLIRExecutionEngineShared)
target_compile_definitions(lowerscope-run PRIVATE LOWERSCOPE_LLVM_LIB="${LLVM_LIBRARY_DIR}")

foreach(program lowerscope-opt lowerscope-run)
  target_include_directories(${program} SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
  target_link_libraries(${program} PRIVATE MLIR LLVM)
  # libMLIR is not sanitized, and its headers lay out memory differently for code that is.
  if(LOWERSCOPE_SANITIZE)
    target_compile_options(${program} PRIVATE -fno-sanitize=all)
    target_link_options(${program} PRIVATE -fno-sanitize=all)
  endif()
endforeach()
