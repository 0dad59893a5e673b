// Carries bytes between the caller's terminal and the command's private one, so that the command never
// holds a descriptor through which it could type into the caller's.
#pragma once

#include <poll.h>
#include <termios.h>

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "base/fd.h"
#include "base/secrets/stream_mask.h"

namespace gatesh {

class TerminalRelay {
 public:
  // `streams` are those of the standard three that are terminals; not empty.
  TerminalRelay(UniqueFd master, const std::vector<int>& streams, const KnownSecrets& secrets);
  TerminalRelay(const TerminalRelay&) = delete;
  ~TerminalRelay() { release(); }

  // Puts the caller's terminal in raw mode, if we are in its foreground: the private one does the editing,
  // and turns Ctrl-C into a signal.
  void claim();
  void release();
  void copy_window_size() const;

  [[nodiscard]] std::array<pollfd, 2> wanted() const;
  void carry(const std::array<pollfd, 2>& ready);
  // Passes on what the command wrote before it ended or stopped.
  void drain();
  [[nodiscard]] bool has_masked() const { return mask_.has_masked(); }

 private:
  void take_typed_lines(char end_of_file);
  bool carry_output();

  UniqueFd master_;
  UniqueFd output_;
  StreamMask mask_;
  bool takes_input_ = false;
  bool has_hung_up_ = false;
  std::optional<termios> callers_modes_;
  std::string typed_;
};

}  // namespace gatesh
