#include <map>
#include <random>
#include <set>

#include "conflicts/quiz.hpp"
#include "harness/random_design.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

using ::testing::Contains;
using ::testing::SizeIs;

TEST(Conflicts, AreInferredWithTheirEvents) {
  const Answer answer = conflicts(quiz(2, lowest_wins));
  EXPECT_EQ(answer["/verdict"], "holds");
  EXPECT_THAT(
      answer.findings("controller"),
      ElementsAre(HasSubstr("Buzzer[0] is a controller of Judge: trigger Buzzer[0].press, notify Judge.buzz, off "
                            "Buzzer[0].off, armed by Buzzer[0].on"),
                  HasSubstr("Buzzer[1] is a controller")));
  // Of the 12 causal orders of CONF_N, a queue allows those in which notifications do not overtake each other.
  EXPECT_THAT(answer.findings("conflict"), ElementsAre(HasSubstr("in 8 orders; the output is always Lamp.show(0)")));
}

TEST(Conflicts, AreExploredForEachGroupOfControllers) {
  EXPECT_THAT(conflicts(quiz(3, lowest_wins)).findings("conflict"),
              ElementsAre(HasSubstr("Lamp.show(0)"), HasSubstr("Lamp.show(0)"), HasSubstr("Lamp.show(1)"),
                          HasSubstr("Buzzer[0], Buzzer[1] and Buzzer[2] conflict")));
}

TEST(Conflicts, ShowTwoOrdersWhoseOutcomesDiffer) {
  const Answer answer = conflicts(quiz(2, first_wins));
  EXPECT_EQ(answer.summary(), "violated race");
  EXPECT_THAT(answer.each("/checks/0/contrast", "title"),
              ElementsAre("Buzzer[0], then Buzzer[1]: Lamp.show(0)", "Buzzer[1], then Buzzer[0]: Lamp.show(1)"));
  EXPECT_THAT(conflicts(quiz(3, first_wins)).each("/checks/0/more", "kind"), ElementsAre("race", "race"));
}

TEST(Conflicts, ShowADifferenceThatNeedsThree) {
  const std::string design = replace_all(
      quiz(3, "[late] winner = who<br>[not late and who < winner] late = true; winner = who<br>[else] late = true"),
      "winner = 0;", "winner = 0; late = false;");
  const Answer answer = conflicts(replace_all(design, "| stopped |", "| late | bool |\n| stopped |"));
  EXPECT_THAT(answer["/checks/0/message"], HasSubstr("when Buzzer[0], Buzzer[1] and Buzzer[2] conflict"));
  EXPECT_EQ(answer["/checks/0/more"], "");
}

TEST(Conflicts, ShowADifferenceThatOnlyTheTimingMakes) {
  const Answer answer = conflicts(quiz(2, "[stopped == 0] winner = 0<br>[else] winner = 1"));
  EXPECT_EQ(answer.summary(), "violated race");
}

TEST(Conflicts, DoNotBlameTheOrderForWhatTheWorldDecides) {
  const std::string design = replace_all(quiz(2, first_wins), "Lamp.show(winner)", "Lamp.show(luck)") +
                             table("Environment", {"name | values", "luck | 0..1"});
  EXPECT_THAT(conflicts(design).findings("conflict"), ElementsAre(HasSubstr("varies, but not with the order")));
  EXPECT_EQ(conflicts(design)["/verdict"], "holds");
}

TEST(Conflicts, SetAnOrderThatFailsBesideOneThatDoesNot) {
  const Answer answer = conflicts(quiz(2, "[who == 0] ×<br>[else] /"));
  EXPECT_EQ(answer.summary(), "violated impossible-event");
  EXPECT_THAT(answer.each("/checks/0/contrast", "title"),
              ElementsAre("Buzzer[1], then Buzzer[0]: impossible-event", "Buzzer[0], then Buzzer[1]: Lamp.show(0)"));
}

