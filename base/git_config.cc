#include "base/git_config.h"

#include <cctype>

#include "base/files.h"
#include "base/paths.h"
#include "base/text.h"

namespace gatesh {
namespace {

// Follows git's own reader character by character: a setting that we read differently would get past us.
class GitConfigReader {
 public:
  explicit GitConfigReader(std::string_view text) : text_{text} {
    if (text_.starts_with("\xef\xbb\xbf")) text_.remove_prefix(3);
  }

  Result<GitSettings> read() {
    GitSettings settings;
    while (!text_.empty()) {
      const char c = next();
      if (is_blank(c) || c == '\n') continue;
      bool understood = true;
      if (c == '#' || c == ';')
        skip_line();
      else if (c == '[')
        understood = read_section();
      else
        understood = std::isalpha(static_cast<unsigned char>(c)) && read_setting(c, settings);
      if (!understood) return Error{.cause = "git could not read these settings"};
    }
    return settings;
  }

 private:
  static bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\r'; }
  static bool is_key_character(char c) { return std::isalnum(static_cast<unsigned char>(c)) || c == '-'; }

  // The end of the text reads as a newline.
  char next() {
    if (text_.starts_with("\r\n")) text_.remove_prefix(1);
    if (text_.empty()) return '\n';
    const char c = text_.front();
    text_.remove_prefix(1);
    return c;
  }

  void skip_line() {
    while (next() != '\n') {
    }
  }

  bool read_section() {
    section_.clear();
    char c = next();
    for (; is_key_character(c) || c == '.'; c = next()) section_ += c;
    section_ = to_lower(section_);
    if (c == ']') return !section_.empty();
    while (is_blank(c)) c = next();
    if (c != '"') return false;
    section_ += '.';
    while ((c = next()) != '"') {
      if (c == '\\') c = next();
      if (c == '\n' || c == '\0') return false;
      section_ += c;
    }
    return next() == ']';
  }

  bool read_setting(char c, GitSettings& settings) {
    std::string name;
    for (; is_key_character(c); c = next()) name += c;
    while (c == ' ' || c == '\t') c = next();
    GitSetting& setting = settings.emplace_back(GitSetting{concat(section_, '.', to_lower(name)), "true"});
    return c == '\n' || (c == '=' && read_value(setting.value));
  }

  bool read_value(std::string& value) {
    value.clear();
    bool quoted = false;
    size_t blanks = 0;
    for (char c = next(); c != '\n'; c = next()) {
      if (!quoted && is_blank(c)) {
        blanks += value.empty() ? 0 : 1;
        continue;
      }
      if (!quoted && (c == '#' || c == ';')) {
        skip_line();
        return true;
      }
      value.append(std::exchange(blanks, 0), ' ');
      if (c == '"') {
        quoted = !quoted;
      } else if (c != '\\') {
        value += c;
      } else if (c = next(); c != '\n') {
        const size_t escape = std::string_view{"tbn\\\""}.find(c);
        if (escape == std::string_view::npos) return false;
        value += "\t\b\n\\\""[escape];
      }
    }
    return !quoted;
  }

  std::string_view text_;
  std::string section_;
};

std::optional<std::string> pointed_folder(const std::string& folder, const char* file,
                                          std::string_view lead) {
  const auto text = read_file(join_path(folder, file), 8192);
  if (!text || !text->starts_with(lead)) return std::nullopt;
  const std::string_view path = trim(std::string_view{*text}.substr(lead.size()));
  return real_path(path.starts_with('/') ? std::string{path} : join_path(folder, path));
}

}  // namespace

Result<GitSettings> parse_git_config(std::string_view text) { return GitConfigReader{text}.read(); }

std::optional<std::string> find_setting(const GitSettings& settings, std::string_view key) {
  const auto found = std::ranges::find(settings.rbegin(), settings.rend(), key, &GitSetting::key);
  if (found == settings.rend()) return std::nullopt;
  return found->value;
}

bool turns_signing_on(const GitSetting& setting) {
  return is_one_of(setting.key, {"commit.gpgsign", "tag.gpgsign", "tag.forcesignannotated"}) &&
         !is_one_of(to_lower(setting.value), {"false", "no", "off", "0"});
}

bool is_include(const GitSetting& setting) {
  return setting.key == "include.path" || matches_wildcard("includeif.*.path", setting.key);
}

std::optional<std::string> local_repository_at(std::string_view url, std::string_view folder,
                                               std::string_view home) {
  if (url.starts_with("file:///")) url.remove_prefix(7);
  if (url.empty() || has(url.substr(0, url.find('/')), ':')) return std::nullopt;
  const std::string path = absolute_path(folder, expand_home(url, home));
  return !is_folder(path) && is_folder(path + ".git") ? path + ".git" : path;
}

std::optional<GitFolders> find_git_folders(const std::string& top) {
  std::optional<std::string> own = join_path(top, ".git");
  const auto info = entry_info(*own);
  if (!info) return std::nullopt;
  if (!S_ISDIR(info->st_mode))
    own = is_folder(*own) ? real_path(*own) : pointed_folder(top, ".git", "gitdir:");
  if (!own) return std::nullopt;
  return GitFolders{.own = *own, .common = pointed_folder(*own, "commondir", "").value_or(*own)};
}

}  // namespace gatesh
