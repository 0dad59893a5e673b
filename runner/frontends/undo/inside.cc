#include "runner/frontends/undo/inside.h"

#include <map>
#include <nlohmann/json.hpp>
#include <ranges>

#include "base/files.h"
#include "base/json_text.h"
#include "base/paths.h"
#include "runner/frontends/undo/project.h"
#include "sandbox/undo/fields.h"
#include "sandbox/undo/lost_and_found.h"

namespace gatesh::undo {
namespace {

// Newest first.
Result<std::vector<Findable>> ask_for_list() {
  TRY_ASSIGN(const UniqueFd list, open_file(std::string{kLostAndFound}, O_RDWR));
  ::lseek(list.get(), 0, SEEK_SET);
  TRY_ASSIGN(const std::string text, read_all(list.get(), 1024 * kMebibyte));
  std::vector<Findable> files;
  for (const std::string_view line : split(text, '\n'))
    if (Findable file;
        std::apply([line](auto&... fields) { return read_line(line, fields...); }, file.fields()))
      files.push_back(std::move(file));
  std::ranges::stable_sort(files, std::greater{}, &Findable::time);
  return files;
}

bool is_missing(const Findable& file) {
  const auto present = entry_info(file.path);
  return present ? S_ISREG(present->st_mode) && present->st_size == 0 && S_ISREG(file.mode) && file.size > 0
                 : errno == ENOENT;
}

Status bring_back(const Findable& file) {
  TRY(make_folders(std::string{parent_path(file.path)}, 0777));
  if (S_ISDIR(file.mode)) return make_folders(file.path, (file.mode & 0777) | S_IRWXU);
  if (S_ISLNK(file.mode)) return checked(::symlink(file.link_text.c_str(), file.path.c_str()), "symlink");
  if (!S_ISREG(file.mode)) return checked(::mkfifo(file.path.c_str(), file.mode & 0777), "mkfifo");
  const auto kept = open_file(concat(kLostAndFound, '/', file.id, '/', file.step), O_RDWR);
  if (!kept) return Error{.cause = "it is no longer kept whole"};
  const bool is_new = !entry_info(file.path);
  TRY_ASSIGN(const UniqueFd target,
             open_file(file.path, O_WRONLY | O_NOFOLLOW | (is_new ? O_CREAT | O_EXCL : 0)));
  if (const auto copied = copy_contents(kept->get(), target.get()); !copied) {
    std::ignore = is_new ? ::unlink(file.path.c_str()) : ::ftruncate(target.get(), 0);
    return copied.error();
  }
  TRY(checked(::fchmod(target.get(), file.mode & 0777), "chmod"));
  return checked(
      ::futimens(target.get(), std::array{timespec{0, UTIME_OMIT}, timespec_of(file.modified)}.data()),
      "times");
}

Result<int64_t> start_of_span(const Arguments& arguments, const std::vector<Findable>& files) {
  if (!arguments.has("since")) return 0;
  const std::string when = arguments.value("since");
  if (when.size() >= kShortestSureId)
    for (const Findable& file : files | std::views::reverse)
      if (file.id.starts_with(when)) return file.time;
  return parse_moment(arguments.setting("since"));
}

// Without the rest of its database, a journal would be played into whatever is there now.
void drop_lone_journals(std::vector<Findable>& files) {
  std::multimap<std::string, std::string> missing;  // path and id
  for (const Findable& file : files) missing.emplace(file.path, file.id);
  std::erase_if(files, [&missing](const Findable& file) {
    const std::string database{database_of(file.path)};
    if (database == file.path) return false;
    const auto [first, last] = missing.equal_range(database);
    return first == last
               ? entry_info(database).has_value()
               : std::none_of(first, last, [&file](const auto& one) { return one.second == file.id; });
  });
}

// Of each path, the latest version with anything in it.
Result<std::vector<Findable>> choose_files(const Arguments& arguments, const std::string& folder) {
  TRY_ASSIGN(std::vector<Findable> files, ask_for_list());
  TRY_ASSIGN(const int64_t since, start_of_span(arguments, files));
  std::span<const std::string> operands = arguments.operands;
  std::string id;
  const auto is_named = [&operands](const Findable& file) { return file.id.starts_with(operands.front()); };
  if (!operands.empty() && !operands.front().empty() && std::ranges::any_of(files, is_named)) {
    id = std::ranges::find_if(files, is_named)->id;
    operands = operands.subspan(1);
  }
  Strings paths;
  for (const std::string& one : operands) paths.push_back(absolute_path(folder, one));
  std::erase_if(files, [&](const Findable& file) {
    return file.time < since || (!id.empty() && file.id != id) ||
           (!paths.empty() && !is_within_any(file.path, paths)) || !is_missing(file);
  });
  drop_lone_journals(files);
  if (!files.empty() && arguments.operands.empty() && !arguments.has("since") && !arguments.has("list"))
    std::erase_if(files, [latest = files.front().id](const Findable& file) { return file.id != latest; });
  std::ranges::stable_sort(
      files, {}, [](const Findable& file) { return std::pair{std::string_view{file.path}, file.size == 0}; });
  const auto repeats = std::ranges::unique(files, {}, &Findable::path);
  files.erase(repeats.begin(), repeats.end());
  return files;
}

}  // namespace

Result<int> undo_from_inside(const Arguments& arguments) {
  for (const auto& [name, value] : arguments.options)
    if (!is_one_of(name, {"list", "since", "json"}))
      return Error{.cause = concat("--", name, " cannot be used from inside the sandbox"),
                   .remedy = "the person can run this in their own terminal"};
  const std::string folder = read_link("/proc/self/cwd").value_or("/");
  TRY_ASSIGN(const std::vector<Findable> files, choose_files(arguments, folder));
  if (files.empty() && !arguments.has("list"))
    return Error{
        .cause = concat("nothing ", arguments.operands.empty() ? "" : "there ",
                        "that this conversation destroyed is missing"),
        .remedy =
            "inside the sandbox, undo only brings back deleted and emptied files; the person can undo more"};
  constexpr size_t kMostShown = 40;
  auto list = nlohmann::ordered_json::array();
  std::string text;
  bool has_failed = false;
  for (const Findable& file : files) {
    const Status done = arguments.has("list") ? Status{} : bring_back(file);
    const std::string_view what = arguments.has("list") ? "missing" : done ? "restored" : "failed";
    const std::string_view path = relative_to(file.path, folder);
    const std::string detail = !done                   ? done.error().text()
                               : arguments.has("list") ? concat(file.id, "  ", file.command)
                                                       : "";
    has_failed |= !done;
    list.push_back({{"change", what}, {"path", path}, {"id", file.id}, {"detail", detail}});
    if (!done || list.size() <= kMostShown)
      text += printable(concat(what, std::string(10 - what.size(), ' '), path, detail.empty() ? "" : "  ",
                               detail)) +
              '\n';
  }
  if (list.size() > kMostShown) text += concat(list.size(), " paths in all\n");
  if (arguments.has("json")) text = json_text(nlohmann::ordered_json{{"files", list}}) + '\n';
  const int status = print(text);
  return has_failed ? 1 : status;
}

}  // namespace gatesh::undo
