#include "runner/frontends/clients/claude/mock_model.h"

#include <sys/socket.h>

#include <array>
#include <cstdlib>

#include "base/files.h"
#include "runner/frontends/clients/json.h"

namespace gatesh::clients::claude {
namespace {

constexpr size_t kLargestRequest = 16 * kMebibyte;

// Nothing for any request but one for a message.
std::optional<Json> read_message_request(int connection) {
  constexpr timeval kPatience{.tv_sec = 5};
  constexpr std::string_view kLength = "\r\ncontent-length:";
  ::setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &kPatience, sizeof kPatience);
  std::string bytes;
  size_t body = std::string::npos;
  std::array<char, 16384> chunk;
  for (size_t size = kLargestRequest; bytes.size() < size;) {
    const ssize_t count = ::read(connection, chunk.data(), chunk.size());
    if (count <= 0) return std::nullopt;
    bytes.append(chunk.data(), count);
    if (body != std::string::npos) continue;
    body = bytes.find("\r\n\r\n");
    if (body == std::string::npos) continue;
    body += 4;
    const size_t length = to_lower(bytes.substr(0, body)).find(kLength);
    if (length == std::string::npos) return std::nullopt;
    size =
        body + std::min<size_t>(std::strtoul(&bytes[length + kLength.size()], nullptr, 10), kLargestRequest);
  }
  if (!bytes.starts_with("POST /v1/messages") || body == std::string::npos) return std::nullopt;
  auto request = parse_object(std::string_view{bytes}.substr(body), "the request");
  return request && member(*request, "stream") == true ? std::optional<Json>{*std::move(request)}
                                                       : std::nullopt;
}

MockModel::Turn turn_of(const Json& request) {
  MockModel::Turn turn;
  for (const Json& tool : member(request, "tools")) turn.tools.push_back(text_at(tool, "name"));
  for (const Json& message : member(request, "messages"))
    for (const Json& block : member(message, "content")) {
      if (text_at(block, "type") != "tool_result") continue;
      std::string& text = turn.results.emplace_back(text_at(block, "content"));
      for (const Json& part : member(block, "content")) text += text_at(part, "text");
    }
  return turn;
}

std::string streamed_reply(const Json& request, size_t number, const std::optional<std::string>& command) {
  std::string reply = "HTTP/1.1 200 OK\r\nContent-Type: text/event-stream\r\nConnection: close\r\n\r\n";
  const auto add = [&reply](const char* type, Json event) {
    event["type"] = type;
    reply += concat("event: ", type, "\ndata: ", trim(to_line(event)), "\n\n");
  };
  const Json usage{{"input_tokens", 1}, {"output_tokens", 1}};
  add("message_start", {{"message",
                         {{"id", concat("msg_", number)},
                          {"type", "message"},
                          {"role", "assistant"},
                          {"model", text_at(request, "model")},
                          {"content", Json::array()},
                          {"usage", usage}}}});
  Json block{{"type", "text"}, {"text", ""}};
  Json delta{{"type", "text_delta"}, {"text", "Done."}};
  if (command) {
    block = {
        {"type", "tool_use"}, {"id", concat("toolu_", number)}, {"name", "Bash"}, {"input", Json::object()}};
    delta = {{"type", "input_json_delta"}, {"partial_json", to_line({{"command", *command}})}};
  }
  add("content_block_start", {{"index", 0}, {"content_block", block}});
  add("content_block_delta", {{"index", 0}, {"delta", delta}});
  add("content_block_stop", {{"index", 0}});
  add("message_delta", {{"delta", {{"stop_reason", command ? "tool_use" : "end_turn"}}}, {"usage", usage}});
  add("message_stop", Json::object());
  return reply;
}

std::string reply_to(const std::optional<Json>& request, const MockModel::Script& script) {
  if (!request) return "HTTP/1.1 404 Not Found\r\nContent-Length: 0\r\nConnection: close\r\n\r\n";
  const MockModel::Turn turn = turn_of(*request);
  // Requests for a title or a summary come without tools.
  return streamed_reply(*request, turn.results.size(), turn.tools.empty() ? std::nullopt : script(turn));
}

}  // namespace

Status MockModel::start(Script script) {
  TRY(listener_.listen());
  server_ = std::jthread{[this, follow = std::move(script)](const std::stop_token& stop) {
    while (!stop.stop_requested())
      if (const UniqueFd connection = listener_.accept(/*milliseconds_to_wait=*/20)) {
        const std::string reply = reply_to(read_message_request(connection.get()), follow);
        ::send(connection.get(), reply.data(), reply.size(), MSG_NOSIGNAL);
      }
  }};
  return {};
}

}  // namespace gatesh::clients::claude
