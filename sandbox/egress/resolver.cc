#include "sandbox/egress/resolver.h"

#include <netinet/in.h>
#include <sys/socket.h>
#include <sys/utsname.h>

#include "base/byte_reader.h"
#include "base/files.h"
#include "base/paths.h"
#include "sandbox/egress/dns.h"

namespace gatesh::egress {
namespace {

constexpr size_t kQueryBuffer = 4096;

void answer_datagram(Loop& loop, int socket, StandInNames& names) {
  std::array<char, kQueryBuffer> query;
  sockaddr_in asker{};
  socklen_t size = sizeof asker;
  auto* address = reinterpret_cast<sockaddr*>(&asker);
  const ssize_t count = ::recvfrom(socket, query.data(), query.size(), 0, address, &size);
  if (count < 0) return;
  if (const auto reply = answer_dns({query.data(), static_cast<size_t>(count)}, names))
    ::sendto(socket, reply->data(), reply->size(), 0, address, size);
  loop.revisit(socket);
}

struct StreamAsker {
  UniqueFd socket;
  std::string unanswered;
};

// False once the conversation is over. An asker that does not read its replies is dropped.
bool answer_stream(Loop& loop, StreamAsker& asker, StandInNames& names) {
  std::array<char, kQueryBuffer> chunk;
  const ssize_t count = ::recv(asker.socket.get(), chunk.data(), chunk.size(), 0);
  if (count <= 0) return count < 0 && errno == EAGAIN;
  asker.unanswered.append(chunk.data(), count);
  loop.revisit(asker.socket.get());
  for (;;) {
    ByteReader reader{asker.unanswered};
    const std::string_view query = reader.counted(2);
    if (reader.has_overrun()) return true;
    const auto reply = answer_dns(query, names);
    if (!reply || !write_all(asker.socket.get(), two_bytes(reply->size()) + *reply)) return false;
    asker.unanswered.erase(0, 2 + query.size());
  }
}

// Only the machine's own name stays. The others get stand-ins, so that two on one address can be told apart.
std::string sandbox_hosts() {
  utsname machine{};
  ::uname(&machine);
  return concat("127.0.0.1 localhost\n::1 localhost ip6-localhost ip6-loopback\n127.0.0.1 ",
                std::string_view{machine.nodename}, '\n');
}

// Other sources of hosts ask services that are not there, and some then end the search.
std::string sandbox_name_switch() {
  const std::string machines = read_file("/etc/nsswitch.conf").value_or("");
  std::string text = "hosts: files dns\n";
  for (const std::string_view line : split(machines, '\n'))
    if (!trim(line).starts_with("hosts")) text += concat(line, '\n');
  return text;
}

// These files are often links, into folders that the sandbox may or may not have.
std::string place_of(const std::string& path, const Strings& shown) {
  const auto link = read_link(path);
  if (!link) return path;
  const std::string target = absolute_path(parent_path(path), *link);
  return is_within_any(target, shown) ? real_path(path) : target;
}

}  // namespace

Status serve_names(Loop& loop, const SocketSource& inside, StandInNames& names) {
  TRY_ASSIGN(UniqueFd datagrams, inside(AF_INET, SOCK_DGRAM));
  TRY(bind_to(datagrams.get(), kNameServer));
  TRY_ASSIGN(UniqueFd streams, listen_at(inside, kNameServer));

  const int socket = datagrams.release();
  loop.watch(socket, [&loop, &names, socket] { answer_datagram(loop, socket, names); });
  loop.accept_from(streams.release(), [&loop, &names](UniqueFd connection) {
    const auto asker = std::make_shared<StreamAsker>(StreamAsker{std::move(connection)});
    loop.watch(asker->socket.get(), [&loop, &names, asker] {
      if (!answer_stream(loop, *asker, names)) loop.forget(asker->socket.get());
    });
  });
  return {};
}

std::vector<sandbox::StandInFile> resolver_files(const Strings& shown) {
  static const std::string hosts = sandbox_hosts();
  static const std::string name_switch = sandbox_name_switch();
  // With no search list, a short name arrives as it was written. The machine's list applies outside.
  return {{place_of("/etc/resolv.conf", shown), "nameserver 127.0.0.1\nsearch .\noptions ndots:0\n"},
          {place_of("/etc/hosts", shown), hosts},
          {place_of("/etc/nsswitch.conf", shown), name_switch}};
}

}  // namespace gatesh::egress
