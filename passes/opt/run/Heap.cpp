// The program's memory. Fresh bytes hold a pattern, and each block has a margin, so that a wrong program is
// wrong in the same way on every run. With checks, each byte is known to be written or not.
#include "passes/opt/run/Runtime.h"

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstring>
#include <deque>

namespace lowerscope::heap {
namespace {

constexpr size_t margin = 512, usualAlignment = alignof(std::max_align_t);
constexpr int64_t noSite = -1;

struct Block {
  enum Kind { Heap, Stack, Argument } kind = Heap;
  const char *begin = nullptr;
  size_t size = 0;
  char *whole = nullptr; ///< With the margins. Null on the stack.
  int64_t allocatedAt = noSite, freedAt = noSite;
  bool isFreed = false, isReturned = false;
  std::vector<char> unwritten; ///< By byte; empty where all are written.

  bool holds(const char *address) const {
    size_t around = whole ? margin : 0;
    return address + around >= begin && address < begin + size + around;
  }
};

struct State {
  std::map<const char *, Block> blocks;
  /// By site, the block that it touched last. An op in a loop mostly stays within one.
  std::array<Block *, 256> recent{};
  /// Freed blocks are kept for a while, so that a use of one can be told.
  std::deque<const char *> quarantine;
  size_t quarantined = 0;
  int64_t site = noSite, frees = 0;
  int fill = 0;
  bool withChecks = false, sawUnwritten = false;
} state; // NOLINT(bugprone-throwing-static-initialization): the runner could do nothing without it.

std::string lineOf(int64_t site) {
  return std::to_string(site == noSite ? 0 : sites()[site].line);
}

Block *find(const char *address) {
  auto next = state.blocks.upper_bound(address);
  if (next != state.blocks.begin() && std::prev(next)->second.holds(address))
    --next;
  if (next == state.blocks.end() || !next->second.holds(address))
    return nullptr;
  return &next->second;
}

inline Block *findFrom(int64_t site, const char *address) {
  Block *&last = state.recent[size_t(site) % state.recent.size()];
  return last && last->holds(address) ? last : last = find(address);
}

void forget(const char *begin) {
  state.recent = {};
  std::free(state.blocks.extract(begin).mapped().whole);
}

[[noreturn]] void fault(const Block *block, int64_t site, const std::string &what,
                        const char *event = "memory ") {
  if (block)
    tell("block " + lineOf(block->allocatedAt) + ' ' + lineOf(block->freedAt));
  stopRun(event + lineOf(site) + " 0 " + what);
}

Block &adopt(Block block) {
  std::memset(const_cast<char *>(block.begin), state.fill, block.size);
  block.unwritten.assign(state.withChecks ? block.size : 0, 1);
  const char *begin = block.begin;
  return state.blocks[begin] = std::move(block);
}

Block &allocate(size_t bytes, size_t alignment, Block::Kind kind = Block::Heap) try {
  // A block is no better aligned than was asked for, so that code which assumes more is found out.
  size_t front = std::max(margin, 2 * alignment) + alignment;
  void *memory = nullptr;
  if (bytes > SIZE_MAX / 4 ||
      posix_memalign(&memory, std::max(margin, 2 * alignment), front + bytes + margin) != 0)
    throw std::bad_alloc();
  char *whole = static_cast<char *>(memory);
  std::memset(whole, state.fill, front);
  std::memset(whole + front + bytes, state.fill, margin);
  return adopt({.kind = kind,
                .begin = whole + front,
                .size = bytes,
                .whole = whole,
                .allocatedAt = kind == Block::Heap ? state.site : noSite});
} catch (const std::bad_alloc &) {
  conclude("failed it asks for " + std::to_string(bytes) + " more bytes, beyond its memory limit");
}

/// The block's flags for these bytes, or null where none is unwritten.
char *checkAccess(const char *address, size_t bytes, int64_t site, const char *verb) {
  Block *block = bytes == 0 ? nullptr : findFrom(site, address);
  if (!block)
    return nullptr;
  if (block->isFreed)
    fault(block, site, std::string("use after free: a ") + verb + " of freed memory");
  int64_t offset = address - block->begin;
  if (block->whole && (offset < 0 || bytes > block->size || offset > block->size - bytes))
    fault(block, site,
          std::string("out-of-bounds ") + verb + ": " + std::to_string(bytes) + " bytes at offset " +
              std::to_string(offset) + " of a block of " + std::to_string(block->size),
          "check ");
  return offset + bytes > block->unwritten.size() ? nullptr : block->unwritten.data() + offset;
}

/// The same. Nearly every access is a right one, to the block that its site touched last.
inline char *access(const char *address, size_t bytes, int64_t site, const char *verb) {
  Block *last = state.recent[size_t(site) % state.recent.size()];
  if (last && !last->isFreed && bytes <= last->size && size_t(address - last->begin) <= last->size - bytes)
    return last->unwritten.empty() ? nullptr : last->unwritten.data() + (address - last->begin);
  return checkAccess(address, bytes, site, verb);
}

/// Many a right program reads such bytes and makes no use of them, so the run goes on.
void noteUnwritten(const char *address, const char *flags, size_t bytes, int64_t site) {
  if (flags && !state.sawUnwritten && std::memchr(flags, 1, bytes)) {
    state.sawUnwritten = true;
    tell("unwritten " + lineOf(find(address)->allocatedAt) + ' ' + lineOf(site));
  }
}

void onRead(const char *address, size_t bytes, int64_t site) {
  const char *flags = access(address, bytes, site, "read");
  // A call of memchr for each float would be most of the cost.
  if (uint32_t four = 1;
      flags && bytes == sizeof four && *static_cast<uint32_t *>(std::memcpy(&four, flags, sizeof four)) == 0)
    return;
  noteUnwritten(address, flags, bytes, site);
}

void onWrite(const char *address, size_t bytes, int64_t site) {
  if (char *flags = access(address, bytes, site, "write"))
    std::memset(flags, 0, bytes);
}

void onCopy(const char *to, const char *from, size_t bytes, int64_t site) {
  const char *source = access(from, bytes, site, "read");
  char *target = access(to, bytes, site, "write");
  if (target)
    source ? std::memmove(target, source, bytes) : std::memset(target, 0, bytes);
  else
    noteUnwritten(from, source, bytes, site);
}

/// Lanes that are masked off may lie anywhere, so only the block itself is checked.
void onMasked(const char *address, size_t bytes, int64_t isWrite, int64_t site) {
  if (Block *block = find(address); block && address >= block->begin && address < block->begin + block->size)
    (isWrite ? onWrite : onRead)(
        address, isWrite ? std::min<size_t>(bytes, block->begin + block->size - address) : 1, site);
}

void onStack(const char *address, size_t bytes, int64_t site) {
  if (Block *stale = find(address); stale && !stale->whole)
    forget(stale->begin);
  for (auto stale = state.blocks.lower_bound(address);
       stale != state.blocks.end() && stale->first < address + bytes;)
    forget((stale++)->first);
  adopt({.kind = Block::Stack, .begin = address, .size = bytes, .whole = nullptr, .allocatedAt = site});
}

void onCall(int64_t site) {
  state.site = site;
}

void release(const char *address) {
  constexpr size_t mostQuarantined = size_t(64) << 20;
  if (!address)
    return;
  Block *block = find(address);
  if (!block || block->kind == Block::Stack || block->begin != address)
    fault(block, state.site, "a free of memory that no allocation returned");
  if (block->isFreed)
    fault(block, state.site, "double free");
  block->isFreed = true;
  block->freedAt = state.site;
  ++state.frees;
  // A function may own its argument, whose last content is still compared.
  if (block->kind == Block::Argument)
    return tell("argument " + lineOf(state.site));
  std::memset(const_cast<char *>(address), state.fill, block->size);
  state.quarantine.push_back(address);
  for (state.quarantined += block->size + margin; state.quarantined > mostQuarantined;
       state.quarantine.pop_front()) {
    state.quarantined -= state.blocks.at(state.quarantine.front()).size + margin;
    forget(state.quarantine.front());
  }
}

const char *allocateAligned(size_t alignment, size_t bytes) {
  return allocate(bytes, std::max(alignment, usualAlignment)).begin;
}

const char *allocatePlainly(size_t bytes) {
  return allocateAligned(usualAlignment, bytes);
}

const char *allocateZeros(size_t count, size_t size) {
  Block &block = allocate(size != 0 && count > SIZE_MAX / size ? SIZE_MAX : count * size, usualAlignment);
  block.unwritten.clear();
  return static_cast<char *>(std::memset(const_cast<char *>(block.begin), 0, block.size));
}

void copy(const char *to, const char *from, size_t bytes) {
  if (state.withChecks)
    onCopy(to, from, bytes, state.site);
  std::memmove(const_cast<char *>(to), from, bytes);
}

const char *reallocate(const char *old, size_t bytes) {
  const char *fresh = allocatePlainly(bytes);
  if (const Block *block = find(old))
    copy(fresh, old, std::min(bytes, block->size));
  release(old);
  return fresh;
}

/// A memref of any rank, as MLIR passes it.
struct Unranked {
  int64_t rank;
  struct Descriptor {
    const char *allocated, *aligned;
    int64_t offset;
  } *descriptor;

