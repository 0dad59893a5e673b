// What the gatesh that was called and its supervisor say to each other.
#pragma once

#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "runner/authority/decide.h"
#include "runner/records/audit/record.h"
#include "runner/settings/context.h"
#include "sandbox/launch.h"

namespace gatesh {

// The supervisor is started with these descriptors, and a SupervisorSetUp on the first.
constexpr int kSetUpDescriptor = 3;
constexpr int kListenerDescriptor = 4;

struct SupervisorSetUp {
  std::string state;   // gatesh's own
  std::string folder;  // this sandbox's
  std::string socket;  // its name there
  std::string profile;
  Strings devices;
  void serialize(auto& archive) { archive(state, folder, socket, profile, devices); }
};

// Saves a round trip: shell text that is allowed, with nothing to be said first, runs as if a RunRequest had
// followed its ruling.
struct RunAtOnce {
  // The caller and the supervisor may each log it after a crash, and look for the other's line by these.
  std::string record_id;
  int64_t record_time = 0;
  sandbox::Launch launch;

  [[nodiscard]] static bool follows(const Ruling& ruling) {
    return ruling.allows() && ruling.notices().empty();
  }
  void serialize(auto& archive) { archive(record_id, record_time, launch); }
};

// The connection stays open for another request.
struct DecideRequest {
  Context context;
  Question question;
  Purpose purpose = Purpose::look;
  std::optional<RunAtOnce> run;  // with the descriptors that its launch lists

  // As a Request, without copying the parts.
  [[nodiscard]] static std::string wire(const Context& context, const Question& question, Purpose purpose,
                                        const std::optional<RunAtOnce>& run) {
    return to_wire(int32_t{3}, context, question, purpose, run);
  }
  void serialize(auto& archive) { archive(context, question, purpose, run); }
};

using Decided = std::variant<Ruling, Error>;

// With the descriptors that `launch` lists. The launch's environment is left empty: it is the context's,
// with the ruling's grant.
struct RunRequest {
  Context context;
  AuditRecord record;
  sandbox::Launch launch;
  std::string outside_script;
  std::string text;  // as it was judged, secrets and all
  Ruling ruling;
  bool is_live = false;  // see live_shell.h

  void serialize(auto& archive) { archive(context, record, launch, outside_script, text, ruling, is_live); }
};

struct ListRequest {
  void serialize(auto& /*archive*/) {}
};

struct StopRequest {
  void serialize(auto& /*archive*/) {}
};

// `ps` and `stop` also reach the supervisor of an earlier release, so their two keep their places.
using Request = std::variant<RunRequest, ListRequest, StopRequest, DecideRequest>;
static_assert(std::is_same_v<std::variant_alternative_t<1, Request>, ListRequest> &&
              std::is_same_v<std::variant_alternative_t<2, Request>, StopRequest> &&
              std::is_same_v<std::variant_alternative_t<3, Request>, DecideRequest>);

// From the caller, while its command runs.
struct SignalNotice {
  int signal = 0;
  void serialize(auto& archive) { archive(signal); }
};

// To the caller. Until it has `accepted`, nothing has run, and it may try again with a new supervisor.
struct Progress {
  enum class Kind {
    accepted,  // with the private terminal, if one was asked for
    note,
    stopped,
    ended,
    failed,
  };
  Kind kind = Kind::accepted;
  int wait_status = 0;
  Strings notes;  // for standard error
  void serialize(auto& archive) { archive(kind, wait_status, notes); }
};

struct JobSummary {
  std::string id;
  std::string command;
  int64_t started = 0;  // milliseconds since 1970
  bool is_background = false;
  std::vector<pid_t> processes;  // as numbered outside the sandbox
  void serialize(auto& archive) { archive(id, command, started, is_background, processes); }
};

struct SandboxSummary {
  pid_t supervisor = 0;
  std::string profile;
  std::string tier;
  std::string why_this_tier;
  std::vector<JobSummary> jobs;
  void serialize(auto& archive) { archive(supervisor, profile, tier, why_this_tier, jobs); }
};

}  // namespace gatesh
