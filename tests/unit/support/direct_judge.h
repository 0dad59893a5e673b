// The classifier in this process, behind the same bytes as gatesh-judge.
#pragma once

#include <gtest/gtest.h>

#include "classifier/judge/answer.h"
#include "runner/authority/decide.h"

namespace gatesh {

class DirectJudge final : public Judge {
  Result<std::string> exchange(std::string_view request, const Walls& /*walls*/,
                               const Witness& witness) override {
    TRY_ASSIGN(query::Request parsed, from_wire<query::Request>(request));
    return judging::answer(std::move(parsed),
                           [&witness](const query::Reply& asked) { return witness.answer(asked); });
  }
};

// Under a profile that narrows nothing. The situation's withheld variables are taken for the real ones.
inline Context context_for(const Situation& situation, const Policy& policy) {
  Context context{.config = {.policy = policy},
                  .situation = situation,
                  .sandbox = {.egress = Egress::granted, .has_engine = true},
                  .secrets = {.withheld = situation.withheld}};
  for (const std::string& entry : situation.withheld.entries)
    context.secrets.values.emplace_back(variable_value(entry));
  context.situation.withheld = context.secrets.stand_ins();
  return context;
}

// A verdict with its claims resolved.
struct Granted : Verdict {
  Grant grant;
};

inline Granted assessed(const Question& question, const Situation& situation, const Policy& policy = {}) {
  DirectJudge judge;
  const Context context = context_for(situation, policy);
  const Running running;
  auto finding =
      assess(question, {.context = context, .judge = judge, .purpose = Purpose::look, .running = &running});
  EXPECT_TRUE(finding) << finding.error().text();
  return finding ? Granted{finding->verdict, finding->grant} : Granted{};
}

}  // namespace gatesh
