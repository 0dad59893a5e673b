// A call's requests. What an HTTP request does is told from its method and destination.
#include "base/url.h"
#include "classifier/effects/call.h"
#include "classifier/effects/destination.h"
#include "classifier/effects/outward.h"

namespace gatesh::effects {
namespace {

// Services where a request with a body speaks in the person's name. Patterns are of host and path.
constexpr std::string_view kMessageEndpoints =
    "hooks.slack.com/*|slack.com/api/chat.*|slack.com/api/files.*|discord.com/api/*|discordapp.com/api/*|"
    "api.telegram.org/*/send*|*.webhook.office.com/*|outlook.office.com/webhook*|chat.googleapis.com/*|"
    "api.twilio.com/*|api.sendgrid.com/*/mail/*|api.mailgun.net/*/messages*|api.postmarkapp.com/email*|"
    "api.resend.com/emails*|gmail.googleapis.com/*/send|graph.microsoft.com/*/sendmail|graph.microsoft.com/*/"
    "messages|"
    "api.twitter.com/*|api.x.com/*|events.pagerduty.com/*|ntfy.sh/*|api.pushover.net/*|oapi.dingtalk.com/"
    "robot/*|"
    "open.feishu.cn/*/hook/*|qyapi.weixin.qq.com/*/send|*/api/v1/statuses|*/rest/api/*/comment|"
    "api.github.com/*/comments*|api.github.com/*/reviews*|api.github.com/*/issues|*/api/v4/*/notes|"
    "*/api/v4/posts|*/send/m.room.message*|*zulip*/messages|*/chat.postmessage|*/xrpc/*.createrecord";

// Chat servers take these at any address. What a hook is sent tells a message from another program's event.
bool is_chat_hook(std::string_view endpoint, std::string_view body) {
  return tools::matches("*hook*|chat.*|*slack*|*mattermost*|*discord*|*teams*", endpoint) &&
         tools::matches(
             R"(*"text"*|*"content"*|*"blocks"*|*"embeds"*|*"msgtype"*|text=*|content=*|payload=*)", body);
}

// POST is also how these ask a question.
constexpr std::string_view kQueryEndpoints =
    "*/_search|*/_msearch|*/_count|*/_search/*|*/_analyze|*/_explain*";

void classify_request(Effect& effect, const Value& url, std::string_view method, const Value* body) {
  const Url address = parse_address(url.text);
  const std::string endpoint = address.host + to_lower(address.path);
  const bool has_body = body != nullptr;
  if (effect.place == Place::local) return;
  if (address.scheme.starts_with("smtp") ||
      (has_body && is_chat_hook(effect.host.empty() ? to_lower(url.shown()) : endpoint, body->text)) ||
      ((has_body || address.host == "api.telegram.org") && method != "DELETE" &&
       tools::matches(kMessageEndpoints, endpoint))) {
    effect.kind = Kind::message;
    effect.harm = Harm::outward_message;
    effect.action =
        tools::matches("*/comment*|*/notes|*/reviews*", endpoint) ? Action::comment : Action::send;
  } else if (method == "DELETE" ||
             (effect.kind == Kind::send &&
              tools::matches("*/_delete_by_query|*/delete|*/purge*|*/destroy|*/flush*", endpoint))) {
    effect.kind = Kind::change;
    effect.harm = Harm::infrastructure;
    effect.action = Action::remove;
  } else if (has_body && contains(endpoint, "graphql") && has_mutation(body->text)) {
    effect.names.emplace_back("mutation");
  } else if (has_body && body->known && body->marks.empty() &&
             (tools::matches(kQueryEndpoints, endpoint) ||
              (endpoint.ends_with("/graphql") && !has_mutation(body->text)))) {
    effect.kind = Kind::fetch;
    effect.action = Action::fetch;
  }
}

}  // namespace

Value Call::request(const Value& url, std::string_view written_method, const Value* body) {
  if (url.text.starts_with("file:"))
    return read(
        url.substr(std::min(url.text.find('/', url.text.starts_with("file://") ? 7 : 5), url.text.size())));
  // HTTPie's short form for this machine.
  if (url.text.starts_with(':')) return request(url.with_text("localhost" + url.text), written_method, body);
  const Url address = parse_address(url.text);
  std::string method{written_method};
  std::ranges::transform(method, method.begin(), [](unsigned char letter) { return std::toupper(letter); });
  const bool is_http = address.scheme.empty() || address.scheme.starts_with("http");
  if (method.empty() && is_http) method = body != nullptr ? "POST" : "GET";
  const bool sends = body != nullptr || !is_one_of(method, {"", "GET", "HEAD", "OPTIONS"});
  const bool host_is_known = !address.host.empty() && (url.known || !contains(address.host, kGap));

  Value outgoing = url;
  if (body != nullptr) outgoing.add_marks(*body);
  Effect effect{.kind = sends ? Kind::send : Kind::fetch,
                .action = sends ? Action::upload : Action::fetch,
                .target = host_is_known ? address.host : url.shown(),
                .certainty = host_is_known ? Certainty::exact : Certainty::unknown,
                .place = host_is_known ? place_of_host(address.host) : Place::remote,
                .host = host_is_known ? address.host : "",
                .port = address.port != 0 || !address.scheme.empty() ? address.port : uint16_t{80},
                .sources = walker.sources_of(outgoing),
                .from_unset = url.from_unset};
  const bool path_is_secret = walker.comes_from(url, Source::Origin::variable);
  effect.detail = concat(method, method.empty() ? "" : " ", address.scheme.empty() ? "http" : address.scheme,
                         "://", address.host, path_is_secret ? "" : address.path);
  effect.names = {effect.target};
  // People call an address that is kept in a variable by the variable's name.
  if (!host_is_known)
    std::erase_if(effect.names[0], [](char letter) { return contains("\"${}", {&letter, 1}); });
  if (!path_is_secret)
    for (const std::string_view name : split(address.path, '/')) effect.names.emplace_back(name);
  classify_request(effect, url, method, body);
  emit(std::move(effect));
  return walker.from_source({Source::Origin::download, host_is_known ? address.host : url.shown()});
}

}  // namespace gatesh::effects
