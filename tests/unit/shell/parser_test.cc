#include "classifier/shell/parser.h"

#include <gtest/gtest.h>
#include <pthread.h>

#include "base/process.h"
#include "tests/unit/shell/outline.h"

namespace gatesh::shell {
namespace {

struct TreeRow {
  const char* text;
  const char* outline;
};

constexpr TreeRow kTrees[] = {
    // Lists and pipelines
    {"", ""},
    {"# nothing", ""},
    {"a b;c&d\n\ne", "a,b; c &; d; e"},
    {"a &&\n b ||\n# why\n c", "a && b || c"},
    {"ls | sort | head\nrm -r build && echo ok", "ls | sort | head; rm,-r,build && echo,ok"},
    {"a |& b |\n c", "a +stderr | b | c"},
    {"! time -p a | time b", "timed not a | time,b"},
    {"time; ! ! a", "timed ; a"},
    {"!(a)", "not subshell(a)"},
    {"a#b #c \\\nd", "a#b; d"},
    {"echo if then } fi", "echo,if,then,},fi"},
    {"a\r\nb \xff\x01", "a\r; b,\xff\x01"},
    // Line continuations
    {"r\\\nm a\\\n b &\\\n& c", "rm,a,b && c"},
    {"i\\\nf a; then b; f\\\ni", "if(a ? b : )"},
    {"a $\\\n(b) $x\\\ny 2\\\n>\\\n>f", "a,run(b),${xy} 2>>f"},
    {"a 'b\\\nc' \"d\\\ne\" \\\\\nf", "a,«b\\\nc»,«de»,«\\»; f"},
    // Quotes
    {R"(a "" '' "b"'c'\d e\)", R"(a,«»,«»,«bcd»,e«\»)"},
    {R"(a "\$ \" \x ' $" $"b")", R"(a,«$ " \x ' $»,«b»)"},
    {R"($'\x72\155' $'a\'b\n' $'x\0y'z $'\u00e9\q\cA\x{41}')", "«rm»,«a'b\n»,«x»z,«é\\q\1A»"},
    {"\\if a; 'time' b", "«i»f,a; «time»,b"},
    // Parameters
    {"a $1x $$ $@ $ $%", "a,${1}x,${$},${@},$,$%"},
    {"a ${#x} ${#} ${!x*} ${10} ${#-1} ${#-}", "a,${# x},${#},${! x * },${10},${# - 1},${# -}"},
    {"a ${x:-b c} ${x: -1:$n} ${x##*/} ${x@Q}", "a,${x :- b c},${x :  -1:${n}},${x ## */},${x @ Q}"},
    {"a ${x//\\//$(b)} ${x///}", "a,${x // «/» / run(b)},${x // /}"},
    {"a ${x:-{b}c} ${x:-'}'} ${x[$(b) + y[1]]}", "a,${x :- {b}c},${x :- «}»},${x[run(b) + y[1]]}"},
    {"a ${x:-<(b)} ${x.y$(c)}", "a,${x :- from(b)},${x bad .yrun(c)}"},
    {"a ${x[}'$(b)']} ${ b; }", "a,unparsed()«$(b)»]},unparsed()"},
    // Single quotes that do not protect
    {R"(a "${x:-'$(b)'}")", "a,«${x :- «'»«run(b)»«'»}»"},
    {R"(a "${x:-$'\x24(b)'}")", "a,«${x :- «run(b)»}»"},
    {R"(a "${x#'$(b)'}" ${x:-'$(b)'})", "a,«${x # «$(b)»}»,${x :- «$(b)»}"},
    {"x['$(a)']=1; (('$(b)'))", "x[«run(a)»]:=1; sum(«run(b)»)"},
    // Substitutions and arithmetic
    {R"-(a "$(b ")" # )
)")-",
     "a,«run(b,«)»)»"},
    {"a $(case x in y) b;; esac) $()", "a,run(case(x y ? b)),run()"},
    {"a `b \\`c\\` \\$x` \"`d \\\"e f\\\"`\"", "a,run(b,run(c),${x}),«run(d,«e f»)»"},
    {"a `b\nfi`; c", "a,unparsed(b); c"},
    {"a <(b) x>(c) 2<(d)", "a,from(b),xinto(c),2from(d)"},
    {"a $((1 + (2 << $(b)))) $[x[1]]", "a,sum(1 + (2 << run(b))),sum(x[1])"},
    {"a $((b) ) $((c); (d)) $( (e))", "a,run(subshell(b)),run(subshell(c); subshell(d)),run(subshell(e))"},
    {"((x++)); ((a) ); ((b); c)", "sum(x++); subshell(subshell(a)); subshell(subshell(b); c)"},
    // Assignments
    {"x=1 y+=$(a) z= b w=2", "x:=1 y+:=run(a) z:= b,w=2"},
    {"x[1 + 2]=a y=(b # c\n [k l]=d)", "x[1 + 2]:=a y:=array(b,[k l]=d)"},
    {"local -a x=(a $(b)) y", "local,-a,x=array(a,run(b)),y"},
    {"r[m] a; x[ ; b ]", "r[m],a; x[ ; b ]"},
    {"x=1 >f y[ ; b ]", "x:=1 y[ >f; b,]"},
    {"'x'=1; 1x=2", "«x»=1; 1x=2"},
    // Patterns
    {"a !(b|c d)e *.@($(f)|+(g))", "a,!(b|c d)e,*.@(run(f)|+(g))"},
    {"a+() { b; }", "function(a+ group(b))"},
    // Redirections
    {"<a b 2>&1 >|c &>d &>>e 3<>f <<<g", "b <a 2>&1 >c &>d &>>e 3<>f <<<g"},
    {"a {fd}>f {x} 2 >g 2&>h", "a,{x},2,2 fd>f >g &>h"},
    {">&-a b", "a,b >&-"},
    {"a 99999999999>f", "a,99999999999 >f"},
    // Here-documents
    {"a <<E; b\n$x \\$y \\\" '$(c)'\nE\nd", "a <<«${x}»« $y \\\" '»«run(c)»«'\n»; b; d"},
    {"a <<'E' <<-\\F\n$(b)\\\nE\n\t\tc\n\tF", "a <<«$(b)\\\n» <<«c\n»"},
    {"a <<E\nb\\\nE\nE\\\n\nc", "a <<«bE\n»; c"},
    {"a <<E\nb\\\\\nE\nc", "a <<«b\\\n»; c"},
    {"a <<E\n E\nE \nb", "a <<« E\nE \nb\n»"},
    {"a <<''\nb\n\nc", "a <<«b\n»; c"},
    {"a <<$x\nb\n$x\nc", "a <<«b\n»; c"},
    {"a <<E |\nb\nE\nc", "a <<«b\n» | c"},
    {"a <<E $(b\nc)\nd\nE", "a,run(b; c) <<«d\n»"},
    {"a \"$(b <<'E'\nit's )\nE\n)\"", "a,«run(b <<«it's )\n»)»"},
    {"a $(b <<E\nc\nE); d", "a,run(b <<«c\n»); d"},
    {"a $(b <<E); c\nd\nE\ne", "a,run(b <<«d\n»); c; e"},
    {"a <<E\n$(b) $(\nE\nc", "a <<«run(b)»« »«unparsed()»; c"},
    // Compound commands
    {"{ a; (b) } >f", "group(a; subshell(b)) >f"},
    {"if a; then b; elif (c) then d; else e; fi", "if(a ? b : subshell(c) ? d : e)"},
    {"while a; do b; done; until c\ndo d & done", "while(a ? b); until(c ? d &)"},
    {"for x in a do; do b; done; for y do c; done", "for(x in a,do ? b); for(y ? c)"},
    {"select x\nin a\n{ b; }", "select(x in a ? b)"},
    {"for ((i=0;i<$(a);i++)) do b; done", "for(i=0;i<run(a);i++ ? b)"},
    {"case $x in (a|b) c;& d) ;;& (esac) e\nesac", "case(${x} a,b ? c ... : d ?  ... : esac ? e)"},
    {"case x in esac", "case(x)"},
    {"[[ ! -f a &&\n ( b < c || $(d) ) ]]", "test(!,-f,a,&&,(,b,<,c,||,run(d),))"},
    {"[[ a =~ ^(b c|d)|e$ && f == @(g|h) ]]", "test(a,=~,^(b c|d)|e$,&&,f,==,@(g|h))"},
    {"a-b ( )\n{ c; } >f", "function(a-b group(c) >f)"},
    {"function a { b; }; function c() (d); function e (f)",
     "function(a group(b)); function(c subshell(d)); function(e subshell(f))"},
    {"coproc a b; coproc c { d; }; coproc (e)",
     "coproc(COPROC a,b); coproc(c group(d)); coproc(COPROC subshell(e))"},
};

struct ErrorRow {
  const char* text;
  const char* error;
  const char* runs_first = "";
};

constexpr ErrorRow kErrors[] = {
    {"a\nb; fi", "line 2, column 4: unexpected `fi`", "a"},
    {"a; b\nif c; then\nd", "line 3, column 2: unexpected end of text where `fi` should be", "a; b"},
    {"a <<E\nb\nE\nc 'd", "line 4, column 3: no closing ' matches this", "a <<«b\n»"},
    {"a \"b", "line 1, column 3: no closing \" matches this"},
    {"a $(b", "line 1, column 3: no closing ) matches this"},
    {"a ${b", "line 1, column 3: no closing } matches this"},
    {"a `b", "line 1, column 3: no closing ` matches this"},
    {"a $((1)", "line 1, column 3: no closing ) matches this"},
    {"a $(fi)", "line 1, column 5: unexpected `fi` where `)` should be"},
    {"a &&", "line 1, column 5: unexpected end of text"},
    {"a;; b", "line 1, column 2: unexpected `;;`"},
    {"a & ; b", "line 1, column 5: unexpected `;`"},
    {"| a", "line 1, column 1: unexpected `|` where a command should be"},
    {"a | ! b", "line 1, column 5: unexpected `!`"},
    {"a >\nb", "line 1, column 4: unexpected end of line where a word should be"},
    {"a b (c)", "line 1, column 5: unexpected `(`"},
    {"a x=(b)", "line 1, column 5: unexpected `(`"},
    {"( )", "line 1, column 3: unexpected `)` where a command should be"},
    {"{ a }", "line 1, column 6: unexpected end of text where `}` should be"},
    {"(a) b", "line 1, column 5: unexpected `b`"},
    {"a() b", "line 1, column 5: unexpected `b` where the function's body should be"},
    {"for ((a)); do b; done", "line 1, column 5: this loop needs three expressions, split by `;`"},
    {"case a in b c) ;; esac", "line 1, column 13: unexpected `c` where `)` should be"},
    {"[[ a b ]]", "line 1, column 6: unexpected `b` where `]]` should be"},
    {"[[ -f ]]", "line 1, column 7: unexpected `]]` where an operand should be"},
};

// After a mistake inside [[ ]], bash complains but exits 0.
bool bash_accepts(const std::string& text) {
  const auto output = run_helper({.program = "/bin/bash",
                                  .arguments = {"-c", "bash -n -O extglob 2>&1 | grep -vc warning:"},
                                  .input = text,
                                  .time_limit = std::chrono::seconds{30}});
  EXPECT_TRUE(output);
  return output && output->text == "0\n";
}

std::string repeated(std::string_view text, size_t times) {
  std::string all;
  while (times-- > 0) all += text;
  return all;
}

TEST(Parser, BuildsTheTree) {
  for (const TreeRow& row : kTrees) {
    const Script script = parse(row.text);
    EXPECT_EQ(script.error ? script.error->text() : Outline{}(script.statements), row.outline) << row.text;
    // This one is a function only while extglob is off.
    EXPECT_TRUE(bash_accepts(row.text) || std::string_view{row.text}.starts_with("a+()")) << row.text;
  }
}

TEST(Parser, NamesTheMistakeAndKeepsTheLinesBeforeIt) {
  for (const ErrorRow& row : kErrors) {
    const Script script = parse(row.text);
    ASSERT_TRUE(script.error) << row.text;
    EXPECT_EQ(script.error->text(), row.error) << row.text;
    EXPECT_FALSE(script.error->over_limit) << row.text;
    EXPECT_EQ(Outline{}(script.statements), row.runs_first) << row.text;
    EXPECT_FALSE(bash_accepts(row.text)) << row.text;
  }
}

TEST(Parser, SaysWhenBashMayGoOn) {
  const std::string texts[] = {"x=(;)\na",
                               "a <<$(b)\n$(b)\nc",
                               "coproc $(a) { b; }",
                               "(( ${x:-)); a; ((} ))",
                               "((${x)); a",
                               "a $(b <<E) '\nE\n'",
                               {"a\0b", 3},
                               std::string(kMaxScriptBytes + 1, 'a'),
                               repeated("a;", kMaxNodes)};
  for (const std::string& text : texts) {
    const Script script = parse(text);
    EXPECT_TRUE(script.error && script.error->over_limit) << text.substr(0, 40);
  }
}

TEST(Parser, KeepsPositionsThroughExcerpts) {
  const std::string text = "a  <<-E  # note\n\tone `b \\$x; c  d`\n\tE\n";
  const auto source = [&](SourceRange span) { return text.substr(span.begin, span.end - span.begin); };
  const Script script = parse(text);
  const Command& outer = script.statements.at(0).pipelines.at(0).commands.at(0);
  EXPECT_EQ(source(outer.span), "a  <<-E");
  const Part& backticks = outer.redirects.at(0).body->parts.at(1);
  EXPECT_EQ(source(backticks.span), "`b \\$x; c  d`");
  EXPECT_EQ(source(backticks.commands.at(1).span), "c  d");
}

TEST(Parser, ExpandsTextThatWasNeverAWord) {
  EXPECT_EQ(Outline{}(parse_expansions("x['$(a)']")), "«x['»«run(a)»«']»");
  EXPECT_EQ(Outline{}(parse_expansions("$(a")), "«unparsed()»");
}

TEST(Parser, TakesLongScripts) {
  EXPECT_EQ(parse(repeated("echo \"$x\" | wc -l\n", 10'000)).statements.size(), 10'000U);
  EXPECT_FALSE(parse("cat <<E\n" + repeated("some $text here\n", 60'000) + "E").error);
}

void check_nesting() {
  constexpr std::pair<const char*, const char*> wrappers[] = {
      {"( ", " )"},         {"{ ", "; }"}, {"a \"$(", ")\""}, {"${x:-", "}"},          {"$((", "))"},
      {"$((", ") )"},       {"$[", "]"},   {"x=($(", "))"},   {"if ", "; then a; fi"}, {"f() { ", "; }"},
      {"coproc { ", "; }"}, {"a <(", ")"}, {"a >$(", ")"},    {"[[ ( $(", ") ) ]]"},
  };
  for (const auto& [open, close] : wrappers) {
    EXPECT_FALSE(parse(repeated(open, 30) + "a" + repeated(close, 30)).error) << open;
    const Script deep = parse(repeated(open, 5000) + "a" + repeated(close, 5000));
    EXPECT_TRUE(deep.error && deep.error->over_limit) << open;
  }
  // Each level here is tried as arithmetic first, so the work doubles until the allowance ends it.
  const Script doubling = parse(repeated("(( $( ", 30) + "a" + repeated(" ) ) )", 30));
  EXPECT_TRUE(doubling.error && doubling.error->over_limit);
}

TEST(Parser, RefusesDeepNestingWithinASmallStack) {
  pthread_attr_t attributes;
  pthread_attr_init(&attributes);
  pthread_attr_setstacksize(&attributes, kMebibyte);
  pthread_t thread{};
  const auto run = [](void*) -> void* {
    check_nesting();
    return nullptr;
  };
  ASSERT_EQ(pthread_create(&thread, &attributes, run, nullptr), 0);
  pthread_join(thread, nullptr);
  pthread_attr_destroy(&attributes);
}

}  // namespace
}  // namespace gatesh::shell
