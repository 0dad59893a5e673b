#include "base/process.h"

#include <linux/close_range.h>
#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <csignal>

// Since Boost 1.88 this interface is only under v1/.
#if __has_include(<boost/process/v1/child.hpp>)
#define BOOST_PROCESS_USE_STD_FS
#include <boost/process/v1/args.hpp>
#include <boost/process/v1/child.hpp>
#include <boost/process/v1/env.hpp>
#include <boost/process/v1/error.hpp>
#include <boost/process/v1/exe.hpp>
#include <boost/process/v1/extend.hpp>
namespace bp = boost::process::v1;
#else
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/extend.hpp>
namespace bp = boost::process;
#endif

#include <sys/eventfd.h>
#include <sys/time.h>
#include "base/diagnostics.h"
#include "base/paths.h"

namespace gatesh {
namespace {

using Deadline = std::chrono::steady_clock::time_point;

// What Boost.Process has no word for. Its calls run between fork and exec, so they allocate nothing.
class ChildSetUp : public bp::extend::handler {
 public:
  ChildSetUp(const HelperStart& start, const std::vector<UniqueFd>& descriptors, int failure)
      : start_{start}, descriptors_{descriptors}, failure_{failure} {}

  void on_exec_setup(auto& executor) const {
    if (!start_.name.empty()) const_cast<const char*&>(executor.cmd_line[0]) = start_.name.c_str();
    if (!set_up()) give_up(errno);
  }

  void on_exec_error(auto& /*executor*/, const std::error_code& failure) const { give_up(failure.value()); }

 private:
  // Boost 1.74 can read half of its own report, and then fails an assertion in the parent.
  [[noreturn]] void give_up(int code) const {
    ::eventfd_write(failure_, code != 0 ? code : EIO);
    ::_exit(EXIT_FAILURE);
  }

  [[nodiscard]] bool set_up() const {
    for (int number = 1; number < NSIG; ++number) (void)std::signal(number, SIG_DFL);
    sigset_t none;
    ::sigemptyset(&none);
    ::sigprocmask(SIG_SETMASK, &none, nullptr);
    // Not closed yet, since Boost.Process waits for the exec on one of them.
    if (::close_range(0, ~0U, CLOSE_RANGE_CLOEXEC) != 0) return false;
    if (::chdir(start_.folder.c_str()) != 0 || (start_.leads_session && ::setsid() < 0)) return false;
    // First, since a descriptor that it uses may have one of these numbers.
    if (start_.before_exec && !start_.before_exec()) return false;
    for (int number = 0; number < std::ssize(descriptors_); ++number)
      if (::dup2(descriptors_[number].get(), number) < 0) return false;
    return true;
  }

  const HelperStart& start_;
  const std::vector<UniqueFd>& descriptors_;
  int failure_;
};

// The program ends by itself a little after that, in case we are gone or not allowed to signal it.
bool set_alarm(std::chrono::milliseconds time_limit) {
  const int64_t milliseconds = std::max<int64_t>(time_limit.count(), 0) + 100;
  const itimerval timer{.it_value = {milliseconds / 1000, milliseconds % 1000 * 1000}};
  return ::setitimer(ITIMER_REAL, &timer, nullptr) == 0;
}

Status wait_until_readable(int fd, Deadline deadline) {
  pollfd watched{.fd = fd, .events = POLLIN};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left.count() <= 0 || TEMP_FAILURE_RETRY(::poll(&watched, 1, static_cast<int>(left.count()))) <= 0)
    return Error{.cause = "ran out of time", .code = ETIMEDOUT};
  return {};
}

Result<std::string> collect_output(int output, const Helper& helper, const HelperCall& call) {
  const Deadline deadline = std::chrono::steady_clock::now() + call.time_limit;
  std::string text;
  std::array<char, 16384> chunk;
  for (;;) {
    TRY(wait_until_readable(output, deadline));
    const ssize_t count = ::read(output, chunk.data(), chunk.size());
    if (count <= 0) break;
    text.append(chunk.data(), count);
    if (text.size() > call.output_limit) return Error{.cause = "printed too much", .code = EFBIG};
  }
  TRY(wait_until_readable(helper.end_notice(), deadline));
  return text;
}

}  // namespace

