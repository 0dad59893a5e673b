// The Anthropic Messages API, and OpenAI's chat completions as other servers also speak them.
#include <mutex>
#include <nlohmann/json.hpp>
#include <set>

#include "classifier/model/service/backend.h"
#include "classifier/model/service/http.h"

namespace gatesh::model {
namespace {

using ApiJson = nlohmann::ordered_json;
using Ending = Completion::Kind;

constexpr int kFewestTokens = 16;  // some servers refuse a lower limit

// Null if there is nothing there.
const ApiJson& value_at(const ApiJson& json, const char* path) {
  static const ApiJson nothing;
  const ApiJson::json_pointer pointer{path};
  return json.contains(pointer) ? json[pointer] : nothing;
}

std::string text_at(const ApiJson& json, const char* path) {
  const ApiJson& value = value_at(json, path);
  return value.is_string() ? value.get<std::string>() : "";
}

// People give the server, its `/v1`, or the whole address.
std::string endpoint(std::string_view url, std::string_view usual_host, std::string_view path) {
  url = url.empty() ? usual_host : url.substr(0, url.find_last_not_of('/') + 1);
  if (contains(url, path)) return std::string{url};
  const bool is_bare = std::ranges::count(url, '/') == 2;
  return concat(url, is_bare || (path == "/messages" && !url.ends_with("/v1")) ? "/v1" : "", path);
}

Completion failure_of(const HttpResponse& response, const ApiJson& body) {
  std::string message = text_at(body, "/error/message");
  if (message.empty()) message = text_at(body, "/error") + text_at(body, "/message");
  const long status = response.status;
  // These come as 429 too, but no wait ends them.
  const bool is_out_of_funds = text_at(body, "/error/code") == "insufficient_quota" ||
                               text_at(body, "/error/details/error_code") == "enforced_spend_limit_reached";
  const bool may_pass = status == 408 || status == 409 || status == 429 || status >= 500;
  const bool is_about_prompt = status == 400 || status == 413 || status == 422;
  return {may_pass && !is_out_of_funds ? Ending::busy
          : is_about_prompt            ? Ending::declined
                                       : Ending::down,
          concat("HTTP ", status, message.empty() ? "" : ": ", message), response.retry_after};
}

Completion exchange(const Turn& turn, std::string url, Strings headers, const ApiJson& request,
                    Completion (*read_reply)(const ApiJson&)) {
  const auto response = post_json({std::move(url), std::move(headers),
                                   request.dump(-1, ' ', false, ApiJson::error_handler_t::replace),
                                   turn.time_left(), turn.consultation.environment});
  if (!response) return {Ending::busy, response.error().cause};
  const ApiJson body = ApiJson::parse(response->body, nullptr, /*allow_exceptions=*/false);
  return response->status == 200 ? read_reply(body) : failure_of(*response, body);
}

// None for a local server that wants no key.
Strings key_header(const Turn& turn, std::string_view start) {
  const std::string_view key = trim(turn.consultation.environment.get(turn.consultation.settings.key_name()));
  return key.empty() ? Strings{} : Strings{concat(start, key)};
}

// A string, or a list of parts. Those that hold the model's thinking are left out.
std::string text_of_content(const ApiJson& content) {
  if (!content.is_array()) return text_at(content, "");
  std::string text;
  for (const ApiJson& part : content)
    if (is_one_of(text_at(part, "/type"), {"text", "output_text"})) text += text_at(part, "/text");
  return text;
}

Completion read_message(const ApiJson& body) {
  const std::string stop = text_at(body, "/stop_reason");
  if (stop == "refusal") return {Ending::refused};
  if (!value_at(body, "/content").is_array()) return {Ending::garbled, "the reply is garbled"};
  return {stop == "max_tokens" ? Ending::cut_off : Ending::whole, text_of_content(body["content"])};
}

Completion read_chat_completion(const ApiJson& body) {
  const ApiJson& choice = value_at(body, "/choices/0");
  const std::string finish = text_at(choice, "/finish_reason");
  if (finish == "content_filter" || !text_at(choice, "/message/refusal").empty()) return {Ending::refused};
  if (!value_at(choice, "/message").is_object()) return {Ending::garbled, "the reply is garbled"};
  return {finish == "length" ? Ending::cut_off : Ending::whole,
          text_of_content(value_at(choice, "/message/content"))};
}

// With it, even a small model answers in the right shape. The reason comes first, so that it is thought
// first.
ApiJson opinion_format() {
  const ApiJson schema{{"type", "object"},
                       {"properties",
                        {{"reason", {{"type", "string"}, {"maxLength", 400}}},
                         {"verdict", {{"type", "string"}, {"enum", ApiJson::array({"block", "allow"})}}},
                         {"rule", {{"type", "string"}, {"maxLength", 40}}},
                         {"quote", {{"type", "string"}, {"maxLength", 200}}}}},
                       {"required", {"reason", "verdict", "rule", "quote"}},
                       {"additionalProperties", false}};
  return {{"type", "json_schema"},
          {"json_schema", {{"name", "opinion"}, {"strict", true}, {"schema", schema}}}};
}

// A request with parameters that a server may not take. What it turns down is not sent to it again.
class Request {
 public:
  Request(const ModelSettings& settings, ApiJson required)
      : body(std::move(required)), server_{concat(settings.url, ' ', settings.name, ' ')} {}

