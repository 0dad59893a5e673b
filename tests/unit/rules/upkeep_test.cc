#include "classifier/rules/upkeep.h"

#include "tests/unit/support/configured.h"

namespace gatesh {
namespace {

class Upkeep : public Configured {};

TEST_F(Upkeep, ARuleIsShadowedOnlyIfAnotherDecidesAllThatItMatches) {
  const std::pair<const char*, const char*> rows[] = {
      {R"j({ask: ["Bash(git push:*)"], allow: ["Bash(git push origin *)", "Bash(git push)"]})j",
       "Bash(git push origin *) Bash(git push)"},
      {R"j({deny: ["Bash(git push -f *)"], allow: ["Bash(git push *)"]})j", ""},
      {R"j({deny: ["Bash(rm -rf *)", "Bash(rm *)", "Bash(rm:*)"]})j", "Bash(rm -rf *) Bash(rm:*)"},
      {R"j({allow: ["Bash(git push *)", "Bash(git push --force *)", "Bash(git push:*)"]})j",
       "Bash(git push:*)"},
      {R"j({deny: ["Edit(~/notes/**)"], allow: ["Edit(~/notes/a/*.md)", "Edit(~/notes2/**)", "Read(~/notes/a)"]})j",
       "Edit(~/notes/a/*.md)"},
      {R"j({deny: ["WebFetch(domain:*.example.com)"], ask: ["WebFetch(domain:a.example.com)", "WebFetch(domain:example.com)"]})j",
       "WebFetch(domain:a.example.com)"}};
  for (const auto& [permissions, expected] : rows) {
    write(kUser, concat("permissions: ", permissions));
    const Policy policy = load().policy;
    Strings shadowed;
    for (const auto* list : {&policy.deny, &policy.ask, &policy.allow})
      for (const Rule& rule : *list)
        if (rules::find_shadow(rule, policy)) shadowed.push_back(rule.text);
    EXPECT_EQ(join(shadowed, " "), expected) << permissions;
  }
}

TEST_F(Upkeep, APathIsGoneIfTheRuleNamesItAndItIsNotThere) {
  write("home/shop/check.sh", "");
  const std::pair<const char*, const char*> rows[] = {{"Bash(./check.sh *)", ""},
                                                      {"Bash(./old.sh *)", "home/shop/old.sh"},
                                                      {"Bash(python3 ~/a.py)", "home/a.py"},
                                                      {"Bash(mkdir ./new)", ""},
                                                      {"Bash(./scripts/*)", ""},
                                                      {"Read(~/gone/**)", "home/gone"},
                                                      {"Read(*.pem)", ""}};
  for (const auto& [rule, missing] : rows) {
    write(kProject, concat("permissions: {ask: [\"", rule, "\"]}"));
    EXPECT_EQ(rules::find_missing_path(load().policy.ask.at(0), places_.home, places_.workspace),
              *missing ? scratch_.path(missing) : "");
  }
}

}  // namespace
}  // namespace gatesh
