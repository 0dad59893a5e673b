#include "runner/records/approvals/saved_choices.h"

#include "base/state_file.h"
#include "runner/records/approvals/formats.h"
#include "runner/settings/admission.h"

namespace gatesh::approvals {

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
