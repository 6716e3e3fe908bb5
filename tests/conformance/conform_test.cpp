#include <fmt/format.h>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

const std::string counter_rules =
    table("Rules", {" | | 1 | 2 | 3", "Condition | count < 3 | Y | N | -", "Action | up | X | X |", " | reset | | | X",
                    "Result | count = count + 1 | X | |", " | count = 0 | | | X", " | × | | X |"});

std::string counter_spec(const std::string& observed = "Counter.value", const std::string& up = "Counter.up") {
  return table("Variables", {"name | type | observed as", "count | 0..3 | " + observed}) +
         table("Actions", {"action | method", "up | " + up, "reset | Counter.reset"}) + counter_rules;
}

// Line 5 is the limit, and the program's lines stay where they are under every edit.
const std::string counter_program = R"(import java.util.*;
public class Main {
  static int read() { return new Scanner(System.in).nextInt(); }
  static void press(Counter counter) {
    if (counter.value < 3)
      counter.up();
  }
  public static void main(String[] arguments) {
    Counter counter = new Counter();
    for (int round = 0; ; round++) {
      int key = read();
      if (key == 0) press(counter);
      else if (key == 1) counter.reset();
      else { for (String line : counter.log) System.out.println(round + line); return; }
    }
  }
}
class Counter {
  int value;
  long calls;
  String name = "counter";
  final List<String> log = new ArrayList<>();
  void set(int next) { value = next; }
  void up() { calls++; log.add("up " + calls); set(value + 1); }
  void up(int by) { value += by; }
  void reset() {
    if (++calls % 100 == 0) log.add("many");
    set(0);
  }
}
)";

const std::string keyed_spec = counter_spec("Counter.value", "Counter.up()") +
                               table("Environment", {"name | values | returned by", "key | 0..2 | Main.read"});

struct Project {
  Project(const std::string& spec, const std::string& program) {
    folder.write("spec.md", spec);
    folder.write("Main.java", program);
  }

  [[nodiscard]] Arguments command(const Arguments& options, const std::string& name = "conform") const {
    Arguments all{name, folder.path("spec.md"), "--code", folder.path("Main.java")};
    all.insert(all.end(), options.begin(), options.end());
    return all;
  }
  [[nodiscard]] Answer conform(const Arguments& options = {}) const { return ask(command(options)); }

  Scratch folder;
};

Answer edited(const std::string& from, const std::string& to, const Arguments& options = {"--main", "Main"}) {
  EXPECT_THAT(counter_program, HasSubstr(from));
  return Project(keyed_spec, replace_all(counter_program, from, to)).conform(options);
}

// "5: extra: ..."
std::string fault_in(const Answer& answer) {
  return answer.summary() == "violated conformance" ? answer["/checks/0/line"] + ": " + answer["/checks/0/message"]
                                                    : answer.summary();
}

TEST(Conform, LeavesOutLogsAndCounters) {
  for (const Arguments& options : {Arguments{"--main", "Main"}, Arguments{}}) {
    const Answer answer = Project(keyed_spec, counter_program).conform(options);
    EXPECT_EQ(answer["/verdict"], "holds");
    EXPECT_THAT(answer.each("/leftOut", "field"), ::testing::IsSupersetOf({"Counter.calls", "Counter.log"}));
  }
}

TEST(Conform, KeepsACounterThatMatters) {
  EXPECT_THAT(fault_in(edited("set(0);", "set(calls > 6 ? 1 : 0);")),
              HasSubstr("gives count = 0, but Counter.value is 1"));
  EXPECT_THAT(fault_in(edited("set(0);", "List<String> all = log; set(all.size() / 5);", {})),
              HasSubstr("but Counter.value is 1"));
}

TEST(Conform, NamesTheStatementOfEachKindOfFault) {
  EXPECT_EQ(fault_in(edited("value < 3", "value <= 3")),
            "5: extra: the code does 'up' when count = 3, which rule 2 forbids");
  EXPECT_EQ(fault_in(edited("value < 3", "value < 2")),
            "5: missing: rule 1 allows 'up' when count = 2, but no run of the code does it");
  EXPECT_EQ(fault_in(edited("set(0);", "set(value / 2);")),
            "28: different: on 'reset', rule 3 gives count = 0, but Counter.value is 1");
}

TEST(Conform, IsNarrowedAndReplayed) {
  const Project project(keyed_spec, replace_all(counter_program, "value < 3", "value <= 3"));
  EXPECT_EQ(project.conform({"--main", "Main", "--avoid", "count == 3"})["/verdict"], "holds");
  const std::string trace = project.folder.path("run.json");
  EXPECT_EQ(project.conform({"--main", "Main", "--through", "count == 2", "--trace", trace})["/verdict"], "violated");
  EXPECT_EQ(ask({"replay", trace, project.folder.path("spec.md")}).summary(), "violated conformance");
  project.folder.write("Main.java", counter_program);
  EXPECT_NE(ask({"replay", trace, project.folder.path("spec.md")})["/verdict"], "violated");
}

