#include "runner/authority/awaiting_trust.h"

#include "base/credentials.h"
#include "base/gate/rule_syntax.h"
#include "base/secrets/secrets.h"
#include "runner/settings/admission.h"

namespace gatesh {

Result<std::vector<SetAside>> find_awaiting_trust(const Config& config, const Places& places,
                                                  const Environment& environment, Judge& judge) {
  Situation situation{.walls = {.workspace = places.workspace,
                                .home = places.home,
                                .state = places.state,
                                .write = {places.workspace},
                                .hidden = credential_store_paths(places.home, {places.home})},
                      .folder = places.workspace};
  situation.walls.hidden.push_back(places.state);
  for (const std::string& entry : environment.entries)
    if (!looks_secret(variable_name(entry), variable_value(entry)))
      situation.environment.entries.push_back(entry);
  const auto scripts_of = [&](const Rule& rule) -> Result<std::vector<TrustedScript>> {
    if (rule.kind != Rule::Kind::bash) return std::vector<TrustedScript>{};
    return judge.ask(query::ScriptsOfRule{rule}, situation, config.policy);
  };

  std::vector<SetAside> awaiting;
  for (SetAside entry : config.set_aside) {
    if (entry.why != SetAside::Why::untrusted) continue;
    if (entry.key == kAllowRulesKey) {
      const auto rule = rules::parse_rule(
          entry.value, {.restricts = false, .home = places.home, .workspace = places.workspace});
      if (rule && *rule) {
        TRY_ASSIGN(entry.files, scripts_of(**rule));
      }
    }
    awaiting.push_back(std::move(entry));
  }
  for (const Rule& rule : config.policy.allow) {
    TRY_ASSIGN(auto scripts, scripts_of(rule));
    if (scripts != rule.scripts)
      awaiting.push_back({std::string{kAllowRulesKey}, rule.text, rule.origin, SetAside::Why::untrusted,
                          std::move(scripts)});
  }
  return awaiting;
}

}  // namespace gatesh
