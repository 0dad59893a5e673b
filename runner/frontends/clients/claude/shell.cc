// What Claude Code gives its shell. Around each command that is:
//
//   source SNAPSHOT 2>/dev/null || true && TIDYING && eval 'COMMAND' < /dev/null && pwd -P >| FOLDER_FILE
//
// Neither file is in the sandbox, so both are handed over as descriptors.
#include <cerrno>
#include <climits>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "classifier/shell/parser.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/frontends/clients/claude/snapshot.h"
#include "runner/settings/context.h"

namespace gatesh::clients::claude {
namespace {

using shell::Pipeline;
using shell::Redirect;

constexpr int kSnapshotDescriptor = 61;
constexpr int kFolderDescriptor = 62;
constexpr const char* kStartUp = "# the client starts";
constexpr std::string_view kSnapshotStarted = "--- claude-code-snapshot-started ---";

Strings words_in(const Pipeline& pipeline) {
  const shell::Command* command = lone_command(pipeline);
  return command ? literal_words(*command).value_or(Strings{}) : Strings{};
}

bool is_only_silenced(const shell::Command& command) {
  return std::ranges::all_of(command.redirects, [](const Redirect& redirect) {
    const std::string target = shell::literal_text(redirect.target).value_or("");
    if (!redirect.variable.empty() || redirect.descriptor > 2) return false;
    if (redirect.kind == Redirect::Kind::duplicate_out) return target == "1";
    return (redirect.kind == Redirect::Kind::read || redirect.kind == Redirect::Kind::write) &&
           target == "/dev/null";
  });
}

using WordsTest = bool (*)(std::span<const std::string>);

// Whether it is a command whose words pass, or braces around such commands.
bool is_made_of(const Pipeline& pipeline, WordsTest passes) {
  const shell::Command* command = lone_command(pipeline);
  if (!command || !is_only_silenced(*command)) return false;
  if (const auto* group = std::get_if<shell::Group>(&command->node))
    return std::ranges::all_of(group->body, [passes](const shell::Statement& statement) {
      return !statement.background &&
             std::ranges::all_of(statement.pipelines,
                                 [passes](const Pipeline& inner) { return is_made_of(inner, passes); });
    });
  const Strings words = words_in(pipeline);
  const size_t first = !words.empty() && words[0] == "builtin";
  return words.size() > first && passes(std::span{words}.subspan(first));
}

// It takes an option, an alias or a function away, which can run nothing.
bool is_tidying(std::span<const std::string> words) {
  const std::string_view option = words.size() > 1 ? words[1] : std::string_view{};
  const auto is_plain = [](const std::string& word) {
    return word.find_first_of("[$`") == std::string::npos;
  };
  return std::ranges::all_of(words, is_plain) &&
         (is_one_of(words[0], {"true", ":", "unalias"}) || (words[0] == "shopt" && option == "-u") ||
          (words[0] == "unset" && option == "-f"));
}

// The client's repair of LD_LIBRARY_PATH. It is known only roughly, so it is left out and never run.
bool is_library_path_repair(std::span<const std::string> words) {
  return words[0] == ":" ||
         (words.size() == 2 && words[0] == "eval" && words[1].starts_with(R"(case ":${LD_LIBRARY_PATH)") &&
          words[1].ends_with("esac"));
}

// Through braces, and past what follows `&&` or `||`.
const Pipeline& first_within(const Pipeline& step) {
  const shell::Command* command = lone_command(step);
  const auto* group = command ? std::get_if<shell::Group>(&command->node) : nullptr;
  return group && group->body.size() == 1 ? first_within(group->body[0].pipelines[0]) : step;
}

// The client's stand-in for rm, which it tests and puts first on PATH. Its folder is not in the sandbox, and
// the gate judges each rm as it starts, so the step is left out and never run.
bool is_rm_guard(const Pipeline& step, const Environment& environment) {
  const Strings words = words_in(first_within(step));
  return words.size() == 4 && words[1] == "test" &&
         is_within(words[3], own_folder(environment) + "/rm-guard");
}

// With no snapshot, the client sets what a core dump holds before each command. That is left out too.
bool is_dump_filter(const Pipeline& step) {
  const shell::Command* command = lone_command(first_within(step));
  return command && command->redirects.size() == 1 &&
         shell::literal_text(command->redirects[0].target) == "/proc/self/coredump_filter";
}

// The file that the last step writes the folder to.
std::optional<std::string> folder_file_of(const Pipeline& step, const Environment& environment) {
  if (step.when != Pipeline::When::after_success || words_in(step) != Strings{"pwd", "-P"})
    return std::nullopt;
  const std::vector<Redirect>& redirects = step.commands[0].redirects;
  if (redirects.size() != 1 || redirects[0].kind != Redirect::Kind::write || redirects[0].descriptor != -1)
    return std::nullopt;
  auto path = shell::literal_text(redirects[0].target);
  const bool is_the_clients = path && matches_wildcard("claude-*-cwd", file_name(*path)) &&
                              is_one_of(parent_path(*path), {"/tmp", temporary_folder(environment)});
  return is_the_clients ? path : std::nullopt;
}

void write_folder_file(const std::string& path, int reported) {
  ::lseek(reported, 0, SEEK_SET);
  const std::string folder = read_all(reported, PATH_MAX).value_or("");
  if (!folder.starts_with('/')) return;
  ::unlink(path.c_str());
  if (const auto file = open_file(path, O_WRONLY | O_CREAT | O_EXCL))
    std::ignore = write_all(file->get(), folder);
}

// With its hooks off, the shell is the only part of gatesh that is left to say so.
void mention_missing_hooks(const Context& context) {
  if (context.conversation.empty() ||
      entry_info(context.places.conversation_state(context.conversation) + "/conversation.json"))
    return;
  for (const std::string& fault :
       find_overrides({.places = context.places, .environment = context.situation.environment}))
    if (contains(fault, "hooks")) tell(concat("please tell the person: ", printable(fault), '.'));
}

// Rewrites the wrapper step by step, into what runs and what is left to be judged.
class CommandWrapper {
 public:
  CommandWrapper(std::string_view text, const Environment& environment)
      : text_{text}, environment_{environment} {}

  Result<std::optional<Unwrapped>> unwrap(const shell::List& statements) && {
    const std::vector<Pipeline>& last = statements.back().pipelines;
    if (statements.back().background || last.size() < 2) return std::optional<Unwrapped>{};
    const Pipeline& eval = last[last.size() - 2];
    const Strings words = words_in(eval);
    const auto folder_file = folder_file_of(last.back(), environment_);
    if (!folder_file || words.size() != 2 || words[0] != "eval" || !is_only_silenced(eval.commands[0]))
      return std::optional<Unwrapped>{};
    const auto folder = memory_file();
    if (!folder) return system_error("cannot make a file in memory");

    for (const shell::Statement& statement : statements)
      for (const Pipeline& step : statement.pipelines)
        if (step.span.begin < eval.span.begin) take_step(step);
    const std::string_view before = text_.substr(done_, eval.span.begin - done_);
    const std::string command =
        concat(source_of(eval, text_), ' ', kFolderDescriptor, ">&- && pwd -P >&", kFolderDescriptor);
    unknown_.judged += concat(before, ':');
    unknown_.alone += before;
    unknown_.wrapper_without += command;
    result_.runs = unknown_.alone + command;
    unknown_.is_clients_own = environment_.get("CLAUDE_CODE_SHELL") == program_invocation_name;
    if (!unknown_.each.empty()) result_.unknown = std::move(unknown_);
    result_.command = words[1];
    result_.handed.push_back({kFolderDescriptor, folder});
    result_.conclude = [folder, path = *folder_file](const Context& context) {
      write_folder_file(path, folder->get());
      mention_missing_hooks(context);
    };
    return std::optional{std::move(result_)};
  }

 private:
  void take_step(const Pipeline& step) {
    const Strings words = words_in(step);
    if (step.span.begin == 0 && words.size() == 2 && words[0] == "source" &&
        is_only_silenced(step.commands[0]) && is_snapshot_path(words[1], environment_))
      replace(step, hand_snapshot(words[1]));
    else if (is_made_of(step, is_tidying))
      replace(step, source_of(step, text_));
    else if (is_made_of(step, is_library_path_repair) || is_rm_guard(step, environment_) ||
             is_dump_filter(step))
      replace(step, ":");
    else
      unknown_.each.emplace_back(source_of(step, text_));
  }

  std::string hand_snapshot(const std::string& path) {
    const auto copy = memory_file(read_file(path).value_or(""));
    if (!copy) return ":";
    result_.handed.push_back({kSnapshotDescriptor, copy});
    return concat("{ source /dev/fd/", kSnapshotDescriptor, " 2>/dev/null; exec ", kSnapshotDescriptor,
                  "<&-; }");
  }

  void replace(const Pipeline& step, std::string_view with) {
    const std::string_view before = text_.substr(done_, step.span.begin - done_);
    unknown_.alone += concat(before, with);
    unknown_.judged += concat(before, ':');
    unknown_.wrapper_without += concat(with, '\n');
    done_ = step.span.end;
  }

  std::string_view text_;
  const Environment& environment_;
  Unwrapped result_;
  UnknownSteps unknown_;
  size_t done_ = 0;
};

// The start-up script says that it has started, then names the file that it fills.
std::optional<std::string> snapshot_asked_for(const shell::List& statements, const Environment& environment) {
  if (statements.size() < 2 || !has(words_in(statements[0].pipelines[0]), kSnapshotStarted))
    return std::nullopt;
  const shell::Command* naming = lone_command(statements[1].pipelines[0]);
  const auto* simple = naming ? std::get_if<shell::Simple>(&naming->node) : nullptr;
  if (!simple || simple->assignments.size() != 1 || simple->assignments[0].name != "SNAPSHOT_FILE")
    return std::nullopt;
  auto path = shell::literal_text(simple->assignments[0].value);
  return path && is_snapshot_path(*path, environment) ? path : std::nullopt;
}

bool is_environment_probe(const shell::List& statements) {
  const std::vector<Pipeline>& steps = statements[0].pipelines;
  return statements.size() == 1 && steps.size() == 2 && is_made_of(steps[0], is_library_path_repair) &&
         words_in(steps[1]) == Strings{"env"} && steps[1].commands[0].redirects.empty();
}

// What runs is gatesh's own text, so no rule about the agent's `env` or `echo` is put to it.
std::optional<Unwrapped> in_its_place(const std::string& answer) {
  return Unwrapped{.command = kStartUp, .runs = answer};
}

}  // namespace

Result<std::optional<Unwrapped>> unwrap(const ShellInvocation& invocation, Environment& environment) {
  const std::string_view text = invocation.operands.front();
  const bool may_be_command = text.ends_with("-cwd") || text.ends_with("-cwd'");
  if (!may_be_command && !text.ends_with("} && env") && !contains(text.substr(0, 80), kSnapshotStarted))
    return std::optional<Unwrapped>{};
  const shell::Script script = shell::parse(text);
  if (script.error || script.statements.empty()) return std::optional<Unwrapped>{};
  if (may_be_command) return CommandWrapper{text, environment}.unwrap(script.statements);
  if (is_environment_probe(script.statements)) return in_its_place("env");
  const auto snapshot = snapshot_asked_for(script.statements, environment);
  if (!snapshot) return std::optional<Unwrapped>{};
  TRY(write_snapshot(*snapshot, environment));
  return in_its_place(concat("echo '", kSnapshotStarted, '\''));
}

bool is_start_up_command(std::string_view text) { return text == kStartUp; }

}  // namespace gatesh::clients::claude