  // `choice` tells apart the values that are tried in turn.
  bool offer(const char* parameter, ApiJson value, const char* choice = "") {
    const std::scoped_lock lock{refused_mutex};
    if (refused.contains(concat(server_, parameter, choice))) return false;
    body[parameter] = std::move(value);
    offered_.emplace_back(parameter, choice);
    return true;
  }

  // Whether the error names something on offer, so that another try may do better.
  bool learns_from(const Completion& completion) {
    if (completion.kind != Ending::declined) return false;
    const std::scoped_lock lock{refused_mutex};
    for (const auto& [parameter, choice] : offered_)
      if (contains(completion.text, parameter) ||
          (*choice != 0 && contains(completion.text, concat('\'', choice, '\'')))) {
        refused.insert(concat(server_, parameter, choice));
        return true;
      }
    return false;
  }

  ApiJson body;

 private:
  static inline std::mutex refused_mutex;
  static inline std::set<std::string> refused;
  std::string server_;
  std::vector<std::pair<const char*, const char*>> offered_;
};

}  // namespace

Completion ask_anthropic(const Turn& turn) {
  const auto& [settings, environment, task, prompt] = turn.consultation;
  const auto cached = [](const std::string& text) {
    return ApiJson{{"type", "text"}, {"text", text}, {"cache_control", {{"type", "ephemeral"}}}};
  };
  const ApiJson content = ApiJson::array({cached(prompt.data), {{"type", "text"}, {"text", turn.question}}});
  Request request{settings,
                  {{"model", settings.name},
                   {"max_tokens", std::max(turn.most_tokens, kFewestTokens)},
                   {"system", ApiJson::array({cached(prompt.rules)})},
                   {"messages", ApiJson::array({{{"role", "user"}, {"content", content}}})}}};
  // Models differ in their word for no thinking, and some can only think less.
  if (!request.offer("thinking", {{"type", "disabled"}}, "disabled") &&
      !request.offer("thinking", {{"type", "between_tools"}}, "between_tools"))
    request.offer("output_config", {{"effort", "low"}});
  Strings headers = key_header(turn, "x-api-key: ");
  headers.emplace_back("anthropic-version: 2023-06-01");
  const Completion completion =
      exchange(turn, endpoint(settings.url, "https://api.anthropic.com", "/messages"), std::move(headers),
               request.body, read_message);
  return request.learns_from(completion) ? ask_anthropic(turn) : completion;
}

Completion ask_openai(const Turn& turn) {
  const auto& [settings, environment, task, prompt] = turn.consultation;
  Request request{
      settings,
      {{"model", settings.name},
       {"messages",
        ApiJson::array({{{"role", "system"}, {"content", prompt.rules}},
                        {{"role", "user"}, {"content", concat(prompt.data, "\n\n", turn.question)}}})}}};
  const int most_tokens = std::max(turn.most_tokens, kFewestTokens);
  if (!request.offer("max_tokens", most_tokens)) request.body["max_completion_tokens"] = most_tokens;
  request.offer("temperature", 0);
  if (turn.wants_json) request.offer("response_format", opinion_format());
  for (const char* effort : {"none", "minimal", "low"})
    if (request.offer("reasoning_effort", effort, effort)) break;

  const Completion completion =
      exchange(turn, endpoint(settings.url, "https://api.openai.com", "/chat/completions"),
               key_header(turn, "authorization: Bearer "), request.body, read_chat_completion);
  // A reasoning model that runs out of tokens before its first word may say so with an error.
  if (completion.kind == Ending::declined && contains(completion.text, "limit was reached"))
    return {Ending::cut_off};
  return request.learns_from(completion) ? ask_openai(turn) : completion;
}

}  // namespace gatesh::model
