// The first bytes of a connection, as the relay reads them for a TLS hello.
#include "base/byte_reader.h"
#include "sandbox/egress/address.h"
#include "sandbox/egress/tls_hello.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

using egress::Hello;

std::string after_length(std::string_view bytes) { return concat(two_bytes(bytes.size()), bytes); }

std::string client_hello(std::string_view name, size_t record_size) {
  const std::string extensions = concat(two_bytes(43), after_length("\2\3\4"), two_bytes(0),
                                        after_length(after_length('\0' + after_length(name))));
  const std::string body = concat("\3\3", std::string(32, 'r'), "\1s", after_length("\x13\1"), '\1', '\0',
                                  name.empty() ? "" : after_length(extensions));
  const std::string message = concat('\1', '\0', after_length(body));
  std::string records;
  for (size_t at = 0; at < message.size(); at += record_size)
    records += "\x16\3\1" + after_length(message.substr(at, record_size));
  return records;
}

Strings tls_seeds() {
  return {client_hello("example.com", 512),
          client_hello("Api.Example.COM.", 20),
          client_hello("192.0.2.1", 512),
          client_hello("2001:db8::1", 512),
          client_hello("", 512),
          "GET / HTTP/1.1\r\n\r\n"};
}

void read_first_bytes(std::string_view bytes) {
  const Hello whole = egress::read_hello(bytes);
  REQUIRE(whole.kind != Hello::Kind::incomplete || bytes.size() < egress::kLongestHello);
  // The policy compares the name as it is.
  const std::string& name = whole.server_name;
  const auto address = egress::Address::parse(name);
  REQUIRE(name.empty() || name == (address ? address->text() : egress::clean_host_name(name)));
  // The relay acts on the first answer that it gets, so later bytes must not change it.
  const Hello early = egress::read_hello(bytes.substr(0, bytes.size() / 2));
  REQUIRE(early.kind == Hello::Kind::incomplete || (early.kind == whole.kind && early.server_name == name));
}

}  // namespace

Target tls_target() { return {tls_seeds, read_first_bytes, 10'000}; }

}  // namespace gatesh::fuzz
