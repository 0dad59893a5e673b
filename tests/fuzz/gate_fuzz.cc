// Shell text, through every stage of the gate and into words. After a NUL comes what the person said.
#include "base/paths.h"
#include "classifier/shell/parser.h"
#include "runner/authority/explain.h"
#include "tests/fuzz/shell_seeds.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/world.h"
#include "tests/unit/support/direct_judge.h"

namespace gatesh::fuzz {
namespace {

Strings gate_seeds() {
  Strings seeds = shell_seeds();
  seeds.push_back(
      concat("rm -rf ideas var", '\0', "Please delete the `ideas` folder, but don't touch var/."));
  seeds.push_back(concat("git push -f", '\0', "Never push until I say so. OK, now force-push topic."));
  return seeds;
}

void check_grant(const Grant& grant) {
  for (const Strings* paths : {&grant.read, &grant.write})
    for (const std::string& path : *paths) REQUIRE(absolute_path("/", path) == path && !has(path, '\0'));
}

void check_words(const Granted& verdict, std::string_view command) {
  REQUIRE(!verdict.reason.empty() && verdict.begin <= verdict.end && verdict.end <= command.size());
  const std::string words =
      explain(verdict, verdict.grant, command) + block_message(verdict) + to_json(verdict, verdict.grant);
  REQUIRE(is_inert(words));
  REQUIRE(contains(command, Project::key()) || !contains(words, Project::key()));
  REQUIRE(parse_audit_record(to_json(record_of(command, verdict, world().context))));
}

void judge_text(std::string_view input) {
  const Context& context = world().context;
  const std::string_view command = take_part(input);
  Situation situation = context.situation;
  while (!input.empty()) situation.intents.emplace_back(take_part(input));

  const Granted verdict = assessed(ShellCommand{std::string{command}}, situation, context.config.policy);
  if (verdict.decision == Decision::deny || shell::parse(command).error) REQUIRE(verdict.grant.empty());
  check_grant(verdict.grant);
  check_words(verdict, command);

  // bash runs a first line whatever follows it. This doubles the work, so only some inputs get it.
  if (command.size() % 8 == 0)
    REQUIRE(judge(concat("shutdown now\n", command), situation, context.config.policy).decision !=
            Decision::allow);
}

}  // namespace

Target gate_target() { return {gate_seeds, judge_text, 200}; }

}  // namespace gatesh::fuzz
