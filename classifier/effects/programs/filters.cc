// Programs that print files or rework their input, where flags decide how much of it shows.
#include "base/paths.h"
#include "classifier/effects/inside.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

// For `cut -d= -f1 .env` and the like, which print the names of settings and not their values.
void print_names_only(Call& call, Words files) {
  for (const Value& file : files) call.read(file, Access::list);
  call.print(call.reworked({}));
}

// `^[A-Z_]+=`, `^[^=]*`: a pattern that starts a line and cannot get past its `=`.
bool matches_only_names(std::string_view pattern) {
  constexpr size_t kLongestPlausible = 100;
  if (pattern.size() > kLongestPlausible) return false;
  if (pattern.ends_with('=')) pattern.remove_suffix(1);
  std::string rest{pattern};
  for (size_t open = 0; (open = rest.find("[^")) != std::string::npos;) {
    const size_t length = rest.find(']', open) - open;
    if (!contains(rest.substr(open, length), "=")) return false;
    rest.erase(open, length);
  }
  return pattern.starts_with('^') && rest.find_first_of(".=|") == std::string::npos &&
         !contains(rest, "\\S") && !contains(rest, "[[:");
}

// `s/=.*/=hidden/`, `s/(=).*/\1/`: a substitution that drops all that follows the `=`.
bool hides_values(std::string_view script) {
  if (script.size() < 2 || script[0] != 's' || script.find_first_of("&;\n") != std::string_view::npos)
    return false;
  const std::string_view pattern = script.substr(2, script.find(script[1], 2) - 2);
  return (pattern.ends_with(".*") || pattern.ends_with(".+") || pattern.ends_with(".*$")) &&
         contains(pattern, "=") && pattern.find('.') + 3 >= pattern.size();
}

// `1,20p`, `/KEY/p`, `/^#/d`.
bool only_picks_lines(std::string_view script) {
  if (script.starts_with('/')) script.remove_prefix(std::min(script.find('/', 1), script.size() - 1) + 1);
  return script.find_first_not_of("0123456789,$!pdq;") == std::string_view::npos;
}

void concatenate(Call& call) {
  const Arguments arguments{call.arguments};
  const Value data = call.read_all(arguments.positional);
  call.print_verbatim(arguments.flags.empty() ? data : call.lines_of(data));
}

void copy_input(Call& call) {
  const Arguments arguments{call.arguments};
  const Value data = call.take_input();
  for (const Value& file : arguments.positional)
    call.write(file, arguments.has("-a|--append") ? Access::append : Access::replace, data);
  call.print_verbatim(data);
}

void search_text(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values = "-e|--regexp|-f|--file|-m|--max-count|-A|--after-context|-B|--before-context|-C|--context|"
                 "--include|--exclude|--exclude-dir|--exclude-from|-d|--directories|-D|--devices|--label|"
                 "--binary-files|--group-separator"}};
  const bool has_pattern_flag = arguments.has("-e|--regexp|-f|--file");
  const Depth depth =
      arguments.has("-r|-R|--recursive|--dereference-recursive") || arguments.text("-d") == "recurse"
          ? Depth::recursive
          : Depth::single;
  const Value pattern =
      has_pattern_flag ? join_values(arguments.values("-e|--regexp"), "|") : Value::of(arguments[0]);
  const Value here = Value::of(".");
  Words files = words_from(arguments.positional, has_pattern_flag ? 0 : 1);
  if (files.empty() && depth == Depth::recursive) files = {&here, 1};
  for (const Value& file : arguments.values("-f|--file")) call.read(file);

  const bool only_names = arguments.has("-o|--only-matching") && matches_only_names(pattern.text);
  if (arguments.has("-l|-L|--files-with-matches|--files-without-match|-c|--count|-q|--quiet|--silent") ||
      only_names) {
    for (const Value& file : files) call.read(file, Access::list, depth);
    if (!arguments.has("-l|--files-with-matches") || files.empty()) return call.print(call.reworked({}));
    Value names =
        files.size() == 1 && depth == Depth::recursive ? Value::under(files[0].text) : Value::under(".");
    names.text += '\n';
    return call.print(names);
  }
  const Value data = call.read_all(files, depth);
  if (call.walker.comes_from(data, Source::Origin::processes) && !arguments.has("-v|--invert-match"))
    return call.print(call.walker.from_source({Source::Origin::processes, pattern.text}));
  const bool colours = std::ranges::any_of(
      call.arguments, [](const Value& word) { return tools::matches("--colo*=always", word.text); });
  call.print_verbatim(colours || arguments.has("-o|--only-matching") ? call.reworked(data)
                                                                     : some_lines_of(call, data));
}

