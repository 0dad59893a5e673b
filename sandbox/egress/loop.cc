#include "sandbox/egress/loop.h"

#include <sys/epoll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>

#include <future>
#include <span>
#include <thread>

namespace gatesh::egress {

Status Loop::open() {
  poller_ = UniqueFd{::epoll_create1(EPOLL_CLOEXEC)};
  TRY(checked(poller_.get(), "epoll_create"));
  bell_ = UniqueFd{::eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK)};
  TRY(checked(bell_.get(), "eventfd"));
  epoll_event event{.events = EPOLLIN | EPOLLET, .data = {.fd = bell_.get()}};
  return checked(::epoll_ctl(poller_.get(), EPOLL_CTL_ADD, bell_.get(), &event), "epoll_ctl");
}

void Loop::start() {
  const std::scoped_lock lock{mutex_};
  while (!has_started_) {
    try {
      std::thread{[this] { run(); }}.detach();
      has_started_ = true;
    } catch (const std::system_error&) {
      ::usleep(10'000);  // no thread to be had until some process ends
    }
  }
}

void Loop::post(Task task) {
  start();
  {
    const std::scoped_lock lock{mutex_};
    posted_.push_back(std::move(task));
  }
  ::eventfd_write(bell_.get(), 1);
}

void Loop::call(const Task& task) {
  const auto done = std::make_shared<std::promise<void>>();
  const std::future<void> waited = done->get_future();
  post([&task, done] {
    task();
    done->set_value();
  });
  waited.wait();
}

void Loop::register_with(int operation, int fd) {
  // Before the thread starts, only something to read may count as first use.
  epoll_event event{.events = EPOLLIN | EPOLLET | (has_started_ ? EPOLLOUT : 0U), .data = {.fd = fd}};
  ::epoll_ctl(poller_.get(), operation, fd, &event);
}

void Loop::watch(int fd, Task task) {
  watchers_[fd] = std::make_shared<Task>(std::move(task));
  register_with(EPOLL_CTL_ADD, fd);
}

void Loop::revisit(int fd) { register_with(EPOLL_CTL_MOD, fd); }

void Loop::forget(int fd) {
  register_with(EPOLL_CTL_DEL, fd);
  watchers_.erase(fd);
}

void Loop::after(std::chrono::milliseconds delay, Task task) {
  timers_.emplace(Clock::now() + delay, std::move(task));
}

void Loop::accept_from(int listener, std::function<void(UniqueFd)> take) {
  watch(listener, [this, listener, take = std::move(take)] {
    UniqueFd connection{::accept4(listener, nullptr, nullptr, SOCK_NONBLOCK | SOCK_CLOEXEC)};
    if (connection) {
      revisit(listener);
      take(std::move(connection));
    } else if (errno != EAGAIN) {
      after(std::chrono::milliseconds{50}, [this, listener] { revisit(listener); });  // out of descriptors
    }
  });
}

void Loop::run_due_tasks() {
  std::unique_lock lock{mutex_};
  const std::vector<Task> tasks = std::exchange(posted_, {});
  lock.unlock();
  for (const Task& task : tasks) task();
  while (!timers_.empty() && timers_.begin()->first <= Clock::now())
    timers_.extract(timers_.begin()).mapped()();
}

void Loop::run() {
  std::array<epoll_event, 256> events{};
  for (;;) {
    const int count = ::epoll_wait(poller_.get(), events.data(), events.size(),
                                   timers_.empty() ? -1 : milliseconds_until(timers_.begin()->first));
    bool has_tasks = !timers_.empty();
    for (const epoll_event& event : std::span{events}.first(std::max(count, 0))) {
      const int fd = event.data.fd;
      has_tasks |= fd == bell_.get();
      // A copy, since a task may forget its own descriptor.
      if (const auto found = watchers_.find(fd); found != watchers_.end())
        (*std::shared_ptr{found->second})();
    }
    if (has_tasks) run_due_tasks();
  }
}

}  // namespace gatesh::egress
