#include "core/source/InputFile.h"

#include "core/ir/OpBoundary.h"
#include "core/ir/Reader.h"
#include "core/source/SourceKind.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <algorithm>
#include <fstream>

namespace lowerscope {
namespace {

constexpr size_t heavyBytes = 4 << 20;

/// Gathers a file's text block by block, passing over the data of long hexadecimal strings.
class Skimmer {
public:
  void feed(std::string_view block) {
    while (!block.empty()) {
      if (skipping) {
        size_t end = std::min(block.find('"'), block.size());
        skipped += end;
        block.remove_prefix(end);
        skipping = block.empty();
        continue;
      }
      constexpr size_t longestKept = 8192;
      std::string_view piece = block.substr(0, longestKept);
      block.remove_prefix(piece.size());
      text += piece;
      if (contains(piece, "\""))
        lastQuote = text.rfind('"');
      if (lastQuote != npos && text.size() - lastQuote > longestKept &&
          std::string_view(text).substr(lastQuote).starts_with("\"0x")) {
        skipped += text.size() - lastQuote;
        text.resize(lastQuote + 1);
        text += placeholder;
        skipping = true;
      }
    }
  }

  static constexpr std::string_view placeholder = "0x(elided)";
  std::string text;
  size_t skipped = 0;

private:
  size_t lastQuote = npos;
  bool skipping = false;
};

/// The chunk on the lines that it has in the whole file.
std::string pickChunk(const Recipe &recipe, std::string text) {
  if (recipe.splitMarker.empty() && recipe.chunk == 0)
    return text;
  std::vector<Chunk> chunks =
      splitIntoChunks(text, recipe.splitMarker.empty() ? usualSplitMarker : recipe.splitMarker);
  if (recipe.chunk > chunks.size() || (recipe.chunk < 1 && chunks.size() > 1))
    throw UserError(concat("'", recipe.input, "' has ", counted(chunks.size(), "chunk"),
                           ". Choose one with --chunk, from 1 to ", chunks.size(), '.'));
  const Chunk &chunk = chunks[std::max(recipe.chunk, 1) - 1];
  return std::string(chunk.firstLine - 1, '\n').append(chunk.text);
}

} // namespace

InputFile readInputFile(const Recipe &recipe) {
  std::string path = recipe.inputPath(), start = readFile(path, bytecodeMagic.size());
  if (start == bytecodeMagic)
    return {.isHeavy = std::filesystem::file_size(path) > heavyBytes};
  Skimmer skimmer;
  forEachBlock(path, [&](std::string_view block) {
    skimmer.feed(block);
    if (contains(std::string_view(skimmer.text).substr(0, 4096), {"\0", 1}))
      throw UserError(concat(
          "'", recipe.input,
          "' is neither UTF-8 text nor MLIR bytecode. If an editor saved it as UTF-16, save it as UTF-8."));
    if (skimmer.text.size() > limits::stepBytes)
      throw UserError(
          concat("'", recipe.input,
                 "' has over 1 GB of text besides its weights, which is more than Lowerscope reads."));
    return true;
  });
  std::string &text = skimmer.text;
  InputFile file{.isHeavy = skimmer.skipped > heavyBytes,
                 .needsCopy =
                     text.starts_with(byteOrderMark) || !recipe.splitMarker.empty() || recipe.chunk != 0};
  if (text.starts_with(byteOrderMark))
    text.erase(0, byteOrderMark.size());
  bool isOneLine = std::erase(text, '\r') > 1 && !contains(text, "\n");
  text = pickChunk(recipe, std::move(text));
  if (isOneLine && skipBlank(text, 0) == text.size())
    throw UserError(
        concat("'", recipe.input, "' ends its lines with carriage returns alone. Save it with LF or CRLF."));
  if (skipBlank(text, 0) == text.size())
    throw UserError(concat(recipe.chunk > 0 ? concat("Chunk ", recipe.chunk, " of '") : "'", recipe.input,
                           "' is empty: it holds no operation. Choose one with MLIR in it."));
  file.embeddedPipeline = findEmbeddedPipeline(text);
  file.needsCopy |= file.embeddedPipeline.has_value();
  text.resize(std::min(text.find("\n{-#"), text.size() - 1) + 1);
  file.source = verbatim(
      replaceAll(text, concat("dense<\"", Skimmer::placeholder, "\">"), "dense_resource<__elided__>"));
  return file;
}

void copyInput(const Recipe &recipe, const InputFile &file, const std::string &destination) {
  std::ofstream out(destination, std::ios::binary);
  if (!recipe.splitMarker.empty() || recipe.chunk != 0 || file.embeddedPipeline) {
    std::string text = readFile(recipe.inputPath());
    text.erase(0, text.starts_with(byteOrderMark) ? byteOrderMark.size() : 0);
    text = pickChunk(recipe, std::move(text));
    removeEmbeddedPipeline(text);
    out << text;
  } else {
    forEachBlock(recipe.inputPath(), [&](std::string_view block) {
      if (out.tellp() == 0)
        consume(block, byteOrderMark);
      return bool(out << block);
    });
  }
  if (!out.flush())
    throw UserError(concat("Cannot write a copy of the input to '", destination,
                           "'. Free some space, or set TMPDIR to another disk."));
}

Trace traceOfFile(const Recipe &recipe) {
  IrTextPtr source = readInputFile(recipe).source;
  if (!source)
    throw UserError(
        concat("'", recipe.input,
               "' is bytecode, which only a tool can read. Print it first: lowerscope show FILE --step 0"));
  SnapshotPtr ops = readIr(source);
  if (std::ranges::none_of(ops->ops, [&](const Op &op) {
        std::string_view text = ops->text(op.span);
        return op.isGeneric || op.results.size() > 0 || op.hasRegions() || !op.symbol.empty() ||
               text.starts_with(op.name) || text.starts_with("module");
      }))
    throw UserError(concat("'", recipe.input,
                           "' holds no MLIR operation, and no IR dump. Choose an .mlir file or a dump log."));
  return {.recipe = recipe, .source = source, .steps = {inputStep(source)}, .ending = Ending::Finished};
}

Trace traceOfFiles(Recipe first, Recipe second) {
  auto read = [](Recipe &recipe) {
    if (!recipe.spool)
      spoolInput(recipe);
    if (kindOfSource(recipe) != SourceKind::Input)
      throw UserError(
          concat("'", recipe.input, "' is a recording, not IR. Give it alone, with --step and --from."));
    return traceOfFile(recipe);
  };
  Trace trace = read(first);
  Step step = read(second).steps[0];
  step.number = 1;
  step.before = 0;
  step.changed = true;
  trace.steps.push_back(std::move(step));
  return trace;
}

OpCounts countInputOps(const Recipe &recipe, const InputFile &file) {
  if (file.source)
    return countOps(*readIr(file.source));
  // Bytecode lists its dialects' names among its strings, each ended by a zero, at one end of the file.
  constexpr size_t endBytes = 16 << 20;
  std::ifstream in(recipe.inputPath(), std::ios::binary);
  size_t size = std::filesystem::file_size(recipe.inputPath());
  std::string bytes = readFile(recipe.inputPath(), endBytes), tail(std::min(size, endBytes), '\0');
  in.seekg(size - tail.size()).read(tail.data(), tail.size());
  bytes += tail;
  OpCounts counts;
  for (std::string_view dialect : {"torch", "tosa", "linalg", "tensor", "affine", "scf", "memref", "arith"})
    if (contains(bytes, concat('\0', dialect, '\0')))
      counts.byDialect.emplace(dialect, 1);
  return counts;
}

} // namespace lowerscope
