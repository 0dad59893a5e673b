#include "runner/frontends/clients/briefing.h"

#include "base/secrets/secrets.h"

namespace gatesh::clients {
namespace {

constexpr size_t kMostNamedVariables = 12;

std::string withheld_line(const Context& context) {
  Strings names;
  for (const std::string& entry : context.secrets.withheld.entries)
    if (has(context.secrets.values, variable_value(entry)) && !entry.starts_with("CLAUDE_CODE_"))
      names.emplace_back(variable_name(entry));
  if (names.empty()) return {};
  if (names.size() > kMostNamedVariables) {
    names[kMostNamedVariables] = concat("and ", names.size() - kMostNamedVariables, " more");
    names.resize(kMostNamedVariables + 1);
  }
  return concat("- These variables are withheld, except from a tool that signs in with one: ",
                printable(join(names, ", ")), ".\n");
}

}  // namespace

std::string briefing_for(const Context& context) {
  const Walls& walls = context.situation.walls;
  return concat(
      "Shell commands run in gatesh's sandbox.\n- They can write in ",
      walls.workspace.empty() ? "no project folder" : printable(walls.workspace),
      walls.added.empty() ? "" : printable(", " + join(walls.added, ", ")),
      ". A path elsewhere opens when the command spells it out: to read, or to make something new beside the "
      "workspace or at the top of the home folder.\n"
      "- /tmp (use $TMPDIR if that is set), dot-folders in the home folder, and global installs are private. "
      "The person "
      "will not find what you leave there, so they are no place for a backup.\n",
      withheld_line(context), "- In output, ", kMaskedSecret,
      " stands for a secret that programs still get. Never write it into a file.\n"
      "- If a command is blocked, do not go round the block. Take the safer way that it names, or tell the "
      "person its "
      "id and carry on with other work. sudo cannot work.");
}

}  // namespace gatesh::clients
