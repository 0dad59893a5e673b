#include "sandbox/egress/relay.h"

#include <fcntl.h>
#include <linux/sockios.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <sys/ioctl.h>
#include <sys/socket.h>

namespace gatesh::egress {
namespace {

constexpr size_t kChunk = 256 << 10;
constexpr int kChunksPerTurn = 8;
constexpr int kSecondsBeforeKeepAlive = 60;
// How long the bytes that came before a reset may wait for a reader.
constexpr std::chrono::milliseconds kResetPause{20};
constexpr int kResetPauses = 100;

bool has_unsent_bytes(int socket) {
  int count = 0;
  return ::ioctl(socket, SIOCOUTQNSD, &count) == 0 && count > 0;
}

}  // namespace

class Relay::Connection : public std::enable_shared_from_this<Connection> {
 public:
  Connection(Relay& relay, Link link)
      : relay_{relay},
        link_{std::move(link)},
        inside_{link_.inside.get(), link_.counters->received},
        outside_{link_.outside.get(), link_.counters->sent} {}

  void begin() {
    if (!relay_.open_pipe()) return end_with_reset();
    for (const int socket : {inside_.socket, outside_.socket})
      relay_.loop_.watch(socket, [self = shared_from_this()] { self->take_turn(); });
    take_turn();
  }

 private:
  struct Side {
    int socket;
    std::atomic<uint64_t>& delivered;
    std::string waiting;        // bytes for this side that it has had no room for
    bool has_ended = false;     // it will send no more
    bool was_told_end = false;  // that the other side has ended
    int error = 0;
  };

  void take_turn() {
    if (is_over_) return;
    if (link_.admits && !screen_opening()) return end_with_reset();
    bool has_more = pump(outside_, inside_);
    if (!link_.admits) has_more |= pump(inside_, outside_);
    for (Side* side : {&inside_, &outside_})
      if (side->error == 0 && (side->has_ended || !other(*side).waiting.empty()))
        side->error = option_of(side->socket, SOL_SOCKET, SO_ERROR);  // no read would report it

    if (inside_.error != 0 || outside_.error != 0) return pass_reset_on();
    if (inside_.was_told_end && outside_.was_told_end) return end();
    if (has_more)
      for (const int socket : {inside_.socket, outside_.socket}) relay_.loop_.revisit(socket);
  }

  Side& other(const Side& side) { return &side == &inside_ ? outside_ : inside_; }

  // Gathers the first bytes from inside until it is plain what they are. False if they must not go out.
  bool screen_opening() {
    std::array<char, 16384> chunk;
    for (ssize_t count = 0; (count = ::recv(inside_.socket, chunk.data(), chunk.size(), 0)) >= 0;) {
      opening_.append(chunk.data(), count);
      const Hello hello = read_hello(opening_);
      const bool is_incomplete = hello.kind == Hello::Kind::incomplete;
      if (is_incomplete && count > 0) continue;
      const bool is_tls = hello.kind != Hello::Kind::not_tls && opening_.size() > 1;
      outside_.waiting = std::move(opening_);
      const auto admits = std::exchange(link_.admits, nullptr);
      return !is_tls || admits(hello);
    }
    return errno == EAGAIN;
  }

  // True if it stopped only to give other connections a turn.
  bool pump(Side& from, Side& to) {
    for (int chunks = 0; to.error == 0 && deliver_waiting(to); ++chunks) {
      if (from.has_ended) {
        pass_end_on(from, to);
        break;
      }
      if (chunks == kChunksPerTurn) return true;
      const ssize_t count =
          ::splice(from.socket, nullptr, relay_.pipe_input_.get(), nullptr, kChunk, SPLICE_F_NONBLOCK);
      const int error = count < 0 ? errno : 0;
      if (count > 0) {
        empty_pipe(count, to);
      } else if (!skip_urgent_mark(from, to)) {
        if (error == EAGAIN) break;
        if (from.error == 0) from.error = error;
        from.has_ended = true;
      }
    }
    return false;
  }

