// Holds the docs of ops and passes. The user's own compiler counts before upstream MLIR.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

namespace lowerscope {

/// An operand, an attribute, a result, an option of a pass, or a value that an option takes.
struct DocField {
  std::string name, type, summary;
  std::vector<DocField> choices;
};

/// What is written about an op or a pass.
struct Doc {
  std::string name, summary;
  std::string description; ///< Markdown.
  std::string source;      ///< Whose word it is, such as "MLIR 22".
  std::vector<DocField> operands, attributes, results, options;
  bool isPipeline = false;

  /// Each list that has entries, under its name.
  std::vector<std::pair<std::string_view, std::span<const DocField>>> sections() const;
};

using Docs = std::map<std::string, Doc, std::less<>>;

/// The docs from one source.
struct Reference {
  Docs ops, passes;
};

using ReferencePtr = std::shared_ptr<const Reference>;

/// All docs that are at hand for a run. The user's own compiler counts before upstream MLIR.
struct DocIndex {
  ReferencePtr sources;              ///< From `.td` files under the source roots. May be null.
  ReferencePtr upstream;             ///< May be null.
  Docs toolPasses;                   ///< From the tools' `--help`.
  std::vector<std::string> problems; ///< One for each `.td` file that TableGen refuses.

  std::optional<Doc> op(std::string_view name) const;
  /// The tool says which options there are, and TableGen adds the description.
  std::optional<Doc> pass(std::string_view name) const;
};

/// Text as it is written within `[{ }]`, without its common indentation.
std::string dedent(std::string_view text);

} // namespace lowerscope
