#include "classifier/intent/assent.h"

#include "base/word_list.h"
#include "classifier/intent/sentences.h"

namespace gatesh::intent {

bool is_assent(std::string_view reply) {
  constexpr size_t kLongestMild = 24;
  const std::string said = listed_form(trim(reply).substr(0, 200));
  if (has(said, '?') || WordList{"*_but_* *wait* *not_* *dont* *first*"}.matches(said)) return false;
  // A longer message that starts with "ok" has only taken note.
  return is_one_of(said.substr(0, said.find_first_of("_,.!\n")), {"yes", "y", "yeah", "yep", "yup", "yea"}) ||
         (said.size() <= kLongestMild &&
          WordList{"ok okay ok*_do_it ok*_go_ahead sure* go_ahead* go_for_it do_it* please_do proceed"}
              .matches(said.substr(0, said.find_last_not_of(".!") + 1)));
}

std::string order_agreed_to(std::string_view agents_words) {
  constexpr size_t kLongestOrder = 240;
  constexpr std::string_view kOffers[] = {"do you want me to ",
                                          "would you like me to ",
                                          "want me to ",
                                          "should i ",
                                          "shall i ",
                                          "should we ",
                                          "shall we ",
                                          "can i ",
                                          "may i ",
                                          "ok to ",
                                          "okay to ",
                                          "ready to ",
                                          "ready for me to ",
                                          "is it ok to ",
                                          "ok if i ",
                                          "proceed with "};
  const std::vector<Sentence> sentences = sentences_of(agents_words);
  const auto last = std::span{sentences}.last(std::min<size_t>(sentences.size(), 3));
  if (std::ranges::count_if(last, &Sentence::is_question) != 1) return "";
  std::string_view question = std::ranges::find_if(last, &Sentence::is_question)->text;
  question = question.substr(0, question.find_last_not_of("?*") + 1);
  const std::string lower = to_lower(question);
  if (question.size() > kLongestOrder || contains(lower, " or ")) return "";
  for (const std::string_view offer : kOffers)
    if (const size_t at = lower.find(offer); at != std::string::npos && (at == 0 || lower[at - 1] < 'a'))
      return concat("Yes, ", question.substr(at + offer.size()), '.');
  return "";
}

}  // namespace gatesh::intent
