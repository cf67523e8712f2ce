#include "app/Options.h"
#include "app/commands/ShellFiles.h"
#include "core/support/Error.h"
#include "core/support/Text.h"

#include <CLI/CLI.hpp>
#include <iostream>

namespace lowerscope {
namespace {

constexpr const char *stepHelp = "A number, 'failed', 'last', or a pass; 'canonicalize#2' is its second run";

void addToolAndRoots(CLI::App &app, Options &options) {
  app.add_option("--tool", options.tool, "The opt tool, by name or path (default: lowerscope-opt)")
      ->type_name("TOOL");
  app.add_option("--source-root", options.sourceRoots,
                 "A folder with the model's or the compiler's sources; may be repeated")
      ->type_name("FOLDER")
      ->allow_extra_args(false)
      ->check(CLI::ExistingDirectory.description(""));
}

void addSource(CLI::App &app, Options &options, int mostFiles = 1) {
  app.add_option("SOURCE", options.sources,
                 "IR as text or bytecode, a dump log, a dump folder or a saved trace; - for standard input")
      ->expected(0, mostFiles)
      ->type_name("");
  addToolAndRoots(app, options);
  CLI::Option *pipeline = app.add_option("--pipeline,--pass-pipeline", options.pipeline,
                                         "The passes, with or without the builtin.module(...) wrapper")
                              ->type_name("PIPELINE");
  app.add_option(
         "--preset", options.preset,
         "A ready-made tool and pipeline: torch-to-linalg, torch-to-tosa, tosa-to-llvm, linalg-to-llvm, "
         "loops-to-llvm, clean-up, one that you saved, or auto to choose by the input's dialects")
      ->type_name("NAME")
      ->excludes(pipeline);
  app.add_option("--example", options.example,
                 "A bundled example in place of SOURCE: mismatched-matmul, attention or blur")
      ->type_name("NAME");
  app.add_option("--command", options.commandLine,
                 "A command as pasted, such as 'a-opt in.mlir --x | b-opt --y'. One stage may also follow --")
      ->type_name("COMMAND");
  app.add_option("--run-line", options.runLine, "Run this RUN line of a lit test, from 1")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""))
      ->excludes(pipeline)
      ->excludes("--preset");
  app.add_option("--chunk", options.chunk, "Take this chunk of a file split by // -----, from 1")
      ->type_name("N")
      ->check(CLI::PositiveNumber.description(""));
  app.add_flag("--trust", options.trust,
               "Let a trace's command run, a file's pipeline use paths, plugins and programs, and IR call "
               "any C function");
  app.add_option("--pass-timeout", options.passTimeout,
                 "End the run if one pass takes longer (default: no limit)")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""));
}

CLI::App &addCommand(CLI::App &app, Options &options, const std::string &name, const std::string &summary,
                     const std::string &examples) {
  CLI::App &command = *app.add_subcommand(name, summary);
  addSource(command, options, name == "diff" || name == "compare" ? 2 : 1);
  command.add_flag("--json", options.json, "Print one JSON document");
  command.footer("Examples:\n" + examples);
  return command;
}

