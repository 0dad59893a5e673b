#include "runner/settings/model_settings.h"

#include "base/url.h"

namespace gatesh {

Result<std::optional<ModelSettings>> parse_classifier(const Setting& section) {
  TRY(section.expect_keys({"model"}));
  const Setting& written = section["model"];
  TRY(written.expect_keys({"api", "url", "name", "command", "keyVariable", "timeout", "mayClear"}));
  if (written.children.empty()) return std::optional<ModelSettings>{};

  ModelSettings model;
  TRY_ASSIGN(model.command, written["command"].texts());
  if (!written["api"] && model.command.empty())
    return written.error("`model` needs an `api`", "use one of: anthropic, openai, command");
  TRY_ASSIGN(const size_t api, written["api"].choice({"anthropic", "openai", "command"},
                                                     static_cast<size_t>(ModelSettings::Api::command)));
  model.api = static_cast<ModelSettings::Api>(api);
  TRY_ASSIGN(model.url, written["url"].text());
  TRY_ASSIGN(model.name, written["name"].text());
  TRY_ASSIGN(model.may_clear, written["mayClear"].boolean());
  if (const Setting& variable = written["keyVariable"]) {
    TRY_ASSIGN(model.key_variable, parse_variable_name(variable));
  }
  if (const Setting& timeout = written["timeout"]) {
    TRY_ASSIGN(model.timeout, parse_milliseconds(timeout));
  }

  if (model.api == ModelSettings::Api::command ? model.command.empty() : model.name.empty())
    return written.error(
        concat("`model` needs a `", model.api == ModelSettings::Api::command ? "command" : "name", '`'));
  if (!model.url.empty() && !is_http_url(model.url))
    return written["url"].error("`url` must start with http:// or https://");
  return std::optional{std::move(model)};
}

}  // namespace gatesh
