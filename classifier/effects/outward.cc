#include "classifier/effects/outward.h"

namespace gatesh::effects {

std::string_view outward_kind(const Effect& effect) {
  if (effect.git.op == GitFacts::Op::push) return "push";
  if (effect.kind == Kind::message) return "message";
  if (effect.harm == Harm::publish) return "release";
  if (effect.place < Place::remote) return {};
  switch (effect.kind) {
    case Kind::send: return "upload";
    case Kind::write:
    case Kind::remove:
    case Kind::change:
    case Kind::privilege: return "change";
    default: return {};
  }
}

bool has_mutation(std::string_view text) {
  constexpr std::string_view kKeyword = "mutation";
  for (size_t at = 0; (at = text.find(kKeyword, at)) != std::string_view::npos; ++at)
    if (const std::string_view next = text.substr(at + kKeyword.size(), 1);
        next != "T" && next != "s" && next != "-")
      return true;
  return false;
}

}  // namespace gatesh::effects
