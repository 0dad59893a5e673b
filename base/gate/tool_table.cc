#include "base/gate/tool_table.h"

#include <charconv>

#include "base/settings_file.h"

namespace gatesh::tools {
namespace {

using effects::Action;
using effects::Harm;
using effects::Place;

constexpr std::string_view kRoleKeys[] = {
    "lists", "reads",  "shows",  "creates", "appends",  "edits", "writes", "deletes", "uploads",
    "sends", "url",    "method", "sql",     "sql_file", "code",  "script", "task",    "runs",
    "shell", "folder", "makes",  "unmakes", "target",   "scope", "where"};
static_assert(std::size(kRoleKeys) == static_cast<size_t>(Role::where) + 1);

constexpr std::string_view kSharedKeys[] = {"values",    "does",   "safer",    "read_only",   "dry_run",
                                            "recursive", "output", "place",    "inside",      "wrapper",
                                            "language",  "hosts",  "registry", "credentials", "incidental"};

Status check_keys(const Setting& section, std::initializer_list<std::string_view> own_keys) {
  std::vector<std::string_view> keys{own_keys};
  keys.insert(keys.end(), std::begin(kSharedKeys), std::end(kSharedKeys));
  keys.insert(keys.end(), std::begin(kRoleKeys), std::end(kRoleKeys));
  TRY_ASSIGN(const auto entries, section.entries());
  for (const Setting& entry : entries)
    if (std::ranges::none_of(keys, [&](std::string_view key) { return &section[key] == &entry; }))
      return entry.error(concat("unknown key `", entry.key, "`"), suggest(entry.key, keys));
  return {};
}

bool parse_position(std::string_view text, int& position) {
  if (text == "last") text = "-1";
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), position);
  return problem == std::errc{} && end == text.data() + text.size() && position != 0;
}

bool parse_range(std::string_view text, Selector& selector) {
  if (text == "all") return true;
  const size_t dots = text.find("..");
  if (dots == std::string_view::npos)
    return parse_position(text, selector.first) && parse_position(text, selector.last);
  return (dots == 0 || parse_position(text.substr(0, dots), selector.first)) &&
         (dots + 2 == text.size() || parse_position(text.substr(dots + 2), selector.last));
}

bool is_flag_list(std::string_view text) {
  return std::ranges::all_of(split(text, '|'), [](std::string_view flag) {
    return flag.size() > 1 && (flag[0] == '-' || flag[0] == '+') && !contains(flag, " ") &&
           !contains(flag, "=");
  });
}

Result<Selector> parse_selector(const Setting& item, std::string_view text) {
  using From = Selector::From;
  Selector selector;
  if (text.starts_with("else ")) {
    selector.fallback = true;
    text = trim(text.substr(5));
  }
  if (text.starts_with('=')) {
    selector.from = From::literal;
    selector.name = text.substr(1);
    return selector;
  }
  const Error malformed = item.error(concat("`", text, "` is not a selector"),
                                     "write one like `1`, `2..`, `-o|--output`, `$NAME` or `-d after @`");
  const auto words = split(text, ' ');
  if (words.size() % 2 == 0) return malformed;
  if (words[0] == "stdin") {
    selector.from = From::input;
  } else if (words[0] == "--") {
    selector.from = From::after_dashes;
  } else if (words[0] == "kube-context") {
    selector.from = From::kube_context;
  } else if (words[0].starts_with(".env:")) {
    selector.from = From::dotenv;
    selector.name = words[0].substr(5);
  } else if (words[0].starts_with('$')) {
    selector.from = From::variable;
    selector.name = words[0].substr(1);
  } else if (is_flag_list(words[0])) {
    selector.from = From::flag;
    selector.name = words[0];
  } else if (!parse_range(words[0], selector)) {
    return malformed;
  }
  for (size_t i = 1; i < words.size(); i += 2) {
    if (!is_one_of(words[i], {"after", "like"})) return malformed;
    (words[i] == "after" ? selector.after : selector.like) = words[i + 1];
  }
  selector.like = to_lower(selector.like);
  return selector;
}

