find_package(GTest REQUIRED)
find_package(rapidcheck REQUIRED)
find_package(Qt6 REQUIRED COMPONENTS Test)
include(GoogleTest)

# Tests spend their time in the compilers, so optimizing them would only slow the build.
add_compile_options(-O0)
set(test_headers <gmock/gmock.h> <nlohmann/json.hpp> <filesystem> <fstream> <ranges> <span> <thread>)

add_library(test-support STATIC support/Support.cpp support/Readability.cpp)
target_link_libraries(test-support PUBLIC core GTest::gmock nlohmann_json::nlohmann_json)
target_compile_definitions(test-support PRIVATE LOWERSCOPE_TEST_DATA="${CMAKE_CURRENT_SOURCE_DIR}")

add_library(test-compilers STATIC support/Compilers.cpp support/Accuracy.cpp support/Mutants.cpp support/QtMain.cpp)
target_link_libraries(test-compilers PUBLIC test-support passes Qt6::Widgets Qt6::Test)
add_dependencies(test-compilers lowerscope)

# One program for each layer, made of every file in the folder of that name. The layer is its tests' label.
function(layer_tests layer)
  lowerscope_sources(sources ${layer}/*.cpp)
  add_executable(test-${layer} ${sources})
  target_link_libraries(test-${layer} PRIVATE ${ARGN})
  target_precompile_headers(test-${layer} PRIVATE ${test_headers})
  gtest_discover_tests(test-${layer} DISCOVERY_MODE PRE_TEST DISCOVERY_TIMEOUT 60 NO_PRETTY_VALUES
    PROPERTIES TIMEOUT 240 LABELS ${layer})
endfunction()

layer_tests(core test-support rapidcheck)
target_sources(test-core PRIVATE support/Main.cpp)
add_dependencies(test-core reference)
layer_tests(passes test-compilers)
layer_tests(app test-compilers views)
layer_tests(frameworks test-compilers)
layer_tests(gui test-compilers app)
target_precompile_headers(test-gui PRIVATE <QtWidgets> <QTest>)

# The window in a real X server. It has a main of its own, which starts that server.
find_package(X11 REQUIRED)
layer_tests(x11 test-support app Qt6::Test X11::X11 X11::Xtst)
target_sources(test-x11 PRIVATE gui/WindowTest.cpp support/Compilers.cpp)
target_precompile_headers(test-x11 PRIVATE <QtWidgets> <QTest>)
set_source_files_properties(x11/Desktop.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)
add_dependencies(test-x11 lowerscope)

add_executable(lowerscope-inference bench/Inference.cpp)
target_link_libraries(lowerscope-inference PRIVATE test-compilers)
add_executable(lowerscope-layouts bench/Layouts.cpp)
target_link_libraries(lowerscope-layouts PRIVATE test-compilers)
# A pass plugin for mlir-opt-22, which is not sanitized.
find_package(MLIR REQUIRED CONFIG)
add_library(plant-mistake MODULE mutants/PlantMistake.cpp)
set_target_properties(plant-mistake PROPERTIES PREFIX "" LIBRARY_OUTPUT_DIRECTORY ${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
target_include_directories(plant-mistake SYSTEM PRIVATE ${LLVM_INCLUDE_DIRS} ${MLIR_INCLUDE_DIRS})
target_link_libraries(plant-mistake PRIVATE MLIR LLVM)
target_compile_options(plant-mistake PRIVATE -fno-sanitize=all)
target_link_options(plant-mistake PRIVATE -fno-sanitize=all)
add_dependencies(test-compilers plant-mistake)
add_executable(lowerscope-mutants bench/Mutants.cpp)
target_link_libraries(lowerscope-mutants PRIVATE test-compilers)
add_executable(lowerscope-measure bench/Measure.cpp ../app/commands/Run.cpp)
target_link_libraries(lowerscope-measure PRIVATE app)

add_test(NAME Layers.AnUpwardIncludeIsRefused
  COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/support/check-layers-test ${PROJECT_SOURCE_DIR}/scripts/check-layers)

# Compiled in every build, so that it is linted and cannot rot. Only a sanitized one can run it.
add_library(fuzz-readers OBJECT fuzz/Readers.cpp)
if(LOWERSCOPE_SANITIZE MATCHES address)
  add_executable(lowerscope-fuzz $<TARGET_OBJECTS:fuzz-readers>)
  target_link_libraries(lowerscope-fuzz PRIVATE core)
  target_link_options(lowerscope-fuzz PRIVATE -fsanitize=fuzzer)
endif()
# Likewise. Only a build with ThreadSanitizer links it.
add_library(clone-as-fork OBJECT support/CloneAsFork.cpp)
