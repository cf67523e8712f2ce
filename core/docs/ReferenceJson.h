// Takes docs from TableGen's records, and reads and writes the form in which they are installed.
#pragma once

#include "core/docs/Reference.h"

#include <nlohmann/json_fwd.hpp>

namespace lowerscope {

/// Takes the ops and passes from what `llvm-tblgen --dump-json` printed.
void addRecords(Reference &reference, const nlohmann::json &records, const std::string &source);

/// The form in which a reference is installed.
std::string writeReference(const Reference &reference);
/// Throws UserError.
Reference readReference(std::string_view json);

} // namespace lowerscope
