// Programs that list or signal processes.
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

void signal_process(Call& call, const Value& target) {
  const bool is_own = target.own || target.text.starts_with('%');
  call.emit({.kind = Kind::signal,
             .action = Action::stop,
             .target = target.shown(),
             .certainty = target.known ? Certainty::exact : Certainty::unknown,
             .names = {target.shown()},
             .detail = call.program(),
             .sources = call.walker.sources_of(target),
             .own = is_own});
}

void print_processes(Call& call, std::string_view pattern) {
  call.print(call.walker.from_source({Source::Origin::processes, std::string{pattern}}));
}

void kill_by_number(Call& call) {
  Words words = call.arguments;
  std::string_view signal;
  if (words.size() > 1 && tools::matches("-s|-n|--signal", words[0].text)) {
    signal = words[1].text;
    words = words.subspan(2);
  } else if (!words.empty() && words[0].text.starts_with('-') && !words[0].is("--")) {
    signal = std::string_view{words[0].text}.substr(1);
    words = words.subspan(1);
  }
  call.invocation.read_only = is_one_of(signal, {"0", "l", "L", "-list", "-help"});
  if (call.invocation.read_only) return;
  for (const Value& word : words)
    if (!word.is("--") && !word.empty()) signal_process(call, word);
}

void select_by_name(Call& call) {
  // A signal's name, as in `-TERM`, is not a cluster of flags.
  Values words;
  std::ranges::copy_if(call.arguments, std::back_inserter(words), [](const Value& word) {
    return !tools::matches("-SIG*|-TERM|-KILL|-HUP|-INT|-QUIT|-STOP|-CONT|-USR*", word.text);
  });
  const Arguments arguments{
      words,
      {.values = call.program() == "killall"
                     ? "-s|--signal|-u|--user|-o|-y"
                     : "--signal|-u|--euid|-U|--uid|-g|--pgroup|-G|--group|-P|--parent|-s|--session|"
                       "-t|--terminal|-d|-F|--pidfile|-O|--older|-r|--runstates"}};
  Values patterns = arguments.positional;
  if (const Value* parent = arguments.value("-P|--parent|-F|--pidfile"))
    patterns = {parent->known && !arguments.has("-P|--parent") ? Value::unknown() : *parent};
  if (patterns.empty()) patterns.emplace_back();
  const bool only_lists = call.program() == "pgrep" || call.program() == "pidof";
  call.invocation.read_only = only_lists || arguments.has("-0|--help|--version") ||
                              (call.program() == "killall" && arguments.has("-l"));
  for (const Value& pattern : patterns) {
    if (only_lists)
      print_processes(call, pattern.text);
    else if (!call.invocation.read_only)
      signal_process(call, pattern);
  }
}

// "port 3000" for `:3000`, `tcp:3000` or `3000/tcp`; empty if the words name no port.
Strings ports_named(Words words) {
  Strings ports;
  for (const Value& word : words) {
    const std::string_view text = word.text;
    const std::string_view list = text.ends_with("/tcp") || text.ends_with("/udp")
                                      ? text.substr(0, text.size() - 4)
                                      : text.substr(std::min(text.rfind(':'), text.size() - 1) + 1);
    if (text.empty() || list.find_first_not_of("0123456789,") != std::string_view::npos) continue;
    for (const std::string_view port : split(list, ',')) ports.push_back(concat("port ", port));
  }
  return ports;
}

void select_by_port(Call& call) {
  Values words{call.arguments.begin(), call.arguments.end()};
  std::erase_if(words, [](const Value& word) { return word.empty(); });
  Strings ports = ports_named(words);
  const Arguments arguments{words, {.values = "-n"}};
  if (ports.empty())
    ports.emplace_back(call.program() == "fuser" && arguments.has("-n") ? concat("port ", arguments[0])
                       : call.program() == "fuser"                      ? arguments[0]
                                                                        : "");
  const bool kills = call.program() == "fuser" && arguments.has("-k|--kill");
  call.invocation.read_only = !kills;
  for (const std::string& port : ports) {
    if (kills) signal_process(call, Value::of(port));
    print_processes(call, port);
  }
}

constexpr Handler kProcessPrograms[] = {
    {"kill", kill_by_number},
    {"pkill|killall|killall5", select_by_name},
    {"pgrep|pidof", select_by_name, true},
    {"lsof", select_by_port, true},
    {"fuser", select_by_port},
};

}  // namespace

std::span<const Handler> process_handlers() { return kProcessPrograms; }

}  // namespace gatesh::effects