void addInquiries(CLI::App &app, Options &options) {
  CLI::App &history =
      addCommand(app, options, "history", "Follow an op and its type through every step",
                 "  lowerscope history in.mlir --preset auto --step last --line 40\n"
                 "  lowerscope history in.mlir --preset auto --op 'torch.aten._softmax#1'\n"
                 "  lowerscope history in.mlir --preset auto --source-line model.py:57 --source-root src");
  history.add_option("--step", options.step, concat(stepHelp, " (default: the input)"))->type_name("STEP");
  CLI::Option *line =
      history
          .add_option("--line", options.line,
                      "The op on this line of the step's text; without --step, of the input file")
          ->type_name("L");
  CLI::Option *op = history
                        .add_option("--op,--name", options.op,
                                    "An op's id; or a name, for all such ops; or 'name#2' for the second")
                        ->type_name("OP")
                        ->excludes(line);
  history
      .add_option("--source-line", options.sourceLine,
                  "All ops from a line of the model, such as model.py:57, or of the input file")
      ->type_name("[FILE:]L")
      ->excludes(line)
      ->excludes(op);
  history
      .add_option("--result", options.result, "Whose type to follow, from 0; of a function, which argument")
      ->type_name("N")
      ->check(CLI::NonNegativeNumber.description(""));

  CLI::App &patterns = addCommand(
      app, options, "patterns", "List the rewrites inside one pass, and the patterns that a conversion tried",
      "  lowerscope patterns in.mlir --pipeline canonicalize --step failed\n"
      "  lowerscope patterns in.mlir --preset auto --step 5 --op 'tosa.matmul#1' --source-root "
      "llvm-project/mlir");
  patterns.add_option("--step", options.step, concat(stepHelp, " (default: the failed one)"))
      ->type_name("STEP");
  line = patterns.add_option("--line", options.line, "Only the op on this line of the step before")
             ->type_name("L");
  patterns.add_option("--op", options.op, "Only this op of the step before: an id, a name, or 'name#2'")
      ->type_name("OP")
      ->excludes(line);
  patterns.add_option("--time-limit", options.timeLimit, "Stop listing after this long (default: 60)")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""));
}

void addOverviews(CLI::App &app, Options &options) {
  addCommand(app, options, "search", "Find an op, a type, a value or a source line in every step",
             "  lowerscope search model.lscope --for linalg.batch_matmul\n"
             "  lowerscope search model.mlir --preset auto --for '1x12x?x64'\n"
             "  lowerscope search model.mlir --preset auto --for model.py:57")
      .add_option("--for", options.query,
                  "Part of an op's name or of a type, a %value, FILE:LINE, or 'line N' of the input")
      ->required()
      ->type_name("TEXT");
  addCommand(app, options, "chart", "Count each dialect's ops in every step, and time the passes",
             "  lowerscope chart model.mlir --preset auto --time")
      .add_flag("--time", options.time, "Run each pass again by itself, and give its time");
}

/// Its message says what the flag wants, which the library's leaves to be guessed.
CLI::Validator numberFrom(double least, double most, const std::string &wanted) {
  return {[=](const std::string &text) {
            double number = 0;
            return CLI::detail::lexical_cast(text, number) && number >= least && number <= most &&
                           (least != std::trunc(least) || parseInteger(text))
                       ? std::string()
                       : concat("it wants ", wanted, ", and got '", text, '\'');
          },
          ""};
}

void addExecution(CLI::App &command, ExecutionRequest &trial) {
  CLI::Validator seconds = numberFrom(0.001, 1e6, "a number of seconds above 0"),
                 count = numberFrom(1, INT32_MAX, "a whole number from 1");
  command.option_defaults()->group("Running the program");
  command
      .add_option("--entry", trial.entry,
                  "The function to call (default: main, or the one that nothing calls)")
      ->type_name("NAME");
  command
      .add_option("--input", trial.inputs,
                  "A .npy file, or text such as 2xf32=1,2; once for each argument (default: a search)")
      ->type_name("X.npy")
      ->allow_extra_args(false);
  command
      .add_option("--expect", trial.expected,
                  "The same, once for each result (default: what the earliest step gives)")
      ->type_name("Y.npy")
      ->allow_extra_args(false);
  command
      .add_option("--shape", trial.shapes,
                  "Such as 2x3x6; once for each argument with dynamic sizes (default: many shapes)")
      ->type_name("SHAPE")
      ->allow_extra_args(false);
  command.add_option("--seed", trial.seed, "Of the search for inputs (default: 0)")->type_name("N");
  command.add_option("--trials", trial.limits.trials, "How many inputs to draw (default: 1000)")
      ->type_name("N")
      ->check(count);
  command
      .add_option("--budget", trial.limits.budget,
                  "For more inputs, checks and steps than the least that gives a verdict (default: 30)")
      ->type_name("SECONDS")
      ->check(seconds);
  command
      .add_option("--rtol", trial.tolerance.relative,
                  "As in numpy.allclose (default: by the reference's own rounding error)")
      ->type_name("X");
  command.add_option("--atol", trial.tolerance.absolute, "As in numpy.allclose (default: likewise)")
      ->type_name("X");
  command.add_option("--time-limit", trial.limits.seconds, "For one run of the program (default: 60)")
      ->type_name("SECONDS")
      ->check(seconds);
  command.add_option("--memory-limit", trial.limits.megabytes, "For one run of the program (default: 8192)")
      ->type_name("MB")
      ->check(count);
}

