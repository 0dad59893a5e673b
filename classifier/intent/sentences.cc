#include "classifier/intent/sentences.h"

#include <algorithm>
#include <utility>

#include "base/text.h"
#include "classifier/intent/spelling.h"

namespace gatesh::intent {
namespace {

using Shape = Lexeme::Shape;

constexpr size_t kChineseBytes = 3;
constexpr size_t kLongestQuote = 1000;  // bounds the search from a mark that is never closed
constexpr std::string_view kCurlyApostrophe = "’";

struct QuotationMarks {
  std::string_view open;
  std::string_view close;
};
constexpr QuotationMarks kQuotationMarks[] = {{"```", "```"}, {"`", "`"}, {"\"", "\""}, {"'", "'"},
                                              {"“", "”"},     {"‘", "’"}, {"「", "」"}};

bool is_letter(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z'); }

bool ends_word(char c) {
  return static_cast<unsigned char>(c) <= ' ' || c == '`' || c == '"' || c == '(' || c == ')';
}

// Characters of three bytes: Chinese and its punctuation, dashes, the byte order mark.
bool starts_wide(std::string_view text) { return !text.empty() && (text[0] & 0xF0) == 0xE0; }
bool starts_chinese(std::string_view text) {
  return starts_wide(text) && text[0] >= '\xE4' && text[0] <= '\xE9';
}

std::string plain_form(std::string_view word) {
  std::string form = to_lower(word);
  if (const size_t at = form.find(kCurlyApostrophe); at != std::string::npos)
    form.replace(at, kCurlyApostrophe.size(), "'");
  return form;
}

Lexeme english_token(std::string_view word) {
  std::string text = plain_form(word);
  const bool has_marks = word.starts_with('-') || word.find_first_of("/._@#~=:*$") != std::string_view::npos;
  if (const WordSense meaning = has_marks ? WordSense{} : meaning_of(listed_form(text)); meaning.known())
    return {Shape::word, std::move(text), meaning};
  if (const auto usual = usual_spelling(text))
    return {Shape::word, std::string{*usual}, meaning_of(listed_form(*usual))};
  if (text.starts_with("force-") && word.size() > 6) return english_token(word.substr(6));
  if (text.ends_with("'s")) {
    word.remove_suffix(word.ends_with("'s") ? 2 : std::min(word.size(), kCurlyApostrophe.size() + 1));
    if (const WordSense meaning = meaning_of(to_lower(word));
        meaning.is(WordRole::environment, WordRole::determiner))
      return {Shape::word, to_lower(word), meaning};
  }
  const bool is_plain = std::ranges::all_of(word, [](char c) { return is_letter(c) || c == '\''; });
  return {is_plain ? Shape::word : Shape::name, std::string{word}};
}

// "- ", "## ", "3. ", "3) "; but "42 is approved" starts with a number that matters.
size_t size_of_list_marker(std::string_view line) {
  const std::string_view marker = line.substr(0, line.find_first_not_of("-*+#0123456789.)"));
  const bool is_marker = !marker.empty() && (marker.back() < '0' || marker.back() > '9');
  return is_marker && line.substr(marker.size()).starts_with(' ') ? marker.size() : 0;
}

// Makes one token of each listed phrase, longest first.
std::vector<Lexeme> with_phrases(std::vector<Lexeme> tokens) {
  std::vector<Lexeme> merged;
  merged.reserve(tokens.size());
  for (size_t first = 0; first < tokens.size();) {
    Lexeme token = std::move(tokens[first]);
    size_t next = first + 1;
    std::string phrase = token.text;
    std::string form = listed_form(phrase);
    for (size_t last = next; token.shape == Shape::word && last < tokens.size(); ++last) {
      if (last - first == kLongestPhrase || tokens[last].shape != Shape::word || !may_start_phrase(form))
        break;
      phrase += concat(' ', tokens[last].text);
      form += concat('_', listed_form(tokens[last].text));
      if (const WordSense meaning = meaning_of(form); meaning.known()) {
        token = {Shape::word, plain_form(phrase), meaning};
        next = last + 1;
      }
    }
    merged.push_back(std::move(token));
    first = next;
  }
  return merged;
}

class SentenceCutter {
 public:
  explicit SentenceCutter(std::string_view text) : rest_{text} {}

  std::vector<Sentence> cut() && {
    start_line();
    while (!rest_.empty()) {
      if (tokens().empty()) from_start_ = rest_;
      if (take("\n"))
        end_line();
      else if (take("(") || take(")"))
        add(Shape::comma);
      else if (starts_chinese(rest_))
        chinese();
      else if (!take(" ") && !take("\t") && !take("\r") && !quotation() && !wide_punctuation())
        english();
    }
    end_sentence();
    return std::move(sentences_);
  }

 private:
  std::vector<Lexeme>& tokens() { return current_.tokens; }
  void add(Shape shape, std::string_view text = {}) { tokens().push_back({shape, std::string{text}}); }

  bool take(std::string_view prefix) {
    if (!rest_.starts_with(prefix)) return false;
    rest_.remove_prefix(prefix.size());
    return true;
  }
  std::string_view take_bytes(size_t count) {
    const std::string_view taken = rest_.substr(0, count);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  void end_sentence() {
    if (tokens().empty()) return;
    current_.text = trim(from_start_.substr(0, from_start_.size() - rest_.size()));
    tokens() = with_phrases(std::move(tokens()));
    sentences_.push_back(std::exchange(current_, {}));
  }

  void start_line() {
    take_bytes(rest_.find_first_not_of(" \t"));
    if (rest_.starts_with('>')) take_bytes(rest_.find('\n'));
    const size_t marker = size_of_list_marker(rest_);
    if (marker == 0) return;
    end_sentence();
    current_.is_list_item = !rest_.starts_with('#');
    take_bytes(marker);
  }

  // A sentence goes on past a wrapped line, and from a colon into the code block under it.
  void end_line() {
    if (!tokens().empty()) {
      const Lexeme& last = tokens().back();
      const std::string_view next = rest_.substr(std::min(rest_.find_first_not_of(" \t\r\n"), rest_.size()));
      const bool wraps =
          last.is(WordRole::lead, WordRole::negation, WordRole::preposition, WordRole::joiner) &&
          !next.empty() && next[0] >= 'a' && next[0] <= 'z';
      if (wraps || (last.shape == Shape::colon && next.starts_with('`')))
        rest_ = next;
      else
        end_sentence();
    }
    start_line();
  }

  bool quotation() {
    for (const auto& [open, close] : kQuotationMarks) {
      if (!rest_.starts_with(open)) continue;
      const bool is_block = open == "```";
      const std::string_view after = rest_.substr(open.size(), is_block ? rest_.size() : kLongestQuote);
      size_t end = after.find(close);
      while (!is_block && end < after.size() - close.size() && is_letter(after[end + close.size()]) &&
             (close == "'" || close == kCurlyApostrophe))
        end = after.find(close, end + 1);
      take(open);
      if (end == std::string_view::npos && !is_block) return true;
      const std::string_view inside = trim(take_bytes(end));
      take(close);
      add(inside.find_first_of(" \n") == std::string_view::npos ? Shape::name : Shape::quote, inside);
      return true;
    }
    return false;
  }

  bool wide_punctuation() {
    if (!starts_wide(rest_)) return false;
    const std::string_view mark = take_bytes(kChineseBytes);
    if (mark == "：") add(Shape::colon);
    if (is_one_of(mark, {"，", "—", "–", "（", "）", "…"})) add(Shape::comma);
    if (mark == "、") tokens().push_back({Shape::chinese, std::string{mark}, meaning_of("或")});
    if (mark == "？") current_.is_question = true;
    if (is_one_of(mark, {"。", "！", "？", "；"})) end_sentence();
    return true;
  }

  void chinese() {
    for (size_t length = kLongestPhrase; length > 0; --length) {
      const std::string_view phrase = rest_.substr(0, length * kChineseBytes);
      if (const WordSense meaning = meaning_of(phrase); meaning.known() && !meaning.inflected) {
        tokens().push_back({Shape::chinese, std::string{take_bytes(phrase.size())}, meaning});
        return;
      }
    }
    if (tokens().empty() || tokens().back().shape != Shape::chinese || tokens().back().meaning.known())
      add(Shape::chinese);
    tokens().back().text += take_bytes(kChineseBytes);
  }

  void english() {
    size_t size = 1;
    while (size < rest_.size() && !ends_word(rest_[size])) {
      const std::string_view ahead = rest_.substr(size);
      if (starts_wide(ahead) && !ahead.starts_with(kCurlyApostrophe)) break;
      ++size;
    }
    const std::string_view run = take_bytes(size);
    if (is_one_of(run, {"-", "&&", "->"})) return add(Shape::comma);
    // Stars are emphasis, except in a path.
    const bool is_path = contains(run, "/") || run.starts_with("*.");
    std::string_view word = run.substr(0, run.find_last_not_of(is_path ? ".,;:!?" : ".,;:!?*") + 1);
    const std::string_view marks = run.substr(word.size());
    if (!is_path) word.remove_prefix(std::min(word.find_first_not_of('*'), word.size()));
    if (!word.empty()) tokens().push_back(english_token(word));
    if (contains(marks, ",")) add(Shape::comma);
    if (contains(marks, ":")) add(Shape::colon);
    if (contains(marks, "?")) current_.is_question = true;
    if (marks.find_first_of(".;!?") != std::string_view::npos) end_sentence();
  }

  std::string_view rest_;
  std::string_view from_start_;  // the rest, from where the current sentence starts
  Sentence current_;
  std::vector<Sentence> sentences_;
};

}  // namespace

std::string listed_form(std::string_view words) {
  std::string form = plain_form(words);
  if (form == "it's") return "it_is";  // not the possessive
  std::erase_if(form, [](char c) { return c == '\'' || (c & 0x80) != 0; });
  std::ranges::replace_if(form, [](char c) { return c == '-' || c == ' '; }, '_');
  return form;
}

bool is_in_unread_language(std::string_view text) {
  constexpr size_t kEnough = 8;
  size_t foreign = 0;
  size_t known = 0;
  text = text.substr(0, std::min<size_t>(text.find('\n'), 400));
  for (const std::string_view word : split(text, ' ')) {
    if (word.find_first_of("/=_`(){}<>") != std::string_view::npos) continue;
    ++(meaning_of(listed_form(word)).known() ? known : foreign);
  }
  // Kana and Hangul, which take few spaces or none.
  for (size_t at = 0; at + 1 < text.size(); ++at)
    if ((text[at] == '\xE3' && text[at + 1] != '\x80') || (text[at] >= '\xEA' && text[at] <= '\xED'))
      ++foreign;
  const bool is_chinese = foreign < kEnough * 2 &&
                          std::ranges::any_of(
                              text, [](char c) { return c >= '\xE4' && c <= '\xE9'; }) &&
                          !contains(text, "\xE3\x81");
  return !is_chinese && foreign >= kEnough && known * 5 < foreign;
}

std::vector<Sentence> sentences_of(std::string_view text) { return SentenceCutter{text}.cut(); }

}  // namespace gatesh::intent