  // splice stops for good at a byte that was sent as urgent, where recv goes on.
  static bool skip_urgent_mark(const Side& from, Side& to) {
    char byte = 0;
    if (::sockatmark(from.socket) != 1 || ::recv(from.socket, &byte, 1, 0) != 1) return false;
    to.waiting += byte;
    return true;
  }

  void empty_pipe(size_t count, Side& to) const {
    const int pipe = relay_.pipe_output_.get();
    const ssize_t moved = ::splice(pipe, nullptr, to.socket, nullptr, count, SPLICE_F_NONBLOCK);
    const size_t left = count - account(moved, to);
    to.waiting.resize(left);
    // Bytes left in the pipe would go to another connection.
    if (left > 0 && ::read(pipe, to.waiting.data(), left) != static_cast<ssize_t>(left)) std::abort();
  }

  static bool deliver_waiting(Side& to) {
    if (to.waiting.empty()) return true;
    to.waiting.erase(0, account(::send(to.socket, to.waiting.data(), to.waiting.size(), MSG_NOSIGNAL), to));
    if (to.waiting.empty()) to.waiting.shrink_to_fit();
    return to.waiting.empty();
  }

  static size_t account(ssize_t written, Side& to) {
    if (written < 0 && errno != EAGAIN) to.error = errno;
    if (written <= 0) return 0;
    to.delivered += written;
    return written;
  }

  static void pass_end_on(const Side& from, Side& to) {
    // EPIPE is a reset that came after an orderly end. A shutdown would cancel a connection still being made.
    if (to.was_told_end || (from.error != 0 && from.error != EPIPE) || tcp_state(to.socket) == TCP_SYN_SENT)
      return;
    ::shutdown(to.socket, SHUT_WR);
    to.was_told_end = true;
  }

  void pass_reset_on() {
    const Side& broken = inside_.error != 0 ? inside_ : outside_;
    const Side& reader = other(broken);
    const bool has_all = broken.has_ended && reader.waiting.empty() && !has_unsent_bytes(reader.socket);
    if (has_all || reader.error != 0 || pauses_ == kResetPauses) return end_with_reset();
    if (std::exchange(is_pausing_, true)) return;
    relay_.loop_.after(kResetPause, [self = shared_from_this()] {
      ++self->pauses_;
      self->is_pausing_ = false;
      self->take_turn();
    });
  }

  void end_with_reset() {
    for (const int socket : {inside_.socket, outside_.socket}) abort_on_close(socket);
    end();
  }

  void end() {
    is_over_ = true;
    for (UniqueFd* socket : {&link_.inside, &link_.outside}) {
      relay_.loop_.forget(socket->get());
      socket->reset();
    }
  }

  Relay& relay_;
  Link link_;
  Side inside_;
  Side outside_;
  std::string opening_;
  int pauses_ = 0;
  bool is_pausing_ = false;
  bool is_over_ = false;
};

Status Relay::open_pipe() {
  if (pipe_input_) return {};
  std::array<int, 2> ends{};
  TRY(checked(::pipe2(ends.data(), O_CLOEXEC | O_NONBLOCK), "pipe"));
  pipe_output_ = UniqueFd{ends[0]};
  pipe_input_ = UniqueFd{ends[1]};
  ::fcntl(pipe_input_.get(), F_SETPIPE_SZ, kChunk);
  return {};
}

void Relay::carry(Link link) {
  // The program has already chosen when to send.
  for (const int socket : {link.inside.get(), link.outside.get()})
    set_option(socket, IPPROTO_TCP, TCP_NODELAY);
  // Its own keep-alives get no further than the relay.
  set_option(link.outside.get(), SOL_SOCKET, SO_KEEPALIVE);
  set_option(link.outside.get(), IPPROTO_TCP, TCP_KEEPIDLE, kSecondsBeforeKeepAlive);
  loop_.post([connection = std::make_shared<Connection>(*this, std::move(link))] { connection->begin(); });
}

}  // namespace gatesh::egress
