#include "runner/settings/trust.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/json_text.h"
#include "base/settings_file.h"

namespace gatesh {
namespace {

std::string trust_file(const Places& places) { return places.project_state() + "/trust.json"; }

std::string trusted_entry_name(std::string_view key, std::string_view value) {
  return concat(key, ": ", value);
}

}  // namespace

Result<TrustStore> TrustStore::load(const Places& places) {
  const auto unusable = [](Error error) {
    error.remedy = "run `gatesh trust --revoke`, then `gatesh trust`";
    return error;
  };
  TrustStore store;
  const auto root = read_settings(trust_file(places));
  if (!root) return root.error().code == ENOENT ? Result{store} : unusable(root.error());
  if ((*root)["version"].number().value_or(0) != kTrustFormatVersion)
    return unusable({.cause = trust_file(places) + " is not in a format that this gatesh knows"});
  for (const Setting& entry : (*root)["accepted"].children) {
    auto& files = store.entries_[entry.key];
    for (const Setting& file : entry.children) files.push_back({file.key, file.value});
  }
  return store;
}

Status TrustStore::save(const Places& places) const {
  nlohmann::json accepted = nlohmann::json::object();
  for (const auto& [name, files] : entries_) {
    nlohmann::json& digests = accepted[name] = nlohmann::json::object();
    for (const TrustedScript& file : files) digests[file.path] = file.digest;
  }
  const nlohmann::json root{{"version", kTrustFormatVersion}, {"accepted", std::move(accepted)}};
  return replace_file(trust_file(places), json_text(root, 2) + '\n');
}

Status TrustStore::revoke_all(const Places& places) { return remove_tree(trust_file(places)); }

const std::vector<TrustedScript>* TrustStore::find(std::string_view key, std::string_view value) const {
  const auto found = entries_.find(trusted_entry_name(key, value));
  return found == entries_.end() ? nullptr : &found->second;
}

void TrustStore::accept(std::string_view key, std::string_view value, std::vector<TrustedScript> files) {
  entries_[trusted_entry_name(key, value)] = std::move(files);
}

}  // namespace gatesh
