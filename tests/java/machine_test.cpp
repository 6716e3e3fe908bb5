#include <map>
#include <random>

#include "harness/random_design.hpp"
#include "java/asking.hpp"

namespace hanrei::testing {
namespace {

using ::testing::AnyOf;

constexpr std::string_view till = R"(import java.util.concurrent.atomic.AtomicInteger;
public class Till {
  static class Account { int balance = 10; }
  static final Account account = new Account();
  static final AtomicInteger inside = new AtomicInteger();
  static volatile boolean asked, paid;
  static int unguarded;
  static void pay() {
    inside.incrementAndGet();
    synchronized (account) {
      account.balance -= 15;
      System.out.println("paying");
      account.balance += 15;
    }
    inside.decrementAndGet();
    paid = true;
  }
  static void race() {
    new Thread(() -> unguarded = 1, "writer").start();
    System.out.print(unguarded);
  }
  static void lockUp() {
    new Thread(() -> { synchronized (inside) { synchronized (account) { } } }, "other").start();
    synchronized (account) {
      synchronized (inside) { }
    }
  }
  static void leaveToDaemon() {
    Thread daemon = new Thread(Till::pay);
    daemon.setDaemon(true);
    daemon.start();
  }
  public static void main(String[] args) {
    switch (args[0]) {
      case "race" -> race();
      case "deadlock" -> lockUp();
      case "daemon" -> leaveToDaemon();
      default -> {
        new Thread(() -> { while (!paid) { } }, "spinner").start();
        asked = true;
        new Thread(Till::pay, "a").start();
        new Thread(Till::pay, "b").start();
      }
    }
  }
}
)";

TEST(JavaCounterexamples, NameThreadsLinesChangesAndOutputAndReplay) {
  const Scratch folder;
  const std::string file = folder.write("Till.java", till);
  const std::string trace = folder.path("trace.json");
  const auto replayed = [&] { return ask({"replay", trace, file})["/checks/0/kind"]; };

  const std::string race = run({"check", file, "--trace", trace, "--", "race"}).out;
  EXPECT_THAT(race, HasSubstr("data race on Till.unguarded"));
  EXPECT_THAT(race, HasSubstr("Till.java:19: 'writer' writes it here"));
  EXPECT_THAT(race, HasSubstr("Till.java:20: 'main' reads it here"));
  EXPECT_EQ(replayed(), "race");

  const std::string deadlock = run({"check", file, "--trace", trace, "--", "deadlock"}).out;
  EXPECT_THAT(deadlock, HasSubstr("Till.java:25: 'main' waits to lock Till.inside, which 'other' holds"));
  EXPECT_THAT(deadlock, HasSubstr("Till.java:23: 'other' waits to lock Till.account, which 'main' holds"));
  EXPECT_EQ(replayed(), "deadlock");

  const std::string broken =
      run({"check", file, "--trace", trace, "--invariant", "account.balance >= 0", "--", "pay"}).out;
  EXPECT_THAT(broken, HasSubstr("Till.account.balance: 10 -> -5"));
  EXPECT_THAT(broken, HasSubstr("prints paying"));
  EXPECT_EQ(replayed(), "invariant");
}

TEST(JavaProperties, AreJudgedAlikeWithAndWithoutReduction) {
  const Scratch folder;
  const std::string file = folder.write("Till.java", till);
  const std::vector<std::pair<Arguments, std::string>> cases{
      {{"--invariant", "Till.inside <= 2 && account.balance <= 10", "--", "pay"}, "holds"},
      {{"--invariant", "inside.get() <= 1", "--", "pay"}, "violated"},
      {{"--invariant", "account.balance < 0 -> inside > 0", "--", "pay"}, "holds"},
      {{"--invariant", "account.balance >= 0", "--avoid", "asked", "--", "pay"}, "holds"},
      {{"--ltl", "[] (asked -> <> paid)", "--", "pay"}, "violated"},
      {{"--ltl", "[] (asked -> <> paid)", "--fair", "--", "pay"}, "holds"},
      {{"--ltl", "!paid U asked", "--fair", "--", "pay"}, "holds"},
      {{"--ltl", "<> paid", "--fair", "--", "daemon"}, "violated"},
      {{"--allow-races", "--invariant", "unguarded <= 1", "--", "race"}, "holds"},
      {{"--invariant", "acount > 0", "--", "pay"}, "error"},
      {{"--invariant", "<> paid", "--", "pay"}, "error"},
      {{"--invariant", "paid + 1", "--", "pay"}, "error"}};
  for (auto [options, expected] : cases) {
    EXPECT_EQ(check_java(file, options)["/verdict"], expected) << options[1];
    options.insert(options.begin(), "--no-reduction");
    EXPECT_EQ(check_java(file, options)["/verdict"], expected) << options[2];
  }
  EXPECT_EQ(ask({"run", file, "-e", "account.balance + inside", "--json", "--", "pay"})["/value"], "10");
}

TEST(JavaStates, AreTheSameWhateverTheGarbageAndDeadLocals) {
  const Scratch folder;
  const std::string file = folder.write("Heaps.java", R"(import gov.nasa.jpf.vm.Verify;
public class Heaps {
  static Object left, right;
  static int[][] table;
  static int sum;
  static void add(int row) { synchronized (table) { sum += ++table[row][0]; } }
  public static void main(String[] args) throws Exception {
    table = new int[Integer.parseInt(args[0])][1];
    Thread other = new Thread(() -> add(1));
    other.start();
    add(1);
    other.join();
    assert sum == 3 && table[1][0] == 2;
    for (;;) {
      int way = Verify.getInt(0, 99);
      if (way % 2 == 0) { left = new int[1]; right = "" + way / 100; }
      else { right = "" + way / 100; left = new int[way]; left = new int[1]; }
    }
  }
})");
  const Answer small = check_java(file, {"--", "2"});
  EXPECT_EQ(small["/verdict"], "holds");
  EXPECT_LT(std::stoi(small["/states"]), 20);
  // This heap is large enough to be pinned.
  const Answer large = check_java(file, {"--", "5000"});
  EXPECT_EQ(large["/verdict"], "holds");
  EXPECT_EQ(large["/states"], small["/states"]);
}

TEST(JavaClassFiles, GiveAResultHoweverTheyAreDamaged) {
  const Scratch folder;
  folder.write("Victim.java", R"(import java.util.*;
public class Victim implements Runnable {
  record Pair(int a, String b) {}
  static final String NAME = "victim";
  static long total = 3;
  double[] values = {1.5, 2};
  public synchronized void run() { total += values.length; }
  public static void main(String[] args) throws Exception {
    Victim victim = new Victim();
    Thread thread = new Thread(victim::run);
    thread.start();
    thread.join();
    List<Object> all = new ArrayList<>(List.of(NAME, new Pair(1, "b"), new int[2][3]));
    for (int i = 0; i < 4; i++) {
      try {
        switch (i) {
          case 0 -> total = victim.values[i]++ > 1 ? total << 2 : -total;
          case 1 -> all.removeIf(item -> item instanceof String text && text.isEmpty());
          default -> total += ((Pair) all.get(i)).a();
        }
      } catch (ClassCastException | IndexOutOfBoundsException e) {
        System.out.println(e.getClass() + " " + total + all.get(1));
      } finally {
        synchronized (victim) { assert total != 0; }
      }
    }
  }
})");
  ASSERT_EQ(shell(folder, "${JAVA_HOME:+$JAVA_HOME/bin/}javac -d classes Victim.java").status, 0);
  const std::string whole = folder.read("classes/Victim.class");
  const auto verdict = [&] {
    return check_java(folder.path("classes"),
                      {"--main", "Victim", "--time-limit", "0.5", "--threads", "1"})["/verdict"];
  };
  ASSERT_EQ(verdict(), "holds");
  std::map<std::string, int> verdicts;
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    std::mt19937 random(seed);
    std::string bytes = whole;
    // The code lies at the end, and a slip there is the hardest to notice.
    const std::size_t first = seed % 4 == 0 ? 0 : bytes.size() * 2 / 3;
    char& victim = bytes[first + random() % (bytes.size() - first)];
    victim = static_cast<char>(seed % 2 == 0 ? random() : victim + 1);
    if (seed % 50 == 7) bytes.resize(random() % bytes.size());
    folder.write("classes/Victim.class", bytes);
    const std::string found = verdict();
    EXPECT_THAT(found, AnyOf("holds", "violated", "inconclusive", "error")) << seed;
    ++verdicts[found];
  }
  EXPECT_GE(verdicts["error"], least_expected(12));
  EXPECT_GE(verdicts["holds"], least_expected(3));
}

}  // namespace
}  // namespace hanrei::testing
