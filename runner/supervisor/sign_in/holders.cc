#include "runner/supervisor/sign_in/holders.h"

#include <poll.h>
#include <sys/resource.h>
#include <sys/syscall.h>

#include <future>
#include <thread>

#include "base/files.h"
#include "base/paths.h"
#include "base/tool_facts.h"
#include "runner/authority/grants/remotes.h"
#include "runner/supervisor/detours.h"
#include "runner/supervisor/sign_in/credential_broker.h"
#include "runner/supervisor/sign_in/hand_over.h"
#include "sandbox/kernel/processes.h"
#include "sandbox/watch/exec_call.h"

namespace gatesh::sign_in {
namespace {

using sandbox::FreshProgram;
using sandbox::Tracee;

constexpr size_t kMostNotes = 3;

// Ancestry is lost when a process is orphaned, so descent from a holder is written where it is inherited and
// can only be lowered: in the hard limit on file locks, which Linux has not enforced since 2.4.
enum class Descent : uint8_t { from_installer = 1, from_holder = 2 };

bool descends(pid_t process, Descent descent) {
  rlimit limit{};
  return ::prlimit(process, RLIMIT_LOCKS, nullptr, &limit) != 0 ||
         limit.rlim_max <= static_cast<rlim_t>(descent);
}

Status mark(pid_t process, Descent descent) {
  const rlimit limit{static_cast<rlim_t>(descent), static_cast<rlim_t>(descent)};
  return descends(process, descent) ? Status{}
                                    : checked(::prlimit(process, RLIMIT_LOCKS, &limit, nullptr), "prlimit");
}

bool is_helper_of(const SignIn& sign_in, std::string_view name) {
  if (sign_in.uses_engine) return name.starts_with("docker-");
  return sign_in.program == "git" &&
         is_one_of(name, {"git", "git-remote-http", "git-remote-https", "git-submodule", "git-subtree"});
}

Strings writable_in(const sandbox::Confinement& confinement) {
  Strings folders{"/var/tmp", "/dev", "/proc"};
  for (const Strings* list : {&confinement.walls.write, &confinement.grant.write})
    folders.insert(folders.end(), list->begin(), list->end());
  return folders;
}

}  // namespace

Holders::Holders(Context context, const sandbox::View& view, NetworkHooks network)
    : context_{std::move(context)},
      writable_{writable_in(view.confinement)},
      view_root_{::fcntl(view.root.get(), F_DUPFD_CLOEXEC, 0)},
      network_{std::move(network)} {}

std::optional<Holders::Holding> Holders::holding_of(pid_t process) {
  const std::scoped_lock lock{mutex_};
  const auto found = holders_.find(process);
  if (found == holders_.end()) return std::nullopt;
  pollfd ended{.fd = found->second.process.get(), .events = POLLIN};
  return ::poll(&ended, 1, 0) == 0 ? std::optional{found->second.holding} : std::nullopt;
}

std::optional<SignIn> Holders::held_by(const Tracee& tracee) {
  auto holding = descends(tracee.thread(), Descent::from_holder)
                     ? holding_of(sandbox::status_number(tracee.thread(), "Tgid"))
                     : std::nullopt;
  return holding ? std::optional{std::move(holding->sign_in)} : std::nullopt;
}

std::optional<Holders::Origin> Holders::origin_of(const Tracee& tracee) {
  if (!descends(tracee.thread(), Descent::from_holder)) return std::nullopt;
  const pid_t own = sandbox::status_number(tracee.thread(), "Tgid");
  for (pid_t process = own;; process = sandbox::status_number(process, "PPid")) {
    if (auto holding = holding_of(process))
      return Origin{*std::move(holding), std::string{file_name(tracee.program())}, process == own};
    if (!sandbox::is_fork_of(Tracee{process, -1, false}, sandbox::status_number(process, "PPid")) ||
        process <= 1)
      return std::nullopt;
  }
}

bool Holders::can_earn_hosts(const Tracee& tracee) {
  if (!descends(tracee.thread(), Descent::from_installer)) return true;
  const auto origin = origin_of(tracee);
  return origin && origin->is_same_process &&
         tool_facts(origin->program, context_.config.policy.tool_facts).is(Trait::shim);
}

Status Holders::before_exec(const Tracee& tracee, const Grant& grant, const Strings& cleared,
                            const Environment& detour) {
  std::optional<Holding> earned;
  if (!grant.sign_ins.empty() || grant.installs)
    earned = {grant.sign_ins.empty() ? SignIn{} : grant.sign_ins.front(), grant.installs, cleared};
  const std::optional<Origin> origin = origin_of(tracee);
  const bool is_held = earned || origin || !detour.entries.empty();
  if (is_held) TRY(tracee.confirm());
  if (earned && !origin && descends(tracee.thread(), Descent::from_holder)) {
    if (!earned->sign_in.empty())
      explain(concat('`', earned->sign_in.program,
                     "` got no credentials, since a hook or an install script started it. Run by itself, it "
                     "gets them."));
    return earned->installs ? mark(tracee.thread(), Descent::from_installer) : Status{};
  }
  if (!is_held) return {};

  std::promise<Status> promise;
  std::future<Status> is_expected = promise.get_future();
  auto hold = [self = shared_from_this(), thread = tracee.thread(), origin, earned, detour,
               promise = std::move(promise)]() mutable {
    const Status expected = FreshProgram::expect(thread);
    promise.set_value(expected);
    auto program = expected ? FreshProgram::await() : Error{.code = ENOENT};
    const Status received =
        program ? self->receive(*program, origin, std::move(earned), detour) : program.error();
    if (!received && received.error().code != ENOENT)
      self->explain("a program was stopped, since its credentials could not be settled: " +
                    received.error().cause);
  };
  try {
    std::thread{std::move(hold)}.detach();
  } catch (const std::system_error&) {
    return Error{.code = EAGAIN};
  }
  if (is_expected.get() || (origin && origin->holding.sign_in.empty())) return {};
  if (origin) return Error{.code = EPERM};
  if (!earned) return {};
  if (!earned->sign_in.empty())
    explain(concat('`', earned->sign_in.program,
                   "` got no credentials, since a debugger or tracer would see them."));
  return earned->installs ? mark(tracee.thread(), Descent::from_installer) : Status{};
}

// The gate read the call, which can be changed afterwards. It also sees through the dynamic loader, whose
// options choose what code is loaded.
bool Holders::is_as_cleared(const FreshProgram& program, const Strings& words) const {
  const std::string_view name = file_name(program.path());
  const bool is_git_verb = words.size() > 1 && words[0] == "git" && name == "git-" + words[1];
  if (words.empty() || (name != words[0] && !is_git_verb)) return false;
  const auto cleared = std::span{words}.subspan(is_git_verb ? 2 : 1);
  const std::span arguments{program.arguments()};
  if (arguments.size() <= cleared.size() || !std::ranges::equal(arguments.last(cleared.size()), cleared))
    return false;
  // A script's interpreter comes before it.
  const Tracee process{program.pid(), view_root_.get(), true};
  const size_t before = arguments.size() - cleared.size() - 1;
  return before == 0 ||
         (arguments[before] == program.path() &&
          process.resolve(AT_FDCWD, program.path(), sandbox::LastLink::follow).value_or({}).path !=
              process.program());
}

// The path as given counts too: a hook may be a link to git, and an interpreter opens its script by that path
// only later, when a link on the way may lead elsewhere.
bool Holders::is_trusted(const FreshProgram& program) const {
  const Tracee process{program.pid(), view_root_.get(), true};
  const auto named = process.resolve(AT_FDCWD, program.path(), sandbox::LastLink::keep);
  const auto real = process.resolve(AT_FDCWD, program.path(), sandbox::LastLink::follow);
  const auto is_sound = [this](const std::string& path) {
    return !path.empty() && !is_within_any(path, writable_) && !context_.situation.walls.is_private(path) &&
           entry_info(path.substr(1), view_root_.get());
  };
  const std::string given =
      program.path().starts_with('/')
          ? program.path()
          : join_path(read_link(process.proc_path("cwd")).value_or("/proc"), program.path());
  for (size_t end = 0; end != std::string::npos;)
    if (end = given.find("/../", end + 1); !is_sound(absolute_path("/", given.substr(0, end)))) return false;
  // Under another root, the loader and the libraries could be anything.
  return named && real && is_sound(named->path) && is_sound(real->path) && is_sound(process.program()) &&
         read_link(process.proc_path("root")) == "/";
}

std::optional<Holders::Holding> Holders::choose_holding(const FreshProgram& program,
                                                        const std::optional<Origin>& origin,
                                                        std::optional<Holding> earned) {
  const std::string_view name = file_name(program.path());
  std::optional<Holding> holding = std::move(earned);
  if (origin && origin->is_same_process &&
      tool_facts(origin->program, context_.config.policy.tool_facts).is(Trait::shim)) {
    if (!holding || holding->sign_in.empty()) holding = origin->holding;
  } else if (origin && is_helper_of(origin->holding.sign_in, name)) {
    holding = origin->holding;
  } else if (origin && origin->holding.installs && name != "git") {
    holding.reset();  // of all that an installer starts, only the git that fetches a package is its own
  }
  if (!holding || holding->sign_in.empty()) return holding;

  Environment environment = program.environment();
  leave_out_private_installs(context_.person(), environment);
  const std::string hijack = find_hijack(environment, context_.situation.environment);
  const Strings cleared = std::exchange(holding->cleared, {});
  std::string why;
  if (!hijack.empty())
    why = concat("the command changed $", hijack, '.');
  else if (!is_trusted(program))
    why = concat("commands can change ", program.path(), ". One installed outside the workspace gets it.");
  else if (!cleared.empty() && !is_as_cleared(program, cleared))
    why = concat("it was not started directly, but by ", program.path(), '.');
  else
    return holding;
  explain(concat('`', holding->sign_in.program, "` got no credentials, since ", why));
  return holding->installs ? std::optional{Holding{.installs = true}} : std::nullopt;
}

bool Holders::finish_through_broker(FreshProgram& program, const SignIn& sign_in,
                                    const std::optional<Origin>& origin) {
  if (sign_in.fetches.empty() && sign_in.pushes.empty() && sign_in.logins.empty() && !sign_in.signs)
    return false;
  // Until it is shielded, a hook could open its streams through /proc.
  if (!is_trusted(program) || !shield(program, context_.situation.walls)) return false;
  const auto status =
      run_brokered({context_, sign_in, program, origin && origin->program.starts_with("git-remote-http"),
                    network_.may_reach, network_.count, [this](const std::string& note) { explain(note); }});
  if (!status) return false;
  if (!*status) explain(concat("cannot sign in for `", sign_in.program, "`: ", status->error().text()));
  program.exit_with(*status ? **status : 1);
  return true;
}

Status Holders::receive(FreshProgram& program, const std::optional<Origin>& origin,
                        std::optional<Holding> earned, const Environment& detour) {
  const Person person = context_.person();
  if (origin && finish_through_broker(program, origin->holding.sign_in, origin)) return {};
  std::optional<Holding> holding = choose_holding(program, origin, std::move(earned));
  if (holding && holding->sign_in.program == "ssh" &&
      finish_through_broker(program, holding->sign_in, std::nullopt))
    return {};

  Environment environment = program.environment();
  for (const std::string& entry : detour.entries)
    environment.set(variable_name(entry), variable_value(entry));
  if (origin) take_back(origin->holding.sign_in, person, environment);
  if (holding && file_name(program.path()).starts_with("git-remote-http")) {
    const auto remote = grants::Remote::parse(program.arguments().back());
    SignIn& sign_in = holding->sign_in;
    if (remote && (remote->is_among(sign_in.fetches) || remote->is_among(sign_in.pushes))) {
      point_git_at_broker(program.arguments().back(), person, environment);
      sign_in.files.push_back(person.walls.home + "/.netrc");
    } else {
      holding.reset();
    }
  }
  if (holding) TRY(mark(program.pid(), holding->installs ? Descent::from_installer : Descent::from_holder));
  if (holding && !holding->sign_in.empty()) TRY(hand_over(holding->sign_in, person, program, environment));
  // Where a holder cannot be shielded, what it starts is kept away from it.
  if (origin && !origin->holding.sign_in.empty() && (!holding || holding->sign_in.empty()) &&
      !person.walls.replaces_folders)
    TRY(program.set_apart());
  if (environment.entries != program.environment().entries) TRY(program.set_environment(environment));
  {
    const std::scoped_lock lock{mutex_};
    std::erase_if(holders_, [&program](const auto& entry) {
      pollfd ended{.fd = entry.second.process.get(), .events = POLLIN};
      return entry.first == program.pid() || ::poll(&ended, 1, 0) != 0;
    });
    if (holding && !holding->sign_in.files.empty()) add_once(handed_, holding->sign_in);
    if (holding)
      holders_[program.pid()] = {*std::move(holding), UniqueFd{::syscall(SYS_pidfd_open, program.pid(), 0)}};
  }
  program.release();
  return {};
}

void Holders::explain(const std::string& note) {
  const std::scoped_lock lock{mutex_};
  if (notes_.size() < kMostNotes) add_once(notes_, printable(note));
}

Strings Holders::conclude() {
  const std::scoped_lock lock{mutex_};
  for (const SignIn& sign_in : handed_) clear_leftovers(sign_in, context_.situation.walls);
  return std::exchange(notes_, {});
}

}  // namespace gatesh::sign_in
