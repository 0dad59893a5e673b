// Calls that touch files, print, start programs or run code.
#include "base/paths.h"
#include "base/url.h"
#include "classifier/inside/scripts/reader.h"

namespace gatesh::inside::scripts {
namespace {

using Act = Operation::Act;
using effects::Access;

constexpr size_t kMaxFindings = 1000;

bool is_unknown(std::string_view text) { return text.empty() || text.starts_with(kUnknown); }

bool is_untrusted(const ScriptValue& code) {
  return code.comes_from(Origin::download) || code.comes_from(Origin::decoded) ||
         has(code.sources, effects::Source{Origin::file, "-"});
}

Access access_for(std::string_view mode) {
  if (contains(mode, "w")) return Access::replace;
  if (contains(mode, "a")) return Access::append;
  if (contains(mode, "x")) return Access::create;
  return contains(mode, "+") ? Access::edit : Access::load;
}

// The words of a command, given one by one or in lists. Options are left out.
void add_words(const ScriptValue& given, ScriptValue& words) {
  for (const ScriptValue& item : given.items) {
    if (!item.key.empty() || item.function >= 0) continue;
    if (item.items.empty() && item.owner != "<list>")
      words.add_item(item);
    else
      add_words(item, words);
  }
}

bool is_shell_program(std::string_view command) {
  const auto words = split(command, ' ');
  return !words.empty() && is_listed(file_name(words[0]), "sh bash zsh dash") &&
         (words.size() == 1 || words[1] == "-i");
}

}  // namespace

int Reader::note(Operation finding) {
  if (finding.folder.empty()) finding.folder = folder_;
  const auto same = std::ranges::find(findings_, finding);
  if (same != findings_.end()) return static_cast<int>(same - findings_.begin());
  if (findings_.size() >= kMaxFindings) return -1;
  findings_.push_back(std::move(finding));
  return static_cast<int>(findings_.size() - 1);
}

// Notes the finding for each text that the path may be, and returns the file as an object.
ScriptValue Reader::touch(Operation finding, const ScriptValue& path) {
  ScriptValue file{.owner = "<file>"};
  const ScriptValue paths = path.items.empty() ? path : path.element();
  finding.pattern = finding.pattern || paths.pattern;
  for (const std::string& text : paths.texts) {
    if (is_unknown(text) || contains(text, "\n")) continue;
    finding.target = text;
    finding.is_default = paths.is_default && !is_argument(text);
    file.finding = note(finding);
    if (finding.act == Act::read) file.add_sources({.sources = {{Origin::file, text}}});
  }
  return file;
}

ScriptValue Reader::read_file(const ScriptValue& path) {
  if (is_listed(path.text(), "0 /dev/stdin php://stdin")) return predefined("STDIN");
  if (path.text().starts_with("http") && holds_url(path.text()))
    return request({{}, "get", {.items = {path}, .sources = path.sources}});
  ScriptValue contents = touch({.act = Act::read, .access = Access::load}, path);
  contents.finding = -1;
  return contents;
}

ScriptValue Reader::open_file(const Call& call) {
  if (language_ == Language::perl) return open_perl_file(call);
  const ScriptValue& named = call.arguments.option("mode flags");
  const Access access = access_for((named.is_blank() ? call.second() : named).text());
  const ScriptValue& path = call.first().is_blank() ? call.arguments.option("file") : call.first();
  return access == Access::load ? read_file(path) : touch({.act = Act::write, .access = access}, path);
}

// open(HANDLE, ">file"), open(my $handle, ">>", $file), open(HANDLE, "command |")
ScriptValue Reader::open_perl_file(const Call& call) {
  const std::string_view specification = trim(call.second().text());
  const size_t mode_end = std::min(specification.find_first_not_of("<>+|-&"), specification.size());
  const std::string_view mode = specification.substr(0, mode_end);
  std::string_view rest = trim(specification.substr(mode_end));
  const bool is_command = contains(mode, "|") || rest.ends_with('|');
  if (rest.ends_with('|')) rest = trim(rest.substr(0, rest.size() - 1));
  const ScriptValue path = call.arguments.items.size() > 2 ? call.arguments.at(2) : ScriptValue::of(rest);
  ScriptValue handle;
  if (contains(mode, "&"))
    hands_over_streams_ = true;
  else if (is_command)
    handle = run_shell(path);
  else if (!contains(mode, ">"))
    handle = read_file(path);
  else
    handle =
        touch({.act = Act::write, .access = contains(mode, ">>") ? Access::append : Access::replace}, path);
  bind(call.first().variable, handle);
  return {};
}

ScriptValue Reader::act_on_files(const Call& call) {
  const ScriptValue& path = call.first().is_blank() ? call.arguments.option("path src") : call.first();
  const ScriptValue& data = call.second();
  switch (call.use) {
    case Use::open: return open_file(call);
    case Use::read: {
      if (!is_listed(call.name, "dotenv_values config configDotenv")) return read_file(path);
      const ScriptValue& named = call.arguments.option("path dotenv_path");
      const ScriptValue& file = named.key.empty() ? path : named;
      return {.sources =
                  read_file(named.key.empty() && file.texts.empty() ? ScriptValue::of(".env") : file).sources,
              .owner = "<dotenv>"};
    }
    case Use::load: {
      if (path.text().find_first_of("/.") == std::string_view::npos) return call.object;
      ScriptValue loaded = call.object;
      loaded.add_sources(read_file(path));
      update(loaded);
      return loaded.history();
    }
    case Use::write:
    case Use::append: {
      const bool appends = call.use == Use::append ||
                           call.arguments.option("flag flags mode").text().starts_with('a') ||
                           call.arguments.at(2).owner == "FILE_APPEND";
      return touch(
          {.act = Act::write, .access = appends ? Access::append : Access::replace, .sources = data.sources},
          path);
    }
    case Use::create:
      return touch({.act = Act::write, .access = Access::create, .only_folder = call.name != "touch"}, path)
          .history();
    case Use::truncate: return touch({.act = Act::write, .access = Access::replace}, path);
    case Use::remove:
    case Use::remove_tree:
    case Use::remove_matching: {
      const bool recursive = call.use != Use::remove || !call.arguments.option("recursive").text().empty();
      const Operation removal{
          .act = Act::remove, .recursive = recursive, .pattern = call.use == Use::remove_matching};
      touch(removal, path);
      // Ruby and Perl take any number of paths.
      for (const ScriptValue& more : call.arguments.items)
        if (more.key.empty() && (language_ == Language::ruby || language_ == Language::perl))
          touch(removal, more);
      return {};
    }
    case Use::move:
    case Use::copy:
      // Whether the destination is a folder, and what it would lose, is what the tools' own descriptions
      // know.
      if (path.pattern || data.pattern) return {};
      for (const std::string& from : path.texts) {
        if (is_unknown(data.text()) || is_unknown(from)) continue;
        note({.act = Act::spawn,
              .words = {call.use == Use::move ? "mv" : "cp", call.use == Use::move ? "-f" : "-r", "--", from,
                        std::string{data.text()}},
              .is_default = data.is_default && !is_argument(data.text())});
      }
      return {};
    case Use::chmod: {
      const bool mode_first = language_ == Language::ruby;
      std::string_view mode = (mode_first ? path : data).text();
      if (mode.starts_with("0o")) mode.remove_prefix(2);
      return touch({.act = Act::write, .detail = std::string{mode}, .access = Access::attributes},
                   mode_first ? data : path);
    }
    case Use::show: {
      const auto file = std::ranges::find_if(call.arguments.items, [](const ScriptValue& item) {
        return item.finding >= 0 && item.owner != "<response>";
      });
      const Access redirection = peek().is(">") ? Access::replace : Access::append;
      if (file != call.arguments.items.end())
        feed(*file, call.arguments);
      else if (language_ == Language::awk && take_operator("> >>"))
        touch({.act = Act::write, .access = redirection}, read_sum());
      else
        show(call.arguments);
      return {};
    }
    case Use::dump: feed(data, path); return path.history();
    case Use::put: feed(call.object, call.arguments); return {};
    case Use::pipe:
      feed(path, call.object);
      hands_over_streams_ =
          hands_over_streams_ || (call.object.owner == "<socket>" && path.member == "stdin");
      return path;
    case Use::evaluate: evaluate(path); return {};
    case Use::redirect_streams: hands_over_streams_ = true; return {};
    default: return run_program(call);
  }
}

void Reader::feed(const ScriptValue& destination, const ScriptValue& data) {
  if (destination.owner == "<stdout>") return show(data);
  if (destination.finding < 0) return;
  Operation& finding = findings_[static_cast<size_t>(destination.finding)];
  ScriptValue all{.sources = std::move(finding.sources)};
  all.add_sources(data);
  finding.sources = std::move(all.sources);
  if (finding.act == Act::request && finding.detail.empty() && !data.is_blank()) finding.detail = "POST";
}

void Reader::show(const ScriptValue& data) {
  if (!data.sources.empty()) note({.act = Act::reveal, .sources = data.sources});
}

ScriptValue Reader::run_shell(const ScriptValue& text, const ScriptValue& options, Output output) {
  if (is_untrusted(text) && is_unknown(text.text())) note({.act = Act::evaluate, .sources = text.sources});
  const ScriptValue& place = options.option("cwd chdir");
  std::string folder;
  if (!place.key.empty() && place.texts != Strings{""})
    folder = absolute_path(folder_.empty() ? setting_.folder : folder_,
                           is_unknown(place.text()) ? concat("/tmp/", kUnknown) : place.text());
  // What fills the command's gaps matters if it is the person's own data.
  std::vector<effects::Source> inserted;
  if (contains(text.text(), kUnknown))
    std::ranges::copy_if(text.sources, std::back_inserter(inserted), [](const effects::Source& source) {
      return source.origin <= Origin::secret && source.name != "-";
    });
  ScriptValue result;
  for (const std::string& command : text.texts) {
    result.sources.push_back({Origin::program, command});
    if (is_unknown(command)) continue;
    if (is_shell_program(command) && options.option("input").key.empty())
      hands_over_streams_ = true;
    else
      note({.act = Act::shell,
            .target = command,
            .folder = folder,
            .access = output == Output::captured ? Access::load : Access::none,
            .sources = inserted});
  }
  return result;
}

ScriptValue Reader::run_program(const Call& call) {
  const bool captures =
      is_listed(call.name, "check_output getoutput popen qx shell_exec capture2 capture3") ||
      !call.arguments.option("capture_output stdout").key.empty() ||
      (language_ == Language::node && call.arguments.option("stdio").key.empty() && call.name != "$");
  const Output output = captures ? Output::captured : Output::printed;
  if (call.use == Use::shell) return run_shell(call.first(), call.arguments, output);
  ScriptValue words;
  if (call.use == Use::git) words.items = {ScriptValue::of("git"), ScriptValue::of(call.name)};
  add_words(call.first().is_blank() && call.second().is_blank() ? call.arguments.option("args cmd")
                                                                : call.arguments,
            words);
  if (call.name == "Command") add_words(call.arguments.option("args"), words);
  // The exec family names the program twice.
  if (call.use == Use::spawn && call.name != "create_subprocess_exec" && !words.items.empty())
    words.items.erase(words.items.begin());
  if (words.items.size() == 1) return run_shell(words.items.front(), call.arguments, output);
  ScriptValue command = ScriptValue::of("");
  for (const ScriptValue& word : words.items) {
    const ScriptValue quoted = word.changed(
        [&](const std::string& text) { return word.pattern || text == kUnknown ? text : shell_quote(text); });
    command = concatenated(
        &word == &words.items.front() ? command : concatenated(command, ScriptValue::of(" ")), quoted);
    const bool is_code = &word != &words.items.front() && is_listed((&word - 1)->text(), "-c -e");
    if (is_code && is_untrusted(word) && is_unknown(word.text()))
      note({.act = Act::evaluate, .sources = word.sources});
  }
  // Code on the standard input of an interpreter.
  const ScriptValue& input = call.arguments.option("input");
  if (!input.key.empty() && is_shell_program(command.text())) return run_shell(input);
  if (!input.texts.empty())
    command = concatenated(command, ScriptValue::of(" <<<" + shell_quote(input.text())));
  return run_shell(command, call.arguments, output);
}

void Reader::evaluate(const ScriptValue& code) {
  if (is_unknown(code.text())) {
    if (is_untrusted(code)) note({.act = Act::evaluate, .sources = code.sources});
  } else if (code.text().size() < repeat_allowance_) {
    repeat_allowance_ -= code.text().size() + 1;
    read(std::string{code.text()});
  }
}

// A process that the program finds for itself is usually one that it started.
void Reader::kill(const Call& call) {
  const bool signal_first = language_ == Language::ruby || language_ == Language::perl;
  const std::string_view process = (signal_first ? call.second() : call.first()).text();
  if (call.object.owner == "<processes>")
    note({.act = Act::signal, .target = std::string{kUnknown}});
  else if (!is_unknown(process) && (signal_first ? call.first() : call.second()).text() != "0")
    note({.act = Act::signal, .target = std::string{process}});
}

}  // namespace gatesh::inside::scripts
