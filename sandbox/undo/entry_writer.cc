#include "sandbox/undo/entry_writer.h"

#include <sys/file.h>

#include <array>
#include <cstdio>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

constexpr size_t kMostUnwritten = 256 << 10;
// No delete waits while more than this is read for a checksum, nor a build while more of its output is
// copied.
constexpr uint64_t kMostToWaitFor = 256 * kMebibyte;
constexpr uint64_t kFlushesBetweenRoomChecks = 32;
// Files' times come from a clock that lags by up to this.
constexpr int64_t kClockTick = 10 * kMillisecond;

Status link_into_store(const DirEntry& file, const std::string& path) {
  return checked(::linkat(file.folder.get(), file.name.c_str(), AT_FDCWD, path.c_str(), 0), "link");
}

// Gives the file a further name, in place of whatever has it.
void publish(const std::string& path, const std::string& name) {
  ::unlink(name.c_str());
  if (::link(path.c_str(), name.c_str()) != 0 && make_folders(std::string{parent_path(name)}))
    std::ignore = ::link(path.c_str(), name.c_str());
}

// Says which version of which file a delta leads to, and from which base. Its checksum follows.
std::string delta_title(const struct stat& file, const std::string& base) {
  const Stamp from = Stamp::of(entry_info(base));
  return line_of(file.st_dev, file.st_ino, file.st_size, nanoseconds_of(file.st_mtim),
                 nanoseconds_of(file.st_ctim), from.inode, from.modified);
}

Checksum checksum_in_delta(const std::string& delta, const std::string& title) {
  std::array<char, kDeltaHeaderSize> header{};
  Checksum checksum = 0;
  const auto file = open_kept(delta);
  if (!file || ::read(file->get(), header.data(), header.size()) != kDeltaHeaderSize) return 0;
  std::string_view text{header.data(), header.size()};
  if (!text.starts_with(title)) return 0;
  text.remove_prefix(title.size());
  return read_line(take_until('\n', text).value_or(""), checksum) ? checksum : 0;
}

}  // namespace

EntryWriter::EntryWriter(Store store, Heading heading, std::string git_folder)
    : store_{std::move(store)}, heading_{std::move(heading)}, git_folder_{std::move(git_folder)} {}

Status EntryWriter::open() {
  if (journal_) return {};
  const std::string path = store_.entry_folder(heading_.id);
  TRY(make_folders(path));
  TRY_ASSIGN(folder_, open_file(path, O_RDONLY | O_DIRECTORY));
  ::flock(folder_.get(), LOCK_EX);
  TRY_ASSIGN(journal_, open_file("journal", O_WRONLY | O_CREAT | O_EXCL | O_APPEND, 0600, folder_.get()));
  heading_.workspace_identity = identity_of(heading_.workspace);
  unwritten_.insert(0, heading_line(heading_));
  for (const std::string& identity : {heading_.workspace_identity, identity_of(git_folder_)})
    if (const std::string mark = concat(store_.folder, "/of/", identity);
        !identity.empty() && !entry_info(mark))
      (void)make_folders(mark);
  return {};
}

