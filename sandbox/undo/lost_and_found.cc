#include "sandbox/undo/lost_and_found.h"

#include <sys/mman.h>

#include "base/files.h"
#include "base/paths.h"
#include "sandbox/undo/fields.h"

namespace gatesh::undo {
namespace {

// By a path that this command could read. A copy is no way round a `Read` rule, or into another command's
// grant.
bool may_hand_out(const Entry& entry, const Step& step, const LostAndFound& asker) {
  const auto is_open = [&walls = asker.walls](const std::string& path) {
    return is_within_any(path, walls.write) && !is_within_any(path, walls.hidden) &&
           !any_covers(walls.unreadable, path);
  };
  return entry.version > 1 && !entry.heading.is_undo && entry.heading.conversation == asker.conversation &&
         step.keeps() && !step.is_harmless && step.area != Area::git && is_open(step.path) &&
         is_open(home_of(step, entry.steps));
}

std::string list_of(const LostAndFound& asker) {
  std::string lines;
  for (const std::string& id : asker.store.ids()) {
    const Entry entry = asker.store.read(id).value_or({});
    for (const Step& step : entry.steps) {
      if (!may_hand_out(entry, step, asker)) continue;
      constexpr size_t kLongestCommand = 200;
      Findable file{id,
                    entry.heading.command.substr(0, kLongestCommand),
                    step.about,
                    step.time,
                    home_of(step, entry.steps),
                    step.mode,
                    step.stamp.size,
                    step.stamp.modified,
                    S_ISLNK(step.mode) ? step.detail : ""};
      lines += std::apply([](const auto&... fields) { return line_of(fields...); }, file.fields());
    }
  }
  return lines;
}

}  // namespace

const std::string& home_of(const Step& loss, std::span<const Step> steps) {
  if (loss.kind != Step::Kind::rewritten || loss.detail == Step::kInPlace) return loss.path;
  const auto move = std::ranges::find_if(
      steps, [&loss](const Step& one) { return one.moves() && one.stamp == loss.stamp; });
  return move == steps.end() ? loss.path : move->path;
}

Result<LostAndFound::Found> LostAndFound::open(std::string_view path) const {
  if (path == kLostAndFound) {
    UniqueFd list{::memfd_create("lost", MFD_CLOEXEC)};
    TRY(write_all(list.get(), list_of(*this)));
    return Found{std::move(list)};
  }
  const std::string_view id = file_name(parent_path(path));
  uint64_t number = 0;
  if (!read_field(file_name(path), number)) return system_error(path, ENOENT);
  TRY_ASSIGN(const Entry entry, store.read(id));
  const auto step = std::ranges::find(entry.steps, number, &Step::about);
  if (step == entry.steps.end() || !may_hand_out(entry, *step, *this)) return system_error(path, ENOENT);
  TRY_ASSIGN(UniqueFd copy, open_file(store.folder, O_RDWR | O_TMPFILE));
  TRY(store.copy_out(id, *step, copy.get()));
  return Found{std::move(copy), step->stamp, home_of(*step, entry.steps)};
}

}  // namespace gatesh::undo
