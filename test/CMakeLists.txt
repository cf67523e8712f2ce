find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

lowerscope_sources(sources support/*.cpp)
add_library(test-support STATIC ${sources})
target_link_libraries(test-support PUBLIC app GTest::gmock rapidcheck Qt6::Test nlohmann_json::nlohmann_json)
target_compile_definitions(test-support PRIVATE LOWERSCOPE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")
# Tests spend their time in the compilers, so optimizing them would only slow the build.
target_compile_options(test-support PUBLIC -O0)
target_precompile_headers(test-support PUBLIC
  <gmock/gmock.h> <nlohmann/json.hpp> <QtWidgets> <QTest> <filesystem> <ranges> <span> <thread>)
add_dependencies(test-support lowerscope)

add_executable(lowerscope-inference bench/Inference.cpp)
target_link_libraries(lowerscope-inference PRIVATE test-support)
add_executable(lowerscope-measure bench/Measure.cpp)
target_link_libraries(lowerscope-measure PRIVATE app)
set_target_properties(lowerscope-inference lowerscope-measure PROPERTIES DISABLE_PRECOMPILE_HEADERS ON)

lowerscope_sources(sources core/*.cpp passes/*.cpp app/*.cpp gui/*.cpp)
add_executable(lowerscope-tests ${sources})
target_link_libraries(lowerscope-tests PRIVATE test-support)
gtest_discover_tests(lowerscope-tests DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES PROPERTIES TIMEOUT 240)

add_test(NAME Layers.AnUpwardIncludeIsRefused
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/check-layers-test ${PROJECT_SOURCE_DIR}/scripts/check-layers)

# Compiled in every build, so that it is linted and cannot rot. Only a sanitized one can run it.
add_library(fuzz-readers OBJECT fuzz/Readers.cpp)
if(LOWERSCOPE_SANITIZE)
  add_executable(lowerscope-fuzz $<TARGET_OBJECTS:fuzz-readers>)
  target_link_libraries(lowerscope-fuzz PRIVATE core)
  target_link_options(lowerscope-fuzz PRIVATE -fsanitize=fuzzer)
endif()
