// The Model Context Protocol, one JSON-RPC message a line. It does no input or output: bytes and the tools'
// replies go in, bytes and orders for the tools come out.
//
// Revision 2026-07-28 has no handshake: each request says what its client can do, and a question is a result
// that the client answers by calling again. Earlier ones begin with `initialize`, and a question is a request
// of ours. Each request is served in the style that it came in.
#pragma once

#include <deque>
#include <map>
#include <utility>
#include <vector>

#include "runner/frontends/mcp/schema.h"

namespace gatesh::mcp {

constexpr size_t kLongestMessage = size_t{4} << 20;
constexpr size_t kMostCalls = 64;
constexpr std::chrono::minutes kTimeToAnswer{10};
constexpr std::chrono::seconds kProgressInterval{5};

class Protocol {
 public:
  // `instructions` are for the agent, as it connects.
  explicit Protocol(std::string instructions = {}) : instructions_{std::move(instructions)} {}

  void hear(std::string_view bytes);
  // No answer can come any more, but the calls in progress still get their replies.
  void hear_end();
  void finish(Ticket ticket, CallResult reply);

  [[nodiscard]] Clock::time_point next_deadline() const;
  void pass_time(Clock::time_point now);

  [[nodiscard]] std::vector<Order> take_orders() { return std::exchange(orders_, {}); }
  [[nodiscard]] std::string take_output() { return std::exchange(output_, {}); }
  [[nodiscard]] bool is_over() const { return has_ended_ && calls_.empty(); }
  [[nodiscard]] bool has_ended() const { return has_ended_; }

 private:
  struct Request {
    std::string id;  // as JSON text, like the progress token
    bool is_stateless = false;
    bool can_ask = false;
  };
  struct OpenCall {
    Request request;
    CallArguments call;
    std::string progress_token;
    uint64_t progress = 0;
    Clock::time_point next_progress = Clock::time_point::max();
    // While a request of ours is with the person.
    std::string question_id;
    CallResult asked;
    Clock::time_point gives_up = Clock::time_point::max();
  };
  // A question that a stateless client may come back to, once, with the same call.
  struct Postponed {
    std::string state;
    CallArguments call;
    CallResult asked;
  };
  using Calls = std::map<Ticket, OpenCall>;

  void hear_line(std::string_view line);
  void hear_request(Request request, const std::string& method, const Received& parameters);
  void hear_response(const std::string& id, const Received& result);
  void initialize(const Request& request, const Received& parameters);
  void call_tool(const Request& request, const Received& parameters);
  void cancel(const std::string& id);

  void ask(Calls::iterator open, const Elicitation& question, CallResult reply);
  void take_answer(Calls::iterator open, CallResult asked, const Received& result);
  void withdraw_question(OpenCall& open);
  void give_up_asking(Calls::iterator open);
  void conclude(Calls::iterator open, const CallResult& reply);
  [[nodiscard]] Calls::iterator find_call(const std::string& id);

  void respond(const Request& request, Json result);
  void refuse(const std::string& id, int code, std::string_view message);
  void send(std::string_view id, const Json& message);

  std::string instructions_;
  std::string line_;
  bool is_skipping_line_ = false;
  bool has_ended_ = false;
  bool handshake_offers_forms_ = false;
  Ticket last_ticket_ = 0;
  Calls calls_;
  std::deque<Postponed> postponed_;
  std::vector<Order> orders_;
  std::string output_;
};

}  // namespace gatesh::mcp
