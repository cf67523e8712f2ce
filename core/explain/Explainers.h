#pragma once

#include "core/explain/Explanation.h"
#include "core/ir/SliceOp.h"

namespace lowerscope {

/// The signature of every explainer: what is wrong with the op, or nothing. One file each, in `ops/`.
/// `op` may be the only op of its snapshot, with operands that have types and no values.
using Explainer = std::optional<Explanation>(const Snapshot &snapshot, OpId op);

Explainer explainBranches;
Explainer explainBroadcasts;
Explainer explainCalls;
Explainer explainCasts;
Explainer explainDominance;
Explainer explainElementTypes;
Explainer explainIndexingMaps;
Explainer explainNumberCasts;
Explainer explainProducts;
Explainer explainReassociation;
Explainer explainReshapes;
Explainer explainReturns;
Explainer explainSlices;
Explainer explainYields;

/// The part of `explainSlices` that also holds where the numbers are constant operands.
std::optional<Explanation> explainSliceBounds(const SliceOp &slice);

} // namespace lowerscope
