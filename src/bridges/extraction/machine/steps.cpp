#include <algorithm>
#include <ranges>

#include "bridges/extraction/machine/runs.hpp"

// From the end of a path to guards and actions.
namespace hanrei::extraction {
namespace {

// Whether the symbol occurs only as this atom, and only where making that true keeps the predicate true.
bool occurs_only_as(const Formula& predicate, const std::string& name, const Formula& atom) {
  if (!mentions(predicate, name) || same(predicate, atom)) return true;
  const eventb::Node& node = *predicate;
  if (node.op == Op::implication) return !mentions(node[0], name) && occurs_only_as(node[1], name, atom);
  return (node.op == Op::conjunction || node.op == Op::disjunction || node.op == Op::for_all) &&
         std::ranges::all_of(node.operands, [&](const Formula& part) { return occurs_only_as(part, name, atom); });
}

bool is_in_pattern(const Formula& pattern, const std::string& name) {
  return pattern->op == Op::maplet
             ? is_in_pattern(pattern->operands[0], name) || is_in_pattern(pattern->operands[1], name)
             : pattern->op == Op::identifier && pattern->name == name;
}

class StepMaker {
 public:
  StepMaker(const Executor& executor, const State& state, bool initialises)
      : executor_(executor), initialises_(initialises) {
    step_.notes = state.notes;
    for (std::size_t i = 0; i < state.conditions.size(); ++i)
      step_.guards.push_back({state.conditions[i], state.decided_at[i]});
    for (std::size_t i = 0; i < state.variables.size(); ++i) {
      if (initialises || !same(state.variables[i], executor.schema.identifiers[i]))
        step_.values[i] = state.variables[i];
    }
  }

  std::optional<Step> make() {
    settle_nulls();
    drop_lost();
    define_all();
    if (initialises_) {
      for (const auto& [variable, value] : std::exchange(step_.values, {}))
        step_.guards.push_back(
            {build(Op::equal, {identifier(primed(symbol_of(executor_.schema.identifiers[variable]))), value})});
    }
    tidy();
    while (eliminate_one()) tidy();
    if (std::ranges::any_of(step_.guards, [](const Step::Guard& guard) { return guard.formula->op == Op::falsity; }))
      return std::nullopt;
    drop_unconnected();
    std::erase_if(step_.values,
                  [&](const auto& entry) { return same(entry.second, executor_.schema.identifiers[entry.first]); });
    return std::move(step_);
  }

 private:
  [[nodiscard]] const Unknown& about(const Symbol& symbol) const { return *executor_.unknowns.find(symbol.name); }

  [[nodiscard]] Formulas values() const {
    const auto all = std::views::values(step_.values);
    return {all.begin(), all.end()};
  }

  void replace(const std::string& name, const Formula& value) {
    const eventb::Substitution one{{name, value}};
    for (Step::Guard& guard : step_.guards) guard.formula = rewritten(guard.formula, one);
    for (auto& [variable, formula] : step_.values) formula = rewritten(formula, one);
    settled_[name] = value;
  }

  void tidy() {
    const Formulas tidied = executor_.schema.reasoner.tidied(step_.formulas());
    std::vector<Step::Guard> guards;
    for (std::size_t i = 0; i < tidied.size(); ++i) {
      for (const Formula& part : conjuncts_of(tidied[i]))
        guards.push_back({part, step_.guards[i].site, step_.guards[i].defines});
    }
    step_.guards = std::move(guards);
  }

  // Most references are plainly null or not, and then need no set to say which.
  void settle_nulls() {
    for (const Symbol& symbol : unknowns_in(step_.formulas())) {
      const Unknown& presence = about(symbol);
      if (!presence.content) continue;
      const Formula is_null = is_empty(presence.identifier);
      const Formulas guards = conjuncts(all_of(step_.formulas()));
      const auto mentions_it = [&](const Formula& formula) { return mentions(formula, symbol.name); };
      const bool is_free = std::ranges::none_of(values(), mentions_it) &&
                           (!is_unknown(presence.content) ||
                            std::ranges::none_of(about(symbol_of(presence.content)).definition, mentions_it));
      if (contains_formula(guards, opposite(is_null)) ||
          (is_free && occurs_only_as(all_of(guards), symbol.name, opposite(is_null)))) {
        replace(symbol.name, singleton(presence.content));
      } else if (contains_formula(guards, is_null) ||
                 (is_free && occurs_only_as(all_of(guards), symbol.name, is_null))) {
        replace(symbol.name, no_members(symbol.type.element()));
      }
    }
    tidy();
  }

  [[nodiscard]] Formulas definition_of(const Symbol& symbol) const {
    Formulas facts = about(symbol).definition;
    for (Formula& fact : facts) fact = rewritten(fact, settled_);
    return facts;
  }

