#include "base/gate/rule_syntax.h"

#include <array>
#include <cctype>

#include "base/files.h"
#include "base/gate/claude_syntax.h"
#include "base/gate/vocabulary.h"
#include "base/paths.h"
#include "base/settings_file.h"
#include "base/url.h"

namespace gatesh::rules {
namespace {

constexpr auto kRuleNames =
    std::to_array<std::string_view>({"Bash", "Read", "Edit", "Write", "WebFetch", "Effect"});
constexpr auto kOtherAgentTools =
    std::to_array<std::string_view>({"Agent", "Glob", "Grep", "LS", "MultiEdit", "NotebookEdit",
                                     "NotebookRead", "Skill", "Task", "TodoWrite", "WebFetch", "WebSearch"});

Error malformed_rule(const Rule& rule, std::string_view problem, std::string remedy) {
  return {.cause = concat("the rule ", quoted_excerpt(rule.text), ' ', problem), .remedy = std::move(remedy)};
}

// Undoes the escapes that Claude Code writes, and evens out the blanks between words.
std::string command_pattern(std::string_view written) {
  std::string pattern;
  char quote = 0;
  for (size_t at = 0; at < written.size(); ++at) {
    if (written[at] == '\\' && is_one_of(written.substr(at + 1, 1), {"(", ")", "\\"})) ++at;
    const char c = written[at];
    if (c == '"' || c == '\'') quote = quote == 0 ? c : quote == c ? '\0' : quote;
    if (quote != 0 || (c != ' ' && c != '\t'))
      pattern += c;
    else if (!pattern.ends_with(' '))
      pattern += ' ';
  }
  // A refspec that starts with a colon deletes a branch.
  if (!pattern.ends_with(":*") || (pattern.starts_with("git push ") && pattern.ends_with(" :*")))
    return pattern;
  const std::string_view words = trim(std::string_view{pattern}.substr(0, pattern.size() - 2));
  return words.empty() ? "*" : concat(words, " *");
}

// As in `Bash(a), Bash(b)`, or where a list has lost a dash. Read as one rule, it would match neither.
bool runs_into_another_rule(std::string_view specifier) {
  int depth = 0;
  for (size_t at = 0; at < specifier.size(); ++at) {
    depth += (specifier[at] == '(') - (specifier[at] == ')');
    if (depth >= 0) continue;
    depth = 0;
    const size_t next = std::min(specifier.find_first_not_of(" \t\r\n,;-\"'", at + 1), specifier.size());
    const std::string rest = to_lower(specifier.substr(next, 12));
    for (const std::string_view name : kRuleNames)
      if (rest.starts_with(to_lower(name) + '(')) return true;
  }
  return false;
}

// A denial that looks right and can never match is worse than none.
Status expect_plain_command(const Rule& rule) {
  // What web pages and word processors put in place of a space, a hyphen or a quote.
  constexpr std::pair<std::string_view, std::string_view> kLookAlikes[] = {
      {"\u00A0", "a no-break space"},  {"\u200B", "a zero-width space"},
      {"\uFEFF", "a byte-order mark"}, {" –", "a long dash"},
      {" —", "a long dash"},           {" “", "a curly quote"},
      {" ‘", "a curly quote"}};
  const std::string_view pattern = rule.pattern;
  const size_t quote = pattern.find_first_of("\"'");
  for (const auto& [letters, name] : kLookAlikes)
    if (contains(pattern.substr(0, quote), letters))
      return malformed_rule(rule, concat("has ", name), "type it again, or put that word in quotes");
  if (quote == 0 && pattern.find(pattern[0], 1) == pattern.size() - 1 && contains(pattern, " *"))
    return malformed_rule(rule, "has its whole command in quotes", "take them out");
  return {};
}

// Whether a name below the folder, which is real already, is a symlink. Saves resolving most paths.
bool has_link_below(std::string_view folder, std::string_view path) {
  for (size_t end = is_within(path, folder) ? folder.size() : 0; end < path.size();) {
    end = std::min(path.find('/', end + 1), path.size());
    const auto info = entry_info(std::string{path.substr(0, end)});
    if (!info) return false;
    if (S_ISLNK(info->st_mode)) return true;
  }
  return false;
}

void add_path(Rule& rule, const std::string& folder, std::string_view glob, const RuleContext& context) {
  const PathPattern pattern{folder, glob};
  rule.paths.push_back(pattern);
  // A link in the workspace is the agent's word, which may widen a denial but not a permission.
  if (!context.restricts && is_within(pattern.anchor(), context.workspace)) return;
  if (has_link_below(folder, pattern.anchor()))
    rule.paths.emplace_back(real_path(pattern.anchor()), pattern.text().substr(pattern.anchor().size()));
  if (const auto nearest = pattern.nearest_match();
      context.restricts && !pattern.is_literal() && nearest && has_link_below(pattern.anchor(), *nearest))
    rule.paths.emplace_back(real_path(*nearest), "");
}

bool matches_at_any_depth(std::string_view path, bool restricts) {
  if (!restricts && path.starts_with("./")) return false;
  if (path.starts_with("./")) path.remove_prefix(2);
  if (restricts && path.ends_with("/**")) path.remove_suffix(3);
  if (path.ends_with('/')) path.remove_suffix(1);
  return !has(path, '/') && !is_one_of(path, {"", ".", ".."});
}

void add_paths(Rule& rule, std::string_view path, const RuleContext& context) {
  for (const std::string_view home : {"~", "$HOME", "${HOME}"})
    if (path == home || path.starts_with(concat(home, '/')))
      return add_path(rule, context.home, path.substr(home.size()), context);
  if (path.starts_with("//")) return add_path(rule, "/", path, context);
  if (!path.starts_with('/'))
    return add_path(rule, context.workspace,
                    concat(matches_at_any_depth(path, context.restricts) ? "**/" : "", path), context);

  add_path(rule, context.source_folder, path, context);
  // People write one slash for an absolute path. Take it both ways where the other reading is of no use.
  const bool is_beside_our_file = !context.is_claude_file && context.layer < Layer::project;
  if (is_beside_our_file || (context.restricts && context.home != "/" && is_within(path, context.home)))
    add_path(rule, "/", path, context);
}

Status parse_domain(Rule& rule, std::string_view specifier) {
  constexpr std::string_view kPrefix = "domain:";
  const std::string lower = to_lower(specifier);
  std::string_view host =
      trim(std::string_view{lower}.substr(lower.starts_with(kPrefix) ? kPrefix.size() : 0));
  if (host.ends_with('.')) host.remove_suffix(1);
  rule.pattern = host;
  if (lower.starts_with(kPrefix) && is_host_pattern(host)) return {};
  const std::string meant = parse_address(host).host;
  return malformed_rule(rule, "does not name a domain",
                        is_host_pattern(meant) && has(meant, '.')
                            ? concat("did you mean `WebFetch(domain:", meant, ")`?")
                            : "write it as `WebFetch(domain:example.com)`");
}

Status parse_effect(Rule& rule, std::string_view specifier) {
  using effects::names_of;
  std::vector<std::string_view> names;
  for (const auto list : {names_of<effects::Kind>(), names_of<effects::Harm>(), names_of<effects::Action>()})
    for (const std::string_view name : list)
      if (!name.empty()) add_once(names, name);
  rule.pattern = to_lower(specifier);
  std::ranges::replace(rule.pattern, '_', '-');
  if (has(names, rule.pattern)) return {};
  return malformed_rule(rule, "names no effect", suggest(specifier, names));
}

Result<std::optional<Rule>> parse_other_tool(Rule rule, std::string_view name, bool has_specifier,
                                             const RuleContext& context) {
  const bool is_known = has(kOtherAgentTools, name) || name.starts_with("mcp__");
  const auto likely = is_known ? std::nullopt : likely_spelling(name, kRuleNames);
  const std::string_view rest = trim(rule.text).substr(name.size());
  if (likely)
    return malformed_rule(rule, "names no tool",
                          concat("did you mean ", quoted_excerpt(concat(*likely, rest)), '?'));
  if (!has_specifier && !has(name, ' ') && (is_known || context.is_claude_file)) {
    rule.kind = Rule::Kind::tool;
    rule.pattern = name;
    return std::optional{std::move(rule)};
  }
  if (context.is_claude_file && !has(name, ' ')) return std::optional<Rule>{};
  return malformed_rule(rule, "is not one that gatesh applies",
                        has_specifier
                            ? "use Bash(…), Read(…), Edit(…), WebFetch(domain:…) or Effect(…)"
                            : concat("did you mean ", quoted_excerpt(concat("Bash(", name, ')')), '?'));
}

Result<std::optional<Rule>> parse_any_rule(std::string_view text, const RuleContext& context) {
  Rule rule{.text = std::string{text}};
  text = trim(text);
  const size_t opening = text.find('(');
  const bool has_specifier = opening != std::string_view::npos;
  if (text.starts_with("//") || text.starts_with('#'))
    return malformed_rule(rule, "is a comment", "take it out of the list");
  if (has_specifier && has(text, ')') && !text.ends_with(')'))
    return malformed_rule(rule, "goes on after its closing parenthesis", "put the whole pattern inside");
  if (has_specifier != text.ends_with(')') || has(text, '\0'))
    return malformed_rule(rule, "has unbalanced parentheses",
                          "write Tool(pattern), in quotes if it holds a comma or `#`");
  const std::string_view name = trim(text.substr(0, opening));
  const std::string_view specifier =
      has_specifier ? trim(text.substr(opening + 1, text.size() - opening - 2)) : "";
  if (runs_into_another_rule(specifier))
    return malformed_rule(rule, "is several rules in one", "make each an entry of the list");
  const bool is_whole_tool = is_one_of(specifier, {"", "*"});
  const std::string tool = to_lower(name);

  if (tool == "bash") {
    rule.pattern = is_whole_tool ? "*" : command_pattern(specifier);
    if (context.restricts) TRY(expect_plain_command(rule));
  } else if (is_one_of(tool, {"read", "edit", "write"}) ||
             (!is_whole_tool && is_one_of(tool, {"multiedit", "notebookedit"}))) {
    if (specifier.starts_with('!') && !context.is_claude_file)
      return malformed_rule(rule, "is an exception", "list the paths that the rule is for");
    rule.kind = tool == "read" ? Rule::Kind::read : Rule::Kind::edit;
    rule.pattern = is_whole_tool ? "*" : specifier;
    if (is_whole_tool)
      rule.paths.emplace_back("/", "");
    else
      add_paths(rule, specifier.substr(specifier.starts_with('!') ? 1 : 0), context);
  } else if (tool == "webfetch") {
    // With no domain it is about the agent's own tool, and says nothing of a command's connections.
    if (is_whole_tool) return parse_other_tool(std::move(rule), "WebFetch", false, context);
    rule.kind = Rule::Kind::web_fetch;
    TRY(parse_domain(rule, specifier));
  } else if (tool == "effect") {
    rule.kind = Rule::Kind::effect;
    TRY(parse_effect(rule, specifier));
  } else {
    return parse_other_tool(std::move(rule), name, !is_whole_tool, context);
  }
  return std::optional{std::move(rule)};
}

}  // namespace

bool is_host_pattern(std::string_view host) {
  if (host == "*") return true;
  if (host.starts_with("*.")) host.remove_prefix(2);
  const auto is_allowed = [](unsigned char c) {
    return std::islower(c) || std::isdigit(c) || c == '-' || c == '_' || c == '.';
  };
  if (host.empty() || host.size() > 253 || !std::ranges::all_of(host, is_allowed) || host.starts_with('.') ||
      host.ends_with('.') || contains(host, ".."))
    return false;
  // All digits is an address, which has four parts below 256.
  const auto parts = split(host, '.');
  return host.find_first_not_of("0123456789.") != std::string_view::npos ||
         (parts.size() == 4 && std::ranges::all_of(parts, [](std::string_view part) {
            return part.size() < 3 || (part.size() == 3 && part <= "255");
          }));
}

Result<std::optional<Rule>> parse_rule(std::string_view text, const RuleContext& context) {
  TRY_ASSIGN(std::optional<Rule> rule, parse_any_rule(text, context));
  if (!rule || !context.is_claude_file) return rule;
  if (const auto flaw = find_idleness(*rule, context))
    return malformed_rule(*rule, flaw->problem, std::string{flaw->remedy});
  if (context.restricts) set_claude_meaning(*rule, context);
  return rule;
}

bool is_broad(const Rule& rule, std::span<const ToolFacts> own) {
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
    if (!tool_facts(file_name(word), own).is(Trait::runs_operand)) return false;
    has_program = true;
  }
  return false;
}

std::optional<Rule> parse_allow_rule(std::string_view text, const Walls& walls) {
  return parse_rule(text, {.restricts = false,
                           .home = walls.home,
                           .workspace = walls.workspace,
                           .source_folder = walls.workspace})
      .value_or({});
}

}  // namespace gatesh::rules
