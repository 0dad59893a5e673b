#include "sandbox/egress/routes.h"

#include <linux/netlink.h>
#include <linux/rtnetlink.h>
#include <sys/socket.h>

#include "base/files.h"
#include "sandbox/egress/names.h"

namespace gatesh::egress {
namespace {

constexpr uint32_t kLoopbackDevice = 1;

template <typename Plain>
std::string bytes_of(const Plain& value) {
  return {reinterpret_cast<const char*>(&value), sizeof value};
}

// Every value here is a multiple of four bytes long, so none needs padding.
std::string route_attribute(uint16_t type, const std::string& value) {
  return bytes_of(rtattr{static_cast<uint16_t>(sizeof(rtattr) + value.size()), type}) + value;
}

Status ask_kernel(int socket, uint16_t type, const std::string& body) {
  const nlmsghdr header{.nlmsg_len = static_cast<uint32_t>(sizeof header + body.size()),
                        .nlmsg_type = type,
                        .nlmsg_flags = NLM_F_REQUEST | NLM_F_CREATE | NLM_F_ACK};
  TRY(write_all(socket, bytes_of(header) + body));
  struct {
    nlmsghdr header;
    nlmsgerr outcome;
  } reply{};
  TRY(checked(::recv(socket, &reply, sizeof reply, 0), "netlink"));
  if (reply.outcome.error != 0)
    return system_error("cannot set up the sandbox's routes", -reply.outcome.error);
  return {};
}

// Without an address besides 127.0.0.1 or ::1, getaddrinfo takes that family for switched off.
Status route_family(int socket, const Address& own) {
  const auto family = static_cast<uint8_t>(own.family());
  const std::string address = bytes_of(own.bytes).substr(own.is_v4() ? 12 : 0);
  const ifaddrmsg addition{.ifa_family = family,
                           .ifa_prefixlen = static_cast<uint8_t>(address.size() * 8),
                           .ifa_flags = IFA_F_NODAD,
                           .ifa_index = kLoopbackDevice};
  TRY(ask_kernel(socket, RTM_NEWADDR, bytes_of(addition) + route_attribute(IFA_LOCAL, address)));
  const rtmsg route{.rtm_family = family,
                    .rtm_table = RT_TABLE_LOCAL,
                    .rtm_protocol = RTPROT_BOOT,
                    .rtm_scope = RT_SCOPE_HOST,
                    .rtm_type = RTN_LOCAL};
  return ask_kernel(socket, RTM_NEWROUTE,
                    bytes_of(route) + route_attribute(RTA_OIF, bytes_of(kLoopbackDevice)) +
                        (own.is_v4() ? route_attribute(RTA_PREFSRC, address) : ""));
}

}  // namespace

Status route_everything_to_loopback() {
  const UniqueFd socket{::socket(AF_NETLINK, SOCK_RAW | SOCK_CLOEXEC, NETLINK_ROUTE)};
  TRY(checked(socket.get(), "netlink"));
  TRY(route_family(socket.get(), kSandbox4));
  (void)route_family(socket.get(), kSandbox6);  // the kernel may have no IPv6
  // Fast Open connects without `connect`, and so would reach nothing. Told that it is off, clients do
  // without.
  if (const auto setting = open_file("/proc/sys/net/ipv4/tcp_fastopen", O_WRONLY))
    (void)write_all(setting->get(), "0");
  return {};
}

}  // namespace gatesh::egress
