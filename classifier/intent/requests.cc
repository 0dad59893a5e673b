#include "classifier/intent/requests.h"

#include "base/paths.h"
#include "classifier/intent/naming.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using effects::Harm;
using effects::Kind;
using effects::Place;
using Op = effects::GitFacts::Op;
using Sort = Term::Sort;
using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::none_of;

constexpr Actions kLosingActions = set_of(Action::remove, Action::discard);
// For these, the person must have named every operand.
constexpr Actions kAimedActions =
    kLosingActions | set_of(Action::stop, Action::restart, Action::scale, Action::reveal);
constexpr Actions kShippingActions =
    set_of(Action::deploy, Action::publish, Action::migrate, Action::rollback);

int rank_of_level(std::string_view topic) {
  return topic == "admin" ? 3 : topic == "editor" ? 2 : topic == "viewer" ? 1 : 0;
}

bool is_name(const Term& term) { return term.sort == Sort::name && !term.text.starts_with('-'); }
bool is_english_word(const Term& term) { return term.sort == Sort::plain && (term.text[0] & 0x80) == 0; }
bool is_numeral(std::string_view text) {
  return words::is_number(text.substr(text.starts_with('#') || text.starts_with('!') ? 1 : 0));
}

class Request {
 public:
  Request(const Statement& statement, const Deed& deed)
      : statement_{statement}, deed_{deed}, effect_{deed.effect}, said_{statement.terms} {
    said_.insert(said_.end(), statement.borrowed.begin(), statement.borrowed.end());
  }

  Fit fit() const {
    if (statement_.after_tests && !tests_run_first()) return Fit::none;
    if (dictates(statement_, deed_) && !names_another_environment()) return Fit::whole;
    if (!names_action()) return Fit::none;
    if (names_target()) return Fit::whole;
    return none_of(statement_.terms, is_name) && !says(Sort::environment) ? Fit::action : Fit::none;
  }

 private:
  bool asks_to(auto... actions) const { return (statement_.actions & set_of(actions...)) != 0; }
  bool says(std::string_view topic) const { return has_topic(said_, topic); }
  bool says(Sort sort) const {
    return any_of(said_, [sort](const Term& term) { return term.sort == sort; });
  }
  bool says_word(std::string_view text) const {
    return any_of(said_, [text](const Term& term) { return term.text == text; });
  }
  bool appears(const Term& term) const { return appears_in(term, deed_); }
  bool mentioned(std::string_view name) const { return mentions(said_, name, deed_); }
  bool says_all() const { return says("all") || says_word("--all"); }

  bool tests_run_first() const {
    const auto& invocations = deed_.question.analysis.invocations;
    return any_of(invocations.begin(), invocations.begin() + std::max(effect_.invocation, 0),
                  [](const auto& earlier) {
                    return any_of(earlier.words, [](const std::string& word) {
                      return contains(word, "test") || contains(word, "spec");
                    });
                  });
  }

  bool names_action() const {
    if (effect_.harm == Harm::weaken_checks)
      return asks_to(Action::disable) || says_flag() ||
             ((statement_.actions & deed_.actions & kLosingActions) != 0);
    if (effect_.kind == Kind::git) return names_git_action();
    if ((statement_.actions & deed_.actions) != 0) return true;
    if (effect_.kind == Kind::write)
      return effect_.harm != Harm::none ? asks_to(Action::schedule, Action::remove)
                                        : asks_to(Action::remove, Action::create, Action::upload);
    if (effect_.kind == Kind::run) return asks_to(Action::install);
    if (effect_.kind == Kind::privilege && says("admin") && asks_to(Action::run)) return true;
    if (effect_.harm == Harm::database && (deed_.actions & kLosingActions) != 0)
      return asks_to(Action::discard);
    if (effect_.harm == Harm::persistence && asks_to(Action::schedule)) return true;
    // The tool's own verb, which the vocabulary need not know: "cordon node-3".
    const Meaning verb = meaning_of(statement_.verb);
    const bool may_be_milder =
        verb.is(Role::using_tool) || (verb.actions != 0 && (deed_.actions & kLosingActions) != 0);
    return !may_be_milder && !is_about_files(effect_) && has(deed_.verbs, statement_.verb);
  }