void addChecks(CLI::App &app, Options &options) {
  CLI::App &execute = addCommand(
      app, options, "execute", "Run every step, and name the pass and the op that make the answer wrong",
      "  lowerscope execute in.mlir --pipeline 'canonicalize,cse'\n"
      "  lowerscope execute model.mlir --preset auto --input x.npy --expect y.npy");
  execute.add_option("--save", options.save, "Save the trace with its results")->type_name("FILE.lscope");
  execute.add_option("--fail-on", options.failOn, "What makes the exit status 1 (default: error)")
      ->check(CLI::IsMember({"error", "warning"}));
  addExecution(execute, options.execution);

  CLI::App &compare = addCommand(
      app, options, "compare", "Find the first step at which two runs differ",
      "  lowerscope compare old.lscope new.lscope\n"
      "  lowerscope compare in.mlir --pipeline 'func.func(cse)' --tool mlir-opt-15 --tool-b mlir-opt-16\n"
      "  lowerscope compare a.mlir b.mlir --preset auto");
  compare
      .add_option("--tool-b", options.other.tool, "The tool of the second run (default: that of the first)")
      ->type_name("TOOL");
  CLI::Option *pipeline =
      compare.add_option("--pipeline-b", options.other.pipeline, "Its pipeline (default: that of the first)")
          ->type_name("PIPELINE");
  compare.add_option("--command-b", options.other.commandLine, "Its whole command")
      ->type_name("COMMAND")
      ->excludes(pipeline);
}

void addExports(CLI::App &app, Options &options) {
  CLI::App &reduce =
      addCommand(app, options, "reduce", "Shrink the input and the pipeline while they fail in the same way",
                 "  lowerscope reduce model.mlir --preset torch-to-tosa -o bug.mlir\n"
                 "  lowerscope reduce in.mlir --pipeline 'cse,sccp' --pass-timeout 20 -o hang.mlir\n"
                 "  lowerscope reduce in.mlir --test ./still-wrong.sh -o small.mlir");
  reduce
      .add_option("--test", options.test,
                  "Keep what this program exits with 0 for; it is given the file's path")
      ->type_name("SCRIPT");
  reduce.add_option("--save", options.save, "Also save the trace of the result")->type_name("FILE.lscope");

  CLI::App &output = addCommand(
      app, options, "export", "Write a reproducer, a test, a script, an issue, a web page or a graph",
      "  lowerscope export in.mlir --pipeline 'canonicalize' --format reproducer -o bug.mlir\n"
      "  lowerscope export model.mlir --preset auto --reduce --format issue -o issue.md\n"
      "  lowerscope export in.mlir --preset auto --step 3 --format svg -o step3.svg");
  output.add_option("--format", options.format, "What to write")
      ->required()
      ->check(CLI::IsMember({"reproducer", "lit", "shell", "issue", "html", "svg", "png"}));
  CLI::Option *step =
      output.add_option("--step", options.step, concat(stepHelp, " (default: from the finding's cause on)"))
          ->type_name("STEP");
  output.add_flag("--reduce", options.reduce, "Reduce first, and export the result")->excludes(step);
  for (CLI::App *command : {&reduce, &output}) {
    command->add_option("-o,--output", options.output, "The file to write")->required()->type_name("FILE");
    command->add_option("--finding", options.finding, "Which finding of the report, from 1 (default: 1)")
        ->type_name("N")
        ->check(CLI::PositiveNumber.description(""));
  }
  output.add_option("--mode", options.mode, "Of a graph (default: both)")
      ->check(CLI::IsMember({"before", "after", "both", "changes"}));
  output.add_option("--function", options.function, "Of a graph (default: the one that failed or changed)")
      ->type_name("NAME");
  CLI::Option *focus = output
                           .add_option("--focus", options.focus,
                                       "Of a graph: only what is connected so with the op of --op or --line")
                           ->check(CLI::IsMember({"producers", "users", "around", "became"}));
  output.add_option("--op", options.op, "An op of the step: an id, a name, or 'name#2'")
      ->type_name("OP")
      ->needs(focus);
  output.add_option("--line", options.line, "The op on this line of the step")->type_name("L")->needs(focus);
  output.add_option("--hops", options.hops, "How far around it (default: 2)")
      ->type_name("N")
      ->needs(focus)
      ->check(CLI::NonNegativeNumber.description(""));
  output.add_option("--part", options.part, "Of a large graph, from 1 (default: all that fit)")
      ->type_name("N");
  output.add_option("--theme", options.theme, "Of a graph (default: light)")
      ->check(CLI::IsMember({"light", "dark"}));
  for (CLI::App *command : {&reduce, &output}) {
    addExecution(*command, options.execution);
    command->add_flag("--execute", options.execute,
                      "Look for a wrong result too; --entry, --input and --shape imply it");
  }
}

