#include <gtest/gtest.h>

#include <random>

#include "runner/frontends/mcp/output.h"
#include "runner/frontends/mcp/protocol.h"

namespace gatesh::mcp {
namespace {

using approvals::Answer;

constexpr std::string_view kHandshake =
    R"({"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{"elicitation":{}}}})";
constexpr std::string_view kEnvelope =
    R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{"elicitation":{}}})";

std::string exchange_line(Protocol& protocol, std::string_view line) {
  protocol.hear(concat(line, '\n'));
  return protocol.take_output();
}

std::string request_of(std::string_view method, std::string_view parameters = "") {
  return concat(R"({"jsonrpc":"2.0","id":1,"method":")", method, R"(","params":{)", parameters, "}}");
}

std::string run_call(std::string_view arguments, std::string_view more = "") {
  return request_of("tools/call", concat(R"("name":"run_command","arguments":{)", arguments, '}',
                                         more.empty() ? "" : ",", more));
}

std::string word_after(const std::string& text, std::string_view key) {
  const size_t start = text.find(concat('"', key, "\":\"")) + key.size() + 4;
  return text.substr(start, text.find('"', start) - start);
}

// Blocks the one call in progress, and returns what the client is sent.
std::string block_call(Protocol& protocol) {
  protocol.finish(protocol.take_orders().at(0).ticket, {.status = CallResult::Status::blocked,
                                                        .output = "the reason",
                                                        .question = Elicitation{"Allow?", {"7f3a"}}});
  return protocol.take_output();
}

