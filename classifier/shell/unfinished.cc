#include "classifier/shell/unfinished.h"

#include "base/text.h"
#include "classifier/shell/parser.h"

namespace gatesh::shell {

bool is_unfinished(std::string_view lines) {
  if (const auto error = parse(lines).error) return error->at_end && !error->over_limit;
  // `fi` cannot start a command, so only a here-document or a continued line would take it.
  return lines.ends_with('\n') && !parse(concat(lines, "fi\n")).error;
}

}  // namespace gatesh::shell
