#include <array>
#include <csignal>

#include "base/files.h"
#include "runner/approvals/block.h"
#include "runner/commands/commands.h"
#include "runner/exit_status.h"
#include "runner/mcp/protocol.h"
#include "runner/mcp/tools.h"

namespace gatesh {
namespace {

// Fixes now whatever a call's folder could otherwise choose.
Result<mcp::Tools> make_mcp_tools(const Strings& words) {
  TRY(approvals::expect_outside_sandbox("the MCP server cannot be started"));
  const Environment environment = Environment::of_this_process();
  TRY_ASSIGN(ShellInvocation options, parse_invocation(words, environment));
  if (!options.flags.empty() || !options.operands.empty() || options.asks_on_terminal || options.wants_json)
    return Error{.cause =
                     "mcp takes only --workspace, --profile, --mode, --conversation, --intent and --timeout"};
  TRY_ASSIGN(Places places, find_places(environment, options.workspace));
  if (places.workspace.empty())
    return Error{
        .cause = concat("the MCP server was started in ", places.folder, ", which cannot be a workspace"),
        .remedy = "add --workspace DIR to its arguments"};
  options.workspace.named = places.workspace;
  if (!options.overrides.profile.empty()) {
    TRY_ASSIGN(const Config config, load_config(places, environment, options.overrides));
    options.overrides.profile = config.profile;  // a file's path, made absolute
  }
  if (options.workspace.conversation.empty())
    options.workspace.conversation = concat("mcp-", ::getpid(), '-', approvals::milliseconds_now());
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

Result<int> serve_mcp(const Strings& words) {
  TRY_ASSIGN(mcp::Tools tools, make_mcp_tools(words));
  std::signal(SIGCHLD, SIG_DFL);  // a client that ignores it would cost us the exit codes
  mcp::Protocol protocol;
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
    TRY(write_all(STDOUT_FILENO, protocol.take_output()));
  }
  return 0;
}

}  // namespace

int mcp_command(const Strings& words) { return exit_status(serve_mcp(words)); }

}  // namespace gatesh
