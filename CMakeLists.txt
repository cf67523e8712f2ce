cmake_minimum_required(VERSION 3.25)
project(Lowerscope VERSION 0.1.0 LANGUAGES C CXX)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
# MLIR's libraries are seldom where the loader looks.
set(CMAKE_INSTALL_RPATH_USE_LINK_PATH ON)
# libstdc++ 12 calls a function of its own that it has deprecated, from std::stable_sort.
add_compile_options(-Wall -Wextra -Wno-sign-compare -Wno-missing-field-initializers -Wno-deprecated-declarations)
include_directories(${PROJECT_SOURCE_DIR})

set(LOWERSCOPE_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them. With address, the fuzzer is built too")
if(LOWERSCOPE_SANITIZE)
  add_compile_options(-fsanitize=${LOWERSCOPE_SANITIZE} -fno-sanitize-recover=all -D_GLIBCXX_ASSERTIONS)
  add_link_options(-fsanitize=${LOWERSCOPE_SANITIZE})
endif()

option(LOWERSCOPE_CCACHE "Compile through ccache; needs Clang" OFF)
if(LOWERSCOPE_CCACHE)
  find_program(CCACHE ccache REQUIRED)
  # What ccache's manual asks for with precompiled headers. Depend mode makes a miss cost no second parse.
  set(CMAKE_CXX_COMPILER_LAUNCHER env CCACHE_DEPEND=1
    CCACHE_SLOPPINESS=pch_defines,time_macros,include_file_mtime,include_file_ctime ${CCACHE})
  add_compile_options("SHELL:-Xclang -fno-pch-timestamp")
endif()

include(CTest)
find_package(Qt6 6.4 REQUIRED COMPONENTS Core Widgets Svg)
find_package(nlohmann_json REQUIRED)

# Every .cpp below the current folder, so that adding an explainer or a test is adding one file.
function(lowerscope_sources result)
  file(GLOB_RECURSE files CONFIGURE_DEPENDS ${ARGN})
  set(${result} ${files} PARENT_SCOPE)
endfunction()

add_subdirectory(core)
add_subdirectory(passes)
add_subdirectory(resources)
add_subdirectory(views)
add_subdirectory(app)
include(cmake/Install.cmake)
if(BUILD_TESTING)
  add_subdirectory(test)
endif()
