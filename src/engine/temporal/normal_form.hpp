#pragma once

#include <map>
#include <optional>

#include "engine/temporal/formula.hpp"

namespace hanrei::engine {

// Formulas with negation only on atoms, simplified as they are built (Somenzi and Bloem; Etessami and Holzmann, both
// 2000). Equal formulas have equal numbers.
class NormalForms {
 public:
  using Id = std::uint32_t;
  enum class Form : std::uint8_t { truth, falsity, atom, negated_atom, conjunction, disjunction, next, until, release };

  struct Entry {
    Form form = Form::truth;
    std::uint32_t atom = 0;  // its bit in a Letter
    std::vector<Id> operands;

    friend auto operator<=>(const Entry&, const Entry&) = default;
  };

  static constexpr Id truth = 0;
  static constexpr Id falsity = 1;

  explicit NormalForms(std::vector<PredicateId> atoms);

  Id add(const Formula& formula, bool negated = false);
  [[nodiscard]] const Entry& operator[](Id id) const { return entries_[id]; }

 private:
  Id intern(Entry entry);
  Id junction(Form form, std::vector<Id> operands);
  std::optional<Id> factored(Form form, Id a, Id b);
  Id temporal(Form form, Id a, Id b);
  bool implies(Id a, Id b);
  bool implies_by_shape(Id a, Id b);

  std::vector<PredicateId> atoms_;
  std::vector<Entry> entries_;
  std::vector<bool> is_eventual_;   // it stays true when anything is put before the run
  std::vector<bool> is_universal_;  // it stays true when the run's start is cut off
  std::map<Entry, Id> ids_;
  std::map<std::pair<const Formula::Node*, bool>, Id> added_;
  std::map<std::pair<Id, Id>, bool> implications_;
};

}  // namespace hanrei::engine
