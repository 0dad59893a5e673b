// Takes a tool's facts from its table. The classifier's loader reads the rest, and refuses unknown keys.
#include "base/settings_file.h"
#include "base/tool_facts.h"

namespace gatesh {
namespace {

Status read_needs(const Setting& section, ToolFacts& facts) {
  ToolFacts needs;
  TRY_ASSIGN(needs.hosts, section["hosts"].texts());
  TRY_ASSIGN(needs.registries, section["registry"].texts());
  TRY_ASSIGN(const Strings credentials, section["credentials"].texts());
  for (const std::string& credential : credentials)
    if (credential.starts_with('$'))
      needs.credential_variables.push_back(credential.substr(1));
    else
      needs.credential_files.push_back(credential);
  facts.add(needs);
  return {};
}

Status read_traits(const Setting& table, ToolFacts& facts) {
  TRY_ASSIGN(const auto items, table["traits"].list());
  for (const Setting& item : items) {
    TRY_ASSIGN(const size_t index,
               item.choice({"only-starts-others", "only-builds", "launcher", "adds-arguments", "runs-operand",
                            "shim", "loads-project-code", "signs-in-to-registry-only", "forge-client", "git",
                            "ssh-client", "engine-client"}));
    add_once(facts.traits, static_cast<Trait>(index));
  }
  // What holds for every call need not be said twice.
  TRY_ASSIGN(const bool is_wrapper, table["wrapper"].boolean());
  const auto takes_operands = [](const Setting& role) {
    return role.value == "all" || role.value.find_first_of("123456789") == 0;
  };
  if (is_wrapper) add_once(facts.traits, Trait::launcher);
  // What it starts elsewhere never comes to the gate by itself, and nor does its own harm.
  const auto does_more = [](const Setting& rule) { return rule["does"] || rule["inside"]; };
  if (is_wrapper && !does_more(table) && std::ranges::none_of(table["rules"].children, does_more))
    add_once(facts.traits, Trait::only_starts_others);
  if (is_wrapper || takes_operands(table["runs"]) || takes_operands(table["shell"]))
    add_once(facts.traits, Trait::runs_operand);
  return {};
}

}  // namespace

void ToolFacts::add(const ToolFacts& more) {
  for (const auto list : {&ToolFacts::credential_files, &ToolFacts::credential_variables, &ToolFacts::hosts,
                          &ToolFacts::registries})
    for (const std::string& item : more.*list) add_once(this->*list, item);
  for (const Trait trait : more.traits) add_once(traits, trait);
}

std::string unversioned_name(std::string_view program) {
  if (program.ends_with(".exe")) return to_lower(program.substr(0, program.size() - 4));
  return std::string{program.substr(
      0, contains(program, "@") ? program.find('@') : program.find_last_not_of("0123456789.-") + 1)};
}

Result<ToolFacts> read_tool_facts(const Setting& table) {
  ToolFacts facts;
  TRY_ASSIGN(facts.names, table["name"].texts());
  TRY(read_traits(table, facts));
  TRY(read_needs(table, facts));
  TRY_ASSIGN(const auto rules, table["rules"].list());
  for (const Setting& rule : rules) TRY(read_needs(rule, facts));
  return facts;
}

Result<std::vector<ToolFacts>> load_tool_facts(std::string_view yaml, const std::string& file) {
  std::vector<ToolFacts> all;
  for (const std::string_view document : yaml_documents(yaml)) {
    TRY_ASSIGN(const Setting table, parse_yaml_settings(document, file));
    TRY_ASSIGN(ToolFacts facts, read_tool_facts(table));
    if (table) all.push_back(std::move(facts));
  }
  return all;
}

std::vector<std::string_view> yaml_documents(std::string_view yaml) {
  std::vector<std::string_view> documents;
  for (; !yaml.empty(); yaml.remove_prefix(documents.back().size()))
    documents.push_back(yaml.substr(0, std::min(yaml.find("\n---"), yaml.size() - 1) + 1));
  return documents;
}

}  // namespace gatesh
