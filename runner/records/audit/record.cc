#include "runner/records/audit/record.h"

#include <sys/random.h>

#include <array>
#include <chrono>
#include <cstdio>
#include <nlohmann/json.hpp>

#include "base/json_text.h"
#include "base/secrets/secrets.h"

namespace gatesh {
namespace {

using AuditJson = nlohmann::ordered_json;

constexpr size_t kLongestLoggedText = 64 << 10;

// Keeps both ends, so that padding cannot push what a command did out of the log unnoticed.
std::string loggable(std::string_view text, const Strings& secret_values) {
  std::string masked = mask_secrets(text, secret_values);
  if (masked.size() > kLongestLoggedText) {
    const size_t excess = masked.size() - kLongestLoggedText;
    masked.replace(kLongestLoggedText / 2, excess, concat("[", excess, " bytes left out]"));
  }
  return masked;
}

AuditJson grant_object(const Grant& grant) {
  AuditJson hosts = AuditJson::array();
  for (const HostGrant& host : grant.hosts)
    hosts.push_back({{"host", host.host}, {"port", host.port}, {"may_be_private", host.is_persons_own}});
  AuditJson sign_ins = AuditJson::array();
  for (const SignIn& one : grant.sign_ins)
    sign_ins.push_back({{"program", one.program},
                        {"files", one.files},
                        {"variables", one.variables},
                        {"fetches", one.fetches},
                        {"pushes", one.pushes},
                        {"logins", one.logins},
                        {"signs", one.signs},
                        {"uses_engine", one.uses_engine}});
  AuditJson object{{"read", grant.read},
                   {"write", grant.write},
                   {"hosts", std::move(hosts)},
                   {"variables", grant.variables},
                   {"sign_ins", std::move(sign_ins)},
                   {"registries", grant.registries}};
  if (!grant.load.empty()) object["load"] = grant.load;
  if (!grant.remotes.empty()) object["remotes"] = grant.remotes;
  return object;
}

Grant grant_from(const AuditJson& object) {
  Grant grant{.read = object.value("read", Strings{}),
              .write = object.value("write", Strings{}),
              .variables = object.value("variables", Strings{}),
              .registries = object.value("registries", Strings{}),
              .load = object.value("load", Strings{}),
              .remotes = object.value("remotes", Strings{})};
  for (const AuditJson& one : object.value("sign_ins", AuditJson::array()))
    grant.sign_ins.push_back({one.at("program"), one.at("files"), one.at("variables"), one.at("fetches"),
                              one.at("pushes"), one.at("logins"), one.at("signs"), one.at("uses_engine")});
  for (const AuditJson& host : object.value("hosts", AuditJson::array()))
    grant.hosts.push_back({host.at("host"), host.at("port"), host.at("may_be_private")});
  return grant;
}

constexpr std::string_view kOutcomeNames[] = {"reached",         "failed",     "unlisted",  "denied",
                                              "private-address", "wrong-name", "published", "unpublished"};

AuditJson network_array(const std::vector<Traffic>& network) {
  AuditJson array = AuditJson::array();
  for (const Traffic& traffic : network)
    array.push_back({{"host", traffic.host},
                     {"port", traffic.port},
                     {"outcome", kOutcomeNames[static_cast<size_t>(traffic.outcome)]},
                     {"detail", traffic.detail},
                     {"connections", traffic.connections},
                     {"bytes_sent", traffic.sent},
                     {"bytes_received", traffic.received}});
  return array;
}

std::vector<Traffic> network_from(const AuditJson& array) {
  std::vector<Traffic> network;
  for (const AuditJson& entry : array) {
    const auto* name = std::ranges::find(kOutcomeNames, entry.at("outcome").get<std::string>());
    if (name == std::end(kOutcomeNames)) throw std::invalid_argument{"unknown outcome"};
    network.push_back({entry.at("host"), entry.at("port"),
                       static_cast<Traffic::Outcome>(name - kOutcomeNames), entry.at("detail"),
                       entry.at("connections"), entry.at("bytes_sent"), entry.at("bytes_received")});
  }
  return network;
}

template <typename Enum>
Enum enumerator_named(const AuditJson& name, Enum last) {
  for (int value = 0; value <= static_cast<int>(last); ++value)
    if (name_of(static_cast<Enum>(value)) == name.get_ref<const std::string&>())
      return static_cast<Enum>(value);
  throw std::invalid_argument{"unknown verdict or stage"};
}

template <typename T>
AuditJson value_or_null(const std::optional<T>& value) {
  return value ? AuditJson(*value) : AuditJson();
}

template <typename T>
std::optional<T> optional_field(const AuditJson& object, const char* key) {
  const auto found = object.find(key);
  return found == object.end() || found->is_null() ? std::nullopt : std::optional{found->get<T>()};
}

}  // namespace

std::string new_record_id() {
  uint64_t random = 0;
  if (::getrandom(&random, sizeof random, GRND_NONBLOCK) < 0)
    random = std::chrono::system_clock::now().time_since_epoch().count();
  std::array<char, 13> id{};
  std::snprintf(id.data(), id.size(), "%012llx", random & 0xffff'ffff'ffffULL);
  return id.data();
}

AuditRecord make_audit_record(std::string_view command, const Verdict& verdict,
                              const Strings& secret_values) {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return {.id = new_record_id(),
          .time = std::chrono::duration_cast<std::chrono::milliseconds>(now).count(),
          .command = loggable(command, secret_values),
          .verdict = verdict.decision,
          .stage = verdict.stage,
          .category = std::string{name_of(verdict.category)},
          .rule = loggable(verdict.rule, secret_values),
          .rule_source = verdict.rule_source,
          .reason = loggable(verdict.reason, secret_values),
          .outward = verdict.outward};
}

// By the calendar types, since gmtime reads the time zone's file first.
std::string format_audit_time(int64_t milliseconds) {
  using namespace std::chrono;
  const sys_time<std::chrono::milliseconds> time{std::chrono::milliseconds{milliseconds}};
  const year_month_day date{floor<days>(time)};
  const hh_mm_ss clock{time - floor<days>(time)};
  std::array<char, 96> text{};
  std::snprintf(text.data(), text.size(), "%04d-%02u-%02uT%02ld:%02ld:%02ld.%03ldZ", int{date.year()},
                unsigned{date.month()}, unsigned{date.day()}, clock.hours().count(), clock.minutes().count(),
                clock.seconds().count(), clock.subseconds().count());
  return text.data();
}

std::optional<int64_t> parse_audit_time(const std::string& text) {
  std::tm time{};
  const char* rest = nullptr;
  for (const char* format : {"%Y-%m-%dT%H:%M:%S", "%Y-%m-%dT%H:%M", "%Y-%m-%d"}) {
    time = {};
    rest = ::strptime(text.c_str(), format, &time);
    if (rest) break;
  }
  if (!rest) return std::nullopt;
  int milliseconds = 0;
  if (*rest == '.')
    for (int weight = 100; std::isdigit(static_cast<unsigned char>(*++rest)); weight /= 10)
      milliseconds += (*rest - '0') * weight;
  if (!is_one_of(rest, {"", "Z"})) return std::nullopt;
  return int64_t{::timegm(&time)} * 1000 + milliseconds;
}

std::string_view name_of(Traffic::Outcome outcome) { return kOutcomeNames[static_cast<size_t>(outcome)]; }

std::string to_json(const Grant& grant) { return json_text(grant_object(grant)); }

Result<Grant> parse_grant(std::string_view json) {
  try {
    return grant_from(AuditJson::parse(json));
  } catch (const AuditJson::exception&) {
    return Error{.cause = "not a whole grant"};
  }
}

std::string to_json(const AuditRecord& record) { return opening_json(record) + ending_json(record); }

std::string opening_json(const AuditRecord& record) {
  AuditJson line = AuditJson::object();
  // Growing the object would copy every value: its keys are const.
  line.get_ref<AuditJson::object_t&>().reserve(16);
  line["version"] = kAuditFormatVersion;
  line["id"] = record.id;
  line["time"] = format_audit_time(record.time);
  line["workspace"] = record.workspace;
  line["folder"] = record.folder;
  line["conversation"] = record.conversation;
  if (!record.within.empty()) line["within"] = record.within;
  line["command"] = record.command;
  line["verdict"] = name_of(record.verdict);
  line["stage"] = name_of(record.stage);
  line["category"] = record.category;
  line["rule"] = record.rule;
  line["rule_source"] = record.rule_source;
  line["reason"] = record.reason;
  if (!record.block.empty()) line["block"] = record.block;
  if (!record.outward.empty()) line["outward"] = record.outward;
  line["grant"] = grant_object(record.grant);
  std::string text = json_text(line);
  text.back() = ',';
  return text;
}

std::string ending_json(const AuditRecord& record) {
  AuditJson line = AuditJson::object();
  line.get_ref<AuditJson::object_t&>().reserve(8);
  line["exit_status"] = value_or_null(record.exit_status);
  line["signal"] = value_or_null(record.signal);
  line["duration_us"] = value_or_null(record.duration);
  line["network"] = network_array(record.network);
  if (record.is_sequel) line["sequel"] = true;
  if (record.is_interrupted) line["interrupted"] = true;
  if (record.destroyed_count > 0) {
    line["destroyed_count"] = record.destroyed_count;
    line["destroyed"] = record.destroyed;
  }
  if (!record.not_kept.empty()) line["not_kept"] = record.not_kept;
  return json_text(line).substr(1);
}

Result<AuditRecord> parse_audit_record(std::string_view line) {
  try {
    const AuditJson object = AuditJson::parse(line);
    if (const int version = object.at("version"); version > kAuditFormatVersion)
      return Error{.cause = concat("format version ", version, " is from a later gatesh")};
    const auto time = parse_audit_time(object.at("time"));
    if (!time) return Error{.cause = "the time is not valid"};
    return AuditRecord{.id = object.value("id", ""),
                       .time = *time,
                       .workspace = object.value("workspace", ""),
                       .folder = object.value("folder", ""),
                       .conversation = object.value("conversation", ""),
                       .within = object.value("within", ""),
                       .command = object.at("command"),
                       .verdict = enumerator_named(object.at("verdict"), Decision::deny),
                       .stage = enumerator_named(object.at("stage"), Stage::model),
                       .category = object.value("category", ""),
                       .rule = object.value("rule", ""),
                       .rule_source = object.value("rule_source", ""),
                       .reason = object.value("reason", ""),
                       .block = object.value("block", ""),
                       .grant = grant_from(object.value("grant", AuditJson::object())),
                       .outward = object.value("outward", Strings{}),
                       .exit_status = optional_field<int>(object, "exit_status"),
                       .signal = optional_field<int>(object, "signal"),
                       .duration = optional_field<uint64_t>(object, "duration_us"),
                       .network = network_from(object.value("network", AuditJson::array())),
                       .is_sequel = object.value("sequel", false),
                       .is_interrupted = object.value("interrupted", false),
                       .destroyed_count = object.value("destroyed_count", uint64_t{0}),
                       .destroyed = object.value("destroyed", Strings{}),
                       .not_kept = object.value("not_kept", Strings{})};
  } catch (const std::exception&) {
    return Error{.cause = "not a whole record"};
  }
}

}  // namespace gatesh
