#include "core/dispatch/Dispatches.h"

#include "core/analysis/Phases.h"
#include "core/compilers/Compilers.h"
#include "core/dispatch/FunctionLines.h"
#include "core/ir/Buffers.h"
#include "core/ir/OpTraits.h"
#include "core/ir/Scan.h"
#include "core/ir/Type.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/trace/Outline.h"

namespace lowerscope {
namespace {

/// Follows functions from step to step by their symbols, and a renamed kernel by the module around it.
class Tracker {
public:
  explicit Tracker(size_t stepCount) : stepCount(stepCount) {}

  void add(const Step &step, const std::vector<FunctionLines> &functions) {
    std::set<std::string_view> present;
    for (const FunctionLines &function : functions)
      present.insert(function.symbol);
    std::map<std::string_view, int> seen;
    for (const FunctionLines &function : functions) {
      if (isHelper(function, step, present))
        continue;
      // Nested modules may each have a function of one name.
      auto [entry, isNew] = bySymbol.try_emplace({function.symbol, seen[function.symbol]++}, all.size());
      if (auto former = byModule.find(function.kernelModule);
          isNew && former != byModule.end() && !present.contains(all[former->second].name) &&
          all[former->second].isIn(step.before) && !all[former->second].isIn(step.number))
        entry->second = former->second;
      if (entry->second == all.size()) {
        all.push_back({.lines = std::vector<Span>(stepCount)});
        texts.emplace_back(stepCount);
      }
      if (!function.kernelModule.empty())
        byModule[function.kernelModule] = entry->second;
      Dispatch &dispatch = all[entry->second];
      dispatch.name = function.symbol;
      dispatch.lines[step.number] = function.lines;
      texts[entry->second][step.number] = function.text;
      if (step.before == none || texts[entry->second][step.before] != function.text)
        dispatch.steps.push_back(step.number);
    }
  }

  /// A kernel that was merged into its twin is none of the result's. One that was turned into a binary is.
  std::vector<Dispatch> survivors(const Trace &trace, const std::vector<bool> &isSide, int lastWithKernels) {
    std::vector<bool> isDropped(all.size());
    for (size_t index = 0; index < all.size(); ++index) {
      int last = all[index].steps[0], loss = last;
      for (; loss < stepCount && (isSide[loss] || all[index].isIn(loss)); ++loss)
        last = isSide[loss] ? last : loss;
      isDropped[index] = loss < stepCount && trace.outermost(loss) <= lastWithKernels;
      auto bodyOf = [&](size_t one) {
        return replaceAll(texts[one][last], readHeading(texts[one][last]).symbol, "");
      };
      for (size_t other = 0; isDropped[index] && other < all.size(); ++other)
        if (all[other].isIn(last) && all[other].isIn(loss) && bodyOf(other) == bodyOf(index)) {
          all[other].twins.emplace_back(last, all[index].lines[last].begin);
          break;
        }
    }
    std::vector<Dispatch> kept;
    for (size_t index = 0; index < all.size(); ++index)
      if (!isDropped[index])
        kept.push_back(std::move(all[index]));
    return kept;
  }

private:
  /// Code generation may put functions of its own beside a kernel that was there before.
  bool isHelper(const FunctionLines &function, const Step &step, const std::set<std::string_view> &present) {
    auto kernel = byModule.find(function.kernelModule);
    if (kernel != byModule.end() && !bySymbol.contains({function.symbol, 0}) &&
        all[kernel->second].isIn(step.before) && present.contains(all[kernel->second].name))
      helpers.insert(function.symbol);
    return helpers.contains(function.symbol);
  }

