#include "sandbox/egress/policy.h"

#include <gtest/gtest.h>

#include "sandbox/egress/lookup.h"
#include "sandbox/egress/proxy.h"
#include "sandbox/egress/traffic_log.h"

namespace gatesh::egress {
namespace {

using Outcome = Traffic::Outcome;

Target target_of(const char* name, const char* address, uint16_t port) {
  return {name, Address::parse(address), port};
}

Outcome ruling(const HostPolicy& policy, const Target& target) {
  return policy.objection_to(target).value_or(HostObjection{Outcome::reached}).outcome;
}

TEST(AddressScope, SeesThroughEverySpelling) {
  const std::pair<AddressScope, const char*> rows[] = {
      {AddressScope::this_machine,
       "127.0.0.1 127.255.0.9 0.0.0.0 0.1.2.3 169.254.169.254 100.100.100.200 :: ::1 fe80::1 febf::1 "
       "fd00:ec2::254 "
       "::ffff:127.0.0.1 ::ffff:a9fe:a9fe ::127.0.0.1 64:ff9b::7f00:1 2002:a9fe:a9fe::"},
      {AddressScope::private_network,
       "10.0.0.1 172.16.0.0 172.31.255.255 192.168.1.1 100.64.0.1 100.127.255.255 192.0.0.8 224.0.0.1 "
       "255.255.255.255 fc00::1 fd12::1 fec0::1 ff02::1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:c0a8:101::"},
      {AddressScope::internet,
       "9.255.255.255 11.0.0.0 172.15.255.255 172.32.0.0 100.128.0.0 169.253.0.1 192.0.2.1 198.18.0.1 "
       "2001:db8::1 ::ffff:203.0.113.1 64:ff9b::cb00:7101"}};
  for (const auto& [scope, addresses] : rows)
    for (const std::string_view text : split(addresses, ' ')) {
      const auto address = Address::parse(text);
      EXPECT_TRUE(address && scope_of(*address) == scope) << text;
    }
}

TEST(HostPolicy, RulesOnNamesPortsAndRanges) {
  const HostPolicy policy{{"api.test", "*.cdn.test:443", "10.1.0.0/17", "[2001:db8::/32]:22",
                           "localhost:5432", "*:8443", "unix:/run/a"},
                          {"bad.cdn.test", "10.1.2.3", "api.test:25"}};
  const std::pair<Target, Outcome> rows[] = {
      {target_of("api.test", "", 80), Outcome::reached},
      {target_of("api.test", "192.168.0.1", 80), Outcome::reached},
      {target_of("api.test", "10.1.2.3", 80), Outcome::denied},
      {target_of("api.test", "", 25), Outcome::denied},
      {target_of("x.api.test", "", 80), Outcome::unlisted},
      {target_of("api.test.other.test", "", 80), Outcome::unlisted},
      {target_of("a.b.cdn.test", "", 443), Outcome::reached},
      {target_of("a.cdn.test", "", 80), Outcome::unlisted},
      {target_of("cdn.test", "", 443), Outcome::unlisted},
      {target_of("notcdn.test", "", 443), Outcome::unlisted},
      {target_of("bad.cdn.test", "", 443), Outcome::denied},
      {target_of("", "10.1.127.255", 1), Outcome::reached},
      {target_of("", "10.1.128.0", 1), Outcome::unlisted},
      {target_of("", "::ffff:10.1.2.3", 1), Outcome::denied},
      {target_of("", "2001:db8:1::1", 22), Outcome::reached},
      {target_of("", "2001:db9::1", 22), Outcome::unlisted},
      {target_of("", "::1", 5432), Outcome::reached},
      {target_of("", "127.0.0.1", 5433), Outcome::unlisted},
      {target_of("any.test", "192.168.0.1", 8443), Outcome::reached},
      {target_of("any.test", "127.0.0.1", 8443), Outcome::private_address},
      {target_of("", "169.254.169.254", 8443), Outcome::private_address},
      {target_of("unix", "", 80), Outcome::unlisted},
  };
  for (const auto& [target, outcome] : rows)
    EXPECT_EQ(ruling(policy, target), outcome)
        << target.name << ' ' << target.address.value_or(Address{}).text() << ' ' << target.port;
}

TEST(HostPolicy, GrowsAndKeepsSpelledOutNamesPublic) {
  HostPolicy policy{{}, {"denied.test"}};
  EXPECT_EQ(ruling(policy, target_of("spelled.test", "", 443)), Outcome::unlisted);
  policy.grant(std::vector<HostGrant>{
      {"spelled.test", 443}, {"remote.test", 0, true}, {"denied.test"}, {"::1", 80}, {"localhost", 81}});
  EXPECT_EQ(ruling(policy, target_of("spelled.test", "203.0.113.1", 443)), Outcome::reached);
  EXPECT_EQ(ruling(policy, target_of("spelled.test", "10.0.0.1", 443)), Outcome::private_address);
  EXPECT_EQ(ruling(policy, target_of("spelled.test", "", 22)), Outcome::unlisted);
  EXPECT_EQ(ruling(policy, target_of("remote.test", "10.0.0.1", 22)), Outcome::reached);
  EXPECT_EQ(ruling(policy, target_of("denied.test", "", 22)), Outcome::denied);
  EXPECT_EQ(ruling(policy, target_of("", "::1", 80)), Outcome::private_address);
  EXPECT_EQ(ruling(policy, target_of("", "127.0.0.1", 81)), Outcome::private_address);
}

TEST(HostPolicy, AdmitsHandshakesForOpenHostsOnly) {
  const HostPolicy policy{{"a.test", "b.test", "10.0.0.1"}, {"denied.test"}};
  const Target named = target_of("a.test", "", 443);
  const Target literal = target_of("", "10.0.0.1", 443);
  for (const char* name : {"", "a.test", "b.test"}) EXPECT_TRUE(policy.admits_handshake(named, name)) << name;
  EXPECT_FALSE(policy.admits_handshake(named, "c.test"));
  EXPECT_TRUE(policy.admits_handshake(literal, "c.test"));
  EXPECT_FALSE(policy.admits_handshake(literal, "denied.test"));
}

TEST(HostsFile, IsReadAsPeopleWriteIt) {
  const std::string_view hosts =
      "# 10.0.0.9 db\r\n10.0.0.1\tDB  db.test\r\n\n::1 db # cache\nnonsense db\n10.0.0.2 db2";
  EXPECT_EQ(addresses_in_hosts(hosts, "db"), (Addresses{Address::v4(10, 0, 0, 1), kLoopback6}));
  EXPECT_EQ(addresses_in_hosts(hosts, "db.test"), Addresses{Address::v4(10, 0, 0, 1)});
  EXPECT_TRUE(addresses_in_hosts(hosts, "cache").empty());
}

TEST(ProxySettings, ChooseByPortAndHonourExceptions) {
  const auto settings =
      ProxySettings::from({{"http_proxy=plain", "HTTPS_PROXY=ignored", "https_proxy=secure",
                            "NO_PROXY=Corp.test, .dot.test *.star.test,port.test:443,10.0.0.0/8"}});
  const std::pair<Target, std::string_view> rows[] = {
      {target_of("a.test", "", 80), "plain"},       {target_of("a.test", "", 443), "secure"},
      {target_of("corp.test", "", 443), ""},        {target_of("x.corp.test", "", 443), ""},
      {target_of("xcorp.test", "", 443), "secure"}, {target_of("x.dot.test", "", 80), ""},
      {target_of("x.star.test", "", 80), ""},       {target_of("port.test", "", 443), ""},
      {target_of("port.test", "", 80), "plain"},    {target_of("", "10.2.3.4", 80), ""},
      {target_of("", "127.0.0.1", 80), ""}};
  for (const auto& [target, url] : rows) EXPECT_EQ(settings.url_for(target), url) << target.name;
}

TEST(Proxy, ParsesUrlsWithoutQuotingThem) {
  const auto proxy = Proxy::parse("SOCKS5H://me:a%3A@b%21@[::1]:9/");
  ASSERT_TRUE(proxy);
  EXPECT_EQ(concat(proxy->user, ' ', proxy->password, ' ', proxy->host, ' ', proxy->port), "me a:@b! ::1 9");
  EXPECT_EQ(proxy->kind, Proxy::Kind::socks);
  for (const char* url : {"ftp://me:word@a.test", "http://me:word@a.test:99999", "http://me:word@"}) {
    const auto refused = Proxy::parse(url);
    ASSERT_FALSE(refused) << url;
    EXPECT_FALSE(contains(refused.error().text(), "word"));
  }
}

TEST(TrafficLog, ReportsEachThingOnceAndStaysSmall) {
  TrafficLog traffic_log;
  const auto counters = traffic_log.count({.host = "a.test", .port = 80, .connections = 1});
  EXPECT_EQ(traffic_log.take_news().size(), 1U);
  EXPECT_TRUE(traffic_log.take_news().empty());
  counters->sent += 7;
  EXPECT_EQ(traffic_log.take_news(), (std::vector<Traffic>{{.host = "a.test", .port = 80, .sent = 7}}));
  for (uint16_t port = 1; port <= 3000; ++port)
    traffic_log.count({.host = "b.test", .port = port, .connections = 1});
  const std::vector<Traffic> news = traffic_log.take_news();
  EXPECT_EQ(news.size(), TrafficLog::kMostEntries);
  EXPECT_EQ(news.back(), (Traffic{.host = "*", .connections = 2001}));
}

}  // namespace
}  // namespace gatesh::egress
