// Declares the ways to make a candidate smaller. Each only removes or replaces, and the tool judges the
// result.
#pragma once

#include "core/reduce/Candidate.h"

#include <functional>
#include <set>

namespace lowerscope {

/// Hands a reduction's places out one by one, and says which of them are to be edited.
class Batch {
public:
  Batch(int begin, int end) : begin(begin), end(end) {}
  /// Called once for each place, in an order that depends on the candidate alone.
  bool takes() {
    int place = seen++;
    return place >= begin && place < end;
  }
  int places() const { return seen; }

private:
  int begin, end, seen = 0;
};

/// One way to make a candidate smaller. With an empty batch it only counts its places. It need not
/// leave valid IR: the tool is the judge of that.
struct Reduction {
  std::string_view name;
  void (*apply)(Candidate &, Batch &);
};

/// Each list has first what takes away most.
std::vector<Reduction> pipelineReductions();
std::vector<Reduction> structureReductions();
std::vector<Reduction> detailReductions();

/// Leaves the `focus` ops, what lies between them and what is within `reach` steps of dataflow, with their
/// constants and lists. Their other operands become arguments.
void isolate(MutableModule &module, const std::set<OpId> &focus, int reach);

/// Takes out the ops of these ids. What only they used is returned instead, so that no pass folds it away.
void removeOps(MutableModule &module, const std::set<int> &ids);

} // namespace lowerscope
