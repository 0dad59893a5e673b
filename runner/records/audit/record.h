// One line of the audit log.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/gate/verdict.h"
#include "base/grant.h"
#include "base/result.h"
#include "base/traffic.h"

namespace gatesh {

constexpr int kAuditFormatVersion = 1;

struct AuditRecord {
  std::string id;
  int64_t time = 0;  // when the command was given, in milliseconds since 1970
  std::string workspace;
  std::string folder;
  std::string conversation;
  std::string within;   // for a program or line judged while a command ran, that command's id
  std::string command;  // secrets masked
  Decision verdict = Decision::ask;
  Stage stage = Stage::review;
  std::string category;
  std::string rule;  // its exact text, if a rule decided
  std::string rule_source;
  std::string reason;
  std::string block;  // the id that `gatesh approve` takes; for a command that ran, the one that was approved
  Grant grant;        // a copy for the reader: nothing is opened by it
  Strings outward;    // see Verdict::outward
  // For a command that ran: one of the first two, and the third.
  std::optional<int> exit_status;
  std::optional<int> signal;
  std::optional<uint64_t> duration;  // microseconds
  std::vector<Traffic> network;
  // A second line with the same id, for the traffic of jobs that outlived the command.
  bool is_sequel = false;
  // Logged afterwards, since gatesh was killed or the machine stopped while it ran. Its outcome is not known.
  bool is_interrupted = false;
  // What it deleted, overwrote or moved, as far as undo looks: how many paths, and the first few.
  uint64_t destroyed_count = 0;
  Strings destroyed;
  Strings not_kept;  // the first few that were opened for writing or destroyed with no copy
  Strings syslog;    // the sockets that get a copy; not part of the line

  [[nodiscard]] bool has_succeeded() const {
    return verdict == Decision::allow && !signal && !is_interrupted && exit_status.value_or(0) == 0;
  }

  bool operator==(const AuditRecord&) const = default;
  void serialize(auto& archive) {
    archive(id, time, workspace, folder, conversation, within, command, verdict, stage, category, rule,
            rule_source, reason, block, grant, outward, exit_status, signal, duration, network, is_sequel,
            is_interrupted, destroyed_count, destroyed, not_kept, syslog);
  }
};

[[nodiscard]] std::string new_record_id();

// A record of the verdict, with a fresh id and the present time. Masks secrets and `secret_values`, and cuts
// a very long command. The caller fills in the places, the grant and the outcome.
[[nodiscard]] AuditRecord make_audit_record(std::string_view command, const Verdict& verdict,
                                            const Strings& secret_values);

// In UTC: "2026-03-01T09:30:00.250Z". Parsing also takes a date alone, or a time without its seconds.
[[nodiscard]] std::string format_audit_time(int64_t milliseconds);
[[nodiscard]] std::optional<int64_t> parse_audit_time(const std::string& text);

// One line, without its newline. Bytes that are not UTF-8 become U+FFFD.
[[nodiscard]] std::string to_json(const AuditRecord& record);
// Its two halves: what is known before the command starts, and the outcome.
[[nodiscard]] std::string opening_json(const AuditRecord& record);
[[nodiscard]] std::string ending_json(const AuditRecord& record);

Result<AuditRecord> parse_audit_record(std::string_view line);

[[nodiscard]] std::string_view name_of(Traffic::Outcome outcome);

// A JSON object, as in the log and in `check --json`.
[[nodiscard]] std::string to_json(const Grant& grant);
Result<Grant> parse_grant(std::string_view json);

}  // namespace gatesh
