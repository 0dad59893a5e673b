#include "runner/frontends/ci/step.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/frontends/ci/git_tokens.h"
#include "runner/frontends/ci/job.h"

namespace gatesh::ci {

void fit_to_runner(Context& context) {
  Situation& situation = context.situation;
  Environment& environment = situation.environment;
  if (const std::string_view intent = trim(environment.get("GATESH_INTENT")); !intent.empty())
    situation.intents.emplace_back(intent);
  // It holds only names, which would be masked in every message if it were taken for a secret.
  Secrets& secrets = context.secrets;
  const std::string names{secrets.withheld.get("GATESH_SECRETS")};
  std::erase(secrets.values, names);
  std::erase_if(secrets.masked, [&names](const KnownSecret& one) { return one.value == names; });
  secrets.withheld.unset("GATESH_SECRETS");
  secrets.placeholders.unset("GATESH_SECRETS");
  situation.is_job = true;

  for (const std::string_view name : {"GITHUB_OUTPUT", "GITHUB_STEP_SUMMARY"}) {
    const std::string path{environment.get(name)};
    const auto info = path.starts_with('/') ? entry_info(path) : std::nullopt;
    if (info && S_ISREG(info->st_mode) && !is_within_any(real_path(path), situation.walls.write))
      situation.walls.write.push_back(real_path(path));
  }
  // The real one holds the scripts and control files of other steps. It is kept under another name, since
  // a withheld variable counts as a secret.
  if (const auto folder = environment.find("RUNNER_TEMP");
      folder && !is_within_any(*folder, situation.walls.write)) {
    context.secrets.withheld.set("GATESH_RUNNER_TEMP", *folder);
    environment.set("RUNNER_TEMP", "/tmp");
  }
}

Status begin_step(Context& context) {
  TRY(join_job(context.places));
  const Status hidden =
      hide_git_tokens(context.places, context.situation, context.secrets.withheld.get("GATESH_RUNNER_TEMP"));
  if (hidden) return {};
  return Error{.cause = "cannot take the job's token out of git's settings: " + hidden.error().cause,
               .remedy = "check out without keeping it, as with `persist-credentials: false`"};
}

}  // namespace gatesh::ci
