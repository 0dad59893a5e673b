#include "runner/frontends/shell/run.h"

#include <csignal>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/messages.h"
#include "runner/authority/explain.h"
#include "runner/frontends/ci/learning.h"
#include "runner/frontends/ci/step.h"
#include "runner/frontends/clients/client.h"
#include "runner/frontends/clients/conversation.h"
#include "runner/frontends/shell/connection.h"
#include "runner/frontends/shell/held_signals.h"
#include "runner/frontends/shell/judged.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/stand_in.h"
#include "runner/frontends/shell/wrapper_steps.h"
#include "runner/records/audit/log.h"
#include "runner/supervisor/live_shell.h"
#include "sandbox/kernel/filter.h"

namespace gatesh {
namespace {

using Source = ShellInvocation::Source;

Strings bash_arguments(const ShellInvocation& invocation) {
  Strings arguments{"bash"};
  arguments.insert(arguments.end(), invocation.flags.begin(), invocation.flags.end());
  // It is ~/.bashrc that has each line judged.
  if (invocation.source == Source::typed)
    std::erase_if(arguments, [](const std::string& flag) {
      return is_one_of(flag, {"--norc", "--noprofile", "--posix"});
    });
  if (invocation.source == Source::open_pipe)
    arguments.insert(arguments.end(), {"-c", piped_shell_loop(), "bash"});
  else
    arguments.emplace_back("--");
  arguments.insert(arguments.end(), invocation.operands.begin(), invocation.operands.end());
  return arguments;
}

// In what bash_arguments() made of `-c TEXT`.
Strings::iterator script_among(Strings& arguments) { return std::ranges::find(arguments, "--") + 1; }

struct Streams {
  std::vector<int> passed;
  std::vector<int> terminals;
};

// Before anything is opened: a closed stream's number would be reused, and is filled so that it is not.
Streams find_streams() {
  Streams streams;
  for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
    const auto info = entry_info("", stream);
    if (!info)
      ::open("/dev/null", O_RDWR);
    else if (S_ISCHR(info->st_mode) && ::isatty(stream))
      streams.terminals.push_back(stream);
    else if (!S_ISDIR(info->st_mode))  // a folder's descriptor would lead out of the sandbox
      streams.passed.push_back(stream);
  }
  return streams;
}

void tell_if_unlogged(const Status& logged) {
  if (!logged) fail(logged.error());
}

struct Accepted {
  Channel supervisor;
  Parcel<Progress> answer;
};

// A supervisor that is just ending drops its queue, and then the next one gets the request.
Result<Accepted> submit(const Request& request, const std::vector<int>& descriptors,
                        SupervisorConnection connection) {
  const Context& context = std::get<RunRequest>(request).context;
  Channel& supervisor = connection.channel;
  for (int attempt = 0; attempt < 4; ++attempt, supervisor.close()) {
    if (!supervisor) {
      TRY_ASSIGN(supervisor, connect_or_start_supervisor(context));
    }
    TRY_ASSIGN(auto answer, std::exchange(connection.has_request, false)
                                ? await_supervisor(supervisor, context.sandbox.state)
                                : exchange_with_supervisor(supervisor, to_wire(request), descriptors,
                                                           context.sandbox.state));
    if (auto progress = answer ? from_wire<Progress>(answer->message) : Error{})
      return Accepted{std::move(supervisor), {*std::move(progress), std::move(answer->descriptors)}};
  }
  return Error{.cause = "the supervisor keeps ending before it takes the command",
               .remedy = "look at the limits that `ulimit -a` shows, and at `gatesh doctor`"};
}

using HandedFiles = std::vector<clients::Unwrapped::Handed>;

// Adds these files to the launch. Returns our own descriptors for all that it then lists.
std::vector<int> pass_files(const Script& script, const HandedFiles& handed, sandbox::Launch& launch) {
  if (script.copy) std::erase(launch.descriptors, script.copy_number);
  std::vector<int> descriptors = launch.descriptors;
  if (script.copy) {
    launch.descriptors.push_back(script.copy_number);
    descriptors.push_back(script.copy.get());
  }
  for (const auto& [number, file] : handed) {
    launch.descriptors.push_back(number);
    descriptors.push_back(file->get());
  }
  return descriptors;
}

// Empty if anything has to happen here between the ruling and the start.
ReadyToRun get_ready(const ShellInvocation& invocation, const Context& context, sandbox::Launch launch) {
  const auto& unwrapped = invocation.unwrapped;
  if (invocation.source != Source::text || !invocation.start_up_file.empty() || context.config.is_learning ||
      (unwrapped && unwrapped->unknown))
    return {};
  std::vector<int> descriptors = pass_files({}, unwrapped ? unwrapped->handed : HandedFiles{}, launch);
  return {RunAtOnce{new_record_id(), milliseconds_now(), std::move(launch)}, std::move(descriptors)};
}

// Returns the supervisor's last word, which is that the command has ended or has failed to start.
Result<Progress> run_in_sandbox(Request& request, const Script& script, const HandedFiles& handed,
                                bool is_last, SupervisorConnection supervisor = {}) {
  RunRequest& run = std::get<RunRequest>(request);
  sandbox::Launch& launch = run.launch;
  const std::vector<int> descriptors = pass_files(script, handed, launch);
  TRY_ASSIGN(const HeldSignals signals, HeldSignals::hold());
  const Waker waker{run.context.sandbox.state};
  TRY_ASSIGN(Accepted accepted, submit(request, descriptors, std::move(supervisor)));

  Result<Progress> last = std::move(accepted.answer.message);
  if (last->kind == Progress::Kind::accepted) {
    // Readers and writers at the other ends should notice when the command closes its streams.
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO})
      if (is_last && has(descriptors, stream)) ::dup2(signals.fd(), stream);
    UniqueFd terminal =
        accepted.answer.descriptors.empty() ? UniqueFd{} : std::move(accepted.answer.descriptors[0]);
    last = stand_in(accepted.supervisor, waker, signals.fd(), std::move(terminal), launch.terminal_streams,
                    run.context.secrets.masked);
  }
  if (!last) {
    run.record.signal = SIGKILL;
    tell_if_unlogged(AuditLog{run.context.places.state}.append_unless_logged(run.record));
    return Error{.cause = "the sandbox ended while the command was running, and the command with it"};
  }
  for (const std::string& note : last->notes) tell(note);
  return last;
}

