#include <fmt/format.h>

#include <algorithm>
#include <random>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "harness/workbook.hpp"

namespace hanrei::testing {
namespace {

// The findings without their cells, which differ between layouts.
Strings rule_findings(const Answer& answer) {
  if (answer.summary() != "holds") return {answer.summary()};
  Strings all;
  for (const char* code : {"gap", "contradiction", "redundant-rule", "skipped"}) {
    for (const std::string& finding : answer.findings(code)) all.push_back(finding.substr(finding.find(": ") + 2));
  }
  return all;
}

Strings findings_in(const Strings& rows, const std::string& others = "") {
  return rule_findings(lint(others + table("Rules", rows)));
}

std::string canvas(const std::string& first_limit = "count < 10") {
  return table("Variables", {"name | type | observed as", "count | 0..10 | Canvas.shapes.size()"}) +
         table("Rules", {" | | 1 | 2 | 3 | 4 | 5", "Condition | " + first_limit + " | Y | N | - | - | -",
                         " | count > 0 | - | - | Y | N | -", "Action | add | X | X | | |", " | delete | | | X | X |",
                         " | clear | | | | | X", "Result | count = count + 1 | X | | | |",
                         " | count = count - 1 | | | X | |", " | count = 0 | | | | | X", " | × | | X | | X |"});
}

TEST(DecisionTables, AreCheckedAlone) {
  EXPECT_EQ(check(canvas()).summary(), "holds 11");
  EXPECT_THAT(rule_findings(lint(canvas())), IsEmpty());
  EXPECT_EQ(check(canvas("count <= 10")).summary(), "violated runtime-error");
  const Answer answer = check(canvas() + table("Properties", {"name | property", "few | always count < 2"}));
  EXPECT_THAT(answer.trace(1), ElementsAre("Rules.add", "Rules.add"));
  EXPECT_THAT(check(canvas("cuont < 10")).summary(), HasSubstr("did you mean 'count'"));
}

TEST(DecisionTables, AreSteppedThroughAndTested) {
  const Scratch folder;
  const std::string file = folder.write("rules.md", canvas());
  EXPECT_EQ(ask({"run", file, "-e", "count + 1"})["/value"], "1");
  const Output tests = run({"tests", file});
  for (const char* rule : {"rule 1", "rule 3", "rule 5"}) EXPECT_THAT(tests.out, HasSubstr(rule));
  EXPECT_THAT(tests.out, Not(HasSubstr("rule 2")));
}

TEST(DecisionTables, GiveTheSameFindingsInEveryLayout) {
  const std::vector<Strings> layouts{
      {" | | 1 | 2 | 3", "Condition | member | Y | Y | N", " | coupon | Y | N | N", "Action | discount | X | X |",
       " | gift | X | |"},
      {" | | R1 | R2 | R3 | 備考", "条件 | member | ○ | ○ | × | ", "条件 | coupon | ○ | × | × | 要確認",
       "動作 | discount | ○ | ○ | − |", "動作 | gift | ○ | × | × |"},
      {"Conditions | Rule 1 | Rule 2 | Rule 3", "member | T | T | F", "coupon | T | F | F", "Actions | | |",
       "discount | Y | Y | N", "gift | Y | N | N"},
      {" | 1 | 2 | 3", "**Conditions** | | |", "C1: member | Yes | Yes | No", "C2: coupon | Yes | No | No",
       "**Actions** | 1 | 2 | 3", "A1: discount | ✓ | ✓ |", "A2: gift | ✓ | |"},
      {"case | a | b | c", "member | y | y | n", "coupon | y | n | n", "discount | x | x | -", "gift | x | - | -"},
      {"ID | Class | Statement | #1 | #2 | #3", " | Status | | Adopted | Adopted | Adopted",
       "p1 | Cause (原因) | member | T | t | F", "p2 | Cause (原因) | coupon | T | F | f",
       "p3 | Intermediate (中間) | both | T | F | F", "p4 | Effect (結果) | discount | T | T | F"},
      {"No | 条件 | | 処理 | | 備考", " | member | coupon | discount | gift |", "1 | Y | Y | x | x | 両方",
       "2 | Y | N | x | |", "3 | N | N | | |"},
      {"# | member | coupon | discount | gift", "1 | Y | Y | X | X", "2 | Y | N | X |", "3 | N | N | |"},
      {"member | coupon | result", "Y | Y | gift", "Y | N | discount", "N | N | nothing"},
      {" | | 1 | 2 | 3", "Condition | member | 1 | 1 | 0", " | coupon | 1 | 0 | 0", "Result | price | 80 | 90 | 100"}};
  for (const Strings& rows : layouts)
    EXPECT_THAT(findings_in(rows), ElementsAre("no rule applies when member = N, coupon = Y")) << table("Rules", rows);
}

TEST(DecisionTables, AreFoundInWorkbooksAndCsvFiles) {
  const Scratch folder;
  const auto findings = [&](const std::vector<SheetText>& sheets) {
    write_zip(folder.path("rules.xlsx"), workbook_parts(sheets));
    return rule_findings(ask({"lint", folder.path("rules.xlsx")}));
  };
  EXPECT_THAT(findings({{"Sheet1",
                         {"料金表", "", "|||1|2|3", "|条件|年齢が20歳未満|Ｙ|Ｎ|Ｎ", "||年齢が65歳以上|－|Ｙ|Ｎ",
                          "|動作|割引|Ｘ|Ｘ|", "", "|※ 空欄は何もしない"},
                         {"B4:B5"}}}),
              IsEmpty());
  EXPECT_THAT(
      findings({{"Sheet1",
                 {"条件||処理|備考", "回線|速度|接続|", "line|speed|connect|", "Y|> 10|x|速い", "N||x|", "Y|≦ 9||"},
                 {"A1:B1", "D1:D2"}}}),
      ElementsAre(HasSubstr("速度 speed = 10")));
  EXPECT_THAT(findings({{"dmn",
                         {"|Input|Input|Output|", "|Size|Kind|Price|", "|juel|juel||", "|size|kind||",
                          "FIRST|integer|string|string|", "1|> 10|\"a\"|\"high\"|big ones", "2|> 5|-|\"middle\"|",
                          "3|> 20|\"b\"|\"top\"|", "4|≦ 5|-|\"low\"|"}}}),
              ElementsAre(HasSubstr("rule 3 is redundant: wherever it matches, rule 2 will apply instead")));
  const std::string stacked = folder.write(
      "all.csv", "Variables\nname,type\nn,0..3\n\nStep rules\n,,1,2\nCondition,n < 3,Y,N\nResult,n,+1,0\n");
  EXPECT_EQ(ask({"check", stacked}).summary(), "holds 4");
  EXPECT_THAT(rule_findings(ask({"lint", folder.write("fee.csv", "weight,fee\n< 0.5,1\n>= 0.6,2\n")})),
              ElementsAre("no rule applies when weight = 0.50"));
}

TEST(DecisionTables, TakeTheColumnsOfAListInAnyOrder) {
  const Scratch folder;
  const auto expect_in_every_order = [&](std::vector<Strings> columns, const std::string& finding) {
    std::ranges::sort(columns);
    do {
      std::string text;
      for (std::size_t row = 0; row < columns.front().size(); ++row) {
        for (const Strings& column : columns) text += column[row] + (&column == &columns.back() ? "\n" : ",");
      }
      EXPECT_THAT(rule_findings(ask({"lint", folder.write("fee.csv", text)})),
                  ElementsAre(::testing::AllOf(HasSubstr(finding), HasSubstr("age = 18"), HasSubstr("km = 10"))))
          << text;
    } while (std::ranges::next_permutation(columns).found);
  };
  const Strings age{"age", "< 18", ">= 18"};
  const Strings km{"km", "-", "< 10"};
  const Strings names{"rule", "1", "2"};
  expect_in_every_order({names, age, km, {"action", "ride", "ride"}, {"result", "half", "full"}}, "no rule for 'ride'");
  expect_in_every_order({names, age, km, {"result", "half", "full"}}, "no rule applies");
  expect_in_every_order({age, km, {"fee", "half", "full"}}, "no rule applies");
}

TEST(DecisionTables, KnowWhichConditionsExcludeEachOther) {
  EXPECT_THAT(findings_in({" | | 1 | 2 | 3", "条件 | 正社員 | Y | N | N", " | 契約社員 | N | Y | N",
                           " | 無職 | N | N | Y", "動作 | 承認 | X | X | -"}),
              IsEmpty());
  EXPECT_THAT(findings_in({" | | 1 | 2 | 3", "Condition | a | Y | N | N", " | b | - | Y | N", " | c | - | - | Y",
                           "Action | go | X | X | X"}),
              ElementsAre("no rule applies when a = N, b = N, c = N"));
  EXPECT_THAT(findings_in({" | | 1 | 2 | 3", "Condition | x < 1 | T | _ | _", " | 1<= x <= 50 | _ | T | _",
                           " | x > 51 | _ | _ | T", "Action | go | x | | x"}),
              ElementsAre("no rule applies when x = 51"));
  EXPECT_THAT(
      findings_in({" | | | 1 | 2", "条件 | 金額 | 10,000円未満 | ○ |", " | | 1万円以上 | | ○", "動作 | 送料 | | ○ |"}),
      IsEmpty());
  EXPECT_THAT(
      findings_in({" | | 1 | 2 | 3", "Condition | light | red | green, amber | red", " | speed | 0..30 | - | >= 30",
                   "Result | fine | 1 | 0 | 2"},
                  table("Environment", {"name | values", "light | red, amber, green, off", "speed | 0..100000"})),
      ElementsAre("no rule applies when light = off",
                  "rule 1 and rule 3 contradict each other when light = red, speed = 30: one gives 'fine: 1', the "
                  "other 'fine: 2'"));
  EXPECT_THAT(
      findings_in({" | | 1 | 2 | else", "Condition | n > 5 | Y | Y |", " | n < 3 | Y | - |", "Action | go | X | X |"}),
      ElementsAre("rule 1 never applies: its conditions exclude each other"));
}

TEST(DecisionTables, TakeParametersFromActions) {
  const std::string design =
      table("Variables", {"name | type", "balance | 0..100"}) +
      table("Actions", {"action | method | arguments", "pay in | Account.deposit | 0..100 by 50",
                        "take | Account.withdraw | amount: 25"}) +
      table("Rules",
            {"action | condition | result", "pay in | balance + amount <= 100 | balance += amount",
             "take | amount <= balance | balance -= amount; returns true", "take | amount > balance | throws Refused"});
  EXPECT_EQ(check(design).summary(), "holds 5");
  EXPECT_THAT(rule_findings(lint(design)),
              ElementsAre(HasSubstr("no rule for 'pay in' applies when balance = 51, amount = 50")));
}

TEST(DecisionTables, NameTheCellOfASlip) {
  const std::string data = table("Variables", {"name | type", "count | 0..3"});
  const auto error = [&](const Strings& rows) { return lint(data + table("Rules", rows)).summary(); };
  EXPECT_THAT(error({" | | 1 | 2", "Condition | count < 3 | Y | Nn", "Result | count = 0 | X |"}),
              HasSubstr("Rules!D2: 'Nn' is no answer"));
  EXPECT_THAT(error({" | | 1 | 2", "Condition | count < 3 | Y | N", "Result | cuont = 0 | X |"}),
              HasSubstr("Rules!B3"));
  EXPECT_THAT(error({" | | 1 | 2", "Condition | count < 3 | Y | N", "Result | count = 0 | X |", " | × | X | X"}),
              HasSubstr("Rules!C1: rule 1 says ×"));
  EXPECT_THAT(error({" | | 1 | 2", "Condition | count < 3 | Y | N", " | | Y | N", "Result | count = 0 | X |"}),
              HasSubstr("Rules!B3: these marks"));
}

TEST(DecisionTables, LeaveStateTablesAlone) {
  EXPECT_EQ(check(table("Rules", {" | Input | Output", "go | -> Output | -> Input"})).summary(), "holds 2");
  EXPECT_EQ(check(table("Actions", {" | T | F", "flip | F | T", "never | x | x"})).summary(), "holds 2");
  const std::string stuck = table("M", {" | A | B", "go | -> B | /"});
  EXPECT_EQ(check(stuck + table("Notes", {" | 1 | 2", "it rains | Y | N", "stay in | X |"})).summary(),
            "violated deadlock");
}

// Random tables of Y and N, against a count over every case.
// NOLINTNEXTLINE(readability-function-cognitive-complexity): the oracle is plain loops on purpose
TEST(DecisionTables, LintAgreesWithTryingEveryCase) {
  constexpr unsigned conditions = 5;
  for (unsigned seed = 0; seed < seeds_to_try(150); ++seed) {
    std::mt19937 random(seed);
    const unsigned rules = 2 + (random() % 12);
    Strings rows{" | "};

    for (unsigned i = 0; i < conditions; ++i) rows.push_back(fmt::format("Condition | c{}", i));
    rows.emplace_back("Result | outcome");
    std::vector<std::uint32_t> cases(rules, ~0U);
    std::vector<unsigned> outcomes;
    for (unsigned rule = 0; rule < rules; ++rule) {
      rows[0] += fmt::format(" | {}", rule + 1);
      for (unsigned i = 0; i < conditions; ++i) {
        const unsigned entry = random() % 4;
        rows[i + 1] += entry == 0 ? " | N" : entry == 1 ? " | Y" : " | -";
        for (unsigned values = 0; entry < 2 && values < 32; ++values) {
          if (((values >> i) & 1U) != entry) cases[rule] &= ~(1U << values);
        }
      }
      rows.back() += fmt::format(" | {}", 5 + outcomes.emplace_back(random() % 2));
    }
    std::uint32_t covered = 0;
    std::size_t clashes = 0;
    std::size_t needless = 0;
    for (unsigned rule = 0; rule < rules; ++rule) {
      covered |= cases[rule];
      for (unsigned other = 0; other < rule; ++other)
        clashes += (cases[rule] & cases[other]) != 0 && outcomes[rule] != outcomes[other] ? 1 : 0;
    }
    for (unsigned rule = rules; rule-- > 0;) {
      std::uint32_t left = std::exchange(cases[rule], 0);
      const std::uint32_t own = left;
      for (unsigned other = 0; other < rules; ++other) left &= outcomes[other] == outcomes[rule] ? ~cases[other] : ~0U;
      needless += left == 0 ? 1 : 0;
      if (left != 0) cases[rule] = own;
    }
    const std::string design =
        table("Environment", {"name | values", "c0 | bool", "c1 | bool", "c2 | bool", "c3 | bool", "c4 | bool"}) +
        table("Rules", rows);
    const Answer answer = lint(design);
    SCOPED_TRACE(design);
    ASSERT_EQ(answer.summary(), "holds");
    EXPECT_EQ(answer.findings("gap").empty(), covered == ~0U);
    EXPECT_EQ(answer.findings("contradiction").size(), std::min<std::size_t>(clashes, 20));
    EXPECT_EQ(answer.findings("redundant-rule").size(), needless);
  }
}

TEST(DecisionTables, AreNotSeenInAStateTableWhoseEventsLookLikeMarks) {
  EXPECT_EQ(check(table("M", {" | A | B", "ask | -> B | /", "y | / | -> A", "n | / | /"})).summary(), "holds 2");
}

}  // namespace
}  // namespace hanrei::testing
