#include "base/git_config_text.h"

#include "base/text.h"

namespace gatesh {
namespace {

std::string quoted_for_git(std::string_view text) {
  std::string quoted = "\"";
  for (const char c : text) quoted += c == '\n' ? "\\n" : c == '"' || c == '\\' ? concat('\\', c) : concat(c);
  return quoted + '"';
}

}  // namespace

std::string git_config_text(const GitSettings& settings) {
  std::string text;
  std::string_view section;
  for (const GitSetting& setting : settings) {
    const std::string_view key = setting.key;
    const size_t first = key.find('.');
    const size_t last = key.rfind('.');
    if (key.substr(0, last) != section)
      text +=
          concat('[', key.substr(0, first),
                 first == last ? "" : ' ' + quoted_for_git(key.substr(first + 1, last - first - 1)), "]\n");
    section = key.substr(0, last);
    const bool is_plain = setting.value.find_first_of(" \t\r\n\"\\#;") == std::string::npos;
    text += concat('\t', key.substr(last + 1), " = ",
                   is_plain ? setting.value : quoted_for_git(setting.value), '\n');
  }
  return text;
}

}  // namespace gatesh
