#include "runner/frontends/clients/settings/edits.h"

#include <gtest/gtest.h>

#include "base/settings_file.h"

namespace gatesh::clients {
namespace {

FileEdits json_edits() {
  return {.file = "a.json",
          .edits = {{.keys = {"env", "SHELL"}, .value = R"("gatesh")"},
                    {SettingEdit::Kind::append, {"hooks", "Start"}, R"({"run": "gatesh"})"}}};
}

FileEdits toml_edits() {
  return {
      .file = "a.toml",
      .format = FileEdits::Format::toml,
      .edits = {{.keys = {"mode"}, .value = R"("open")"}, {.keys = {"features", "snap"}, .value = "false"}}};
}

// Edits the text, and checks that doing so again changes nothing and that taking them back gives the same
// bytes.
std::string round_trip(const std::string& text, FileEdits edits) {
  FileEdits again = edits;
  const auto edited = make_edits(text, edits);
  if (!edited) return edited.error().cause;
  EXPECT_EQ(make_edits(*edited, again).value_or("failed"), *edited);
  EXPECT_EQ(take_back_edits(*edited, edits).value_or("failed"), text) << *edited;
  return *edited;
}

TEST(SettingsEdits, JsonKeepsItsBytes) {
  for (const char* text : {
           "{}\n",
           R"({"a":1})",
           "{\n    \"a\": [1, {\"env\": \"}\\\"\"}] // last\n}\n",
           "\xEF\xBB\xBF{\r\n\t/* , } */ \"env\": {\"SHELL\": \"zsh\", \"B\": 2}\r\n}",
           "{\n  // nothing yet\n}\n",
           "{\n  \"env\": {},\n  \"hooks\": {\n    \"Start\": [\n      {\"run\": \"mine\"}\n    ]\n  }\n}\n",
           R"({"env": {"SHELL": "gatesh"}, "hooks": {"Start": [{ "run" : "gatesh" }]}})",
           R"({"env": {"A": 1}, "\u0065nv": {"B": 2}})",
       }) {
    const auto edited = parse_json_settings(round_trip(text, json_edits()), "a.json");
    ASSERT_TRUE(edited) << text;
    EXPECT_EQ((*edited)["env"]["SHELL"].value, "gatesh") << text;
    EXPECT_EQ((*edited)["hooks"]["Start"].children.back()["run"].value, "gatesh") << text;
  }
}

TEST(SettingsEdits, LaterChangesSurviveTakingBack) {
  FileEdits edits = json_edits();
  ASSERT_TRUE(make_edits("{}", edits));
  EXPECT_EQ(
      *take_back_edits(R"({"env": {"SHELL": "fish"}, "hooks": {"Start": [{"run":"gatesh"}, 2]}})", edits),
      R"({"env": {"SHELL": "fish"}, "hooks": {"Start": [2]}})");
}

TEST(SettingsEdits, TomlKeepsItsBytes) {
  const std::pair<const char*, const char*> rows[] = {
      {"", "mode = \"open\"\n\n[features]\nsnap = false\n"},
      {"mode = 'shut' # why\r\n[features]\r\na = 1",
       "mode = \"open\" # why\r\n[features]\r\na = 1\r\nsnap = false"},
      {"mode = 1\r\na = 1\n", "mode = \"open\"\r\na = 1\n\r\n[features]\r\nsnap = false\r\n"},
      {"features.a = [\n 1, # ]\n]\n",
       "features.a = [\n 1, # ]\n]\nfeatures.snap = false\nmode = \"open\"\n"},
      {"[x]\nt = '''\n[features]\n'''\n",
       "mode = \"open\"\n[x]\nt = '''\n[features]\n'''\n\n[features]\nsnap = false\n"},
  };
  for (const auto& [text, edited] : rows) EXPECT_EQ(round_trip(text, toml_edits()), edited);
}

TEST(SettingsEdits, WhatCannotBeEditedIsNamed) {
  EXPECT_EQ(round_trip(R"({"env": 3})", json_edits()), "a.json: `env` is not an object");
  EXPECT_EQ(round_trip("[]", json_edits()), "a.json does not hold a JSON object");
  EXPECT_EQ(round_trip("a = 1\nb = \"\n", toml_edits()), "a.toml: line 2 is not valid TOML");
  EXPECT_EQ(round_trip("a =\u00A01\n", toml_edits()), "a.toml: line 1 is not valid TOML");
  EXPECT_EQ(round_trip("# a\rb = 1\r", toml_edits()), "a.toml: a line ends in a carriage return alone");
  EXPECT_EQ(round_trip("features = {a = 1}\n", toml_edits()),
            "a.toml: `features` is written in a form that gatesh does not edit");
}

}  // namespace
}  // namespace gatesh::clients
