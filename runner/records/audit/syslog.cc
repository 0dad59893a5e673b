#include "runner/records/audit/syslog.h"

#include <spdlog/details/null_mutex.h>
#include <spdlog/pattern_formatter.h>
#include <spdlog/sinks/base_sink.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <syslog.h>

#include "base/diagnostics.h"
#include "base/text.h"

namespace gatesh {
namespace {

// Not spdlog's own: it calls syslog(3), which knows only one socket and waits on it without end.
class SyslogSink final : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  explicit SyslogSink(std::string socket)
      : base_sink{std::make_unique<spdlog::pattern_formatter>("%n[%P]: %v", spdlog::pattern_time_type::utc,
                                                              "")},
        socket_{std::move(socket)} {}

 private:
  // A collector that is down must not stop the work; `gatesh doctor` tells of it.
  void sink_it_(const spdlog::details::log_msg& message) override {
    if (const Status sent = send_datagram(message); !sent)
      diagnostics::note("syslog missed a line: ", sent.error().cause);
  }
  void flush_() override {}

  Status send_datagram(const spdlog::details::log_msg& message) {
    TRY_ASSIGN(const UniqueFd fd, connect_to_syslog(socket_));
    spdlog::memory_buf_t line;
    formatter_->format(message, line);
    const int priority = LOG_AUTHPRIV | (message.level >= spdlog::level::warn ? LOG_WARNING : LOG_INFO);
    const std::string datagram = concat('<', priority, '>', std::string_view{line.data(), line.size()});
    return checked(::send(fd.get(), datagram.data(), datagram.size(), MSG_NOSIGNAL), socket_);
  }

  std::string socket_;
};

}  // namespace

Result<UniqueFd> connect_to_syslog(const std::string& socket) {
  sockaddr_un address{.sun_family = AF_UNIX};
  if (socket.size() >= sizeof address.sun_path) return system_error(socket, ENAMETOOLONG);
  socket.copy(address.sun_path, socket.size());
  UniqueFd fd{::socket(AF_UNIX, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
  constexpr timeval kLongestWait{.tv_usec = 100'000};
  ::setsockopt(fd.get(), SOL_SOCKET, SO_SNDTIMEO, &kLongestWait, sizeof kLongestWait);
  TRY(checked(::connect(fd.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), socket));
  return fd;
}

spdlog::sink_ptr make_syslog_sink(std::string socket) {
  return std::make_shared<SyslogSink>(std::move(socket));
}

}  // namespace gatesh
