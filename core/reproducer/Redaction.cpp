#include "core/reproducer/Redaction.h"

#include "core/edit/Weights.h"
#include "core/support/Paths.h"
#include "core/support/Text.h"

#include <deque>
#include <map>

namespace lowerscope {
namespace {

enum class Form { Splat, MadeUp, Real };

class Redactor {
public:
  Redactor(std::string_view ir, const std::function<bool(const std::string &)> &holds)
      : ir(ir), holds(holds), weights(findWeights(ir)) {
    // Equal constants stay equal and others stay apart, so that a pass merges the same ones.
    std::map<std::string_view, int> known;
    for (const Weights &one : weights)
      seeds.push_back(known.try_emplace(one.text, known.size()).first->second);
    forms.resize(known.size());
  }

  Redacted run() {
    Redacted safest = current();
    for (Form form : {Form::Splat, Form::MadeUp, Form::Real}) {
      std::ranges::fill(forms, form);
      for (bool paths : {false, true}) {
        keepsPaths = paths;
        if (!test())
          continue;
        if (form == Form::Real)
          dropNeedlessWeights();
        Redacted best = current();
        best.holds = hashText(best.ir) == lastTested || holds(best.ir);
        return best;
      }
    }
    return safest;
  }

private:
  Redacted current() const {
    Redacted out;
    out.ir = replaceWeights(ir, weights, [&](const Weights &one, size_t i) {
      Form form = forms[seeds[i]];
      out.kept.weights |= form == Form::Real && one.kind != Weights::Resource;
      return form == Form::Real    ? std::string(one.text)
             : form == Form::Splat ? splatFor(one, seeds[i])
                                   : madeUp(one, seeds[i]);
    });
    std::string cut = withoutPaths(out.ir);
    out.kept.paths = keepsPaths && cut != out.ir;
    if (!keepsPaths)
      out.ir = std::move(cut);
    return out;
  }

  bool test() {
    std::string text = current().ir;
    auto [verdict, isNew] = verdicts.try_emplace(hashText(text));
    if (isNew) {
      lastTested = verdict->first;
      verdict->second = holds(text);
    }
    return verdict->second;
  }

  void dropNeedlessWeights() {
    constexpr int mostRuns = 32;
    std::deque<std::span<Form>> groups{forms};
    for (int runs = 0; runs < mostRuns && !groups.empty(); ++runs, groups.pop_front()) {
      std::span<Form> group = groups.front();
      std::ranges::fill(group, Form::MadeUp);
      if (test())
        continue;
      std::ranges::fill(group, Form::Real);
      if (group.size() > 1)
        groups.insert(groups.end(), {group.first(group.size() / 2), group.subspan(group.size() / 2)});
    }
  }

  std::string_view ir;
  const std::function<bool(const std::string &)> &holds;
  std::vector<Weights> weights;
  std::vector<int> seeds;  ///< By weights.
  std::vector<Form> forms; ///< By seed.
  bool keepsPaths = false;
  std::map<uint64_t, bool> verdicts;
  uint64_t lastTested = 0;
};

} // namespace

std::string withoutSecrets(std::string_view text) {
  return withoutPaths(elideWeights(text));
}

Redacted leastRevealing(std::string_view ir, const std::function<bool(const std::string &)> &holds) {
  return Redactor(ir, holds).run();
}

} // namespace lowerscope
