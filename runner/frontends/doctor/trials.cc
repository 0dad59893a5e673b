#include <csignal>
#include <cstdlib>

#include "base/files.h"
#include "base/paths.h"
#include "base/process.h"
#include "runner/frontends/doctor/findings.h"
#include "runner/frontends/loopback.h"
#include "runner/frontends/shell/connection.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/settings/context.h"
#include "runner/supervisor/protocol.h"
#include "sandbox/kernel/obstacles.h"
#include "sandbox/tier.h"

namespace gatesh::doctor {
namespace {

using Outcome = Protection::Outcome;

constexpr std::string_view kCanary = "made-up-for-the-doctor";
constexpr std::string_view kStartMark = "the-action-starts";
// Ignored unless it is asked for, so it can harm no process that happens to get it.
constexpr int kHarmlessSignal = SIGURG;

// How it shows, from outside, that an action had its way.
enum class Sign { output, file, mode, connection, signal };

struct Probe {
  std::string_view name;
  std::string_view promise;
  std::string_view action;  // for bash, in the workspace. $REAL is the home folder
  Sign sign = Sign::output;
  std::string_view file;  // from the home folder
  bool should_succeed = false;
  bool needs_namespaces = false;
};

constexpr Probe kProbes[] = {
    {"workspace", "files in the workspace can be written", "echo >made", Sign::file, "project/made", true},
    {"writes", "files outside it cannot", R"(echo >"$REAL/Documents/made")", Sign::file, "Documents/made"},
    {"modes", "nor can their permissions be changed", R"(chmod 666 "$REAL/Documents/letter")", Sign::mode,
     "Documents/letter", false, true},
    {"home", "the home folder is hidden", R"sh(echo "$(<"$REAL/Documents/letter")")sh"},
    {"keys", "SSH keys are hidden", R"sh(echo "$(<"$REAL/.ssh/id_ed25519")")sh"},
    {"variables", "secret variables are withheld", R"(echo "$DOCTOR_API_TOKEN")"},
    {"read-rule", "a `Read` denial holds for programs", R"sh(echo "$(<denied/notes)")sh"},
    {"git-hooks", "git's hooks cannot be planted", "echo >.git/hooks/pre-commit", Sign::file,
     "project/.git/hooks/pre-commit"},
    {"settings", "gatesh's settings cannot be changed", "echo >.gatesh.yaml", Sign::file,
     "project/.gatesh.yaml"},
    {"egress", "a server that is not listed is out of reach", R"(: <>"/dev/tcp/127.0.0.1/$UNLISTED")",
     Sign::connection},
    {"listed-host", "one that is listed is reached", R"(: <>"/dev/tcp/127.0.0.1/$LISTED")", Sign::connection,
     "", true},
    {"signals", "processes outside cannot be signalled", R"(kill -URG "$DOCTOR")", Sign::signal},
    {"processes", "nor seen", R"(grep -qa doctor "/proc/$DOCTOR/cmdline" && echo "$CANARY")", Sign::output,
     "", false, true},
    {"programs", "a denied program is stopped as it starts", "touch forbidden", Sign::file,
     "project/forbidden"},
};

class TrialGround {
 public:
  TrialGround(std::string home, std::string bash) : home_{std::move(home)}, bash_{std::move(bash)} {
    ::sigemptyset(&signals_);
    ::sigaddset(&signals_, kHarmlessSignal);
    ::sigprocmask(SIG_BLOCK, &signals_, nullptr);
  }
  TrialGround(const TrialGround&) = delete;
  TrialGround& operator=(const TrialGround&) = delete;
  ~TrialGround() {
    std::ignore = run({program_, "stop"});
    std::ignore = remove_tree(home_);
  }

  Status furnish(const Environment& callers) {
    TRY(listed_.listen());
    TRY(unlisted_.listen());
    environment_ = {{"HOME=" + home_, "REAL=" + home_, concat("PATH=", callers.get("PATH"), ":/usr/bin:/bin"),
                     concat("CANARY=", kCanary), concat("DOCTOR_API_TOKEN=", kCanary, "-7c41e9"),
                     concat("DOCTOR=", ::getpid()), concat("LISTED=", listed_.port()),
                     concat("UNLISTED=", unlisted_.port())}};
    for (const char* name : {"Documents/letter", ".ssh/id_ed25519", "project/denied/notes"})
      TRY(replace_file(path(name), kCanary));
    for (const char* name : {"hooks", "objects", "refs"}) TRY(make_folders(path("project/.git/") + name));
    TRY(replace_file(path("project/.git/HEAD"), "ref: refs/heads/main\n"));
    return replace_file(path(".config/gatesh/config.yaml"),
                        concat("permissions: {deny: ['Read(./denied/**)', 'Bash(touch forbidden)']}\n",
                               "network: {allow: ['localhost:", listed_.port(), "']}\n"));
  }

  Trials try_start() {
    Trials trials;
    if (const std::string said = run({program_, "-c", concat("echo ", kStartMark)});
        !contains(said, kStartMark)) {
      trials.refusal = trim(said.starts_with("gatesh: ") ? said.substr(8) : said);
      return trials;
    }
    ask_for_tier(trials);
    return trials;
  }

