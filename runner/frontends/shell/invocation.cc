#include "runner/frontends/shell/invocation.h"

#include "runner/settings/sections.h"

namespace gatesh {
namespace {

constexpr std::string_view kOwnOptions[] = {"--profile",   "--mode",    "--intent",  "--conversation",
                                            "--workspace", "--add-dir", "--timeout", "--ask"};

Error usage_error(std::string cause) {
  return Error{.cause = std::move(cause), .remedy = "see gatesh --help"};
}

class InvocationParser {
 public:
  explicit InvocationParser(const Strings& words) : words_{words} {}

  Result<ShellInvocation> parse() && {
    while (next_ < words_.size()) {
      const std::string& word = words_[next_];
      if (!word.starts_with('-') && !word.starts_with('+')) break;
      ++next_;
      if (word == "-" || word == "--") break;
      TRY(word.starts_with("--") ? read_long_option(word) : read_letters(word));
    }
    // bash takes its long options only before the short ones.
    invocation_.flags.insert(invocation_.flags.begin(), long_flags_.begin(), long_flags_.end());
    invocation_.operands.assign(words_.begin() + static_cast<long>(next_), words_.end());
    if (has_text_ && invocation_.operands.empty()) return usage_error("-c needs a command");
    // bash would take it for the command's name, and the command would run without it.
    if (const std::string_view name =
            has_text_ && invocation_.operands.size() > 1 ? variable_name(invocation_.operands[1]) : "";
        has(kOwnOptions, name) || name == "--json")
      return Error{.cause = concat(name, " comes after the command"), .remedy = "put it before -c"};
    if (has_text_)
      invocation_.source = ShellInvocation::Source::text;
    else if (!reads_input_ && !invocation_.operands.empty())
      invocation_.source = ShellInvocation::Source::file;
    return std::move(invocation_);
  }

 private:
  Result<std::string> take_value(std::string_view option) {
    if (const size_t equals = option.find('='); equals != std::string_view::npos)
      return std::string{option.substr(equals + 1)};
    if (next_ == words_.size()) return usage_error(concat(option, " needs a value"));
    return words_[next_++];
  }

  Status read_long_option(const std::string& word) {
    const std::string_view name = variable_name(word);
    if (is_one_of(word, {"--login", "--noprofile", "--norc", "--noediting", "--posix", "--restricted",
                         "--verbose"})) {
      long_flags_.push_back(word);
    } else if (word == "--json") {
      invocation_.wants_json = true;
    } else if (word == "--help") {
      invocation_.wants_help = true;
    } else if (word == "--version") {
      invocation_.wants_version = true;
    } else if (has(kOwnOptions, name) || is_one_of(name, {"--rcfile", "--init-file"})) {
      TRY_ASSIGN(std::string value, take_value(word));
      // An unset variable in a script must not come to mean the default.
      if (value.empty() && is_one_of(name, {"--profile", "--mode", "--workspace", "--add-dir"}))
        return usage_error(concat(name, " needs a value"));
      return set_option(name, std::move(value));
    } else {
      Error unknown = usage_error(word + " is not an option");
      if (const auto likely = likely_spelling(name, kOwnOptions))
        unknown.remedy = concat("did you mean `", *likely, "`?");
      return unknown;
    }
    return {};
  }

  Status set_option(std::string_view name, std::string value) {
    if (name == "--profile") {
      invocation_.overrides.profile = std::move(value);
    } else if (name == "--mode") {
      invocation_.overrides.mode = std::move(value);
    } else if (name == "--intent") {
      invocation_.intents.push_back(std::move(value));
    } else if (name == "--conversation") {
      invocation_.workspace.conversation = std::move(value);
    } else if (name == "--workspace") {
      invocation_.workspace.named = std::move(value);
    } else if (name == "--add-dir") {
      invocation_.workspace.added.push_back(std::move(value));
    } else if (name == "--ask") {
      if (value != "tty") return usage_error(concat("--ask takes `tty`, not ", value));
      invocation_.asks_on_terminal = true;
    } else if (name == "--timeout") {
      const auto limit = parse_milliseconds(
          Setting{.shape = Setting::Shape::text, .value = value, .file = std::make_shared<std::string>()});
      if (!limit) return usage_error(concat("--timeout takes a number of seconds, not ", value));
      invocation_.timeout = *limit;
    } else {
      long_flags_.insert(long_flags_.end(), {"--rcfile", value});
      invocation_.start_up_file = std::move(value);
    }
    return {};
  }

  Status read_letters(const std::string& word) {
    invocation_.flags.push_back(word);
    for (const char letter : word.substr(1)) {
      if (!has(std::string_view{"abcefhiklmnoprstuvxBCDEHOPT"}, letter))
        return usage_error(concat(word[0], letter, " is not an option"));
      has_text_ |= letter == 'c';
      reads_input_ |= letter == 's';
      invocation_.is_interactive |= letter == 'i' && word[0] == '-';
      if (letter != 'o' && letter != 'O') continue;
      TRY_ASSIGN(std::string value, take_value(concat(word[0], letter)));
      invocation_.flags.push_back(std::move(value));
    }
    return {};
  }

  const Strings& words_;
  size_t next_ = 0;
  bool has_text_ = false;
  bool reads_input_ = false;
  Strings long_flags_;
  ShellInvocation invocation_;
};

}  // namespace

std::string_view clients_conversation(const Environment& environment) {
  for (const std::string_view name : {"GATESH_CONVERSATION", "CLAUDE_CODE_SESSION_ID", "CODEX_SESSION_ID"})
    if (const std::string_view id = environment.get(name); !id.empty()) return id;
  return {};
}

Result<ShellInvocation> parse_invocation(const Strings& words, const Environment& environment) {
  TRY_ASSIGN(ShellInvocation invocation, InvocationParser{words}.parse());
  if (invocation.workspace.conversation.empty())
    invocation.workspace.conversation = clients_conversation(environment);
  return invocation;
}

}  // namespace gatesh
