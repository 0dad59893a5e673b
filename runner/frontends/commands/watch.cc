// `gatesh watch`: commands and verdicts as they come, and the questions that wait.
#include <poll.h>
#include <sys/ioctl.h>
#include <sys/signalfd.h>
#include <termios.h>

#include <array>
#include <csignal>

#include "base/files.h"
#include "base/process.h"
#include "runner/frontends/commands/commands.h"
#include "runner/frontends/commands/watch_screen.h"
#include "runner/frontends/shell/held_signals.h"
#include "runner/records/approvals/block_list.h"
#include "runner/records/audit/log.h"
#include "runner/records/audit/reader.h"

namespace gatesh {
namespace {

using approvals::Answer;
using approvals::Block;
using approvals::BlockList;

// The terminal's other screen, with keys read one at a time, for as long as this lasts.
class FullScreen {
 public:
  FullScreen() { enter(); }
  FullScreen(const FullScreen&) = delete;
  ~FullScreen() { leave(); }

  void enter() {
    ::tcgetattr(STDIN_FILENO, &before_);
    termios modes = before_;
    modes.c_lflag &= ~(ICANON | ECHO);
    modes.c_cc[VMIN] = 1;
    modes.c_cc[VTIME] = 0;
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &modes);
    (void)write_all(STDOUT_FILENO, "\x1b[?1049h\x1b[?25l\x1b[?7l");
  }
  void leave() const {
    (void)write_all(STDOUT_FILENO, "\x1b[?7h\x1b[?25h\x1b[?1049l");
    ::tcsetattr(STDIN_FILENO, TCSAFLUSH, &before_);
  }

 private:
  termios before_{};
};

class Watcher {
 public:
  // With no workspace, all of them.
  explicit Watcher(Places places)
      : places_{std::move(places)},
        log_{audit_log_path(places_.state), {.workspace = places_.workspace}},
        screen_{places_.workspace.empty() ? "every workspace" : places_.workspace} {}

  Status run() {
    constexpr int kMillisecondsBetweenLooks = 150;
    constexpr size_t kRecordsAtFirst = 100;
    TRY(log_.keep_last(kRecordsAtFirst));
    TRY_ASSIGN(const HeldSignals signals, HeldSignals::hold());
    FullScreen full_screen;
    for (;;) {
      TRY(take_news());
      TRY(draw());
      std::array<pollfd, 2> watched{{{STDIN_FILENO, POLLIN}, {signals.fd(), POLLIN}}};
      ::poll(watched.data(), watched.size(), kMillisecondsBetweenLooks);
      if (watched[1].revents && !hear_signal(signals.fd())) return {};
      if (watched[0].revents && !hear_key()) return {};
      if (!std::exchange(wants_run_, false)) continue;
      full_screen.leave();
      if (!run_question(signals.fd())) return {};
      full_screen.enter();
    }
  }

 private:
  Status take_news() {
    constexpr int64_t kMillisecondsBetweenReads = 1000;
    for (;; next_read_ = 0) {
      TRY_ASSIGN(auto entry, log_.next());
      if (!entry) break;
      screen_.add(std::move(entry->record));
    }
    // A question nearly always comes with a line in the log, but another terminal's answer does not.
    if (milliseconds_now() < next_read_) return {};
    next_read_ = milliseconds_now() + kMillisecondsBetweenReads;
    std::vector<Block> questions;
    if (places_.workspace.empty()) {
      for (BlockList& list : BlockList::read_all(places_.state))
        std::ranges::move(list.blocks, std::back_inserter(questions));
    } else {
      TRY_ASSIGN(BlockList list, BlockList::read(places_.project_state()));
      questions = std::move(list.blocks);
    }
    std::erase_if(questions, [this](const Block& block) {
      return block.state != Block::State::waiting || (block.last < oldest_ && !block.can_wait());
    });
    std::ranges::stable_sort(questions, {}, &Block::first);
    screen_.set_questions(std::move(questions));
    return {};
  }

