#include "base/settings_file.h"

#include <gtest/gtest.h>

#include <random>

namespace gatesh {
namespace {

// The denied entries, joined, or the message.
std::string denied_in(const Result<Setting>& root) {
  const auto read = [&root]() -> Result<Strings> {
    if (!root) return root.error();
    TRY(root->expect_keys({"mode", "permissions"}));
    TRY((*root)["mode"].choice({"manual", "acceptEdits"}));
    TRY((*root)["permissions"].expect_keys({"deny", "ask"}));
    return (*root)["permissions"]["deny"].texts();
  };
  const auto texts = read();
  return texts ? join(*texts, "|") : texts.error().text();
}

using TextAndOutcome = std::pair<std::string, std::string>;

TEST(SettingsFile, ReadsYamlAsPeopleSaveIt) {
  for (const std::string_view text : {
           "permissions:\n  deny: [a, b]\n",
           "# note\rpermissions:\r  deny: [a, b]\r",
           "permissions:\r\n  deny:\r\n    - a\r\n    - b\r\n",
           "\xEF\xBB\xBFpermissions: {deny: [a, b]}",
           "# note\n---\nmode:\nPermissions:\n  ask:\n  DENY:\n  - a  # why\n  -\n  - 'b'\n---\n",
           "mode: accept-edits\npermissions:\n  ask: &both [a, b]\n  deny: *both\n",
           "mode: ''\npermissions:\n  ask: {}\n  deny: [a, 'b']",
       })
    EXPECT_EQ(denied_in(parse_yaml_settings(text, "f")), "a|b") << text;
  EXPECT_EQ(denied_in(parse_yaml_settings("permissions: {deny: a}", "f")), "a");
  for (const std::string_view text : {"", "\n", "# nothing\n", "permissions:\n", "permissions: []", "{}"})
    EXPECT_EQ(denied_in(parse_yaml_settings(text, "f")), "") << text;
}

TEST(SettingsFile, ReadsYamlInUtf16) {
  // U+010D has a byte that is a carriage return by itself.
  const std::u16string_view text = u"\uFEFF# note\rpermissions:\r\n  deny: [\u010D, \U0001F600]";
  for (const int first_shift : {0, 8}) {
    std::string bytes;
    for (const char16_t unit : text)
      bytes += {static_cast<char>(unit >> first_shift), static_cast<char>(unit >> (8 - first_shift))};
    EXPECT_EQ(denied_in(parse_yaml_settings(bytes, "f")), "\u010D|\U0001F600");
  }
}

TEST(SettingsFile, NamesTheLineAndCauseInYaml) {
  for (const auto& [text, message] : std::vector<TextAndOutcome>{
           {"mode: manual\npermisions: {}", "f:2: unknown key `permisions`; did you mean `permissions`?"},
           {"colour: red", "f:1: unknown key `colour`; use one of: mode, permissions"},
           {"mode: manaul", "f:1: `mode` cannot be `manaul`; did you mean `manual`?"},
           {"permissions:\n  deny: a\n  deny: b", "f:3: `deny` is already set on line 2; merge the two"},
           {"permissions:\n  deny: a\n  Deny: b", "f:3: `Deny` is already set on line 2; merge the two"},
           {"mode:manual", "f:1: this must hold `key: value` pairs; put a space after the colon"},
           {"permissions:\n  deny:\n  - x: y",
            "f:3: this must be a single value; put text that has `: `, `[` or `{` in it in quotes"},
           {"permissions:\n  deny: [*.pem]",
            "f:2: not valid YAML: the referenced anchor is not defined; put a value that starts with `*` or "
            "`&` in quotes"},
           {"mode: manual\n---\nmode: manual",
            "f:3: the settings ended before this line; remove any `---` above it, and check the spaces "
            "there"},
           {"mode: &a [*a]", "f:1: an alias cannot be inside its anchor"},
           {"mode: !x manual", "f:1: a value cannot start with `!`; put it in quotes"},
           {"\nmode: \"manual\npermissions: {deny: a}\n", "f:2: a quote is opened and never closed"},
           {"mode: 'manual\npermissions: {deny: a}", "f:1: a quote is opened and never closed"},
           {concat("\n#", '\0', "\npermissions: {deny: a}"),
            "f:2: there is a NUL byte, as in UTF-16 or a damaged file; save it as UTF-8"},
           {"```yaml\nmode: manual\n```",
            "f:1: not valid YAML: unknown token; remove the lines of backticks"},
           {"mode:\u00A0manual\npermissions: {}",
            "f:2: not valid YAML: illegal map value; replace each no-break space with a plain one"},
           {"// note\nmode: manual", "f:2: not valid YAML: illegal map value; start a comment with `#`"},
           {"# a\n\uFEFFmode: manual",
            "f:2: unknown key `\\xef\\xbb\\xbfmode`; use one of: mode, permissions"},
           {"permissions.deny: a",
            "f:1: unknown key `permissions.deny`; write `permissions:`, and indent the rest below it"},
           {"<<: {mode: manual}", "f:1: unknown key `<<`; write out the keys that it would merge"},
           {"permissions: {ask: &a [a], deny: [*a, b]}",
            "f:1: a list cannot hold another list; write out its entries, or put the text in quotes"},
           {",", "f:1: unexpected character"},
           {"\"\x1b[2J\": 1", "f:1: unknown key `\\x1b[2J`; use one of: mode, permissions"},
           {std::string(500, '['), "f:1: nested more than 64 levels deep"},
           {std::string(kMaxSettingsBytes + 1, ' '), "f:1: more than 4194304 bytes"},
       })
    EXPECT_EQ(denied_in(parse_yaml_settings(text, "f")), message);
}

TEST(SettingsFile, ErrorsSpellOutControlCharacters) {
  EXPECT_EQ(Setting{}.error("no \x1b[2J", "try \r").text(), "no \\x1b[2J; try \\x0d");
}

TEST(SettingsFile, RefusesAliasesThatMultiply) {
  std::string text = "a0: &a0 [x, x]\n";
  for (int i = 1; i < 50; ++i) text += concat('a', i, ": &a", i, " [*a", i - 1, ", *a", i - 1, "]\n");
  EXPECT_TRUE(contains(denied_in(parse_yaml_settings(text, "f")), "more than 200000 values"));
}

TEST(SettingsFile, ReadsJsonWithLines) {
  for (const auto& [text, outcome] : std::vector<TextAndOutcome>{
           {"\xEF\xBB\xBF{\r\n// note\r\n\"permissions\": {\"deny\": [\"a\", null, 7]}}\r\n", "a|7"},
           {" \n", ""},
           {"// nothing yet\n", ""},
           {R"({"mode": "", "permissions": {"ask": {}, "deny": "a"}})", "a"},
           {concat("{}", '\0', R"({"permissions": {"deny": "a"}})"),
            "f:1: there is a NUL byte, as in UTF-16 or a damaged file; save it as UTF-8"},
           {"{'mode': 1}", "f:1: not valid JSON: invalid literal; put text in double quotes"},
           {"{\n\n“mode”: 1}",
            "f:3: not valid JSON: invalid literal; replace the curly quotes with straight ones"},
           {"{\n\"mode\": \"manual\",\n\"moed\": 1\n}", "f:3: unknown key `moed`; did you mean `mode`?"},
           {"{\"mode\":\n\"hunter2\\q\"}",
            "f:2: not valid JSON: invalid string: forbidden character after backslash"},
           {"{\"mode\": 1,\n}",
            "f:2: not valid JSON: unexpected '}'; expected string literal; remove any comma before the "
            "closing "
            "bracket"},
           {std::string(100'000, '['), "f:1: nested more than 64 levels deep"},
       })
    EXPECT_EQ(denied_in(parse_json_settings(text, "f")), outcome);
}

TEST(SettingsFile, AnyBytesGiveAValueOrAPlacedError) {
  constexpr std::string_view kAlphabet = "ab:-[]{},&*!|>'\"#?% \t\n\n\xff";
  std::mt19937 random{7};
  for (int round = 0; round < 3000; ++round) {
    std::string text(random() % 16, ' ');
    for (char& c : text) c = kAlphabet[random() % kAlphabet.size()];
    for (const auto& parsed : {parse_yaml_settings(text, "f"), parse_json_settings(text, "f")})
      EXPECT_TRUE(parsed || parsed.error().cause.starts_with("f:")) << text;
  }
}

}  // namespace
}  // namespace gatesh
