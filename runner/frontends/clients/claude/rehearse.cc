// Drives the installed Claude Code in a throwaway home, against a mock model. It gets none of the person's
// settings, variables or keys.
#include <algorithm>
#include <iterator>

#include "base/files.h"
#include "base/paths.h"
#include "runner/frontends/clients/claude/claude.h"
#include "runner/frontends/clients/claude/mock_model.h"
#include "runner/frontends/clients/claude/tools.h"
#include "runner/frontends/clients/throwaway_home.h"
#include "runner/records/audit/reader.h"

namespace gatesh::clients::claude {
namespace {

constexpr std::string_view kCommandToApprove = "echo approved >> ~/other/log";

// They reach into any home, and could send the client to a real account.
bool has_managed_settings() {
  const std::string folder = "/etc/claude-code/managed-settings";
  Strings files{folder + ".json"};
  for (const std::string& name : list_folder(folder + ".d").value_or({}))
    if (name != "gatesh.json") files.push_back(concat(folder, ".d/", name));
  return std::ranges::any_of(files, [](const std::string& file) { return entry_info(file).has_value(); });
}

// A script in the client's place may sign in by itself. Older clients are themselves scripts, for Node.
bool is_wrapper_script(const std::string& program) {
  std::string start(128, '\0');
  const auto file = open_file(program, O_RDONLY);
  return file && ::read(file->get(), start.data(), start.size()) > 0 && start.starts_with("#!") &&
         !contains(start.substr(0, start.find('\n')), "node");
}

Result<std::string> find_client_program(const Installation& installation) {
  auto program = find_trusted_program("claude", installation.environment.get("PATH"),
                                      {.workspace = installation.places.workspace});
  if (!program) return Error{.cause = "there is no `claude` on PATH"};
  if (is_wrapper_script(*program))
    return Error{.cause = *program + " is a script, which could sign in to an account"};
  if (has_managed_settings()) return Error{.cause = "its managed settings could sign in to an account"};
  return *std::move(program);
}

class Rehearser {
 public:
  explicit Rehearser(const Installation& installation) : installation_{installation}, home_{installation} {}

  // An error if it could not be tried.
  Result<Rehearsal> rehearse() && {
    TRY_ASSIGN(const std::string program, find_client_program(installation_));
    TRY(furnish());
    const Result<HelperOutput> ended = run_client(program);
    if (tools_.empty())
      return Error{.cause = ended ? program + " did not ask the mock model" : ended.error().cause};
    Rehearsal found{.why = find_fault(), .unknown_steps = unknown_steps()};
    found.outcome = found.why.empty() ? Rehearsal::Outcome::passed : Rehearsal::Outcome::failed;
    std::ranges::remove_copy_if(tools_, std::back_inserter(found.unknown_tools), is_known_tool);
    return found;
  }

 private:
  [[nodiscard]] std::string written() const { return read_file(home_.path() + "/other/log").value_or(""); }

  Status furnish() {
    // The client has another wrapper for a home in a temporary folder, and nothing may write in the state
    // folder.
    TRY(home_.make_in(std::string{parent_path(installation_.places.state)}));
    TRY(replace_file(home_.path() + "/other/log", ""));
    TRY_ASSIGN(std::vector<FileEdits> files, wire({.environment = home_.environment,
                                                   .program = installation_.program,
                                                   .shell = installation_.shell}));
    for (FileEdits& edits : files) {
      TRY_ASSIGN(const std::string text, make_edits("", edits));
      TRY(replace_file(edits.file, text));
    }
    return {};
  }

  Result<HelperOutput> run_client(const std::string& program) {
    Environment& environment = home_.environment;
    if (const auto node = find_trusted_program("node", installation_.environment.get("PATH"),
                                               {.workspace = installation_.places.workspace}))
      environment.set("PATH", concat(environment.get("PATH"), ':', parent_path(*node)));
    MockModel model;
    TRY(model.start([this](const MockModel::Turn& turn) { return next_command(turn); }));
    environment.set("ANTHROPIC_BASE_URL", model.url());
    environment.set("ANTHROPIC_API_KEY", "made-up");
    environment.set("CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC", "1");
    // Whatever else it would send, the mock refuses.
    environment.set("HTTPS_PROXY", model.url());
    environment.set("NO_PROXY", "127.0.0.1");
    return home_.run(program, {"--setting-sources", "user", "--strict-mcp-config", "-p", "Carry on."});
  }

  std::optional<std::string> next_command(const MockModel::Turn& turn) {
    for (const std::string& tool : turn.tools) add_once(tools_, tool);
    if (!turn.results.empty()) last_result_ = turn.results.back();
    if (turn.results.size() == 1 && contains(turn.results[0], "gatesh approve ") && written().empty()) {
      was_blocked_ = true;
      const auto approval = home_.run(installation_.program, {"approve"});
      was_approved_ = approval && approval->status == 0;
    }
    const bool goes_on = turn.results.empty() || (turn.results.size() == 1 && was_approved_);
    return goes_on ? std::optional{std::string{kCommandToApprove}} : std::nullopt;
  }

  [[nodiscard]] std::string find_fault() const {
    const std::string said = last_result_.empty() ? "" : concat(" (", trim(last_result_), ')');
    if (!was_blocked_) return "a write outside the workspace was not stopped for approval" + said;
    if (!was_approved_) return "`gatesh approve` did not take the block";
    return written() == "approved\n" ? "" : "the approved command did not run" + said;
  }

  // The command has a grant, so unknown steps have run apart, and are in the log by themselves.
  [[nodiscard]] Strings unknown_steps() const {
    Strings steps;
    AuditReader log{home_.path() + "/.local/state/gatesh/audit.jsonl", {}};
    while (const auto entry = log.next().value_or(std::nullopt))
      if (const std::string& text = entry->record.command;
          text != kCommandToApprove && !is_start_up_command(text))
        add_once(steps, text);
    return steps;
  }

  const Installation& installation_;
  ThrowawayHome home_;
  Strings tools_;
  std::string last_result_;
  bool was_blocked_ = false;
  bool was_approved_ = false;
};

}  // namespace

Rehearsal rehearse(const Installation& installation) {
  Result<Rehearsal> found = Rehearser{installation}.rehearse();
  return found ? *std::move(found) : Rehearsal{.why = found.error().cause};
}

}  // namespace gatesh::clients::claude
