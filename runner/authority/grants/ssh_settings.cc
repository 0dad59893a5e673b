#include "runner/authority/grants/ssh_settings.h"

#include <charconv>
#include <optional>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::grants {
namespace {

// For each keyword, ssh takes the first value that applies.
class SshSettingsReader {
 public:
  SshSettingsReader(std::string_view alias, const std::string& home) : alias_{to_lower(alias)}, home_{home} {}

  void read(const std::string& path, int depth = 0) {
    std::string text = read_file(path, kMebibyte).value_or("");
    std::ranges::replace_if(text, [](char c) { return contains("\t\r=\"", {&c, 1}); }, ' ');
    bool applies = true;
    for (const std::string_view line : split(text, '\n')) {
      const auto words = split(line, ' ');
      if (words.size() < 2) continue;
      const std::string keyword = to_lower(words[0]);
      const std::span values = std::span{words}.subspan(1);
      if (keyword == "host" || keyword == "match") applies = keyword == "host" && enter(values);
      if (!applies) continue;
      if (keyword == "hostname" && !name_) name_ = to_lower(values[0]);
      if (keyword == "port" && port_ == 0) std::from_chars(values[0].begin(), values[0].end(), port_);
      if (keyword == "include" && depth < 4)
        for (const std::string_view pattern : values)
          include(absolute_path(home_ + "/.ssh", expand_home(pattern, home_)), depth + 1);
    }
  }

  SshHost host() && {
    std::string name = name_.value_or(alias_);
    if (const size_t token = name.find("%h"); token != std::string::npos) name.replace(token, 2, alias_);
    return {std::move(name), port_ == 0 ? uint16_t{22} : port_, is_named_};
  }

 private:
  bool enter(std::span<const std::string_view> patterns) {
    bool matches = false;
    bool names = false;
    for (const std::string_view pattern : patterns) {
      const bool excludes = pattern.starts_with('!');
      if (!matches_wildcard(to_lower(pattern.substr(excludes ? 1 : 0)), alias_)) continue;
      if (excludes) return false;
      matches = true;
      names |= pattern != "*";
    }
    is_named_ |= names;
    return matches;
  }

  void include(const std::string& pattern, int depth) {
    const std::string folder{parent_path(pattern)};
    Strings names = list_folder(folder).value_or({});
    std::ranges::sort(names);
    for (const std::string& name : names)
      if (matches_wildcard(file_name(pattern), name)) read(join_path(folder, name), depth);
  }

  std::string alias_;
  const std::string& home_;
  std::optional<std::string> name_;
  uint16_t port_ = 0;
  bool is_named_ = false;
};

}  // namespace

SshHost find_ssh_host(std::string_view alias, const std::string& home) {
  SshSettingsReader reader{alias, home};
  reader.read(home + "/.ssh/config");
  return std::move(reader).host();
}

}  // namespace gatesh::grants
