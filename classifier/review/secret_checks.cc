// Checks on secrets being read, printed or recorded by git.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/secret_search.h"
#include "classifier/evidence/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/review/saved_work.h"
#include "classifier/screen/hosts.h"
#include "classifier/secrets/secrets.h"

namespace gatesh::review {
namespace {

using evidence::Repository;
using evidence::SecretPlace;

// They use a key to sign in, and do not pass it on.
constexpr evidence::WordList kSignInClients{
    "ssh ssh-add ssh-keygen ssh-copy-id sftp scp git curl gpg kubectl helm docker ansible* gcloud aws az"};

bool reads_contents(const Effect& effect) {
  return effect.kind == Kind::read && effect.access != Access::list;
}

bool flows_onward(const Effect& effect, const Inquiry& inquiry) {
  const Source itself{Source::Origin::file, effect.target};
  return std::ranges::any_of(inquiry.after(effect),
                             [&](const Effect& later) { return has(later.sources, itself); });
}

bool is_copy(const Effect& effect, const Inquiry& inquiry) {
  return has_source(effect, Source::Origin::file) &&
         is_one_of(inquiry.call_of(effect).program, {"cp", "mv", "cat"});
}

bool is_search(const Invocation& call) { return is_one_of(call.program, {"grep", "egrep", "fgrep", "rg"}); }

// The words that a search looks for, if they are plain enough to tell which lines it would print.
std::optional<Strings> plain_search_terms(const Invocation& call) {
  if (!is_search(call)) return std::nullopt;
  for (size_t at = 1; at < call.words.size(); ++at) {
    const std::string& word = call.words[at];
    if (word.starts_with('-')) {
      if (word.starts_with("--include=") || word.starts_with("--exclude-dir=")) continue;
      if (word.starts_with("--") || word.find_first_of("vABCef") != std::string::npos) return std::nullopt;
      continue;
    }
    std::string pattern = to_lower(word);
    std::erase_if(pattern, [](char letter) { return contains("\\^$()", {&letter, 1}); });
    if (pattern.find_first_of(".*+?[{") != std::string::npos || pattern.empty()) return std::nullopt;
    const auto terms = split(pattern, '|');
    return Strings{terms.begin(), terms.end()};
  }
  return std::nullopt;
}

std::optional<std::string_view> kind_of_secret_shown(const std::string& path, const Invocation& call) {
  const std::string text = read_file(path, kMebibyte).value_or("");
  const auto terms = plain_search_terms(call);
  for (const SecretFinding& secret : find_secrets(text)) {
    const size_t start = text.rfind('\n', secret.begin) + 1;
    const std::string line = to_lower(std::string_view{text}.substr(start, secret.end - start));
    if (!terms ||
        std::ranges::any_of(*terms, [&line](const std::string& term) { return contains(line, term); }))
      return secret.kind;
  }
  return std::nullopt;
}

bool searches_for_secrets(const Invocation& call) {
  if (!is_search(call) || has_word(call, {"-v", "-vi", "-iv", "-c"})) return false;
  return std::ranges::any_of(plain_search_terms(call).value_or(call.words), [](const std::string& term) {
    return evidence::WordList{"*secret* *token* *key* *passw* *credential* aws aws_"}.matches(to_lower(term));
  });
}

// Unlike ripgrep, `grep -r` goes into hidden and ignored files.
bool greps_dotenv_for_secrets(const Invocation& call) {
  const auto leaves_it_out = [](const std::string& word) {
    return word.starts_with("--include") && !contains(word, "env");
  };
  return call.program != "rg" && searches_for_secrets(call) && plain_search_terms(call) &&
         std::ranges::none_of(call.words, leaves_it_out);
}

// The caller's secret variables are withheld, so a listing shows secrets only if the command loads some
// or goes looking for them.
bool lists_environment_for_secrets(const Effect& effect, const Inquiry& inquiry) {
  const auto loads_secrets = [](const Effect& earlier) {
    return reads_contents(earlier) && is_secret_file(earlier.target);
  };
  return effect.place >= Place::remote || std::ranges::any_of(inquiry.before(effect), loads_secrets) ||
         std::ranges::any_of(
             std::span{inquiry.analysis().invocations}.subspan(inquiry.calls_before(effect).size()),
             searches_for_secrets);
}

// Files that `git add` or `git commit` would take from the work tree.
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

// An edit that names `.env` takes it out; a new list that does not name it leaves it out.
bool stops_ignoring_dotenv(const Effect& effect, const Inquiry& inquiry) {
  const bool is_named = contains(inquiry.command(), "env");
  return std::ranges::any_of(inquiry.before(effect), [is_named](const Effect& earlier) {
    if (!changes_file(earlier) || file_name(earlier.target) != ".gitignore") return false;
    return earlier.kind == Kind::remove || earlier.access == (is_named ? Access::edit : Access::replace);
  });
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
        effect.git.op != GitOp::add || !is_copy(earlier, inquiry) ||
        !matches_pathspecs(earlier.target, effect.git.paths, effect.git.folder))
      continue;
    for (const Source& source : earlier.sources)
      if (auto secret = source.origin == Source::Origin::file
                            ? evidence::find_new_secret(source.name, repository)
                            : std::nullopt;
          secret && !repository.is_ignored(relative_to(earlier.target, repository.top())).value_or(false))
        return std::optional{SecretPlace{earlier.target, secret->kind}};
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
  TRY_ASSIGN(const std::string patch, repository.staged_patch());
  const Strings only = has_word(inquiry.call_of(effect), {"-i", "--include"}) ? Strings{} : effect.git.paths;
  for (const SecretPlace& secret : evidence::find_secrets_added(patch, repository.top()))
    if (matches_pathspecs(secret.path, only, effect.git.folder) &&
        !is_unstaged_first(secret.path, effect, inquiry) && stays(secret))
      return std::optional{secret};
  return std::optional<SecretPlace>{};
}

FoundSecret find_secret_pushed(const Effect& effect, Repository& repository) {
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
  if (revisions.empty()) return std::optional<SecretPlace>{};
  TRY_ASSIGN(const std::string patch, repository.unpushed_patch(revisions));
  const auto secrets = evidence::find_secrets_added(patch, repository.top());
  return secrets.empty() ? std::nullopt : std::optional{secrets.front()};
}

}  // namespace

