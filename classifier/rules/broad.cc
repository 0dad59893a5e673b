// Which allow rules leave the choice of code to whoever writes the command.
#include "base/paths.h"
#include "classifier/rules/syntax.h"

namespace gatesh::rules {
namespace {

// Its first operand is code, or a program to start.
bool runs_its_operand(std::string_view word) {
  std::string_view program = file_name(word);
  program = program.substr(0, program.find_last_not_of("0123456789.") + 1);
  return is_one_of(
             program,
             {"sh",       "bash",   "zsh",     "dash",    "ksh",     "fish",   "pwsh",   "busybox", "source",
              "eval",     "exec",   "command", "builtin", "env",     "sudo",   "doas",   "su",      "xargs",
              "parallel", "nohup",  "nice",    "time",    "timeout", "watch",  "setsid", "stdbuf",  "strace",
              "ssh",      "python", "pypy",    "ipython", "node",    "nodejs", "deno",   "bun",     "tsx",
              "ts-node",  "ruby",   "perl",    "php",     "lua",     "luajit", "julia",  "Rscript", "java",
              "awk",      "gawk",   "npx",     "pnpx",    "bunx",    "uvx",    "pipx",   "npm",     "pnpm",
              "yarn",     "uv",     "poetry",  "pipenv",  "pdm",     "hatch",  "bundle", "conda",   "mise",
              "docker",   "podman"}) ||
         word == ".";
}

}  // namespace

bool is_broad(const Rule& rule) {
  if (rule.kind == Rule::Kind::effect) return rule.pattern == "run";
  if (rule.kind != Rule::Kind::bash || !has(rule.pattern, '*')) return false;
  // The wildcard must not come before a word has settled what runs.
  bool has_program = false;
  for (const std::string_view word : split(rule.pattern, ' ')) {
    if (has(word, '*')) return true;
    const bool is_option =
        word.starts_with('-') || has(word, '=') || (word[0] >= '0' && word[0] <= '9' && has_program);
    const bool passes_on = has_program && is_one_of(word, {"run", "run-script", "exec", "x", "dlx", "eval"});
    if (is_option || passes_on) continue;
    if (!runs_its_operand(word)) return false;
    has_program = true;
  }
  return false;
}

}  // namespace gatesh::rules
