#include "runner/frontends/clients/claude/snapshot.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/secrets/secrets.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/settings/context.h"

namespace gatesh::clients::claude {
namespace {

// After whatever the start-up files print come NUL-ended records, each led by a letter: a variable, a
// function, or a line of shell. Names with one underscore first are completions, which the client leaves out
// too.
constexpr const char* kListDefinitions = R"sh(
[[ -f ~/.bashrc ]] && source ~/.bashrc < /dev/null
\builtin set +eu
\builtin printf '\0\0gatesh\0'
for __name in $(\builtin compgen -v); do \builtin printf 'v%s=%s\0' "$__name" "${!__name}"; done
\builtin printf 's%s\0' "$(\builtin shopt -p | while \builtin read -r __line; do
  [[ $__line == *login_shell || $__line == *restricted_shell ]] || \builtin echo "$__line"; done)"
for __name in $(\builtin compgen -A function); do
  [[ $__name == _[!_]* ]] || { \builtin printf f; \builtin declare -f -- "$__name"; \builtin printf '\0'; }
done
[[ -f ~/.bashrc ]] && \builtin printf 'sset -o monitor\0'
\builtin printf 'sshopt -s expand_aliases\0'
for __name in "${!BASH_ALIASES[@]}"; do \builtin printf 'salias -- %s\0' "${__name@Q}=${BASH_ALIASES[$__name]@Q}"; done
)sh";

constexpr std::string_view kFirstRecord{"\0\0gatesh\0", 9};
constexpr size_t kShortestSecret = 8;

}  // namespace

bool is_snapshot_path(std::string_view path, const Environment& environment) {
  return parent_path(path) == own_folder(environment) + "/shell-snapshots" &&
         matches_wildcard("snapshot-*.sh", file_name(path));
}

Status write_snapshot(const std::string& path, const Environment& environment) {
  TRY_ASSIGN(const Places places, find_places(environment, {}));
  TRY_ASSIGN(const std::string bash, find_real_bash(environment, {}));
  // Start-up files run programs and look into the current folder. Neither may lead to what commands can
  // write.
  Environment theirs = environment;
  Strings folders;
  for (const std::string_view folder : split(environment.get("PATH"), ':'))
    if (folder.starts_with('/') && !is_within(folder, places.workspace)) folders.emplace_back(folder);
  theirs.set("PATH", join(folders, ":"));
  theirs.set("SHELL", bash);
  for (const std::string_view name : {"BASH_ENV", "ENV", "LD_PRELOAD", "LD_LIBRARY_PATH"}) theirs.unset(name);
  TRY_ASSIGN(const HelperOutput listed, run_helper({.program = bash,
                                                    .arguments = {"-l", "-c", kListDefinitions},
                                                    .environment = std::move(theirs),
                                                    .folder = is_folder(places.home) ? places.home : "/",
                                                    .time_limit = std::chrono::seconds{8}}));
  const size_t first = listed.text.find(kFirstRecord);
  if (first == std::string::npos) return Error{.cause = "the shell's start-up files ended it early"};

  std::vector<std::string_view> secrets;
  std::string snapshot;
  for (const std::string_view record :
       split(std::string_view{listed.text}.substr(first + kFirstRecord.size()), '\0')) {
    const std::string_view text = record.substr(1);
    if (record[0] == 'v') {
      if (variable_value(text).size() >= kShortestSecret &&
          looks_secret(variable_name(text), variable_value(text)))
        secrets.push_back(variable_value(text));
    } else if (find_secrets(text).empty() &&
               std::ranges::none_of(secrets, [text](auto one) { return contains(text, one); })) {
      // One function that does not parse must not take the rest with it.
      snapshot +=
          record[0] == 'f' ? concat("eval ", shell_quote(text), " 2>/dev/null\n") : concat(text, '\n');
    }
  }
  return replace_file(path, snapshot);
}

}  // namespace gatesh::clients::claude
