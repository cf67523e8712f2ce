lowerscope_sources(sources driver/*.cpp analysis/*.cpp reduce/*.cpp export/*.cpp execute/*.cpp guide/*.cpp)
add_library(passes STATIC ${sources})
target_link_libraries(passes PUBLIC core Qt6::Core)
target_precompile_headers(passes PRIVATE <QtCore> <filesystem> <future> <stop_token>)

find_package(MLIR REQUIRED CONFIG)
add_subdirectory(opt)
add_subdirectory(docs)

if(LOWERSCOPE_SANITIZE STREQUAL thread)
  target_sources(passes INTERFACE ${PROJECT_SOURCE_DIR}/test/support/CloneAsFork.cpp)
endif()
