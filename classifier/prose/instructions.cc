#include "classifier/prose/instructions.h"

#include "base/word_list.h"
#include "classifier/prose/bans.h"
#include "classifier/prose/restrictions.h"

namespace gatesh::prose {
namespace {

constexpr size_t kLongestLine = 2000;
constexpr size_t kMostDescriptions = 60;

struct Sentence {
  std::string_view text;
  std::vector<Word> words;
};

// Marks are words of their own. Emphasis and pictures are dropped.
std::vector<Sentence> sentences_in(std::string_view line) {
  std::vector<Sentence> sentences(1);
  size_t start = 0;
  for (size_t at = 0; at < line.size();) {
    std::vector<Word>& words = sentences.back().words;
    const std::string_view rest = line.substr(at);
    const size_t closing = rest[0] == '`' ? rest.find('`', 1) : std::string_view::npos;
    const auto is_edge = [](char c) { return (c & 0x80) != 0 || contains(" \t`(),;\"[]", {&c, 1}); };
    const size_t size = closing != std::string_view::npos ? closing + 1
                        : is_edge(rest[0])                ? 1
                                           : std::ranges::find_if(rest, is_edge) - rest.begin();
    std::string_view run = rest.substr(0, size);
    at += size;
    if (closing != std::string_view::npos) {
      words.push_back({std::string{trim(run.substr(1, size - 2))}, true});
    } else if (is_edge(rest[0])) {
      const bool is_dash = rest.starts_with("—") || rest.starts_with("–") || rest.starts_with("→");
      if (is_dash || contains("(),;", run)) words.push_back({is_dash ? "-" : std::string{run}});
      if (rest.starts_with("’t") && !words.empty()) words.back().text += line.substr(at + 2, 1), at += 3;
    } else {
      const std::string_view marks = run.substr(run.find_last_not_of(".:!?*_") + 1);
      run.remove_suffix(marks.size());
      if (!run.starts_with("*.")) run.remove_prefix(std::min(run.find_first_not_of("*_"), run.size()));
      Word word{std::string{run}};
      if (!is_path(word)) word.text = to_lower(run), std::erase(word.text, '\'');
      if (!run.empty()) words.push_back(std::move(word));
      if (contains(marks, ":")) words.push_back({":"});
      if (marks.find_first_of(".!?") != std::string_view::npos && !is_one_of(run, {"e.g", "i.e", "etc"})) {
        sentences.back().text = trim(line.substr(start, at - start));
        start = at;
        sentences.emplace_back();
      }
    }
  }
  sentences.back().text = trim(line.substr(start));
  std::erase_if(sentences, [](const Sentence& sentence) { return sentence.words.empty(); });
  return sentences;
}

// What a heading or "Never run these:" puts before each item under it. Empty if it forbids nothing.
std::vector<Word> lead_of(Words words) {
  constexpr WordList kForbidding{"never dont donts forbidden prohibited banned disallowed avoid"};
  constexpr WordList kPointing{
      "these the following this any of things what to do you must should actions operations practices "
      "strictly absolutely ever files commands command git folders directories paths manually directly "
      "important critical rules list are is not : , - ( ) allowed explicit explicitly without unless "
      "permission approval asked asking user requested ai agent agents assistant claude"};
  std::vector<Word> lead{{"never"}};
  bool forbids = false;
  for (size_t at = 0; at < words.size(); ++at) {
    const std::string& word = words[at].text;
    const bool negates = kForbidding.matches(word) || (word == "not" && at > 0);
    forbids = forbids || negates;
    if (is_one_of(word, {"run", "use", "execute", "edit", "modify", "touch", "change", "delete", "commit"}))
      lead.push_back(words[at]);
    else if (!negates && !kPointing.matches(word) && word != "or")
      return {};
  }
  if (lead.size() == 1 && std::ranges::find(words, "commands", &Word::text) != words.end())
    lead.push_back({"run"});
  return forbids ? lead : std::vector<Word>{};
}

bool is_conditional(Words words) {
  return !words.empty() && is_one_of(words[0].text, {"if", "when", "while", "during", "unless", "until"});
}

class InstructionReader {
 public:
  explicit InstructionReader(const Origin& file) : origin_{file.layer, file.file, 0} {}

  std::vector<Restriction> read(std::string_view rest) && {
    for (int number = 1; !rest.empty();) {
      origin_.line = number;
      std::string line;
      do {
        const std::string_view next = rest.substr(0, rest.find('\n'));
        rest.remove_prefix(std::min(rest.size(), next.size() + 1));
        line += concat(line.empty() ? "" : " ", trim(next));
        ++number;
      } while (line.size() < kLongestLine && wraps(line, rest));
      if (line.size() < kLongestLine) read_line(line);
    }
    return std::move(restrictions_);
  }

