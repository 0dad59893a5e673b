#include "runner/authority/assess.h"

#include <algorithm>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/overloaded.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/shown_file.h"
#include "runner/authority/grants/resolve.h"
#include "runner/authority/identity.h"
#include "runner/authority/model.h"
#include "runner/authority/persons_versions.h"
#include "runner/authority/privacy.h"
#include "runner/records/history/store.h"
#include "runner/settings/profile/added_walls.h"

namespace gatesh {
namespace {

using Source = ShellCommand::Source;

bool comes_from(const Question& question, Source source) {
  const auto* command = std::get_if<ShellCommand>(&question);
  return command && command->source == source;
}

// The copies themselves are in gatesh's own folder, and may be of a file that is hidden.
std::function<FileHistory(const std::string&)> history_in(const Context& context) {
  return [&context,
          authorship = std::function<Authorship(const std::string&)>{}](const std::string& path) mutable {
    constexpr size_t kLargestCompared = 64 * kMebibyte;
    const Walls& walls = context.situation.walls;
    if (!authorship) authorship = authorship_in(context);
    const Authorship known = authorship(path);
    FileHistory history{.is_made = known.is_made};
    for (const std::string& version : known.earlier_versions) {
      auto text = read_file(version, kLargestCompared);
      history.earlier_versions.push_back(text ? version_of(*text) : "");
      const bool is_shown = text && text->size() <= 16 * kMebibyte && real_path(path) == path &&
                            (walls.is_in_workspace(path) || !is_within_any(path, walls.hidden));
      history.oldest_text = is_shown ? std::optional{*std::move(text)} : std::nullopt;
    }
    return history;
  };
}

query::Consult when_to_consult(const Question& question, const Hearing& hearing) {
  const auto* start = std::get_if<ProgramStart>(&question);
  if (comes_from(question, Source::clients_wrapper) || (start && is_cleared_with_text(*start, hearing)))
    return query::Consult::never;
  // The shell will ask again, and once is enough for a command that is not blocked already.
  return hearing.purpose == Purpose::relay ? query::Consult::about_blocks : query::Consult::always;
}

// By this user, with no sandbox in the way. A file of their own may only need another mode.
bool can_be_written(std::string path) {
  if (contains(path, kGap)) return true;
  while (!entry_info(path) && path != "/") path = std::string{parent_path(path)};
  const auto info = entry_info(path);
  return !info || info->st_uid == ::geteuid() || ::access(path.c_str(), W_OK) == 0 ||
         (!S_ISDIR(info->st_mode) && ::access(std::string{parent_path(path)}.c_str(), W_OK) == 0);
}

void resolve_claims(const Claims& claims, const Question& question, const Policy& policy,
                    const Hearing& hearing, Finding& finding) {
  Verdict& verdict = finding.verdict;
  const auto* use = std::get_if<ToolUse>(&question);
  if (verdict.decision == Decision::deny || (claims.empty() && !use)) return;
  const auto* start = std::get_if<ProgramStart>(&question);
  const std::string text = approvals::text_of(question);
  const grants::Grounds grounds{.text = text,
                                .program = start ? file_name(start->words.front()) : "",
                                .is_running = start || comes_from(question, Source::live_shell),
                                .is_shell_text = std::holds_alternative<ShellCommand>(question),
                                .call = use && verdict.decision == Decision::allow ? &use->call : nullptr,
                                .situation = hearing.situation,
                                .policy = policy,
                                .person = hearing.context.person()};
  // In bypassPermissions the walls stand in for the question. A tool has none behind it.
  const bool is_asked = policy.mode != Mode::bypass_permissions || use;
  auto [grant, objection] = resolve(
      claims, grounds,
      is_asked || verdict.decision == Decision::ask ? grants::Asking::possible : grants::Asking::impossible);
  const SandboxSettings& sandbox = hearing.context.sandbox;
  finding.grant = sandbox.narrowed(std::move(grant));
  if (start)
    finding.earned = objection ? sandbox.narrowed(resolve(claims, grounds, grants::Asking::impossible).grant)
                               : finding.grant;
  if (verdict.decision == Decision::ask && !std::ranges::all_of(finding.grant.write, can_be_written))
    verdict.safer = kOnlyOutside;
  if (!objection) return;
  // The person should read the graver question.
  if (verdict.category == Category::mode && objection->decision == verdict.decision)
    verdict.give_reason(Stage::review, *std::move(objection));
  else
    verdict.tighten(Stage::review, *std::move(objection));
}

Result<Finding> assess_with(const Policy& policy, query::Consult consult, const Question& question,
                            const Hearing& hearing) {
  const Context& context = hearing.context;
  Finding finding;
  const Judge::Witness witness{
      .history = history_in(context),
      .is_made_by_command = hearing.is_made_by_command,
      .jobs =
          [&] {
            auto jobs = hearing.jobs ? hearing.jobs() : std::vector<OwnProcess>{};
            for (OwnProcess& job : jobs)
              job.command_line = mask_secrets(job.command_line, context.secrets.values);
            return jobs;
          },
      .are_persons_versions =
          [&](const std::vector<FileVersion>& versions) {
            return context.places.git && PersonsVersions{context}.include(versions);
          },
      .are_remotes_private = [&] { return are_remotes_private(context); },
      .adviser =
          [&](model::Task task, model::Prompt prompt) {
            if (consult == query::Consult::never || task == model::Task::critique) return model::Advice{};
            model::Advice advice = consult_model(task, std::move(prompt), context, hearing.while_waiting);
            // Only the person's own words can clear a block.
            std::string& quote = advice.opinion.quote;
            if (std::ranges::none_of(hearing.situation.intents, [&quote](const std::string& said) {
                  return contains(to_lower(said), to_lower(quote));
                }))
              quote.clear();
            // A program that starts has nobody to tell; the next command will.
            if (!std::holds_alternative<ProgramStart>(question))
              tell_outage_once(advice, context, finding.notices);
            return advice;
          },
      .while_waiting = hearing.while_waiting};
  query::Assess asked{subject_of(question), consult};
  if (auto* call = std::get_if<agent_tools::ToolCall>(&asked.subject))
    call->holds_withheld_secret =
        context.secrets.are_in(call->url) || std::ranges::any_of(call->arguments, [&](const auto& one) {
          return context.secrets.are_in(one.value);
        });
  if (auto* start = std::get_if<ProgramStart>(&asked.subject)) {
    context.secrets.take_out_of(start->words);
    for (Strings& starter : start->lineage.starters) context.secrets.take_out_of(starter);
  }
  TRY_ASSIGN(Assessment assessment, hearing.judge.ask(std::move(asked), hearing.situation, policy, witness));
  if (!assessment.is_well_formed()) return Error{.cause = "gatesh-judge gave an answer that makes no sense"};

  finding.calls = std::move(assessment.calls);
  finding.settled_calls = std::move(assessment.settled_calls);
  finding.shown = std::move(assessment.shown);
  finding.outlook = std::move(assessment.outlook);
  const Claims claims = std::move(assessment.claims);
  Verdict& verdict = finding.verdict = static_cast<Verdict&&>(assessment);
  resolve_claims(claims, question, policy, hearing, finding);
  if (const auto* use = std::get_if<ToolUse>(&question); use && use->of_walls)
    verdict.tighten(Stage::rule, *use->of_walls);

  const auto* command = std::get_if<ShellCommand>(&question);
  if (!command || !command->is_shown) verdict.begin = verdict.end = 0;
  if (verdict.decision == Decision::allow) return finding;
  if (comes_from(question, Source::live_shell) && verdict.decision == Decision::ask &&
      !(claims.read.empty() && claims.write.empty()))
    finding.notices.emplace_back(
        "a shell that is already running cannot have paths opened; use `gatesh -c`.");
  if (const std::string missing = describe_missing_writable(finding.grant.write, context);
      !missing.empty() && verdict.decision == Decision::ask)
    verdict.safer =
        concat(verdict.safer, verdict.safer.empty() ? "" : ". ", missing, "; the person can make that first");
  if (comes_from(question, Source::clients_wrapper)) {
    verdict.reason = "in a step that the client puts before each command, " + verdict.reason;
    verdict.safer.clear();
  }
  verdict.reason = mask_secrets(verdict.reason, context.secrets.values);
  verdict.safer = mask_secrets(verdict.safer, context.secrets.values);
  return finding;
}

}  // namespace

query::Subject subject_of(const Question& question) {
  return std::visit(Overloaded{[](const ShellCommand& command) -> query::Subject {
                                 return query::ShellText{command.text, command.is_agents};
                               },
                               [](const ToolUse& use) -> query::Subject { return use.call; },
                               [](const ProgramStart& start) -> query::Subject { return start; },
                               [](const Refused&) { return query::Subject{}; }},
                    question);
}

bool is_cleared_with_text(const ProgramStart& start, const Hearing& hearing) {
  return hearing.running->cleared_calls.contains(call_key(hearing.situation.folder, start.words));
}

Result<Finding> assess_under(const Policy& policy, const Question& question, const Hearing& hearing) {
  return assess_with(policy, query::Consult::never, question, hearing);
}

Result<Finding> assess(const Question& question, const Hearing& hearing) {
  const Config& config = hearing.context.config;
  if (const auto* refused = std::get_if<Refused>(&question))
    return Finding{{.stage = Stage::rule, .category = refused->category, .reason = refused->reason},
                   hearing.context.sandbox.narrowed(refused->needs.grant)};

  std::optional<Policy> for_wrapper;
  if (comes_from(question, Source::clients_wrapper))
    for_wrapper.emplace(config.policy).mode = std::max(config.policy.mode, Mode::automatic);
  TRY_ASSIGN(Finding finding, assess_with(for_wrapper ? *for_wrapper : config.policy,
                                          when_to_consult(question, hearing), question, hearing));
  if (const size_t count = config.set_aside.size(); count > 0 && comes_from(question, Source::agent))
    finding.verdict.steps.push_back({"settings", concat(count, count == 1 ? " entry is" : " entries are",
                                                        " not in force; see gatesh trust --list")});
  return finding;
}

bool may_offer_write(const std::string& path, const Hearing& hearing) {
  const Walls& walls = hearing.situation.walls;
  Policy policy = hearing.context.config.policy;
  policy.mode = Mode::automatic;
  const auto assessment = hearing.judge.ask(query::Assess{query::FileWrite{path}}, hearing.situation, policy,
                                            {.while_waiting = hearing.while_waiting});
  return assessment && assessment->decision != Decision::deny && !zones::is_gate_path(path, walls) &&
         (walls.is_in_workspace(path) ||
          (has(assessment->claims.write, path) && zones::can_be_opened(path, walls) && can_be_written(path)));
}

}  // namespace gatesh
