// Stands in for the language model on the loopback, in as much of Anthropic's Messages API as the client
// needs.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <thread>

#include "base/text.h"
#include "runner/frontends/loopback.h"

namespace gatesh::clients::claude {

class MockModel {
 public:
  struct Turn {
    Strings tools;    // that the client offers
    Strings results;  // of the calls so far
  };
  // Returns the next command, or nothing to end the conversation. It is called on another thread.
  using Script = std::function<std::optional<std::string>(const Turn&)>;

  Status start(Script script);

  [[nodiscard]] std::string url() const { return concat("http://127.0.0.1:", listener_.port()); }

 private:
  LoopbackListener listener_;
  std::jthread server_;
};

}  // namespace gatesh::clients::claude
