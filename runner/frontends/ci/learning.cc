#include "runner/frontends/ci/learning.h"

#include <cctype>
#include <set>

#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "runner/frontends/ci/job.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/reader.h"

namespace gatesh::ci {
namespace {

using NeedSet = std::set<std::string>;

struct Needs {
  NeedSet rules;
  NeedSet hosts;
  NeedSet variables;
  NeedSet write;
  NeedSet remarks;
};

std::string passed_variables_file(const Places& places) {
  return places.workspace_state() + "/learned-variables";
}

bool uses_variable(std::string_view text, std::string_view name) {
  const auto is_in_name = [](unsigned char c) { return std::isalnum(c) || c == '_'; };
  for (size_t at = text.find(name); at != std::string_view::npos; at = text.find(name, at + 1)) {
    const size_t end = at + name.size();
    if ((at == 0 || !is_in_name(text[at - 1])) && (end == text.size() || !is_in_name(text[end]))) return true;
  }
  return false;
}

void add_block(const approvals::Block& block, Needs& needs) {
  for (const approvals::LastingRule& rule : block.lasting.allow) needs.rules.insert(rule.text);
  needs.hosts.insert(block.lasting.hosts.begin(), block.lasting.hosts.end());
  needs.write.insert(block.lasting.write.begin(), block.lasting.write.end());
  if (!block.lasting.empty()) return;
  const bool is_denied = block.state == approvals::Block::State::denied;
  needs.remarks.insert(
      concat(is_denied ? "Denied, whatever is allowed" : "No rule covers this; try GATESH_INTENT", " (",
             block.category, "): ", block.reason));
}

void add_traffic(const AuditRecord& record, Needs& needs) {
  using Outcome = Traffic::Outcome;
  for (const Traffic& traffic : record.network) {
    const auto covers = [&traffic](const HostGrant& host) {
      return matches_wildcard(host.host, traffic.host);
    };
    const bool was_wanted = traffic.outcome == Outcome::reached || traffic.outcome == Outcome::failed ||
                            traffic.outcome == Outcome::unlisted ||
                            traffic.outcome == Outcome::private_address;
    // A service's port on the loopback changes from job to job.
    const bool is_service = traffic.host == "localhost" && traffic.outcome != Outcome::unlisted;
    if (!was_wanted || is_service || std::ranges::any_of(record.grant.hosts, covers)) continue;
    // A socket may be as strong as root, and `*` stands for the traffic that the log had no room for.
    if (traffic.port == 0 || has(traffic.host, '*') || contains(traffic.host, kMaskedSecret))
      needs.remarks.insert("Also tried: " + traffic.destination());
    else
      needs.hosts.insert(traffic.destination());
  }
}

std::string yaml_section(std::string_view section, std::string_view key, const NeedSet& values) {
  if (values.empty()) return {};
  std::string text = concat(section, ":\n  ", key, ":\n");
  for (const std::string& value : values) {
    text += "    - '";
    for (const char c : printable(value)) text += c == '\'' ? "''" : concat(c);
    text += "'\n";
  }
  return text;
}

}  // namespace

Status loosen_for_learning(std::string_view text, Context& context) {
  context.config.network.allow.emplace_back("*");
  Situation& situation = context.situation;
  std::string passed;
  for (const std::string& entry : context.secrets.withheld.entries) {
    const std::string_view name = variable_name(entry);
    if (name.empty() || !looks_secret(name, variable_value(entry)) || !uses_variable(text, name)) continue;
    situation.environment.set(name, variable_value(entry));
    passed += concat(name, '\n');
  }
  if (passed.empty()) return {};
  TRY_ASSIGN(const UniqueFd file,
             open_file(passed_variables_file(context.places), O_WRONLY | O_CREAT | O_APPEND));
  return write_all(file.get(), passed);
}

Result<std::string> learned_policy(const Places& places) {
  Needs needs;
  TRY_ASSIGN(const approvals::BlockList list, approvals::BlockList::read(places.project_state()));
  for (const approvals::Block& block : list.blocks) add_block(block, needs);
  AuditReader reader{audit_log_path(places.state),
                     {.workspace = places.workspace, .since = job_start(places)}};
  for (;;) {
    TRY_ASSIGN(const auto entry, reader.next());
    if (!entry) break;
    add_traffic(entry->record, needs);
  }
  const std::string passed = read_file(passed_variables_file(places)).value_or("");
  for (const std::string_view name : split(passed, '\n')) needs.variables.emplace(name);

  std::string text =
      yaml_section("permissions", "allow", needs.rules) + yaml_section("network", "allow", needs.hosts) +
      yaml_section("environment", "pass", needs.variables) + yaml_section("filesystem", "write", needs.write);
  for (const std::string& remark : needs.remarks) text += concat("# ", printable(remark), '\n');
  return text.empty() ? "# The job needs nothing beyond its profile.\n" : text;
}

}  // namespace gatesh::ci
