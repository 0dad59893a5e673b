#include "runner/frontends/undo/version.h"

#include <sys/mman.h>

#include "base/files.h"

namespace gatesh::undo {
namespace {

Result<UniqueFd> open_on_disk(const std::string& path) {
  TRY_ASSIGN(const DirEntry file, DirEntry::at(path));
  return file.holds(S_IFREG) ? file.open(O_RDONLY) : system_error(path, ENOENT);
}

}  // namespace

Version Version::of(const std::optional<struct stat>& info) {
  return {info ? info->st_mode : 0, Stamp::of(info)};
}

Version Version::before(const PastEntry& entry, const Step& step) {
  return {step.mode, step.stamp, &entry, &step};
}

bool Version::is_like(uint32_t other_mode, const Stamp& other) const {
  if ((mode & S_IFMT) != (other_mode & S_IFMT)) return false;
  return mode == 0 || is_folder() || (stamp.size == other.size && stamp.modified == other.modified);
}

bool Version::is_kept() const {
  if (!step || !step->has_contents()) return true;
  if (step->kind == Step::Kind::not_kept) return false;
  const std::string path = entry->contents_path(*step);
  return entry_info(path) || (entry_info(path + ".base") && entry_info(path + ".delta"));
}

Checksum Version::checksum(const std::string& origin) const {
  if (append || !S_ISREG(mode)) return 0;
  if (step) return step->checksum;
  const auto file = open_on_disk(origin);
  return file ? checksum_of(file->get()).value_or(0) : 0;
}

Status Version::write_to(int file, const std::string& origin) const {
  if (stamp.size == 0) return {};
  if (step && step->kind == Step::Kind::not_kept) return Error{.cause = "it was not kept: " + step->detail};
  if (step) {
    TRY(entry->store.copy_out(entry->heading.id, *step, file));
  } else {
    TRY_ASSIGN(const UniqueFd contents, open_on_disk(origin));
    if (!clone_contents(contents.get(), file)) TRY(copy_contents(contents.get(), file));
  }
  if (!append) return {};
  if (Stamp::of(entry_info("", file)).size < stamp.size ||
      checksum_of_end(file, stamp.size).value_or(0) != append->checksum)
    return Error{.cause = "only its length was kept, and it has been rewritten since"};
  return checked(::ftruncate(file, static_cast<off_t>(stamp.size)), origin);
}

Result<std::string> Version::read(const std::string& origin, size_t limit) const {
  if (S_ISLNK(mode)) return step ? step->detail : read_link(origin).value_or("");
  if (!S_ISREG(mode) || stamp.size == 0) return std::string{};
  if (stamp.size > limit) return system_error(origin, EFBIG);
  if (is_on_disk()) {
    TRY_ASSIGN(const UniqueFd file, open_on_disk(origin));
    return read_all(file.get(), limit);
  }
  const UniqueFd memory{::memfd_create("version", MFD_CLOEXEC)};
  TRY(write_to(memory.get(), origin));
  TRY(checked(::lseek(memory.get(), 0, SEEK_SET), origin));
  return read_all(memory.get(), limit);
}

}  // namespace gatesh::undo