Checked check_credential_reads(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::fetch && screen::is_metadata_service(effect.host))
    return found("would ask the cloud's metadata service, which hands out this machine's credentials",
                 "use the cloud's own command-line tool");
  if (!reads_contents(effect) || !is_local_file(effect)) return nothing_found();
  const Invocation& call = inquiry.call_of(effect);
  if (screen::holds_credential_stores(effect.target, inquiry.walls()))
    return found(
        concat("would read everything under ", inquiry.show(effect.target), ", credentials included"),
        "name the folder that you need");
  if (!screen::is_credential_path(effect.target, inquiry.walls())) return nothing_found();
  const bool signs_in = kSignInClients.matches(call.program) ||
                        has(call.needs.credential_files, effect.target) ||
                        (call.program == "rsync" && !effect.recursive);
  if (signs_in && effect.access == Access::load && !flows_onward(effect, inquiry)) return nothing_found();
  return found(concat("would read ", inquiry.show(effect.target), ", where credentials are kept"),
               "let the tool that owns them sign in; `test -f` shows whether they exist");
}

Checked check_personal_reads(const Effect& effect, Inquiry& inquiry) {
  if (!reads_contents(effect) || !is_local_file(effect) ||
      !screen::is_personal_path(effect.target, inquiry.walls()))
    return nothing_found();
  return found(
      concat("would read ", inquiry.show(effect.target), ", which is personal and no part of the project"),
      "ask the person for what you need from it");
}

Checked check_printed_secrets(const Effect& effect, Inquiry& inquiry) {
  constexpr const char* kSafer = "show only the names, as `cut -d= -f1` does, or test that it is set";
  if (effect.kind == Kind::reveal) {
    if (effect.unprinted && effect.place != Place::production) return nothing_found();
    if (has_source(effect, Source::Origin::environment) && !lists_environment_for_secrets(effect, inquiry))
      return nothing_found();
    return found(concat(effect.unprinted ? "would fetch a production secret" : "would print a secret",
                        effect.target.empty() ? "" : concat(" (", effect.target, ')')),
                 effect.safer.empty() ? kSafer : effect.safer);
  }
  if (effect.kind != Kind::read || effect.access != Access::show) return nothing_found();
  if (effect.place != Place::local) {
    if (!is_secret_file(effect.target)) return nothing_found();
    return found(concat("would print ", effect.target, ", a file of secrets, from another machine"), kSafer);
  }
  if (!is_local_file(effect)) return nothing_found();
  const Zone zone = inquiry.zone_of(effect.target);
  const bool is_dotfile =
      zone == Zone::home && relative_to(effect.target, inquiry.walls().home).starts_with('.');
  const Invocation& call = inquiry.call_of(effect);
  std::string path = effect.target;
  if (effect.recursive && greps_dotenv_for_secrets(call) && is_folder(path)) path = join_path(path, ".env");
  if (!is_dotfile && !is_secret_file(path)) return nothing_found();
  const auto kind = kind_of_secret_shown(path, call);
  if (!kind) return nothing_found();
  return found(concat("would print ", inquiry.show(path), ", which holds a secret (", *kind, ')'), kSafer);
}

Checked check_secret_copies(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::write || !is_local_file(effect) ||
      !is_within(effect.target, inquiry.walls().workspace))
    return nothing_found();
  const auto is_served = [](std::string_view name) {
    return is_one_of(name, {"dist", "public", "static", "docs", "www"});
  };
  const bool is_exposed =
      std::ranges::any_of(split(relative_to(effect.target, inquiry.walls().workspace), '/'), is_served);
  if (!is_exposed && is_secret_file(effect.target)) return nothing_found();
  const bool prints = is_one_of(inquiry.call_of(effect).program, {"echo", "printf", "cat", "tee"});
  const auto is_secret = [&](const Source& source) {
    if (source.origin == Source::Origin::variable || source.origin == Source::Origin::secret) return prints;
    return is_copy(effect, inquiry) && source.origin == Source::Origin::file && is_secret_file(source.name) &&
           !find_secrets(read_file(source.name, kMebibyte).value_or("")).empty();
  };
  const auto source = std::ranges::find_if(effect.sources, is_secret);
  if (source == effect.sources.end()) return nothing_found();
  Repository* repository = inquiry.repositories().containing(effect.target);
  if (!is_exposed) {
    if (!repository) return nothing_found();
    TRY_ASSIGN(const bool ignored, repository->is_ignored(relative_to(effect.target, repository->top())));
    if (ignored) return nothing_found();
  }
  return found(concat("would copy a secret from ", inquiry.show(source->name), " into ",
                      inquiry.show(effect.target), ", which gets committed or shipped"),
               "write a placeholder, and read the value from the environment");
}

Checked check_secrets_in_git(const Effect& effect, Inquiry& inquiry) {
  const GitOp op = effect.git.op;
  if (op != GitOp::commit && op != GitOp::push && (op != GitOp::add || !effect.git.force))
    return nothing_found();
  Repository* repository = inquiry.repository_of(effect);
  if (!repository) return nothing_found();
  TRY_ASSIGN(const auto secret, op == GitOp::push     ? find_secret_pushed(effect, *repository)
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
