#include <fmt/format.h>

#include "harness/command.hpp"

// Unusual ways in which code changes its state. A machine without them would prove false invariants.
namespace hanrei::testing {
namespace {

struct Hazard {
  std::string members;
  std::string text;  // that its machine must have, or if it starts with '!', lack
};

TEST(AMachine, KeepsEachUnusualWayToChangeTheState) {
  const std::vector<Hazard> hazards{
      {"public Object all() { return new ArrayList<>(m.entrySet()); }", "outside_changes_m"},
      {"public Object top() { return m.entrySet().stream().max(Map.Entry.comparingByValue()); }", "outside_changes_m"},
      {"public int top() { return Collections.max(m.values()); }", "!outside_changes_m"},
      {"public void lower() { m.replaceAll((k, v) -> v - 1); }", "!outside_changes_m"},
      {"public java.util.function.Supplier<List<String>> view() { return () -> l; }", "outside_changes_l"},
      {"static class E extends Error { Object o; E(Object o) { this.o = o; } } public void f() { throw new E(l); }",
       "outside_changes_l"},
      {"public Object copy() throws Exception { return super.clone(); }", "outside_changes_l"},
      {"public void f() { for (String s : l) l.remove(s); n = 0; }", "n :∈ ℤ"},
      {"public void f() { l.forEach(l::remove); n = 0; }", "n :∈ ℤ"},
      {"public void f() { for (String s : l) if (s.isEmpty()) { l.remove(s); break; } }", "!f_throws"},
      {"public void f() { for (var i = l.iterator(); i.hasNext(); ) if (i.next().isEmpty()) i.remove(); }",
       "!f_throws"},
      {"public void f() { for (String k : m.keySet()) m.put(k, 0); }", "!f_throws"},
      {"public void f(int i, String s) { n++; l.add(i, s); }", "f_throws"},
      {"public void freeze() { l = List.copyOf(l); }", "add_throws"},
      {"public void f(java.math.BigDecimal d) { n++; d.divide(java.math.BigDecimal.TEN.add(d)); n--; }", "f_throws"},
      {"public void f(String s) { n++; s.substring(3); n--; }", "f_throws"},
      {R"(public String toString() { l.clear(); return ""; })", "event toString"}};
  const Scratch folder;
  std::string source = "import java.util.*;\n";
  for (std::size_t i = 0; i < hazards.size(); ++i) {
    source += fmt::format(R"(class C{} implements Cloneable {{
      private int n; private List<String> l = new ArrayList<>(); private final Map<String, Integer> m = new HashMap<>();
      public void add(String s) {{ n++; l.add(s); m.put(s, n); }} {} }})",
                          i, hazards[i].members);
  }
  const std::string file = folder.write("Hazards.java", source);
  for (std::size_t i = 0; i < hazards.size(); ++i) {
    const Output output = run({"extract", file, "--root", fmt::format("C{}", i)});
    ASSERT_EQ(output.status, 0) << output.errors;
    const bool is_wanted = !hazards[i].text.starts_with('!');
    EXPECT_EQ(output.out.find(hazards[i].text.substr(is_wanted ? 0 : 1)) != std::string::npos, is_wanted)
        << hazards[i].members;
  }
}

}  // namespace
}  // namespace hanrei::testing
