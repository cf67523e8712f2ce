// Words what `lowerscope dialect` did or knows, as text and as JSON.
#pragma once

#include "core/opinfo/TableGenImport.h"

#include <vector>

namespace lowerscope {

/// `files` has where each dialect was written.
std::string importText(const ImportedDialects &dialects, const std::map<std::string, std::string> &files);
std::string importJson(const ImportedDialects &dialects, const std::map<std::string, std::string> &files);

/// The traits and effects of these ops, and whether they are only guessed.
std::string opInfoText(const std::vector<std::string> &names);
std::string opInfoJson(const std::vector<std::string> &names);

} // namespace lowerscope
