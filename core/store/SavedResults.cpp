#include "core/store/SavedResults.h"

#include "core/ir/Reader.h"
#include "core/support/Error.h"

#include <nlohmann/json.hpp>

namespace lowerscope {
namespace {

using Json = nlohmann::json;

// Spelled out, so that renaming something in the code cannot change the format.
using Names = std::initializer_list<std::string_view>;
const Names routes{routeKeys[0], routeKeys[1], routeKeys[2], routeKeys[3], routeKeys[4], routeKeys[5]},
    verdicts{"not run", "agrees", "differs"}, states{"not run", "finished", "stopped"},
    stops{"assertion", "check", "crash", "hang", "undefined", "memory"},
    predicates{"eq", "ne", "slt", "sle", "sgt", "sge", "ult", "ule", "ugt", "uge"};

void require(bool holds) {
  if (!holds)
    throw UserError("The results do not fit.");
}

/// Lists each field once, for writing and for reading.
class Fields {
public:
  Fields(Json &json, bool isReading) : json(json), isReading(isReading) {}

  template <typename T> Fields &operator()(const char *key, T &value) {
    Fields(isReading ? json.at(key) : json[key], isReading).visit(value);
    return *this;
  }

  template <typename Enum> Fields &operator()(const char *key, Enum &value, Names names) {
    std::string name(isReading ? "" : names.begin()[size_t(value)]);
    (*this)(key, name);
    require(std::ranges::count(names, name) > 0);
    value = Enum(std::ranges::find(names, name) - names.begin());
    return *this;
  }

  template <typename T> void visit(T &value) {
    if (isReading)
      json.get_to(value);
    else
      json = value;
  }

  template <typename T>
    requires std::is_class_v<T>
  void visit(std::vector<T> &list) {
    isReading ? list.resize(json.size()) : void(json = Json::array());
    for (size_t i = 0; i < list.size(); ++i)
      Fields(isReading ? json.at(i) : json[i], isReading).visit(list[i]);
  }

  template <typename T> void visit(std::optional<T> &value) {
    if (isReading && !json.is_null())
      value.emplace();
    if (value)
      visit(*value);
  }

  void visit(Array &array) {
    std::string type(array.type.name);
    Json::binary_t bytes({array.bytes.begin(), array.bytes.end()});
    (*this)("type", type)("shape", array.shape)("bytes", bytes);
    if (!isReading)
      return;
    require(type == anyNumber.name || elementTypeNamed(type));
    long double size = (array.type = elementTypeNamed(type).value_or(anyNumber)).bytes;
    for (int64_t dim : array.shape)
      size *= dim < 0 ? NAN : static_cast<long double>(dim);
    require(size == bytes.size());
    array.bytes.assign(bytes.begin(), bytes.end());
  }

  void visit(Port &port) {
    visit(port.type);
    std::optional<Port> read = Port::of(port.type);
    require(read.has_value());
    port = read.value_or(port);
  }

  void visit(Printout &printout) { (*this)("numbers", printout.numbers)("words", printout.words); }
  void visit(Trial &trial) {
    (*this)("inputs", trial.inputs)("expected", trial.expected)("printout", trial.expectedPrintout);
  }
  void visit(TableRow &row) { (*this)("cells", row.cells)("faulty", row.isFaulty); }
  void visit(OpError &error) { (*this)("op", error.op)("error", error.error); }

  void visit(Compared &pair) {
    (*this)("predicate", pair.predicate)("left", pair.left)("right", pair.right);
    require(std::ranges::count(predicates, pair.predicate) > 0);
  }

  void visit(ProgramRun &run) {
    (*this)("state", run.state, states)("stop", run.stop, stops)("message", run.message)("line", run.line);
    (*this)("compared", run.compared)("allocated_at", run.allocatedAt)("freed_at", run.freedAt);
    (*this)("unwritten_at", run.unwrittenAt)("unwritten_from", run.unwrittenFrom);
  }

  void visit(Mismatch &wrong) {
    (*this)("what", wrong.what)("expected", wrong.expected)("actual", wrong.actual)("count", wrong.count);
    (*this)("first", wrong.first)("worst", wrong.worst)("wrong", wrong.isWrong);
    (*this)("rtol", wrong.relative)("atol", wrong.absolute)("measured", wrong.isMeasured);
    require(wrong.count == 0 || (!wrong.isOfShape() && wrong.isWrong.size() == wrong.expected.size() &&
                                 std::min(wrong.first, wrong.worst) >= 0 &&
                                 std::max(wrong.first, wrong.worst) < wrong.expected.size()));
  }

