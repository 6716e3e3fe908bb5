#include "contracts/counters.hpp"

namespace hanrei::testing {
namespace {

using ::testing::StartsWith;

TEST(ContractsOnBytecode, RefutesWithTheShortestCallsAlsoAfterAThrow) {
  Counters tank("Tank.java", R"(
    public class Tank {
      private int size, level, spilt;
      private Tank(int size) { this.size = size; }
      public static Tank of(int size) { if (size < 2) throw new IllegalArgumentException(); return new Tank(size); }
      public void drip() { level++; if (level > size) throw new IllegalStateException(); }
      public void spill(java.util.List<String> rags) { spilt += rags.size(); }
    })",
                "Tank", {"level ≥ 0", "level ≤ size", "spilt ≠ 2", "size ≥ 2"});
  EXPECT_THAT(tank.check(), ElementsAre("checked", "refuted: Tank.of(2); drip(); drip(); drip()",
                                        R"(refuted: Tank.of(2); spill(List.of("a", "b")))", "checked"));
  EXPECT_GE(tank.contract.trial.calls, 6);
  EXPECT_THAT(tank.contract.trial.missed, IsEmpty());
}

TEST(ContractsOnBytecode, MakesArgumentsOfEveryKindAndNamesTheMethodsThatItCouldNotRun) {
  Counters desk("Desk.java", R"(
    package office;
    import java.time.*;
    import java.util.*;
    public class Desk<T extends Comparable<T>> {
      private enum Shift { DAY, NIGHT }
      public interface Judge { boolean allows(String name); }
      public record Span(LocalDate from, LocalDate to) { public Span { if (!from.isBefore(to)) throw new Error(); } }
      private int a, b, c, d;
      public void book(Span span, Shift shift) { if (span != null && shift == Shift.NIGHT) a = 1; }
      public void ask(Judge judge) { if (judge.allows("x") && !judge.allows("y")) b = 1; }
      public void pay(Map<UUID, java.math.BigDecimal> sums, int[] none) { if (sums.size() == 2 && none.length == 1) c = 1; }
      public void load() throws Exception { new java.io.FileReader("desk.txt").close(); d = 1; }
      public void unlock(int code) { if (code != 4711) throw new Error(); d = 2; }
    })",
                "office/Desk", {"a = 0", "b = 0", "c = 0", "d = 0"});
  EXPECT_THAT(desk.check(), ElementsAre(HasSubstr("book(new Span(2023-12-31, 2024-01-02), NIGHT)"),
                                        HasSubstr("ask(a Judge)"), StartsWith("refuted"), "checked"));
  EXPECT_THAT(desk.contract.trial.missed, ElementsAre("load", "unlock"));
}

TEST(ContractsOnBytecode, GoesDeeperAtRandomWithTheIdentifiersThatTheObjectMakesUp) {
  Counters pool("Pool.java", R"(
    import java.util.*;
    public class Pool {
      private final Set<UUID> lent = new HashSet<>();
      private int loans, returns;
      public UUID lend() { UUID key = new UUID(7, loans++); lent.add(key); return key; }
      public void take(UUID key) { if (lent.remove(key)) returns++; }
    })",
                "Pool", {"returns ≤ loans", "returns = 0", "loans < 14"});
  EXPECT_THAT(pool.check(), ElementsAre("checked", HasSubstr("take(a UUID that it holds)"), StartsWith("refuted")));
}

TEST(ContractsOnBytecode, CallsNothingCheckedOfAnObjectThatCannotBeMade) {
  Counters safe("Safe.java", R"(
    public class Safe {
      private int coins;
      public Safe(String code) { if (!"sesame".equals(code)) throw new IllegalArgumentException(); }
      public void rob() { coins = -1; }
    })",
                "Safe", {"coins ≥ 0"});
  EXPECT_THAT(safe.check(), ElementsAre(StartsWith("unchecked: no object could be made")));
  const engine::Result result = contracts::result_of({}, {&safe.contract, 1});
  EXPECT_EQ(result.verdict(), engine::Verdict::inconclusive);
  EXPECT_THAT(result.exhibits.at(0).rows, IsEmpty());
}

}  // namespace
}  // namespace hanrei::testing
