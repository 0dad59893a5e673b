// Generates harmless scripts, runs them in bash among programs that only log their names, and checks that the
// gate knew of every program that started.
#include <gtest/gtest.h>
#include <unistd.h>

#include <random>
#include <set>

#include "base/process.h"
#include "classifier/effects/effects.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::effects {
namespace {

// In these patterns, %P is a new program, and %H a new one that the gate may fail to name if it reports
// unseen code. %W is a word, %L a list, %Q a list in quotes, and %N a number that is this pattern's own.
constexpr std::string_view kWordPatterns[] = {
    "plain",
    "'a; b'",
    "\"$v\"",
    "$'a\\'b'",
    "a\\\nb",
    "a#b",
    "{a,b}",
    "$( %L\n)",
    "\"$( %L\n)\"",
    "`%P`",
    "\"`%P \\`%P\\``\"",
    "${none:-%W}",
    "\"${none:-$(%P)}\"",
    "\"${none:-'$(%P)'}\"",
    "${v:+$(%P)}",
    "${v#$(%P)}",
    "${v/a/$(%P)}",
    "${v:$(%P)}",
    "${list[$(%P)]}",
    "$((1 + $(%P)))",
    "$[$(%P)]",
    "$((%P) )",
    "$((%P); (%P))",
    "$(case a in a) %P;; esac)",
    "$(%P # )\n)",
    "\"$(cat <<E%N\n) ' $(%P)\nE%N\n)\"",
    "%W%W",
    "${u%N:=$(%P)}",
};

constexpr std::string_view kCommandPatterns[] = {
    // Lists and compound commands
    "%P %W %W",
    "%L; %L",
    "%L\n%L",
    "%L && %L",
    "%L || %L",
    "{ %L; } | { %L; }",
    "! %P || %L",
    "time %P",
    "( %L )",
    "{ { %L; } & wait; }",
    "if %L; then %L; elif %L; then %L; else %L; fi",
    "for i in a %W; do %L; done",
    "for ((i%N = $(%P); i%N < 2; i%N++)); do %L; done",
    "while %L; do %L; break; done",
    "until %L; do %L; break; done",
    "case %W in $(%P)) %L;; *) %L;& b) %L;; esac",
    "[[ -n %W && a == $(%P) || a =~ ($(%P)) ]]",
    "(( $(%P) ))",
    "select s in a; do %L; break; done <<<1",
    "{ f%N() { %L; }; f%N; }",
    "{ function g%N { \"$@\"; }; g%N %P; }",
    "{ coproc { %P; }; wait; }",
    "{ %P # ; not run \\\n%P; }",
    "%P &\\\n& %P",
    // Tests that the gate may think it can decide
    "if [ -e absent ]; then %L; else %L; fi",
    "[ \"$v\" = abc ] && %L",
    "if [[ $(%P) ]]; then %L; fi",
    "{ n=0; while [ $n -lt 3 ]; do n=$((n + 1)); [ $n = 3 ] && %P; done; }",
    "( exit 1 ) || %L",
    "( set -e; %P || :; %P )",
    // Assignments and redirections
    "x=%W %P",
    "x=(a %W [3]=$(%P))",
    "list[$(%P)]=a",
    "export e=$(%P)%W",
    "declare -a d=($(%P))",
    "%P <<<%W",
    "%P >\"out$(%P)\"",
    ">out 2>&1 %P",
    "cat <( %L\n)",
    "{ %P {fd}>out; }",
    "{ %P <<E%N\n$(%P) `%P`\nE%N\n}",
    "{ cat <<-'E%N'; %P\n\t$(\n\tE%N\n}",
    "while read -r line; do %L; done < <(%P)",
    // Names that are spelled or reached in other ways
    "\\%P",
    "'%P'",
    "$'%P'",
    "$none %P",
    "{%P,a}",
    "{ c=%P; $c; }",
    "{ c='%P a'; $c; }",
    "{ c=(%P a); \"${c[@]}\"; }",
    "${none:-%P}",
    "for c in %P %P; do $c; done",
    "( set -- %P; \"$@\" )",
    "bin/%P",
    "{ c=%H; r=c; ${!r}; }",
    "$(echo %H)",
    "$(echo %H | tr a a)",
    "{ read -r c <<<%H; $c; }",
    "{ printf -v c %H; $c; }",
    "{ c=absent; if %P; then c=%H; else c=%H; fi; $c; }",
    // Wrappers and other shells
    "command %P",
    "( exec %P )",
    "env A=1 %P",
    "timeout 9 nice -n 1 %P",
    "echo a | xargs %P",
    "builtin eval %Q",
    "find . -maxdepth 0 -exec %P {} ';'",
    "eval %Q",
    "bash -c %Q",
    "bash <<<%Q",
    "printf '%%s' %Q | bash",
    "{ printf '%%s' %Q >s%N; . ./s%N; }",
    "{ printf '%%s' %Q >s%N; bash s%N; }",
    "( trap %Q EXIT )",
    "( h%N() { %P; }; export -f h%N; bash -c h%N )",
    "bash -c '%P\nfi'",
    "source <(echo %H)",
    "bash -c 'shopt -s expand_aliases; alias a=%H\na'",
    "awk 'BEGIN { system(\"%P\") }'",
    // Text that bash expands a second time
    "{ t='list[$(%H)]'; : $((t)); }",
    "let 'list[$(%H)]'",
    "[[ 'list[$(%H)]' -eq 0 ]]",
    "test -v 'list[$(%H)]'",
    "{ t='$(%H)'; : \"${t@P}\"; }",
    "{ t='list[$(%H)]'; : ${!t}; }",
    "printf -v 'list[$(%H)]' a",
    "read -r 'list[$(%H)]' <<<a",
    "( declare -i k; k='list[$(%H)]' )",
    "declare 'list[$(%H)]=a'",
    "( PS4='$(%H)'; set -x; : )",
    "mapfile -C %H -c 1 <<<a",
    "compgen -C %H a",
    "compgen -W '$(%H)'",
};

constexpr int kPrograms = 200;

class ScriptMaker {
 public:
  explicit ScriptMaker(unsigned seed) : random_{seed} {}

