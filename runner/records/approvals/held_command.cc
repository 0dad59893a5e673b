#include "runner/records/approvals/held_command.h"

#include <nlohmann/json.hpp>

#include "base/files.h"
#include "base/paths.h"
#include "base/state_file.h"

namespace gatesh {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Environment, entries)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stake, is_sent, name, digest, details, changed)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Stakes, list, blind_spots, failure)

namespace approvals {

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(HeldCommand, key, obstacle, words, environment, withheld, examined, stakes)

namespace {

std::string held_folder(const std::string& folder) { return folder + "/held"; }

}  // namespace

// As MessagePack, since JSON's text could not hold bytes that are not UTF-8.
Status hold_command(const std::string& folder, const std::string& id, const HeldCommand& command) {
  nlohmann::json root = command;
  root["version"] = kStateFormatVersion;
  std::string bytes;
  nlohmann::json::to_msgpack(root, bytes);
  return with_state_remedy(replace_file(join_path(held_folder(folder), id), bytes));
}

Result<HeldCommand> read_held_command(const std::string& folder, const Block& block) {
  const std::string file = join_path(held_folder(folder), file_name(block.id));
  TRY_ASSIGN(const std::string bytes, read_file(file));
  try {
    const nlohmann::json root = nlohmann::json::from_msgpack(bytes);
    if (root.at("version") != kStateFormatVersion) return unknown_format(file);
    if (root.at("key") != block.key) return system_error(file, ENOENT);
    return root.get<HeldCommand>();
  } catch (const nlohmann::json::exception&) {
    return Error{.cause = file + " is damaged"};
  }
}

void drop_held_commands(const std::string& folder, const std::vector<Block>& blocks) {
  for (const std::string& id : list_folder(held_folder(folder)).value_or({}))
    if (const auto block = std::ranges::find(blocks, id, &Block::id);
        block == blocks.end() || block->state == Block::State::declined)
      std::ignore = remove_tree(join_path(held_folder(folder), id));
}

}  // namespace approvals
}  // namespace gatesh
