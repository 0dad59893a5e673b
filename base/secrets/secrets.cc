#include "base/secrets/secrets.h"

#include <cstring>
#include <utility>

#include "base/secrets/labelled.h"
#include "base/secrets/shapes.h"
#include "base/text.h"
#include "base/url.h"

namespace gatesh {
namespace {

std::vector<SecretFinding> scan_for_secrets(std::string_view text, secrets::Purpose purpose) {
  std::vector<SecretFinding> found;
  secrets::find_private_keys(text, found);
  secrets::find_issued_keys(text, purpose, found);
  secrets::find_url_passwords(text, purpose, found);
  secrets::find_labelled_values(text, purpose, found);
  return found;
}

// Joins findings that overlap; the one with a known shape names the whole.
std::vector<SecretFinding> without_overlaps(std::vector<SecretFinding> found) {
  std::ranges::stable_sort(found, {}, &SecretFinding::begin);
  std::vector<SecretFinding> joined;
  for (const SecretFinding& finding : found) {
    if (joined.empty() || finding.begin >= joined.back().end) {
      joined.push_back(finding);
      continue;
    }
    SecretFinding& last = joined.back();
    last.end = std::max(last.end, finding.end);
    if (finding.has_known_shape && !std::exchange(last.has_known_shape, true)) last.kind = finding.kind;
  }
  return joined;
}

std::string mask_found(std::vector<SecretFinding> found, std::string_view text,
                       std::span<const std::string> known_values) {
  constexpr size_t kShortestKnownValue = 6;
  for (const std::string& value : known_values) {
    if (value.size() < kShortestKnownValue) continue;
    for (size_t at = 0; at < text.size(); at += value.size()) {
      const void* hit = ::memmem(&text[at], text.size() - at, value.data(), value.size());
      if (!hit) break;
      at = static_cast<const char*>(hit) - text.data();
      found.push_back({.begin = at, .end = at + value.size()});
    }
  }
  std::string masked;
  size_t copied = 0;
  for (const SecretFinding& finding : without_overlaps(std::move(found))) {
    masked.append(text.substr(copied, finding.begin - copied)).append(kMaskedSecret);
    copied = finding.end;
  }
  return masked.append(text.substr(copied));
}

}  // namespace

std::vector<SecretFinding> find_secrets(std::string_view text) {
  auto found = without_overlaps(scan_for_secrets(text, secrets::Purpose::finding));
  size_t line = 1;
  size_t counted = 0;
  for (SecretFinding& finding : found) {
    line += std::ranges::count(text.substr(counted, finding.begin - counted), '\n');
    counted = finding.begin;
    finding.line = line;
  }
  return found;
}

std::string mask_secrets(std::string_view text, std::span<const std::string> known_values) {
  return mask_found(scan_for_secrets(text, secrets::Purpose::masking), text, known_values);
}

std::string mask_known_values(std::string_view text, std::span<const std::string> known_values) {
  return mask_found({}, text, known_values);
}

std::string mask_sure_secrets(std::string_view text, std::span<const std::string> known_values) {
  return mask_found(scan_for_secrets(text, secrets::Purpose::finding), text, known_values);
}

bool looks_secret(std::string_view name, std::string_view value) {
  if (value.empty()) return false;
  if (is_secret_name(name)) {
    // `GOOGLE_APPLICATION_CREDENTIALS` names a file. Base64 may start with a slash, but has no dot.
    const bool is_path = value.starts_with('/') && has(value, '.') && !contains(to_lower(name), "pass");
    return !is_path &&
           !is_one_of(to_lower(value), {"0", "1", "true", "false", "yes", "no", "on", "off", "none"});
  }
  if (secrets::starts_with_issued_key(value) || contains(value, "PRIVATE KEY-----")) return true;
  // Only a value with parts can hold one further in. This spares PATH and LS_COLORS the scan.
  const bool has_parts = holds_url(value) || contains(value, " ") || value.starts_with('{') ||
                         (contains(value, "=") && name != "LS_COLORS");
  if (!has_parts) return false;
  std::vector<SecretFinding> passwords;
  secrets::find_url_passwords(value, secrets::Purpose::masking, passwords);
  return !passwords.empty() || !find_secrets(value).empty();
}

}  // namespace gatesh
