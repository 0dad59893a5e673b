#include "sandbox/guard/other_ids.h"

#include <climits>

#include "base/files.h"

namespace gatesh::sandbox {
namespace {

bool are_own(std::initializer_list<uint64_t> ids, uint32_t own) {
  constexpr uint32_t kUnchanged = UINT32_MAX;
  return std::ranges::all_of(ids, [own](uint32_t id) { return id == own || id == kUnchanged; });
}

// A namespace that the program made has ids of its own choosing, and a 32-bit program's have 16 bits here.
bool has_our_ids(const Notification& notification, const Tracee& tracee) {
  const std::string map = read_file(tracee.proc_path("uid_map")).value_or("");
  return !notification.is_32_bit && std::strtoul(map.c_str(), nullptr, 10) == ::geteuid();
}

struct OwnerChange {
  uint64_t user;
  uint64_t group;
  int folder = AT_FDCWD;         // or the file itself
  std::optional<uint64_t> path;  // its address
  bool keeps_link = false;
};

// The kernel looks for the file before it looks at the ids.
Status find_file(const OwnerChange& change, const Tracee& tracee) {
  if (!change.path) {
    const bool is_closed = !entry_info(tracee.proc_path(concat("fd/", change.folder))) && errno == ENOENT;
    return is_closed ? Error{.code = EBADF} : Status{};
  }
  TRY_ASSIGN(const std::string path, tracee.read_text(*change.path, PATH_MAX));
  if (path.empty()) return change.folder == AT_FDCWD ? Error{.code = ENOENT} : Status{};
  const bool keeps_link = change.keeps_link && !path.ends_with('/');
  TRY_ASSIGN(const ResolvedPath target,
             tracee.resolve(change.folder, path, keeps_link ? LastLink::keep : LastLink::follow));
  if (target.path.empty() || target.descriptor >= 0) return {};
  const auto info = entry_info(concat('.', target.path), tracee.view_root());
  if (!info) return Error{.code = errno};
  return path.ends_with('/') && !S_ISDIR(info->st_mode) ? Error{.code = ENOTDIR} : Status{};
}

CallResponse check_owner_change(const OwnerChange& change, const Notification& notification,
                                const Tracee& tracee) {
  const bool is_root = ::geteuid() == 0;
  const bool changes_nothing = are_own({change.user}, ::geteuid()) && are_own({change.group}, ::getegid());
  if (!is_root && (changes_nothing || !has_our_ids(notification, tracee))) return CallResponse::proceed();
  if (const Status found = find_file(change, tracee); !found) return CallResponse::refuse(found.error().code);
  if (!is_root) return CallResponse::refuse(EPERM);
  return changes_nothing ? CallResponse::done()
                         : CallResponse::pretended(
                               "chown changed nothing: no command can give a file to another user or group.");
}

}  // namespace

std::optional<CallResponse> check_other_ids(const Notification& notification, const Tracee& tracee) {
  const auto [a, b, c, d, e, f] = notification.arguments;
  const auto change_owner = [&](const OwnerChange& change) {
    return check_owner_change(change, notification, tracee);
  };
  const auto become = [&](std::initializer_list<uint64_t> ids, uint32_t own) {
    return are_own(ids, own) || !has_our_ids(notification, tracee) ? CallResponse::proceed()
                                                                   : CallResponse::refuse(EPERM);
  };
  switch (notification.call) {
    case WatchedCall::chown: return change_owner({b, c, AT_FDCWD, a});
    case WatchedCall::lchown: return change_owner({b, c, AT_FDCWD, a, true});
    case WatchedCall::fchown: return change_owner({b, c, static_cast<int>(a)});
    case WatchedCall::fchownat:
      return change_owner({c, d, static_cast<int>(a), b, (e & AT_SYMLINK_NOFOLLOW) != 0});
    case WatchedCall::setuid: return become({a}, ::geteuid());
    case WatchedCall::setgid: return become({a}, ::getegid());
    case WatchedCall::setreuid: return become({a, b}, ::geteuid());
    case WatchedCall::setregid: return become({a, b}, ::getegid());
    case WatchedCall::setresuid: return become({a, b, c}, ::geteuid());
    case WatchedCall::setresgid: return become({a, b, c}, ::getegid());
    default: return std::nullopt;
  }
}

}  // namespace gatesh::sandbox