Status EntryWriter::flush() {
  // A build may be what is filling the disk.
  if (flushes_++ % kFlushesBetweenRoomChecks == 0 && store_.room() != Room::ample) store_.drop_rebuildable();
  TRY(open());
  horizon_ = 0;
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

Status EntryWriter::write(Step& step) {
  const std::string line = step_line(step);
  unwritten_ += line;
  if (Status flushed = flush(); !flushed) {
    unwritten_.resize(unwritten_.size() - line.size());
    return flushed;
  }
  (step.area == Area::rebuildable ? rebuildable_cost_ : cost_) += step.cost;
  step.about = steps_++;
  return {};
}

Status EntryWriter::keep(const DirEntry& file, Step& step, Means means) {
  if (!step.has_contents()) return write(step);
  // Contents with an empty journal are then always a sign of damage.
  if (written_ == 0) TRY(flush());
  step.about = steps_;
  // Some filesystems count a new file's blocks only later.
  step.cost = std::max<uint64_t>(file.info->st_blocks * 512, std::min<uint64_t>(step.stamp.size, 4096));
  Status kept =
      step.area == Area::rebuildable ? keep_rebuildable(file, step, means) : keep_contents(file, step, means);
  if (kept) kept = write(step);
  if (!kept) drop_contents(step);
  return kept;
}

Status EntryWriter::keep_rebuildable(const DirEntry& file, Step& step, Means means) {
  const std::string path = contents_path(step);
  const uint64_t held = rebuildable_cost_ + step.cost;
  if (!has_given_way_ && held >= next_room_check_) {
    next_room_check_ = held + kMebibyte;
    has_given_way_ = store_.room(0, held) != Room::ample;
    if (has_given_way_)
      store_.drop_rebuildable();
    else
      TRY(make_folders(std::string{parent_path(path)}));
  }
  if (has_given_way_)
    return Error{.cause = "it looks rebuildable, and the disk is short of room", .code = EFBIG};
  if (held > store_.limits.size)
    return Error{.cause = "it looks rebuildable, and would pass `undo.size`", .code = EFBIG};
  // Should it change through another name, its time will tell.
  if (means == Means::link_if_safe && link_into_store(file, path)) return {};
  if (rebuildable_copied_ + step.cost > kMostToWaitFor)
    return Error{.cause = "it looks rebuildable, and would take long to copy", .code = EFBIG};
  rebuildable_copied_ += step.cost;
  TRY_ASSIGN(const UniqueFd contents, file.open(O_RDONLY));
  return copy_in(contents.get(), path, step);
}

Status EntryWriter::keep_contents(const DirEntry& file, Step& step, Means means) {
  // What undo replaces is never a reason to refuse it.
  if (cost_ + step.cost > store_.limits.size && !heading_.is_undo)
    return Error{
        .cause = concat("this command's old files would pass `undo.size`, ", store_.limits.size, " bytes"),
        .code = EFBIG};
  const std::string path = contents_path(step);
  const Result<UniqueFd> contents = file.open(O_RDONLY);
  const auto link = [&] {
    if (means != Means::link_if_safe || step.names != 1 || !link_into_store(file, path)) return false;
    if (contents && step.cost <= kMostToWaitFor) step.checksum = checksum_of(contents->get()).value_or(0);
    return true;
  };
  // Through another name or an open descriptor, the kept file could still change: even a reader can open it
  // again for writing, by way of /proc.
  if ((contents ? is_only_open_here(contents->get()) : contents.error().code == EACCES) && link()) return {};
  if (!contents) return contents.error();
  Status copied = step.stamp.size >= kLargeFile ? keep_large(contents->get(), *file.info, step)
                                                : copy_in(contents->get(), path, step);
  if (copied || writers_of(contents->get()) != Writers::none) return copied;
  // With no room for a copy, that small risk is better than refusing.
  drop_contents(step);
  return link() ? Status{} : copied;
}

// Programs open their databases for writing just to query them, and change a few pages when they do write.
// So the last copy serves again: as it is, or as the base of a delta.
Status EntryWriter::keep_large(int file, const struct stat& info, Step& step) {
  const std::string whole = contents_path(step);
  const std::string base = whole + ".base";
  const std::string delta = whole + ".delta";
  const std::string latest = concat(store_.folder, "/large/", info.st_ino);
  // Otherwise it could change with nothing in its times to show that.
  const bool is_at_rest =
      nanoseconds_of(info.st_ctim) < now() - kClockTick && writers_of(file) == Writers::none;

  const bool has_base = ::link(latest.c_str(), base.c_str()) == 0;
  if (has_base && ::link((latest + ".delta").c_str(), delta.c_str()) == 0)
    step.checksum = checksum_in_delta(delta, delta_title(info, base));
  if (step.checksum == 0) {
    ::unlink(delta.c_str());
    TRY_ASSIGN(const UniqueFd changes, open_file(delta, O_WRONLY | O_CREAT | O_EXCL));
    if (const auto old = has_base ? open_kept(base) : Error{})
      step.checksum = write_delta(file, old->get(), changes.get(), step.cost / 4).value_or(0);
    if (step.checksum == 0) {
      ::unlink(base.c_str());
      TRY(checked(::ftruncate(changes.get(), 0), "truncate"));
      TRY(copy_in(file, base, step));
      // Where blocks are shared, the filesystem does all this by itself.
      if (step.checksum != 0) publish(base, latest);
    }
    std::string header = delta_title(info, base) + line_of(step.checksum);
    header.resize(kDeltaHeaderSize, '\n');
    TRY(checked(::pwrite(changes.get(), header.data(), header.size(), 0), "write"));
    if (is_at_rest && step.checksum != 0) publish(delta, latest + ".delta");
  }
  if (Stamp::of(entry_info(delta)).size > kDeltaHeaderSize ||
      Stamp::of(entry_info(base)).size != step.stamp.size)
    return {};
  ::unlink(delta.c_str());
  return checked(::rename(base.c_str(), whole.c_str()), "rename");
}

Status EntryWriter::copy_in(int file, const std::string& path, Step& step) const {
  TRY_ASSIGN(const UniqueFd copy, open_file(path, O_WRONLY | O_CREAT | O_EXCL));
  if (clone_contents(file, copy.get())) {
    if (step.cost < kLargeFile) step.checksum = checksum_of(file).value_or(0);
    return {};
  }
  TRY(expect_room_for(step.cost));
  TRY_ASSIGN(step.checksum, copy_contents(file, copy.get()));
  return {};
}

// A copy must not be what fills the disk.
Status EntryWriter::expect_room_for(uint64_t cost) const {
  if (cost < kLargeFile || store_.room(cost) == Room::ample) return {};
  store_.drop_rebuildable();
  return store_.room(cost) == Room::nearly_none ? system_error("copy", ENOSPC) : Status{};
}

std::string EntryWriter::contents_path(const Step& step) const {
  return store_.contents_path(heading_.id, step.about, step.area);
}

void EntryWriter::drop_contents(const Step& step) const {
  const std::string path = contents_path(step);
  ::unlink(path.c_str());
  if (step.stamp.size < kLargeFile) return;
  for (const char* part : {".delta", ".base"}) ::unlink((path + part).c_str());
}

void EntryWriter::cancel(const Step& step) {
  if (Step line{.kind = Step::Kind::cancelled, .about = step.about}; !write(line) || step.cost == 0) return;
  (step.area == Area::rebuildable ? rebuildable_cost_ : cost_) -= step.cost;
  drop_contents(step);
}

void EntryWriter::extend_horizon(int64_t time) {
  if (!journal_ || (time <= horizon_ && horizon_ - time <= kMillisecond)) return;
  horizon_ = time + kMillisecond;
  ::futimens(journal_.get(), std::array{timespec_of(horizon_), timespec_of(horizon_)}.data());
}

bool EntryWriter::shares_file(const Step& step, const DirEntry& file) const {
  if (!file.holds(S_IFREG) || file.info->st_nlink == 1) return false;
  const auto kept = entry_info(contents_path(step));
  return kept && kept->st_ino == file.info->st_ino && kept->st_dev == file.info->st_dev;
}

Status EntryWriter::detach(const Step& step) {
  const std::string path = contents_path(step);
  const std::string draft = store_.entry_folder(heading_.id) + "/draft";
  TRY_ASSIGN(const UniqueFd shared, open_kept(path));
  ::unlink(draft.c_str());
  Step copy = step;
  TRY(copy_in(shared.get(), draft, copy));
  return checked(::rename(draft.c_str(), path.c_str()), "rename");
}

uint64_t EntryWriter::close(bool worth_keeping) {
  if (Step last{.kind = Step::Kind::ended, .time = now()}; worth_keeping)
    (void)write(last);
  else if (folder_)
    (void)remove_tree(store_.entry_folder(heading_.id));
  if (next_room_check_ > 0 && rebuildable_cost_ == 0)
    ::rmdir(concat(store_.folder, "/rebuildable/", heading_.id).c_str());
  journal_.reset();
  folder_.reset();
  return worth_keeping ? cost_ + rebuildable_cost_ + written_ : 0;
}

}  // namespace gatesh::undo
