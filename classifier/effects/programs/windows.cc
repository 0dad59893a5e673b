#include "classifier/effects/programs/windows.h"

#include "base/paths.h"
#include "base/url.h"

namespace gatesh::effects {
namespace {

// The words of each command, without quotes and comments.
std::vector<Strings> windows_commands(std::string_view text) {
  std::vector<Strings> commands(1);
  std::string word;
  const auto end_word = [&] {
    if (!word.empty()) commands.back().push_back(std::exchange(word, {}));
  };
  for (size_t at = 0; at < text.size(); ++at) {
    const std::string_view letter = text.substr(at, 1);
    if (contains("'\"", letter)) {
      const size_t end = std::min(text.find(letter, at + 1), text.size());
      word += text.substr(at + 1, end - at - 1);
      at = end;
    } else if (letter == "#" && word.empty()) {
      at = std::min(text.find('\n', at), text.size()) - 1;
    } else if (contains(";|&\n(){}", letter)) {
      end_word();
      if (!commands.back().empty()) commands.emplace_back();
    } else if (contains(" \t\r,", letter)) {
      end_word();
    } else {
      word += letter;
    }
  }
  end_word();
  if (commands.back().empty()) commands.pop_back();
  return commands;
}

// The path as Linux spells it. WSL has the drives under /mnt.
Value linux_path(const Call& call, std::string path) {
  std::ranges::replace(path, '\\', '/');
  if (path.size() > 1 && path[1] == ':') path = concat("/mnt/", to_lower(path.substr(0, 1)), path.substr(2));
  const std::string first = to_lower(path.substr(0, path.find('/')));
  if (is_one_of(first, {"~", "$home", "$env:home", "$env:userprofile", "%userprofile%"}))
    path.replace(0, first.size(), call.walker.situation.walls.home);
  if (path.find_first_of("$%") != std::string::npos)
    return {.text = std::string{kGap}, .known = false, .written = path};
  return file_name(path) == "*" ? Value::under(path == "*" ? "." : parent_path(path)) : Value::of(path);
}

bool is_windows_flag(std::string_view word) {
  return word.starts_with('-') || (word.size() == 2 && word[0] == '/');
}

void run_windows_command(Call& call, const Strings& command) {
  const std::string name = to_lower(command[0]);
  const auto has_flag = [&command](std::string_view pattern) {
    return std::ranges::any_of(
        command, [&](const std::string& word) { return tools::matches(pattern, to_lower(word)); });
  };
  const bool removes = tools::matches("remove-item|ri|rm|rmdir|rd|del|erase", name);
  if (has_flag("-whatif")) return;
  if (removes || tools::matches("get-content|gc|cat|type", name)) {
    for (size_t at = 1; at < command.size(); ++at) {
      if (is_windows_flag(command[at]) ||
          tools::matches("-erroraction|-ea|-include|-exclude|-filter|-tail|-totalcount",
                         to_lower(command[at - 1])))
        continue;
      const Value path = linux_path(call, command[at]);
      if (removes)
        call.remove(path, has_flag("-r*|/s") ? Depth::recursive : Depth::single);
      else
        call.print(call.read(path));
    }
  } else if (tools::matches("*-*", name) ? name[0] >= 'a' && name[0] <= 'z'
                                         : describe(name, call.walker.extra_tables).is_known()) {
    Values words;
    for (const std::string& word : command) words.push_back(Value::of(word));
    // Windows minds no letter case, and tables are in lower case.
    if (describe(name, call.walker.extra_tables).is_known()) words[0] = Value::of(name);
    call.run(words);
  }
}

void run_windows_text(Call& call, const Value& written) {
  const Value code = written.resolved();
  if (!code.known) call.run_unseen(code);
  Value downloaded;
  bool evaluates = false;
  for (const Strings& command : windows_commands(code.text)) {
    if (!call.walker.spend(command.size())) return;
    evaluates = evaluates || tools::matches("iex|invoke-expression", to_lower(command[0]));
    // `.DownloadString('URL')` leaves the address alone between brackets.
    const bool fetches =
        tools::matches("irm|iwr|invoke-restmethod|invoke-webrequest|http*://*", to_lower(command[0]));
    const auto after = [&command](std::string_view flag) {
      const auto at =
          std::ranges::find(command, flag, [](const std::string& word) { return to_lower(word); });
      return command.end() - at > 1 ? at[1] : "";
    };
    const auto url = std::ranges::find_if(command, [](const std::string& word) { return holds_url(word); });
    if (fetches && (url != command.end() || command.size() > 1)) {
      const Value body = after("-infile").empty() ? Value::of(after("-body"))
                                                  : call.read(linux_path(call, after("-infile")));
      downloaded.append(call.request(Value::of(url != command.end() ? *url : command.back()),
                                     after("-method"), body.empty() ? nullptr : &body));
    } else if (!fetches) {
      run_windows_command(call, command);
    }
  }
  if (evaluates && !downloaded.empty()) call.run_unseen(downloaded);
}

void start_powershell(Call& call) {
  Words words = call.arguments;
  for (; !words.empty() && words[0].text.size() > 1 && words[0].text.starts_with('-');
       words = words.subspan(1)) {
    const std::string flag = to_lower(words[0].text);
    call.invocation.read_only = tools::matches("-v|-version|--version|-h|-help|--help", flag);
    if (call.invocation.read_only) return;
    if (tools::matches("-e|-ec|-enc*", flag))
      return call.run_unseen(call.walker.from_source({Source::Origin::decoded, call.program()}));
    if (words.size() > 1 && tools::matches("-ex*|-ep|-w*|-inputformat|-outputformat", flag))
      words = words.subspan(1);
  }
  if (words.empty() || words[0].is("-")) return run_windows_text(call, call.take_input());
  if (!words[0].text.ends_with(".ps1") || contains(words[0].text, " "))
    return run_windows_text(call, join_values(words));
  const std::optional<Value> script = call.open_script(words[0]);
  const Walker::Scope scope{call.walker};
  call.walker.context.in_text = false;
  if (script) run_windows_text(call, *script);
}

void start_cmd(Call& call) {
  Words words = call.arguments;
  while (!words.empty() && is_windows_flag(words[0].text)) words = words.subspan(1);
  run_windows_text(call, join_values(words));
}

constexpr Handler kWindowsShells[] = {{"pwsh|powershell", start_powershell}, {"cmd.exe|cmd", start_cmd}};

}  // namespace

std::span<const Handler> windows_handlers() { return kWindowsShells; }

}  // namespace gatesh::effects
