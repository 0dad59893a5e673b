#include "classifier/effects/programs/table_match.h"

#include "base/paths.h"
#include "base/url.h"
#include "classifier/effects/destination.h"
#include "classifier/inside/inside.h"

namespace gatesh::effects {
namespace {

using tools::Role;
using From = tools::Selector::From;

const tools::VerbRule& empty_rule() {
  static const tools::VerbRule none;
  return none;
}

// A wrapped command, or a script's own words, start at an operand; from there on nothing is the tool's flag.
size_t first_foreign_operand(const tools::VerbRule& rule) {
  for (const auto& [role, selector] : rule.bindings)
    if ((role == Role::runs || role == Role::shell || role == Role::script) &&
        selector.from == From::operands && selector.first > 0 && !selector.fallback && selector.like.empty())
      return static_cast<size_t>(selector.first);
  return 0;
}

Arguments parse_for(Words words, const tools::Table& table, const tools::VerbRule& rule, size_t verb_size,
                    std::span<const TableMatch> earlier) {
  size_t foreign = std::max(first_foreign_operand(rule), first_foreign_operand(table.common));
  std::string values = concat(table.common.values, "|", rule.values);
  for (const TableMatch& match : earlier) {
    foreign = std::max(foreign, first_foreign_operand(match.rule()));
    values += concat("|", match.rule().values);
  }
  return Arguments{words,
                   {.values = values,
                    .attached = table.attached,
                    .stop_at = foreign > 0 ? verb_size + foreign : SIZE_MAX,
                    .single_dash = table.single_dash}};
}

// What patterns are matched against: an unset or unknown word goes by how it was written.
std::string matchable(const Value& word) {
  const bool by_source = !word.written.empty() && (word.empty() || word.text == kGap);
  std::string text = to_lower(by_source ? word.written : word.text);
  if (by_source) std::erase(text, '"');
  return text;
}

// Whether the second word is a thing's name, as in `describe delete-user`. `status` can be a noun too, so a
// bare verb after it is still a verb. `list`, `logs` and `view` often are nouns, and only a tool's own table
// can tell.
bool starts_with_reading_verb(Words words) {
  return tools::matches("describe|show|get|inspect|read|ls", words[0].text) ||
         (words.size() > 1 && tools::matches("status|tail|wait", words[0].text) && has(words[1].text, '-'));
}

// If the verb `changes` something, `**` does not pass over a reading verb.
std::optional<size_t> match_words(std::span<const tools::Pattern> verb, Words words, bool ignore_case,
                                  bool changes) {
  if (verb.empty()) return 0;
  // `**` stands for a few nouns, so a long list of operands costs nothing.
  constexpr size_t kMaxSkipped = 8;
  if (verb[0] == "**") {
    for (size_t skipped = 0; skipped <= std::min(words.size(), kMaxSkipped); ++skipped) {
      if (skipped > 0 && changes && starts_with_reading_verb(words.subspan(skipped - 1))) break;
      if (const auto rest = match_words(verb.subspan(1), words.subspan(skipped), ignore_case, changes))
        return skipped + *rest;
    }
    return std::nullopt;
  }
  if (words.empty() || !(ignore_case ? tools::matches(verb[0], to_lower(words[0].text))
                                     : tools::matches(verb[0], words[0].text)))
    return std::nullopt;
  const auto rest = match_words(verb.subspan(1), words.subspan(1), ignore_case, changes);
  return rest ? std::optional{*rest + 1} : std::nullopt;
}

Values kube_context(const Call& call, const Arguments& arguments) {
  if (const std::string* chosen = call.state().choices.find(kKubeContext)) return {Value::of(*chosen)};
  Values files = split_value(arguments.value("--kubeconfig") != nullptr ? *arguments.value("--kubeconfig")
                                                                        : call.variable("KUBECONFIG"),
                             ":");
  if (files.empty()) files.push_back(Value::of(join_path(call.walker.situation.walls.home, ".kube/config")));
  constexpr std::string_view kKey = "\ncurrent-context:";
  for (const Value& file : files) {
    const std::string text = "\n" + call.contents_of(file).value_or(Value{}).text;
    const size_t found = text.find(kKey);
    if (found == std::string::npos) continue;
    std::string name{trim(std::string_view{text}.substr(found + kKey.size(),
                                                        text.find('\n', found + 1) - found - kKey.size()))};
    std::erase_if(name, [](char letter) { return letter == '"' || letter == '\''; });
    if (!name.empty()) return {Value::of(name)};
  }
  return names_production(files[0].text) ? Values{Value::of(file_name(files[0].text))} : Values{};
}

// The last value that the folder's .env gives the variable.
Values dotenv_setting(const Call& call, std::string_view name) {
  const std::string text = call.contents_of(Value::of(".env")).value_or(Value{}).text;
  Values found;
  for (std::string_view line : split(text, '\n')) {
    line = trim(line.starts_with("export ") ? line.substr(7) : line);
    const size_t equals = line.find('=');
    if (equals == std::string_view::npos || trim(line.substr(0, equals)) != name) continue;
    const auto words = split_value(Value::of(line.substr(equals + 1)), "\"' \t");
    if (!words.empty() && !contains(words[0].text, "${")) found = {words[0]};
  }
  return found;
}

bool names_test(const Value& word) {
  return tools::matches("test|testing|*_test|*-test|test_*|*_test?*|*/test|*test.*|*_test_*|$test_*|*/tmp/*",
                        matchable(word));
}

}  // namespace

std::optional<size_t> match_verb(const tools::VerbRule& rule, Words positional, bool ignore_case) {
  if (rule.verbs.empty()) return 0;
  const bool changes = rule.harm != Harm::none && rule.harm != Harm::secrets;
  for (const tools::Verb& verb : rule.verbs)
    if (const auto size = match_words(verb, positional, ignore_case, changes)) return size;
  return std::nullopt;
}

TableMatch::TableMatch(Call& call, const tools::Table& table, const tools::VerbRule* rule, size_t verb_size,
                       std::span<const TableMatch> earlier)
    : call_{&call},
      table_{&table},
      rule_{rule != nullptr ? rule : &empty_rule()},
      verb_size_{verb_size},
      arguments_{parse_for(call.arguments, table, *rule_, verb_size, earlier)} {}

Values TableMatch::select_unfiltered(const tools::Selector& selector) const {
  switch (selector.from) {
    case From::flag: return arguments_.values(selector.name);
    case From::literal: return {Value::of(selector.name)};
    case From::kube_context: return kube_context(*call_, arguments_);
    case From::dotenv: return dotenv_setting(*call_, selector.name);
    case From::variable: {
      Value value = call_->variable(selector.name);
      return value.empty() && value.written.empty() ? Values{} : Values{std::move(value)};
    }
    case From::input: {
      // Unknown input from nowhere is the caller's own, which agents leave empty.
      const Value& input = call_->state().input;
      return input.empty() || (input.text == kGap && input.marks.empty()) ? Values{} : Values{input};
    }
    case From::after_dashes: {
      const Words rest = words_from(arguments_.positional, arguments_.dashes);
      return {rest.begin(), rest.end()};
    }
    case From::operands: break;
  }
  const Words all = operands();
  const auto index = [&all](int position) {
    return std::clamp<long>(position > 0 ? position - 1 : std::ssize(all) + position, -1, std::ssize(all));
  };
  const long first = std::max(index(selector.first), 0L);
  const long end = std::min(index(selector.last) + 1, std::ssize(all));
  return first < end ? Values{all.begin() + first, all.begin() + end} : Values{};
}

Values TableMatch::select(const tools::Selector& selector) const {
  Values words = select_unfiltered(selector);
  std::erase_if(words, [&selector](const Value& word) {
    return (!selector.like.empty() && !tools::matches(selector.like, matchable(word))) ||
           !contains(word.text, selector.after);
  });
  if (!selector.after.empty())
    for (Value& word : words) word = word.substr(word.text.find(selector.after) + selector.after.size());
  return words;
}

Values TableMatch::pick(Role role) const {
  Values words;
  for (const tools::VerbRule* rule : {rule_, &table_->common}) {
    for (const tools::Binding& binding : rule->bindings) {
      if (binding.role != role || (binding.selector.fallback && !words.empty())) continue;
      // After a program's name, `all` is everything that follows the verb, flags included.
      const bool passes_on = role == Role::runs && !words.empty() &&
                             binding.selector.from == From::operands && binding.selector.first == 1 &&
                             verb_size_ > 0;
      const Words rest =
          passes_on ? words_from(call_->arguments, arguments_.positions[verb().size() - 1] + 1) : Words{};
      std::ranges::move(passes_on ? Values{rest.begin(), rest.end()} : select(binding.selector),
                        std::back_inserter(words));
    }
  }
  return words;
}

bool TableMatch::has_role(Role role) const {
  const auto is_it = [role](const tools::Binding& binding) { return binding.role == role; };
  return std::ranges::any_of(rule_->bindings, is_it) || std::ranges::any_of(table_->common.bindings, is_it);
}

bool TableMatch::holds(const tools::Condition& condition) const {
  using Test = tools::Condition::Test;
  switch (condition.test) {
    case Test::flag: return arguments_.has(condition.selector.name);
    case Test::word: return !select(condition.selector).empty();
    case Test::any_word:
      return std::ranges::any_of(call_->arguments, [&](const Value& word) {
        return tools::matches(condition.selector.like, matchable(word));
      });
    case Test::listed:
      return std::ranges::any_of(operands(), [this](const Value& word) {
        return call_->walker.comes_from(word, Source::Origin::processes);
      });
    case Test::foreign: {
      const Values named = pick(Role::scope);
      const auto settings =
          call_->contents_of(Value::of(join_path(call_->walker.situation.walls.workspace, ".git/config")));
      return settings && !named.empty() && named[0].known &&
             !contains(to_lower(settings->text), to_lower(named[0].text));
    }
    case Test::only_reads: {
      const Values texts = pick(Role::code);
      return !texts.empty() && std::ranges::all_of(texts, [this](const Value& text) {
        const Value code = text.resolved();
        return code.known && inside::only_reads(setting(&tools::VerbRule::language), code.text);
      });
    }
    case Test::test_place:
      return whereabouts().place <= Place::container && (std::ranges::any_of(pick(Role::where), names_test) ||
                                                         std::ranges::any_of(pick(Role::scope), names_test));
    case Test::place: break;
  }
  return condition.place == Place::local ? whereabouts().place <= Place::container
                                         : whereabouts().place >= condition.place;
}

bool TableMatch::conditions_hold() const {
  const auto is_true = [this](const tools::Condition& condition) { return holds(condition); };
  return std::ranges::all_of(rule_->when, is_true) && std::ranges::none_of(rule_->unless, is_true);
}

bool TableMatch::is_dry_run() const {
  const auto is_true = [this](const tools::Condition& condition) { return holds(condition); };
  return arguments_.has("--help") || std::ranges::any_of(rule_->dry_run, is_true) ||
         std::ranges::any_of(table_->common.dry_run, is_true);
}

const Whereabouts& TableMatch::whereabouts() const {
  if (whereabouts_) return *whereabouts_;
  Whereabouts& where =
      whereabouts_.emplace(Whereabouts{.place = setting(&tools::VerbRule::place).value_or(Place::local)});
  Values given = pick(has_role(Role::where) ? Role::where : Role::url);
  // An unset variable leaves no word behind, but its name still says what was meant.
  for (const std::string& word : call_->invocation.written)
    if (given.empty() && has_role(Role::where) && word.starts_with('$') && names_production(word))
      given.push_back({.written = word});
  if (!given.empty()) {
    where.word = given[0];
    const std::string name = matchable(where.word);
    if (where.word.empty() || where.word.text == kGap) {
      where.host = where.word.shown();
      where.place = names_production(name)                   ? Place::production
                    : tools::matches("*test*|*local*", name) ? Place::local
                                                             : Place::remote;
    } else if (tools::matches("jdbc:h2:mem:*|jdbc:hsqldb:mem:*|jdbc:derby:memory:*|jdbc:sqlite::memory:|"
                              "sqlite::memory:|sqlite://:memory:|sqlite:///:memory:",
                              name)) {
      where.host = ":memory:";
      where.place = Place::local;
    } else {
      const bool is_url = holds_url(name) || contains(name, "@");
      where.host = is_url ? parse_address(name.starts_with("jdbc:") ? name.substr(5) : name).host
                   : contains(name, "=") ? ""
                                         : where.word.text;
      where.place = has_role(Role::where) ? place_of(name) : place_of_host(parse_address(name).host);
      if (!is_url && call_->type_of(where.word) == Disk::Type::file) where.place = Place::local;
      // A rule that says "remote" outright, such as a publish, is not made local by a stage's name.
      if (rule_->place && !is_url) where.place = std::max(where.place, *rule_->place);
      // Nor is a cluster or server called `dev` on this machine.
      if (table_->common.place && tools::matches("dev|development|test|testing", name))
        where.place = std::max(where.place, *table_->common.place);
    }
  }
  where.place = std::max(where.place, call_->walker.context.place);
  const auto is_production = [](const Value& word) { return names_production(word.text); };
  if (where.place == Place::remote && !has_role(Role::url) &&
      std::ranges::any_of(pick(Role::scope), is_production))
    where.place = Place::production;
  return where;
}

}  // namespace gatesh::effects