  std::set<std::string> helpers;
  std::vector<Dispatch> all;
  size_t stepCount;
  std::vector<std::vector<std::string_view>> texts; ///< By dispatch and step.
  std::map<std::pair<std::string, int>, size_t> bySymbol;
  std::map<std::string, size_t> byModule;
};

std::vector<Tiling> tilingsIn(std::string_view attribute) {
  std::vector<Tiling> levels;
  attribute = unwrap(unwrap(attribute.substr(std::min(attribute.find('<'), attribute.size())), '<'), '{');
  for (std::string_view field : splitTopLevel(attribute))
    if (size_t equals = field.find(" = ["); equals != npos)
      levels.push_back({std::string(field.substr(0, equals)), std::string(field.substr(equals + 3))});
  return levels;
}

/// The ops that are fused into the leader are given fewer levels than it has.
std::vector<Tiling> tileSizesOf(const Snapshot &function, const std::vector<std::string> &attributes) {
  std::vector<Tiling> most;
  for (OpId op = 0; op < function.ops.size(); ++op)
    for (const std::string &name : attributes)
      if (std::vector<Tiling> levels = tilingsIn(function.attribute(op, name).value_or(""));
          levels.size() > most.size())
        most = std::move(levels);
  return most;
}

std::vector<std::string> vectorTypesOf(const Snapshot &function) {
  std::vector<std::string> types;
  for (const Value &value : function.values)
    if (parseType(value.type).container == Container::Vector && std::ranges::count(types, value.type) == 0)
      types.emplace_back(value.type);
  std::ranges::stable_sort(types, std::greater(),
                           [](const std::string &type) { return byteSize(parseType(type)); });
  return types;
}

std::optional<int64_t> stackBytesOf(const Snapshot &function) {
  int64_t total = 0;
  for (OpId op = 0; op < function.ops.size(); ++op)
    if (isAllocation(function.ops[op]) && function.ops[op].is(Trait::Stack))
      if (std::optional<int64_t> bytes = byteSize(parseType(function.results(op)[0].type));
          !bytes || __builtin_add_overflow(total, *bytes, &total))
        return std::nullopt;
  return total;
}

/// The ops whose origins say what a function computes. Fills, loads and constants are shared between kernels,
/// and keep the location of whichever was first.
std::vector<OpId> workOf(const Snapshot &snapshot, OpId function) {
  std::vector<OpId> structured, others;
  for (OpId id = function + 1, bodyEnd = 0; id < snapshot.ops[function].end; ++id) {
    const Op &op = snapshot.ops[id];
    if (isAuxiliary(snapshot, id) || isAllocation(op) || isCast(op) || isTerminator(snapshot, id))
      continue;
    if (op.is(Trait::DestinationStyle) && !op.is(Trait::Fill) && !op.is(Trait::InsertSlice))
      bodyEnd = std::max(bodyEnd, op.end);
    (id < bodyEnd ? structured : others).push_back(id);
  }
  return structured.empty() ? others : structured;
}

void addOrigins(Dispatch &dispatch, const Analysis &analysis, int step, int line,
                const std::stop_token &stop) {
  SnapshotPtr snapshot = analysis.plainSnapshot(step);
  OpId function = snapshot->opAtLine(line);
  bool isReplayed = step == 0 || analysis.canReplay(step, stop),
       hasLocations = !snapshot->ir->locations.empty();
  std::map<std::tuple<int, int, std::string>, Origin> found;
  auto add = [&](const Origin &origin) {
    found.try_emplace({origin.input.where.line, origin.input.where.column, origin.input.where.file}, origin);
  };
  std::vector<OpId> work = function == none ? std::vector<OpId>() : workOf(*snapshot, function);
  // A kernel that only copies has the location of the op that needed the copy.
  if (function != none && !isReplayed && hasLocations &&
      std::ranges::none_of(work, [&](OpId op) { return snapshot->ops[op].is(Trait::DestinationStyle); }))
    work = {function};
  for (OpId op : work) {
    std::vector<InputOp> named =
        isReplayed ? std::vector<InputOp>() : analysis.inputOpsAt(snapshot->ops[op].location);
    for (InputOp &input : named)
      add({std::move(input), Evidence::Located});
    // The body of a named op has no locations, and adds nothing to that op's.
    if (named.empty() && (isReplayed || !hasLocations || !isUnknownLocation(snapshot->ops[op].location)))
      if (std::optional<Origin> origin = originOf(analysis, {step, op}, stop))
        add(*origin);
  }
  for (Origin &origin : found | std::views::values)
    if (std::ranges::none_of(dispatch.origins,
                             [&](const Origin &known) { return known.input.isSameAs(origin.input); }))
      dispatch.origins.push_back(std::move(origin));
}

void describe(Dispatch &dispatch, const Trace &trace) {
  std::vector<std::string> attributes = allOf(&CompilerInfo::tileAttributes);
  dispatch.formedStep = dispatch.steps[0];
  for (int step : dispatch.steps) {
    SnapshotPtr function = readFunction(*trace.steps[step].ir, dispatch.lines[step]);
    // From there on a buffer is a pointer, and a vector is in the target's pieces.
    if (function->ops.empty() || function->ops[0].info->dialect->level == DialectInfo::Final)
      break;
    if (dispatch.tileSizes.empty())
      dispatch.tileSizes = tileSizesOf(*function, attributes);
    if (!dispatch.tileSizes.empty() && dispatch.tiledStep == none)
      dispatch.formedStep = dispatch.tiledStep = step;
    if (dispatch.vectorTypes.empty())
      dispatch.vectorTypes = vectorTypesOf(*function);
    if (std::ranges::any_of(function->values, isBuffer, &Value::type))
      dispatch.stackBytes = stackBytesOf(*function);
  }
}

} // namespace

OpId Dispatch::functionIn(const Snapshot &snapshot, int step) const {
  return isIn(step) ? snapshot.opAtLine(lines[step].begin) : none;
}

std::vector<Dispatch> locateDispatches(const Trace &trace, const std::stop_token &stop) {
  std::vector<bool> isSide = sideSteps(trace);
  std::map<const IrText *, std::vector<FunctionLines>> functions;
  int lastWithKernels = none;
  auto isKernel = [](const FunctionLines &function) { return !function.kernelModule.empty(); };
  for (const Step &step : trace.steps) {
    throwIfStopped(stop);
    if (isSide[step.number])
      continue;
    auto [entry, isNew] = functions.try_emplace(step.ir.get());
    if (isNew)
      entry->second = findFunctionLines(*step.ir);
    if (std::ranges::any_of(entry->second, isKernel))
      lastWithKernels = step.number;
  }
  for (std::vector<FunctionLines> &some : functions | std::views::values)
    std::erase_if(
        some, [&](const FunctionLines &function) { return lastWithKernels != none && !isKernel(function); });
  Tracker tracker(trace.steps.size());

  for (const Step &step : trace.steps)
    if (!isSide[step.number])
      tracker.add(step, functions[step.ir.get()]);
  return tracker.survivors(trace, isSide, lastWithKernels);
}

std::vector<Dispatch> findDispatches(const Analysis &analysis, const std::stop_token &stop) {
  std::vector<Dispatch> all = locateDispatches(analysis.trace(), stop);
  forEachInParallel(all.size(), [&](size_t i) {
    throwIfStopped(stop);
    describe(all[i], analysis.trace());
    addOrigins(all[i], analysis, all[i].formedStep, all[i].lines[all[i].formedStep].begin, stop);
    for (auto [step, line] : all[i].twins)
      addOrigins(all[i], analysis, step, line, stop);
    return true;
  });
  return all;
}

OpId leadingOpOf(const Snapshot &snapshot, OpId function) {
  std::vector<OpId> work = workOf(snapshot, function);
  return !work.empty() && snapshot.ops[work[0]].is(Trait::DestinationStyle) ? work[0]
                                                                            : principalOp(snapshot, work);
}

const Dispatch *dispatchAt(const std::vector<Dispatch> &dispatches, int step, int line) {
  auto found = std::ranges::find_if(dispatches, [&](const Dispatch &one) {
    return one.isIn(step) && line >= one.lines[step].begin && line < one.lines[step].end;
  });
  return found == dispatches.end() ? nullptr : &*found;
}

} // namespace lowerscope
