#include "classifier/grants/grants.h"

#include "classifier/effects/destination.h"
#include "classifier/grants/earning.h"
#include "classifier/grants/ssh_settings.h"
#include "classifier/screen/hosts.h"

namespace gatesh::grants {
namespace {

using effects::Access;
using effects::Kind;

constexpr size_t kMostHosts = 256;

// What an argument spells is a name, never a pattern.
bool is_plain_host(std::string_view host) {
  return !host.empty() &&
         host.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789.-_:") == std::string_view::npos;
}

// ssh and its kin, for a host that the person has set up. Any other gets no key, and so is a plain fetch.
bool earn_login(const Effect& effect, const Invocation& call, Earning& earning) {
  if (!call.in_text || !tool_facts(call.program).is(Trait::ssh_client)) return false;
  const SshHost host = find_ssh_host(effect.host, earning.situation().walls.home);
  if ((!host.is_named && !earning.is_contested(effect)) || screen::is_this_machine(host.name)) return false;
  earning.add_own_host(host.name, effect.port == 22 ? host.port : effect.port);
  add_once(earning.sign_in_of(call.program).logins, effect.host);
  return true;
}

void earn_for_request(const Effect& effect, Earning& earning) {
  const Invocation& call = earning.inquiry().call_of(effect);
  if (!is_plain_host(effect.host) || effect.git.op != effects::GitFacts::Op::none || !earning.can_earn(call))
    return;
  if (earn_login(effect, call, earning) || earning.runs_packages()) return;
  // For other kinds, `host` may be a cluster's context or a profile.
  if (effect.kind == Kind::fetch || effect.kind == Kind::send || contains(effect.host, "."))
    earning.add_spelled_host(effect.host, effect.port);
}

}  // namespace

Earning::Earning(review::Inquiry& inquiry, std::span<const Effect* const> contested, Asking asking,
                 Grant& grant)
    : inquiry_{inquiry},
      contested_{contested},
      asking_{asking},
      grant_{grant},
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

const Earning::Traits& Earning::traits_of(const Invocation& call) const {
  return traits_.at(&call - inquiry_.analysis().invocations.data());
}

const Invocation* Earning::parent_of(const Invocation& call) const {
  return call.parent < 0 ? nullptr : &inquiry_.analysis().invocations[call.parent];
}

bool Earning::can_earn(const Invocation& call) const {
  for (const Invocation* above = parent_of(call); above; above = parent_of(*above))
    if (installs(*above)) return false;
  return call.place == effects::Place::local;
}

void Earning::add_own_host(std::string host, uint16_t port) {
  if (is_plain_host(host) && !screen::is_metadata_service(host) && grant_.hosts.size() < kMostHosts)
    add_once(grant_.hosts, HostGrant{std::move(host), port, true});
}

void Earning::add_spelled_host(const std::string& host, uint16_t port) {
  if (has_unseen_code_ || !is_plain_host(host) || screen::is_this_machine(host) ||
      grant_.hosts.size() >= kMostHosts)
    return;
  if (!lowered_command_) lowered_command_ = to_lower(inquiry_.command());
  if (!contains(*lowered_command_, host)) return;
  add_once(grant_.hosts, HostGrant{host, port});
  // Most plain addresses only redirect to the secure one.
  if (port == 80) add_once(grant_.hosts, HostGrant{host, 443});
}

SignIn& Earning::sign_in_of(const std::string& program) {
  const auto found = std::ranges::find(grant_.sign_ins, program, &SignIn::program);
  return found != grant_.sign_ins.end() ? *found : grant_.sign_ins.emplace_back(SignIn{program});
}

bool Earning::ask(const Invocation& call, std::string_view category, std::string_view outcome,
                  std::string safer) {
  if (asking_ == Asking::impossible) return false;
  const auto index = static_cast<int>(&call - inquiry_.analysis().invocations.data());
  if (!question_)
    question_ = {Decision::ask, std::string{category},
                 concat(review::subject_of(index, call.span, inquiry_), ' ', outcome, '.'), std::move(safer),
                 call.span};
  return true;
}

std::optional<review::Objection> earn(review::Inquiry& inquiry, std::span<const Effect* const> contested,
                                      Asking asking, Grant& grant) {
  Earning earning{inquiry, contested, asking, grant};
  for (const Effect& effect : inquiry.analysis().effects) earn_for_request(effect, earning);
  earn_for_git(earning);
  for (const Invocation& call : inquiry.analysis().invocations) {
    if (!earning.can_earn(call)) continue;
    earn_for_tool(call, earning);
    if (!call.is_builtin && tool_facts(call.program).is(Trait::engine_client))
      earning.sign_in_of(call.program).uses_engine = true;
  }
  std::erase_if(grant.sign_ins, [](const SignIn& one) { return one.empty(); });
  return std::move(earning).question();
}

}  // namespace gatesh::grants
