#include "runner/supervisor/program_gate.h"

#include "base/files.h"
#include "base/git_quirks.h"
#include "base/paths.h"
#include "runner/authority/explain.h"
#include "runner/supervisor/live_shell.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/processes.h"

namespace gatesh {
namespace {

using sandbox::CallResponse;

bool is_in_system_folder(std::string_view path) {
  return (path.starts_with("/usr/") || path.starts_with("/bin/") || path.starts_with("/sbin/")) &&
         !path.starts_with("/usr/src/") && !contains(path, "..");
}

quirks::Starter as_starter(const sandbox::Tracee& tracee) {
  return {.program = [&tracee] { return tracee.program(); },
          .command_line = [&tracee] { return read_file(tracee.proc_path("cmdline")).value_or(""); }};
}

Strings words_to_judge(const std::string& name, Strings arguments) {
  if (arguments.empty()) arguments.emplace_back();
  const std::string called{file_name(arguments.front())};
  arguments.front() = name;
  if (name.starts_with("ld-linux") || name == "ld.so") {
    // The dynamic loader runs the program that it is given, with no exec of its own.
    const auto program = std::find_if(arguments.begin() + 1, arguments.end(), [](const std::string& word) {
      return word.starts_with('/') || word.starts_with('.');
    });
    if (program != arguments.end()) arguments.erase(arguments.begin(), program);
  } else if (auto verb = quirks::git_verb_in_name(name, called)) {
    arguments.front() = *std::move(verb);
    arguments.insert(arguments.begin(), "git");
  }
  return arguments;
}

std::string with_notices(std::string message, const Ruling& ruling) {
  for (const std::string& notice : ruling.notices())
    message += concat(message.empty() ? "" : "\ngatesh: ", notice);
  return message;
}

}  // namespace

ProgramGate::ProgramGate(Supervisor& supervisor, const RunRequest& request, const sandbox::Job& job,
                         Asker& asker, std::span<const UniqueFd> streams, Hooks hooks)
    : supervisor_{supervisor}, request_{request}, job_{job}, asker_{asker}, hooks_{std::move(hooks)} {
  for (size_t i = 0; i < streams.size(); ++i)
    if (request.launch.descriptors.at(i) == STDERR_FILENO)
      callers_error_stream_ = entry_info("", streams[i].get())->st_ino;
}

ProgramGate::Outcome ProgramGate::answer(const sandbox::Notification& notification,
                                         const sandbox::Tracee& tracee) {
  // The first is bash itself.
  if (!std::exchange(has_started_, true)) return {CallResponse::proceed()};
  const auto target = sandbox::read_exec_target(notification, tracee);
  if (!target) return {CallResponse::refuse(target.error().code)};
  const bool is_line = target->path == kLineQuestionPath;
  const auto program = is_line ? std::nullopt : identify(*target, tracee);
  if (!is_line && !program) return {CallResponse::proceed()};

  auto details = sandbox::read_exec_details(notification, tracee);
  if (!details) return {CallResponse::refuse(details.error().code)};
  if (program && quirks::is_git_at_work(program->name, details->arguments, as_starter(tracee)))
    return {CallResponse::proceed()};
  if (program) return judge_start(*program, *std::move(details), tracee);
  if (details->arguments.size() == 2) judge_line(*std::move(details), tracee);
  return {CallResponse::refuse(ENOENT)};
}

std::optional<ProgramGate::Program> ProgramGate::identify(const sandbox::ExecTarget& target,
                                                          const sandbox::Tracee& tracee) {
  const Hearing hearing{request_.context, supervisor_.judge};
  const Walls& walls = request_.context.situation.walls;
  // Browsers start their helpers as copies of themselves.
  std::string name{file_name(target.path == "/proc/self/exe" ? tracee.program() : target.path)};
  const bool is_trusted = is_in_system_folder(target.path) && !is_within_any(target.path, walls.write);
  if (is_trusted && supervisor_.harmless_programs.include(name, hearing)) return std::nullopt;

  const auto resolved = tracee.resolve(target.folder, target.path, sandbox::LastLink::follow);
  const auto file = target.path.empty() ? open_file(tracee.proc_path(concat("fd/", target.folder)), O_PATH)
                    : resolved          ? sandbox::open_within(tracee.view_root(), resolved->path, O_PATH)
                                        : resolved.error();
  // Most tries along PATH lead nowhere. What we cannot open for another reason is judged by its name.
  const bool is_missing = !file && (file.error().code == ENOENT || file.error().code == ENOTDIR);
  if (is_missing && resolved && !resolved->path.empty()) return std::nullopt;
  if (file && !is_trusted) name = supervisor_.program_names.true_name(file->get(), name);
  if (supervisor_.harmless_programs.include(name, hearing)) return std::nullopt;
  return Program{std::move(name), resolved ? resolved->path : ""};
}

// The process may hold a secret that was granted to it, which the judge must not see.
const Situation& ProgramGate::situation_of(sandbox::ExecDetails& details) {
  const Context& context = request_.context;
  if (!situation_) situation_ = context.situation;
  situation_->folder = std::move(details.folder);
  situation_->environment = std::move(details.environment);
  situation_->withheld = context.situation.withheld;
  context.secrets.take_out_of(*situation_);
  return *situation_;
}

Ruling ProgramGate::decide_on(const Question& question, const Situation& situation) const {
  Hearing hearing = asker_.hearing(situation);
  hearing.is_made_by_command = hooks_.is_made_by_command;
  Result<Ruling> ruling = decide(question, hearing);
  return ruling ? *std::move(ruling) : Ruling{ruling.error()};
}

// Empty unless some rule tells the agent's own commands from the project's, or a git hook may be at work.
Lineage ProgramGate::lineage_of(const Strings& started, const sandbox::Tracee& tracee) const {
  constexpr size_t kMostStarters = 32;
  const Policy& policy = request_.context.config.policy;
  const auto binds_agent = [](const Rule& rule) { return rule.binds == Rule::Binds::agent; };
  const bool may_discard =
      started.front() == "git" && std::ranges::any_of(started, [](const std::string& word) {
        return is_one_of(word, {"checkout", "restore", "reset", "stash"});
      });
  if (!may_discard && std::ranges::none_of(policy.deny, binds_agent) &&
      std::ranges::none_of(policy.ask, binds_agent))
    return {};
  Lineage lineage{asker_.running().text, asker_.running().situation.folder};
  std::string own_shell;
  for (const std::string& word : request_.launch.arguments) own_shell += word + '\0';
  for (pid_t process = tracee.thread(); process > 1 && lineage.starters.size() < kMostStarters;
       process = sandbox::status_number(process, "PPid")) {
    const std::string line = read_file(concat("/proc/", process, "/cmdline")).value_or("");
    if (line == own_shell) break;
    const auto words = split(line, '\0');
    lineage.starters.emplace_back(words.begin(), words.end());
    if (process == job_.first_process()) break;
  }
  return lineage;
}

Result<AuditRecord> ProgramGate::log(std::string_view text, const Ruling& ruling) {
  AuditRecord record = record_of(text, ruling, request_.context);
  record.folder = situation_->folder;
  record.within = request_.record.id;
  TRY(supervisor_.audit->append(record));
  return record;
}

ProgramGate::Outcome ProgramGate::judge_start(const Program& program, sandbox::ExecDetails details,
                                              const sandbox::Tracee& tracee) {
  const Strings words = words_to_judge(program.name, std::move(details.arguments));
  // Some shells try the next folder on PATH, whatever the error.
  std::string attempt = concat(tracee.thread(), ' ', call_key(details.folder, words));
  if (attempt == last_refused_) return {CallResponse::refuse(EPERM)};
  const Ruling ruling =
      decide_on(ProgramStart{words, program.file, lineage_of(words, tracee)}, situation_of(details));
  if (ruling.allows())
    return {CallResponse::proceed(), ruling.grant(), words, detour_for(words, *situation_, request_.context)};

  (void)log(command_line(words), ruling);
  has_blocked_ = true;
  last_refused_ = std::move(attempt);
  const std::string message = with_notices(
      block_message(ruling.verdict(), ruling.id(), Stopped::one_program) + queue_note(ruling), ruling);
  const auto stream = target_info(tracee.proc_path("fd/2"));
  const bool leads_to_caller = request_.is_live || (stream && stream->st_ino == callers_error_stream_);
  const bool was_told = leads_to_caller && tracee.write(STDERR_FILENO, concat("gatesh: ", message, '\n'));
  if (!was_told && untold_.size() < 3) add_once(untold_, message);
  // Not EACCES, after which execvp would try the rest of PATH.
  return {CallResponse::refuse(EPERM)};
}

void ProgramGate::judge_line(sandbox::ExecDetails details, const sandbox::Tracee& tracee) {
  const auto reply = [&tracee](std::string_view word) { tracee.write(STDOUT_FILENO, word); };
  const std::string text = std::move(details.arguments[1]);
  if (asker_.ask(query::IsUnfinished{text}).value_or(false)) return reply(kLineIsUnfinished);
  if (request_.is_live) hooks_.end_line();

  const Situation& situation = situation_of(details);
  const Ruling ruling = decide_on(ShellCommand{text, ShellCommand::Source::live_shell}, situation);
  if (!ruling.allows()) (void)log(text, ruling);
  if (const std::string message =
          with_notices(ruling.allows() ? "" : block_message(ruling.verdict(), ruling.id()), ruling);
      !message.empty())
    reply(concat("gatesh: ", message, '\n'));
  if (!ruling.allows()) return;

  // Any program could ask about a line, so only the live shell's own question earns anything.
  if (request_.is_live && sandbox::is_fork_of(tracee, job_.first_process())) {
    const Result<AuditRecord> record = log(text, ruling);
    if (!record) return reply(concat("gatesh: ", printable(record.error().text()), '\n'));
    asker_.begin_line(text, situation, ruling);
    hooks_.begin_line(*record);
    hooks_.grant(ruling.grant(), tracee);
  }
  reply(kLineMayRun);
}

}  // namespace gatesh
