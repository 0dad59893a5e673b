#include "base/grant.h"

#include <boost/algorithm/string/replace.hpp>

#include "base/paths.h"
#include "base/walls.h"

namespace gatesh {

std::string Grant::opening_for(std::string_view path) const {
  // These come first, since a name with gaps opens only what is new.
  for (const std::string& granted : write)
    if (is_within(path, granted)) return granted;
  for (const std::string& granted : write) {
    const std::string_view folder = parent_path(granted);
    if (!contains(file_name(granted), kGap) || !is_within(path, folder)) continue;
    const std::string_view below = relative_to(path, folder);
    const std::string_view name = below.substr(0, below.find('/'));
    if (!is_looked_for_above(name) &&
        matches_wildcard(boost::replace_all_copy(std::string{file_name(granted)}, kGap, "*"), name))
      return join_path(folder, name);
  }
  return {};
}

}  // namespace gatesh
