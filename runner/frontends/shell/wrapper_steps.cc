#include "runner/frontends/shell/wrapper_steps.h"

#include <cctype>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "runner/authority/confined_judge.h"
#include "runner/supervisor/sign_in/hand_over.h"

namespace gatesh {
namespace {

// NUL-ended entries, and then a lone "=".
constexpr std::string_view kListExports =
    R"({ for __name in $(\builtin compgen -e); do \builtin printf '%s=%s\0' "$__name" "${!__name}"; done; )"
    R"(\builtin printf '=\0'; })";

bool opens_anything(const Ruling& ruling) {
  return !ruling.grant().empty() || ruling.approval() != approvals::Approval{};
}

// Not bash's own variables: it runs what some of them hold.
bool is_exportable(std::string_view name) {
  constexpr WordList kOfBash{
      "BASH* PS0 PS1 PS2 PS4 PWD OLDPWD IFS CDPATH EXECIGNORE GLOBIGNORE RANDOM SRANDOM SECONDS OPTIND "
      "HISTCMD LINENO "
      "MAILCHECK"};
  return !name.empty() && !kOfBash.matches(name) &&
         std::ranges::all_of(name, [](unsigned char byte) { return std::isalnum(byte) || byte == '_'; });
}

std::string with_writable_folders_last(std::string_view search_path, const Walls& walls) {
  const auto pieces = split(search_path, ':');
  Strings folders(pieces.begin(), pieces.end());
  std::ranges::stable_partition(folders, [&walls](const std::string& folder) {
    const auto is_writable = [&walls](const std::string& path) {
      return is_within_any(path, walls.write) || walls.is_private(path) || is_within(path, "/proc") ||
             is_within(path, "/dev");
    };
    return folder.starts_with('/') && !is_writable(absolute_path("/", folder)) &&
           !is_writable(real_path(folder));
  });
  return join(folders, ":");
}

}  // namespace

bool must_run_steps_apart(const Judged& judged) {
  return judged.steps && (opens_anything(judged.ruling) || opens_anything(*judged.steps));
}

std::string steps_with_listing(const clients::UnknownSteps& steps) {
  const std::string list = concat(kListExports, " >&", kExportsDescriptor);
  return concat("exec </dev/null; ", list, '\n', steps.alone, list);
}

std::optional<std::string> replay_exports(std::string_view listing, std::string_view command,
                                          const Context& context) {
  const auto entries = split(listing, '\0');
  const auto middle = std::ranges::find(entries, "=");
  if (std::ranges::count(entries, "=") != 2 || entries.back() != "=") return std::nullopt;
  const Environment before{Strings(entries.begin(), middle)};
  const Environment after{Strings(middle + 1, entries.end() - 1)};

  // What runs the project's code shares its grant with that code anyway, and may need a virtual environment.
  const auto survey =
      ConfinedJudge{}.ask(query::Survey{std::string{command}}, context.situation, context.config.policy);
  const bool may_load_code = survey && survey->runs_unread_code;
  std::string text;
  for (const std::string& entry : before.entries)
    if (const auto name = variable_name(entry); is_exportable(name) && !after.find(name))
      text += concat("unset ", name, '\n');
  for (const std::string& entry : after.entries) {
    const std::string_view name = variable_name(entry);
    if (has(before.entries, entry) || !is_exportable(name)) continue;
    if (!may_load_code && !sign_in::find_hijack({{entry}}, context.situation.environment).empty()) continue;
    std::string value{variable_value(entry)};
    if (!may_load_code && name == "PATH") value = with_writable_folders_last(value, context.situation.walls);
    text += concat("export ", name, '=', shell_quote(value), '\n');
  }
  return text;
}

}  // namespace gatesh