void addGuides(CLI::App &app, Options &options) {
  addCommand(app, options, "summary", "Say in a sentence what each step did",
             "  lowerscope summary --example attention");

  CLI::App &passes =
      addCommand(app, options, "passes", "List a tool's passes, or those that would change some IR",
                 "  lowerscope passes --tool torch-mlir-opt\n"
                 "  lowerscope passes in.mlir --pipeline cse\n"
                 "  lowerscope passes --preset torch-to-linalg --expand");
  CLI::Option *step =
      passes.add_option("--step", options.step, concat(stepHelp, " (default: last)"))->type_name("STEP");
  passes.add_flag("--expand", options.expand, "Print the pipeline with its named pipelines written out")
      ->excludes(step);

  CLI::App &docs = *app.add_subcommand("docs", "Describe an op or a pass");
  docs.add_option("NAME", options.query, "An op with its dialect, or a pass")->required()->type_name("");
  addToolAndRoots(docs, options);
  docs.footer("Examples:\n  lowerscope docs linalg.generic\n  lowerscope docs torch.aten.mm --source-root "
              "torch-mlir/include");

  CLI::App &tour = *app.add_subcommand("tour", "List the guided tours, or check one and print it");
  tour.add_option("NAME", options.tour, "A tour, or its .json file")->type_name("");
  tour.add_flag("--trust", options.trust,
                "Let the pipelines of a .json file use paths, plugins and programs");
  tour.footer("Examples:\n  lowerscope tour indexing-map");
  for (CLI::App *command : {&docs, &tour})
    command->add_flag("--json", options.json, "Print one JSON document");
}

