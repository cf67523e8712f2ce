find_package(SQLite3 REQUIRED)
find_package(ZLIB REQUIRED)
find_library(XXHASH_LIBRARY xxhash REQUIRED)
find_library(ZSTD_LIBRARY zstd REQUIRED)

lowerscope_sources(sources *.cpp)
add_library(core STATIC ${sources})
target_link_libraries(core PRIVATE nlohmann_json::nlohmann_json SQLite::SQLite3 ZLIB::ZLIB
  ${XXHASH_LIBRARY} ${ZSTD_LIBRARY})
target_precompile_headers(core PRIVATE
  <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span>
  <stop_token> <string> <unordered_map> <unordered_set> <vector>)
if(LOWERSCOPE_SANITIZE MATCHES address)
  target_compile_options(core PRIVATE -fsanitize=fuzzer-no-link)
endif()