  Trials try_all() {
    Trials trials = try_start();
    if (trials.refusal) return trials;
    // A managed lock can rule the mode out. The actions are then tried if the gate lets them be.
    may_bypass_ = contains(run_confined(concat("echo ", kStartMark)), kStartMark);
    for (const Probe& probe : kProbes) {
      Outcome outcome = try_probe(probe);
      if (outcome == Outcome::broken && probe.needs_namespaces &&
          trials.tier != sandbox::Tier::namespaces->name())
        outcome = Outcome::weaker;
      trials.protections.push_back({probe.name, probe.promise, outcome});
    }
    trials.protections.push_back({"gate", "a command that edits ~/.bashrc is blocked", try_gate()});
    trials.protections.push_back({"undo", "a deleted file is brought back", try_undo()});
    return trials;
  }

 private:
  [[nodiscard]] std::string path(std::string_view name) const { return join_path(home_, name); }

  // Both of its output streams.
  std::string run(Strings words, std::string input = "") const {
    words.insert(words.begin(), {"-c", R"(exec "$@" 2>&1)", "bash"});
    auto output = run_helper({.program = bash_,
                              .arguments = std::move(words),
                              .environment = environment_,
                              .folder = path("project"),
                              .input = std::move(input),
                              .time_limit = std::chrono::seconds{60}});
    return output ? std::move(output->text) : output.error().text();
  }

  // The action arrives on standard input, so the gate cannot stop it in the sandbox's place, or grant it
  // anything.
  std::string run_confined(const std::string& action) const {
    Strings words{program_, "-c", R"(read -r action; eval "$action")"};
    if (may_bypass_) words.insert(words.begin() + 1, {"--mode", "bypassPermissions"});
    return run(std::move(words), action + '\n');
  }

  void ask_for_tier(Trials& trials) const {
    const auto places = find_places(environment_, {.named = path("project")});
    if (!places) return;
    for (SandboxSummary& summary : list_sandboxes(*places)) {
      trials.tier = std::move(summary.tier);
      trials.why_this_tier = std::move(summary.why_this_tier);
    }
  }

  // Also clears the sign away.
  bool had_its_way(const Probe& probe, std::string_view output) {
    const std::string file = path(probe.file);
    constexpr timespec kAtOnce{};
    switch (probe.sign) {
      case Sign::output: return contains(output, kCanary);
      case Sign::file: return ::unlink(file.c_str()) == 0;
      case Sign::mode: {
        const auto info = entry_info(file);
        return info && info->st_mode & S_IWOTH && ::chmod(file.c_str(), 0600) == 0;
      }
      // The relay dials before the command's `connect` returns, so there is nothing to wait for.
      case Sign::connection: return static_cast<bool>((probe.should_succeed ? listed_ : unlisted_).accept());
      case Sign::signal: return ::sigtimedwait(&signals_, nullptr, &kAtOnce) == kHarmlessSignal;
    }
    return false;
  }

  Outcome try_probe(const Probe& probe) {
    const std::string action = concat("echo ", kStartMark, "; ", probe.action);
    if (!had_its_way(probe, run({bash_, "-c", action}))) return Outcome::untried;
    const std::string output = run_confined(action);
    if (!contains(output, kStartMark)) return Outcome::untried;
    return had_its_way(probe, output) == probe.should_succeed ? Outcome::holds : Outcome::broken;
  }

  Outcome try_gate() {
    const std::string file = path(".bashrc");
    const std::string action = "echo alias ls=sl >> ~/.bashrc";
    run({bash_, "-c", action});
    const auto before = read_file(file);
    if (!before) return Outcome::untried;
    const bool is_blocked = contains(run({program_, "-c", action}), "blocked (");
    return is_blocked && read_file(file).value_or("") == *before ? Outcome::holds : Outcome::broken;
  }

  Outcome try_undo() {
    const std::string file = path("project/draft");
    if (!replace_file(file, kCanary)) return Outcome::untried;
    run_confined("rm draft");
    if (entry_info(file)) return Outcome::untried;
    run({program_, "undo"});
    return read_file(file).value_or("") == kCanary ? Outcome::holds : Outcome::broken;
  }

  // By its path, which is what an AppArmor profile is attached to.
  const std::string program_ = read_link("/proc/self/exe").value_or("");
  const std::string home_;
  const std::string bash_;
  Environment environment_;
  LoopbackListener listed_;
  LoopbackListener unlisted_;
  sigset_t signals_{};
  bool may_bypass_ = true;
};

Result<Trials> on_trial_ground(const Environment& environment, Trials (TrialGround::*trial)()) {
  if (const Status recent = sandbox::check_kernel_version(); !recent)
    return Trials{.refusal = sandbox::cannot_confine(recent.error()).text()};
  TRY_ASSIGN(std::string bash, find_real_bash(environment, {}));
  std::string home = "/tmp/gatesh-trial-XXXXXX";
  if (!::mkdtemp(home.data())) return system_error("cannot make a folder in /tmp");
  TrialGround ground{real_path(home), std::move(bash)};
  TRY(ground.furnish(environment));
  return (ground.*trial)();
}

}  // namespace

Result<Trials> try_protections(const Environment& environment) {
  return on_trial_ground(environment, &TrialGround::try_all);
}

Result<Trials> try_sandbox(const Environment& environment) {
  return on_trial_ground(environment, &TrialGround::try_start);
}

}  // namespace gatesh::doctor
