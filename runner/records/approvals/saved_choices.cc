#include "runner/records/approvals/saved_choices.h"

#include "base/state_file.h"
#include "runner/records/approvals/formats.h"
#include "runner/settings/admission.h"

namespace gatesh::approvals {

std::string saved_choices_file(const Places& places) { return places.project_state() + "/standing.json"; }

Result<std::optional<Setting>> read_saved_choices(const Places& places) {
  const std::string file = saved_choices_file(places);
  auto root = read_settings(file);
  if (!root && (root.error().code == ENOENT || root.error().code == ENOTDIR)) return std::optional<Setting>{};
  if (!root) return Error{.cause = root.error().cause, .remedy = "mend the file, or delete it"};
  if ((*root)["version"].number().value_or(0) != kStateFormatVersion) return unknown_format(file);
  const auto& modes = (*root)["modes"].children;
  if (const auto own = std::ranges::find(modes, places.workspace, &Setting::key); own != modes.end()) {
    Setting mode = *own;
    mode.key = "mode";
    root->children.push_back(std::move(mode));
  }
  std::erase_if(root->children,
                [](const Setting& entry) { return is_one_of(entry.key, {"version", "modes"}); });
  return std::optional{*std::move(root)};
}

Status keep_lasting(const Places& places, const Lasting& lasting) {
  SavedChoices choices;
  TRY(load(saved_choices_file(places), choices));
  for (const LastingRule& rule : lasting.allow) {
    add_once(choices.allow, rule.text);
    if (rule.scripts.empty()) continue;
    TRY_ASSIGN(TrustStore trust, TrustStore::load(places));
    trust.accept(kAllowRulesKey, rule.text, rule.scripts);
    TRY(trust.save(places));
  }
  for (const std::string& host : lasting.hosts) add_once(choices.hosts, host);
  for (const std::string& path : lasting.write) add_once(choices.write, path);
  for (const std::string& path : lasting.read) add_once(choices.read, path);
  return store(saved_choices_file(places), choices);
}

Status switch_mode(const Places& places, std::optional<Mode> mode) {
  SavedChoices choices;
  TRY(load(saved_choices_file(places), choices));
  choices.modes.erase(places.workspace);
  if (mode) choices.modes.emplace(places.workspace, gatesh::name_of(*mode));
  return store(saved_choices_file(places), choices);
}

std::string remembered_hosts_file(const std::string& state) { return state + "/approved/hosts.json"; }

std::vector<HostGrant> remembered_hosts(const std::string& state) {
  std::vector<HostGrant> hosts;
  return load(remembered_hosts_file(state), hosts) ? hosts : std::vector<HostGrant>{};
}

Status remember_hosts(const std::string& state, const std::vector<HostGrant>& hosts) {
  TRY_ASSIGN(const FolderLock lock, FolderLock::take(state + "/approved"));
  std::vector<HostGrant> all;
  TRY(load(remembered_hosts_file(state), all));
  for (const HostGrant& host : hosts) add_once(all, host);
  return store(remembered_hosts_file(state), all);
}

}  // namespace gatesh::approvals
