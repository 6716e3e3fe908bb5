#include "notations/eventb/formulas/typing.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>
#include <utility>

#include "notations/eventb/formulas/operators.hpp"
#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

using TypeTerm = int;
constexpr TypeTerm no_term = -1;

// Types with unknowns, and their unification.
class TypeTerms {
 public:
  TypeTerm add(Type::Kind kind = Type::Kind::none, TypeTerm left = no_term, TypeTerm right = no_term,
               std::string name = {}) {
    cells_.push_back({kind, left, right, std::move(name)});
    return static_cast<TypeTerm>(cells_.size() - 1);
  }

  TypeTerm of(const Type& type) {
    const std::size_t before = cells_.size();
    const TypeTerm term = spelled_out(type);
    cells_[term].given = type;
    cells_[term].parts = static_cast<int>(cells_.size() - before);
    return term;
  }

  TypeTerm of(std::string_view& pattern, std::array<TypeTerm, 4>& variables) {
    const char letter = pattern.front();
    pattern.remove_prefix(1);
    if (letter == 'Z') return add(Type::Kind::integer);
    if (letter == 'B') return add(Type::Kind::boolean);
    if (letter >= 'a') {
      TypeTerm& variable = variables[letter - 'a'];
      if (variable == no_term) variable = add();
      return variable;
    }
    const TypeTerm first = of(pattern, variables);
    if (letter == 'P') return add(Type::Kind::set, first);
    const TypeTerm pair = add(Type::Kind::pair, first, of(pattern, variables));
    return letter == 'R' ? add(Type::Kind::set, pair) : pair;
  }

  bool unify(TypeTerm a, TypeTerm b) {
    steps_ = 0;
    return merge(a, b);
  }

  // Unknowns become `none`.
  Type resolve(TypeTerm term) {
    steps_ = 0;
    return build(term);
  }

 private:
  struct Cell {
    Type::Kind kind;
    TypeTerm left;  // of an unknown: what it has become
    TypeTerm right;
    std::string name;
    Type given;  // if it was made from a type, which is then shared and not built again
    int parts = 0;
  };

  TypeTerm spelled_out(const Type& type) {
    switch (type.kind()) {
      case Type::Kind::carrier: return add(type.kind(), no_term, no_term, type.name());
      case Type::Kind::set: return add(type.kind(), of(type.element()));
      case Type::Kind::pair: return add(type.kind(), of(type.left()), of(type.right()));
      default: return add(type.kind());
    }
  }

  TypeTerm root(TypeTerm term) {
    constexpr int most_steps = 4000;
    if (++steps_ > most_steps) throw FormulaError{0, "a type has more parts than the limit of about 1,000"};
    TypeTerm found = term;
    while (cells_[found].kind == Type::Kind::none && cells_[found].left != no_term) found = cells_[found].left;
    while (term != found) term = std::exchange(cells_[term].left, found);
    return found;
  }

  bool occurs(TypeTerm unknown, TypeTerm term) {
    if (term == no_term) return false;
    term = root(term);
    return term == unknown || occurs(unknown, cells_[term].left) || occurs(unknown, cells_[term].right);
  }

  bool merge(TypeTerm a, TypeTerm b) {
    if (a == b) return true;
    a = root(a);
    b = root(b);
    if (a == b) return true;
    if (cells_[b].kind == Type::Kind::none) std::swap(a, b);
    if (cells_[a].kind == Type::Kind::none) {
      if (occurs(a, b)) return false;
      cells_[a].left = b;
      return true;
    }
    return cells_[a].kind == cells_[b].kind && cells_[a].name == cells_[b].name &&
           merge(cells_[a].left, cells_[b].left) && merge(cells_[a].right, cells_[b].right);
  }

  Type build(TypeTerm term) {
    const Cell& cell = cells_[root(term)];
    if (!cell.given.is(Type::Kind::none)) {
      steps_ += cell.parts - 1;
      return cell.given;
    }
    switch (cell.kind) {
      case Type::Kind::integer: return Type::integer();
      case Type::Kind::boolean: return Type::boolean();
      case Type::Kind::carrier: return Type::carrier(cell.name);
      case Type::Kind::set: return Type::set_of(build(cell.left));
      case Type::Kind::pair: return Type::pair_of(build(cell.left), build(cell.right));
      default: return {};
    }
  }

  std::vector<Cell> cells_;
  int steps_ = 0;
};

bool is_known(const Type& type) {
  if (type.is(Type::Kind::set)) return is_known(type.element());
  if (type.is(Type::Kind::pair)) return is_known(type.left()) && is_known(type.right());
  return !type.is(Type::Kind::none);
}

// One walk gathers the equations, and a second in the same order builds the typed tree.
class TypeInference {
 public:
  explicit TypeInference(const Scope& scope) : scope_(scope) {}

  void constrain(const Formula& formula, const Type& expected) {
    const TypeTerm found = visit(formula);
    if (!expected.is(Type::Kind::none)) require(formula, found, terms_.of(expected));
  }

  Formula typed(const Formula& formula) {
    const Visit visited = visits_[next_++];
    Node node = *formula;
    if (visited.is_carrier) node.op = Op::carrier;
    for (std::size_t i = 0; i < node.bound.size(); ++i)
      node.bound[i].type = known(visited.first_bound + static_cast<int>(i), node.bound[i].name, node.offset);
    for (Formula& operand : node.operands) operand = typed(operand);
    if (visited.term != no_term) {
      node.type =
          node.operands.empty() ? known(visited.term, to_text(formula), node.offset) : terms_.resolve(visited.term);
    }
    return std::make_shared<Node>(std::move(node));
  }

