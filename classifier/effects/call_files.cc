// A call's reads, writes and deletes.
#include "base/paths.h"
#include "base/secrets/secrets.h"
#include "classifier/effects/call.h"

namespace gatesh::effects {
namespace {

// Devices that hold nothing of anyone's.
bool is_harmless_device(std::string_view path) {
  return path.starts_with("/dev/") &&
         tools::matches("null|zero|full|random|urandom|tty|pts/*", path.substr(5));
}

// The descriptor that a path such as /dev/stdin names; empty for any other path.
std::string_view descriptor_named(std::string_view path) {
  if (path == "/dev/stdin") return "0";
  if (path == "/dev/stdout") return "1";
  if (path == "/dev/stderr") return "2";
  return tools::matches("/dev/fd/*|/proc/self/fd/*|/proc/thread-self/fd/*", path) ? file_name(path) : "";
}

Effect file_effect(const Call& call, Kind kind, Action action, const Value& word, Path path, Depth depth) {
  Effect effect{.kind = kind,
                .action = action,
                .target = std::move(path.text),
                .certainty = path.certainty,
                .names = {word.shown()}};
  effect.recursive = depth == Depth::recursive;
  effect.from_unset = word.from_unset;
  if (kind != Kind::read && call.is_local() && path.certainty != Certainty::unknown)
    effect.own = call.state().files.find(effect.target) != nullptr &&
                 call.walker.disk.type_before(effect.target) == Disk::Type::absent;
  return effect;
}

// The entries for a path and for everything under it.
template <typename Visit>
void visit_made_files(const State& state, const std::string& path, Visit visit) {
  if (const MadeFile* file = state.files.find(path)) visit(*file);
  state.files.each(join_path(path, ""), [&visit](const std::string&, const MadeFile& file) { visit(file); });
}

}  // namespace

Path Call::path_of(const Value& word, bool follow_last) const {
  const size_t gap = word.known ? std::string::npos : word.text.find(kGap);
  const std::string& folder = state().folder;
  if (!is_local()) {
    if (!word.known) return {word.shown(), Certainty::unknown};
    return {folder.empty() || word.text.starts_with('~') ? word.text : absolute_path(folder, word.text)};
  }
  // Only a date or a random number is sure to hold no slash, so it alone can start a name in this folder.
  if ((gap == 0 && !word.fresh) || (folder.empty() && !word.text.starts_with('/')))
    return {word.shown(), Certainty::unknown};
  std::string path = word.text.starts_with('/') ? word.text : join_path(folder, word.text);
  if (!walker.spend(path.size() / 128)) return {word.shown(), Certainty::unknown};
  if (word.known || word.fresh) return {walker.disk.resolve(state(), path, follow_last)};
  if (contains(word.text.substr(gap), "/..")) return {word.shown(), Certainty::unknown};
  path.resize(path.rfind('/', path.size() - (word.text.size() - gap)) + 1);
  return {walker.disk.resolve(state(), path, true), Certainty::within};
}

Disk::Type Call::type_of(const Value& word) const {
  if (!is_local() || !word.known || word.empty()) return Disk::Type::absent;
  const Path path = path_of(word);
  return path.certainty == Certainty::exact ? walker.disk.type(state(), path.text) : Disk::Type::absent;
}

Value Call::read(const Value& word, Access access, Depth depth) {
  if (word.is("-")) return take_input();
  if (word.empty() || word.is("/dev/null")) return {};
  Path path = path_of(word);
  if (is_harmless_device(path.text)) return Value::unknown();
  if (const std::string_view descriptor = descriptor_named(path.text); !descriptor.empty()) {
    const Value* opened = state().descriptors.find(descriptor);
    return descriptor == "0" ? take_input() : opened != nullptr ? *opened : Value::unknown();
  }
  Effect& effect = emit(file_effect(*this, Kind::read, Action::read, word, std::move(path), depth));
  effect.access = access;
  if (access == Access::list) return Value::unknown();
  const bool is_environment = effect.target.starts_with("/proc/") && effect.target.ends_with("/environ");
  Value contents = walker.from_source(
      {is_environment ? Source::Origin::environment : Source::Origin::file, effect.target}, &effect);
  if (!is_local()) return contents;
  visit_made_files(state(), effect.target, [&](const MadeFile& file) { contents.add_marks(file.contents); });
  if (effect.certainty != Certainty::exact) return contents;
  if (const MadeFile* made = state().files.find(effect.target); made != nullptr && !made->is_folder) {
    Value written = made->contents;
    written.add_marks(contents);
    return written;
  }
  // Text that is read may end up in a verdict, so secrets and other people's files stay unknown.
  const Walls& walls = walker.situation.walls;
  if (walls.is_in_workspace(effect.target) || is_within(effect.target, "/tmp"))
    contents.lookup = std::make_shared<const Value::Lookup>(
        [&disk = walker.disk, file = effect.target]() -> std::optional<std::string> {
          auto text = is_secret_file(file) ? std::nullopt : disk.read(file);
          return text && find_secrets(*text).empty() ? text : std::nullopt;
        });
  return contents;
}

Value Call::read_all(Words files, Depth depth) {
  if (files.empty()) return take_input();
  Value contents;
  for (const Value& file : files) contents.append(read(file, Access::load, depth));
  return contents;
}

Effect* Call::write(const Value& word, Access access, const Value& contents, Depth depth) {
  if (word.empty() || word.is("/dev/null")) return nullptr;
  Path path = path_of(word);
  if (const std::string_view descriptor = descriptor_named(path.text); descriptor == "1")
    print_verbatim(contents);
  else if (descriptor == "2" || path.text == "/dev/tty")
    walker.show(contents);
  else if (!descriptor.empty())
    walker.write_to_channels(contents, state());
  if (is_harmless_device(path.text) || !descriptor_named(path.text).empty()) return nullptr;

  if (access == Access::replace && path.text == walker.context.absent_file) access = Access::create;
  Effect& effect =
      emit(file_effect(*this, Kind::write, access == Access::create ? Action::create : Action::edit, word,
                       std::move(path), depth));
  effect.access = access;
  effect.sources = walker.sources_of(contents);
  if (!is_local() || effect.certainty != Certainty::exact || access == Access::attributes) return &effect;

  const Disk::Type before = walker.disk.type(state(), effect.target);
  if (before == Disk::Type::folder && contents.marks.empty()) return &effect;
  if (before != Disk::Type::absent && access == Access::create && contents.marks.empty()) return &effect;
  const std::optional<Value> old = access == Access::append && before == Disk::Type::file
                                       ? contents_of(word).value_or(Value::unknown())
                                       : Value{};
  MadeFile& file = state().files.edit(effect.target);
  file.is_folder |=
      before == Disk::Type::folder || (before == Disk::Type::absent && depth == Depth::recursive);
  if (access == Access::replace || (access != Access::append && before == Disk::Type::absent)) {
    file.contents = contents;
  } else if (access == Access::append) {
    file.contents = *old;
    file.contents.append(contents);
  } else {
    file.contents.add_marks(contents);
    file.contents = either(file.contents, Value::unknown());
  }
  return &effect;
}

void Call::make_folder(const Value& word) {
  const Effect* effect = write(word, Access::create, Value::unknown(), Depth::recursive);
  if (effect == nullptr || !is_local() || effect->certainty != Certainty::exact) return;
  for (std::string above{parent_path(effect->target)};
       walker.disk.type(state(), above) == Disk::Type::absent && above != "/";
       above = std::string{parent_path(above)})
    state().files.edit(above).is_folder = true;
}

Effect& Call::remove(const Value& word, Depth depth) {
  Value pattern = word;
  pattern.fresh = word.fresh && state().files.find(path_of(word, false).text) != nullptr;
  Effect& effect =
      emit(file_effect(*this, Kind::remove, Action::remove, word, path_of(pattern, false), depth));
  if (effect.certainty != Certainty::exact) effect.sources = walker.sources_of(word);
  if (!is_local() || effect.certainty == Certainty::unknown) return effect;
  // What was moved here is lost with it.
  Strings origins;
  visit_made_files(state(), effect.target, [&](const MadeFile& file) {
    if (!file.moved_from.empty()) origins.push_back(file.moved_from);
  });
  for (const std::string& origin : origins)
    emit({.kind = Kind::remove,
          .action = Action::remove,
          .target = origin,
          .names = {word.shown()},
          .recursive = true});
  return effect;
}

std::optional<Value> Call::contents_of(const Value& word) const {
  if (!is_local() || word.empty()) return std::nullopt;
  const Path path = path_of(word);
  if (path.certainty != Certainty::exact) return std::nullopt;
  if (const MadeFile* made = state().files.find(path.text); made != nullptr && !made->is_folder)
    return made->contents.resolved();
  std::optional<std::string> text = walker.disk.read(path.text);
  if (!text || !walker.spend(1, text->size())) return std::nullopt;
  return Value{.text = std::move(*text)};
}

void Call::change_folder(const Value& word) {
  const Path path = path_of(word);
  state().folder = path.certainty == Certainty::exact && path.text.starts_with('/') ? path.text : "";
}

}  // namespace gatesh::effects
