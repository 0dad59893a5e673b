#include "classifier/rules/upkeep.h"

#include "base/files.h"
#include "base/paths.h"
#include "base/walls.h"
#include "base/word_list.h"

namespace gatesh::rules {
namespace {

bool is_about_paths(const Rule& rule) {
  return rule.kind == Rule::Kind::read || rule.kind == Rule::Kind::edit;
}

bool is_same_rule(const Rule& one, const Rule& other) {
  return one.kind == other.kind && one.pattern == other.pattern && one.paths == other.paths;
}

// A `*` in the narrow rule can be matched only by one in the wide rule, so this errs towards no.
bool takes_in(const Rule& wide, const Rule& narrow) {
  if (wide.kind != narrow.kind) return false;
  if (is_about_paths(wide))
    return std::ranges::all_of(narrow.paths, [&](const PathPattern& path) {
      return has(wide.paths, path) || any_covers(wide.paths, path.anchor());
    });
  const std::string_view pattern = wide.pattern;
  return matches_wildcard(pattern, narrow.pattern) ||
         (pattern.ends_with(" *") && matches_wildcard(pattern.substr(0, pattern.size() - 2), narrow.pattern));
}

// The program, or the script that an interpreter is given.
std::string_view script_named_by(const Rule& rule) {
  constexpr WordList kScripts{"*.sh *.bash *.py *.js *.mjs *.ts *.rb *.pl"};
  const auto words = split(rule.pattern, ' ');
  if (!words.empty() && has(words[0], '/')) return words[0];
  return words.size() > 1 && kScripts.matches(words[1]) ? words[1] : "";
}

}  // namespace

const Rule* find_shadow(const Rule& rule, const Policy& policy) {
  for (const std::vector<Rule>* list : {&policy.deny, &policy.ask, &policy.allow}) {
    const bool is_own_list = std::ranges::any_of(*list, [&rule](const Rule& one) { return &one == &rule; });
    for (const Rule& other : *list) {
      // Of two that say the same, the later goes.
      if (is_own_list && &other >= &rule && takes_in(rule, other)) continue;
      if (is_own_list && other.binds > rule.binds) continue;
      // An allow rule's wildcard covers nothing worse than its words, so a narrower one still adds to it.
      if (list == &policy.allow ? is_same_rule(other, rule) : takes_in(other, rule)) return &other;
    }
    if (is_own_list) break;
  }
  return nullptr;
}

std::string find_missing_path(const Rule& rule, std::string_view home, std::string_view workspace) {
  const std::string_view written = is_about_paths(rule)            ? std::string_view{rule.pattern}
                                   : rule.kind == Rule::Kind::bash ? script_named_by(rule)
                                                                   : "";
  if (written.empty() || (workspace.empty() && !written.starts_with('/') && !written.starts_with('~')))
    return "";
  if (is_about_paths(rule)) {
    const auto exists = [](const PathPattern& path) { return entry_info(path.anchor()).has_value(); };
    return rule.paths.empty() || std::ranges::any_of(rule.paths, exists) ? "" : rule.paths.front().anchor();
  }
  if (written.find_first_of("*$=:\"'`") != std::string_view::npos) return "";
  const std::string path = absolute_path(workspace.empty() ? "/" : workspace, expand_home(written, home));
  return entry_info(path) ? "" : path;
}

}  // namespace gatesh::rules
