#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>

#include "support/diagnostic.hpp"

namespace hanrei::tables {

// What an alternative does with its event.
enum class Outcome : std::uint8_t { step, ignore, impossible, defer, undecided };

std::string_view describe(Outcome outcome);

// The usual meaning of a cell that is only a mark, such as "/" or "×".
std::optional<Outcome> usual_mark(std::string_view text);

// The marks of one table. A legend overrides the usual meanings, since "-" and a blank mean different things to
// different people.
class Marks {
 public:
  // These return false for text that is no line of a legend.
  bool learn(std::string_view mark, const std::string& explanation);
  // In a legend, a space is enough between a mark and its explanation.
  bool learn(std::string_view line, bool in_legend);
  // The legend explains the dash in words that were not understood, so using one is an error.
  void leave_unclear(std::string_view explanation) { unclear_dash_ = explanation; }

  // An empty text is a blank cell.
  [[nodiscard]] std::optional<Outcome> meaning(std::string_view text) const;
  // The same, and it is remembered for summary().
  std::optional<Outcome> read(std::string_view text, const Place& place);
  [[nodiscard]] std::string summary() const;

 private:
  std::map<std::string, Outcome> legend_;
  std::map<std::string, Outcome> met_;
  std::string unclear_dash_;
};

}  // namespace hanrei::tables
