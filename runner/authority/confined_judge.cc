#include "runner/authority/confined_judge.h"

#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>

#include "base/diagnostics.h"
#include "base/files.h"
#include "base/gate/zones.h"
#include "base/installation.h"
#include "base/messages.h"
#include "base/overloaded.h"
#include "base/paths.h"
#include "base/process.h"
#include "base/sanitizers.h"
#include "runner/authority/grants/remotes.h"
#include "runner/settings/git_settings.h"
#include "sandbox/jail.h"
#include "sandbox/kernel/obstacles.h"

namespace gatesh {
namespace {

constexpr std::chrono::seconds kTimeToAnswer{15};
constexpr rlim_t kMostJudgeMemory = rlim_t{2} << 30;
constexpr size_t kLargestAnswer = 64 * kMebibyte;
constexpr size_t kMostIdleJudges = 3;
// Where the judge finds its own program, in order to be started from it.
constexpr const char* kJudgesProgram = "/proc/self/fd/3";

Error judge_failed(std::string_view how, int code = 0) {
  diagnostics::note(kJudgeName, ' ', how);
  return {.cause = concat(kJudgeName, ' ', how), .remedy = "try again, or in smaller steps", .code = code};
}

// What the system keeps from this user needs no rule, and each costs time.
Strings hidden_from_judge(const Walls& walls) {
  Strings hidden = walls.hidden;
  std::erase_if(hidden, [&walls](const std::string& path) {
    return path != walls.state && !is_within(path, walls.home) && ::access(path.c_str(), R_OK) != 0;
  });
  std::ranges::move(zones::histories_and_profiles(walls), std::back_inserter(hidden));
  return hidden;
}

// The sandbox's own folders are within gatesh's, and git gives up on settings that it cannot read.
Strings kept_for_judge(const Walls& walls) {
  Strings kept = walls.write;
  kept.insert(kept.end(), {walls.workspace, walls.private_tmp, walls.private_home});
  for (std::string& file : read_persons_git({walls, {}, {}}).files)
    if (is_within_any(file, walls.hidden)) kept.push_back(std::move(file));
  std::erase_if(kept, [&walls](const std::string& path) {
    const auto is_in_it = [&path](const std::string& hidden) { return is_within(hidden, path); };
    return path.empty() || std::ranges::any_of(walls.hidden, is_in_it);
  });
  return kept;
}

Status limit_judges_memory() {
  // The sanitizers reserve terabytes.
  constexpr rlim_t kWanted = kIsSanitized ? RLIM_INFINITY : kMostJudgeMemory;
  rlimit limit{};
  ::getrlimit(RLIMIT_DATA, &limit);
  limit.rlim_cur = limit.rlim_max = std::min(limit.rlim_max, kWanted);
  const rlimit no_core{};
  return checked(::setrlimit(RLIMIT_DATA, &limit) | ::setrlimit(RLIMIT_CORE, &no_core), "setrlimit");
}

}  // namespace

std::string Judge::Witness::answer(const query::Reply& question) const {
  return std::visit(
      Overloaded{
          [&](const query::HistoryWanted& asked) {
            return to_wire(history ? history(asked.path) : FileHistory{});
          },
          [&](const query::MakerWanted& asked) {
            return to_wire(is_made_by_command && is_made_by_command(asked.path));
          },
          [&](const query::JobsWanted&) { return to_wire(jobs ? jobs() : std::vector<OwnProcess>{}); },
          [&](const query::AuthorWanted& asked) {
            return to_wire(are_persons_versions && are_persons_versions(asked.versions));
          },
          [&](const query::PrivacyWanted&) { return to_wire(are_remotes_private && are_remotes_private()); },
          [&](const query::CopyWanted& asked) { return to_wire(copy ? copy(asked.index) : std::nullopt); },
          [&](const query::AdviceWanted& asked) {
            return to_wire(adviser ? adviser(asked.task, asked.prompt)
                                   : model::Advice{.failure = "none was asked"});
          },
          [](const query::Answered&) { return std::string{}; }},
      question);
}

struct ConfinedJudge::Process {
  Walls walls;
  sandbox::ReadOnlyJail jail;
  Helper helper;
  Channel channel;

  [[nodiscard]] bool suits(const Walls& other) const {
    return walls.hidden == other.hidden && walls.write == other.write && walls.workspace == other.workspace &&
           walls.private_tmp == other.private_tmp && walls.private_home == other.private_home;
  }