Result<Condition> parse_condition(const Setting& item, std::string_view text) {
  using Test = Condition::Test;
  if (text == "@test") return Condition{.test = Test::test_place};
  if (text == "@foreign") return Condition{.test = Test::foreign};
  if (text == "@reads") return Condition{.test = Test::only_reads};
  if (text == "@listed") return Condition{.test = Test::listed};
  if (text.starts_with('@')) {
    const auto place = effects::from_name<Place>(text.substr(1));
    if (!place)
      return item.error(concat("unknown place `", text, "`"), "use @local, @test, @remote or @production");
    return Condition{.test = Test::place, .place = *place};
  }
  if (text.starts_with("word "))
    return Condition{.test = Test::any_word, .selector = {.like = to_lower(trim(text.substr(5)))}};
  const size_t equals = text.find('=');
  const bool has_value = equals != std::string_view::npos && equals > 0 && equals < text.find(' ');
  TRY_ASSIGN(Selector selector, parse_selector(item, has_value ? text.substr(0, equals) : text));
  if (has_value) selector.like = to_lower(text.substr(equals + 1));
  const bool bare_flag =
      selector.from == Selector::From::flag && selector.like.empty() && selector.after.empty();
  return Condition{.test = bare_flag ? Test::flag : Test::word, .selector = std::move(selector)};
}

void add_values(VerbRule& rule, std::string_view flags) {
  if (!rule.values.empty()) rule.values += '|';
  rule.values += flags;
}

Status read_conditions(const Setting& setting, std::vector<Condition>& conditions, VerbRule& rule) {
  TRY_ASSIGN(const auto items, setting.list());
  for (const Setting& item : items) {
    TRY_ASSIGN(const std::string text, item.text());
    TRY_ASSIGN(Condition condition, parse_condition(item, text));
    // A dry-run flag's value is optional, so it never takes the next word.
    if (condition.test == Condition::Test::word && condition.selector.from == Selector::From::flag &&
        &conditions != &rule.dry_run)
      add_values(rule, condition.selector.name);
    conditions.push_back(std::move(condition));
  }
  return {};
}

Status read_bindings(const Setting& section, VerbRule& rule) {
  for (size_t role = 0; role < std::size(kRoleKeys); ++role) {
    TRY_ASSIGN(const auto items, section[kRoleKeys[role]].list());
    for (const Setting& item : items) {
      TRY_ASSIGN(const std::string text, item.text());
      TRY_ASSIGN(Selector selector, parse_selector(item, text));
      if (selector.from == Selector::From::flag) add_values(rule, selector.name);
      rule.bindings.push_back({static_cast<Role>(role), std::move(selector)});
    }
  }
  return {};
}

template <typename Word>
Result<Word> read_word(const Setting& setting, std::string_view text, std::string_view what) {
  if (const auto word = effects::from_name<Word>(text)) return *word;
  return setting.error(concat("unknown ", what, " `", text, "`"), suggest(text, effects::names_of<Word>()));
}

Status read_does(const Setting& setting, VerbRule& rule) {
  TRY_ASSIGN(const std::string text, setting.text());
  const auto words = split(text, ' ');
  if (words.empty()) return {};
  if (words.size() > 2) return setting.error("`does` has too many words", "write `HARM ACTION` or `ACTION`");
  if (words.size() == 2) {
    TRY_ASSIGN(rule.harm, read_word<Harm>(setting, words[0], "harm"));
  }
  TRY_ASSIGN(rule.action, read_word<Action>(setting, words.back(), "action"));
  return {};
}

Status read_place(const Setting& setting, std::optional<Place>& place) {
  if (!setting) return {};
  TRY_ASSIGN(const std::string text, setting.text());
  TRY_ASSIGN(place, read_word<Place>(setting, text, "place"));
  return {};
}