TEST(Conflicts, LeaveAFaultThatNeedsNoneToSafety) {
  const Answer answer = conflicts(
      quiz(2, lowest_wins) + table("Other", {"event \\ state | A | B", "go | send Other.bad -> B | /", "bad | × | ×"}));
  EXPECT_THAT(answer.each("/checks", "name"), ElementsAre("conflicts at Judge", "safety"));
  EXPECT_THAT(answer.each("/checks", "verdict"), ElementsAre("inconclusive", "violated"));
}

TEST(Conflicts, NeedNoOffEvent) {
  const Answer toggle = conflicts(keys({"event \\ state | Low | High", "up | -> High | /", "down | / | -> Low"}));
  EXPECT_THAT(toggle.findings("controller"), Contains(HasSubstr("off none")));
  EXPECT_THAT(toggle.each("/checks/0/contrast", "title"),
              ElementsAre("Up, then Down: M = Low", "Down, then Up: M = High"));
  const Answer counter = conflicts(keys({"event \\ state | Ready", "up | n = (n + 1) % 4", "down | n = (n + 3) % 4"}) +
                                   table("Variables", {"name | type", "n | 0..3"}));
  EXPECT_THAT(counter.findings("conflict"), ElementsAre(HasSubstr("in 2 orders; the order makes no difference")));
}

TEST(Conflicts, TakeAVariableForASwitch) {
  const Answer answer = conflicts(
      table("上ボタン", {"イベント \\ 状態 | 待機", "押す | [受付中] send 制御.上"}) +
      table("下ボタン", {"イベント \\ 状態 | 待機", "押す | [受付中] send 制御.下"}) +
      table("制御", {"イベント \\ 状態 | 停止 | 受付", "開始 | 受付中 = true -> 受付 | /",
                     "上 | / | 受付中 = false; 上昇する -> 停止", "下 | / | 受付中 = false; 下降する -> 停止"}) +
      table("変数", {"名前 | 型", "受付中 | bool"}));
  EXPECT_THAT(answer.findings("controller"), Contains(HasSubstr("off 制御.上 or 制御.下, armed by 制御.開始")));
  EXPECT_THAT(answer["/checks/0/message"], HasSubstr("上ボタン, then 下ボタン: 上昇する"));
}

TEST(Conflicts, AreNotSeenInAnswersOrInOrdersToAController) {
  const auto worker = [](const std::string& name) {
    return table(name, {"event \\ state | Ready", "work | send Boss.done"});
  };
  const Answer answers =
      conflicts(worker("A") + worker("B") +
                table("Boss", {"event \\ state | Ready", "go | send A.work; send B.work", "done | /"}));
  EXPECT_EQ(answers["/checks/0/reason"], "no machine is fed by two or more controllers");
  EXPECT_EQ(answers["/verdict"], "holds");
  const Answer with_user =
      conflicts(quiz(2, lowest_wins) + table("Player", {"event \\ state | Ready", "left | send Buzzer[0].press",
                                                        "right | send Buzzer[1].press"}));
  EXPECT_THAT(with_user.each("/checks", "name"), Not(Contains(HasSubstr("Buzzer"))));
  EXPECT_THAT(with_user.findings("controller"), SizeIs(2));
}

TEST(Conflicts, AreWrittenToEveryOutput) {
  const Scratch folder;
  const std::string design = std::string(HANREI_SOURCE) + "/examples/lift-door.md";
  const Output output = run({"conflicts", design, "--report", folder.path("r.html"), "--junit", folder.path("j.xml"),
                             "--trace", folder.path("t.json")});
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, ::testing::ContainsRegex("Hold, then Close: Chime.ring +Close, then Hold: Motor.shut\n"));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("Close, then Hold: Motor.shut"));
  EXPECT_THAT(folder.read("j.xml"), HasSubstr("type=\"race\""));
  EXPECT_THAT(ask({"replay", folder.path("t.json"), design}).each("/checks", "reason"),
              ElementsAre("the fault is still there", "the fault is still there"));
  EXPECT_EQ(ask({"conflicts", folder.write("m.pml", "init { skip }")})["/verdict"], "error");
}

