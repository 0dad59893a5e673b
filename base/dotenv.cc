#include "base/dotenv.h"

#include "base/secrets/secrets.h"
#include "base/text.h"

namespace gatesh {
namespace {

size_t closing_quote(std::string_view text) {
  for (size_t at = 1; at < text.size(); ++at) {
    // To the shell, `'it'\''s'` is one word.
    if (text[at] == text[0])
      return text.substr(at + 1, 1).find_first_not_of(" \t\r\n#;,") == 0 && !has(text.substr(0, at), '\n')
                 ? std::string_view::npos
                 : at;
    if (text[at] == '\\' && text[0] == '"') ++at;
  }
  return std::string_view::npos;
}

}  // namespace

std::vector<DotenvEntry> parse_dotenv(std::string_view text) {
  if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
  std::vector<DotenvEntry> entries;
  const auto line_end = [&text] { return std::min(text.find('\n'), text.size()); };
  for (; !text.empty(); text.remove_prefix(std::min(line_end() + 1, text.size()))) {
    const size_t equals = text.substr(0, line_end()).find('=');
    std::string_view name = trim(text.substr(0, std::min(equals, line_end())));
    if (name.starts_with("export ")) name = trim(name.substr(7));
    if (equals == std::string_view::npos || name.empty() ||
        name.find_first_of("# \t") != std::string_view::npos)
      continue;
    text.remove_prefix(std::min(text.find_first_not_of(" \t", equals + 1), text.size()));
    const size_t end =
        text.substr(0, 1).find_first_of("\"'`") == 0 ? closing_quote(text) : std::string_view::npos;
    if (end != std::string_view::npos) {
      entries.push_back({name, text.substr(1, end - 1)});
      text.remove_prefix(end);
    } else {
      const std::string_view rest = text.substr(0, line_end());
      entries.push_back({name, trim(rest.substr(0, std::min(rest.find(" #"), rest.find("\t#"))))});
    }
  }
  return entries;
}

bool is_dotenv_name(std::string_view name) {
  return is_one_of(name, {".envrc", ".flaskenv", ".dev.vars"}) ||
         ((name.starts_with(".env") || name.ends_with(".env")) && is_secret_file(name));
}

}  // namespace gatesh
