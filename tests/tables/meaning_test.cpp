#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

// A sends its events once and stops; B's rows say what becomes of them.
std::string exchange(const std::string& sends, const Strings& receiver, const std::string& settings = "2 | wait") {
  return table("A", {"event \\ state | Start | Done", "go | " + sends + " -> Done | /"}) + table("B", receiver) +
         table("Machines", {"machine | final | queue | when full", "A | Done | |", "B | P, Q | " + settings}) +
         table("Variables", {"name | type", "x | 0..99"});
}

TEST(QueuedEvent, MustBeHandled) {
  const auto with_cell = [](const std::string& cell) {
    return check(exchange("send B.e", {"event \\ state | P | Q", "e | " + cell + " | /"}));
  };
  EXPECT_EQ(with_cell("-> Q").summary(), "holds 3");
  EXPECT_EQ(with_cell("/").summary(), "holds 3");
  EXPECT_EQ(with_cell("×").summary(), "violated impossible-event");
  EXPECT_EQ(with_cell("").summary(), "violated unhandled-event");
  EXPECT_EQ(with_cell("未定").summary(), "violated unhandled-event");
  EXPECT_EQ(with_cell("[x == 1] -> Q").summary(), "violated unhandled-event");
  EXPECT_EQ(with_cell("[x == 1] -> Q<br>[else] ×").summary(), "violated impossible-event");
  EXPECT_EQ(with_cell("[the lid is shut] -> Q").summary(), "violated unhandled-event");
  EXPECT_THAT(with_cell("×").trace(), ElementsAre("A.go", "B.e"));
  EXPECT_EQ(with_cell("×")["/checks/0/cell"], "B!B2");
}

TEST(ExternalEvent, GivesNoStepAtAMarkABlankOrAFailedGuard) {
  for (const std::string cell : {"×", "/", "", "[false] -> Q", "defer"}) {
    EXPECT_EQ(check(table("M", {"event \\ state | P | Q", "e | " + cell + " | -> P"})).summary(), "violated deadlock")
        << cell;
  }
}

TEST(Queue, WaitsFailsOrDropsWhenFull) {
  const Strings counter{"event \\ state | P | Q", "e | x = x + 1 | /"};
  const std::string three = "send B.e; send B.e; send B.e";
  EXPECT_EQ(check(exchange(three, counter, "3 | wait")).summary(), "holds 5");
  EXPECT_EQ(check(exchange(three, counter, "2 | wait")).summary(), "violated deadlock");
  EXPECT_EQ(check(exchange(three, counter, "2 | error")).summary(), "violated overflow");
  EXPECT_EQ(check(exchange(three, counter, "2 | drop")).summary(), "holds 4");
  EXPECT_THAT(check(exchange(three, counter, "3 | wait")).findings("queue-full"), ElementsAre(HasSubstr("queue of B")));
  EXPECT_THAT(check(exchange(three, counter, "4 | wait")).findings("queue-full"), IsEmpty());
}

TEST(Queue, HasRoomOnceTheStepsOwnEventHasLeft) {
  EXPECT_EQ(check(exchange("send B.e", {"event \\ state | P | Q", "e | send B.e -> Q | /"}, "1 | wait")).summary(),
            "holds 4");
}

TEST(Queue, ThatIsFullKeepsAStepFromFailing) {
  EXPECT_EQ(
      check(exchange("x = 100; send B.e; send B.e", {"event \\ state | P | Q", "e | / | /"}, "1 | wait")).summary(),
      "violated deadlock");
}

TEST(Queue, IsFirstInFirstOutAtAnyLength) {
  const Strings digits{"event \\ state | P | Q", "e(n: 1..3) | x = (x * 10 + n) % 100 | /"};
  for (const std::string length : {"3", "9"}) {
    const std::string design = exchange("send B.e(3); send B.e(1); send B.e(2)", digits, length + " | wait");
    const Answer answer = check(design + table("Properties", {"name | property", "p | never x == 12"}));
    EXPECT_THAT(answer.trace(1), ElementsAre("A.go", "B.e(3)", "B.e(1)", "B.e(2)"));
  }
}

