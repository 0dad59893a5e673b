// The narrowest allow rules for a block. They hold no here-document or message, and leave no choice of code.
#include <algorithm>

#include "base/environment.h"
#include "base/gate/rule_syntax.h"
#include "base/overloaded.h"
#include "base/paths.h"
#include "base/url.h"
#include "classifier/agent_tools/tool_call.h"
#include "classifier/effects/effects.h"
#include "classifier/judge/answer.h"
#include "classifier/rules/effect_rules.h"

namespace gatesh::judging {
namespace {

using effects::Effect;
using effects::Invocation;

std::string bash_rule(std::string_view pattern) {
  std::string text = "Bash(";
  for (const char c : pattern) text += concat(c == '(' || c == ')' || c == '\\' ? "\\" : "", c);
  return text + ')';
}

// What follows it is said once and never again.
bool introduces_message(std::string_view word, const Invocation& call) {
  if (is_one_of(variable_name(word), {"--message", "--body", "--title", "--notes", "--description"}))
    return true;
  if (is_one_of(call.program, {"gh", "glab"})) return is_one_of(word, {"-b", "-t", "-m"});
  const auto takes_message = [](const std::string& verb) {
    return is_one_of(verb, {"commit", "tag", "merge", "stash", "notes", "describe"});
  };
  return is_one_of(call.program, {"git", "hg", "jj", "svn"}) &&
         std::ranges::any_of(call.normal, takes_message) && word.starts_with('-') &&
         !word.starts_with("--") && has(word, 'm');
}

// Its very words, with a wildcard only in a message's place.
std::string rule_for_call(const Invocation& call, const Walls& walls, const Policy& policy) {
  if (call.words.empty() || call.hijacked) return {};
  const auto is_message = [&call](const std::string& word) { return introduces_message(word, call); };
  const auto needs_quotes = [](const std::string& word) {
    return word.empty() || word.find_first_of(" \t\n'\"\\;&|<>()$`") != std::string::npos;
  };
  // A rule is read as shell text, so only the words as written keep such an argument whole.
  const Strings known{call.words.begin(), std::ranges::find_if(call.words, is_message)};
  const bool has_message = known.size() < call.words.size();
  const Strings plain{known.begin(), std::ranges::find_if(known, needs_quotes)};
  const bool is_quoted = plain.size() < known.size();
  const std::string words = join(is_quoted ? call.written : known, " ");
  if (plain.empty() || (is_quoted && has_message) || words.find_first_of("*$`") != std::string::npos)
    return {};
  const auto widened = rules::parse_allow_rule(bash_rule(join(plain, " ") + " *"), walls);
  if (!widened || rules::is_broad(*widened, policy.tool_facts)) return {};
  return has_message ? widened->text : bash_rule(words);
}

std::string rule_for_path(const Effect& effect, const Walls& walls) {
  if (!rules::is_local_file(effect) || effect.certainty != effects::Certainty::exact ||
      effect.target.find_first_of("*?[\\") != std::string::npos)
    return {};
  const std::string path = is_within(effect.target, walls.workspace)
                               ? concat("./", relative_to(effect.target, walls.workspace))
                               : '/' + effect.target;
  return concat(effect.kind == effects::Kind::read ? "Read(" : "Edit(", path, ')');
}

// Its words then do not say what it does: `sqlite3 shop.db <<END`.
bool is_driven_by_document(const Invocation& call, std::string_view text) {
  const std::string_view rest = text.substr(std::min(call.span.begin, text.size()));
  return contains(rest.substr(0, rest.find_first_of("\n;|&")), "<<") &&
         !is_one_of(call.program, {"git", "gh", "glab"});
}

// For the part of the text that is objected to.
Strings rules_to_try(Span objected_to, std::string_view text, const effects::Analysis& analysis,
                     const Walls& walls, const Policy& policy) {
  const auto is_meant = [objected_to](Span span) {
    return span.begin <= objected_to.end && objected_to.begin <= span.end;
  };
  Strings texts;
  for (const Effect& effect : analysis.effects)
    if (effect.redirection && is_meant(effect.span)) texts.push_back(rule_for_path(effect, walls));
  for (const Invocation& call : analysis.invocations)
    if (call.in_text && !call.is_builtin && is_meant(call.span) &&
        (!call.is_wrapper || !call.script.empty()) && !is_driven_by_document(call, text))
      texts.push_back(rule_for_call(call, walls, policy));
  return texts;
}

std::string narrowest_rule(const agent_tools::ToolCall& call, const Situation& situation) {
  if (!call.server.empty()) return call.tool;
  if (!call.url.empty()) return concat("WebFetch(domain:", parse_address(call.url).host, ')');
  if (call.files.size() != 1) return "";
  const std::string path = agent_tools::resolve(call.files[0].path, situation);
  if (path.find_first_of("*?[\\") != std::string::npos) return "";
  return concat(call.files[0].changes() ? "Edit(/" : "Read(/", path, ')');
}

}  // namespace

Strings answer(const query::SuggestRules& wanted, const Situation& situation, const Policy& policy) {
  const auto rules_for = [&](std::string_view text, const effects::Analysis& analysis) {
    return rules_to_try(wanted.objected_to, text, analysis, situation.walls, policy);
  };
  return std::visit(
      Overloaded{[&](const query::ShellText& shell) {
                   return rules_for(shell.text, effects::analyze(shell.text, situation, policy.tables));
                 },
                 [&](const ProgramStart& start) {
                   return rules_for("", effects::analyze_argv(start.words, situation, policy.tables));
                 },
                 [&](const agent_tools::ToolCall& call) { return Strings{narrowest_rule(call, situation)}; },
                 [](const query::FileWrite&) { return Strings{}; }},
      wanted.subject);
}

}  // namespace gatesh::judging
