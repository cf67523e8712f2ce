#include "core/source/DumpFeeder.h"

#include "core/compilers/Compilers.h"
#include "core/opinfo/Registry.h"

#include <utility>

namespace lowerscope {

void DumpFeeder::add(const Dump &dump) {
  hasErrorSinceDump = false;
  IrTextPtr whole = readDump(dump, locations);
  if (!isPaired && !dump.scope.name.empty() && (dump.isBefore || scoped.isRunning(dump.pass)))
    return scoped.add(dump, whole);
  scoped.finish(std::nullopt);
  IrTextPtr ir = opInScope(dump.scope, whole);
  Started pass{
      .dump = {.isBefore = dump.isBefore, .failed = dump.failed, .pass = dump.pass, .options = dump.options},
      .op = readHeading(ir->text),
      .ir = ir,
      .isInner = !isModule(dump.scope.name.empty() ? readHeading(ir->text) : dump.scope)};
  if (isPaired) {
    if (dump.isBefore && isModule(pass.op))
      lastModulePass = dump.pass;
    if (dump.isBefore && !runsNested(lastModulePass, dump.pass, true))
      noteOrder(pass);
    assembler.add(dump, ir);
  } else if (dump.isBefore) {
    addBefore(std::move(pass));
  } else {
    addAfter(std::move(pass));
  }
}

void DumpFeeder::add(Diagnostic diagnostic) {
  hasErrorSinceDump |= diagnostic.severity == Severity::Error;
  release({});
  scoped.isEmpty() ? assembler.add(std::move(diagnostic)) : scoped.add(std::move(diagnostic));
}

void DumpFeeder::addBefore(Started pass) {
  release({});
  // Such a dump cannot tell the parent's work from the child's, and the whole is the parent's.
  if (!started.empty() && isModule(started.back().op) && started.back().shownIn.empty() &&
      runsNested(started.back().dump.pass, pass.dump.pass, pass.isInner))
    return;
  noteOrder(pass);
  finishEarlierPasses(pass.op, pass.ir);
  started.push_back(std::move(pass));
}

void DumpFeeder::addAfter(Started pass) {
  std::erase_if(started, [&](const Started &other) {
    return other.op == pass.op && other.dump.pass == pass.dump.pass;
  });
  bool mayBeNested = !pass.dump.failed && runsNested("*", pass.dump.pass, pass.isInner);
  if (!mayBeNested)
    release(pass.dump.pass);
  held.push_back(std::move(pass));
  if (!mayBeNested)
    release({});
}

/// A child's dump holds its parent's changes too, so it is left out, and the parent's shows them all. Only a
/// function's first is from before the parent has touched it.
void DumpFeeder::release(std::string_view parent) {
  std::set<std::string> seen;
  for (const Started &pass : std::exchange(held, {})) {
    bool isChild = !parent.empty() && runsNested(parent, pass.dump.pass, pass.isInner);
    if (!isChild)
      noteOrder(pass);
    if (!isChild || (!isModule(pass.op) && seen.insert(pass.op.symbol).second))
      assembler.add(pass.dump, pass.ir);
  }
}

std::vector<std::string> DumpFeeder::finish(bool crashed) {
  release({});
  std::vector<std::string> unseen;
  if (std::string pass = scoped.finish(crashed             ? std::optional(StepStatus::Interrupted)
                                       : hasErrorSinceDump ? std::optional(StepStatus::Failed)
                                                           : std::nullopt);
      !pass.empty())
    unseen.push_back(std::move(pass));
  for (Started &pass : started) {
    if (!pass.shownIn.empty())
      continue;
    if ((crashed || hasErrorSinceDump) && &pass == &started.back()) {
      std::tie(pass.dump.isBefore, pass.dump.failed) = std::pair(crashed, !crashed);
      assembler.add(pass.dump, pass.ir);
    } else if (std::ranges::count(unseen, pass.dump.pass) == 0) {
      unseen.push_back(pass.dump.pass);
    }
  }
  return unseen;
}

/// Where there are only dumps before passes, each is the result of the pass before it.
void DumpFeeder::finishEarlierPasses(const OpHeading &op, const IrTextPtr &ir) {
  Outline shown(ir);
  std::string partlyShown;
  std::erase_if(started, [&](Started &pass) {
    Dump after{.pass = pass.dump.pass, .options = pass.dump.options};
    if (isModule(pass.op) && !isModule(op)) {
      if (pass.shownIn.insert(op.name + op.symbol).second)
        assembler.add(after, ir);
      return false;
    }
    std::vector<Outline::Path> found = shown.find(pass.op);
    if (!found.empty() && pass.shownIn.empty())
      assembler.add(after, found[0].empty() ? ir : std::make_shared<const IrText>(shown.extract(found[0])));
    else if (!found.empty() && found[0].empty())
      partlyShown = pass.dump.pass;
    return !found.empty();
  });
  // The dumps of functions could not show what it added, removed, or did to other ops.
  if (!partlyShown.empty())
    assembler.addIfChanged(partlyShown + " (the rest)", ir);
}

/// One thread takes a function through all the passes of a nested pipeline before it starts on the next. It
/// comes back to a function only for another pipeline, once all have had the same passes.
void DumpFeeder::noteOrder(const Started &pass) {
  if (!opInfo(pass.op.name).is(Trait::Function)) {
    round.clear();
    return lastRound.clear();
  }
  if (auto known = round.find(pass.op.symbol);
      known != round.end() && pass.op.symbol != lastFunction && known->second.back() != pass.dump.pass) {
    // A log of changes alone has gaps, so it is no sign that the lists merely differ.
    isInterleaved |= std::ranges::any_of(round | std::views::values, [&](const auto &passes) {
      auto [own, other] = std::ranges::mismatch(known->second, passes);
      return own == known->second.end() ? other != passes.end() && *other == pass.dump.pass
                                        : other == passes.end();
    });
    lastRound = std::exchange(round, {});
  } else if (known == round.end() && !lastRound.empty() && !lastRound.contains(pass.op.symbol)) {
    // It starts on a pipeline that seemed to be over.
    isInterleaved |= lastRound.begin()->second.front() == pass.dump.pass;
  }
  round[lastFunction = pass.op.symbol].push_back(pass.dump.pass);
}

} // namespace lowerscope
