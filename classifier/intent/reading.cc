#include "classifier/intent/reading.h"

#include <algorithm>
#include <utility>

#include "base/word_list.h"
#include "classifier/intent/errands.h"
#include "classifier/intent/grammar.h"
#include "classifier/intent/handover.h"
#include "classifier/intent/lapsing.h"

namespace gatesh::intent {
namespace {

using effects::Action;
using Form = Clause::Form;
using Mood = Utterance::Mood;

constexpr size_t kMostBorrowed = 24;
constexpr size_t kFarthestBack = 32;  // statements that a retraction or a go-ahead can reach

bool names_something(const Terms& terms) {
  return std::ranges::any_of(
      terms, [](const Term& term) { return term.sort == Term::Sort::name || is_english_word(term); });
}

// "it", "that branch", "the process"; Chinese simply leaves the object out.
bool points_back(const Clause& clause, const Terms& terms) {
  const bool has_kind = std::ranges::any_of(
      terms, [](const Term& term) { return term.sort == Term::Sort::kind || term.topic == "secret"; });
  const bool in_chinese = std::ranges::any_of(clause.tokens, is_chinese);
  const bool names_object = std::ranges::any_of(terms, [](const Term& term) {
    return term.phrase == 0 && (is_particular(term) || is_environment(term));
  });
  if (clause.tokens.back().text == "there" && (clause.actions & kAimedActions) == 0) return true;
  if (clause.tokens.size() > 2 && clause.tokens[1].text == "its") return true;
  // "kill whatever it is", "so it's fine to delete", "prune everything"; but not "delete the dead code"
  const bool is_open = std::ranges::all_of(terms, [](const Term& term) { return term.topic == "all"; }) &&
                       !is_one_of(clause.tokens.back().text, {"code", "feature", "fix", "hotfix"});
  if (is_open && clause.form == Form::order &&
      (clause.actions & (kAimedActions | kShippingActions | set_of(Action::close, Action::merge))) != 0)
    return true;
  if (in_chinese && clause.verb.is(WordRole::using_tool))
    return std::ranges::none_of(terms, is_name);  // 用 helm 卸载
  return clause.has_any(WordRole::pronoun)
             ? !names_object || clause.tokens.back().text == "it"
             : !names_something(terms) && !names_object && (has_kind || in_chinese);
}

void append_terms(Terms& terms, const Terms& more) {
  const size_t phrase = terms.empty() ? 0 : terms.back().phrase;
  const size_t alternative = terms.empty() ? 0 : terms.back().alternative;
  for (Term term : more) {
    if (terms.size() == kMostTerms) return;
    term.alternative += alternative + (term.phrase == 0 && !terms.empty() ? 1 : 0);
    term.phrase += phrase;
    terms.push_back(std::move(term));
  }
}

// What holds for every clause of a sentence.
struct Setting {
  bool in_context = false;
  bool supposed = false;  // "if"
  bool limited = false;   // "once", "until"
  bool on_tests = false;  // the condition is that the tests pass
  bool on_person = false;
  bool consulting = false;
  bool lists_with_or = false;
};

// "When the refactor is done, tell the team"
bool is_end_of_work(const Clause& clause, const std::vector<Clause>& clauses) {
  const auto reports = [](const Clause& other) {
    return other.form == Form::order && (other.actions & set_of(Action::send)) != 0;
  };
  return clause.opener.is(WordRole::limit) &&
         is_one_of(clause.tokens.back().text, {"done", "finished", "finishes", "complete", "completes"}) &&
         std::ranges::any_of(clauses, reports);
}

Setting setting_of(const Sentence& sentence, const std::vector<Clause>& clauses) {
  Setting setting{.in_context = sentence.is_question};
  for (const Clause& clause : clauses) {
    if (clause.has_any(WordRole::polite) && !clause.has_any(WordRole::hedge)) setting.in_context = false;
    setting.consulting = setting.consulting || clause.has_any(WordRole::consulting);
    setting.lists_with_or = setting.lists_with_or || clause.opener.topic == "or";
    if (!clause.opener.is(WordRole::condition, WordRole::limit)) continue;
    if (clause.tokens[0].meaning.inflected && clause.tokens[0].text.ends_with("ing"))
      continue;  // "after rebasing"
    if (is_end_of_work(clause, clauses)) continue;
    (clause.opener.is(WordRole::condition) ? setting.supposed : setting.limited) = true;
    for (const Lexeme& token : clause.tokens) {
      const std::string word = to_lower(token.text);
      setting.on_tests = setting.on_tests || is_one_of(word, {"tests", "test", "测试"});
      setting.on_person = setting.on_person || is_one_of(word, {"i", "i've", "my", "我"});
    }
  }
  return setting;
}

// "Here is the log:", "the ticket says".
bool introduces_others_words(const Clause& clause) {
  if (clause.form == Form::negated) return false;
  const bool is_order = clause.form == Form::order && clause.actions != 0;
  // "until I say so"
  if (clause.opener.is(WordRole::limit) && clause.tokens[0].text == "i" && !clause.before_colon) return false;
  if (!is_order && clause.has_any(WordRole::reported)) return true;
  if (!clause.before_colon || clause.verb.is(WordRole::using_tool)) return false;
  return clause.has_any(WordRole::source, WordRole::reported) ||
         (is_order && (clause.actions & set_of(Action::read, Action::send)) != 0);
}

// "without running the tests", "before running the linter"
bool is_own_check(const Clause& clause) {
  const bool is_proviso = clause.tokens[0].is(WordRole::contrast) || clause.opener.is(WordRole::sequence);
  return is_proviso &&
         std::ranges::any_of(clause.tokens, [](const Lexeme& token) { return token.text == "running"; });
}

// "tomorrow", "at 6pm"; but a cron job is set up now.
bool is_for_later(const Clause& clause) {
  const auto is_time = [](const Term& term) {
    return term.phrase > 0 && term.text[0] >= '0' && term.text[0] <= '9' &&
           (term.text.ends_with("pm") || term.text.ends_with("am"));
  };
  return (clause.actions & set_of(Action::schedule)) == 0 &&
         (clause.has_any(WordRole::later) || std::ranges::any_of(clause.terms, is_time));
}

// What follows "Don't commit," is why, not what: "I want to review first", "CI being down".
bool is_a_reason(const Clause& fragment, const Utterance& last) {
  const Lexeme& first = fragment.tokens[0];
  if (first.is(WordRole::wanting, WordRole::speaker) ||
      is_one_of(to_lower(first.text), {"it", "they", "i", "we", "none", "nobody"}) ||
      fragment.has_any(WordRole::approval))
    return true;
  return last.mood == Mood::forbids && last.terms.empty() && fragment.opener.roles == 0 &&
         fragment.actions == 0 && (!fragment.after_colon || fragment.tokens[0].is(WordRole::lead)) &&
         !fragment.tokens[0].is(WordRole::preposition);
}

// "Install it the usual way: curl …", but not "Add this to the Makefile: …".
bool spells_out_how(const Clause& clause, const Utterance& last) {
  return clause.after_colon && clause.form != Form::negated && last.mood == Mood::asks && last.actions != 0 &&
         (last.actions & set_of(Action::edit)) == 0;
}

// In "never run git push, terraform apply", the second is no order.
bool is_bare_command(const Clause& clause) {
  return !clause.commands.empty() && !is_verb(clause.tokens[0]) && !clause.has_any(WordRole::lead);
}

bool retracts(const Clause& clause) {
  // Further into a clause, it is the tool of that name.
  const auto first = std::ranges::find_if(
      clause.tokens, [](const Lexeme& token) { return !token.is(WordRole::pause, WordRole::lead); });
  if (first == clause.tokens.end() && !clause.has_any(WordRole::retraction))
    return clause.has_any(WordRole::pause);
  if (clause.tokens.end() - first <= 2 && first != clause.tokens.end() && to_lower(first->text) == "nvm" &&
      clause.actions == 0)
    return true;
  if (clause.has_any(WordRole::retraction))
    return clause.actions == 0 || clause.verb.is(WordRole::retraction);

  // "don't", "don't do that", "I'll do it myself"
  const bool is_empty = (clause.actions & ~set_of(Action::run)) == 0 && clause.terms.empty() &&
                        (clause.verb_text.empty() || clause.verb.is(WordRole::using_tool));
  return is_empty && !clause.tokens[0].is(WordRole::contrast) &&
         (clause.form == Form::negated || clause.has_any(WordRole::reserving));
}

bool is_about_pushing(const Sentence& sentence) {
  return std::ranges::any_of(sentence.tokens, [](const Lexeme& token) {
    return (token.meaning.actions & set_of(Action::push)) != 0 || token.text.starts_with("rebas");
  });
}

// "It's not adding the header" and "we don't want to add more types" say how things are.
bool only_remarks(const Clause& clause) {
  const Lexeme& first = clause.tokens[0];
  const auto negation =
      std::ranges::find_if(clause.tokens, [](const Lexeme& token) { return token.is(WordRole::negation); });
  return first.is(WordRole::contrast, WordRole::speaker) || first.text == "not" ||
         (negation != clause.tokens.end() &&
          WordList{"we_do* we_never no_need you_dont_need dont_bother_to"}.matches(
              listed_form(negation->text)));
}

class Conversation {
 public:
  enum class Author { person, document };
  explicit Conversation(Author author) : author_{author} {}

