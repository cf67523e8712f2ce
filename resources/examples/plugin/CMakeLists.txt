# Builds the example plugin by itself, for the MLIR that lowerscope-opt links. It needs libmlir-22-dev.
cmake_minimum_required(VERSION 3.25)
project(ExamplePlugin LANGUAGES C CXX)
find_package(MLIR REQUIRED CONFIG HINTS /usr/lib/llvm-22/lib/cmake/mlir)

add_library(example-plugin MODULE Lowering.cpp)
set_target_properties(example-plugin PROPERTIES PREFIX "" CXX_STANDARD 20)
target_include_directories(example-plugin SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(example-plugin PRIVATE MLIR LLVM)
