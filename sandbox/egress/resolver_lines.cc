#include "sandbox/egress/resolver_lines.h"

#include <sys/resource.h>
#include <sys/socket.h>

#include "base/files.h"
#include "sandbox/egress/dns.h"
#include "sandbox/egress/resolver.h"

namespace gatesh::egress {
namespace {

using sandbox::CallResponse;
using sandbox::Tracee;
using sandbox::WatchedCall;

constexpr size_t kMostLinesKnown = 1024;

void serve_line(Network& network, const std::shared_ptr<UniqueFd>& ours) {
  network.loop.watch(ours->get(), [&network, ours] {
    std::array<char, 4096> query;
    const ssize_t count = ::recv(ours->get(), query.data(), query.size(), MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN)) return network.loop.forget(ours->get());
    if (count < 0) return;
    if (const auto reply = answer_dns({query.data(), static_cast<size_t>(count)}, network.names))
      ::send(ours->get(), reply->data(), reply->size(), MSG_DONTWAIT | MSG_NOSIGNAL);
    network.loop.revisit(ours->get());
  });
}

// -1 if there is none. The kernel hands out the lowest free number, so no other thread is about to take ours,
// unless the program has very many descriptors.
int free_line_number(const Tracee& tracee) {
  const auto is_free = [&tracee](int number) { return !entry_info(tracee.proc_path(concat("fd/", number))); };
  rlimit limit{};
  if (::prlimit(tracee.thread(), RLIMIT_NOFILE, nullptr, &limit) != 0 ||
      !is_free(sandbox::kFirstLineNumber / 2))
    return -1;
  const auto end =
      static_cast<int>(std::min<rlim_t>(limit.rlim_cur, sandbox::kFirstLineNumber + sandbox::kLineNumbers));
  for (int number = sandbox::kFirstLineNumber; number < end; ++number)
    if (is_free(number)) return number;
  return -1;
}

Result<uint64_t> read_number(const Tracee& tracee, uint64_t address, size_t width) {
  TRY_ASSIGN(const std::string bytes, tracee.read_bytes(address, width));
  uint64_t number = 0;
  bytes.copy(reinterpret_cast<char*>(&number), width);
  return number;
}

}  // namespace

Result<CallResponse> ResolverLines::open(const sandbox::Notification& call, const Tracee& tracee) {
  const auto flags = static_cast<int>(call.arguments[1]);
  std::array<int, 2> ends{};
  TRY(checked(::socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | (flags & SOCK_NONBLOCK), 0, ends.data()),
              "socketpair"));
  network_.loop.post(
      [&network = network_, ours = std::make_shared<UniqueFd>(ends[0])] { serve_line(network, ours); });
  latest_.push_back(entry_info("", ends[1]).value_or<struct stat>({}).st_ino);
  if (latest_.size() > kMostLinesKnown) latest_.pop_front();
  CallResponse answer = CallResponse::opened(UniqueFd{ends[1]}, flags & SOCK_CLOEXEC);
  answer.number = free_line_number(tracee);
  return answer;
}

Result<CallResponse> ResolverLines::tell_address(const sandbox::Notification& call,
                                                 const Tracee& tracee) const {
  const auto socket = target_info(tracee.proc_path(concat("fd/", static_cast<int>(call.arguments[0]))));
  if (!socket || !S_ISSOCK(socket->st_mode) || !has(latest_, socket->st_ino)) return CallResponse::proceed();
  const bool asks_for_own = call.call == WatchedCall::getsockname;
  uint64_t place = call.arguments[asks_for_own ? 1 : 4];
  uint64_t place_of_size = call.arguments[asks_for_own ? 2 : 5];
  if (call.call == WatchedCall::recvmsg) {
    // A message's header starts with those two.
    const size_t width = call.is_32_bit ? sizeof(uint32_t) : sizeof(uint64_t);
    TRY_ASSIGN(place, read_number(tracee, call.arguments[1], width));
    place_of_size = call.arguments[1] + width;
  }
  if (place == 0) return CallResponse::proceed();
  TRY_ASSIGN(const uint64_t room, read_number(tracee, place_of_size, sizeof(socklen_t)));
  const std::string address =
      Endpoint{kNameServer.address, asks_for_own ? uint16_t{0} : kNameServer.port}.to_sockaddr(AF_INET);
  TRY(tracee.write_bytes(place, address.substr(0, room)));
  // The kernel has no address to put in the place of ours.
  if (!asks_for_own) return CallResponse::proceed();
  const auto size = static_cast<socklen_t>(address.size());
  TRY(tracee.write_bytes(place_of_size, {reinterpret_cast<const char*>(&size), sizeof size}));
  return CallResponse::done();
}

}  // namespace gatesh::egress
