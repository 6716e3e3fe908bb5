#include "notations/eventb/proof/obligations.hpp"

#include <algorithm>
#include <functional>

// After Hallerstede, "The Event-B Proof Obligation Generator", 2005.
namespace hanrei::eventb {
namespace {

// Rodin makes no obligation of what the types already say.
bool is_typing(const Formula& goal) {
  if (goal->op != Op::member && goal->op != Op::subset) return goal->op == Op::truth;
  return is_whole_set(goal->operands[1]) && goal->operands[1]->op != Op::relations;
}

void assume_each(std::vector<Formula>& hypotheses, std::span<const Labelled> predicates) {
  for (const Labelled& predicate : predicates) hypotheses.push_back(predicate.formula);
}

bool is_listed(std::span<const Symbol> symbols, const Symbol& symbol) {
  return std::ranges::count(symbols, symbol) > 0;
}

bool is_assigned_by(const Event& event, const Symbol& variable) {
  return std::ranges::any_of(event.actions,
                             [&](const Action& action) { return is_listed(action.assignment.targets, variable); });
}

bool has_action(const Event& event, const Action& wanted) {
  return std::ranges::any_of(event.actions, [&](const Action& action) {
    return action.assignment.targets == wanted.assignment.targets &&
           same(before_after(action.assignment), before_after(wanted.assignment));
  });
}

bool has_guard(std::span<const Labelled> guards, const Labelled& wanted) {
  return std::ranges::any_of(guards, [&](const Labelled& guard) { return same(guard.formula, wanted.formula); });
}

// What an event does to the state. A variable that disappears follows the abstract event.
class Step {
 public:
  Step(const Machine& machine, const Event& event) : event_(event) {
    for (const std::string& label : event.refines) abstract_.push_back(machine.abstract->find_event(label));
    for (const Symbol& variable : machine.variables) follow(variable, &event);
    if (!machine.abstract) return;
    for (const Symbol& variable : machine.abstract->variables) {
      if (!is_listed(machine.variables, variable)) follow(variable, abstract());
    }
  }

  [[nodiscard]] const std::vector<const Event*>& merged() const { return abstract_; }
  [[nodiscard]] const Event* abstract() const { return abstract_.empty() ? nullptr : abstract_.front(); }
  [[nodiscard]] Formula after(const Formula& formula) const { return substitute(formula, new_values_); }
  // With the primed identifiers of known value replaced.
  [[nodiscard]] Formula resolved(const Formula& formula) const { return substitute(formula, primes_); }

  [[nodiscard]] bool changes(const Formula& formula) const {
    return event_.is_initialisation() || std::ranges::any_of(free_identifiers(formula), [&](const Symbol& symbol) {
             return new_values_.contains(symbol.name);
           });
  }

  // The before-after predicates of the actions that choose, and the witnesses.
  struct Link {
    std::vector<std::string> names;  // that it gives values to
    Formula predicate;
  };

  [[nodiscard]] std::vector<Link> links(bool with_witnesses = true) const {
    std::vector<Link> all;
    for (const Action& action : event_.actions) {
      if (action.assignment.kind == Assignment::Kind::becomes_equal) continue;
      Link& link = all.emplace_back(Link{{}, before_after(action.assignment)});
      for (const Symbol& target : action.assignment.targets) link.names.push_back(primed(target).name);
    }
    if (!with_witnesses) return all;
    for (const Labelled& witness : event_.witnesses) all.push_back({{witness.label}, resolved(witness.formula)});
    return all;
  }

 private:
  void follow(const Symbol& variable, const Event* event) {
    const Symbol next = primed(variable);
    if (event == nullptr || (!event->is_initialisation() && !is_assigned_by(*event, variable))) {
      primes_[next.name] = identifier(variable);
      return;
    }
    new_values_[variable.name] = identifier(next);
    for (const Action& action : event->actions) {
      const std::vector<Symbol>& targets = action.assignment.targets;
      const auto target = std::ranges::find(targets, variable);
      if (target != targets.end() && action.assignment.kind == Assignment::Kind::becomes_equal)
        primes_[next.name] = new_values_[variable.name] = action.assignment.values[target - targets.begin()];
    }
  }

