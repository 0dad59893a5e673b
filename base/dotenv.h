// Files of variables, such as `.env`, in what the common loaders agree on.
#pragma once

#include <string_view>
#include <vector>

namespace gatesh {

// Views into the text.
struct DotenvEntry {
  std::string_view name;
  std::string_view value;  // without its quotes, and with nothing expanded
};

[[nodiscard]] std::vector<DotenvEntry> parse_dotenv(std::string_view text);

// `.env`, `.env.local`, `prod.env`, `.envrc`; not `.env.example`.
[[nodiscard]] bool is_dotenv_name(std::string_view name);

}  // namespace gatesh
