#pragma once

#include <random>

#include "harness/command.hpp"
#include "notations/eventb/formulas/operators.hpp"
#include "notations/eventb/project/machine.hpp"

namespace hanrei::testing {

inline eventb::Scope specimen_scope() {
  using eventb::Type;
  const Type element = Type::carrier("S");
  const Type set = Type::set_of(element);
  const Type relation = Type::relation(element, element);
  return {{"S", set},
          {"a", element},
          {"b", element},
          {"m", Type::integer()},
          {"n", Type::integer()},
          {"A", set},
          {"B", set},
          {"C", set},
          {"N", Type::set_of(Type::integer())},
          {"K", Type::set_of(set)},
          {"f", relation},
          {"r", relation}};
}

inline eventb::Formula specimen(const std::string& text) { return eventb::read_formula(text, specimen_scope()); }

inline Answer on_eventb(const std::string& command, std::string_view text, Arguments options = {}) {
  const Scratch folder;
  options.insert(options.begin(), {command, folder.write("model.eventb", text)});
  return ask(options);
}

// Predicates over specimen_scope(), built by trying any operator on what is built already.
class RandomPredicates {
 public:
  explicit RandomPredicates(unsigned seed) : random_(seed) {
    for (const char* text :
         {"a", "b", "m", "n", "A", "B", "N", "K", "f", "r", "S", "1", "2", "TRUE", "BOOL", "S ◁ id", "a = b"})
      pool_.push_back(specimen(text));
  }

  eventb::Formula next() {
    const std::size_t least = 6;
    while (true) {
      const eventb::Formula formula = grown();
      if (!formula || size_of(formula) > 3 * least || formula->type.text().size() > 24) continue;
      pool_.push_back(formula);
      if (is_predicate(formula->op) && size_of(formula) >= least) return formula;
    }
  }

 private:
  eventb::Formula grown() {
    using eventb::Op;
    const eventb::Operator& row = eventb::operators()[random_() % eventb::operators().size()];
    if (row.signature.front() == '>') return nullptr;
    const bool is_binder = row.op >= Op::comprehension || row.level == eventb::Level::quantifier;
    const bool is_unary = (row.op >= Op::bool_of && row.op <= Op::converse) || row.op == Op::negation ||
                          row.op == Op::finite || row.level == eventb::Level::quantifier;
    for (int attempt = 0; attempt < 30; ++attempt) {
      eventb::Node node{row.op};
      while (node.operands.size() < (is_unary ? 1U : 2U)) {
        const eventb::Formula& operand = pool_[random_() % pool_.size()];
        if (is_predicate(operand->op) == (operand_pattern(row.op, node.operands.size()) == "."))
          node.operands.push_back(operand);
      }
      if (is_binder && free_identifiers(node[0]).empty()) continue;
      if (is_binder) node.bound = {free_identifiers(node[0]).front()};
      if (row.op == Op::lambda) node.operands[1] = make(Op::maplet, {identifier(node.bound[0]), node[1]});
      try {
        eventb::Scope scope = specimen_scope();
        return infer_types(std::make_shared<eventb::Node>(std::move(node)), scope);
      } catch (const eventb::FormulaError&) {
        continue;
      }
    }
    return nullptr;
  }

  std::mt19937 random_;
  std::vector<eventb::Formula> pool_;
};

}  // namespace hanrei::testing