  Result<std::string> converse(std::string_view request, const Witness& witness) const {
    using Clock = std::chrono::steady_clock;
    Clock::time_point deadline = Clock::now() + kTimeToAnswer;
    bool has_had_advice = false;
    for (std::string next{request};;) {
      const Status sent = channel.send_bytes_by(deadline, next);
      const auto parcel =
          sent ? channel.receive_bytes_by(deadline, kLargestAnswer, witness.while_waiting) : sent.error();
      if (!parcel && parcel.error().code == ETIMEDOUT) return judge_failed("took too long");
      if (!parcel && parcel.error().code == ECANCELED) return judge_failed("was interrupted");
      if (!parcel && has(std::array{EMSGSIZE, EPROTO}, parcel.error().code))
        return judge_failed("gave an answer that makes no sense");
      if (!parcel) return judge_failed("ended without an answer", ECONNRESET);
      auto reply = from_wire<query::Reply>(*parcel);
      const bool wants_advice = reply && std::holds_alternative<query::AdviceWanted>(*reply);
      if (!reply || (wants_advice && std::exchange(has_had_advice, true)))
        return judge_failed("gave an answer that makes no sense");
      if (auto* answered = std::get_if<query::Answered>(&*reply)) return std::move(answered->bytes);
      next = witness.answer(*reply);
      // The model has a time limit of its own.
      if (wants_advice) deadline = Clock::now() + kTimeToAnswer;
    }
  }
};

ConfinedJudge::ConfinedJudge() = default;
ConfinedJudge::~ConfinedJudge() = default;

Status ConfinedJudge::open_program() {
  const std::scoped_lock lock{mutex_};
  if (program_) return {};
  TRY_ASSIGN(const std::string path, find_companion(kJudgeName));
  TRY_ASSIGN(program_, open_file(path, O_RDONLY));
  return {};
}

Result<std::unique_ptr<ConfinedJudge::Process>> ConfinedJudge::start(const Walls& walls) {
  TRY(open_program());
  TRY_ASSIGN(auto jail,
             sandbox::ReadOnlyJail::prepare(hidden_from_judge(walls), kept_for_judge(walls), program_.get()));
  TRY_ASSIGN(auto ends, Channel::make_pair());
  std::vector<int> descriptors{ends.second.fd(), -1, -1, program_.get()};
  const UniqueFd reports = kIsSanitized ? open_file(kSanitizerReports, O_RDWR).value_or({}) : UniqueFd{};
  if (reports) descriptors.push_back(reports.get());
  auto helper = Helper::start({.program = kJudgesProgram,
                               .name = kJudgeName,
                               .descriptors = std::move(descriptors),
                               .leads_session = true,
                               .before_exec = [&jail] { return limit_judges_memory() && jail.enter(); }});
  if (!helper) return sandbox::explain_lack_of_jail(kJudgeName, helper.error().code);
  return std::make_unique<Process>(
      Process{walls, std::move(jail), *std::move(helper), std::move(ends.first)});
}

std::unique_ptr<ConfinedJudge::Process> ConfinedJudge::take_idle(const Walls& walls) {
  for (;;) {
    std::unique_lock lock{mutex_};
    const auto found = std::ranges::find_if(idle_, [&walls](const auto& one) { return one->suits(walls); });
    if (found == idle_.end()) return nullptr;
    std::unique_ptr<Process> process = std::move(*found);
    idle_.erase(found);
    lock.unlock();
    // An idle judge has nothing to say, unless that it has ended.
    if (!process->channel.has_news() && process->jail.is_current()) return process;
  }
}

void ConfinedJudge::put_back(std::unique_ptr<Process> process) {
  std::unique_ptr<Process> surplus;  // ended once the lock is let go
  const std::scoped_lock lock{mutex_};
  idle_.push_front(std::move(process));
  if (idle_.size() <= kMostIdleJudges) return;
  surplus = std::move(idle_.back());
  idle_.pop_back();
}

void ConfinedJudge::warm_up(const Walls& walls) {
  auto process = take_idle(walls);
  if (!process) process = start(walls).value_or({});
  if (process) put_back(std::move(process));
}

Result<std::string> ConfinedJudge::exchange(std::string_view request, const Walls& walls,
                                            const Witness& witness) {
  std::unique_ptr<Process> process = take_idle(walls);
  Result<std::string> answer = process ? process->converse(request, witness) : Error{.code = ECONNRESET};
  // A warm one may have been killed just before it was asked.
  if (!answer && answer.error().code == ECONNRESET) {
    TRY_ASSIGN(process, start(walls));
    answer = process->converse(request, witness);
  }
  if (answer) put_back(std::move(process));
  return answer;
}

}  // namespace gatesh
