// A lock for two threads, neither of which can keep the other out by asking again at once.
#pragma once

#include <atomic>
#include <mutex>
#include <thread>

namespace gatesh {

class Turns {
 public:
  void lock() {
    const std::scoped_lock next_in_line{queue_};
    turn_.lock();
    holder_ = std::this_thread::get_id();
  }
  void unlock() {
    holder_ = std::thread::id{};
    turn_.unlock();
  }

  [[nodiscard]] bool is_ours() const { return holder_ == std::this_thread::get_id(); }

 private:
  std::mutex queue_;
  std::mutex turn_;
  std::atomic<std::thread::id> holder_;
};

}  // namespace gatesh
