#include "runner/frontends/rerun/rerun.h"

#include <unistd.h>

#include "base/exit_status.h"
#include "base/files.h"
#include "base/paths.h"
#include "runner/authority/confined_judge.h"
#include "runner/authority/identity.h"
#include "runner/frontends/rerun/stakes_text.h"
#include "runner/frontends/shell/judged.h"
#include "runner/frontends/shell/load_context.h"
#include "runner/frontends/shell/prompt.h"
#include "runner/frontends/shell/run.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/describe.h"
#include "runner/records/approvals/held_command.h"
#include "sandbox/undo/dir_entry.h"

namespace gatesh::rerun {
namespace {

using approvals::Block;
using approvals::HeldCommand;

class Rerun {
 public:
  explicit Rerun(approvals::Located located)
      : folder_{std::move(located.folder)}, block_{std::move(located.block)} {}

  Result<int> run(const Places& places) {
    TRY(load());
    const Result<std::string> stakes = check();
    if (!stakes) return refuse(stakes.error());
    TRY(write_all(STDERR_FILENO, concat("Block ", block_.id,
                                        block_.state == Block::State::used ? ", which has run before" : "",
                                        ":\n", describe(block_), *stakes)));
    if (::isatty(STDIN_FILENO)) {
      if (!approvals::confirm_on_terminal("Run it now? [y/N]: "))
        return refuse({.cause = "you did not say yes"});
      // The agent may still be at work.
      if (const auto still = check(); !still) return refuse(still.error());
    }
    TRY(answer(places, block_.id, approvals::Answer::once));
    return run_shell(std::move(invocation_), std::move(environment_));
  }

 private:
  [[nodiscard]] Error cannot(std::string_view why) const {
    return {.cause = concat(block_.id, " cannot be run from here: ", why),
            .remedy = concat("`gatesh approve ", block_.id, "` lets the agent's next try through")};
  }

  [[nodiscard]] int refuse(const Error& why) const {
    tell(concat(block_.id, " was not run: ", why.text()));
    return kExitBlocked;
  }

  // Version 0.1.0 kept only the block, whose key shows whether its text is the whole command.
  Result<HeldCommand> held_from_block() const {
    if (approvals::key_of(ShellCommand{block_.command}, {.folder = block_.folder}) != block_.key)
      return cannot(
          "its exact text is not on record. It is a tool call, or had arguments or a secret, or was cut "
          "short");
    if (block_.command.find_first_of("$`") != std::string::npos)
      return cannot("it may depend on variables, and those that it had are not on record");
    if (block_.approval.verdicts.empty() || !block_.approval.starts.empty())
      return cannot("what it would send or destroy is known only as it runs, and is not on record");
    HeldCommand held{.words = {"--conversation", block_.conversation, "-c", "--", block_.command},
                     .environment = Environment::of_this_process(),
                     .examined = block_.command};
    if (!block_.workspace.empty()) held.words.insert(held.words.begin(), {"--workspace", block_.workspace});
    return held;
  }

  Status load() {
    if (block_.state == Block::State::denied)
      return Error{.cause = concat(block_.id, " cannot be approved: ",
                                   block_.reason.substr(0, block_.reason.find_last_not_of('.') + 1)),
                   .remedy = why_not_lasting(block_)};
    if (block_.state == Block::State::declined) return cannot("it was declined");
    Result<HeldCommand> held = read_held_command(folder_, block_);
    has_old_stakes_ = static_cast<bool>(held);
    if (!held && held.error().code != ENOENT) return cannot(held.error().cause);
    TRY_ASSIGN(held_, held ? std::move(held) : held_from_block());
    if (!held_.obstacle.empty()) return cannot(held_.obstacle);
    if (!held_.stakes.failure.empty())
      return cannot(concat("what it would send or destroy could not be listed when it was blocked (",
                           held_.stakes.failure, ')'));
    if (real_path(block_.folder) != block_.folder || ::chdir(block_.folder.c_str()) != 0)
      return cannot(concat("its folder, ", block_.folder, ", is gone"));

    // Secrets are never held, and the terminal and the state folder must be the person's present ones.
    environment_ = held_.environment;
    const Environment own = Environment::of_this_process();
    held_.withheld.insert(held_.withheld.end(), {"TERM", "HOME", "XDG_STATE_HOME"});
    for (const std::string& name : held_.withheld) {
      environment_.unset(name);
      if (const auto value = own.find(name)) environment_.set(name, *value);
    }
    environment_.set("PWD", block_.folder);
    TRY_ASSIGN(invocation_, parse_invocation(held_.words, {}));
    return {};
  }

