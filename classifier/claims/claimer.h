// One command's claims in the making, for the files of this folder.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <vector>

#include "classifier/claims/claims.h"

namespace gatesh::claims {

using effects::Effect;
using effects::Invocation;

class Claimer {
 public:
  Claimer(review::Inquiry& inquiry, Contested contested, const Policy& policy);

  [[nodiscard]] review::Inquiry& inquiry() { return inquiry_; }
  [[nodiscard]] bool is_contested(const Effect& effect) const {
    return std::ranges::binary_search(contested_, &effect);
  }

  // Whether the call runs on this machine, and is no part of an install script.
  [[nodiscard]] bool can_claim(const Invocation& call) const;
  [[nodiscard]] bool installs(const Invocation& call) const { return traits_of(call).installs; }
  [[nodiscard]] bool publishes(const Invocation& call) const { return traits_of(call).publishes; }
  // Their build and install scripts are unseen code too.
  [[nodiscard]] bool runs_packages() const { return runs_packages_; }
  // Which could use a public host that the command spells out.
  [[nodiscard]] bool has_unseen_code() const { return has_unseen_code_; }
  [[nodiscard]] ToolFacts facts_of(const Invocation& call) const {
    return tool_facts(call.program, policy_.tool_facts);
  }
  // Null at the top.
  [[nodiscard]] const Invocation* parent_of(const Invocation& call) const;
  [[nodiscard]] Claimant claimant(const Invocation& call) const;

  std::vector<Claim> claims;

 private:
  struct Traits {
    bool installs = false;
    bool publishes = false;
    bool is_accounted_for = false;  // by some effect, or by what it starts
  };

  [[nodiscard]] int index_of(const Invocation& call) const;
  [[nodiscard]] const Traits& traits_of(const Invocation& call) const { return traits_.at(index_of(call)); }

  review::Inquiry& inquiry_;
  Contested contested_;
  const Policy& policy_;
  std::vector<Traits> traits_;  // of each invocation
  bool has_unseen_code_ = false;
  bool runs_packages_ = false;
};

// The remotes that git reaches, and the signing key.
void claim_for_git(Claimer& claimer);
// What the call's table says that it needs.
void claim_for_tool(const Invocation& call, Claimer& claimer);

}  // namespace gatesh::claims
