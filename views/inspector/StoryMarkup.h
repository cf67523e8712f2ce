#pragma once

#include "core/analysis/Story.h"

#include <QString>

namespace lowerscope {

/// The inspector's parts about the picked op's way through the steps. `story` is null while it is worked out.

/// Its origin, history, type and casts.
QString composeStory(const Trace &trace, const Story *story);
QString composeCallStack(const Story *story);

/// A link that reads `verb/step/op`.
QString opLink(OpRef op, const QString &markup, const char *verb = "select");

} // namespace lowerscope
