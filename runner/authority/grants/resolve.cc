#include "runner/authority/grants/resolve.h"

#include <algorithm>

#include "base/hosts.h"
#include "base/overloaded.h"
#include "runner/authority/grants/resolution.h"
#include "runner/authority/grants/ssh_settings.h"

namespace gatesh::grants {
namespace {

constexpr size_t kMostHosts = 256;

// For a host that the person has set up, or has named. Any other gets no key, and so is a plain fetch.
void resolve_login(const LoginClaim& claim, Resolution& resolution) {
  if (!is_plain_host(claim.host) || !resolution.facts_of(claim.by.program).is(Trait::ssh_client)) return;
  const SshHost host = find_ssh_host(claim.host, resolution.walls.home);
  const auto is_allowed = [&] {
    return resolution.is_persons_choice(claim.host) ||
           resolution.ask(claim.by, Category::secrets, concat("would sign in as the person at ", claim.host),
                          "ask the person to name that machine");
  };
  if (is_this_machine(host.name) || !(host.is_named || (claim.was_reviewed && is_allowed()))) {
    if (claim.may_go_unsigned) resolution.add_spelled_host(claim.host, claim.port);
    return;
  }
  resolution.add_own_host(host.name, claim.port == 22 ? host.port : claim.port);
  add_once(resolution.sign_in_of(claim.by.program).logins, claim.host);
}

// What it starts in turn earns its own. Any install script could spell out a host.
void keep_to_starting_program(std::string_view program, Grant& grant) {
  std::erase_if(grant.sign_ins, [program](const SignIn& one) {
    return unversioned_name(one.program) != unversioned_name(program);
  });
  std::erase_if(grant.hosts, [](const HostGrant& host) { return !host.is_persons_own; });
}

}  // namespace

void Resolution::add_own_host(std::string host, uint16_t port) {
  if (is_plain_host(host) && !is_metadata_service(host) && grant.hosts.size() < kMostHosts)
    add_once(grant.hosts, HostGrant{std::move(host), port, true});
}

void Resolution::add_spelled_host(const std::string& host, uint16_t port) {
  if (!grounds.is_shell_text || !is_plain_host(host) || is_this_machine(host) ||
      grant.hosts.size() >= kMostHosts)
    return;
  if (!lowered_text_) lowered_text_ = to_lower(grounds.text);
  if (!contains(*lowered_text_, host)) return;
  add_once(grant.hosts, HostGrant{host, port});
  // Most plain addresses only redirect to the secure one.
  if (port == 80) add_once(grant.hosts, HostGrant{host, 443});
}

SignIn& Resolution::sign_in_of(const std::string& program) {
  const auto found = std::ranges::find(grant.sign_ins, program, &SignIn::program);
  return found != grant.sign_ins.end() ? *found : grant.sign_ins.emplace_back(SignIn{program});
}

const Resolution::Command& Resolution::command() {
  if (command_) return *command_;
  Command& command = command_.emplace();
  const auto add = [&command](std::string_view text) {
    command.words.add(text);
    command.names.add(text);
  };
  add(grounds.text);
  for (size_t index = 1; index < grounds.situation.arguments.size(); ++index)
    add(grounds.situation.arguments[index]);
  for (const std::string& entry : grounds.situation.environment.entries)
    if (const std::string_view name = variable_name(entry);
        contains(grounds.text, concat('$', name)) || contains(grounds.text, concat("${", name)))
      add(variable_value(entry));
  return command;
}

bool Resolution::is_persons_choice(const std::string& host) {
  return persons_words().name(host) || (command().words.name(host) && persons_words().name_host(host));
}

const Words& Resolution::persons_words() {
  if (persons_words_) return *persons_words_;
  Words& words = persons_words_.emplace();
  for (const std::string& message : grounds.situation.intents) words.add(message);
  for (const Rule& rule : grounds.policy.allow) words.add(rule.pattern);
  for (const ProseList* list : {&grounds.policy.auto_mode.allow, &grounds.policy.auto_mode.environment})
    for (const ProseEntry& entry : list->entries)
      if (entry.text != kDefaultsEntry) words.add(entry.text);
  return words;
}

bool Resolution::ask(const Claimant& by, Category category, std::string_view outcome, std::string safer) {
  if (asking_ == Asking::impossible) return false;
  if (!resolved.objection)
    resolved.objection = {Decision::ask, category, concat(by.shown, ' ', outcome, '.'), std::move(safer),
                          by.span};
  return true;
}

void Resolution::deny(Category category, std::string reason) {
  resolved.objection = {Decision::deny, category, std::move(reason)};
}

bool Resolution::ask_unless_answered(const Claimant& by, Category category, std::string_view outcome,
                                     std::string safer) {
  const bool is_said_to_be =
      claims.is_spelled_by_rule || (claims.was_asked_for && category == Category::secrets);
  const bool is_answered = is_said_to_be && grounds.policy.mode != Mode::bypass_permissions &&
                           persons_words().name_part_of(grounds.text);
  return is_answered || ask(by, category, outcome, std::move(safer));
}

Resolved resolve(const Claims& claims, const Grounds& grounds, Asking asking) {
  Resolution resolution{claims, grounds, asking};
  std::optional<GitResolution> made;
  const auto git = [&]() -> GitResolution& { return made ? *made : made.emplace(resolution); };
  const Overloaded resolve_one{
      [&](const HostClaim& claim) { resolution.add_spelled_host(claim.host, claim.port); },
      [&](const LoginClaim& claim) { resolve_login(claim, resolution); },
      [&](const RemoteClaim& claim) { git().resolve(claim); },
      [&](const SigningClaim& claim) { git().resolve(claim); },
      [&](const ToolClaim& claim) {
        resolve_tool(claim, resolution);
        if (resolution.facts_of(claim.by.program).is(Trait::forge_client)) git().resolve_forge(claim);
      },
      [&](const EngineClaim& claim) {
        if (resolution.facts_of(claim.program).is(Trait::engine_client))
          resolution.sign_in_of(claim.program).uses_engine = true;
      }};

  resolve_paths(resolution);
  if (grounds.call) check_tools_paths(*grounds.call, resolution);
  for (const Claim& claim : claims.others) std::visit(resolve_one, claim);
  std::erase_if(resolution.grant.sign_ins, [](const SignIn& one) { return one.empty(); });
  if (!grounds.program.empty()) keep_to_starting_program(grounds.program, resolution.grant);
  return std::move(resolution.resolved);
}

}  // namespace gatesh::grants
