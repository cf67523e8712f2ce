// Defines a finding: where a failure or a warning shows, who is to blame, and why.
#pragma once

#include "core/analysis/Ancestry.h"
#include "core/explain/Explanation.h"
#include "core/patterns/PatternSource.h"

namespace lowerscope {

enum class Outcome {
  Ok,
  Verifier,
  Legalize,
  Error,
  Crash,
  Hang,
  BadInput,
  Incomplete,
  Miscompile,
  RuntimeError
};

std::string_view outcomeName(Outcome outcome);

/// Who is to blame.
struct Cause {
  int step = 0; ///< 0 when the input itself is at fault.
  std::optional<Origin> origin;
  OpRef op;              ///< The op that was mishandled, in that step or the one before; if known.
  std::string reason;    ///< Why the blame lies there, where that is not plain.
  int scriptStep = none; ///< Where the pass ran a script: the child step of the op that did it.
  /// Earlier steps without which the pass would have nothing to refuse: its own first run and the op's maker,
  /// or a converter that ran too early.
  std::vector<int> accomplices;

  /// Whether both are known, and are different ops of the input.
  bool isOtherThan(const std::optional<Origin> &other) const {
    return origin && other && !origin->input.isSameAs(other->input);
  }
};

/// Another op that has a part in a finding.
struct Mention {
  OpRef op;
  std::optional<Origin> origin;
  std::string role; ///< Such as "Needed by".
};

/// A pipeline that was run, and works.
struct Fix {
  int stage = 0;
  Stage repaired;
  std::string summary; ///< Such as "Insert a before b".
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
  std::vector<Mention> related;
  int count = 1;              ///< With all others that have the same cause,
  std::vector<Mention> alike; ///< of which these are known by their op.
  std::optional<Fix> fix;     ///< Only where one was searched for.

  std::shared_ptr<const Mismatch> mismatch; ///< For wrong values.

  std::vector<std::string>
      inputs; ///< Those that show it, where they were searched for, as `--input` takes them.

  std::vector<PatternSource> patterns; ///< Those that were tried on the guilty op, and declined it.
  std::optional<NearForm> nearest;

  /// It was found by running the program.
  bool isOfRun() const {
    return explanation.kind == FindingKind::Miscompile || explanation.kind == FindingKind::RuntimeError;
  }
  /// By another pass, or through another op of the input.
  bool isCausedElsewhere() const;
};

struct Report {
  Outcome outcome = Outcome::Ok;
  std::vector<Finding> findings;              ///< The failure comes first.
  std::shared_ptr<const Execution> execution; ///< Null unless the steps were run.
};

/// A warning at an op, or at no op of a step, with all that follows from its place.
Finding findingAt(const Analysis &analysis, OpRef op, Explanation explanation, const std::stop_token &stop);
Mention mention(const Analysis &analysis, OpRef op, std::string role, const std::stop_token &stop);

/// Such as "Made by tosa-to-linalg from tosa.select". Empty where there is nothing to say.
std::string describeProvenance(const Trace &trace, const Finding &finding);

} // namespace lowerscope