  Status check_verdict(const Ruling& ruling) const {
    const Verdict& verdict = ruling.verdict();
    if (verdict.decision == Decision::deny)
      return Error{.cause = "it is now denied: " + printable(verdict.reason)};
    // Answering ends a fall-back. Should the mode still ask then, the run is blocked in the usual way.
    if (verdict.decision == Decision::allow || verdict.category == Category::mode) return {};
    const Finding finding{verdict, ruling.grant()};
    if (has(block_.approval.verdicts, approvals::key_of(finding))) return {};
    return Error{.cause = concat(printable(what_changed(block_, finding)),
                                 ".\n  It would now be blocked since ", printable(verdict.reason))};
  }

  // Returns the stakes in words.
  Result<std::string> check() const {
    TRY_ASSIGN(Context context, load_context(environment_, invocation_.workspace, invocation_.overrides));
    TRY_ASSIGN(const Judged judged, judge_invocation(invocation_, context));
    const Situation& situation = context.situation;
    if (context.places.project_state() != folder_)
      return Error{.cause = "its workspace is now of another repository"};
    if (approvals::key_of(ShellCommand{judged.script.text}, situation) != block_.key)
      return Error{.cause = "its script has changed since the block"};

    ConfinedJudge judge;
    TRY_ASSIGN(const auto survey,
               judge.ask(query::Survey{judged.script.text}, situation, context.config.policy));
    if (approvals::key_of(survey.scripts) != block_.scripts)
      return Error{.cause = printable(what_changed(block_, survey.scripts))};
    TRY(expect_same_programs(situation.walls));
    TRY_ASSIGN(const Stakes stakes,
               judge.ask(query::FindStakes{held_.examined}, situation, context.config.policy));
    if (!stakes.failure.empty())
      return Error{.cause = "what it would send or destroy cannot be listed: " + printable(stakes.failure)};
    TRY(compare(stakes, context.secrets.values));
    TRY(check_verdict(judged.ruling));
    Stakes shown = stakes;
    for (const std::string& spot : held_.stakes.blind_spots) add_once(shown.blind_spots, spot);
    return describe(shown, block_.command, context.secrets.values);
  }

  // The agent can write some of PATH, such as .venv/bin, and so choose what a name runs.
  Status expect_same_programs(const Walls& walls) const {
    std::string text = held_.examined;
    std::ranges::replace_if(
        text, [](char letter) { return has(std::string_view{"\t\n;&|()`'\"\\"}, letter); }, ' ');
    const auto words = split(text, ' ');
    const std::string search_path{environment_.get("PATH")};
    for (const std::string_view written : split(search_path, ':')) {
      const std::string folder = real_path(absolute_path(block_.folder, written));
      if (!is_within_any(folder, walls.write) &&
          !is_within_any(absolute_path(block_.folder, written), walls.write))
        continue;
      for (const std::string& name : list_folder(folder).value_or({})) {
        const std::string path = join_path(folder, name);
        const auto is_newer = [this](const std::string& file) {
          const auto info = entry_info(file);
          return info && !S_ISDIR(info->st_mode) && milliseconds_of(info->st_ctim) > block_.last;
        };
        if (has(words, name) && (is_newer(path) || is_newer(real_path(path))))
          return Error{.cause = concat("a program that the command names has changed: ",
                                       printable(walls.shown(path)))};
      }
    }
    return {};
  }

  Status compare(const Stakes& now, const Strings& secrets) const {
    Stakes before = held_.stakes;
    if (!has_old_stakes_) {
      // A file whose inode has not changed since then is as it was.
      before = now;
      for (Stake& stake : before.list) {
        if (stake.changed == Stake::kAgeUnknown || !now.blind_spots.empty())
          return Error{.cause =
                           "an earlier gatesh blocked it, and did not record what it would send or destroy"};
        if (stake.changed > block_.last) stake.digest.clear();
      }
    }
    const Strings changes = differences(before, now, secrets);
    if (changes.empty()) return {};
    return Error{.cause =
                     concat("things have changed since the block.\n  ", join(changes, "\n  "),
                            "\nIf you want it as it is now, run it yourself, or have the agent try again.")};
  }

  const std::string folder_;
  const Block block_;
  HeldCommand held_;
  bool has_old_stakes_ = false;
  ShellInvocation invocation_;
  Environment environment_;
};

}  // namespace

Result<int> approve_and_run(const Places& places, std::string_view id) {
  TRY_ASSIGN(approvals::Located located, approvals::locate(places, id));
  // Repeating the command from the shell's history must not send anything twice.
  if (id.empty() && located.block.state == Block::State::used)
    return Error{.cause = concat("the latest block, ", located.block.id, ", has been approved and has run"),
                 .remedy = "name it to run it again"};
  return Rerun{std::move(located)}.run(places);
}

}  // namespace gatesh::rerun
