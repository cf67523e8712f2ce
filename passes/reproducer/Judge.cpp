#include "passes/reproducer/Judge.h"

#include "core/examine/Examine.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Text.h"
#include "core/trace/DumpLog.h"
#include "passes/driver/PlainRun.h"
#include "passes/driver/Recorder.h"
#include "passes/driver/Tool.h"
#include "passes/replay/ToolReplayer.h"

namespace lowerscope {
namespace {

class CompilerJudge : public Judge {
public:
  CompilerJudge(Failure wanted, std::optional<Seconds> passTimeout)
      : wanted(std::move(wanted)), usersLimit(passTimeout) {
    constexpr Seconds glance{0.4};
    if (hangs())
      limit = std::min(glance, usersLimit.emplace(passTimeout.value_or(usualHangLimit)));
  }

  bool learn(const Candidate &start, const std::string &text, const std::stop_token &stop) override {
    auto began = std::chrono::steady_clock::now();
    // The passes before the one that hangs may need more than a glance.
    std::vector<Failure> found =
        failuresOf(start, text, hangs() && start.countPasses() == 1 ? limit : usersLimit, stop);
    auto same =
        std::ranges::find_if(found, [&](const Failure &failure) { return failure.resembles(wanted); });
    if (same == found.end())
      return false;
    wanted = *same;
    if (!hangs()) // A candidate may hang where the original did not.
      limit = usualHangLimit + 5 * (std::chrono::steady_clock::now() - began);
    if (wanted.outcome == Outcome::Crash) {
      site = CrashSite::in(run(start, text, stop).errors);
      // A crash that follows from a damaged heap has no one place.
      if (CrashSite::in(run(start, text, stop).errors).frames != site.frames)
        site.frames.clear();
    }
    return true;
  }

  bool test(const Candidate &candidate, const std::string &text, const std::stop_token &stop) const override
      try {
    return (hangs() || looksTheSame(run(candidate, text, stop))) &&
           std::ranges::count(failuresOf(candidate, text, limit, stop), wanted) > 0;
  } catch (const UserError &) { // The tool refuses the pipeline.
    return false;
  }

  bool confirm(const Candidate &candidate, const std::string &file,
               const std::stop_token &stop) const override {
    return hangs() ? runPlainly(file, spelled(stagesOf(candidate.stages), stop), usersLimit, stop).timedOut
                   : test(candidate, file, stop);
  }

  bool slowDown() override {
    if (!hangs() || limit >= usersLimit)
      return false;
    limit = std::min(5 * limit.value_or(Seconds()), usersLimit.value_or(usualHangLimit));
    return true;
  }

private:
  bool hangs() const { return wanted.outcome == Outcome::Hang; }

  ProcessResult run(const Candidate &candidate, const std::string &text, const std::stop_token &stop) const {
    return runPlainly(text, spelled(stagesOf(candidate.stages), stop), limit, stop);
  }

  bool looksTheSame(const ProcessResult &result) const {
    if (result.timedOut || (wanted.outcome == Outcome::Ok && wanted.words.empty()))
      return result.status.succeeded();
    if (wanted.outcome == Outcome::Crash) {
      CrashSite here = CrashSite::in(result.errors);
      return result.status.signal != 0 && here.assertion == site.assertion &&
             (site.frames.empty() || here.frames == site.frames);
    }
    std::vector<Diagnostic> said = diagnosticsIn(result.errors);
    // A pass may report an error and go on.
    return said.empty() ? result.status.succeeded() == (wanted.outcome == Outcome::Ok)
                        : (std::ranges::any_of(said, [&](const Diagnostic &diagnostic) {
                            return gistOf(diagnostic.message) == wanted.words;
                          }));
  }

  static std::vector<Failure> failuresOf(const Candidate &candidate, const std::string &text,
                                         std::optional<Seconds> passTimeout,
                                         const std::stop_token &stop) try {
    Analysis analysis(std::make_shared<const Trace>(
                          record(recipeOfText(text, stagesOf(candidate.stages)),
                                 {.passTimeout = passTimeout, .leastIdleTimeout = usualHangLimit}, stop)),
                      toolReplayer());
    throwIfStopped(stop);
    Report report = examineBriefly(analysis, stop);
    std::vector<Failure> failures;
    failures.reserve(report.findings.size());
    for (const Finding &finding : report.findings)
      failures.push_back(Failure::of(analysis, report, finding));
    return failures;
  } catch (const UserError &) {
    return {};
  }

  Failure wanted;
  CrashSite site;
  std::optional<Seconds> usersLimit, limit;
};

class ScriptJudge : public Judge {
public:
  explicit ScriptJudge(const std::string &script)
      : path(findProgram(std::filesystem::exists(script) ? std::filesystem::absolute(script).string()
                                                         : script)) {
    if (path.empty())
      throw UserError(
          concat("There is no program at '", script, "'. Check the path, and that the file is executable."));
  }

  bool learn(const Candidate &start, const std::string &text, const std::stop_token &stop) override {
    return test(start, text, stop);
  }

  bool test(const Candidate &, const std::string &text, const std::stop_token &stop) const override {
    TempFolder folder;
    return runToEnd({.program = path, .arguments = {folder.add("candidate.mlir", text)}}, stop)
        .status.succeeded();
  }

private:
  std::string path;
};

} // namespace

std::unique_ptr<Judge> compilerJudge(Failure wanted, std::optional<Seconds> passTimeout) {
  return std::make_unique<CompilerJudge>(std::move(wanted), passTimeout);
}

std::unique_ptr<Judge> scriptJudge(const std::string &script) {
  return std::make_unique<ScriptJudge>(script);
}

} // namespace lowerscope