  const Event& event_;
  std::vector<const Event*> abstract_;
  Substitution new_values_;
  Substitution primes_;
};

// Only the links that the formula needs: that an action has a value to choose must not help to prove a guard.
void assume_links(const Formula& formula, std::vector<Step::Link>& links, std::vector<Formula>& hypotheses) {
  for (Step::Link& link : links) {
    if (std::ranges::none_of(link.names, [&](const std::string& name) { return mentions(formula, name); })) continue;
    link.names.clear();
    hypotheses.push_back(link.predicate);
    assume_links(link.predicate, links, hypotheses);
  }
}

std::vector<Formula> known_before(const Machine& machine, bool has_state, std::span<const Formula> lemmas = {}) {
  std::vector<Formula> hypotheses;
  assume_each(hypotheses, machine.axioms);
  if (!has_state) return hypotheses;
  assume_each(hypotheses, machine.invariants);
  hypotheses.insert(hypotheses.end(), lemmas.begin(), lemmas.end());
  return hypotheses;
}

Formula feasibility(const Assignment& assignment) {
  const Formula& value = assignment.values[0];
  if (assignment.kind == Assignment::Kind::becomes_equal) return make(Op::truth);
  if (assignment.kind == Assignment::Kind::becomes_member)
    return make(Op::not_equal, {value, make_atom(Op::empty_set, value->type)});
  std::vector<Symbol> next(assignment.targets.size());
  std::ranges::transform(assignment.targets, next.begin(), primed);
  return make_binder(Op::exists, std::move(next), {value});
}

class ObligationGenerator {
 public:
  explicit ObligationGenerator(const Machine& machine) : machine_(machine) {}

  std::vector<Obligation> generate() {
    for (const auto* predicates : {&machine_.axioms, &machine_.invariants}) {
      for (const Labelled& predicate : *predicates) state(predicate, "", predicate.component == machine_.name);
    }
    for (const Labelled& variant : machine_.variants) {
      add(variant_name(variant, "VWD"), variant.place, well_definedness(variant.formula));
      if (variant.formula->type.is(Type::Kind::set))
        add(variant_name(variant, "FIN"), variant.place, make(Op::finite, {variant.formula}));
    }
    for (const Event& event : machine_.events) of_event(event);
    return std::move(obligations_);
  }

 private:
  void add(std::string name, const Place& place, const Formula& goal) {
    if (!is_typing(goal)) add_always(std::move(name), place, goal);
  }

  void add_always(std::string name, const Place& place, const Formula& goal) {
    if (const int uses = ++uses_[name]; uses > 1) name += "#" + std::to_string(uses);
    obligations_.push_back({std::move(name), place, {hypotheses_, goal}});
    std::vector<Step::Link> links = links_;
    assume_links(goal, links, obligations_.back().sequent.hypotheses);
  }

  void state(const Labelled& predicate, const std::string& prefix, bool is_new) {
    if (is_new) add(prefix + predicate.label + "/WD", predicate.place, well_definedness(predicate.formula));
    if (is_new && predicate.is_theorem) add(prefix + predicate.label + "/THM", predicate.place, predicate.formula);
    hypotheses_.push_back(predicate.formula);
  }

  [[nodiscard]] std::string variant_name(const Labelled& variant, const std::string& kind) const {
    return machine_.variants.size() == 1 && variant.label == "vrn" ? kind : variant.label + "/" + kind;
  }

