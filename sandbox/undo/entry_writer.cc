// Adds to the store. Contents go in before their step, and the step before its call is let through.
#include <sys/file.h>
#include <sys/statvfs.h>

#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/store.h"

namespace gatesh::undo {
namespace {

constexpr size_t kMostUnwritten = 256 << 10;
// Programs open their databases for writing just to query them, and must not wait long for that.
constexpr uint64_t kLargestCheapCopy = 256 * kMebibyte;

// A copy must not be what fills the disk.
bool leaves_room(int folder, uint64_t cost) {
  struct statvfs disk{};
  if (cost < kMebibyte || ::fstatvfs(folder, &disk) != 0 || disk.f_blocks == 0) return true;
  const uint64_t spare = std::min<uint64_t>(disk.f_blocks * disk.f_frsize / 20, 256 * kMebibyte);
  return disk.f_bavail * disk.f_frsize >= cost + spare;
}

}  // namespace

Status EntryWriter::open() {
  if (journal_) return {};
  const std::string path = store_.entry_folder(heading_.id);
  TRY(make_folders(path));
  TRY_ASSIGN(folder_, open_file(path, O_RDONLY | O_DIRECTORY));
  ::flock(folder_.get(), LOCK_EX);
  TRY_ASSIGN(journal_, open_file("journal", O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0600, folder_.get()));
  unwritten_.insert(0, heading_line(heading_));
  return {};
}

Status EntryWriter::flush() {
  TRY(open());
  if (Status written = write_all(journal_.get(), unwritten_); !written) {
    // A torn line would hide every step after it.
    TRY(checked(::ftruncate(journal_.get(), static_cast<off_t>(written_)), "truncate"));
    return written;
  }
  written_ += unwritten_.size();
  unwritten_.clear();
  return {};
}

void EntryWriter::note(const Step& step) {
  unwritten_ += step_line(step);
  ++steps_;
  if (unwritten_.size() > kMostUnwritten) (void)flush();
}

Result<uint64_t> EntryWriter::write(const Step& step) {
  const std::string line = step_line(step);
  unwritten_ += line;
  if (const Status flushed = flush(); !flushed) {
    unwritten_.resize(unwritten_.size() - line.size());
    return flushed.error();
  }
  cost_ += step.cost;
  return steps_++;
}

Result<uint64_t> EntryWriter::keep(const Spot& spot, Step::Kind kind, Means means) {
  Step step = Step::of(kind, spot);
  if (!spot.holds(S_IFREG) || step.stamp.size == 0) return write(step);
  // Contents with an empty journal are then always a sign of damage.
  if (written_ == 0) TRY(flush());
  const Status stored = store_contents(spot, step, means);
  Result<uint64_t> number = stored ? write(step) : stored.error();
  if (!number) ::unlinkat(folder_.get(), std::to_string(steps_).c_str(), 0);
  return number;
}

Status EntryWriter::store_contents(const Spot& spot, Step& step, Means means) {
  // Some filesystems count a new file's blocks only later.
  step.cost = std::max<uint64_t>(spot.info->st_blocks * 512, std::min<uint64_t>(step.stamp.size, 4096));
  if (cost_ + step.cost > store_.limits.size)
    return Error{
        .cause = concat("this command's old files would pass `undo.size`, ", store_.limits.size, " bytes"),
        .code = EFBIG};
  const std::string name = std::to_string(steps_);
  const Result<UniqueFd> file = spot.open(O_RDONLY);
  const auto link = [&] {
    return means == Means::link_if_safe && step.names == 1 &&
           ::linkat(spot.folder.get(), spot.name.c_str(), folder_.get(), name.c_str(), 0) == 0;
  };
  // Through another name or an open descriptor, the kept file could still change: even a reader can open it
  // again for writing, by way of /proc.
  if ((file ? is_only_open_here(file->get()) : file.error().code == EACCES) && link()) return {};
  if (!file) return file.error();
  Status copied = copy_in(file->get(), name, step.cost, means);
  if (copied || writers_of(file->get()) != Writers::none) return copied;
  // With no room for a copy, that small risk is better than refusing.
  ::unlinkat(folder_.get(), name.c_str(), 0);
  return link() ? Status{} : copied;
}

Status EntryWriter::copy_in(int file, const std::string& name, uint64_t cost, Means means) {
  TRY_ASSIGN(const UniqueFd copy, open_file(name, O_WRONLY | O_CREAT | O_EXCL, 0600, folder_.get()));
  if (clone_contents(file, copy.get())) return {};
  if (means == Means::copy_if_cheap && cost > kLargestCheapCopy)
    return Error{.cause = "it is too large to copy each time that it is opened", .code = EFBIG};
  if (!leaves_room(folder_.get(), cost)) return system_error("copy", ENOSPC);
  return copy_contents(file, copy.get());
}

void EntryWriter::cancel(uint64_t step) {
  if (!write({.kind = Step::Kind::cancelled, .about = step})) return;
  const std::string name = std::to_string(step);
  if (const auto info = entry_info(name, folder_.get()))
    cost_ -= std::min<uint64_t>(cost_, info->st_blocks * 512);
  ::unlinkat(folder_.get(), name.c_str(), 0);
}

bool EntryWriter::shares_file(uint64_t step, const Spot& spot) const {
  if (!spot.holds(S_IFREG) || spot.info->st_nlink == 1) return false;
  const auto kept = entry_info(std::to_string(step), folder_.get());
  return kept && kept->st_ino == spot.info->st_ino && kept->st_dev == spot.info->st_dev;
}

Status EntryWriter::detach(uint64_t step) {
  const std::string name = std::to_string(step);
  TRY_ASSIGN(const UniqueFd shared, open_file(name, O_RDONLY | O_NOFOLLOW | O_NONBLOCK, 0, folder_.get()));
  ::unlinkat(folder_.get(), "draft", 0);
  TRY(copy_in(shared.get(), "draft", 0, Means::copy));
  return checked(::renameat(folder_.get(), "draft", folder_.get(), name.c_str()), "rename");
}

uint64_t EntryWriter::close(bool worth_keeping) {
  if (worth_keeping)
    (void)write({.kind = Step::Kind::ended, .time = now()});
  else if (folder_)
    (void)remove_tree(store_.entry_folder(heading_.id));
  journal_.reset();
  folder_.reset();
  return worth_keeping ? cost_ + written_ : 0;
}

}  // namespace gatesh::undo
