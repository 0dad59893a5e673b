#include "base/secrets/shapes.h"

#include <array>
#include <cstdint>
#include <functional>

#include "base/text.h"
#include "base/url.h"

namespace gatesh::secrets {
namespace {

struct KeyFormat {
  std::string_view prefix;
  size_t least;  // bytes after the prefix
  std::string_view kind;
  std::string_view punctuation = "";  // what they may hold besides letters and digits
};

constexpr auto kKeyFormats = std::to_array<KeyFormat>({
    {"AKIA", 16, "AWS access key"},
    {"ASIA", 16, "AWS access key"},
    {"ghp_", 20, "GitHub token"},
    {"gho_", 20, "GitHub token"},
    {"ghu_", 20, "GitHub token"},
    {"ghs_", 20, "GitHub token"},
    {"ghr_", 20, "GitHub token"},
    {"github_pat_", 22, "GitHub token", "_"},
    {"glpat-", 20, "GitLab token", "_-"},
    {"glrt-", 20, "GitLab token", "_-"},
    {"gldt-", 20, "GitLab token", "_-"},
    {"sk-ant-", 20, "Anthropic key", "_-"},
    {"sk-proj-", 20, "OpenAI key", "_-"},
    {"sk-svcacct-", 20, "OpenAI key", "_-"},
    {"sk-or-", 20, "OpenRouter key", "-"},
    {"sk-live-", 16, "API key", "_-"},
    {"sk-", 20, "API key"},
    {"sk_live_", 16, "Stripe key"},
    {"rk_live_", 16, "Stripe key"},
    {"sk_test_", 24, "Stripe key"},
    {"whsec_", 24, "webhook signing secret", "+/="},
    {"xoxb-", 20, "Slack token", "-"},
    {"xoxp-", 20, "Slack token", "-"},
    {"xoxa-", 20, "Slack token", "-"},
    {"xoxs-", 20, "Slack token", "-"},
    {"xapp-", 20, "Slack token", "-"},
    {"hooks.slack.com/services/", 30, "Slack webhook", "/"},
    {"discord.com/api/webhooks/", 40, "Discord webhook", "/_-"},
    {"AIza", 35, "Google API key", "_-"},
    {"ya29.", 30, "Google access token", "_-."},
    {"GOCSPX-", 20, "Google client secret", "_-"},
    {"npm_", 36, "npm token"},
    {"pypi-AgE", 40, "PyPI token", "_-"},
    {"rubygems_", 40, "RubyGems key"},
    {"dckr_pat_", 20, "Docker token", "_-"},
    {"hf_", 30, "Hugging Face token"},
    {"gsk_", 40, "Groq key"},
    {"xai-", 40, "xAI key"},
    {"r8_", 35, "Replicate token"},
    {"SG.", 50, "SendGrid key", "_-."},
    {"dop_v1_", 40, "DigitalOcean token"},
    {"dapi", 32, "Databricks token"},
    {"hvs.", 24, "Vault token", "_-"},
    {"shpat_", 32, "Shopify token"},
    {"shpss_", 32, "Shopify token"},
    {"sbp_", 40, "Supabase token"},
    {"lin_api_", 30, "Linear key"},
    {"glsa_", 30, "Grafana token", "_"},
    {"sntrys_", 40, "Sentry token", "+/=_"},
    {"tskey-", 24, "Tailscale key", "-"},
    {"ATATT", 40, "Atlassian token", "_-="},
    {"AGE-SECRET-KEY-1", 50, "age key"},
    {"eyJ", 60, "web token", "_-."},
});

// For each first byte, a bit for each second byte that some prefix has. It rules out nearly every word.
constexpr auto kKeyOpenings = [] {
  std::array<uint64_t, 256> openings{};
  for (const KeyFormat& format : kKeyFormats)
    openings[static_cast<uint8_t>(format.prefix[0])] |= 1ULL << (format.prefix[1] & 63);
  return openings;
}();

struct KeyStart {
  const KeyFormat* format = nullptr;
  size_t length = 0;
};

// Names such as `hf_hub_download` have the prefix and the length, but not this mixture.
bool looks_issued(std::string_view body) {
  return std::ranges::any_of(body, is_digit) || std::ranges::count_if(body, is_upper) * 4 >= std::ssize(body);
}

KeyStart key_at_start(std::string_view text) {
  if (text.size() < 2 || !(kKeyOpenings[static_cast<uint8_t>(text[0])] >> (text[1] & 63) & 1)) return {};
  for (const KeyFormat& format : kKeyFormats) {
    if (text.size() < format.least || text[0] != format.prefix[0] || !text.starts_with(format.prefix))
      continue;
    const size_t end = skip_while(text, format.prefix.size(), [&format](char c) {
      return is_letter(c) || is_digit(c) || has(format.punctuation, c);
    });
    if (end >= format.prefix.size() + format.least) return {&format, end};
  }
  return {};
}

bool is_whole_key(std::string_view key, const KeyFormat& format) {
  const std::string_view body = key.substr(format.prefix.size());
  if (format.prefix == "eyJ") return std::ranges::count(body, '.') >= 2;
  if (format.kind == "AWS access key") return body.size() <= 20 && std::ranges::none_of(body, is_lower);
  return looks_issued(body);
}

// Only what chance would not put in a real key.
bool is_sample_key(std::string_view key) {
  const std::string lower = to_lower(key);
  return std::ranges::any_of(
      std::array{"example", "xxxxxx", "00000000000000", "placeholder", "your-", "your_", "redacted"},
      [&lower](std::string_view mark) { return contains(lower, mark); });
}

}  // namespace

bool is_reference(std::string_view value) {
  if (value.empty() || value.starts_with(kMaskedSecret)) return true;
  // A password hash starts with a dollar too, but goes on with a digit.
  if (value[0] == '$') return value.size() <= 2 || !is_digit(value[1]);
  return has(std::string_view{"`<{"}, value[0]) || value.starts_with("#{") || value.starts_with("%(") ||
         value == "%s" || (value[0] == '%' && value.ends_with('%'));
}

bool is_placeholder(std::string_view value) {
  if (is_reference(value) || value.find_first_not_of(value[0]) == std::string_view::npos) return true;
  const std::string lower = to_lower(value);
  constexpr auto kMarks = std::to_array<std::string_view>(
      {"example",   "xxxx",      "****",     "...",     "placeholder", "your",  "changeme",
       "change-me", "change_me", "changeit", "replace", "redacted",    "dummy", "sample",
       "fake",      "insert",    "_here",    "-here",   "${",          "{{"});
  return std::ranges::any_of(kMarks, [&lower](std::string_view mark) { return contains(lower, mark); }) ||
         (lower.size() < 24 && (lower.starts_with("test") || lower.starts_with("mock"))) ||
         is_one_of(lower, {"password", "password123", "passwd", "pass", "pwd", "pw", "secret", "secret123",
                           "token", "mypassword", "mysecretpassword", "admin", "root", "guest", "postgres"});
}

bool starts_with_issued_key(std::string_view text) {
  const auto [format, length] = key_at_start(text);
  return format && is_whole_key(text.substr(0, length), *format);
}

void find_issued_keys(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found) {
  for (size_t at = 0; (at = skip_while(text, at, std::not_fn(is_letter))) < text.size();) {
    if (at > 0 && text[at - 1] == '\\' && is_one_of(text.substr(at, 1), {"n", "t"})) ++at;
    const auto [format, length] = key_at_start(text.substr(at));
    if (!format) {
      at = skip_while(text, at, [](char c) { return is_letter(c) || is_digit(c); });
      continue;
    }
    const std::string_view key = text.substr(at, length);
    if (is_whole_key(key, *format) && (purpose == Purpose::masking || !is_sample_key(key)))
      found.push_back({.kind = format->kind, .begin = at, .end = at + length, .has_known_shape = true});
    at += length;
  }
}

void find_private_keys(std::string_view text, std::vector<SecretFinding>& found) {
  constexpr std::string_view kOpening = "-----BEGIN ";
  constexpr std::string_view kDashes = "-----";
  const auto is_base64 = [](char c) {
    return is_letter(c) || is_digit(c) || c == '+' || c == '/' || c == '=';
  };
  for (size_t at = 0; (at = text.find(kOpening, at)) != std::string_view::npos;) {
    const size_t label = at + kOpening.size();
    at = text.find(kDashes, label);
    if (at == std::string_view::npos) return;
    if (!contains(text.substr(label, at - label), "PRIVATE KEY")) continue;
    // The key is the lines of base64 near the label. Code that only mentions the label has none.
    constexpr size_t kShortestLine = 16;
    constexpr size_t kLongestGap = 100;  // room for an encrypted key's headers
    const size_t body = at + kDashes.size();
    const std::string_view block = text.substr(0, text.find(kDashes, body));
    size_t end = body;
    for (at = body; at < block.size() && at <= end + kLongestGap;) {
      const size_t stop = skip_while(block, at, is_base64);
      const bool is_last = stop > at && end > body && block.size() < text.size() && block.size() - stop <= 2;
      if (is_last || (stop - at >= kShortestLine && looks_issued(block.substr(at, stop - at)))) end = stop;
      at = stop + 1;
    }
    if (end > body)
      found.push_back({.kind = "private key", .begin = body, .end = end, .has_known_shape = true});
    at = end;
  }
}

void find_url_passwords(std::string_view text, Purpose purpose, std::vector<SecretFinding>& found) {
  for (const std::string_view user : url_users_in(text)) {
    const size_t colon = user.find(':');
    if (colon == std::string_view::npos) continue;
    const auto at = static_cast<size_t>(user.data() - text.data());
    const std::string_view password = user.substr(colon + 1);
    const bool is_harmless = purpose == Purpose::masking
                                 ? is_reference(password)
                                 : is_placeholder(password) || password == user.substr(0, colon);
    if (!is_harmless)
      found.push_back({.kind = kUrlPassword, .begin = at + colon + 1, .end = at + user.size()});
  }
}

}  // namespace gatesh::secrets
