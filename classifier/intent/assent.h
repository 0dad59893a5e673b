// A "yes" to the agent's question.
#pragma once

#include <string>
#include <string_view>

namespace gatesh::intent {

[[nodiscard]] bool is_assent(std::string_view reply);

// The order that a yes amounts to: "Yes, push it." for "… Shall I push it?". Empty unless the agent's words
// end by offering one act.
[[nodiscard]] std::string order_agreed_to(std::string_view agents_words);

}  // namespace gatesh::intent
