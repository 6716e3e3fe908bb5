#pragma once

#include <fmt/format.h>

#include "harness/command.hpp"

namespace hanrei::testing {

// A judge arms some buzzers, switches all off at the first buzz, waits until each has confirmed, and lights a lamp.
// `late` is the cell for a buzz after the first.
inline std::string quiz(int buzzers, const std::string& late) {
  const auto to_each = [&](const std::string& event) {
    std::string sends;
    for (int i = 0; i < buzzers; ++i) sends += fmt::format("{}send Buzzer[{}].{}", i == 0 ? "" : "; ", i, event);
    return sends;
  };
  const int last = buzzers - 1;
  return table("Machines", {"machine | queue | count", fmt::format("Judge | {} |", 2 * buzzers),
                            fmt::format("Buzzer | 2 | {}", buzzers)}) +
         table("Variables",
               {"name | type", fmt::format("winner | 0..{}", last), fmt::format("stopped | 0..{}", last)}) +
         table("Buzzer", {"event \\ state | Off | Live.Ready | Live.Pressed", "on | -> Live | × | ×",
                          "off | × | send Judge.quiet -> Off | send Judge.quiet -> Off",
                          "press | / | send Judge.buzz(self) -> Live.Pressed | /"}) +
         table("Judge",
               {"event \\ state | Idle | Asking | Closing", "ask | " + to_each("on") + " -> Asking | / | /",
                fmt::format("buzz(who: 0..{}) | × | winner = who; {} -> Closing | {}", last, to_each("off"), late),
                fmt::format("quiet | × | × | [stopped < {}] stopped++<br>[else] send Lamp.show(winner); "
                            "winner = 0; stopped = 0 -> Idle",
                            last)}) +
         table("Lamp", {"event \\ state | Ready", fmt::format("show(who: 0..{}) | /", last)});
}

inline constexpr const char* lowest_wins = "[who < winner] winner = who<br>[else] /";
inline constexpr const char* first_wins = "/";

// Two keys that are always live, and a machine with these rows.
inline std::string keys(const Strings& rows) {
  return table("Up", {"event \\ state | Ready", "press | send M.up"}) +
         table("Down", {"event \\ state | Ready", "press | send M.down"}) + table("M", rows);
}

inline std::string conflict_row(const std::string& row) {
  return table("Conflicts", {"controllers | expect | never", row});
}

inline bool is_small(const std::string& design) {
  return std::stol(check(design, {"--property", "safety", "--keep-going", "--no-reduction"})["/states"]) < 600;
}

inline Answer conflicts(const std::string& design, Arguments options = {}) {
  const Scratch folder;
  options.insert(options.begin(), {"conflicts", folder.write("design.md", design)});
  return ask(std::move(options));
}

}  // namespace hanrei::testing