CommandHelp helpOf(const CLI::App &command) {
  CommandHelp help{command.get_name(), command.get_description(), command.get_footer()};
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

std::vector<CommandHelp> helpOfAll(const CLI::App &app) {
  std::vector<CommandHelp> all{helpOf(app)};
  for (const CLI::App *command : app.get_subcommands({}))
    all.push_back(helpOf(*command));
  return all;
}

void addCommands(CLI::App &app, Options &options) {
  CLI::App &run = addCommand(
      app, options, "run", "Record a pipeline pass by pass, and explain what failed",
      "  lowerscope run model.mlir --preset auto --save model.lscope\n"
      "  lowerscope run -- mlir-opt in.mlir --cse --canonicalize\n"
      "  lowerscope run test.mlir --run-line 1 --chunk 3\n"
      "  lowerscope run dumps.log\n"
      "  lowerscope run in.mlir --tool mlir-opt-22 --pipeline 'func.func(cse,tosa-to-linalg)' --json");
  run.add_option("--save", options.save, "Save the trace, to be opened without a compiler")
      ->type_name("FILE.lscope");
  run.add_option("--fail-on", options.failOn, "What makes the exit status 1 (default: error)")
      ->check(CLI::IsMember({"error", "warning"}));
  CLI::Option *suggest =
      run.add_flag("--suggest", options.suggest,
                   "Search for a pass to insert or move, and report one that was run and works");
  run.add_option("--time-limit", options.timeLimit, "Stop searching after this long (default: 60)")
      ->type_name("SECONDS")
      ->check(CLI::PositiveNumber.description(""))
      ->needs(suggest);

  addCommand(app, options, "unsupported", "List every op that the pipeline cannot lower, and why",
             "  lowerscope unsupported model.mlir --preset torch-to-tosa");

  CLI::App &show = addCommand(app, options, "show", "Print the report, or one step's IR",
                              "  lowerscope show in.mlir --preset auto --step 'canonicalize#2'");
  show.add_option("--step", options.step, stepHelp)->type_name("STEP");

  CLI::App &diff = addCommand(app, options, "diff",
                              "List the ops and types that a step changed, or that differ between two files",
                              "  lowerscope diff in.mlir --preset auto --step tosa-to-linalg\n"
                              "  lowerscope diff before.mlir after.mlir");
  diff.add_option("--step", options.step, stepHelp)->type_name("STEP");
  diff.add_option("--from", options.from, "The step to compare with (default: the one before)")
      ->type_name("STEP");

  addInquiries(app, options);

  addOverviews(app, options);
  addChecks(app, options);
  addExports(app, options);
  addGuides(app, options);
}

} // namespace

bool parseFlags(int argc, char **argv, Options &options) {
  CLI::App app("Lowerscope shows what each pass of an MLIR lowering did, and why it failed.\n"
               "Without a command it opens the window.",
               "lowerscope");
  app.set_version_flag("--version", "Lowerscope " LOWERSCOPE_VERSION);
  app.require_subcommand(0, 1);
  app.get_formatter()->column_width(38);
  app.get_formatter()->label("SUBCOMMAND", "COMMAND");
  addCommands(app, options);
  addSource(app, options);
  app.add_option("--theme", options.theme, "Of the window")->check(CLI::IsMember({"light", "dark"}));
  app.add_flag("--watch", options.watch, "In the window, run again when the input or the tool changes");
  app.add_option("--tour", options.tour, "In the window, walk a guided tour; 'lowerscope tour' lists them")
      ->type_name("NAME");
  std::string shellFileKind;
  app.add_option("--print", shellFileKind, "Print the man page, or the completions for a shell")
      ->check(CLI::IsMember({"man", "bash", "zsh"}));
  app.footer(
      "'lowerscope COMMAND --help' describes a command.\n\n"
      "Exit status: 0 done; 1 the program under study failed (run, execute, unsupported); 2 Lowerscope could "
      "not do the job.");

  // Read by hand as well, so that an error in the flags is still reported as JSON.
  std::vector<std::string_view> words(argv + 1, argv + argc);
  if (auto dashes = std::ranges::find(words, "--"); dashes != words.end()) {
    options.commandWords.emplace(dashes + 1, words.end());
    words.erase(dashes, words.end());
    argc = int(words.size()) + 1;
  }
  options.json = std::ranges::count(words, "--json") > 0;
  for (const CLI::App *command : app.get_subcommands({}))
    if (!words.empty() && words[0] == command->get_name())
      options.command = command->get_name();
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success &request) {
    app.exit(request);
    return false;
  } catch (const CLI::ParseError &error) {
    throw UserError(concat(error.what(), ". See 'lowerscope ", options.command,
                           options.command.empty() ? "" : " ", "--help'."));
  }
  for (const CLI::App *command : app.get_subcommands())
    options.command = command->get_name();
  if (!shellFileKind.empty())
    std::cout << shellFile(shellFileKind, helpOfAll(app));
  return shellFileKind.empty();
}

} // namespace lowerscope
