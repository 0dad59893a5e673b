#include "sandbox/egress/tls_hello.h"

#include "base/byte_reader.h"
#include "sandbox/egress/address.h"

namespace gatesh::egress {
namespace {

constexpr char kChangeCipherRecord = 20;
constexpr char kHandshakeRecord = 22;
constexpr char kMajorVersion = 3;
constexpr size_t kClientHello = 1;
constexpr size_t kServerNameExtension = 0;

// Servers differ on which of two names counts, so only a list of exactly one will do.
std::optional<std::string> only_name_in(std::string_view extension) {
  ByteReader outer{extension};
  ByteReader list{outer.counted(2)};
  const size_t type = list.number(1);
  const std::string_view name = list.counted(2);
  if (type != 0 || outer.left() != 0 || list.left() != 0) return std::nullopt;
  if (const auto address = Address::parse(name)) return address->text();
  return clean_host_name(name);
}

Hello read_client_hello(ByteReader body) {
  body.take(2 + 32);  // version and random
  body.counted(1);    // session
  body.counted(2);    // ciphers
  body.counted(1);    // compression
  ByteReader extensions{body.left() == 0 ? "" : body.counted(2)};
  Hello hello{Hello::Kind::complete};
  while (extensions.left() != 0) {
    const size_t type = extensions.number(2);
    const std::string_view extension = extensions.counted(2);
    if (type != kServerNameExtension) continue;
    auto name = only_name_in(extension);
    if (!name || !hello.server_name.empty()) return {Hello::Kind::malformed};
    hello.server_name = *std::move(name);
  }
  if (body.has_overrun() || body.left() != 0 || extensions.has_overrun()) return {Hello::Kind::malformed};
  return hello;
}

}  // namespace

Hello read_hello(std::string_view bytes) {
  // Servers skip some other records before a hello, so those count as TLS too.
  if ((!bytes.empty() && (bytes[0] < kChangeCipherRecord || bytes[0] > kHandshakeRecord)) ||
      (bytes.size() > 1 && bytes[1] != kMajorVersion))
    return {Hello::Kind::not_tls};
  std::string handshake;
  for (ByteReader records{bytes.substr(0, kLongestHello)};;) {
    const size_t type = records.number(1);
    records.take(2);
    handshake += records.counted(2);
    if (records.has_overrun())
      return {bytes.size() < kLongestHello ? Hello::Kind::incomplete : Hello::Kind::malformed};
    ByteReader message{handshake};
    if (type != kHandshakeRecord || message.number(1) != kClientHello) return {Hello::Kind::malformed};
    const std::string_view body = message.counted(3);
    if (!message.has_overrun()) return read_client_hello(ByteReader{body});
  }
}

}  // namespace gatesh::egress
