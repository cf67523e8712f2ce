#include "core/store/Archive.h"

#include "core/support/Error.h"
#include "core/support/Files.h"
#include "core/support/Limits.h"
#include "core/support/Text.h"

#include <sqlite3.h>
#include <zstd.h>

namespace lowerscope {
namespace {

constexpr int applicationId = 0x4c535043; // "LSPC"

using Database = std::unique_ptr<sqlite3, decltype([](sqlite3 *db) { sqlite3_close(db); })>;
using Statement =
    std::unique_ptr<sqlite3_stmt, decltype([](sqlite3_stmt *statement) { sqlite3_finalize(statement); })>;

/// Databases live in memory, so that SQLite never touches the user's file or leaves a journal beside it.
Database openInMemory() {
  sqlite3 *db = nullptr;
  sqlite3_open(":memory:", &db);
  return Database(db);
}

Statement prepare(const Database &db, const char *sql) {
  sqlite3_stmt *statement = nullptr;
  sqlite3_prepare_v2(db.get(), sql, -1, &statement, nullptr);
  return Statement(statement);
}

std::optional<int> numberOf(const Database &db, const char *sql) {
  Statement statement = prepare(db, sql);
  return sqlite3_step(statement.get()) == SQLITE_ROW ? std::optional(sqlite3_column_int(statement.get(), 0))
                                                     : std::nullopt;
}

std::string bytesOf(const Statement &row, int column) {
  const char *data = static_cast<const char *>(sqlite3_column_blob(row.get(), column));
  return data ? std::string(data, sqlite3_column_bytes(row.get(), column)) : "";
}

} // namespace

void Archive::reportDamage(std::string_view detail) const {
  throw UserError(
      concat("'", shownName, "' is damaged: ", detail, ". Get another copy, or record it again."));
}

Archive Archive::read(const std::string &path, const std::string &shownName) {
  Archive archive;
  archive.shownName = shownName;
  std::string bytes = readFile(path);
  Database db = openInMemory();
  sqlite3_deserialize(db.get(), "main", reinterpret_cast<unsigned char *>(bytes.data()), bytes.size(),
                      bytes.size(), SQLITE_DESERIALIZE_READONLY);
  std::optional<int> id = numberOf(db, "PRAGMA application_id");
  if (!id && bytes.starts_with("SQLite format 3"))
    archive.reportDamage(sqlite3_errmsg(db.get()));
  if (id != applicationId)
    throw UserError(concat(
        "'", shownName,
        "' is not a Lowerscope trace, or its start is damaged. Save one with 'lowerscope run --save'."));
  if (int version = numberOf(db, "PRAGMA user_version").value_or(0); version > formatVersion)
    throw UserError(concat("'", shownName, "' was saved by a newer Lowerscope, in format ", version,
                           "; this one reads up to format ", formatVersion, ". Update Lowerscope."));
  // A view could run any query, for as long as it likes.
  if (numberOf(db, "SELECT count(*) FROM sqlite_master WHERE type = 'table' AND name = 'parts'") != 1)
    archive.reportDamage("its table of parts cannot be read");

  Statement rows = prepare(db, "SELECT name, data FROM parts");
  int state = SQLITE_ROW;
  while ((state = sqlite3_step(rows.get())) == SQLITE_ROW)
    archive.compressed[bytesOf(rows, 0)] = bytesOf(rows, 1);
  if (state != SQLITE_DONE)
    archive.reportDamage(sqlite3_errmsg(db.get()));
  for (const auto &[name, data] : archive.compressed)
    archive.get(name);
  return archive;
}

void Archive::write(const std::string &path) const {
  Database db = openInMemory();
  std::string schema =
      concat("PRAGMA application_id = ", applicationId, "; PRAGMA user_version = ", formatVersion,
             "; CREATE TABLE parts (name TEXT NOT NULL, data BLOB NOT NULL)");
  bool stored = sqlite3_exec(db.get(), schema.c_str(), nullptr, nullptr, nullptr) == SQLITE_OK;
  Statement insert = prepare(db, "INSERT INTO parts VALUES (?, ?)");
  for (const auto &[name, data] : compressed) {
    sqlite3_bind_text(insert.get(), 1, name.data(), name.size(), SQLITE_STATIC);
    sqlite3_bind_blob64(insert.get(), 2, data.data(), data.size(), SQLITE_STATIC);
    stored = stored && sqlite3_step(insert.get()) == SQLITE_DONE;
    sqlite3_reset(insert.get());
  }
  sqlite3_int64 size = 0;
  std::unique_ptr<unsigned char, decltype(&sqlite3_free)> bytes(sqlite3_serialize(db.get(), "main", &size, 0),
                                                                sqlite3_free);
  if (!stored || !bytes)
    throw UserError(
        concat("Cannot put the trace together for '", path, "': ", sqlite3_errmsg(db.get()), '.'));
  writeFile(path, {reinterpret_cast<const char *>(bytes.get()), size_t(size)});
}

void Archive::put(const std::string &name, std::string_view content) {
  std::unique_ptr<ZSTD_CCtx, decltype(&ZSTD_freeCCtx)> context(ZSTD_createCCtx(), ZSTD_freeCCtx);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_compressionLevel, 6);
  ZSTD_CCtx_setParameter(context.get(), ZSTD_c_checksumFlag, 1);
  std::string data(ZSTD_compressBound(content.size()), '\0');
  size_t size = ZSTD_compress2(context.get(), data.data(), data.size(), content.data(), content.size());
  if (ZSTD_isError(size))
    throw UserError(concat("Cannot compress the trace: ", ZSTD_getErrorName(size), '.'));
  compressed[name] = data.substr(0, size);
}

std::optional<std::string> Archive::get(const std::string &name) const {
  auto found = compressed.find(name);
  if (found == compressed.end())
    return std::nullopt;
  const std::string &data = found->second;
  uint64_t size = ZSTD_getFrameContentSize(data.data(), data.size());
  std::string content(size <= limits::stepBytes ? size : 0, '\0');
  if (ZSTD_decompress(content.data(), content.size(), data.data(), data.size()) != size)
    reportDamage(concat("its part '", shorten(name, 60), "' does not unpack"));
  return content;
}

} // namespace lowerscope
