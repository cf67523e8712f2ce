#include "core/diff/TextRows.h"
#include "core/graph/Slice.h"
#include "core/support/Sequence.h"
#include "core/trace/DumpLog.h"
#include "test/support/Support.h"

#include <rapidcheck/gtest.h>

namespace lowerscope {
namespace {

/// Pieces of MLIR in any order: mostly nonsense, but nonsense that reaches every branch of a reader.
std::string tokenSoup() {
  static const std::vector<std::string> tokens{"%0",
                                               "%a",
                                               "%0#1",
                                               "%b:2",
                                               " = ",
                                               "a.b",
                                               "\"a.b\"",
                                               "func.func",
                                               "@f",
                                               "(",
                                               ")",
                                               "{",
                                               "}",
                                               "{\n",
                                               "}\n",
                                               "[",
                                               "]",
                                               "<",
                                               ">",
                                               "->",
                                               ":",
                                               ",",
                                               " ",
                                               "\n",
                                               "\n  ",
                                               "^bb0",
                                               "^bb1:",
                                               "\"",
                                               "\\",
                                               "//",
                                               "loc(",
                                               "#x",
                                               "#x = ",
                                               "!t = ",
                                               "tensor<4x?xf32>",
                                               "memref<",
                                               "return",
                                               "outs(",
                                               "ins(",
                                               "{-#",
                                               "#-}",
                                               "\r\n",
                                               "é",
                                               "module",
                                               "scf.for",
                                               "linalg.fill",
                                               "arith.constant",
                                               "<{",
                                               "}>",
                                               "sym_name = ",
                                               "%0 = a.b %0 : f32\n"};
  return join(*rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(tokens)), "");
}

/// A function whose ops each use earlier values.
std::string program(std::string_view prefix, const std::vector<std::pair<int, int>> &ops) {
  std::string text = concat("func.func @f(%", prefix, "0: f32) {\n");
  for (int i = 0; i < ops.size(); ++i)
    text += concat("  %", prefix, i + 1, " = t.op", ops[i].first, " %", prefix, ops[i].second % (i + 1),
                   " : f32\n");
  return text + "}\n";
}

std::vector<std::pair<int, int>> someOps() {
  return *rc::gen::container<std::vector<std::pair<int, int>>>(
      rc::gen::pair(rc::gen::inRange(0, 3), rc::gen::inRange(0, 100)));
}

void requireEveryLineOnce(const StepDiff &diff) {
  int before = 0, after = 0;
  for (const TextRow &row : alignText(diff)) {
    RC_ASSERT(row.before == 0 || row.before == before + 1);
    RC_ASSERT(row.after == 0 || row.after == after + 1);
    before += row.before != 0;
    after += row.after != 0;
  }
  RC_ASSERT(before == splitLines(diff.before->text()).size());
  RC_ASSERT(after == splitLines(diff.after->text()).size());
}

RC_GTEST_PROP(Property, AnyTextReadsIntoProperlyNestedSpans, ()) {
  SnapshotPtr ir;
  RC_PRE(errorOf([&] { ir = read(tokenSoup()); }) == "no error"); // An alias may refer to itself.
  for (const Op &op : ir->ops) {
    Span outer = op.parent == none ? Span{0, int(ir->text().size())} : ir->ops[op.parent].span;
    RC_ASSERT(outer.begin <= op.span.begin && op.span.begin < op.span.end && op.span.end <= outer.end);
  }
}

RC_GTEST_PROP(Property, AnyTwoTextsCanBeAlignedAndDrawn, ()) {
  StepDiffPtr diff;
  RC_PRE(errorOf([&] {
           diff = diffTexts("func.func @f() {\n" + tokenSoup(), "func.func @f() {\n" + tokenSoup());
         }) == "no error");
  requireEveryLineOnce(*diff);
  Graph graph = buildGraph(*diff, {.function = chooseFunction(*diff, {})});
  for (const GraphEdge &edge : graph.edges)
    RC_ASSERT(std::min(edge.from, edge.to) >= 0 && std::max(edge.from, edge.to) < graph.nodes.size());
}

RC_GTEST_PROP(Property, RenamingEveryValueChangesNothing, ()) {
  auto ops = someOps();
  RC_ASSERT(diffTexts(program("a", ops), program("", ops))->changes.empty());
}

RC_GTEST_PROP(Property, CountsOfADiffAddUp, ()) {
  StepDiffPtr diff = diffTexts(program("a", someOps()), program("a", someOps()));
  RC_ASSERT(diff->before->ops.size() + diff->added - diff->removed == diff->after->ops.size());
  requireEveryLineOnce(*diff);
}

RC_GTEST_PROP(Property, AlignmentPairsEqualKeysInOrder, ()) {
  auto keys = [] {
    return *rc::gen::scale(12, rc::gen::container<std::vector<uint64_t>>(rc::gen::inRange<uint64_t>(0, 30)));
  };
  std::vector<uint64_t> a = keys(), b = keys();
  std::pair last(-1, -1);
  for (auto [i, j] : alignSequences(a, b)) {
    RC_ASSERT(a[i] == b[j] && i > last.first && j > last.second);
    last = {i, j};
  }
}

RC_GTEST_PROP(Property, ALogReadsTheSameInPiecesOfAnySize, ()) {
  std::string log =
      "a.mlir:1:2: error: bad\n// -----// IR Dump After A (a) //----- //\r\nmodule {\r\n}\r\n\r\nnoise\n";
  DumpLogReader reader;
  for (std::string_view rest = log; !rest.empty();) {
    std::string_view piece = rest.substr(0, *rc::gen::inRange(1, 20));
    reader.feed(piece);
    rest.remove_prefix(piece.size());
  }
  reader.finish();
  RC_ASSERT(reader.events.size() == 2);
  RC_ASSERT(std::get<Dump>(reader.events[1]).body == "module {\n}\n");
}

RC_GTEST_PROP(Property, SpellingAPipelineKeepsItsPasses, ()) {
  static const std::vector<std::string> tokens{"cse", "a{x=1}", "f.f(", ")", ",",
                                               ",",   " ",      "{",    "}", "builtin.module("};
  std::string pipeline = join(
      *rc::gen::scale(0.1, rc::gen::container<std::vector<std::string>>(rc::gen::elementOf(tokens))), "");
  std::vector<PlannedPass> passes;
  if (std::string error = errorOf([&] { passes = listPasses(pipeline); }); error != "no error")
    RC_ASSERT(error.starts_with("The pipeline is not valid at character"));
  else
    RC_ASSERT(listPasses(spellPipeline(pipeline, true)) == passes);
}

} // namespace
} // namespace lowerscope