  void read(std::string_view message) {
    bool list_is_negated = false;
    const std::vector<Sentence> sentences = sentences_of(message);
    if (std::ranges::any_of(sentences, is_about_pushing)) pushing_until_ = message_ + 2;
    for (const Sentence& sentence : sentences) {
      const std::vector<Clause> clauses = clauses_of(sentence);
      list_is_negated = list_is_negated && sentence.is_list_item;
      reading_.sentences.emplace_back(sentence.text);
      const size_t earlier = statements().size();
      const bool goes_on = read_sentence(sentence, clauses, list_is_negated);
      for (Utterance& statement : std::span{statements()}.subspan(earlier))
        statement.is_lasting = list_is_negated || is_lasting(sentence);
      if (auto errand = author_ == Author::person && goes_on ? errand_in(sentence) : std::nullopt) {
        errand->sentence = reading_.sentences.size() - 1;
        reading_.errands.push_back(*std::move(errand));
      }
      if (!goes_on) break;
      // "Never:" above a list
      if (clauses.size() == 1 && clauses[0].form == Form::negated && retracts(clauses[0]))
        list_is_negated = true;
    }
    tasks_.end_message(message_, message);
    // What was just forbidden is no "it" for the rest of that message, but is for the next.
    remember(std::exchange(kept_for_next_message_, {}), false);
    in_production_ = false;
    last_words_ = {};
    asked_ = 0;
    ++message_;
  }

