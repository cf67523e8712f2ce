// Follows a value through a chain of casts, and says what each one forgets, assumes or contradicts.
#pragma once

#include "core/ir/Snapshot.h"
#include "core/ir/Type.h"

namespace lowerscope {

/// One cast, and what it does to what is known of the shape. The lists hold dimensions.
struct Cast {
  OpId op = none;
  int line = 0;
  std::string name, from, to;
  std::vector<int> forgets;
  std::vector<int> assumes;     ///< Given a size that nothing before it in the chain knew.
  std::vector<int> contradicts; ///< Given another size than the chain knew.
  bool isImpossible = false;    ///< A size or the rank is contradicted.
  bool isSlice = false;         ///< Of the whole tensor.
  std::string note;             ///< Such as "assumes that dimension 2 is 4".
};

/// Casts of which each takes the result of the one before.
struct CastChain {
  std::vector<Cast> casts;
  std::string text; ///< Such as `1x1x2 -> ?x1x2 -> ?x?x?`.
};

/// A cast; or a slice of a whole tensor, which only hands it on.
bool isChainLink(const Snapshot &snapshot, OpId op);
/// From the value that the casts start from, up to and with `cast`.
CastChain chainEndingAt(const Snapshot &snapshot, OpId cast);
/// The whole chains that the op is in, feeds, or is fed by.
std::vector<CastChain> castChainsAt(const Snapshot &snapshot, OpId op);
/// Such as `1x?x4`. A type without a shape is given as it is.
std::string shapeText(const Type &type);

} // namespace lowerscope
