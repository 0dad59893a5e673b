// What a command would do, as plain facts. Nothing here is a decision.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "base/gate/verdict.h"
#include "base/gate/vocabulary.h"
#include "base/text.h"

namespace gatesh::effects {

// Bytes of the command's text. What a script, function or `bash -c` does points at the call.
using gatesh::Span;

enum class Certainty : uint8_t {
  exact,
  within,   // some of what lies under `target`: `rm "build/$(f)"`, a search too large to finish
  unknown,  // `target` is only the text as written, such as "$(cat list)"
};

// Where data comes from.
struct Source {
  enum class Origin : uint8_t {
    file,         // `name` is a real path; a folder stands for everything in it
    variable,     // `name` is a secret-looking variable
    environment,  // all variables: `env`, `set`
    secret,       // what a tool hands out: `gh auth token`
    repository,   // `git diff`, `git archive`; `name` is the folder
    download,     // `name` is the host
    decoded,      // base64 and the like
    processes,    // a listing: `pgrep`, `ps`, `lsof`; `name` is the pattern or "port N"
    program,      // any other program's output; `name` is the program
  };
  Origin origin = Origin::program;
  std::string name;

  bool operator==(const Source&) const = default;
};

// How a file is touched.
enum class Access : uint8_t {
  none,
  // Kind::read
  list,  // names, sizes or digests only: `ls`, `wc`, `cut -d= -f1`
  load,  // a program uses the contents: `source`, `cp`, `cat x | wc -l`
  show,  // the contents reach the command's output
  // Kind::write
  create,  // harms nothing that exists: `mkdir`, `touch`, `cp -n`, unpacking into a folder
  append,
  edit,        // the new contents derive from the old: `sed -i`
  replace,     // the old contents are gone: `>`, `cp`, `truncate`
  attributes,  // `chmod`, `chown`; `detail` is the mode or owner
  // Kind::remove
  move,  // the contents live on at `detail`
  // Kind::run
  seen,    // looked into: its effects are listed too
  opaque,  // a file that is run but was not looked into: a binary, a script in another language
  unseen,  // code known only at run time: `eval "$(f)"`, `$tool args`, `f | sh`
};

struct GitFacts {
  enum class Op : uint8_t {
    none,
    discard,          // uncommitted edits to `paths` (all if none): reset --hard, checkout --, restore, rm -f
    clean,            // untracked files under `paths`
    stash_save,       // edits to `paths` (all if none) move to a new stash
    stash_drop,       // `refs` (all if none)
    delete_ref,       // `refs`, merged or not: branch -D, update-ref -d
    move_ref,         // refs[0] (or "HEAD") is pointed at refs[1]: reset --hard REV, branch -f, checkout -B
    prune,            // what is unreachable goes for good: reflog expire, gc --prune=now
    rewrite,          // all history: filter-branch, filter-repo
    remove_worktree,  // paths[0], with its uncommitted work
    switch_branch,    // to refs[0]; `create` if new
    add,              // `paths` (all if none)
    commit,           // what is staged, and `paths`; with `all`, every tracked edit
    fetch,            // from `remote`: also pull, clone, ls-remote
    push,             // `updates` to `remote`; none means the current branch, or with `all` every one
    set_remote,       // `remote` is pointed at `url`
  };
  // One refspec, without "refs/heads/". `from` is empty for a deletion; "HEAD" is the current branch.
  struct Update {
    std::string from;
    std::string to;
    bool force = false;
  };

  Op op = Op::none;
  std::string folder;  // where git runs, after `cd` and `-C`
  Strings refs;
  Strings paths;  // pathspecs as git gets them, relative to `folder`
  std::vector<Update> updates;
  std::string remote;   // a name or URL; empty for the default
  std::string url;      // the remote's URL, when the command itself spelled it or set it earlier
  std::string branch;   // the current branch, when the command itself switched to it earlier
  bool force = false;   // push: --force, --force-with-lease or --mirror; add: ignored files too
  bool lease = false;   // push: only --force-with-lease
  bool mirror = false;  // push: --mirror or --prune, which delete what is not here
  bool all = false;
  bool create = false;
  bool amend = false;
  bool keeps_index = false;  // discard: only unstaged edits go
  bool untracked = false;    // clean, stash_save: untracked files
  bool ignored = false;      // clean, stash_save: ignored files
  bool folders = false;      // clean: -d
};

struct Effect {
  Kind kind = Kind::change;
  // Set when the act is harmful in itself (`npm publish`), or would be given evidence (git-loss). It is
  // `none` for files and plain traffic, where all depends on the path, the host and the sources.
  Harm harm = Harm::none;
  Action action = Action::change;
  Access access = Access::none;

