// Whether a request names the files that an effect touches.
#include "base/paths.h"
#include "classifier/intent/naming.h"
#include "classifier/intent/request.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {

using effects::Action;
using effects::Kind;
using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::none_of;

// "Delete the logs in data/" names a folder, but asks for less than all of it.
Terms Request::whole_objects() const {
  const bool narrows =
      any_of(statement_.terms, [](const Term& term) { return term.phrase == 0 && is_particular(term); });
  Terms terms = said_;
  const bool loses = (deed_.actions & kLosingActions) != 0 || effect_.access == effects::Access::replace;
  if (narrows && loses && asks_to(Action::remove) && effect_.kind != Kind::git)
    std::erase_if(terms, [](const Term& term) { return term.phrase > 0 && !contains(term.text, "."); });
  return terms;
}

bool Request::names_files() const {
  if (effect_.certainty == effects::Certainty::unknown || effect_.from_unset) return false;
  if (effect_.place != Place::local && (names_another_environment() || hides_production())) return false;
  const Terms terms = whole_objects();
  if (mentions_path(terms, effect_.target, deed_) ||
      (effect_.kind == Kind::remove && names_every_path(terms)))
    return true;
  // "Delete the PDFs in ~/Documents", with a file that fits; "edit the migrations", with one in there.
  const Strings pieces =
      words::pieces_of(relative_to(effect_.target, deed_.question.situation.walls.workspace));
  const bool fits = any_of(said_, [&](const Term& term) {
    return term.phrase == 0 && term.pieces.size() == 1 &&
           any_of(pieces, [&](const std::string& piece) { return is_same_word(piece, term.pieces[0]); });
  });
  const bool in_named_folder =
      any_of(said_, [this](const Term& term) { return spells_path(term, effect_.target, deed_); });
  const bool is_workspace_edit =
      effect_.kind == Kind::write && is_within(effect_.target, deed_.question.situation.walls.workspace);
  if (fits && !effect_.recursive && (in_named_folder || is_workspace_edit)) return true;
  return effect_.kind == Kind::remove && says("untracked") && names_all_of("untracked");
}

bool Request::names_every_path(const Terms& terms) const {
  return !deed_.paths.empty() && all_of(deed_.paths, [&](const std::string& path) {
    return mentions_path(terms, path, deed_) ||
           (mentions_path(terms, parent_path(path), deed_) &&
            parent_path(path) != deed_.question.situation.walls.workspace);
  });
}

// "Throw away my changes" means all of them; "undo your change to the footer" does not.
bool Request::names_all_of(std::string_view topic) const {
  const bool narrows = any_of(statement_.terms, [this](const Term& term) {
    return (is_name(term) || (is_english_word(term) && !says_all())) && !appears(term) &&
           !lies_among_paths(term);
  });
  return (says(topic) || (says_all() && !says(Sort::kind))) && !narrows &&
         (says_all() ||
          none_of(statement_.terms, [this](const Term& term) { return lies_among_paths(term); }));
}

bool Request::lies_among_paths(const Term& term) const {
  return any_of(deed_.paths, [&](const std::string& path) { return spells_path(term, path, deed_); });
}

}  // namespace gatesh::intent
