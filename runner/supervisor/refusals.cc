#include "runner/supervisor/refusals.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/settings/denied_paths.h"
#include "runner/settings/profile/added_walls.h"

namespace gatesh {

using sandbox::Refusal;

std::string describe_refusal(const Refusal& refusal, const Context& context) {
  const Walls& walls = context.situation.walls;
  const auto cited = [&](Rule::Kind kind) {
    const Rule* rule = find_denial(context.config.policy, kind, refusal.path);
    return rule ? printable(concat(" Rule: `", rule->text, "` in ", rule->origin.text(), '.')) : "";
  };
  const std::string path = printable(relative_to(refusal.path, walls.workspace));
  switch (refusal.why) {
    case Refusal::Why::outside:
      if (const std::string missing = describe_missing_writable({refusal.path}, context); !missing.empty())
        return concat("the sandbox refused a write to ", path, ". ", missing,
                      "; the person can make that first.");
      return concat("the sandbox refused a write to ", path, ". Commands can write in ",
                    walls.write.empty() ? "" : printable(join(walls.write, ", ")) + " and ",
                    walls.replaces_folders ? "/tmp" : "$TMPDIR",
                    "; the person can add a folder under `filesystem.write` in gatesh's config.yaml, and "
                    "every command can then change it.");
    case Refusal::Why::protected_path:
      return concat("the sandbox refused a change to ", path,
                    ", which programs outside the sandbox run or trust.");
    case Refusal::Why::git_setting:
      return concat("the sandbox refused to set `", printable(refusal.detail), "` in ", path,
                    ", since git outside the sandbox could run it. `git -c` sets it for one command.");
    case Refusal::Why::locks_out:
      return concat("the sandbox refused to shut the folder ", path,
                    " to its owner, since no later command could start.");
    case Refusal::Why::read_rule:
      return concat("a `Read` rule denies access to ", path, '.', cited(Rule::Kind::read));
    case Refusal::Why::edit_rule:
      if (!find_denial(context.config.policy, Rule::Kind::edit, refusal.path))
        return concat("the sandbox refused a change to ", path, ", one of a remote's hooks or settings.");
      return concat("an `Edit` rule denies changes to ", path, '.', cited(Rule::Kind::edit));
    case Refusal::Why::set_aside:
      return concat(path, " changed while the command ran, and programs outside the sandbox would trust it. ",
                    "That version is now ", printable(refusal.detail), '.');
    case Refusal::Why::changed_meanwhile:
      return concat(
          path, " changed while the command ran, and programs outside the sandbox trust it. If the person ",
          "did not change it, they should look at it.");
    case Refusal::Why::undelivered:
      return concat("cannot move ", path, " out of the sandbox: ", printable(refusal.detail));
  }
  return {};
}

bool was_surely_meant(const Refusal& refusal, const Walls& walls) {
  const std::string& path = refusal.path;
  const bool is_near =
      is_within(path, walls.home) || is_within_any(path, walls.related) ||
      (parent_path(walls.workspace).size() > 1 && is_within(path, parent_path(walls.workspace)));
  const auto shows_it = [&path](const std::string& root) {
    return is_within(path, root) && entry_info(root);
  };
  return refusal.why == Refusal::Why::outside && is_near && !walls.is_tools_own(path) &&
         std::ranges::none_of(walls.read, shows_it);
}

std::string describe_listings(const Strings& folders, const Walls& walls) {
  Strings names;
  for (const std::string& folder : folders) names.push_back(walls.shown(folder));
  return printable(concat(
      "a program listed ", first_few(names),
      " and found nothing, but what is there is only hidden from commands. A command that spells out a "
      "folder, as in "
      "`ls FOLDER && …`, can read it. The person can list it under `filesystem.read`, for every command."));
}

}  // namespace gatesh
