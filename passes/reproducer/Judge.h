// Decides whether some IR still shows a finding. Reproducers and reductions are verified by it.
#pragma once

#include "core/reduce/Candidate.h"
#include "core/reduce/Failure.h"
#include "passes/driver/Process.h"

namespace lowerscope {

/// For a hang in a recording that was made without a limit of the user's.
inline constexpr Seconds usualHangLimit{10};

/// Says whether some IR with some stages still shows one finding. Its stages are not yet spelled.
class Judge {
public:
  Judge() = default;
  Judge(const Judge &) = delete;
  Judge &operator=(const Judge &) = delete;
  virtual ~Judge() = default;

  /// For a start. If it shows the finding, that is how `test` will know it from then on.
  virtual bool learn(const Candidate &start, const std::string &text, const std::stop_token &stop) = 0;
  /// As quick as can be, and safe from any thread.
  virtual bool test(const Candidate &candidate, const std::string &text,
                    const std::stop_token &stop) const = 0;
  /// For the very file that the user gets, at the user's own time limit.
  virtual bool confirm(const Candidate &candidate, const std::string &file,
                       const std::stop_token &stop) const {
    return test(candidate, file, stop);
  }
  /// What the file needs in comments, before its IR, to show the finding.
  virtual std::string commentsFor(const Candidate &, const std::stop_token &) const { return {}; }
  /// Makes `test` more thorough after it passed what `confirm` did not. False if it cannot be.
  virtual bool slowDown() { return false; }
};

/// Judges by the compiler: first by a plain run, which turns most candidates down, and then by recording
/// and examining the candidate as the original was.
std::unique_ptr<Judge> compilerJudge(Failure wanted, std::optional<Seconds> passTimeout);

/// Judges by the user's script, which gets a file's path and exits with 0 while the file is of interest.
std::unique_ptr<Judge> scriptJudge(const std::string &script);

} // namespace lowerscope
