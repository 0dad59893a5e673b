// A scratch home, workspace and managed folder to load configuration from.
#pragma once

#include <gtest/gtest.h>

#include "runner/frontends/shell/restrictions.h"
#include "runner/settings/config.h"
#include "tests/unit/support/direct_judge.h"
#include "tests/unit/support/scratch.h"

namespace gatesh {

class Configured : public testing::Test {
 protected:
  static constexpr std::string_view kManaged = "etc/gatesh/config.yaml";
  static constexpr std::string_view kUser = "home/.config/gatesh/config.yaml";
  static constexpr std::string_view kProject = "home/shop/.gatesh.yaml";
  static constexpr std::string_view kLocal = "home/shop/.gatesh.local.yaml";
  static constexpr std::string_view kClaudeManaged = "etc/claude-code/managed-settings.json";
  static constexpr std::string_view kClaudeUser = "home/.claude/settings.json";
  static constexpr std::string_view kClaudeProject = "home/shop/.claude/settings.json";
  static constexpr std::string_view kClaudeLocal = "home/shop/.claude/settings.local.json";

  void SetUp() override { write("home/shop/README.md", ""); }

  void write(std::string_view path, std::string_view text) const { scratch_.write(path, text); }

  [[nodiscard]] Result<Config> try_load(const Overrides& overrides = {}) const {
    Context context{.places = places_};
    TRY_ASSIGN(context.config, load_config(places_, environment_, overrides,
                                           {scratch_.path("etc/gatesh"), scratch_.path("etc/claude-code")}));
    DirectJudge judge;
    TRY_ASSIGN(context.config.policy.auto_mode.restrictions, load_restrictions(context, judge));
    return std::move(context.config);
  }

  [[nodiscard]] Config load(const Overrides& overrides = {}) const {
    auto config = try_load(overrides);
    EXPECT_TRUE(config) << config.error().text();
    return std::move(config).value_or({});
  }

  Scratch scratch_;
  Places places_{.home = scratch_.path("home"),
                 .config = scratch_.path("home/.config/gatesh"),
                 .state = scratch_.path("home/.local/state/gatesh"),
                 .folder = scratch_.path("home/shop"),
                 .workspace = scratch_.path("home/shop")};
  Environment environment_{{"HOME=" + places_.home, "PATH=/usr/bin:/bin"}};
};

}  // namespace gatesh
