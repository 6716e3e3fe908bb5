// Invariants such as `status ∈ {SHIPPED, DELIVERED} ⇒ paid = TRUE`.
#include "notations/eventb/strengthening/mining.hpp"

namespace hanrei::eventb::strengthening {
namespace {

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

}  // namespace hanrei::eventb::strengthening
