#pragma once

#include "core/trace/Recipe.h"

namespace lowerscope {

/// Reads a command as it is pasted from a terminal or a bug report. Of the shell's syntax it takes
/// quotes, line continuations, `|`, `<` and `>`, and refuses the rest with a UserError. Nothing is run.
///
/// The user's own dump flags and outputs are dropped, and so are checkers such as FileCheck at the end.
/// The input is empty if the command names none.
Recipe parseCommand(std::string_view command);

/// One stage, from words that a shell has split already.
Recipe recipeOfWords(const std::vector<std::string> &words);

/// The recipe as a command for a shell, which `parseCommand` reads back.
std::string spellCommand(const Recipe &recipe);

/// Whether text that could be either is a command, and not a pipeline.
bool looksLikeCommand(std::string_view text);

/// `--name=value` or `-name` without dashes and value. Empty for a word that is not a flag.
std::string_view flagName(std::string_view word);

/// Whether the flag only shapes how the tool prints its result. That matters to the next stage alone.
bool shapesOutput(std::string_view word);

} // namespace lowerscope
