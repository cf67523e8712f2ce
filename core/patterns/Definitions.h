// Finds where a pattern or a pass is defined in a compiler's sources.
#pragma once

#include "core/patterns/PatternSource.h"
#include "core/source/ModelSource.h"

#include <map>
#include <span>
#include <stop_token>

namespace lowerscope {

/// Where the patterns and passes under some source roots are defined. It goes by the look of C++ and
/// TableGen text, and compiles nothing.
class Definitions {
public:
  /// Reads every source file under the roots, without hidden folders. Throws Cancelled.
  Definitions(const SourceRoots &roots, const std::stop_token &stop);

  /// Takes the class as the compiler spells it.
  std::optional<SourcePoint> pattern(std::string_view spelled) const;
  /// Fills in each one that has a definition, from its file.
  void describe(std::span<PatternSource> patterns) const;
  /// Takes the name for pipelines.
  std::optional<SourcePoint> pass(std::string_view name) const;

private:
  void scan(const std::string &file, std::string_view text);
  std::optional<SourcePoint> find(std::string_view key, std::string_view hints) const;

  /// By class, by `Class<Argument>` for a specialization, by `ClassBase` for the class that derives
  /// from that, and by `"pass-name"`.
  std::multimap<std::string, SourcePoint, std::less<>> places;
  std::map<std::string, std::string, std::less<>> passClasses;
};

} // namespace lowerscope
