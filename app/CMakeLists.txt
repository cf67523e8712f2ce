# A library, so that tests can open the real window.
lowerscope_sources(sources window/*.cpp commands/*.cpp)
add_library(app STATIC ${sources})
target_link_libraries(app PUBLIC views)
target_precompile_headers(app REUSE_FROM views)

add_executable(lowerscope Main.cpp Flags.cpp)
target_compile_definitions(lowerscope PRIVATE LOWERSCOPE_VERSION="${PROJECT_VERSION}")
target_link_libraries(lowerscope PRIVATE app)
add_dependencies(lowerscope lowerscope-opt lowerscope-run reference)
