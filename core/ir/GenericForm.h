// Replaces what the reader guessed by what the tool's generic print says. The ids of ops and values do not
// change.
#pragma once

#include "core/ir/Snapshot.h"

namespace lowerscope {

/// Replaces what the reader guessed from custom form by what the tool says: full names, the order
/// of operands, types and attributes. `generic` is the tool's generic print of `snapshot`'s text,
/// with locations that point into that text. Ops that custom form leaves out stay out.
void adoptGenericForm(Snapshot &snapshot, const Snapshot &generic);

} // namespace lowerscope