  int64_t size(int64_t dim) const { return reinterpret_cast<const int64_t *>(descriptor + 1)[dim]; }
  int64_t stride(int64_t dim) const { return size(rank + dim); }
};

void copyFrom(int64_t dim, int64_t bytes, const Unranked &source, int64_t from, const Unranked &target,
              int64_t to) {
  if (dim == source.rank)
    return copy(target.descriptor->aligned + (to * bytes), source.descriptor->aligned + (from * bytes),
                bytes);
  for (int64_t i = 0; i < source.size(dim); ++i)
    copyFrom(dim + 1, bytes, source, from + (i * source.stride(dim)), target, to + (i * target.stride(dim)));
}

void copyStrided(int64_t bytes, const Unranked *source, const Unranked *target) {
  copyFrom(0, bytes, *source, source->descriptor->offset, *target, target->descriptor->offset);
}

} // namespace

void reset(int fill, bool withChecks) {
  for (const auto &[begin, block] : state.blocks)
    std::free(block.whole);
  state = {.fill = fill, .withChecks = withChecks};
}

char *allocateArgument(size_t bytes, bool isWritten) {
  // The callee may assume any alignment that it likes.
  constexpr size_t page = 4096;
  Block &block = allocate(bytes, page, Block::Argument);
  if (isWritten)
    block.unwritten = {};
  return const_cast<char *>(block.begin);
}

void noteOutput(const char *address, size_t bytes) {
  Block *block = state.withChecks ? find(address) : nullptr;
  if (!block || (block->kind == Block::Argument && block->isFreed))
    return;
  block->isReturned = true;
  if (block->isFreed)
    fault(block, noSite, "use after free: it returns freed memory");
  onRead(address, bytes, noSite);
}

void tellFindings() {
  std::map<int64_t, int64_t> leaks;
  for (const auto &[begin, block] : state.blocks)
    if (block.kind == Block::Heap && !block.isFreed && !block.isReturned && block.size > 0)
      ++leaks[block.allocatedAt];
  if (!state.withChecks)
    return;
  tell("frees " + std::to_string(state.frees));
  for (auto [site, count] : leaks)
    tell("leak " + lineOf(site) + ' ' + std::to_string(count));
}

Hooks replacements() {
  return {{"malloc", (void *)allocatePlainly}, {"aligned_alloc", (void *)allocateAligned},
          {"calloc", (void *)allocateZeros},   {"realloc", (void *)reallocate},
          {"free", (void *)release},           {"memrefCopy", (void *)copyStrided}};
}

Hooks hooks() {
  return {{"read", (void *)onRead},     {"write", (void *)onWrite}, {"copy", (void *)onCopy},
          {"masked", (void *)onMasked}, {"stack", (void *)onStack}, {"call", (void *)onCall}};
}

} // namespace lowerscope::heap