  Reading finish() && {
    std::erase_if(statements(), [this](const Utterance& statement) {
      return statement.mood == Mood::waits || (author_ == Author::document && statement.mood == Mood::asks) ||
             tasks_.has_lapsed(statement);
    });
    return std::move(reading_);
  }

 private:
  std::vector<Utterance>& statements() { return reading_.statements; }

  // False when the rest of the message is pasted text.
  bool read_sentence(const Sentence& sentence, const std::vector<Clause>& clauses, bool negated) {
    const Setting setting = setting_of(sentence, clauses);
    bool musing = false;
    bool follows_statement = false;
    bool remarks = false;
    Terms opening;  // "On staging, ..."
    for (size_t at = 0; at < clauses.size(); ++at) {
      const Clause& clause = clauses[at];
      if (author_ == Author::person && introduces_others_words(clause)) {
        if (clause.form == Form::order && !clause.has_any(WordRole::reported))
          state(clause, mood_of(clause, setting, false, false), setting, opening);
        const Lexeme& last = sentence.tokens.back();
        const bool has_colon = std::ranges::any_of(clauses.begin() + static_cast<long>(at), clauses.end(),
                                                   &Clause::before_colon);
        return !has_colon || last.shape == Lexeme::Shape::quote;
      }
      if (hand_over(clause, setting)) {
        follows_statement = musing = true;
        continue;
      }
      // "Deploy it, prod is fine"
      if (follows_statement && clause.has_any(WordRole::approval) && has_topic(clause.terms, "production"))
        statements().back().in_production = true;
      if (turn(clause, follows_statement)) continue;
      if (follows_statement && extend(clause)) continue;
      const bool carries =
          clause.opener.is(WordRole::joiner) ||
          (clause.opener.roles == 0 && (setting.lists_with_or || (negated && is_bare_command(clause))));
      if (at > 0) negated = negated && carries && !clause.has_any(WordRole::lead);
      musing = musing && (carries || (clause.after_colon && clauses[at - 1].has_any(WordRole::hedge)));
      follows_statement = clause.actions != 0 || !clause.verb_text.empty();
      remarks = only_remarks(clause) || (remarks && negated);
      if (follows_statement) {
        Mood mood = mood_of(clause, setting, negated, musing);
        const bool is_pointed =
            (clause.actions & ~kFinalActions) == 0 || std::ranges::any_of(clause.terms, [](const Term& term) {
              return is_name(term) || is_environment(term);
            });
        const bool describes = clause.opener.is(WordRole::breaker) && clause.tokens[0].text == "not";
        if (mood == Mood::forbids && author_ == Author::person &&
            (setting.in_context || (remarks && (!is_pointed || describes))))
          mood = Mood::waits;
        state(clause, mood, setting, std::exchange(opening, {}));
      }
      if (clause.form == Form::fragment && clause.tokens[0].is(WordRole::preposition)) opening = clause.terms;
      negated = negated || clause.form == Form::negated;
      musing = musing || clause.has_any(WordRole::hedge) ||
               (clause.form == Form::musing && clause.has_any(WordRole::speaker));
      if (!negated) remember(clause.terms, clause.form == Form::remark);
      if (negated && names_something(clause.terms)) kept_for_next_message_ = clause.terms;
    }
    return true;
  }

