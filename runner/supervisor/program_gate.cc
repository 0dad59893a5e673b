#include "runner/supervisor/program_gate.h"

#include "base/files.h"
#include "base/git_quirks.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/shell/unfinished.h"
#include "runner/authority/explain.h"
#include "runner/frontends/shell/judged.h"
#include "runner/supervisor/live_shell.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/kernel/processes.h"

namespace gatesh {
namespace {

using sandbox::Answer;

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

std::string with_notices(std::string message, const approvals::Settled& settled) {
  for (const std::string& notice : settled.notices)
    message += concat(message.empty() ? "" : "\ngatesh: ", notice);
  return message;
}

}  // namespace

ProgramGate::ProgramGate(Supervisor& supervisor, const RunRequest& request, const sandbox::Job& job,
                         Asker& asker, std::span<const UniqueFd> streams, Hooks hooks)
    : supervisor_{supervisor},
      request_{request},
      job_{job},
      asker_{asker},
      hooks_{std::move(hooks)},
      cleared_{request.cleared_calls.begin(), request.cleared_calls.end()} {
  for (size_t i = 0; i < streams.size(); ++i)
    if (request.launch.descriptors.at(i) == STDERR_FILENO)
      callers_error_stream_ = entry_info("", streams[i].get())->st_ino;
}

Answer ProgramGate::answer(const sandbox::Notification& notification, const sandbox::Tracee& tracee) {
  // The first is bash itself.
  if (!std::exchange(has_started_, true)) return Answer::proceed();
  const auto target = sandbox::read_exec_target(notification, tracee);
  if (!target) return Answer::refuse(target.error().code);
  const bool is_line = target->path == kLineQuestionPath;
  const auto program = is_line ? std::nullopt : identify(*target, tracee);
  if (!is_line && !program) return Answer::proceed();

  auto details = sandbox::read_exec_details(notification, tracee);
  if (!details) return Answer::refuse(details.error().code);
  if (program && quirks::is_git_at_work(program->name, details->arguments, as_starter(tracee)))
    return Answer::proceed();
  if (program) return judge_start(*program, *std::move(details), tracee);
  if (details->arguments.size() == 2) judge_line(*std::move(details), tracee);
  return Answer::refuse(ENOENT);
}

std::optional<ProgramGate::Program> ProgramGate::identify(const sandbox::ExecTarget& target,
                                                          const sandbox::Tracee& tracee) {
  const Policy& policy = request_.context.config.policy;
  const Walls& walls = request_.context.situation.walls;
  // Browsers start their helpers as copies of themselves.
  std::string name{file_name(target.path == "/proc/self/exe" ? tracee.program() : target.path)};
  const bool is_trusted = is_in_system_folder(target.path) && !is_within_any(target.path, walls.write);
  if (is_trusted && !needs_judging_at_start(name, policy)) return std::nullopt;

  const auto resolved = tracee.resolve(target.folder, target.path, sandbox::LastLink::follow);
  const auto file = target.path.empty() ? open_file(tracee.proc_path(concat("fd/", target.folder)), O_PATH)
                    : resolved          ? sandbox::open_within(tracee.view_root(), resolved->path, O_PATH)
                                        : resolved.error();
  // Most tries along PATH lead nowhere. What we cannot open for another reason is judged by its name.
  const bool is_missing = !file && (file.error().code == ENOENT || file.error().code == ENOTDIR);
  if (is_missing && resolved && !resolved->path.empty()) return std::nullopt;
  if (file && !is_trusted) name = supervisor_.program_names.true_name(file->get(), name);
  if (!needs_judging_at_start(name, policy)) return std::nullopt;
  return Program{std::move(name), resolved ? resolved->path : ""};
}

const Situation& ProgramGate::situation_of(sandbox::ExecDetails& details) {
  if (!situation_) {
    situation_ = request_.context.situation;
    if (situation_->original.entries.empty()) situation_->original = situation_->environment;
  }
  situation_->folder = std::move(details.folder);
  situation_->environment = std::move(details.environment);
  return *situation_;
}

// Empty unless some rule tells the agent's own commands from the project's.
Lineage ProgramGate::lineage_of(const sandbox::Tracee& tracee) const {
  constexpr size_t kMostStarters = 32;
  const Policy& policy = request_.context.config.policy;
  const auto binds_agent = [](const Rule& rule) { return rule.binds == Rule::Binds::agent; };
  if (std::ranges::none_of(policy.deny, binds_agent) && std::ranges::none_of(policy.ask, binds_agent))
    return {};
  const approvals::Running running = asker_.running();
  Lineage lineage{std::string{running.question.text}, running.question.situation.folder};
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

Result<AuditRecord> ProgramGate::log(std::string_view text, const approvals::Settled& settled) {
  AuditRecord record = record_of(text, settled.verdict, request_.context);
  record.block = settled.id;
  record.folder = situation_->folder;
  record.within = request_.record.id;
  TRY(supervisor_.audit->append(record));
  return record;
}

Answer ProgramGate::judge_start(const Program& program, sandbox::ExecDetails details,
                                const sandbox::Tracee& tracee) {
  const Strings words = words_to_judge(program.name, std::move(details.arguments));
  const bool was_cleared = cleared_.contains(call_key(details.folder, words));
  // Some shells try the next folder on PATH, whatever the error.
  std::string attempt = concat(tracee.thread(), ' ', call_key(details.folder, words));
  if (attempt == last_refused_) return Answer::refuse(EPERM);
  const Context& context = request_.context;
  const Situation& situation = situation_of(details);
  const Lineage lineage = lineage_of(tracee);
  const auto judge_under = [&](const Policy& policy) {
    return judge_program(words, situation, policy, hooks_.is_made_by_command, program.file, lineage);
  };
  Verdict verdict = judge_under(context.config.policy);
  fit_to_context(verdict, context);
  if (was_cleared) verdict.for_model.reset();
  if (was_cleared && verdict.decision == Decision::ask) verdict.decision = Decision::allow;
  const approvals::Settled settled =
      settle_start(std::move(verdict), words, situation, judge_under, asker_.running(), context);
  if (settled.verdict.decision == Decision::allow) {
    if (!settled.verdict.grant.empty()) hooks_.grant(settled.verdict.grant, words, tracee);
    return Answer::proceed();
  }
  (void)log(command_line(words), settled);
  has_blocked_ = true;
  last_refused_ = std::move(attempt);
  const std::string message =
      with_notices(block_message(settled.verdict, settled.id, Stopped::one_program), settled);
  const auto stream = target_info(tracee.proc_path("fd/2"));
  const bool leads_to_caller = request_.is_live || (stream && stream->st_ino == callers_error_stream_);
  const bool was_told = leads_to_caller && tracee.write(STDERR_FILENO, concat("gatesh: ", message, '\n'));
  if (!was_told && untold_.size() < 3) add_once(untold_, message);
  // Not EACCES, after which execvp would try the rest of PATH.
  return Answer::refuse(EPERM);
}

void ProgramGate::judge_line(sandbox::ExecDetails details, const sandbox::Tracee& tracee) {
  const auto reply = [&tracee](std::string_view word) { tracee.write(STDOUT_FILENO, word); };
  const std::string text = std::move(details.arguments[1]);
  if (shell::is_unfinished(text)) return reply(kLineIsUnfinished);
  if (request_.is_live) hooks_.end_line();
  const Context& context = request_.context;
  const Situation& situation = situation_of(details);
  Verdict judged = judge(text, situation, context.config.policy);
  fit_to_context(judged, context);
  approvals::Settled settled = approvals::settle(std::move(judged), {text, situation}, context);
  Verdict& verdict = settled.verdict;
  const bool is_blocked = verdict.decision != Decision::allow;
  if (!settled.id.empty() && !(verdict.grant.read.empty() && verdict.grant.write.empty()))
    settled.notices.emplace_back(
        "a shell that is already running cannot have paths opened; use `gatesh -c`.");
  if (is_blocked) (void)log(text, settled);
  if (const std::string message = with_notices(is_blocked ? block_message(verdict, settled.id) : "", settled);
      !message.empty())
    reply(concat("gatesh: ", message, '\n'));
  if (is_blocked) return;
  // Any program could ask about a line, so only the live shell's own question earns anything.
  if (request_.is_live && sandbox::is_fork_of(tracee, job_.first_process())) {
    verdict.grant.read.clear();
    verdict.grant.write.clear();
    const Result<AuditRecord> record = log(text, settled);
    if (!record) return reply(concat("gatesh: ", printable(record.error().text()), '\n'));
    cleared_ = {verdict.calls.begin(), verdict.calls.end()};
    asker_.begin_line(text, situation, settled.approval);
    hooks_.begin_line(*record);
    hooks_.grant(verdict.grant, {}, tracee);
  }
  reply(kLineMayRun);
}

}  // namespace gatesh
