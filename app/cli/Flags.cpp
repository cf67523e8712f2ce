#include "app/cli/Flags.h"

#include "core/support/Error.h"
#include "core/support/Text.h"

#include <CLI/CLI.hpp>

namespace lowerscope {

Flag Flag::required() const {
  return Flag(option->required());
}

Flag Flag::excludes(Flag other) const {
  return Flag(option->excludes(other.option));
}

Flag Flag::needs(Flag other) const {
  return Flag(option->needs(other.option));
}

Flag Flag::oneOf(const std::vector<std::string> &choices) const {
  return Flag(option->check(CLI::IsMember(choices)));
}

Flag Flag::positive() const {
  return Flag(option->check(CLI::PositiveNumber.description("")));
}

Flag Flag::notNegative() const {
  return Flag(option->check(CLI::NonNegativeNumber.description("")));
}

Flag Flag::existingFolder() const {
  return Flag(option->check(CLI::ExistingDirectory.description("")));
}

Flag Flag::between(double least, double most, const std::string &wanted) const {
  return Flag(option->check([=](const std::string &text) {
    double number = 0;
    return CLI::detail::lexical_cast(text, number) && number >= least && number <= most &&
                   (least != std::trunc(least) || parseInteger(text))
               ? std::string()
               : concat("it wants ", wanted, ", and got '", text, '\'');
  }));
}

FlagSet::FlagSet(const std::string &summary, const std::string &footer)
    : app(std::make_shared<CLI::App>(summary, "lowerscope")) {
  app->set_version_flag("--version", "Lowerscope " LOWERSCOPE_VERSION);
  app->require_subcommand(0, 1);
  app->get_formatter()->column_width(38);
  app->get_formatter()->label("SUBCOMMAND", "COMMAND");
  app->footer(footer);
}

FlagSet FlagSet::addCommand(const std::string &name, const std::string &summary,
                            const std::string &examples) const {
  return FlagSet({app, app->add_subcommand(name, summary)->footer("Examples:\n" + examples)});
}

Flag FlagSet::add(const std::string &names, Target target, const std::string &valueName,
                  const std::string &help) const {
  CLI::Option *option =
      std::visit([&](auto *variable) { return app->add_option(names, *variable, help); }, target);
  return Flag(option->type_name(valueName)->allow_extra_args(false));
}

Flag FlagSet::addSwitch(const std::string &names, bool &target, const std::string &help) const {
  return Flag(app->add_flag(names, target, help));
}

Flag FlagSet::addFiles(const std::string &name, std::vector<std::string> &target, int most,
                       const std::string &help) const {
  return Flag(app->add_option(name, target, help)->expected(0, most)->type_name(""));
}

void FlagSet::startGroup(const std::string &title) const {
  app->option_defaults()->group(title);
}

std::optional<std::string> FlagSet::parse(int argc, char **argv, const std::string &command) const try {
  app->parse(argc, argv);
  return app->get_subcommands().empty() ? "" : app->get_subcommands()[0]->get_name();
} catch (const CLI::Success &request) {
  app->exit(request);
  return std::nullopt;
} catch (const CLI::ParseError &error) {
  throw UserError(
      concat(error.what(), ". See 'lowerscope ", command, command.empty() ? "" : " ", "--help'."));
}

static CommandHelp helpOf(const CLI::App &command) {
  CommandHelp help{
      .name = command.get_name(), .summary = command.get_description(), .footer = command.get_footer()};
  for (const CLI::Option *option : command.get_options()) {
    FlagHelp &flag = help.flags.emplace_back(FlagHelp{.summary = option->get_description()});
    for (const std::string &name : option->get_snames())
      flag.names.push_back('-' + name);
    for (const std::string &name : option->get_lnames())
      flag.names.push_back("--" + name);
    flag.value = flag.names.empty()                ? option->get_name()
                 : option->get_expected_min() == 0 ? ""
                                                   : option->get_type_name();
    if (size_t open = flag.value.find(":{"); open != npos)
      flag.choices = CLI::detail::split(flag.value.substr(open + 2, flag.value.size() - open - 3), ',');
  }
  return help;
}

std::vector<CommandHelp> FlagSet::help() const {
  std::vector<CommandHelp> all{helpOf(*app)};
  for (const CLI::App *command : std::as_const(*app).get_subcommands({}))
    all.push_back(helpOf(*command));
  return all;
}

} // namespace lowerscope
