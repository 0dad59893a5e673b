#include "sandbox/watch/tracee.h"

#include <sys/uio.h>

#include <climits>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/kernel/descriptors.h"
#include "sandbox/kernel/mounts.h"
#include "sandbox/watch/deep_folder.h"

namespace gatesh::sandbox {
namespace {

Error call_error(int code) { return Error{.code = code}; }

// What follows /proc/self/ or /proc/thread-self/, which mean something else to the supervisor.
std::optional<std::string_view> own_proc_entry(std::string_view path) {
  for (const std::string_view own : {"/proc/self", "/proc/thread-self"})
    if (is_within(path, own)) return relative_to(path, own);
  return std::nullopt;
}

}  // namespace

Result<std::string> Tracee::read_bytes(uint64_t address, size_t count) const {
  std::string bytes(count, '\0');
  const iovec ours{bytes.data(), count};
  const iovec theirs{reinterpret_cast<void*>(address), count};  // NOLINT(performance-no-int-to-ptr)
  if (::process_vm_readv(thread_, &ours, 1, &theirs, 1, 0) != static_cast<ssize_t>(count))
    return call_error(EFAULT);
  return bytes;
}

Result<std::string> Tracee::read_text(uint64_t address, size_t limit) const {
  // Never across a page boundary, since the next page may not exist. Most texts fit the first read.
  constexpr size_t kPage = 4096;
  std::string text;
  while (text.size() < limit) {
    const uint64_t next = address + text.size();
    TRY_ASSIGN(const std::string piece,
               read_bytes(next, std::min(kPage - next % kPage, text.empty() ? 256 : kPage)));
    const size_t end = piece.find('\0');
    text.append(piece, 0, end);
    if (end != std::string::npos) return text;
  }
  return call_error(ENAMETOOLONG);
}

Status Tracee::confirm() const {
  return !listener_ || listener_->is_waiting(*call_) ? Status{} : call_error(ESRCH);
}

Result<UniqueFd> Tracee::borrow(int descriptor) const {
  TRY_ASSIGN(UniqueFd copy, borrow_descriptor(thread_, descriptor));
  TRY(confirm());
  return copy;
}

bool Tracee::write(int descriptor, std::string_view text) const {
  const auto stream = borrow_stream(thread_, descriptor);
  return stream && confirm() && write_at_once(stream->get(), text);
}

Status Tracee::write_bytes(uint64_t address, std::string_view bytes) const {
  // Unlike a pid, this stays with the one process.
  TRY_ASSIGN(const UniqueFd memory, open_file(proc_path("mem"), O_WRONLY));
  TRY(confirm());
  const ssize_t written = ::pwrite(memory.get(), bytes.data(), bytes.size(), static_cast<off_t>(address));
  return written == std::ssize(bytes) ? Status{} : call_error(EFAULT);
}

std::string Tracee::proc_path(std::string_view name) const { return concat("/proc/", thread_, '/', name); }

std::string Tracee::program() const { return read_link(proc_path("exe")).value_or(""); }

Result<std::string> Tracee::link_in_proc(std::string_view name) const {
  auto target = read_link(proc_path(name));
  // A shielded process's /proc/PID/fd is shut even to us.
  if (!target && errno == EACCES && name.starts_with("fd/")) {
    TRY_ASSIGN(const UniqueFd copy, borrow(std::atoi(std::string{name.substr(3)}.c_str())));
    target = read_link(descriptor_path(copy.get()));
  }
  if (!target && errno == ENAMETOOLONG) return path_of_deep_folder(proc_path(name), view_root_);
  if (!target) return call_error(errno == ENOENT ? EBADF : errno);
  return *std::move(target);
}

Result<std::string> Tracee::link_at(const std::string& path) const {
  const auto own = own_proc_entry(path);
  // These numbers are the sandbox's, and only its own /proc knows them.
  if (own && own->starts_with("task/")) return link_at(concat("/proc/", own->substr(5)));
  Result<std::string> target;
  if (own) {
    target = link_in_proc(*own);
  } else {
    const auto folder =
        path.size() < PATH_MAX ? Error{} : open_within(view_root_, std::string{parent_path(path)}, O_PATH);
    auto text = folder ? read_link(std::string{file_name(path)}, folder->get())
                       : read_link(path.substr(1), view_root_);
    target = text ? Result<std::string>{*std::move(text)} : call_error(errno);
  }
  // A link in /proc that the kernel can follow but not spell must not pass for a plain file.
  if (target || (target.error().code == ENAMETOOLONG && path.starts_with("/proc/"))) return target;
  return std::string{};
}

Result<ResolvedPath> Tracee::resolve(int folder, const std::string& path, LastLink last_link) const {
  std::string root = "/";
  if (may_have_own_root_) {
    TRY_ASSIGN(root, link_in_proc("root"));
  }
  std::string start = root;
  if (!path.starts_with('/')) {
    TRY_ASSIGN(start, link_in_proc(folder == AT_FDCWD ? "cwd" : concat("fd/", folder)));
    if (!start.starts_with('/')) return ResolvedPath{};
  }
  // Most paths hold no symlink, which one call can show.
  if (!contains(path, "..")) {
    std::string plain = absolute_path("/", concat(start, '/', path));
    const bool keeps_link = last_link == LastLink::keep;
    if (keeps_link && !contains(path, "/")) return ResolvedPath{std::move(plain)};
    const auto found = open_within(view_root_, plain, O_PATH);
    if (found ? keeps_link || !S_ISLNK(entry_info("", found->get())->st_mode) : found.error().code == ENOENT)
      return ResolvedPath{std::move(plain)};
  }
  return walk(root, std::move(start), path, last_link);
}

Result<ResolvedPath> Tracee::walk(const std::string& root, std::string start, std::string rest,
                                  LastLink last_link) const {
  ResolvedPath resolved{std::move(start)};
  int links = 0;
  for (size_t begin = 0; (begin = rest.find_first_not_of('/', begin)) != std::string::npos;) {
    const size_t end = std::min(rest.find('/', begin), rest.size());
    const std::string name = rest.substr(begin, end - begin);
    const bool is_last = rest.find_first_not_of('/', end) == std::string::npos;
    begin = end;
    if (name == ".." && resolved.path != root)
      resolved.path = resolved.path == "/proc/thread-self" ? "/proc/self/task" : parent_path(resolved.path);
    if (name == "." || name == "..") continue;

    std::string next = join_path(resolved.path, name);
    const auto own = own_proc_entry(next);
    const auto target = !is_last || last_link == LastLink::follow ? link_at(next) : std::string{};
    if (!target) return target.error();
    if (target->empty()) {
      resolved.path = std::move(next);
      continue;
    }
    if (++links > 40) return call_error(ELOOP);
    // The links under /proc/PID jump to a file, and their text is its path from the view's root.
    const bool jumps = next.starts_with("/proc/") && parent_path(next) != "/proc";
    if (jumps && !target->starts_with('/')) return ResolvedPath{};
    if (jumps && is_last) {
      const bool is_descriptor = own && own->starts_with("fd/");
      return ResolvedPath{*target, is_descriptor ? std::stoi(name) : -1};
    }
    if (target->starts_with('/')) resolved.path = jumps ? "/" : root;
    rest = *target + rest.substr(end);
    begin = 0;
  }
  return resolved;
}

}  // namespace gatesh::sandbox
