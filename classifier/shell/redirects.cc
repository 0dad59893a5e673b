// Redirections, and here-documents, whose text waits for the end of the line.
#include <charconv>
#include <utility>

#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

struct RedirectSymbol {
  std::string_view text;
  Redirect::Kind kind;
};

// A symbol comes before those that it starts with.
constexpr RedirectSymbol kRedirectSymbols[] = {
    {"<<<", Redirect::Kind::here_string},  {"<<-", Redirect::Kind::here_document},
    {"<<", Redirect::Kind::here_document}, {"<&", Redirect::Kind::duplicate_in},
    {"<>", Redirect::Kind::read_write},    {"<", Redirect::Kind::read},
    {">>", Redirect::Kind::append},        {">&", Redirect::Kind::duplicate_out},
    {">|", Redirect::Kind::write},         {">", Redirect::Kind::write},
    {"&>>", Redirect::Kind::append_both},  {"&>", Redirect::Kind::write_both},
};

bool continues_element_name(char c) { return continues_name(c) || c == '[' || c == ']' || c == '$'; }

}  // namespace

bool Grammar::read_redirect(Command& command) {
  const char first = peek();
  if (!is_digit(first) && first != '<' && first != '>' && first != '&' && first != '{') return false;
  const size_t begin = at_;
  int descriptor = -1;
  std::string variable;
  bool possible = true;
  if (is_digit(first)) {
    const std::string digits = take_while(is_digit);
    possible = std::from_chars(digits.data(), digits.data() + digits.size(), descriptor).ec == std::errc{};
  } else if (take('{')) {
    variable = take_while(continues_element_name);
    possible = !variable.empty() && starts_name(variable[0]) && take('}');
  }
  possible = possible && !at_process_substitution() && (at_ == begin || peek() != '&');
  const RedirectSymbol* symbol = std::ranges::find_if(
      kRedirectSymbols, [&](const RedirectSymbol& candidate) { return possible && take(candidate.text); });
  if (symbol == std::end(kRedirectSymbols)) {
    at_ = begin;
    return false;
  }

  Redirect& redirect = command.redirects.emplace_back();
  redirect.kind = symbol->kind;
  redirect.descriptor = descriptor;
  redirect.variable = std::move(variable);
  skip_blanks();
  if (symbol->text.ends_with('&') && take('-')) {
    // This dash is a word by itself: `>&-rm x` runs rm.
    redirect.target.span = span_from(at_ - 1);
    add_literal(redirect.target, "-", false, at_ - 1);
  } else if (redirect.kind == Redirect::Kind::here_document) {
    queue_document(redirect, symbol->text == "<<-");
  } else {
    read_word(redirect.target);
  }
  redirect.span = span_from(begin);
  return true;
}

void Grammar::queue_document(Redirect& redirect, bool strips_tabs) {
  redirect.body = std::make_shared<Word>();
  PendingDocument document{.expands = true, .strips_tabs = strips_tabs, .body = redirect.body};
  const size_t begin = at_;
  read_word(redirect.target);
  // The delimiter loses its quotes, and is not expanded.
  for (const Part& part : redirect.target.parts) {
    if (part.quoted) document.expands = false;
    if (part.kind == Part::Kind::literal) {
      document.delimiter += part.text;
    } else if (part.parameter && part.span.end - part.span.begin == part.parameter->name.size() + 1) {
      document.delimiter += '$' + part.parameter->name;
    } else {
      give_up("a here-document whose delimiter holds a substitution");
    }
  }
  // Bash marks its own quoting with these two bytes, and compares delimiters that hold them unevenly.
  if (document.delimiter.find_first_of("\x01\x7f") != std::string::npos)
    give_up("a here-document whose delimiter holds a control character");
  redirect.target.parts.clear();
  add_literal(redirect.target, document.delimiter, !document.expands, begin);
  pending_.push_back(std::move(document));
}

// At the start of a line.
void Grammar::read_documents() {
  if (const ReadAhead ahead = std::exchange(read_ahead_, {}); ahead.begin != ahead.end) {
    if (at_ != ahead.begin) return give_up("a here-document that starts inside another word");
    at_ = ahead.end;
  }
  if (pending_.empty()) return;
  for (const PendingDocument& document : std::exchange(pending_, {})) read_document(document);
}

// For `$(cat <<END)`, bash takes the next lines at once, and then goes on with the rest of this one.
void Grammar::read_documents_ahead() {
  const size_t resume = at_;
  const size_t next_line = std::min(text_.find('\n', at_), text_.size() - 1) + 1;
  at_ = next_line;
  count_reread(next_line - resume);
  read_documents();
  if (error_) return;
  read_ahead_ = {next_line, at_};
  at_ = resume;
}

// A document that meets the end of the text ends there; bash only warns.
void Grammar::read_document(const PendingDocument& document) {
  Excerpt body{.start = at_};
  size_t end = at_;
  while (at_ < text_.size()) {
    const size_t line_start = body.text.size();
    const size_t gaps_before = body.gaps.size();
    // Continued lines are joined, and tabs stripped, before the comparison with the delimiter.
    const bool is_delimiter_with_tabs =
        document.delimiter.starts_with('\t') && text_.substr(at_).starts_with(document.delimiter + '\n');
    while (at_ < text_.size() && text_[at_] != '\n') {
      if (document.expands && text_[at_] == '\\' && raw(at_ + 1) == '\n') {
        body.leave_out(2);
        at_ += 2;
      } else if (document.strips_tabs && text_[at_] == '\t' && body.text.size() == line_start) {
        body.leave_out(1);
        ++at_;
      } else {
        size_t run = at_ + (text_[at_] == '\\' && raw(at_ + 1) == '\\' ? 2 : 1);
        while (run < text_.size() && text_[run] != '\n' && text_[run] != '\\') ++run;
        body.text += text_.substr(at_, run - at_);
        at_ = run;
      }
    }
    const std::string_view line = std::string_view{body.text}.substr(line_start);
    const bool is_delimiter = is_delimiter_with_tabs || line == document.delimiter;
    // Inside $( ), `END)` ends it too, and the rest of that line is code.
    const bool closes_substitution = in_substitution_ && line.starts_with(document.delimiter) &&
                                     contains(line.substr(document.delimiter.size()), ")");
    if (closes_substitution) {
      at_ = body.origin(line_start + document.delimiter.size());
    } else if (at_ < text_.size()) {
      ++at_;
    }
    if (is_delimiter || closes_substitution) {
      body.text.resize(line_start);
      body.gaps.resize(gaps_before);
      break;
    }
    body.text += '\n';
    end = at_;
  }
  Word& word = *document.body;
  word.span = span(body.start, end);
  if (document.expands) return expand_later(word, body);
  Part& part = add_part(word, Part::Kind::literal, true);
  part.span = word.span;
  part.text = std::move(body.text);
}

}  // namespace gatesh::shell
