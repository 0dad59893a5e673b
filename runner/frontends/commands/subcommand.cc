#include "runner/frontends/commands/subcommand.h"

#include <getopt.h>

#include "runner/frontends/shell/invocation.h"

namespace gatesh {
namespace {

// What getopt_long() returns for an operand, and for the first option that has no letter.
constexpr int kOperandCode = 1;
constexpr int kFirstOptionCode = 256;

Error misuse(const Subcommand& command, std::string cause) {
  return {.cause = std::move(cause), .remedy = concat("see gatesh ", command.name, " --help")};
}

Error unknown_option(const Subcommand& command, std::string_view word) {
  Error error = misuse(command, concat(quoted_excerpt(word), " is not an option of gatesh ", command.name));
  std::vector<std::string_view> names;
  for (const Option& known : command.options) names.emplace_back(known.name);
  if (const auto likely = likely_spelling(word, names))
    error.remedy = concat("did you mean `--", *likely, "`?");
  return error;
}

}  // namespace

bool Arguments::has(std::string_view name) const {
  return std::ranges::any_of(options, [name](const auto& option) { return option.first == name; });
}

std::string Arguments::value(std::string_view name, std::string_view fallback) const {
  for (const auto& [given, text] : options)
    if (given == name) fallback = text;
  return std::string{fallback};
}

Setting Arguments::setting(std::string_view name, std::string_view fallback) const {
  return {.shape = Setting::Shape::text, .key = concat("--", name), .value = value(name, fallback)};
}

WorkspaceChoice Arguments::workspace() const {
  return {value("workspace"), value("conversation", clients_conversation(Environment::of_this_process()))};
}

Status Arguments::expect_at_most_one(std::initializer_list<std::string_view> names) const {
  Strings given;
  for (const std::string_view name : names)
    if (has(name)) given.push_back(concat("--", name));
  if (given.size() < 2) return {};
  return Error{.cause = join(given, " and ") + " do not go together", .remedy = "choose one"};
}

Result<Arguments> parse_arguments(const Subcommand& command, const Strings& words) {
  Arguments arguments;
  if (command.reads_own_words) {
    arguments.operands = words;
    if (!words.empty() && words.front() == "--help") arguments.options.emplace_back("help", "");
    return arguments;
  }
  std::vector<option> table{{"help", no_argument, nullptr, 'h'}};
  // The dash lets options follow operands, even under POSIXLY_CORRECT. The colon silences getopt.
  std::string letters = "-:h";
  for (const Option& known : command.options) {
    const int code = known.letter ? known.letter : kFirstOptionCode + static_cast<int>(table.size());
    table.push_back({known.name, known.value.empty() ? no_argument : required_argument, nullptr, code});
    if (known.letter) letters += concat(known.letter, known.value.empty() ? "" : ":");
  }
  table.push_back({});

  std::vector<char*> pointers{const_cast<char*>("gatesh")};
  for (const std::string& word : words) pointers.push_back(const_cast<char*>(word.c_str()));
  const auto count = static_cast<int>(pointers.size());
  optind = 0;
  for (int code = 0;
       (code = ::getopt_long(count, pointers.data(), letters.c_str(), table.data(), nullptr)) != -1;) {
    if (code == kOperandCode) {
      arguments.operands.emplace_back(optarg);
      continue;
    }
    const bool is_mistake = code == '?' || code == ':';
    if (is_mistake && optopt == 0) return unknown_option(command, variable_name(pointers[optind - 1]));
    const auto found = std::ranges::find(table, is_mistake ? optopt : code, &option::val);
    if (found == table.end()) return unknown_option(command, concat('-', static_cast<char>(optopt)));
    if (code == '?') return misuse(command, concat("--", found->name, " takes no value"));
    // An unset variable in a script must not come to mean the default.
    if (code == ':' || (optarg && !*optarg && found->name != std::string_view{kConversationOption.name}))
      return misuse(command, concat("--", found->name, " needs a value"));
    arguments.options.emplace_back(found->name, optarg ? optarg : "");
  }
  arguments.operands.insert(arguments.operands.end(), pointers.begin() + optind, pointers.end());
  if (arguments.operands.size() > command.most_operands && !arguments.has("help"))
    return misuse(command, "unexpected word " + quoted_excerpt(arguments.operands[command.most_operands]));
  return arguments;
}

std::string options_help(std::span<const Option> options) {
  constexpr size_t kOptionColumns = 20;
  std::string text = options.empty() ? "" : "\nOptions:\n";
  for (const Option& known : options) {
    std::string spelled = concat(known.letter ? concat('-', known.letter, ", --") : "--", known.name,
                                 known.value.empty() ? "" : " ", known.value, "  ");
    spelled.resize(std::max(spelled.size(), kOptionColumns), ' ');
    text += concat("  ", spelled, known.summary, '\n');
  }
  return text;
}

std::string help_text(const Subcommand& command) {
  return concat("Usage: ", trim(concat("gatesh ", command.name, ' ', command.usage)), "\n  ", command.summary,
                '\n', options_help(command.options));
}

Result<Places> find_places(const Arguments& arguments) {
  return find_places(Environment::of_this_process(), arguments.workspace());
}

Result<size_t> choose_word(std::string_view what, std::string_view given,
                           std::initializer_list<std::string_view> words) {
  auto index = Setting{.shape = Setting::Shape::text, .value = std::string{given}}.choice(words);
  if (index) return index;
  return Error{.cause = given.empty() ? concat("no ", what, " is named")
                                      : concat("there is no ", what, ' ', quoted_excerpt(given)),
               .remedy = index.error().remedy};
}

}  // namespace gatesh
