#include "runner/authority/decide.h"

#include <algorithm>

#include "runner/authority/docket.h"
#include "runner/authority/fall_back.h"
#include "runner/authority/identity.h"

namespace gatesh {
namespace {

// What turns an ask into an allow. Nothing turns a denial into one.
enum class Clearance {
  none,
  cleared_with_text,  // the running command's own text spelled this call out, and was allowed
  approved_start,     // the person approved this program for the running command
  approved,           // the person approved this very command or tool call, as it now is
  learning,           // a CI job that its owner runs in order to learn a policy
};

Clearance find_clearance(const Question& question, const Finding& finding, const Docket& docket,
                         const Hearing& hearing) {
  if (finding.verdict.decision != Decision::ask || std::holds_alternative<Refused>(question))
    return Clearance::none;
  if (const auto* start = std::get_if<ProgramStart>(&question)) {
    if (is_cleared_with_text(*start, hearing)) return Clearance::cleared_with_text;
    const approvals::ApprovedStart wanted = approvals::start_of(*start, finding.verdict, hearing.situation);
    const auto covers = [&wanted](const approvals::ApprovedStart& approved) {
      return approved.covers(wanted);
    };
    if (std::ranges::any_of(hearing.running->approval.starts, covers)) return Clearance::approved_start;
  }
  if (docket.approved()) return Clearance::approved;
  if (hearing.context.config.is_learning && hearing.purpose != Purpose::look) return Clearance::learning;
  return Clearance::none;
}

// Such a program would be cleared, and get nothing. A command that may sign commits is an exception.
bool is_settled_with_text(const Question& question, const Hearing& hearing) {
  const auto* start = std::get_if<ProgramStart>(&question);
  return start && std::ranges::none_of(hearing.running->grant.sign_ins, &SignIn::signs) &&
         hearing.running->settled_calls.contains(call_key(hearing.situation.folder, start->words));
}

// Of a program that is starting, which can be given only hosts and sign-ins.
bool reaches_no_further(const Grant& wanted, std::initializer_list<const Grant*> given) {
  const auto places_in = [](const Grant& grant) {
    Strings places;
    for (const HostGrant& host : grant.hosts) places.push_back(to_wire(host));
    for (const SignIn& one : grant.sign_ins)
      for (const auto& [use, list] : {std::pair{'l', &one.logins}, {'f', &one.fetches}, {'p', &one.pushes}})
        for (const std::string& place : *list) places.push_back(use + place);
    return places;
  };
  return std::ranges::all_of(places_in(wanted), [&](const std::string& place) {
    return std::ranges::any_of(given, [&](const Grant* grant) { return has(places_in(*grant), place); });
  });
}

// It may also be for a command that the gate allows, and that the sandbox refused something the last time.
void apply_approval(const Docket::Approved& approved, const Context& context, Finding& finding) {
  Verdict& verdict = finding.verdict;
  verdict.steps.push_back({"person", "approved " + approved.id});
  verdict.reason = verdict.decision == Decision::ask
                       ? concat("it was approved (", approved.id, "): ", verdict.reason)
                       : concat("what it needs was approved (", approved.id, ").");
  verdict.stage = Stage::rule;
  verdict.category = Category::none;
  verdict.safer.clear();
  approvals::add_to_grant(finding.grant, context.sandbox.narrowed(approved.approval.grant));
  if (finding.has_fallen_back) finding.notices.clear();
}

}  // namespace

Ruling::Ruling(const Error& failure) {
  finding_.verdict = {.category = Category::classifier_unavailable,
                      .reason = concat("it could not be judged: ", failure.cause, '.'),
                      .safer = failure.remedy};
}

Result<Ruling> decide(const Question& question, const Hearing& hearing) {
  Ruling ruling;
  Finding& finding = ruling.finding_;
  if (is_settled_with_text(question, hearing)) {
    finding.verdict.decision = Decision::allow;
    return ruling;
  }
  TRY_ASSIGN(finding, assess(question, hearing));
  // The text of a client's wrapper is no part of the conversation, unless it has to be asked about.
  const auto* command = std::get_if<ShellCommand>(&question);
  if (command && command->source == ShellCommand::Source::clients_wrapper && ruling.allows()) return ruling;

  if (finding.verdict.safer == kOnlyOutside && hearing.purpose != Purpose::look &&
      !hearing.context.config.is_learning)
    finding.verdict.decision = Decision::deny;
  TRY(apply_fall_back(question, hearing, finding));
  Docket docket{question, hearing, finding};
  TRY(docket.take_approval());
  const Clearance clearance = find_clearance(question, finding, docket, hearing);

  // A learning run's blocks stay on record, which is what the policy is learned from.
  if (clearance == Clearance::none || clearance == Clearance::learning) {
    TRY_ASSIGN(ruling.id_, docket.record_outcome());
  }
  if (const auto& approved = docket.approved()) {
    apply_approval(*approved, hearing.context, finding);
    ruling.id_ = approved->id;
    ruling.approval_ = approved->approval;
    docket.end_run_of_blocks();
  }
  // Which calls the text spells is the judge's word alone, so none gets more than the text did.
  if (clearance == Clearance::cleared_with_text && !hearing.context.config.is_learning &&
      !reaches_no_further(finding.grant, {&finding.earned, &hearing.running->grant}))
    finding.grant = finding.earned;
  if (clearance == Clearance::learning) {
    finding.verdict.reason = concat("a learning run let through what would be blocked (",
                                    name_of(finding.verdict.category), "): ", finding.verdict.reason);
    finding.notices.push_back(printable(finding.verdict.reason));
    ruling.approval_.destroys_unkept = true;
  }
  if (clearance != Clearance::none) finding.verdict.decision = Decision::allow;
  return ruling;
}

}  // namespace gatesh
