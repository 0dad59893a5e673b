#include "classifier/review/shown_files.h"

#include <charconv>

namespace gatesh::review {
namespace {

// The number between the two texts, if the word is no more than that; otherwise 0.
size_t count_between(std::string_view before, std::string_view word, std::string_view after = {}) {
  if (!word.starts_with(before)) return 0;
  size_t count = 0;
  const char* end = std::from_chars(word.data() + before.size(), word.data() + word.size(), count).ptr;
  return word.substr(end - word.data()) == after ? count : 0;
}

size_t lines_printed_by(const Invocation& call) {
  constexpr size_t kUsualHead = 10;
  const Strings& words = call.words;
  if (is_one_of(call.program, {"cat", "nl", "bat", "batcat", "less", "more"})) return kAllLines;
  if (words.size() < 2) return 0;
  if (call.program == "sed" && words[1] == "-n" && words.size() > 2)
    return words[2] == "1,$p" ? kAllLines : count_between("1,", words[2], "p");
  if (call.program != "head") return 0;
  if (!words[1].starts_with('-')) return kUsualHead;
  return words[1] == "-n" && words.size() > 2
             ? count_between("", words[2])
             : std::max(count_between("-", words[1]), count_between("-n", words[1]));
}

// The call that takes this one's output from a pipe, if it is piped.
const Invocation* next_in_pipeline(const Invocation& call, const Inquiry& inquiry) {
  const std::string_view command = inquiry.command();
  const std::string_view after = trim(command.substr(std::min(call.span.end, command.size())));
  const auto& calls = inquiry.analysis().invocations;
  return after.starts_with('|') && !after.starts_with("||") && &call != &calls.back() ? &call + 1 : nullptr;
}

}  // namespace

std::vector<ShownFile> files_shown(const Inquiry& inquiry) {
  std::vector<ShownFile> shown;
  for (const Effect& effect : inquiry.analysis().effects) {
    if (effect.kind != Kind::read || effect.access != Access::show || effect.recursive ||
        effect.invocation < 0 || !is_local_file(effect) ||
        has(inquiry.situation().masking.files, effect.target))
      continue;
    size_t lines = kAllLines;
    for (const Invocation* call = &inquiry.call_of(effect); call && lines > 0;
         call = next_in_pipeline(*call, inquiry))
      lines = std::min(lines, lines_printed_by(*call));
    if (lines > 0) shown.push_back({effect.target, lines});
  }
  return shown;
}

}  // namespace gatesh::review
