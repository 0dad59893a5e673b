#include "sandbox/egress/dns.h"

#include <arpa/nameser.h>
#include <sys/socket.h>

#include "base/byte_reader.h"
#include "base/text.h"

namespace gatesh::egress {
namespace {

constexpr size_t kIsReply = 0x8000;
constexpr size_t kOperation = 0x7800;
constexpr size_t kRecursionDesired = 0x0100;
constexpr size_t kAuthoritativeAndRecursive = 0x0480;
constexpr size_t kPointerToQuestion = 0xc000 | NS_HFIXEDSZ;
constexpr size_t kSecondsToLive = 60;

struct DnsQuestion {
  std::string_view bytes;
  std::optional<std::string> name;  // nothing if no host could be called that
  size_t type = 0;
  size_t family = 0;  // DNS calls it the class
};

std::optional<DnsQuestion> read_question(std::string_view bytes) {
  ByteReader reader{bytes};
  std::string name;
  bool has_dot_in_label = false;
  for (size_t length = 0; (length = reader.number(1)) != 0;) {
    // Longer would be a pointer, and a first question has nothing to point back to.
    if (length > NS_MAXLABEL || name.size() + length + 2 > NS_MAXCDNAME) return std::nullopt;
    const std::string_view label = reader.take(length);
    has_dot_in_label |= contains(label, ".");
    name += concat(label, '.');
  }
  DnsQuestion question{.name = has_dot_in_label ? std::nullopt : clean_host_name(name),
                       .type = reader.number(2),
                       .family = reader.number(2)};
  if (reader.has_overrun()) return std::nullopt;
  question.bytes = bytes.substr(0, bytes.size() - reader.left());
  return question;
}

std::string address_record(const Address& address) {
  const std::string bytes{address.bytes.end() - (address.is_v4() ? NS_INADDRSZ : NS_IN6ADDRSZ),
                          address.bytes.end()};
  return concat(two_bytes(kPointerToQuestion), two_bytes(address.is_v4() ? ns_t_a : ns_t_aaaa),
                two_bytes(ns_c_in), two_bytes(0), two_bytes(kSecondsToLive), two_bytes(bytes.size()), bytes);
}

bool is_under(const std::string& name, std::string_view domain) {
  return name == domain || name.ends_with(concat('.', domain));
}

}  // namespace

std::optional<std::string> answer_dns(std::string_view query, StandInNames& names) {
  ByteReader header{query};
  const std::string_view id = header.take(2);
  const size_t flags = header.number(2);
  const size_t questions = header.number(2);
  header.take(6);
  if (header.has_overrun() || flags & kIsReply) return std::nullopt;

  const auto question = questions == 1 ? read_question(query.substr(NS_HFIXEDSZ)) : std::nullopt;
  const auto reply = [&](ns_rcode code, const std::string& record = "") {
    return concat(
        id,
        two_bytes(kIsReply | kAuthoritativeAndRecursive | (flags & (kOperation | kRecursionDesired)) | code),
        two_bytes(question ? 1 : 0), two_bytes(record.empty() ? 0 : 1), two_bytes(0), two_bytes(0),
        question ? question->bytes : "", record);
  };
  if (flags & kOperation) return reply(ns_r_notimpl);
  if (!question) return reply(ns_r_formerr);
  // Test suites count on names under .invalid not resolving.
  if (!question->name || is_under(*question->name, "invalid") || is_under(*question->name, "in-addr.arpa") ||
      is_under(*question->name, "ip6.arpa"))
    return reply(ns_r_nxdomain);
  if (question->family != ns_c_in || (question->type != ns_t_a && question->type != ns_t_aaaa))
    return reply(ns_r_noerror);

  const bool wants_v4 = question->type == ns_t_a;
  if (is_under(*question->name, "localhost"))
    return reply(ns_r_noerror, address_record(wants_v4 ? kLoopback4 : kLoopback6));
  const auto address = names.address_of(*question->name, wants_v4 ? AF_INET : AF_INET6);
  return address ? reply(ns_r_noerror, address_record(*address)) : reply(ns_r_servfail);
}

}  // namespace gatesh::egress
