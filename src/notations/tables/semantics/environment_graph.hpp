#pragma once

#include "notations/tables/semantics/table_model.hpp"

namespace hanrei::tables {

// One element of one variable.
struct Slot {
  std::uint32_t variable = 0;
  std::uint32_t element = 0;

  friend auto operator<=>(const Slot&, const Slot&) = default;
};

using SlotSet = std::set<Slot>;

// Everything that one environment process can do by itself.
//
// A configuration is a value for each slot that it owns. A context is a value for each other slot that it reads.
// Within a context, configurations that reach each other form a class, and have the same future.
struct EnvironmentGraph {
  std::vector<Slot> own;
  std::vector<Slot> observed;
  std::vector<std::vector<Integer>> configurations;
  std::map<std::vector<Integer>, std::size_t> numbers;  // of the configurations
  std::size_t contexts = 1;
  std::size_t classes = 1;  // in the context that has most

  guarded::LookupTable class_of;    // by context and configuration
  guarded::LookupTable reaches;     // by context, class and configuration
  guarded::LookupTable settles_at;  // the same, for one configuration of each class that cannot be left
  std::vector<std::uint8_t> marks;

  [[nodiscard]] Expr context(const System& system) const;
};

// Nothing if the process can fail, or if its graph is too large to tabulate.
std::optional<EnvironmentGraph> explore_environment(const TableModel& plain, const Process& process, const SlotSet& own,
                                                    const SlotSet& observed, const Budget& budget);

}  // namespace hanrei::tables
