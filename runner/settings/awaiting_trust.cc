#include "runner/settings/awaiting_trust.h"

#include "base/gate/rule_syntax.h"
#include "classifier/rules/meaning.h"
#include "runner/settings/admission.h"

namespace gatesh {

std::vector<SetAside> find_awaiting_trust(const Config& config, const Places& places,
                                          const Environment& environment) {
  const Situation situation{
      .walls = {.workspace = places.workspace, .home = places.home, .write = {places.workspace}},
      .folder = places.workspace,
      .environment = environment};
  const auto scripts_of = [&](const Rule& rule) {
    if (rule.kind != Rule::Kind::bash) return std::vector<TrustedScript>{};
    return rules::Meaning{rule, config.policy, situation, places.workspace}.scripts();
  };

  std::vector<SetAside> awaiting;
  for (SetAside entry : config.set_aside) {
    if (entry.why != SetAside::Why::untrusted) continue;
    if (entry.key == kAllowRulesKey) {
      const auto rule = rules::parse_rule(
          entry.value, {.restricts = false, .home = places.home, .workspace = places.workspace});
      if (rule && *rule) entry.files = scripts_of(**rule);
    }
    awaiting.push_back(std::move(entry));
  }
  for (const Rule& rule : config.policy.allow)
    if (auto scripts = scripts_of(rule); scripts != rule.scripts)
      awaiting.push_back({std::string{kAllowRulesKey}, rule.text, rule.origin, SetAside::Why::untrusted,
                          std::move(scripts)});
  return awaiting;
}

}  // namespace gatesh
