#include <gtest/gtest.h>

#include <map>

#include "classifier/inside/inside.h"

namespace gatesh::inside {
namespace {

using TaskFiles = std::map<std::string, std::string>;

struct TaskRow {
  const char* command;  // the runner and its words; the first word is also the target
  TaskFiles files;      // under /work
  const char* steps;
};

std::string steps_of(const TaskRow& row) {
  Surroundings setting{.folder = "/work"};
  setting.variable = [](const std::string& name) {
    return name == "HOME" ? std::optional<std::string>{"/home/me"} : std::nullopt;
  };
  setting.file = [&](const std::string& path) {
    const auto found = path.starts_with("/work/") ? row.files.find(path.substr(6)) : row.files.end();
    return found == row.files.end() ? std::nullopt : std::optional{found->second};
  };
  const auto words = split(row.command, ' ');
  setting.arguments.assign(words.begin() + 1, words.end());
  Strings steps;
  for (const Operation& step :
       read_tasks(words[0], {std::string{words.back() == words[0] ? "" : words[1]}}, setting).steps)
    steps.push_back(step.target + (step.folder == "/work" ? "" : " in " + step.folder));
  return join(steps, " ; ");
}

TEST(Tasks, ListsWhatWouldRun) {
  const TaskRow rows[] = {
      {"make",
       {{"Makefile", ".PHONY: a\na: b c\n\t@one $@ $<\nb: c ; two\nc:\n\t-three $$x\nd:\n\tfour\n"}},
       "three $x ; two ; one a b"},
      {"make -j 4 -C sub a OUT=x",
       {{"sub/Makefile", "OUT = y\r\na:\r\n\t$(RM) $(HOME)/${OUT}$(UNSET)\r\n"}},
       "rm -f /home/me/x in /work/sub"},
      {"make -fother",
       {{"other", "include more # why\nA += c\na:\n\tone $(A) \\\n\t  two\n"},
        {"more", "A := a \\\n b\nA ?= d"}},
       "one a   b c \\\n\t  two"},
      {"make",
       {{"Makefile", "S = $(wildcard *.c)\na:\n\trm $(S:.c=.o) $(addprefix x/,$(foreach n,1 2,n$n))\n"}},
       "rm *.o x/n1 x/n2"},
      {"make", {{"Makefile", "define two\none $(1)\n@two\nendef\na:\n\t$(call two,x)\n"}}, "one x ; two"},
      {"make ENV=b",
       {{"Makefile", "a:\nifeq ($(ENV),a)\n\tone\nelse ifeq ($(ENV),b)\n\ttwo\nelse\n\tthree\nendif\n"}},
       "two"},
      {"make",
       {{"Makefile", "a:\nifeq ($(shell uname),a)\n\tone\nelse\n\ttwo\nendif\n"}},
       "output=$( uname\n) ; one ; two"},
      {"make -n",
       {{"Makefile", "X := $(shell one)\nY = $(shell unused)\na:\n\ttwo\n\t+three $(X)\n"}},
       "output=$( one\n) ; three $( one\n)"},
      {"make drop-x", {{"Makefile", "drop-%: a\n\tone $*\na: a\n\ttwo\n"}}, "two ; one x"},
      {"make", {{"Makefile", ".ONESHELL:\nA = $(A)$(A)\na: B = b\na:\n\tcd $(B)\n\ttwo\n"}}, "cd b\ntwo"},
      {"make", {}, ""},
      {"npm a -- -x",
       {{"package.json", R"({"scripts": {"prea": "one", "a": "two", "posta": "three", "b": "four"}})"}},
       "one ; two -x ; three"},
      {"npm a:*",
       {{"package.json", "\xef\xbb\xbf{\"scripts\": {\"a:b\": \"one\", \"a:c\": \"two\", \"d\": 1}}"}},
       "one ; two"},
      {"npm a -w web",
       {{"package.json", "{}"}, {"apps/web/package.json", R"({"scripts": {"a": "one"}})"}},
       "one in /work/apps/web"},
      {"npm a", {{"package.json", "{\"scripts\": ["}}, ""},
      {"deno a",
       {{"deno.json", R"({"tasks": {"a": {"command": "two", "dependencies": ["b"]}, "b": "one"}})"}},
       "one ; two"},
      {"composer a",
       {{"composer.json", R"({"scripts": {"a": ["@b", "A::b", "@php two"], "b": ["one", "@a"]}})"}},
       "one ; php two"},
      {"just",
       {{"justfile",
         "out := 'x' / \"y\"\n# why\n[private]\na: (b 'z') && c\n  @two {{out}}\nb p:\n  one {{ p "
         "}}\nc:\n\tthree\n"}},
       "one z ; two x/y ; three"},
      {"just v=1 b p q",
       {{"justfile", "v := '0'\nalias b := a\na first=\"d\" *rest:\n  one {{v}} {{first}} {{rest}}\n"}},
       "one 1 p q"},
      {"just a", {{"justfile", "a:\n  #!/bin/sh\n  one\n"}}, "/bin/sh <<<'#!/bin/sh\none\n'"},
      {"just --list", {{"justfile", "a:\n  one\n"}}, ""},
      {"task a V=v",
       {{"Taskfile.yml",
         "vars: {V: x}\ntasks:\n  a:\n    deps: [b]\n    cmds: ['two {{.V}}', {task: c, vars: {W: w}}]\n  b: "
         "one\n  c: {dir: d, cmd: 'three {{.W}}'}\n"}},
       "one ; two v ; three w in /work/d"},
      {"task db:a",
       {{"Taskfile.yml", "includes: {db: ./db}"}, {"db/Taskfile.yml", "tasks: {a: [one, {task: a}]}"}},
       "one"},
      {"task", {{"Taskfile.yml", "tasks: ["}}, ""},
      {"poe a x",
       {{"pyproject.toml", "[tool.poe.tasks]\r\na = \"one \\\"q\\\"\" # why\r\nb = 'two'"}},
       "one \"q\" x"},
      {"poe a",
       {{"pyproject.toml",
         "[tool.poe.tasks]\na = ['b', {cmd = 'two'}, 'a']\n[tool.poe.tasks.b]\nhelp = 'no'\ncwd = 'd'\n"
         "env = {cmd = 'no'}\nshell = \"\"\"\none \\\n  1\"\"\""}},
       "one 1 in /work/d ; two ; a"},
      {"poe a", {{"pyproject.toml", "[tool.poe.tasks]\na = ['one'}}"}}, ""},
      {"pdm a",
       {{"pyproject.toml",
         "[tool.pdm.scripts]\npre_a = 'one'\na.composite = ['b x', 'three']\nb = {shell = 'two'}"}},
       "one ; two x ; three"},
      {"poetry a", {{"pyproject.toml", "[tool.pdm.scripts]\na = 'one'"}}, ""},
      {"hatch e:a",
       {{"pyproject.toml", "[tool.hatch.envs.e.scripts]\na = ['b', 'two {args:x}']\nb = 'one'"}},
       "one ; two x"},
      {"pipenv a", {{"Pipfile", "[scripts]\na = 'one'"}}, "one"},
      {"pixi a", {{"pixi.toml", "[tasks]\na = {cmd = 'two', depends-on = ['b']}\nb = 'one'"}}, "one ; two"},
      {"task a", {{"pyproject.toml", "[tool.taskipy.tasks]\na = 'one'"}}, "one"},
      {"mise a",
       {{"mise.toml", "[tasks.a]\ndepends = ['b']\nrun = ['b 2', 'three']\n[tasks.b]\nrun = 'one'"}},
       "one ; b 2 ; three"},
      {"rake n:a",
       {{"Rakefile",
         "task(:b) { sh 'no' }\nnamespace :n do\n  task a: [:b] do\n    sh 'two'\n  end\n  task(:b) { sh "
         "'one' }\nend\n"}},
       "one ; two"},
      {"rake a[1]",
       {{"Rakefile", ""}, {"lib/tasks/a.rake", "task :a, [:x] => :environment do |t|\n  rm_rf 'one'\nend\n"}},
       "one"},
  };
  for (const TaskRow& row : rows) EXPECT_EQ(steps_of(row), row.steps) << row.command;
}

TEST(Tasks, EndsWhenVariablesDoubleEachOther) {
  const std::string steps = steps_of({"make", {{"Makefile", "A = $(A)$(A)\na:\n\tone $(A)\n"}}, ""});
  EXPECT_TRUE(steps.starts_with("one …"));
}

}  // namespace
}  // namespace gatesh::inside
