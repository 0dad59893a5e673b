// Shells and interpreters: where each takes its program from.
#include "base/paths.h"
#include "classifier/effects/programs/programs.h"
#include "classifier/tools/catalog.h"

namespace gatesh::effects {
namespace {

void start_shell(Call& call) {
  std::string letters;
  Words words = call.arguments;
  for (; !words.empty() && words[0].text.size() > 1 && words[0].text.find_first_of("-+") == 0;
       words = words.subspan(1)) {
    const std::string& flag = words[0].text;
    if (flag == "--version" || flag == "--help") letters += 'n';
    if (flag == "--command") letters += 'c';
    if (flag[0] == '-' && flag[1] != '-') letters += flag;
    if (flag[0] == '+' && contains(flag, "n")) std::erase(letters, 'n');
    const bool is_start_up_file = flag == "--rcfile" || flag == "--init-file";
    if (words.size() > 1 &&
        (is_start_up_file || (flag[1] != '-' && flag.find_first_of("oO") != std::string::npos)))
      words = words.subspan(1);
    if (is_start_up_file) call.run_file("shell", words[0]);
    if (flag == "--") {
      words = words.subspan(1);
      break;
    }
  }
  if (!words.empty() && words[0].is("-")) words = words.subspan(1);
  if (contains(letters, "n") && !contains(letters, "i")) {
    call.invocation.read_only = true;
    if (!words.empty() && !contains(letters, "c")) call.read(words[0]);
  } else if (contains(letters, "c")) {
    call.invocation.is_wrapper = true;
    if (!words.empty()) call.run_shell(words[0], words.subspan(1));
  } else if (words.empty() || contains(letters, "s")) {
    Values parameters{call.words[0]};
    parameters.insert(parameters.end(), words.begin(), words.end());
    call.run_shell(call.take_input(), parameters);
  } else {
    call.run_file("shell", words[0], words.subspan(1));
  }
}

struct Interpreter {
  std::string_view names;
  std::string_view language;
  std::string_view inline_flags;
  std::string_view other_values;
  std::string_view attached;
  std::string_view runs_nothing;
};

// Each name ends in `*`, since a program is known with a version after it too. The first match counts.
constexpr Interpreter kInterpreters[] = {
    {"python*|pypy*|ipython*", "python", "-c", "-m|-W|-X", "", "-V|--version|-h|--help"},
    {"node*", "node", "-e|--eval|-p|--print|-pe",
     "-r|--require|--import|--loader|--input-type|--env-file|--run", "", "-v|--version|-h|--help|-c|--check"},
    {"ruby*|jruby*", "ruby", "-e", "-I|-r|-C|-E|-S", "-i|-F|-x", "--version|-h|-c"},
    {"perl*", "perl", "-e|-E", "-I", "-i|-M|-m|-F|-x|-C|-V", "-v|-V|--version|-h"},
    {"php*", "php", "-r", "-d|-c|-S|-t", "", "-v|--version|-l|-m|-i|-h"},
    {"lua*", "lua", "-e", "-l", "", "-v"},
    {"R*", "r", "-e", "", "", "--version"},
    {"julia*", "julia", "-e|-E", "-t|-p", "", "-v|--version"},
};

// `python -m pip` is pip. Returns false if the words name no module.
bool run_module(Call& call) {
  for (size_t i = 0;
       i < call.arguments.size() && call.arguments[i].text.starts_with('-') && !call.arguments[i].is("-c");
       ++i) {
    const std::string& flag = call.arguments[i].text;
    if (flag == "-W" || flag == "-X") ++i;
    const size_t letter = flag.find_first_not_of("-uBIOsSEqv");
    if (letter == std::string::npos || flag[letter] != 'm' || flag.starts_with("--")) continue;
    const Words rest = words_from(call.arguments, i + 1);
    Values command{rest.begin(), rest.end()};
    if (letter + 1 < flag.size()) command.insert(command.begin(), call.arguments[i].substr(letter + 1));
    if (command.empty()) return true;
    if (command[0].is("django")) command[0].text = "django-admin";
    if (command[0].is("awscli")) command[0].text = "aws";
    if (tools::find_built_in_table(command[0].text) != nullptr) {
      call.run(command);
    } else {
      Value path = command[0].with_text(command[0].text + ".py");
      std::replace(path.text.begin(), path.text.end() - 3, '.', '/');
      if (call.type_of(path) == Disk::Type::file)
        call.run_file("python", path, words_from(command, 1));
      else
        assume_little(call);
    }
    return true;
  }
  return false;
}

void start_interpreter(Call& call) {
  const Interpreter& interpreter = *std::ranges::find_if(kInterpreters, [&call](const Interpreter& one) {
    return tools::matches(to_lower(one.names), to_lower(call.program()));
  });
  if (interpreter.language == "python" && run_module(call)) return;
  if (interpreter.language == "r" && !call.arguments.empty() && call.arguments[0].is("CMD"))
    return assume_little(call);
  const std::string values = concat(interpreter.inline_flags, "|", interpreter.other_values);
  const Arguments arguments{call.arguments,
                            {.values = values, .attached = interpreter.attached, .stop_at = 1}};
  Values lines = arguments.values(interpreter.inline_flags);
  std::erase_if(lines, [](const Value& line) { return line.is("-"); });
  const Words operands = arguments.positional;
  if (lines.empty() && arguments.has(interpreter.runs_nothing)) {
    call.invocation.read_only = true;
  } else if (const Value* task = arguments.value("--run")) {
    call.run(Values{Value::of("npm"), Value::of("run"), *task});
  } else if (!lines.empty()) {
    // With -n or -p, perl and ruby are filters, as sed is.
    const bool filters =
        (interpreter.language == "perl" || interpreter.language == "ruby") && arguments.has("-n|-p|-i");
    Values parameters{Value::of("-c")};
    parameters.insert(parameters.end(), operands.begin(), operands.end());
    if (filters && !arguments.has("-i")) call.print(call.reworked(call.read_all(operands)));
    call.run_code(interpreter.language, join_values(lines, "\n"), parameters);
    for (const Value& file : filters&& arguments.has("-i") ? operands : Words{})
      call.write(file, Access::edit);
  } else if (operands.empty() || operands[0].is("-")) {
    if (!arguments.has("-S|--test")) call.run_code(interpreter.language, call.take_input(), operands);
  } else if (tools::matches("manage.py|artisan|console|rails|rake|idf.py|esptool.py",
                            file_name(operands[0].text)) &&
             call.state().files.find(call.path_of(operands[0]).text) == nullptr) {
    Values command{operands.begin(), operands.end()};
    command[0] = Value::of(file_name(command[0].text));
    call.run(command);
  } else {
    call.run_file(interpreter.language, operands[0], operands.subspan(1));
  }
}

constexpr Handler kStarters[] = {
    {"bash|sh|dash|zsh|ksh|ash|mksh|rbash|fish|csh|tcsh|yash", start_shell},
    {"python|pypy|ipython|node|nodejs|ruby|jruby|perl|php|lua|luajit|Rscript|R|julia", start_interpreter},
};

}  // namespace

std::span<const Handler> interpreter_handlers() { return kStarters; }

}  // namespace gatesh::effects
