#include <fmt/format.h>

#include "conformance/project.hpp"
#include "harness/random_design.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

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

TEST(Conform, LooksAgainForWhatWasMissing) {
  const Project project(keyed_spec, replace_all(counter_program, "value < 3", "value < 2"));
  const std::string trace = project.folder.path("run.json");
  EXPECT_EQ(project.conform({"--main", "Main", "--trace", trace})["/verdict"], "violated");
  EXPECT_EQ(ask({"replay", trace, project.folder.path("spec.md")})["/checks/0/reason"], "the fault is still there");
  project.folder.write("Main.java", counter_program);
  EXPECT_EQ(ask({"replay", trace, project.folder.path("spec.md")})["/checks/0/reason"], "the fault is gone");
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

// `twice` has the rule that is given, and the body.
std::string with_twice(const std::string& result, const std::string& body) {
  return fault_in(
      Project(table("Variables", {"name | type | observed as", "count | 0..3 | Counter.value"}) +
                  table("Actions",
                        {"action | method", "up | Counter.up", "reset | Counter.reset", "twice | Counter.twice"}) +
                  counter_rules +
                  table("More rules",
                        {" | | 1", "Condition | count < 2 | Y", "Action | twice | X", "Result | " + result + " | X"}),
              "class Counter { int value; void up() { value++; } void reset() { value = 0; }\nvoid twice() { " + body +
                  " } }")
          .conform());
}

TEST(Conform, FollowsActionsInsideAnother) {
  EXPECT_THAT(with_twice("count = count + 2", "up(); up();"), HasSubstr("holds"));
  EXPECT_THAT(with_twice("the bell rings", "up(); up();"), HasSubstr("holds"));
  EXPECT_THAT(with_twice("count = count + 2", "up();"), HasSubstr("gives count = 2, but Counter.value is 1"));
  EXPECT_THAT(with_twice("the bell rings", "up(); value++;"), HasSubstr("gives count = 1, but Counter.value is 2"));
  EXPECT_EQ(with_twice("count = 0", "up(); up(); up(); reset();"),
            "2: extra: the code does 'up' when count = 3, which rule 2 of Rules forbids; it is called inside 'twice'");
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

TEST(Orders, HaveTheLineNamedThatTellsACheckWhatToAllow) {
  const Scratch folder;
  copy_orders(folder, "OrderService", "current(Status.PAID)", "current(Status.PAID, Status.APPROVED)");
  EXPECT_THAT(fault_in(ask({"conform", orders / "orders.md", "--code", folder.path("src"), "--property", "safety"})),
              HasSubstr("88: different: on 'ship'"));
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

}  // namespace
}  // namespace hanrei::testing
