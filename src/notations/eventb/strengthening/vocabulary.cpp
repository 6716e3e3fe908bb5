#include "notations/eventb/strengthening/vocabulary.hpp"

#include "support/text.hpp"

namespace hanrei::eventb::strengthening {
namespace {

using Kind = Type::Kind;

bool is_scalar(const Type& type) { return type.is(Kind::carrier) || type.is(Kind::integer); }

// Formulas without repeats, up to a limit.
class Shelf {
 public:
  explicit Shelf(std::size_t most = 1500) : most_(most) {}

  void add(const Formula& formula) {
    if (items.size() < most_ && texts_.insert(to_text(formula) + formula->type.text()).second) items.push_back(formula);
  }

  std::vector<Formula> items;

 private:
  std::size_t most_;
  std::set<std::string> texts_;
};

// What the machine's text offers.
struct Harvest {
  explicit Harvest(const Machine& machine) {
    for (const Event& event : machine.events) {
      for (const Labelled& guard : event.guards) gather(guard.formula);
      for (const Action& action : event.actions) gather_action(action.assignment);
    }
    for (const Labelled& invariant : machine.invariants) gather(invariant.formula);
    for (const Labelled& axiom : machine.axioms)
      for_each_node(axiom.formula, [&](const Formula& node) { note_function(*node); });
  }

  void note_function(const Node& node) {
    if (node.op == Op::apply || (node.op == Op::member && is_arrow(node[1]->op) && traits_of(node[1]->op).is_function))
      functions.insert(node[0]->name);
  }

  void gather(const Formula& formula) {
    for_each_node(formula, [&](const Formula& part) {
      const Op op = part->op;
      note_function(*part);
      if (op == Op::identifier) names.insert(part->name);
      if (op == Op::number) literals.add(part);
      if (op == Op::apply || op == Op::image || op == Op::cardinality) terms.add(part);
      if (op >= Op::equal && op <= Op::not_proper_subset && size_of(part) <= 12) atoms.add(part);
    });
  }

  void gather_action(const Assignment& assignment) {
    for (const Formula& value : assignment.values) gather(value);
    if (assignment.kind != Assignment::Kind::becomes_equal) return;
    for (std::size_t i = 0; i < assignment.targets.size(); ++i) {
      const Symbol& target = assignment.targets[i];
      const Formula& value = assignment.values[i];
      if (assignment.is_pointwise) functions.insert(target.name);
      if (!mentions(value, target.name) && size_of(value) <= 8) atoms.add(make(Op::equal, {identifier(target), value}));
    }
  }

  Shelf atoms;
  Shelf terms{200};
  Shelf literals{5};
  std::set<std::string> names;
  std::set<std::string> functions;
  bool has_strict_bounds = false;
};

class Wording {
 public:
  Wording(const concrete::Instance& instance, const Harvest& harvest, std::vector<Symbol> bound)
      : instance_(instance), machine_(instance.machine), harvest_(harvest), bound_(std::move(bound)) {}

  Vocabulary vocabulary() && {
    collect_terms();
    for (const Formula& term : terms_.items) add_atoms_about(term);
    for (const Formula& atom : harvest_.atoms.items) {
      for (const Formula& adapted : adaptations(atom)) add(atoms_, adapted);
    }
    for (std::size_t i = 0; i < terms_.items.size(); ++i) {
      for (std::size_t j = 0; j < terms_.items.size(); ++j) {
        if (i != j) add_atoms_between(terms_.items[i], terms_.items[j], i < j);
      }
    }
    std::vector<Formula> numbers = of_type(Type::integer());
    add_sums(numbers);
    for (const Formula& term : terms_.items) {
      if (!term->type.is(Kind::set) || !varies(term)) continue;
      add_set_patterns(term);
      if (bound_.empty() && term->op == Op::identifier) numbers.push_back(make(Op::cardinality, {term}));
    }
    return {bound_, std::move(atoms_.items), std::move(patterns_.items), std::move(numbers)};
  }

 private:
  [[nodiscard]] bool is_about_bound(const Formula& formula) const {
    return std::ranges::any_of(bound_, [&](const Symbol& symbol) { return mentions(formula, symbol.name); });
  }
  [[nodiscard]] bool varies(const Formula& formula) const {
    return std::ranges::any_of(free_identifiers(formula), [&](const Symbol& symbol) {
      return std::ranges::count(machine_.variables, symbol) > 0 || std::ranges::count(bound_, symbol) > 0;
    });
  }
  void add(Shelf& shelf, const Formula& formula) const {
    if (bound_.empty() ? varies(formula) : is_about_bound(formula)) shelf.add(formula);
  }
  [[nodiscard]] std::vector<Formula> of_type(const Type& type) const {
    std::vector<Formula> found;
    std::ranges::copy_if(terms_.items, std::back_inserter(found),
                         [&](const Formula& term) { return term->type == type; });
    return found;
  }

