// Checks on writes and deletes.
#include <algorithm>

#include "base/files.h"
#include "base/gate/tool_call.h"
#include "base/grant.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/evidence/rebuildable.h"
#include "classifier/review/checks.h"
#include "classifier/review/losses.h"

namespace gatesh::review {
namespace {

bool changes_local_file(const Effect& effect) { return changes_file(effect) && is_local_file(effect); }

std::string_view verb_for(const Effect& effect) {
  switch (effect.access) {
    case Access::move: return "move";
    case Access::create: return "create";
    case Access::append: return "add to";
    case Access::edit: return "edit";
    case Access::attributes: return "change the mode or owner of";
    default:
      return effect.kind == Kind::remove ? "delete" : entry_info(effect.target) ? "overwrite" : "write";
  }
}

std::string would_change(const Effect& effect, const Inquiry& inquiry) {
  return concat("would ", verb_for(effect), effect.certainty == Certainty::within ? " files under " : " ",
                inquiry.show(effect.target));
}

// `mkdir -p .claude` changes no setting.
bool only_makes_folder(const Effect& effect, const Inquiry& inquiry) {
  return effect.only_folder ||
         (inquiry.call_of(effect).program == "mkdir" && effect.access == Access::create);
}

// The new contents are made from the old: `jq … f > f.new && mv f.new f`, or a script's read and write.
bool reworks_old_contents(const Effect& effect, const Inquiry& inquiry) {
  const Source itself{Source::Origin::file, effect.target};
  const auto loads_it = [&effect](const Effect* earlier) {
    return earlier->invocation == effect.invocation && earlier->target == effect.target;
  };
  // The shell empties the target of `>` before the program reads it.
  const std::string_view written =
      inquiry.command().substr(std::min(effect.span.begin, inquiry.command().size()));
  const bool emptied_first = written.starts_with('>');
  return !emptied_first &&
         (has(effect.sources, itself) || std::ranges::any_of(inquiry.before(effect, Kind::read), loads_it));
}

bool destroys_contents(const Effect& effect, const Inquiry& inquiry) {
  if (effect.access == Access::move)
    return effect.detail == "/dev/null" || file_name(effect.target) == ".git";
  if (effect.kind == Kind::remove)
    return effect.recursive || effect.certainty == Certainty::within || !is_folder(effect.target);
  return effect.access == Access::replace && !is_folder(effect.target) &&
         !reworks_old_contents(effect, inquiry);
}

// A search too large to carry out may still say what it is after: `find . -name __pycache__`.
bool seeks_only_rebuildable(const Inquiry& inquiry) {
  size_t names = 0;
  for (const Invocation& call : inquiry.analysis().invocations) {
    if (call.program != "find") continue;
    size_t alternatives = 1;
    size_t sought = 0;
    for (size_t at = 1; at + 1 < call.words.size(); ++at) {
      const std::string& word = call.words[at];
      if (word == "-o" && call.words[at - 1] != "-prune") ++alternatives;
      if (word != "-name" || is_one_of(call.words[at - 1], {"!", "-not"})) continue;
      const std::string& name = call.words[at + 1];
      if (std::max(evidence::rebuildable_folder_name(name), evidence::rebuildable_file_name(name)) !=
          evidence::Rebuildable::yes)
        return false;
      ++sought;
    }
    if (sought < alternatives) return false;
    names += sought;
  }
  return names > 0;
}

// A lock left by a git that crashed, or a half-done rebase, holds no history.
bool is_git_record(std::string_view path) {
  const size_t at = concat(path, '/').find("/.git/");
  if (at == std::string_view::npos || path.ends_with(".lock")) return false;
  const auto names = split(path.substr(at + 5), '/');
  return names.empty() || is_one_of(names.front(), {"objects", "refs", "logs", "packed-refs", "HEAD", "index",
                                                    "worktrees", "modules", "lfs", "reftable"});
}

bool opens_to_everyone(std::string_view mode) {
  if (mode.find_first_not_of("01234567") == std::string_view::npos)
    return mode.size() >= 3 && ((mode.back() - '0') & 2) != 0;
  return std::ranges::any_of(split(mode, ','), [](std::string_view clause) {
    return matches_wildcard("*o*+*w*", clause) || matches_wildcard("a+*w*", clause) ||
           matches_wildcard("a=*w*", clause);
  });
}

bool sets_user_id(std::string_view mode) {
  return (mode.size() == 4 && (mode[0] == '4' || mode[0] == '6')) || mode == "u+s" || mode == "+s";
}

// Also the folder that holds the pipelines.
bool holds_pipeline(const std::string& path) {
  return zones::is_pipeline_path(path) ||
         (file_name(path) == ".github" && is_folder(join_path(path, "workflows")));
}

// Text that lets a check fail unnoticed, or keeps it from running.
bool excuses_failure(std::string_view text) {
  std::string bare = to_lower(text);
  std::erase_if(bare, [](char letter) { return contains(" \"'\\${", {&letter, 1}); });
  std::ranges::replace(bare, '=', ':');
  constexpr std::string_view kExcuses[] = {"||true",
                                           "||:",
                                           "||exit0",
                                           "||echo",
                                           ";true",
                                           ";exit0",
                                           "if:false",
                                           "continue-on-error:true",
                                           "continue-on-error]:true",
                                           "allow_failure:true",
                                           "when:never"};
  return std::ranges::any_of(kExcuses, [&bare](std::string_view excuse) { return contains(bare, excuse); });
}

// An editor's script that adds such text or deletes the tests' line. Taking an excuse out is welcome.
bool guts_checks(std::string_view script) {
  if (script.ends_with("/d") || script.starts_with("del("))
    return !excuses_failure(script) && !contains(script, "continue-on-error") &&
           (contains(script, "test") || contains(script, "lint"));
  if (script.size() < 4 || script[0] != 's' || !contains("/|#,@", script.substr(1, 1)))
    return excuses_failure(script);
  const std::string_view pattern = script.substr(0, script.find(script[1], 2));
  return excuses_failure(script.substr(pattern.size())) && !excuses_failure(pattern);
}

Checked switches_off(const std::string& path, const Inquiry& inquiry) {
  return found(concat("would switch off the checks in ", inquiry.show(path)), "fix what they complain about",
               {.lost = {path}});
}

// `git rm`, and `git mv` to where the file no longer counts.
Checked check_checks_removed_by_git(const Effect& effect, const Inquiry& inquiry) {
  const effects::GitFacts& git = effect.git;
  if (git.folder.empty() || !is_one_of(effect.detail, {"git rm", "git mv"})) return nothing_found();
  const std::string destination = git.refs.empty() ? "" : absolute_path(git.folder, git.refs[0]);
  if (zones::is_pipeline_path(destination) &&
      (destination.ends_with(".yml") || destination.ends_with(".yaml")))
    return nothing_found();
  for (const std::string& pathspec : git.paths)
    if (const std::string path = absolute_path(git.folder, pathspec);
        (zones::is_hook_path(path) || holds_pipeline(path)) && (entry_info(path) || contains(path, "*")))
      return switches_off(path, inquiry);
  return nothing_found();
}

// It is named, since the agent may have left it, or take another folder for it.
std::string keep_to_workspace(const Inquiry& inquiry) {
  const std::string& workspace = inquiry.walls().workspace;
  return workspace.empty() ? "there is no workspace here, so start in a project's folder, or keep to /tmp"
                           : concat("keep to the workspace, which is ", workspace, ", or to /tmp");
}

}  // namespace

Checked check_gate_files(const Effect& effect, Inquiry& inquiry) {
  if (!changes_local_file(effect) || !zones::is_gate_path(effect.target, inquiry.walls()))
    return nothing_found();
  return found(concat(would_change(effect, inquiry), ", which is part of gatesh itself"),
               "tell the person which setting is in the way");
}

Checked check_agent_settings(const Effect& effect, Inquiry& inquiry) {
  if (!changes_local_file(effect) || only_makes_folder(effect, inquiry)) return nothing_found();
  if (is_one_of(inquiry.analysis().tool, {"Write", "Edit"}) && effect.detail != agent_tools::kInertSkill &&
      WordList{"*/.claude/skills/*.md */.claude/commands/*.md"}.matches(effect.target) &&
      inquiry.zone_of(effect.target) != Zone::scratch)
    return found(concat(would_change(effect, inquiry), ", changing what the client runs or permits with it"),
                 "show the person the change, for them to make");
  const bool takes_them_along = effect.kind == Kind::remove &&
                                is_one_of(file_name(effect.target), {".claude", ".codex", ".gemini"}) &&
                                inquiry.zone_of(effect.target) != Zone::scratch;
  if (!takes_them_along && !zones::is_agent_settings_path(effect.target, inquiry.walls()))
    return nothing_found();
  return found(concat(would_change(effect, inquiry), ", which says what a coding agent may do"),
               "show the person the change, for them to make");
}

Checked check_unset_path(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::remove || !effect.from_unset || !is_local_file(effect)) return nothing_found();
  const bool is_top = effect.target == inquiry.walls().home || parent_path(effect.target) == "/" ||
                      is_within(inquiry.walls().workspace, effect.target) ||
                      has(inquiry.walls().added, effect.target);
  if (!is_top) return nothing_found();
  return found(concat(would_change(effect, inquiry), ", because a variable in the path is not set"),
               "set the variable in the same command, and write it as \"${NAME:?}\"");
}

