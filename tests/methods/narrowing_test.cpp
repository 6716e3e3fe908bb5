#include <map>

#include "harness/command.hpp"
#include "harness/random_model.hpp"

namespace hanrei::testing {
namespace {

std::string two_ways(const Strings& properties = {}) {
  Strings rows{"name | property"};
  rows.insert(rows.end(), properties.begin(), properties.end());
  return table("M", {" | Start | Left | Right | Far | Goal", "l | -> Left | / | / | / | /",
                     "r | -> Right | / | / | / | /", "go | / | -> Goal | -> Far | -> Goal | n = n + 2"}) +
         table("Variables", {"name | type", "n | 0..1"}) + (properties.empty() ? "" : table("Properties", rows));
}

TEST(Narrowing, LeavesOutRunsAndSaysWhatItAssumed) {
  const Answer first = check(two_ways());
  EXPECT_THAT(first.trace(), ElementsAre("M.l", "M.go", "M.go"));
  EXPECT_THAT(check(two_ways(), {"--avoid", "M == Left"}).trace(), ElementsAre("M.r", "M.go", "M.go", "M.go"));
  const Answer none = check(two_ways(), {"--avoid", "M.Left", "--avoid", "M == Far"});
  EXPECT_EQ(none.summary(), "holds 2");
  EXPECT_EQ(none["/assumptions"], R"(["never M.Left","never M == Far"])");
  EXPECT_THAT(none.findings("unreached-cell"), IsEmpty());
  const Scratch folder;
  EXPECT_THAT(run({"check", folder.write("d.md", two_ways()), "--avoid", "M == Goal"}).out,
              HasSubstr("holds, assuming never M == Goal: "));
}

TEST(Narrowing, CountsOnlyWhatFollowsAllTheConditionsToBePassed) {
  EXPECT_THAT(check(two_ways(), {"--through", "M == Far"}).trace(), ElementsAre("M.r", "M.go", "M.go", "M.go"));
  const std::string design = two_ways({"p | never M == Right"});
  EXPECT_EQ(check(design, {"--property", "p", "--through", "M == Right"}).summary(), "violated invariant");
  EXPECT_THAT(check(design, {"--property", "p", "--through", "M == Far", "--avoid", "M == Goal"}).summary(),
              HasSubstr("holds"));
}

TEST(Narrowing, NeverHoldsOfNoRunAtAll) {
  for (const Arguments& options :
       {Arguments{"--avoid", "n == 0"}, {"--through", "M == Left", "--through", "M == Far"}}) {
    const Answer answer = check(two_ways({"p | reachable M == Goal"}), options);
    EXPECT_THAT(answer.each("/checks", "verdict"), ElementsAre("inconclusive", "inconclusive"));
    EXPECT_THAT(answer["/checks/0/reason"], HasSubstr("no run meets the constraints"));
  }
}

TEST(Narrowing, TakesARunThatIsCutOffForNoEndAndItsProcessForAbleToMove) {
  const std::string stopping = "byte x\nactive proctype p() { x = 1; if :: x = 2 :: x = 3 fi }\nltl f { <> (x == 3) }";
  EXPECT_THAT(check_promela(stopping, {"--avoid", "x == 2"}).each("/checks", "verdict"), ElementsAre("holds", "holds"));
  EXPECT_THAT(check_promela(stopping, {"--avoid", "x > 1"})["/checks/1/reason"], HasSubstr("to its end"));
  const std::string busy =
      "byte x, y\nactive proctype p() { atomic { x = 1 + y } }\nactive proctype q() { do :: skip :: y = 1 od }\nltl f "
      "{ <> x }";
  EXPECT_EQ(check_promela(busy, {"--avoid", "x == 1"}).summary(), "violated ltl");
  EXPECT_EQ(check_promela(busy, {"--avoid", "x == 1", "--fair"})["/verdict"], "holds");
}

TEST(Narrowing, DoesNotTakeAConditionWithoutAValueForFalse) {
  const Answer answer = check_promela("byte i\ninit { if :: i = 1 :: i = 2; assert(false) fi }",
                                      {"--through", "i > 0 && 10 / (2 - i) > 0"});
  EXPECT_EQ(answer["/verdict"], "inconclusive");
  EXPECT_THAT(answer["/checks/0/reason"], HasSubstr("has no value"));
}

TEST(Narrowing, QuotesAStateWhoseNameIsNoWord) {
  EXPECT_EQ(check(table("M", {" | A | and", "e | -> and | /"}))["/checks/0/avoid"], R"(M == "and")");
}

TEST(Narrowing, KnowsMacrosLabelsAndClaims) {
  const std::string model =
      "#define BIG (x > 1)\nbyte x\nactive proctype p() { if :: x = 1; one: x = 0 :: x = 2; x = 0 fi; x = 9 }\n"
      "never { do :: x == 9 -> break :: else od }";
  EXPECT_EQ(check_promela(model, {"--through", "p@one"})["/checks/1/trace/0/event"], "x = 1");
  EXPECT_EQ(check_promela(model, {"--through", "BIG && x < 9"})["/checks/1/trace/0/event"], "x = 2");
  EXPECT_THAT(check_promela(model, {"--avoid", "y > 1"}).summary(), HasSubstr("in 'y > 1': "));
  EXPECT_THAT(check(two_ways(), {"--avoid", "M == Lft"}).summary(), HasSubstr("did you mean 'Left'?"));
}

TEST(KeepGoing, ListsEachDeadlockAndEachFaultOnceForAllInstances) {
  const Answer stuck =
      check(table("M", {" | A | B | C | D", "e | -> B | / | / | /", "f | -> C | / | -> D | /"}), {"--keep-going"});
  EXPECT_THAT(stuck["/checks/0/message"], HasSubstr("'B'"));
  EXPECT_THAT(stuck.each("/checks/0/more", "message"), ElementsAre(HasSubstr("'D'")));
  const Answer twins =
      check(table("M", {" | A", "e | send M[self].f", "f | ×"}) + table("Machines", {"machine | count", "M | 3"}),
            {"--keep-going"});
  EXPECT_EQ(twins.summary(), "violated impossible-event");
  EXPECT_EQ(twins["/checks/0/more"], "");
}

TEST(RandomNarrowing, ChangesNothingWithConditionsThatAllRunsMeet) {
  for (unsigned seed = 0; seed < seeds_to_try(45); ++seed) {
    const RandomModel model(seed);
    SCOPED_TRACE(model.title);
    const Answer whole = ask({"check", model.file, "--keep-going", "--no-reduction"});
    const Answer narrowed = ask({"check", model.file, "--keep-going", "--avoid", "1 > 2", "--through", "1 < 2"});
    ASSERT_EQ(narrowed.each("/checks", "verdict"), whole.each("/checks", "verdict")) << narrowed.summary();
  }
}

TEST(RandomNarrowing, ProposesAConditionThatTheRunMeetsAndGivesOneVerdictReducedAndPlain) {
  unsigned proposals = 0;
  for (unsigned seed = 100; seed < 100 + seeds_to_try(60); ++seed) {
    const RandomModel model(seed);
    SCOPED_TRACE(model.title);
    const Answer whole = ask({"check", model.file, "--property", "safety"});
    const std::string condition = whole["/checks/0/avoid"];
    if (condition.empty()) continue;
    SCOPED_TRACE(condition);
    ++proposals;
    ASSERT_EQ(ask({"check", model.file, "--property", "safety", "--through", condition})["/verdict"], "violated");
    ASSERT_NE(ask({"check", model.file, "--property", "safety", "--avoid", condition})["/checks/0/trace"],
              whole["/checks/0/trace"]);
    for (const char* option : {"--avoid", "--through"}) {
      const Answer reduced = ask({"check", model.file, "--keep-going", option, condition});
      ASSERT_NE(reduced["/verdict"], "error") << reduced.summary();
      ASSERT_EQ(
          reduced.each("/checks", "verdict"),
          ask({"check", model.file, "--keep-going", option, condition, "--no-reduction"}).each("/checks", "verdict"));
    }
  }
  EXPECT_GE(proposals, least_expected(15));
}

}  // namespace
}  // namespace hanrei::testing
