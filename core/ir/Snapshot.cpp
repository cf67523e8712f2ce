#include "core/ir/Snapshot.h"

#include "core/ir/Scan.h"

#include <algorithm>
#include <numeric>

namespace lowerscope {

std::vector<OpId> Snapshot::children(OpId op) const {
  std::vector<OpId> found;
  OpId end = op == none ? ops.size() : ops[op].end;
  for (OpId child = op + 1; child < end; child = ops[child].end)
    found.push_back(child);
  return found;
}

std::vector<BlockId> Snapshot::blocksOf(OpId op) const {
  std::vector<BlockId> found;
  for (OpId child : children(op))
    if (found.empty() || found.back() != ops[child].block)
      found.push_back(ops[child].block);
  return found;
}

Span Snapshot::entryArguments(OpId op) const {
  return ops[op].end > op + 1 ? blocks[ops[op + 1].block].arguments : Span();
}

OpId Snapshot::opAtLine(int line) const {
  OpId op = OpId(std::ranges::upper_bound(ops, line, {}, &Op::line) - ops.begin()) - 1;
  while (op != none && ops[op].lastLine < line)
    op = ops[op].parent;
  return op;
}

OpId Snapshot::opAt(int line, int column) const {
  auto point = [](const Op &op) { return std::pair(op.nameLine, op.nameColumn); };
  auto found = std::ranges::lower_bound(ops, std::pair(line, column), {}, point);
  return found != ops.end() && point(*found) == std::pair(line, column) ? found - ops.begin() : none;
}

std::string Snapshot::ownText(OpId op) const {
  std::string own;
  int from = ops[op].span.begin;
  for (Span region : regions(op)) {
    own += text({from, region.begin});
    from = region.end;
  }
  return own.append(text({from, ops[op].span.end}));
}

std::vector<Attribute> Snapshot::attributes(OpId op) const {
  std::vector<Attribute> found;
  auto addAll = [&](std::string_view list) {
    for (std::string_view entry : splitTopLevel(list)) {
      size_t equals = findTopLevel(entry, "=");
      found.push_back({unquote(trim(entry.substr(0, equals))),
                       equals == npos ? "" : aliases.expand(trim(entry.substr(equals + 1)))});
    }
  };
  if (ops[op].genericHash != 0) {
    addAll(ops[op].genericAttributes);
    return found;
  }
  std::string own = ownText(op);
  for (size_t at = findTopLevel(own, "{"); at != npos;) {
    size_t end = skipBrackets(own, at);
    if (end == npos)
      break;
    if (own[at + 1] != '%')
      addAll(std::string_view(own).substr(at + 1, end - at - 2));
    at = findTopLevel(own, "{", end);
  }
  return found;
}

std::optional<std::string> Snapshot::attribute(OpId op, std::string_view name) const {
  for (Attribute &candidate : attributes(op))
    if (candidate.name == name)
      return std::move(candidate.value);
  return std::nullopt;
}

std::string_view Snapshot::keep(std::string_view text) {
  auto known = keptViews.find(text);
  return known != keptViews.end() ? *known : *keptViews.insert(kept.emplace_back(text)).first;
}

std::unique_ptr<const Snapshot> Snapshot::withOperands(OpId op, std::span<const Operand> operands) const {
  auto copy = std::make_unique<Snapshot>();
  auto parts = [](auto &of) {
    return std::tie(of.ir, of.ops, of.values, of.blocks, of.allOperands, of.allSuccessors, of.allRegions,
                    of.aliases, of.aliasNames);
  };
  parts(*copy) = parts(*this);
  std::ranges::copy(operands, copy->allOperands.begin() + ops[op].operands.begin);
  copy->indexUses();
  return copy;
}

void Snapshot::indexUses() {
  useStarts.assign(values.size() + 1, 0);
  auto forEachUse = [&](auto visit) {
    for (OpId op = 0; op < ops.size(); ++op)
      for (int i = 0; i < ops[op].operands.size(); ++i)
        if (ValueId value = operands(op)[i].value; value != none)
          visit(value, Use{op, i});
  };
  forEachUse([&](ValueId value, Use) { ++useStarts[value + 1]; });
  std::partial_sum(useStarts.begin(), useStarts.end(), useStarts.begin());
  allUses.resize(useStarts.back());
  std::vector<int> next = useStarts;
  forEachUse([&](ValueId value, Use use) { allUses[next[value]++] = use; });
}

} // namespace lowerscope