  Status draw() {
    winsize size{};
    const bool has_size =
        ::ioctl(STDOUT_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_row > 0 && size.ws_col > 0;
    const Strings lines = screen_.draw(has_size ? approvals::WatchScreen::Size{size.ws_row, size.ws_col}
                                                : approvals::WatchScreen::Size{});
    std::string changes;
    for (size_t row = 0; row < lines.size(); ++row)
      if (row >= drawn_.size() || lines[row] != drawn_[row])
        changes += concat("\x1b[", row + 1, "H\x1b[K", lines[row]);
    drawn_ = lines;
    const std::string id = screen_.question() ? screen_.question()->id : "";
    if (const std::string before = std::exchange(drawn_id_, id); before != id && !id.empty()) {
      if (!before.empty()) pause_answers();
      // A key that was pressed before the question appeared is no answer to it.
      ::tcflush(STDIN_FILENO, TCIFLUSH);
      if (screen_.question()->last > std::exchange(rung_, std::max(rung_, screen_.question()->last)))
        changes += '\a';
    }
    return write_all(STDOUT_FILENO, changes);
  }

  // A key that is held down, or meant for the last question, must not answer the one that took its place.
  void pause_answers() {
    constexpr int64_t kMillisecondsToLook = 700;
    paused_until_ = milliseconds_now() + kMillisecondsToLook;
  }

  // These three return false when it is time to end.
  // `gatesh approve --run` shows what is at stake, and asks. Until Enter, Ctrl-C is meant for that.
  bool run_question(int signals) {
    const Block& block = *screen_.question();
    HelperStart start{.program = "/proc/self/exe",
                      .name = "gatesh",
                      .arguments = {"approve", block.id, "--run"},
                      .environment = Environment::of_this_process(),
                      .descriptors = {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}};
    if (is_folder(block.workspace))
      start.arguments.insert(start.arguments.end(), {"--workspace", block.workspace});
    Result<Helper> helper = Helper::start(start);
    const Result<int> status = helper ? helper->wait() : helper.error();
    screen_.set_message(status ? concat("`gatesh approve ", block.id, " --run` ended with ", *status, '.')
                               : status.error().text());
    next_read_ = 0;
    drawn_.clear();
    ::tcflush(STDIN_FILENO, TCIFLUSH);
    if (!write_all(STDOUT_FILENO, "\nPress Enter to go back. ")) return false;
    for (;;) {
      std::array<pollfd, 2> watched{{{STDIN_FILENO, POLLIN}, {signals, POLLIN}}};
      ::poll(watched.data(), watched.size(), -1);
      if (watched[0].revents) return true;
      signalfd_siginfo caught{};
      if (::read(signals, &caught, sizeof caught) != sizeof caught || caught.ssi_signo == SIGTERM ||
          caught.ssi_signo == SIGHUP)
        return false;
    }
  }

  bool hear_signal(int signals) {
    signalfd_siginfo caught{};
    drawn_.clear();
    return ::read(signals, &caught, sizeof caught) == sizeof caught &&
           has(std::array{SIGWINCH, SIGCONT, SIGTSTP}, static_cast<int>(caught.ssi_signo));
  }

  bool hear_key() {
    std::array<char, 4096> chunk;
    const ssize_t count = ::read(STDIN_FILENO, chunk.data(), chunk.size());
    const std::string_view typed{chunk.data(), static_cast<size_t>(std::max<ssize_t>(count, 0))};
    if (typed.empty() || is_one_of(trim(typed), {"q", "Q", "\x04"})) return false;
    wants_run_ = screen_.question() && to_lower(trim(typed)) == "r";
    const auto given = screen_.press(typed);
    if (given && milliseconds_now() < paused_until_) {
      screen_.set_message("This is another question. Look at it, then press again.");
      pause_answers();
    } else if (given) {
      const auto block = answer(places_, screen_.question()->id, *given);
      screen_.set_message(!block                 ? block.error().text()
                          : *given == Answer::no ? concat("Declined ", block->id, '.')
                          : *given == Answer::once
                              ? concat("Approved ", block->id, " once. Tell the agent to try it again.")
                              : concat("Approved ", block->id, " for good."));
      next_read_ = 0;
    }
    return true;
  }

  Places places_;
  AuditReader log_;
  approvals::WatchScreen screen_;
  // Older questions have been worked around by now, unless they are queued. `gatesh denied` still lists them.
  const int64_t oldest_ = milliseconds_now() - approvals::kApprovalLastsMinutes * 60'000;
  int64_t rung_ = milliseconds_now();
  int64_t next_read_ = 0;
  int64_t paused_until_ = 0;
  bool wants_run_ = false;
  Strings drawn_;
  std::string drawn_id_;
};

Result<int> watch_terminal(const Arguments& arguments) {
  if (!::isatty(STDIN_FILENO) || !::isatty(STDOUT_FILENO))
    return Error{.cause = "watch needs a terminal", .remedy = "for a stream, use gatesh log --follow"};
  TRY_ASSIGN(Places places, find_places(arguments));
  if (arguments.has("all")) places.workspace.clear();
  TRY(Watcher{std::move(places)}.run());
  return 0;
}

constexpr Option kWatchOptions[] = {{"all", "", "every workspace"}, kWorkspaceOption, kConversationOption};

}  // namespace

constexpr Subcommand kWatchCommand{
    .name = "watch",
    .usage = "[--all]",
    .summary = "commands and verdicts as they come; one key answers a question",
    .options = kWatchOptions,
    .refusal_inside = "nothing can be watched or approved",
    .run = watch_terminal};

}  // namespace gatesh