TEST(Conform, DoesNotTakeOneRunToShowThatNothingIsMissing) {
  const Project project(keyed_spec, replace_all(counter_program, "value < 3", "value < 2"));
  const std::string trace = project.folder.path("run.json");
  EXPECT_EQ(project.conform({"--main", "Main", "--trace", trace})["/verdict"], "violated");
  EXPECT_EQ(ask({"replay", trace, project.folder.path("spec.md")})["/verdict"], "inconclusive");
}

TEST(Conform, ChecksPropertiesOnTheCode) {
  const Answer answer =
      Project(keyed_spec + table("Properties", {"name | property", "low | always count < 3",
                                                "back | always reachable count == 0", "top | reachable count == 3"}),
              counter_program)
          .conform();
  EXPECT_THAT(answer.each("/checks", "verdict"), ElementsAre("holds", "violated", "holds", "holds"));
}

TEST(Conform, NamesTheCellAndTheCandidatesOfABadBinding) {
  const auto error = [](const std::string& observed, const std::string& up) {
    return Project(counter_spec(observed, up), counter_program).conform().summary();
  };
  EXPECT_THAT(error("Counter.value", "Counter.up"),
              HasSubstr("Actions!B2: 'Counter.up' is overloaded; write one of Counter.up(), Counter.up(int)"));
  EXPECT_THAT(error("Counter.value", "Counter.rest"),
              HasSubstr("Actions!B2: Counter has no method 'rest'; did you mean 'reset'"));
  EXPECT_THAT(error("Counter.value", "Conter.up()"), HasSubstr("did you mean 'Counter'"));
  EXPECT_THAT(error("Counter.name", "Counter.up()"),
              ::testing::AllOf(HasSubstr("Variables!C2: 'Counter.name' does not fit"), HasSubstr("Counter.value")));
  EXPECT_THAT(error("Counter.valu", "Counter.up()"), HasSubstr("did you mean 'value'"));
}

TEST(Conform, SuggestsActionsAndDrawsTheCode) {
  const Project project(table("Variables", {"name | type", "count | 0..3"}) + counter_rules, counter_program);
  EXPECT_THAT(project.conform({"--suggest"}).each("/actions", "method"),
              ::testing::IsSupersetOf({"Counter.up()", "Counter.reset"}));
  const std::string graph = run({"export", "--to", "dot", project.folder.path("Main.java")}).out;
  EXPECT_THAT(graph, HasSubstr("label=\"Main.press(Counter)\""));
  EXPECT_THAT(graph, HasSubstr("5: if (counter.value < 3)"));
}

TEST(Conform, FindsFaultsOfTimingOnlyWhereThereAreSome) {
  const std::string spec = table("Variables", {"name | type | observed as", "seats | 0..2 | Hall.taken"}) +
                           table("Actions", {"action | method", "book | Hall.book"}) +
                           table("Rules", {" | | 1 | 2", "Condition | seats < 2 | Y | N", "Action | book | X | X",
                                           "Result | seats | +1 |", " | returns | true | false"});
  const auto verdict = [&](const std::string& method, const Arguments& options) {
    return Project(spec,
                   "class Hall { int taken; final java.util.concurrent.locks.Lock lock = new "
                   "java.util.concurrent.locks.ReentrantLock();"
                   "synchronized int read() { return taken; } synchronized void take() { taken++; }" +
                       method + "}")
        .conform(options)["/verdict"];
  };
  const std::string body = "{ if (read() == 2) return false; take(); return true; }";
  EXPECT_EQ(verdict("boolean book() " + body, {}), "holds");
  EXPECT_EQ(verdict("boolean book() " + body, {"--callers", "2"}), "violated");
  EXPECT_EQ(verdict("boolean book() { lock.lock(); try " + body + " finally { lock.unlock(); } }", {"--callers", "2"}),
            "holds");
  EXPECT_EQ(verdict("boolean book() { if (taken == 2) return false; taken++; return true; }", {"--callers", "2"}),
            "violated");
}

const std::string door_spec =
    table("Machines", {"machine | observed as", "Door | Door.state"}) +
    table("Actions", {"action | method", "open | Door.open", "close | Door.close"}) +
    table("Door", {"event \\ state | Shut | Wide open",
                   "open | [code == 42] -> Wide open<br>[else] throws SecurityException | /", "close | / | -> Shut"});