  // A condition on what is not understood may go either way. It stays if an action or a membership depends on that.
  void drop_lost() {
    Formulas needing = values();
    for_each_node(all_of(step_.formulas()), [&](const Formula& part) {
      if (part->op == Op::member) needing.push_back(part);
    });
    std::set<std::string> needed;
    while (!needing.empty()) {
      const Formula next = needing.back();
      needing.pop_back();
      for (const Symbol& symbol : unknowns_in({next})) {
        if (needed.insert(symbol.name).second) std::ranges::copy(definition_of(symbol), std::back_inserter(needing));
      }
    }
    Formulas all = step_.formulas();
    std::ranges::copy(values(), std::back_inserter(all));
    for (const Symbol& symbol : unknowns_in(all)) {
      if (about(symbol).source.role == Source::Role::lost) step_.notes.insert(about(symbol).source.note);
    }
    for (Step::Guard& guard : step_.guards) {
      guard.formula = without(guard.formula, [&](const Symbol& symbol) {
        return symbol.name.starts_with('#') && about(symbol).source.role == Source::Role::lost &&
               !needed.contains(symbol.name);
      });
    }
  }

  void define(const Formula& formula, const Site& site, std::vector<Step::Guard>& guards) {
    for (const Symbol& symbol : unknowns_in({formula})) {
      if (!defined_.insert(symbol.name).second) continue;
      for (const Formula& fact : definition_of(symbol)) {
        define(fact, site, guards);
        guards.push_back({fact, site, symbol.name});
      }
    }
  }

  void define_all() {
    std::vector<Step::Guard> guards;
    for (const Step::Guard& guard : step_.guards) {
      define(guard.formula, guard.site, guards);
      guards.push_back(guard);
    }
    for (const Formula& value : values()) define(value, {}, guards);
    step_.guards = std::move(guards);
  }

  // An unknown that equals something else is replaced by that. An event keeps its arguments, for the reader.
  bool eliminate_one() {
    for (std::size_t i = 0; i < step_.guards.size(); ++i) {
      const Formula guard = step_.guards[i].formula;
      for (std::size_t side = 0; guard->op == Op::equal && side < 2; ++side) {
        const Formula& unknown = guard->operands[side];
        const Formula& value = guard->operands[1 - side];
        if (!is_unknown(unknown) || mentions(value, unknown->name)) continue;
        if (!initialises_ && about(symbol_of(unknown)).source.role == Source::Role::argument) continue;
        const bool is_total = !has_operator(value, Op::apply) && !has_operator(value, Op::divide);
        if (!is_total && std::any_of(step_.guards.begin(), step_.guards.begin() + i,
                                     [&](const Step::Guard& other) { return mentions(other.formula, unknown->name); }))
          continue;
        replace(unknown->name, value);
        return true;
      }
    }
    return false;
  }

  // A condition on arguments that the state neither sees nor gets can always be met.
  void drop_unconnected() {
    Formulas all = values();
    const std::size_t first_guard = all.size();
    std::ranges::copy(step_.formulas(), std::back_inserter(all));
    const std::vector<std::size_t> groups =
        linked_groups(all, [](const Symbol& symbol) { return symbol.name.starts_with('#'); });
    std::set<std::size_t> kept;
    for (std::size_t i = 0; i < all.size(); ++i) {
      if (i < first_guard ||
          mentions_any(
              all[i], [](const Symbol& one) { return !one.name.starts_with('#') && !one.name.starts_with('@'); }))
        kept.insert(groups[i]);
    }
    std::vector<Step::Guard> guards;
    for (std::size_t i = first_guard; i < all.size(); ++i) {
      if (kept.contains(groups[i])) guards.push_back(step_.guards[i - first_guard]);
    }
    step_.guards = std::move(guards);
  }

  const Executor& executor_;
  bool initialises_;
  Step step_;
  eventb::Substitution settled_;
  std::set<std::string> defined_;
};

}  // namespace

Formulas Step::formulas() const {
  Formulas all(guards.size());
  std::ranges::transform(guards, all.begin(), &Guard::formula);
  return all;
}

std::vector<Symbol> unknowns_in(const Formulas& formulas) {
  std::vector<Symbol> found;
  for (const Formula& formula : formulas) {
    for (const Symbol& symbol : free_identifiers(formula)) {
      if (symbol.name.starts_with('#') && std::ranges::count(found, symbol.name, &Symbol::name) == 0)
        found.push_back(symbol);
    }
  }
  return found;
}

Formulas with_types(const std::vector<Symbol>& symbols, const Formulas& conjuncts) {
  Formulas all;
  for (const Symbol& symbol : symbols) {
    const auto first = std::ranges::find_if(conjuncts, [&](const Formula& one) { return mentions(one, symbol.name); });
    const bool is_typed =
        first != conjuncts.end() &&
        ((*first)->op == Op::member || (*first)->op == Op::subset || (*first)->op == Op::not_member) &&
        is_in_pattern((*first)->operands[0], symbol.name) && !mentions((*first)->operands[1], symbol.name);
    if (!is_typed) all.push_back(make(Op::member, {identifier(symbol), whole_set(symbol.type)}));
  }
  std::ranges::copy(conjuncts, std::back_inserter(all));
  return all;
}

std::optional<Step> step_of(const Executor& executor, const State& state, bool initialises) {
  return StepMaker(executor, state, initialises).make();
}

}  // namespace hanrei::extraction
