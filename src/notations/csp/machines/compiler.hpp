#pragma once

#include <array>
#include <unordered_set>

#include "engine/refinement/process.hpp"
#include "notations/csp/machines/network_model.hpp"
#include "notations/csp/machines/tabulator.hpp"

namespace hanrei::csp {

// Turns processes into networks: parallel, hiding and renaming become rules, and whatever is below them a table.
// Tables, compressions and networks are all kept for later assertions. It runs on_large_stack.
class Compiler {
 public:
  // Without `reduces`, no table is minimised, and a compression that keeps the meaning does nothing.
  Compiler(const Program& program, bool reduces, const Budget& budget);

  // `origin` names it if nothing else does. Throws InputError and Unanswerable.
  std::shared_ptr<const engine::Process> process(Value term, Span origin);
  Network network(Value term, Span origin);
  void enlarge(engine::FaultId outgrowth);
  // The table that was last enlarged, if it is not whole.
  [[nodiscard]] std::optional<engine::Unanswerable> suspect() const;
  // A table that has been enlarged then keeps the states that it had.
  void keep_states() { keeps_states_ = true; }

  Evaluator evaluator;
  Events events;
  Operational operational;
  Narrator narrator;

 private:
  using Rules = std::vector<Network::Rule>;

  struct Leaf {
    std::unique_ptr<Tabulator> tabulator;
    std::shared_ptr<const engine::Lts> compressed;
    Span span;
    std::uint32_t number = 0;
    bool has_grown = false;
    std::array<std::shared_ptr<const Table>, 2> tables;  // by itself, and in a parallel
  };

  // Where a term stands.
  struct Setting {
    Network& network;
    std::string name;  // of the nearest process around it that has one
    Span span;
    bool is_in_parallel = false;
    int phases_around = 0;
  };

  // compiler.cpp
  Rules rules_for(Value state, Setting setting);
  std::optional<Rules> combined_rules(Value state, Setting setting);
  std::optional<Rules> rules_for_copies(Value parameter, Value state, std::size_t count, const Setting& setting);
  std::optional<Rules> phased_rules(Value state, const Setting& setting);
  [[nodiscard]] bool is_wide(Value state) const;
  Leaf& leaf_for(Value state, const Setting& setting);
  std::shared_ptr<const Table> table_of(Leaf& leaf, bool is_in_parallel);
  std::shared_ptr<const Table> finished_table(Table::Draft draft, bool is_in_parallel, bool may_minimise);

  // compressions.cpp
  std::shared_ptr<const engine::Lts> tabulated(Value applied);
  engine::Lts transformed(const std::string& function, Values arguments,
                          const std::shared_ptr<const engine::Process>& operand);
  std::function<bool(Event, Event)> ranking(const std::string& function, Values arguments);
  [[nodiscard]] bool is_idle(Value applied) const;

  const Budget& budget_;
  bool reduces_;
  bool has_priorities_;
  bool keeps_states_ = false;
  Span origin_;
  std::unordered_map<Value, Leaf> leaves_;
  std::vector<Leaf*> growing_;
  const Leaf* last_enlarged_ = nullptr;
  std::unordered_map<Value, std::shared_ptr<const engine::Process>> processes_;
  std::unordered_map<Value, std::shared_ptr<const engine::Lts>> compressed_;
  std::unordered_set<Value> open_;  // leaves and compressions that are being worked out
};

}  // namespace hanrei::csp
