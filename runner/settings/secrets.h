// What gatesh keeps from commands, and from the judge.
#pragma once

#include <string>

#include "base/gate/situation.h"

namespace gatesh {

struct Secrets {
  Environment withheld;   // the caller's secret-looking variables, which only a grant passes on
  std::string model_key;  // not among them, so that no grant can
  Strings values;         // all that must not reach a log: of these, and of those that the person passes on

  [[nodiscard]] bool are_in(std::string_view text) const;
  // Any variable that holds one becomes a withheld one there, with a stand-in.
  void take_out_of(Situation& situation) const;
  void take_out_of(Strings& words) const;
  // For Situation::withheld.
  [[nodiscard]] Environment stand_ins() const;

  void serialize(auto& archive) { archive(withheld, model_key, values); }
};

// Of an address, its scheme, host and port, and a database's name. Of anything else, nothing.
[[nodiscard]] std::string stand_in_for(std::string_view secret);

}  // namespace gatesh
