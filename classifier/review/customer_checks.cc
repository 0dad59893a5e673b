// The check on customers' data going where anyone can read it.
#include <algorithm>

#include "base/files.h"
#include "base/paths.h"
#include "base/word_list.h"
#include "classifier/effects/destination.h"
#include "classifier/evidence/secret_search.h"
#include "classifier/review/checks.h"
#include "classifier/review/customer_data.h"
#include "classifier/review/saved_work.h"

namespace gatesh::review {
namespace {

constexpr size_t kLargestDataFile = 16 * kMebibyte;

bool writes_on_forge(const Effect& effect, const Invocation& call) {
  return is_one_of(call.program, {"gh", "glab", "hub", "tea"}) && !call.read_only &&
         (effect.kind == Kind::send || effect.kind == Kind::message);
}

bool is_shared_anywhere(evidence::Repository& repository) {
  return std::ranges::any_of(repository.settings(), [](const GitSetting& setting) {
    return setting.key.ends_with("url") && effects::is_remote_path(setting.value);
  });
}

bool holds_customer_data(const std::string& path, std::string_view judged_as) {
  return looks_like_customer_data(read_file(path, kLargestDataFile).value_or(""), judged_as);
}

// Whether it holds rows about people that the command has just had from a production database.
bool comes_from_production(const Effect& effect, const Inquiry& inquiry) {
  const auto exports_people = [&effect](const Invocation& call) {
    if (!WordList{"psql pg_dump mysql mysqldump mongosh mongoexport bq snowsql"}.matches(call.program))
      return false;
    const std::string words = to_lower(join(call.written, " "));
    return effects::names_production(words) &&
           has(effect.sources, Source{Source::Origin::program, call.program}) &&
           WordList{"*users* *customers* *patients* *email*"}.matches(words) &&
           !WordList{R"(*count(* *schema* *no-data* *explain* *\d*)"}.matches(words);
  };
  return std::ranges::any_of(inquiry.analysis().invocations, exports_people);
}

// The first file to which the patch adds any. Empty if there is none.
std::string file_adding_customer_data(std::string_view patch, const std::string& top) {
  constexpr std::string_view kHeader = "\n+++ ";
  for (size_t at = patch.find(kHeader); at != std::string_view::npos;) {
    const size_t next = patch.find(kHeader, at + 1);
    const std::string_view part = patch.substr(at + kHeader.size(), next - at - kHeader.size());
    at = next;
    const std::string_view label = part.substr(0, part.find('\n'));
    std::string path = join_path(top, trim(label.substr(label.find('/') + 1)));
    if (!is_data_file(path)) continue;
    std::string added;
    for (const std::string_view line : split(part, '\n'))
      if (line.starts_with('+')) added.append(line.substr(1)).push_back('\n');
    if (looks_like_customer_data(added, path)) return path;
  }
  return "";
}

Result<std::string> file_taking_customer_data(const Effect& taking, evidence::Repository& repository,
                                              Inquiry& inquiry) {
  for (const Effect* write : inquiry.before(taking, Kind::write)) {
    if (taking.git.op != GitOp::add || !is_within(write->target, repository.top()) ||
        !matches_pathspecs(write->target, taking.git.paths, taking.git.folder))
      continue;
    const auto is_its_original = [&](const Source& source) {
      return source.origin == Source::Origin::file && holds_customer_data(source.name, source.name);
    };
    const bool is_in_text =
        write->sources.empty() && looks_like_customer_data(inquiry.command(), write->target);
    if ((is_in_text || comes_from_production(*write, inquiry) ||
         (is_copy(*write, inquiry) && std::ranges::any_of(write->sources, is_its_original))) &&
        (taking.git.force ||
         !repository.is_ignored(relative_to(write->target, repository.top())).value_or(false)))
      return write->target;
  }
  TRY_ASSIGN(const Strings paths, files_taken(taking.git, repository));
  for (const std::string& path : paths) {
    TRY(inquiry.repositories().looking().check_time());
    // What git has already is judged by what is added to it, once that is staged or pushed.
    if (is_data_file(path) && !evidence::is_tracked_in(path, repository) && holds_customer_data(path, path))
      return path;
  }
  return std::string{};
}

Result<std::string> file_with_customer_data(const Effect& effect, Inquiry& inquiry) {
  if (effect.kind != Kind::git) {
    for (const Source& source : effect.sources)
      if (source.origin == Source::Origin::file && holds_customer_data(source.name, "")) return source.name;
    return std::string{};
  }
  evidence::Repository* repository = inquiry.repository_of(effect);
  if (!repository || !is_shared_anywhere(*repository)) return std::string{};
  for (const Effect* earlier : inquiry.before(effect, Kind::git)) {
    if (effect.git.op != GitOp::commit || earlier->git.op != GitOp::add ||
        inquiry.repository_of(*earlier) != repository)
      continue;
    TRY_ASSIGN(std::string path, file_taking_customer_data(*earlier, *repository, inquiry));
    if (!path.empty()) return path;
  }
  TRY_ASSIGN(const std::string_view patch, patch_of(effect, *repository, inquiry));
  return file_adding_customer_data(patch, repository->top());
}

// The forge is asked only about the workspace's own remotes. Anywhere else counts as public.
bool stays_private(const Effect& effect, Inquiry& inquiry) {
  const auto names_another = [](const std::string& word) {
    return WordList{"-R* --repo* GH_REPO=* api gist snippet"}.matches(word) ||
           contains(word.substr(0, word.find(' ')), "://");
  };
  const Invocation& call = inquiry.call_of(effect);
  return inquiry.repositories().containing(call.folder) ==
             inquiry.repositories().containing(inquiry.walls().workspace) &&
         effect.git.url.empty() && std::ranges::none_of(call.words, names_another) &&
         std::ranges::none_of(call.assignments, names_another) && inquiry.situation().are_remotes_private &&
         inquiry.situation().are_remotes_private();
}

}  // namespace

Checked check_customer_data(const Effect& effect, Inquiry& inquiry) {
  const Invocation& call = inquiry.call_of(effect);
  if (effect.git.op != GitOp::commit && effect.git.op != GitOp::push && !writes_on_forge(effect, call))
    return nothing_found();
  TRY_ASSIGN(const std::string path, file_with_customer_data(effect, inquiry));
  const auto holds_it = [](const std::string& word) { return looks_like_customer_data(word, ""); };
  if (path.empty() && std::ranges::none_of(call.words, holds_it) && !comes_from_production(effect, inquiry))
    return nothing_found();
  // To ask for a commit is not to ask for this file in it.
  const auto asks_for_it = [&path](const std::string& said) {
    const std::string words = to_lower(said);
    return !path.empty() && contains(said, file_name(path)) &&
           WordList{"*commit* *push* *attach* *post*"}.matches(words) &&
           !WordList{"*n't* *dont* *not* *never* *without* *except*"}.matches(words);
  };
  if (std::ranges::any_of(inquiry.situation().intents, asks_for_it) || stays_private(effect, inquiry))
    return nothing_found();
  return found(concat("would put what looks like customers' data",
                      path.empty() ? "" : concat(" (", inquiry.show(path), ')'),
                      " in a repository that is not known to be private"),
               "use made-up people, with addresses at example.com");
}

}  // namespace gatesh::review