TEST(Defer, LeavesTheEventInPlaceAndTakesTheNext) {
  const std::string design =
      exchange("send B.job(1); send B.job(2); send B.open",
               {"event \\ state | P | Q", "job(n: 1, 2) | defer | x = x * 10 + n", "open | -> Q | ×"}, "3 | wait");
  EXPECT_EQ(check(design).summary(), "holds 5");
  EXPECT_THAT(check(design + table("Properties", {"name | property", "p | never x == 12"})).trace(1),
              ElementsAre("A.go", "B.open", "B.job(1)", "B.job(2)"));
}

TEST(Defer, ForEverIsADeadlockEvenInFinalStates) {
  EXPECT_THAT(check(exchange("send B.e", {"event \\ state | P | Q", "e | defer | /"}))["/checks/0/message"],
              HasSubstr("B in 'P' with [e] queued"));
}

TEST(Defer, SeesOneValueOfTheEnvironmentThroughout) {
  const std::string design =
      exchange("send B.a; send B.b",
               {"event \\ state | P | Q", "a | [busy] defer<br>[else] -> Q | /", "b | [busy] /<br>[else] × | /"});
  EXPECT_EQ(check(design + table("Environment", {"name | values", "busy | bool"}))["/verdict"], "holds");
}

std::string one_step(const std::string& actions, const std::string& property = "always true") {
  return table("Variables", {"name | type | initial", "x | -9..99 |", "y | 0..9 | 2", "a | 0..9[3] | 4, 5, 6",
                             "grid[2][3] | bool |", "light | red, green | green", "coin | 10, 50, 100 |"}) +
         table("Environment", {"name | values", "seen | green, blue", "key | 0..1[2]"}) +
         table("Constants", {"name | value", "N | M + 1", "M | 0x10"}) +
         table("Machines", {"machine | final", "T | Done"}) +
         table("Properties", {"name | property", "p | " + property}) +
         table("T", {"event \\ state | Start | Done", "go | " + actions + " -> Done | /"});
}

TEST(Expression, MeansWhatItDoesInC) {
  for (const auto& [actions, outcome] :
       std::vector<std::pair<std::string, std::string>>{{"x = 1 + 2 * 3 - 4", "x == 3"},
                                                        {"x = -7 / 2", "x == -3"},
                                                        {"x = -7 % 2", "x == -1"},
                                                        {"x = N << 1 & 0x23", "x == 34"},
                                                        {"x = y > 1 ? a[y] : 0", "x == 6"},
                                                        {"x = 1; x += y; x++; x *= 2", "x == 8"},
                                                        {"x = 1, y = x", "y == 1"},
                                                        {"x = not y == 3", "x == 1"},
                                                        {"x = !y == 3", "x == 0"},
                                                        {"x = 0 < y < 2", "x == 0"},
                                                        {"grid[1][y] = true", "grid[1][2] and not grid[0][2]"},
                                                        {"light = y == 2 ? red : green", "light < green"},
                                                        {"coin = coin * 5; x = coin", "x == 50"},
                                                        {"x = key[0] - key[y - 2]", "x == 0"},
                                                        {"x = y == 2 or 1 / 0", "x == 1"},
                                                        {"x = y ≧ 2 かつ y ≠ 3", "x == 1"}}) {
    EXPECT_EQ(check(one_step(actions, "always T == Done implies " + outcome))["/verdict"], "holds") << actions;
    EXPECT_EQ(check(one_step(actions, "never T.Done and " + outcome)).summary(), "violated invariant") << actions;
  }
}

TEST(RuntimeError, SaysWhatWentWrong) {
  for (const auto& [actions, message] :
       std::vector<std::pair<std::string, std::string>>{{"y = y + 8; y = 0", "y would become 10, outside 0..9"},
                                                        {"x = 1 / (y - 2)", "division by zero"},
                                                        {"a[y + 1] = 0", "a has no index 3"},
                                                        {"grid[0][y + 1] = true", "grid has no index 3"},
                                                        {"x = key[y]", "key has no index 2"},
                                                        {"coin = y", "not one of 10, 50, 100"},
                                                        {"light = seen", "not one of red, green"},
                                                        {"x = (y << 61) * 4 % 3", "does not fit"}}) {
    const Answer answer = check(one_step(actions));
    EXPECT_EQ(answer.summary(), "violated runtime-error") << actions;
    EXPECT_THAT(answer["/checks/0/message"], HasSubstr(message));
    EXPECT_EQ(answer["/checks/1/verdict"], "inconclusive");
  }
}

