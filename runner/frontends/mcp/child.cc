#include "runner/frontends/mcp/child.h"

#include <sys/prctl.h>
#include <sys/wait.h>

#include <array>
#include <csignal>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/messages.h"
#include "runner/authority/explain.h"
#include "runner/authority/identity.h"
#include "runner/frontends/shell/judged.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/run.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::mcp {
namespace {

constexpr std::chrono::seconds kTimeToEnd{2};
constexpr size_t kPipeBytes = 65536;

Result<int> serve_call(CallArguments::Tool tool, const ShellInvocation& invocation, const std::string& folder,
                       const Channel& news) {
  TRY(checked(::chdir(folder.c_str()), "cannot enter " + folder));
  Environment environment = Environment::of_this_process();
  environment.set("PWD", folder);
  const auto report = [&news](const Judged& judged, const Context& context) {
    const Ruling& ruling = judged.ruling;
    (void)send(news, GateReport{ruling.allows(), to_json(ruling.verdict(), ruling.grant()), ruling.id(),
                                approvals::key_of(ShellCommand{judged.script.text}, context.situation)});
  };
  if (tool == CallArguments::Tool::run) return run_shell(invocation, environment, report);
  TRY_ASSIGN(Context context, load_context(environment, invocation.workspace, invocation.overrides));
  TRY_ASSIGN(const Judged judged, judge_invocation(invocation, context));
  report(judged, context);
  return print(explain(judged.ruling.verdict(), judged.ruling.grant(), judged.script.text));
}

// The server's streams carry the protocol, and its terminal may be the agent's.
void leave_server(pid_t server, int output, int news) {
  ::prctl(PR_SET_PDEATHSIG, SIGKILL);
  if (::getppid() != server) ::_exit(kExitFailed);
  ::setsid();
  ::dup2(::open("/dev/null", O_RDONLY | O_CLOEXEC), STDIN_FILENO);
  ::dup2(output, STDOUT_FILENO);
  ::dup2(output, STDERR_FILENO);
  sandbox::close_all_except({news});
}

}  // namespace

Result<std::unique_ptr<Child>> Child::start(CallArguments::Tool tool, const ShellInvocation& invocation,
                                            const std::string& folder) {
  auto child = std::make_unique<Child>();
  std::array<int, 2> ends{};
  TRY(checked(::pipe2(ends.data(), O_CLOEXEC), "pipe"));
  child->output_pipe_ = UniqueFd{ends[0]};
  const UniqueFd childs_output{ends[1]};
  ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
  TRY_ASSIGN(auto news, Channel::make_pair());
  child->news_ = std::move(news.first);
  child->timeout_ = invocation.timeout;

  const pid_t server = ::getpid();
  child->pid_ = ::fork();
  TRY(checked(child->pid_, "cannot start a process"));
  if (child->pid_ > 0) return child;
  leave_server(server, childs_output.get(), news.second.fd());
  // Unwinding would run the server's destructors here, and they end its other children.
  ::_exit(exit_status(guarded([&] { return serve_call(tool, invocation, folder, news.second); })));
}

Child::~Child() {
  if (pid_ < 0) return;
  ::kill(pid_, SIGKILL);
  ::waitpid(pid_, nullptr, 0);
}

void Child::read_output() {
  std::array<char, kPipeBytes> chunk;
  const ssize_t count = ::read(output_pipe_.get(), chunk.data(), chunk.size());
  if (count > 0) output_.append({chunk.data(), static_cast<size_t>(count)});
  if (count == 0) output_pipe_.reset();
}

void Child::read_news() {
  auto news = receive<GateReport>(news_);
  if (!news) return reap();
  report_ = std::move(news->message);
  // The supervisor keeps the time limit, but a child that has been stopped along with its command stays.
  if (timeout_)
    deadline_ = std::min(deadline_, Clock::now() + std::chrono::milliseconds{*timeout_} + 5 * kTimeToEnd);
}

void Child::reap() {
  news_.close();
  int status = 0;
  ::waitpid(std::exchange(pid_, -1), &status, 0);
  exit_code_ = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  deadline_ = Clock::time_point::max();
  // One pipeful and no more: what the command left in the background may never stop writing.
  for (long left = ::fcntl(output_fd(), F_GETPIPE_SZ); left > 0; left -= kPipeBytes) read_output();
}

void Child::stop() {
  if (pid_ < 0) return;
  ::kill(pid_, SIGTERM);
  deadline_ = std::min(deadline_, Clock::now() + kTimeToEnd);
}

void Child::pass_time(Clock::time_point now) {
  if (now < deadline_) return;
  ::kill(pid_, SIGKILL);
  deadline_ = Clock::time_point::max();
}

}  // namespace gatesh::mcp
