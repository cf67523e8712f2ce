#include "core/graph/Layers.h"

#include <cmath>
#include <numeric>
#include <queue>

namespace lowerscope {

std::vector<int> Layers::sequence() const {
  std::vector<std::vector<int>> users(items.size());
  std::vector<int> waiting(items.size()), places(items.size(), none), byText(items.size());
  for (const Wire &wire : wires)
    if (wire.from != outside && wire.to != outside) {
      users[wire.from].push_back(wire.to);
      ++waiting[wire.to];
    }
  std::iota(byText.begin(), byText.end(), 0);
  std::ranges::stable_sort(byText, {}, [&](int item) { return items[item].order; });
  std::priority_queue<std::pair<int, int>, std::vector<std::pair<int, int>>, std::greater<>> ready;
  for (int item : byText)
    if (waiting[item] == 0)
      ready.emplace(items[item].order, item);
  int placed = 0;
  for (auto unplaced = byText.begin(); placed < items.size();) {
    while (places[*unplaced] != none)
      ++unplaced;
    int item = ready.empty() ? *unplaced : ready.top().second;
    if (!ready.empty())
      ready.pop();
    places[item] = placed++;
    for (int user : users[item])
      if (--waiting[user] == 0 && places[user] == none)
        ready.emplace(items[user].order, user);
  }
  return places;
}

void Layers::assignRows(const std::vector<int> &places) {
  // Nothing floats up further than this in the text, which bounds a row's width and keeps neighbours near.
  constexpr int reach = 7;
  std::vector<int> inOrder(items.size());
  std::vector<std::vector<int>> users(items.size());
  for (int item = 0; item < items.size(); ++item)
    inOrder[places[item]] = item;
  for (const Wire &wire : wires)
    if (wire.from != outside && wire.to != outside)
      users[wire.from].push_back(wire.to);
  // A weight with its casts is a twig, and belongs just above the op that it feeds.
  std::vector<bool> isTwig(items.size(), true);
  // A whole layer of a model has its row to itself: nothing passes it, even what no edge holds back.
  constexpr double tallerThanScreens = 2500;
  auto isBarrier = [&](int item) { return items[item].height > tallerThanScreens; };
  int floor = 0, lowest = -1;
  for (int place = 0; place < inOrder.size(); ++place) {
    int item = inOrder[place];
    if (int behind = place < reach ? none : inOrder[place - reach]; behind != none)
      floor = std::max(floor, items[behind].row + (users[behind].empty() ? 1 : 0));
    items[item].row = std::max(items[item].row, isBarrier(item) ? lowest + 1 : floor);
    lowest = std::max(lowest, items[item].row);
    floor = isBarrier(item) ? lowest + 1 : floor;
    for (int user : users[item]) {
      items[user].row = std::max(items[user].row, items[item].row + 1);
      isTwig[user] = isTwig[user] && isTwig[item] && users[item].size() == 1;
    }
  }
  std::map<int, int> used;
  for (int item : inOrder | std::views::reverse) {
    if (isBarrier(item)) {
      lowest = items[item].row - 1;
    } else if (isTwig[item] && !users[item].empty()) {
      int firstUser = std::ranges::min(users[item], {}, [&](int user) { return items[user].row; });
      items[item].row = std::min(lowest, items[firstUser].row - 1);
    }
    used[items[item].row];
  }
  for (int &number : used | std::views::values) {
    number = rows.size();
    rows.emplace_back();
  }
  for (int item : inOrder)
    rows[items[item].row = used[items[item].row]].push_back(item);
}

void Layers::addLanes() {
  boxes = items.size();
  above.resize(boxes);
  below.resize(boxes);
  // Wires that start at one point run together until they part.
  std::map<std::tuple<int, double, int>, int> shared;
  for (Wire &wire : wires) {
    int previous = wire.from, end = wire.to == outside ? int(rows.size()) : items[wire.to].row;
    double offset = wire.fromOffset;
    auto join = [&](int next, double nextOffset) {
      if (previous != outside) {
        double weight = previous >= boxes && next >= boxes ? 8 : previous >= boxes || next >= boxes ? 0.6 : 1;
        above[next].push_back(
            {.item = previous, .offset = offset - nextOffset, .weight = weight, .port = offset});
        below[previous].push_back(
            {.item = next, .offset = nextOffset - offset, .weight = weight, .port = nextOffset});
      }
    };
    for (int row = wire.from == outside ? 0 : items[wire.from].row + 1; row < end; ++row) {
      int lane = items.size();
      if (wire.from != outside)
        lane = shared.try_emplace({wire.from, wire.fromOffset, row}, lane).first->second;
      if (lane == items.size()) {
        items.push_back({.row = row});
        rows[row].push_back(lane);
        above.emplace_back();
        below.emplace_back();
        join(lane, 0);
      }
      wire.lanes.push_back(previous = lane);
      offset = 0;
    }
    if (wire.to != outside)
      join(wire.to, wire.toOffset);
  }
}

/// Moves a row as near to where its neighbours pull it as its items' widths allow.
void Layers::settle(std::vector<int> &row, bool byAbove, bool byBelow, bool reorders) {
  // The slight pull to the middle keeps a long chain from drifting sideways.
  constexpr double boxGap = 20, laneGap = 9, inertia = 0.01, toMiddle = 0.97;
  struct Wish {
    int item;
    double x, weight;
  };
  std::vector<Wish> wishes;
  wishes.reserve(row.size());
  for (int item : row) {
    double sum = inertia * items[item].x, weight = inertia;
    for (const std::vector<Pull> *pulls :
         {byAbove ? &above[item] : nullptr, byBelow ? &below[item] : nullptr})
      for (const Pull &pull : pulls ? std::span(*pulls) : std::span<const Pull>()) {
        sum += pull.weight * (items[pull.item].x + pull.offset);
        weight += pull.weight;
      }
    wishes.push_back({item, (reorders ? toMiddle : 1) * sum / weight, weight});
  }
  if (reorders)
    std::ranges::stable_sort(
        wishes, {}, [&](const Wish &wish) { return std::lround((wish.x + items[wish.item].core) / 4); });

  // Items that press on each other move as one block, to the mean of their wishes.
  struct Block {
    int first;
    double sum, weight;
  };
  std::vector<Block> blocks;
  std::vector<double> packed(row.size());
  for (int i = 0; i < row.size(); ++i) {
    row[i] = wishes[i].item;
    if (i > 0)
      packed[i] = packed[i - 1] + ((items[row[i - 1]].width + items[row[i]].width) / 2) +
                  (row[i - 1] >= boxes && row[i] >= boxes ? laneGap : boxGap);
    Block block{i, wishes[i].weight * (wishes[i].x - packed[i]), wishes[i].weight};
    for (; !blocks.empty() && blocks.back().sum / blocks.back().weight > block.sum / block.weight;
         blocks.pop_back())
      block = {blocks.back().first, block.sum + blocks.back().sum, block.weight + blocks.back().weight};
    blocks.push_back(block);
  }
  for (int i = int(row.size()) - 1; i >= 0; --i) {
    if (i < blocks.back().first)
      blocks.pop_back();
    items[row[i]].x = packed[i] + (blocks.back().sum / blocks.back().weight);
  }
}

/// Swaps neighbours wherever fewer wires then cross. Says whether it did.
bool Layers::untangle(std::vector<int> &row) {
  constexpr size_t mostPairs = 400;
  auto gainOfSwap = [&](int left, int right) {
    int gain = 0;
    for (const std::vector<std::vector<Pull>> *pulls : {&above, &below})
      for (const Pull &one : (*pulls)[left].size() * (*pulls)[right].size() <= mostPairs
                                 ? std::span((*pulls)[left])
                                 : std::span<const Pull>())
        for (const Pull &other : (*pulls)[right]) {
          double apart =
              one.item == other.item ? one.port - other.port : items[one.item].x - items[other.item].x;
          gain += (apart > 0) - (apart < 0);
        }
    return gain;
  };
  bool hasSwapped = false;
  for (size_t i = 1; i < row.size(); ++i)
    if (gainOfSwap(row[i - 1], row[i]) > 0) {
      std::swap(items[row[i - 1]].x, items[row[i]].x);
      std::swap(row[i - 1], row[i]);
      hasSwapped = true;
    }
  return hasSwapped;
}

void Layers::arrange(const std::vector<int> &places) {
  constexpr int orderingSweeps = 3, smoothingSweeps = 6, mostUntanglings = 6;
  assignRows(places);
  addLanes();
  for (int sweep = 0; sweep < orderingSweeps + smoothingSweeps; ++sweep) {
    bool reorders = sweep < orderingSweeps;
    for (int round = 0, swaps = sweep == orderingSweeps; swaps > 0 && round < mostUntanglings; ++round)
      swaps = std::ranges::count_if(rows, [&](std::vector<int> &row) { return untangle(row); });
    for (std::vector<int> &row : rows)
      settle(row, true, !reorders, reorders);
    // The last ordering looks both ways, so that it does not undo the one before.
    for (std::vector<int> &row : rows | std::views::reverse)
      settle(row, sweep >= orderingSweeps - 1, true, reorders);
  }
}

double Layers::entryOf(const Wire &wire) const {
  return wire.lanes.empty() ? items[wire.to].x + wire.toOffset : items[wire.lanes.front()].x;
}

double Layers::exitOf(const Wire &wire) const {
  return wire.lanes.empty() ? items[wire.from].x + wire.fromOffset : items[wire.lanes.back()].x;
}

} // namespace lowerscope
