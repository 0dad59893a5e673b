#include "base/url.h"

#include <curl/curl.h>
#include <gtest/gtest.h>

#include <memory>
#include <random>

#include "base/process.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {
namespace {

std::string summary(const Url& url) {
  return concat(url.scheme, ' ', url.host, ' ', url.port, ' ', url.path);
}

// Empty if curl refuses the URL.
std::string host_by_curl(const std::string& url) {
  const std::unique_ptr<CURLU, decltype(&::curl_url_cleanup)> parsed{::curl_url(), ::curl_url_cleanup};
  char* found = nullptr;
  if (::curl_url_set(parsed.get(), CURLUPART_URL, url.c_str(), 0) != CURLUE_OK ||
      ::curl_url_get(parsed.get(), CURLUPART_HOST, &found, 0) != CURLUE_OK)
    return {};
  std::string host = to_lower(found);
  ::curl_free(found);
  std::erase_if(host, [](char letter) { return letter == '[' || letter == ']'; });
  if (host.ends_with('.')) host.pop_back();
  return host;
}

// With this flag, git prints how it reads the address and connects to nothing.
std::string told_by_git(const std::string& address, const Scratch& repository) {
  const auto output = run_helper({.program = "/usr/bin/git",
                                  .arguments = {"fetch-pack", "--diag-url", address},
                                  .folder = repository.root()});
  return output ? output->text : "";
}

TEST(Url, IsReadAsPeopleWriteIt) {
  const std::pair<const char*, const char*> rows[] = {
      {"HTTPS://dev:p@ss@Shop.Test.:8443/a b?q#f", "https shop.test 8443 /a b"},
      {"shop.test:8080/a", " shop.test 8080 /a"},
      {"dev@shop.test:srv/app", " shop.test 0 srv/app"},
      {"postgres://[::1]:5433/shop", "postgres ::1 5433 /shop"},
      {"postgres:///shop", "postgres  0 /shop"},
      {"jdbc:mysql://db.test/shop", "jdbc:mysql db.test 0 /shop"},
      {"s3://My_Bucket/key", "s3 my_bucket 0 /key"},
      {"https://$HOST/{a,b}", "https $host 443 /{a,b}"},
      {"http://0xa9fe0001/", "http 169.254.0.1 80 /"},
      {"http://CORP\\dev:word@shop.test/", "http shop.test 80 /"},
      {"http://a.test\\@localhost/", "http a.test\\ 80 /"},
      {"", "  0 "},
  };
  for (const auto& [text, parts] : rows) EXPECT_EQ(summary(parse_address(text)), parts) << text;
}

TEST(Url, HasTheHostThatCurlFinds) {
  const std::vector<Strings> parts = {
      {"http://", "HTTPS://", "http:/", "https:///", "ftp://"},
      {"", "", "dev@", "dev:a.test@", "a.test:80@", "a.test#@", "a.test?@", "a.test/@", "a.test;@", "@"},
      {"b.test", "B.Test.", "%62.test", "b%2Etest", "127.1", "0x7f.0.0.1", "2130706433", "[::1]", "b_c"},
      {"", ":", ":8080"},
      {"", "/", "/x@c.test", "?x=@c.test", "#@c.test", "/http://c.test/"}};
  std::mt19937 random{1};  // NOLINT(cert-msc32-c,cert-msc51-cpp): the same cases each time
  int compared = 0;
  for (int round = 0; round < 5000; ++round) {
    std::string url;
    for (const Strings& choices : parts) url += choices[random() % choices.size()];
    const std::string host = host_by_curl(url);
    if (host.empty()) continue;
    ++compared;
    ASSERT_EQ(parse_address(url).host, host) << url;
  }
  EXPECT_GT(compared, 3000);
}

TEST(Url, HasTheHostThatGitFinds) {
  const Scratch repository;
  repository.shell("git init -q");
  for (const std::string address :
       {"git@a.test:acme/shop.git", "a.test:22/shop", "a.test:x@b.test:shop", "a.test:x@b.test/shop",
        "a.test#@b.test:shop", "ssh://a.test#@b.test/shop", "ssh://a.test?@b.test/shop",
        "ssh://a.test%2F@b.test/shop", "ssh://git@a.test:2222/shop", "git+ssh://a.test/~dev/shop"}) {
    const std::string told = told_by_git(address, repository);
    const size_t start = told.find("userandhost=");
    ASSERT_NE(start, std::string::npos) << address;
    std::string host = told.substr(start + 12, told.find('\n', start) - start - 12);
    EXPECT_EQ(parse_remote_path(address)->host, host.erase(0, host.rfind('@') + 1)) << address;
  }
  for (const char* path : {"shop", "./a:b", "/srv/a:b", "file:///srv/shop", ":shop"})
    EXPECT_FALSE(parse_remote_path(path)) << path;
  EXPECT_EQ(parse_remote_path("git@[::1]:shop")->host, "::1");
}

TEST(Url, LosesItsUserAndNothingElse) {
  EXPECT_EQ(without_user("a=https://dev:p@ss@a.test/x@y b=ssh://git@b.test\nc=dev@c.test"),
            "a=https://a.test/x@y b=ssh://b.test\nc=dev@c.test");
}

}  // namespace
}  // namespace gatesh
