#include "runner/supervisor/masked_output.h"

#include <poll.h>
#include <sys/ioctl.h>

#include <array>
#include <atomic>
#include <condition_variable>
#include <mutex>
#include <thread>

#include "base/files.h"
#include "base/gate/zones.h"
#include "base/paths.h"
#include "base/secrets/stream_mask.h"

namespace gatesh {
namespace {

constexpr size_t kUsualPipeBytes = 64 << 10;
constexpr size_t kWidePipeBytes = 512 << 10;

void add_secrets_at(const std::string& path, int levels_left, KnownSecrets& known) {
  if (const auto text = read_file(path, kMebibyte)) add_secrets_of_text(*text, known);
  for (const std::string& name : levels_left > 0 ? list_folder(path).value_or({}) : Strings{})
    add_secrets_at(join_path(path, name), levels_left - 1, known);
}

// `files_read` keeps a file from being read for each program that gets it.
KnownSecrets granted_secrets(const Grant& grant, const Walls& walls, Strings& files_read) {
  Strings paths = grant.load;
  for (const SignIn& one : grant.sign_ins) paths.insert(paths.end(), one.files.begin(), one.files.end());
  for (const std::string& path : grant.read)
    if (zones::is_credential_path(path, walls)) paths.push_back(path);
  KnownSecrets known;
  for (const std::string& path : paths) {
    if (has(files_read, path)) continue;
    files_read.push_back(path);
    add_secrets_at(path, 1, known);
  }
  return known;
}

}  // namespace

// One pipe, and the caller's stream that it is emptied into. A slow reader holds up only its own thread.
class MaskedOutput::Relay {
 public:
  Relay(UniqueFd pipe, UniqueFd stream, const KnownSecrets& secrets, uint64_t room)
      : pipe_{std::move(pipe)}, stream_{std::move(stream)}, mask_{secrets}, room_{room} {}

  // Until the last writer or the reader has gone.
  void run() {
    std::unique_lock lock{mutex_};
    while (pipe_) {
      // The reader's leaving is passed on at once, as a command such as `tail -f` expects.
      std::array<pollfd, 2> watched{{{pipe_.get(), POLLIN}, {stream_.get(), 0}}};
      lock.unlock();
      progress_.notify_all();
      ::poll(watched.data(), watched.size(), -1);
      lock.lock();
      if (!watched[1].revents && carry(lock)) continue;
      pipe_.reset();
      stream_.reset();
    }
    progress_.notify_all();
  }

  void catch_up(const std::function<bool()>& keep_waiting) {
    std::unique_lock lock{mutex_};
    int waiting = 0;
    ::ioctl(pipe_.get(), FIONREAD, &waiting);
    const uint64_t goal = taken_ + waiting;
    const auto is_done = [&] {
      // With no writer left, the thread is about to let go of what it holds back.
      pollfd writers{pipe_.get(), POLLIN};
      const bool has_news = pipe_ && ::poll(&writers, 1, 0) > 0;
      return !pipe_ ||
             (!(writers.revents & POLLHUP) && (passed_ >= goal || (passed_ == taken_ && !has_news)));
    };
    while (!progress_.wait_for(lock, std::chrono::milliseconds{20}, is_done))
      if (!keep_waiting()) return;
    // A background job keeps the pipe open. A few letters held back are far likelier the command's last.
    if (pollfd room{stream_.get(), POLLOUT}; pipe_ && passed_ == taken_ && ::poll(&room, 1, 0) > 0)
      write_out(mask_.release(StreamMask::kComparedStart));
  }

  void add(const KnownSecrets& secrets) {
    const std::scoped_lock lock{mutex_};
    news_.insert(news_.end(), secrets.begin(), secrets.end());
  }

  [[nodiscard]] bool has_masked() const { return has_masked_; }

