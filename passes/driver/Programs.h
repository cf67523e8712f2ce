// Finds tools on PATH and in the active Python environment.
#pragma once

#include <string>
#include <vector>

namespace lowerscope {

/// A path; or a name in the active Python environment, on PATH or beside this program. Empty if there is
/// none.
std::string findProgram(const std::string &name);

/// The names of the opt tools that `findProgram` would find, the embedded one first.
/// With `ofAnyName`, also those that no compiler file lists.
std::vector<std::string> installedTools(bool ofAnyName = false);

} // namespace lowerscope
