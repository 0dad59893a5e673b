// The programs that list, make, copy, move and delete files.
#include "base/paths.h"
#include "classifier/effects/expand.h"
#include "classifier/effects/programs/programs.h"

namespace gatesh::effects {
namespace {

Depth depth_of(const Arguments& arguments, std::string_view flags) {
  return arguments.has(flags) ? Depth::recursive : Depth::single;
}

bool only_explains(Call& call, const Arguments& arguments) {
  call.invocation.read_only = arguments.has("--help|--version");
  return call.invocation.read_only;
}

void list_files(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-I|--ignore|-w|-T"}};
  for (const Value& file : arguments.positional)
    call.read(file, Access::list, depth_of(arguments, "-R|--recursive"));
  if (arguments.has("-l|-R|-s|-i")) return call.print(call.reworked({}));
  Value names = Value::under(".");
  names.text += '\n';
  const Values files = arguments.positional.empty() ? Values{Value::of(".")} : arguments.positional;
  Strings paths;
  for (const Value& file : files)
    paths.push_back(file.known && call.is_local() ? absolute_path(call.state().folder, file.text) : "");
  if (!has(paths, "") && !call.state().folder.empty())
    names.lookup = std::make_shared<const Value::Lookup>(
        [&disk = call.walker.disk, made = call.state().files, files, paths, as_named = arguments.has("-d"),
         hidden = arguments.has("-a|-A")]() -> std::optional<std::string> {
          const State state{.files = made};
          std::string text;
          for (size_t i = 0; i < files.size(); ++i) {
            const std::string path = disk.resolve(state, paths[i], true);
            if (as_named || disk.type(state, path) != Disk::Type::folder)
              text += files[i].text + "\n";
            else
              for (const Disk::Entry& entry : disk.list(state, path))
                if (hidden || !entry.name.starts_with('.')) text += entry.name + "\n";
          }
          return text;
        });
  call.print(names);
}

// In the workspace, `out_$n.txt` can only be one of the files that `out_*.txt` matches.
Values files_meant_by(Call& call, const Value& word) {
  if (word.known) return {word};
  // A name with a date or a process id in it is known if the command itself has made that file.
  if (word.fresh && call.state().files.find(call.path_of(word, false).text) != nullptr) return {word};
  Value open = word;
  open.fresh = false;
  const Path folder = call.path_of(open);
  const auto starts_open = [](std::string_view name) {
    return name.substr(std::min(name.find_first_not_of('.'), name.size())).starts_with(kGap);
  };
  if (folder.certainty != Certainty::within || !call.walker.situation.walls.is_in_workspace(folder.text) ||
      std::ranges::any_of(split(word.text, '/'), starts_open))
    return {word};
  std::string pattern = escape_glob(word.text);
  for (size_t gap = 0; (gap = pattern.find(kGap, gap)) != std::string::npos;)
    pattern.replace(gap, kGap.size(), word.fresh ? "*[0-9]*" : "*");
  open.known = true;
  Values files;
  expand_glob(call.walker, call.state(), pattern, open, files);
  return files;
}

void remove_files(Call& call) {
  const Arguments arguments{
      call.arguments,
      {.values = call.program() == "shred" ? "-n|-s|--iterations|--size|--random-source" : "",
       .abbreviations = true}};
  if (only_explains(call, arguments)) return;
  // An unknown word may be a flag as well as a file.
  const bool may_recurse = call.program() == "rm" && arguments.positional.size() > 1 &&
                           arguments[0] == kGap && arguments.dashes != 0 && arguments.flags.empty();
  const Depth depth = may_recurse ? Depth::recursive : depth_of(arguments, "-r|-R|--recursive");
  for (const Value& word : arguments.positional)
    for (const Value& file : files_meant_by(call, word))
      if (!file.empty()) call.remove(file, depth);
}

void make_folders(Call& call) {
  for (const Value& folder : Arguments{call.arguments, {.values = "-m|--mode"}}.positional)
    call.make_folder(folder);
}

// The sources of cp, mv, ln or install, each with the path that it ends up at.
std::vector<std::pair<Value, Value>> destinations(const Call& call, const Arguments& arguments) {
  Words sources = arguments.positional;
  const Value* folder = arguments.value("-t|--target-directory");
  const Value here = Value::of(".");
  if (folder == nullptr && sources.size() < 2) {
    if (call.program() != "ln") return {};
    folder = &here;
  }
  const Value& target = folder != nullptr ? *folder : sources.back();
  if (folder == nullptr) sources = sources.first(sources.size() - 1);
  const bool replaces_link = call.program() == "ln" && arguments.has("-n");
  const bool into_folder = !arguments.has("-T|--no-target-directory") &&
                           (folder != nullptr || sources.size() > 1 || target.text.ends_with('/') ||
                            (!replaces_link && call.type_of(target) == Disk::Type::folder));
  std::vector<std::pair<Value, Value>> pairs;
  for (const Value& source : sources) {
    Value destination = target;
    std::string_view path = source.text;
    while (path.size() > 1 && path.ends_with('/')) path.remove_suffix(1);
    if (into_folder)
      destination.append(source.with_text(concat(target.text.ends_with('/') ? "" : "/", file_name(path))));
    pairs.emplace_back(source, std::move(destination));
  }
  return pairs;
}

// A copy onto a folder, or of files not known by name, overwrites only what has the same name.
Access access_for(const Call& call, const Arguments& arguments, const Value& destination) {
  if (arguments.has("-n|--no-clobber|-b|--backup") || arguments.text("--update") == "none")
    return Access::create;
  return !destination.known || call.type_of(destination) == Disk::Type::folder ? Access::edit
                                                                               : Access::replace;
}

void link_file(Call& call, const Value& source, const Value& link, const Arguments& arguments) {
  const bool is_symbolic = arguments.has("-s|--symbolic|--symbolic-link");
  // A link is replaced itself, not followed.
  const Path path = call.path_of(link, false);
  const Value beside = source.with_text(
      is_symbolic && !arguments.has("-r") ? absolute_path(parent_path(path.text), source.text) : source.text);
  const Path target = call.path_of(beside);
  const bool is_link = call.is_local() && call.walker.disk.type(call.state(), path.text) == Disk::Type::link;
  const bool replaces = arguments.has("-f|--force") && !is_link;
  call.emit({.kind = Kind::write,
             .action = Action::create,
             .access = replaces ? Access::replace : Access::create,
             .target = path.text,
             .certainty = path.certainty,
             .names = {link.shown()},
             .detail = target.text});
  if (path.certainty == Certainty::exact && target.certainty == Certainty::exact && call.is_local())
    call.state().files.edit(path.text).link = target.text;
}

void copy_files(Call& call) {
  const bool installs = call.program() == "install";
  const Arguments arguments{
      call.arguments,
      {.values = installs ? "-t|--target-directory|-m|--mode|-o|--owner|-g|--group|-S|--suffix"
                          : "-t|--target-directory|-S|--suffix"}};
  if (only_explains(call, arguments)) return;
  if (installs && arguments.has("-d|--directory")) {
    for (const Value& folder : arguments.positional) call.make_folder(folder);
    return;
  }
  for (const auto& [source, destination] : destinations(call, arguments)) {
    if (call.program() == "ln" || (!installs && arguments.has("-s|-l|--symbolic-link|--link"))) {
      link_file(call, source, destination, arguments);
      continue;
    }
    const Depth depth = call.type_of(source) == Disk::Type::file
                            ? Depth::single
                            : depth_of(arguments, "-r|-R|-a|--recursive|--archive");
    call.write(destination, access_for(call, arguments, destination), call.read(source, Access::load, depth),
               depth);
    if (const Value* mode = arguments.value("-m|--mode"))
      if (Effect* effect = call.write(destination, Access::attributes)) effect->detail = mode->text;
  }
}

void move_files(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-t|--target-directory|-S|--suffix"}};
  if (only_explains(call, arguments)) return;
  for (const auto& [source, destination] : destinations(call, arguments)) {
    const Path from = call.path_of(source, false);
    const Path to = call.path_of(destination);
    const Depth depth = call.type_of(source) == Disk::Type::file ? Depth::single : Depth::recursive;
    const MadeFile* made = call.state().files.find(from.text);
    const bool existed = call.is_local() && call.walker.disk.type_before(from.text) != Disk::Type::absent;
    const std::string origin = existed ? from.text : made != nullptr ? made->moved_from : "";
    Value contents = call.read(source, Access::load, depth);
    call.write(destination, access_for(call, arguments, destination), contents, depth);
    call.emit({.kind = Kind::remove,
               .action = Action::remove,
               .access = Access::move,
               .target = from.text,
               .certainty = from.certainty,
               .names = {source.shown()},
               .detail = to.text,
               .recursive = depth == Depth::recursive,
               .own = made != nullptr && !existed,
               .from_unset = source.from_unset});
    if (to.certainty == Certainty::exact && call.is_local() && !origin.empty())
      call.state().files.edit(to.text).moved_from = origin;
  }
}

void change_attributes(Call& call) {
  // A mode such as `-x` looks like a flag.
  Values words;
  Depth depth = Depth::single;
  for (const Value& word : call.arguments) {
    const bool is_flag =
        word.text.starts_with("--") ||
        (word.text.starts_with('-') && word.text.find_first_not_of("RvfchHLP", 1) == std::string::npos);
    if (is_flag && (word.is("--recursive") || (word.text[1] != '-' && contains(word.text, "R"))))
      depth = Depth::recursive;
    if (!is_flag || word.text.starts_with("--reference")) words.push_back(word);
  }
  for (const Value& file : words_from(words, 1))
    if (Effect* effect = call.write(file, Access::attributes, {}, depth)) effect->detail = words[0].text;
}

void truncate_files(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-s|--size|-r|--reference"}};
  const bool grows = arguments.text("-s|--size").find_first_of("+>") == 0;
  for (const Value& file : arguments.positional) call.write(file, grows ? Access::append : Access::replace);
}

void copy_blocks(Call& call) {
  const auto operand = [&call](std::string_view key) -> std::optional<Value> {
    const auto word = std::find_if(call.arguments.rbegin(), call.arguments.rend(),
                                   [key](const Value& one) { return one.text.starts_with(key); });
    return word == call.arguments.rend() ? std::nullopt : std::optional{word->substr(key.size())};
  };
  const Value data = call.reworked(call.read(operand("if=").value_or(Value::of("-"))));
  const auto file = operand("of=");
  call.invocation.read_only = !file;
  if (!file) return call.print(data);
  call.write(*file,
             contains(operand("oflag=").value_or(Value{}).text, "append") ? Access::append : Access::replace,
             data);
}

void make_temporary(Call& call) {
  const Arguments arguments{call.arguments, {.values = "-p|--suffix"}};
  const Value* given = arguments.value("-p|--tmpdir");
  Value folder = given != nullptr ? *given : call.variable("TMPDIR");
  if (folder.empty()) folder = Value::of("/tmp");
  const bool is_in_folder = arguments.positional.empty() || arguments.has("-p|--tmpdir|-t");
  Value path = is_in_folder ? folder.with_text(folder.text + "/") : Value{};
  path.append(arguments.positional.empty() ? Value::of("tmp.XXXXXXXXXX") : arguments.positional[0]);
  // The number keeps two calls apart, as the random letters would.
  path.text += concat(".", call.walker.invocations.size(), arguments.text("--suffix"));
  if (arguments.has("-d|--directory"))
    call.make_folder(path);
  else
    call.write(path, Access::create, {});
  path.text += '\n';
  call.print(path);
  call.state().outcome = Outcome::success;
}

constexpr Handler kFilePrograms[] = {
    {"ls", list_files, true},     {"rm|unlink|shred|srm", remove_files},
    {"mkdir", make_folders},      {"cp|ln|install", copy_files},
    {"mv", move_files},           {"chmod|chown|chgrp|chattr", change_attributes},
    {"truncate", truncate_files}, {"dd", copy_blocks},
    {"mktemp", make_temporary},
};

}  // namespace

std::span<const Handler> file_handlers() { return kFilePrograms; }

}  // namespace gatesh::effects
