// What a command such as `lowerscope run` is made of. Each has one file in `app/commands/`, with its own
// flags and options, and registers itself.
#pragma once

#include "app/cli/Source.h"
#include "core/support/Error.h"
#include "core/support/Registered.h"
#include "core/support/Text.h"

#include <iostream>

namespace lowerscope {

/// What the command line says to every command.
struct Invocation {
  SourceOptions source;
  bool json = false;
  std::stop_token stop;

  /// For the work that is still wanted after the user has stopped the rest.
  std::stop_token stopUnlessStopped() const { return stop.stop_requested() ? std::stop_token() : stop; }
};

class Subcommand {
public:
  Subcommand() = default;
  Subcommand(const Subcommand &) = delete;
  Subcommand &operator=(const Subcommand &) = delete;
  virtual ~Subcommand() = default;

  /// By default a command takes one source, and nothing of its own.
  virtual void addSharedFlags(const FlagSet &flags, SourceOptions &source) { addSourceFlags(flags, source); }
  virtual void addFlags(const FlagSet &) {}
  /// Pictures need fonts, and so a GUI application.
  virtual bool paints() const { return false; }
  /// Prints the result, and returns the exit status. Throws UserError for status 2.
  virtual int run(const Invocation &call) = 0;
};

struct SubcommandEntry {
  std::string_view name;
  int place = 0; ///< In the help.
  std::string_view summary, examples;
  std::unique_ptr<Subcommand> (*make)();
};

template <typename Made> std::unique_ptr<Subcommand> makeSubcommand() {
  return std::make_unique<Made>();
}

inline constexpr std::string_view stepHelp =
    "A number, 'failed', 'last', or a pass; 'canonicalize#2' is its second run";

} // namespace lowerscope
