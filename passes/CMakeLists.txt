lowerscope_sources(sources *.cpp)
list(FILTER sources EXCLUDE REGEX "/passes/(opt|docs/generator)/")
add_library(passes STATIC ${sources})
target_link_libraries(passes PUBLIC core Qt6::Core PRIVATE nlohmann_json::nlohmann_json)
target_precompile_headers(passes PRIVATE <QtCore> <filesystem> <future> <stop_token>)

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
