find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

lowerscope_sources(sources *.cpp)
add_library(core-archive STATIC ${sources})
# Explainers and checks register themselves, so nothing refers to their files and the linker would drop them.
add_library(core INTERFACE)
target_link_libraries(core INTERFACE "$<LINK_LIBRARY:WHOLE_ARCHIVE,core-archive>")
target_link_libraries(core-archive PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB
  ${XXHASH_LIBRARY} ${ZSTD_LIBRARY})
target_precompile_headers(core-archive PRIVATE
  <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span>
  <stop_token> <string> <unordered_map> <unordered_set> <vector>)
if(LOWERSCOPE_SANITIZE MATCHES address)
  target_compile_options(core-archive PRIVATE -fsanitize=fuzzer-no-link)
endif()
