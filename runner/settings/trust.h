// The entries of a repository's files that the person has accepted, kept where no sandbox can write.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/policy.h"
#include "base/result.h"
#include "runner/settings/places.h"

namespace gatesh {

constexpr int kTrustFormatVersion = 1;

class TrustStore {
 public:
  // A missing store is an empty one.
  static Result<TrustStore> load(const Places& places);
  Status save(const Places& places) const;
  static Status revoke_all(const Places& places);

  // The files that were vouched for with the entry, or null if it was never accepted. Paths within the
  // workspace are relative to it, since a repository's worktrees share the store.
  [[nodiscard]] const std::vector<TrustedScript>* find(std::string_view key, std::string_view value) const;
  void accept(std::string_view key, std::string_view value, std::vector<TrustedScript> files);

 private:
  std::map<std::string, std::vector<TrustedScript>, std::less<>> entries_;  // by "key: value"
};

}  // namespace gatesh