  void enter_types(Scope& scope) {
    for (const auto& [name, term] : free_) scope[name] = terms_.resolve(term);
  }

 private:
  struct Visit {
    TypeTerm term = no_term;
    TypeTerm first_bound = no_term;
    bool is_carrier = false;
  };

  Type known(TypeTerm term, const std::string& text, std::uint32_t offset) {
    Type type = terms_.resolve(term);
    if (is_known(type)) return type;
    throw FormulaError{offset, fmt::format("the type of {} cannot be inferred", quoted_text(text)),
                       "say first which set it is in"};
  }

  void require(const Formula& formula, TypeTerm found, TypeTerm wanted) {
    if (terms_.unify(found, wanted)) return;
    throw FormulaError{formula->offset,
                       fmt::format("{} has the type {}, where {} is needed", quoted_text(to_text(formula)),
                                   terms_.resolve(found).text(), terms_.resolve(wanted).text())};
  }

  [[nodiscard]] bool is_carrier(const std::string& name) const {
    const auto found = scope_.find(name);
    return found != scope_.end() && found->second == Type::set_of(Type::carrier(name));
  }

  TypeTerm annotated(const Type& type, std::uint32_t offset) {
    if (!type.is(Type::Kind::none)) {
      for_each_node(whole_set(type), [&](const Formula& part) {
        if (part->op == Op::carrier && !is_carrier(part->name))
          throw FormulaError{offset, quoted_text(part->name) + " is not a carrier set, so it names no type"};
      });
    }
    return terms_.of(type);
  }

  TypeTerm look_up(const Node& node, Visit& visited) {
    for (const auto& [name, term] : std::views::reverse(bound_)) {
      if (name == node.name) return term;
    }
    const auto declared = scope_.find(node.name);
    if (declared == scope_.end()) {
      const auto keys = std::views::keys(scope_);
      const auto miss = near_miss(node.name, std::vector<std::string>(keys.begin(), keys.end()));
      std::string way_out = miss ? fmt::format("did you mean '{}'?", *miss) : "declare it";
      if (!miss && &node == applied_)
        way_out += "; if it is an operator of the Theory plug-in, those are not supported";
      throw FormulaError{node.offset, quoted_text(node.name) + " is not declared here", way_out};
    }
    visited.is_carrier = is_carrier(node.name);
    const auto [entry, is_new] = free_.try_emplace(node.name, no_term);
    if (is_new) entry->second = terms_.of(declared->second);
    return entry->second;
  }

  TypeTerm visit(const Formula& formula) {
    const Node& node = *formula;
    const std::size_t position = visits_.size();
    visits_.emplace_back();
    Visit visited;
    for (const Symbol& symbol : node.bound) bound_.emplace_back(symbol.name, terms_.add());
    for (std::size_t i = 0; i < node.bound.size(); ++i) {
      const TypeTerm term = bound_[bound_.size() - node.bound.size() + i].second;
      if (i == 0) visited.first_bound = term;
      terms_.unify(term, annotated(node.bound[i].type, node.offset));
    }
    if (node.op == Op::apply) applied_ = node[0].get();
    std::array<TypeTerm, 4> variables{no_term, no_term, no_term, no_term};
    for (std::size_t i = 0; i < node.operands.size(); ++i) {
      const TypeTerm found = visit(node[i]);
      std::string_view pattern = operand_pattern(node.op, i);
      if (found != no_term) require(node[i], found, terms_.of(pattern, variables));
    }
    bound_.resize(bound_.size() - node.bound.size());
    if (!is_predicate(node.op)) {
      std::string_view pattern = result_pattern(node.op);
      visited.term = node.op == Op::identifier ? look_up(node, visited) : terms_.of(pattern, variables);
      if (!node.type.is(Type::Kind::none)) require(formula, visited.term, annotated(node.type, node.offset));
    }
    visits_[position] = visited;
    return visited.term;
  }

  const Scope& scope_;
  TypeTerms terms_;
  std::map<std::string, TypeTerm> free_;
  std::vector<std::pair<std::string_view, TypeTerm>> bound_;
  std::vector<Visit> visits_;
  std::size_t next_ = 0;
  const Node* applied_ = nullptr;
};

}  // namespace

Formula infer_types(const Formula& formula, Scope& scope, const Type& expected) {
  TypeInference inference(scope);
  inference.constrain(formula, expected);
  Formula typed = inference.typed(formula);
  inference.enter_types(scope);
  return typed;
}

Assignment infer_types(const Assignment& assignment, Scope& scope) {
  Assignment typed = assignment;
  for (Symbol& target : typed.targets) {
    Node node{Op::identifier, {}, target.name};
    target.type = infer_types(std::make_shared<Node>(std::move(node)), scope)->type;
  }
  if (typed.kind == Assignment::Kind::becomes_such_that) {
    Scope inner = scope;
    for (const Symbol& target : typed.targets) inner[primed(target).name] = target.type;
    typed.values[0] = infer_types(typed.values[0], inner);
    return typed;
  }
  for (std::size_t i = 0; i < typed.values.size(); ++i) {
    const Type& type = typed.targets[i].type;
    const bool is_choice = typed.kind == Assignment::Kind::becomes_member;
    typed.values[i] = infer_types(typed.values[i], scope, is_choice ? Type::set_of(type) : type);
  }
  return typed;
}

}  // namespace hanrei::eventb
