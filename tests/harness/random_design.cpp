#include "harness/random_design.hpp"

#include <fmt/format.h>

#include <cmath>
#include <cstdlib>
#include <random>

#include "harness/command.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

class Generator {
 public:
  Generator(unsigned seed, Environments environments)
      : random_(seed),
        careless_(chance(35)),
        has_instances_(chance(35)),
        sensors_(environments == Environments::tables ? 1 + below(2) : 0) {}

  std::string design() {
    const Strings a_states = chance(40) ? Strings{"P", "Q", "Q.U", "Q.V"} : Strings{"P", "Q", "R"};
    std::string text = machine("A", a_states) + machine("B", {"P", "Q"});
    Strings machines{"machine | queue | when full | final | count | role", settings("A", ""),
                     settings("B", has_instances_ ? "2" : "")};
    for (unsigned i = 0; i < sensors_; ++i) {
      text += sensor(i);
      machines.push_back(fmt::format("S{} | | | {} | | environment", i, chance(5) ? "Lo" : ""));
    }
    Strings properties{"name | property"};
    if (chance(50))
      properties.push_back("p | " + one_of({"never ", "reachable "}) + "A == Q and x == 2 and " +
                           one_of({"bits[1]", "colour == blue", "s[0] == 2"}));
    if (chance(30)) properties.emplace_back("q | always x + y < 4");
    return text + table("Machines", machines) + table("Properties", properties) +
           table("Variables", {"name | type", "x | 0..2", "y | -1..1", "bits | bool[2]", "colour | red, green, blue",
                               "s | 0..2[2]"}) +
           table("Environment", {"name | values", "level | 0..2", "lamp | blue, red"});
  }

 private:
  unsigned below(std::size_t bound) { return static_cast<unsigned>(random_() % bound); }
  bool chance(unsigned percent) { return below(100) < percent; }
  bool slip() { return careless_ && chance(6); }
  std::string one_of(const Strings& choices) { return choices[below(choices.size())]; }

  std::string settings(const std::string& name, const std::string& count) {
    const unsigned length = count.empty() ? 1 + below(2) : 1;
    const std::string when_full = careless_ && chance(20) ? "error" : one_of({"wait", "wait", "drop"});
    return fmt::format("{} | {} | {} | {} | {} |", name, length, when_full, one_of({"", "P", "P, Q"}), count);
  }

  std::string test() {
    if (slip()) return one_of({"2 / x == 1", "bits[x]", "level % y == 0"});
    if (sensors_ > 0 && chance(50))
      return one_of({"s[0] == 1", "s[0] != 0", "s[1] < 2", "s[x % 2] == 0", "S0 == Hi", "S0 != Lo", "s[0] == s[1]"});
    if (has_parameter_ && chance(40)) return one_of({"n == 5", "n > x + 1"});
    return one_of({"x == 0", "x < 2", "y >= 0", "level == x", "level != 1", "bits[self]", "not bits[x % 2]",
                   "colour == lamp", "colour < blue", "A == Q", has_instances_ ? "B[x % 2] != P" : "B != P",
                   "0 < x <= level"});
  }

  std::string guard() {
    if (chance(8)) return one_of({"the door is shut", "it is raining"});
    const std::string first = test();
    return chance(30) ? first + one_of({" and ", " or "}) + test() : first;
  }

  std::string action() {
    if (slip()) return one_of({"x = x + 1", "y -= 1", "bits[level] = true", "x = 2 / y", "send A.put(x)"});
    if (chance(35)) {
      const std::string receiver = chance(50)       ? "A"
                                   : has_instances_ ? one_of({"B[0]", "B[1 - self]", "B[x % 2]", "B[bits[0]]"})
                                                    : "B";
      return "send " + receiver + one_of({".ping", ".ping", ".put(2)", ".put(x == 0 ? 2 : 5)"});
    }
    if (sensors_ > 0 && chance(20)) return one_of({"x = s[0]", "y = s[1] - 1"});
    if (has_parameter_ && chance(30)) return "x = n % 3";
    return one_of({"x = (x + 1) % 3", "x = level", "x = 0", "y = -y", "y = x - 1", "bits[self] = not bits[self]",
                   "bits[x % 2] = y < 0", "colour = lamp", "colour = x == 1 ? green : red", "beep"});
  }

