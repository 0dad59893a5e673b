#include "runner/frontends/undo/line_diff.h"

#include <span>
#include <unordered_set>
#include <vector>

#include "base/text.h"

namespace gatesh::undo {
namespace {

constexpr size_t kContextLines = 3;
constexpr ptrdiff_t kMostEditsAtOnce = 1000;

struct Line {
  std::string_view text;  // with its newline, if it has one
  bool is_common = false;
};

std::vector<Line> lines_of(std::string_view text) {
  std::vector<Line> lines;
  while (!text.empty()) {
    lines.push_back({text.substr(0, std::min(text.find('\n'), text.size() - 1) + 1)});
    text.remove_prefix(lines.back().text.size());
  }
  return lines;
}

// Only a line that both sides have can be common, and leaving out the rest makes a rewrite quick to compare.
std::vector<Line*> also_in(std::span<Line> lines, std::span<const Line> others) {
  std::unordered_set<std::string_view> known;
  for (const Line& line : others) known.insert(line.text);
  std::vector<Line*> found;
  for (Line& line : lines)
    if (known.contains(line.text)) found.push_back(&line);
  return found;
}

// Myers's search. If the end is too many edits away, it settles for the furthest point, and drops what is
// done.
void match_onwards(std::span<Line*>& one, std::span<Line*>& other) {
  // For each number of edits, and each diagonal that those can reach: how far along `one`.
  std::vector<std::vector<ptrdiff_t>> reach;
  const auto comes_from_above = [&](ptrdiff_t edits, ptrdiff_t at) {
    return at == 0 || (at < edits && reach[edits - 1][at - 1] < reach[edits - 1][at]);
  };
  const auto start_of = [&](ptrdiff_t edits, ptrdiff_t at) -> ptrdiff_t {
    return edits == 0 ? 0 : comes_from_above(edits, at) ? reach[edits - 1][at] : reach[edits - 1][at - 1] + 1;
  };
  struct {
    ptrdiff_t edits = 0, at = 0, x = 0, y = 0;
  } best;
  for (ptrdiff_t edits = 0;
       edits <= kMostEditsAtOnce && best.x + best.y < std::ssize(one) + std::ssize(other); ++edits) {
    reach.emplace_back(edits + 1);
    for (ptrdiff_t at = 0; at <= edits; ++at) {
      ptrdiff_t x = start_of(edits, at);
      ptrdiff_t y = x - (2 * at - edits);
      for (; x < std::ssize(one) && y < std::ssize(other) && one[x]->text == other[y]->text; ++x) ++y;
      reach[edits][at] = x;
      if (x <= std::ssize(one) && y <= std::ssize(other) && x + y > best.x + best.y) best = {edits, at, x, y};
    }
  }
  for (ptrdiff_t edits = best.edits, at = best.at; edits >= 0; --edits) {
    for (ptrdiff_t x = start_of(edits, at); x < reach[edits][at]; ++x)
      one[x]->is_common = other[x - (2 * at - edits)]->is_common = true;
    if (edits > 0 && !comes_from_above(edits, at)) --at;
  }
  one = one.subspan(best.x);
  other = other.subspan(best.y);
}

void mark_common(std::span<Line> before, std::span<Line> after) {
  for (; !before.empty() && !after.empty() && before.front().text == after.front().text;
       after = after.subspan(1)) {
    before.front().is_common = after.front().is_common = true;
    before = before.subspan(1);
  }
  for (; !before.empty() && !after.empty() && before.back().text == after.back().text;
       after = after.first(after.size() - 1)) {
    before.back().is_common = after.back().is_common = true;
    before = before.first(before.size() - 1);
  }
  std::vector<Line*> ours = also_in(before, after);
  std::vector<Line*> theirs = also_in(after, before);
  for (std::span<Line*> one = ours, other = theirs; !one.empty() && !other.empty();)
    match_onwards(one, other);
}

std::string hunk_range(size_t before, size_t count) {
  return count == 1 ? concat(before + 1) : concat(count == 0 ? before : before + 1, ',', count);
}

}  // namespace

LineDiff diff_lines(std::string_view before, std::string_view after) {
  std::vector<Line> old_lines = lines_of(before);
  std::vector<Line> new_lines = lines_of(after);
  mark_common(old_lines, new_lines);

  struct Edit {
    char mark;
    std::string_view text;
    size_t old_before, new_before;  // lines
  };
  LineDiff diff;
  std::vector<Edit> edits;
  size_t x = 0;
  size_t y = 0;
  while (x < old_lines.size() || y < new_lines.size()) {
    const char mark = x < old_lines.size() && !old_lines[x].is_common ? '-'
                      : !new_lines[y].is_common                       ? '+'
                                                                      : ' ';
    edits.push_back({mark, mark == '+' ? new_lines[y].text : old_lines[x].text, x, y});
    x += mark == '+' ? 0 : 1;
    y += mark == '-' ? 0 : 1;
    diff.added += mark == '+' ? 1 : 0;
    diff.removed += mark == '-' ? 1 : 0;
  }
  const size_t count = edits.size();
  edits.push_back({' ', "", x, y});
  for (size_t at = 0; at < count; ++at) {
    if (edits[at].mark == ' ') continue;
    const size_t start = at - std::min(at, kContextLines);
    for (size_t next = at; next < count && next <= at + 2 * kContextLines + 1; ++next)
      if (edits[next].mark != ' ') at = next;
    const size_t end = std::min(count, at + kContextLines + 1);
    diff.hunks += concat(
        "@@ -", hunk_range(edits[start].old_before, edits[end].old_before - edits[start].old_before), " +",
        hunk_range(edits[start].new_before, edits[end].new_before - edits[start].new_before), " @@\n");
    for (const Edit& edit : std::span{edits}.subspan(start, end - start))
      diff.hunks +=
          concat(edit.mark, edit.text, edit.text.ends_with('\n') ? "" : "\n\\ No newline at end of file\n");
  }
  return diff;
}

}  // namespace gatesh::undo
