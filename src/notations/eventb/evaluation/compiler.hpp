#pragma once

#include <memory_resource>

#include "notations/eventb/evaluation/frame.hpp"
#include "notations/eventb/evaluation/universe.hpp"

namespace hanrei::eventb::concrete {

// How a search treats its conditions.
struct Manner {
  bool is_lenient = false;    // an ill-defined condition is false, and no fault
  bool is_credulous = false;  // a condition that cannot be worked out is true
  bool wants_one = false;     // any one solution will do
  bool is_sampled = false;    // values come in random order, and only a few from a large space
};

// Turns typed formulas into closures, which live as long as it does. One thread compiles; any may run the closures.
//
// Names are a stack, and the position of a name is its slot in a Frame. Code uses the slots above the names that it
// was compiled with, so what it calls back must be compiled with all the names that are to be kept.
class Compiler {
 public:
  explicit Compiler(Universe& universe) : universe_(universe) {}
  // With the names of `outer`, which it need not outlive.
  static std::unique_ptr<Compiler> within(const Compiler& outer);

  Slot declare(const Symbol& symbol);
  void fix(const std::string& name, Word value);
  // The name stands for a formula, which is never listed unless it must be.
  void define(const std::string& name, const Formula& formula);
  [[nodiscard]] bool knows(const std::string& name) const;
  [[nodiscard]] Slot depth() const { return static_cast<Slot>(names_.size()); }
  void forget_from(Slot depth) { names_.resize(depth); }

  Code compile(const Formula& formula);
  // The slots that the last code or search reads.
  [[nodiscard]] const std::vector<Slot>& reads() const { return reads_; }
  // Finds values of declared names that meet all the conditions, which are read from left to right.
  Search compile_search(std::span<const Symbol> unknowns, std::span<const Formula> conditions, Manner manner);
  [[nodiscard]] Formula expanded(const Formula& formula) const;

  [[nodiscard]] Universe& universe() const { return universe_; }
  [[nodiscard]] const Sort& sort_of(const Type& type) const { return universe_.sort_of(type); }

 private:
  friend class Planner;

  struct Name {
    std::string text;
    Type type;
    std::optional<Word> value;
  };

  // Declares names for as long as it lives.
  class Local {
   public:
    Local(Compiler& compiler, std::span<const Symbol> symbols);
    // One that no formula can name.
    Local(Compiler& compiler, const Type& type);
    Local(const Local&) = delete;
    Local& operator=(const Local&) = delete;
    ~Local() { compiler_.forget_from(slot); }

    Slot slot;
    Formula name;

   private:
    Compiler& compiler_;
  };

  template <typename Body>
  const Body& keep(const Body& body) {
    static_assert(std::is_trivially_destructible_v<Body>);
    return *new (memory_.allocate(sizeof(Body), alignof(Body))) Body(body);
  }
  template <typename Item>
  std::span<const Item> keep_all(const std::vector<Item>& items) {
    auto* first = static_cast<Item*>(memory_.allocate(sizeof(Item) * (items.size() + 1), alignof(Item)));
    return {first, std::uninitialized_copy(items.begin(), items.end(), first)};
  }
  template <typename Body>
  Code code(const Body& body) {
    return {keep(body)};
  }
  static Code constant(Word value) { return {.immediate = value}; }
  // For messages.
  const Node* place(const Formula& formula) { return formulas_.emplace_back(formula).get(); }
  [[nodiscard]] Slot slot_of(const std::string& name) const;

  // compiler.cpp
  Code value(const Formula& formula);
  std::span<const Code> values(std::span<const Formula> formulas);
  Code named(const std::string& name);
  Code folded(Code code);
  Code remembered(const Formula& formula, Code code);
  std::optional<Code> tabulated(Code code, Slot input);
  Code memoised(Code code, std::span<const Slot> inputs, Word key);

  // predicates.cpp
  Code predicate(const Formula& formula);
  Code negation(Code operand);
  Code junction(const Formula& formula);
  Code quantifier(const Formula& formula);
  Code some(std::span<const Symbol> bound, const std::vector<Formula>& conditions, const Formula& whole);
  Code equality(const Formula& left, const Formula& right);
  Code order(const Formula& lesser, const Formula& greater);
  Code membership(const Formula& element, const Formula& set);
  Code inclusion(const Formula& part, const Formula& whole);
  Code finiteness(const Formula& set);
  Code partition(const Formula& formula);

  // expressions.cpp
  Code expression(const Formula& formula);
  Code arithmetic(const Formula& formula);
  Code cardinality(const Formula& set);
  Code extremum(const Formula& formula);
  Code range_of_numbers(const Formula& formula);
  Code set_operation(const Formula& formula);
  Code filtered(const Formula& set, Test test, bool wanted);
  Code generalised(const Formula& formula);
  Code comprehension(const Formula& formula, const std::vector<Formula>& conditions, const Formula& result);
  Code whole_space(const Formula& formula);

  // relations.cpp
  Code relational(const Formula& formula);
  Code application(const Formula& formula);
  Code image(const Formula& formula);
  Code projection(const Formula& formula);
  Code restriction(const Formula& formula);
  Code overriding(const Formula& formula);
  Code composition(const Formula& formula);
  Code product(const Formula& formula);
  Code graph(const Formula& formula, const Formula& domain, const Formula& relation);
  Mapping mapping(const Formula& relation);
  Mapping listed_mapping(const Formula& relation);
  Mapping combined_mapping(const Formula& relation);

  // membership.cpp
  Test test(const Formula& set);
  Test listed_test(const Formula& set);
  Test pair_test(const Formula& set);
  Test arrow_test(const Formula& set);
  // A source of more than the window holds notes a gap if it `may_guess`, and is otherwise in trouble.
  Source source(const Formula& set, bool may_guess, bool is_sampled);

  Universe& universe_;
  std::pmr::monotonic_buffer_resource memory_;
  std::vector<Formula> formulas_;
  std::vector<Name> names_;
  Substitution definitions_;
  std::vector<Slot> reads_;
  std::map<std::string, std::vector<std::pair<Formula, Word>>> memo_keys_;
  std::unique_ptr<Frame> folding_;
};

}  // namespace hanrei::eventb::concrete
