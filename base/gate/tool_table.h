// What one tool's verbs and flags mean, as a plain value. docs/reference/tool-tables.md describes each field.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/vocabulary.h"
#include "base/result.h"
#include "base/text.h"
#include "base/tool_facts.h"

namespace gatesh::tools {

// Alternatives with wildcards: "get|list-*".
using Pattern = std::string;
[[nodiscard]] bool matches(std::string_view pattern, std::string_view word);

// Picks words out of a call: "2..", "-o|--output", "$PGHOST", "-d after @".
struct Selector {
  enum class From : uint8_t { operands, flag, variable, dotenv, input, literal, after_dashes, kube_context };
  From from = From::operands;
  int first = 1;  // operands count from 1; -1 is the last
  int last = -1;
  Pattern name;           // a flag's spellings, a variable, or the literal
  std::string after;      // keeps what follows this text, and drops words without it
  Pattern like;           // keeps only the words that match
  bool fallback = false;  // only if the selectors before it found nothing

  void serialize(auto& archive) { archive(from, first, last, name, after, like, fallback); }
};

// True when the selector finds a word, or when the place is the one named.
struct Condition {
  enum class Test : uint8_t { flag, word, any_word, place, test_place, listed, foreign, only_reads };
  Test test = Test::word;
  Selector selector;
  effects::Place place = effects::Place::local;

  void serialize(auto& archive) { archive(test, selector, place); }
};

enum class Role : uint8_t {
  lists,
  reads,
  shows,
  creates,
  appends,
  edits,
  writes,
  deletes,
  uploads,
  sends,
  url,
  method,
  sql,
  sql_file,
  code,
  script,
  task,
  runs,
  shell,
  folder,
  makes,
  unmakes,
  target,
  scope,
  where,
};

enum class Output : uint8_t {
  input,
  lines,
  summary,
  names,
  decoded,
  download,
  environment,
  processes,
  verbatim
};

struct Binding {
  Role role = Role::reads;
  Selector selector;

  void serialize(auto& archive) { archive(role, selector); }
};

using Verb = std::vector<Pattern>;

struct VerbRule {
  std::vector<Verb> verbs;  // none matches any call
  std::vector<Condition> when;
  std::vector<Condition> unless;
  std::vector<Condition> dry_run;
  Pattern values;      // flags that take a value
  Pattern incidental;  // flags that have no say in which thing is made or unmade
  std::vector<Binding> bindings;

  effects::Harm harm = effects::Harm::none;
  std::optional<effects::Action> action;
  std::string safer;
  std::optional<effects::Place> place;
  std::optional<effects::Place> inside;
  std::string language;
  std::optional<Output> output;
  bool read_only = false;
  bool wrapper = false;
  bool recursive = false;
  bool also = false;

  Strings hosts;
  std::string registry;
  Strings credentials;

  void serialize(auto& archive) {
    archive(verbs, when, unless, dry_run, values, incidental, bindings, harm, action, safer, place, inside,
            language, output, read_only, wrapper, recursive, also, hosts, registry, credentials);
  }
};

struct Table {
  Strings names;
  bool single_dash = false;  // `-force` is one flag, not five
  bool ignore_case = false;  // of verbs
  Pattern attached;          // short flags whose value can only be joined to them: `-pSECRET`
  std::string extends;       // a built-in table whose rules are tried after these
  VerbRule common;           // holds for every call
  std::vector<VerbRule> rules;
  ToolFacts facts;

  void serialize(auto& archive) {
    archive(names, single_dash, ignore_case, attached, extends, common, rules, facts);
  }
};

// The tables in a YAML text, one to a document. An error names `file` and the line.
Result<std::vector<Table>> load_tables(std::string_view yaml, std::string_view file);

}  // namespace gatesh::tools
