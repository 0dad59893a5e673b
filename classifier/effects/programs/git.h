// One git command, past git's own options and aliases. git.cc finds the verb, git_local.cc describes those
// that change the work tree or its history, and git_remote.cc those that reach or name a remote.
#pragma once

#include <span>
#include <string>
#include <string_view>

#include "base/git_config.h"
#include "classifier/effects/call.h"

namespace gatesh::effects {

struct GitCall {
  Call& call;
  std::string_view verb;
  Words words;           // after the verb
  GitSettings settings;  // from -c and the environment, with lower-case keys

  [[nodiscard]] Arguments parse(std::string_view values = "", std::string_view attached = "") const {
    return Arguments{words, {.values = values, .attached = attached, .abbreviations = true}};
  }
  // A git effect with its folder and branch filled in.
  Effect& emit(GitFacts::Op op, Action action, Words refs = {}, Words paths = {}) const;
  // Notes `--no-verify` and its like, for verbs that run hooks.
  void note_skipped_hooks(bool by_flag) const;

  // What the command has set earlier in this folder: "branch", "remote NAME" or "alias NAME".
  [[nodiscard]] std::string recall(std::string_view key) const;
  void remember(std::string_view key, std::string_view value) const;
};

struct GitVerb {
  std::string_view names;
  void (*describe)(const GitCall&);
};

[[nodiscard]] std::span<const GitVerb> local_git_verbs();
[[nodiscard]] std::span<const GitVerb> remote_git_verbs();

// What `git config KEY VALUE` does.
void set_git_setting(const GitCall& git, const std::string& key, const Value& value, bool is_global);

}  // namespace gatesh::effects
