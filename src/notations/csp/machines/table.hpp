#pragma once

#include <memory>

#include "engine/refinement/lts.hpp"
#include "engine/successors.hpp"
#include "notations/csp/evaluation/kinds.hpp"
#include "support/budget.hpp"

namespace hanrei::csp {

// The transitions of a component by itself. Where a state has several with one event, each is another *action*, so
// an action takes a state to one state at most.
class Table {
 public:
  static constexpr std::uint32_t none = ~std::uint32_t{0};

  // What is known of a component, before it is made into a table.
  struct Draft {
    engine::Lts lts;
    std::vector<Value> terms;  // by state; empty if it has none, and then its number stands in
    std::vector<std::optional<engine::FaultId>> faults;  // by state, or empty

    // A state that can terminate but need not gets a tau to `skip` instead, so that components can terminate together.
    void make_termination_a_decision(Value skip);
    void minimise(const Budget& budget);
  };

  explicit Table(Draft draft);

  [[nodiscard]] std::uint32_t size() const { return steps_.size(); }
  [[nodiscard]] std::uint32_t action_count() const { return events_.size(); }
  [[nodiscard]] engine::Event event_of(std::uint32_t action) const { return events_[action]; }
  // The arcs have actions for events.
  [[nodiscard]] std::span<const engine::Arc> from(std::uint32_t state) const { return steps_[state]; }
  [[nodiscard]] std::size_t arc_count() const { return steps_.arcs().size(); }
  // By state. Null if the table is too large for that.
  [[nodiscard]] const std::uint32_t* targets_of(std::uint32_t action) const {
    return dense_.empty() ? nullptr : &dense_[std::size_t{action} * size()];
  }
  [[nodiscard]] std::uint32_t after(std::uint32_t state, std::uint32_t action) const {
    if (!dense_.empty()) return targets_of(action)[state];
    const auto arcs = from(state);
    const auto found = std::ranges::lower_bound(arcs, action, {}, &engine::Arc::event);
    return found != arcs.end() && found->event == action ? found->target : none;
  }
  [[nodiscard]] Value term_of(std::uint32_t state) const {
    return terms_.empty() ? values::integer(state) : terms_[state];
  }
  // A state with a fault has no arcs.
  [[nodiscard]] std::span<const std::optional<engine::FaultId>> faults() const { return faults_; }

 private:
  engine::Lts steps_;
  std::vector<engine::Event> events_;
  std::vector<std::uint32_t> dense_;
  std::vector<Value> terms_;
  std::vector<std::optional<engine::FaultId>> faults_;
};

}  // namespace hanrei::csp
