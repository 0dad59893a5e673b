// The gate while a command runs: each program that could do harm, and each line typed into a live shell.
// It rests on seccomp notification, which a hostile program can race, so it catches mistakes.
#pragma once

#include <functional>
#include <optional>

#include "runner/supervisor/asker.h"
#include "runner/supervisor/detours.h"
#include "runner/supervisor/supervisor.h"
#include "sandbox/watch/exec_call.h"

namespace gatesh {

class ProgramGate {
 public:
  struct Hooks {
    std::function<bool(const std::string& path)> is_made_by_command;
    // A live shell's line has been allowed, and has earned this.
    std::function<void(const Grant& grant, const sandbox::Tracee& tracee)> grant;
    // A live shell is about to run a line, which has this id in the audit log.
    std::function<void(const AuditRecord& line)> begin_line;
    // It asks about the next, so the last one is over.
    std::function<void()> end_line;
  };

  ProgramGate(Supervisor& supervisor, const RunRequest& request, const sandbox::Job& job, Asker& asker,
              std::span<const UniqueFd> streams, Hooks hooks);

  struct Outcome {
    sandbox::CallResponse answer;
    // Of a program that was judged, and may start.
    Grant grant;
    Strings words;
    std::optional<Detour> detour;
  };
  [[nodiscard]] Outcome answer(const sandbox::Notification& notification, const sandbox::Tracee& tracee);

  [[nodiscard]] bool has_blocked() const { return has_blocked_; }
  // The blocks that the caller has not been told of, because the program's standard error led elsewhere.
  [[nodiscard]] const Strings& untold_blocks() const { return untold_; }

 private:
  struct Program {
    std::string name;  // to judge it by
    std::string file;
  };

  // Nothing if it needs no judging.
  [[nodiscard]] std::optional<Program> identify(const sandbox::ExecTarget& target,
                                                const sandbox::Tracee& tracee);
  [[nodiscard]] Outcome judge_start(const Program& program, sandbox::ExecDetails details,
                                    const sandbox::Tracee& tracee);
  void judge_line(sandbox::ExecDetails details, const sandbox::Tracee& tracee);
  [[nodiscard]] Ruling decide_on(const Question& question, const Situation& situation) const;
  [[nodiscard]] const Situation& situation_of(sandbox::ExecDetails& details);
  [[nodiscard]] Lineage lineage_of(const Strings& started, const sandbox::Tracee& tracee) const;
  Result<AuditRecord> log(std::string_view text, const Ruling& ruling);

  Supervisor& supervisor_;
  const RunRequest& request_;
  const sandbox::Job& job_;
  Asker& asker_;
  Hooks hooks_;
  std::optional<Situation> situation_;
  ino_t callers_error_stream_ = 0;
  bool has_started_ = false;
  bool has_blocked_ = false;
  std::string last_refused_;
  Strings untold_;
};

}  // namespace gatesh
