#pragma once

#include "engine/refinement/list_table.hpp"
#include "notations/csp/machines/narrator.hpp"

namespace hanrei::csp {

// Works out the states of one component, breadth-first and a stretch at a time. By itself it may have states, even
// infinitely many, or errors, that the whole process never reaches; so those are only marked.
class Tabulator {
 public:
  // `stand_in` may give a state other moves than its own, and says whether it did.
  using StandIn = std::function<bool(Value, std::vector<Move>&)>;
  Tabulator(Value start, std::string name, Operational& operational, Narrator& narrator, const Budget& budget,
            StandIn stand_in = {});

  // Goes on for several times as long as it has so far. False if it is at its limit.
  bool extend();
  [[nodiscard]] bool is_whole() const { return lts_.size() == terms_.size(); }
  [[nodiscard]] std::size_t size() const { return lts_.size(); }
  [[nodiscard]] const std::string& name() const { return name_; }
  // The states that are yet to be worked out get the fault `frontier`.
  [[nodiscard]] Table::Draft draft(engine::FaultId frontier) const;

 private:
  void add_state();
  std::uint32_t number_of(Value state);

  std::string name_;
  Operational& operational_;
  Narrator& narrator_;
  const Budget& budget_;
  StandIn stand_in_;
  engine::Lts lts_;
  std::vector<Value> terms_;
  engine::ListTable<std::uint64_t> numbers_;
  std::vector<std::pair<std::uint32_t, engine::FaultId>> errors_;
  std::vector<Move> moves_;
  std::vector<engine::Arc> arcs_;
  std::uint64_t work_ = 0;
};

}  // namespace hanrei::csp
