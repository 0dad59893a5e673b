// A client's settings file, as `gatesh install` edits it and `uninstall` puts it back. The first byte picks
// JSON or TOML.
#include "runner/frontends/clients/json.h"
#include "runner/frontends/clients/settings/edits.h"
#include "tests/fuzz/target.h"

namespace gatesh::fuzz {
namespace {

using clients::FileEdits;
using clients::Json;
using clients::SettingEdit;

constexpr FileEdits::Format kEditedFormats[] = {FileEdits::Format::json, FileEdits::Format::toml};

Strings edits_seeds() {
  return {
      "A{}", "A\xEF\xBB\xBF{\r\n\t\"env\": {\"SHELL\": \"sh\"}, // note\r\n\t\"hooks\": null\r\n}\r\n",
      R"(A{"hooks": {"Start": [{"hooks": [{"command": "own"}]} /* note */]}, "a": [1e3, "\""]})",
      "Bmodel = 'a' # note\nlist = [\n  {b = \"\"\"c\n\"\"\"},\n]\n\n[env]\nSHELL = \"sh\"\n[[x.\"y\"]]\n",
      "Benv.TERM = 'a'\r\n[other]\r\nb = 1"};
}

FileEdits wanted_edits(FileEdits::Format format) {
  FileEdits wanted{"settings",
                   format,
                   {{.keys = {"env", "SHELL"}, .value = R"("gatesh")"}, {.keys = {"on"}, .value = "true"}}};
  if (format == FileEdits::Format::json)
    wanted.edits.push_back(
        {SettingEdit::Kind::append, {"hooks", "Start"}, R"({"hooks": [{"command": "gatesh"}]})"});
  return wanted;
}

// What the JSON sets. To a client, null and empty mean unset.
Json settings_in(const std::string& text) {
  const Json parsed = Json::parse(text, nullptr, false, true);
  REQUIRE(parsed.is_object());
  Json values = parsed.flatten();
  std::erase_if(values.get_ref<Json::object_t&>(), [](const auto& entry) { return entry.second.is_null(); });
  return values;
}

void edit_and_restore(std::string_view input) {
  const FileEdits::Format format = take_choice(input, kEditedFormats);
  const std::string text{input};
  FileEdits edits = wanted_edits(format);
  const auto edited = make_edits(text, edits);
  if (!edited)
    return REQUIRE(edited.error().cause.starts_with("settings") && is_inert(edited.error().text()));

  FileEdits second = wanted_edits(format);
  REQUIRE(make_edits(*edited, second).value_or("") == *edited);

  const auto restored = take_back_edits(*edited, edits);
  REQUIRE(restored);
  if (format == FileEdits::Format::toml)
    REQUIRE(*restored == text);
  else if (has(text, '{'))
    REQUIRE(settings_in(*restored) == settings_in(text));
}

}  // namespace

Target edits_target() { return {edits_seeds, edit_and_restore, 1'000}; }

}  // namespace gatesh::fuzz
