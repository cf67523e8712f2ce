lowerscope_sources(sources driver/*.cpp analysis/*.cpp reduce/*.cpp export/*.cpp execute/*.cpp)
add_library(passes STATIC ${sources})
target_link_libraries(passes PUBLIC core Qt6::Core)
target_precompile_headers(passes PRIVATE <QtCore> <filesystem> <future> <stop_token>)

add_subdirectory(opt)
