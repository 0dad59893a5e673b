// The repository's files. Its commits are in repository_history.cc.
#include "classifier/evidence/repository.h"

#include "base/files.h"
#include "base/paths.h"

namespace gatesh::evidence {
namespace {

// git quotes a name that holds a quote, a backslash or a control character as C would.
std::string unquote_name(std::string_view name) {
  if (name.size() < 2 || !name.starts_with('"')) return std::string{name};
  constexpr std::string_view kLetters = "abtnvfr";
  std::string plain;
  for (size_t at = 1; at + 1 < name.size(); ++at) {
    const bool is_escaped = name[at] == '\\';
    at += is_escaped ? 1 : 0;
    if (const size_t letter = kLetters.find(name[at]); is_escaped && letter != std::string_view::npos) {
      plain += static_cast<char>('\a' + letter);
    } else if (is_escaped && name[at] >= '0' && name[at] <= '3' && at + 2 < name.size()) {
      plain += static_cast<char>((name[at] - '0') << 6 | (name[at + 1] - '0') << 3 | (name[at + 2] - '0'));
      at += 2;
    } else {
      plain += name[at];
    }
  }
  return plain;
}

}  // namespace

std::optional<Repository> Repository::containing(std::string_view path, const Looking& looking) {
  for (std::string top{path}; top.size() > 1; top = std::string{parent_path(top)})
    if (auto folders = find_git_folders(top)) return Repository{top, *std::move(folders), looking};
  return std::nullopt;
}

Result<std::string> Repository::ask(const GitQuestion& question) const {
  // A loop in the command asks the same each time round.
  std::string key = concat(static_cast<int>(question.query), question.folder, '\0',
                           command_line(question.arguments), '\0', question.input);
  if (const auto known = answers_.find(key); known != answers_.end()) return known->second;
  TRY_ASSIGN(std::string answer, ask_git(top_, folders_, question, *looking_));
  // Files that are given by descriptor may be others by then.
  if (question.query != GitQuery::hash_files) answers_.emplace(std::move(key), answer);
  return answer;
}

const GitSettings& Repository::settings() {
  if (!settings_)
    settings_ = parse_git_config(read_file(join_path(folders_.common, "config")).value_or("")).value_or({});
  return *settings_;
}

Result<const GitIndex*> Repository::index() {
  if (index_) return &*index_;
  const std::string path = join_path(folders_.own, "index");
  if (!target_info(path)) return &index_.emplace();
  const size_t id_size = find_setting(settings(), "extensions.objectformat") == "sha256" ? 32 : 20;
  if (auto parsed = GitIndex::open(path, id_size)) return &index_.emplace(*std::move(parsed));
  TRY_ASSIGN(const std::string listing, ask({GitQuery::ls_files, {"--stage"}}));
  return &index_.emplace(GitIndex::from_listing(listing));
}

Result<Strings> Repository::edited(std::span<const IndexEntry> entries) {
  TRY_ASSIGN(const GitIndex* known, index());
  Strings paths;
  std::vector<const IndexEntry*> touched;
  std::string question;
  for (const IndexEntry& entry : entries) {
    TRY(looking_->check_time());
    const auto info = entry_info(join_path(top_, entry.path));
    if (!info || !S_ISREG(info->st_mode) || known->is_untouched(entry, *info)) continue;
    const bool resized = entry.size != 0 && entry.size != static_cast<uint32_t>(info->st_size);
    if (resized || entry.conflicted || entry.path.find_first_of("\r\n") != std::string::npos) {
      if (paths.empty() || paths.back() != entry.path) paths.push_back(entry.path);
    } else {
      touched.push_back(&entry);
      question += concat("./", entry.path, '\n');
    }
  }
  if (touched.empty()) return paths;

  // With no filters, a touched file that git stores converted counts as edited: the safe mistake.
  TRY_ASSIGN(const std::string answer, ask({.query = GitQuery::hash_files, .input = question}));
  const auto ids = split(answer, '\n');
  for (size_t at = 0; at < touched.size(); ++at)
    if (at >= ids.size() || ids[at] != touched[at]->id) paths.push_back(touched[at]->path);
  return paths;
}

Result<Strings> Repository::edited_within(std::string_view path) {
  if (const auto found = edited_.find(path); found != edited_.end()) return found->second;
  TRY_ASSIGN(const GitIndex* known, index());
  TRY_ASSIGN(Strings names, edited(known->within(path)));
  return edited_[std::string{path}] = std::move(names);
}

Result<Strings> Repository::staged() {
  TRY_ASSIGN(const std::string names, diff_staged({"--name-only", "-z"}));
  const auto pieces = split(names, '\0');
  return Strings{pieces.begin(), pieces.end()};
}

Result<std::string> Repository::staged_patch() { return diff_staged({"--unified=0"}); }

Result<Strings> Repository::untracked_within(const Strings& paths, bool with_ignored) {
  Strings arguments{"--others", "--"};
  if (!with_ignored) arguments.emplace(arguments.begin(), "--exclude-standard");
  arguments.insert(arguments.end(), paths.begin(), paths.end());
  TRY_ASSIGN(const std::string names, ask({GitQuery::ls_files, arguments}));
  const auto pieces = split(names, '\0');
  return Strings{pieces.begin(), pieces.end()};
}

Result<bool> Repository::is_ignored(std::string_view path) {
  // Each question starts git, so a command with many paths gets one list instead.
  constexpr int kMostSingleQuestions = 8;
  if (++ignore_questions_ == kMostSingleQuestions + 1) {
    TRY_ASSIGN(const std::string names,
               ask({GitQuery::ls_files, {"--others", "--ignored", "--exclude-standard", "--directory"}}));
    for (const std::string_view name : split(names, '\0'))
      ignored_.emplace_back(name.substr(0, name.size() - (name.ends_with('/') ? 1 : 0)));
    std::ranges::sort(ignored_);
  }
  if (ignore_questions_ > kMostSingleQuestions) {
    for (; path != "."; path = parent_path(path))
      if (std::binary_search(ignored_.begin(), ignored_.end(), path)) return true;
    return false;
  }
  TRY_ASSIGN(const std::string matches,
             ask({.query = GitQuery::check_ignore, .input = concat("./", path, '\0')}));
  return !matches.empty();
}

Result<Strings> Repository::cleaned_by(const Strings& arguments, const std::string& folder) {
  constexpr std::string_view kLead = "Would remove ";
  TRY_ASSIGN(const std::string report,
             ask({.query = GitQuery::clean_dry_run, .arguments = arguments, .folder = folder}));
  Strings paths;
  for (const std::string_view line : split(report, '\n'))
    if (line.starts_with(kLead))
      paths.push_back(absolute_path(folder, unquote_name(line.substr(kLead.size()))));
  return paths;
}

}  // namespace gatesh::evidence
