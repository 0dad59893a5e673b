// One command's grant in the making, for the files of this folder.
#pragma once

#include "classifier/grants/grants.h"

namespace gatesh::grants {

using effects::Effect;
using effects::Invocation;

class Earning {
 public:
  // `contested` is in the order of the analysis.
  Earning(review::Inquiry& inquiry, std::span<const Effect* const> contested, Asking asking, Grant& grant);

  [[nodiscard]] review::Inquiry& inquiry() { return inquiry_; }
  [[nodiscard]] const Situation& situation() const { return inquiry_.situation(); }
  [[nodiscard]] Grant& grant() { return grant_; }

  [[nodiscard]] bool is_contested(const Effect& effect) const {
    return std::ranges::binary_search(contested_, &effect);
  }
  // Whether the call runs on this machine, and is no part of an install script.
  [[nodiscard]] bool can_earn(const Invocation& call) const;
  [[nodiscard]] bool installs(const Invocation& call) const { return traits_of(call).installs; }
  [[nodiscard]] bool publishes(const Invocation& call) const { return traits_of(call).publishes; }
  // Their build and install scripts are unseen code too.
  [[nodiscard]] bool runs_packages() const { return runs_packages_; }
  // Null at the top.
  [[nodiscard]] const Invocation* parent_of(const Invocation& call) const;

  void add_own_host(std::string host, uint16_t port);
  // A public host, if the command's text spells it out and no unseen code could use it too.
  void add_spelled_host(const std::string& host, uint16_t port);
  [[nodiscard]] SignIn& sign_in_of(const std::string& program);

  // False if the person cannot be asked, and so nothing may be opened.
  bool ask(const Invocation& call, std::string_view category, std::string_view outcome,
           std::string safer = {});
  [[nodiscard]] std::optional<review::Objection> question() && { return std::move(question_); }

 private:
  struct Traits {
    bool installs = false;
    bool publishes = false;
    bool is_accounted_for = false;  // by some effect, or by what it starts
  };
  [[nodiscard]] const Traits& traits_of(const Invocation& call) const;

  review::Inquiry& inquiry_;
  std::span<const Effect* const> contested_;
  Asking asking_;
  Grant& grant_;
  std::vector<Traits> traits_;  // of each invocation
  bool has_unseen_code_ = false;
  bool runs_packages_ = false;
  std::optional<std::string> lowered_command_;
  std::optional<review::Objection> question_;
};

// The remotes that git reaches, and the signing key.
void earn_for_git(Earning& earning);
// The workspace's remotes, for a forge's own tool.
void earn_for_forge(const Invocation& call, Earning& earning);
// What the call's table says that it needs.
void earn_for_tool(const Invocation& call, Earning& earning);

}  // namespace gatesh::grants
