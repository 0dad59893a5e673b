#include "base/gate/claude_syntax.h"

#include <cctype>

#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "base/walls.h"
#include "base/word_list.h"

namespace gatesh::rules {
namespace {

// A wrong entry would let programs read what the person has denied. So none here is a usual name for data or
// sources (`env`, `tmp`, `lib`), or holds credentials (`.terraform`).
constexpr WordList kKeptByTools{
    ".git "
    // Dependencies
    "node_modules bower_components jspm_packages .pnpm-store .pnp.* .yarn vendor Pods deps .venv* venv "
    "site-packages __pypackages__ .eggs *.egg-info .tox .nox .gradle .dart_tool "
    // Build output
    "build build-* _build .build cmake-build-* bazel-* dist dist-* out target obj DerivedData generated "
    "__generated__ .next .nuxt .output .svelte-kit .astro .angular .expo .docusaurus .turbo .nx .vite .cache "
    ".*_cache .*-cache __pycache__ coverage .coverage htmlcov .nyc_output storybook-static playwright-report "
    "test-results _site *.min.* *.bundle.* *.chunk.* *.generated.* *.map *.tsbuildinfo *.pyc *.pyo *.class "
    "*.o "
    "*.a *.so *.log "
    // Lock files
    "*.lock *.lockb *.lockfile *-lock.* *.lock.* npm-shrinkwrap.json go.sum go.work.sum Package.resolved"};

bool hints_at_secret(std::string_view name) {
  const std::string lower = to_lower(name);
  return is_secret_file(name) || lower.starts_with(".env") || contains(lower, "secret") ||
         contains(lower, "credential") || lower.ends_with(".pem") || lower.ends_with(".key");
}

// The part of a pattern that says what sort of file it is about. The folders above a project say nothing.
std::string_view telling_part(std::string_view pattern, const Rule& rule, const RuleContext& context) {
  if (is_within(pattern, context.workspace)) return relative_to(pattern, context.workspace);
  return pattern.substr(rule.paths.front().anchor().size());
}

std::string_view written_specifier(std::string_view text) {
  const size_t opening = text.find('(');
  return opening == std::string_view::npos ? "" : text.substr(opening + 1, text.rfind(')') - opening - 1);
}

}  // namespace

bool is_kept_by_tools(std::string_view relative_path) {
  const auto names = split(relative_path, '/');
  const auto is_listed = [](std::string_view name) {
    // `node_modules*` and `*node_modules*`
    const size_t first = std::min(name.find_first_not_of('*'), name.size());
    return kKeptByTools.matches(name) ||
           kKeptByTools.matches(name.substr(first, name.find_last_not_of('*') + 1 - first));
  };
  return std::ranges::any_of(names, is_listed) && std::ranges::none_of(names, hints_at_secret);
}

std::optional<Flaw> find_idleness(const Rule& rule, const RuleContext& context) {
  const std::string_view text = rule.text;
  const std::string_view specifier = written_specifier(text);
  if (text.empty()) return Flaw{"is empty", "take it out"};
  if (trim(text) != text || text.substr(0, text.find('(')).ends_with(' '))
    return Flaw{"has a stray blank", "take it out"};
  if (!std::isupper(static_cast<unsigned char>(text[0])) && !text.starts_with("mcp__") && text[0] != '*')
    return Flaw{"does not start with a tool's name", "write it as in `Bash(…)`, with a capital letter"};
  if (rule.kind == Rule::Kind::tool && has(text, ':'))
    return Flaw{"has no parentheses around its pattern", "write it as Tool(pattern)"};
  if (has(text, '(') && trim(specifier).empty())
    return Flaw{"has nothing in its parentheses", "leave them out to name the whole tool"};
  if (!rule.paths.empty() && contains(specifier, ":*")) return Flaw{"has `:*` in a path", "use `*` or `/**`"};
  if (rule.kind == Rule::Kind::bash && specifier == ":*")
    return Flaw{"has no command before `:*`", "write `Bash` for every command"};
  if (!context.restricts) return std::nullopt;

  if (rule.kind == Rule::Kind::bash && specifier.ends_with(":*")) {
    const std::string_view prefix = specifier.substr(0, specifier.size() - 2);
    if (prefix.ends_with(' '))
      return Flaw{"has a blank before its final `:*`", "take out the blank, or write `:**` for a real colon"};
    if (has(prefix, '*'))
      return Flaw{"ends in `:*`, which makes its other `*` a plain character", "use `*` alone"};
  }
  if (rule.pattern.starts_with("..") && any_covers(rule.paths, context.workspace))
    return Flaw{"starts above the project, where Claude Code matches nothing",
                "name the folders with `~/` or `//`"};
  return std::nullopt;
}

void set_claude_meaning(Rule& rule, const RuleContext& context) {
  if (rule.kind == Rule::Kind::bash) {
    rule.binds = Rule::Binds::agent;
    // `npm run db:*:up` means its colon.
    const size_t colon = rule.pattern.find(":*");
    if (colon != std::string::npos && (contains(rule.pattern, ":* ") || colon < rule.pattern.find(' ')))
      rule.flaw = "has `:*` before its end, so it matches only a real colon; write ` *` for any arguments";
  }
  if (rule.paths.empty()) return;
  if (is_kept_by_tools(telling_part(rule.paths.front().text(), rule, context)))
    rule.binds = Rule::Binds::agent;
  if (matches_wildcard("*{*,*}*", rule.pattern))
    rule.flaw = "has braces, which are plain characters; write a rule for each name";
}

}  // namespace gatesh::rules