 private:
  bool carry(std::unique_lock<std::mutex>& lock) {
    if (!chunk_) chunk_ = std::make_unique_for_overwrite<char[]>(chunk_size_);
    const ssize_t count = ::read(pipe_.get(), chunk_.get(), chunk_size_);
    if (count < 0 && errno == EAGAIN) return true;
    if (!news_.empty()) mask_.add(std::exchange(news_, {}));
    // While `passed_` lags, the mask and the stream are this thread's alone. The pipe's end counts as a byte.
    taken_ += std::max<ssize_t>(count, 1);
    lock.unlock();
    const bool is_written =
        write_out(count > 0 ? mask_.pass({chunk_.get(), static_cast<size_t>(count)}) : mask_.release());
    lock.lock();
    passed_ = taken_;
    // Wide pipes are rationed, so only a flood gets one.
    if (passed_ > kWidePipeBytes && chunk_size_ < kWidePipeBytes) {
      ::fcntl(pipe_.get(), F_SETPIPE_SZ, kWidePipeBytes);
      chunk_size_ = kWidePipeBytes;
      chunk_.reset();
    }
    return is_written && count > 0;
  }

  bool write_out(std::string_view bytes) {
    has_masked_ = mask_.has_masked();
    while (!bytes.empty() && room_ > 0) {
      const ssize_t written = ::write(stream_.get(), bytes.data(), std::min<uint64_t>(bytes.size(), room_));
      // The caller may have made its stream non-blocking.
      if (pollfd room{stream_.get(), POLLOUT}; written < 0 && errno == EAGAIN && ::poll(&room, 1, -1) > 0)
        continue;
      if (written < 0) return false;
      bytes.remove_prefix(written);
      room_ -= written;
    }
    return bytes.empty();
  }

  std::mutex mutex_;
  std::condition_variable progress_;
  UniqueFd pipe_;
  UniqueFd stream_;
  StreamMask mask_;
  uint64_t room_;
  uint64_t taken_ = 0;  // from the pipe
  uint64_t passed_ = 0;
  KnownSecrets news_;
  size_t chunk_size_ = kUsualPipeBytes;
  std::unique_ptr<char[]> chunk_;
  std::atomic<bool> has_masked_ = false;
};

Status MaskedOutput::interpose(const Grant& grant, const std::vector<int>& numbers,
                               std::span<UniqueFd> streams) {
  if (!context_.situation.masking.is_on) return {};
  KnownSecrets secrets = granted_secrets(grant, context_.situation.walls, files_read_);
  secrets.insert(secrets.end(), context_.secrets.masked.begin(), context_.secrets.masked.end());
  std::optional<std::pair<dev_t, ino_t>> last_place;
  int last_pipe = -1;
  for (size_t index = 0; index < streams.size() && !secrets.empty(); ++index) {
    const bool is_output = numbers.at(index) == STDOUT_FILENO || numbers.at(index) == STDERR_FILENO;
    const auto info = is_output ? entry_info("", streams[index].get()) : std::nullopt;
    if (!info || S_ISCHR(info->st_mode)) continue;
    const std::pair place{info->st_dev, info->st_ino};
    if (std::exchange(last_place, place) == place) {
      TRY(checked(::dup3(last_pipe, streams[index].get(), O_CLOEXEC), "dup"));
      continue;
    }
    std::array<int, 2> ends{};
    TRY(checked(::pipe2(ends.data(), O_CLOEXEC), "pipe"));
    last_pipe = ends[1];
    // A command can open its pipe for reading too, and take what poll has promised us.
    ::fcntl(ends[0], F_SETFL, O_NONBLOCK);
    const auto room = S_ISREG(info->st_mode) ? context_.config.limits.file_size : std::nullopt;
    relays_.push_back(std::make_shared<Relay>(UniqueFd{ends[0]},
                                              std::exchange(streams[index], UniqueFd{ends[1]}), secrets,
                                              room.value_or(UINT64_MAX)));
  }
  return {};
}

void MaskedOutput::begin() {
  for (const std::shared_ptr<Relay>& relay : relays_) std::thread{[relay] { relay->run(); }}.detach();
}

void MaskedOutput::add_secrets_of(const Grant& grant) {
  if (relays_.empty() || grant.sign_ins.empty()) return;
  const KnownSecrets secrets = granted_secrets(grant, context_.situation.walls, files_read_);
  for (const std::shared_ptr<Relay>& relay : relays_) relay->add(secrets);
}

void MaskedOutput::catch_up(const std::function<bool()>& keep_waiting) {
  for (const std::shared_ptr<Relay>& relay : relays_) relay->catch_up(keep_waiting);
}

bool MaskedOutput::has_masked() const { return std::ranges::any_of(relays_, &Relay::has_masked); }

}  // namespace gatesh
