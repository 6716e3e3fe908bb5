#pragma once

#include <unordered_map>

#include "notations/csp/evaluation/sets.hpp"
#include "notations/csp/names/program.hpp"

namespace hanrei::csp {

// The variables in scope, by slot.
using Frame = std::span<Value>;

// Call by need. A thunk is interned like any value, so equal ones share their result, and no environment is cyclic.
// Everything here runs on_large_stack, and throws InputError.
class Evaluator {
 public:
  Evaluator(const Program& program, const Budget& budget);

  // Each of these gives a value whose outermost form is known.
  Value evaluate(const Expr& expr, Frame frame);
  Value value_of(DefinitionId definition, Frame frame = {});
  Value force(Value value) { return value.kind() < own::thunk ? value : work_out(value); }
  Value apply(Value function, Values arguments);
  // The body of a process call.
  Value unfold(Value call);

  // An error is kept in the process, for when it is reached.
  Value process(const Expr& expr, Frame frame);
  Value term(Term form, Values items);
  Value term(Term form, std::initializer_list<Value> items = {}) { return term(form, Values(items)); }
  [[nodiscard]] Term form_of(Value process) const { return static_cast<Term>(store.tag(process)); }
  Value broken(const InputError& error);
  [[nodiscard]] const InputError& error_of(Value broken) const { return errors_[store.items(broken)[0].number()]; }

  // Worked out in full, so that equal values are identical. An infinite set stays provisional.
  Value canonical(Value value) { return value.is_provisional() ? deepen(value, true) : value; }
  // The same as far as it is cheap and does not fail, for what a process carries along.
  Value settled(Value value) { return value.is_provisional() ? deepen(value, false) : value; }
  bool equal(Value left, Value right);
  bool match(const Expr& pattern, Value value, Frame frame);
  Values list(Value sequence);
  Value checked(Value value, Kind kind);

  Value joined(Values atoms) { return atoms.size() == 1 ? atoms[0] : store.make(Kind::compound, atoms); }
  // Where `count` whole values end that start at `from`. It lies past the end if the atoms run out.
  [[nodiscard]] std::size_t end_of_values(Values atoms, std::size_t from, std::size_t count = 1) const;

  // In CSPm's syntax. It is cut short after about `most` bytes.
  std::string show(Value value, std::size_t most = 200);

  // Later errors are placed here, unless that is in the prelude.
  void stand_at(Span span) { at_ = is_in_prelude(span) ? at_ : span; }
  template <typename Error = InputError>
  [[noreturn]] void fail(const std::string& fault, const std::string& way_out = {}) const {
    throw Error(program.sources.place(at_), fault, way_out);
  }
  // One word beside each stored value, for whatever it works out to.
  Value& result_of(Value value);

  const Program& program;
  const Budget& budget;
  values::Store store;
  Sets sets;

 private:
  enum class Native : std::uint8_t;

  // A sequence's first items, which are some unless it is empty, and what follows them.
  struct Opened {
    Values items;
    Value whole;  // the items are its last ones
    Value rest;
  };

  // The first clauses of a function, as long as each begins with a literal.
  struct ClauseTable {
    std::unordered_map<std::uint64_t, std::vector<std::reference_wrapper<const Expr>>> by_literal;
    std::size_t count = 0;
  };

  // evaluator.cpp
  Value work_out(Value value);
  Value compute(Value suspended);
  Value suspend(const Expr& expr, Frame frame);
  Value delay(const Expr& expr, Frame frame, bool is_eager);
  Value evaluate_call(const Expr& expr, Frame frame);
  Value call(DefinitionId definition, std::vector<Value>& items);
  Value invoke(const Definition& defined, Values items);
  Value evaluate_compound(const Expr& expr, Frame frame);
  Value evaluate_process(const Expr& expr, Frame frame);
  Value deepen(Value value, bool is_strict);

  // operations.cpp
  Value evaluate_operation(const Expr& expr, Frame frame);
  [[nodiscard]] Value arithmetic(const Expr& expr, std::int64_t left, std::int64_t right) const;
  bool at_most(Value left, Value right);
  Value evaluate_set(const Expr& expr, Frame frame);
  void for_each_binding(std::span<const Expr> statements, Frame frame, const std::function<void()>& visit);
  bool truth(const Expr& expr, Frame frame) { return checked(evaluate(expr, frame), Kind::boolean).number() != 0; }
  std::int64_t number(const Expr& expr, Frame frame) { return checked(evaluate(expr, frame), Kind::integer).number(); }

  // sequences.cpp
  Opened open(Value sequence);
  Value drop(const Opened& opened, std::size_t count);
  Value append(Value front, Value back);
  std::optional<Value> flatten(Value stream, std::size_t most);
  Value generate(const Expr& comprehension, std::size_t statement, Frame frame);
  Value generate_from(const Expr& comprehension, std::size_t statement, Value source, Frame frame);
  Value generate_items(const Expr& items, Frame frame);
  Value count_on(Value counting);

  // patterns.cpp
  const Expr* matching_body(const Definition& function, Values arguments, Frame frame);
  const ClauseTable& clause_table(const Definition& function);
  bool match_all(std::span<const Expr> patterns, Values values, Frame frame);
  bool match_dots(const Expr& pattern, Values atoms, Frame frame);
  bool match_sequence(const Expr& pattern, Value sequence, Frame frame);

  // natives.cpp
  void find_natives();
  Value call_native(DefinitionId definition, Values arguments);
  Value call_set_native(Native native, Values arguments);
  Value call_map_native(Native native, Values arguments);
  Value all_events();

  Span at_;
  Value nil_;
  std::deque<Value> results_;
  std::deque<InputError> errors_;
  std::vector<Value> globals_;
  std::vector<Native> natives_;
  std::unordered_map<const Definition*, ClauseTable> clause_tables_;
  std::uint32_t calls_ = 0;
};

// The variables of an expression or a definition, from the values of those that it captures.
template <typename Code>
std::vector<Value> frame_for(const Code& code, Values captured) {
  std::vector<Value> frame(code.frame_size);
  for (std::size_t i = 0; i < code.captured.size(); ++i) frame[code.captured[i]] = captured[i];
  return frame;
}

}  // namespace hanrei::csp
