#include "sandbox/watch/exec_call.h"

#include <climits>
#include <cstring>
#include <map>

#include "base/files.h"
#include "sandbox/kernel/processes.h"

namespace gatesh::sandbox {
namespace {

// The strings of one exec lie close together, so each page is fetched once.
class StringListReader {
 public:
  StringListReader(const Tracee& tracee, size_t pointer_size)
      : tracee_{tracee}, pointer_size_{pointer_size} {}

  Result<Strings> read(uint64_t address) {
    Strings strings;
    for (; address != 0; address += pointer_size_) {
      std::string bytes;
      while (bytes.size() < pointer_size_) {
        TRY_ASSIGN(const std::string_view more, rest_of_page(address + bytes.size()));
        bytes += more.substr(0, pointer_size_ - bytes.size());
      }
      uint64_t pointer = 0;
      std::memcpy(&pointer, bytes.data(), pointer_size_);
      if (pointer == 0) break;
      TRY(read_string(pointer, strings.emplace_back()));
    }
    return strings;
  }

 private:
  static constexpr size_t kPage = 4096;
  static constexpr size_t kMaxBytes = 16 * kMebibyte;  // more than the kernel would take

  Status read_string(uint64_t address, std::string& text) {
    for (;;) {
      TRY_ASSIGN(const std::string_view more, rest_of_page(address + text.size()));
      const std::string_view piece = more.substr(0, more.find('\0'));
      text += piece;
      total_ += piece.size() + pointer_size_;
      if (total_ > kMaxBytes) return Error{.code = E2BIG};
      if (piece.size() < more.size()) return {};
    }
  }

  Result<std::string_view> rest_of_page(uint64_t address) {
    std::string& page = pages_[address / kPage];
    if (page.empty()) {
      TRY_ASSIGN(page, tracee_.read_bytes(address - address % kPage, kPage));
    }
    return std::string_view{page}.substr(address % kPage);
  }

  const Tracee& tracee_;
  size_t pointer_size_;
  size_t total_ = 0;
  std::map<uint64_t, std::string> pages_;
};

size_t path_argument(const Notification& notification) {
  return notification.call == WatchedCall::execveat ? 1 : 0;
}

}  // namespace

Result<ExecTarget> read_exec_target(const Notification& notification, const Tracee& tracee) {
  const size_t first = path_argument(notification);
  TRY_ASSIGN(std::string path, tracee.read_text(notification.arguments[first], PATH_MAX));
  return ExecTarget{first == 0 ? AT_FDCWD : static_cast<int>(notification.arguments[0]), std::move(path)};
}

Result<ExecDetails> read_exec_details(const Notification& notification, const Tracee& tracee) {
  const size_t first = path_argument(notification);
  StringListReader reader{tracee, notification.is_32_bit ? sizeof(uint32_t) : sizeof(uint64_t)};
  ExecDetails details{.folder = read_link(tracee.proc_path("cwd")).value_or("/")};
  TRY_ASSIGN(details.arguments, reader.read(notification.arguments[first + 1]));
  TRY_ASSIGN(details.environment.entries, reader.read(notification.arguments[first + 2]));
  return details;
}

bool is_fork_of(const Tracee& tracee, pid_t ancestor) {
  constexpr unsigned long kForkedWithoutExec = 0x40;  // PF_FORKNOEXEC
  for (pid_t process = tracee.thread(); process != ancestor;
       process = static_cast<pid_t>(stat_field(process, StatField::parent)))
    if (!(stat_field(process, StatField::flags) & kForkedWithoutExec)) return false;
  return true;
}

}  // namespace gatesh::sandbox
