// Patterns, globs and braces.
#include <fnmatch.h>

#include <charconv>

#include "base/paths.h"
#include "classifier/effects/expand.h"

namespace gatesh::effects {
namespace {

std::string unescape_glob(std::string_view pattern) {
  std::string text;
  for (size_t i = 0; i < pattern.size(); ++i)
    text += pattern[i] == '\\' && i + 1 < pattern.size() ? pattern[++i] : pattern[i];
  return text;
}

class GlobSearch {
 public:
  GlobSearch(const Disk& disk, const State& state, std::string_view pattern)
      : disk_{disk}, state_{state}, names_{split(pattern, '/')}, folders_only_{pattern.ends_with('/')} {}

  // `prefix` is empty or ends in a slash.
  void search(const std::string& prefix, size_t level) {
    const std::string pattern{names_[level]};
    if (!has_glob(pattern)) {
      const std::string path = prefix + unescape_glob(pattern);
      if (disk_.type(state_, resolve(path, false)) != Disk::Type::absent) accept(path, level);
      return;
    }
    const bool any_depth = pattern == "**" && state_.glob_star;
    if (any_depth && level + 1 < names_.size()) search(prefix, level + 1);
    for (const Disk::Entry& entry : disk_.list(state_, resolve(prefix, true))) {
      if (++entries_seen_ > kMaxGlobEntries) return;
      if (entry.name.starts_with('.') && !state_.dot_glob && !unescape_glob(pattern).starts_with('.'))
        continue;
      if (!matches_glob(pattern, entry.name)) continue;
      if (!any_depth || level + 1 == names_.size()) accept(prefix + entry.name, level);
      if (any_depth && entry.type == Disk::Type::folder) search(concat(prefix, entry.name, "/"), level);
    }
  }

  [[nodiscard]] size_t entries_seen() const { return entries_seen_; }

  Strings found;

 private:
  [[nodiscard]] std::string resolve(const std::string& path, bool follow) const {
    return disk_.resolve(state_, path.starts_with('/') ? path : join_path(state_.folder, path), follow);
  }

  void accept(const std::string& path, size_t level) {
    const bool is_last = level + 1 == names_.size();
    if (is_last && !folders_only_) return found.push_back(path);
    if (disk_.type(state_, resolve(path, true)) != Disk::Type::folder) return;
    if (is_last) return found.push_back(path + "/");
    search(path + "/", level + 1);
  }

