#include "runner/records/audit/skim.h"

#include <charconv>
#include <cstring>

namespace gatesh {
namespace {

// Takes `key`, which must come next, and then a string with no escape in it.
bool take_plain_field(std::string_view& rest, std::string_view key, std::string& value) {
  if (!rest.starts_with(key)) return false;
  const size_t end = rest.find('"', key.size());
  if (end == std::string_view::npos) return false;
  value = rest.substr(key.size(), end - key.size());
  rest.remove_prefix(end + 1);
  return value.find('\\') == std::string::npos;
}

}  // namespace

std::optional<std::string_view> text_after(std::string_view line, std::string_view part) {
  const auto* found = static_cast<const char*>(::memmem(line.data(), line.size(), part.data(), part.size()));
  if (!found) return std::nullopt;
  return line.substr(found - line.data() + part.size());
}

bool skim_audit_line(std::string_view line, AuditRecord& record) {
  static_assert(kAuditFormatVersion == 1);
  std::string time;
  std::string folder;
  if (!line.ends_with(R"("network":[]})") || !take_plain_field(line, R"({"version":1,"id":")", record.id) ||
      !take_plain_field(line, R"(,"time":")", time) ||
      !take_plain_field(line, R"(,"workspace":")", record.workspace) ||
      !take_plain_field(line, R"(,"folder":")", folder) ||
      !take_plain_field(line, R"(,"conversation":")", record.conversation))
    return false;
  const auto allowed = text_after(line, R"("verdict":"allow")");
  if (!allowed) return false;
  const std::string_view ending = text_after(*allowed, R"("exit_status":)").value_or("");
  const auto parsed_time = parse_audit_time(time);
  int status = 0;
  if (!parsed_time || text_after(*allowed, R"("block":)") || text_after(*allowed, R"("outward":)") ||
      std::from_chars(ending.begin(), ending.end(), status).ec != std::errc{})
    return false;
  record.time = *parsed_time;
  record.verdict = Decision::allow;
  record.exit_status = status;
  return true;
}

}  // namespace gatesh
