#include "sandbox/undo/store.h"

#include <sys/file.h>
#include <sys/statvfs.h>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/view/view.h"

namespace gatesh::undo {
namespace {

constexpr size_t kLargestJournal = 1024 * kMebibyte;

// How many steps have contents in the entry, but lie past the end of its journal.
size_t count_unlisted_contents(const Store& store, const Entry& entry) {
  const uint64_t next = entry.steps.empty() ? 0 : entry.steps.back().about + 1;
  return std::ranges::count_if(list_folder(store.entry_folder(entry.heading.id)).value_or({}),
                               [next](const std::string& name) {
                                 return name[0] <= '9' && !name.ends_with(".delta") &&
                                        std::strtoull(name.c_str(), nullptr, 10) >= next;
                               });
}

// With no checksum, a file that was linked into the store must be as it was.
bool has_its_stamp(const std::string& path, const Step& step) {
  const Stamp kept = Stamp::of(entry_info(path));
  // On another filesystem a copy can get the same inode number, but it is born only with its step.
  const int64_t birth = sandbox::identify({path}).front().birth;
  const bool is_linked = kept.inode == step.stamp.inode && birth != 0 &&
                         birth <= std::max(step.stamp.modified, step.time - 20 * kMillisecond);
  return kept.size >= step.stamp.size && (!is_linked || kept == step.stamp);
}

}  // namespace

std::string Store::entry_folder(std::string_view id) const { return concat(folder, "/entries/", id); }

std::string Store::contents_path(std::string_view id, uint64_t step, Area area) const {
  return concat(folder, area == Area::rebuildable ? "/rebuildable/" : "/entries/", id, '/', step);
}

std::string Store::authorship_path(std::string_view conversation) const {
  return concat(folder, "/own-work-1/", digest(conversation, 32));
}

Strings Store::ids(int64_t since) const {
  Strings names = list_folder(folder + "/entries").value_or({});
  if (since > 0)
    std::erase_if(names, [&](const std::string& id) {
      const auto journal = entry_info(entry_folder(id) + "/journal");
      // Some filesystems keep times in steps of two seconds.
      return journal && Stamp::of(journal).modified < since - 2 * kSecond;
    });
  return names;
}

Result<Entry> Store::read(std::string_view id) const {
  const std::string path = entry_folder(id) + "/journal";
  TRY_ASSIGN(const std::string text, read_file(path, kLargestJournal));
  TRY_ASSIGN(Entry entry, parse_journal(text));
  entry.heading.id = id;
  if (entry.ended == 0) {
    entry.horizon = std::max(Stamp::of(entry_info(path)).modified,
                             entry.steps.empty() ? 0 : entry.steps.back().time + kTimeToWrite);
    // A crash can leave the contents of one step whose line was never begun, and whose call never ran.
    if (!is_being_written(id))
      entry.has_lost_steps |= count_unlisted_contents(*this, entry) > (text.ends_with('\n') ? 1 : 0);
  }
  if (entry.has_lost_steps && std::ranges::none_of(entry.steps, &Step::destroys))
    return Error{.cause = "its journal is damaged", .code = EINVAL};
  return entry;
}

bool Store::is_being_written(std::string_view id) const {
  const auto entry = open_file(entry_folder(id), O_RDONLY | O_DIRECTORY);
  return entry && ::flock(entry->get(), LOCK_SH | LOCK_NB) != 0 && errno == EWOULDBLOCK;
}

Status Store::append(std::string_view id, const std::vector<Step>& steps) const {
  TRY_ASSIGN(const UniqueFd journal, open_file(entry_folder(id) + "/journal", O_WRONLY | O_APPEND));
  std::string lines;
  for (const Step& step : steps) lines += step_line(step);
  return write_all(journal.get(), lines);
}

Status Store::copy_out(std::string_view id, const Step& step, int file) const {
  const std::string path = contents_path(id, step.about, step.area);
  Result<UniqueFd> contents = open_kept(path);
  const Result<UniqueFd> delta = contents ? Error{} : open_kept(path + ".delta");
  if (delta) contents = open_kept(path + ".base");
  if (!contents && contents.error().code == ENOENT)
    return Error{.cause = concat("that version is no longer in the store, at ", path), .code = ENOENT};
  if (!contents) return contents.error();
  const Error damage{.cause = path + " has changed since it was kept",
                     .remedy = "look it over, and copy it back yourself"};
  if (!S_ISREG(entry_info("", contents->get()).value_or<struct stat>({}).st_mode)) return damage;

  Checksum checksum = 0;
  if (!clone_contents(contents->get(), file)) {
    TRY_ASSIGN(checksum, copy_contents(contents->get(), file));
  }
  if (delta) {
    TRY(apply_delta(delta->get(), file));
    TRY(checked(::ftruncate(file, static_cast<off_t>(step.stamp.size)), path));
  }
  if (step.checksum == 0) return has_its_stamp(path, step) ? Status{} : damage;
  if (delta || checksum == 0) {
    TRY_ASSIGN(checksum, checksum_of(file));
  }
  return checksum == step.checksum && Stamp::of(entry_info("", file)).size >= step.stamp.size ? Status{}
                                                                                              : damage;
}

Room Store::room(uint64_t taken, uint64_t held) const {
  struct statvfs disk{};
  for (std::string_view path = folder; ::statvfs(std::string{path}.c_str(), &disk) != 0;
       path = parent_path(path))
    if (path == "/") return Room::ample;
  const uint64_t all = disk.f_blocks * disk.f_frsize;
  const uint64_t free = disk.f_bavail * disk.f_frsize;
  if (all == 0) return Room::ample;
  if (free < taken + std::min<uint64_t>(all / 20, 256 * kMebibyte)) return Room::nearly_none;
  const bool lacks_inodes = disk.f_favail < std::min<uint64_t>(disk.f_files / 10, 100'000);
  return lacks_inodes || free < taken + 4 * held + std::min<uint64_t>(all / 5, 8192 * kMebibyte)
             ? Room::short_of
             : Room::ample;
}

}  // namespace gatesh::undo
