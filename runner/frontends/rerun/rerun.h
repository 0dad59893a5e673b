// `gatesh approve --run`. It gives an ordinary approval and then makes an ordinary call, which is judged like
// any other. All else here can only refuse.
#pragma once

#include <string_view>

#include "base/result.h"
#include "runner/settings/places.h"

namespace gatesh::rerun {

// An empty id is this repository's latest block. Returns only if the command did not run to its end.
Result<int> approve_and_run(const Places& places, std::string_view id);

}  // namespace gatesh::rerun
