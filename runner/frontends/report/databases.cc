#include "runner/frontends/report/databases.h"

#include <unistd.h>

#include <array>
#include <set>

#include "base/byte_reader.h"
#include "base/files.h"
#include "runner/authority/confined_judge.h"
#include "runner/authority/old_versions.h"
#include "runner/frontends/report/overwriting.h"
#include "runner/frontends/undo/listed_changes.h"
#include "sandbox/undo/authorship_log.h"
#include "sandbox/undo/entry_writer.h"

namespace gatesh::report {
namespace {

using undo::Step;
using undo::Version;

constexpr size_t kLargestDatabaseCompared = 64 * kMebibyte;

bool is_sqlite(const std::string& path) {
  constexpr std::string_view kMark = "SQLite format 3";
  const auto file = undo::DirEntry::at(path);
  const auto contents = file && file->holds(S_IFREG) ? file->open(O_RDONLY) : Error{};
  std::array<char, kMark.size()> start{};
  return contents && ::read(contents->get(), start.data(), start.size()) == std::ssize(start) &&
         std::string_view{start.data(), start.size()} == kMark;
}

size_t big_endian_at(std::string_view bytes, size_t at) { return ByteReader{bytes.substr(at)}.number(4); }

// The database as a checkpoint would leave it. A frame of the -wal is a page's number, the count of pages if
// it ends a transaction, the -wal's salt unless it is stale, a checksum, and the page.
Result<std::string> checkpointed(std::string database, std::string_view log) {
  constexpr size_t kHeader = 32;
  constexpr size_t kFrameHeader = 24;
  if (log.size() < kHeader) return database;
  const size_t page = big_endian_at(log, 8);
  std::vector<std::string_view> pending;
  for (size_t at = kHeader; at + kFrameHeader + page <= log.size(); at += kFrameHeader + page) {
    const std::string_view frame = pending.emplace_back(log.substr(at, kFrameHeader + page));
    if (frame.substr(8, 8) != log.substr(16, 8)) break;
    const size_t pages = big_endian_at(frame, 4);
    if (pages == 0) continue;
    if (pages * page > kLargestDatabaseCompared) return Error{};
    database.resize(pages * page);
    for (const std::string_view one : std::exchange(pending, {}))
      if (const size_t number = big_endian_at(one, 0); number >= 1 && number <= pages)
        database.replace((number - 1) * page, page, one.substr(kFrameHeader));
  }
  return database;
}

// Not if it is new or back, or a query has only moved the -wal into it.
bool differs_from_before(const std::string& path, const undo::NetChange& change) {
  const std::string log = path + "-wal";
  if (change.left.contains(path) || change.left.contains(log)) return true;
  const auto change_of = [&change](const std::string& name) {
    const auto found = std::ranges::find(change.files, name, &undo::FileChange::path);
    return found == change.files.end() ? nullptr : &*found;
  };
  if (change_of(path) ? !change_of(path)->before : !change_of(log)) return false;
  const auto read = [&](const std::string& name, bool is_old) {
    const undo::FileChange* file = is_old ? change_of(name) : nullptr;
    return file ? file->before.read(file->origin, kLargestDatabaseCompared)
                : Version::of(undo::look_at(name)).read(name, kLargestDatabaseCompared);
  };
  const auto contents = [&](bool is_old) -> Result<std::string> {
    TRY_ASSIGN(std::string database, read(path, is_old));
    TRY_ASSIGN(const std::string frames, read(log, is_old));
    return checkpointed(std::move(database), frames);
  };
  const auto before = contents(true);
  const auto after = before ? contents(false) : Error{};
  return !after || *before != *after;
}

}  // namespace

std::map<std::string, const undo::PastEntry*> changed_databases(const undo::Project& project,
                                                                const undo::Span& span,
                                                                const undo::NetChange& change) {
  std::map<std::string, const undo::PastEntry*> changed;
  std::set<std::string_view> seen;
  std::vector<OldVersion> versions;
  for (const undo::PastEntry* entry : span.entries)
    for (const auto& [name, is_written] : undo::databases_opened_by(*entry)) {
      if (entry->heading.is_undo || !is_written || !seen.insert(name).second) continue;
      const std::string path{name};
      if (is_written_afresh(project.shown(path)) || !is_sqlite(path) || !differs_from_before(path, change))
        continue;
      const Step& old = *std::ranges::find_if(
          entry->steps, [&path](const Step& step) { return step.path == path && step.has_contents(); });
      if (undo::AuthorshipLog{entry->store, entry->heading.conversation}.made(old.stamp)) continue;
      changed[path] = entry;
      versions.push_back(
          {path, old.keeps() ? entry->contents_path(old) : "", old.stamp.size, old.stamp.modified});
    }
  if (changed.empty()) return changed;
  ConfinedJudge judge;
  const std::vector<bool> in_git = are_in_git(versions, project.context().situation.walls, judge);
  for (size_t at = 0; at < versions.size(); ++at)
    if (in_git.at(at)) changed.erase(versions[at].path);
  return changed;
}

}  // namespace gatesh::report
