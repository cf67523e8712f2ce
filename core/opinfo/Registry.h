// Resolves a name to what is known of it, once: the user's files count before the bundled ones, those before
// MLIR's TableGen records, and a guess comes last. There is one registry in a process, and it is safe from
// any thread. A record stays valid when the user's files change, and later lookups give new ones.
#pragma once

#include "core/opinfo/OpInfo.h"
#include "core/support/DataFile.h"

namespace lowerscope {

/// `name` has its dialect.
const OpInfo &opInfo(std::string_view name);
/// One that no file describes has an empty name and the defaults.
const DialectInfo &dialectInfo(std::string_view name);
/// Of a type with or without its parameters. Null where no file describes it.
const TypeInfo *typeInfo(std::string_view type);
/// Whether an op's name can start with it.
bool isDialectName(std::string_view name);
/// Whether it is one of MLIR's own.
bool isUpstreamDialect(std::string_view name);
/// Every dialect that a file describes, by name.
std::vector<const DialectInfo *> describedDialects();

/// Takes these in place of the user's files of that origin. Throws UserError, and then nothing has changed.
void useDialectFiles(DataOrigin origin, std::vector<DataFile> files);
/// Those in use that are not bundled, from the one that counts least.
std::vector<DataFile> userDialectFiles(std::string_view dialect);
/// Whether all that is known of the dialect was bundled, or is in the user's own settings.
bool isDescribedByUsersOwn(std::string_view dialect);

} // namespace lowerscope
