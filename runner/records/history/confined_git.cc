#include "runner/records/history/confined_git.h"

#include <linux/filter.h>
#include <linux/seccomp.h>
#include <sys/prctl.h>
#include <sys/syscall.h>

#include <array>
#include <future>

#include "base/paths.h"
#include "sandbox/kernel/landlock.h"

namespace gatesh::undo {
namespace {

// For the calling thread, and what it starts.
Status confine_thread(Strings writable) {
  std::array<sock_filter, 5> no_sockets{{BPF_STMT(BPF_LD | BPF_W | BPF_ABS, offsetof(seccomp_data, nr)),
                                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_socket, 1, 0),
                                         BPF_JUMP(BPF_JMP | BPF_JEQ | BPF_K, SYS_io_uring_setup, 0, 1),
                                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ERRNO | EACCES),
                                         BPF_STMT(BPF_RET | BPF_K, SECCOMP_RET_ALLOW)}};
  const sock_fprog filter{no_sockets.size(), no_sockets.data()};
  TRY(checked(::prctl(PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0), "no_new_privs"));
  TRY(checked(::prctl(PR_SET_SECCOMP, SECCOMP_MODE_FILTER, &filter), "seccomp"));
  if (sandbox::landlock_version() < sandbox::kOldestUsableLandlock)
    return Error{.cause = "git cannot be confined on a kernel without Landlock"};
  writable.emplace_back("/dev/null");
  return sandbox::enter_landlock_domain({.write = std::move(writable)});
}

// A linked worktree shares most of its refs. Its `commondir` file is not asked, since a command can write
// that.
std::string shared_folder_of(const std::string& git_folder) {
  const std::string_view above = parent_path(git_folder);
  return file_name(above) == "worktrees" && file_name(git_folder) != ".git" ? std::string{parent_path(above)}
                                                                            : git_folder;
}

}  // namespace

ConfinedGit::ConfinedGit(std::string program, std::string git_folder, const Store& store,
                         std::chrono::seconds patience)
    : program_{std::move(program)},
      folder_{std::move(git_folder)},
      scratch_{concat(store.folder, "/git-", ::gettid())},
      patience_{patience} {}

ConfinedGit::ConfinedGit(const Context& context)
    : ConfinedGit{
          find_trusted_program("git", context.situation.environment.get("PATH"), context.situation.walls)
              .value_or(""),
          context.places.git->own, Store{context.places.state}, std::chrono::seconds{3}} {}

ConfinedGit::~ConfinedGit() { (void)remove_tree(scratch_); }

Result<std::string> ConfinedGit::run(const Strings& arguments, std::string input, const std::string& index,
                                     bool may_write) const {
  if (program_.empty()) return Error{.cause = "git is not installed"};
  HelperCall call{.program = program_,
                  .arguments = {"-c", "core.hooksPath=/dev/null", "-c", "core.fsmonitor=", "-c",
                                "protocol.allow=never", "-c", "core.sparseCheckout=false"},
                  .folder = scratch_ + "/empty",
                  .input = std::move(input),
                  .time_limit = patience_,
                  .output_limit = 1024 * kMebibyte};
  TRY(make_folders(call.folder));
  call.arguments.insert(call.arguments.end(), arguments.begin(), arguments.end());
  call.environment.entries = {"GIT_DIR=" + folder_,         "GIT_WORK_TREE=" + call.folder,
                              "GIT_CONFIG_NOSYSTEM=1",      "GIT_CONFIG_GLOBAL=/dev/null",
                              "GIT_NO_LAZY_FETCH=1",        "GIT_COMMITTER_NAME=gatesh undo",
                              "GIT_COMMITTER_EMAIL=gatesh", "PATH=/nonexistent"};
  if (!index.empty()) call.environment.set("GIT_INDEX_FILE", index);
  TRY_ASSIGN(HelperOutput output,
             std::async(std::launch::async, [&]() -> Result<HelperOutput> {
               TRY(confine_thread(may_write ? Strings{shared_folder_of(folder_)} : Strings{}));
               return run_helper(call);
             }).get());
  if (output.status == 0) return std::move(output.text);
  return Error{.cause = concat("`git ", arguments.front(), "` ended with ", output.status)};
}

Result<std::string> ConfinedGit::change(const Strings& arguments, std::string input) const {
  return run(arguments, std::move(input), "", true);
}

Result<std::string> ConfinedGit::ask(const Strings& arguments, std::string input) const {
  return run(arguments, std::move(input), "", false);
}

Result<IndexEntries> ConfinedGit::read_index(
    const std::function<Status(int file, const std::string& name)>& fill) const {
  IndexEntries entries;
  const std::string copy = scratch_ + "/index";
  TRY(make_folders(scratch_));
  TRY_ASSIGN(const UniqueFd file, open_file(copy, O_RDWR | O_CREAT | O_TRUNC));
  TRY(fill(file.get(), folder_ + "/index"));
  TRY_ASSIGN(const std::string listing, run({"ls-files", "--stage", "-z"}, "", copy, false));
  for (const std::string_view line : split(listing, '\0'))
    entries[std::string{line.substr(line.find('\t') + 1)}].emplace_back(line);
  return entries;
}

Strings find_committed_words(const Strings& words, const Context& context) {
  if (!context.places.git || words.empty()) return {};
  const ConfinedGit git{context};
  const std::string hits = git.ask({"grep", "--no-color", "--no-line-number", "--no-column",
                                    "--no-recurse-submodules", "-IFowh", "-f", "-", "HEAD"},
                                   join(words, "\n") + '\n')
                               .value_or("");
  Strings found;
  for (const std::string_view hit : split(hits, '\n')) add_once(found, hit);
  return found;
}

}  // namespace gatesh::undo
