// Programs that start other programs in ways that a table cannot say.
#include "base/paths.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

Value substitute_item(const Value& word, std::string_view marker, const Value& item) {
  if (word.is(marker)) return item;
  Value result;
  size_t start = 0;
  for (size_t found = 0; (found = word.text.find(marker, start)) != std::string::npos;
       start = found + marker.size()) {
    result.append(word.substr(start, found - start));
    result.append(item);
  }
  result.append(word.substr(start));
  return result;
}

// Exports the leading NAME=value words, and runs the rest.
void run_with_assignments(Call& call, ChildProcess& child, Words words) {
  Invocation record;
  for (; !words.empty() && words[0].text.find('=') < words[0].text.find_first_of(" /");
       words = words.subspan(1)) {
    child.export_variable(variable_name(words[0].text), words[0].substr(words[0].text.find('=') + 1));
    record.assignments.push_back(words[0].shown());
  }
  if (words.empty() && call.program() == "env") {
    call.invocation.read_only = true;
    call.invocation.is_wrapper = false;
    return call.print_environment();
  }
  call.walker.run_words({words.begin(), words.end()}, std::move(record), Walker::Lookup::programs_only,
                        call.states);
}

void run_in_environment(Call& call) {
  const Arguments arguments{
      call.arguments, {.values = "-u|--unset|-C|--chdir|-S|--split-string|-a|--argv0|-P", .stop_at = 1}};
  call.invocation.is_wrapper = true;
  ChildProcess child{call};
  const bool starts_with_dash = arguments[0] == "-";
  if (arguments.has("-i|--ignore-environment") || starts_with_dash) {
    call.state().variables = {};
    call.state().environment_cleared = true;
  }
  for (const Value& name : arguments.values("-u|--unset")) call.state().variables.edit(name.text) = {};
  if (const Value* folder = arguments.value("-C|--chdir")) call.change_folder(*folder);
  if (const Value* text = arguments.value("-S|--split-string")) {
    Value line = Value::of("env ");
    line.append(*text);
    for (const Value& word : arguments.positional) line.append(word.with_text(" " + shell_quote(word.text)));
    return call.run_shell(line);
  }
  run_with_assignments(call, child, words_from(arguments.positional, starts_with_dash ? 1 : 0));
}

void run_elevated(Call& call) {
  const bool is_su = call.program() == "su" || call.program() == "runuser";
  const Arguments arguments{
      call.arguments,
      is_su ? Syntax{.values =
                         "-c|--command|--session-command|-s|--shell|-g|--group|-G|--supp-group|-w|-u|--user"}
            : Syntax{.values = "-u|--user|-g|--group|-h|--host|-p|--prompt|-C|-D|--chdir|-R|-T|-U|-r|-t",
                     .stop_at = 1}};
  const Value* user = arguments.value("-u|--user");
  call.harm(Harm::privilege, Action::run, user != nullptr ? user->shown() : "root")
      .names.push_back(call.program());
  if (arguments.has("-l|--list") && !is_su) return;
  ChildProcess child{call};
  call.walker.context.elevated = true;
  if (const Value* folder = arguments.value("-D|--chdir")) call.change_folder(*folder);
  if (const Value* text = arguments.value("-c|--command|--session-command")) return call.run_shell(*text);
  if (arguments.has("-e|--edit") || call.program() == "sudoedit") {
    for (const Value& file : arguments.positional) call.write(file, Access::edit);
  } else if ((is_su && user == nullptr) ||
             (arguments.positional.empty() && arguments.has("-s|-i|--shell|--login"))) {
    call.run_shell(call.take_input());
  } else {
    run_with_assignments(call, child, arguments.positional);
  }
}

// The items that xargs or parallel would take from this text.
Values split_items(const Value& text, const Arguments& arguments, bool by_lines) {
  const std::string_view delimiter = arguments.text("-d|--delimiter");
  if (!text.known) return split_value(text, by_lines ? "\n" : " \t\n");
  if (arguments.has("-0|--null") || delimiter == "\\0") return split_value(text, std::string_view{"\0", 1});
  if (!delimiter.empty()) return split_value(text, delimiter == "\\n" ? "\n" : concat(delimiter, "\n"));
  Values items = split_value(text, by_lines ? "\n" : " \t\n");
  for (Value& item : items) {
    item.text.resize(std::min(item.text.find('\0'), item.text.size()));  // where an argument ends
    std::erase_if(item.text, [](char letter) { return letter == '"' || letter == '\''; });
  }
  return items;
}

