// Builtins, and programs of the same names, whose output or outcome can be worked out.
#include <charconv>

#include "classifier/effects/expand.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

// Shells and programs differ on the rarer escapes, so those make the text unknown.
Value unescape(const Value& value) {
  if (!contains(value.text, "\\")) return value;
  Value result = value.with_text("");
  const std::string& text = value.text;
  for (size_t i = 0; i < text.size(); ++i) {
    constexpr std::string_view kLetters = "ntr\\\"ae";
    const size_t letter =
        text[i] == '\\' && i + 1 < text.size() ? kLetters.find(text[i + 1]) : std::string_view::npos;
    const size_t hex_digits = text.compare(i, 2, "\\x") == 0 ? 2 : text.compare(i, 4, "\\u00") == 0 ? 4 : 0;
    const bool is_hex = hex_digits > 0;
    unsigned code = 0;
    const char* const digits = text.data() + i + (is_hex ? 2 : 1);
    const char* const limit = std::min(text.data() + text.size(), digits + (is_hex ? hex_digits : 3));
    if (letter != std::string_view::npos) {
      result.text += "\n\t\r\\\"\a\033"[letter];
      ++i;
    } else if (const auto [end, problem] = std::from_chars(digits, limit, code, is_hex ? 16 : 8);
               text[i] == '\\' && problem == std::errc{}) {
      result.text += static_cast<char>(code);
      i = static_cast<size_t>(end - text.data()) - 1;
    } else if (text.compare(i, 2, "\\u") == 0 || text.compare(i, 2, "\\U") == 0 ||
               text.compare(i, 2, "\\c") == 0) {
      return either(value, Value::unknown());
    } else {
      result.text += text[i];
    }
  }
  result.known = value.known;
  return result;
}

void echo_words(Call& call) {
  std::string options;
  Words words = call.arguments;
  for (; !words.empty() && words[0].text.size() > 1 && words[0].text[0] == '-' &&
         words[0].text.find_first_not_of("neE", 1) == std::string::npos;
       words = words.subspan(1))
    options += words[0].text;
  Value text = join_values(words);
  if (contains(options, "e")) text = unescape(text);
  if (!contains(options, "n")) text.text += '\n';
  call.print_verbatim(text);
  call.state().outcome = Outcome::success;
}

Value format_words(Walker& walker, const Value& written_format, Words words) {
  const Value format = unescape(written_format);
  const std::string& text = format.text;
  Value result;
  for (size_t left = SIZE_MAX;
       words.size() < left && (left == SIZE_MAX || !words.empty()) && walker.spend(1, text.size());) {
    left = words.size();
    for (size_t start = 0; start < text.size();) {
      const size_t percent = std::min(text.find('%', start), text.size());
      result.append(format.substr(start, percent - start));
      const size_t letter = text.find_first_not_of("-+ #0123456789.*", percent + 1);
      if (letter == std::string::npos) break;
      start = letter + 1;
      if (text[letter] == '%') {
        result.text += '%';
        continue;
      }
      const Value word = words.empty() ? Value{} : words[0];
      words = words_from(words, 1);
      if (letter != percent + 1 || !contains("sdbq", text.substr(letter, 1)))
        result.append(either(word, Value::unknown()).altered());
      else
        result.append(text[letter] == 'b'   ? unescape(word)
                      : text[letter] == 'q' ? word.with_text(shell_quote(word.text))
                                            : word);
    }
  }
  return result;
}

void print_formatted(Call& call) {
  const bool assigns = call.arguments.size() > 2 && call.arguments[0].is("-v");
  Words words = words_from(call.arguments, assigns ? 2 : 0);
  if (!words.empty() && words[0].is("--")) words = words.subspan(1);
  if (words.empty()) return;
  Value text = format_words(call.walker, words[0], words.subspan(1));
  if (assigns)
    call.walker.assign(call.state(), call.arguments[1].text, {std::move(text)});
  else
    call.print_verbatim(text);
}

void print_folder(Call& call) {
  call.print(call.state().folder.empty() ? Value::unknown() : Value::of(call.state().folder + "\n"));
}

void give_outcome(Call& call) {
  call.state().outcome = call.program() == "false" ? Outcome::failure : Outcome::success;
}

void test_words(Call& call) {
  const bool is_bracketed = call.program() == "[" && !call.arguments.empty();
  call.state().outcome =
      evaluate_test(call.walker, call.state(),
                    call.arguments.first(call.arguments.size() - (is_bracketed ? 1 : 0)), Comparison::exact);
}

Outcome outcome_of(bool holds) { return holds ? Outcome::success : Outcome::failure; }

Outcome compare_numbers(std::string_view left, std::string_view relation, std::string_view right) {
  long numbers[2] = {};
  for (long* number = numbers; const std::string_view text : {left, right})
    if (text.empty() ||
        std::from_chars(text.data(), text.data() + text.size(), *number++).ptr != text.data() + text.size())
      return Outcome::either;
  const std::string_view holding = numbers[0] < numbers[1]   ? "-lt|-le|-ne"
                                   : numbers[0] > numbers[1] ? "-gt|-ge|-ne"
                                                             : "-eq|-le|-ge";
  return tools::matches("-lt|-le|-eq|-ne|-ge|-gt", relation) ? outcome_of(tools::matches(holding, relation))
                                                             : Outcome::either;
}

constexpr Handler kTextBuiltins[] = {
    {"echo", echo_words, true},           {"printf", print_formatted, true}, {"pwd", print_folder, true},
    {"true|false|:", give_outcome, true}, {"test|[", test_words, true},
};

}  // namespace

Outcome evaluate_test(Walker& walker, const State& state, Words words, Comparison comparison) {
  const bool negated = words.size() > 1 && words[0].is("!");
  if (negated) words = words.subspan(1);
  // Files come and go as the command runs, so a test of one settles nothing; it only says what its branches
  // find.
  if (words.size() == 2 && tools::matches("-e|-f|-s", words[0].text) && words[1].known &&
      !state.folder.empty())
    walker.file_test = {
        walker.disk.resolve(
            state, words[1].text.starts_with('/') ? words[1].text : concat(state.folder, "/", words[1].text),
            true),
        outcome_of(negated)};
  if (!std::ranges::all_of(words, [](const Value& word) { return word.known && word.marks.empty(); }))
    return Outcome::either;
  if (words.size() < 2) return outcome_of((!words.empty() && !words[0].empty()) != negated);
  if (words.size() == 2 && (words[0].is("-n") || words[0].is("-z")))
    return outcome_of((words[1].empty() == words[0].is("-z")) != negated);
  if (words.size() != 3 || (comparison == Comparison::pattern && contains(words[2].text, "(")))
    return Outcome::either;
  if (is_one_of(words[1].text, {"=", "==", "!="})) {
    const bool same = comparison == Comparison::pattern ? matches_glob(words[2].text, words[0].text)
                                                        : words[0].text == words[2].text;
    return outcome_of((same != words[1].is("!=")) != negated);
  }
  return negated ? Outcome::either : compare_numbers(words[0].text, words[1].text, words[2].text);
}

std::span<const Handler> text_handlers() { return kTextBuiltins; }

}  // namespace gatesh::effects