  // For a file on this machine, a clean path as the sandbox sees it, with symlinks followed as the program
  // would follow them. When `place` is not local, a path is as written and nothing here can be looked up.
  std::string target;
  Certainty certainty = Certainty::exact;
  // What else the person might call it: the verb's nouns, each operand, the namespace, the host, the role.
  Strings names;
  Place place = Place::local;
  std::string host;   // the host, cluster context or profile; lower case for fetch and send
  uint16_t port = 0;  // fetch and send
  // fetch and send: "POST https://host/path". Tables: the command's words, "kubectl delete".
  std::string detail;
  std::string safer;

  std::vector<Source> sources;  // what flows into it: is written, sent, run, or names the target

  bool recursive = false;    // a folder with all that is in it
  bool only_folder = false;  // write: makes a folder if there is none, and puts nothing in it
  bool is_guess = false;     // the script may well use another path, and the sandbox holds if it does not
  bool own = false;          // made or started earlier by this same command: `mktemp`, `kill $!`
  bool from_unset = false;   // an unset variable in the target was taken as empty
  bool elevated = false;     // under sudo or the like
  bool redirection = false;  // the shell does it, for `>` or `<`: a rule for the program does not cover it
  bool unprinted = false;    // reveal: the secret is captured or passed on, and does not reach the output
  bool altered = false;      // what reaches the output may have been cut up or respelled on the way

  GitFacts git;

  int invocation = -1;  // an index into Analysis::invocations; -1 for a redirection with no command
  Span span;
};

// The `detail` of a signed-in tool's call that its table does not describe.
inline constexpr std::string_view kUnknownVerb = "an unknown verb";

// What a tool needs from outside the walls, as its table states it.
struct Needs {
  Strings hosts;             // `name`, `*.name` or `name:port`, those it is redirected to among them
  std::string registry;      // a kind, such as "npm"
  Strings credential_files;  // clean paths
  Strings credential_variables;
};

// One simple command, at any depth. `sudo timeout 5 git push` is three, each the parent of the next.
struct Invocation {
  std::string program;  // the file name alone: "git" for /usr/bin/git; empty if it cannot be known
  Strings written;      // the words' source text, quotes and all; unwrapped commands have their values
  Strings words;        // after expansion; what is unknown keeps its source text
  Strings normal;       // `program`, then the words less the options before the verb: {"git", "push", "-f"}
  Strings assignments;  // the NAME=value prefixes, and those that `env` adds
  std::string folder;   // where it runs; empty if unknown

  std::string script;         // the real path of the file that it runs, if any
  std::string script_digest;  // of the bytes that were looked into
  std::string task_file;      // the Makefile, package.json or the like that its steps come from

  int parent = -1;  // the wrapper, shell, script or task runner that starts it
  Span span;
  Place place = Place::local;

  bool in_text = true;         // spelled in the command, not read from a script, a task or an alias
  bool is_wrapper = false;     // does nothing but start its children: `env`, `timeout`, `bash -c`, `xargs`
  bool is_builtin = false;     // the shell's own, or a function defined in the command
  bool words_known = true;     // no word depends on what is known only at run time
  bool hijacked = false;       // PATH, LD_PRELOAD or an unknown program in front may change what runs
  bool program_known = false;  // a table or handler describes it
  bool verb_known = false;     // and this use of it
  bool read_only = false;      // this use changes nothing and runs no project code, redirections aside
  bool dry_run = false;

  Needs needs;
};

struct Analysis {
  std::vector<Invocation> invocations;
  std::vector<Effect> effects;  // in the order in which they would happen
  // Why the text does not parse. The lines before the fault, which bash would run, are listed above.
  std::string syntax_error;
  // Which limit cut the analysis short. The lists are then incomplete, and nothing may be allowed on them.
  std::string limit_passed;
  // Set when this is no command, but a call of the agent's tool of this name.
  std::string tool;
  // Set unless this is text that the agent typed: whose code starts it.
  enum class Starter : uint8_t { none, agent, project };
  Starter starter = Starter::none;
};

}  // namespace gatesh::effects
