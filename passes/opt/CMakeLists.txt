find_package(MLIR REQUIRED CONFIG)

add_executable(lowerscope-opt Main.cpp)
target_include_directories(lowerscope-opt SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(lowerscope-opt PRIVATE MLIR LLVM)
# libMLIR is not sanitized, and its headers lay out memory differently for code that is.
if(LOWERSCOPE_SANITIZE)
  target_compile_options(lowerscope-opt PRIVATE -fno-sanitize=all)
  target_link_options(lowerscope-opt PRIVATE -fno-sanitize=all)
endif()
