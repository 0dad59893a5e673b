// A file that holds what was worked out from some source, to spare doing so again. Losing it costs only time.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace gatesh {

// Nothing is returned for another source's slot or a damaged one, nor for another build's, which may have
// read the same words differently.
[[nodiscard]] std::optional<std::string> read_cache_slot(const std::string& slot, std::string_view source);

void write_cache_slot(const std::string& slot, std::string_view source, std::string_view value);

}  // namespace gatesh
