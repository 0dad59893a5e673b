#include "classifier/judge/answer.h"

#include <set>

#include "base/overloaded.h"
#include "base/wire.h"
#include "classifier/agent_tools/tool_call.h"
#include "classifier/effects/effects.h"
#include "classifier/evidence/tracked.h"
#include "classifier/prose/instructions.h"
#include "classifier/prose/restrictions.h"
#include "classifier/review/powers.h"
#include "classifier/rules/meaning.h"
#include "classifier/running.h"
#include "classifier/shell/unfinished.h"

namespace gatesh::judging {
namespace {

template <typename Wanted>
typename Wanted::Answer ask(const AskBack& ask_back, Wanted wanted) {
  return *from_wire<typename Wanted::Answer>(ask_back(std::move(wanted)));
}

Assessment assess(const query::Assess& asked, const Situation& situation, const Policy& policy,
                  const AskBack& ask_back) {
  Counsel counsel{.hears_only_blocks = asked.consult == query::Consult::about_blocks};
  if (asked.consult != query::Consult::never)
    counsel.adviser = [&](model::Task task, model::Prompt prompt) {
      return ask(ask_back, query::AdviceWanted{task, std::move(prompt)});
    };
  const auto is_made = [&](const std::string& path) { return ask(ask_back, query::MakerWanted{path}); };
  return std::visit(
      Overloaded{[&](const query::ShellText& shell) {
                   return (shell.is_agents ? judge : judge_clients_own)(shell.text, situation, policy,
                                                                        counsel);
                 },
                 [&](const ProgramStart& start) {
                   return judge_program(start, situation, policy, is_made, counsel);
                 },
                 [&](const agent_tools::ToolCall& call) {
                   return agent_tools::judge(call, situation, policy, counsel);
                 },
                 [&](const query::FileWrite& write) { return judge_write(write.path, situation, policy); }},
      asked.subject);
}

std::vector<TrustedScript> answer(const query::ScriptsOfRule& asked, const Situation& situation,
                                  const Policy& policy) {
  return rules::Meaning{asked.rule, policy, situation, situation.folder}.scripts();
}

bool answer(const query::MayDoHarm& asked, const Situation& /*situation*/, const Policy& policy) {
  return may_do_harm_at_start(asked.program, policy);
}

bool answer(const query::IsUnfinished& asked, const Situation& /*situation*/, const Policy& /*policy*/) {
  return shell::is_unfinished(asked.text);
}

bool answer(const query::ChangesPowers& asked, const Situation& /*situation*/, const Policy& /*policy*/) {
  return review::changes_powers(asked.before, asked.after);
}

bool answer(const query::IsTracked& asked, const Situation& situation, const Policy& /*policy*/) {
  constexpr std::array kTests{evidence::is_tracked, evidence::matches_index, evidence::holds_tracked};
  return kTests.at(static_cast<size_t>(asked.how))(asked.path, situation.walls);
}

std::vector<Restriction> answer(const query::ReadRestrictions& asked, const Situation& /*situation*/,
                                const Policy& policy) {
  std::vector<Restriction> restrictions = prose::restrictions_in(policy.auto_mode);
  std::set<std::string> seen;  // one of the files is often a link to another
  for (const ProseEntry& file : asked.files)
    for (Restriction& restriction : prose::read_instructions(file.text, file.origin))
      if (seen.insert(restriction.text).second) restrictions.push_back(std::move(restriction));
  return restrictions;
}

}  // namespace

std::string answer(query::Request request, const AskBack& ask_back) {
  Situation& situation = request.situation;
  situation.history = [&](const std::string& path) { return ask(ask_back, query::HistoryWanted{path}); };
  situation.jobs = [&] { return ask(ask_back, query::JobsWanted{}); };
  situation.are_persons_versions = [&](const std::vector<FileVersion>& versions) {
    return ask(ask_back, query::AuthorWanted{versions});
  };
  situation.are_remotes_private = [&] { return ask(ask_back, query::PrivacyWanted{}); };
  return std::visit(
      Overloaded{[&](const query::Assess& asked) {
                   return to_wire(assess(asked, situation, request.policy, ask_back));
                 },
                 [&](const query::AreInGit& asked) {
                   const auto copy = [&](size_t index) { return ask(ask_back, query::CopyWanted{index}); };
                   return to_wire(evidence::are_in_git(asked.versions, situation.walls, copy));
                 },
                 [&](const auto& asked) { return to_wire(answer(asked, situation, request.policy)); }},
      request.query);
}

}  // namespace gatesh::judging
