#include "classifier/effects/expand.h"

#include <charconv>

#include "base/paths.h"

namespace gatesh::effects {
namespace {

using shell::Part;

bool is_name_letter(char letter) {
  return std::isalnum(static_cast<unsigned char>(letter)) != 0 || letter == '_';
}

// Builds the fields of one word, each as text and as a pattern.
class Fields {
 public:
  struct Field {
    Value value;
    std::string pattern;
    bool counts = false;  // even if empty
    bool may_glob = false;
  };

  Fields(Walker& walker, State& state, bool splits, bool keeps_pattern)
      : walker_{walker}, state_{state}, splits_{splits}, keeps_pattern_{keeps_pattern} {}

  void add_parts(std::span<const Part> parts) {
    for (const Part& part : parts) {
      if (part.kind == Part::Kind::literal)
        add_literal(part.text, part.quoted, &part == parts.data(), &part == &parts.back());
      else
        add_expansion(part);
    }
  }

  void add_literal(std::string_view text, bool quoted, bool starts_word, bool ends_word) {
    if (!quoted && starts_word && contains(text, "~")) text = add_tilde(text, ends_word);
    const Value& gaps = walker_.context.gaps;
    add(!gaps.known && contains(text, kGap) ? gaps.with_text(text) : Value::of(text), quoted);
  }

  void add_expansion(const Part& part) {
    if (part.kind != Part::Kind::parameter) return add_split(substitute(part), part.quoted);
    const shell::Parameter& parameter = *part.parameter;
    const bool joins =
        parameter.name == "*" || (parameter.subscript && shell::literal_text(*parameter.subscript) == "*");
    Values items = expand_parameter(walker_, state_, parameter);
    if (items.size() > 1 && (!splits_ || (joins && part.quoted))) items = {join_values(items)};
    for (const Value& item : items) {
      if (&item != items.data()) fields.emplace_back();
      add_split(item, part.quoted);
    }
  }

  std::vector<Field> fields = std::vector<Field>(1);

 private:
  void add(const Value& value, bool quoted) {
    Field& field = fields.back();
    walker_.spend(0, value.text.size() + value.marks.size());
    field.value.append(value);
    field.counts |= quoted || !value.empty();
    if (!keeps_pattern_) return;
    field.pattern += quoted ? escape_glob(value.text) : value.text;
    field.may_glob |= !quoted;
  }

  void add_split(const Value& value, bool quoted) {
    if (quoted || !splits_) return add(value, quoted);
    const Variable* own_separators = state_.variables.find("IFS");
    const bool is_set = own_separators != nullptr && !own_separators->items.empty();
    if (is_set && !own_separators->items[0].known) return add(either(value, Value::unknown()), false);
    const std::string separators = is_set ? own_separators->items[0].text : " \t\n";
    if (value.text.find_first_of(separators) == std::string::npos) return add(value, false);
    if (contains(separators, value.text.substr(0, 1))) fields.emplace_back();
    const Values pieces = split_value(value, separators);
    for (const Value& piece : pieces) {
      if (&piece != pieces.data()) fields.emplace_back();
      add(piece, false);
    }
    if (contains(separators, value.text.substr(value.text.size() - 1))) fields.emplace_back();
  }

  // Adds a leading `~`, or one after `name=`, and returns the rest.
  std::string_view add_tilde(std::string_view text, bool ends_word) {
    const size_t tilde = text.find('~');
    if (tilde > 0 && (tilde < 2 || text[tilde - 1] != '=' ||
                      !std::ranges::all_of(text.substr(0, tilde - 1), is_name_letter)))
      return text;
    const size_t end = std::min(text.find('/', tilde), text.size());
    if (end == text.size() && !ends_word) return text;
    const std::string_view user = text.substr(tilde + 1, end - tilde - 1);
    const std::string& home = walker_.situation.walls.home;
    Value folder = Value::of(user == file_name(home) ? home
                             : user == "root"        ? "/root"
                                                     : concat("/home/", user));
    if (is_one_of(user, {"", "+", "-"})) {
      const Values items = walker_.variable(state_, user.empty()  ? "HOME"
                                                    : user == "+" ? "PWD"
                                                                  : "OLDPWD")
                               .items;
      folder = items.empty() ? Value::of(home) : items[0];
    }
    add(Value::of(text.substr(0, tilde)), true);
    add(folder, true);
    return text.substr(end);
  }

