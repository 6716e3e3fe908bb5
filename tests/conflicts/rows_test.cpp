#include "conflicts/quiz.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

// "holds", "holds vacuously", "inconclusive", or the message of the violation.
std::string on_row(const std::string& design, const std::string& row) {
  const std::string whole = design + conflict_row(row);
  const Answer answer = check(whole);
  EXPECT_EQ(answer["/checks/0/verdict"], "holds") << answer.summary();
  EXPECT_EQ(check(whole, {"--no-reduction"}).each("/checks", "verdict"), answer.each("/checks", "verdict"));
  if (answer["/checks/1/verdict"] != "violated")
    return answer["/checks/1/verdict"] + (answer["/checks/1/vacuous"].empty() ? "" : " vacuously");
  EXPECT_EQ(answer["/checks/1/kind"], "refinement");
  return answer["/checks/1/message"];
}

TEST(ConflictRows, HoldIfEveryOrderHasTheOutcome) {
  EXPECT_EQ(on_row(quiz(2, lowest_wins), "Buzzer | Lamp.show(0) | Lamp.show(1)"), "holds");
  EXPECT_EQ(on_row(quiz(3, lowest_wins), "Buzzer[0], Buzzer[2] | Lamp.show(0) | Lamp.show(1), Lamp.show(2)"), "holds");
  EXPECT_EQ(on_row(quiz(2, first_wins), "Buzzer | Lamp.show | -"), "holds");
}

TEST(ConflictRows, SayWhichEventIsWrong) {
  EXPECT_THAT(on_row(quiz(2, first_wins), "Buzzer | - | Lamp.show(1)"), HasSubstr("Lamp.show(1) happens"));
  EXPECT_THAT(on_row(quiz(2, first_wins), "Buzzer | Lamp.show(0) | -"), HasSubstr("Lamp.show(0) has not happened"));
}

TEST(ConflictRows, ApplyWhateverTheOthersDoUnlessTheyAreRuledOut) {
  const std::string design = quiz(3, lowest_wins);
  EXPECT_THAT(on_row(design, "Buzzer[1], Buzzer[2] | - | Lamp.show(0)"), HasSubstr("happens"));
  EXPECT_EQ(on_row(design, "Buzzer[1], Buzzer[2], not Buzzer[0] | Lamp.show(1) | Lamp.show(0)"), "holds");
  EXPECT_THAT(on_row(design, "Buzzer[1], Buzzer[2], not Buzzer[0] | - | Lamp.show(1)"), HasSubstr("happens"));
}

TEST(ConflictRows, CountAnEventThatCameBeforeTheLastTrigger) {
  const std::string hasty = replace_all(quiz(2, "/"), "winner = who;", "send Lamp.show(who);");
  EXPECT_THAT(on_row(hasty, "Buzzer | - | Lamp.show(1)"), HasSubstr("happens"));
}

TEST(ConflictRows, CountAConflictThatTheComponentIgnores) {
  const std::string design =
      keys({"event \\ state | Off | On", "up | / | send Out.go", "down | / | send Out.go", "power | -> On | -> Off"}) +
      table("Out", {"event \\ state | Ready", "go | /"});
  EXPECT_THAT(on_row(design, "Up, Down | Out.go | -"), HasSubstr("Out.go has not happened"));
}

TEST(ConflictOutcomes, DifferEvenIfEveryOrderEndsWithTheSameEvent) {
  const std::string design =
      keys({"event \\ state | S", "up | send Out.on; send Out.log", "down | send Out.off; send Out.log"}) +
      table("Out", {"event \\ state | Dark | Lit", "on | -> Lit | /", "off | / | -> Dark", "log | / | /"});
  EXPECT_THAT(conflicts(design)["/checks/0/message"], HasSubstr("Out.on before Out.off before Out.log"));
}

TEST(ConflictRows, NoticeAnExpectedEventThatCanNoLongerCome) {
  const std::string endless = keys({"event \\ state | Idle | Busy | Lost", "up | -> Busy | / | /",
                                    "down | -> Lost | / | /", "tick | / | send Out.go -> Idle | blink"}) +
                              table("Out", {"event \\ state | Ready", "go | /"});
  EXPECT_THAT(on_row(endless, "Up, Down | Out.go | -"), HasSubstr("Out.go"));
  const std::string stalled = replace_all(quiz(2, "stopped = 1; winner = 1"), "[else] send Lamp",
                                          "[winner == 1 and stopped == 1] /<br>[else] send Lamp");
  const Answer answer = check(stalled + conflict_row("Buzzer | Lamp.show | -"), {"--property", "conflict Buzzer"});
  EXPECT_THAT(answer["/checks/0/message"], HasSubstr("no way leads from the end of this run to Lamp.show"));
}