  // With bound identifiers in the place of its parameters.
  [[nodiscard]] std::vector<Formula> adaptations(const Formula& formula) const {
    std::vector<Symbol> foreign = free_identifiers(formula);
    std::erase_if(foreign, [&](const Symbol& symbol) {
      return std::ranges::count(machine_.variables, symbol) > 0 || std::ranges::count(machine_.constants, symbol) > 0;
    });
    if (foreign.empty()) return {formula};
    std::vector<Formula> adapted;
    for (std::size_t turn = 0; turn < bound_.size() && foreign.size() <= bound_.size(); ++turn) {
      Substitution renaming;
      for (std::size_t i = 0; i < foreign.size(); ++i) {
        const Symbol& symbol = bound_[(i + turn) % bound_.size()];
        if (symbol.type == foreign[i].type) renaming[foreign[i].name] = identifier(symbol);
      }
      if (renaming.size() == foreign.size()) adapted.push_back(substitute(formula, renaming));
    }
    return adapted;
  }

  void collect_terms() {
    std::vector<Symbol> symbols = machine_.variables;
    std::ranges::copy_if(machine_.constants, std::back_inserter(symbols), [&](const Symbol& constant) {
      return harvest_.names.contains(constant.name) && !instance_.carriers.pinned.contains(constant.name);
    });
    for (const Symbol& x : bound_) terms_.add(identifier(x));
    for (const Symbol& symbol : symbols) {
      for (const Symbol& x : bound_) {
        if (harvest_.functions.contains(symbol.name) && symbol.type.is_relation() &&
            symbol.type.element().left() == x.type)
          terms_.add(make(Op::apply, {identifier(symbol), identifier(x)}));
      }
    }
    for (const Symbol& symbol : symbols) terms_.add(identifier(symbol));
    for (const Symbol& symbol : symbols) {
      if (!symbol.type.is_relation()) continue;
      terms_.add(make(Op::domain, {identifier(symbol)}));
      terms_.add(make(Op::range, {identifier(symbol)}));
    }
    for (const Formula& term : harvest_.terms.items) {
      for (const Formula& adapted : adaptations(term)) {
        if (size_of(adapted) <= 6) terms_.add(adapted);
      }
    }
  }

  void add_atoms_about(const Formula& term) {
    const Type& type = term->type;
    if (type.is(Kind::boolean)) add(atoms_, make(Op::equal, {term, make(Op::true_value)}));
    if (type.is(Kind::set)) add(atoms_, make(Op::equal, {term, make_atom(Op::empty_set, type)}));
    if (type.is(Kind::carrier)) {
      for (const std::string& name : instance_.carriers.elements.at(type.name())) {
        if (instance_.carriers.pinned.contains(name)) add(atoms_, make(Op::equal, {term, identifier({name, type})}));
      }
    }
    if (!type.is(Kind::integer)) return;
    add(atoms_, make(Op::equal, {term, number(0)}));
    add(atoms_, make(Op::greater, {term, number(0)}));
    add(atoms_, make(Op::greater_equal, {term, number(0)}));
    for (const Formula& literal : harvest_.literals.items) {
      add(atoms_, make(Op::equal, {term, literal}));
      add(atoms_, make(Op::less_equal, {term, literal}));
      if (harvest_.has_strict_bounds && literal->name != "0" && literal->name != "1")
        add(atoms_, make(Op::less, {term, literal}));
    }
  }

  void add_atoms_between(const Formula& a, const Formula& b, bool is_first_way) {
    const Type& type = a->type;
    if (b->type.is(Kind::set) && b->type.element() == type) add(atoms_, make(Op::member, {a, b}));
    if (bound_.size() == 2 && same(a, identifier(bound_[0])) && b->type == Type::relation(type, bound_[1].type))
      add(atoms_, make(Op::member, {make(Op::maplet, {a, identifier(bound_[1])}), b}));
    if (type != b->type) return;
    if (is_first_way) add(type.is(Kind::boolean) || type.is(Kind::set) ? patterns_ : atoms_, make(Op::equal, {a, b}));
    if (type.is(Kind::integer)) {
      add(atoms_, make(Op::less_equal, {a, b}));
      const Formula next = make(Op::add, {b, number(1)});
      add(patterns_, make(Op::less_equal, {a, next}));
      add(patterns_, make(Op::equal, {a, next}));
    } else if (type.is(Kind::set)) {
      add(patterns_, make(Op::subset, {a, b}));
      if (is_first_way)
        add(patterns_, make(Op::equal, {make(Op::set_intersection, {a, b}), make_atom(Op::empty_set, type)}));
    }
  }

