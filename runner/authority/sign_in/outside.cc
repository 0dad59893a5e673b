#include "runner/authority/sign_in/outside.h"

#include <poll.h>

#include <climits>
#include <thread>

#include "base/paths.h"
#include "base/process.h"
#include "base/word_list.h"
#include "runner/authority/sign_in/configured.h"

namespace gatesh::sign_in {
namespace {

Result<std::string> find_outside(const std::string& name, const Person& person) {
  const std::string_view folders = name.starts_with('/') ? parent_path(name) : person.variable("PATH");
  if (auto found = find_trusted_program(file_name(name), folders, person.walls)) return *std::move(found);
  return Error{.cause = name + " is not installed outside the workspace"};
}

std::string without_writable_folders(std::string_view list, const Walls& walls) {
  Strings kept;
  for (const std::string_view folder : split(list, ':'))
    if (folder.starts_with('/') && !names_writable_place(folder, walls)) kept.emplace_back(folder);
  return join(kept, ":");
}

// False once `stop` is readable and the descriptor is not ready.
bool await_ready(int fd, short events, int stop) {
  std::array<pollfd, 2> watched{{{fd, events}, {stop, POLLIN}}};
  return ::poll(watched.data(), watched.size(), -1) > 0 && watched[0].revents != 0;
}

// Until the input ends, or it runs dry after `no_more_input`, or the output stays full after `no_more_room`.
uint64_t copy_stream(int from, int to, int no_more_input, int no_more_room) {
  std::array<char, PIPE_BUF> chunk;  // as much as a pipe with room takes without waiting
  uint64_t total = 0;
  while (await_ready(from, POLLIN, no_more_input)) {
    const ssize_t count = ::read(from, chunk.data(), chunk.size());
    if (count <= 0 || !await_ready(to, POLLOUT, no_more_room) ||
        !write_all(to, {chunk.data(), static_cast<size_t>(count)}))
      break;
    total += count;
  }
  return total;
}

}  // namespace

Environment persons_environment(const Person& person) {
  Environment environment = person.environment;
  environment.entries.insert(environment.entries.end(), person.withheld.entries.begin(),
                             person.withheld.entries.end());
  // The withheld ones among git's numbered settings lie just past the count.
  for (std::string count{environment.get("GIT_CONFIG_COUNT")};
       person.withheld.find("GIT_CONFIG_KEY_" + count);) {
    count = std::to_string(std::strtoul(count.c_str(), nullptr, 10) + 1);
    environment.set("GIT_CONFIG_COUNT", count);
  }
  for (std::string& entry : environment.entries)
    if (const std::string_view name = variable_name(entry); name.ends_with("PATH"))
      entry = concat(name, '=', without_writable_folders(variable_value(entry), person.walls));
  // git's numbered settings allow no gap, and those that name a program are checked before they are used.
  std::erase_if(environment.entries, [&person](const std::string& entry) {
    return !WordList{"HOME SSH_AUTH_SOCK GIT_CONFIG_KEY_* GIT_CONFIG_VALUE_*"}.matches(
               variable_name(entry)) &&
           (entry.ends_with("PATH=") || names_writable_place(variable_value(entry), person.walls));
  });
  const std::string folders{environment.get("PATH")};
  environment.set("PATH", folders.empty() ? "/usr/bin" : folders + ":/usr/bin");
  environment.set("GIT_TERMINAL_PROMPT", "0");
  return environment;
}

Result<std::string> ask_outside(const Strings& words, const Person& person, std::string input,
                                std::chrono::seconds patience) {
  TRY_ASSIGN(const std::string program, find_outside(words.front(), person));
  TRY_ASSIGN(HelperOutput output, run_helper({.program = program,
                                              .arguments = {words.begin() + 1, words.end()},
                                              .environment = persons_environment(person),
                                              .input = std::move(input),
                                              .time_limit = patience}));
  if (output.status != 0) return Error{.cause = concat('`', words.front(), "` failed outside the sandbox")};
  return std::move(output.text);
}

Result<int> run_outside(const Strings& words, const Person& person, const std::array<UniqueFd, 3>& streams,
                        int watched, Traffic& traffic) {
  std::array<UniqueFd, 3> theirs;
  std::array<UniqueFd, 3> ours;
  for (size_t number = 0; number < streams.size(); ++number) {
    std::array<int, 2> ends{};
    TRY(checked(::pipe2(ends.data(), O_CLOEXEC), "pipe"));
    theirs[number] = UniqueFd{ends[number == STDIN_FILENO ? 0 : 1]};
    ours[number] = UniqueFd{ends[number == STDIN_FILENO ? 1 : 0]};
  }
  TRY_ASSIGN(const std::string program, find_outside(words.front(), person));
  TRY_ASSIGN(Helper helper, Helper::start({.program = program,
                                           .name = words.front(),
                                           .arguments = {words.begin() + 1, words.end()},
                                           .environment = persons_environment(person),
                                           .descriptors = {theirs[0].get(), theirs[1].get(), theirs[2].get()},
                                           .leads_session = true}));
  theirs = {};
  const int ended = helper.end_notice();
  {
    const std::jthread input{[&] {
      traffic.sent = copy_stream(streams[0].get(), ours[0].get(), ended, ended);
      ours[0].reset();
    }};
    const std::jthread output{[&] {
      traffic.received = copy_stream(ours[1].get(), streams[1].get(), ended, watched);
      ours[1].reset();
    }};
    const std::jthread errors{[&] { copy_stream(ours[2].get(), streams[2].get(), ended, watched); }};
    if (!await_ready(ended, POLLIN, watched)) helper.kill();
  }
  return helper.wait();
}

}  // namespace gatesh::sign_in