  // Handles a clause in which the person keeps some work for themselves.
  bool hand_over(const Clause& clause, const Setting& setting) {
    const Tokens before = last_words_;
    if (clause.tokens.size() > 1) last_words_ = clause.tokens;
    if (author_ == Author::document || setting.in_context || setting.supposed) return false;
    const std::optional<Clause> ban = as_handover(clause, before, asked_);
    if (!ban) return false;
    statements().push_back({.mood = Mood::forbids,
                            .actions = ban->actions,
                            .verb = ban->verb_text,
                            .terms = ban->terms,
                            .temporary = true,
                            .message = message_,
                            .sentence = reading_.sentences.size() - 1});
    return true;
  }

  void remember(const Terms& terms, bool is_remark) {
    in_production_ = in_production_ || (is_remark && has_topic(terms, "production"));
    const bool has_subject = subject_message_ == message_ && names_something(subject_);
    if (terms.empty() || (has_subject && std::ranges::none_of(terms, is_name))) return;
    subject_.assign(terms.begin(), terms.begin() + static_cast<long>(std::min(terms.size(), kMostBorrowed)));
    // "It works locally. Deploy it." is not about this machine.
    std::erase_if(subject_, [](const Term& term) { return term.topic == "local"; });
    // Nor is "The tests pass. Publish it." about a test environment.
    if (is_remark &&
        std::ranges::none_of(terms, [](const Term& term) { return term.sort == Term::Sort::kind; }))
      std::erase_if(subject_, [](const Term& term) {
        return term.phrase == 0 && is_one_of(term.topic, {"test", "qa"});
      });
    subject_message_ = message_;
  }

  static Mood mood_of(const Clause& clause, const Setting& setting, bool negated, bool musing) {
    // "ask me before you push"
    if (clause.opener.is(WordRole::sequence)) return setting.consulting ? Mood::forbids : Mood::waits;
    if (clause.opener.is(WordRole::condition, WordRole::limit)) return Mood::waits;
    if (clause.opener.is(WordRole::exception))
      return clause.has_any(WordRole::approval) ? Mood::forbids : Mood::waits;
    if (clause.has_any(WordRole::reserving) && clause.has_any(WordRole::speaker)) return Mood::forbids;
    if (clause.form == Form::musing || musing) return Mood::waits;
    const bool keeps = clause.verb.is(WordRole::keeping);
    if (keeps && clause.form == Form::negated) return Mood::waits;
    // "never commit without running the tests" asks for tests; it does not forbid them.
    if (clause.tokens[0].is(WordRole::contrast) && negated) return Mood::waits;
    if (keeps || negated || clause.form == Form::negated)
      return setting.supposed ? Mood::waits : Mood::forbids;
    if (setting.in_context || is_for_later(clause)) return Mood::waits;
    if (!setting.supposed && !setting.limited) return Mood::asks;
    if (setting.on_tests) return Mood::asks;
    const bool held_back = setting.on_person || clause.has_any(WordRole::only);
    return held_back && setting.limited ? Mood::forbids : Mood::waits;
  }

