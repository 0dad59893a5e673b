// The one thread that serves a sandbox's resolver, relay and published ports. It starts on first use,
// sleeps while nothing happens, and lasts as long as the process.
#pragma once

#include <atomic>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <unordered_map>
#include <vector>

#include "sandbox/egress/sockets.h"

namespace gatesh::egress {

class Loop {
 public:
  using Task = std::function<void()>;

  Status open();

  // From any thread. Tasks run after the events that were already waiting.
  void start();
  void post(Task task);
  // Waits for the task, so not from the loop's own thread.
  void call(const Task& task);

  // Until the thread has started: readable when it should. Afterwards -1.
  [[nodiscard]] int first_use_notice() const { return has_started_ ? -1 : poller_.get(); }
  [[nodiscard]] bool has_started() const { return has_started_; }

  // These are for the loop's own thread, or before it starts.
  // The task runs when the descriptor's state changes, and now and then for no reason. It must carry on until
  // a call would block, or ask for revisit().
  void watch(int fd, Task task);
  void revisit(int fd);
  // Call before closing it.
  void forget(int fd);
  void after(std::chrono::milliseconds delay, Task task);

  // Watches a listening socket.
  void accept_from(int listener, std::function<void(UniqueFd)> take);

 private:
  [[noreturn]] void run();
  void run_due_tasks();
  void register_with(int operation, int fd);

  UniqueFd poller_;
  UniqueFd bell_;
  std::atomic<bool> has_started_ = false;
  std::mutex mutex_;
  std::vector<Task> posted_;
  std::unordered_map<int, std::shared_ptr<Task>> watchers_;
  std::multimap<Clock::time_point, Task> timers_;
};

}  // namespace gatesh::egress
