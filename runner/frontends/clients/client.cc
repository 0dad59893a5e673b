#include "runner/frontends/clients/client.h"

#include <array>

#include "base/settings_file.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/frontends/clients/codex/codex.h"
#include "runner/frontends/clients/gemini/gemini.h"
#include "runner/frontends/clients/opencode/opencode.h"

namespace gatesh::clients {
namespace {

constexpr std::array kClients{&claude::kClient, &codex::kClient, &gemini::kClient, &opencode::kClient};

}  // namespace

std::span<const Client* const> all_clients() { return kClients; }

Result<const Client*> find_client(std::string_view name) {
  std::vector<std::string_view> names;
  for (const Client* client : kClients) {
    if (client->name == to_lower(name)) return client;
    names.push_back(client->name);
  }
  return Error{.cause = name.empty() ? "no client is named"
                                     : quoted_excerpt(name) + " is not a client that gatesh knows",
               .remedy = suggest(name, names)};
}

Status unwrap(ShellInvocation& invocation, Environment& environment) {
  if (invocation.source != ShellInvocation::Source::text) return {};
  for (const Client* client : kClients) {
    if (!client->unwrap) continue;
    TRY_ASSIGN(invocation.unwrapped, client->unwrap(invocation, environment));
    if (!invocation.unwrapped) continue;
    if (!invocation.unwrapped->runs.empty())
      invocation.operands.front() = std::move(invocation.unwrapped->runs);
    break;
  }
  return {};
}

}  // namespace gatesh::clients
