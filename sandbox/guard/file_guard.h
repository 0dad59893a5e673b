// Guards what mounts cannot: protected and denied paths that are absent or only patterns, mounts that have
// gone since, and git's settings. These checks catch mistakes; a hostile program can race them, which the
// second look makes up for in part.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "sandbox/guard/granted_entries.h"
#include "sandbox/guard/own_streams.h"
#include "sandbox/guard/refusal.h"
#include "sandbox/guard/second_look.h"

namespace gatesh::sandbox {

class FileGuard {
 public:
  // Whether a file holds just what git has recorded for it.
  using UnchangedTest = std::function<bool(const std::string& path)>;

  FileGuard(const View& view, std::span<const UniqueFd> streams, std::string aside_folder,
            UnchangedTest is_unchanged);

  // Is told of each change that the guard lets through, before it is made. An error refuses it after all.
  using LastWord = std::function<Status(const FileCall& call)>;

  [[nodiscard]] CallResponse check(const FileCall& call, const Tracee& tracee, const LastWord& last_word);

  // For what the supervisor changes itself, on git's behalf.
  [[nodiscard]] bool is_trusted_git(const Tracee& tracee) const;
  [[nodiscard]] bool may_make_folder(const std::string& path) const { return !check_new_folder(path); }
  void accept(const std::string& path) { second_look_.accept(path); }
  [[nodiscard]] CallResponse refuse_protected(const std::string& path, const Tracee& tracee) {
    return refuse_change({Refusal::Why::protected_path, path}, tracee);
  }

  // When the command has ended. Also moves out what it made at granted paths.
  void check_afterwards(bool has_jobs);

  [[nodiscard]] Strings take_made() { return granted_.take_made(); }

  // The first few.
  [[nodiscard]] const std::vector<Refusal>& refusals() const { return refusals_; }

 private:
  enum class Change { appears, goes };

  [[nodiscard]] std::optional<Refusal> check_read(const FileCall& call, const Tracee& tracee) const;
  [[nodiscard]] std::optional<Refusal> check_shut(const FileCall& call);
  [[nodiscard]] std::optional<Refusal> check_new_folder(const std::string& path) const;
  [[nodiscard]] std::optional<Refusal> check_new_mode(const FileCall& call) const;
  [[nodiscard]] std::optional<Refusal> check_change(const FileCall& call);
  [[nodiscard]] std::optional<Refusal> check_entry(const std::string& path, Change change,
                                                   bool carries_contents) const;
  [[nodiscard]] std::optional<Refusal> check_git_file(const FileCall& call);
  [[nodiscard]] bool is_persons_and_open(const std::string& path) const;
  [[nodiscard]] bool is_open_for_writing(const std::string& path) const;
  [[nodiscard]] CallResponse refuse_change(Refusal refusal, const Tracee& tracee);
  void note_wall_ahead(const FileCall& call);
  void record(Refusal refusal);

  const View& view_;
  const Walls& walls_;
  const Grant& grant_;
  OwnStreams streams_;
  GrantedEntries granted_;
  SecondLook second_look_;
  UnchangedTest is_unchanged_;
  std::vector<Refusal> refusals_;
};

}  // namespace gatesh::sandbox
