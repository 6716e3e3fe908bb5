#pragma once

#include <compare>
#include <map>

#include "engine/successors.hpp"

namespace hanrei::engine {

// What a search can find in a state. The order is the order of preference among findings at one depth: a step that
// fails comes late, because its counterexample is one step longer.
struct Cause {
  enum class Form : std::uint8_t {
    falsified,
    satisfied,
    undefined,
    deadlock,
    failed_step,
    beyond_model,  // a step whose fault says so
    lasso,         // a cycle starts here
    trap           // the goal's predicate cannot be reached from here
  };

  std::size_t goal = 0;
  Form form = Form::falsified;
  Label label{};  // for a deadlock, its signature
  FaultId fault{};

  friend auto operator<=>(const Cause&, const Cause&) = default;
};

struct Edge {
  Label label{};
  State target;
};

struct Finding {
  Cause cause;
  std::vector<State> path;  // from an initial state to where the cause shows
  std::vector<Edge> loop;   // of a lasso, back to the end of the path
  bool is_shortest = true;
};

// For each cause, the least state that shows it. Taking the least makes the answer independent of scheduling.
class Sightings {
 public:
  [[nodiscard]] bool improved_by(const Cause& cause, StateView state) const;
  void record(const Cause& cause, StateView state);
  // Moves the sightings of `other` here.
  void absorb(Sightings& other);
  [[nodiscard]] const std::map<Cause, State>& all() const { return least_; }

 private:
  std::map<Cause, State> least_;
};

}  // namespace hanrei::engine
