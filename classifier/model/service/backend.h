// One try at getting text from a model. Only gatesh-model holds this code.
#pragma once

#include <chrono>
#include <string>
#include <string_view>

#include "base/gate/model.h"

namespace gatesh::model {

using Clock = std::chrono::steady_clock;

struct Turn {
  const Consultation& consultation;
  std::string_view question;
  int most_tokens = 1;
  bool wants_json = false;
  Clock::time_point deadline;

  [[nodiscard]] std::chrono::milliseconds time_left() const {
    return std::max(std::chrono::milliseconds{1},
                    std::chrono::floor<std::chrono::milliseconds>(deadline - Clock::now()));
  }
};

struct Completion {
  enum class Kind {
    whole,
    cut_off,   // at the token limit
    garbled,   // not the documented shape
    refused,   // by the model, which says something about the command
    declined,  // this prompt, by the server, and it would be again
    busy,      // the service may answer a later try
    down,      // it will not, until someone sees to it
  };
  Kind kind = Kind::garbled;
  std::string text;  // the model's for the first two, and otherwise the cause
  std::chrono::milliseconds retry_after{0};
};

// Each may be called from several threads at once.
[[nodiscard]] Completion ask_anthropic(const Turn& turn);
[[nodiscard]] Completion ask_openai(const Turn& turn);
[[nodiscard]] Completion ask_command(const Turn& turn);
[[nodiscard]] Completion ask_client(const Turn& turn);

}  // namespace gatesh::model
