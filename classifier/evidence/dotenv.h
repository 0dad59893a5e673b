// Migration tools and frameworks load `.env` by themselves, so it decides where they connect.
#pragma once

#include <optional>
#include <string>

namespace gatesh::evidence {

// The host of the database that the folder's `.env` files name, if it is not this machine.
[[nodiscard]] std::optional<std::string> remote_database_in_dotenv(const std::string& folder);

}  // namespace gatesh::evidence
