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

}  // namespace gatesh::effects