  // Whether the abstract event has this guard, after none that this event lacks, so that it was dealt with there.
  static bool is_settled(const Event& event, std::size_t guard, const Event* abstract) {
    if (abstract == nullptr) return false;
    for (const Labelled& candidate : abstract->guards) {
      if (same(candidate.formula, event.guards[guard].formula))
        return candidate.is_theorem || !event.guards[guard].is_theorem;
      if (!has_guard(std::span(event.guards).first(guard), candidate)) return false;
    }
    return false;
  }

  void of_event(const Event& event) {
    const Step step(machine_, event);
    const std::string prefix = event.label + "/";
    hypotheses_ = known_before(machine_, !event.is_initialisation());
    for (std::size_t i = 0; i < event.guards.size(); ++i)
      state(event.guards[i], prefix, !is_settled(event, i, step.abstract()));
    for (const Action& action : event.actions) {
      if (step.abstract() != nullptr && has_action(*step.abstract(), action)) continue;
      add(prefix + action.label + "/WD", action.place, well_definedness(action.assignment));
      add(prefix + action.label + "/FIS", action.place, feasibility(action.assignment));
    }
    links_ = step.links(false);
    of_witnesses(event, step);
    links_ = step.links();
    for (const Labelled& invariant : machine_.invariants) {
      if (invariant.component == machine_.name && !invariant.is_theorem && !is_typing(invariant.formula) &&
          step.changes(invariant.formula))
        add_always(prefix + invariant.label + "/INV", invariant.place, step.after(invariant.formula));
    }
    if (machine_.abstract) of_refinement(event, step);
    of_convergence(event, step);
    links_.clear();
  }

  void of_witnesses(const Event& event, const Step& step) {
    for (const Labelled& witness : event.witnesses) {
      const std::string prefix = event.label + "/" + witness.label;
      add(prefix + "/WWD", witness.place, step.resolved(well_definedness(witness.formula)));
      // Rodin takes each alone, and so misses witnesses that contradict each other.
      std::vector<Symbol> bound;
      std::vector<Formula> parts;
      gather_witnesses(event, step, witness, bound, parts);
      const Node& alone = *parts.front();
      const bool is_definition = parts.size() == 1 && alone.op == Op::equal && alone[0]->name == witness.label &&
                                 alone[0]->op == Op::identifier && !mentions(alone[1], witness.label);
      if (!is_definition)
        add(prefix + "/WFIS", witness.place, make_binder(Op::exists, std::move(bound), {all_of(parts)}));
    }
  }

  static void gather_witnesses(const Event& event, const Step& step, const Labelled& witness,
                               std::vector<Symbol>& bound, std::vector<Formula>& parts) {
    const Formula formula = step.resolved(witness.formula);
    parts.push_back(formula);
    for (const Symbol& symbol : free_identifiers(formula)) {
      const auto other = std::ranges::find(event.witnesses, symbol.name, &Labelled::label);
      if (other == event.witnesses.end() || is_listed(bound, symbol)) continue;
      bound.push_back(symbol);
      if (other->label != witness.label) gather_witnesses(event, step, *other, bound, parts);
    }
  }

  void of_guard_strengthening(const Event& event, const Step& step) {
    std::vector<Formula> alternatives;
    for (const Event* abstract : step.merged()) {
      std::vector<Formula> missing;
      for (const Labelled& guard : abstract->guards) {
        if (guard.is_theorem || is_typing(guard.formula) || has_guard(event.guards, guard)) continue;
        missing.push_back(guard.formula);
        if (step.merged().size() == 1) add(event.label + "/" + guard.label + "/GRD", event.place, guard.formula);
      }
      alternatives.push_back(all_of(missing));
    }
    if (alternatives.size() > 1) add(event.label + "/MRG", event.place, any_of(alternatives));
  }

