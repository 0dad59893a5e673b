#include "runner/frontends/shell/terminal_relay.h"

#include <sys/ioctl.h>

#include "base/files.h"

namespace gatesh {

TerminalRelay::TerminalRelay(UniqueFd master, const std::vector<int>& streams, const KnownSecrets& secrets)
    : master_{std::move(master)},
      output_{::fcntl(streams.back(), F_DUPFD_CLOEXEC, 0)},
      mask_{secrets},
      takes_input_{streams.front() == STDIN_FILENO} {
  ::fcntl(master_.get(), F_SETFL, O_NONBLOCK);
  claim();
}

void TerminalRelay::claim() {
  copy_window_size();
  const pid_t foreground = ::tcgetpgrp(STDIN_FILENO);
  termios modes{};
  if (!takes_input_ || callers_modes_ || (foreground > 0 && foreground != ::getpgrp()) ||
      ::tcgetattr(STDIN_FILENO, &modes) != 0)
    return;
  callers_modes_ = modes;
  if (modes.c_lflag & ICANON) take_typed_lines(static_cast<char>(modes.c_cc[VEOF]));
  // Output is processed once, by the private terminal; but others in our pipeline print here too.
  const bool shares_terminal = !::isatty(STDOUT_FILENO);
  ::cfmakeraw(&modes);
  if (shares_terminal) modes.c_oflag = callers_modes_->c_oflag;
  ::tcsetattr(STDIN_FILENO, TCSANOW, &modes);
}

// Once the terminal is raw, an end-of-file that was typed ahead would be read as a zero byte.
void TerminalRelay::take_typed_lines(char end_of_file) {
  std::array<char, 4096> line;
  for (pollfd input{STDIN_FILENO, POLLIN};
       typed_.size() < line.size() && ::poll(&input, 1, 0) == 1 && input.revents == POLLIN;) {
    const ssize_t count = ::read(STDIN_FILENO, line.data(), line.size());
    if (count < 0) return;
    typed_.append(line.data(), count);
    if (count == 0 || typed_.back() != '\n') typed_ += end_of_file;
  }
}

void TerminalRelay::release() {
  if (callers_modes_) ::tcsetattr(STDIN_FILENO, TCSANOW, &*callers_modes_);
  callers_modes_.reset();
}

void TerminalRelay::copy_window_size() const {
  if (winsize size{}; ::ioctl(output_.get(), TIOCGWINSZ, &size) == 0)
    ::ioctl(master_.get(), TIOCSWINSZ, &size);
}

std::array<pollfd, 2> TerminalRelay::wanted() const {
  return {{{.fd = has_hung_up_ ? -1 : master_.get(),
            .events = static_cast<short>(POLLIN | (typed_.empty() ? 0 : POLLOUT))},
           {.fd = callers_modes_ && takes_input_ && typed_.empty() ? STDIN_FILENO : -1, .events = POLLIN}}};
}

bool TerminalRelay::carry_output() {
  std::array<char, 16384> chunk;
  const ssize_t count = ::read(master_.get(), chunk.data(), chunk.size());
  if (count < 0 && errno == EIO) has_hung_up_ = true;
  return count > 0 && write_all(output_.get(), mask_.pass({chunk.data(), static_cast<size_t>(count)}));
}

void TerminalRelay::carry(const std::array<pollfd, 2>& ready) {
  if (ready[0].revents & ~POLLOUT) carry_output();
  if (ready[1].revents) {
    typed_.resize(4096);
    typed_.resize(std::max<ssize_t>(0, ::read(STDIN_FILENO, typed_.data(), typed_.size())));
    takes_input_ = !typed_.empty();
  }
  if (!typed_.empty())
    typed_.erase(0, std::max<ssize_t>(0, ::write(master_.get(), typed_.data(), typed_.size())));
}

void TerminalRelay::drain() {
  // Bounded, since a background job may never stop writing.
  for (int chunks = 0; chunks < 64 && carry_output(); ++chunks) {
  }
  std::ignore = write_all(output_.get(), mask_.release(has_hung_up_ ? SIZE_MAX : StreamMask::kComparedStart));
}

}  // namespace gatesh