void cut_fields(Call& call) {
  const Arguments arguments{
      call.arguments, {.values = "-d|--delimiter|-f|--fields|-c|--characters|-b|--bytes|--output-delimiter"}};
  if (arguments.text("-d|--delimiter") == "=" && arguments.text("-f|--fields") == "1" &&
      !arguments.has("--complement"))
    return print_names_only(call, arguments.positional);
  call.print(call.reworked(call.read_all(arguments.positional)));
}

// Where the text that starts at `start` ends, at an unescaped delimiter.
size_t end_of_delimited(std::string_view script, size_t start, char delimiter) {
  while (start < script.size() && script[start] != delimiter) start += script[start] == '\\' ? 2 : 1;
  return std::min(start, script.size());
}

// sed's `e`, `r` and `w` commands, and the `e` and `w` flags of `s`. Returns what `r` reads.
Value follow_sed_script(Call& call, const Value& whole) {
  const std::string_view script = whole.text;
  Value included;
  for (size_t i = 0; i < script.size(); ++i) {
    char command = script[i];
    if (command == '/' || (command == '\\' && i + 1 < script.size())) {
      const char delimiter = command == '/' ? '/' : script[++i];
      i = end_of_delimited(script, i + 1, delimiter);
      continue;
    }
    if ((command == 's' || command == 'y') && i + 1 < script.size()) {
      const char delimiter = script[i + 1];
      i = end_of_delimited(script, end_of_delimited(script, i + 2, delimiter) + 1, delimiter);
      const size_t flags_end = std::min(script.find_first_not_of("gpiImMe0123456789", i + 1), script.size());
      if (i < flags_end && contains(script.substr(i + 1, flags_end - i - 1), "e"))
        call.run_unseen(call.reworked(whole));
      i = flags_end - 1;
      continue;
    }
    if (contains("btT:", {&command, 1})) i = std::min(script.find_first_of(";\n", i), script.size());
    if (!contains("aic#erRwW", {&command, 1})) continue;
    const size_t end = end_of_delimited(script, i, '\n');
    const Value operand = whole.with_text(trim(script.substr(i + 1, end - i - 1)));
    i = end;
    if (command == 'e') call.run_shell(operand.empty() ? call.reworked(whole) : operand);
    if (command == 'r' || command == 'R') included.append(call.read(operand));
    if (command == 'w' || command == 'W') call.write(operand, Access::replace);
  }
  return included;
}

void edit_stream(Call& call) {
  const Arguments arguments{call.arguments,
                            {.values = "-e|--expression|-f|--file|-l|--line-length", .attached = "-i"}};
  const bool in_place = arguments.has("-i|--in-place");
  Words files = arguments.positional;
  // The form `-i ''` of other systems' sed.
  if (in_place && files.size() > 1 && files[0].empty()) files = files.subspan(1);
  Values scripts = arguments.values("-e|--expression");
  for (const Value& file : arguments.values("-f|--file")) scripts.push_back(call.read(file).resolved());
  if (scripts.empty() && !files.empty()) {
    scripts.push_back(files[0]);
    files = files.subspan(1);
  }
  const Value script = join_values(scripts, "\n");
  const size_t first_effect = call.walker.effect_count();
  Value data = follow_sed_script(call, script);
  call.invocation.read_only = !in_place && first_effect == call.walker.effect_count();
  if (in_place) {
    data.add_marks(script);
    const bool empties = is_one_of(script.text, {"d", "1,$d"}) && arguments.text("-i|--in-place").empty();
    for (const Value& file : files)
      call.write(file, empties ? Access::replace : Access::edit, either(data, Value::unknown()));
    return;
  }
  if (scripts.size() == 1 && hides_values(script.text)) return print_names_only(call, files);
  data.append(call.read_all(files));
  data.add_marks(script);
  call.print_verbatim(only_picks_lines(script.text) ? call.lines_of(data) : call.reworked(data));
}

