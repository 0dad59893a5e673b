#include "sandbox/guard/host_sockets.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/sockios.h>
#include <linux/unix_diag.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>
#include <set>

#include "base/files.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

bool names_inode(nlmsghdr* message, ino_t inode) {
  auto* attribute = reinterpret_cast<rtattr*>(static_cast<unix_diag_msg*>(NLMSG_DATA(message)) + 1);
  for (auto left = static_cast<int>(message->nlmsg_len - NLMSG_LENGTH(sizeof(unix_diag_msg)));
       RTA_OK(attribute, left); attribute = RTA_NEXT(attribute, left))
    if (attribute->rta_type == UNIX_DIAG_VFS)
      return static_cast<unix_diag_vfs*>(RTA_DATA(attribute))->udiag_vfs_ino == static_cast<uint32_t>(inode);
  return false;
}

bool is_in_socket_diagnostics(ino_t inode, Sandbox& sandbox) {
  const auto diagnostics = sandbox.open_socket(AF_NETLINK, SOCK_RAW, NETLINK_SOCK_DIAG);
  const struct {
    nlmsghdr header;
    unix_diag_req query;
  } request{{.nlmsg_len = sizeof request,
             .nlmsg_type = SOCK_DIAG_BY_FAMILY,
             .nlmsg_flags = NLM_F_REQUEST | NLM_F_DUMP},
            {.sdiag_family = AF_UNIX, .udiag_states = ~0U, .udiag_show = UDIAG_SHOW_VFS}};
  if (!diagnostics || ::send(diagnostics->get(), &request, sizeof request, 0) < 0) return false;
  std::vector<nlmsghdr> buffer(2048);
  for (ssize_t left = 0;
       (left = ::recv(diagnostics->get(), buffer.data(), buffer.size() * sizeof(nlmsghdr), 0)) > 0;) {
    for (nlmsghdr* message = buffer.data(); NLMSG_OK(message, left); message = NLMSG_NEXT(message, left)) {
      if (message->nlmsg_type != SOCK_DIAG_BY_FAMILY) return false;
      if (names_inode(message, inode)) return true;
    }
  }
  return false;
}

// The sockets of the sandbox's network that have a path, as links in /proc/PID/fd spell them.
std::set<std::string> named_sockets(pid_t init) {
  constexpr size_t kInodeColumn = 6;
  const std::string table = read_file(concat("/proc/", init, "/net/unix")).value_or("");
  std::set<std::string> sockets;
  for (const std::string_view line : split(table, '\n'))
    if (const auto columns = split(line, ' '); columns.size() > kInodeColumn + 1)
      sockets.insert(concat("socket:[", columns[kInodeColumn], ']'));
  return sockets;
}

// Asks each of those sockets for its file, which may have been renamed since it was bound.
bool is_held_inside(const struct stat& file, pid_t init) {
  constexpr unsigned long kOpenSocketsFile =
      SIOCPROTOPRIVATE;  // SIOCUNIXFILE, whose header clashes with libc's
  const std::set<std::string> sockets = named_sockets(init);
  const auto is_named = [&](const std::string& link) {
    return sockets.contains(read_link(link).value_or(""));
  };
  for (const pid_t process : descendants_of(init)) {
    const std::string folder = concat("/proc/", process, "/fd/");
    for (const std::string& number : list_folder(folder).value_or({})) {
      const auto socket = is_named(folder + number) ? borrow_descriptor(process, std::stoi(number)) : Error{};
      if (!socket || !is_named(descriptor_path(socket->get()))) continue;
      const UniqueFd bound{::ioctl(socket->get(), kOpenSocketsFile)};
      const auto info = bound ? entry_info("", bound.get()) : std::nullopt;
      if (info && info->st_ino == file.st_ino && info->st_dev == file.st_dev) return true;
    }
  }
  return false;
}

// The quick way needs the unix_diag module, which not every machine has.
bool is_bound_inside(const struct stat& file, Sandbox& sandbox) {
  return is_in_socket_diagnostics(file.st_ino, sandbox) || is_held_inside(file, sandbox.init());
}

}  // namespace

std::string socket_path_in(std::string_view address) {
  sockaddr_un named{};
  address.copy(reinterpret_cast<char*>(&named), sizeof named);
  if (named.sun_family != AF_UNIX) return {};
  return {named.sun_path, ::strnlen(named.sun_path, sizeof named.sun_path)};
}

bool is_optional_service(std::string_view path) {
  return contains(path, "/nscd/") || path.starts_with("/run/systemd/") || contains(path, "/sss/") ||
         path == "/dev/log";
}

SocketKind kind_of_socket(const std::string& path, const Tracee& tracee, Sandbox& sandbox) {
  const auto inside = entry_info(path.substr(1), tracee.view_root());
  const auto outside = target_info(path);
  if (!outside || !S_ISSOCK(outside->st_mode)) return SocketKind::not_the_hosts;
  if (!inside) return SocketKind::out_of_view;
  // One in a private folder is nobody else's, and may just be stale.
  const bool is_shared = inside->st_ino == outside->st_ino && inside->st_dev == outside->st_dev;
  return is_shared && !is_bound_inside(*inside, sandbox) ? SocketKind::in_view : SocketKind::not_the_hosts;
}

}  // namespace gatesh::sandbox
