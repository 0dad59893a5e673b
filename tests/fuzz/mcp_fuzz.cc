// libFuzzer entry point for the MCP server's protocol. No command runs: each call is blocked with a question.
// Whatever comes in, each line that goes out must be one JSON-RPC message.
#include <cstdlib>
#include <nlohmann/json.hpp>

#include "runner/mcp/protocol.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace gatesh::mcp;
  constexpr size_t kBytesAtATime = 61;
  const std::string_view input{reinterpret_cast<const char*>(data), size};
  Protocol protocol;
  const auto block_all = [&] {
    for (const Order& order : protocol.take_orders())
      protocol.finish(order.ticket, {.status = Reply::Status::blocked,
                                     .output = std::string{input.substr(0, 40)},
                                     .question = Question{order.call.command, {"7f3a"}, true}});
  };
  for (size_t at = 0; at < size; at += kBytesAtATime) {
    protocol.hear(input.substr(at, kBytesAtATime));
    block_all();
  }
  protocol.hear_end();
  block_all();
  if (!protocol.is_over()) std::abort();
  const std::string output = protocol.take_output();
  for (const std::string_view line : gatesh::split(output, '\n'))
    if (Received::parse(line).at("jsonrpc") != "2.0") std::abort();
  return 0;
}
