// `classifier.model`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

struct ModelSettings {
  enum class Api { anthropic, openai, command };

  Api api = Api::openai;
  std::string url;  // empty for the API's usual one
  std::string name;
  Strings command;            // the program and its arguments, for Api::command
  std::string key_variable;   // the variable that holds the key; empty for the API's usual one
  uint64_t timeout = 10'000;  // milliseconds
  bool may_clear = false;     // whether the model may clear a soft block

  // Empty if there is none.
  [[nodiscard]] std::string_view key_name() const {
    if (!key_variable.empty() || api == Api::command) return key_variable;
    return api == Api::anthropic ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY";
  }

  void serialize(auto& archive) { archive(api, url, name, command, key_variable, timeout, may_clear); }
};

}  // namespace gatesh
