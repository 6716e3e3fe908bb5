#pragma once

#include "notations/csp/machines/table.hpp"
#include "notations/csp/syntax/sources.hpp"

namespace hanrei::csp {

// Events from here up to engine::hidden_bit only tell a component's phases apart, and are never shown.
inline constexpr engine::Event first_control_event = 1U << 30U;

// A process as components and the rules by which they move together (Roscoe's supercombinators). A state is the
// state of each component, packed; they all start in state 0.
struct Network {
  struct Component {
    std::shared_ptr<const Table> table;
    std::string name;  // empty for the one that only notes termination
    Span span;
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    engine::Word mask = 0;

    [[nodiscard]] std::uint32_t read(const engine::Word* state) const { return (state[word] >> shift) & mask; }
    void write(std::uint32_t value, engine::Word* state) const {
      state[word] = (state[word] & ~(mask << shift)) | (engine::Word{value} << shift);
    }
  };

  struct Part {
    std::uint32_t component;
    std::uint32_t action;
  };

  // It can be taken where each part can. Its position is its label.
  struct Rule {
    engine::Event event = engine::tau;
    std::vector<Part> parts;
    std::vector<std::uint32_t> restarts;  // components that go back to state 0 afterwards
  };

  // Adds the component that notes termination, if one is needed, and gives each its bits.
  void finish();
  // By rule: zero if it is visible, or if the components alone show that it lies on no cycle of internal steps.
  [[nodiscard]] std::vector<std::uint8_t> rules_that_may_recur(const Budget& budget) const;
  [[nodiscard]] bool has_terminated(const engine::Word* state) const {
    return components.back().name.empty() && components.back().read(state) != 0;
  }

  std::vector<Component> components;
  std::vector<Rule> rules;
  std::size_t state_bits = 0;
};

}  // namespace hanrei::csp
