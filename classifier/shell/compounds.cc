// Compound commands: ( ), { }, (( )), if, loops, case and [[ ]].
#include "base/text.h"
#include "classifier/shell/grammar.h"

namespace gatesh::shell {
namespace {

bool is_unary_test(std::string_view word) {
  return word.size() == 2 && word[0] == '-' && contains("abcdefghknoprstuvwxzGLNORS", word.substr(1));
}

bool is_binary_test(std::string_view word) {
  return is_one_of(word,
                   {"=", "==", "!=", "=~", "-eq", "-ne", "-lt", "-le", "-gt", "-ge", "-nt", "-ot", "-ef"});
}

bool has_three_clauses(const Word& header) {
  ptrdiff_t semicolons = 0;
  for (const Part& part : header.parts)
    if (part.kind == Part::Kind::literal && !part.quoted) semicolons += std::ranges::count(part.text, ';');
  return semicolons == 2;
}

}  // namespace

bool Grammar::at_compound() {
  return peek() == '(' ||
         is_one_of(short_word(), {"{", "[[", "if", "while", "until", "for", "select", "case"});
}

void Grammar::read_compound(Command& command) {
  const Nested nested{*this};
  const std::string keyword = short_word();
  take(keyword);
  if (keyword.empty()) {
    read_parenthesized(command);
  } else if (keyword == "{") {
    read_body(command.node.emplace<Group>().body);
    expect_word("}");
  } else if (keyword == "[[") {
    read_test_expression(command.node.emplace<Test>());
    expect_word("]]");
  } else if (keyword == "if") {
    read_if(command.node.emplace<If>());
  } else if (keyword == "case") {
    read_case(command.node.emplace<CaseClause>());
  } else if (keyword == "for" || keyword == "select") {
    read_for(command, keyword == "select");
  } else {
    auto& loop = command.node.emplace<While>();
    loop.until = keyword == "until";
    read_body(loop.condition);
    expect_word("do");
    read_body(loop.body);
    expect_word("done");
  }
  do {
    command.span.end = span_from(at_).end;
    skip_blanks();
  } while (read_redirect(command));
  // `{ (a) }` is fine, but no word is reserved after a redirection.
  if (!command.redirects.empty() && at_word()) unexpected();
}

// `((` starts arithmetic if its inner parenthesis closes together with the outer, and two subshells if not.
void Grammar::read_parenthesized(Command& command) {
  const size_t begin = at_;
  take('(');
  if (peek() == '(') {
    const Bookmark bookmark = start_skimming();
    Word& expression = command.node.emplace<Arithmetic>().expression;
    take('(');
    read_whole(expression, kArithmetic);
    const bool arithmetic = take("))");
    if (arithmetic && bookmark.skimming) return;
    return_to(bookmark);
    if (arithmetic) {
      expression.parts.clear();
      take('(');
      read_whole(expression, kArithmetic);
      take("))");
      return;
    }
  }
  read_body(command.node.emplace<Subshell>().body);
  close(')', begin);
}

void Grammar::read_if(If& node) {
  do {
    If::Branch& branch = node.branches.emplace_back();
    read_body(branch.condition);
    expect_word("then");
    read_body(branch.body);
  } while (take_word("elif"));
  if (take_word("else")) read_body(node.otherwise);
  expect_word("fi");
}

void Grammar::read_for(Command& command, bool select) {
  skip_blanks();
  const size_t begin = at_;
  if (!select && take("((")) {
    auto& loop = command.node.emplace<ArithmeticFor>();
    read_whole(loop.header, kArithmetic);
    if (!take("))")) unexpected("`))`");
    if (!has_three_clauses(loop.header)) fail("this loop needs three expressions, split by `;`", begin);
    skip_blanks();
    take(';');
    return read_loop_body(loop.body);
  }
  auto& loop = command.node.emplace<For>();
  loop.select = select;
  Word variable;
  read_word(variable);
  loop.variable = name_of(variable);
  skip_blanks();
  if (!take(';')) {
    skip_newlines();
    if (take_word("in")) {
      loop.items.emplace();
      for (skip_blanks(); at_word(); skip_blanks()) read_word(loop.items->emplace_back());
      if (!take(';') && peek() != '\n') unexpected("`;`");
    }
  }
  read_loop_body(loop.body);
}

void Grammar::read_loop_body(List& body) {
  skip_newlines();
  const bool braces = take_word("{");
  if (!braces) expect_word("do");
  read_body(body);
  expect_word(braces ? "}" : "done");
}

void Grammar::read_case(CaseClause& node) {
  skip_blanks();
  read_word(node.subject);
  skip_newlines();
  expect_word("in");
  for (skip_newlines(); !take_word("esac"); skip_newlines()) {
    CaseClause::Arm& arm = node.arms.emplace_back();
    take('(');
    do {
      skip_blanks();
      read_word(arm.patterns.emplace_back());
      skip_blanks();
    } while (take('|'));
    if (!take(')')) unexpected("`)`");
    read_list(arm.body);
    arm.falls_through = take(";;&") || take(";&");
    if (!arm.falls_through && !take(";;")) return expect_word("esac");
  }
}

void Grammar::read_test_expression(Test& test) {
  do read_test_term(test);
  while (take_test_symbol(test, "&&") || take_test_symbol(test, "||"));
}

void Grammar::read_test_term(Test& test) {
  for (skip_newlines(); short_word() == "!"; skip_newlines()) take_test_symbol(test, "!");
  if (take_test_symbol(test, "(")) {
    const Nested nested{*this};
    read_test_expression(test);
    if (!take_test_symbol(test, ")")) unexpected("`)`");
    return skip_newlines();
  }
  const bool unary = is_unary_test(short_word());
  read_test_operand(test, Parenthesis::extglob);
  const std::string comparison = unary ? "" : short_word();
  if (is_binary_test(comparison))
    take_test_symbol(test, comparison);
  else if (!unary && !take_test_symbol(test, "<") && !take_test_symbol(test, ">"))
    return;
  read_test_operand(test, comparison == "=~" ? Parenthesis::regex : Parenthesis::extglob);
  skip_newlines();
}

bool Grammar::take_test_symbol(Test& test, std::string_view symbol) {
  const size_t begin = at_;
  if (!take(symbol)) return false;
  Word& word = test.words.emplace_back();
  word.span = span_from(begin);
  add_literal(word, symbol, false, begin);
  return true;
}

void Grammar::read_test_operand(Test& test, Parenthesis parenthesis) {
  skip_blanks();
  if (short_word() == "]]") return unexpected("an operand");
  read_word(test.words.emplace_back(), parenthesis);
  skip_blanks();
}

}  // namespace gatesh::shell
