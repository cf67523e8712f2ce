#pragma once

#include <string_view>
#include <vector>

/// Types and attributes from an op's own text: what follows its name, without regions and location.
namespace lowerscope {

struct GenericSignature {
  std::vector<std::string_view> dictionaries; ///< Properties and attributes, without their braces.
  std::vector<std::string_view> operandTypes;
  std::vector<std::string_view> resultTypes;
};

GenericSignature readGenericSignature(std::string_view ownText);

/// Result types by the conventions that custom forms follow. Empty where these do not tell. Only
/// the generic form is certain: see `adoptGenericForm`.
std::vector<std::string_view> guessResultTypes(std::string_view name, std::string_view ownText,
                                               int resultCount);

/// The type at the start of `text`, up to whatever follows it in an argument list.
std::string_view leadingType(std::string_view text);

} // namespace lowerscope
