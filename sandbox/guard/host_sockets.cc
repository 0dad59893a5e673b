#include "sandbox/guard/host_sockets.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>

#include "base/files.h"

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

bool is_bound_inside(ino_t inode, Sandbox& sandbox) {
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

SocketKind kind_of_socket(const std::string& path, const Caller& caller, Sandbox& sandbox) {
  const auto inside = entry_info(path.substr(1), caller.view_root());
  const auto outside = target_info(path);
  if (!outside || !S_ISSOCK(outside->st_mode)) return SocketKind::not_the_hosts;
  if (!inside) return SocketKind::out_of_view;
  // One in a private folder is nobody else's, and may just be stale.
  const bool is_shared = inside->st_ino == outside->st_ino && inside->st_dev == outside->st_dev;
  return is_shared && !is_bound_inside(inside->st_ino, sandbox) ? SocketKind::in_view
                                                                : SocketKind::not_the_hosts;
}

}  // namespace gatesh::sandbox
