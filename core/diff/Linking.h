// Links the ops of two steps, by a replay where there is one and by structure for the rest.
#pragma once

#include "core/diff/Lineage.h"
#include <stop_token>

namespace lowerscope {

/// Links the ops of two steps.
///
/// `replayed` is the later step's text with locations that point into the earlier step's text, where
/// a replay gave them. Ops that it does not place, and all ops without it, are linked by structure
/// and dataflow. Throws Cancelled when stopped.
Lineage linkSteps(const Snapshot &before, const Snapshot &after, const IrText *replayed,
                  const std::stop_token &stop);

/// The same for two steps of one run of a compiler, which handed the earlier ops' locations on. An op that no
/// replay places is linked only to one that its location allows, in whichever function that is.
Lineage linkLocatedSteps(const Snapshot &before, const Snapshot &after, const IrText *replayed,
                         const std::stop_token &stop);

/// Whether two ops read the same, apart from value names, regions and locations.
bool sameContent(const Snapshot &before, OpId a, const Snapshot &after, OpId b);

} // namespace lowerscope
