#pragma once

#include <optional>
#include <string>
#include <vector>

#include "core/execute/ExecutionSpec.h"

namespace lowerscope {

/// The command line, parsed.
struct Options {
  std::string command; ///< Empty for the window.
  std::vector<std::string> sources;
  std::string tool, preset, example;
  std::optional<std::string> pipeline, commandLine;
  std::optional<std::vector<std::string>> commandWords; ///< After `--`.
  std::optional<int> runLine, chunk;
  std::string save;
  std::optional<double> passTimeout;
  std::string failOn = "error";
  std::string step, from;
  std::string op, sourceLine;
  std::optional<int> line;
  int result = 0;
  double timeLimit = 60;
  std::vector<std::string> sourceRoots;
  std::string format, output, function;
  ExecutionRequest execution;
  /// How the second run of `compare` differs from the first.
  struct Other {
    std::string tool;
    std::optional<std::string> pipeline, commandLine;
  } other;
  int finding = 1;
  std::string test;
  std::string query, focus;
  int hops = 2;
  std::string mode = "both";
  std::optional<int> part;
  std::string theme, tour;
  bool json = false, trust = false;
  bool suggest = false, execute = false, reduce = false, time = false, watch = false, expand = false;
};

/// Fills `options`. False if help, the version or a file for the shell was asked for, and has been printed.
/// Throws UserError, by when `command` and `json` are set as far as they could be read.
bool parseFlags(int argc, char **argv, Options &options);

} // namespace lowerscope
