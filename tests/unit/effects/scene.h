// A small home folder and workspace, and effects written as short lines to compare.
#pragma once

#include <initializer_list>
#include <string>
#include <string_view>

#include "classifier/effects/effects.h"

namespace gatesh::effects {

// The workspace is ~/shop. The sandbox's own /tmp is a folder beside the home folder.
[[nodiscard]] const Situation& scene();

// "delete -r data", "send host < file:.env", "git discard src". Paths are from the workspace or `~`.
[[nodiscard]] std::string line_for(const Effect& effect);

struct Row {
  std::string_view command;
  // Its effects in order, with "; " between them. Files that are only listed or loaded are left out.
  std::string_view effects;
};
void expect_effects(std::initializer_list<Row> rows);

}  // namespace gatesh::effects
