#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

std::string with_data(const Strings& machine) {
  return table("Variables", {"name | type", "x | 0..100000", "y | 0..5"}) + table("M", machine);
}

TEST(Lint, AcceptsACleanDesignWithoutWarnings) {
  const Answer answer =
      lint(with_data({" | A | B", "go | send M.e | /", "e | [x < 5] -> B<br>[x >= 5] / | [y == 1] -> A<br>[else] /"}));
  EXPECT_EQ(answer.summary(), "holds");
  EXPECT_THAT(answer.each("/diagnostics", "severity"), ::testing::Each("note"));
}

TEST(Lint, FindsHoles) {
  EXPECT_THAT(
      lint(with_data({" | A | B", "go | send M.e -> B |", "e | [x < 7000] /<br>[x > 7000] / | -> A"})).findings("hole"),
      ElementsAre(HasSubstr("M!C2: nothing is said about 'go' in 'B'"),
                  HasSubstr("M!B3: no guard holds for 'e' in 'A' when x = 7000")));
  EXPECT_THAT(lint(table("M", {"state | event | next", "A | go | B", "B | back | A"})).findings("hole"),
              ElementsAre(HasSubstr("'go' in B"), HasSubstr("'back' in A")));
  EXPECT_THAT(lint(table("M", {" | On | On.A | On.B", "go | -> B | | -> A"})).findings("hole"), IsEmpty());
}

TEST(Lint, FindsOverlappingGuardsWithAnExample) {
  EXPECT_THAT(
      lint(with_data({" | A",
                      "e | [y == 0] -> A<br>[y > 0 and x <= 900] -> A<br>[x >= 900 and y % 4 == 3] -> A<br>[else] /"}))
          .findings("overlap"),
      ElementsAre("M!B2: alternatives 2 and 3 of 'e' in 'A' both apply when x = 900, y = 3; each is explored"));
  EXPECT_THAT(lint(with_data({" | A", "e | [it rains] -> A<br>[it snows] -> A"})).findings("overlap"), IsEmpty());
}

TEST(Lint, FindsUnreachableAndDeadEndStates) {
  const std::string design = table("M", {" | A | Trap | Island", "e | -> Trap | -> Trap | -> A"});
  EXPECT_THAT(lint(design).findings("unreachable-state"), ElementsAre("M!D1: M can never get to 'Island'"));
  EXPECT_THAT(lint(design).findings("dead-end-state"), ElementsAre(HasSubstr("M!C1: M can never leave 'Trap'")));
  EXPECT_THAT(lint(design + table("Machines", {"machine | final", "M | Trap"})).findings("dead-end-state"), IsEmpty());
}

TEST(Lint, FindsEventsNeverSent) {
  const Answer answer = lint(table("M", {" | A | B", "go | -> A | send M.wake", "wake | -> B | /", "job | defer | /"}));
  EXPECT_THAT(answer.findings("event-never-sent"),
              ElementsAre(HasSubstr("M!A3: 'wake' is never sent"), HasSubstr("M!A4: 'job' is never sent"),
                          HasSubstr("may occur at any time: go, job")));
  EXPECT_THAT(answer.findings("unreachable-state"), ElementsAre(HasSubstr("'B'")));
}

TEST(Lint, SaysHowATableWasRead) {
  EXPECT_THAT(lint(table("M", {" | e | f", "A | → B | -", "B | N/A | → A"})).findings("reading"),
              ElementsAre("M!A1: M: states down, 2 states, 2 events; '-' = ignore, 'N/A' = cannot happen"));
}

}  // namespace
}  // namespace hanrei::testing