// Runs the wrapper's unknown steps under their own verdict, and leaves `command` with only what they export.
Status run_steps_apart(const clients::Unwrapped& unwrapped, const Ruling& ruling, RunRequest& command) {
  const clients::UnknownSteps& steps = *unwrapped.unknown;
  Request request = RunRequest{.context = command.context,
                               .record = record_of(join(steps.each, "; "), ruling, command.context),
                               .launch = command.launch,
                               .text = steps.judged,
                               .ruling = ruling};
  *script_among(std::get<RunRequest>(request).launch.arguments) = steps_with_listing(steps);
  const auto exports = clients::memory_file();
  if (!exports) return system_error("cannot make a file in memory");
  HandedFiles handed = unwrapped.handed;
  handed.push_back({kExportsDescriptor, exports});
  TRY_ASSIGN(const Progress last, run_in_sandbox(request, {}, handed, /*is_last=*/false));
  if (last.kind == Progress::Kind::ended && last.wait_status != 0) end_like(last.wait_status);
  ::lseek(exports->get(), 0, SEEK_SET);
  TRY_ASSIGN(const std::string listing, read_all(exports->get(), kMebibyte));
  const auto replay = replay_exports(listing, command.text, command.context);
  if (!replay) return Error{.cause = "a step that the client puts before each command did not finish"};
  *script_among(command.launch.arguments) = *replay + steps.wrapper_without;
  return {};
}

Result<int> run_approved(Request request, Judged& judged, int64_t asked_at,
                         const std::optional<clients::Unwrapped>& unwrapped) {
  RunRequest& run = std::get<RunRequest>(request);
  if (unwrapped && judged.steps && must_run_steps_apart(judged))
    TRY(run_steps_apart(*unwrapped, *judged.steps, run));
  TRY_ASSIGN(const Progress last,
             run_in_sandbox(request, judged.script, unwrapped ? unwrapped->handed : HandedFiles{},
                            /*is_last=*/true, std::move(judged.supervisor)));
  if (last.kind == Progress::Kind::failed) return kExitFailed;
  tell_if_unlogged(clients::remember_outcome(run.ruling.outlook(), {asked_at, milliseconds_now()},
                                             last.wait_status == 0, run.context));
  if (unwrapped && unwrapped->conclude) unwrapped->conclude(run.context);
  if (run.context.config.is_learning) {
    const auto policy = ci::learned_policy(run.context.places);
    tell(policy ? concat("this is a learning run. So far, GATESH_POLICY needs:\n", trim(*policy))
                : policy.error().text());
  }
  end_like(last.wait_status);
}

}  // namespace

