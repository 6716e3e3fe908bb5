#include "notations/eventb/evaluation/counter_state.hpp"

#include "notations/eventb/evaluation/carriers.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::eventb {
namespace concrete {
namespace {

void add_carriers(const Type& type, std::set<std::string>& sets) {
  if (type.is(Type::Kind::carrier)) sets.insert(type.name());
  if (type.is(Type::Kind::set)) add_carriers(type.element(), sets);
  if (type.is(Type::Kind::pair)) {
    add_carriers(type.left(), sets);
    add_carriers(type.right(), sets);
  }
}

std::vector<std::string> carriers_in(std::span<const Formula> formulas) {
  std::set<std::string> sets;
  for (const Formula& formula : formulas) {
    for_each_node(formula, [&](const Formula& node) {
      add_carriers(node->type, sets);
      for (const Symbol& symbol : node->bound) add_carriers(symbol.type, sets);
    });
  }
  return {sets.begin(), sets.end()};
}

// What a counter-state must meet, with the goal's part first.
struct Refutation {
  explicit Refutation(const Sequent& sequent) {
    conditions.push_back(make(Op::negation, {sequent.goal}));
    conditions.insert(conditions.end(), sequent.hypotheses.begin(), sequent.hypotheses.end());
    std::set<std::string> seen;
    const auto meet = [&](const Formula& condition) {
      for (const Symbol& symbol : free_identifiers(condition)) {
        if (seen.insert(symbol.name).second) symbols.push_back(symbol);
      }
    };
    // The guards come last among the hypotheses, and rule out the most.
    meet(conditions.front());
    std::ranges::for_each(conditions.rbegin(), conditions.rend(), meet);
  }

  std::vector<Formula> conditions;
  std::vector<Symbol> symbols;
};

// The search in one choice of carrier sets.
class SmallScope {
 public:
  SmallScope(const Refutation& refutation, const Carriers& carriers, const Substitution& values, Window window,
             const Budget& budget)
      : refutation_(refutation),
        universe_(carriers.elements, window, budget),
        frame_(budget, 256),
        carriers_(carriers) {
    for (const Symbol& symbol : refutation.symbols) {
      if (const auto value = values.find(symbol.name); value != values.end() && value->second->type == symbol.type)
        adopt(symbol.name, value->second);
    }
    for (const auto& [name, value] : carriers.pinned) {
      if (!compiler_.knows(name)) compiler_.fix(name, value);
    }
    define_described_sets(compiler_, refutation.symbols, refutation.conditions);
    std::vector<Symbol> unknowns;
    for (const Symbol& symbol : refutation.symbols) {
      if (compiler_.knows(symbol.name)) continue;
      unknowns.push_back(symbol);
      compiler_.declare(symbol);
    }
    search_ = compiler_.compile_search(unknowns, refutation.conditions,
                                       {.is_lenient = true, .wants_one = true, .is_sampled = true});
    is_settled_ = unknowns.empty();
  }

  // Each attempt makes other random choices.
  std::optional<CounterState> attempt(Word steps) {
    frame_.start(is_settled_ ? Word{1} << 24U : steps);
    const bool is_stopped = !search_(frame_, [] { return false; });
    if (is_stopped && !frame_.is_troubled()) return confirmed();
    is_settled_ |= !is_stopped && frame_.gap == Gap::none;
    return std::nullopt;
  }
  [[nodiscard]] bool is_settled() const { return is_settled_; }

 private:
  void adopt(const std::string& name, const Formula& value) {
    if (!free_identifiers(value).empty()) return;
    if (const Code code = compiler_.compile(value); code.is_constant()) {
      compiler_.fix(name, code.immediate);
    } else {
      compiler_.define(name, value);
    }
  }

  // By plain evaluation, which shares nothing with the order that the search chose.
  std::optional<CounterState> confirmed() {
    frame_.start();
    for (const Formula& condition : refutation_.conditions) {
      if (!compiler_.compile(condition).holds(frame_) || frame_.is_troubled()) return std::nullopt;
    }
    CounterState state;
    for (const auto& [set, names] : carriers_.elements) {
      const Formula all = whole_set(Type::carrier(set));
      state.values.emplace_back(set, compiler_.sort_of(all->type).text(compiler_.compile(all)(frame_)));
    }
    std::vector<Symbol> symbols = refutation_.symbols;
    std::ranges::sort(symbols, {}, &Symbol::name);
    for (const Symbol& symbol : symbols) {
      const Formula meaning = compiler_.expanded(identifier(symbol));
      std::string text = meaning->op == Op::identifier
                             ? compiler_.sort_of(symbol.type).text(compiler_.compile(meaning)(frame_))
                             : to_text(meaning);
      if (text != symbol.name) state.values.emplace_back(symbol.name, std::move(text));
    }
    return state;
  }

