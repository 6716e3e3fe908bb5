#pragma once

#include <map>

#include "engine/original.hpp"
#include "notations/csp/machines/network.hpp"
#include "notations/csp/processes/operational.hpp"

namespace hanrei::csp {

// Puts states and steps into the script's words, and keeps a diagram for each component that it has spoken of.
class Narrator {
 public:
  // A step, in terms that outlive its network.
  struct Happening {
    struct Share {
      std::uint32_t diagram;
      std::uint32_t arrow;
      Event event;

      friend auto operator<=>(const Share&, const Share&) = default;
    };

    Event event;
    std::vector<Share> shares;

    friend auto operator<=>(const Happening&, const Happening&) = default;
  };

  Narrator(Evaluator& evaluator, Events& events, Operational& operational)
      : evaluator_(evaluator), events_(events), operational_(operational) {}

  // A process that only serves an assertion goes by what the user wrote in that. Empty if that has no name.
  [[nodiscard]] std::string name_of_call(Value call, std::size_t longest, bool is_of_state = false) const;
  // The call that it is, or else the events that it offers.
  [[nodiscard]] std::string name_of_state(const Table& table, std::uint32_t state) const;
  Happening happening(const Network& network, const Network::Rule& rule, engine::StateView source);
  [[nodiscard]] engine::StepDescription describe(const Happening& happening) const;
  // As much as can be said without the state.
  [[nodiscard]] engine::StepDescription outline(const Network& network, const Network::Rule& rule) const;

  // Draws all of a component, where otherwise only a small one is, and of others what their steps have shown.
  void draw(const Network::Component& component);
  [[nodiscard]] const std::vector<engine::Diagram>& diagrams() const { return diagrams_; }

  engine::FaultId add_fault(const std::string& message, const Place& place);
  [[nodiscard]] engine::FaultDescription fault(engine::FaultId fault) const;

 private:
  struct Sketch {
    std::unordered_map<Value, std::uint32_t> states;
    std::map<std::tuple<std::uint32_t, Event, std::uint32_t>, std::uint32_t> arrows;
  };

  std::uint32_t diagram_of(const Network::Component& component);
  std::uint32_t state_in(std::uint32_t diagram, const Table& table, std::uint32_t state);
  std::uint32_t arrow_in(std::uint32_t diagram, const Network::Component& component, std::uint32_t state,
                         engine::Arc arc);

  Evaluator& evaluator_;
  Events& events_;
  Operational& operational_;
  std::map<std::pair<std::string, std::uint64_t>, std::uint32_t> numbers_;  // by name and first state
  std::vector<engine::Diagram> diagrams_;
  std::vector<Sketch> sketches_;
  std::vector<engine::FaultDescription> faults_;
};

}  // namespace hanrei::csp
