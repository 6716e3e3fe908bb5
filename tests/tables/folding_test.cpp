#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

std::string plant(const Strings& sensor, const Strings& controller, const std::string& property = "always true") {
  return table("Machines", {"machine | role", "Sensor | environment"}) +
         table("Variables", {"name | type", "heat | 0..3", "copy | 0..3"}) +
         table("Properties", {"name | property", "p | " + property}) + table("Sensor", sensor) +
         table("Control", controller);
}

Strings thermometer() {
  return {"event \\ state | S", "rise | [heat < 3] heat = heat + 1", "fall | [heat > 0] heat = heat - 1"};
}
Strings sampler() { return {"event \\ state | S", "sample | [copy != heat] copy = heat<br>[else] /"}; }

TEST(EnvironmentVariable, IsNoPartOfTheStateAndHasOneValueInAStep) {
  const Answer answer =
      check(table("Environment", {"name | values", "level | 0..9"}) + table("Variables", {"name | type", "x | 0..0"}) +
            table("M", {"event \\ state | S", "e | [level > 2] x = level - level", "f | -> S"}));
  EXPECT_EQ(answer.summary(), "holds 1");
  EXPECT_EQ(answer["/transitions"], "8");
}

TEST(Folding, KeepsNothingOfAnEnvironmentThatCanGoAnywhere) {
  EXPECT_EQ(check(plant(thermometer(), sampler())).summary(), "holds 4");
  EXPECT_EQ(check(plant(thermometer(), sampler()), {"--no-reduction"}).summary(), "holds 16");
}

TEST(Folding, ShowsTheFewestMovesInATrace) {
  EXPECT_THAT(check(plant(thermometer(), sampler(), "never copy == 2")).trace(1),
              ElementsAre("Sensor.rise", "Sensor.rise", "Control.sample"));
}

TEST(Folding, RemembersWhatCannotBeUndone) {
  const std::string design = plant({"event \\ state | S", "rise | [heat < 3] heat = heat + 1"},
                                   {"event \\ state | S", "sample | copy = heat", "check | [heat < copy] copy = 9"});
  EXPECT_EQ(check(design).summary(), "holds 4");
}

TEST(Folding, FindsADeadlockBehindAOneWayMove) {
  const Answer answer = check(plant({"event \\ state | Good | Broken", "break | -> Broken | ×"},
                                    {"event \\ state | S", "work | [Sensor == Good] copy = 0"}));
  EXPECT_THAT(answer.findings("folded"), Not(IsEmpty()));
  EXPECT_EQ(answer.summary(), "violated deadlock");
  EXPECT_THAT(answer.trace(), ElementsAre("Sensor.break"));
}

TEST(Folding, LetsAnObserverMoveBeforeWhatItObservesChanges) {
  const Answer answer = check(
      plant({"event \\ state | S", "rise | [Control == On and heat < 3] heat = heat + 1"},
            {"event \\ state | Off | On | Done", "e | copy = heat -> On | -> Done | copy = heat"}, "never copy == 1"));
  EXPECT_THAT(answer.findings("folded"), Not(IsEmpty()));
  EXPECT_THAT(answer.trace(1), ElementsAre("Control.e", "Sensor.rise", "Control.e", "Control.e"));
}

TEST(Folding, LeavesAloneWhatAPropertyReadsOrWhatCanFail) {
  const std::string watched = plant(thermometer(), sampler(), "always heat == copy");
  EXPECT_EQ(check(watched).summary(), "violated invariant");
  EXPECT_EQ(check(watched, {"--property", "safety"}).summary(), "holds 4");
  EXPECT_EQ(check(plant({"event \\ state | S", "rise | heat = heat + 1"}, sampler())).summary(),
            "violated runtime-error");
}

TEST(Folding, TakesEachInstanceWithItsOwnElement) {
  const std::string design = table("Machines", {"machine | role | count", "Key | environment | 3"}) +
                             table("Variables", {"name | type", "down | bool[3]", "i | 0..2"}) +
                             table("Key", {"event \\ state | S", "toggle | down[self] = not down[self]"}) +
                             table("Scan", {"event \\ state | S", "e | [down[i]] i = (i + 1) % 3"});
  EXPECT_EQ(check(design).summary(), "holds 3");
  EXPECT_EQ(check(design, {"--no-reduction"}).summary(), "holds 24");
}

}  // namespace
}  // namespace hanrei::testing