const std::string door_program = R"(import java.sql.*;
interface Alarm { boolean isArmed(); }
class Door {
  enum State { SHUT, WIDE_OPEN }
  State state = State.SHUT;
  final Alarm alarm;
  Door(Alarm alarm) { this.alarm = alarm; }
  void open(int code) throws SQLException {
    if (state == State.SHUT && code != 42) throw new SecurityException();
    try (Connection connection = DriverManager.getConnection("jdbc:none")) { connection.createStatement().executeUpdate("insert"); }
    state = State.WIDE_OPEN;
  }
  boolean isJammed() { return false; }
  void close() { if (!isJammed()) state = State.SHUT; }
})";

TEST(Conform, TakesAStateTableAndCodeThatIsNotSelfContained) {
  const Project door(door_spec, door_program);
  const Answer answer = door.conform();
  EXPECT_EQ(answer["/verdict"], "holds") << answer.summary();
  EXPECT_THAT(answer.each("/opaque", "method"), ::testing::Contains("Statement.executeUpdate(String)"));
  const Output jammed = run(door.command({"--opaque", "Door.isJammed"}));
  EXPECT_THAT(jammed.out, HasSubstr("Door.isJammed() = true"));
  EXPECT_THAT(jammed.out, HasSubstr("depends on code that is not run"));
}

TEST(Conform, StandsInForAMissingJar) {
  const Project project(counter_spec(),
                        "class Counter { int value; void up() { value += Vendor.create().isSlow() ? 0 : 1; } void "
                        "reset() { value = 0; } }"
                        "class Vendor { static Vendor create() { return null; } boolean isSlow() { return false; } }");
  ASSERT_EQ(shell(project.folder, "javac -g -d classes Main.java && rm classes/Vendor.class").status, 0);
  const Answer answer = ask({"conform", project.folder.path("spec.md"), "--code", project.folder.path("classes")});
  EXPECT_EQ(answer.summary(), "violated conformance");
  EXPECT_THAT(answer.each("/opaque", "why"), ElementsAre("its class is missing", "its class is missing"));
}

const std::filesystem::path orders = HANREI_SOURCE "/examples/orders";

// The example with the first `from` in one class replaced.
void copy_orders(const Scratch& folder, std::string_view type, std::string_view from, std::string_view to) {
  std::filesystem::copy(orders / "src", folder.path("src"), std::filesystem::copy_options::recursive);
  const std::string name = fmt::format("src/shop/{}.java", type);
  std::string text = folder.read(name);
  ASSERT_THAT(text, HasSubstr(from));
  folder.write(name, text.replace(text.find(from), from.size(), to));
}

TEST(Orders, Conform) {
  const Answer answer = ask({"conform", orders / "orders.md", "--code", orders / "src"});
  EXPECT_EQ(answer["/verdict"], "holds");
  EXPECT_THAT(answer.each("/unreached", "kind"), Not(::testing::Contains("a rule")));
}

// HANREI_TEST_SCALE=8 tries them all.
TEST(Orders, HaveTheSeededFaultsFoundAndNoOthers) {
  const std::string text = read_file(orders / "faults.tsv", 1U << 20U);
  const std::vector<std::string_view> rows = split(text, '\n');
  const std::size_t count = rows.size() - 2;
  for (std::size_t i = 0; i < std::min<std::size_t>(count, seeds_to_try(6)); ++i) {
    const std::string_view row = rows[1 + ((i * 8) % count)];
    const std::vector<std::string_view> cells = split(row, '\t');
    const Scratch folder;
    copy_orders(folder, cells[1], cells[2], cells[3]);
    EXPECT_EQ(ask({"conform", orders / "orders.md", "--code", folder.path("src"), "--property", "safety"})["/verdict"],
              cells[0])
        << row;
  }
}

TEST(Orders, GiveAUnitTestThatFailsUntilTheFaultIsMended) {
  const Scratch folder;
  copy_orders(folder, "OrderService", "ledger.book(order.total());", "ledger.book(order.size());");
  EXPECT_EQ(ask({"conform", orders / "orders.md", "--code", folder.path("src"), "-o",
                 folder.path("FaultTest.java")})["/verdict"],
            "violated");
  // As much of JUnit as the test uses.
  folder.write("Test.java", "package org.junit.jupiter.api; public @interface Test {}");
  folder.write("Assertions.java",
               "package org.junit.jupiter.api; public class Assertions { public static void assertEquals(Object a, "
               "Object b, String why) {"
               " if (!a.equals(b)) throw new AssertionError(why + \": \" + a + \" is not \" + b); } }");
  folder.write("Runner.java",
               "package shop; class Runner { public static void main(String[] a) throws Throwable { new "
               "FaultTest().followsTheSpecification(); } }");
  const auto outcome = [&](const std::string& sources) {
    return shell(folder,
                 fmt::format("javac -d out *.java {}/shop/*.java && java -cp out shop.Runner", shell_word(sources)));
  };
  EXPECT_THAT(outcome("src").out, HasSubstr("Ledger.received: 50 is not 1"));
  EXPECT_EQ(outcome(orders / "src").status, 0);
}

}  // namespace
}  // namespace hanrei::testing