  void visit(StepResult &result) {
    std::optional<Mismatch> wrong = result.mismatch ? std::optional(*result.mismatch) : std::nullopt;
    (*this)("verdict", result.verdict, verdicts)("route", result.route, routes)("mismatch", wrong);
    (*this)("unchecked", result.plain)("checked", result.checked)("trials", result.trials)(
        "error", result.error)("depends_on_unwritten", result.dependsOnUnwritten);
    result.mismatch = wrong ? std::make_shared<const Mismatch>(std::move(*wrong)) : nullptr;
    require(result.verdict != Verdict::Differs || result.mismatch || result.stoppedRun());
  }

  void visit(Diagnosis &found) {
    (*this)("step", found.step)("guilty", found.guilty)("reason", found.reason)("op_step", found.op.step)(
        "op", found.op.op);
    (*this)("op_reason", found.opReason)("forms_header", found.forms.header)("forms", found.forms.rows)(
        "errors", found.errors);
  }

  void visit(Doubt &doubt) {
    std::string kind(kindName(doubt.kind));
    (*this)("step", doubt.step)("line", doubt.line)("kind", kind)("headline", doubt.headline);
    doubt.kind = kindNamed(kind);
    (*this)("advice", doubt.advice)("incomplete", doubt.leavesIncomplete);
  }

  void visit(Execution &all) {
    Signature &signature = all.spec.signature;
    Coverage &coverage = all.coverage;
    bool isGiven = all.spec.given.has_value();
    (*this)("entry", signature.entry)("arguments", signature.arguments)("results", signature.results);
    (*this)("rtol", all.spec.tolerance.relative)("atol", all.spec.tolerance.absolute)("seed", all.spec.seed);
    (*this)("given", isGiven)("trial", all.trial)("reference", all.reference)("route", all.soundRoute,
                                                                              routes);
    (*this)("steps", all.steps)("diagnosis", all.diagnosis)("doubts", all.doubts);
    (*this)("trials", coverage.trials)("shapes", coverage.shapes)("discarded", coverage.discarded);
    (*this)("checks", coverage.hasChecks)("seeded_weights", coverage.hasSeededWeights)("untaken",
                                                                                       coverage.untaken);
    (*this)("unchecked", coverage.unchecked);
    all.spec.given = isGiven ? std::optional(all.trial) : std::nullopt;
  }

private:
  Json &json;
  bool isReading;
};

void requireFit(const Execution &execution, const Trace &trace) {
  auto isStep = [&](int step) { return step >= 0 && step < trace.steps.size(); };
  require(execution.steps.size() == trace.steps.size() &&
          execution.trial.inputs.size() == execution.spec.signature.arguments.size());
  require(std::ranges::all_of(execution.doubts, isStep, &Doubt::step));
  if (!execution.diagnosis)
    return;
  const Diagnosis &found = *execution.diagnosis;
  require(isStep(found.step) && isStep(found.guilty.value_or(0)) &&
          execution.steps[found.step].verdict == Verdict::Differs);
  for (const TableRow &row : found.forms.rows)
    require(!row.cells.empty() && row.cells.size() == found.forms.header.size());
  if (!found.op && found.errors.empty())
    return;
  require(isStep(found.op.step));
  int ops = readIr(trace.steps[found.op.step].ir)->ops.size();
  require(found.op.op >= none && found.op.op < ops &&
          std::ranges::all_of(
              found.errors, [&](const OpError &error) { return error.op >= 0 && error.op < ops; }));
}

} // namespace

std::string writeResults(const Execution &execution) {
  Json json;
  Execution copy = execution;
  Fields(json, false).visit(copy);
  std::string bytes;
  Json::to_cbor(json, bytes);
  return bytes;
}

std::shared_ptr<const Execution> readResults(std::string_view part, const Trace &trace) try {
  Json json = Json::from_cbor(part);
  auto execution = std::make_shared<Execution>();
  Fields(json, true).visit(*execution);
  requireFit(*execution, trace);
  return execution;
} catch (const Json::exception &) {
  return nullptr;
} catch (const UserError &) {
  return nullptr;
}

} // namespace lowerscope
