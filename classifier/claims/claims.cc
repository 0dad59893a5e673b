#include "classifier/claims/claims.h"

#include "base/hosts.h"
#include "base/tool_facts.h"
#include "classifier/claims/claimer.h"
#include "classifier/review/checkouts.h"
#include "classifier/review/review.h"

namespace gatesh::claims {
namespace {

using effects::Access;
using effects::Kind;

void claim_for_request(const Effect& effect, Claimer& claimer) {
  const Invocation& call = claimer.inquiry().call_of(effect);
  if (!is_plain_host(effect.host) || effect.git.op != effects::GitFacts::Op::none || !claimer.can_claim(call))
    return;
  // For other kinds, `host` may be a cluster's context or a profile.
  const bool is_address =
      effect.kind == Kind::fetch || effect.kind == Kind::send || contains(effect.host, ".");
  const bool earns_host = is_address && !claimer.runs_packages() && !claimer.has_unseen_code();
  if (call.in_text && claimer.facts_of(call).is(Trait::ssh_client))
    claimer.claims.emplace_back(LoginClaim{claimer.claimant(call), effect.host, effect.port,
                                           claimer.is_contested(effect), earns_host});
  else if (earns_host)
    claimer.claims.emplace_back(HostClaim{effect.host, effect.port});
}

}  // namespace

Claimer::Claimer(review::Inquiry& inquiry, Contested contested, const Policy& policy)
    : inquiry_{inquiry},
      contested_{contested},
      policy_{policy},
      traits_(inquiry.analysis().invocations.size()) {
  for (const Effect& effect : inquiry.analysis().effects) {
    if (effect.invocation >= 0) {
      Traits& traits = traits_[effect.invocation];
      traits.installs |= effect.action == effects::Action::install;
      traits.is_accounted_for |= effect.kind != Kind::read;
      traits.publishes |= effect.harm == effects::Harm::publish;
    }
    // Code that the person is asked about, such as an installer piped into a shell, is theirs to let through.
    has_unseen_code_ |= effect.kind == Kind::run && effect.place == effects::Place::local &&
                        !is_contested(effect) &&
                        (effect.access == Access::opaque || effect.access == Access::unseen);
  }
  for (const Invocation& call : inquiry.analysis().invocations)
    if (call.parent >= 0) traits_[call.parent].is_accounted_for = true;
  for (const Invocation& call : inquiry.analysis().invocations) {
    if (call.place != effects::Place::local || call.is_builtin || call.read_only || call.is_wrapper ||
        !call.script.empty())
      continue;
    // A test runner or a build is known to do more than read, but not what.
    if (!call.needs.registry.empty())
      runs_packages_ = true;
    else
      has_unseen_code_ |=
          !call.program_known || (!traits_of(call).is_accounted_for && call.needs.hosts.empty() &&
                                  call.needs.credential_variables.empty() && call.program != "git");
  }
}

int Claimer::index_of(const Invocation& call) const {
  return static_cast<int>(&call - inquiry_.analysis().invocations.data());
}

const Invocation* Claimer::parent_of(const Invocation& call) const {
  return call.parent < 0 ? nullptr : &inquiry_.analysis().invocations[call.parent];
}

Claimant Claimer::claimant(const Invocation& call) const {
  return {call.program, review::subject_of(index_of(call), call.span, inquiry_), call.span};
}

bool Claimer::can_claim(const Invocation& call) const {
  for (const Invocation* above = parent_of(call); above; above = parent_of(*above))
    if (installs(*above)) return false;
  return call.place == effects::Place::local;
}

std::vector<bool> find_calls_with_no_claim(const review::Inquiry& inquiry, const Policy& policy) {
  const auto& calls = inquiry.analysis().invocations;
  // Whether a commit is signed depends on the settings as they are by then.
  const bool configures_git = std::ranges::any_of(
      calls, [](const Invocation& call) { return review::is_git(call, {"config", "init", "clone"}); });
  std::vector<bool> has_none(calls.size());
  for (size_t at = 0; at < calls.size(); ++at) {
    const Invocation& call = calls[at];
    const ToolFacts facts = tool_facts(call.program, policy.tool_facts);
    // A script's call may be one that a rule denies to the agent.
    has_none[at] = (call.in_text || policy.deny.empty()) && call.place == effects::Place::local &&
                   call.needs.hosts.empty() && call.needs.registry.empty() &&
                   call.needs.credential_files.empty() && call.needs.credential_variables.empty() &&
                   !facts.is(Trait::engine_client) && !facts.is(Trait::ssh_client) &&
                   !facts.is(Trait::forge_client) && !(configures_git && call.program == "git");
    // What a fetch has brought by then may be denied.
    if (review::rewrites_work_tree(call) && !inquiry.walls().unwritable.empty()) has_none[at] = false;
    if (call.parent >= 0) has_none[call.parent] = false;
  }
  for (const Effect& effect : inquiry.analysis().effects)
    if (effect.invocation >= 0 && !review::is_local_file(effect) && !review::changes_repository(effect))
      has_none[effect.invocation] = false;
  return has_none;
}

std::vector<Claim> claim_others(review::Inquiry& inquiry, Contested contested, const Policy& policy) {
  Claimer claimer{inquiry, contested, policy};
  for (const Effect& effect : inquiry.analysis().effects) claim_for_request(effect, claimer);
  claim_for_git(claimer);
  for (const Invocation& call : inquiry.analysis().invocations) {
    if (!claimer.can_claim(call)) continue;
    claim_for_tool(call, claimer);
    if (!call.is_builtin && claimer.facts_of(call).is(Trait::engine_client))
      claimer.claims.emplace_back(EngineClaim{call.program});
  }
  return std::move(claimer.claims);
}

}  // namespace gatesh::claims