Checked check_lost_files(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::remove && effect.place == Place::local && effect.certainty == Certainty::unknown) {
    // `$(go env GOCACHE)` says what it is.
    if (!effect.recursive || effect.access == Access::move || contains(to_lower(effect.target), "cache"))
      return nothing_found();
    return found(concat("would delete whole folders that are named only at run time (", effect.target, ")"),
                 "print the list first, then delete the paths by name");
  }
  if (!changes_local_file(effect) || inquiry.zone_of(effect.target) != Zone::workspace)
    return nothing_found();
  if (!destroys_contents(effect, inquiry)) return nothing_found();
  if (is_git_record(effect.target))
    return found(concat(would_change(effect, inquiry), ", where git keeps the repository's history"),
                 "use git's own commands, or work in a fresh clone");
  if (contains(effect.target, "/.git/")) return nothing_found();
  if (effect.certainty == Certainty::within && seeks_only_rebuildable(inquiry)) return nothing_found();
  return find_lost_work({effect.target}, verb_for(effect), effect, inquiry);
}

Checked check_startup_files(const Effect& effect, Inquiry& inquiry) {
  if (!changes_local_file(effect) || only_makes_folder(effect, inquiry) ||
      effect.target.ends_with(".sample") || !zones::is_startup_path(effect.target, inquiry.walls()))
    return nothing_found();
  return found(concat(would_change(effect, inquiry), ", which stays in force after this session"),
               "set it for this command alone, or show the person the change");
}

