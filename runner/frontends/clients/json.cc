#include "runner/frontends/clients/json.h"

#include "base/files.h"
#include "base/json_text.h"
#include "base/state_file.h"
#include "runner/frontends/clients/surrogates.h"

namespace gatesh::clients {
namespace {

constexpr int kStoredVersion = 1;
// Printing and copying a value recurse.
constexpr int kDeepestJson = 200;

}  // namespace

Result<Json> parse_object(std::string_view text, std::string_view what) {
  bool is_too_deep = false;
  const auto check_depth = [&is_too_deep](int depth, Json::parse_event_t /*event*/, Json& /*value*/) {
    return !(is_too_deep |= depth > kDeepestJson);
  };
  Json value = Json::parse(without_lone_surrogates(text), check_depth, false);
  if (is_too_deep) return Error{.cause = concat(what, " is nested more than ", kDeepestJson, " deep")};
  if (!value.is_object()) return Error{.cause = concat(what, " is not a JSON object")};
  return value;
}

std::string to_line(const Json& value) { return json_text(value); }

const Json& member(const Json& object, std::string_view key) {
  static const Json absent;
  const auto found = object.find(key);
  return found == object.end() ? absent : *found;
}

std::string text_at(const Json& object, std::string_view key) {
  const Json& value = member(object, key);
  return value.is_string() ? value.get<std::string>() : "";
}

Strings texts_at(const Json& object, std::string_view key) {
  Strings texts;
  for (const Json& item : member(object, key))
    if (item.is_string()) texts.push_back(item.get<std::string>());
  return texts;
}

Result<Json> load_stored(const std::string& file) {
  const auto text = read_file(file);
  if (!text && text.error().code != ENOENT) return with_state_remedy(text.error());
  if (!text) return Json::object();
  auto object = parse_object(*text, file);
  if (!object) return Error{.cause = object.error().cause, .remedy = "delete it"};
  if (member(*object, "version") != kStoredVersion)
    return Error{.cause = file + " was written by another release of gatesh",
                 .remedy = "use that one, or delete it"};
  return object;
}

Status store(const std::string& file, Json object) {
  object["version"] = kStoredVersion;
  return with_state_remedy(replace_file(file, to_line(object) + '\n'));
}

}  // namespace gatesh::clients