  void of_refinement(const Event& event, const Step& step) {
    of_guard_strengthening(event, step);
    const Event skip;
    const Event& abstract = step.abstract() == nullptr ? skip : *step.abstract();
    for (const Action& action : abstract.actions) {
      if (has_action(event, action)) continue;
      std::vector<Formula> parts = {before_after(action.assignment)};
      if (action.assignment.kind == Assignment::Kind::becomes_equal) {
        parts = conjuncts(parts.front());
        for (std::size_t i = 0; i < parts.size(); ++i) {
          if (!is_listed(machine_.variables, action.assignment.targets[i])) parts[i] = make(Op::truth);
        }
      }
      add(event.label + "/" + action.label + "/SIM", event.place, step.resolved(all_of(parts)));
    }
    if (event.is_initialisation()) return;
    for (const Symbol& variable : machine_.abstract->variables) {
      if (!is_assigned_by(event, variable) || is_assigned_by(abstract, variable)) continue;
      const Formula value = identifier(variable);
      add(event.label + "/" + variable.name + "/EQL", event.place, make(Op::equal, {step.after(value), value}));
    }
  }

  // Several variants are ordered lexicographically.
  void of_convergence(const Event& event, const Step& step) {
    const auto has_converged = [](const Event* abstract) { return abstract->convergence == Convergence::convergent; };
    if (event.convergence == Convergence::ordinary || event.is_initialisation() ||
        (step.abstract() != nullptr && std::ranges::all_of(step.merged(), has_converged)))
      return;
    const bool must_decrease = event.convergence == Convergence::convergent;
    std::vector<const Labelled*> changed;
    for (const Labelled& variant : machine_.variants) {
      if (step.changes(variant.formula)) changed.push_back(&variant);
    }
    if (changed.empty() && must_decrease && !machine_.variants.empty()) changed.push_back(&machine_.variants.back());
    for (const Labelled* variant : changed) {
      const Formula& before = variant->formula;
      const Formula after = step.after(before);
      const bool is_strict = must_decrease && variant == changed.back();
      const bool is_set = before->type.is(Type::Kind::set);
      const Op order = is_set ? (is_strict ? Op::proper_subset : Op::subset) : (is_strict ? Op::less : Op::less_equal);
      add(event.label + "/" + variant_name(*variant, "VAR"), event.place, make(order, {after, before}));
      if (!is_set && (must_decrease || variant != changed.back()))
        add(event.label + "/" + variant_name(*variant, "NAT"), event.place,
            make(Op::member, {before, make(Op::naturals)}));
      hypotheses_.push_back(make(Op::equal, {after, before}));
      assume_links(after, links_, hypotheses_);
    }
  }

  const Machine& machine_;
  std::vector<Formula> hypotheses_;
  std::vector<Step::Link> links_;
  std::vector<Obligation> obligations_;
  std::map<std::string, int> uses_;
};

}  // namespace

std::vector<Obligation> obligations_of(const Machine& machine) { return ObligationGenerator(machine).generate(); }

Sequent preservation(const Machine& machine, const Event& event, const Formula& invariant,
                     std::span<const Formula> lemmas) {
  const Step step(machine, event);
  Sequent sequent{known_before(machine, !event.is_initialisation(), lemmas), step.after(invariant)};
  assume_each(sequent.hypotheses, event.guards);
  for (const Step::Link& link : step.links()) sequent.hypotheses.push_back(link.predicate);
  return sequent;
}

bool affects(const Machine& machine, const Event& event, const Formula& predicate) {
  if (event.is_initialisation()) return true;
  const std::vector<Symbol> symbols = free_identifiers(predicate);
  if (std::ranges::any_of(symbols, std::bind_front(is_assigned_by, std::cref(event)))) return true;
  const auto is_gone = [&](const Symbol& symbol) { return is_listed(machine.disappeared, symbol); };
  return std::ranges::any_of(symbols, is_gone) && Step(machine, event).changes(predicate);
}

Sequent consequence(const Machine& machine, const Formula& goal, std::span<const Formula> lemmas) {
  return {known_before(machine, true, lemmas), goal};
}

}  // namespace hanrei::eventb
