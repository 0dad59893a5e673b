// `gatesh mcp`: joins the protocol and the tools to standard input and output.
#include <array>
#include <csignal>

#include "base/files.h"
#include "runner/frontends/clients/briefing.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/mcp/protocol.h"
#include "runner/frontends/mcp/tools.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/records/approvals/block.h"
#include "runner/settings/added_folders.h"
#include "runner/settings/context.h"

namespace gatesh {
namespace {

// Fixes now whatever a call's folder could otherwise choose.
Result<mcp::Tools> make_mcp_tools(ShellInvocation options, const Environment& environment) {
  if (!options.flags.empty() || !options.operands.empty() || options.asks_on_terminal || options.wants_json ||
      options.wants_version)
    return Error{.cause =
                     "mcp takes only --workspace, --add-dir, --profile, --mode, --conversation, --intent and "
                     "--timeout"};
  TRY_ASSIGN(Places places, find_places(environment, options.workspace));
  if (places.workspace.empty())
    return Error{
        .cause = concat("the MCP server was started in ", places.folder, ", which cannot be a workspace"),
        .remedy = "add --workspace DIR to its arguments"};
  options.workspace.named = places.workspace;
  for (std::string& folder : options.workspace.added) {
    TRY_ASSIGN(folder, resolve_added_folder(folder, places));
  }
  if (!places.added.empty()) TRY(load_context(environment, options.workspace, options.overrides));
  if (Overrides& chosen = options.overrides; !chosen.profile.empty() || !chosen.mode.empty()) {
    TRY_ASSIGN(const Config config, load_config(places, environment, chosen));
    if (!chosen.profile.empty()) chosen.profile = config.profile;  // a file's path, made absolute
  }
  if (options.workspace.conversation.empty())
    options.workspace.conversation = concat("mcp-", ::getpid(), '-', milliseconds_now());
  return mcp::Tools{std::move(options), std::move(places), environment};
}

int poll_limit_until(mcp::Clock::time_point deadline) {
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - mcp::Clock::now()).count();
  return static_cast<int>(std::clamp<int64_t>(left, 0, INT32_MAX));
}

void read_mcp_messages(mcp::Protocol& protocol) {
  std::array<char, 65536> chunk;
  const ssize_t count = ::read(STDIN_FILENO, chunk.data(), chunk.size());
  if (count > 0) return protocol.hear({chunk.data(), static_cast<size_t>(count)});
  if (count == 0 || errno != EAGAIN) protocol.hear_end();
}

Result<int> serve_mcp(const Arguments& arguments) {
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(ShellInvocation options, parse_invocation(arguments.operands, environment));
  if (options.wants_help) return print(help_text(kMcpCommand));
  // Settings that cannot be read are each call's to report.
  const auto context = load_context(environment, options.workspace, options.overrides);
  TRY_ASSIGN(mcp::Tools tools, make_mcp_tools(std::move(options), environment));
  std::signal(SIGCHLD, SIG_DFL);  // a client that ignores it would cost us the exit codes
  mcp::Protocol protocol{context ? clients::briefing_for(*context) : ""};
  while (!protocol.is_over()) {
    std::vector<pollfd> watched = tools.watched();
    watched.insert(watched.begin(), {{protocol.has_ended() ? -1 : STDIN_FILENO, POLLIN}, {STDOUT_FILENO, 0}});
    const int limit = poll_limit_until(std::min(protocol.next_deadline(), tools.next_deadline()));
    TRY(checked(TEMP_FAILURE_RETRY(::poll(watched.data(), watched.size(), limit)), "poll"));
    if (watched[1].revents) break;  // nobody reads the replies any more
    tools.advance(std::span{watched}.subspan(2));
    if (watched[0].revents) read_mcp_messages(protocol);
    for (mcp::Order& order : protocol.take_orders()) tools.obey(std::move(order));
    for (auto& [ticket, reply] : tools.take_replies()) protocol.finish(ticket, std::move(reply));
    protocol.pass_time(mcp::Clock::now());
    TRY(write_output(protocol.take_output()));
  }
  return 0;
}

constexpr Option kMcpOptions[] = {
    kProfileOption,        kModeOption,   kIntentOption, kShellConversationOption,
    kShellWorkspaceOption, kAddDirOption, kTimeoutOption};

}  // namespace

constexpr Subcommand kMcpCommand{.name = "mcp",
                                 .usage = "[OPTIONS]",
                                 .summary = "serve the Model Context Protocol on standard input and output",
                                 .options = kMcpOptions,
                                 .reads_own_words = true,
                                 .refusal_inside = "the MCP server cannot be started",
                                 .run = serve_mcp};

}  // namespace gatesh