  const Disk& disk_;
  const State& state_;
  std::vector<std::string_view> names_;
  bool folders_only_;
  size_t entries_seen_ = 0;
};

// The items of "1..5", "a..e" or "0..10..2"; none if the text is no sequence.
Strings sequence_items(std::string_view text) {
  const auto parts = split(text, '.');
  if (!contains(text, "..") || parts.size() < 2 || parts.size() > 3) return {};
  const bool letters = parts[0].size() == 1 && parts[1].size() == 1 &&
                       std::isalpha(static_cast<unsigned char>(parts[0][0])) != 0;
  int bounds[] = {parts[0][0], parts[1][0], 1};
  for (size_t i = letters ? 2 : 0; i < parts.size(); ++i)
    if (std::from_chars(parts[i].data(), parts[i].data() + parts[i].size(), bounds[i]).ptr !=
        parts[i].data() + parts[i].size())
      return {};
  const long step = std::max(1L, std::labs(bounds[2])) * (bounds[0] <= bounds[1] ? 1 : -1);
  const size_t width =
      parts[0].size() > 1 && parts[0][0] == '0' ? std::max(parts[0].size(), parts[1].size()) : 0;
  Strings items;
  for (long n = bounds[0]; (step > 0 ? n <= bounds[1] : n >= bounds[1]) && items.size() <= kMaxBraceWords;
       n += step) {
    const std::string item = letters ? escape_glob(std::string(1, static_cast<char>(n))) : std::to_string(n);
    items.push_back(std::string(width - std::min(width, item.size()), '0') + item);
  }
  return items;
}

struct BraceGroup {
  size_t open = 0;
  size_t close = 0;
  Strings items;
};

// The outermost of the first groups that expand, in one pass.
std::optional<BraceGroup> first_brace_group(std::string_view text) {
  constexpr size_t kMaxSequenceBytes = 40;
  std::vector<std::vector<size_t>> open;  // each unclosed brace, then its commas
  std::vector<size_t> best;
  for (size_t i = 0; i < text.size(); ++i) {
    if (text[i] == '\\') {
      ++i;
    } else if (text[i] == '{') {
      open.push_back({i});
    } else if (text[i] == ',' && !open.empty()) {
      open.back().push_back(i);
    } else if (text[i] == '}' && !open.empty()) {
      std::vector<size_t> marks = std::move(open.back());
      open.pop_back();
      const std::string_view inner = text.substr(marks[0] + 1, i - marks[0] - 1);
      const bool expands =
          marks.size() > 1 || (inner.size() < kMaxSequenceBytes && !sequence_items(inner).empty());
      marks.push_back(i);
      if (expands && (best.empty() || marks[0] < best[0])) best = std::move(marks);
    }
  }
  if (best.empty()) return std::nullopt;
  BraceGroup group{.open = best.front(), .close = best.back()};
  for (size_t i = 0; i + 1 < best.size(); ++i)
    group.items.emplace_back(text.substr(best[i] + 1, best[i + 1] - best[i] - 1));
  if (group.items.size() == 1) group.items = sequence_items(std::string{group.items[0]});
  return group;
}

}  // namespace

bool matches_glob(const std::string& pattern, const std::string& text) {
  // Repeated groups can take exponential time, so they count as matching anything.
  if (contains(pattern, "*(") || contains(pattern, "+(") || std::ranges::count(pattern, '(') > 3) return true;
  return ::fnmatch(pattern.c_str(), text.c_str(), FNM_EXTMATCH) == 0;
}

std::string escape_glob(std::string_view text) {
  std::string pattern;
  for (const char letter : text) {
    if (std::string_view{"\\*?[](){},~$"}.find(letter) != std::string_view::npos) pattern += '\\';
    pattern += letter;
  }
  return pattern;
}

bool has_glob(std::string_view pattern) {
  const size_t last_bracket = pattern.rfind(']');
  for (size_t i = 0; i < pattern.size(); ++i) {
    if (pattern[i] == '\\')
      ++i;
    else if (pattern[i] == '*' || pattern[i] == '?' || pattern[i] == '(' ||
             (pattern[i] == '[' && last_bracket != std::string_view::npos && last_bracket > i))
      return true;
  }
  return false;
}

void expand_glob(Walker& walker, const State& state, std::string_view pattern, const Value& word,
                 Values& words) {
  const auto some_files = [&] {
    const size_t slash = word.text.rfind('/', word.text.find_first_of("*?[("));
    Value files = word;
    files.text = Value::under(slash == std::string::npos ? "." : word.text.substr(0, slash + 1)).text;
    files.known = false;
    return files;
  };
  if (!word.known || state.no_glob || walker.context.place != Place::local) return words.push_back(word);
  if (state.folder.empty() && !pattern.starts_with('/')) return words.push_back(some_files());
  GlobSearch search{walker.disk, state, pattern};
  search.search(pattern.starts_with('/') ? "/" : "", 0);
  walker.spend(search.entries_seen() / 8);
  if (search.entries_seen() > kMaxGlobEntries) return words.push_back(some_files());
  if (search.found.empty() && !state.null_glob) words.push_back(word);
  for (const std::string& path : search.found) words.push_back(word.with_text(path));
}

std::optional<Strings> expand_braces(const std::string& pattern) {
  constexpr size_t kMaxBraceBytes = size_t{1} << 20;  // of all the words on the way
  Strings done;
  Strings pending{pattern};
  for (size_t bytes = 0; !pending.empty();) {
    std::string text = std::move(pending.back());
    pending.pop_back();
    const auto group = first_brace_group(text);
    if (!group) {
      done.push_back(std::move(text));
      continue;
    }
    bytes += text.size() * group->items.size();
    if (bytes > kMaxBraceBytes || done.size() + pending.size() + group->items.size() > kMaxBraceWords)
      return std::nullopt;
    for (auto item = group->items.rbegin(); item != group->items.rend(); ++item)
      pending.push_back(concat(text.substr(0, group->open), *item, text.substr(group->close + 1)));
  }
  return done;
}

}  // namespace gatesh::effects
