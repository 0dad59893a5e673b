#include "classifier/rules/effect_rules.h"

#include "base/walls.h"

namespace gatesh::rules {
namespace {

using effects::Action;
using effects::Effect;
using effects::Kind;

bool is_effect_named(std::string_view name, const Effect& effect) {
  const bool is_git = effect.kind == Kind::git;
  if (name == name_of(Kind::remove) && effect.access == effects::Access::move) return false;
  if (name == name_of(Kind::remove) && is_git && effect.git.op == effects::GitFacts::Op::clean) return true;
  if (name == name_of(Kind::message) && effect.harm == effects::Harm::outward_message) return true;
  if (name == name_of(Action::push) && effect.action == Action::force_push) return true;
  // Action::change is what an effect has when nothing more is known.
  return name == name_of(effect.kind) || name == name_of(effect.harm) ||
         (name == name_of(effect.action) && effect.action != Action::change);
}

}  // namespace

bool is_local_file(const Effect& effect) {
  return (effect.kind == Kind::read || effect.kind == Kind::write || effect.kind == Kind::remove) &&
         effect.place == effects::Place::local && effect.certainty != effects::Certainty::unknown;
}

bool is_access_of(const Rule& rule, const Effect& effect) {
  return is_local_file(effect) &&
         rule.kind == (effect.kind == Kind::read ? Rule::Kind::read : Rule::Kind::edit);
}

bool is_about_tool(const Rule& rule, std::string_view tool) {
  return rule.kind == Rule::Kind::tool && !tool.empty() &&
         (matches_wildcard(rule.pattern, tool) || tool.starts_with(rule.pattern + "__"));
}

bool is_about(const Rule& rule, const Effect& effect) {
  if (rule.kind == Rule::Kind::effect) return is_effect_named(rule.pattern, effect);
  if (rule.kind == Rule::Kind::web_fetch) {
    std::string_view host = effect.host;
    if (host.ends_with('.')) host.remove_suffix(1);
    return (effect.kind == Kind::fetch || effect.kind == Kind::send || !host.empty()) &&
           matches_wildcard(rule.pattern, host);
  }
  return is_access_of(rule, effect) && any_covers(rule.paths, effect.target);
}

}  // namespace gatesh::rules
