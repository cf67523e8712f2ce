lowerscope_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/passes/(opt|preload|docs/generator)/")
add_library(passes STATIC ${sources})
target_link_libraries(passes PUBLIC core Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(passes PRIVATE <QtCore> <filesystem> <future> <stop_token>)

# It goes into other programs, so it needs no C++ library and is never sanitized.
add_library(buffer-lines MODULE preload/BufferLines.cpp)
set_target_properties(buffer-lines PROPERTIES PREFIX "" LINKER_LANGUAGE C
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/lowerscope)
target_compile_options(buffer-lines PRIVATE -fno-sanitize=all -ftls-model=initial-exec)
target_link_options(buffer-lines PRIVATE -fno-sanitize=all)
add_dependencies(passes buffer-lines)

find_package(MLIR REQUIRED CONFIG)
add_subdirectory(opt)
find_program(LLVM_TBLGEN llvm-tblgen HINTS ${LLVM_TOOLS_BINARY_DIR} REQUIRED)
list(GET MLIR_INCLUDE_DIRS 0 mlir_includes)
set_source_files_properties(docs/TableGen.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON
  COMPILE_DEFINITIONS "LOWERSCOPE_TBLGEN=\"${LLVM_TBLGEN}\";LOWERSCOPE_MLIR_INCLUDES=\"${mlir_includes}\"")
add_subdirectory(docs/generator)

if(LOWERSCOPE_SANITIZE STREQUAL thread)
  target_sources(passes INTERFACE ${PROJECT_SOURCE_DIR}/test/support/CloneAsFork.cpp)
endif()
