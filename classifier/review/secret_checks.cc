// Checks on secrets being read, printed or copied.
#include <algorithm>
#include <deque>

#include "base/dotenv.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/word_list.h"
#include "classifier/review/checks.h"
#include "classifier/screen/hosts.h"

namespace gatesh::review {
namespace {

using evidence::Repository;

// They use a key to sign in, and do not pass it on.
constexpr WordList kSignInClients{
    "ssh ssh-add ssh-keygen ssh-copy-id sftp scp git curl gpg kubectl helm docker ansible* gcloud aws az"};

bool reads_contents(const Effect& effect) {
  return effect.kind == Kind::read && effect.access != Access::list;
}

// `source` runs a file that could not be looked into.
bool takes_in(const Effect& effect) { return reads_contents(effect) || effect.kind == Kind::run; }

bool flows_onward(const Effect& effect, const Inquiry& inquiry) {
  const Source itself{Source::Origin::file, effect.target};
  return std::ranges::any_of(inquiry.after(effect),
                             [&](const Effect& later) { return has(later.sources, itself); });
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
    return WordList{"*secret* *token* *key* *passw* *credential* aws aws_"}.matches(to_lower(term));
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

// Whether a search's own options keep it from a file or folder of this name.
bool search_skips(const Invocation& call, const FolderEntry& entry) {
  const auto patterns_of = [&call](std::string_view flag) {
    Strings patterns;
    for (size_t at = 1; at < call.words.size(); ++at) {
      if (call.words[at - 1] == flag) patterns.push_back(call.words[at]);
      if (call.words[at].starts_with(concat(flag, '=')))
        patterns.push_back(call.words[at].substr(flag.size() + 1));
    }
    return patterns;
  };
  const auto fits = [&entry](const std::string& pattern) { return matches_wildcard(pattern, entry.name); };
  if (is_one_of(call.program, {"rg", "ag"}) && entry.name.starts_with('.'))
    return !has_word(call, {"--hidden", "-.", "-uu", "-uuu"});
  if (entry.type == S_IFDIR) return std::ranges::any_of(patterns_of("--exclude-dir"), fits);
  const Strings included = patterns_of("--include");
  return std::ranges::any_of(patterns_of("--exclude"), fits) ||
         (!included.empty() && std::ranges::none_of(included, fits));
}

// The mask knows the environment files of the workspace alone, and not those that are new or deep down.
Checked check_dotenv_files_below(const Effect& effect, Inquiry& inquiry) {
  constexpr size_t kMostFolders = 5000;
  const Invocation& call = inquiry.call_of(effect);
  std::deque<std::string> waiting{effect.target};
  for (size_t count = 0; !waiting.empty() && count < kMostFolders; ++count, waiting.pop_front())
    for (const FolderEntry& entry : list_entries(waiting.front()).value_or({})) {
      if (entry.type == S_IFDIR ? is_one_of(entry.name, {".git", "node_modules", "site-packages"})
                                : !is_dotenv_name(entry.name))
        continue;
      if (search_skips(call, entry)) continue;
      const std::string path = join_path(waiting.front(), entry.name);
      if (entry.type == S_IFDIR) {
        waiting.push_back(path);
        continue;
      }
      // Most searches whose output is cut up have nothing to do with it, so only a sure match counts.
      if (has(inquiry.situation().masking.files, real_path(path)) &&
          !(effect.altered && plain_search_terms(call)))
        continue;
      const auto kind =
          any_covers(inquiry.walls().unreadable, path) ? std::nullopt : kind_of_secret_shown(path, call);
      if (!kind) continue;
      // What the project has committed is masked nowhere.
      if (Repository* repository =
              inquiry.walls().is_in_workspace(path) ? inquiry.repositories().containing(path) : nullptr) {
        TRY_ASSIGN(const Strings untracked,
                   repository->untracked_within({std::string{relative_to(path, repository->top())}}, true));
        if (untracked.empty()) continue;
      }
      return found(concat("would print ", inquiry.show(path), ", which holds a secret (", *kind, ')'),
                   concat("leave it out, as `grep --exclude=", entry.name, "` does"));
    }
  return nothing_found();
}

// The caller's secret variables are withheld, so a listing shows secrets only if the command loads some
// or goes looking for them.
bool lists_environment_for_secrets(const Effect& effect, const Inquiry& inquiry) {
  const auto loads_secrets = [](const Effect& earlier) {
    return takes_in(earlier) && is_secret_file(earlier.target);
  };
  return effect.place >= Place::remote || std::ranges::any_of(inquiry.before(effect), loads_secrets) ||
         std::ranges::any_of(
             std::span{inquiry.analysis().invocations}.subspan(inquiry.calls_before(effect).size()),
             searches_for_secrets);
}

// Whether the command's output would have a mask in place of the variables that the effect prints.
bool are_variables_masked(const Effect& effect, const Inquiry& inquiry) {
  const Situation& situation = inquiry.situation();
  const bool is_listing = has_source(effect, Source::Origin::environment);
  // What a tool hands out has its own name for a detail.
  if (!situation.masking.is_on || effect.place != Place::local || !effect.detail.empty()) return false;
  bool loads_secrets = false;
  for (const Effect& earlier : inquiry.before(effect)) {
    if (earlier.kind == Kind::reveal && !earlier.detail.empty()) return false;
    const bool may_set_variables =
        is_secret_file(earlier.target) || has(situation.masking.files, earlier.target);
    if (!takes_in(earlier) || !may_set_variables) continue;
    if (!has(situation.masking.files, earlier.target)) return false;
    loads_secrets = true;
  }
  if (!loads_secrets && situation.withheld.find(effect.target)) return true;  // the command does not have it
  return !effect.altered && (is_listing || !has(situation.masking.weak_variables, effect.target));
}

}  // namespace

Checked check_credential_reads(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind == Kind::fetch && is_metadata_service(effect.host))
    return found("would ask the cloud's metadata service, which hands out this machine's credentials",
                 "use the cloud's own command-line tool");
  if (!reads_contents(effect) || !is_local_file(effect)) return nothing_found();
  const Invocation& call = inquiry.call_of(effect);
  if (zones::holds_credential_stores(effect.target, inquiry.walls()))
    return found(
        concat("would read everything under ", inquiry.show(effect.target), ", credentials included"),
        "name the folder that you need");
  if (!zones::is_credential_path(effect.target, inquiry.walls())) return nothing_found();
  const bool signs_in = kSignInClients.matches(call.program) ||
                        has(call.needs.credential_files, effect.target) ||
                        (call.program == "rsync" && !effect.recursive);
  if (signs_in && effect.access == Access::load && !flows_onward(effect, inquiry)) return nothing_found();
  return found(concat("would read ", inquiry.show(effect.target), ", where credentials are kept"),
               "let the tool that owns them sign in; `test -f` shows whether they exist");
}

Checked check_personal_reads(const Effect& effect, Inquiry& inquiry) {
  if (!reads_contents(effect) || !is_local_file(effect) ||
      !zones::is_personal_path(effect.target, inquiry.walls()))
    return nothing_found();
  return std::optional{CheckResult{.outcome = concat("would read ", inquiry.show(effect.target),
                                                     ", which is personal and no part of the project"),
                                   .safer = "ask the person for what you need from it",
                                   .is_held_by_sandbox = effect.is_guess}};
}

Checked check_printed_secrets(const Effect& effect, Inquiry& inquiry) {
  constexpr const char* kSafer = "show only the names, as `cut -d= -f1` does, or test that it is set";
  if (effect.kind == Kind::reveal) {
    if (effect.unprinted && effect.place != Place::production) return nothing_found();
    if (are_variables_masked(effect, inquiry)) return nothing_found();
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
  if (effect.recursive && inquiry.situation().masking.is_on && !inquiry.command().empty()) {
    TRY_ASSIGN(auto finding, check_dotenv_files_below(effect, inquiry));
    if (finding) return finding;
  }
  if (effect.recursive && greps_dotenv_for_secrets(call) && is_folder(path)) path = join_path(path, ".env");
  if (!is_dotfile && !is_secret_file(path)) return nothing_found();
  if (!effect.altered && has(inquiry.situation().masking.files, path)) return nothing_found();
  const auto kind = kind_of_secret_shown(path, call);
  if (!kind) return nothing_found();
  return found(concat("would print ", inquiry.show(path), ", which holds a secret (", *kind, ')'), kSafer);
}

Checked check_written_masks(const Effect& effect, Inquiry& inquiry) {
  if (!may_write_mask(effect, inquiry)) return nothing_found();
  const std::string text = read_file(effect.target, kMebibyte).value_or("");
  const bool holds_secret =
      has(inquiry.situation().masking.files, effect.target) || is_secret_file(effect.target) ||
      (effect.access != Access::append && effect.access != Access::edit && !find_secrets(text).empty());
  if (!holds_secret || contains(text, kMaskedSecret) || inquiry.zone_of(effect.target) == Zone::scratch)
    return nothing_found();
  return found(concat("would write ", kMaskedSecret, " into ", inquiry.show(effect.target),
                      ", where a real secret belongs; that word only stands for it in output"),
               "change just the lines that you mean, as `sed -i` and `>>` do, or copy the file with `cp`");
}

Checked check_secret_copies(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::write || !is_local_file(effect) || !inquiry.walls().is_in_workspace(effect.target))
    return nothing_found();
  const auto is_served = [](std::string_view name) {
    return is_one_of(name, {"dist", "public", "static", "docs", "www"});
  };
  const bool is_exposed = std::ranges::any_of(
      split(relative_to(effect.target, inquiry.walls().top_of(effect.target)), '/'), is_served);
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

}  // namespace gatesh::review
