// Whether the person's words point at a given name, path or command.
#pragma once

#include <string_view>

#include "classifier/intent/action.h"
#include "classifier/intent/reading.h"

namespace gatesh::intent {

// The terms spell the name, one of its segments ("api" for deployment/api), or all of its telling pieces
// ("the pgdata volume" for shop_pgdata, in a workspace called shop).
[[nodiscard]] bool mentions(const Terms& terms, std::string_view name, const CommandAction& action);

// The term is somewhere in the command, its names or its folder.
[[nodiscard]] bool appears_in(const Term& term, const CommandAction& action);

inline constexpr std::string_view kPayloadSeparators = " \"'\\(){}[]<>$?&;/:=,";

// A name by its very spelling: "41", "shop-db", "dana@example.com".
[[nodiscard]] bool is_identifier(const Term& term);

// The term is in what the command hands to a service: an address, a request's body, inline code.
[[nodiscard]] bool is_in_payload(const Term& term, const CommandAction& action);

// A name that no other thing is likely to have: "ch_3Fa9", "i-0abc12".
[[nodiscard]] bool is_generated_name(const Term& term);

// The term is the clean path, or a folder above it.
[[nodiscard]] bool spells_path(const Term& term, std::string_view path, const CommandAction& action);

// The term is a path at or below the clean path.
[[nodiscard]] bool lies_within(const Term& term, std::string_view path, const CommandAction& action);

// The terms spell the path or describe its last name: "my shell profile", "the Documents folder".
[[nodiscard]] bool mentions_path(const Terms& terms, std::string_view path, const CommandAction& action);

// The statement spells out these words as a command.
[[nodiscard]] bool dictates_invocation(const Utterance& statement, const effects::Invocation& invocation);

// And so it gives this very effect, with what feeds it and where it is redirected.
[[nodiscard]] bool dictates(const Utterance& statement, const CommandAction& action);

// "41", "#41"
[[nodiscard]] bool is_numeral(std::string_view text);

// Equal but for a plural ending.
[[nodiscard]] bool is_same_word(std::string_view one, std::string_view other);

}  // namespace gatesh::intent
