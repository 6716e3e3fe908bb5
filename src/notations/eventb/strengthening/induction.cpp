#include "notations/eventb/strengthening/induction.hpp"

#include "notations/eventb/proof/obligations.hpp"

namespace hanrei::eventb::strengthening {
namespace {

// Nearly all that comes to the solver is true and easy, and what is not is better dropped than waited for.
const Effort brief{.time = Seconds{0.5}, .refutes = false};

// In nodes, without the premises that only give a type. People speak of `card` only where they must.
std::size_t length_of(const Formula& formula) {
  std::size_t size = size_of(formula);
  for_each_node(formula, [&](const Formula& node) {
    if (node != formula && node->op == Op::member && (*node)[0]->op == Op::identifier && is_whole_set((*node)[1]))
      size -= 3;
    if (node->op == Op::cardinality) size += 2;
  });
  return size;
}

// For the parameters and some of the variables. The constants keep their values, so the axioms are left out.
concrete::Search search_for(concrete::Compiler& compiler, const Machine& machine, std::span<const Formula> predicates,
                            const std::function<bool(const Symbol&)>& is_free) {
  std::vector<Symbol> unknowns;
  std::vector<Formula> conditions;
  for (const Formula& predicate : predicates) {
    std::vector<Symbol> symbols = free_identifiers(predicate);
    std::erase_if(symbols, [&](const Symbol& symbol) { return std::ranges::count(machine.constants, symbol) > 0; });
    if (!symbols.empty() || conditions.empty()) conditions.push_back(predicate);
    for (const Symbol& symbol : symbols) {
      const bool is_variable = compiler.knows(symbol.name);
      if (std::ranges::count(unknowns, symbol) > 0 || (is_variable && !is_free(symbol))) continue;
      unknowns.push_back(symbol);
      if (!is_variable) compiler.declare(symbol);
    }
  }
  return compiler.compile_search(unknowns, conditions, {.is_lenient = true, .wants_one = true, .is_sampled = true});
}

}  // namespace

Induction::Induction(const Machine& machine, Evidence& evidence, Prover& prover, std::function<bool()> is_late)
    : machine_(machine), evidence_(evidence), prover_(prover), is_late_(std::move(is_late)) {}

Candidate* Induction::add(const Conjecture& conjecture) {
  if (!texts_.insert(to_text(conjecture.formula)).second) return nullptr;
  return &candidates.emplace_back(Candidate{conjecture.formula, conjecture.origin, length_of(conjecture.formula),
                                            evidence_.compile(conjecture.formula)});
}

void Induction::judge(Candidate& candidate) {
  for (std::size_t& next = candidate.strays_judged; next < evidence_.strays.size(); ++next) {
    if (evidence_.value(candidate.codes, evidence_.strays[next].sample) == 0) candidate.excludes.add(next);
  }
}

void Induction::step(Candidate& candidate) {
  judge(candidate);
  std::vector<bool> matters;
  matters.reserve(machine_.events.size());
  for (const Event& event : machine_.events) matters.push_back(affects(machine_, event, candidate.formula));
  for (std::size_t& next = candidate.strays_stepped; next < evidence_.strays.size(); ++next) {
    if (candidate.excludes.has(next)) continue;
    const auto& [sample, leads] = evidence_.strays[next];
    for (const auto& [event, target] : leads) {
      if (!matters[event] || evidence_.value(candidate.codes, {sample.world, target}) != 0) continue;
      candidate.breaks.add(next);
      candidate.broken_by = event;
      break;
    }
  }
}

bool Induction::verify(Candidate& candidate) {
  if (!std::exchange(candidate.is_verified, true)) candidate.is_dead |= !evidence_.holds_where_reached(candidate.codes);
  return !candidate.is_dead;
}

Bits Induction::excluded_by(const Group& group) {
  Bits excluded;
  for (Candidate* member : group) {
    judge(*member);
    excluded.add_all(member->excludes);
  }
  return excluded;
}

std::vector<Formula> Induction::lemmas_with(const Group& group) const {
  std::vector<Formula> lemmas;
  for (const Group* part : {&accepted, &group}) {
    for (const Candidate* member : *part) {
      if (member->given == nullptr) lemmas.push_back(member->formula);
    }
  }
  return lemmas;
}

// From reached states, with new values first for the variables that the invariant depends on, then for all.
void Induction::search_counterexamples(Candidate& member, std::size_t event, const std::vector<Formula>& lemmas) {
  Sequent sequent = preservation(machine_, machine_.events[event], member.formula, lemmas);
  sequent.hypotheses.insert(sequent.hypotheses.begin(), make(Op::negation, {sequent.goal}));
  const std::size_t number = evidence_.random(evidence_.worlds.size());
  World& world = *evidence_.worlds[number];
  const concrete::Instance& instance = world.instance;
  for (const bool frees_all : {false, true}) {
    const auto compiler = concrete::Compiler::within(*instance.compiler);
    const concrete::Search search = search_for(*compiler, machine_, sequent.hypotheses, [&](const Symbol& variable) {
      return frees_all || mentions(sequent.goal, variable.name) || mentions(member.formula, variable.name);
    });
    int found = 0;
    for (int attempt = 0; attempt < (frees_all ? 8 : 40) && found < 4 && world.exploration.size() > 0; ++attempt) {
      instance.load(world.frame, world.exploration.state(evidence_.random(world.exploration.size())));
      world.frame.start(frees_all ? 4000 : 600);
      const bool is_stopped = !search(world.frame, [] { return false; });
      if (!is_stopped || world.frame.is_troubled()) continue;
      const auto stray =
          evidence_.add_stray({number, Items(world.frame.slots).subspan(instance.first_slot, instance.fields.size())});
      if (!stray) continue;
      member.breaks.add(*stray);
      member.broken_by = event;
      ++found;
    }
    if (found > 0) return;
  }
}

Bits Induction::counterexamples(Candidate& member, const Group& group, bool searches) {
  const auto known = [&] {
    step(member);
    return member.breaks.without(excluded_by(accepted)).without(excluded_by(group));
  };
  Bits found = known();
  for (std::size_t event = 1; searches && found.empty() && event < machine_.events.size() && !is_late_(); ++event) {
    if (!affects(machine_, machine_.events[event], member.formula)) continue;
    const std::size_t before = member.breaks.count();
    search_counterexamples(member, event, lemmas_with(group));
    if (member.breaks.count() > before) found = known();
  }
  return found;
}

Candidate* Induction::best_lemma(const Bits& counterexamples, const Group& group) {
  std::vector<std::pair<double, std::size_t>> ranking;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    Candidate& candidate = candidates[i];
    if (candidate.is_dead || candidate.given != nullptr) continue;
    judge(candidate);
    const auto covered = static_cast<double>(counterexamples.count_within(candidate.excludes));
    if (covered > 0) ranking.emplace_back(-covered / static_cast<double>(candidate.size + 2), i);
  }
  std::ranges::make_heap(ranking, std::greater());
  // Of the best few, the one that leaves the least to be done.
  Candidate* best = nullptr;
  double best_merit = 0;
  int tried = 0;
  for (; !ranking.empty(); ranking.pop_back()) {
    std::ranges::pop_heap(ranking, std::greater());
    const auto [rank, number] = ranking.back();
    Candidate& candidate = candidates[number];
    if (-rank <= best_merit || tried == 8) break;
    if (!verify(candidate)) continue;
    ++tried;
    const double merit = -rank * (this->counterexamples(candidate, group, false).empty() ? 1.0 : 0.5);
    if (merit <= best_merit) continue;
    best = &candidate;
    best_merit = merit;
  }
  return best;
}