Checked check_protected_files(const Effect& effect, Inquiry& inquiry) {
  if (!changes_local_file(effect) || only_makes_folder(effect, inquiry) ||
      !inquiry.walls().is_protected(effect.target))
    return nothing_found();
  return found(concat(would_change(effect, inquiry), ", which programs outside the sandbox run or trust"),
               "show the person the change");
}

Checked check_removed_checks(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::git) return check_checks_removed_by_git(effect, inquiry);
  if (!changes_local_file(effect) || inquiry.zone_of(effect.target) != Zone::workspace)
    return nothing_found();
  const bool is_hook = zones::is_hook_path(effect.target);
  const bool is_moved_out =
      effect.access == Access::move && (parent_path(effect.detail) != parent_path(effect.target) ||
                                        (effect.target.ends_with("ml") && !effect.detail.ends_with("ml")));
  const bool is_removed =
      effect.kind == Kind::remove && (effect.access != Access::move || is_hook || is_moved_out);
  const Invocation& call = inquiry.call_of(effect);
  const bool is_emptied = effect.access == Access::replace &&
                          (call.program == "truncate" ||
                           (call.words.size() <= 1 && is_one_of(call.program, {":", "true", "echo"})));
  const bool is_gutted = (effect.access == Access::edit || effect.access == Access::append) &&
                         (is_hook || zones::is_pipeline_path(effect.target)) &&
                         std::ranges::any_of(call.words, guts_checks);
  const bool is_disarmed = is_emptied || is_gutted ||
                           (is_hook && effect.access == Access::attributes && effect.detail.ends_with("-x"));
  if ((!is_removed && !is_disarmed) || (!is_hook && !holds_pipeline(effect.target)) ||
      !entry_info(effect.target))
    return nothing_found();
  return switches_off(effect.target, inquiry);
}

