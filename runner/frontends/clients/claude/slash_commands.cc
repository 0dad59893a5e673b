#include "runner/frontends/clients/claude/slash_commands.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/settings/trust.h"

namespace gatesh::clients::claude {
namespace {

constexpr size_t kLargestCommand = 256 << 10;

void add_commands(const std::string& folder, int depth, const Places& places,
                  std::vector<TrustedScript>& files) {
  Strings names = list_folder(join_path(places.workspace, folder)).value_or({});
  std::ranges::sort(names);
  for (const std::string& name : names) {
    const std::string path = join_path(folder, name);
    const bool is_command = contains(path, "/commands/") ? name.ends_with(".md") : name == "SKILL.md";
    if (const auto text =
            is_command ? read_file(join_path(places.workspace, path), kLargestCommand) : Error{})
      files.push_back({path, digest(*text, 32)});
    else if (depth > 0)
      add_commands(path, depth - 1, places, files);
  }
}

// The front matter, but for the keys that only describe, and the lines that run a command as the text is
// loaded.
Strings active_lines(std::string_view text) {
  Strings lines;
  const bool has_front_matter = contains(text.substr(0, 16), "---");
  int rules = 0;
  for (const std::string_view line : split(text, '\n')) {
    const bool is_rule = trim(line) == "---";
    rules += is_rule ? 1 : 0;
    const bool is_setting = has_front_matter && rules < 2 && !is_rule &&
                            !WordList{"name:* description:* argument-hint:*"}.matches(line);
    if (is_setting || contains(line, "!`")) lines.emplace_back(line);
    if (contains(line, "```!")) return {std::string{text}};
  }
  return lines;
}

}  // namespace

bool keeps_skill_inert(const std::string& path, const Json& input) {
  // A folder with a plugin's or a server's settings in it brings hooks of its own.
  if (!WordList{"*/.claude/skills/* */.claude/commands/*"}.matches(path) || path.ends_with(".json") ||
      contains(path.substr(path.rfind("/.claude/") + 2), "/."))
    return false;
  const std::string before = read_file(path, kLargestCommand).value_or("");
  std::string after = before;
  const std::string old_text = text_at(input, "old_string");
  if (input.contains("content"))
    after = text_at(input, "content");
  else if (old_text.empty())
    after = text_at(input, "new_string");
  else
    boost::replace_all(after, old_text, text_at(input, "new_string"));
  // What a skill's hook runs may be any file beside it.
  const std::string_view inside = std::string_view{path}.substr(path.rfind("/.claude/") + 9);
  const std::string top =
      path.substr(0, path.size() - inside.size() + inside.find('/', inside.find('/') + 1));
  if (!path.ends_with(".md"))
    return active_lines(read_file(top + "/SKILL.md", kLargestCommand).value_or("")).empty();
  return active_lines(after) == active_lines(before);
}

std::vector<TrustedScript> repository_commands(const Places& places) {
  std::vector<TrustedScript> files;
  add_commands(".claude/commands", 1, places, files);
  add_commands(".claude/skills", 1, places, files);
  return files;
}

std::string text_of_slash_command(std::string_view prompt, int64_t began, const Places& places,
                                  const Environment& environment) {
  const size_t end = std::min(prompt.find_first_of(" \n"), prompt.size());
  if (!prompt.starts_with('/') || prompt.substr(1, end - 1).find_first_of("/.") != std::string_view::npos)
    return "";
  std::string name{prompt.substr(1, end - 1)};
  std::ranges::replace(name, ':', '/');
  const TrustStore trust = TrustStore::load(places).value_or({});
  const std::vector<TrustedScript>* trusted = trust.find(kCommandsKey, "");
  for (const std::string& file : {concat("/skills/", name, "/SKILL.md"), concat("/commands/", name, ".md")})
    for (const bool is_own : {true, false}) {
      const std::string path = (is_own ? own_folder(environment) : places.workspace + "/.claude") + file;
      auto text = read_file(path, kLargestCommand);
      const auto info = target_info(path);
      if (!text || !info) continue;
      const bool is_vouched_for =
          is_own ? milliseconds_of(info->st_ctim) <= began
                 : trusted && has(*trusted, TrustedScript{".claude" + file, digest(*text, 32)});
      if (!is_vouched_for) return "";
      constexpr std::string_view kArguments = "$ARGUMENTS";
      if (const size_t at = text->find(kArguments); at != std::string::npos)
        text->replace(at, kArguments.size(), trim(prompt.substr(end)));
      return *std::move(text);
    }
  return "";
}

}  // namespace gatesh::clients::claude
