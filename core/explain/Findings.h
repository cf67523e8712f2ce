#pragma once

#include "core/analysis/History.h"
#include "core/explain/Explanation.h"

namespace lowerscope {

enum class Outcome { Ok, Verifier, Legalize, Error, Crash, Hang, BadInput, Incomplete };

std::string_view outcomeName(Outcome outcome);

/// Who is to blame.
struct Cause {
  int step = 0; ///< 0 when the input itself is at fault.
  std::optional<Origin> origin;
};

/// A failure or a warning: where it shows, its cause and its explanation.
struct Finding {
  Severity severity = Severity::Error;
  int step = 0;
  OpId op = none;
  bool isNewOp = false; ///< The step's pass made or changed the op.
  std::optional<Origin> origin;
  std::optional<Cause> cause; ///< Absent where blame is unknown.
  std::string message;        ///< The compiler's words.
  std::string fullMessage;    ///< With notes, or a stack trace.
  Explanation explanation;    ///< Always has a kind and a headline.
  Span mark;                  ///< The faulty bytes of the step's text, where they are known.
  int line = 0;               ///< In the step's text, or 0.
};

struct Report {
  Outcome outcome = Outcome::Ok;
  std::vector<Finding> findings; ///< The failure comes first.
};

/// Judges a trace that has ended.
Report examine(const Analysis &analysis, const std::stop_token &stop);

/// Such as "Made by tosa-to-linalg from tosa.select". Empty where there is nothing to say.
std::string describeProvenance(const Trace &trace, const Finding &finding);

} // namespace lowerscope
