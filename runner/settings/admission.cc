#include "runner/settings/admission.h"

namespace gatesh {

void Admission::lock(std::string_view section, const Origin& origin) { locks_.emplace_back(section, origin); }

const Origin* Admission::lock_on(std::string_view key) const {
  for (const auto& [section, origin] : locks_)
    if (section == "*" || section == key.substr(0, key.find('.'))) return &origin;
  return nullptr;
}

Result<const TrustStore*> Admission::trust() {
  if (!trust_) {
    TRY_ASSIGN(trust_, TrustStore::load(places_));
  }
  return &*trust_;
}

Result<bool> Admission::admits(SetAside entry) {
  if (entry.origin.layer == Layer::managed) return true;
  if (lock_on(entry.key)) {
    entry.why = SetAside::Why::locked;
  } else if (is_job_ && entry.origin.layer != Layer::user) {
    entry.why = SetAside::Why::never;
  } else {
    if (entry.origin.layer == Layer::user) return true;
    TRY_ASSIGN(const TrustStore* store, trust());
    const auto* files = store->find(entry.key, entry.value);
    if (files && (entry.key == kAllowRulesKey || *files == entry.files)) return true;
  }
  set_aside.push_back(std::move(entry));
  return false;
}

Result<std::vector<TrustedScript>> Admission::trusted_scripts(const Rule& rule) {
  if (rule.kind != Rule::Kind::bash || places_.workspace.empty()) return std::vector<TrustedScript>{};
  TRY_ASSIGN(const TrustStore* store, trust());
  const auto* files = store->find(kAllowRulesKey, rule.text);
  return files ? *files : std::vector<TrustedScript>{};
}

}  // namespace gatesh