TEST(ConflictRows, NeedNoOffEvent) {
  const auto design = [](const std::string& late_up) {
    return table("Up", {"event \\ state | Ready", "press | [not wanted] wanted = true; send M.up"}) +
           table("Down", {"event \\ state | Ready", "press | send M.down"}) +
           table("M", {"event \\ state | Idle", "up | wanted = false; send Out.rise", "down | " + late_up}) +
           table("Out", {"event \\ state | Ready", "rise | /", "sink | /"}) +
           table("Variables", {"name | type", "wanted | bool"});
  };
  EXPECT_EQ(on_row(design("/"), "Up, Down | Out.rise | -"), "holds");
  EXPECT_THAT(on_row(design("send Out.sink"), "Up, Down | Out.rise | Out.sink"), HasSubstr("Out.sink happens"));
}

TEST(ConflictRows, EndWhenOnlyTheOtherIsSwitchedOffAndOn) {
  const auto button = [](const std::string& name, const std::string& event) {
    return table(name, {"event \\ state | On | Off", "on | × | -> On", "off | send M.stopped -> Off | ×",
                        "press | send M." + event + " | /"});
  };
  const auto design = [&](const std::string& late_a) {
    return button("A", "a") + button("B", "b") + table("Out", {"event \\ state | Ready", "x | /", "y | /"}) +
           table("M", {"event \\ state | Idle | ForA | ForB | Overruled",
                       "a | send B.off -> ForA | / | " + late_a + " | /", "b | send A.off -> ForB | / | / | /",
                       "stopped | × | send Out.x; send B.on -> Idle | send Out.y; send A.on -> Idle | "
                       "send Out.x; send A.on -> Idle"}) +
           table("Machines", {"machine | queue", "M | 1"});
  };
  const auto verdict = [&](const std::string& late_a) {
    return check(design(late_a) + conflict_row("A, B | Out.x | -"), {"--property", "conflict A, B"})["/verdict"];
  };
  EXPECT_EQ(verdict("/"), "violated");
  EXPECT_EQ(verdict("-> Overruled"), "holds");
}

TEST(ConflictRows, HoldVacuouslyIfTheControllersTakeTurns) {
  const auto button = [](const std::string& name, const std::string& event) {
    return table(name, {"event \\ state | Off | On", "on | -> On | ×", "press | / | send M." + event + " -> Off"});
  };
  const std::string design = button("A", "a") + button("B", "b") +
                             table("M", {"event \\ state | Idle | First | Second", "go | send A.on -> First | / | /",
                                         "a | × | send B.on -> Second | ×", "b | × | × | -> Idle"});
  EXPECT_EQ(on_row(design, "A, B | - | M.b"), "holds vacuously");
  EXPECT_EQ(conflicts(design)["/checks/0/reason"], "its controllers never compete, with queues of these lengths");
}

TEST(ConflictRows, AreInconclusiveIfTheyCannotBeChecked) {
  EXPECT_EQ(on_row(quiz(2, first_wins), "Buzzer, Lamp | Lamp.show | -"), "inconclusive");
  EXPECT_EQ(on_row(quiz(2, first_wins), "Buzzer | - | -"), "inconclusive");
}

TEST(ConflictRows, AreNoPartOfSafety) {
  const Arguments options{"--property", "safety", "--no-reduction"};
  EXPECT_EQ(check(quiz(2, first_wins) + conflict_row("Buzzer | - | Lamp.show(1)"), options).summary(),
            check(quiz(2, first_wins), options).summary());
}

TEST(ConflictRows, RefuseWhatNamesNothing) {
  for (const char* row :
       {"Buzer | Lamp.show | -", "Buzzer[2] | Lamp.show | -", "Buzzer | Lamp.show(7) | -",
        "Buzzer | Lamp.show(winner) | -", "Buzzer | Lamp.show(0, 1) | -", "not Buzzer | Lamp.show | -"})
    EXPECT_THAT(check(quiz(2, first_wins) + conflict_row(row)).summary(), HasSubstr("error Conflicts!")) << row;
}

TEST(ConflictRows, HaveCounterexamplesThatReplayAndCanBeAvoided) {
  const Scratch folder;
  const std::string row = conflict_row("Buzzer | Lamp.show(0) | Lamp.show(1)");
  const std::string faulty = folder.write("faulty.md", quiz(2, first_wins) + row);
  const std::string trace = folder.path("trace.json");
  ASSERT_EQ(ask({"check", faulty, "--trace", trace}).summary(), "violated refinement");
  EXPECT_EQ(ask({"replay", trace, faulty})["/checks/0/reason"], "the fault is still there");
  EXPECT_EQ(ask({"replay", trace, folder.write("mended.md", quiz(2, lowest_wins) + row)})["/verdict"], "holds");
  EXPECT_EQ(ask({"check", faulty, "--avoid", "winner == 1"})["/verdict"], "holds");
  EXPECT_EQ(ask({"check", faulty, "--avoid", "winner == 1 and stopped == 1"})["/verdict"], "holds");
  EXPECT_EQ(ask({"check", faulty, "--through", "winner == 1"}).summary(), "violated refinement");
}

}  // namespace
}  // namespace hanrei::testing
