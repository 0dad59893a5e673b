#include "sandbox/guard/host_sockets.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <linux/sock_diag.h>
#include <linux/unix_diag.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <cstring>

#include "base/files.h"
#include "sandbox/kernel/landlock.h"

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

bool leads_to_host_socket(const Notification& notification, const Caller& caller, Sandbox& sandbox) {
  static const bool kernel_decides = landlock_version() >= 9;
  if (kernel_decides) return false;
  const size_t length =
      std::min<size_t>(static_cast<uint32_t>(notification.arguments[2]), sizeof(sockaddr_un));
  const auto bytes = caller.read_bytes(notification.arguments[1], length);
  if (!bytes) return true;
  sockaddr_un address{};
  std::memcpy(&address, bytes->data(), length);
  if (address.sun_family != AF_UNIX || address.sun_path[0] == '\0') return false;
  const auto target = caller.resolve(
      AT_FDCWD, {address.sun_path, ::strnlen(address.sun_path, sizeof address.sun_path)}, LastLink::follow);
  if (!target || target->path.empty()) return true;
  const auto info = entry_info(target->path.substr(1), caller.view_root());
  // One in a private folder is nobody else's, and may just be stale.
  return info && S_ISSOCK(info->st_mode) && entry_info(target->path) &&
         !is_bound_inside(info->st_ino, sandbox);
}

}  // namespace gatesh::sandbox
