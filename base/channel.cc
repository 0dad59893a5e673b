#include "base/channel.h"

#include <poll.h>
#include <sys/socket.h>

#include <algorithm>
#include <array>
#include <cstdint>
#include <cstring>

namespace gatesh {
namespace {

constexpr size_t kMaxMessageBytes = 256 << 20;
constexpr size_t kReceivedAtOnce = 1 << 20;
constexpr size_t kMaxDescriptors = 253;  // the kernel's limit for one message

struct alignas(cmsghdr) ControlBuffer {
  std::array<char, CMSG_SPACE(kMaxDescriptors * sizeof(int)) + CMSG_SPACE(sizeof(ucred))> bytes;
};

void take_attachments(msghdr& header, Parcel<std::string>& parcel) {
  for (cmsghdr* part = CMSG_FIRSTHDR(&header); part; part = CMSG_NXTHDR(&header, part)) {
    if (part->cmsg_type == SCM_CREDENTIALS) std::memcpy(&parcel.sender, CMSG_DATA(part), sizeof(pid_t));
    if (part->cmsg_type != SCM_RIGHTS) continue;
    for (size_t offset = 0; offset < part->cmsg_len - CMSG_LEN(0); offset += sizeof(int)) {
      int fd = -1;
      std::memcpy(&fd, CMSG_DATA(part) + offset, sizeof fd);
      parcel.descriptors.emplace_back(fd);
    }
  }
}

Status await(int fd, short events, Channel::Deadline deadline, const Channel::KeepWaiting& keep_waiting) {
  constexpr int64_t kLongestPause = 50;
  for (pollfd watched{.fd = fd, .events = events};;) {
    const auto left =
        std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
    if (left.count() <= 0) return system_error("wait", ETIMEDOUT);
    if (::poll(&watched, 1, static_cast<int>(std::min(left.count(), kLongestPause))) > 0) return {};
    if (keep_waiting && !keep_waiting()) return system_error("wait", ECANCELED);
  }
}

std::string with_length(std::string_view bytes) {
  const auto length = static_cast<uint32_t>(bytes.size());
  return std::string{reinterpret_cast<const char*>(&length), sizeof length}.append(bytes);
}

}  // namespace

Result<std::pair<Channel, Channel>> Channel::make_pair() {
  std::array<int, 2> ends{};
  TRY(checked(::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()), "socketpair"));
  return std::pair{Channel{UniqueFd{ends[0]}}, Channel{UniqueFd{ends[1]}}};
}

Status Channel::send_bytes(std::string_view bytes, std::span<const int> descriptors) const {
  if (bytes.size() > kMaxMessageBytes || descriptors.size() > kMaxDescriptors)
    return system_error("send", EMSGSIZE);
  std::string framed = with_length(bytes);
  iovec rest{framed.data(), framed.size()};
  msghdr header{.msg_iov = &rest, .msg_iovlen = 1};
  ControlBuffer control{};
  if (!descriptors.empty()) {
    header.msg_control = &control;
    header.msg_controllen = CMSG_SPACE(descriptors.size_bytes());
    cmsghdr* part = CMSG_FIRSTHDR(&header);
    *part = {
        .cmsg_len = CMSG_LEN(descriptors.size_bytes()), .cmsg_level = SOL_SOCKET, .cmsg_type = SCM_RIGHTS};
    std::memcpy(CMSG_DATA(part), descriptors.data(), descriptors.size_bytes());
  }
  while (rest.iov_len > 0) {
    const ssize_t sent = TEMP_FAILURE_RETRY(::sendmsg(fd(), &header, MSG_NOSIGNAL));
    if (sent < 0) return system_error("send");
    rest = {static_cast<char*>(rest.iov_base) + sent, rest.iov_len - sent};
    header.msg_controllen = 0;
  }
  return {};
}

Result<Parcel<std::string>> Channel::receive_bytes() const {
  uint32_t length = 0;
  iovec into{&length, sizeof length};
  ControlBuffer control;
  msghdr header{.msg_iov = &into, .msg_iovlen = 1, .msg_control = &control, .msg_controllen = sizeof control};
  ssize_t count = TEMP_FAILURE_RETRY(::recvmsg(fd(), &header, MSG_WAITALL | MSG_CMSG_CLOEXEC));
  if (count != sizeof length) return system_error("receive", count < 0 ? errno : ECONNRESET);
  Parcel<std::string> parcel;
  take_attachments(header, parcel);
  if (header.msg_flags & MSG_CTRUNC) return system_error("receive", EMFILE);
  if (length > kMaxMessageBytes) return system_error("receive", EMSGSIZE);
  std::string& bytes = parcel.message;
  for (size_t filled = 0; filled < length; filled += count) {
    // Room is made as the bytes arrive, so a length alone costs little.
    bytes.resize(std::min<size_t>(length, filled + kReceivedAtOnce));
    count = TEMP_FAILURE_RETRY(::recv(fd(), &bytes[filled], bytes.size() - filled, MSG_WAITALL));
    if (count <= 0) return system_error("receive", count < 0 ? errno : ECONNRESET);
  }
  return parcel;
}

Status Channel::send_bytes_by(Deadline deadline, std::string_view bytes) const {
  if (bytes.size() > kMaxMessageBytes) return system_error("send", EMSGSIZE);
  const std::string framed = with_length(bytes);
  for (std::string_view rest = framed; !rest.empty();) {
    const ssize_t sent = ::send(fd(), rest.data(), rest.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
    if (sent < 0) TRY(errno == EAGAIN ? await(fd(), POLLOUT, deadline, {}) : system_error("send"));
    rest.remove_prefix(std::max<ssize_t>(sent, 0));
  }
  return {};
}

// Descriptors that come with it are dropped by the kernel.
Result<std::string> Channel::receive_bytes_by(Deadline deadline, size_t limit,
                                              const KeepWaiting& keep_waiting) const {
  uint32_t length = 0;
  std::string bytes;
  std::array<char, 16384> chunk;
  while (bytes.size() < sizeof length + length) {
    TRY(await_news(deadline, keep_waiting));
    const ssize_t count = ::recv(fd(), chunk.data(), chunk.size(), MSG_DONTWAIT);
    if (count <= 0) return system_error("receive", ECONNRESET);
    bytes.append(chunk.data(), count);
    if (bytes.size() >= sizeof length) std::memcpy(&length, bytes.data(), sizeof length);
    if (length > limit) return system_error("receive", EMSGSIZE);
  }
  if (bytes.size() > sizeof length + length) return system_error("receive", EPROTO);
  return std::move(bytes.erase(0, sizeof length));
}

Status Channel::await_news(Deadline deadline, const KeepWaiting& keep_waiting) const {
  return await(fd(), POLLIN, deadline, keep_waiting);
}

void Channel::identify_senders() const {
  const int on = 1;
  ::setsockopt(fd(), SOL_SOCKET, SO_PASSCRED, &on, sizeof on);
}

void Channel::limit_waiting(int seconds) const {
  const timeval limit{.tv_sec = seconds};
  ::setsockopt(fd(), SOL_SOCKET, SO_RCVTIMEO, &limit, sizeof limit);
}

bool Channel::has_news() const {
  pollfd watched{.fd = fd(), .events = POLLIN};
  return ::poll(&watched, 1, 0) > 0;
}

}  // namespace gatesh
