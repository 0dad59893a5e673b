#include "runner/frontends/shell/load_context.h"

#include "base/daemon.h"
#include "base/files.h"
#include "base/installation.h"
#include "base/paths.h"
#include "base/process.h"
#include "runner/authority/confined_judge.h"
#include "runner/frontends/ci/step.h"
#include "runner/frontends/clients/conversation.h"
#include "runner/frontends/clients/shared_paths.h"
#include "runner/frontends/shell/known_secrets.h"
#include "runner/frontends/shell/restrictions.h"
#include "runner/frontends/shell/withholding.h"
#include "runner/settings/profile/added_walls.h"
#include "runner/settings/profile/related_paths.h"
#include "runner/settings/profile/survey.h"
#include "runner/settings/profile/walls.h"

namespace gatesh {
namespace {

// So that the agent can run `gatesh undo`, wherever gatesh is installed.
void offer_own_program(Situation& situation) {
  const std::string program = read_link("/proc/self/exe").value_or("");
  const std::string_view folders = situation.environment.get("PATH");
  if (file_name(program) != "gatesh") return;
  Walls& walls = situation.walls;
  walls.programs = parent_path(program);
  for (const std::string& path : {program, find_companion(kJudgeName).value_or(program)})
    if (!is_within_any(path, walls.read) && !is_within_any(path, walls.write)) walls.read.push_back(path);
  if (!folders.empty() && !has(split(folders, ':'), parent_path(program)))
    situation.environment.set("PATH", concat(folders, ':', parent_path(program)));
}

void fit_environment_to_sandbox(Context& context) {
  Situation& situation = context.situation;
  Environment& environment = situation.environment;
  if (environment.find("SHELL")) environment.set("SHELL", context.sandbox.shell);
  if (environment.get("HOME") != context.places.home) environment.set("HOME", context.places.home);
  offer_own_program(situation);
  // The stand-in for ~/.bash_profile undoes what /etc/profile does to PATH.
  environment.set("GATESH_PATH", environment.get("PATH"));
  for (const std::string_view name : {"TMPDIR", "TMP", "TEMP"})
    if (const auto folder = environment.find(name); folder && !is_within_any(*folder, situation.walls.write))
      environment.set(name, "/tmp");
}

bool is_attended_by(const Environment& callers) {
  for (const std::string_view name : {"GATESH_ATTENDED", "CLAUDE_CODE_SESSION_ATTENDED"})
    if (const auto value = callers.find(name)) return *value != "0";
  return true;
}

SandboxSettings sandbox_settings(Profile& profile, const Config& config, const Places& places) {
  const std::string name = config.profile.starts_with('/') ? digest(config.profile, 16) : config.profile;
  return {.state = join_path(places.workspace_state(), name),
          .egress = profile.egress,
          .is_read_only = !profile.writes_workspace,
          .has_engine = std::ranges::any_of(config.network.allow, is_engine_socket),
          .devices = std::move(profile.devices)};
}

void fold_profile_into(Config& config, const Profile& profile) {
  for (const std::string& host : profile.network.allow) add_once(config.network.allow, host);
  for (const std::string& host : profile.network.deny) add_once(config.network.deny, host);
  for (const std::string& name : profile.environment.pass) add_once(config.environment.pass, name);
  config.limits = config.limits_over(profile.limits);
}

}  // namespace

Result<std::string> find_real_bash(const Environment& environment, const Walls& walls) {
  if (const auto usual = entry_info("/bin/bash"); usual && S_ISREG(usual->st_mode))
    return std::string{"/bin/bash"};
  const std::string folders = concat("/bin:/usr/bin:", environment.get("PATH"));
  for (const std::string_view folder : split(folders, ':')) {
    const auto found = find_trusted_program("bash", folder, walls);
    if (!found) continue;
    const std::string real = real_path(*found);
    if (file_name(real) != "gatesh" && real != read_link("/proc/self/exe")) return *found;
  }
  return Error{.cause = "cannot find bash", .remedy = "install it, or put its folder on PATH"};
}

Result<Context> load_context(const Environment& callers, const WorkspaceChoice& workspace,
                             const Overrides& overrides, Channel* supervisor) {
  Context context{.conversation = workspace.conversation, .is_attended = is_attended_by(callers)};
  TRY_ASSIGN(context.places, find_places(callers, workspace));
  TRY_ASSIGN(context.config, load_config(context.places, callers, overrides));
  TRY_ASSIGN(Profile profile, load_profile(context.config.profile, context.places.home));
  if (profile.is_for_jobs) {
    TRY_ASSIGN(context.config,
               load_config(context.places, callers, {overrides.mode, context.config.profile, true}));
  }
  fold_profile_into(context.config, profile);
  context.sandbox = sandbox_settings(profile, context.config, context.places);
  if (supervisor) *supervisor = connect_if_running(context.sandbox.state).value_or({});

  Walls& walls = context.situation.walls;
  walls = build_walls(profile, context.config, context.places, callers);
  TRY(open_added_folders(workspace, profile, callers, context));
  walls.private_tmp = context.sandbox.state + "/tmp";
  clients::open_shared_paths(context.places, walls);
  const Survey survey = survey_workspace(walls, context.places);
  add_related_paths(walls, context.places.git, survey.outside_paths, callers);
  context.situation.folder = context.places.folder;
  TRY_ASSIGN(context.sandbox.shell, find_real_bash(callers, walls));
  withhold_variables(callers, profile.drop, context);
  fit_environment_to_sandbox(context);
  TRY_ASSIGN(const auto conversation, clients::read_conversation(context.places, context.conversation));
  apply_conversation(conversation, context);
  if (profile.is_for_jobs) ci::fit_to_runner(context);
  list_known_secrets(survey.dotenv_files, context);
  context.situation.withheld = context.secrets.stand_ins();
  ConfinedJudge judge;
  TRY_ASSIGN(context.config.policy.auto_mode.restrictions, load_restrictions(context, judge));
  return context;
}

}  // namespace gatesh
