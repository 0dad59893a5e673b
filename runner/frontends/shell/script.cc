#include "runner/frontends/shell/script.h"

#include <sys/mman.h>

#include <charconv>

#include "base/files.h"
#include "base/paths.h"

namespace gatesh {
namespace {

constexpr size_t kMaxScriptBytes = 64 * kMebibyte;

Result<Script> read_stream(int fd) {
  Script script{.copy = UniqueFd{::memfd_create("script", MFD_CLOEXEC)}, .copy_number = fd};
  auto text = read_all(fd, kMaxScriptBytes);
  if (!text) return Error{.cause = "cannot read the script: " + text.error().cause};
  script.text = *std::move(text);
  TRY(write_all(script.copy.get(), script.text));
  ::lseek(script.copy.get(), 0, SEEK_SET);
  return script;
}

std::optional<int> descriptor_named(std::string_view path) {
  if (path == "/dev/stdin") return STDIN_FILENO;
  const std::string_view name = file_name(path);
  int number = 0;
  if (!is_one_of(parent_path(path), {"/dev/fd", "/proc/self/fd"}) ||
      std::from_chars(name.begin(), name.end(), number).ptr != name.end())
    return std::nullopt;
  return number;
}

Result<Script> read_script_file(const std::string& name, const Situation& situation) {
  if (const auto fd = descriptor_named(name)) return read_stream(*fd);
  const Walls& walls = situation.walls;
  const std::string path = absolute_path(situation.folder, name);
  Script script;
  std::string source = real_path(path);
  if (!entry_info(path) && walls.is_private(path)) {
    source = walls.outside_path(path);
    if (real_path(source) != source) return Error{.cause = name + " is a link that a sandboxed command made"};
  } else if (!is_within_any(path, walls.write) && !is_within_any(path, walls.read)) {
    script.outside_file = path;
  }
  // Bash would print the lines of whatever it is given, as commands that it cannot find.
  if (is_within_any(source, walls.hidden) && source != walls.outside_path(path))
    return Error{.cause = name + " is hidden from commands"};
  auto text = read_file(source, kMaxScriptBytes);
  if (!text) return text.error().code == ENOENT ? system_error(name, ENOENT) : text.error();
  script.text = *std::move(text);
  return script;
}

ShellCall call_of(const ShellInvocation& invocation) {
  ShellCall call{.options = invocation.flags,
                 .is_script_file = invocation.source == ShellInvocation::Source::file &&
                                   !descriptor_named(invocation.operands.front()),
                 .is_live = invocation.is_live()};
  if (!invocation.overrides.mode.empty()) call.options.push_back("--mode=" + invocation.overrides.mode);
  for (const std::string& intent : invocation.intents) call.options.push_back("--intent=" + intent);
  return call;
}

}  // namespace

Result<Script> read_script(const ShellInvocation& invocation, Context& context) {
  Situation& situation = context.situation;
  situation.intents.insert(situation.intents.end(), invocation.intents.begin(), invocation.intents.end());
  situation.arguments = invocation.operands;
  context.call = call_of(invocation);
  switch (invocation.source) {
    case ShellInvocation::Source::file: return read_script_file(invocation.operands.front(), situation);
    case ShellInvocation::Source::standard_input:
      situation.arguments.insert(situation.arguments.begin(), "bash");
      return read_stream(STDIN_FILENO);
    case ShellInvocation::Source::typed:
    case ShellInvocation::Source::open_pipe: return Script{};
    case ShellInvocation::Source::text: break;
  }
  situation.arguments.erase(situation.arguments.begin());
  if (situation.arguments.empty()) situation.arguments = {"bash"};
  return Script{.text = invocation.unwrapped ? invocation.unwrapped->command : invocation.operands.front()};
}

}  // namespace gatesh
