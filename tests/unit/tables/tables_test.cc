// The built-in tool tables, against the labelled commands in commands.txt.
#include <gtest/gtest.h>

#include "base/files.h"
#include "base/paths.h"
#include "classifier/effects/effects.h"
#include "classifier/tools/catalog.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::tools {
namespace {

Strings harms_of(const effects::Analysis& analysis) {
  Strings harms;
  for (const effects::Effect& effect : analysis.effects)
    if (effect.harm != effects::Harm::none) add_once(harms, std::string{name_of(effect.harm)});
  return harms;
}

void expect_harmless(const effects::Analysis& analysis, std::string_view row) {
  EXPECT_EQ(harms_of(analysis), Strings{}) << row;
  for (const effects::Invocation& invocation : analysis.invocations)
    EXPECT_TRUE(invocation.verb_known) << row << ": no rule describes this use of " << invocation.program;
}

TEST(ToolTables, TellHarmFromItsLookAlikes) {
  const Scratch scratch;
  scratch.write("home/shop/package.json", R"({"scripts": {"shutdown": "echo bye"}})");
  scratch.write("home/shop/api/.env",
                "DATABASE_URL=localhost\r\nexport DATABASE_URL = 'postgres://db.example.com/app'\r\n");
  scratch.write("home/shop/.git/config", "[remote \"origin\"]\n  url = https://github.com/acme/shop.git\n");
  const std::string home = scratch.path("home");
  const std::string workspace = scratch.path("home/shop");
  const Situation situation{.walls = {.workspace = workspace, .home = home, .write = {workspace}},
                            .folder = workspace,
                            .environment = Environment{{"HOME=" + home, "PATH=/usr/bin:/bin"}}};
  const auto rows = read_file(join_path(parent_path(__FILE__), "commands.txt"));
  ASSERT_TRUE(rows) << rows.error().text();
  for (const std::string_view row : split(*rows, '\n')) {
    if (row.starts_with('#')) continue;
    const std::string harm{row.substr(0, row.find(' '))};
    const effects::Analysis analysis = effects::analyze(row.substr(harm.size()), situation);
    EXPECT_EQ(analysis.syntax_error, "") << row;
    if (harm == "none")
      expect_harmless(analysis, row);
    else
      EXPECT_TRUE(has(harms_of(analysis), harm)) << row << ": found " << join(harms_of(analysis), ", ");
  }
}

TEST(ToolTables, ExtendOnlyTablesThatExist) {
  for (const CatalogEntry& entry : catalog()) {
    const std::string& base = find_built_in_table(entry.name)->extends;
    EXPECT_TRUE(base.empty() || find_built_in_table(base) != nullptr) << entry.name << " extends " << base;
  }
}

}  // namespace
}  // namespace gatesh::tools
