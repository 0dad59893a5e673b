// Everything about a command but its text and the person's policy.
#pragma once

#include <functional>
#include <optional>
#include <string>

#include "base/environment.h"
#include "base/walls.h"

namespace gatesh {

// What this conversation has done to a file. All is empty if somebody else wrote it last.
struct FileHistory {
  // The conversation made it, and nobody else has changed it.
  bool is_made = false;
  // What it was before each of the conversation's changes, back to the last version that somebody else wrote,
  // as version_of() names them. Empty for one that has expired.
  Strings earlier_versions;
  std::optional<std::string> oldest_text;  // of the last of those, unless it is very large

  void serialize(auto& archive) { archive(is_made, earlier_versions, oldest_text); }
};

// What becomes of the secrets that a command prints.
struct Masking {
  bool is_on = false;  // its output goes to an agent or a CI log
  Strings files;       // real paths; each secret in these is masked, or is committed anyway
  // Variables whose values are masked only after their names, as in `PASSWORD=sunshine`.
  Strings weak_variables;

  void serialize(auto& archive) { archive(is_on, files, weak_variables); }
};

// In milliseconds since 1970.
struct Period {
  int64_t begin = 0;
  int64_t end = 0;

  bool operator==(const Period&) const = default;
  void serialize(auto& archive) { archive(begin, end); }
};

// What the conversation's earlier commands have done.
struct Deeds {
  bool are_kept = false;
  std::vector<Period> own_saves;  // while commands ran that committed or stashed only the agent's own work
  Strings spent_requests;         // each is the person's sentence, a new line, and the act that it cleared
  Strings containers;             // patterns for the names of those that it started

  bool operator==(const Deeds&) const = default;
  void serialize(auto& archive) { archive(are_kept, own_saves, spent_requests, containers); }
};

// One that the conversation's commands started, and that still runs.
struct OwnProcess {
  std::string name;
  std::string command_line;
  std::string folder;

  void serialize(auto& archive) { archive(name, command_line, folder); }
};

struct FileVersion {
  std::string name;                 // from the top of the workspace
  std::optional<std::string> text;  // nothing for a file that is not there

  void serialize(auto& archive) { archive(name, text); }
};

struct Situation {
  Walls walls;
  std::string folder;       // the current one, clean and real
  Environment environment;  // as the command will get it
  // The variables that only a grant passes on. Of an address this has the host and the database's name, and
  // of any other value nothing.
  Environment withheld;
  Masking masking;
  Strings arguments;  // $0, $1, …
  Strings intents;    // what the person has said, oldest first
  // By the place of a message in `intents`, the agent's question that it answers, if any. Only a model reads
  // these.
  Strings agents_questions;
  // From intent::pack_boundaries. May be empty, and is passed over if `intents` has grown since.
  std::string packed_boundaries;
  bool is_job = false;  // under a profile for CI jobs
  Deeds deeds;
  // These may be empty, and are not serialized.
  std::function<FileHistory(const std::string& clean_path)> history;
  std::function<std::vector<OwnProcess>()> jobs;
  // Whether no sandboxed command can have written any of them.
  std::function<bool(const std::vector<FileVersion>&)> are_persons_versions;
  std::function<bool()> are_remotes_private;  // may take seconds

  void serialize(auto& archive) {
    archive(walls, folder, environment, withheld, masking, arguments, intents, agents_questions,
            packed_boundaries, is_job, deeds);
  }
};

}  // namespace gatesh
