// What a client sends to the MCP server. No command runs: each call is blocked with a question.
#include <nlohmann/json.hpp>

#include "runner/frontends/mcp/protocol.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

std::string rpc_line(std::string_view method, std::string_view parameters) {
  return concat(R"({"jsonrpc":"2.0","id":1,"method":")", method, R"(","params":{)", parameters, "}}\n");
}

Strings mcp_seeds() {
  const std::string handshake =
      rpc_line("initialize", R"("protocolVersion":"2025-06-18","capabilities":{"elicitation":{}})");
  const std::string envelope = R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28",)"
                               R"("io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}})";
  const std::string run = R"("name":"run_command","arguments":{"command":"ls","timeout_seconds":1.5},)";
  const std::string call = handshake + rpc_line("tools/call", run + R"("_meta":{"progressToken":"p"})");
  return {call + R"({"jsonrpc":"2.0","id":"ASKED","result":{"action":"accept","content":{"approve":true}}})",
          call + R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})",
          rpc_line("server/discover", envelope) + rpc_line("tools/list", envelope) + rpc_line("ping", ""),
          rpc_line("tools/call", run + envelope) +
              rpc_line("tools/call",
                       run + envelope +
                           R"(,"requestState":"ASKED","inputResponses":{"approval":{"action":"decline"}})"),
          rpc_line("tools/call", R"("name":"job_output","arguments":{"job":1,"wait_seconds":2})")};
}

class Session {
 public:
  // `ASKED` stands for the name that the server gave its last question, which no fuzzer would guess.
  void say(std::string line) {
    constexpr std::string_view kMark = "ASKED";
    if (const size_t at = line.find(kMark); at != std::string::npos) line.replace(at, kMark.size(), asked_);
    protocol_.hear(line.substr(0, line.size() / 2));
    protocol_.hear(line.substr(line.size() / 2) + '\n');
    serve(line);
  }

  void end() {
    protocol_.pass_time(mcp::Clock::now() + 2 * mcp::kTimeToAnswer);
    protocol_.hear_end();
    serve("");
    REQUIRE(protocol_.is_over());
  }

 private:
  void serve(const std::string& heard) {
    for (const mcp::Order& order : protocol_.take_orders()) {
      REQUIRE(!has(order.call.command, '\0'));
      REQUIRE(order.answer == approvals::Answer::no || contains(heard, "true"));
      protocol_.finish(order.ticket, {.status = mcp::CallResult::Status::blocked,
                                      .output = heard.substr(0, 40),
                                      .question = mcp::Elicitation{order.call.command, {"7f3a"}, true}});
    }
    const std::string output = protocol_.take_output();
    for (const std::string_view line : split(output, '\n')) {
      const auto message = mcp::Received::parse(line);
      REQUIRE(message.at("jsonrpc") == "2.0");
      if (message.value("method", "") == "elicitation/create") asked_ = message.at("id");
      if (message.contains("result")) asked_ = message.at("result").value("requestState", asked_);
    }
  }

  mcp::Protocol protocol_;
  std::string asked_;
};

void serve_lines(std::string_view input) {
  Session session;
  for (const std::string_view line : split(input, '\n')) session.say(std::string{line});
  session.end();
}

}  // namespace

Target mcp_target() { return {mcp_seeds, serve_lines, 500}; }

}  // namespace gatesh::fuzz
