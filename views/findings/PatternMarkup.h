// Shows where patterns are defined, and the messages with which they can decline.
#pragma once

#include "core/patterns/PatternSource.h"

#include <QUrl>

namespace lowerscope {

/// Empty for those that no source root has. Each line of a file is a link.
QString patternMarkup(const std::vector<PatternSource> &patterns);
/// Nothing for any other link.
std::optional<SourcePoint> placeOfLink(const QUrl &link);

} // namespace lowerscope
