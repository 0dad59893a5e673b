#include "classifier/review/losses.h"

#include "classifier/evidence/loss.h"
#include "classifier/review/saved_work.h"

namespace gatesh::review {

using evidence::Loss;

Checked find_lost_work(const Strings& paths, std::string_view verb, const Effect& effect, Inquiry& inquiry) {
  const evidence::Excuse spared = [&](const Loss& loss) { return is_spared(loss, effect, inquiry); };
  std::optional<Loss> first;
  Strings lost;
  for (const std::string& path : paths) {
    TRY_ASSIGN(auto loss, evidence::find_loss(path, inquiry.repositories(), spared));
    if (!loss) continue;
    lost.push_back(loss->path);
    if (!first) first = std::move(loss);
  }
  if (!first) return nothing_found();

  const std::string start = concat("would ", verb, ' ', inquiry.show(lost));
  const bool several = lost.size() > 1;
  const intent::Facts facts{.lost = lost};
  switch (first->kind) {
    case Loss::Kind::edits:
      return found(start + ", with uncommitted edits that exist nowhere else",
                   "commit them or `git stash` first", facts);
    case Loss::Kind::only_copy:
      return found(start + ", which git does not have and no build brings back",
                   several ? "name only what can be rebuilt" : "move it aside instead", facts);
    case Loss::Kind::history:
      return found(start + ", and with it the repository's history", "work in a fresh clone", facts);
    case Loss::Kind::unpushed:
      return found(start + ", a checkout with commits that no remote has", "push them first", facts);
  }
  return nothing_found();
}

}  // namespace gatesh::review