TEST(McpProtocol, AnswersEachLineByItself) {
  const std::pair<std::string, std::string_view> rows[] = {
      {request_of("ping") + '\r', R"("id":1,"result":{}})"},
      {"\xef\xbb\xbf" + request_of("ping"), R"("result":{})"},
      {std::string{kHandshake}, R"("protocolVersion":"2025-06-18")"},
      {request_of("initialize", R"("protocolVersion":"1999-01-01")"), R"("protocolVersion":"2025-11-25")"},
      {request_of("initialize"), "-32602"},
      {request_of("server/discover", kEnvelope), R"("supportedVersions":["2026-07-28",)"},
      {request_of("server/discover"), "-32602"},
      {request_of("tools/list", kEnvelope), R"("resultType":"complete")"},
      {request_of("tools/list", R"("_meta":{"io.modelcontextprotocol/protocolVersion":"2099-01-01"})"),
       "-32022"},
      {request_of("resources/list"), "-32601"},
      {request_of("tools/call", R"("name":"approve")"), "-32602"},
      {"{", R"("id":null,"error":{"code":-32700)"},
      {"\"\xff\"", "-32700"},
      {"[" + request_of("ping") + "]", "-32600"},
      {R"({"id":1,"method":"ping"})", R"("id":1,"error":{"code":-32600)"},
      {R"({"jsonrpc":"2.0","id":[],"method":"ping"})", R"("id":null,"error":{"code":-32600)"},
      {R"({"jsonrpc":"2.0","id":"a","method":"ping","params":3})", R"("id":"a","error":{"code":-32602)"},
      {std::string(kLongestMessage + 1, 'x'), "longer than 4194304 bytes"},
      {run_call(concat(R"("command":)", std::string(100'000, '['), std::string(100'000, ']'))),
       "must be a string"},
      {run_call(""), "run_command needs `command`"},
      {run_call(R"("command":"a\u0000b")"), "NUL"},
      {run_call(concat(R"("command":")", std::string(200'000, 'x'), '"')), "longer than 131071 bytes"},
      {run_call(R"("command":"ls","intent":"delete it")"), "no argument `intent`"},
      {run_call(R"("command":"ls","workspace":"/")"), "no argument `workspace`"},
      {run_call(R"("command":"ls","timeout_seconds":1e300)"), "from 0 to 604800"},
      {run_call(R"("command":"ls","timeout_seconds":0)"), "more than 0"},
      {run_call(R"("command":"ls")", R"("requestState":"made-up")"), "-32602"},
  };
  for (const auto& [line, expected] : rows) {
    Protocol protocol;
    const std::string answer = exchange_line(protocol, line);
    EXPECT_TRUE(contains(answer, expected)) << line.substr(0, 200) << '\n' << answer;
    EXPECT_EQ(std::ranges::count(answer, '\n'), 1);
    EXPECT_TRUE(protocol.take_orders().empty());
    EXPECT_TRUE(contains(exchange_line(protocol, request_of("ping")), R"("result":{})"));
  }
}

TEST(McpProtocol, SaysNothingToNotificationsOrStrayResponses) {
  Protocol protocol;
  for (
      const std::string_view line :
      {"", R"({"jsonrpc":"2.0","method":"notifications/initialized"})",
       R"({"jsonrpc":"2.0","id":9,"result":{}})",
       R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":9}})",
       R"({"jsonrpc":"2.0","method":"tools/call","params":{"name":"run_command","arguments":{"command":"ls"}}})"})
    EXPECT_EQ(exchange_line(protocol, line), "") << line;
  EXPECT_TRUE(protocol.take_orders().empty());
}

TEST(McpProtocol, OnlyATickedBoxApproves) {
  const std::pair<std::string_view, std::optional<Answer>> rows[] = {
      {R"("result":{"action":"accept","content":{"approve":true}})", Answer::once},
      {R"("result":{"action":"accept","content":{"approve":true,"always":true}})",
       Answer::once},  // not offered
      {R"("result":{"action":"accept","content":{"approve":false}})", Answer::no},
      {R"("result":{"action":"decline","content":{"approve":true}})", Answer::no},
      {R"("result":{"action":"accept","content":{}})", std::nullopt},
      {R"("result":{"action":"cancel"})", std::nullopt},
      {R"("error":{"code":-32601,"message":"no"})", std::nullopt},
  };
  for (const auto& [response, expected] : rows) {
    Protocol protocol;
    exchange_line(protocol, concat(kHandshake, '\n', run_call(R"("command":"ls")")));
    const std::string id = word_after(block_call(protocol), "id");
    const std::string said =
        exchange_line(protocol, concat(R"({"jsonrpc":"2.0","id":")", id, "\",", response, '}'));
    const std::vector<Order> orders = protocol.take_orders();
    EXPECT_EQ(orders.empty() ? std::nullopt : std::optional{orders[0].answer}, expected) << response;
    EXPECT_EQ(contains(said, "the reason"), !expected) << response;
  }
}

TEST(McpProtocol, AnUnansweredQuestionBecomesTheBlock) {
  for (const bool input_ends : {false, true}) {
    Protocol protocol;
    exchange_line(protocol, concat(kHandshake, '\n', run_call(R"("command":"ls")")));
    EXPECT_TRUE(contains(block_call(protocol), "elicitation/create"));
    input_ends ? protocol.hear_end() : protocol.pass_time(protocol.next_deadline());
    const std::string said = protocol.take_output();
    EXPECT_TRUE(contains(said, "notifications/cancelled") && contains(said, "the reason")) << said;
  }
}

TEST(McpProtocol, AStatelessAnswerCountsOnceAndForItsOwnCall) {
  Protocol protocol;
  exchange_line(protocol, run_call(R"("command":"ls")", kEnvelope));
  const std::string answered =
      concat(kEnvelope, R"(,"requestState":")", word_after(block_call(protocol), "requestState"),
             R"(","inputResponses":{"approval":{"action":"accept","content":{"approve":true}}})");
  EXPECT_TRUE(contains(exchange_line(protocol, run_call(R"("command":"pwd")", answered)), "-32602"));
  EXPECT_EQ(exchange_line(protocol, run_call(R"("command":"ls")", answered)), "");
  const Order order = protocol.take_orders().at(0);
  EXPECT_EQ(order.answer, Answer::once);
  protocol.finish(order.ticket, {});
  EXPECT_TRUE(
      contains(exchange_line(protocol, run_call(R"("command":"ls")", answered)), "requestState is not"));
}

TEST(McpProtocol, ALongCallShowsSignsOfLifeUntilItIsCancelled) {
  Protocol protocol;
  exchange_line(protocol, run_call(R"("command":"make")", R"("_meta":{"progressToken":"p"})"));
  protocol.pass_time(protocol.next_deadline());
  EXPECT_TRUE(contains(protocol.take_output(), R"("progressToken":"p","progress":1)"));
  exchange_line(protocol, R"({"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":1}})");
  const Order order = protocol.take_orders().at(1);
  EXPECT_EQ(order.kind, Order::Kind::cancel);
  protocol.finish(order.ticket, {});
  EXPECT_EQ(protocol.take_output(), "");
}

TEST(McpOutput, KeepsHeadAndTailAndNoPartOfASecret) {
  const std::string secret(40, 'Q');
  std::mt19937 random{7};
  for (int round = 0; round < 20; ++round) {
    Output output;
    output.append("first\n");
    for (size_t pieces = 20 + random() % 400; pieces > 0; --pieces)
      output.append(concat(secret, std::string(random() % 600, '.'), secret, '\n'));
    output.append("last");
    const std::string text = output.take({secret});
    EXPECT_TRUE(text.starts_with("first\n") && text.ends_with("\nlast"));
    EXPECT_FALSE(has(text, 'Q'));
    EXPECT_LT(text.size(), kHeadBytes + kTailBytes + 100);
  }
}

TEST(McpOutput, HoldsBackAnUnfinishedLine) {
  const Strings secrets{"canary-5521"};
  Output output;
  output.append("one\nkey canary");
  EXPECT_EQ(output.take_whole_lines(secrets), "one\n");
  output.append("-5521\n");
  EXPECT_EQ(output.take_whole_lines(secrets), "key [masked]\n");
}

}  // namespace
}  // namespace gatesh::mcp
