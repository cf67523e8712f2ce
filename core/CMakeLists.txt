find_library(XXHASH_LIBRARY xxhash REQUIRED)

lowerscope_sources(sources *.cpp)
add_library(core STATIC ${sources})
target_link_libraries(core PRIVATE nlohmann_json::nlohmann_json ${XXHASH_LIBRARY})
target_precompile_headers(core PRIVATE
  <algorithm> <filesystem> <functional> <map> <memory> <mutex> <optional> <ranges> <set> <span>
  <stop_token> <string> <unordered_map> <unordered_set> <vector>)
