#include <map>

#include "conflicts/quiz.hpp"
#include "harness/random_design.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

struct Exported {
  Strings warnings;
  Strings verdicts;
};

Exported exported(const std::string& design) {
  const Scratch folder;
  const std::string script = folder.path("design.csp");
  const Answer written = ask({"export", "--to", "csp", folder.write("design.md", design), "-o", script});
  const Answer checked = ask({"check", script});
  EXPECT_NE(checked["/verdict"], "error") << checked.summary() << "\n" << folder.read("design.csp");
  return {written.findings("export"), checked.each("/checks", "verdict")};
}

TEST(CspExport, GivesTheVerdictsOfConflictRows) {
  const std::string row = conflict_row("Buzzer | Lamp.show(0) | Lamp.show(1)");
  EXPECT_THAT(exported(quiz(2, lowest_wins) + row).verdicts, ElementsAre("holds", "holds"));
  EXPECT_THAT(exported(quiz(2, first_wins) + row).verdicts, ElementsAre("holds", "violated"));
  EXPECT_THAT(exported(quiz(2, first_wins) + conflict_row("Buzzer | Lamp.show(0) | -")).verdicts,
              ElementsAre("holds", "violated"));
  EXPECT_THAT(exported(quiz(2, "×")).verdicts, ElementsAre("violated"));
}

TEST(CspExport, ComputesAsTheTablesDo) {
  Strings properties{"property"};
  for (const char* fact :
       {"a / b == -2", "a % b == -1", "(a & b) == 1", "(a ^ b) == -6", "a >> 1 == -4", "b << b == 24", "a / b == -3"})
    properties.push_back(fmt::format("always {}", fact));
  const std::string design = table("M", {"event \\ state | P", "e | a = a"}) + table("Properties", properties) +
                             table("Variables", {"name | type | initial", "a | -9..9 | -7", "b | 1..3 | 3"});
  EXPECT_THAT(exported(design).verdicts,
              ElementsAre("holds", "holds", "holds", "holds", "holds", "holds", "holds", "violated"));
}

TEST(CspExport, KeepsNamesApartThatCspCannotWrite) {
  const std::string design =
      table("扉", {"イベント \\ 状態 | 閉 | 開", "開ける | if = 1; send STOP.head -> 開 | /", "閉める | / | -> 閉"}) +
      table("STOP", {"event \\ state | let", "head | /"}) + table("変数", {"名前 | 型", "if | 0..1"}) +
      table("検査項目", {"名前 | 検査式", "開く | reachable 扉 == 開", "開かない | never 扉 == 開"});
  EXPECT_THAT(exported(design).verdicts, ElementsAre("holds", "holds", "violated"));
}

TEST(CspExport, WarnsOfWhatItLeavesOut) {
  const Exported script =
      exported(quiz(2, first_wins) + table("Properties", {"name | property", "soon | eventually Judge == Asking"}));
  EXPECT_THAT(script.warnings,
              ElementsAre(::testing::AllOf(HasSubstr("Properties!B2"), HasSubstr("'soon' is not exported"))));
  EXPECT_THAT(script.verdicts, ElementsAre("holds"));
}

TEST(RandomDesigns, GiveTheSameVerdictsAsCspScripts) {
  std::map<std::string, unsigned> seen;
  for (unsigned seed = 0; seed < seeds_to_try(50); ++seed) {
    const std::string design = random_design(seed, Environments::variables) + conflict_row("B | - | A.put(5)");
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    if (!is_small(design)) continue;
    const Answer answer = check(design, {"--keep-going"});
    Strings wanted = answer.each("/checks", "verdict");
    if (contains(answer.each("/checks", "reason").back(), "no machine is sent")) wanted.pop_back();
    const Strings verdicts = exported(design).verdicts;
    ASSERT_EQ(verdicts.size(), wanted.size());
    for (std::size_t i = 0; i < wanted.size(); ++i) {
      if (wanted[i] == "inconclusive") continue;
      ASSERT_EQ(verdicts[i], wanted[i]) << "check " << i;
      ++seen[wanted[i]];
    }
  }
  EXPECT_GE(seen["holds"], least_expected(10));
  EXPECT_GE(seen["violated"], least_expected(10));
}

}  // namespace
}  // namespace hanrei::testing
