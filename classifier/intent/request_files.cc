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

// "PDFs" in ~/Documents/taxes.pdf, "migrations" in migrations/001.sql.
bool RequestMatch::is_in_path(const Term& term) const {
  if (!is_about_files(effect_) || term.pieces.size() != 1) return false;
  const Strings pieces =
      words::pieces_of(relative_to(effect_.target, action_.in_context.situation.walls.workspace));
  return any_of(pieces, [&](const std::string& piece) { return is_same_word(piece, term.pieces[0]); });
}

// "The links page" is a page, and no word on links.json.
Terms RequestMatch::without_modifiers() const {
  const auto is_another_thing = [this](const Term& term, const Term& next) {
    return next.phrase == term.phrase && next.alternative == term.alternative && !is_identifier(next) &&
           !is_environment(next) && !is_in_path(next) &&
           !is_one_of(next.text, {"data", "database", "db", "config", "settings", "profile", "list"});
  };
  Terms heads;
  for (auto term = said_.begin(); term != said_.end(); ++term)
    if (is_identifier(*term) || term + 1 == said_.end() || !is_another_thing(term[0], term[1]))
      heads.push_back(*term);
  return heads;
}

bool RequestMatch::names_files() const {
  if (effect_.certainty == effects::Certainty::unknown || effect_.from_unset) return false;
  if (effect_.place != Place::local && (names_another_environment() || hides_production() || names_another()))
    return false;
  // Adding a line to a file is no permission to replace it.
  const bool adds_to_it =
      meaning_of(statement_.verb).is(WordRole::adding) && any_of(said_, [this](const Term& term) {
        return term.phrase > 0 &&
               (file_name(term.text) == to_lower(file_name(effect_.target)) || term.topic == "shell");
      });
  const bool overwrites = effect_.access == effects::Access::replace && !action_.in_context.facts.is_new;
  if (adds_to_it && overwrites) return false;
  if (mentions_path(overwrites ? without_modifiers() : said_, effect_.target, action_)) return true;
  // Whoever names a setting need not know which file its tool keeps it in.
  if (effect_.kind == Kind::write && action_.written != nullptr && has(action_.written->normal, "config") &&
      any_of(said_, [this](const Term& term) {
        return is_name(term) && term.pieces.size() > 1 && has(action_.written->words, term.text);
      }))
    return true;
  if (effect_.kind == Kind::remove)
    return names_every_path(said_) || (says("untracked") && names_all_of("untracked"));
  return effect_.kind == Kind::write && action_.in_context.situation.walls.is_in_workspace(effect_.target) &&
         effect_.access != effects::Access::replace &&
         any_of(said_, [this](const Term& term) { return term.phrase == 0 && is_in_path(term); });
}

bool RequestMatch::names_every_path(const Terms& terms) const {
  return !action_.paths.empty() && all_of(action_.paths, [&](const std::string& path) {
    return mentions_path(terms, path, action_) ||
           (mentions_path(terms, parent_path(path), action_) &&
            parent_path(path) != action_.in_context.situation.walls.workspace);
  });
}

// "Throw away my changes" means all of them; "undo your change to the footer" does not.
bool RequestMatch::names_all_of(std::string_view topic) const {
  const bool narrows = any_of(statement_.terms, [this](const Term& term) {
    return (is_name(term) || (is_english_word(term) && !says_all())) && !appears(term) &&
           term.text != "head" && !lies_among_paths(term);
  });
  return (says(topic) ||
          (says_all() &&
           (!says(Sort::kind) || (topic == "change" && statement_.verb == "reset" && says("commit"))))) &&
         !narrows &&
         (says_all() ||
          none_of(statement_.terms, [this](const Term& term) { return lies_among_paths(term); }));
}

bool RequestMatch::lies_among_paths(const Term& term) const {
  return any_of(action_.paths, [&](const std::string& path) { return spells_path(term, path, action_); });
}

}  // namespace gatesh::intent