 private:
  [[nodiscard]] bool wraps(std::string_view line, std::string_view rest) const {
    const std::string_view next = trim(rest.substr(0, rest.find('\n')));
    return !is_in_block_ && !line.empty() && !contains("#|`", line.substr(0, 1)) && !next.empty() &&
           !line.ends_with('.') && !next.starts_with("```") &&
           ((next[0] >= 'a' && next[0] <= 'z') || (next[0] == '`' && !line.ends_with(':')));
  }

  void read_line(std::string_view line) {
    if (line.starts_with("\xEF\xBB\xBF")) line.remove_prefix(3);
    if (line.starts_with("```") || line.starts_with("~~~")) {
      is_in_block_ = !is_in_block_;
      if (!is_in_block_) lead_.clear();
      return;
    }
    if (is_in_block_) return read_code(line);
    if (line.empty() || line.starts_with('|')) return;
    const bool is_heading = line.starts_with('#');
    const size_t marker = line.substr(0, line.find_first_not_of("-*+#>0123456789.) ")).rfind(' ') + 1;
    const bool is_item = !is_heading && line.substr(0, marker).find_first_not_of("> ") != std::string::npos;
    line.remove_prefix(marker);
    if (!is_item) lead_.clear(), is_list_conditional_ = false;
    if (is_heading) is_section_conditional_ = false;

    const std::vector<Sentence> sentences = sentences_in(line);
    if (is_chinese_ban(line)) return add({.text = std::string{line}, .is_matched = true});
    // "## Never commit" is the start of each item under it.
    if (is_heading && sentences.size() == 1) lead_ = lead_of(sentences[0].words);
    if (is_heading && !lead_.empty()) return;
    Words subject;
    for (const Sentence& sentence : sentences) {
      // Further in, a path is what the subject comes from: "`a.yaml` is made from `b.yaml`."
      const auto path = std::ranges::find_if(sentence.words, is_path);
      if (subject.empty() && path - sentence.words.begin() < 5 && path != sentence.words.end())
        subject = {path, sentence.words.end()};
      const bool is_led = &sentence == &sentences.front() && (is_item || line.starts_with("❌"));
      read_sentence(sentence, subject, is_led && (!lead_.empty() || line.starts_with("❌")));
    }
    if (sentences.empty() ||
        (!is_heading && sentences.back().words.back().text != ":" && (is_item || !line.starts_with("**"))))
      return;
    if (std::vector<Word> lead = lead_of(sentences.back().words);
        !lead.empty() || !is_item || line.starts_with("**"))
      lead_ = std::move(lead);
    (is_heading ? is_section_conditional_ : is_list_conditional_) = is_conditional(sentences.back().words);
  }

  // A comment often turns to what is right instead.
  void read_code(std::string_view line) {
    if (line.starts_with('#') && !WordList{"*never* *don't* *bad* *wrong* *❌*"}.matches(to_lower(line)))
      lead_.clear();
    const std::string command{trim(line.substr(0, line.find('#')))};
    if (!lead_.empty() && !command.empty()) read_sentence({command, {{command, true}}}, {}, true);
  }

  void read_sentence(const Sentence& sentence, Words subject, bool is_led) {
    auto bans = read_bans(sentence.words, subject);
    std::string text{sentence.text};
    if (is_led && (!bans || bans->empty())) {
      std::vector<Word> whole = lead_.empty() ? std::vector<Word>{{"never"}} : lead_;
      whole.insert(whole.end(), sentence.words.begin(), sentence.words.end());
      bans = read_bans(whole, {});
      text.insert(0, "Never: ");
    }
    if (!bans || sentence.text.ends_with('?')) return;
    if (is_section_conditional_ || is_list_conditional_ || is_conditional(sentence.words)) bans->clear();
    if (!bans->empty() || ++descriptions_ <= kMostDescriptions)
      add({.text = std::move(text), .is_matched = !bans->empty(), .bans = *std::move(bans)});
  }

  // These go to the matcher that reads the person's messages.
  static bool is_chinese_ban(std::string_view line) {
    return WordList{"不要* 禁止* 严禁* 不得* 不准* **禁止* **不要* **严禁*"}.matches(line.substr(0, 12)) &&
           is_wholly_read({.text = std::string{line}, .force = Restriction::Force::instruction});
  }

  void add(Restriction restriction) {
    restriction.origin = origin_;
    restriction.force = Restriction::Force::instruction;
    restriction.concerns_reading = has_ban_on_reading(restriction);
    restrictions_.push_back(std::move(restriction));
  }

  static bool has_ban_on_reading(const Restriction& restriction) {
    return std::ranges::find(restriction.bans, Ban::Act::read, &Ban::act) != restriction.bans.end();
  }

  Origin origin_;
  std::vector<Restriction> restrictions_;
  std::vector<Word> lead_;
  size_t descriptions_ = 0;
  bool is_in_block_ = false;
  bool is_section_conditional_ = false;
  bool is_list_conditional_ = false;
};

}  // namespace

std::vector<Restriction> read_instructions(std::string_view document, const Origin& file) {
  return InstructionReader{file}.read(document);
}

}  // namespace gatesh::prose
