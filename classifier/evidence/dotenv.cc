#include "classifier/evidence/dotenv.h"

#include "base/dotenv.h"
#include "base/files.h"
#include "base/paths.h"
#include "base/url.h"
#include "base/word_list.h"
#include "classifier/effects/destination.h"

namespace gatesh::evidence {
namespace {

constexpr WordList kDatabaseVariables{
    "DATABASE_URL DATABASE_URI DIRECT_URL DB_URL DB_HOST POSTGRES_URL POSTGRES_HOST PGHOST MYSQL_URL "
    "MYSQL_HOST "
    "MONGO_URL MONGODB_URI SQLALCHEMY_DATABASE_URI"};

std::optional<std::string> remote_database_in(std::string_view text) {
  for (const auto& [name, value] : parse_dotenv(text)) {
    if (!kDatabaseVariables.matches(name)) continue;
    // A name with no dot is a Compose service.
    std::string host = parse_address(value).host;
    if (contains(host, ".") && effects::place_of(value) >= effects::Place::remote) return host;
  }
  return std::nullopt;
}

}  // namespace

std::optional<std::string> remote_database_in_dotenv(const std::string& folder) {
  // Tools disagree on which file wins, so either counts.
  for (const char* name : {".env", ".env.local"})
    if (auto host = remote_database_in(read_file(join_path(folder, name), kMebibyte).value_or("")))
      return host;
  return std::nullopt;
}

}  // namespace gatesh::evidence