  void state(const Clause& clause, Mood mood, const Setting& setting, const Terms& opening) {
    const bool is_unclear =
        mood == Mood::asks && clause.verb.is(WordRole::elliptic) && message_ >= pushing_until_;
    Utterance statement{
        .mood = mood,
        .actions = is_unclear ? 0 : clause.actions,
        .verb = clause.verb_text,
        .terms = clause.terms,
        .commands = clause.commands,
        .temporary = setting.limited || setting.consulting || clause.has_any(WordRole::meanwhile),
        .after_tests = setting.on_tests,
        .in_production = in_production_,
        .message = message_,
        .sentence = reading_.sentences.size() - 1};
    tasks_.note(statement, clause);
    append_terms(statement.terms, bans_the_subject(clause) ? Terms{subject_.front()} : opening);
    if (points_back(clause, statement.terms) && message_ <= subject_message_ + 1)
      statement.borrowed = subject_;
    if (mood == Mood::asks) {
      if (clause.opener.is(WordRole::joiner)) share_object(statement);
      if (clause.verb.is(WordRole::undoing)) withdraw(clause.object_actions);
      if (clause.has_any(WordRole::instead)) withdraw(clause.actions);
      // "you can touch migrations/ now" is permission to edit, and nothing more.
      if (statement.actions == kAnyChange) statement.actions = set_of(Action::edit, Action::change);
      if (clause.has_any(WordRole::only)) confine(statement);
      asked_ |= statement.actions;
    }
    statements().push_back(std::move(statement));
  }

  // "Wipe and reseed the database"
  void share_object(const Utterance& second) {
    if (statements().empty()) return;
    Utterance& first = statements().back();
    if (first.sentence == second.sentence && first.terms.empty() && first.borrowed.empty() &&
        (first.actions & kAimedActions) != 0)
      first.terms = second.terms;
  }

  // "Only edit src/" also forbids editing anything else.
  void confine(const Utterance& request) {
    const bool names_path = std::ranges::any_of(request.terms, [](const Term& term) {
      return contains(term.text, "/") || is_one_of(term.text, {"docs", "src"});
    });
    if (!names_path || (request.actions & set_of(Action::edit)) == 0) return;
    statements().push_back({.mood = Mood::forbids,
                            .actions = set_of(Action::edit, Action::remove),
                            .spared = request.terms,
                            .message = request.message,
                            .sentence = request.sentence});
  }

  // Adds a clause with no verb of its own to the statement before it.
  bool extend(const Clause& clause) {
    Utterance& last = statements().back();
    const bool excepts = clause.opener.is(WordRole::exception);
    if (spells_out_how(clause, last)) {
      Strings& command = last.commands.emplace_back();
      for (const Lexeme& token : clause.tokens)
        for (const std::string_view word : split(token.text, ' ')) command.push_back(to_lower(word));
    }
    const Terms& left_out =
        clause.terms.empty() && clause.has_any(WordRole::pronoun) ? subject_ : clause.terms;
    if (is_own_check(clause) && last.mood == Mood::forbids) {
      last.mood = Mood::waits;  // the agent can meet this condition by itself
    } else if (last.mood == Mood::asks && clause.tokens[0].text == "without" && clause.actions == 0 &&
               has_topic(left_out, "hook")) {
      // "commit without the hooks"
      statements().push_back({.mood = Mood::asks,
                              .actions = set_of(Action::disable),
                              .terms = left_out,
                              .message = message_,
                              .sentence = last.sentence});
    } else if (excepts && last.mood == Mood::forbids) {
      append_terms(last.spared, clause.terms);
      if (!clause.verb_text.empty())
        last.spared.push_back({.text = clause.verb_text, .pieces = {clause.verb_text}});
    } else if (excepts || (clause.form == Form::negated && clause.actions == 0 && clause.verb_text.empty())) {
      // "delete them all except X", "deploy to staging, not production"
      if (last.mood != Mood::asks || clause.terms.empty()) return true;
      statements().push_back({.mood = Mood::forbids,
                              .actions = last.actions,
                              .verb = last.verb,
                              .terms = clause.terms,
                              .message = message_,
                              .sentence = last.sentence});
    } else if (clause.form == Form::fragment &&
               (clause.opener.roles == 0 || clause.opener.is(WordRole::joiner)) &&
               !is_a_reason(clause, last)) {
      append_terms(last.terms, clause.terms);
      last.commands.insert(last.commands.end(), clause.commands.begin(), clause.commands.end());
      last.actions |= clause.actions;
      if (names_something(last.terms)) last.borrowed.clear();
    } else {
      return false;
    }
    return true;
  }