  const Refutation& refutation_;
  Universe universe_;
  Compiler compiler_{universe_};
  Frame frame_;
  Carriers carriers_;
  Search search_;
  bool is_settled_ = false;
};

// A guess numbers the elements in its own way. The identifiers that it shows to differ lend them their names.
Carriers as_guessed(Carriers carriers, const Substitution& values) {
  for (auto& [set, names] : carriers.elements) {
    std::vector<std::string> guessed(names.size());
    for (std::size_t i = 0; i < names.size(); ++i) {
      guessed[i] = set + std::to_string(i + 1);
      for (const auto& [name, value] : values) {
        if (value->op == Op::element && value->name == std::to_string(i + 1) && std::ranges::count(names, name) > 0)
          guessed[i] = name;
      }
    }
    names = std::move(guessed);
  }
  carriers.pinned.clear();
  return carriers;
}

std::optional<CounterState> search_scopes(const Sequent& sequent, const Guess& guess, const Budget& budget) {
  const Refutation refutation(sequent);
  const CarrierFacts facts(carriers_in(refutation.conditions), sequent.hypotheses);
  std::vector<std::function<std::unique_ptr<SmallScope>()>> makers;
  const auto add = [&](Carriers carriers, Substitution values, Window window) {
    makers.emplace_back([&, carriers = std::move(carriers), values = std::move(values), window] {
      return std::make_unique<SmallScope>(refutation, carriers, values, window, budget);
    });
  };
  if (!guess.values.empty()) {
    const Carriers carriers = as_guessed(facts.choose(guess.sizes, 2), guess.values);
    add(carriers, guess.values, {});
    Substitution scalars = guess.values;
    if (std::erase_if(scalars, [](const auto& entry) { return entry.second->type.is(Type::Kind::set); }) > 0)
      add(carriers, scalars, {});
  }
  add(facts.choose(guess.sizes, 2), {}, {-1, 2});
  if (!facts.choose(guess.sizes, 1).open.empty()) add(facts.choose(guess.sizes, 1), {}, {-1, 2});
  add(facts.choose(guess.sizes, 3), {}, {-3, 6});

  std::vector<std::unique_ptr<SmallScope>> scopes(makers.size());
  for (unsigned round = 1;; ++round) {
    bool has_hope = false;
    for (std::size_t i = 0; i < scopes.size(); ++i) {
      budget.check();
      if (!scopes[i]) {
        scopes[i] = makers[i]();
      } else if (scopes[i]->is_settled()) {
        continue;
      }
      // Mostly short attempts, since an early bad choice is never undone, and now and then a long one.
      if (auto state = scopes[i]->attempt(Word{3000} << std::countr_zero(round))) return state;
      has_hope |= !scopes[i]->is_settled();
    }
    if (!has_hope) return std::nullopt;
  }
}

}  // namespace
}  // namespace concrete

std::optional<CounterState> find_counter_state(const Sequent& sequent, const Guess& guess, Seconds time) {
  try {
    return concrete::search_scopes(sequent, guess, Budget({.time = time}));
  } catch (const LimitReached&) {
    return std::nullopt;
  } catch (const InputError&) {
    return std::nullopt;
  }
}

std::optional<bool> truth_of(const Formula& predicate, const std::map<std::string, std::size_t>& sizes) {
  const Budget budget;
  const concrete::CarrierFacts facts(concrete::carriers_in({&predicate, 1}), {});
  concrete::Universe universe(facts.choose(sizes, 2).elements, {}, budget);
  concrete::Compiler compiler(universe);
  concrete::Frame frame(budget);
  frame.start();
  const bool holds = compiler.compile(predicate).holds(frame);
  return frame.is_troubled() ? std::nullopt : std::optional(holds);
}

}  // namespace hanrei::eventb
