#include "runner/records/approvals/tally.h"

#include "base/files.h"
#include "base/paths.h"
#include "runner/records/approvals/formats.h"

namespace gatesh::approvals {
namespace {

std::string tallies_folder(const std::string& folder) { return folder + "/tallies"; }

std::string tally_file(const std::string& folder, const std::string& conversation) {
  return concat(tallies_folder(folder), '/', digest(conversation, 32), ".json");
}

}  // namespace

std::string Tally::why_fallen_back() const {
  if (!damage.empty()) return concat("losing count of the blocks (", printable(damage), ')');
  return in_a_row.size() >= kMostBlocksInARow ? concat(kMostBlocksInARow, " blocks in a row")
                                              : concat(kMostBlocksInAll, " blocks in this conversation");
}

void Tally::count(const std::string& cause) {
  if (has_fallen_back()) return;
  add_once(in_a_row, cause);
  add_once(in_all, cause);
}

void Tally::forgive() {
  if (in_all.size() >= kMostBlocksInAll) in_all.clear();
  in_a_row.clear();
  damage.clear();
}

bool can_fall_back(const Context& context) {
  return !context.conversation.empty() && context.config.policy.mode == Mode::automatic &&
         !context.config.is_job;
}

bool has_fallen_back(const Context& context) {
  return can_fall_back(context) && read_tally(context).has_fallen_back();
}

Tally read_tally(const Context& context) {
  Tally tally = read_tally(context.places.project_state(), context.conversation);
  tally.workspace = context.places.workspace;
  const Strings& intents = context.situation.intents;
  if (intents.empty() || !tally.damage.empty()) return tally;
  // With their number, since the person may well say the same again.
  const std::string heard = digest(concat(intents.size(), ' ', intents.back()), 16);
  if (std::exchange(tally.heard, heard) != heard) tally.forgive();
  return tally;
}

Tally read_tally(const std::string& folder, const std::string& conversation) {
  Tally tally{.conversation = conversation};
  if (const Status loaded = load(tally_file(folder, conversation), tally); !loaded)
    tally.damage = loaded.error().text();
  tally.conversation = conversation;
  return tally;
}

std::vector<Tally> read_tallies(const std::string& folder) {
  std::vector<Tally> tallies;
  for (const std::string& name : list_folder(tallies_folder(folder)).value_or({})) {
    const std::string file = join_path(tallies_folder(folder), name);
    const auto info = entry_info(file);
    Tally tally;
    if (!info || !name.ends_with(".json") || !load(file, tally)) continue;
    tally.written = milliseconds_of(info->st_mtim);
    tallies.push_back(std::move(tally));
  }
  return tallies;
}

Status write_tally(const std::string& folder, const Tally& tally) {
  const std::string file = tally_file(folder, tally.conversation);
  return tally.in_all.empty() ? remove_tree(file) : store(file, tally);
}

}  // namespace gatesh::approvals
