#include "runner/supervisor/harmless_programs.h"

#include <algorithm>
#include <cctype>

namespace gatesh {
namespace {

// A test suite may make any number of programs.
constexpr size_t kMostRememberedPrograms = 4096;

// `python3` is in a rule on `python3.12`, and `sh` in none on `git push`.
bool has_word(std::string_view pattern, std::string_view program) {
  for (size_t at = pattern.find(program); at != std::string_view::npos; at = pattern.find(program, at + 1))
    if (at == 0 || !std::isalnum(static_cast<unsigned char>(pattern[at - 1]))) return true;
  return false;
}

// Whether some rule's first word could be this program. Wrappers and paths in a rule count as any.
bool may_meet_rule(std::string_view program, const std::vector<Rule>& rules) {
  return std::ranges::any_of(rules, [program](const Rule& rule) {
    const std::string_view first = std::string_view{rule.pattern}.substr(0, rule.pattern.find(' '));
    return rule.kind == Rule::Kind::effect ||
           (rule.kind == Rule::Kind::bash && (contains(first, "*") || has_word(rule.pattern, program)));
  });
}

}  // namespace

bool HarmlessPrograms::include(const std::string& program, const Hearing& hearing) {
  const Policy& policy = hearing.context.config.policy;
  if (may_meet_rule(program, policy.deny) || may_meet_rule(program, policy.ask)) return false;
  // The person's own tables can change between commands.
  const std::string key =
      policy.tables.empty() ? program : concat(program, '/', digest(to_wire(policy.tables), 32));
  std::unique_lock lock{mutex_};
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  lock.unlock();
  const auto may_do_harm = hearing.ask(query::MayDoHarm{program});
  if (!may_do_harm) return false;
  lock.lock();
  if (answers_.size() >= kMostRememberedPrograms) answers_.clear();
  return answers_[key] = !*may_do_harm;
}

}  // namespace gatesh
