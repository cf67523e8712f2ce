// Words the lines of a node, and sizes the node to fit them.
#pragma once

#include "core/graph/Graph.h"

namespace lowerscope {

/// A type in short form. Pieces that differ from `other` are marked; with `showOther`, it is named too.
/// Each is shown by the aliases of its own step.
LabelLine typeLine(std::string_view type, std::string_view other, bool showOther,
                   const AliasNamesPtr &names = nullptr, const AliasNamesPtr &otherNames = nullptr);

/// What the ops in a range compute, such as "3 loops: arith.mulf arith.addf".
std::string summarizeBody(const Snapshot &snapshot, Span ops);

/// The helpers that are folded into an op, and its short attributes. May be empty.
std::string summarizeDetails(const Snapshot &snapshot, OpId op, const std::vector<bool> &helpers);

/// Sets the node's width and height from its label.
void measure(GraphNode &node);

} // namespace lowerscope
