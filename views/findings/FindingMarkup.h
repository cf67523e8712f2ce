// Turns a finding into rich text, with links to its ops and its cause.
#pragma once

#include "core/explain/Findings.h"
#include "core/report/FindingText.h"

#include <QString>

namespace lowerscope {

/// Its links are `finding`, `source`, `cause`, `message`, and `related` or `alike` with an index as the
/// query.
QString findingMarkup(const Analysis &analysis, const Finding &finding, const FindingWords &words,
                      bool showsMessage);

} // namespace lowerscope
