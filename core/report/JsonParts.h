// Has the pieces that the JSON documents share. It is slow to compile, so only the files that write JSON
// include it.
#pragma once

#include "core/analysis/Ancestry.h"
#include "core/explain/Findings.h"
#include "core/reproducer/Redaction.h"

#include <nlohmann/json.hpp>

namespace lowerscope {

using Json = nlohmann::ordered_json;

std::string document(std::string_view command, const Json &body);
/// Each is null where there is no such thing.
Json opJson(const Snapshot &snapshot, int step, OpId op);
Json originJson(const std::optional<Origin> &origin);
Json passJson(const Trace &trace, int step);
Json findingJson(const Analysis &analysis, const Finding &finding);
Json mentionsJson(const Analysis &analysis, const std::vector<Mention> &mentions);
Json patternsJson(const std::vector<PatternSource> &patterns);
/// Of a step that is an op of a script.
Json scriptJson(const Analysis &analysis, int step);
Json changesJson(const StepDiff &diff);
Json keptJson(const Kept &kept);
Json stagesJson(const std::vector<Stage> &stages);
Json opsJson(const Snapshot &snapshot, int step, const std::vector<OpId> &ops);

} // namespace lowerscope