Candidate* Induction::close(Group& group, std::size_t most) {
  // The strays are asked about all members before any search is made.
  std::size_t searched = 0;
  for (std::size_t next = 0; searched < group.size();) {
    const bool searches = next == group.size();
    Candidate* member = group[searches ? searched : next];
    const Bits found = counterexamples(*member, group, searches);
    if (is_late_()) return group.front();
    if (found.empty()) {
      ++(searches ? searched : next);
      continue;
    }
    Candidate* lemma = best_lemma(found, group);
    if (lemma == nullptr) return member;
    if (group.size() >= most) return group.front();
    group.push_back(lemma);
  }
  return nullptr;
}

bool Induction::follows(const Formula& goal, const Group& lemmas) {
  std::vector<Formula> formulas;
  for (const Candidate* lemma : lemmas) {
    if (lemma->given == nullptr) formulas.push_back(lemma->formula);
  }
  return prover_.decide(consequence(machine_, goal, formulas), brief).status == Status::proved;
}

// A member that is not well defined by the machine's invariants may lean on the lemmas that are, and on `finite(S)`.
Candidate* Induction::prove_defined(Group& group) {
  Group leaning;
  for (Candidate* member : group) {
    const Formula condition = well_definedness(member->formula);
    member->leans_on_lemmas = member->given == nullptr && condition->op != Op::truth && !follows(condition, {});
    if (member->leans_on_lemmas) leaning.push_back(member);
  }
  for (Candidate* member : leaning) {
    const Formula condition = well_definedness(member->formula);
    for (const Formula& part : conjuncts(condition)) {
      if (part->op != Op::finite || follows(part, accepted) || well_definedness(part)->op != Op::truth) continue;
      Candidate* lemma = add({part, "well-definedness"});
      if (lemma == nullptr)
        lemma =
            &*std::ranges::find_if(candidates, [&](const Candidate& c) { return to_text(c.formula) == to_text(part); });
      if (lemma->is_dead) return member;
      if (std::ranges::count(group, lemma) == 0) group.push_back(lemma);
    }
    Group firm = accepted;
    firm.insert(firm.end(), group.begin(), group.end());
    std::erase_if(firm, [](const Candidate* lemma) { return lemma->leans_on_lemmas; });
    if (!follows(condition, firm)) return member;
  }
  return nullptr;
}

