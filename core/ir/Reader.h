// Reads the IR of any dialect into a snapshot. MLIR's own parser refuses dialects that it does not link, and
// IR that does not verify.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

/// Reads IR in generic or custom form, of any dialect, valid or not. It knows no op's syntax, only
/// what all ops share, so what it cannot place stays part of the op before it. Throws UserError only
/// beyond the limits.
std::shared_ptr<Snapshot> readIr(IrTextPtr ir);
/// The same with no guess at the types of results, which is faster.
SnapshotPtr readUntyped(IrTextPtr ir);

} // namespace lowerscope