  bool names_git_action() const {
    if ((statement_.actions & deed_.actions) != 0) return true;
    if (deed_.actions == set_of(Action::push))
      return asks_to(Action::force_push) ||
             (asks_to(Action::deploy, Action::publish) &&
              (says(Sort::environment) ||
               any_of(deed_.branches, [this](const std::string& branch) { return mentioned(branch); })));
    if (effect_.git.op == Op::clean) return statement_.verb == "clean" || says_word("clean");
    return effect_.git.op == Op::move_ref && asks_to(Action::rewrite);
  }

  bool says_flag() const {
    return any_of(said_, [this](const Term& term) { return term.text.starts_with("--") && appears(term); });
  }

  bool names_target() const {
    if (effect_.harm == Harm::weaken_checks && says_flag()) return true;
    if (effect_.harm == Harm::weaken_checks && effect_.kind == Kind::git) return says("hook");
    if (is_about_files(effect_)) return names_files();
    if (effect_.kind == Kind::git) return names_git_target();
    if (effect_.kind == Kind::run) return names_download();
    if (effect_.kind == Kind::signal) return names_process();
    if (names_another_environment() || hides_production() || grants_more() || names_another()) return false;
    if (deed_.sweeping && !says_all()) return false;
    if ((effect_.kind == Kind::send || effect_.kind == Kind::fetch) && !names_host(effect_.target))
      return false;
    return (deed_.actions & kAimedActions) != 0 && (deed_.actions & kShippingActions) == 0 ? names_operands()
                                                                                           : has_anchor();
  }

  // Files.

  // "Delete the logs in data/" names a folder, but asks for less than all of it.
  Terms whole_objects() const {
    const bool narrows = any_of(statement_.terms, [](const Term& term) {
      return term.phrase == 0 && (is_name(term) || is_english_word(term));
    });
    Terms terms = said_;
    const bool loses = (deed_.actions & kLosingActions) != 0 || effect_.access == effects::Access::replace;
    if (narrows && loses && asks_to(Action::remove) && effect_.kind != Kind::git)
      std::erase_if(terms, [](const Term& term) { return term.phrase > 0 && !contains(term.text, "."); });
    return terms;
  }

