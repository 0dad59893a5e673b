#include "classifier/review/powers.h"

#include "base/paths.h"
#include "base/settings_file.h"
#include "base/word_list.h"

namespace gatesh::review {
namespace {

// Keys and the names of files, in lower case and without `-` or `_`.
constexpr WordList kEditorsPowers{
    "*mcp* *hook* contextservers runon *automatictasks *autoapprove* alwaysallow* *permission* startuptasks* "
    "watchertasks*"};
constexpr WordList kAgentsPowers{
    "env *command *helper *refresh *export *plugin* *marketplace* statusline filesuggestion sandbox "
    "*allowed* "
    "tools autoaccept *approval* trust* automode notify mounts runargs privileged features"};
// Nothing in these runs unless somebody starts it.
constexpr WordList kInertFiles{
    "*/skills/* */commands/* */rules/* *.txt *.png *.svg *.iml *.dic */.gitignore */.name *snippets"};

bool is_power(std::string_view key, std::string_view file) {
  std::string plain = to_lower(key);
  std::erase_if(plain, [](char c) { return c == '-' || c == '_'; });
  return kEditorsPowers.matches(plain) ||
         (!WordList{".vscode/* .idea/* .zed/*"}.matches(file) && kAgentsPowers.matches(plain));
}

void collect_powers(const Setting& setting, const std::string& keys, bool is_within_power,
                    std::string_view file, Strings& powers) {
  if (is_within_power && setting.shape == Setting::Shape::text)
    powers.push_back(concat(keys, '=', setting.value));
  for (const Setting& child : setting.children)
    collect_powers(child, concat(keys, '/', child.key), is_within_power || is_power(child.key, file), file,
                   powers);
}

std::string_view front_matter_of(std::string_view text) {
  const size_t start = text.find_first_not_of("\xef\xbb\xbf \t\r\n");
  if (start == std::string_view::npos || text.compare(start, 3, "---") != 0) return "";
  return text.substr(start, text.find("\n---", start) - start);
}

// Editors allow one before a closing bracket.
std::string without_last_commas(std::string text) {
  for (size_t at = text.find(','); at != std::string::npos; at = text.find(',', at + 1))
    if (const size_t next = text.find_first_not_of(" \t\r\n", at + 1);
        next != std::string::npos && (text[next] == '}' || text[next] == ']'))
      text[at] = ' ';
  return text;
}

// Where the parts cannot be told apart, the whole text stands for them.
Strings powers_in(const FileVersion& version) {
  if (!version.text) return {};
  const std::string& name = version.name;
  const std::string& text = *version.text;
  const bool is_markdown = WordList{"*.md *.mdc"}.matches(name);
  if (!is_markdown && kInertFiles.matches(name) && !name.ends_with(".json")) return {};
  const bool is_named_power = is_power(file_name(name), ".vscode/");
  if (name.ends_with(".xml")) return is_named_power ? Strings{text} : Strings{};
  if (!is_markdown && !WordList{"*.json *.jsonc"}.matches(name)) return {text};
  const auto root = is_markdown ? parse_yaml_settings(front_matter_of(text), name)
                                : parse_json_settings(without_last_commas(text), name);
  if (!root) return {std::string{is_markdown ? front_matter_of(text) : text}};
  Strings powers;
  collect_powers(*root, "", is_named_power && !is_markdown, name, powers);
  // A task that runs by itself can depend on any other.
  if (file_name(name) == "tasks.json" && !powers.empty()) return {text};
  std::ranges::sort(powers);
  return powers;
}

}  // namespace

bool changes_powers(const FileVersion& before, const FileVersion& after) {
  return powers_in(before) != powers_in(after);
}

}  // namespace gatesh::review
