#include "runner/frontends/mcp/protocol.h"

#include <sys/random.h>

#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/surrogates.h"

namespace gatesh::mcp {
namespace {

using clients::member;

constexpr std::string_view kStatelessVersion = "2026-07-28";
constexpr std::string_view kHandshakeVersions[] = {"2025-11-25", "2025-06-18", "2025-03-26", "2024-11-05"};
constexpr const char* kVersionKey = "io.modelcontextprotocol/protocolVersion";
constexpr const char* kCapabilitiesKey = "io.modelcontextprotocol/clientCapabilities";
constexpr const char* kQuestionKey = "approval";
constexpr const char* kNoId = "null";
constexpr int kCacheMilliseconds = 3600 * 1000;

constexpr int kParseError = -32700;
constexpr int kInvalidRequest = -32600;
constexpr int kMethodNotFound = -32601;
constexpr int kInvalidParameters = -32602;
constexpr int kUnsupportedVersion = -32022;

Json server_info() { return {{"name", "gatesh"}, {"version", GATESH_VERSION}}; }

Json server_capabilities() { return {{"tools", Json::object()}}; }

Json supported_versions() {
  Json versions = Json::array({kStatelessVersion});
  for (const std::string_view version : kHandshakeVersions) versions.push_back(version);
  return versions;
}

Json cacheable(Json result) {
  result["ttlMs"] = kCacheMilliseconds;
  result["cacheScope"] = "public";
  return result;
}

// Empty for what cannot be an id or a progress token.
std::string id_text(const Received& id) { return id.is_string() || id.is_number_integer() ? id.dump() : ""; }

// A client that names no mode means forms.
bool offers_forms(const Received& capabilities) {
  const Received& modes = member(capabilities, "elicitation");
  return modes.is_object() && (modes.contains("form") || !modes.contains("url"));
}

std::string unguessable_word() {
  std::string bytes(16, '\0');
  std::ignore = TEMP_FAILURE_RETRY(::getrandom(bytes.data(), bytes.size(), 0));
  return digest(bytes, 32);
}

}  // namespace

void Protocol::hear(std::string_view bytes) {
  while (!bytes.empty()) {
    const size_t end = std::min(bytes.find('\n'), bytes.size());
    if (!is_skipping_line_ && line_.size() + end > kLongestMessage) {
      refuse(kNoId, kInvalidRequest, concat("the message is longer than ", kLongestMessage, " bytes"));
      is_skipping_line_ = true;
      line_.clear();
    }
    if (!is_skipping_line_) line_ += bytes.substr(0, end);
    if (end == bytes.size()) return;
    bytes.remove_prefix(end + 1);
    is_skipping_line_ = false;
    hear_line(std::exchange(line_, {}));
  }
}

void Protocol::hear_end() {
  hear("\n");
  has_ended_ = true;
  for (auto next = calls_.begin(); next != calls_.end();)
    if (const auto open = next++; !open->second.question_id.empty()) give_up_asking(open);
}

void Protocol::hear_line(std::string_view line) {
  if (trim(line).empty()) return;
  // Copying, comparing or printing a container would recurse as deep as the client likes, so none is.
  const Received message = Received::parse(clients::without_lone_surrogates(line), nullptr, false);
  if (message.is_discarded()) return refuse(kNoId, kParseError, "the line is not JSON in UTF-8");
  if (!message.is_object()) return refuse(kNoId, kInvalidRequest, "each line must be one JSON object");

  const std::string id = id_text(member(message, "id"));
  const Received& method = member(message, "method");
  const Received& parameters = member(message, "params");
  if (method.is_null() && (message.contains("result") || message.contains("error")))
    return hear_response(id, member(message, "result"));
  if (member(message, "jsonrpc") != "2.0" || !method.is_string() || (id.empty() && message.contains("id")))
    return refuse(id.empty() ? kNoId : id, kInvalidRequest,
                  R"(a request has "jsonrpc": "2.0", a method's name, and a string or an integer as its id)");
  if (id.empty()) {
    if (method == "notifications/cancelled") cancel(id_text(member(parameters, "requestId")));
    return;
  }
  if (!parameters.is_null() && !parameters.is_object())
    return refuse(id, kInvalidParameters, "params must be an object");
  if (find_call(id) != calls_.end()) return refuse(id, kInvalidRequest, "a call with this id is in progress");
  hear_request({.id = id, .can_ask = handshake_offers_forms_}, method.get<std::string>(), parameters);
}

void Protocol::hear_request(Request request, const std::string& method, const Received& parameters) {
  if (method == "initialize") return initialize(request, parameters);
  const Received& envelope = member(parameters, "_meta");
  const Received& version = member(envelope, kVersionKey);
  if (!version.is_null() || method == "server/discover") {
    const Received& capabilities = member(envelope, kCapabilitiesKey);
    if (version.is_string() && version.get<std::string>() != kStatelessVersion)
      return send(
          request.id,
          {{"error",
            {{"code", kUnsupportedVersion},
             {"message", "this protocol version is not served without `initialize`"},
             {"data", {{"supported", supported_versions()}, {"requested", version.get<std::string>()}}}}}});
    if (!version.is_string() || !capabilities.is_object())
      return refuse(request.id, kInvalidParameters,
                    concat("_meta needs ", kVersionKey, " and ", kCapabilitiesKey));
    request.is_stateless = true;
    request.can_ask = offers_forms(capabilities);
  }

  if (method == "tools/call") return call_tool(request, parameters);
  if (method == "ping") return respond(request, Json::object());
  if (method == "server/discover")
    return respond(request, cacheable({{"supportedVersions", supported_versions()},
                                       {"capabilities", server_capabilities()},
                                       {"instructions", instructions_}}));
  if (method != "tools/list")
    return refuse(request.id, kMethodNotFound, "no method " + method.substr(0, 100));
  const Json listed{{"tools", list_tools()}};
  respond(request, request.is_stateless ? cacheable(listed) : listed);
}

void Protocol::initialize(const Request& request, const Received& parameters) {
  const Received& wanted = member(parameters, "protocolVersion");
  if (!wanted.is_string()) return refuse(request.id, kInvalidParameters, "initialize needs protocolVersion");
  const std::string_view version = wanted.get_ref<const std::string&>();
  handshake_offers_forms_ = offers_forms(member(parameters, "capabilities"));
  respond(request, {{"protocolVersion", has(kHandshakeVersions, version) ? version : kHandshakeVersions[0]},
                    {"capabilities", server_capabilities()},
                    {"instructions", instructions_},
                    {"serverInfo", server_info()}});
}

void Protocol::call_tool(const Request& request, const Received& parameters) {
  Result<CallArguments> call = read_call(member(parameters, "name"), member(parameters, "arguments"));
  if (!call && call.error().code == ENOENT) return refuse(request.id, kInvalidParameters, call.error().cause);
  if (call && calls_.size() == kMostCalls)
    call = Error{.cause = concat(kMostCalls, " calls are in progress"), .remedy = "wait for one to end"};
  if (!call) return respond(request, result_of(failure(call.error())));

  const Received& state = member(parameters, "requestState");
  const auto earlier = std::ranges::find_if(
      postponed_, [&](const Postponed& one) { return state == one.state && one.call == *call; });
  if (!state.is_null() && earlier == postponed_.end())
    return refuse(request.id, kInvalidParameters,
                  "requestState is not that of an open question about this call");

  OpenCall opened{request, *call, id_text(member(member(parameters, "_meta"), "progressToken"))};
  if (!opened.progress_token.empty()) opened.next_progress = Clock::now() + kProgressInterval;
  const auto open = calls_.emplace(++last_ticket_, std::move(opened)).first;
  if (state.is_null()) return orders_.push_back({Order::Kind::begin, open->first, *std::move(call)});

  CallResult asked = std::move(earlier->asked);
  postponed_.erase(earlier);
  const Received& answer = member(member(parameters, "inputResponses"), kQuestionKey);
  if (answer.is_null()) return finish(open->first, std::move(asked));
  take_answer(open, std::move(asked), answer);
}

void Protocol::cancel(const std::string& id) {
  const auto open = find_call(id);
  if (open == calls_.end()) return;
  withdraw_question(open->second);
  orders_.push_back({Order::Kind::cancel, open->first});
  calls_.erase(open);
}

void Protocol::finish(Ticket ticket, CallResult reply) {
  const auto open = calls_.find(ticket);
  if (open == calls_.end()) return;
  if (!reply.question || !open->second.request.can_ask || has_ended_) return conclude(open, reply);
  const Elicitation question = *reply.question;
  ask(open, question, std::move(reply));
}

void Protocol::ask(Calls::iterator open, const Elicitation& question, CallResult reply) {
  OpenCall& call = open->second;
  const Json form{{"method", "elicitation/create"}, {"params", form_of(question)}};
  const std::string word = unguessable_word();
  if (!call.request.is_stateless) {
    call.question_id = to_text(word);
    call.asked = std::move(reply);
    call.gives_up = Clock::now() + kTimeToAnswer;
    return send(call.question_id, form);
  }
  if (postponed_.size() == kMostCalls) postponed_.pop_front();
  postponed_.push_back({word, std::move(call.call), std::move(reply)});
  respond(
      call.request,
      {{"resultType", "input_required"}, {"inputRequests", {{kQuestionKey, form}}}, {"requestState", word}});
  calls_.erase(open);
}

void Protocol::hear_response(const std::string& id, const Received& result) {
  const auto open = std::ranges::find(calls_, id, [](const auto& one) { return one.second.question_id; });
  if (id.empty() || open == calls_.end()) return;
  open->second.question_id.clear();
  open->second.gives_up = Clock::time_point::max();
  take_answer(open, std::move(open->second.asked), result);
}

void Protocol::take_answer(Calls::iterator open, CallResult asked, const Received& result) {
  const auto answer = read_answer(result, asked.question.value_or(Elicitation{}));
  if (!answer) return conclude(open, asked);
  orders_.push_back({Order::Kind::resume, open->first, open->second.call, std::move(asked), *answer});
}

void Protocol::withdraw_question(OpenCall& open) {
  if (open.question_id.empty()) return;
  send("",
       {{"method", "notifications/cancelled"}, {"params", {{"requestId", Json::parse(open.question_id)}}}});
}

void Protocol::give_up_asking(Calls::iterator open) {
  withdraw_question(open->second);
  conclude(open, open->second.asked);
}

void Protocol::conclude(Calls::iterator open, const CallResult& reply) {
  respond(open->second.request, result_of(reply));
  calls_.erase(open);
}

Protocol::Calls::iterator Protocol::find_call(const std::string& id) {
  return std::ranges::find_if(calls_, [&id](const auto& one) { return one.second.request.id == id; });
}

Clock::time_point Protocol::next_deadline() const {
  Clock::time_point next = Clock::time_point::max();
  for (const auto& [ticket, call] : calls_) next = std::min({next, call.gives_up, call.next_progress});
  return next;
}

void Protocol::pass_time(Clock::time_point now) {
  for (auto next = calls_.begin(); next != calls_.end();) {
    const auto open = next++;
    OpenCall& call = open->second;
    if (now >= call.gives_up) {
      give_up_asking(open);
    } else if (now >= call.next_progress) {
      // Clients take this as a sign of life, and put off their own time limit.
      call.next_progress = now + kProgressInterval;
      send("", {{"method", "notifications/progress"},
                {"params",
                 {{"progressToken", Json::parse(call.progress_token)}, {"progress", ++call.progress}}}});
    }
  }
}

void Protocol::respond(const Request& request, Json result) {
  if (request.is_stateless) {
    result.emplace("resultType", "complete");
    result["_meta"] = {{"io.modelcontextprotocol/serverInfo", server_info()}};
  }
  send(request.id, {{"result", std::move(result)}});
}

void Protocol::refuse(const std::string& id, int code, std::string_view message) {
  send(id, {{"error", {{"code", code}, {"message", message}}}});
}

void Protocol::send(std::string_view id, const Json& message) {
  Json whole{{"jsonrpc", "2.0"}};
  if (!id.empty()) whole["id"] = Json::parse(id);
  whole.update(message);
  output_ += to_text(whole) + '\n';
}

}  // namespace gatesh::mcp
