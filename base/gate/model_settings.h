// `classifier.model`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text.h"

namespace gatesh {

struct ModelSettings {
  enum class Api { anthropic, openai, command, client };

  Api api = Api::openai;
  std::string url;  // empty for the API's usual one
  std::string name;
  Strings command;            // the program and its arguments, if is_program()
  std::string key_variable;   // the variable that holds the key; empty for the API's usual one
  uint64_t timeout = 10'000;  // milliseconds
  bool may_clear = false;     // whether the model may clear a soft block

  [[nodiscard]] bool is_program() const { return api == Api::command || api == Api::client; }

  // Empty if there is none.
  [[nodiscard]] std::string_view key_name() const {
    if (!key_variable.empty() || is_program()) return key_variable;
    return api == Api::anthropic ? "ANTHROPIC_API_KEY" : "OPENAI_API_KEY";
  }

  void serialize(auto& archive) { archive(api, url, name, command, key_variable, timeout, may_clear); }
};

}  // namespace gatesh