TEST(ConflictTests, HaveACaseForEachOrderThatReplays) {
  const Scratch folder;
  const std::string design = folder.write("design.md", quiz(2, lowest_wins));
  const std::string suite = folder.path("suite.json");
  const Answer answer = ask({"tests", "--conflicts", design, "-o", suite});
  EXPECT_EQ(answer["/suite/cases"], "8");
  const Answer replayed = ask({"replay", suite, design});
  EXPECT_EQ(replayed["/verdict"], "holds");
  std::set<Strings> orders;
  for (int i = 0; i < 8; ++i) {
    Strings steps = replayed.trace(i);
    const std::string first =
        std::ranges::find_if(steps, [](const std::string& s) { return s.ends_with(".press"); })->substr(0, 9);
    std::erase_if(steps, [&](const std::string& s) {
      return !contains_any(s, {".press", ".buzz", ".off"}) || s == first + ".off";
    });
    EXPECT_THAT(steps, SizeIs(5));
    orders.insert(steps);
  }
  EXPECT_THAT(orders, SizeIs(8));
  EXPECT_EQ(ask({"replay", suite, folder.write("changed.md", quiz(2, first_wins))})["/verdict"], "inconclusive");
}

TEST(ConflictTests, ListTheOrdersThatEndInAFault) {
  const Scratch folder;
  const Output output = run({"tests", "--conflicts", folder.write("design.md", quiz(2, "[who == 0] ×<br>[else] /"))});
  EXPECT_THAT(output.out, HasSubstr("NOT COVERED"));
  EXPECT_THAT(output.errors, HasSubstr("covering 4 of 8 orders"));
}

TEST(RandomDesigns, HaveTheSameConflictsReducedAndPlainOnOneThreadAndTwo) {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < seeds_to_try(160); ++seed) {
    const std::string design = random_design(seed, seed % 3 == 0 ? Environments::tables : Environments::variables);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    if (!is_small(design)) continue;
    const Answer plain = conflicts(design, {"--no-reduction", "--threads", "1"});
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    if (plain.findings("controller").empty()) continue;
    ++verdicts[plain["/checks/0/verdict"]];
    const Scratch folder;
    const std::string file = folder.write("design.md", design);
    const Answer reduced = ask({"conflicts", file, "--threads", "1"});
    ASSERT_EQ(reduced["/verdict"], plain["/verdict"]);
    ASSERT_EQ(ask({"conflicts", file, "--threads", "2"})["/checks"], reduced["/checks"]);
  }
  EXPECT_GE(verdicts["holds"], least_expected(3));
  EXPECT_GE(verdicts["violated"] + verdicts["inconclusive"], least_expected(3));
}

TEST(RandomJudges, HaveTheSameOrdersAndOutcomesReducedAndPlain) {
  const Strings guards{"who < winner", "who == 0", "stopped == 0", "winner == 1", "Buzzer[0] == Off"};
  const Strings reactions{"/", "winner = who", "winner = 0", "winner = who; send Lamp.show(who)", "beep"};
  std::map<std::string, unsigned> kinds;
  for (unsigned seed = 0; seed < seeds_to_try(40); ++seed) {
    std::mt19937 random(seed);
    std::string late = "[" + guards[random() % guards.size()] + "] ";
    late += reactions[random() % reactions.size()] + "<br>[else] ";
    late += reactions[random() % reactions.size()];
    const std::string design = quiz(seed % 8 == 0 ? 3 : 2, late);
    const Answer plain = conflicts(design, {"--no-reduction"});
    ASSERT_THAT(plain.findings("conflict"), Not(IsEmpty())) << late;
    ASSERT_EQ(conflicts(design).findings("conflict"), plain.findings("conflict")) << late;
    ++kinds[plain["/checks/0/kind"]];
  }
  EXPECT_GE(kinds["race"], least_expected(10));
}

}  // namespace
}  // namespace hanrei::testing
