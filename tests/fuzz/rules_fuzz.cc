// One rule and, after a NUL, a command to match it against.
#include "base/gate/rule_syntax.h"
#include "classifier/effects/effects.h"
#include "classifier/rules/match.h"
#include "tests/fuzz/target.h"
#include "tests/fuzz/world.h"

namespace gatesh::fuzz {
namespace {

Strings rules_seeds() {
  constexpr std::pair<const char*, const char*> kPairs[] = {
      {"Bash(npm test:*)", "CI=1 npm test -- a"},
      {"Bash(rm -rf *)", "rm x --recursive --force"},
      {"Bash(git * --force 'a b')", "git -C lib push origin +main"},
      {"Bash(./check.sh * && ls)", "cd lib && sh ../check.sh x"},
      {"Read(~/.ssh/id_[a-r]s?)", "grep -r x ~"},
      {"Read(./**/*.env)", "git show HEAD:.env"},
      {"Edit(/lib/**)", "sed -i s/a/b/ lib/*.py > papers/a"},
      {"Write(//etc/\\*)", "tee /etc/a"},
      {"WebFetch(domain:*.example.com)", "curl https://api.example.com/"},
      {"Effect(git-remote)", "git push -f"},
      {"mcp__db__*", "ls"}};
  Strings seeds;
  for (const auto& [rule, command] : kPairs) seeds.push_back(concat(rule, '\0', command));
  return seeds;
}

std::vector<Rule> rule_list(std::string_view text, bool restricts) {
  const Places& places = world().context.places;
  const auto rule = rules::parse_rule(text, {restricts, text.size() % 2 == 0, Layer::project, places.home,
                                             places.workspace, places.workspace});
  if (!rule) REQUIRE(!rule.error().cause.empty() && is_inert(rule.error().text()));
  return rule && *rule ? std::vector{**rule} : std::vector<Rule>{};
}

void match_rule(std::string_view input) {
  const std::string_view text = take_part(input);
  const Policy policy{.deny = rule_list(text, true), .allow = rule_list(text, false)};
  if (policy.deny.empty() && policy.allow.empty()) return;

  const std::string_view command = take_part(input);
  const Situation& situation = world().context.situation;
  const effects::Analysis analysis = effects::analyze(command, situation, {});
  const rules::Subject subject{command, analysis, situation};
  const auto match = rules::find_restriction(policy.deny, subject);
  const rules::Coverage coverage = rules::find_coverage(policy, subject);
  REQUIRE(!match || match->span.end <= command.size());
  REQUIRE(!coverage.whole || (analysis.syntax_error.empty() && analysis.limit_passed.empty()));
  // What a rule would allow, the same rule would deny. But a `Read` denial lets a file's name be looked at.
  REQUIRE(!coverage.whole || policy.deny.empty() || match || coverage.whole->kind == Rule::Kind::read);
}

}  // namespace

Target rules_target() { return {rules_seeds, match_rule, 1'000}; }

}  // namespace gatesh::fuzz
