// The credential broker: what is done outside so that a key never enters. When git starts ssh, its credential
// helper or a signer, that process is held, the person's own program runs outside in its place, and the
// process exits with its status.
#pragma once

#include <functional>
#include <optional>

#include "base/grant.h"
#include "base/traffic.h"
#include "runner/settings/context.h"
#include "sandbox/watch/fresh_program.h"

namespace gatesh::sign_in {

// The credential helper that git is told to use. It does nothing if a shell does run it.
constexpr std::string_view kCredentialHelper = ": gatesh-sign-in";

struct BrokeredCall {
  const Context& context;
  const SignIn& sign_in;
  sandbox::FreshProgram& program;
  // Whether the process that started it is the part of git that speaks HTTP.
  bool is_for_transport = false;
  // Whether the command may connect there. A refusal is counted.
  std::function<bool(const std::string& host, uint16_t port)> may_reach;
  std::function<void(Traffic)> count;
  std::function<void(std::string)> explain;
};

// The status to exit with. Nothing if the program is no brokered call, or not one that the sign-in covers.
[[nodiscard]] std::optional<Result<int>> run_brokered(const BrokeredCall& call);

// For credential_broker.cc.
[[nodiscard]] std::optional<Result<int>> run_brokered_ssh(const BrokeredCall& call);
Result<int> run_in_place_of(const BrokeredCall& call, const Strings& words, const Person& person,
                            Traffic& traffic);
// As the person's git sees it in the workspace. Empty if unset.
[[nodiscard]] std::string git_setting(const Context& context, const std::string& key);

}  // namespace gatesh::sign_in
