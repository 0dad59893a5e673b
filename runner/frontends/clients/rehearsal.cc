#include "runner/frontends/clients/rehearsal.h"

namespace gatesh::clients {

std::string_view name_of(Rehearsal::Outcome outcome) {
  constexpr std::string_view kNames[] = {"passed", "failed", "untried"};
  return kNames[static_cast<int>(outcome)];
}

Strings describe(const Rehearsal& rehearsal, std::string_view client_title) {
  constexpr std::string_view kVerbs[] = {"worked", "failed", "were not tried"};
  Strings lines{concat("A block, an approval and a retry ", kVerbs[static_cast<int>(rehearsal.outcome)],
                       " with ", client_title, " itself", rehearsal.why.empty() ? "" : ": ",
                       printable(rehearsal.why), '.')};
  for (const std::string& step : rehearsal.unknown_steps)
    lines.push_back("It gives its shell a step that gatesh does not know, and judges by itself: " +
                    printable(step));
  if (!rehearsal.unknown_tools.empty())
    lines.push_back("It has tools that gatesh does not know, and judges by their paths and addresses: " +
                    printable(join(rehearsal.unknown_tools, ", ")));
  return lines;
}

}  // namespace gatesh::clients
