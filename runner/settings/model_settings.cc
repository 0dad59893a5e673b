#include "runner/settings/model_settings.h"

#include "base/url.h"

namespace gatesh {
namespace {

constexpr uint64_t kClientsTimeout = 30'000;

}  // namespace

Result<std::optional<ModelSettings>> parse_classifier(const Setting& section) {
  TRY(section.expect_keys({"model"}));
  const Setting& written = section["model"];
  TRY(written.expect_keys({"api", "url", "name", "command", "keyVariable", "timeout", "mayClear"}));
  if (written.children.empty()) return std::optional<ModelSettings>{};

  ModelSettings model;
  TRY_ASSIGN(model.command, written["command"].texts());
  if (!written["api"] && model.command.empty())
    return written.error("`model` needs an `api`", "use one of: anthropic, openai, command, client");
  TRY_ASSIGN(const size_t api, written["api"].choice({"anthropic", "openai", "command", "client"},
                                                     static_cast<size_t>(ModelSettings::Api::command)));
  model.api = static_cast<ModelSettings::Api>(api);
  TRY_ASSIGN(model.url, written["url"].text());
  TRY_ASSIGN(model.name, written["name"].text());
  const bool is_client = model.api == ModelSettings::Api::client;
  if (is_client) {
    if (model.command.size() > 1)
      return written["command"].error("the client's `command` takes no arguments");
    if (model.command.empty()) model.command = {"claude"};
    model.timeout = kClientsTimeout;
  }
  TRY_ASSIGN(model.may_clear, written["mayClear"].boolean(is_client));
  if (const Setting& variable = written["keyVariable"]) {
    TRY_ASSIGN(model.key_variable, parse_variable_name(variable));
  }
  if (const Setting& timeout = written["timeout"]) {
    TRY_ASSIGN(model.timeout, parse_milliseconds(timeout));
  }

  if (model.is_program() ? model.command.empty() : model.name.empty())
    return written.error(concat("`model` needs a `", model.is_program() ? "command" : "name", '`'));
  if (!model.url.empty() && !is_http_url(model.url))
    return written["url"].error("`url` must start with http:// or https://");
  return std::optional{std::move(model)};
}

}  // namespace gatesh
