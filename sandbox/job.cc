#include "sandbox/job.h"

#include <poll.h>
#include <sys/ioctl.h>

#include <csignal>

#include "base/files.h"
#include "base/messages.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {

Result<Parcel<Reply>> await_reply(const Channel& channel) {
  auto reply = receive<Reply>(channel);
  if (!reply)
    return Error{.cause = "the sandbox does not answer: " + reply.error().cause, .code = reply.error().code};
  if (reply->message.error) return *reply->message.error;
  return reply;
}

Result<Job> Job::seat(const std::shared_ptr<const View>& view, bool has_terminal) {
  TRY_ASSIGN(auto ends, Channel::make_pair());
  Job job;
  job.view_ = view;
  job.keeper_ = std::move(ends.first);
  job.keeper_.identify_senders();
  job.keeper_.limit_waiting(10);  // a command may have stopped the launcher
  const FilterChoice filter{.watches_reads = !view->confinement.walls.unreadable.empty(),
                            .for_root = ::geteuid() == 0,
                            .shares_machine = view->tier->shares_machine()};
  std::vector<int> descriptors{ends.second.fd()};
  UniqueFd commands_terminal;
  if (has_terminal) {
    TRY_ASSIGN(job.terminal_, open_file("dev/ptmx", O_RDWR, 0, view->root.get()));
    TRY(checked(::unlockpt(job.terminal()), "unlockpt"));
    commands_terminal = UniqueFd{::ioctl(job.terminal(), TIOCGPTPEER, O_RDWR | O_NOCTTY | O_CLOEXEC)};
    descriptors.push_back(commands_terminal.get());
  }
  TRY(send(view->launcher, OpenSeat{filter}, descriptors));
  ends.second.close();

  TRY_ASSIGN(const auto from_keeper, await_reply(job.keeper_));
  TRY_ASSIGN(auto from_seat, await_reply(job.keeper_));
  job.keeper_pid_ = from_keeper.sender;
  job.first_process_ = from_seat.sender;
  if (job.keeper_pid_ <= 0 || job.first_process_ <= 0) return Error{.cause = "cannot tell the command's pid"};
  job.listener_ = Listener{std::move(from_seat.descriptors.at(0))};
  return job;
}

Status Job::start(const Launch& launch, std::span<const UniqueFd> descriptors) const {
  std::vector<int> numbers;
  for (const UniqueFd& descriptor : descriptors) numbers.push_back(descriptor.get());
  return send(keeper_, launch, numbers);
}

Result<JobReport> Job::receive_report() const {
  TRY_ASSIGN(auto report, receive<JobReport>(keeper_));
  return std::move(report.message);
}

void Job::signal_first_process(int signal) const { ::kill(first_process_, signal); }

void Job::signal_group(int signal) const { ::kill(-first_process_, signal); }

std::vector<pid_t> Job::processes(size_t enough) const {
  std::vector<pid_t> found = descendants_of(keeper_pid_, enough);
  // Once the keeper has gone, its pid may be someone else's.
  pollfd keeper{.fd = keeper_.fd(), .events = POLLRDHUP};
  if (::poll(&keeper, 1, 0) > 0) found.clear();
  return found;
}

void Job::signal_all(int signal) const {
  for (const pid_t process : processes()) ::kill(process, signal);
}

void Job::kill_all() const {
  if (!processes(1).empty()) kill_descendants(keeper_pid_);
}

}  // namespace gatesh::sandbox
