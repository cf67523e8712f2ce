#include "core/source/InputFile.h"

#include "core/ir/Metadata.h"
#include "core/ir/OpBoundary.h"
#include "core/ir/Reader.h"
#include "core/ir/Scan.h"
#include "core/opinfo/Registry.h"
#include "core/source/Skimmer.h"
#include "core/source/SourceKind.h"
#include "core/support/Blocking.h"
#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"
#include "core/support/Unpack.h"

#include <algorithm>
#include <fstream>
#include <utility>

namespace lowerscope {
namespace {

constexpr size_t heavyBytes = 4 << 20;

/// Neither white space nor the case of hexadecimal digits is data.
uint64_t hashData(std::string_view data) {
  std::string folded;
  for (char c : data)
    if (!isSpace(c))
      folded += char(c | ' ');
  return hashText(folded);
}

/// Blanks the metadata, and returns the hash of each resource by its name.
std::map<std::string, uint64_t> takeResources(std::string &text) {
  std::map<std::string, uint64_t> hashes;
  std::string rest;
  const char *copied = text.data();
  for (std::string_view block : findMetadata(text)) {
    for (size_t at = 0; (at = block.find("\"0x", at)) != npos; at = skipString(block, at)) {
      std::string_view key = trim(block.substr(0, std::min(block.rfind(':', at), at)));
      key.remove_prefix(key.ends_with('"') ? std::min(key.rfind('"', key.size() - 2), key.size())
                                           : key.find_last_of(" \t\n{,") + 1);
      hashes[unquote(key)] = hashData(block.substr(at, skipString(block, at) - at));
    }
    rest.append(copied, block.begin());
    copied = block.end();
    if (trim(std::string_view(text).substr(copied - text.data())).empty())
      copied = text.data() + text.size();
    else
      rest.append(std::ranges::count(block, '\n'), '\n');
  }
  if (copied != text.data())
    text = rest.append(text, copied - text.data());
  return hashes;
}

/// Sets the file's source and hashes from its skimmed text.
void setAsideWeights(std::string text, InputFile &file) {
  std::map<std::string, uint64_t> resources = takeResources(text);
  constexpr size_t longestAlwaysPrinted = 512;
  IrText source;
  size_t copied = 0, counted = 0;
  int line = 1;
  for (size_t at = 0; (at = text.find("dense", at)) != npos;) {
    size_t open = skipIdentifier(text, at), close = text[open] == '<' ? text.find('>', open) : npos;
    std::string_view word = std::string_view(text).substr(at, open - at);
    size_t start = std::exchange(at, close == npos ? open : close);
    if (close == npos)
      continue;
    std::string_view data = trim(std::string_view(text).substr(open + 1, close - open - 1));
    line += std::count(text.begin() + std::exchange(counted, start), text.begin() + start, '\n');
    bool isSkipped = data.starts_with(concat('"', Skimmer::placeholder));
    if (auto known = resources.find(word == "dense_resource" ? unquote(data) : "");
        known != resources.end()) {
      file.resourcesHash = hashText(concat(known->second), file.resourcesHash);
      source.weights[line] = hashText(concat(known->second), source.weights[line]);
    } else if (isSkipped || data.size() > longestAlwaysPrinted) {
      file.constantsHash = hashText(concat(hashData(data)), file.constantsHash);
    }
    if (isSkipped) {
      source.weights[line] = hashText(data, source.weights[line]);
      source.text.append(text, copied, start - copied) += "dense_resource<__elided__>";
      copied = close + 1;
    }
  }
  source.text = copied == 0 ? std::move(text) : source.text + text.substr(copied);
  file.source = std::make_shared<const IrText>(std::move(source));
}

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
  return std::string(chunk.firstLine - 1, '\n')
      .append(trim(chunk.text.substr(0, chunk.text.find('\n'))).empty() ? 0 : chunk.firstColumn, ' ')
      .append(chunk.text);
}

} // namespace

InputFile readInputFile(const Recipe &recipe) {
  mayBlock("read an input");
  std::string path = recipe.inputPath(), start = readFile(path, bytecodeMagic.size());
  if (start == bytecodeMagic)
    return {.isHeavy = std::filesystem::file_size(path) > heavyBytes};
  if (std::string_view packing = packingOf(path); !packing.empty())
    throw UserError(concat("'", recipe.input, "' is packed with ", packing,
                           ", and holds no IR dump. If it is IR, unpack it first."));
  Skimmer skimmer;
  forEachBlock(path, [&](std::string_view block) {
    skimmer.feed(block);
    if (contains(std::string_view(skimmer.text).substr(0, 4096), {"\0", 1}))
      throw UserError(concat("'", recipe.input, "' is neither UTF-8 text nor MLIR bytecode. ",
                             recipe.input.ends_with(".onnx")
                                 ? "Give the command that imports it: -- python -m "
                                   "torch_mlir.tools.import_onnx FILE -o /dev/null"
                                 : "If an editor saved it as UTF-16, save it as UTF-8."));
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
  file.sourceStandsIn = file.isHeavy && !skimmer.maySkipSplat;
  setAsideWeights(std::move(text), file);
  return file;
}

uint64_t InputFile::hashOfWhatIsMissing(const IrText &printed) const {
  return !source
             ? 0
             : hashText(concat(resourcesHash), contains(printed.text, "__elided__") ? constantsHash : 0) | 1;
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
  InputFile file = readInputFile(recipe);
  const IrTextPtr &source = file.source;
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
  return {.recipe = recipe,
          .source = source,
          .steps = {inputStep(source)},
          .ending = Ending::Finished,
          .weightsHash = file.hashOfWhatIsMissing(*source)};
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

std::string stringsOfBytecode(const Recipe &recipe) {
  // They stand at one end of the file.
  constexpr size_t endBytes = 16 << 20;
  std::ifstream in(recipe.inputPath(), std::ios::binary);
  size_t size = std::filesystem::file_size(recipe.inputPath());
  std::string bytes = readFile(recipe.inputPath(), endBytes), tail(std::min(size, endBytes), '\0');
  in.seekg(size - tail.size()).read(tail.data(), tail.size());
  return bytes + tail;
}

OpCounts countInputOps(const Recipe &recipe, const InputFile &file) {
  if (file.source)
    return countOps(*readIr(file.source));
  std::string bytes = stringsOfBytecode(recipe);
  OpCounts counts;
  for (const DialectInfo *dialect : describedDialects())
    if (contains(bytes, concat('\0', dialect->name, '\0')))
      counts.byDialect.emplace(dialect->name, 1);
  return counts;
}

} // namespace lowerscope
