// Reads types and attributes from an op's own text, which is what follows its name without regions and
// location. It says where it only guesses.
#pragma once

#include "core/opinfo/OpInfo.h"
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
/// `isGuess` is set where neither the syntax nor the op's dialect says that these are the results' types.
std::vector<std::string_view> guessResultTypes(const OpInfo &op, std::string_view ownText, int resultCount,
                                               bool &isGuess);

/// The type at the start of `text`, up to whatever follows it in an argument list.
std::string_view leadingType(std::string_view text);

/// The types that an op in custom form states for its operands, where its syntax leaves no doubt. Otherwise
/// none.
std::vector<std::string_view> statedOperandTypes(const OpInfo &op, std::string_view ownText,
                                                 int operandCount);

} // namespace lowerscope
