#include "core/report/JsonParts.h"

#include "core/source/ModelSource.h"

namespace lowerscope {

std::string document(std::string_view command, const Json &body) {
  Json all{{"schema", 1}, {"command", command}};
  all.update(body);
  return all.dump(2, ' ', false, Json::error_handler_t::replace) + '\n';
}

Json opJson(const Snapshot &snapshot, int step, OpId op) {
  if (op == none)
    return nullptr;
  return {{"id", op}, {"step", step}, {"name", snapshot.ops[op].name}, {"line", snapshot.ops[op].line}};
}

Json stagesJson(const std::vector<Stage> &stages) {
  Json list = Json::array();
  for (const Stage &stage : stages)
    list.push_back({{"tool", stage.tool},
                    {"pipeline", stage.pipeline},
                    {"flags", stage.flags},
                    {"environment", stage.environment}});
  return list;
}

Json opsJson(const Snapshot &snapshot, int step, const std::vector<OpId> &ops) {
  Json list = Json::array();
  for (OpId op : ops)
    list.push_back(opJson(snapshot, step, op));
  return list;
}

Json originJson(const std::optional<Origin> &origin) {
  if (!origin)
    return nullptr;
  const InputOp &input = origin->input;
  Json stack = Json::array();
  for (const SourcePoint &frame : input.stack)
    stack.push_back({{"file", frame.file}, {"line", frame.line}});
  const SourcePoint *own = modelFrame(input.stack);
  Json entry{{"name", input.name},
             {"file", input.where.file},
             {"line", input.where.line},
             {"column", input.where.column},
             {"stack", stack},
             {"evidence", evidenceName(origin->evidence)},
             {"by", evidenceSource(origin->evidence)}};
  if (own)
    entry["model"] = {{"file", own->file}, {"line", own->line}};
  return entry;
}

Json passJson(const Trace &trace, int step) {
  return step == 0 ? Json() : Json(trace.steps[step].pass);
}

Json keptJson(const Kept &kept) {
  Json list = Json::array();
  if (kept.weights)
    list.push_back("weights");
  if (kept.paths)
    list.push_back("paths");
  if (kept.variables)
    list.push_back("environment");
  return list;
}

} // namespace lowerscope
