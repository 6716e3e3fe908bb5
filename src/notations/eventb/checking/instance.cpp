#include "notations/eventb/checking/instance.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace hanrei::eventb::concrete {
namespace {

constexpr std::size_t most_setups = 10'000;

}  // namespace

Instance::Instance(const Machine& of, const Bounds& bounds, const Budget& budget)
    : machine(of), axioms_(bounds.equations) {
  for (const Labelled& axiom : machine.axioms) {
    if (!axiom.is_theorem) axioms_.push_back(axiom.formula);
  }
  const CarrierFacts facts(machine.sets, axioms_);
  std::vector<Elements> tried;
  const std::size_t usual = bounds.set_size;
  for (const std::size_t size : {usual, usual + 1, usual - 1, usual + 3, 4 * usual, std::size_t{1}}) {
    carriers = facts.choose(bounds.sizes, size);
    if (std::ranges::count(tried, carriers.elements) > 0) continue;
    tried.push_back(carriers.elements);
    if (solve(bounds, budget)) return;
    patience_ = 1;
  }
  throw InputError(machine.place, "no values were found for the constants that meet the axioms" + obstacle_,
                   "give constants and the sizes of sets with -D NAME=VALUE, or widen --ints");
}

bool Instance::solve(const Bounds& bounds, const Budget& budget) {
  compiler.reset();
  universe = std::make_unique<Universe>(carriers.elements, bounds.window, budget, bounds.uses_bits);
  compiler = std::make_unique<Compiler>(*universe);
  for (const auto& [name, element] : carriers.pinned) compiler->fix(name, element);
  define_described_sets(*compiler, machine.constants, axioms_);
  const auto solver = Compiler::within(*compiler);
  std::vector<Symbol> unknowns;
  for (const Symbol& constant : machine.constants) {
    if (!compiler->knows(constant.name)) solver->declare(unknowns.emplace_back(constant));
  }
  find_setups(*solver, unknowns, bounds);
  if (setups.empty()) return false;

  for (const std::string& set : carriers.open)
    assumptions.push_back(fmt::format("{} has {}", set, counted(carriers.elements[set].size(), "element")));
  Frame frame(budget);
  std::ranges::copy(setups.front(), frame.slots.begin() + compiler->depth());
  for (const Labelled& axiom : machine.axioms) {
    if (axiom.is_theorem) continue;
    frame.start();
    solver->compile(axiom.formula)(frame);
    if (frame.is_troubled())
      assumptions.push_back(fmt::format("{} holds, though it cannot be worked out", axiom.label));
  }
  lay_out(unknowns);
  return true;
}

void Instance::find_setups(Compiler& solver, std::span<const Symbol> unknowns, const Bounds& bounds) {
  Frame frame(universe->budget(), 1024);
  const auto first = frame.slots.begin() + compiler->depth();
  std::set<std::vector<Word>> found;
  const auto keep = [&] {
    if (const auto [setup, is_new] = found.emplace(first, first + std::ssize(unknowns)); is_new)
      setups.push_back(*setup);
    return setups.size() <= most_setups;
  };
  Manner manner{.is_lenient = true, .is_credulous = true};
  if (bounds.samples == 0) {
    frame.start(patience_ << 21U);
    has_all_setups = solver.compile_search(unknowns, axioms_, manner)(frame, keep) && frame.gap != Gap::doubted;
    is_windowed = frame.gap != Gap::none;
    if (has_all_setups) return;
    if (frame.is_troubled() || frame.gap == Gap::doubted) obstacle_ = ": " + frame.complaint();
    if (!setups.empty()) return;
  }
  manner.wants_one = manner.is_sampled = true;
  const Search search = solver.compile_search(unknowns, axioms_, manner);
  const std::size_t wanted = std::max<std::size_t>(bounds.samples, 1);
  has_all_setups = unknowns.empty();
  std::size_t successes = 0;
  for (unsigned round = 1; round <= 32 * patience_ && setups.size() < wanted && successes < 4 * wanted; ++round) {
    frame.start(Word{20'000} << std::countr_zero(round));
    const bool is_exhausted = search(frame, [&] {
      ++successes;
      return !keep();
    });
    if (is_exhausted && frame.gap == Gap::none) return;
  }
}

void Instance::lay_out(std::span<const Symbol> unknowns) {
  std::vector<Symbol> symbols;
  for (std::size_t i = unknowns.size(); i-- > 0;) {
    const Word value = setups.front()[i];
    if (std::ranges::any_of(setups, [&](const std::vector<Word>& setup) { return setup[i] != value; })) {
      symbols.insert(symbols.begin(), unknowns[i]);
      continue;
    }
    compiler->fix(unknowns[i].name, value);
    for (std::vector<Word>& setup : setups) setup.erase(setup.begin() + static_cast<Word>(i));
  }
  symbols.insert(symbols.end(), machine.variables.begin(), machine.variables.end());
  symbols.insert(symbols.end(), machine.disappeared.begin(), machine.disappeared.end());
  first_slot = compiler->depth();
  for (const Symbol& symbol : symbols) {
    compiler->declare(symbol);
    fields.push_back({symbol, &universe->sort_of(symbol.type)});
  }
}

std::size_t Instance::field_of(std::string_view name) const {
  return std::ranges::find_if(fields, [&](const Field& field) { return field.symbol.name == name; }) - fields.begin();
}

Formula Instance::read(const std::string& text) const {
  Scope scope = machine.scope();
  for (const Symbol& variable : machine.disappeared) scope.emplace(variable.name, variable.type);
  Substitution elements;
  for (const auto& [set, names] : carriers.elements) {
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (contains(text, names[i]) && scope.emplace(names[i], Type::carrier(set)).second)
        elements[names[i]] = make_atom(Op::element, Type::carrier(set), std::to_string(i + 1));
    }
  }
  return substitute(read_formula(text, scope), elements);
}

}  // namespace hanrei::eventb::concrete
