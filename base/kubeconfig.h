// What a kubeconfig says that is no secret.
#pragma once

#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

struct Kubeconfig {
  std::string current_context;
  Strings servers;  // of every cluster
  Strings files;    // certificates and keys, as written: a relative path starts at the kubeconfig's folder
};

// YAML or JSON. Empty if it is neither, since kubectl would refuse it too.
[[nodiscard]] Kubeconfig parse_kubeconfig(std::string_view text);

}  // namespace gatesh
