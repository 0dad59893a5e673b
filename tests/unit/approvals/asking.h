// A repository with unsaved work, and commands that are decided on in it but never run.
#pragma once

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
            .sandbox = {.egress = Egress::granted},
            .conversation = conversation_,
            .is_attended = is_attended_};
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard)
  Ruling give(std::string_view command, Purpose purpose = Purpose::run) const {
    DirectJudge judge;
    return *decide(ShellCommand{std::string{command}}, {context(), judge, purpose});
  }

  // As the sandbox does while the command runs. Returns the block's id.
  [[nodiscard]] std::string refuse(const Refused& refused, const std::string& command,
                                   const Approval& approval) const {
    DirectJudge judge;
    const Context present = context();
    const Running running{command, present.situation, approval};
    return decide(refused, {.context = present, .judge = judge, .running = &running})->id();
  }

  [[nodiscard]] bool runs(std::string_view command) const {
    return give(command).verdict().decision == Decision::allow;
  }

  void block_and_answer(std::string_view command, Answer given = Answer::once) const {
    const Ruling ruling = give(command);
    ASSERT_EQ(ruling.verdict().decision, Decision::ask) << command;
    const auto block = answer(places_, ruling.id(), given);
    ASSERT_TRUE(block) << block.error().text();
  }

  [[nodiscard]] BlockList block_list() const { return BlockList::read(places_.project_state()).value_or({}); }

  Overrides overrides_;
  std::string conversation_;
  Strings intents_;
  bool is_attended_ = true;
};

}  // namespace gatesh::approvals