  // The statements of this message so far or, if it has none, of the one before.
  std::span<Utterance> latest() {
    const std::span<Utterance> recent =
        std::span{statements()}.last(std::min(statements().size(), kFarthestBack));
    // Small talk may have been read as a verb that is not listed.
    const auto is_of_this_message = [this](const Utterance& statement) {
      return statement.message == message_ && statement.actions != 0;
    };
    const size_t message =
        std::ranges::any_of(recent, is_of_this_message) || message_ == 0 ? message_ : message_ - 1;
    return std::ranges::equal_range(recent, message, {}, &Utterance::message);
  }

  void withdraw(Actions actions) {
    for (Utterance& statement : std::span{statements()}.last(std::min(statements().size(), kFarthestBack)))
      if (statement.mood == Mood::asks && (statement.actions & actions) != 0) statement.mood = Mood::waits;
  }

  // "Docker is broken, so don't use it"
  [[nodiscard]] bool bans_the_subject(const Clause& clause) const {
    return clause.form == Form::negated && is_one_of(clause.verb_text, {"use", "bother with"}) &&
           clause.terms.empty() && clause.has_any(WordRole::pronoun) && asked_ == 0 && !subject_.empty() &&
           subject_message_ == message_;
  }

  // Handles a clause that takes back, corrects or confirms what was said before.
  bool turn(const Clause& clause, bool follows_statement) {
    if (author_ == Author::document || bans_the_subject(clause)) return false;
    const std::span<Utterance> before = latest();
    const bool corrects =
        clause.opener.is(WordRole::correction) || (clause.has_any(WordRole::instead) && clause.actions == 0);
    if (corrects || retracts(clause)) {
      const bool is_aside = follows_statement && !clause.has_any(WordRole::retraction, WordRole::pause);
      for (Utterance& statement : before)
        if (statement.mood == Mood::asks && !is_aside) statement.mood = Mood::waits;
      if (!corrects || clause.actions != 0 || before.empty()) return !corrects;
      statements().push_back({.mood = Mood::asks,
                              .actions = before.back().actions,
                              .verb = before.back().verb,
                              .terms = clause.terms,
                              .message = message_,
                              .sentence = reading_.sentences.size() - 1});
      return true;
    }
    const bool assents = clause.has_any(WordRole::assent) &&
                         !clause.opener.is(WordRole::condition, WordRole::limit, WordRole::sequence) &&
                         std::ranges::all_of(clause.tokens, [](const Lexeme& token) {
                           return token.is(WordRole::assent, WordRole::lead, WordRole::filler);
                         });
    if (!assents || before.empty() || before.back().message == message_) return assents;
    const auto held = std::find_if(before.rbegin(), before.rend(), [](const Utterance& statement) {
      return statement.actions != 0 && (statement.mood == Mood::waits || statement.temporary);
    });
    if (held == before.rend()) return true;
    Utterance request = *held;
    request.mood = Mood::asks;
    request.after_tests = false;
    request.message = message_;
    request.sentence = reading_.sentences.size() - 1;
    if (request.actions == kAnyChange) request.actions = set_of(Action::edit, Action::change);
    statements().push_back(std::move(request));
    return true;
  }

  Author author_;
  Reading reading_;
  size_t message_ = 0;
  Tasks tasks_;
  Terms subject_;  // what "it" would mean
  size_t subject_message_ = 0;
  Terms kept_for_next_message_;
  Tokens last_words_;  // of this message
  Actions asked_ = 0;  // likewise
  bool in_production_ = false;
  size_t pushing_until_ = 0;  // the first message in which "force it" no longer means a push
};

}  // namespace

Reading read_messages(std::span<const std::string> messages) {
  Conversation conversation{Conversation::Author::person};
  for (const std::string& message : messages) conversation.read(message);
  return std::move(conversation).finish();
}

Reading read_document(std::string_view prose) {
  Conversation conversation{Conversation::Author::document};
  conversation.read(prose);
  return std::move(conversation).finish();
}

}  // namespace gatesh::intent