  void add_sums(const std::vector<Formula>& numbers) {
    const std::size_t count = std::min<std::size_t>(numbers.size(), 9);
    for (std::size_t i = 0; i < count; ++i) {
      for (std::size_t j = i + 1; j < count; ++j) {
        const Formula sum = make(Op::add, {numbers[i], numbers[j]});
        add(patterns_, make(Op::less_equal, {sum, number(1)}));
        for (std::size_t k = 0; k < count; ++k) {
          if (k == i || k == j) continue;
          add(patterns_, make(Op::less_equal, {sum, numbers[k]}));
          add(patterns_, make(Op::less_equal, {numbers[k], sum}));
        }
      }
    }
  }

  void add_set_patterns(const Formula& set) {
    std::vector<Formula> peers = of_type(set->type);
    peers.resize(std::min<std::size_t>(peers.size(), 8));
    for (std::size_t i = 0; i < peers.size(); ++i) {
      for (std::size_t j = i + 1; j < peers.size(); ++j) {
        if (same(peers[i], set) || same(peers[j], set)) continue;
        add(patterns_, make(Op::partition, {set, peers[i], peers[j]}));
        add(patterns_, make(Op::subset, {set, make(Op::set_union, {peers[i], peers[j]})}));
      }
      if (!same(peers[i], set))
        add(patterns_, make(Op::equal, {make(Op::set_union, {set, peers[i]}), whole_set(set->type.element())}));
    }
    if (set->op == Op::identifier && set->type.is_relation()) add_arrows(set);
  }

  void add_arrows(const Formula& relation) {
    const auto sides = [&](const Type& type) {
      std::vector<Formula> sets = of_type(Type::set_of(type));
      std::erase_if(sets, [&](const Formula& set) { return mentions(set, relation->name); });
      sets.resize(std::min<std::size_t>(sets.size(), 6));
      if (type.is(Kind::integer)) sets.push_back(make(Op::naturals));
      sets.push_back(whole_set(type));
      return sets;
    };
    for (const Formula& from : sides(relation->type.element().left())) {
      for (const Formula& to : sides(relation->type.element().right())) {
        for (const Op arrow :
             {Op::total_injections, Op::total_functions, Op::partial_injections, Op::partial_functions, Op::relations})
          add(patterns_, make(Op::member, {relation, make(arrow, {from, to})}));
      }
    }
  }

  const concrete::Instance& instance_;
  const Machine& machine_;
  const Harvest& harvest_;
  std::vector<Symbol> bound_;
  Shelf terms_{120};
  Shelf atoms_{900};
  Shelf patterns_{3000};
};

// The types that an invariant might range over: what the set variables hold.
std::vector<std::vector<Type>> bindings_of(const Machine& machine) {
  constexpr std::size_t most_bindings = 14;
  std::vector<std::vector<Type>> bindings{{}};
  const auto add = [&](const std::vector<Type>& types) {
    if (bindings.size() < most_bindings && std::ranges::all_of(types, is_scalar) &&
        std::ranges::count(bindings, types) == 0)
      bindings.push_back(types);
  };
  for (const bool in_pairs : {false, true}) {
    for (const Symbol& variable : machine.variables) {
      if (!variable.type.is(Kind::set)) continue;
      const Type& member = variable.type.element();
      const Type& first = member.is(Kind::pair) ? member.left() : member;
      add(in_pairs ? std::vector{first, first} : std::vector{first});
      if (in_pairs && member.is(Kind::pair) && member.right().is(Kind::carrier)) add({first, member.right()});
    }
  }
  return bindings;
}

// After its set, as `b` for a BOOK.
std::string name_for(const Type& type, const Scope& scope) {
  const bool has_initial = type.is(Kind::carrier) && is_ascii_letter(type.name().front());
  const std::string initial = has_initial ? lower_ascii(type.name().substr(0, 1)) : type.is(Kind::integer) ? "i" : "x";
  std::string name = initial;
  for (int number = 2; scope.contains(name); ++number) name = initial + std::to_string(number);
  return name;
}

}  // namespace

std::vector<Vocabulary> vocabularies_of(const concrete::Instance& instance, bool is_for_source) {
  Harvest harvest(instance.machine);
  harvest.has_strict_bounds = is_for_source;
  std::vector<Vocabulary> vocabularies;
  for (const std::vector<Type>& types : bindings_of(instance.machine)) {
    Scope scope = instance.machine.scope();
    for (const Symbol& variable : instance.machine.disappeared) scope.emplace(variable.name, variable.type);
    std::vector<Symbol> bound;
    bound.reserve(types.size());
    for (const Type& type : types) scope.emplace(bound.emplace_back(Symbol{name_for(type, scope), type}).name, type);
    vocabularies.push_back(Wording(instance, harvest, std::move(bound)).vocabulary());
  }
  return vocabularies;
}

}  // namespace hanrei::eventb::strengthening
