find_package(MLIR REQUIRED CONFIG)

add_executable(lowerscope-opt Main.cpp)
target_include_directories(lowerscope-opt SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(lowerscope-opt PRIVATE MLIR LLVM)
