#include "base/files.h"

#include <dirent.h>

#include <array>
#include <climits>
#include <cstdio>
#include <cstdlib>
#include <memory>

#include "base/paths.h"

namespace gatesh {

Result<UniqueFd> open_file(const std::string& path, int flags, mode_t mode, int folder) {
  UniqueFd fd{::openat(folder, path.c_str(), flags | O_CLOEXEC | O_NOCTTY, mode)};
  if (!fd) return system_error(path);
  return fd;
}

Result<std::string> read_file(const std::string& path, size_t limit, int folder) {
  TRY_ASSIGN(const UniqueFd fd, open_file(path, O_RDONLY | O_NONBLOCK, 0, folder));
  struct stat info{};
  TRY(checked(::fstat(fd.get(), &info), path));
  if (!S_ISREG(info.st_mode)) return Error{.cause = path + " is not a regular file", .code = EINVAL};
  if (static_cast<size_t>(info.st_size) > limit)
    return Error{.cause = concat(path, " is larger than ", limit, " bytes"), .code = EFBIG};
  auto bytes = read_all(fd.get(), limit);
  if (!bytes) return system_error(path, bytes.error().code);
  return bytes;
}

Result<std::string> read_all(int fd, size_t limit) {
  std::string bytes;
  for (size_t filled = 0;;) {
    if (filled == bytes.size()) bytes.resize(std::max<size_t>(2048, 2 * filled));
    const ssize_t count = TEMP_FAILURE_RETRY(::read(fd, &bytes[filled], bytes.size() - filled));
    if (count < 0) return system_error("read");
    filled += count;
    if (filled > limit) return Error{.cause = concat("more than ", limit, " bytes"), .code = EFBIG};
    if (count == 0) {
      bytes.resize(filled);
      return bytes;
    }
  }
}

Status write_all(int fd, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t count = TEMP_FAILURE_RETRY(::write(fd, bytes.data(), bytes.size()));
    if (count < 0) return system_error("write");
    bytes.remove_prefix(count);
  }
  return {};
}

Status replace_file(const std::string& path, std::string_view bytes, mode_t mode) {
  TRY(make_folders(std::string{parent_path(path)}));
  std::string draft = path + ".XXXXXX";
  const UniqueFd fd{::mkostemp(draft.data(), O_CLOEXEC)};
  if (!fd) return system_error(path);
  if (write_all(fd.get(), bytes) && ::fchmod(fd.get(), mode) == 0 &&
      ::rename(draft.c_str(), path.c_str()) == 0)
    return {};
  Error error = system_error(path);
  ::unlink(draft.c_str());
  return error;
}

Status append_to_bounded_log(const std::string& path, std::string lines, size_t largest) {
  constexpr int kFlags = O_WRONLY | O_CREAT | O_APPEND | O_NONBLOCK;
  auto file = open_file(path, kFlags);
  if (!file && make_folders(std::string{parent_path(path)})) file = open_file(path, kFlags);
  if (!file) return file.error();
  const auto info = entry_info("", file->get());
  if (info && info->st_size + lines.size() <= largest) return write_all(file->get(), lines);
  lines.insert(0, read_file(path).value_or(""));
  return replace_file(path,
                      lines.substr(lines.find('\n', lines.size() - std::min(lines.size(), largest / 2))));
}

Status make_folders(const std::string& path, mode_t mode) {
  if (::mkdir(path.c_str(), mode) == 0) return {};
  if (errno == ENOENT && path.size() > 1) {
    TRY(make_folders(std::string{parent_path(path)}, mode));
    if (::mkdir(path.c_str(), mode) == 0) return {};
  }
  if (errno != EEXIST) return system_error(path);
  return is_folder(path) ? Status{} : system_error(path, ENOTDIR);
}

Status make_private_folder(const std::string& path) {
  if (::mkdir(path.c_str(), 0700) != 0 && errno != EEXIST) return system_error(path);
  const auto info = entry_info(path);
  const bool is_ours =
      info && S_ISDIR(info->st_mode) && info->st_uid == ::geteuid() && !(info->st_mode & 077);
  return is_ours ? Status{} : system_error(path, EEXIST);
}

Status remove_tree(const std::string& path, int folder) {
  if (::unlinkat(folder, path.c_str(), 0) == 0 || errno == ENOENT) return {};
  if (errno != EISDIR) return system_error(path);
  TRY_ASSIGN(const UniqueFd inner, open_file(path, O_PATH | O_DIRECTORY | O_NOFOLLOW, 0, folder));
  ::chmod(descriptor_path(inner.get()).c_str(), 0700);
  TRY_ASSIGN(const Strings names, list_folder(".", inner.get()));
  for (const std::string& name : names) TRY(remove_tree(name, inner.get()));
  return checked(::unlinkat(folder, path.c_str(), AT_REMOVEDIR), path);
}

Result<std::vector<FolderEntry>> list_entries(const std::string& path, int folder) {
  TRY_ASSIGN(UniqueFd fd, open_file(path, O_RDONLY | O_DIRECTORY, 0, folder));
  const std::unique_ptr<DIR, int (*)(DIR*)> stream{::fdopendir(fd.get()), ::closedir};
  if (!stream) return system_error(path);
  fd.release();
  std::vector<FolderEntry> entries;
  while (const dirent* entry = ::readdir(stream.get())) {
    if (is_one_of(entry->d_name, {".", ".."})) continue;
    const auto info =
        entry->d_type == DT_UNKNOWN ? entry_info(entry->d_name, ::dirfd(stream.get())) : std::nullopt;
    entries.push_back({entry->d_name, entry->d_ino,
                       info ? info->st_mode & S_IFMT : static_cast<mode_t>(DTTOIF(entry->d_type))});
  }
  return entries;
}

Result<Strings> list_folder(const std::string& path, int folder) {
  TRY_ASSIGN(auto entries, list_entries(path, folder));
  Strings names;
  names.reserve(entries.size());
  for (FolderEntry& entry : entries) names.push_back(std::move(entry.name));
  return names;
}

std::optional<std::string> read_link(const std::string& path, int folder) {
  std::array<char, PATH_MAX> target;
  const ssize_t length = ::readlinkat(folder, path.c_str(), target.data(), target.size());
  if (length < 0) return std::nullopt;
  return std::string(target.data(), length);
}

std::optional<struct stat> entry_info(const std::string& path, int folder) {
  struct stat info{};
  if (::fstatat(folder, path.c_str(), &info, AT_SYMLINK_NOFOLLOW | (folder >= 0 ? AT_EMPTY_PATH : 0)) != 0)
    return std::nullopt;
  return info;
}

std::optional<struct stat> target_info(const std::string& path) {
  struct stat info{};
  if (::stat(path.c_str(), &info) != 0) return std::nullopt;
  return info;
}

bool is_folder(const std::string& path) {
  const auto info = target_info(path);
  return info && S_ISDIR(info->st_mode);
}

int64_t milliseconds_of(const timespec& time) {
  constexpr int64_t kFurthest = INT64_MAX / 2000;
  return std::clamp<int64_t>(time.tv_sec, -kFurthest, kFurthest) * 1000 + time.tv_nsec / 1'000'000;
}

int64_t milliseconds_now() {
  timespec clock{};
  ::clock_gettime(CLOCK_REALTIME, &clock);
  return milliseconds_of(clock);
}

std::string descriptor_path(int fd) { return concat("/proc/self/fd/", fd); }

}  // namespace gatesh
