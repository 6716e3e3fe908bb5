#pragma once

#include "notations/tables/semantics/environment_graph.hpp"

namespace hanrei::tables {

// Environment folding: the synthesis of Sumi, Fujimoto and Mori (Toshiba Review) for an environment that is written
// as a table. They have the user rewrite it as a variable; here its graph is worked out instead.
//
// A folded process takes no steps. A step that reads it chooses any configuration that it could have reached by
// then, and only the class of that configuration is kept in the state. If it has one class, nothing is kept. A step
// that changes what the process observes lets it move first, too.
//
// With several classes, a deadlock may hide behind a one-way move, such as a sensor that breaks for good. So where
// every step depends on such a process, it may also settle: move to a class that it cannot leave.
struct FoldedProcess {
  std::size_t process = 0;  // in the plain system
  EnvironmentGraph graph;
  std::uint32_t configuration = 0;      // input
  std::optional<std::uint32_t> memory;  // the variable that holds the class
};

struct Folding {
  System system;
  std::vector<FoldedProcess> folded;
};

enum class FoldScope : std::uint8_t { all, memoryless };

// A process that one of the conditions reads stays as it is. Nothing if no process can be folded.
std::optional<Folding> fold(const TableModel& plain, const std::vector<Expr>& conditions, FoldScope scope,
                            const Budget& budget);

}  // namespace hanrei::tables
