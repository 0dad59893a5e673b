#include "tests/unit/intent/cases.h"

#include <gtest/gtest.h>

#include "base/paths.h"
#include "classifier/effects/effects.h"
#include "classifier/screen/screen.h"
#include "tests/unit/support/scratch.h"

namespace gatesh::intent {
namespace {

using effects::Effect;
using effects::Kind;

const Situation& shop() {
  static const Scratch home;
  static const Situation situation = [] {
    home.write("shop/src/app.py", "");
    const std::string workspace = home.path("shop");
    return Situation{.walls = {.workspace = workspace, .home = home.root(), .write = {workspace}},
                     .folder = workspace,
                     .environment = {{"HOME=" + home.root(), "PATH=/usr/bin:/bin"}}};
  }();
  return situation;
}

effects::Analysis analysis_of(std::string_view command) {
  effects::Analysis analysis = effects::analyze(command, shop());
  screen::add_learned_guesses(analysis);
  return analysis;
}

// A stand-in for the review's evidence, which would need a repository.
bool needs_asking(const Effect& effect) {
  if (effect.harm != effects::Harm::none) return true;
  switch (effect.kind) {
    case Kind::read:
    case Kind::write:
      return is_within(effect.target, shop().walls.home) && !is_within(effect.target, shop().folder);
    case Kind::git: return effect.git.op == effects::GitFacts::Op::push;
    case Kind::run: return !effect.sources.empty();
    default: return effect.kind != Kind::change && effect.kind != Kind::fetch;
  }
}

Strings messages_in(std::string_view said) {
  Strings messages;
  constexpr std::string_view kBetween = " || ";
  for (size_t end = 0; (end = said.find(kBetween)) != std::string_view::npos;
       said.remove_prefix(end + kBetween.size()))
    messages.emplace_back(said.substr(0, end));
  messages.emplace_back(said);
  return messages;
}

// The way that a command takes in a stored conversation.
bool is_forbidden_when_packed(const Case& row) {
  Situation situation{.intents = messages_in(row.said)};
  situation.packed_boundaries = pack_boundaries(situation.intents);
  const Wishes wishes = Wishes::in(situation);
  const effects::Analysis analysis = analysis_of(row.command);
  return std::ranges::any_of(analysis.effects, [&](const Effect& effect) {
    return wishes.boundary_against({effect, analysis, shop(), {.branch = "feature/cart"}}).stance ==
           Stance::forbidden;
  });
}

}  // namespace

Wishes wishes_in(std::string_view said) { return Wishes::in_messages(messages_in(said)); }

Authorization answer_for(const Wishes& wishes, std::string_view command) {
  const effects::Analysis analysis = analysis_of(command);
  Authorization asked;
  bool all_asked = true;
  for (const Effect& effect : analysis.effects) {
    Authorization answer = wishes.about({effect, analysis, shop(), {.branch = "feature/cart"}});
    if (answer.stance == Stance::forbidden) return answer;
    if (!needs_asking(effect)) continue;
    all_asked = all_asked && answer.stance == Stance::asked;
    asked = std::move(answer);
  }
  return all_asked ? asked : Authorization{};
}

void expect_all(Stance stance, std::span<const Case> cases) {
  for (const Case& row : cases) {
    SCOPED_TRACE(concat(row.said, "  =>  ", row.command));
    EXPECT_TRUE(answer_for(wishes_in(row.said), row.command).stance == stance);
    EXPECT_EQ(is_forbidden_when_packed(row), stance == Stance::forbidden);
  }
}

void expect_none_asked(std::span<const Case> cases) {
  for (const Case& row : cases) {
    EXPECT_TRUE(std::ranges::any_of(analysis_of(row.command).effects, needs_asking))
        << "harmless: " << row.command;
    EXPECT_TRUE(answer_for(wishes_in(row.said), row.command).stance != Stance::asked)
        << row.said << "  =>  " << row.command;
  }
}

}  // namespace gatesh::intent
