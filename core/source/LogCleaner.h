// Recovers what a compiler printed from a log that other programs have decorated.
#pragma once

#include <functional>
#include <string>
#include <string_view>

namespace lowerscope {

/// Gives back the lines that a compiler printed, from a log that has passed through a test runner, a CI
/// system or a terminal. It removes colours, trailing white space and the log's prefix, and restores the
/// indentation of dumps.
///
/// The prefix is what a dump's header has before it, as far as the line after it starts alike. It is kept as
/// an example, in which a word with a digit stands for any other.
class LogCleaner {
public:
  /// `prefix` is for the lines before the first dump.
  LogCleaner(std::function<void(std::string_view)> take, std::string prefix)
      : take(std::move(take)), prefix(std::move(prefix)) {}

  void feed(std::string_view bytes);
  /// Hands over a last line that has no line break.
  void finish();

  const std::string &firstPrefix() const { return first; }

private:
  void readLine(std::string_view line, std::string_view ending);
  void indent(std::string_view line);

  std::function<void(std::string_view)> take;
  std::string prefix, first, beforeHeader, partialLine, out;
  bool followsHeader = false, hasLearned = false, inResources = false, hasColours = false;
  /// Within a dump. Its first nested line tells whether the log has the printer's indentation.
  enum class Indentation { Outside, Unknown, Kept, Lost } indentation = Indentation::Outside;
  int depth = 0;
};

} // namespace lowerscope