Result<int> run_shell(ShellInvocation invocation, Environment environment, const VerdictListener& listener) {
  // A nested gatesh stays in the sandbox that it is in.
  if (sandbox::is_inside_sandbox()) {
    TRY_ASSIGN(const std::string shell, find_real_bash(environment, {}));
    return sandbox::execute(shell, bash_arguments(invocation), environment);
  }
  Streams streams = find_streams();
  if (invocation.source == Source::standard_input) {
    if (invocation.is_interactive || has(streams.terminals, STDIN_FILENO))
      invocation.source = Source::typed;
    else if (input_stays_open())
      invocation.source = Source::open_pipe;
  }
  TRY(clients::unwrap(invocation, environment));
  Channel supervisor;
  TRY_ASSIGN(Context context,
             load_context(environment, invocation.workspace, invocation.overrides, &supervisor));
  TRY(remember_workspace(context.places, context.conversation));
  if (context.config.is_job) TRY(ci::begin_step(context));
  std::optional<uint64_t>& time_limit = context.config.limits.time;
  if (invocation.timeout) time_limit = std::min(*invocation.timeout, time_limit.value_or(UINT64_MAX));
  sandbox::Launch launch{.program = context.sandbox.shell,
                         .arguments = bash_arguments(invocation),
                         .folder = context.places.folder,
                         .is_folder_gone = !is_folder(context.places.folder),
                         .inherited = sandbox::InheritedState::of_this_process(),
                         .descriptors = std::move(streams.passed),
                         .terminal_streams = std::move(streams.terminals)};
  launch.copy_terminal_from_caller();
  const int64_t asked_at = milliseconds_now();
  const ReadyToRun ready = listener ? ReadyToRun{} : get_ready(invocation, context, launch);
  Result<Judged> outcome = judge_invocation(invocation, context, Purpose::run, ready, std::move(supervisor));
  if (!outcome) {
    fail(outcome.error());
    if (!invocation.operands.empty() && outcome.error().code != ENOENT)
      tell_if_unlogged(AuditLog{context.places.state}.append(
          record_of(invocation.unwrapped ? invocation.unwrapped->command : invocation.operands.front(),
                    Ruling{outcome.error()}, context)));
    return outcome.error().code == ENOENT ? kExitNotFound : kExitFailed;
  }
  Judged& judged = *outcome;
  const Ruling& ruling = judged.ruling;
  if (listener) listener(judged, context);
  AuditRecord record =
      record_of(invocation.is_live() ? "(a live shell)" : judged.script.text, ruling, context);
  if (judged.supervisor.has_request) {
    record.id = ready.run->record_id;
    record.time = ready.run->record_time;
  }
  const bool is_blocked = !ruling.allows();
  if (is_blocked) {
    std::signal(SIGXFSZ, SIG_IGN);  // the log may be larger than the caller's `ulimit -f`
    tell_if_unlogged(AuditLog{context.places.state}.append(record));
    tell(block_message(ruling.verdict(), ruling.id()) + queue_note(ruling));
  }
  for (const std::string& notice : judged.notices) tell(notice);
  if (context.config.is_job && ruling.verdict().decision == Decision::ask) tell(ci::kHowToAllow);
  if (is_blocked) return kExitBlocked;
  if (context.config.is_learning) TRY(ci::loosen_for_learning(judged.script.text, context));

  return run_approved(RunRequest{.context = std::move(context),
                                 .record = std::move(record),
                                 .launch = std::move(launch),
                                 .outside_script = judged.script.outside_file,
                                 .text = judged.script.text,
                                 .ruling = ruling,
                                 .is_live = invocation.is_live()},
                      judged, asked_at, invocation.unwrapped);
}

}  // namespace gatesh
