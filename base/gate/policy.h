// What the person has decided in advance, from every layer of configuration, as one plain value.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/gate/tool_table.h"
#include "base/path_pattern.h"
#include "base/text.h"

namespace gatesh {

// From the strictest to the loosest.
enum class Mode { manual, accept_edits, automatic, bypass_permissions };

// As people write them: "manual", "acceptEdits", "auto", "bypassPermissions".
[[nodiscard]] std::string_view name_of(Mode mode);
[[nodiscard]] std::optional<Mode> mode_named(std::string_view name);

enum class Layer { built_in, managed, user, project, local };

[[nodiscard]] std::string_view name_of(Layer layer);

// Where a setting was written.
struct Origin {
  Layer layer = Layer::built_in;
  std::string file;
  int line = 0;

  [[nodiscard]] std::string text() const;  // "file:line", or "built in"
  void serialize(auto& archive) { archive(layer, file, line); }
};

// A file that an allow rule runs, as it was when the person trusted the rule.
struct TrustedScript {
  std::string path;
  std::string digest;  // empty if there was no such file

  bool operator==(const TrustedScript&) const = default;
  void serialize(auto& archive) { archive(path, digest); }
};

// Made by parse_rule in classifier/rules/syntax.h.
struct Rule {
  enum class Kind {
    bash,
    read,
    edit,  // `Write(…)` too
    web_fetch,
    effect,
    tool,  // another of an agent's tools, such as `WebSearch` or `mcp__db__query`
  };
  enum class Binds {
    every_program,
    agent,  // what it types or writes itself; see docs/reference/rules.md
  };

  std::string text;  // exactly as written
  Origin origin;
  Kind kind = Kind::bash;
  // bash: the command, with `:*` spelled ` *`. web_fetch: the host. effect, tool: the name.
  // read, edit: the path as written. `*` is any.
  std::string pattern;
  std::vector<PathPattern> paths;  // read, edit: as written, and with symlinks followed if that differs
  Strings loadable;                // of a `Read` denial: what programs may load, though not show
  std::vector<TrustedScript> scripts;
  Binds binds = Binds::every_program;
  bool offers_loading = false;  // of a `Read` denial: the person can be asked to let a program load a file
  std::string flaw;             // why it matches less than it seems to; follows "the rule `…`"

  void serialize(auto& archive) {
    archive(text, origin, kind, pattern, paths, loadable, scripts, binds, offers_loading, flaw);
  }
};

// Stands for the built-in entries of a prose list, at the place where they are spliced in.
inline constexpr std::string_view kDefaultsEntry = "$defaults";

struct ProseEntry {
  std::string text;
  Origin origin;

  void serialize(auto& archive) { archive(text, origin); }
};

// One of the `autoMode` lists. A list that the person wrote without "$defaults" replaces the built-in one.
struct ProseList {
  std::vector<ProseEntry> entries{{.text = std::string{kDefaultsEntry}}};

  [[nodiscard]] bool keeps_defaults() const;
  void serialize(auto& archive) { archive(entries); }
};

// A prose rule of the person's own, or a prohibition in a file such as CLAUDE.md, and how it is applied.
struct Ban {
  enum class Act : uint8_t {
    commit,  // these four: on the branch that `words` names, or on any
    merge,
    push,
    force_push,
    install,      // a new package
    run,          // the command that `words` spells
    commit_file,  // the rest: of the path that `words` names
    edit,
    edit_existing,
    touch,  // edit or remove
    remove,
    read,
  };
  Act act = Act::run;
  Strings words;

  // "push main"
  [[nodiscard]] std::string text() const {
    constexpr std::string_view kActs[] = {"commit", "merge", "push", "force-push",    "add a package",
                                          "run",    "stage", "edit", "edit existing", "edit or delete",
                                          "delete", "read"};
    const std::string_view name = kActs[static_cast<size_t>(act) % std::size(kActs)];
    return concat(name, words.empty() ? "" : act <= Act::force_push ? " to " : " ", join(words, " "));
  }
  void serialize(auto& archive) { archive(act, words); }
};

struct Restriction {
  enum class Force { instruction, soft, hard };

  std::string text;
  Origin origin;
  Force force = Force::soft;
  bool is_matched = false;        // the matcher finds a prohibition in it
  bool concerns_reading = false;  // otherwise it is not held against reads
  Strings key_terms;              // set unless the matcher can read all of it
  std::vector<Ban> bans;          // what a line of an instruction file plainly forbids

  void serialize(auto& archive) {
    archive(text, origin, force, is_matched, concerns_reading, key_terms, bans);
  }
};

struct AutoMode {
  ProseList environment;
  ProseList allow;
  ProseList soft_deny;
  ProseList hard_deny;
  bool classify_all_shell = false;        // sets aside every `Bash` allow rule
  std::vector<Restriction> restrictions;  // derived; see classifier/prose/restrictions.h
  bool has_model = false;
  bool model_may_clear = false;
  bool model_is_slow = false;  // it is asked only where it can change the outcome

  void serialize(auto& archive) {
    archive(environment, allow, soft_deny, hard_deny, classify_all_shell, restrictions, has_model,
            model_may_clear, model_is_slow);
  }
};

struct Policy {
  Mode mode = Mode::automatic;
  std::vector<Rule> deny;
  std::vector<Rule> ask;
  std::vector<Rule> allow;
  AutoMode auto_mode;
  std::vector<tools::Table> tables;   // the person's own
  std::vector<ToolFacts> tool_facts;  // of those: `own` for gatesh::tool_facts

  void add_tables(std::vector<tools::Table> more);

  void serialize(auto& archive) { archive(mode, deny, ask, allow, auto_mode, tables, tool_facts); }
};

}  // namespace gatesh
