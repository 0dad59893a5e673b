// Decides whether an entry that would loosen is in force: by its layer, the managed lock and the person's
// trust. An entry that tightens needs no admission.
#pragma once

#include <optional>
#include <string_view>
#include <vector>

#include "runner/settings/config.h"
#include "runner/settings/trust.h"

namespace gatesh {

class Admission {
 public:
  // In a CI job, no trust admits a repository's entry.
  Admission(const Places& places, bool is_job) : places_{places}, is_job_{is_job} {}

  // From here on, only the managed layer may loosen this top-level key; `*` stands for all.
  void lock(std::string_view section, const Origin& origin);
  // Where the lock on a key such as "network.allow" was set; null if it has none.
  [[nodiscard]] const Origin* lock_on(std::string_view key) const;

  // Sets the entry aside unless it is admitted. A repository's must have been accepted with the same `files`.
  Result<bool> admits(SetAside entry);

  // What the person vouched for with an allow rule of any layer. The gate compares it when the rule matches.
  Result<std::vector<TrustedScript>> trusted_scripts(const Rule& rule);

  std::vector<SetAside> set_aside;

 private:
  Result<const TrustStore*> trust();

  const Places& places_;
  const bool is_job_;
  std::vector<std::pair<std::string, Origin>> locks_;
  std::optional<TrustStore> trust_;  // read when first needed
};

// The key under which allow rules are accepted.
inline constexpr std::string_view kAllowRulesKey = "permissions.allow";

}  // namespace gatesh
