#include <fmt/format.h>

#include <random>
#include <set>

#include "harness/command.hpp"
#include "harness/random_design.hpp"

namespace hanrei::testing {
namespace {

// Three workers and a boss. Most phrases treat the workers alike, and a few do not.
class Crew {
 public:
  explicit Crew(unsigned seed) : random_(seed), is_partial_(seed % 3 == 0) {}

  std::string design() {
    const Strings properties{"name | property", "p | " + one_of({"always", "never", "reachable"}) + " " + property()};
    return table("Machines", {"machine | count | queue | when full", "W | 3 | 1 | " + one_of({"wait", "drop"}),
                              "Boss | | 2 | " + one_of({"wait", "drop"})}) +
           table("Variables", {"name | type | initial", "owner | -1..2 | " + one_of({"-1", "0"}),
                               "next | -1..2[3] | -1", "flag | bool[3] |", "n | 0..2 |"}) +
           table("Environment", {"name | values", "door | bool[3]"}) + table("Properties", properties) +
           machine("W", "go", "poke", true) + machine("Boss", "pick(who: 0..2)", "ask(k: 1..2, who: 0..2)", false);
  }

 private:
  bool chance(unsigned percent) { return random_() % 100 < percent; }
  std::string one_of(const Strings& choices) { return choices[random_() % choices.size()]; }

  std::string property() {
    if (is_partial_ && chance(30)) return one_of({"W[0] == B", "owner == 2", "flag[1] and not flag[2]"});
    return one_of({"(W[0] == B and W[1] == B or W[1] == B and W[2] == B or W[0] == B and W[2] == B)",
                   "(flag[0] and flag[1] and flag[2])", "flag[0] + flag[1] + flag[2] < 3", "(owner != -1 and n == 2)",
                   "n < 3"});
  }

  std::string phrase(bool is_guard, bool is_worker) {
    const std::string me = is_worker ? "self" : "who";
    if (is_partial_ && chance(12))
      return fmt::format(
          fmt::runtime(is_guard ? one_of({"{} == 0", "owner < {}", "flag[1]", "flag[({} + 1) % 3]", "door[0]"})
                                : one_of({"n = {}", "owner = 1", "flag[0] = true", "send W[2].poke", "owner = n"})),
          me);
    if (is_guard)
      return fmt::format(fmt::runtime(one_of({"owner == {}", "owner != {}", "owner == -1", "flag[{}]", "n < 2",
                                              "next[{}] == owner", "W[{}] == B", "not (flag[0] or flag[1] or flag[2])",
                                              is_worker ? "door[{}]" : "n == 0"})),
                         me);
    return fmt::format(fmt::runtime(one_of({"owner = {}", "owner = -1", "flag[{0}] = not flag[{0}]", "n = (n + 1) % 3",
                                            "next[{}] = owner", "owner = next[{}]", "send Boss.ask(2, {})",
                                            "send W[{}].poke", chance(20) ? "send W[owner].poke" : "n = 0"})),
                       me);
  }

  std::string machine(const std::string& name, const std::string& external, const std::string& queued, bool is_worker) {
    Strings rows{"event \\ state | A | B"};
    for (std::string row : {external, queued}) {
      for (int state = 0; state < 2; ++state) {
        const std::string guard = phrase(true, is_worker);
        const std::string action = phrase(false, is_worker);
        const std::string target = one_of({"A", "B"});
        const std::string rest = chance(50) ? "/" : chance(6) ? "×" : phrase(false, is_worker);
        row += fmt::format(" | [{}] {} -> {}<br>[else] {}", guard, action, target, rest);
      }
      rows.push_back(row);
    }
    return table(name, rows);
  }

  std::mt19937 random_;
  bool is_partial_;
};

std::set<std::string> cells_at_fault(const Answer& answer) {
  const Strings more = answer.each("/checks/0/more", "cell");
  std::set<std::string> cells(more.begin(), more.end());
  cells.insert(answer["/checks/0/cell"]);
  return cells;
}

TEST(Symmetry, ChangesNoVerdictOfARandomCrew) {
  int symmetric = 0;
  int refused = 0;
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    const std::string design = Crew(seed).design();
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Answer reduced = check(design, {"--keep-going"});
    const Answer plain = check(design, {"--keep-going", "--no-reduction"});
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ASSERT_EQ(reduced.each("/checks", "verdict"), plain.each("/checks", "verdict")) << reduced.summary();
    ASSERT_EQ(cells_at_fault(reduced), cells_at_fault(plain));
    ASSERT_EQ(reduced.findings("unreached-cell"), plain.findings("unreached-cell"));
    ++(reduced.findings("symmetry").empty() ? refused : symmetric);
  }
  EXPECT_GE(symmetric, least_expected(30));
  EXPECT_GE(refused, least_expected(8));
}

std::string lamps(const std::string& property) {
  return table("Machines", {"machine | count", "Lamp | 10"}) + table("Variables", {"name | type", "lit | 0..10"}) +
         table("Properties", {"name | property", "p | " + property}) +
         table("Lamp", {"event \\ state | Off | On", "press | lit += 1 -> On | lit -= 1 -> Off"});
}

TEST(Symmetry, CountsInstancesInsteadOfTellingThemApart) {
  EXPECT_EQ(check(lamps("always lit <= 10")).summary(), "holds 11");
  EXPECT_EQ(check(lamps("always lit <= 10"), {"--no-reduction"}).summary(), "holds 1024");
  const Strings presses = check(lamps("never lit == 4")).trace(1);
  EXPECT_EQ(std::set(presses.begin(), presses.end()).size(), 4);
}

TEST(Symmetry, IsNotUsedWhereAPropertyOrConditionNamesAnInstance) {
  EXPECT_EQ(check(lamps("never Lamp[7] == On and lit == 1")).summary(), "violated invariant");
  EXPECT_EQ(check(lamps("never lit == 9"), {"--avoid", "Lamp[0] == On"}).summary(), "violated invariant");
}

TEST(ASearchThatMeetsALimit, NamesWhatMakesItLarge) {
  const std::string design =
      table("Variables", {"name | type", "wide | 0..999[4]", "small | bool", "still | 0..9"}) +
      table("Properties",
            {"name | property", "p | never wide[0] + wide[1] + wide[2] + wide[3] + still + small == 4000"}) +
      table("M", {"event \\ state | S", "set(i: 0..3, by: 1..9) | wide[i] = (wide[i] * 7 + by) % 1000",
                  "flip | small = not small"});
  const Answer answer = check(design, {"--time-limit", "2"});
  EXPECT_EQ(answer.summary(), "inconclusive");
  EXPECT_THAT(answer.each("/largest", "part"), ElementsAre("wide[] (4 of them)", "small"));
}

}  // namespace
}  // namespace hanrei::testing
