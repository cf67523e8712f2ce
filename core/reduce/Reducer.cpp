#include "core/reduce/Reducer.h"

#include "core/edit/Functions.h"
#include "core/support/Error.h"
#include "core/support/Parallel.h"
#include "core/support/Text.h"

#include <mutex>
#include <thread>

namespace lowerscope {
namespace {

class Search {
public:
  Search(Candidate start, const ReducerSetup &setup, std::stop_token stop)
      : setup(setup), stop(std::move(stop)), result{std::move(start)} {
    mend(result.best.module);
    tried.insert(keyOf(result.best, result.best.module.text()));
  }

  Reduced run() try {
    if (!setup.focus.empty())
      for (int reach : {0, 1, 3})
        if (tryEach("the guilty op", 1, [&](Candidate &candidate, int) {
              isolate(candidate.module, setup.focus, reach);
            }) != none)
          break;
    std::vector<Reduction> reductions = structureReductions();
    if (!setup.keepsPipeline) // First, since every later attempt is quicker for it.
      std::ranges::copy(pipelineReductions(), std::inserter(reductions, reductions.begin()));
    std::ranges::copy(detailReductions(), std::back_inserter(reductions));
    for (size_t turn = 0, idle = 0; idle < reductions.size(); ++turn)
      idle = exhaust(reductions[turn % reductions.size()]) ? 0 : idle + 1;
    result.isMinimal = true;
    return std::move(result);
  } catch (const Cancelled &) {
    return std::move(result);
  }

private:
  static uint64_t keyOf(const Candidate &candidate, const std::string &text) {
    uint64_t key = hashText(text);
    for (const Stage &stage : stagesOf(candidate.stages))
      key = hashText(concat(stage.tool, '\n', stage.pipeline, '\n', join(stage.flags, "\n"), '\n',
                            join(stage.environment, "\n")),
                     key);
    return key;
  }

  /// Tests up to `count` edits of the best candidate on every core. Adopts the first that passes, in their
  /// order and not in that of their ending, and returns its number; or none.
  int tryEach(std::string_view name, int count, const std::function<void(Candidate &, int)> &edit) {
    std::optional<Candidate> winner;
    int first = none;
    std::mutex mutex;
    auto announce = [&] {
      if (setup.onProgress)
        setup.onProgress({.ops = result.best.module.countOps(),
                          .passes = result.best.countPasses(),
                          .attempts = result.attempts,
                          .reduction = name});
    };
    forEachInParallel(count, [&](size_t number) {
      throwIfStopped(stop);
      Candidate candidate = result.best;
      edit(candidate, number);
      mend(candidate.module);
      std::string text = candidate.module.text();
      uint64_t key = keyOf(candidate, text);
      std::unique_lock lock(mutex);
      if (tried.contains(key))
        return true;
      lock.unlock();
      bool passes = setup.test(candidate, text);
      lock.lock();
      ++result.attempts;
      announce();
      if (!passes)
        tried.insert(key);
      else if (!winner || number < first)
        std::tie(winner, first) = std::pair(std::move(candidate), number);
      return !passes;
    });
    if (winner) {
      result.best = std::move(*winner);
      tried.insert(keyOf(result.best, result.best.module.text()));
      announce();
    }
    return first;
  }

  int placesOf(const Reduction &reduction) const {
    Candidate copy = result.best;
    Batch nothing(0, 0);
    reduction.apply(copy, nothing);
    return nothing.places();
  }

  /// In batches of halving size, from the end: users go before what they use. Says whether anything went.
  bool exhaust(const Reduction &reduction) {
    bool shrank = false;
    for (int size = placesOf(reduction); size > 0; size = size == 1 ? 0 : (size + 1) / 2)
      for (int end = placesOf(reduction); end > 0;) {
        int won = tryEach(reduction.name, (end + size - 1) / size, [&](Candidate &candidate, int number) {
          Batch batch(end - ((number + 1) * size), end - (number * size));
          reduction.apply(candidate, batch);
        });
        shrank |= won != none;
        end = won == none ? 0 : std::min(end - ((won + 1) * size), placesOf(reduction));
      }
    return shrank;
  }

  const ReducerSetup &setup;
  std::stop_token stop;
  Reduced result;
  std::set<uint64_t> tried; ///< Those that did not pass, and those that have been the best.
};

} // namespace

Reduced reduce(Candidate start, const ReducerSetup &setup, const std::stop_token &stop) {
  return Search(std::move(start), setup, stop).run();
}

} // namespace lowerscope