Result<Helper> Helper::start(const HelperStart& start) {
  TRY_ASSIGN(const UniqueFd nowhere, open_file("/dev/null", O_RDWR));
  // Copied out of the way first, since one may hold another's number.
  const auto copy_of = [&start](int given) -> Result<UniqueFd> {
    UniqueFd copy{::fcntl(given, F_DUPFD_CLOEXEC, static_cast<int>(start.descriptors.size()))};
    if (!copy) return system_error(start.program, errno == EINVAL ? EMFILE : errno);
    return copy;
  };
  std::vector<UniqueFd> descriptors;
  for (const int given : start.descriptors) {
    TRY_ASSIGN(descriptors.emplace_back(), copy_of(given < 0 ? nowhere.get() : given));
  }
  const UniqueFd counter{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  TRY(checked(counter.get(), start.program));
  TRY_ASSIGN(const UniqueFd childs_errno, copy_of(counter.get()));
  bp::environment environment;
  for (const std::string& entry : start.environment.entries)
    environment.set(std::string{variable_name(entry)}, std::string{variable_value(entry)});
  std::error_code failure;
  bp::child child{bp::exe = start.program, bp::args = start.arguments, environment,
                  ChildSetUp{start, descriptors, childs_errno.get()}, failure};
  if (eventfd_t code = 0; !failure && ::eventfd_read(childs_errno.get(), &code) == 0) {
    child.wait(failure);
    failure = {static_cast<int>(code), std::system_category()};
  }
  diagnostics::note("helper ", start.program, ": ",
                    failure ? failure.message() : concat("process ", child.id()));
  if (failure) return system_error(start.program, failure.value());
  child.detach();

  Helper helper;
  helper.pid_ = child.id();
  helper.leads_session_ = start.leads_session;
  helper.end_notice_ = UniqueFd{::syscall(SYS_pidfd_open, helper.pid_, 0)};
  TRY(checked(helper.end_notice(), start.program));
  return helper;
}

Helper& Helper::operator=(Helper&& other) noexcept {
  std::swap(pid_, other.pid_);
  std::swap(end_notice_, other.end_notice_);
  std::swap(leads_session_, other.leads_session_);
  return *this;
}

Helper::~Helper() {
  kill();
  if (*this) TEMP_FAILURE_RETRY(::waitpid(pid_, nullptr, 0));
}

void Helper::kill() const {
  if (*this) ::kill(leads_session_ ? -pid_ : pid_, SIGKILL);
}

Result<int> Helper::wait() {
  if (!*this) return system_error("waitpid", ECHILD);
  const pid_t pid = std::exchange(pid_, -1);
  int status = 0;
  TRY(checked(TEMP_FAILURE_RETRY(::waitpid(pid, &status, 0)), "waitpid"));
  status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status);
  diagnostics::note("helper ", pid, " ended with status ", status);
  return status;
}

Result<HelperOutput> run_helper(const HelperCall& call) {
  // A file in memory, so that a program that never reads its input cannot stall us.
  const UniqueFd input{::memfd_create("input", MFD_CLOEXEC)};
  TRY(write_all(input.get(), call.input));
  ::lseek(input.get(), 0, SEEK_SET);
  std::array<int, 2> ends{};
  TRY(checked(::pipe2(ends.data(), O_CLOEXEC), "pipe"));
  const UniqueFd output{ends[0]};
  UniqueFd childs_output{ends[1]};

  TRY_ASSIGN(Helper helper, Helper::start({.program = call.program,
                                           .arguments = call.arguments,
                                           .environment = call.environment,
                                           .folder = call.folder,
                                           .descriptors = {input.get(), childs_output.get(), -1},
                                           .before_exec = [&call] { return set_alarm(call.time_limit); }}));
  childs_output.reset();
  auto text = collect_output(output.get(), helper, call);
  if (!text) diagnostics::note("helper ", helper.pid(), ' ', text.error().cause);
  if (!text) return Error{.cause = concat(call.program, ' ', text.error().cause), .code = text.error().code};
  TRY_ASSIGN(const int status, helper.wait());
  return HelperOutput{.status = status, .text = *std::move(text)};
}

std::optional<std::string> find_trusted_program(std::string_view name, std::string_view search_path,
                                                const Walls& walls) {
  const auto is_writable = [&walls](const std::string& path) {
    return is_within(path, walls.workspace) || is_within_any(path, walls.write);
  };
  const std::string folders = concat(search_path, ":/usr/bin:/bin");
  for (const std::string_view folder : split(folders, ':')) {
    std::string path = join_path(folder, name);
    if (!folder.starts_with('/') || ::access(path.c_str(), X_OK) != 0 || is_folder(path)) continue;
    if (!is_writable(path) && !is_writable(real_path(folder)) && !is_writable(real_path(path))) return path;
  }
  return std::nullopt;
}

}  // namespace gatesh
