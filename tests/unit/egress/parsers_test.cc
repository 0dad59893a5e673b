#include <gtest/gtest.h>
#include <sys/socket.h>

#include "base/byte_reader.h"
#include "base/text.h"
#include "sandbox/egress/dns.h"
#include "sandbox/egress/tls_hello.h"

namespace gatesh::egress {
namespace {

using namespace std::string_literals;

std::string with_count(const std::string& bytes) { return two_bytes(bytes.size()) + bytes; }
std::string name_entry(const std::string& name) { return '\0' + with_count(name); }
std::string name_extension(const std::string& entries) {
  return two_bytes(0) + with_count(with_count(entries));
}

std::string hello_with(const std::string& extensions, size_t record_size = 16384) {
  const std::string body =
      "\3\3" + std::string(32, 'r') + '\0' + with_count("ab") + "\1\0"s + with_count(extensions);
  const std::string message = "\1\0"s + with_count(body);
  std::string records;
  for (size_t at = 0; at < message.size(); at += record_size)
    records += "\x16\3\1" + with_count(message.substr(at, record_size));
  return records;
}

TEST(TlsHello, FindsTheNameHoweverItIsSplit) {
  for (const size_t record_size : {1, 3, 40, 16384}) {
    const std::string hello =
        hello_with(two_bytes(21) + with_count("pad") + name_extension(name_entry("API.test.")), record_size);
    for (size_t size = 0; size < hello.size(); ++size)
      ASSERT_EQ(read_hello(hello.substr(0, size)).kind, Hello::Kind::incomplete)
          << record_size << ' ' << size;
    EXPECT_EQ(read_hello(hello + "early data").server_name, "api.test");
  }
}

TEST(TlsHello, RefusesWhatServersCouldReadDifferently) {
  const std::string one = name_extension(name_entry("a.test"));
  const std::pair<std::string, Hello::Kind> rows[] = {
      {hello_with(""), Hello::Kind::complete},
      {"GET / HTTP/1.1", Hello::Kind::not_tls},
      {"\x16\0\0\1"s, Hello::Kind::not_tls},
      {hello_with(one + one), Hello::Kind::malformed},
      {hello_with(name_extension(name_entry("a.test") + name_entry("b.test"))), Hello::Kind::malformed},
      {hello_with(name_extension(name_entry("a.test\0.b.test"s))), Hello::Kind::malformed},
      {hello_with(one + "\0"s), Hello::Kind::malformed},
      {"\x15\3\1" + with_count("\1\x5a") + hello_with(one), Hello::Kind::malformed},
      {"\x16\3\1\0\0"s + hello_with(one), Hello::Kind::malformed},
      {hello_with(two_bytes(21) + with_count(std::string(20000, 'p')), 1), Hello::Kind::malformed},
  };
  for (const auto& [bytes, kind] : rows)
    EXPECT_EQ(read_hello(bytes).kind, kind) << printable(bytes.substr(0, 80));
}

std::string dns_query(std::string_view name, size_t type) {
  std::string query = "id\1\0\0\1\0\0\0\0\0\0"s;
  for (const std::string_view label : split(name, '.'))
    query += concat(static_cast<char>(label.size()), label);
  return query + '\0' + two_bytes(type) + two_bytes(1);
}

TEST(Dns, AnswersWithoutLookingAnythingUp) {
  const struct {
    std::string query;
    int code;
    std::string address;
  } rows[] = {
      {dns_query("api.test", 1), 0, "\xc6\x13\0\2"s},
      {dns_query("other.test", 1), 0, "\xc6\x13\0\3"s},
      {dns_query("API.Test", 1), 0, "\xc6\x13\0\2"s},
      {dns_query("api.test", 28), 0, "\xfdgates\0\0\0\0\0\0\0\0\0\2"s},
      {dns_query("app.localhost", 1), 0, "\x7f\0\0\1"s},
      {dns_query("api.test", 16), 0, ""},
      {dns_query("nothing.invalid", 1), 3, ""},
      {dns_query("1.0.0.10.in-addr.arpa", 12), 3, ""},
      {dns_query("-flag.test", 1), 3, ""},
      {dns_query("a b.test", 1), 3, ""},
      {dns_query("api.test", 1).substr(0, 20), 1, ""},
      {dns_query(std::string(64, 'a'), 1), 1, ""},
  };
  StandInNames names;
  for (const auto& [query, code, address] : rows) {
    const std::string reply = answer_dns(query, names).value_or("");
    ASSERT_TRUE(reply.starts_with("id")) << printable(query);
    EXPECT_EQ(reply.at(3) & 15, code) << printable(query);
    EXPECT_EQ(reply.at(7), address.empty() ? 0 : 1) << printable(query);
    EXPECT_TRUE(reply.ends_with(address)) << printable(query);
    EXPECT_FALSE(answer_dns(reply, names));
  }
  EXPECT_EQ(names.name_at(Address::v4(198, 19, 0, 3)), "other.test");
  for (const uint8_t last : {0, 1, 4}) EXPECT_FALSE(names.name_at(Address::v4(198, 19, 0, last)));
}

TEST(StandInNames, AFloodOfNamesDoesNotMoveOneInUse) {
  StandInNames names;
  const Address kept = names.address_of("kept.test", AF_INET).value_or(Address{});
  names.keep("kept.test");
  for (int number = 0; number < 132'000; ++number)
    ASSERT_TRUE(names.address_of(concat('n', number), AF_INET));
  EXPECT_EQ(names.name_at(kept), "kept.test");
}

}  // namespace
}  // namespace gatesh::egress
