// The index of an undo entry, as a crash or a bad disk may leave it.
#include "base/paths.h"
#include "sandbox/undo/journal.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

using undo::Step;

std::string journal_of(const undo::Heading& heading, const std::vector<Step>& steps) {
  std::string text = heading_line(heading);
  for (const Step& step : steps) text += step_line(step);
  return text;
}

Strings undo_seeds() {
  using enum Step::Kind;
  return {journal_of({"1a", "rm notes\ttxt"}, {{removed, "/shop/notes\ttxt", "", 9, {7, 12, 8}, 8, 0100644},
                                               {.kind = ended, .time = 10}}),
          journal_of({"2b", "mv a b", "1a"}, {{folder, "/shop"}, {moved, "/shop/a", "/shop/b"}, {cancelled}}),
          journal_of({"3c", "git gc"}, {{rewritten, "/shop/.git/index"}, {harmless}, {made, "/shop/c"}}),
          journal_of({"4d"}, {{not_kept, "/shop/.git/a.lock", "too large"}, {swapped, "/a", "/b"}})};
}

bool is_clean(const std::string& path) { return path != "/" && absolute_path("/", path) == path; }

void read_journal(std::string_view text) {
  const auto entry = undo::parse_journal(text);
  if (!entry) return;
  // Undo writes to these paths.
  for (const Step& step : entry->steps)
    REQUIRE(is_clean(step.path) && (!step.moves() || is_clean(step.detail)));

  // Whatever is read can be written, and is then read the same.
  auto again = undo::parse_journal(journal_of(entry->heading, entry->steps));
  REQUIRE(again && again->heading == entry->heading && again->steps.size() == entry->steps.size());
  for (size_t at = 0; at < entry->steps.size(); ++at) {
    again->steps[at].about = entry->steps[at].about;
    again->steps[at].is_harmless = entry->steps[at].is_harmless;
    again->steps[at].is_lost = entry->steps[at].is_lost;
  }
  REQUIRE(again->steps == entry->steps);

  // A torn last line costs nothing that came before it.
  const auto whole_lines = undo::parse_journal(text.substr(0, text.rfind('\n') + 1));
  REQUIRE(whole_lines && whole_lines->steps == entry->steps);
}

}  // namespace

Target undo_target() { return {undo_seeds, read_journal, 5'000}; }

}  // namespace gatesh::fuzz
