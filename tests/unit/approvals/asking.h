// A repository with unsaved work, and commands that are judged and settled in it but never run.
#pragma once

#include "classifier/gate.h"
#include "runner/authority/settle.h"
#include "runner/frontends/shell/judged.h"
#include "runner/records/approvals/answer.h"
#include "runner/records/approvals/block_list.h"
#include "tests/unit/support/configured.h"

namespace gatesh::approvals {

class Asking : public Configured {
 protected:
  void SetUp() override {
    write("home/shop/app.py", "saved\n");
    scratch_.shell("cd home/shop && git init -qb main && git add -A && git commit -qm start");
    write("home/shop/app.py", "edited\n");
    write("home/other/main.go", "package main\n");
  }

  [[nodiscard]] Context context() const {
    return {.places = places_,
            .config = load(overrides_),
            .situation = {.walls = {.workspace = places_.workspace,
                                    .home = places_.home,
                                    .write = {places_.workspace}},
                          .folder = places_.folder,
                          .environment = environment_,
                          .intents = intents_},
            .conversation = conversation_};
  }

  Settled give(std::string_view command,
               Purpose purpose = Purpose::run) const {  // NOLINT(modernize-use-nodiscard)
    const Context present = context();
    Verdict verdict = judge(command, present.situation, present.config.policy);
    fit_to_context(verdict, present);
    return settle(std::move(verdict), {command, present.situation}, present, purpose);
  }

  [[nodiscard]] bool runs(std::string_view command) const {
    return give(command).verdict.decision == Decision::allow;
  }

  void block_and_answer(std::string_view command, Answer given = Answer::once) const {
    const Settled settled = give(command);
    ASSERT_EQ(settled.verdict.decision, Decision::ask) << command;
    const auto block = answer(places_, settled.id, given);
    ASSERT_TRUE(block) << block.error().text();
  }

  [[nodiscard]] BlockList block_list() const { return BlockList::read(places_.project_state()).value_or({}); }

  Overrides overrides_;
  std::string conversation_;
  Strings intents_;
};

}  // namespace gatesh::approvals
