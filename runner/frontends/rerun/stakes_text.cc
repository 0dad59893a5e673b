#include "runner/frontends/rerun/stakes_text.h"

#include <map>

#include "base/secrets/secrets.h"
#include "runner/frontends/report/words.h"
#include "runner/records/approvals/describe.h"

namespace gatesh::rerun {
namespace {

constexpr size_t kMostShown = 20;
constexpr size_t kLongestShownLine = 2000;

std::string inert(std::string_view text, const Strings& secrets) {
  return report::shortened(mask_secrets(text, secrets), kLongestShownLine);
}

// " (new: 1a2b3c4 Fix the cart)"
std::string new_details(const Stake& before, const Stake& now) {
  Strings added = now.details;
  std::erase_if(added, [&before](const std::string& line) { return has(before.details, line); });
  return added.empty() ? ""
                       : concat(" (new: ", added.front(),
                                added.size() > 1 ? concat(", and ", added.size() - 1, " more") : "", ')');
}

}  // namespace

std::string describe(const Stakes& stakes, std::string_view command, const Strings& secrets) {
  using approvals::labelled_line;
  std::string text;
  for (const bool is_sent : {true, false}) {
    const char* label = is_sent ? "sends" : "destroys";
    size_t count = 0;
    for (const Stake& stake : stakes.list) {
      if (stake.is_sent != is_sent || stake.name == command || ++count > kMostShown) continue;
      text += labelled_line(label, inert(stake.name, secrets));
      for (const std::string& line : stake.details) text += labelled_line("", "| " + inert(line, secrets));
    }
    if (count > kMostShown) text += labelled_line(label, concat("and ", count - kMostShown, " more"));
  }
  for (const std::string& spot : stakes.blind_spots) text += labelled_line("mind", spot);
  return text;
}

Strings differences(const Stakes& before, const Stakes& now, const Strings& secrets) {
  std::map<std::pair<bool, std::string_view>, const Stake*> unmatched;
  for (const Stake& stake : before.list) unmatched[{stake.is_sent, stake.name}] = &stake;
  Strings lines;
  const auto tell = [&](const Stake& stake, std::string_view lead, std::string_view link = " ",
                        std::string_view tail = "") {
    lines.push_back(
        printable(inert(concat(lead, stake.is_sent ? "send" : "destroy", link, stake.name, tail), secrets)));
  };
  for (const Stake& stake : now.list) {
    const auto old = unmatched.extract({stake.is_sent, stake.name});
    if (!old)
      tell(stake, "it would now also ");
    else if (old.mapped()->digest != stake.digest)
      tell(stake, "what it would ", " has changed: ", new_details(*old.mapped(), stake));
  }
  for (const auto& [name, stake] : unmatched) tell(*stake, "it would no longer ");
  if (const size_t count = lines.size(); count > kMostShown) {
    lines.resize(kMostShown);
    lines.push_back(concat("and ", count - kMostShown, " more"));
  }
  return lines;
}

}  // namespace gatesh::rerun