void run_with_input(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values = "-I|-J|-R|-S|-n|--max-args|-L|-P|--max-procs|-d|--delimiter|-a|--arg-file|-s|--max-chars|-E|"
                 "--process-slot-var",
       .attached = "-i|-l|-e",
       .stop_at = 1}};
  call.invocation.is_wrapper = true;
  Values command = arguments.positional.empty() ? Values{Value::of("echo")} : arguments.positional;
  const Value* file = arguments.value("-a|--arg-file");
  Value input = file != nullptr ? call.read(*file) : call.take_input();
  if (input.worth_looking_up || can_do_harm(file_name(command[0].text), call.walker.extra_tables))
    input = input.resolved();
  const bool replaces = arguments.has("-I|-J|-i|--replace");
  const Values items = split_items(input, arguments, replaces);
  const ChildProcess child{call};
  call.state().input = {};
  const std::string_view marker = arguments.text("-I|-J|-i|--replace");
  if (replaces) return run_for_each(call, command, marker.empty() ? "{}" : marker, items);
  command.push_back(Value::of("{}"));
  if (arguments.text("-n|--max-args|-L") == "1") return run_for_each(call, command, "{}", items);
  command.pop_back();
  command.insert(command.end(), items.begin(), items.end());
  call.run(command);
}

void run_in_parallel(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values =
           "-j|--jobs|-P|-n|-N|-I|-a|--arg-file|-d|--delimiter|--colsep|--joblog|--results|--timeout|--delay|"
           "--halt|-S|--sshlogin|--tagstring|--workdir|--retries|--env",
       .stop_at = 1}};
  call.invocation.is_wrapper = true;
  const Words words = arguments.positional;
  const auto divider =
      std::ranges::find_if(words, [](const Value& word) { return word.text.starts_with(":::"); });
  Values items;
  bool from_files = false;
  for (const Value& word : Words{divider, words.end()}) {
    if (word.text.starts_with(":::"))
      from_files = word.text.starts_with("::::");
    else
      std::ranges::move(from_files ? split_value(call.read(word).resolved(), "\n") : Values{word},
                        std::back_inserter(items));
  }
  const Value* file = arguments.value("-a|--arg-file");
  if (divider == words.end())
    items = split_items((file != nullptr ? call.read(*file) : call.take_input()).resolved(), arguments, true);
  const Words command{words.begin(), divider};
  Value line = join_values(command);
  const std::string marker{arguments.has("-I") ? arguments.text("-I") : "{}"};
  for (const std::string_view variant : {"{1}", "{2}", "{.}", "{/}", "{/.}", "{//}"})
    line = substitute_item(line, variant, Value::of(marker));
  // It joins the words into shell text unless told to quote them, but quotes around code say what was meant.
  const auto has_spaces = [](const Value& word) { return contains(word.text, " "); };
  if (command.size() > 1 && std::ranges::any_of(command.subspan(1), has_spaces))
    run_for_each(call, command, marker, items);
  const bool items_are_commands = line.empty();
  if (!contains(line.text, marker)) line.text += " " + marker;
  for (const Value& item : items)
    call.run_shell(
        substitute_item(line, marker, items_are_commands ? item : item.with_text(shell_quote(item.text))));
}

void run_applet(Call& call) {
  call.invocation.is_wrapper = true;
  if (!call.arguments.empty() && !call.arguments[0].text.starts_with('-')) call.run(call.arguments);
}

constexpr Handler kWrappers[] = {
    {"env", run_in_environment},    {"sudo|doas|su|runuser|pkexec|run0|sudoedit", run_elevated},
    {"xargs", run_with_input},      {"parallel", run_in_parallel},
    {"busybox|toybox", run_applet},
};

}  // namespace

void run_for_each(Call& call, Words command, std::string_view marker, Words items) {
  const auto run_with = [&](const Value& item) {
    Values words;
    for (const Value& word : command)
      words.push_back(marker.empty() ? word : substitute_item(word, marker, item));
    call.run(words);
  };
  for (const Value& item : items) run_with(item);
  if (!items.empty()) return;
  // With nothing to work on now, the command is still one that rules must see.
  const Walker::Scope scope{call.walker};
  call.walker.context.unreachable = true;
  run_with({.text = "nothing", .from_unset = true});
}

std::span<const Handler> wrapper_handlers() { return kWrappers; }

}  // namespace gatesh::effects
