#pragma once

#include "notations/eventb/checking/bounds.hpp"
#include "notations/eventb/evaluation/carriers.hpp"

namespace hanrei::eventb::concrete {

// A part of the state.
struct Field {
  Symbol symbol;
  const Sort* sort = nullptr;
};

// A machine with sizes for its carrier sets, and the solutions of its axioms.
//
// The fields are the constants that differ among the solutions, the variables, and then those of the abstract machines
// that have disappeared. They have consecutive slots; all other constants are compiled in.
class Instance {
 public:
  // Throws InputError if no solution is found. The machine and the budget must outlive it.
  Instance(const Machine& of, const Bounds& bounds, const Budget& budget);

  void load(Frame& frame, Items state) const { std::ranges::copy(state, frame.slots.begin() + first_slot); }
  [[nodiscard]] std::size_t field_of(std::string_view name) const;
  // A predicate or expression that the user typed. It may name elements. Throws InputError.
  [[nodiscard]] Formula read(const std::string& text) const;

  const Machine& machine;
  Carriers carriers;
  std::unique_ptr<Universe> universe;
  std::unique_ptr<Compiler> compiler;
  std::vector<Field> fields;
  Slot first_slot = 0;
  std::vector<std::vector<Word>> setups;  // values of the first fields
  bool has_all_setups = true;             // within the bounds
  bool is_windowed = false;               // a constant was chosen from the window
  std::vector<std::string> assumptions;

 private:
  bool solve(const Bounds& bounds, const Budget& budget);
  void find_setups(Compiler& solver, std::span<const Symbol> unknowns, const Bounds& bounds);
  void lay_out(std::span<const Symbol> unknowns);

  std::vector<Formula> axioms_;
  std::string obstacle_;
  Word patience_ = 8;  // less for the sizes that are tried after the first
};

}  // namespace hanrei::eventb::concrete
