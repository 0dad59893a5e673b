#include "runner/settings/sections.h"

#include <arpa/inet.h>

#include <array>
#include <cctype>
#include <charconv>

#include "base/gate/rule_syntax.h"
#include "base/paths.h"
#include "base/url.h"

namespace gatesh {
namespace {

struct Unit {
  std::string_view name;
  uint64_t size;
};

// A bare letter is binary, as for Docker and systemd.
constexpr auto kByteUnits = std::to_array<Unit>({
    {"", 1},
    {"b", 1},
    {"kb", 1'000},
    {"mb", 1'000'000},
    {"gb", 1'000'000'000},
    {"tb", 1'000'000'000'000},
    {"kib", 1ULL << 10},
    {"mib", 1ULL << 20},
    {"gib", 1ULL << 30},
    {"tib", 1ULL << 40},
    {"ki", 1ULL << 10},
    {"mi", 1ULL << 20},
    {"gi", 1ULL << 30},
    {"ti", 1ULL << 40},
    {"k", 1ULL << 10},
    {"m", 1ULL << 20},
    {"g", 1ULL << 30},
    {"t", 1ULL << 40},
});
constexpr auto kTimeUnits = std::to_array<Unit>({
    {"ms", 1},
    {"", 1'000},
    {"s", 1'000},
    {"sec", 1'000},
    {"second", 1'000},
    {"seconds", 1'000},
    {"m", 60'000},
    {"min", 60'000},
    {"minute", 60'000},
    {"minutes", 60'000},
    {"h", 3'600'000},
    {"hour", 3'600'000},
    {"hours", 3'600'000},
    {"d", 86'400'000},
});

Result<uint64_t> parse_quantity(const Setting& entry, std::span<const Unit> units, std::string_view example) {
  TRY_ASSIGN(const std::string written, entry.text());
  const std::string_view text = trim(written);
  double amount = 0;
  const auto [end, problem] = std::from_chars(text.begin(), text.end(), amount, std::chars_format::fixed);
  const auto unit = std::ranges::find(units, to_lower(trim({end, text.end()})), &Unit::name);
  const double total = unit == units.end() ? 0 : amount * static_cast<double>(unit->size);
  if (problem != std::errc{} || !(total >= 1 && total < 1e18))
    return entry.error(concat(quoted_excerpt(entry.key), " cannot be ", quoted_excerpt(written)),
                       concat("write an amount above zero, such as ", example));
  return static_cast<uint64_t>(total);
}

template <typename Parse>
Result<Strings> parse_each(const Setting& list, Parse parse) {
  TRY_ASSIGN(const auto items, list.list());
  Strings values;
  for (const Setting& item : items) {
    TRY_ASSIGN(std::string value, parse(item));
    if (!value.empty()) values.push_back(std::move(value));
  }
  return values;
}

bool is_number_within(std::string_view digits, unsigned least, unsigned most) {
  unsigned number = 0;
  const auto [end, problem] = std::from_chars(digits.begin(), digits.end(), number);
  return problem == std::errc{} && end == digits.end() && number >= least && number <= most;
}

bool is_address_or_range(std::string_view host, int family) {
  const size_t slash = host.find('/');
  in6_addr address{};
  if (::inet_pton(family, std::string{host.substr(0, slash)}.c_str(), &address) != 1) return false;
  return slash == std::string_view::npos ||
         is_number_within(host.substr(slash + 1), 0, family == AF_INET ? 32 : 128);
}

Result<std::string> clean_path(const Setting& entry, std::string_view written, const PathBase& base) {
  std::string path{written};
  for (const std::string_view home : {"$HOME", "${HOME}"})
    if (path == home || path.starts_with(concat(home, '/'))) path.replace(0, home.size(), "~");
  path = expand_home(path, base.home);
  if (path.ends_with("/**")) path.resize(path.size() - 2);
  if (path.empty() || path.starts_with('~') || path.starts_with('$') || has(path, '*') || has(path, '\0'))
    return entry.error(
        quoted_excerpt(written) + " is not a plain path",
        "name a file or folder, starting with `/`, `~/` or `./`, without wildcards or variables");
  if (!path.starts_with('/') && base.folder.empty()) return std::string{};
  return absolute_path(base.folder, path);
}

}  // namespace

Result<std::string> parse_path(const Setting& entry, const PathBase& base) {
  TRY_ASSIGN(const std::string written, entry.text());
  return clean_path(entry, trim(written), base);
}

Result<std::string> parse_destination(const Setting& entry, const PathBase& base) {
  TRY_ASSIGN(const std::string written, entry.text());
  const std::string text = to_lower(trim(written));
  if (text.starts_with("unix:")) {
    TRY_ASSIGN(const std::string path, clean_path(entry, trim(written).substr(5), base));
    return path.empty() ? path : "unix:" + path;
  }
  if (is_address_or_range(text, AF_INET6)) return concat('[', text, ']');

  const size_t colon = text.find(':', text.starts_with('[') ? text.find(']') : 0);
  std::string host = text.substr(0, colon);
  std::string port = colon == std::string::npos ? "" : text.substr(colon);
  if (host.empty() && !port.empty()) host = "*";
  if (host.ends_with('.')) host.pop_back();
  if (port == ":*") port.clear();
  const bool is_host = host.starts_with('[') && host.ends_with(']')
                           ? is_address_or_range(host.substr(1, host.size() - 2), AF_INET6)
                           : is_address_or_range(host, AF_INET) || rules::is_host_pattern(host);
  if (is_host && (port.empty() || is_number_within(port.substr(1), 1, 65535))) return host + port;
  return entry.error(quoted_excerpt(written) + " is not a destination",
                     holds_url(text) ? "give the host alone, without the scheme or a path"
                                     : "write name, *.name, name:port, 10.0.0.0/8, [::1]:80 or unix:PATH");
}

Result<std::string> parse_variable_name(const Setting& entry) {
  TRY_ASSIGN(const std::string written, entry.text());
  const std::string_view name = trim(written);
  const auto is_allowed = [](unsigned char c) { return std::isalnum(c) || c == '_' || c == '*'; };
  if (!name.empty() && std::ranges::all_of(name, is_allowed)) return std::string{name};
  // What follows an `=` may be a secret.
  return entry.error(quoted_excerpt(has(name, '=') ? concat(name.substr(0, name.find('=')), "=...") : name) +
                         " is not a variable's name",
                     "give the name alone, such as DATABASE_URL or AWS_*");
}

Result<uint64_t> parse_bytes(const Setting& entry) {
  return parse_quantity(entry, kByteUnits, "512MiB or 8GiB");
}

Result<uint64_t> parse_milliseconds(const Setting& entry) {
  return parse_quantity(entry, kTimeUnits, "500ms, 10s or 5m");
}

Result<FilesystemSettings> parse_filesystem(const Setting& section, const PathBase& base) {
  TRY(section.expect_keys({"read", "write"}));
  const auto path = [&base](const Setting& entry) { return parse_path(entry, base); };
  FilesystemSettings settings;
  TRY_ASSIGN(settings.read, parse_each(section["read"], path));
  TRY_ASSIGN(settings.write, parse_each(section["write"], path));
  return settings;
}

Result<NetworkSettings> parse_network(const Setting& section, const PathBase& base) {
  TRY(section.expect_keys({"allow", "deny"}));
  const auto destination = [&base](const Setting& entry) { return parse_destination(entry, base); };
  NetworkSettings settings;
  TRY_ASSIGN(settings.allow, parse_each(section["allow"], destination));
  TRY_ASSIGN(settings.deny, parse_each(section["deny"], destination));
  return settings;
}

Result<EnvironmentSettings> parse_environment(const Setting& section) {
  TRY(section.expect_keys({"pass"}));
  EnvironmentSettings settings;
  TRY_ASSIGN(settings.pass, parse_each(section["pass"], parse_variable_name));
  return settings;
}

Result<Limits> parse_limits(const Setting& section) {
  TRY(section.expect_keys({"memory", "processes", "fileSize", "time"}));
  Limits limits;
  if (const Setting& memory = section["memory"]) {
    TRY_ASSIGN(limits.memory, parse_bytes(memory));
  }
  if (const Setting& processes = section["processes"]) {
    TRY_ASSIGN(limits.processes, processes.number());
    if (limits.processes == 0U) return processes.error("`processes` must be above zero");
  }
  if (const Setting& file_size = section["fileSize"]) {
    TRY_ASSIGN(limits.file_size, parse_bytes(file_size));
  }
  if (const Setting& time = section["time"]) {
    TRY_ASSIGN(limits.time, parse_milliseconds(time));
  }
  return limits;
}

}  // namespace gatesh
