#include "base/process.h"

#include <poll.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <boost/process/args.hpp>
#include <boost/process/child.hpp>
#include <boost/process/env.hpp>
#include <boost/process/error.hpp>
#include <boost/process/exe.hpp>
#include <boost/process/posix.hpp>
#include <boost/process/start_dir.hpp>

#include "base/paths.h"

namespace gatesh {
namespace {

namespace bp = boost::process;
using Deadline = std::chrono::steady_clock::time_point;

Status wait_until_readable(int fd, Deadline deadline) {
  pollfd watched{.fd = fd, .events = POLLIN};
  const auto left = std::chrono::ceil<std::chrono::milliseconds>(deadline - std::chrono::steady_clock::now());
  if (left.count() <= 0 || TEMP_FAILURE_RETRY(::poll(&watched, 1, static_cast<int>(left.count()))) <= 0)
    return Error{.cause = "ran out of time", .code = ETIMEDOUT};
  return {};
}

Result<std::string> collect_output(int output, pid_t pid, const HelperCall& call) {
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
  if (const UniqueFd process{::syscall(SYS_pidfd_open, pid, 0)})
    TRY(wait_until_readable(process.get(), deadline));
  return text;
}

}  // namespace

Result<HelperOutput> run_helper(const HelperCall& call) {
  // A file in memory, so that a program that never reads its input cannot stall us.
  const UniqueFd input{::memfd_create("input", MFD_CLOEXEC)};
  TRY(write_all(input.get(), call.input));
  ::lseek(input.get(), 0, SEEK_SET);
  TRY_ASSIGN(const UniqueFd nowhere, open_file("/dev/null", O_WRONLY));
  std::array<int, 2> ends{};
  TRY(checked(::pipe2(ends.data(), O_CLOEXEC), "pipe"));
  const UniqueFd output{ends[0]};
  UniqueFd childs_output{ends[1]};

  bp::environment environment;
  for (const std::string& entry : call.environment.entries)
    environment.set(std::string{variable_name(entry)}, std::string{variable_value(entry)});
  std::error_code failure;
  bp::child child{bp::exe = call.program,
                  bp::args = call.arguments,
                  environment,
                  bp::start_dir = call.folder,
                  bp::posix::fd.bind(STDIN_FILENO, input.get()),
                  bp::posix::fd.bind(STDOUT_FILENO, childs_output.get()),
                  bp::posix::fd.bind(STDERR_FILENO, nowhere.get()),
                  failure};
  if (failure) return system_error(call.program, failure.value());
  childs_output.reset();

  auto text = collect_output(output.get(), child.id(), call);
  if (!text) ::kill(child.id(), SIGKILL);
  child.wait(failure);
  if (!text) return Error{.cause = concat(call.program, ' ', text.error().cause), .code = text.error().code};
  if (failure) return system_error(call.program, failure.value());
  const int status = child.native_exit_code();
  return HelperOutput{.status = WIFSIGNALED(status) ? 128 + WTERMSIG(status) : WEXITSTATUS(status),
                      .text = *std::move(text)};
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
