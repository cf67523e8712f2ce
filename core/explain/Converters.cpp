#include "core/explain/Converters.h"

#include "core/dialects/builtin/Names.h"
#include "core/ir/OpTraits.h"
#include "core/opinfo/Registry.h"
#include "core/support/Text.h"

namespace lowerscope {
namespace {

bool isListed(const std::vector<std::string> &passes, const Step &step) {
  return std::ranges::count(passes, step.pass) > 0;
}

int countIn(const Step &step, std::string_view dialect) {
  auto found = step.counts.byDialect.find(std::string(dialect));
  return found == step.counts.byDialect.end() ? 0 : found->second;
}

int countRemoved(const Trace &trace, int step, std::string_view dialect) {
  return countIn(trace.steps[trace.steps[step].before], dialect) - countIn(trace.steps[step], dialect);
}

/// By name, the ops that do a step's work. Folding alone adds none of these.
using Census = std::map<std::string_view, int>;

Census workingOps(const Snapshot &snapshot) {
  Census counts;
  for (OpId op = 0; op < snapshot.ops.size(); ++op)
    if (!isAuxiliary(snapshot, op) && !isTerminator(snapshot, op) && !snapshot.isRoot(op))
      ++counts[snapshot.ops[op].name];
  return counts;
}

std::string_view dialectOf(std::string_view name) {
  return name.substr(0, name.find('.'));
}

/// What a step did to one dialect.
struct Measurement {
  int before = 0, after = 0, kindsGone = 0;
  std::string target; ///< The other dialect that gained most, or empty.
};

Measurement measure(const Analysis &analysis, int step, std::string_view dialect) {
  SnapshotPtr earlier = analysis.plainSnapshot(analysis.trace().steps[step].before),
              later = analysis.plainSnapshot(step);
  Census old = workingOps(*earlier), now = workingOps(*later), gained;
  Measurement found;
  for (auto [name, count] : old) {
    (dialectOf(name) == dialect ? found.before : gained[dialectOf(name)]) +=
        dialectOf(name) == dialect ? count : -count;
    found.kindsGone += dialectOf(name) == dialect && !now.contains(name);
  }
  for (auto [name, count] : now)
    (dialectOf(name) == dialect ? found.after : gained[dialectOf(name)]) += count;
  if (auto most = std::ranges::max_element(gained, {}, &Census::value_type::second);
      most != gained.end() && most->second > 0)
    found.target = most->first;
  return found;
}

/// From the counts alone, which rule out nearly every step at no cost.
bool mayConvert(const Trace &trace, int number, std::string_view dialect) {
  const Step &step = trace.steps[number], &before = trace.steps[step.before];
  int removed = countRemoved(trace, number, dialect);
  bool isCommon = dialectInfo(dialect).level == DialectInfo::Common;
  return removed > 0 && 3 * removed >= countIn(before, dialect) &&
         std::ranges::any_of(step.counts.byDialect, [&](const auto &entry) {
           return entry.second > countIn(before, entry.first) &&
                  (!isCommon || dialectInfo(entry.first).level == DialectInfo::Final);
         });
}

bool triesPatternsOn(const Analysis &analysis, int step, std::string_view prefix,
                     const std::stop_token &stop) {
  return std::ranges::any_of(*analysis.opsWithConversionPatterns(step, stop),
                             [&](const std::string &name) { return name.starts_with(prefix); });
}

std::optional<Converter> measuredConverter(const Analysis &analysis, int step, std::string_view dialect,
                                           const std::stop_token &stop) {
  const DialectInfo &info = dialectInfo(dialect);
  if (info.level == DialectInfo::Final || info.level == DialectInfo::Script || dialect == builtin::dialect ||
      !mayConvert(analysis.trace(), step, dialect))
    return std::nullopt;
  Measurement found = measure(analysis, step, dialect);
  if (found.target.empty() || found.after >= found.before ||
      (info.level == DialectInfo::Common && dialectInfo(found.target).level != DialectInfo::Final))
    return std::nullopt;
  // A canonicalization may also turn a few ops into those of another dialect. It does not take all of several
  // kinds, and it does not use the conversion driver.
  constexpr int severalKinds = 3;
  bool tookAll = found.after == 0 && found.kindsGone >= severalKinds;
  if (!tookAll && !triesPatternsOn(analysis, step, concat(dialect, '.'), stop))
    return std::nullopt;
  // Where a file lists the dialect's converters, another pass that leaves some ops is a stage on the way.
  return Converter{step, found.after == 0 || (info.converters.empty() && 4 * found.after <= found.before),
                   countRemoved(analysis.trace(), step, dialect)};
}

/// The steps that may have declined an op of a dialect of which nothing else is known. Each costs a run of
/// the tool.
std::vector<int> possibleDecliners(const Trace &trace, std::string_view dialect, int last) {
  constexpr size_t mostAsked = 12;
  const DialectInfo &info = dialectInfo(dialect);
  if (trace.ending != Ending::Failed || info.level != DialectInfo::Source || !info.converters.empty())
    return {};
  std::vector<int> steps = trace.route(0, last);
  std::erase_if(steps, [&](int step) {
    return trace.steps[step].status != StepStatus::Done ||
           countIn(trace.steps[trace.steps[step].before], dialect) == 0;
  });
  steps.erase(steps.begin(), steps.end() - std::min(mostAsked, steps.size()));
  return steps;
}

} // namespace

std::vector<Converter> convertersOf(const Analysis &analysis, std::string_view dialect, int last,
                                    const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  const DialectInfo &info = dialectInfo(dialect);
  std::vector<Converter> converters;
  for (int step : trace.route(0, last)) {
    bool isWhole = isListed(info.converters, trace.steps[step]);
    if (isWhole || isListed(info.partialConverters, trace.steps[step]))
      converters.push_back({step, isWhole, countRemoved(trace, step, dialect)});
    else if (std::optional<Converter> measured = measuredConverter(analysis, step, dialect, stop))
      converters.push_back(*measured);
  }
  return converters;
}

std::vector<Converter> ownConvertersOf(const Trace &trace, const Op &op, int last) {
  std::vector<Converter> converters;
  // A placeholder may stand for an op of another dialect.
  const std::vector<std::string> &own =
      dialectOf(op.name) == op.dialect() ? op.info->converters : dialectInfo(dialectOf(op.name)).converters;
  for (int step : own.empty() ? std::vector<int>() : trace.route(0, last))
    if (isListed(own, trace.steps[step]))
      converters.push_back({step, true, countRemoved(trace, step, op.dialect())});
  return converters;
}

std::vector<Converter> convertersOfOp(const Analysis &analysis, const Op &op, int last,
                                      const std::stop_token &stop) {
  std::vector<Converter> converters = ownConvertersOf(analysis.trace(), op, last);
  if (converters.empty())
    converters = convertersOf(analysis, op.dialect(), last, stop);
  if (converters.empty())
    for (int step : possibleDecliners(analysis.trace(), op.dialect(), last))
      if (analysis.opsWithConversionPatterns(step, stop)->contains(std::string(op.name)))
        converters.push_back({step});
  return converters;
}

bool hasWholeConverter(const std::vector<Converter> &converters) {
  return std::ranges::any_of(converters, &Converter::isWhole);
}

int mainConverter(const std::vector<Converter> &converters) {
  return std::ranges::max(converters, {},
                          [](const Converter &one) { return std::pair(one.isWhole, one.removed); })
      .step;
}

bool isProducedAfter(const Analysis &analysis, std::string_view dialect, int first,
                     const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  return std::ranges::any_of(trace.route(first, int(trace.steps.size()) - 1), [&](int step) {
    return countRemoved(trace, step, dialect) < 0 &&
           (isListed(dialectInfo(dialect).producers, trace.steps[step]) ||
            std::ranges::any_of(
                trace.steps[trace.steps[step].before].counts.byDialect,
                [&](const auto &source) {
                  return dialectInfo(source.first).converters.empty() &&
                         measuredConverter(analysis, step, source.first, stop) &&
                         measure(analysis, step, source.first).target == dialect;
                }));
  });
}

void askAboutConverters(const Analysis &analysis, const std::stop_token &stop) {
  const Trace &trace = analysis.trace();
  int last = int(trace.steps.size()) - 1;
  for (const std::string &dialect : trace.steps[last].counts.byDialect | std::views::keys) {
    if (std::vector<Converter> converters = convertersOf(analysis, dialect, last, stop); !converters.empty())
      isProducedAfter(analysis, dialect, converters.back().step, stop);
    else
      for (int step : possibleDecliners(trace, dialect, last))
        analysis.opsWithConversionPatterns(step, stop);
  }
}

} // namespace lowerscope
