// Scores `execute` on planted mistakes. Arguments: how many for each program, and the seed of their choice.
#include "test/support/Mutants.h"
#include "core/support/Parallel.h"

#include <iostream>

int main(int argc, char **argv) try {
  using namespace lowerscope;
  auto argument = [&](int number, int64_t usual) {
    return number < argc ? parseInteger(argv[number]).value_or(usual) : usual;
  };
  std::cout << std::unitbuf;
  std::vector<Mutant> mutants;
  for (const std::string &program : mutatedPrograms())
    std::ranges::move(mutantsOf(program, argument(1, 16), argument(2, 0)), std::back_inserter(mutants));

  struct Tally {
    int planted = 0, harmless = 0, found = 0, rightOp = 0;
  };
  std::map<std::string, Tally> tallies;
  std::mutex counting;
  bool raisedFalseAlarm = false;
  forEachInParallel(mutants.size(), [&](size_t i) {
    const Mutant &mutant = mutants[i];
    bool tidies = mutant.number % 2 == 1, isHarmless = mutant.isHarmless();
    MutantScore score = hunt(mutant, tidies);
    std::scoped_lock lock(counting);
    raisedFalseAlarm |= isHarmless && score.isFound;
    if (isHarmless == score.isFound)
      std::cout << (isHarmless ? "False alarm: " : "Missed: ") << mutant.name() << " (number "
                << mutant.number << ", " << score.outcome << ")\n";
    else if (score.isFound && score.blamedLine != mutant.line)
      std::cout << "Other op: " << mutant.name() << " (number " << mutant.number << ", line "
                << score.blamedLine << ")\n";
    for (const std::string &group :
         {mutant.program.substr(0, mutant.program.find('-')),
          std::string(tidies ? "with canonicalize" : "with nothing else"), std::string("All")}) {
      Tally &tally = tallies[group];
      ++tally.planted;
      tally.harmless += isHarmless;
      tally.found += !isHarmless && score.isFound;
      tally.rightOp += !isHarmless && score.isFound && score.blamedLine == mutant.line;
    }
    return true;
  });

  std::cout << "\n| Mutants | Planted | Can change a result | Found | Missed | Right op "
               "|\n|---|---|---|---|---|---|\n";
  for (const auto &[group, tally] : tallies) {
    int live = tally.planted - tally.harmless;
    auto share = [&](int count) { return concat(count, " (", 100 * count / std::max(live, 1), "%)"); };
    std::cout << concat("| ", group, " | ", tally.planted, " | ", live, " | ", share(tally.found), " | ",
                        live - tally.found, " | ", share(tally.rightOp), " |\n");
  }
  return raisedFalseAlarm;
} catch (const std::exception &error) {
  std::cerr << error.what() << '\n';
  return 2;
}
