// Declares flags and parses a command line. It is a thin cover over CLI11, which is too slow to compile in
// the file of every command.
#pragma once

#include "app/cli/ShellFiles.h"

#include <memory>
#include <optional>
#include <variant>

namespace CLI {
class App;
class Option;
} // namespace CLI

namespace lowerscope {

/// One declared flag. Each member adds a rule, and returns the flag.
class Flag {
public:
  explicit Flag(CLI::Option *option) : option(option) {}

  Flag required() const;
  Flag excludes(Flag other) const;
  Flag needs(Flag other) const;
  Flag oneOf(const std::vector<std::string> &choices) const;
  Flag positive() const;
  Flag notNegative() const;
  Flag existingFolder() const;
  /// A whole `least` asks for whole numbers. The message says what is `wanted`.
  Flag between(double least, double most, const std::string &wanted) const;

private:
  CLI::Option *option;
};

/// The flags of the program, or of one command. What they are read into must outlive it.
class FlagSet {
public:
  /// A list takes one value each time that its flag is given.
  using Target = std::variant<std::string *, std::optional<std::string> *, int *, std::optional<int> *,
                              uint64_t *, double *, std::optional<double> *, std::vector<std::string> *>;

  FlagSet(const std::string &summary, const std::string &footer);
  FlagSet addCommand(const std::string &name, const std::string &summary, const std::string &examples) const;

  /// A name without dashes is given by its place.
  Flag add(const std::string &names, Target target, const std::string &valueName,
           const std::string &help) const;
  Flag addSwitch(const std::string &names, bool &target, const std::string &help) const;
  Flag addFiles(const std::string &name, std::vector<std::string> &target, int most,
                const std::string &help) const;
  /// The heading in the help for the flags that follow.
  void startGroup(const std::string &title) const;

  /// Returns the command, which is empty if none was given. Nothing where help or the version was asked for,
  /// and has been printed. Throws UserError, whose message points to the help of `command`.
  std::optional<std::string> parse(int argc, char **argv, const std::string &command) const;
  /// Of the program, and then of each command.
  std::vector<CommandHelp> help() const;

private:
  explicit FlagSet(std::shared_ptr<CLI::App> app) : app(std::move(app)) {}

  std::shared_ptr<CLI::App> app;
};

} // namespace lowerscope
