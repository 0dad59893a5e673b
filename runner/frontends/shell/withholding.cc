#include "runner/frontends/shell/withholding.h"

#include <charconv>

#include "base/hosts.h"
#include "base/secrets/secrets.h"
#include "base/url.h"
#include "base/word_list.h"

namespace gatesh {
namespace {

bool matches_any(const Strings& patterns, std::string_view name) {
  return std::ranges::any_of(patterns,
                             [name](const std::string& one) { return matches_wildcard(one, name); });
}

// git refuses to run with a gap in its numbered settings. So a pair is withheld whole, and numbered after
// those that stay, past the count.
void renumber_git_settings(Environment& environment, Environment& withheld) {
  const std::string_view counted = environment.get("GIT_CONFIG_COUNT");
  if (counted.empty()) return;
  size_t count = 0;
  std::from_chars(counted.data(), counted.data() + counted.size(), count);
  struct {
    Environment environment;
    Environment withheld;
  } next{environment, withheld};
  const auto given = [&](const std::string& name) {
    return withheld.find(name).value_or(environment.get(name));
  };
  std::vector<std::pair<std::string, std::string>> pairs[2];  // those that stay, and those that do not
  for (size_t index = 0; index < count; ++index) {
    const std::string key = concat("GIT_CONFIG_KEY_", index);
    const std::string value = concat("GIT_CONFIG_VALUE_", index);
    if (given(key).empty()) return;  // git will say what is wrong
    const bool is_withheld = withheld.find(key) || withheld.find(value);
    pairs[is_withheld ? 1 : 0].emplace_back(given(key), given(value));
    for (Environment* side : {&next.environment, &next.withheld}) {
      side->unset(key);
      side->unset(value);
    }
  }
  if (pairs[1].empty()) return;
  size_t number = 0;
  const auto place = [&number](const auto& settings, Environment& side) {
    for (const auto& [key, value] : settings) {
      side.set(concat("GIT_CONFIG_KEY_", number), key);
      side.set(concat("GIT_CONFIG_VALUE_", number++), value);
    }
  };
  place(pairs[0], next.environment);
  next.environment.set("GIT_CONFIG_COUNT", std::to_string(number));
  place(pairs[1], next.withheld);
  environment = std::move(next.environment);
  withheld = std::move(next.withheld);
}

// Its password opens nothing on another machine. Databases also take hosts in a list, and in the query.
bool is_loopback_address(std::string_view value) {
  const UrlParts parts = split_url(value);
  return !parts.scheme.empty() && is_loopback(parse_address(value).host) && !has(parts.place, ',') &&
         !has(value, ' ') && !has(parts.rest, '@') && !contains(to_lower(parts.rest), "host") &&
         !holds_url(parts.rest);
}

// Without it the tool works anonymously, which a wrong token would prevent.
bool is_tools_own(std::string_view name, const Policy& policy) {
  return name.starts_with("GIT_CONFIG_") || WordList{credential_stores().variables}.matches(name) ||
         std::ranges::any_of(policy.tool_facts,
                             [name](const ToolFacts& tool) { return has(tool.credential_variables, name); });
}

// Programs repeat a bad host's name in their errors, and none under .invalid resolves.
std::string placeholder_for(std::string_view name, std::string_view value) {
  const std::string_view scheme = split_url(value).scheme;
  return scheme.empty() ? concat("gatesh-withholds-", name, "-until-it-is-listed-under-environment.pass")
                        : concat(scheme, "://gatesh-withholds-this.see-environment.pass.invalid/", name);
}

}  // namespace

void withhold_variables(const Environment& callers, const Strings& dropped, Context& context) {
  Environment& given = context.situation.environment;
  Secrets& secrets = context.secrets;
  const Strings& passed = context.config.environment.pass;
  given.entries.reserve(callers.entries.size() + 2);
  for (const std::string& entry : callers.entries) {
    const std::string_view name = variable_name(entry);
    const std::string_view value = variable_value(entry);
    const bool is_models = context.config.model && name == context.config.model->key_name();
    const bool is_secret = is_models || looks_secret(name, value);
    const bool is_dropped = matches_any(dropped, name);
    if (is_models) secrets.model_key = value;
    if (is_secret) {
      secrets.values.emplace_back(value);
      add_secrets_of_variable(is_models ? "MODEL_KEY" : name, value, secrets.masked);
    }
    if (is_models
            ? has(passed, name)
            : matches_any(passed, name) || (!is_dropped && (!is_secret || is_loopback_address(value)))) {
      given.entries.push_back(entry);
      continue;
    }
    if (!is_models) secrets.withheld.entries.push_back(entry);
    if (!is_dropped && !is_tools_own(name, context.config.policy))
      secrets.placeholders.set(name, placeholder_for(name, value));
  }
  renumber_git_settings(given, secrets.withheld);
}

}  // namespace gatesh
