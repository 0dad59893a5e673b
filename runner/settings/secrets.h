// What gatesh keeps from commands, and from the judge.
#pragma once

#include <string>

#include "base/gate/situation.h"
#include "base/secrets/known.h"

namespace gatesh {

struct Secrets {
  Environment withheld;   // the caller's secret-looking variables, which only a grant passes on
  std::string model_key;  // not among them, so that no grant can
  // What commands find in place of those withheld, so that a use of one fails and says why.
  Environment placeholders;
  // All that must not reach a log: of these, of those that the person passes on, and of the workspace's files
  // of variables.
  Strings values;
  KnownSecrets masked;  // in a command's output, if Situation::masking is on

  [[nodiscard]] bool are_in(std::string_view text) const;
  // Any variable that holds one becomes a withheld one there, with a stand-in.
  void take_out_of(Situation& situation) const;
  void take_out_of(Strings& words) const;
  // For Situation::withheld.
  [[nodiscard]] Environment stand_ins() const;

  void serialize(auto& archive) { archive(withheld, model_key, placeholders, values, masked); }
};

// Of an address, its scheme, host and port, and a database's name. Of anything else, nothing.
[[nodiscard]] std::string stand_in_for(std::string_view secret);

}  // namespace gatesh
