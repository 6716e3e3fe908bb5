#pragma once

#include "engine/model.hpp"
#include "engine/refinement/lts.hpp"

namespace hanrei::engine {

// A model with one initial state, seen by its events. It is at rest when it has terminated.
struct Process {
  std::shared_ptr<const Model> model;
  std::vector<Event> events;                // by label
  std::vector<std::uint8_t> may_recur;      // by label: zero unless the step may lie on a cycle of internal steps
  mutable bool is_divergence_free = false;  // as an earlier search of all of it has shown
};

// Thrown where a process has a state with a step that fails.
struct Obstacle {
  Label label{};
  FaultId fault{};
};

// Thrown where a question is past a limit that is not the budget's.
struct Unanswerable {
  Place place;
  std::string reason;
};

// Makes a process when a check first needs it. Its members throw InputError and Unanswerable.
class ProcessSource {
 public:
  virtual ~ProcessSource() = default;

  virtual std::shared_ptr<const Process> process() = 0;
  // Later processes have room for the step that failed with this outgrowth.
  virtual void enlarge(FaultId fault) = 0;
  // Where a limit was reached: a part that was still growing.
  [[nodiscard]] virtual std::optional<Unanswerable> suspect() const = 0;
  [[nodiscard]] virtual std::string name_of(Event event) const = 0;
  // Whether the event, hidden or not, is one of those that a condition of the request names.
  virtual bool meets(Event /*event*/, PredicateId /*condition*/) { return false; }
};

}  // namespace hanrei::engine