  Value substitute(const Part& part) {
    switch (part.kind) {
      case Part::Kind::arithmetic: return expand_arithmetic(walker_, state_, part.words.front());
      case Part::Kind::process_in: return open_descriptor(walker_.capture(part.commands, state_));
      case Part::Kind::process_out: {
        // It gets what the command writes to it, which for `tee` is what the command reads.
        Value input = either(state_.input, Value::unknown());
        std::swap(input, state_.input);
        state_.output.append(walker_.capture(part.commands, state_));
        std::swap(input, state_.input);
        walker_.open_channels.push_back({.list = &part.commands});
        return open_descriptor(Value{});
      }
      case Part::Kind::array: {
        Values items;
        for (const shell::Word& word : part.words) expand_word(walker_, state_, word, items);
        return join_values(items);
      }
      case Part::Kind::unparsed:
        walker_.emit({.kind = Kind::run,
                      .action = Action::run,
                      .access = Access::unseen,
                      .target = part.text,
                      .certainty = Certainty::unknown});
        return either(walker_.capture(part.commands, state_), Value::unknown());
      default: break;
    }
    Value output = walker_.capture(part.commands, state_).resolved();
    while (output.text.ends_with('\n')) output.text.pop_back();
    return output;
  }

  // bash counts down from 63 for process substitutions; any unused number serves here.
  Value open_descriptor(Value data) {
    const std::string number = std::to_string(63 + state_.descriptors.size());
    state_.descriptors.edit(number) = std::move(data);
    return Value::of("/dev/fd/" + number);
  }