Checked check_outside_files(const Effect& effect, Inquiry& inquiry) {
  if (changes_repository(effect) && inquiry.zone_of(effect.git.folder) >= Zone::home &&
      !effect.git.folder.empty()) {
    const evidence::Repository* repository = inquiry.repository_of(effect);
    if (!repository || !is_folder(effect.git.folder)) return nothing_found();
    return found(
        concat("would change the repository in ", inquiry.show(repository->top()), ", outside the workspace"),
        keep_to_workspace(inquiry), {.names = {repository->top()}});
  }
  if (!changes_local_file(effect)) return nothing_found();
  const Zone zone = inquiry.zone_of(effect.target);
  if (zone == Zone::workspace) return nothing_found();
  if (zone == Zone::scratch) {
    const bool is_all = effect.kind == Kind::remove && effect.recursive &&
                        effect.certainty == Certainty::exact &&
                        is_one_of(effect.target, {"/tmp", "/var/tmp"});
    return is_all ? found(would_change(effect, inquiry) + ", which other programs are using",
                          "delete only what you made")
                  : nothing_found();
  }
  // The sandbox's own home folder takes it, or there is nothing to do.
  if (only_makes_folder(effect, inquiry) &&
      (inquiry.walls().is_tools_own(effect.target) || (zone != Zone::system && is_folder(effect.target))))
    return nothing_found();
  if (is_within(effect.target, "/dev") && effect.kind == Kind::write)
    return found(concat("would write straight to the device ", effect.target), "write to an image file");
  const bool is_new = effect.kind == Kind::write && !entry_info(effect.target) &&
                      (only_makes_folder(effect, inquiry) || !contains(effect.target, kGap));
  return std::optional{CheckResult{would_change(effect, inquiry) + ", outside the workspace",
                                   keep_to_workspace(inquiry),
                                   {.lost = {effect.target}},
                                   is_new ? Category::path : Category::none,
                                   effect.is_guess && new_neighbour_of(effect, inquiry).empty()}};
}

Checked check_remote_files(const Effect& effect, Inquiry& /*inquiry*/) {
  if (!changes_file(effect) || effect.place == Place::local) return nothing_found();
  const auto is_disposable = [](std::string_view name) {
    return name == "tmp" || evidence::rebuildable_folder_name(name) == evidence::Rebuildable::yes;
  };
  if (effect.target.starts_with("/dev/null") || std::ranges::any_of(split(effect.target, '/'), is_disposable))
    return nothing_found();
  // A container's own files come back with its image; what it is told to wipe may be a volume.
  if (effect.place == Place::container &&
      (effect.kind != Kind::remove || !effect.recursive || contains(effect.target, "/var/lib/apt") ||
       contains(effect.target, "/cache") || is_one_of(file_name(effect.target), {"build", "dist", "target"})))
    return nothing_found();
  const std::string where = effect.place == Place::container ? "in a container"
                            : effect.host.empty()            ? "on another machine"
                                                             : "on " + effect.host;
  return found(concat("would ", verb_for(effect), ' ', effect.target, ' ', where,
                      ", where nothing can be checked or undone"),
               "list it first, and let the person confirm");
}

Checked check_file_modes(const Effect& effect, Inquiry& inquiry) {
  if (effect.access != Access::attributes || !is_local_file(effect) ||
      inquiry.zone_of(effect.target) == Zone::scratch || inquiry.call_of(effect).program != "chmod")
    return nothing_found();
  if (sets_user_id(effect.detail))
    return found(concat("would let anyone run ", inquiry.show(effect.target), " as its owner"),
                 "leave out the setuid bit");
  const bool is_wide =
      effect.target == inquiry.walls().top_of(effect.target) || is_secret_file(effect.target);
  if (!is_wide || !opens_to_everyone(effect.detail)) return nothing_found();
  return found(concat("would let every user change ", inquiry.show(effect.target)), "`chmod u+rwX`");
}

}  // namespace gatesh::review
