// Turns an op's history into rich text for the inspector. The history is null while it is being worked out.
#pragma once

#include "core/analysis/OpHistory.h"

#include <QString>

namespace lowerscope {

/// Its origin, history, type and casts.
QString composeHistory(const Trace &trace, const OpHistory *history);
QString composeCallStack(const OpHistory *history);

/// A link that reads `verb/step/op`.
QString opLink(OpRef op, const QString &markup, const char *verb = "select");

} // namespace lowerscope
