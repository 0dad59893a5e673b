#include "classifier/shell/ast.h"

namespace gatesh::shell {

std::optional<std::string> literal_text(const Word& word) {
  std::string text;
  for (const Part& part : word.parts) {
    if (part.kind != Part::Kind::literal) return std::nullopt;
    text += part.text;
  }
  return text;
}

}  // namespace gatesh::shell
