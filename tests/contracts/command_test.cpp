#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

using ::testing::IsSupersetOf;

Strings invariants_in(const Answer& answer) { return answer.each("/invariants", "invariant"); }

TEST(ContractsCommand, SpeaksOfValueObjectsOptionalsAndMaps) {
  const Scratch folder;
  folder.write("Card.java", R"(
    import java.math.BigDecimal;
    record Money(BigDecimal amount) {}
    public class Card {
      private final Money limit;
      private Money used = new Money(BigDecimal.ZERO);
      private int version;
      public Card(Money limit) { if (limit.amount().signum() <= 0) throw new Error(); this.limit = limit; }
      public void pay(BigDecimal sum) {
        BigDecimal after = used.amount().add(sum);
        if (sum.signum() > 0 && after.compareTo(limit.amount()) <= 0) used = new Money(after);
      }
      public int version() { return version; }
    })");
  folder.write("Team.java", R"(
    import java.util.*;
    public class Team {
      private final Map<String, Integer> strikes = new HashMap<>();
      private Optional<String> captain = Optional.empty();
      public void join(String who) { if (strikes.size() < 11) strikes.put(Objects.requireNonNull(who), 0); }
      public void warn(String who) { if (strikes.containsKey(who)) strikes.put(who, strikes.get(who) + 1); }
      public void elect(String who) { if (strikes.containsKey(who)) captain = Optional.of(who); }
    })");
  const Answer found = ask({"strengthen", folder.path()});
  EXPECT_THAT(invariants_in(found),
              IsSupersetOf({"used.amount().compareTo(limit.amount()) <= 0", "used.amount().signum() >= 0",
                            "!captain.isPresent() || strikes.containsKey(captain.get())",
                            "strikes.values().stream().allMatch(i -> i >= 0)"}));
  EXPECT_THAT(found["/invariants"], Not(HasSubstr("version")));
}

TEST(ContractsCommand, LeavesOutWhatOverflowRefutesAndWhatTheUserRejects) {
  const Scratch folder;
  const std::string file = folder.write("Meter.java", R"(
    public class Meter {
      private int units, resets;
      public void add() { units += 1_000_000_000; }
      public void reset() { units = 0; resets++; }
    })");
  const Answer found = ask({"strengthen", file, "-o", folder.path("m.patch")});
  EXPECT_THAT(found.each("/refuted", "invariant"), ElementsAre(HasSubstr("units >= ")));
  EXPECT_THAT(found.each("/refuted", "calls"), ElementsAre("new Meter(); add(); add(); add()"));
  EXPECT_THAT(folder.read("m.patch"),
              ::testing::AllOf(HasSubstr("assert resets >= 0;"), Not(HasSubstr("assert units"))));
  EXPECT_THAT(run({"strengthen", file, "--interactive"}, false, "q\n").out, HasSubstr("nothing to add"));
  EXPECT_EQ(ask({"strengthen", file, "-o", folder.path("Other.java")})["/verdict"], "error");
}

TEST(ContractsCommand, KnowsThatSmallTypesWrapRound) {
  const Scratch folder;
  const std::string file = folder.write("Dial.java", R"(
    public class Dial {
      private byte turns, level;
      public void turn() { turns++; }
      public void raise() { if (level < 5) level++; }
    })");
  EXPECT_THAT(invariants_in(ask({"strengthen", file})), ::testing::UnorderedElementsAre("level >= 0", "level <= 5"));
}

TEST(ContractsCommand, SparesSubclassesAndTheSerialVersion) {
  const Scratch folder;
  folder.write("Account.java", R"(
    public class Account implements java.io.Serializable {
      protected int balance;
      public void deposit() { balance++; }
      public void withdraw() { if (mayWithdraw()) balance--; }
      protected boolean mayWithdraw() { return balance > 0; }
    }
    class Credit extends Account { protected boolean mayWithdraw() { return true; } }
)");
  folder.write("Main.java", R"(
    class Main {
      public static void main(String[] arguments) {
        new Credit().withdraw();
        System.out.println(java.io.ObjectStreamClass.lookup(Account.class).getSerialVersionUID());
        Account broken = new Account();
        broken.balance = -5;
        try { broken.deposit(); } catch (AssertionError e) { System.out.println("tripped"); }
      }
    }
)");
  const std::string build_and_run = "javac -d c Account.java Main.java && java -ea -cp c Main";
  const std::string before = shell(folder, build_and_run).out;
  const Answer found =
      ask({"strengthen", folder.path("Account.java"), "--root", "Account", "-o", folder.path("a.patch")});
  EXPECT_THAT(invariants_in(found), ElementsAre("balance >= 0"));
  EXPECT_THAT(found.findings("subclasses"), ElementsAre(HasSubstr("Credit")));
  EXPECT_EQ(shell(folder, "git apply a.patch && " + build_and_run).out, before + "tripped\n");
}

TEST(ContractsCommand, WorksFromAJarWhichItCannotPatch) {
  const Scratch folder;
  folder.write("Gate.java", "public class Gate { private int in; public void enter() { if (in < 2) in++; } }");
  ASSERT_EQ(shell(folder, "javac -d c Gate.java && rm Gate.java && jar cf gate.jar -C c .").status, 0);
  const Answer found = ask({"strengthen", folder.path("gate.jar"), "-o", folder.path("g.patch")});
  EXPECT_THAT(invariants_in(found), IsSupersetOf({"in <= 2", "in >= 0"}));
  EXPECT_THAT(found.summary(), HasSubstr("there is no source of Gate to patch"));
}

}  // namespace
}  // namespace hanrei::testing
