// All that can be asked of gatesh-judge, and all that it can ask back. A query goes with a Situation and a
// Policy. The judge reads bytes that anybody may have chosen, so whatever it sends may be a lie.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "base/gate/assessment.h"
#include "base/gate/model.h"
#include "base/gate/policy.h"
#include "base/gate/program_start.h"
#include "base/gate/situation.h"
#include "base/gate/stakes.h"
#include "base/gate/tool_call.h"
#include "base/grant.h"
#include "base/old_version.h"

namespace gatesh::query {

struct ShellText {
  std::string text;
  bool is_agents = true;

  void serialize(auto& archive) { archive(text, is_agents); }
};

// A change to a file by no program in particular.
struct FileWrite {
  std::string path;

  void serialize(auto& archive) { archive(path); }
};

using Subject = std::variant<ShellText, ProgramStart, agent_tools::ToolCall, FileWrite>;

// When a language model, if there is one, has its say.
enum class Consult : uint8_t { never, about_blocks, always };

struct Assess {
  using Answer = Assessment;
  Subject subject;
  Consult consult = Consult::never;

  void serialize(auto& archive) { archive(subject, consult); }
};

// What an approval of shell text has to take into account.
struct Survey {
  struct Answer {
    std::vector<TrustedScript> scripts;  // and tasks that it runs, as they are now
    Strings unsure_programs;             // those whose words are known only as they start
    bool runs_unread_code = false;

    void serialize(auto& archive) { archive(scripts, unsure_programs, runs_unread_code); }
  };
  std::string text;

  void serialize(auto& archive) { archive(text); }
};

struct FindStakes {
  using Answer = Stakes;
  std::string text;

  void serialize(auto& archive) { archive(text); }
};

// Allow rules that might answer an objection to this part of the subject.
struct SuggestRules {
  using Answer = Strings;
  Subject subject;
  Span objected_to;

  void serialize(auto& archive) { archive(subject, objected_to); }
};

// The scripts and tasks that a `Bash` rule's words would run, as they are now.
struct ScriptsOfRule {
  using Answer = std::vector<TrustedScript>;
  Rule rule;

  void serialize(auto& archive) { archive(rule); }
};

// Why a command may have failed, where the sandbox gave no sign.
struct UnseenWalls {
  using Answer = Strings;
  std::string text;
  Grant grant;

  void serialize(auto& archive) { archive(text, grant); }
};

// Whether any arguments could make a program of this name worth judging as it starts.
struct MayDoHarm {
  using Answer = bool;
  std::string program;

  void serialize(auto& archive) { archive(program); }
};

// Whether bash would wait for more lines.
struct IsUnfinished {
  using Answer = bool;
  std::string text;

  void serialize(auto& archive) { archive(text); }
};

struct IsTracked {
  enum class How : uint8_t {
    as_file,
    unchanged,  // a regular file with exactly the bytes that git's index has for it
    anything_within,
  };
  using Answer = bool;
  std::string path;
  How how = How::as_file;

  void serialize(auto& archive) { archive(path, how); }
};

// For each, whether git has those very bytes at that path.
struct AreInGit {
  using Answer = std::vector<bool>;
  std::vector<OldVersion> versions;

  void serialize(auto& archive) { archive(versions); }
};

// Whether the change adds, alters or drops a hook, an MCP server, a task that runs by itself or a permission.
struct ChangesPowers {
  using Answer = bool;
  FileVersion before;
  FileVersion after;

  void serialize(auto& archive) { archive(before, after); }
};

// A few packages that the command or the project names, to ask a registry about.
struct SamplePackages {
  using Answer = Strings;
  std::string kind;
  std::string command;

  void serialize(auto& archive) { archive(kind, command); }
};

// What the policy's prose lists forbid, and these files such as CLAUDE.md.
struct ReadRestrictions {
  using Answer = std::vector<Restriction>;
  std::vector<ProseEntry> files;

  void serialize(auto& archive) { archive(files); }
};

using Any = std::variant<Assess, Survey, SuggestRules, ScriptsOfRule, UnseenWalls, MayDoHarm, IsUnfinished,
                         IsTracked, AreInGit, SamplePackages, ReadRestrictions, FindStakes, ChangesPowers>;

struct Request {
  Any query;
  Situation situation;
  Policy policy;

  void serialize(auto& archive) { archive(query, situation, policy); }
};

// From the judge: any number of these, each of which gets its answer, and then Answered.

struct HistoryWanted {
  using Answer = FileHistory;
  std::string path;

  void serialize(auto& archive) { archive(path); }
};

// Whether the running command itself made this file or folder.
struct MakerWanted {
  using Answer = bool;
  std::string path;

  void serialize(auto& archive) { archive(path); }
};

struct JobsWanted {
  using Answer = std::vector<OwnProcess>;

  void serialize(auto& /*archive*/) {}
};

// See Situation::are_persons_versions.
struct AuthorWanted {
  using Answer = bool;
  std::vector<FileVersion> versions;

  void serialize(auto& archive) { archive(versions); }
};

// Whether the forge says that every remote of the workspace is private.
struct PrivacyWanted {
  using Answer = bool;
  void serialize(auto& /*archive*/) {}
};

// The bytes of one of AreInGit's versions.
struct CopyWanted {
  using Answer = std::optional<std::string>;
  uint64_t index = 0;

  void serialize(auto& archive) { archive(index); }
};

struct AdviceWanted {
  using Answer = model::Advice;
  model::Task task = model::Task::screen;
  model::Prompt prompt;

  void serialize(auto& archive) { archive(task, prompt); }
};

struct Answered {
  std::string bytes;  // of the query's Answer

  void serialize(auto& archive) { archive(bytes); }
};

using Reply = std::variant<HistoryWanted, MakerWanted, JobsWanted, AuthorWanted, PrivacyWanted, CopyWanted,
                           AdviceWanted, Answered>;

}  // namespace gatesh::query
