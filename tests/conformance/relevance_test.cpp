#include "conformance/project.hpp"

// What is left out of the state must hide no fault, and must still keep the search finite.
namespace hanrei::testing {
namespace {

const std::string switch_spec =
    table("Variables", {"name | type | observed as", "on | bool | Main.on"}) +
    table("Actions", {"action | method", "flip | Main.flip"}) +
    table("Rules", {" | | 1 | 2", "Condition | on | Y | N", "Action | flip | X | X", "Result | on | false | true"});

Answer flipping(std::string_view fields, std::string_view statements) {
  const std::string program = fmt::format(R"(import java.util.*; import java.util.concurrent.*;
    public class Main {{ boolean on; int n; {} public void flip() {{ n++; {} on = !on; }} }})",
                                          fields, statements);
  return Project(switch_spec, program).conform({"--time-limit", "60"});
}

TEST(LeavingOut, HidesNoFault) {
  const std::string list = "List<Integer> l = new ArrayList<>();";
  const std::string map = "Map<String, Integer> m = new HashMap<>();";
  for (const auto& [fields, statements] : std::vector<std::pair<std::string, std::string>>{
           {map, R"(m.merge("k", 1, (a, b) -> { if (a == 3) on = !on; return a + b; });)"},
           {map, R"(m.merge("k", 1_000_000_000, Math::addExact);)"},
           {map, R"(m.put("k", n > 3 ? null : m.getOrDefault("k", 0)); int k = m.getOrDefault("k", 0);)"},
           {list, "l.add(1); for (Integer x : l) if (l.size() > 2) l.clear();"},
           {list + "List<Integer> more = new ArrayList<>();", "l.addAll(more); if (n > 3) more = null;"},
           {"List<Integer> l;", "if (n > 3) l.add(1);"},
           {"Set<Object> s = new TreeSet<>();", R"(s.add(on ? "x" : (Object) 1);)"},
           {"Map<String, String> m = new ConcurrentHashMap<>();", R"(m.put("k", n > 3 ? null : "x");)"},
           {"static class K { String id; public int hashCode() { return id.hashCode(); } } Set<K> s = new HashSet<>();",
            "if (n > 3) s.add(new K());"},
           {R"(String f = "a";)", R"(System.out.printf(f); f = "%d";)"},
           {"", R"(if (n > 3) System.out.printf("%d", "x");)"},
           {R"(String s = "a";)", "if (n > 3) s = null; s.length();"},
           {"Object o = 1;", "if (n > 3) System.out.println((String) o);"},
           {"StringBuilder s = new StringBuilder();", R"(s.append("abc", 0, n);)"}})
    EXPECT_EQ(flipping(fields, statements)["/verdict"], "violated") << statements;
}

TEST(LeavingOut, CoversTheUsualLogsAndCounters) {
  const Answer answer = flipping(
      R"(List<String> log = new ArrayList<>(); Queue<String> queue = new ConcurrentLinkedQueue<>();
         Map<String, Integer> sums = new HashMap<>(), counts = new HashMap<>(); StringBuilder text = new StringBuilder();
         String line = ""; List<String> history() { return new ArrayList<>(log); })",
      R"(log.add(String.format("%3d: %-5s%n", n, on)); queue.add("flip " + n); text.append(n).append(", "); line += n;
         sums.merge("a", n, Integer::sum); sums.merge("b", 1, (a, b) -> a + b); counts.put("k", counts.getOrDefault("k", 0) + 1);
         for (String entry : log) System.out.printf("%s %d%n", entry, line.length());
         System.out.println(String.join(",", log) + text.toString());)");
  EXPECT_EQ(answer["/verdict"], "holds");
}

TEST(TheDriver, FindsACallThatNeverEnds) {
  for (const char* statement : {"if (on) System.exit(0);", "while (on) {}"})
    EXPECT_THAT(flipping("", statement)["/checks/0/message"], HasSubstr("missing: rule 1 allows 'flip'")) << statement;
}

TEST(AJUnitTest, IsNotWrittenForARandomRun) {
  const Project project(
      switch_spec,
      R"(public class Main { boolean on; public void flip() { on = new java.util.Random().nextBoolean(); } })");
  EXPECT_THAT(project.conform({"-o", project.folder.path("MainTest.java")}).findings("unit-test"),
              ElementsAre(HasSubstr("draws a random value")));
}

}  // namespace
}  // namespace hanrei::testing
