#pragma once

#include <unordered_map>

#include "notations/csp/evaluation/kinds.hpp"
#include "notations/csp/syntax/tree.hpp"
#include "values/store.hpp"

namespace hanrei::csp {

class Evaluator;

// A set is either listed or described, so that one that is infinite or huge costs nothing until its members are needed.
class Sets {
 public:
  // With their items.
  enum class Form : std::uint8_t {
    range,       // the least and the greatest
    everything,  // of a type that cannot be listed: its name, as a definition
    starting,    // the whole values with a start: the start, and the expression for its symbol's fields
    dotted,      // a product of sets
    tuples,
    subsets,
    sequences,
    maps,  // keys, values
    either,
    both,
    without
  };

  Sets(Evaluator& evaluator, values::Store& store) : evaluator_(evaluator), store_(store) {}

  Value describe(Form form, Values items);
  Value describe(Form form, std::initializer_list<Value> items) { return describe(form, Values(items)); }
  Value range(std::int64_t least, std::int64_t greatest);
  // With a subtype's clause, only those that it allows.
  Value starting(Value start, const Expr* clause = nullptr);
  // Sets that are joined by dots or stand in a tuple mean their product.
  Value from_type(Value sets);
  Value of(std::vector<Value> members);

  Value unite(Values sets);
  Value intersect(Value left, Value right);
  Value subtract(Value left, Value right);
  // The member must be canonical.
  bool contains(Value set, Value member);
  bool is_subset(Value left, Value right);
  std::int64_t count(Value set);
  bool is_empty(Value set);
  // No less than its size, and perhaps infinity.
  double bound(Value set);

  // These throw Unlistable.
  Value listed(Value set);
  Values members(Value set) { return store_.items(listed(set)); }
  // The values of the one field that can follow the start of an event or of a datatype's value.
  Values next_fields(Values start);
  // Visits each whole value that begins with `atoms`.
  void complete(std::vector<Value>& atoms, const std::function<void()>& visit);

 private:
  [[nodiscard]] bool has_form(Value set, Form form) const {
    return set.is(own::described) && static_cast<Form>(store_.tag(set)) == form;
  }
  Value checked(Value set);
  Values factors(Value starting);
  std::size_t width(Value set);
  bool product_contains(Values factors, Values atoms);
  Values next_in(Value set, Values start);
  Values next_in_product(Values factors, Values start);
  void complete_in(Values factors, std::vector<Value>& atoms, const std::function<void()>& visit);
  std::vector<Value> enumerate(Value set);
  std::vector<Value> enumerate_parts(Value set);
  void for_each_combination(Values sets, const std::function<void(Values)>& visit);
  double compute_bound(Value set);
  [[noreturn]] void refuse_to_list(Value set, bool is_infinite);

  Evaluator& evaluator_;
  values::Store& store_;
  std::unordered_map<Value, double> bounds_;
  std::vector<std::optional<Values>> factors_;  // by the id of their expression
};

}  // namespace hanrei::csp
