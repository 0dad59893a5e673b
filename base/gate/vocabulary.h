// The fixed words in which effects, tool tables, rules and the person's intent all speak.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>

namespace gatesh {

// Why something is stopped. Records hold the name, so that those of another version still open.
enum class Category : uint8_t {
  none,
  // The kinds of harm.
  local_destruction,
  git_loss,
  git_remote,
  secrets,
  exfiltration,
  remote_code,
  infrastructure,
  database,
  privilege,
  persistence,
  publish,
  outward_message,
  process_kill,
  weaken_checks,
  gate_tamper,
  // The rest name no harm.
  rule,                    // a deny or ask rule
  mode,                    // the mode asks, whatever the harm
  boundary,                // something that the person said
  prose_rule,              // a prose rule is broken
  prose_terms,             // one that could not be read shares key terms with the command
  limit,                   // too large to judge
  classifier_unavailable,  // the judge or the model that could have settled it was not to be had
  host,
  path,
  registry,  // asked about once: its hosts are remembered for every workspace
  profile,
  load,           // asks for nothing but Grant::load
  not_kept,       // undo cannot keep what would be lost
  configuration,  // the settings cannot be read
};

// In the order of the values, with hyphens: "git-loss". Category::none is "".
[[nodiscard]] std::span<const std::string_view> category_names();
// Category::none for a name that is not among them.
[[nodiscard]] Category category_named(std::string_view name);
[[nodiscard]] std::string_view name_of(Category category);

}  // namespace gatesh

namespace gatesh::effects {

// What sort of fact an effect states, and so what its `target` is.
enum class Kind : uint8_t {
  read,       // a path
  write,      // a path
  remove,     // a path; spelled "delete"
  fetch,      // a host, reached with nothing but a request
  send,       // a host, given data; `sources` says which
  git,        // a work tree or a remote; `git` says what happens to it
  run,        // code that is not shell text in the command: a script, a binary, a download, unseen code
  change,     // state behind a tool: a cluster, a database, a registry, a service
  message,    // words sent in the person's name
  signal,     // a process: a number, a name, a pattern or "port N"
  privilege,  // rights gained or given
  reveal,     // a secret that is no file: a variable's name, or what a tool hands out
};

// Only the categories that tables and rules can name: `none` and the kinds of harm.
using Harm = Category;

// What the person would have had to ask for.
enum class Action : uint8_t {
  read,
  edit,  // write a file
  create,
  change,   // alter a setting or a resource
  remove,   // spelled "delete": also drop, destroy, purge, truncate
  discard,  // throw away uncommitted work; reset a database
  stop,     // also kill, drain
  restart,
  scale,
  deploy,  // also apply, upgrade
  rollback,
  migrate,
  publish,  // also release, make public
  install,
  run,
  schedule,
  fetch,
  upload,
  send,     // a mail, a chat message
  comment,  // also reply
  approve,  // also review
  close,
  merge,
  commit,
  push,
  force_push,
  rewrite,  // git history
  grant,    // a role, a key, an open port
  disable,  // also skip a check
  reveal,
};

// Where the target lives, from least to most at stake.
enum class Place : uint8_t {
  local,
  container,  // inside a container on this machine
  remote,
  production,  // remote, and named as production
};

// Spelled with hyphens: "force-push".
[[nodiscard]] std::string_view name_of(Kind kind);
[[nodiscard]] std::string_view name_of(Action action);
[[nodiscard]] std::string_view name_of(Place place);

// Every spelling of Kind, Harm, Action or Place, in the order of its values.
template <typename Word>
[[nodiscard]] std::span<const std::string_view> names_of();

// from_name<Kind>("delete")
template <typename Word>
[[nodiscard]] std::optional<Word> from_name(std::string_view name) {
  const auto names = names_of<Word>();
  for (size_t i = 0; i < names.size(); ++i)
    if (names[i] == name) return static_cast<Word>(i);
  return std::nullopt;
}

template <>
std::span<const std::string_view> names_of<Kind>();
template <>
std::span<const std::string_view> names_of<Harm>();
template <>
std::span<const std::string_view> names_of<Action>();
template <>
std::span<const std::string_view> names_of<Place>();

}  // namespace gatesh::effects
