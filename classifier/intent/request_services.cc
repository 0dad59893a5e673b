// Whether a request names the host, the process, or the thing behind a tool.
#include "base/paths.h"
#include "base/url.h"
#include "classifier/intent/naming.h"
#include "classifier/intent/request.h"
#include "classifier/words/pieces.h"

namespace gatesh::intent {

using effects::Action;
using effects::Harm;
using std::ranges::all_of;
using std::ranges::any_of;
using std::ranges::none_of;

namespace {

bool is_version(std::string_view text) {
  return contains(text, ".") && is_numeral(text.substr(0, text.find('.')));
}

bool is_own_machine(std::string_view topic) { return is_one_of(topic, {"local", "development", "test"}); }

int rank_of_level(std::string_view topic) {
  return topic == "admin" ? 3 : topic == "editor" ? 2 : topic == "viewer" ? 1 : 0;
}

}  // namespace

// By its name, or by the label that people call it: "Slack" for hooks.slack.com.
bool RequestMatch::names_host(std::string_view address) const {
  // Or by the variable that holds it.
  const Strings pieces = words::pieces_of(address);
  if (contains(address, "$") &&
      any_of(said_, [&pieces](const Term& term) { return is_identifier(term) && term.pieces == pieces; }))
    return true;
  const std::string host = parse_address(address).host;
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

bool RequestMatch::names_download() const {
  const auto is_named = [this](const effects::Source& source) {
    return source.origin == effects::Source::Origin::download && names_host(source.name);
  };
  const bool says_how = says("installer") || says_word("script") ||
                        any_of(said_, [](const Term& term) { return contains(term.text, "."); });
  // On GitHub it is the owner that says whose script it is: "Homebrew" for /Homebrew/install.
  const auto names_owner = [this](const effects::Effect& fetch) {
    return fetch.names.size() > 1 && fetch.host == "raw.githubusercontent.com" &&
           any_of(said_, [&fetch](const Term& term) {
             return is_particular(term) &&
                    is_one_of(to_lower(fetch.names[1]), {term.text, term.text + "-sh"});
           });
  };
  const auto& effects = action_.in_context.analysis.effects;
  const bool is_the_owners = any_of(effects, names_owner) && all_of(effects, [&](const effects::Effect& one) {
                               return one.kind != effects::Kind::fetch || names_owner(one);
                             });
  return says_how && (any_of(effect_.sources, is_named) || is_the_owners);
}

bool RequestMatch::names_process() const {
  const bool names_other_number =
      any_of(statement_.terms, [this](const Term& term) { return is_numeral(term.text) && !appears(term); });
  const bool is_named = any_of(said_, [this](const Term& term) {
    if (term.sort == Sort::noun || is_one_of(term.topic, {"process", "port", "service", "server"}))
      return false;
    const auto holds = [&](std::string_view name) {
      return any_of(words::pieces_of(name), [&](const std::string& piece) { return piece == term.text; }) ||
             to_lower(name) == term.text;
    };
    return holds(effect_.target) || any_of(action_.names, holds);
  });
  const bool has_unnamed_number =
      any_of(action_.operands,
             [this](const std::string& operand) { return is_numeral(operand) && !mentioned(operand); }) &&
      action_.in_context.facts.names.empty();
  // "Kill everything on the GPU" leaves it to a listing to say which.
  const bool takes_listed = says_all() && effect_.certainty == effects::Certainty::unknown &&
                            any_of(statement_.terms, is_english_word) &&
                            none_of(effect_.sources, [](const effects::Source& source) {
                              return source.origin == effects::Source::Origin::processes;
                            });
  return (is_named || takes_listed) && !names_other_number && !has_unnamed_number && !hides_production() &&
         !names_another_environment();
}

Topics RequestMatch::environments_said() const {
  Topics said;
  for (const Term& term : std::ranges::any_of(statement_.terms, is_environment) ? statement_.terms : said_) {
    if (term.sort == Sort::environment) add_once(said, term.topic);
    // In "push shop:dev as acme/shop:1.2", the first name is only the source.
    if (term.sort != Sort::name || term.text.ends_with(".dev") ||
        (contains(term.text, ":") && has(action_.verbs, "push")))
      continue;
    for (const std::string& piece : term.pieces)
      if (const WordSense meaning = meaning_of(piece); meaning.is(WordRole::environment))
        add_once(said, meaning.topic);
  }
  return said;
}

bool RequestMatch::names_another_environment() const {
  const Topics said = environments_said();
  // In "the test users on staging", the first one narrows the object.
  const auto narrows = [this](const Term& term) {
    return is_environment(term) && term.phrase == 0 && term.alternative == 0 && !appears(term) &&
           (term.topic == "test" || !is_own_machine(term.topic) || effect_.place >= Place::remote);
  };
  if (said.size() > 1 && (action_.actions & kLosingActions) != 0 && any_of(statement_.terms, narrows))
    return true;
  if (said.empty() ||
      any_of(said, [this](std::string_view topic) { return has(action_.environments, topic); }))
    return false;

  if (effect_.place == Place::production || effect_.action == Action::publish)
    return !has(said, "production");
  if (effect_.place == Place::remote && has(said, "local")) return true;
  return !action_.environments.empty() &&
         !(all_of(said, is_own_machine) && all_of(action_.environments, is_own_machine));
}

bool RequestMatch::hides_production() const {
  const Topics said = environments_said();
  const auto is_unique = [this](const Term& term) { return is_generated_name(term) && appears(term); };
  return has(action_.environments, "production") &&
         !(said.empty() ? statement_.in_production || any_of(said_, is_unique) : has(said, "production"));
}

bool RequestMatch::grants_more() const {
  if (effect_.harm != Harm::privilege || effect_.action != Action::grant) return false;
  int asked = 0;
  for (const Term& term : said_) {
    asked = std::max(asked, rank_of_level(term.topic));
    for (const std::string& piece : term.pieces)
      asked = std::max(asked, rank_of_level(meaning_of(piece).topic));
  }
  if (says_all()) asked = 3;
  if (has(action_.pieces, "edit") && !has(action_.verbs, "edit") && !says_word("edit") && asked < 2)
    return true;
  const bool open_to_all = any_of(action_.names, [this](const std::string& name) {
    return (contains(name, "0.0.0.0/0") || contains(name, "::/0") || contains(name, "allUsers")) &&
           !mentioned(name);
  });
  return (open_to_all && !says("public")) || any_of(action_.topics, [&](std::string_view topic) {
           return (topic == "all" ? 3 : rank_of_level(topic)) > std::max(asked, 1);
         });
}

// The person named something that the command lacks, and the command has something they did not name.
bool RequestMatch::names_another() const {
  const std::string_view project = file_name(action_.in_context.situation.walls.workspace);
  const auto has_unnamed = [&](bool numerals) {
    return any_of(std::span{action_.names}.first(action_.spelled_names), [&](const std::string& name) {
      return is_numeral(name) == numerals && name != project && !name.starts_with('.') && !mentioned(name) &&
             none_of(said_,
                     [&](const Term& term) { return is_name(term) && contains(term.text, to_lower(name)); });
    });
  };
  const auto lacks = [&](const Terms& terms, const Term& term) {
    // A package's tool knows its usual registry without being told.
    const bool is_usual_registry =
        effect_.action == Action::publish && term.phrase > 0 &&
        (term.text.ends_with(".io") || term.text.ends_with(".dev")) &&
        none_of(action_.names, [](const std::string& name) { return contains(name, "/"); });
    // And it takes the version from the package's files.
    const bool is_own_version = effect_.action == Action::publish && is_version(term.text) &&
                                none_of(action_.names, [](const std::string& name) {
                                  return name.find_first_of("0123456789") != std::string::npos;
                                });
    return is_name(term) && term.text != project && !is_usual_registry && !is_own_version &&
           none_of(terms, [&](const Term& other) {
             return other.phrase == term.phrase && is_name(other) &&
                    is_numeral(other.text) == is_numeral(term.text) && appears(other);
           });
  };
  const Terms& own = statement_.terms;
  if (any_of(own, [&](const Term& term) { return lacks(own, term) && has_unnamed(is_numeral(term.text)); }))
    return true;
  // "Grant alice ...", with a command that has someone else's address.
  const auto is_other_person = [this](const std::string& name) {
    return contains(name, "@") && !mentioned(name);
  };
  if (effect_.action == Action::grant && !own.empty() && is_english_word(own[0]) && own[0].phrase == 0 &&
      !appears(own[0]) &&
      (any_of(action_.names, is_other_person) || (says_word("group") && has_unnamed(false))))
    return true;
  // "Deploy the api", with a command that deploys billing.
  const auto object = std::ranges::find_if(own, is_english_word);
  const auto is_other_operand = [&](const std::string& operand) {
    return operand != project && !mentioned(operand) &&
           (effect_.action == Action::disable || operand.find_first_of("./") == std::string::npos);
  };
  const bool has_one_object = effect_.action == Action::deploy ||
                              (effect_.action == Action::disable && has(action_.verbs, "disable"));
  if (has_one_object && object != own.end() && object->phrase == 0 &&
      std::ranges::count_if(own, is_particular) == 1 && !appears(*object) &&
      any_of(action_.operands, is_other_operand))
    return true;
  const Terms& borrowed = statement_.borrowed;
  return any_of(borrowed, [&](const Term& term) {
    return is_numeral(term.text) && lacks(borrowed, term) && has_unnamed(true);
  });
}

bool RequestMatch::names_operands() const {
  const auto is_object = [](const Term& term) { return term.phrase == 0; };
  Terms object = statement_.terms;
  std::erase_if(object, [&](const Term& term) { return !is_object(term); });
  const auto appears_by_name = [this](const Term& term) { return is_particular(term) && appears(term); };
  // "Drop table X in database Y" is no permission to drop Y.
  const auto must_appear = [this](const Term& term) {
    return is_name(term) && (term.pieces.size() > 1 || !action_.operands.empty());
  };
  if (any_of(object, must_appear) && none_of(object, appears_by_name)) return false;
  // "The grafana dashboard" is not grafana.
  if (object.size() > 1 && all_of(object, is_english_word) && !appears(object.back()) &&
      !object.back().text.ends_with("ly"))
    return false;
  // Nor is "logging on web-1" web-1.
  if ((action_.actions & kLosingActions) == 0 && statement_.borrowed.empty() && object.size() == 1 &&
      is_english_word(object[0]) && !appears(object[0]) && !action_.operands.empty() &&
      effect_.action != Action::reveal)
    return false;
  const auto is_sharp_kind = [this](const Term& term) {
    return term.sort == Sort::kind && !is_one_of(term.topic, {"service", "process"}) &&
           !has(action_.operands, term.text);
  };
  if (!action_.kinds.empty() && any_of(object, is_sharp_kind) && none_of(object, [this](const Term& term) {
        return term.sort == Sort::kind && appears(term) &&
               (has(action_.kinds, term.topic) ||
                !is_one_of(term.topic, {"database", "cluster", "container"}) || action_.operands.empty());
      }))
    return false;
  // "Service" and "app" are loose words, but no name for what holds data or other things.
  const auto is_unnamed_store = [this](std::string_view kind) {
    return is_one_of(kind, {"namespace", "volume", "database", "table", "bucket", "queue"}) && !says(kind);
  };
  if (has_topic(object, "service") && !action_.kinds.empty() && all_of(action_.kinds, is_unnamed_store))
    return false;
  // "Remove it from the docs" is an edit.
  const auto is_text = [](const Term& term) {
    return term.is_container &&
           (is_one_of(term.text, {"docs", "readme", "changelog", "list"}) || term.text.ends_with(".md"));
  };
  if (loses_more_data(object) || any_of(statement_.terms, is_text)) return false;
  if (action_.operands.empty()) {
    // One volume is not all the unused ones.
    if (has(action_.verbs, "prune") && !says_all() && statement_.verb != "prune" && !says_word("prune") &&
        none_of(said_, &Term::plural))
      return false;
    const bool unrelated =
        any_of(object,
               [&](const Term& term) {
                 return is_sharp_kind(term) || is_particular(term) || term.topic == "secret";
               }) &&
        none_of(object, [this](const Term& term) { return term.sort != Sort::environment && appears(term); });
    return !unrelated && (has_anchor() || any_of(said_, [this](const Term& term) {
                            return term.sort == Sort::environment && appears(term);
                          }));
  }
  const std::string_view project = file_name(action_.in_context.situation.walls.workspace);
  const bool whole_kind = says_all() && has_anchor() && none_of(object, [](const Term& term) {
                            return is_particular(term) || is_environment(term);
                          });
  // Beside the very thing named, the value of an option or a string in code says where it is or how to do it.
  const auto is_circumstance = [this](const std::string& operand) {
    const Strings& words = action_.in_context.analysis.invocations[effect_.invocation].words;
    const auto at = std::ranges::find(words, operand);
    if (at == words.end()) return &operand == action_.operands.data() && contains(action_.payload, "(");
    return at != words.begin() && at[-1].starts_with("--") && !names_its_target(at[-1]) &&
           !is_one_of(at[-1], {"--force", "--yes", "--quiet"});
  };
  const bool is_exact = names_exact_target() && effect_.invocation >= 0;
  return whole_kind || all_of(action_.operands, [&](const std::string& operand) {
           return mentioned(operand) ||
                  (is_exact && is_circumstance(operand) &&
                   (action_.operands.size() > 1 || effect_.action == Action::stop)) ||
                  (action_.addressed_act.size() > 1 && says_word(action_.addressed_act.back())) ||
                  (operand == project && has_anchor() &&
                   (none_of(object, is_name) || (is_exact && action_.operands.size() > 1))) ||
                  any_of(said_, [&](const Term& term) {
                    return is_name(term) && contains(term.text, "/") &&
                           is_within(to_lower(operand),
                                     term.text.substr(0, term.text.find_last_not_of("/*") + 1));
                  });
         });
}

// Emptying a table is not dropping it, and deleting some rows is not deleting all.
bool RequestMatch::loses_more_data(const Terms& object) const {
  if (effect_.harm != Harm::database) return false;
  // "Drop orders from the report" is about no table.
  if (none_of(object, [](const Term& term) { return term.sort == Sort::kind || term.topic == "data"; }) &&
      any_of(statement_.terms, [this](const Term& term) {
        return term.is_container && is_english_word(term) && !appears(term);
      }))
    return true;
  const bool is_named = any_of(object, [this](const Term& term) { return is_name(term) && appears(term); });
  const bool about_rows =
      (has_topic(object, "data") && !is_named) ||
      any_of(statement_.terms,
             [this](const Term& term) { return is_numeral(term.text) && !appears(term); }) ||
      (any_of(object, is_english_word) && object.size() < statement_.terms.size() &&
       none_of(object, [this](const Term& term) { return appears(term); }));
  if (has(action_.verbs, "drop") && (about_rows || meaning_of(statement_.verb).is(WordRole::emptying)))
    return true;
  return about_rows && !action_.operands.empty() && !has(action_.pieces, "where") &&
         (!says_all() || any_of(statement_.terms,
                                [this](const Term& term) { return is_particular(term) && !appears(term); }));
}

// Something that the person said, besides the verb, must be in the command: "add a test" grants no role.
bool RequestMatch::has_anchor() const {
  // "Add a test for the issue" opens none.
  if (effect_.harm == Harm::outward_message && effect_.action == Action::create &&
      any_of(statement_.terms, [](const Term& term) { return term.phrase > 0 && term.topic == "issue"; }) &&
      none_of(statement_.terms, [](const Term& term) { return term.phrase == 0 && term.topic == "issue"; }))
    return false;
  // "Add a refund button" is work on the code, whatever the command has of its other words.
  const Term* head = head_of_object();
  if (asks_to(Action::edit) && effect_.action == Action::change && head != nullptr && !appears(*head) &&
      (head->topic == "script" || (is_english_word(*head) && none_of(said_, [this](const Term& term) {
                                     return (is_identifier(term) || is_environment(term)) && appears(term);
                                   }))))
    return false;
  const bool ships = asks_to_ship();
  const auto anchors = [&](const Term& term) {
    if (term.sort == Sort::environment)
      return ships && (appears(term) || meaning_of(statement_.verb).is(WordRole::outright));
    if (term.topic == "review_comment")
      return appears(term) && (term.plural || term.text == "feedback" || asks_to(Action::comment));
    return !is_one_of(term.topic, {"all", "new", "force", "change"}) &&
           !(term.topic == "package" && asks_to(Action::install) && effect_.harm == Harm::publish) &&
           appears(term);
  };
  if (any_of(said_, anchors)) return true;
  if (is_one_of(statement_.verb, {"schedule", "run"}) && asks_to(Action::schedule) &&
      effect_.action == Action::schedule && any_of(said_, statement_.verb == "run" ? is_particular : is_name))
    return true;
  if (ships && asks_to(Action::migrate) && asks_to(Action::run)) return true;
  const bool is_bare = all_of(statement_.terms, [&](const Term& term) {
    return is_one_of(term.topic, {"all", "new", "change", "script"}) || term.sort == Sort::act ||
           is_version(term.text) ||
           (ships && term.phrase > 0 && (is_english_word(term) || term.sort == Sort::noun)) ||
           (term.sort == Sort::plain && (!is_english_word(term) || (effect_.action == Action::deploy &&
                                                                    (contains(statement_.verb, "deploy") ||
                                                                     statement_.verb == "publish"))));
  });
  return is_bare && (meaning_of(statement_.verb).is(WordRole::outright) || (ships && asks_to(Action::run)));
}

}  // namespace gatesh::intent