void run_awk(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values = "-F|--field-separator|-v|--assign|-f|--file|-e|--source|-i|--include", .stop_at = 1}};
  Values programs = arguments.values("-e|--source");
  for (const Value& file : arguments.values("-f|--file")) programs.push_back(call.read(file).resolved());
  Values files;
  for (const Value& word : arguments.positional) {
    if (programs.empty())
      programs.push_back(word);
    else if (!contains(word.text, "="))
      files.push_back(word);
  }
  const Value program = join_values(programs, "\n");
  const size_t first_effect = call.walker.effect_count();
  const size_t first_child = call.walker.invocations.size();
  if (program.text == kGap || call.walker.comes_from(program, Source::Origin::download))
    call.run_unseen(program);
  if ((contains(program.text, "system") || program.text.find_first_of("|<>") != std::string::npos) &&
      !look_inside_code(call, "awk", program, {}))
    call.emit({.kind = Kind::run,
               .action = Action::run,
               .access = Access::opaque,
               .target = "awk code",
               .certainty = Certainty::unknown});
  if (arguments.text("-i|--include") == "inplace")
    for (const Value& file : files) call.write(file, Access::edit);
  call.invocation.read_only =
      first_effect == call.walker.effect_count() && first_child == call.walker.invocations.size();
  if (arguments.text("-F|--field-separator") == "=" &&
      tools::matches("*{print $1}|*{ print $1 }", program.text))
    return print_names_only(call, files);
  call.print(call.reworked(call.read_all(files)));
}

void print_path_part(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-s|--suffix|--relative-to"}};
  const bool follows_links =
      call.program() == "realpath" || (call.program() == "readlink" && arguments.has("-f|-e|-m"));
  const size_t most_operands = call.program() == "basename" ? 2 : 1;
  if (arguments.positional.empty() || arguments.positional.size() > most_operands ||
      arguments.has("-s|--suffix|--relative-to|-a") || (call.program() == "readlink" && !follows_links))
    return call.print(Value::unknown());
  const Value& word = arguments.positional[0];
  std::string_view text = word.text;
  while (text.size() > 1 && text.ends_with('/')) text.remove_suffix(1);
  const Path path = follows_links ? call.path_of(word) : Path{};
  if (path.certainty != Certainty::exact || (call.program() == "dirname" && !word.known))
    return call.print(call.reworked(word));
  text = follows_links                 ? std::string_view{path.text}
         : call.program() == "dirname" ? parent_path(text)
                                       : file_name(text);
  if (text.ends_with(arguments[1])) text.remove_suffix(arguments[1].size());
  call.print(word.with_text(concat(text, "\n")));
}

void print_fresh(Call& call) {
  if (call.program() == "date" &&
      Arguments{call.arguments, {.values = "-d|-r|-f", .attached = "-I"}}.has("-s|--set")) {
    call.invocation.read_only = false;
    call.harm(Harm::infrastructure, Action::change, "the system's clock");
  }
  Value text = Value::unknown();
  text.fresh =
      std::ranges::none_of(call.arguments, [](const Value& word) { return contains(word.text, "/"); });
  call.print(text);
}

void print_variables(Call& call) {
  const Arguments arguments{call.arguments};
  if (arguments.positional.empty()) return call.print_environment();
  for (const Value& name : arguments.positional) {
    for (const Value& item : call.walker.variable(call.state(), name.text).items) call.print_verbatim(item);
    call.print(Value::of("\n"));
  }
}

constexpr Handler kFilters[] = {
    {"grep|egrep|fgrep|zgrep", search_text, true},
    {"cat", concatenate, true},
    {"sed|gsed", edit_stream},
    {"awk|gawk|mawk|nawk", run_awk},
    {"tee", copy_input},
    {"cut", cut_fields, true},
    {"basename|dirname|realpath|readlink", print_path_part, true},
    {"date|uuidgen", print_fresh, true},
    {"printenv", print_variables, true},
};

}  // namespace

std::span<const Handler> filter_handlers() { return kFilters; }

}  // namespace gatesh::effects
