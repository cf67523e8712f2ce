// Turns a pasted command into a recipe, and back. It runs nothing, and refuses by name what it cannot honour.
#pragma once

#include "core/source/ToolFlags.h"

namespace lowerscope {

/// Reads a command as it is pasted from a terminal or a bug report. Of the shell's syntax it takes quotes,
/// line continuations, variables before a tool, `|`, `<`, `>`, and `&&` where a file is handed on. It refuses
/// the rest by name, with a UserError. Nothing is run.
///
/// Outputs, and checkers such as FileCheck at the end, go into `leftOut`. The input is empty if the command
/// names none.
Recipe parseCommand(std::string_view command);

/// One stage, from words that a shell has split already.
Recipe recipeOfWords(const std::vector<std::string> &words);

/// The recipe as a command for a shell, which `parseCommand` reads back.
std::string spellCommand(const Recipe &recipe);
/// The words that start a program in an environment. None for an empty one.
std::vector<std::string> environmentWords(const std::vector<std::string> &environment);
/// A file's name such that no tool takes it for a flag or a response file, and no reader for a value.
std::string asArgument(std::string_view path);

/// For the names of files that are made from it: `model` for `a/model.mlir`, and for what `model.py`
/// compiled.
std::string stemOfInput(const Recipe &recipe);

/// Whether text that could be either is a command, and not a pipeline.
bool looksLikeCommand(std::string_view text);

} // namespace lowerscope
