# A library, so that tests can open the real window.
lowerscope_sources(sources window/*.cpp cli/*.cpp)
add_library(app STATIC ${sources})
target_link_libraries(app PUBLIC views)
target_compile_definitions(app PRIVATE LOWERSCOPE_VERSION="${PROJECT_VERSION}")
target_precompile_headers(app REUSE_FROM views)
set_source_files_properties(cli/Flags.cpp PROPERTIES SKIP_PRECOMPILE_HEADERS ON)

# Each command registers itself, so these are linked as they are.
lowerscope_sources(commands commands/*.cpp)
add_executable(lowerscope Main.cpp ${commands})
target_link_libraries(lowerscope PRIVATE app)
target_precompile_headers(lowerscope PRIVATE cli/Subcommand.h)
add_dependencies(lowerscope lowerscope-opt lowerscope-run reference)
