#pragma once

#include <unordered_map>

#include "notations/eventb/evaluation/compiler.hpp"

namespace hanrei::eventb::concrete {

// Orders a search when it is compiled: the unknown with the fewest values goes first, and each condition is tested as
// soon as its unknowns have values.
class Planner {
 public:
  Planner(Compiler& compiler, std::span<const Symbol> unknowns, Manner manner);

  Search plan(std::span<const Formula> predicates);

 private:
  using Unknowns = std::vector<std::uint32_t>;  // positions in `unknowns_`

  struct Condition {
    Formula formula;
    Unknowns unknowns;
    bool is_partial = false;
  };

  // What is left to do.
  struct Rest {
    std::vector<Condition> conditions;
    std::vector<std::uint8_t> is_open;  // by unknown

    [[nodiscard]] bool knows(const Unknowns& unknowns) const {
      return std::ranges::none_of(unknowns, [&](std::uint32_t unknown) { return is_open[unknown] != 0; });
    }
  };

  enum class Cost : std::uint8_t { single, listed, between, small_type, space, truncated, whole_type, none };

  // A way to give values to the unknowns of a pattern.
  struct Generator {
    Cost cost = Cost::none;
    std::size_t condition = 0;  // that it comes from, if any
    Formula pattern;
    Formula values;         // one value, if the cost is `single`, and otherwise a set
    bool is_exact = false;  // its values need not be tested by the condition
    std::vector<Formula> lows;
    std::vector<Formula> highs;
    std::uint32_t unknown = 0;  // the first that it gives values to
  };

  [[nodiscard]] Unknowns unknowns_in(const Formula& formula) const;
  [[nodiscard]] std::vector<Condition> conditions_in(const Formula& predicate) const;
  [[nodiscard]] std::optional<std::uint32_t> open_name(const Formula& formula, const Rest& rest) const;
  [[nodiscard]] std::optional<std::uint32_t> open_leaf(const Formula& pattern, const Rest& rest) const;

  // planner.cpp
  Search go_on(Rest rest);
  Search choose(Rest rest);
  std::optional<Search> in_parts(const Rest& rest);
  std::optional<Search> by_cases(const Rest& rest);
  Search generate(const Generator& generator, Rest rest);

  // generators.cpp
  [[nodiscard]] Generator best_generator(const Rest& rest) const;
  [[nodiscard]] Generator from_condition(const Rest& rest, std::size_t number) const;
  [[nodiscard]] Generator from_type(const Rest& rest, std::uint32_t unknown) const;
  Source source_of(const Generator& generator);
  Test binder(const Formula& pattern, Rest& rest, bool& is_exact);

  Compiler& compiler_;
  std::vector<Symbol> unknowns_;
  std::unordered_map<std::string, std::uint32_t> positions_;  // by name
  Manner manner_;
  int splits_left_ = 64;
};

}  // namespace hanrei::eventb::concrete