  std::string reaction(const Strings& states, bool is_queued) {
    if (slip()) return "×";
    if (chance(12)) return is_queued && chance(50) ? "defer" : "/";
    std::string text = action();
    if (chance(40)) text += "; " + action();
    return chance(70) ? text + " -> " + one_of(states) : text;
  }

  std::string cell(const Strings& states, bool is_queued) {
    if (slip()) return "";
    const unsigned guards = sensors_ > 0 && !is_queued ? 1 + below(2) : below(3);
    if (guards == 0) return reaction(states, is_queued);
    Strings lines;
    while (lines.size() < guards) {
      const std::string condition = guard();
      lines.push_back("[" + condition + "] " + reaction(states, is_queued));
    }
    if (is_queued ? !slip() : chance(25)) lines.push_back("[else] " + reaction(states, is_queued));
    return fmt::format("{}", fmt::join(lines, "<br>"));
  }

  // Entry actions of the first state run at start-up, where a fault would be an error in the input.
  std::string state_action(const std::string& state) {
    if (state == "P") return chance(30) ? one_of({"x = 1", "colour = lamp"}) : "";
    const std::string condition = chance(40) ? "[" + guard() + "] " : "";
    return chance(60) ? condition + action() : "";
  }

  std::string machine(const std::string& name, const Strings& states) {
    Strings rows{fmt::format("event \\ state | {}", fmt::join(states, " | "))};
    Strings events{"tick", "ping", "put(n: 2, 5)"};
    if (chance(30)) events.insert(events.end(), {"entry", "exit"});
    for (const std::string& event : events) {
      has_parameter_ = event.starts_with("put");
      std::string row = event;
      for (const std::string& state : states) {
        const bool inherits = contains(state, ".") && chance(40);
        row += " | " + (event.starts_with('e') ? state_action(state) : inherits ? "" : cell(states, event != "tick"));
      }
      rows.push_back(row);
    }
    return table(name, rows);
  }

  // Some can go anywhere and back, some only one way, some watch the system, and some cannot be folded at all.
  std::string sensor(unsigned number) {
    const Strings states{"Lo", "Mid", "Hi"};
    Strings rows{"event \\ state | Lo | Mid | Hi"};
    for (const char* event : {"up", "down"}) {
      std::string row = event;
      for (std::size_t i = 0; i < states.size(); ++i) {
        const std::string condition =
            chance(25) ? one_of({"[x == 0] ", "[A != P] ", "[level > 0] ", "[bits[0]] ", "[s[0] == 0] "}) : "";
        const std::string value = slip() ? fmt::format("s[{}] + 1", number) : std::to_string(below(3));
        const std::string extra = chance(3) ? one_of({"; send A.ping", "; x = 0"}) : "";
        const std::string target = one_of(states);
        row += chance(25) ? " | ×" : fmt::format(" | {}s[{}] = {}{} -> {}", condition, number, value, extra, target);
      }
      rows.push_back(row);
    }
    return table(fmt::format("S{}", number), rows);
  }

  std::mt19937 random_;
  bool careless_;
  bool has_instances_;
  unsigned sensors_;
  bool has_parameter_ = false;
};

}  // namespace

std::string random_design(unsigned seed, Environments environments) { return Generator(seed, environments).design(); }

namespace {

double test_scale() {
  const char* scale = std::getenv("HANREI_TEST_SCALE");  // NOLINT(concurrency-mt-unsafe)
  return scale == nullptr ? 1 : std::stod(scale);
}

}  // namespace

unsigned seeds_to_try(unsigned usual) { return static_cast<unsigned>(std::ceil(usual * test_scale())); }

int least_expected(int usual) { return test_scale() < 1 ? static_cast<int>(usual * test_scale() / 2) : usual; }

}  // namespace hanrei::testing
