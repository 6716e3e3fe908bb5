#pragma once

#include <fmt/format.h>

#include "harness/command.hpp"

namespace hanrei::testing {

inline const std::string counter_rules =
    table("Rules", {" | | 1 | 2 | 3", "Condition | count < 3 | Y | N | -", "Action | up | X | X |", " | reset | | | X",
                    "Result | count = count + 1 | X | |", " | count = 0 | | | X", " | × | | X |"});

inline std::string counter_spec(const std::string& observed = "Counter.value", const std::string& up = "Counter.up") {
  return table("Variables", {"name | type | observed as", "count | 0..3 | " + observed}) +
         table("Actions", {"action | method", "up | " + up, "reset | Counter.reset"}) + counter_rules;
}

// Line 5 is the limit, and the program's lines stay where they are under every edit.
inline const std::string counter_program = R"(import java.util.*;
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

inline const std::string keyed_spec = counter_spec("Counter.value", "Counter.up()") +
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

inline const std::filesystem::path orders = HANREI_SOURCE "/examples/orders";

// The example with the first `from` in one class replaced.
inline void copy_orders(const Scratch& folder, std::string_view type, std::string_view from, std::string_view to) {
  std::filesystem::copy(orders / "src", folder.path("src"), std::filesystem::copy_options::recursive);
  const std::string name = fmt::format("src/shop/{}.java", type);
  std::string text = folder.read(name);
  ASSERT_THAT(text, HasSubstr(from));
  folder.write(name, text.replace(text.find(from), from.size(), to));
}

}  // namespace hanrei::testing