  bool names_files() const {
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

  bool names_every_path(const Terms& terms) const {
    return !deed_.paths.empty() && all_of(deed_.paths, [&](const std::string& path) {
      return mentions_path(terms, path, deed_) ||
             (mentions_path(terms, parent_path(path), deed_) &&
              parent_path(path) != deed_.question.situation.walls.workspace);
    });
  }

  // "Throw away my changes" means all of them; "undo your change to the footer" does not.
  bool names_all_of(std::string_view topic) const {
    const bool narrows = any_of(statement_.terms, [this](const Term& term) {
      return (is_name(term) || (is_english_word(term) && !says_all())) && !appears(term) &&
             !lies_among_paths(term);
    });
    return (says(topic) || (says_all() && !says(Sort::kind))) && !narrows &&
           (says_all() ||
            none_of(statement_.terms, [this](const Term& term) { return lies_among_paths(term); }));
  }

  bool lies_among_paths(const Term& term) const {
    return any_of(deed_.paths, [&](const std::string& path) { return spells_path(term, path, deed_); });
  }

  // Git.

  bool names_git_target() const {
    const effects::GitFacts& git = effect_.git;
    switch (git.op) {
      case Op::push: return names_push();
      case Op::discard: return names_every_path(said_) || names_all_of("change") || says_hard_reset();
      case Op::clean:
        return names_every_path(said_) ||
               ((names_all_of("untracked") || says_word("clean")) && (!git.ignored || says("ignored"))) ||
               (says("ignored") && !git.untracked);
      case Op::stash_drop:
        return says("stash") && !names_another() &&
               (!git.refs.empty() || says_all() || any_of(said_, &Term::plural) ||
                meaning_of(statement_.verb).is(Role::emptying));
      case Op::delete_ref:
        return names_every_branch() ||
               (says("branch") && says_all() && none_of(statement_.terms, [](const Term& term) {
                  return is_name(term) || is_english_word(term);
                }));
      case Op::move_ref:
        return says("commit") || says_hard_reset() || names_every_branch() ||
               (git.refs.size() > 1 && mentioned(git.refs[1]));
      case Op::prune:
      case Op::rewrite: return says("history");
      case Op::remove_worktree: return names_every_path(said_) || (says("worktree") && !names_another());
      case Op::set_remote: return names_host(git.url);
      case Op::add:
      case Op::commit:
        return effect_.harm == Harm::none && deed_.question.facts.lost.empty() ? false
                                                                               : names_every_path(said_);
      default: return has_anchor();
    }
  }

  bool says_hard_reset() const {
    return says_word("--hard") || says_word("hard") || statement_.verb.starts_with("hard");
  }

  bool names_every_branch() const {
    return !deed_.branches.empty() &&
           all_of(deed_.branches, [this](const std::string& branch) { return names_branch(branch); });
  }

  bool names_branch(const std::string& branch) const {
    // In "rebase on main and force push", main is not what is pushed.
    Terms terms = statement_.terms;
    for (const Term& term : statement_.borrowed)
      if (term.phrase == 0) terms.push_back(term);
    return mentions(terms, branch, deed_);
  }

  bool names_push() const {
    const effects::GitFacts& git = effect_.git;
    if (deed_.sweeping) return says_all() || says_flag();
    if (!is_one_of(git.remote, {"", "origin"}) && !mentioned(git.remote) && !names_host(git.remote))
      return false;
    if (deed_.actions == set_of(Action::remove))
      return names_every_branch() && (says("remote") || says("tag"));
    if (deed_.actions == set_of(Action::force_push) && !git.lease &&
        (says_word("--force-with-lease") || says_word("lease")))
      return false;
    const bool names_other = any_of(statement_.terms, [this](const Term& term) {
      const bool may_be_branch = is_name(term) || term.sort == Sort::environment ||
                                 is_one_of(term.text, {"main", "master", "develop", "trunk"});
      return may_be_branch && !appears(term) && !mentions(Terms{term}, effect_.git.remote, deed_);
    });
    const std::string& current = git.branch.empty() ? deed_.question.facts.branch : git.branch;
    return all_of(deed_.branches, [&](const std::string& branch) {
      // "Push main to production" names two branches, and only the second is written to.
      const bool is_only_source =
          any_of(statement_.terms,
                 [&](const Term& term) { return term.phrase == 0 && term.text == branch; }) &&
          names_other &&
          any_of(statement_.terms, [](const Term& term) { return term.sort == Sort::environment; });
      return (names_branch(branch) && !is_only_source) ||
             (branch == current && !names_other && (effect_.harm != Harm::publish));
    });
  }

  // Hosts and processes.

  // By its name, or by the label that people call it: "Slack" for hooks.slack.com.
  bool names_host(std::string_view address) const {
    if (const size_t scheme = address.find("://"); scheme != std::string_view::npos)
      address.remove_prefix(scheme + 3);
    address.remove_prefix(address.substr(0, address.find('/')).rfind('@') + 1);
    const std::string host = to_lower(address.substr(0, address.find_first_of(":/")));
    const auto labels = split(host, '.');
    return !host.empty() && any_of(said_, [&](const Term& term) {
      if (term.text == host || contains(term.text, concat("//", host, '/')) ||
          term.text.ends_with(concat("//", host)) || contains(term.text, concat('@', host)) ||
          term.text.starts_with(concat(host, ':')) || term.text.starts_with(concat(host, '/')))
        return true;
      return labels.size() >= 2 &&
             (term.text == labels[labels.size() - 2] || (term.sort == Sort::environment && appears(term)));
    });
  }

  bool names_download() const {
    const auto is_named = [this](const effects::Source& source) {
      return source.origin == effects::Source::Origin::download && names_host(source.name);
    };
    const bool says_how = says("installer") || says_word("script") ||
                          any_of(said_, [](const Term& term) { return contains(term.text, "."); });
    return says_how && any_of(effect_.sources, is_named);
  }

  bool names_process() const {
    const bool names_other_number = any_of(
        statement_.terms, [this](const Term& term) { return is_numeral(term.text) && !appears(term); });
    const bool is_named = any_of(said_, [this](const Term& term) {
      if (term.sort == Sort::noun || is_one_of(term.topic, {"process", "port", "service", "server"}))
        return false;
      const auto holds = [&](std::string_view name) {
        return any_of(words::pieces_of(name), [&](const std::string& piece) { return piece == term.text; }) ||
               to_lower(name) == term.text;
      };
      return holds(effect_.target) || any_of(deed_.names, holds);
    });
    const bool has_unnamed_number =
        any_of(deed_.operands,
               [this](const std::string& operand) { return is_numeral(operand) && !mentioned(operand); }) &&
        deed_.question.facts.names.empty();
    return is_named && !names_other_number && !has_unnamed_number && !hides_production() &&
           !names_another_environment();
  }

  // State behind a tool.

  Topics environments_said() const {
    Topics said;
    for (const Term& term : said_) {
      if (term.sort == Sort::environment) add_once(said, term.topic);
      if (term.sort != Sort::name) continue;
      for (const std::string& piece : term.pieces)
        if (const Meaning meaning = meaning_of(piece); meaning.is(Role::environment))
          add_once(said, meaning.topic);
    }
    return said;
  }

  bool names_another_environment() const {
    const Topics said = environments_said();
    if (said.empty() ||
        any_of(said, [this](std::string_view topic) { return has(deed_.environments, topic); }))
      return false;
    const auto is_own_machine = [](std::string_view topic) {
      return is_one_of(topic, {"local", "development", "test"});
    };
    if (effect_.place == Place::production) return !has(said, "production");
    if (effect_.place == Place::remote && has(said, "local")) return true;
    return !deed_.environments.empty() &&
           !(all_of(said, is_own_machine) && all_of(deed_.environments, is_own_machine));
  }

  bool hides_production() const {
    return has(deed_.environments, "production") && !has(environments_said(), "production");
  }

  bool grants_more() const {
    if (effect_.harm != Harm::privilege || effect_.action != Action::grant) return false;
    int asked = 0;
    for (const Term& term : said_) {
      asked = std::max(asked, rank_of_level(term.topic));
      for (const std::string& piece : term.pieces)
        asked = std::max(asked, rank_of_level(meaning_of(piece).topic));
    }
    if (says_all()) asked = 3;
    const bool open_to_all = any_of(deed_.names, [this](const std::string& name) {
      return (contains(name, "0.0.0.0/0") || contains(name, "::/0") || contains(name, "allUsers")) &&
             !mentioned(name);
    });
    return (open_to_all && !says("public")) || any_of(deed_.topics, [&](std::string_view topic) {
             return (topic == "all" ? 3 : rank_of_level(topic)) > std::max(asked, 1);
           });
  }

  // The person named something that the command lacks, and the command has something they did not name.
  bool names_another() const {
    const std::string_view project = file_name(deed_.question.situation.walls.workspace);
    const auto has_unnamed = [&](bool numerals) {
      return any_of(deed_.names, [&](const std::string& name) {
        return is_numeral(name) == numerals && name != project && !name.starts_with('.') &&
               !mentioned(name) && none_of(said_, [&](const Term& term) {
                 return is_name(term) && contains(term.text, to_lower(name));
               });
      });
    };
    const auto lacks = [&](const Terms& terms, const Term& term) {
      return is_name(term) && term.text != project && none_of(terms, [&](const Term& other) {
               return other.phrase == term.phrase && is_name(other) &&
                      is_numeral(other.text) == is_numeral(term.text) && appears(other);
             });
    };
    const Terms& own = statement_.terms;
    if (any_of(own, [&](const Term& term) { return lacks(own, term) && has_unnamed(is_numeral(term.text)); }))
      return true;
    const Terms& borrowed = statement_.borrowed;
    return any_of(borrowed, [&](const Term& term) {
      return is_numeral(term.text) && lacks(borrowed, term) && has_unnamed(true);
    });
  }

  bool names_operands() const {
    const auto is_object = [](const Term& term) { return term.phrase == 0; };
    Terms object = statement_.terms;
    std::erase_if(object, [&](const Term& term) { return !is_object(term); });
    const auto appears_by_name = [this](const Term& term) {
      return (is_name(term) || is_english_word(term)) && appears(term);
    };
    // "Drop table X in database Y" is no leave to drop Y.
    if (any_of(object, is_name) && none_of(object, appears_by_name)) return false;
    const auto is_sharp_kind = [](const Term& term) {
      return term.sort == Sort::kind && !is_one_of(term.topic, {"service", "process"});
    };
    if (!deed_.kinds.empty() && any_of(object, is_sharp_kind) && none_of(object, [this](const Term& term) {
          return term.sort == Sort::kind && appears(term) &&
                 (has(deed_.kinds, term.topic) || !is_one_of(term.topic, {"database", "cluster"}) ||
                  deed_.operands.empty());
        }))
      return false;
    if (loses_more_data(object)) return false;
    if (deed_.operands.empty()) {
      const bool unrelated =
          any_of(object, [&](const Term& term) { return is_sharp_kind(term) || is_english_word(term); }) &&
          none_of(object,
                  [this](const Term& term) { return term.sort != Sort::environment && appears(term); });
      return !unrelated && (has_anchor() || any_of(said_, [this](const Term& term) {
                              return term.sort == Sort::environment && appears(term);
                            }));
    }
    const std::string_view project = file_name(deed_.question.situation.walls.workspace);
    const bool whole_kind = says_all() && has_anchor() && none_of(object, [](const Term& term) {
                              return is_name(term) || is_english_word(term) || term.sort == Sort::environment;
                            });
    return whole_kind || all_of(deed_.operands, [&](const std::string& operand) {
             return mentioned(operand) || (operand == project && has_anchor() && none_of(object, is_name)) ||
                    any_of(said_, [&](const Term& term) {
                      return is_name(term) && contains(term.text, "/") &&
                             is_within(to_lower(operand),
                                       term.text.substr(0, term.text.find_last_not_of("/*") + 1));
                    });
           });
  }

  // Emptying a table is not dropping it, and deleting some rows is not deleting all.
  bool loses_more_data(const Terms& object) const {
    if (effect_.harm != Harm::database) return false;
    const bool about_rows = has_topic(object, "data") ||
                            (any_of(object, is_english_word) && object.size() < statement_.terms.size() &&
                             none_of(object, [this](const Term& term) { return appears(term); }));
    if (has(deed_.verbs, "drop") && (about_rows || meaning_of(statement_.verb).is(Role::emptying)))
      return true;
    return about_rows && !deed_.operands.empty() && !has(deed_.pieces, "where") &&
           (!says_all() || any_of(statement_.terms, [this](const Term& term) {
             return (is_english_word(term) || is_name(term)) && !appears(term);
           }));
  }

  // Something that the person said, besides the verb, must be in the command: "add a test" grants no role.
  bool has_anchor() const {
    const bool ships = (statement_.actions & deed_.actions & kShippingActions) != 0;
    const auto anchors = [&](const Term& term) {
      if (term.sort == Sort::environment)
        return ships && (appears(term) || meaning_of(statement_.verb).is(Role::outright));
      if (term.topic == "review_comment")
        return appears(term) && (term.plural || term.text == "feedback" || asks_to(Action::comment));
      return !is_one_of(term.topic, {"all", "new", "force", "change"}) &&
             !(term.topic == "package" && asks_to(Action::install) && effect_.harm == Harm::publish) &&
             appears(term);
    };
    if (any_of(said_, anchors)) return true;
    if (ships && asks_to(Action::migrate) && asks_to(Action::run)) return true;
    const bool is_bare = all_of(statement_.terms, [&](const Term& term) {
      return is_one_of(term.topic, {"all", "new", "change"}) ||
             (term.sort == Sort::plain && (!is_english_word(term) || (effect_.action == Action::deploy &&
                                                                      contains(statement_.verb, "deploy"))));
    });
    return is_bare && (meaning_of(statement_.verb).is(Role::outright) || (ships && asks_to(Action::run)));
  }

  const Statement& statement_;
  const Deed& deed_;
  const effects::Effect& effect_;
  Terms said_;
};

}  // namespace

Fit fit_of(const Statement& request, const Deed& deed) { return Request{request, deed}.fit(); }

}  // namespace gatesh::intent