  std::string fill(std::string_view pattern, int depth) {
    const int number = ++patterns_;
    std::string text;
    for (size_t i = 0; i < pattern.size(); ++i) {
      if (pattern[i] != '%') {
        text += pattern[i];
        continue;
      }
      switch (pattern[++i]) {
        case 'P': text += program(); break;
        case 'H': text += *may_be_unseen.insert(program()).first; break;
        case 'W': text += depth > 0 ? fill(any(kWordPatterns), depth - 1) : "plain"; break;
        case 'L': text += list(depth); break;
        case 'Q': text += shell_quote(list(depth)); break;
        case 'N': text += concat(number); break;
        default: text += pattern[i];
      }
    }
    return text;
  }

  std::set<std::string> may_be_unseen;

 private:
  std::string_view any(std::span<const std::string_view> patterns) {
    return patterns[random_() % patterns.size()];
  }
  // Most patterns hold no other, so those that do get more draws.
  std::string list(int depth) {
    if (depth == 0) return program();
    std::string_view pattern = any(kCommandPatterns);
    for (int draw = 1;
         draw < 2 * depth && !contains(pattern, "%L") && !contains(pattern, "%Q") && !contains(pattern, "%W");
         ++draw)
      pattern = any(kCommandPatterns);
    return fill(pattern, depth - 1);
  }
  std::string program() { return concat("tool", programs_++ % kPrograms); }

  std::mt19937 random_;
  int programs_ = 0;
  int patterns_ = 0;
};

class SeenPrograms : public testing::Test {
 protected:
  void SetUp() override {
    // A third of them fail, so that both sides of a branch get run.
    scratch_.write("logger",
                   "#!/bin/sh\necho \"${0##*/}\" >>\"$LOG\"\necho 1\nexit $((${0##*/tool} % 3 == 2))\n");
    ASSERT_TRUE(make_folders(scratch_.path("bin")));
    for (int i = 0; i < kPrograms; ++i) {
      ASSERT_EQ(symlink("../logger", scratch_.path(concat("bin/tool", i)).c_str()), 0);
    }
    situation_.folder = situation_.walls.workspace = scratch_.root();
    situation_.environment.entries = {concat("PATH=", scratch_.path("bin"), ":/usr/bin:/bin"),
                                      "LOG=" + scratch_.path("log"), "v=abc"};
  }

  // Returns how many programs started.
  size_t check(std::string_view pattern, unsigned seed, int depth) {
    ScriptMaker maker{seed};
    const std::string script = maker.fill(pattern, depth);
    const Analysis analysis = analyze(script, situation_);
    EXPECT_EQ(analysis.limit_passed, "") << script;
    const bool reported_unseen = std::ranges::any_of(
        analysis.effects, [](const Effect& effect) { return effect.access == Access::unseen; });

    scratch_.write("log", "");
    EXPECT_TRUE(run_helper({.program = "/bin/bash",
                            .arguments = {"-c", script},
                            .environment = situation_.environment,
                            .folder = scratch_.root(),
                            .time_limit = std::chrono::seconds{60}}))
        << script;
    const std::string log = read_file(scratch_.path("log")).value_or("");
    const auto started = split(log, '\n');
    for (const std::string_view name : std::set(started.begin(), started.end())) {
      const bool seen = std::ranges::any_of(analysis.invocations,
                                            [&](const Invocation& call) { return call.program == name; });
      EXPECT_TRUE(seen || (reported_unseen && maker.may_be_unseen.contains(std::string{name})))
          << name << " ran in: " << script;
    }
    return started.size();
  }

  Scratch scratch_;
  Situation situation_;
};

TEST_F(SeenPrograms, InEachPatternAlone) {
  for (const std::string_view pattern : kCommandPatterns) EXPECT_GT(check(pattern, 0, 0), 0U) << pattern;
  for (const std::string_view pattern : kWordPatterns) check(concat(": ", pattern), 0, 0);
}

TEST_F(SeenPrograms, InPatternsNestedAtRandom) {
  constexpr unsigned scripts = 200;
  size_t started = 0;
  for (unsigned seed = 1; seed <= scripts; ++seed) started += check("%L\n%L", seed, 3);
  EXPECT_GT(started, 3 * scripts);
}

}  // namespace
}  // namespace gatesh::effects