Candidate* Induction::prove_inductive(const Group& group) {
  const std::vector<Formula> lemmas = lemmas_with(group);
  std::vector<std::pair<Candidate*, const Event*>> tasks;
  for (const Event& event : machine_.events) {
    for (Candidate* member : group) {
      if (event.is_initialisation() || affects(machine_, event, member->formula)) tasks.emplace_back(member, &event);
    }
  }
  std::atomic<std::size_t> first_failure = tasks.size();
  prover_.in_parallel(tasks.size(), [&](std::size_t task) {
    if (task > first_failure) return;
    const auto& [member, event] = tasks[task];
    if (prover_.decide(preservation(machine_, *event, member->formula, lemmas), brief).status == Status::proved) return;
    for (std::size_t known = first_failure; task < known && !first_failure.compare_exchange_weak(known, task);) {
    }
  });
  return first_failure < tasks.size() ? tasks[first_failure].first : nullptr;
}

Group Induction::establish(Candidate& goal, std::size_t most) {
  constexpr int most_attempts = 8;
  for (int attempt = 0; attempt < most_attempts && !is_late_(); ++attempt) {
    Group group{&goal};
    Candidate* failure = close(group, most);
    if (failure == nullptr && goal.given != nullptr && group.size() == 1) return group;
    if (failure == nullptr) failure = prove_defined(group);
    if (failure == nullptr) failure = prove_inductive(group);
    if (failure == nullptr) return group;
    if (failure == &goal) break;
    failure->is_dead = true;
  }
  return {};
}

}  // namespace hanrei::eventb::strengthening
