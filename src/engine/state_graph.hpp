#pragma once

#include "engine/digraph.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// Every step between some states. A node is the position of a state among the keys.
class StateGraph {
 public:
  static constexpr Node outside = ~Node{0};

  // With `labels`, only the steps whose label has a non-zero entry.
  StateGraph(Workshop& workshop, Keys keys, std::span<const std::uint8_t> labels = {});

  // The nodes that the steps in the expander lead to.
  void find_targets(Expander& expander, std::vector<Node>& nodes) const;

  Digraph edges;

 private:
  Interner numbers_;
};

}  // namespace hanrei::engine