Status read_rule(const Setting& section, VerbRule& rule) {
  TRY_ASSIGN(const Strings verbs, section["verb"].texts());
  for (const std::string& verb : verbs) {
    const auto words = split(verb, ' ');
    rule.verbs.emplace_back(words.begin(), words.end());
  }
  TRY_ASSIGN(const Strings values, section["values"].texts());
  for (const std::string& flags : values) {
    if (!is_flag_list(flags))
      return section["values"].error(concat("`", flags, "` is not a flag"), "write `-o|--output`");
    add_values(rule, flags);
  }
  TRY_ASSIGN(const Strings incidental, section["incidental"].texts());
  rule.incidental = join(incidental, "|");
  TRY(read_conditions(section["if"], rule.when, rule));
  TRY(read_conditions(section["unless"], rule.unless, rule));
  TRY(read_conditions(section["dry_run"], rule.dry_run, rule));
  TRY(read_bindings(section, rule));
  TRY(read_does(section["does"], rule));
  TRY(read_place(section["place"], rule.place));
  TRY(read_place(section["inside"], rule.inside));
  if (const Setting& output = section["output"]) {
    TRY_ASSIGN(const size_t index, output.choice({"input", "lines", "summary", "names", "decoded", "download",
                                                  "environment", "processes", "verbatim"}));
    rule.output = static_cast<Output>(index);
  }
  TRY_ASSIGN(rule.safer, section["safer"].text());
  TRY_ASSIGN(rule.language, section["language"].text());
  TRY_ASSIGN(rule.read_only, section["read_only"].boolean());
  TRY_ASSIGN(rule.wrapper, section["wrapper"].boolean());
  TRY_ASSIGN(rule.recursive, section["recursive"].boolean());
  TRY_ASSIGN(rule.also, section["also"].boolean());
  TRY_ASSIGN(rule.hosts, section["hosts"].texts());
  TRY_ASSIGN(rule.credentials, section["credentials"].texts());
  TRY_ASSIGN(rule.registry, section["registry"].text());
  if (contains(rule.registry, "."))
    return section["registry"].error("`registry` names a host", "give its kind, such as `npm`");
  return {};
}

Status read_document(std::string_view yaml, const std::string& file, std::vector<Table>& tables) {
  TRY_ASSIGN(const Setting root, parse_yaml_settings(yaml, file));
  if (!root) return {};
  TRY(check_keys(root, {"name", "single_dash", "ignore_case", "attached", "extends", "traits", "rules"}));
  Table table;
  TRY_ASSIGN(table.names, root["name"].texts());
  if (table.names.empty()) return root.error("the table has no `name`", "give the program's file name");
  TRY_ASSIGN(table.single_dash, root["single_dash"].boolean());
  TRY_ASSIGN(table.ignore_case, root["ignore_case"].boolean());
  TRY_ASSIGN(table.attached, root["attached"].text());
  TRY_ASSIGN(table.extends, root["extends"].text());
  TRY(read_rule(root, table.common));
  TRY_ASSIGN(const auto rules, root["rules"].list());
  for (const Setting& rule : rules) {
    TRY(check_keys(rule, {"verb", "if", "unless", "also"}));
    TRY(read_rule(rule, table.rules.emplace_back()));
  }
  TRY_ASSIGN(table.facts, read_tool_facts(root));
  tables.push_back(std::move(table));
  return {};
}

}  // namespace

bool matches(std::string_view pattern, std::string_view word) {
  for (size_t start = 0; start < pattern.size();) {
    const size_t end = std::min(pattern.find('|', start), pattern.size());
    if (matches_wildcard(pattern.substr(start, end - start), word)) return true;
    start = end + 1;
  }
  return false;
}

Result<std::vector<Table>> load_tables(std::string_view yaml, std::string_view file) {
  std::vector<Table> tables;
  for (const std::string_view document : yaml_documents(yaml)) {
    if (!read_document(document, std::string{file}, tables)) {
      // Again below blank lines, so that the message counts lines from the top of the file.
      const auto lines_above =
          static_cast<size_t>(std::ranges::count(yaml.substr(0, document.data() - yaml.data()), '\n'));
      TRY(read_document(concat(std::string(lines_above, '\n'), document), std::string{file}, tables));
    }
  }
  return tables;
}

}  // namespace gatesh::tools
