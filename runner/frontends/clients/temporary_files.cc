#include "runner/frontends/clients/temporary_files.h"

#include <linux/openat2.h>
#include <sys/sendfile.h>
#include <sys/syscall.h>

#include <array>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/view/unmounted.h"

namespace gatesh::clients {
namespace {

constexpr std::string_view kMachineTmp = "/tmp";
// In place of a stamp, while a tool may be replacing the file.
constexpr std::string_view kInToolsHands = "open";
constexpr off_t kLargestCopy = 256 * kMebibyte;

Result<UniqueFd> open_without_links(const std::string& path, uint64_t flags, mode_t mode = 0) {
  const open_how how{.flags = flags | O_CLOEXEC | O_NONBLOCK, .mode = mode, .resolve = RESOLVE_NO_SYMLINKS};
  UniqueFd file{::syscall(SYS_openat2, AT_FDCWD, path.c_str(), &how, sizeof how)};
  if (!file) return system_error(path);
  return file;
}

std::string stamp_of(const struct stat& info) {
  if (S_ISDIR(info.st_mode)) return concat(info.st_ino);
  return concat(info.st_ino, '.', info.st_size, '.', info.st_mtim.tv_sec, '.', info.st_mtim.tv_nsec);
}

Result<UniqueFd> open_making_folders(const std::string& path) {
  auto folder = open_without_links(path, O_DIRECTORY);
  if (folder || folder.error().code != ENOENT) return folder;
  TRY_ASSIGN(const UniqueFd above, open_making_folders(std::string{parent_path(path)}));
  ::mkdirat(above.get(), std::string{file_name(path)}.c_str(), 0700);
  return open_without_links(path, O_DIRECTORY);
}

// With its time, by which a client tells that a file has changed since the agent read it. Written in place,
// as a program that has it open expects.
Status copy_contents(const std::string& from, const std::string& to, mode_t new_mode) {
  TRY_ASSIGN(const UniqueFd source, open_without_links(from, O_RDONLY));
  const auto info = entry_info("", source.get());
  if (!info || !S_ISREG(info->st_mode)) return Error{.cause = from + " is not a regular file"};
  if (info->st_size > kLargestCopy) return Error{.cause = from + " is too large to copy", .code = EFBIG};
  TRY(open_making_folders(std::string{parent_path(to)}));
  TRY_ASSIGN(const UniqueFd target, open_without_links(to, O_WRONLY | O_CREAT | O_TRUNC, new_mode));
  for (off_t done = 0; done < info->st_size;) {
    const ssize_t sent = ::sendfile(target.get(), source.get(), &done, info->st_size - done);
    TRY(checked(sent, to));
    if (sent == 0) break;
  }
  const std::array times{info->st_atim, info->st_mtim};
  return checked(::futimens(target.get(), times.data()), to);
}

}  // namespace

bool TemporaryFiles::is_redirected(const std::string& path) const {
  return is_within(path, sandbox::short_temporary_name(context_.situation.walls.private_tmp));
}

bool TemporaryFiles::covers(const std::string& path) const {
  const Walls& walls = context_.situation.walls;
  return is_within(path, kMachineTmp) && is_within(walls.outside_path(path), walls.private_tmp) &&
         !is_within(path, walls.private_tmp) && !is_redirected(path);
}

std::string TemporaryFiles::claims_folder() const { return context_.sandbox.state + "/copies-1"; }

std::string TemporaryFiles::claim_file(std::string_view path) const {
  return join_path(claims_folder(), digest(path, 32));
}

// A claim is a stamp, the conversation's digest and the path, with a space between them.
Status TemporaryFiles::claim(const std::string& path, std::string_view stamp) const {
  return replace_file(claim_file(path), concat(stamp, ' ', digest(context_.conversation, 16), ' ', path));
}

bool TemporaryFiles::is_ours(const std::string& path, const struct stat& info) const {
  const std::string claimed = read_file(claim_file(path)).value_or("");
  const std::string_view stamp = std::string_view{claimed}.substr(0, claimed.find(' '));
  return info.st_uid == ::geteuid() &&
         (stamp == stamp_of(info) || (stamp == kInToolsHands && S_ISREG(info.st_mode)));
}

bool TemporaryFiles::is_foreign(const std::string& path) const {
  const Walls& walls = context_.situation.walls;
  for (std::string part = path; part != kMachineTmp; part = std::string{parent_path(part)}) {
    const auto info = entry_info(part);
    const bool holds_workspace = part != path && is_within(walls.workspace, part);
    if (info && !holds_workspace && !is_ours(part, *info)) return true;
  }
  return false;
}

Status TemporaryFiles::make_folder(const std::string& path) const {
  if (entry_info(path)) return {};
  TRY(make_folder(std::string{parent_path(path)}));
  TRY_ASSIGN(const UniqueFd folder, open_making_folders(path));
  const auto info = entry_info("", folder.get());
  return info ? claim(path, stamp_of(*info)) : system_error(path);
}

Status TemporaryFiles::show_to_tool(const std::string& path, bool may_change) const {
  const std::string original = context_.situation.walls.outside_path(path);
  const bool exists = entry_info(original).has_value();
  if (!exists) ::unlink(path.c_str());
  if (!exists && !may_change) return {};
  TRY(make_folder(std::string{parent_path(path)}));
  TRY(claim(path, kInToolsHands));
  if (exists) TRY(copy_contents(original, path, 0600));
  const auto copy = entry_info(path);
  return may_change || !copy ? Status{} : claim(path, stamp_of(*copy));
}

Status TemporaryFiles::show_to_commands(const std::string& path) const {
  const auto info = entry_info(path);
  const std::string original = context_.situation.walls.outside_path(path);
  if (!info) {
    TRY_ASSIGN(const UniqueFd folder, open_making_folders(std::string{parent_path(original)}));
    ::unlinkat(folder.get(), std::string{file_name(path)}.c_str(), 0);
    return {};
  }
  TRY(copy_contents(path, original, info->st_mode & 0777));
  return is_ours(path, *info) ? claim(path, stamp_of(*info)) : Status{};
}

void TemporaryFiles::clear() const {
  const std::string mark = concat(' ', digest(context_.conversation, 16), ' ');
  Strings paths;
  for (const std::string& name : list_folder(claims_folder()).value_or({})) {
    const std::string claimed = read_file(join_path(claims_folder(), name)).value_or("");
    if (const size_t at = claimed.find(mark); at != std::string::npos)
      paths.push_back(claimed.substr(at + mark.size()));
  }
  // What is in a folder goes before the folder.
  std::ranges::sort(paths, std::greater{});
  for (const std::string& path : paths)
    if (is_foreign(path) || ::remove(path.c_str()) == 0 || errno == ENOENT)
      ::unlink(claim_file(path).c_str());
}

}  // namespace gatesh::clients
