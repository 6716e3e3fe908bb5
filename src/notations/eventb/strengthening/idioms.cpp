#include "notations/eventb/strengthening/idioms.hpp"

namespace hanrei::eventb::strengthening {
namespace {

constexpr std::string_view stage_origin = "life cycle";
constexpr std::string_view key_origin = "key";
constexpr std::size_t states_for_stages = 2000;
constexpr std::size_t most_stage_atoms = 200;

// A variable of an enumerated set.
struct LifeCycle {
  Formula variable;
  std::vector<Formula> stages;
  std::vector<std::size_t> positions;  // among the stages, in each of the states
};

std::optional<LifeCycle> life_cycle_of(const Symbol& variable, Evidence& evidence, std::span<const Sample> states) {
  const concrete::Carriers& carriers = evidence.worlds.front()->instance.carriers;
  if (!variable.type.is(Type::Kind::carrier) || std::ranges::count(carriers.open, variable.type.name()) > 0)
    return std::nullopt;
  LifeCycle cycle{identifier(variable)};
  for (const std::string& name : carriers.elements.at(variable.type.name())) {
    if (!carriers.pinned.contains(name)) return std::nullopt;
    cycle.stages.push_back(identifier({name, variable.type}));
  }
  const Codes codes = evidence.compile(cycle.variable);
  for (const Sample state : states) cycle.positions.push_back(evidence.value(codes, state).value_or(0));
  return cycle;
}

// By the shorter list.
Formula is_among(const LifeCycle& cycle, const std::vector<bool>& chosen) {
  const bool denies = std::ranges::count(chosen, true) > 2 * std::ranges::count(chosen, false);
  std::vector<Formula> stages;
  for (std::size_t i = 0; i < chosen.size(); ++i) {
    if (chosen[i] != denies) stages.push_back(cycle.stages[i]);
  }
  if (stages.size() == 1) return make(denies ? Op::not_equal : Op::equal, {cycle.variable, stages[0]});
  return make(denies ? Op::not_member : Op::member, {cycle.variable, make(Op::extension, stages)});
}

void add_stage_conjectures(const LifeCycle& cycle, const Formula& atom, std::span<const Word> truths,
                           std::vector<Conjecture>& found) {
  std::array<std::vector<bool>, 2> is_seen{std::vector<bool>(cycle.stages.size()),
                                           std::vector<bool>(cycle.stages.size())};
  for (std::size_t i = 0; i < truths.size(); ++i) is_seen.at(truths[i])[cycle.positions[i]] = true;
  if (std::ranges::count(is_seen[0], true) == 0 || std::ranges::count(is_seen[1], true) == 0) return;
  // The side that says that something has happened: a flag is set, a set has a member, a count is positive.
  const bool is_plain = atom->op != Op::equal || (*atom)[1]->op != Op::empty_set;
  for (const bool truth : {is_plain, !is_plain}) {
    const Formula fact = truth ? atom : negated(atom);
    const std::vector<bool>& sometimes = is_seen.at(truth ? 1 : 0);
    std::vector<bool> always = sometimes;
    for (std::size_t i = 0; i < always.size(); ++i) always[i] = always[i] && !is_seen.at(truth ? 0 : 1)[i];
    if (truth == is_plain && always == sometimes)
      found.push_back({make(Op::equivalence, {is_among(cycle, always), fact}), stage_origin});
    const auto count = std::ranges::count(always, true);
    if (count == 0) continue;
    // What holds at nearly every stage is better told from the other end.
    const bool turns = 2 * count > std::ssize(always) && truth != is_plain;
    if (turns) always.flip();
    found.push_back({turns ? implies(truth ? negated(atom) : atom, is_among(cycle, always))
                           : implies(is_among(cycle, always), fact),
                     stage_origin});
  }
}

}  // namespace

std::vector<Conjecture> mine_stages(std::span<const Formula> atoms, Evidence& evidence) {
  const auto states = std::span(evidence.reached).first(std::min(evidence.reached.size(), states_for_stages));
  std::vector<LifeCycle> cycles;
  for (const Symbol& variable : evidence.worlds.front()->instance.machine.variables) {
    if (auto cycle = life_cycle_of(variable, evidence, states)) cycles.push_back(std::move(*cycle));
  }
  std::vector<Conjecture> found;
  for (const Formula& atom : atoms.first(cycles.empty() ? 0 : std::min(atoms.size(), most_stage_atoms))) {
    const Codes codes = evidence.compile(atom);
    std::vector<Word> truths;
    for (const Sample state : states) {
      if (const auto truth = evidence.value(codes, state)) truths.push_back(*truth != 0 ? 1 : 0);
    }
    for (const LifeCycle& cycle : cycles) {
      if (truths.size() == states.size() && !mentions(atom, cycle.variable->name))
        add_stage_conjectures(cycle, atom, truths, found);
    }
  }
  return found;
}

std::vector<Conjecture> keys_of(const Machine& machine) {
  const Scope scope = machine.scope();
  const auto unused = [&](std::string name) {
    while (scope.contains(name)) name += '0';
    return name;
  };
  std::vector<Conjecture> found;
  for (const Symbol& set : machine.variables) {
    for (const Symbol& function : machine.variables) {
      if (!function.type.is_relation() || set.type != Type::set_of(function.type.element().left()) ||
          !function.type.element().right().is(Type::Kind::carrier))
        continue;
      const std::vector<Symbol> bound{{unused("a"), set.type.element()}, {unused("b"), set.type.element()}};
      const Formula a = identifier(bound[0]);
      const Formula b = identifier(bound[1]);
      const Formula premise = all_of({make(Op::member, {a, identifier(set)}), make(Op::member, {b, identifier(set)}),
                                      make(Op::not_equal, {a, b})});
      const Formula differ =
          make(Op::not_equal, {make(Op::apply, {identifier(function), a}), make(Op::apply, {identifier(function), b})});
      found.push_back({make_binder(Op::for_all, bound, {implies(premise, differ)}), key_origin});
    }
  }
  return found;
}

std::vector<Conjecture> limits_of(const Machine& machine) {
  std::vector<Conjecture> found;
  const auto consider = [&](const Formula& part) {
    if (part->op < Op::equal || part->op > Op::greater_equal || (*part)[0]->op != Op::cardinality ||
        (*part)[1]->op != Op::number)
      return;
    const Formula limit = make(Op::less_equal, part->operands);
    const auto is_variable = [&](const Symbol& symbol) { return std::ranges::count(machine.variables, symbol) > 0; };
    if (std::ranges::all_of(free_identifiers(limit), is_variable) &&
        std::ranges::none_of(found, [&](const Conjecture& known) { return same(known.formula, limit); }))
      found.push_back({limit, "limit"});
  };
  for (const Event& event : machine.events) {
    for (const Labelled& guard : event.guards) for_each_node(guard.formula, consider);
  }
  return found;
}

std::vector<Labelled> fixed_numbers(const Machine& machine) {
  std::map<std::string, int> writes;
  for (const Event& event : machine.events) {
    for (const Action& action : event.actions) {
      for (const Symbol& target : action.assignment.targets) ++writes[target.name];
    }
  }
  std::vector<Labelled> facts;
  for (const Action& action : machine.events.front().actions) {
    const auto& [kind, targets, values, is_pointwise] = action.assignment;
    if (kind == Assignment::Kind::becomes_equal && values[0]->op == Op::number && writes[targets[0].name] == 1)
      facts.push_back({action.label, make(Op::equal, {identifier(targets[0]), values[0]}), true, action.place});
  }
  return facts;
}

std::vector<std::string> unvarying(Evidence& evidence) {
  std::vector<std::string> names;
  for (const Symbol& variable : evidence.worlds.front()->instance.machine.variables) {
    const bool is_function = variable.type.is_relation() && (variable.type.element().right().is(Type::Kind::integer) ||
                                                             variable.type.element().right().is(Type::Kind::boolean));
    const Formula term = is_function ? make(Op::range, {identifier(variable)}) : identifier(variable);
    const Codes codes = evidence.compile(term);
    const Codes is_idle = evidence.compile(is_function ? make(Op::equal, {term, make_atom(Op::empty_set, term->type)})
                                                       : make(Op::falsity));
    std::map<std::size_t, Word> first_values;
    const auto is_as_first = [&](Sample state) {
      const Word value = evidence.value(codes, state).value_or(0);
      return evidence.value(is_idle, state).value_or(0) == 1 ||
             first_values.try_emplace(state.world, value).first->second == value;
    };

    if (std::ranges::all_of(evidence.reached, is_as_first)) names.push_back(variable.name);
  }
  return names;
}

std::size_t length_in_source(const Conjecture& conjecture, std::size_t length) {
  const Formula& formula = conjecture.formula;
  const bool is_by_stages = conjecture.origin == stage_origin;
  if (conjecture.origin == key_origin) return 8;
  if (is_by_stages) length = formula->op == Op::equivalence ? 4 : 5;
  for_each_node(formula, [&](const Formula& node) {
    if ((node->op != Op::equal && node->op != Op::not_equal) || !(*node)[0]->type.is(Type::Kind::integer)) return;
    if (node->op == Op::not_equal) ++length;
    if (!is_by_stages && node != formula && (*node)[1]->op == Op::number && (*node)[1]->name != "0") length += 8;
  });
  return length;
}

}  // namespace hanrei::eventb::strengthening
