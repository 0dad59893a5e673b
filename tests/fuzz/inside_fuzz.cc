// The code, statements and task files that the gate looks inside. The first byte picks the kind.
#include "classifier/inside/inside.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

constexpr std::string_view kInsideKinds[] = {"python", "node", "ruby",  "perl",    "php",  "lua",
                                             "awk",    "sql",  "redis", "mongo",   "make", "just",
                                             "task",   "npm",  "deno",  "composer"};

Strings inside_seeds() {
  return {
      concat("Aimport os, shutil as s\nfrom pathlib import Path\n",
             "def f(p):\n  for x in (Path(p) / 'a').glob('*'):\n    s.rmtree(f'{x}/b')\n",
             "with open('o', 'w') as o: os.system('ls %s' % f('.'))"),
      "Bconst {rmSync} = require('fs'); [1].forEach(x => rmSync(`a/${x}`, {recursive: true})); fetch(/u/);",
      "CDir.glob('*').each { |f| FileUtils.rm_rf(\"#{f}\") }; %x(ls); system <<~E\n a\nE\n",
      "Dmy $f = q{a}; open(F, \">$f\"); unlink glob('*'); s/a/b/e; qx/ls/;",
      "E<?php $d = 'a' . \"b$c\"; unlink($d); exec('ls');",
      "Flocal p = [[a]] .. 'b'; os.remove(p) os.execute('ls')",
      "G/a/ { print $1 > \"o\"; system(\"rm \" $2); \"ls\" | getline }",
      "HWITH a AS (DELETE FROM s.\"t\" WHERE 1=1) SELECT $$x$$; /* c */ DROP TABLE u, v;\n\\i f.sql",
      "ISET a \"b c\"\nFLUSHALL",
      "Jdb.getCollection('a').deleteMany({}); db.dropDatabase()",
      concat("KB ?= $(patsubst %.c,%.o,$(wildcard *.c))\nifeq ($(B),)\ndefine X\nrm $(1)\nendef\nendif\n",
             "a: b\n\t@$(call X,$@) $(foreach v,1 2,$v)\nb:\n\t$(MAKE) -C d a\n"),
      "Lv := 'x' / \"y\"\nalias c := a\na p='1' *r: (b p)\n  rm {{v}} {{p}}\nb q:\n  #!/bin/sh\n  ls\n",
      "Mvars: {V: x}\ntasks:\n  a: {deps: [b], dir: d, cmds: ['rm {{.V}}', {task: b}]}\n  b: ls\n",
      R"(N{"scripts": {"prea": "ls", "a": "npm run b", "b": "rm -r x"}})",
      R"(O{"tasks": {"a": {"command": "ls", "dependencies": ["b"]}, "b": "rm x"}})",
      R"(P{"scripts": {"a": ["@b", "ls"], "b": "rm x"}})"};
}

void look_inside(std::string_view input) {
  const std::string_view kind = take_choice(input, kInsideKinds);
  const inside::Surroundings setting{.folder = "/shop",
                                     .file = [input](const std::string&) { return std::string{input}; }};
  if (!read_code(kind, input, setting) && !inside::read_statements(kind, input))
    std::ignore = read_tasks(kind, {"a"}, setting);
}

}  // namespace

Target inside_target() { return {inside_seeds, look_inside, 1'000}; }

}  // namespace gatesh::fuzz
