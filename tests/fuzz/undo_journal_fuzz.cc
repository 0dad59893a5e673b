// libFuzzer entry point for the undo store's index; docs/undo.md has the command.
#include <cstdint>
#include <cstdlib>
#include <string_view>

#include "sandbox/undo/journal.h"

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  using namespace gatesh::undo;
  // A good first line, or few inputs would get past it.
  const std::string_view bytes{reinterpret_cast<const char*>(data), size};
  const auto entry = parse_journal((bytes.starts_with('g') ? "" : heading_line({})).append(bytes));
  if (!entry) return 0;
  (void)entry->time();
  // Whatever is read can be written, and is then read the same.
  std::string text = heading_line(entry->heading);
  for (const Step& step : entry->steps) text += step_line(step);
  const auto again = parse_journal(text);
  if (!again || again->heading != entry->heading || again->steps.size() != entry->steps.size()) std::abort();
  for (size_t at = 0; at < entry->steps.size(); ++at) {
    const Step& step = entry->steps[at];
    if (!step.path.starts_with('/') || again->steps[at].path != step.path ||
        again->steps[at].detail != step.detail)
      std::abort();
  }
  return 0;
}
