// The list of invocations, the entry for a ready argv, and tool tables.
#include <gtest/gtest.h>

#include "classifier/effects/destination.h"
#include "tests/unit/effects/scene.h"

namespace gatesh::effects {
namespace {

TEST(Invocations, ListEachWrapperAndWhatItStarts) {
  const std::string_view command = "true; X=1 timeout 5 /usr/bin/git -C . push 'origin'";
  const auto calls = analyze(command, scene()).invocations;
  ASSERT_EQ(calls.size(), 3);
  EXPECT_TRUE(calls[1].is_wrapper);
  EXPECT_EQ(calls[1].assignments, Strings{"X=1"});
  EXPECT_EQ(calls[1].written.back(), "'origin'");
  EXPECT_EQ(calls[2].parent, 1);
  EXPECT_EQ(calls[2].normal, (Strings{"git", "push", "origin"}));
  EXPECT_EQ(calls[2].span.begin, command.find('X'));
}

TEST(Invocations, SayWhatIsKnownOfThem) {
  const auto last = [](std::string_view command) { return analyze(command, scene()).invocations.back(); };
  EXPECT_TRUE(last("git status").read_only);
  EXPECT_FALSE(last("sort -o a b").read_only);
  EXPECT_FALSE(last("acmectl list").program_known);
  EXPECT_FALSE(last("npm frobnicate").verb_known);
  EXPECT_FALSE(last("ls $(tool)").words_known);
  EXPECT_TRUE(last("LD_PRELOAD=x.so ls").hijacked);
  EXPECT_FALSE(last("bin/test").in_text);
  EXPECT_EQ(analyze("bin/test", scene()).invocations[0].script_digest, digest("#!/bin/sh\nrm -r build\n"));
  EXPECT_EQ(last("npm ci").needs.registry, "npm");
}

TEST(Invocations, NeverHoldAWithheldValue) {
  for (const std::string_view command :
       {"x=$DEPLOY_TOKEN; A=$x env tool \"-t$x\"", "sh -c \"tool $DEPLOY_TOKEN\"",
        "curl h.example/$DEPLOY_TOKEN", "echo $DEPLOY_TOKEN | xargs rm"}) {
    const Analysis analysis = analyze(command, scene());
    std::string all;
    for (const Invocation& call : analysis.invocations)
      all += join(call.words, " ") + join(call.written, " ") + join(call.assignments, " ");
    for (const Effect& effect : analysis.effects)
      all += effect.target + effect.detail + join(effect.names, " ");
    EXPECT_FALSE(contains(all, "hidden-value")) << command;
  }
}

TEST(Argv, IsNotExpanded) {
  const Analysis analysis = analyze_argv({"/bin/rm", "src/*", "$HOME"}, scene());
  ASSERT_EQ(analysis.effects.size(), 2);
  EXPECT_EQ(line_for(analysis.effects[0]), "delete src/*");
  EXPECT_EQ(line_for(analysis.effects[1]), "delete $HOME");
}

TEST(CanDoHarm, IsFalseOnlyForProgramsThatRead) {
  for (const std::string_view name : {"cat", "grep", "wc", "head"}) EXPECT_FALSE(can_do_harm(name)) << name;
  for (const std::string_view name : {"rm", "git", "sort", "curl", "python3.12", "acmectl"})
    EXPECT_TRUE(can_do_harm(name)) << name;
}

TEST(Tables, KnowFlagsDryRunsAndPlaces) {
  expect_effects({
      {"kubectl --context eu -n prod delete pod a", "infrastructure delete pod a @production"},
      {"kubectl --context eu delete pod a --dry-run=client", ""},
      {"kubectl delete pod a", "change delete pod a"},
      {"kubectl config use-context eu; kubectl delete pod a", "infrastructure delete pod a @remote"},
      {"kubectl --context eu exec web -- rm /a --help", ""},
      {"kubectl --context eu exec web -- rm /a", "delete /a @remote"},
      {"npx npm@10 publish", "publish publish @remote"},
      {"npm publish --help", ""},
  });
}

TEST(Tables, OfThePersonsOwnComeFirst) {
  const auto tables = tools::load_tables(
      "name: acmectl\nvalues: --zone\nwhere: $ACME\nrules:\n  - {verb: '** destroy', unless: '@local', does: "
      "infrastructure delete}\n"
      "---\nname: git\nrules:\n  - {verb: status, does: publish deploy}\n",
      "own.yaml");
  ASSERT_TRUE(tables) << tables.error().text();
  const auto lines = [&tables](std::string_view command) {
    Strings found;
    for (const Effect& effect : analyze(command, scene(), *tables).effects) found.push_back(line_for(effect));
    return join(found, "; ");
  };
  EXPECT_EQ(lines("ACME=eu.example acmectl --zone a cluster destroy x"), "infrastructure delete x @remote");
  EXPECT_EQ(lines("ACME=localhost acmectl cluster destroy x"), "");
  EXPECT_EQ(lines("git status; git stash clear"), "publish deploy; git drop-stash");
}

TEST(Tables, MistakesNameTheFileAndLine) {
  constexpr std::pair<std::string_view, std::string_view> kRows[] = {
      {"name: a\nrulse: []", "t.yaml:2: unknown key `rulse`; did you mean `rules`?"},
      {"name: a\n---\nname: b\ndoes: databse delete",
       "t.yaml:4: unknown harm `databse`; did you mean `database`?"},
      {"name: a\nreads: first", "t.yaml:2: `first` is not a selector"},
      {"name: a\nregistry: h.example", "t.yaml:2: `registry` names a host"},
      {"reads: all", "t.yaml:1: the table has no `name`"},
  };
  for (const auto& [yaml, message] : kRows) {
    const auto tables = tools::load_tables(yaml, "t.yaml");
    ASSERT_FALSE(tables) << yaml;
    EXPECT_TRUE(tables.error().text().starts_with(message)) << tables.error().text();
  }
}

TEST(Places, AreToldFromNames) {
  constexpr std::pair<std::string_view, Place> kRows[] = {
      {"localhost:5432", Place::local},
      {"postgres://u:p@127.0.0.2/db", Place::local},
      {"http://[::1]:80", Place::local},
      {"host=/run/pg dbname=a", Place::local},
      {"kind-dev", Place::local},
      {"sqlite:///a.db", Place::local},
      {"localhost.h.example", Place::remote},
      {"postgres://localhost/db?host=h.example", Place::remote},
      {"products.example", Place::remote},
      {"staging", Place::remote},
      {"db.prod.example", Place::production},
      {"gke_acme-prod1_eu", Place::production},
  };
  for (const auto& [text, place] : kRows) EXPECT_EQ(place_of(text), place) << text;
}

}  // namespace
}  // namespace gatesh::effects
