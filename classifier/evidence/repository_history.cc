// The repository's refs and commits.
#include <zlib.h>

#include <algorithm>
#include <cctype>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/evidence/repository.h"

namespace gatesh::evidence {
namespace {

constexpr std::string_view kSymbolic = "ref: ";
constexpr std::string_view kBranches = "refs/heads/";
constexpr std::string_view kEmptyTree = "4b825dc642cb6eb9a060e54bf8d69288fbee4904";
constexpr std::string_view kEmptyTree256 = "6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321";

// Anything but the plain name of a ref: `HEAD~2`, `@{u}`, an abbreviated id.
bool is_expression(std::string_view revision) {
  const auto is_hex = [](unsigned char letter) { return std::isxdigit(letter) != 0; };
  return revision.find_first_of("~^@:") != std::string_view::npos ||
         (revision.size() >= 4 && std::ranges::all_of(revision, is_hex));
}

std::optional<std::string> as_id(const Result<std::string>& answer) {
  if (!answer || answer->empty()) return std::nullopt;
  return std::string{trim(*answer)};
}

// A loose commit starts "commit SIZE\0tree ID\n".
std::string start_of_loose_object(const std::string& objects, const std::string& id) {
  const std::string packed = read_file(concat(objects, '/', id.substr(0, 2), '/', id.substr(2))).value_or("");
  std::string start(128, '\0');
  uLongf size = start.size();
  ::uncompress(reinterpret_cast<Bytef*>(start.data()), &size, reinterpret_cast<const Bytef*>(packed.data()),
               packed.size());
  return start;
}

}  // namespace

bool Repository::keeps_refs_in_files() {
  return find_setting(settings(), "extensions.refstorage").value_or("files") == "files";
}

const std::string& Repository::packed_refs() {
  if (!packed_refs_)
    packed_refs_ = '\n' + read_file(join_path(folders_.common, "packed-refs"), 256 * kMebibyte).value_or("");
  return *packed_refs_;
}

std::optional<std::string> Repository::read_ref(const std::string& name, int depth) {
  if (depth > 4 || contains(name, "..")) return std::nullopt;
  const bool is_shared = name.starts_with("refs/");
  if (const auto text = read_file(join_path(is_shared ? folders_.common : folders_.own, name), kMebibyte)) {
    if (text->starts_with(kSymbolic))
      return read_ref(std::string{trim(text->substr(kSymbolic.size()))}, depth + 1);
    const std::string id = text->substr(0, text->find_first_not_of("0123456789abcdef"));
    return id.size() >= kEmptyTree.size() ? std::optional{id} : std::nullopt;
  }
  if (!is_shared) return std::nullopt;
  const size_t end = packed_refs().find(concat(' ', name, '\n'));
  if (end == std::string::npos) return std::nullopt;
  const size_t start = packed_refs().rfind('\n', end) + 1;
  return packed_refs().substr(start, end - start);
}

std::optional<std::string> Repository::resolve(std::string_view revision) {
  if (revision.empty() || revision.starts_with('-')) return std::nullopt;
  if (is_expression(revision) || !keeps_refs_in_files())
    return as_id(ask({GitQuery::rev_parse, {std::string{revision}}}));
  for (const char* place : {"", "refs/", "refs/tags/", "refs/heads/", "refs/remotes/"})
    if (auto id = read_ref(concat(place, revision))) return id;
  return read_ref(concat("refs/remotes/", revision, "/HEAD"));
}

std::string Repository::branch() {
  const std::string head = keeps_refs_in_files()
                               ? read_file(join_path(folders_.own, "HEAD"), kMebibyte).value_or("")
                               : ask({GitQuery::rev_parse, {"--symbolic-full-name", "HEAD"}}).value_or("");
  const size_t at = head.find(kBranches);
  return at == std::string::npos ? ""
                                 : std::string{trim(std::string_view{head}.substr(at + kBranches.size()))};
}

Strings Repository::stashes() {
  const auto newest = resolve("refs/stash");
  if (!newest) return {};
  const std::string log = read_file(join_path(folders_.common, "logs/refs/stash")).value_or("");
  Strings ids;
  for (const std::string_view line : split(log, '\n'))
    if (line.size() > 2 * newest->size())
      ids.emplace(ids.begin(), line.substr(newest->size() + 1, newest->size()));
  return ids.empty() ? list_commits({"--walk-reflogs", "refs/stash"}).value_or({*newest}) : ids;
}

// Asking for each of thousands would take longer than a review may.
Result<std::string> Repository::committed_text(std::string_view path) {
  constexpr int kMostAskedSingly = 8;
  if (++committed_questions_ == kMostAskedSingly) {
    const Strings names = edited_within(".").value_or({});
    std::string wanted;
    // By id where the index agrees with HEAD, since git reads each tree anew for each path.
    const auto differing = staged();
    const auto known = index();
    for (const std::string& name : names) {
      const IndexEntry* entry = known && differing ? (*known)->find(name) : nullptr;
      // One that is only marked to be added has no times.
      const bool is_heads = entry && !entry->conflicted && entry->modified.tv_sec != 0 &&
                            !std::ranges::binary_search(*differing, name);
      wanted += (is_heads ? entry->id : concat("HEAD:", has(name, '\n') ? "/" : name)) + '\n';
    }
    const std::string answer = ask({.query = GitQuery::cat_objects, .input = wanted}).value_or("");
    std::string_view rest = answer;
    for (size_t at = 0; at < names.size() && has(rest, '\n'); ++at) {
      const std::string heading{rest.substr(0, rest.find('\n'))};
      rest.remove_prefix(heading.size() + 1);
      if (heading.ends_with(" missing")) continue;
      const std::string_view text = rest.substr(0, std::strtoull(heading.c_str(), nullptr, 10));
      committed_[names[at]] = text;
      rest.remove_prefix(std::min(rest.size(), text.size() + 1));
    }
  }
  const auto known = committed_.find(path);
  return known == committed_.end() ? blob(concat("HEAD:", path)) : known->second;
}

bool Repository::knows_branches_of(const std::string& remote) {
  const std::string refs = concat("refs/remotes/", remote, '/');
  if (!keeps_refs_in_files()) return !list_commits({"-1", concat("--glob=", refs, '*')}).value_or({}).empty();
  return is_folder(join_path(folders_.common, refs)) || contains(packed_refs(), ' ' + refs);
}

Result<Strings> Repository::list_commits(Strings arguments) const {
  arguments.emplace_back("--");
  TRY_ASSIGN(const std::string ids, ask({GitQuery::rev_list, std::move(arguments)}));
  const auto lines = split(ids, '\n');
  return Strings{lines.begin(), lines.end()};
}

Result<Strings> Repository::commits_only_in(const Strings& tips, const Strings& dropped) {
  Strings arguments = tips;
  arguments.emplace_back("--not");
  for (const std::string& name : dropped) arguments.push_back("--exclude=" + name);
  // Not --all, which would count HEAD; and a stash only borrows the commit it was made on.
  arguments.insert(arguments.end(), {"--exclude=refs/stash", "--glob=refs/*"});
  return list_commits(std::move(arguments));
}

Result<Strings> Repository::commits_ahead(const std::string& revision, const std::string& other) {
  return revision == other || other.starts_with('-') ? Strings{} : list_commits({revision, "--not", other});
}

Result<Strings> Repository::changes_ahead(const std::string& revision, const std::string& other) {
  TRY_ASSIGN(Strings lines, list_commits({"--no-merges", "--format=%at %ae %s", revision, "--not", other}));
  std::erase_if(lines, [](const std::string& line) { return line.starts_with("commit "); });
  return lines;
}

Result<size_t> Repository::unpushed_commits() {
  TRY_ASSIGN(const Strings ids, list_commits({"--branches", "--not", "--remotes"}));
  return ids.size() + stashes().size();
}

std::optional<std::string> Repository::merge_base(const std::string& one, const std::string& other) const {
  return as_id(ask({GitQuery::merge_base, {one, other}}));
}

Result<Strings> Repository::changed_between(const std::string& from, const std::string& to) {
  if (from == to) return Strings{};
  TRY_ASSIGN(const std::string names, ask({GitQuery::diff_tree, {"--name-only", "-z", from, to, "--"}}));
  const auto pieces = split(names, '\0');
  return Strings{pieces.begin(), pieces.end()};
}

bool Repository::index_matches_head() {
  const auto known = index();
  const auto head = resolve("HEAD");
  if (!known || !head || (*known)->tree_id().empty()) return false;
  return contains(start_of_loose_object(join_path(folders_.common, "objects"), *head),
                  concat('\0', "tree ", (*known)->tree_id()));
}

Result<std::string> Repository::diff_staged(Strings options) {
  if (index_matches_head()) return std::string{};
  const bool is_sha256 = find_setting(settings(), "extensions.objectformat") == "sha256";
  const std::string base = resolve("HEAD").value_or(std::string{is_sha256 ? kEmptyTree256 : kEmptyTree});
  options.insert(options.end(), {"--diff-filter=d", base, "--"});
  return ask({GitQuery::diff_staged, std::move(options)});
}

Result<std::string> Repository::unpushed_patch(const Strings& revisions) {
  Strings arguments = revisions;
  arguments.insert(arguments.end(), {"--not", "--remotes", "--"});
  TRY_ASSIGN(const std::string ids, ask({GitQuery::rev_list, std::move(arguments)}));
  if (ids.empty()) return ids;
  return ask({.query = GitQuery::diff_tree,
              .arguments = {"--stdin", "--root", "--unified=0", "--diff-filter=d"},
              .input = ids});
}

}  // namespace gatesh::evidence