TEST(RuntimeError, InAGuardIsFoundWhateverTheOtherValuesDo) {
  EXPECT_EQ(check(one_step("[1 / (1 - key[0]) == 1]")).summary(), "violated runtime-error");
  EXPECT_EQ(check(one_step("[1 / (y - 2) == 1] /<br>[true]")).summary(), "violated runtime-error");
  EXPECT_EQ(check(one_step("x = 3", "always a[x < 0 ? 0 : x] > 0")).summary(), "violated runtime-error");
}

TEST(Property, IsReachableOrViolated) {
  EXPECT_THAT(check(one_step("x = 3", "reachable x == 3")).trace(1), ElementsAre("T.go"));
  EXPECT_EQ(check(one_step("x = 3", "reachable x == 4")).summary(), "violated reachability");
  EXPECT_THAT(check(one_step("x = 3", "never x == -9")).trace(1), IsEmpty());
}

// The verdict on a property of a counter that goes 0, 1, 2, 3, 1, 2, 3 and so on, beside a lamp that may blink.
std::string verdict_on(const std::string& property, const Arguments& options = {"--fair"}) {
  const std::string design = table("Variables", {"name | type", "n | 0..3"}) +
                             table("Properties", {"name | property", "p | " + property}) +
                             table("Counter", {"event \\ state | S", "tick | n = n % 3 + 1"}) +
                             table("Lamp", {"event \\ state | Off | On", "blink | -> On | -> Off"});
  const Answer answer = check(design, options);
  return answer["/checks/1/verdict"] + (answer["/checks/1/vacuous"] == "true" ? " vacuously" : "");
}

TEST(TemporalProperty, HasTheMeaningOfItsPatternAndScope) {
  for (const char* property :
       {"eventually n == 3", "n == 1 leads to n == 3", "n == 2 precedes n == 3",
        "always reachable n == 1 and Lamp == On", "always eventually Lamp == On", "eventually n == 1 after n == 3",
        "after n == 3, eventually n == 1", "eventually n == 2 before n == 3",
        "eventually n == 2 between n == 1 and n == 3", "n == 1 leads to n == 2 before n == 3",
        "n == 1 precedes n == 2 between n == 3 and n == 2", "ltl [] <> (n == 2 U n == 3)",
        "ltl G (n == 1 -> F n == 2) and not FG n == 0", "ltl [] (n == 3 <-> not (n <> 3))", "ltl n == 0 W n == 1",
        "ltl X (n < 2)"}) {
    EXPECT_EQ(verdict_on(property), "holds") << property;
  }
  for (const char* property : {"eventually n == 0 after n == 1", "n == 1 leads to n == 0", "n == 3 precedes n == 2",
                               "always reachable n == 0", "eventually n == 3 before n == 2",
                               "eventually n == 1 between n == 2 and n == 3", "n == 1 leads to n == 3 before n == 2",
                               "n == 1 precedes n == 3 after n == 2", "ltl <> [] n > 1", "ltl X (n == 1)"}) {
    EXPECT_EQ(verdict_on(property), "violated") << property;
  }
}

TEST(TemporalProperty, NeedsFairnessIfAnotherMachineCanRunForEver) {
  EXPECT_EQ(verdict_on("eventually n == 3", {}), "violated");
}

TEST(TemporalProperty, IsVacuousIfItsPremiseNeverOccurs) {
  for (const char* property : {"n == 2 and n + 1 == 2 leads to n == 0", "always n * n == 2 implies Lamp == On",
                               "ltl ([] n == 0) -> <> Lamp == On", "eventually n == 0 after n * n == 3"}) {
    EXPECT_EQ(verdict_on(property), "holds vacuously") << property;
  }
}

// Each action appends its digit to the log.
std::string nested(const std::string& event_row, const std::string& property) {
  const auto log = [](int digit) { return "log = log * 10 + " + std::to_string(digit); };
  return table("Variables", {"name | type", "log | 0..999999999", "hot | bool"}) +
         table("Properties", {"name | property", "p | " + property}) +
         table("Machines", {"machine | final", "M | On, Off"}) +
         table("M", {"event \\ state | On | On.Idle | On.Busy | Off",
                     "entry | " + log(1) + " | " + log(2) + " | " + log(3) + " | " + log(4),
                     "exit | " + log(5) + " | " + log(6) + " | " + log(7) + " |", event_row});
}

