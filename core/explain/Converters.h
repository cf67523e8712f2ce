// Which steps of a run convert which dialect. That is measured, from the ops that a step removed and added
// and from the patterns that its pass tries. A pass that had nothing to do cannot be measured, so dialect
// files also list converters. Nothing is read from how a pass is named.
#pragma once

#include "core/analysis/Analysis.h"

namespace lowerscope {

struct Converter {
  int step = 0;
  bool isWhole = false; ///< It is meant for all of the dialect, and not for a few of its ops.
  int removed = 0;      ///< How many fewer ops of the dialect there are after it.
};

/// The converters of a dialect up to and with the step `last`, in order. A pass that takes a few ops out of a
/// dialect that is meant to stay is none.
std::vector<Converter> convertersOf(const Analysis &analysis, std::string_view dialect, int last,
                                    const std::stop_token &stop);
/// The passes that its OpInfo names for this op in particular, where one ran.
std::vector<Converter> ownConvertersOf(const Trace &trace, const Op &op, int last);
/// Those; or else its dialect's; or else, in a run that failed, the passes that tried to convert it in vain.
std::vector<Converter> convertersOfOp(const Analysis &analysis, const Op &op, int last,
                                      const std::stop_token &stop);

bool hasWholeConverter(const std::vector<Converter> &converters);
/// The step of the one that is meant for most of the dialect. There is at least one.
int mainConverter(const std::vector<Converter> &converters);
/// Whether a step after `first` made ops of the dialect because that is its purpose.
bool isProducedAfter(const Analysis &analysis, std::string_view dialect, int first,
                     const std::stop_token &stop);

/// Asks the tool all that the functions above would, so that a saved trace can keep the answers.
void askAboutConverters(const Analysis &analysis, const std::stop_token &stop);

} // namespace lowerscope
