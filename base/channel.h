// Whole messages, with descriptors attached, over a Unix stream socket.
#pragma once

#include <sys/types.h>

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <chrono>
#include <functional>
#include "base/fd.h"
#include "base/result.h"

namespace gatesh {

template <typename T>
struct Parcel {
  T message;
  std::vector<UniqueFd> descriptors;
  pid_t sender = 0;  // in the receiver's PID namespace; known after identify_senders()
};

class Channel {
 public:
  using Deadline = std::chrono::steady_clock::time_point;
  using KeepWaiting = std::function<bool()>;

  Channel() = default;
  explicit Channel(UniqueFd socket) : socket_{std::move(socket)} {}
  static Result<std::pair<Channel, Channel>> make_pair();

  Status send_bytes(std::string_view bytes, std::span<const int> descriptors = {}) const;
  // The error is ECONNRESET once the other end has gone.
  Result<Parcel<std::string>> receive_bytes() const;

  // The same two for a peer that is not trusted, and may stall. See await_news() for the errors.
  Status send_bytes_by(Deadline deadline, std::string_view bytes) const;
  Result<std::string> receive_bytes_by(Deadline deadline, size_t limit,
                                       const KeepWaiting& keep_waiting) const;

  // ETIMEDOUT past the deadline. ECANCELED once `keep_waiting`, which is called now and then, returns false.
  Status await_news(Deadline deadline, const KeepWaiting& keep_waiting = {}) const;

  void identify_senders() const;
  // Past this, a receive fails with EAGAIN.
  void limit_waiting(int seconds) const;
  [[nodiscard]] bool has_news() const;

  explicit operator bool() const { return static_cast<bool>(socket_); }
  [[nodiscard]] int fd() const { return socket_.get(); }
  void close() { socket_.reset(); }

 private:
  UniqueFd socket_;
};

}  // namespace gatesh