TEST(NestedStates, ExitInsideOutAndEnterOutsideIn) {
  for (const auto& [row, log] :
       std::vector<std::pair<std::string, std::string>>{{"e | | [log == 12] -> Busy | / | /", "1263"},
                                                        {"e | log = log * 10 + 9 -> Off | | | /", "126594"},
                                                        {"e | [log == 12] -> On | | | /", "126512"},
                                                        {"e | [log == 12] -> Busy | | | /", "1263"},
                                                        {"e | | [log == 12] -> Idle | / | /", "1262"},
                                                        {"e | | [log == 12] log = log * 10 | / | /", "120"},
                                                        {"e | -> Off | [hot] -> Busy | | /", "12654"}}) {
    EXPECT_EQ(check(nested(row, "always log == 12 or log == " + log)).summary(), "holds 2") << row;
  }
}

TEST(NestedStates, LetAChildOverrideItsParentAndAParentBeTested) {
  EXPECT_EQ(check(nested("e | -> Off | / | | /", "always M == On and M == On.Idle")).summary(), "holds 1");
  EXPECT_EQ(check(nested("e | -> Off | | | /", "always M == On")).summary(), "violated invariant");
}

TEST(EntryAction, TestsItsGuardAfterTheTransitionsActions) {
  const std::string design =
      table("Variables", {"name | type", "x | 0..3", "y | 0..3"}) +
      table("Properties", {"name | property", "p | always M == B implies y == 2"}) +
      table("M", {"event \\ state | A | B", "entry | | [x == 1] y = 2<br>[else] y = 3", "e | x = 1 -> B | x = 0 -> A"});
  EXPECT_EQ(check(design).summary(), "holds 3");
}

TEST(EntryAction, IsAnEventIfItHasTargets) {
  EXPECT_EQ(
      check(table("Gate", {"event \\ state | Empty | Taken", "entry | -> Taken | ×", "exit | × | -> Empty"})).summary(),
      "holds 2");
}

TEST(Instances, KnowThemselvesAndEachOther) {
  const std::string design =
      table("Constants", {"name | value", "N | 3"}) + table("Machines", {"machine | count | queue", "Node | N | 1"}) +
      table("Variables", {"name | type", "started | bool"}) +
      table("Properties", {"name | property", "one | never Node[0] == Has and Node[N - 1] == Has"}) +
      table("Node", {"event \\ state | Idle | Has", "start | [self == 0 and not started] started = true -> Has | /",
                     "pass | / | send Node[(self + 1) % N].token -> Idle", "token | -> Has | ×"});
  EXPECT_EQ(check(design).summary(), "holds 7");
  EXPECT_EQ(check(design, {"-D", "N=5"}).summary(), "holds 11");
}

TEST(Instances, WaitForTheQueueThatTheActionsWillName) {
  const std::string design = table("Variables", {"name | type", "next | 0..1"}) +
                             table("Machines", {"machine | count | queue | final", "W | 2 | 1 | S"}) +
                             table("Boss", {"event \\ state | S", "go | next = 1 - next; send W[next].job"}) +
                             table("W", {"event \\ state | S", "job | defer"});
  EXPECT_THAT(check(design).trace(), ElementsAre("Boss.go", "Boss.go"));
}

TEST(Coverage, NamesTheCellsThatNoRunReaches) {
  const std::string design = table("Variables", {"name | type", "x | 0..1"}) +
                             table("M", {"event \\ state | A | B", "e | [x == 1] -> B<br>[else] -> A | -> A"});
  EXPECT_THAT(check(design).findings("unreached-cell"),
              ElementsAre("M!B2: no run reaches alternative 1 of 'e' in 'A'", "M!C2: no run reaches 'e' in 'B'"));
}

TEST(KeepGoing, ListsTheDistinctViolationsShortestFirst) {
  const std::string design = exchange("send B.e", {"event \\ state | P | Q", "e | × |", "turn | -> Q | -> P"});
  EXPECT_THAT(check(design).each("/checks/0/more", "kind"), IsEmpty());
  EXPECT_THAT(check(design, {"--keep-going"}).each("/checks/0/more", "kind"), ElementsAre("unhandled-event"));
}

}  // namespace
}  // namespace hanrei::testing