  Walker& walker_;
  State& state_;
  bool splits_;
  bool keeps_pattern_;
};

bool has_live(const shell::Word& word, std::string_view letters) {
  return std::ranges::any_of(word.parts, [letters](const Part& part) {
    return !part.quoted && part.kind == Part::Kind::literal &&
           part.text.find_first_of(letters) != std::string::npos;
  });
}

// The word as text for brace expansion: quoted letters are escaped, and each expansion is `$index;`.
std::string brace_template(const shell::Word& word) {
  std::string text;
  for (const Part& part : word.parts) {
    if (part.kind != Part::Kind::literal || part.quoted) {
      text += concat("$", &part - word.parts.data(), ";");
      continue;
    }
    for (const char letter : part.text)
      text += letter == '$' || letter == '\\' ? concat('\\', letter) : concat(letter);
  }
  return text;
}

void add_from_template(Fields& fields, const shell::Word& word, std::string_view text) {
  for (size_t i = 0; i < text.size(); ++i) {
    const size_t start = i;
    if (text[i] == '\\') {
      fields.add_literal(text.substr(++i, 1), true, false, false);
    } else if (text[i] == '$') {
      size_t index = 0;
      i = std::from_chars(text.data() + i + 1, text.data() + text.size(), index).ptr - text.data();
      fields.add_parts(std::span{word.parts}.subspan(index, 1));
    } else {
      i = std::min(text.find_first_of("\\$", i), text.size()) - 1;
      fields.add_literal(text.substr(start, i + 1 - start), false, start == 0, i + 1 == text.size());
    }
  }
}

void keep_source_text(const Walker& walker, const shell::Word& word, Value& value) {
  const bool worth_keeping =
      !value.known || value.from_unset || walker.comes_from(value, Source::Origin::variable);
  value.written = worth_keeping ? walker.source_of(word.span) : "";
}

void finish_fields(Walker& walker, State& state, const shell::Word& word, Fields& fields, Values& words) {
  for (Fields::Field& field : fields.fields) {
    if (!field.counts || !walker.spend(1)) continue;
    keep_source_text(walker, word, field.value);
    if (field.may_glob && has_glob(field.pattern))
      expand_glob(walker, state, field.pattern, field.value, words);
    else
      words.push_back(std::move(field.value));
  }
}

std::optional<long> number_in(Walker& walker, const State& state, std::string_view term) {
  std::string text{trim(term)};
  if (!text.empty() && std::isdigit(static_cast<unsigned char>(text[0])) == 0 &&
      std::ranges::all_of(text, is_name_letter)) {
    const Values items = walker.variable(state, text).items;
    text = items.empty() ? "0" : items[0].text;
  }
  int number = 0;
  const auto [end, problem] = std::from_chars(text.data(), text.data() + text.size(), number);
  if (problem != std::errc{} || end != text.data() + text.size() || (text.size() > 1 && text[0] == '0'))
    return std::nullopt;
  return number;
}

// bash evaluates a variable's value as an expression too, and runs any substitution in its subscripts.
void expand_hidden_substitutions(Walker& walker, State& state, const Value& value) {
  if (contains(value.text, "[")) expand_again(walker, state, value);
}

}  // namespace

void expand_again(Walker& walker, State& state, const Value& value) {
  if (value.text.find_first_of("$`") == std::string::npos) return;
  const Walker::Scope scope{walker};
  if (++walker.context.depth > kMaxDepth) return walker.pass_limit("nesting");
  walker.context.source = value.text;
  walker.context.source_is_command = false;
  (void)expand_whole(walker, state, walker.keep(shell::parse_expansions(value.text)));
}

void expand_if_element(Walker& walker, State& state, const Value& value) {
  const size_t end = value.text.find_first_of("[ \n\"'");
  if (end != 0 && end != std::string::npos && value.text[end] == '[' && is_name_letter(value.text[end - 1]))
    expand_again(walker, state, value);
}

void expand_word(Walker& walker, State& state, const shell::Word& word, Values& words) {
  const bool is_plain = word.parts.size() == 1 && word.parts[0].kind == Part::Kind::literal &&
                        walker.context.gaps.known && !has_live(word, "*?[({~");
  if (is_plain) {
    if (walker.spend(1, word.parts[0].text.size())) words.push_back(Value::of(word.parts[0].text));
    return;
  }
  if (!has_live(word, "{")) {
    Fields fields{walker, state, true, true};
    fields.add_parts(word.parts);
    return finish_fields(walker, state, word, fields, words);
  }
  const std::optional<Strings> variants = expand_braces(brace_template(word));
  if (!variants) {
    Value whole = expand_whole(walker, state, word);
    whole.text = concat(whole.text.substr(0, whole.text.find('{')), kGap);
    whole.known = false;
    keep_source_text(walker, word, whole);
    return words.push_back(std::move(whole));
  }
  for (const std::string& variant : *variants) {
    Fields fields{walker, state, true, true};
    add_from_template(fields, word, variant);
    finish_fields(walker, state, word, fields, words);
  }
}

Value expand_whole(Walker& walker, State& state, const shell::Word& word) {
  Fields fields{walker, state, false, false};
  fields.add_parts(word.parts);
  keep_source_text(walker, word, fields.fields[0].value);
  return std::move(fields.fields[0].value);
}

Value expand_pattern(Walker& walker, State& state, const shell::Word& word) {
  Fields fields{walker, state, false, true};
  fields.add_parts(word.parts);
  return fields.fields[0].value.with_text(fields.fields[0].pattern);
}

Value expand_arithmetic(Walker& walker, State& state, const shell::Word& expression) {
  const Value whole = expand_whole(walker, state, expression);
  const std::string_view text = whole.text;
  expand_hidden_substitutions(walker, state, whole);
  const bool assigns = contains(text, "=") || contains(text, "++") || contains(text, "--");
  for (auto start = text.begin(); (start = std::find_if(start, text.end(), is_name_letter)) != text.end();) {
    const std::string_view name{start, std::find_if_not(start, text.end(), is_name_letter)};
    start += static_cast<std::ptrdiff_t>(name.size());
    if (std::isdigit(static_cast<unsigned char>(name[0])) != 0) continue;
    for (const Value& item : walker.variable(state, name).items)
      expand_hidden_substitutions(walker, state, item);
    if (assigns) walker.assign(state, name, {Value::unknown()});
  }
  const size_t sign = std::min(text.find_first_of("+-", 1), text.size());
  const auto left = number_in(walker, state, text.substr(0, sign));
  const auto right = sign == text.size() ? 0 : number_in(walker, state, text.substr(sign + 1));
  if (assigns || !left || !right) return Value::unknown();
  return Value::of(std::to_string(sign < text.size() && text[sign] == '-' ? *left - *right : *left + *right));
}

}  // namespace gatesh::effects
