#include "runner/settings/denied_paths.h"

#include "base/paths.h"
#include "base/walls.h"

namespace gatesh {

void derive_denied_paths(Config& config, std::span<const ListedPath> readable, const std::string& workspace) {
  for (Rule& rule : config.policy.deny) {
    if (rule.kind != Rule::Kind::read && rule.kind != Rule::Kind::edit) continue;
    if (rule.binds == Rule::Binds::agent) continue;
    auto& denied = rule.kind == Rule::Kind::read ? config.unreadable : config.unwritable;
    // No program could start if all were denied, so the sandbox holds such a rule for the workspace.
    if (rule.pattern == "*") {
      if (!workspace.empty()) denied.emplace_back(workspace, "");
      continue;
    }
    for (const auto& [path, layer] : readable) {
      const bool may_loosen = rule.origin.layer != Layer::managed || layer == Layer::managed;
      if (rule.kind != Rule::Kind::read || !may_loosen || !any_covers(rule.paths, path)) continue;
      rule.loadable.push_back(path);
      add_once(rule.loadable, real_path(path));
    }
    for (PathPattern pattern : rule.paths) {
      if (is_within_any(pattern.anchor(), rule.loadable)) continue;
      for (const std::string& path : rule.loadable) pattern.except(path);
      denied.push_back(std::move(pattern));
    }
  }
}

const Rule* find_denial(const Policy& policy, Rule::Kind kind, std::string_view path) {
  const Rule* found = nullptr;
  for (const Rule& rule : policy.deny)
    if (rule.kind == kind && rule.binds == Rule::Binds::every_program && any_covers(rule.paths, path) &&
        (!found || found->offers_loading))
      found = &rule;
  return found;
}

}  // namespace gatesh
