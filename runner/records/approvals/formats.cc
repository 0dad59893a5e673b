#include "runner/records/approvals/formats.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/json_text.h"
#include "base/state_file.h"
#include "runner/records/audit/record.h"

namespace gatesh {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HostGrant, host, port, is_persons_own)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(TrustedScript, path, digest)

// As in the audit log.
inline void to_json(nlohmann::json& json, const Grant& grant) {
  json = nlohmann::json::parse(to_json(grant));
}
inline void from_json(const nlohmann::json& json, Grant& grant) {
  grant = parse_grant(json.dump()).value_or({});
}

}  // namespace gatesh

namespace gatesh::approvals {

// The first stands for a name that is not known.
NLOHMANN_JSON_SERIALIZE_ENUM(Block::State, {{Block::State::denied, "denied"},
                                            {Block::State::waiting, "waiting"},
                                            {Block::State::approved, "approved"},
                                            {Block::State::used, "used"},
                                            {Block::State::lapsed, "lapsed"},
                                            {Block::State::declined, "declined"}})
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(ApprovedStart, program, category, call, shown)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Approval, verdicts, starts, grant, destroys_unkept)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(LastingRule, text, scripts)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE_WITH_DEFAULT(Lasting, allow, hosts, write, read)
// The stored name of a block's approval is "leave".
#define GATESH_BLOCK_FIELDS                                                                            \
  id, state, count, first, last, answered, workspace, folder, conversation, command, category, reason, \
      safer, rule, rule_source, key, scripts, lasting, registries, scripts_run, doings
void to_json(nlohmann::json& nlohmann_json_j, const Block& nlohmann_json_t) {
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_TO, GATESH_BLOCK_FIELDS))
  nlohmann_json_j["leave"] = nlohmann_json_t.approval;
}
void from_json(const nlohmann::json& nlohmann_json_j, Block& nlohmann_json_t) {
  NLOHMANN_JSON_EXPAND(NLOHMANN_JSON_PASTE(NLOHMANN_JSON_FROM, GATESH_BLOCK_FIELDS))
  nlohmann_json_j.at("leave").get_to(nlohmann_json_t.approval);
}
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Tally, conversation, workspace, in_a_row, in_all, heard)

namespace {

using StateJson = nlohmann::json;

constexpr size_t kLargestStateFile = 64 * kMebibyte;

enum class IfDamaged { start_afresh, fail };

Status load_state(const std::string& file, IfDamaged if_damaged, const auto& take) {
  const auto text = read_file(file, kLargestStateFile);
  if (!text) return text.error().code == ENOENT ? Status{} : with_state_remedy(text.error());
  try {
    const StateJson root = StateJson::parse(*text, nullptr, true, /*ignore_comments=*/true);
    if (root.at("version") != kStateFormatVersion) return unknown_format(file);
    take(root);
  } catch (const StateJson::exception&) {
    if (if_damaged == IfDamaged::fail)
      return Error{.cause = file + " is damaged", .remedy = "mend the file, or delete it"};
  }
  return {};
}

Status store_state(const std::string& file, StateJson root, int indent = -1) {
  root["version"] = kStateFormatVersion;
  return with_state_remedy(replace_file(file, json_text(root, indent) + '\n'));
}

StateJson settings_object(const Strings& allow, const Strings& hosts, const Strings& write,
                          const Strings& read) {
  StateJson settings = StateJson::object();
  if (!allow.empty()) settings["permissions"]["allow"] = allow;
  if (!hosts.empty()) settings["network"]["allow"] = hosts;
  if (!write.empty()) settings["filesystem"]["write"] = write;
  if (!read.empty()) settings["filesystem"]["read"] = read;
  return settings;
}

}  // namespace

Status load(const std::string& file, std::vector<Block>& blocks) {
  return load_state(file, IfDamaged::start_afresh, [&](const StateJson& root) {
    StateJson stored = root.at("blocks");
    for (StateJson& block : stored)
      for (const char* optional : {"scripts_run", "doings"}) block.emplace(optional, StateJson::array());
    blocks = stored.get<std::vector<Block>>();
  });
}

Status load(const std::string& file, Tally& tally) {
  return load_state(file, IfDamaged::fail, [&](const StateJson& root) { tally = root.get<Tally>(); });
}

Status load(const std::string& file, SavedChoices& choices) {
  return load_state(file, IfDamaged::fail, [&](const StateJson& root) {
    const auto list = [&root](const char* path) {
      return root.value(StateJson::json_pointer{path}, Strings{});
    };
    choices = {list("/permissions/allow"), list("/network/allow"), list("/filesystem/write"),
               list("/filesystem/read"), root.value("modes", choices.modes)};
  });
}

Status load(const std::string& file, std::vector<HostGrant>& hosts) {
  return load_state(file, IfDamaged::fail, [&](const StateJson& root) { root.at("hosts").get_to(hosts); });
}

Status store(const std::string& file, const std::vector<Block>& blocks) {
  return store_state(file, {{"blocks", blocks}});
}

Status store(const std::string& file, const Tally& tally) { return store_state(file, tally); }

Status store(const std::string& file, const SavedChoices& choices) {
  StateJson root = settings_object(choices.allow, choices.hosts, choices.write, choices.read);
  root["modes"] = choices.modes;
  return store_state(file, std::move(root), 2);
}

Status store(const std::string& file, const std::vector<HostGrant>& hosts) {
  return store_state(file, {{"hosts", hosts}}, 2);
}

std::string to_public_json(const Block& block) {
  const Lasting& lasting = block.lasting;
  Strings rules;
  for (const LastingRule& rule : lasting.allow) rules.push_back(rule.text);
  StateJson object{{"id", block.id},
                   {"state", block.state},
                   {"decision", block.state == Block::State::denied ? "deny" : "ask"},
                   {"count", block.count},
                   {"first", format_audit_time(block.first)},
                   {"last", format_audit_time(block.last)},
                   {"workspace", block.workspace},
                   {"folder", block.folder},
                   {"conversation", block.conversation},
                   {"command", block.command},
                   {"category", block.category},
                   {"reason", block.reason},
                   {"safer", block.safer},
                   {"grant", block.approval.grant},
                   {"suggestion", settings_object(rules, lasting.hosts, lasting.write, lasting.read)}};
  if (!block.rule.empty()) object["rule"] = {{"text", block.rule}, {"file", block.rule_source}};
  return json_text(object, -1);
}

}  // namespace gatesh::approvals
