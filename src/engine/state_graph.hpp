#pragma once

#include "engine/digraph.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// Every step between some states. A node is the position of a state among the keys.
class StateGraph {
 public:
  static constexpr Node outside = ~Node{0};

  StateGraph(Workshop& workshop, Keys keys);

  // The nodes that the steps in the expander lead to.
  void find_targets(Expander& expander, std::vector<Node>& nodes) const;

  Digraph edges;

 private:
  Interner numbers_;
};

}  // namespace hanrei::engine
