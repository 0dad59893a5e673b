// Prints a tree in one line, for tests to compare. Quoted text is in «», an expansion's inside in its
// brackets.
#pragma once

#include <string>

#include "base/text.h"
#include "classifier/shell/ast.h"

namespace gatesh::shell {

struct Outline {
  template <typename Items>
  std::string each(const Items& items, std::string_view separator) const {
    Strings texts;
    for (const auto& item : items) texts.push_back((*this)(item));
    return join(texts, separator);
  }

  std::string operator()(const List& list) const { return each(list, "; "); }
  std::string operator()(const Word& word) const { return each(word.parts, ""); }
  std::string operator()(const std::optional<Word>& subscript) const {
    return subscript ? concat('[', (*this)(*subscript), ']') : "";
  }
  std::string operator()(const Parameter& p) const {
    return concat("${", p.prefix != 0 ? std::string{p.prefix} + " " : "", p.name, (*this)(p.subscript),
                  p.operation.empty() ? "" : concat(' ', p.operation, ' ', (*this)(p.operand)),
                  p.replacement.parts.empty() ? "" : " / " + (*this)(p.replacement), '}');
  }
  std::string operator()(const Part& part) const {
    return part.quoted ? concat("«", unquoted(part), "»") : unquoted(part);
  }
  std::string unquoted(const Part& part) const {
    switch (part.kind) {
      case Part::Kind::literal: return part.text;
      case Part::Kind::parameter: return (*this)(*part.parameter);
      case Part::Kind::command: return concat("run(", (*this)(part.commands), ')');
      case Part::Kind::process_in: return concat("from(", (*this)(part.commands), ')');
      case Part::Kind::process_out: return concat("into(", (*this)(part.commands), ')');
      case Part::Kind::arithmetic: return concat("sum(", each(part.words, ""), ')');
      case Part::Kind::array: return concat("array(", each(part.words, ","), ')');
      case Part::Kind::unparsed: break;
    }
    return concat("unparsed(", (*this)(part.commands), ')');
  }
  std::string operator()(const Assignment& a) const {
    return concat(a.name, (*this)(a.subscript), a.append ? "+:=" : ":=", (*this)(a.value));
  }
  std::string operator()(const Redirect& r) const {
    constexpr const char* symbols[] = {"<", ">", ">>", "<>", "&>", "&>>", "<&", ">&", "<<", "<<<"};
    return concat(' ', r.descriptor < 0 ? r.variable : concat(r.descriptor),
                  symbols[static_cast<int>(r.kind)], (*this)(r.body ? *r.body : r.target));
  }
  std::string operator()(const Simple& s) const {
    return concat(each(s.assignments, " "), s.assignments.empty() || s.words.empty() ? "" : " ",
                  each(s.words, ","));
  }
  std::string operator()(const Subshell& s) const { return concat("subshell(", (*this)(s.body), ')'); }
  std::string operator()(const Group& g) const { return concat("group(", (*this)(g.body), ')'); }
  std::string operator()(const If::Branch& b) const {
    return concat((*this)(b.condition), " ? ", (*this)(b.body));
  }
  std::string operator()(const If& i) const {
    return concat("if(", each(i.branches, " : "), " : ", (*this)(i.otherwise), ')');
  }
  std::string operator()(const While& w) const {
    return concat(w.until ? "until(" : "while(", (*this)(w.condition), " ? ", (*this)(w.body), ')');
  }
  std::string operator()(const For& f) const {
    return concat(f.select ? "select(" : "for(", f.variable, f.items ? " in " + each(*f.items, ",") : "",
                  " ? ", (*this)(f.body), ')');
  }
  std::string operator()(const ArithmeticFor& f) const {
    return concat("for(", (*this)(f.header), " ? ", (*this)(f.body), ')');
  }
  std::string operator()(const CaseClause::Arm& a) const {
    return concat(' ', each(a.patterns, ","), " ? ", (*this)(a.body), a.falls_through ? " ..." : "");
  }
  std::string operator()(const CaseClause& c) const {
    return concat("case(", (*this)(c.subject), each(c.arms, " :"), ')');
  }
  std::string operator()(const Test& t) const { return concat("test(", each(t.words, ","), ')'); }
  std::string operator()(const Arithmetic& a) const { return concat("sum(", (*this)(a.expression), ')'); }
  std::string operator()(const Function& f) const {
    return concat("function(", f.name, ' ', (*this)(f.body), ')');
  }
  std::string operator()(const Coprocess& c) const {
    return concat("coproc(", c.name, ' ', (*this)(c.body), ')');
  }
  std::string operator()(const Command& c) const {
    return concat(std::visit(*this, c.node), each(c.redirects, ""), c.pipes_stderr ? " +stderr" : "");
  }
  std::string operator()(const Pipeline& p) const {
    constexpr const char* joints[] = {"", " && ", " || "};
    return concat(joints[static_cast<int>(p.when)], p.timed ? "timed " : "", p.negated ? "not " : "",
                  each(p.commands, " | "));
  }
  std::string operator()(const Statement& s) const {
    return each(s.pipelines, "") + (s.background ? " &" : "");
  }
};

}  // namespace gatesh::shell
