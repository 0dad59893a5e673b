// The check on secrets entering a commit or a push.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/secret_search.h"
#include "classifier/review/checks.h"
#include "classifier/review/saved_work.h"

namespace gatesh::review {
namespace {

using evidence::Repository;
using evidence::SecretPlace;

// An edit that names `.env` takes it out; a new list that does not name it leaves it out.
bool stops_ignoring_dotenv(const Effect& effect, const Inquiry& inquiry) {
  const bool is_named = contains(inquiry.command(), "env");
  return std::ranges::any_of(inquiry.before(effect), [is_named](const Effect& earlier) {
    if (!changes_file(earlier) || file_name(earlier.target) != ".gitignore") return false;
    return earlier.kind == Kind::remove || earlier.access == (is_named ? Access::edit : Access::replace);
  });
}

// A filter may leave the secrets out, so it counts only where the add is forced.
std::optional<std::string_view> kind_of_secret_copied(const Effect& write, bool is_forced,
                                                      Repository& repository, const Inquiry& inquiry) {
  const std::string& program = inquiry.call_of(write).program;
  const bool keeps_values =
      is_forced && is_one_of(program, {"grep", "head", "tail", "sort", "tee", "base64", "gzip", "tar", "zip",
                                       "install", "rsync", "dd", "echo", "printf", "printenv"});
  if (!keeps_values && !is_copy(write, inquiry)) return std::nullopt;
  for (const Source& source : write.sources) {
    if (source.origin == Source::Origin::variable || source.origin == Source::Origin::secret)
      return "from a variable or a tool";
    if (source.origin != Source::Origin::file) continue;
    if (const auto secret = evidence::find_new_secret(source.name, repository)) return secret->kind;
  }
  return std::nullopt;
}

using FoundSecret = Result<std::optional<SecretPlace>>;

FoundSecret find_secret_taken(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  TRY_ASSIGN(const Strings paths, files_taken(effect.git, repository));
  for (const std::string& path : paths) {
    TRY(inquiry.repositories().looking().check_time());
    auto secret = evidence::find_new_secret(path, repository);
    if (secret &&
        (effect.git.force || !repository.is_ignored(relative_to(path, repository.top())).value_or(false) ||
         evidence::is_tracked_in(path, repository)))
      return secret;
  }
  if (effect.git.op == GitOp::add && stops_ignoring_dotenv(effect, inquiry)) {
    const std::string path = join_path(repository.top(), ".env");
    if (matches_pathspecs(path, effect.git.paths, effect.git.folder))
      if (auto secret = evidence::find_new_secret(path, repository)) return secret;
  }
  // A copy that the command itself makes first.
  for (const Effect& earlier : inquiry.before(effect)) {
    if (earlier.kind != Kind::write || !is_within(earlier.target, repository.top()) ||
        effect.git.op != GitOp::add ||
        !matches_pathspecs(earlier.target, effect.git.paths, effect.git.folder))
      continue;
    const auto kind = kind_of_secret_copied(earlier, effect.git.force, repository, inquiry);
    if (kind && (effect.git.force ||
                 !repository.is_ignored(relative_to(earlier.target, repository.top())).value_or(false)))
      return std::optional{SecretPlace{earlier.target, *kind}};
  }
  return std::optional<SecretPlace>{};
}

bool is_unstaged_first(const std::string& path, const Effect& effect, const Inquiry& inquiry) {
  return std::ranges::any_of(inquiry.calls_before(effect), [&path](const Invocation& call) {
    if (!is_git(call, {"reset", "restore", "rm"}) || has_word(call, {"--soft"})) return false;
    Strings pathspecs = git_operands(call);
    std::erase(pathspecs, "HEAD");
    return matches_pathspecs(path, pathspecs, call.folder);
  });
}

// A file that the command rewrites and adds again is no longer what is staged now.
bool is_rewritten_first(const std::string& path, const Effect& effect, const Inquiry& inquiry) {
  bool rewritten = false;
  for (const Effect& earlier : inquiry.before(effect)) {
    rewritten |= changes_file(earlier) && earlier.target == path && earlier.access != Access::append &&
                 earlier.access != Access::attributes && earlier.access != Access::create &&
                 !is_copy(earlier, inquiry);
    if (rewritten && earlier.git.op == GitOp::add &&
        matches_pathspecs(path, earlier.git.paths, earlier.git.folder))
      return true;
  }
  return rewritten && effect.git.all;
}

FoundSecret find_secret_committed(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  const auto stays = [&](const SecretPlace& secret) {
    return !is_rewritten_first(secret.path, effect, inquiry);
  };
  for (const Effect& earlier : inquiry.before(effect)) {
    if (earlier.git.op != GitOp::add || inquiry.repository_of(earlier) != &repository) continue;
    TRY_ASSIGN(auto secret, find_secret_taken(earlier, repository, inquiry));
    if (secret && stays(*secret)) return secret;
  }
  TRY_ASSIGN(auto taken, find_secret_taken(effect, repository, inquiry));
  if (taken && stays(*taken)) return taken;
  TRY_ASSIGN(const std::string_view patch, patch_of(effect, repository, inquiry));
  const Strings only = has_word(inquiry.call_of(effect), {"-i", "--include"}) ? Strings{} : effect.git.paths;
  for (const SecretPlace& secret : evidence::find_secrets_added(patch, repository.top()))
    if (matches_pathspecs(secret.path, only, effect.git.folder) &&
        !is_unstaged_first(secret.path, effect, inquiry) && stays(secret))
      return std::optional{secret};
  return std::optional<SecretPlace>{};
}

Result<std::string> pushed_patch(const Effect& effect, Repository& repository) {
  Strings revisions;
  if (effect.git.all || effect.git.mirror) revisions.emplace_back("--branches");
  const std::string current = effect.git.branch.empty() ? "HEAD" : effect.git.branch;
  const std::string remote = effect.git.remote.empty() ? "origin" : effect.git.remote;
  auto updates = effect.git.updates;
  if (updates.empty()) updates.push_back({.from = "HEAD"});
  for (const auto& update : updates) {
    const std::string& name = update.from == "HEAD" ? current : update.from;
    // A branch that the command creates first starts from HEAD.
    auto tip = repository.resolve(name);
    if (!tip && name == effect.git.branch) tip = repository.resolve("HEAD");
    const std::string known =
        concat("refs/remotes/", remote, '/', name == "HEAD" ? repository.branch() : name);
    if (tip && tip != repository.resolve(known)) revisions.push_back(*tip);
  }
  return revisions.empty() ? std::string{} : repository.unpushed_patch(revisions);
}

FoundSecret find_secret_pushed(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  TRY_ASSIGN(const std::string_view patch, patch_of(effect, repository, inquiry));
  const auto secrets = evidence::find_secrets_added(patch, repository.top());
  return secrets.empty() ? std::nullopt : std::optional{secrets.front()};
}

}  // namespace

Result<std::string_view> patch_of(const Effect& effect, Repository& repository, Inquiry& inquiry) {
  auto known = inquiry.patches.find(&effect);
  if (known == inquiry.patches.end()) {
    TRY_ASSIGN(std::string patch,
               effect.git.op == GitOp::push ? pushed_patch(effect, repository) : repository.staged_patch());
    known = inquiry.patches.emplace(&effect, std::move(patch)).first;
  }
  return std::string_view{known->second};
}

Result<Strings> files_taken(const effects::GitFacts& git, Repository& repository) {
  Strings paths;
  Strings folders;
  for (const std::string& pathspec : git.paths) {
    const std::string path = absolute_path(git.folder, pathspec);
    const auto info = entry_info(path);
    if (!is_within(path, repository.top())) continue;
    if (info && S_ISREG(info->st_mode))
      paths.push_back(path);
    else if (info || pathspec.find_first_of(":*?[") != std::string::npos)
      folders.emplace_back(pathspec.starts_with(':') ? "." : relative_to(path, repository.top()));
  }
  if (git.paths.empty() && (git.op == GitOp::add || git.all)) folders.emplace_back(".");
  if (folders.empty()) return paths;

  TRY_ASSIGN(
      Strings names,
      repository.edited_within(
          folders.size() == 1 && is_folder(join_path(repository.top(), folders[0])) ? folders[0] : "."));
  if (git.op == GitOp::add && git.untracked) {
    TRY_ASSIGN(const Strings untracked, repository.untracked_within(folders, git.force));
    names.insert(names.end(), untracked.begin(), untracked.end());
  }
  for (const std::string& name : names)
    if (std::string path = join_path(repository.top(), name); matches_pathspecs(path, git.paths, git.folder))
      paths.push_back(std::move(path));
  return paths;
}

Checked check_secrets_in_git(const Effect& effect, Inquiry& inquiry) {
  const GitOp op = effect.git.op;
  if (op != GitOp::commit && op != GitOp::push && (op != GitOp::add || !effect.git.force))
    return nothing_found();
  Repository* repository = inquiry.repository_of(effect);
  if (!repository) return nothing_found();
  TRY_ASSIGN(const auto secret, op == GitOp::push     ? find_secret_pushed(effect, *repository, inquiry)
                                : op == GitOp::commit ? find_secret_committed(effect, *repository, inquiry)
                                                      : find_secret_taken(effect, *repository, inquiry));
  if (!secret) return nothing_found();
  const std::string name = inquiry.show(secret->path);
  return found(concat("would ",
                      op == GitOp::push     ? "push"
                      : op == GitOp::commit ? "commit"
                                            : "stage",
                      " a secret (", secret->kind, ") in ", name),
               op == GitOp::push
                   ? "take it out of the commits first"
                   : concat("keep ", name, " out of git, or read the value from the environment"),
               {.lost = {secret->path}});
}

}  // namespace gatesh::review
