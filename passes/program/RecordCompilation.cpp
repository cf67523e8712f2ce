#include "passes/program/RecordCompilation.h"

#include "core/source/LogImport.h"
#include "core/support/Error.h"
#include "core/support/Text.h"
#include "passes/driver/Recorder.h"

namespace lowerscope {
namespace {

Trace readDumps(const Recipe &recipe, const Compilation &caught, const std::stop_token &stop) {
  Trace trace = importDumps({.input = recipe.input, .spool = recipe.spool, .run = caught.part}, stop,
                            caught.ending == Ending::Crashed);
  trace.recipe = recipe;
  trace.openedFrom = recipe.input;
  trace.leftOut = recipe.leftOut;
  trace.isTrusted = !recipe.stages[0].tool.empty();
  if (trace.isTrusted)
    trace.toolVersions[0] = probeTool(recipe.stages[0], stop)->version;
  if (caught.ending == Ending::Failed && trace.ending == Ending::Finished)
    trace.ending = Ending::Failed;
  return trace;
}

void holdAgainstProgram(Trace &trace, const Compilations &all, const Compilation &caught) {
  std::string program = std::filesystem::path(all.program.tool).filename();
  bool failed =
      trace.ending == Ending::Failed || trace.ending == Ending::Crashed || trace.ending == Ending::BadInput;
  if (trace.ending == Ending::Finished &&
      (caught.ending == Ending::Failed || caught.ending == Ending::Crashed)) {
    trace.ending = Ending::Mismatch;
    trace.endingDetail =
        concat("in ", program, " this compilation did not end well, but run again by itself it does.");
  } else if (failed && caught.ending == Ending::Finished && !caught.isDumped) {
    trace.notices.push_back(
        {FindingKind::RecordingDiffers, concat("In ", program, " this compilation ended well."),
         "The tool may lack a dialect, a pass or a setting that the program gave its compiler."});
  } else if (all.exitStatus != 0 && trace.ending == Ending::Finished &&
             std::ranges::count(all.all, Ending::Finished, &Compilation::ending) == all.all.size()) {
    std::vector<std::string_view> lines = splitLines(trim(all.output));
    trace.notices.push_back({FindingKind::ProgramFailed,
                             concat("No pass failed, but ", program, ' ', all.endingDetail, '.'),
                             lines.empty() ? "" : "Its last line is: " + shorten(lines.back(), 300)});
  }
}

} // namespace

std::optional<Seconds> patienceFor(std::optional<Seconds> passTimeout) {
  constexpr int passes = 10;
  return passTimeout ? std::optional(*passTimeout * passes) : std::nullopt;
}

Recipe catchCompilation(const Recipe &recipe, const ProgramOptions &options, const std::stop_token &stop) {
  if (!recipe.isProgram)
    return recipe;
  std::shared_ptr<const Compilations> all =
      recipe.compilations ? recipe.compilations : runProgram(recipe, options, stop);
  const Compilation &caught = all->all[all->choose(recipe.run)];
  Recipe chosen{.input = recipe.input,
                .stages = caught.stages,
                .splitMarker = caught.splitMarker,
                .chunk = recipe.chunk,
                .spool = std::make_shared<const TempFolder>(),
                .leftOut = all->leftOut,
                .compilations = all,
                .run = recipe.run};
  std::filesystem::create_hard_link(caught.file, chosen.inputPath());
  if (caught.isDumped) {
    auto installed =
        std::ranges::find_if(caught.stages, [](const Stage &stage) { return !findTool(stage).empty(); });
    chosen.stages = {installed == caught.stages.end() ? Stage{.tool = ""} : *installed};
  }
  return chosen;
}

Trace recordAnything(const Recipe &given, const RecordOptions &options, const std::stop_token &stop) {
  Recipe recipe = catchCompilation(given, {.patience = patienceFor(options.passTimeout)}, stop);
  const Compilation *caught = compilationOf(recipe);
  if (!caught)
    return record(recipe, options, stop);
  if (isAsCaught(recipe) && !caught->refusal.empty())
    throw UserError(concat("The compilation of ", caught->title, " cannot be run again, since ",
                           caught->refusal, ". Give other passes with --pipeline."));
  Trace trace = caught->isDumped ? readDumps(recipe, *caught, stop) : record(recipe, options, stop);
  if (isAsCaught(recipe))
    holdAgainstProgram(trace, *recipe.compilations, *caught);
  return trace;
}

} // namespace lowerscope
