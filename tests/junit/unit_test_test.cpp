// The tests that `conform -o` writes, under JUnit itself.
#include "conformance/project.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

// Runs the one test on each folder of classes, and prints what became of it.
const std::string launcher = R"(import java.net.*;
import org.junit.platform.launcher.*;
public class Launcher implements TestExecutionListener {
  public void executionFinished(TestIdentifier test, org.junit.platform.engine.TestExecutionResult result) {
    if (test.isTest()) System.err.println(result.getStatus() + " " + result.getThrowable().map(Throwable::toString).orElse(""));
  }
  public static void main(String[] arguments) throws Exception {
    System.setOut(new java.io.PrintStream(java.io.OutputStream.nullOutputStream()));
    for (String side : new String[] {"faulty", "mended"}) {
      String[] options = {"-encoding", "UTF-8", "-nowarn", "-d", side + "/out", "-sourcepath", side, "FaultTest.java"};
      if (javax.tools.ToolProvider.getSystemJavaCompiler().run(null, null, null, options) != 0) return;
      ClassLoader loader = new URLClassLoader(new URL[] {new java.io.File(side + "/out/").toURI().toURL()});
      org.junit.platform.launcher.core.LauncherFactory.create().execute(
          org.junit.platform.launcher.core.LauncherDiscoveryRequestBuilder.request()
              .selectors(org.junit.platform.engine.discovery.DiscoverySelectors.selectClass(loader.loadClass(arguments[0]))).build(),
          new Launcher());
    }
  }
})";

// The folder has the sources in `faulty` and `mended`.
void expect_failure_until_mended(const Scratch& folder, const std::string& test, const std::string& failure) {
  std::string jars;
  for (const char* name : {"junit-jupiter-api", "junit-jupiter-engine", "junit-platform-commons",
                           "junit-platform-engine", "junit-platform-launcher", "opentest4j", "apiguardian-api"})
    jars += fmt::format("/usr/share/java/{}.jar:", name);
  folder.write("Launcher.java", launcher);
  const std::string out =
      shell(folder, fmt::format("java -XX:TieredStopAtLevel=1 -XX:+UseSerialGC -cp {} Launcher.java {}", jars, test))
          .out;
  EXPECT_THAT(split(out, '\n'),
              ElementsAre(::testing::AllOf(::testing::StartsWith("FAILED"), HasSubstr(failure)), "SUCCESSFUL ", ""))
      << out << folder.read("FaultTest.java").substr(0, 3000);
}

// The first class of the program is Main, and `wrong` takes the place of `right` in it.
void expect_test_of(const std::string& spec, const std::string& program, const std::string& right,
                    const std::string& wrong, Arguments options, const std::string& failure) {
  ASSERT_THAT(program, HasSubstr(right));
  const Project project(spec, replace_all(program, right, wrong));
  options.insert(options.end(), {"-o", project.folder.path("FaultTest.java")});
  const Answer answer = project.conform(options);
  ASSERT_EQ(answer.summary(), "violated conformance");
  ASSERT_THAT(answer.findings("unit-test"), IsEmpty());
  for (const std::string side : {"faulty", "mended"}) std::filesystem::create_directory(project.folder.path(side));
  project.folder.write("faulty/Main.java", project.folder.read("Main.java"));
  project.folder.write("mended/Main.java", program);
  expect_failure_until_mended(project.folder, "FaultTest", failure);
}

const Arguments with_main{"--main", "Main"};

TEST(UnitTest, MakesTheDriversCalls) {
  const Scratch folder;
  copy_orders(folder, "OrderService", "ledger.book(order.total());", "ledger.book(order.size());");
  ask({"conform", orders / "orders.md", "--code", folder.path("src"), "-o", folder.path("FaultTest.java")});
  std::filesystem::rename(folder.path("src"), folder.path("faulty"));
  std::filesystem::copy(orders / "src", folder.path("mended"), std::filesystem::copy_options::recursive);
  expect_failure_until_mended(folder, "shop.FaultTest", "Ledger.received ==> expected: <50> but was: <1>");
}

TEST(UnitTest, ShowsExtraBehaviourOfAProgramWithAStaticInput) {
  expect_test_of(keyed_spec, counter_program, "value < 3", "value <= 3", with_main,
                 "calls Counter.up()V, which is not allowed");
}

TEST(UnitTest, ShowsMissingBehaviour) {
  expect_test_of(keyed_spec, counter_program, "value < 3", "value < 2", with_main,
                 "no input that was tried makes the code call");
}

TEST(UnitTest, ShowsDifferentBehaviourOfAProgram) {
  const std::string program = replace_all(counter_program, "counter.reset();", "((Runnable) counter::reset).run();");
  expect_test_of(keyed_spec, program, "set(0);", "set(value / 2);", with_main,
                 "Counter.value ==> expected: <0> but was: <1>");
}

TEST(UnitTest, ShowsAForbiddenActionInsideAnotherAndReplacesADatabase) {
  const std::string spec =
      table("Variables", {"name | type | observed as", "paid | bool | Main.paid"}) +
      table("Actions", {"action | method", "pay | Main.pay", "ship | Main.ship", "buy | Main.buy"}) +
      table("Rules", {" | | 1 | 2 | 3", "Condition | paid | - | Y | N", "Action | pay | X | |", " | buy | X | |",
                      " | ship | | X | X", "Result | paid = true | X | |", " | × | | | X"});
  const std::string program = R"(class Main {
  boolean paid;
  void pay() throws Exception { java.sql.DriverManager.getConnection("jdbc:none").createStatement().execute("pay"); paid = true; }
  void ship() {}
  void buy() throws Exception { pay(); ship(); }
})";
  expect_test_of(spec, program, "pay(); ship();", "ship(); pay();", {}, "calls Main.ship, which is not allowed");
}

TEST(UnitTest, FindsTheScheduleOfSeveralCallers) {
  const std::string spec = table("Variables", {"name | type | observed as", "seats | 0..2 | Main.taken"}) +
                           table("Actions", {"action | method", "book | Main.book"}) +
                           table("Rules", {" | | 1 | 2", "Condition | seats < 2 | Y | N", "Action | book | X | X",
                                           "Result | seats | +1 |", " | returns | true | false"});
  expect_test_of(
      spec,
      "class Main { long taken; synchronized boolean book() { if (taken == 2) return false; taken++; return true; } }",
      "synchronized", "", {"--callers", "2"}, "no order of the calls gives the results [true, true], seats = ");
}

TEST(UnitTest, SaysWhyNoneIsWritten) {
  const Project project(counter_spec(), R"(public class Main {
  public static void main(String[] arguments) { Counter counter = new Counter(); new Thread(counter::up).start(); counter.reset(); } }
class Counter { int value; synchronized void up() { value += 2; } synchronized void reset() { value = 0; } })");
  EXPECT_THAT(project.conform({"--main", "Main", "-o", project.folder.path("FaultTest.java")}).findings("unit-test"),
              ElementsAre(HasSubstr("the timing of threads that the code starts")));
  EXPECT_FALSE(std::filesystem::exists(project.folder.path("FaultTest.java")));
}

}  // namespace
}  // namespace hanrei::testing
