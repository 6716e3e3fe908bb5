#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/project/element_checker.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

bool has_symbol(std::span<const Symbol> symbols, const std::string& name) {
  return std::ranges::count(symbols, name, &Symbol::name) > 0;
}

bool same_action(const Action& a, const Action& b) {
  return a.assignment.targets == b.assignment.targets && same(before_after(a.assignment), before_after(b.assignment));
}

// What all events of a machine see.
struct Surroundings {
  explicit Surroundings(const Machine& machine) : scope(machine.scope()) {
    for (const Symbol& variable : machine.variables) variables.insert(variable.name);
    for (const Symbol& variable : machine.disappeared) {
      scope[variable.name] = variable.type;
      gone[variable.name] = "is a variable that this machine no longer has";
    }
    unset = gone;
    for (const Symbol& variable : machine.variables) unset[variable.name] = "has no value before INITIALISATION";
  }

  Scope scope;  // an event adds its parameters while it is checked
  std::set<std::string> variables;
  ElementChecker::Forbidden gone;
  ElementChecker::Forbidden unset;  // with those that are gone
};

class EventChecker {
 public:
  EventChecker(const WrittenEvent& written, const Machine& machine, Surroundings& around, ElementChecker& checker)
      : written_(written),
        machine_(machine),
        around_(around),
        checker_(checker),
        earlier_faults_(checker.faults()),
        name_(quoted_text(written.head.name)),
        event_{written.head.name, written.head.place, written.convergence},
        scope_(around.scope),
        forbidden_(around.gone) {
    checker_.enter_event(event_.label);
  }

  Event check() {
    // A step's faults would only echo in those after it.
    for (const auto step :
         {&EventChecker::find_abstract, &EventChecker::inherit, &EventChecker::declare_parameters,
          &EventChecker::check_guards, &EventChecker::check_actions, &EventChecker::check_witnesses}) {
      if (checker_.faults() == earlier_faults_) (this->*step)();
    }
    for (const std::string& parameter : borrowed_) scope_.erase(parameter);
    for (const auto& [name, type] : hidden_) scope_[name] = type;
    return std::move(event_);
  }

 private:
  void find_abstract() {
    if (event_.is_initialisation()) {
      if (!written_.guards.empty() || !written_.parameters.empty())
        checker_.fail(event_.place, "INITIALISATION can have no parameters or guards", "choose values with :∈ or :∣");
      if (machine_.abstract) abstract_.push_back(&machine_.abstract->events.front());
    } else {
      for (const Element& target : written_.refines) refine(target);
    }
    for (const Event* abstract : abstract_) {
      event_.refines.push_back(abstract->label);
      if (!std::ranges::is_permutation(abstract->actions, abstract_[0]->actions, same_action))
        checker_.fail(event_.place, name_ + " merges abstract events whose actions differ", "refine them apart");
      if (abstract->convergence == Convergence::anticipated && event_.convergence == Convergence::ordinary)
        checker_.warn(event_.place, name_ + " refines an anticipated event, so it should be anticipated or convergent",
                      "convergence");
    }
    const auto has_converged = [](const Event* abstract) { return abstract->convergence == Convergence::convergent; };
    if (event_.convergence == Convergence::convergent && machine_.variants.empty() &&
        std::ranges::none_of(abstract_, has_converged))
      checker_.warn(event_.place, name_ + " is convergent, but with no variant nothing shows that it is",
                    "convergence");
  }

  void refine(const Element& target) {
    if (!machine_.abstract) {
      checker_.fail(target.place, name_ + " refines an event, but the machine refines no machine",
                    "say which it refines");
      return;
    }
    const Event* abstract = machine_.abstract->find_event(target.name);
    if (abstract != nullptr && !abstract->is_initialisation()) {
      abstract_.push_back(abstract);
      return;
    }
    std::vector<std::string> labels;
    for (const Event& each : machine_.abstract->events) {
      if (!each.is_initialisation()) labels.push_back(each.label);
    }
    checker_.fail(target.place,
                  fmt::format("{} refines {}, which is not an event of {} that can be refined", name_,
                              quoted_text(target.name), machine_.abstract->name),
                  did_you_mean(target.name, labels));
  }

  void inherit() {
    if (!written_.is_extended || abstract_.empty()) return;
    if (abstract_.size() > 1)
      checker_.fail(event_.place, name_ + " extends several events", "let it refine them instead");
    event_.parameters = abstract_[0]->parameters;
    event_.guards = abstract_[0]->guards;
    event_.actions = abstract_[0]->actions;
    for (const Labelled& guard : event_.guards) {
      labels_.insert(guard.label);
      checker_.attempt({.name = guard.label, .place = event_.place},
                       [&] { ElementChecker::refuse(guard.formula, forbidden_); });
    }
    for (const Action& action : event_.actions) {
      labels_.insert(action.label);
      checker_.attempt({.name = action.label, .place = event_.place}, [&] { claim_targets(action.assignment); });
    }
  }

  void declare_parameters() {
    for (const Event* abstract : abstract_) {
      for (const Symbol& parameter : abstract->parameters) {
        if (scope_.contains(parameter.name)) {
          checker_.fail(
              event_.place,
              fmt::format("{} is a parameter of the event that {} refines, and also a variable, constant or set",
                          quoted_text(parameter.name), name_),
              "rename one");
        }
        if (abstract_parameters_.emplace(parameter.name, parameter.type).first->second != parameter.type)
          checker_.fail(event_.place, fmt::format("the events that {} merges give {} different types", name_,
                                                  quoted_text(parameter.name)));
      }
    }
    const auto borrow = [&](const std::string& name) {
      if (borrowed_.insert(name).second && scope_.contains(name)) hidden_[name] = scope_[name];
    };
    for (const Symbol& parameter : event_.parameters) {
      borrow(parameter.name);
      scope_[parameter.name] = parameter.type;
    }
    for (const Element& parameter : written_.parameters) {
      borrow(parameter.name);
      checker_.declare(parameter, scope_);
      if (abstract_parameters_.contains(parameter.name)) scope_[parameter.name] = abstract_parameters_[parameter.name];
    }
  }

  void check_guards() {
    for (const Element& guard : written_.guards) checker_.claim_label(guard, labels_);
    checker_.predicates(written_.guards, scope_, forbidden_, event_.guards);
    if (checker_.faults() == earlier_faults_)
      std::ranges::move(checker_.typed(written_.parameters, scope_, "a guard"), std::back_inserter(event_.parameters));
  }

  void claim_targets(const Assignment& assignment) {
    for (const Symbol& target : assignment.targets) {
      ElementChecker::refuse(identifier(target), forbidden_);
      if (!around_.variables.contains(target.name))
        throw FormulaError{0, quoted_text(target.name) + " is not a variable, so it cannot be assigned"};
      if (!assigned_.insert(target.name).second)
        throw FormulaError{0, quoted_text(target.name) + " is assigned twice",
                           "actions are simultaneous, so join them into one"};
    }
    for (const Formula& value : assignment.values) {
      ElementChecker::refuse(value, forbidden_);
      if (event_.is_initialisation()) ElementChecker::refuse(value, around_.unset);
    }
  }

  void check_actions() {
    for (const Element& element : written_.actions) {
      checker_.claim_label(element, labels_);
      checker_.attempt(element, [&] {
        Assignment assignment = infer_types(parse_assignment(element.text, scope_), scope_);
        claim_targets(assignment);
        event_.actions.push_back({element.name, std::move(assignment), element.place, checker_.component()});
      });
    }
    if (!event_.is_initialisation() || checker_.faults() > earlier_faults_) return;
    std::vector<std::string> unset;
    for (const Symbol& variable : machine_.variables) {
      if (!assigned_.contains(variable.name)) unset.push_back(variable.name);
    }
    if (!unset.empty())
      checker_.warn(event_.place,
                    fmt::format("INITIALISATION does not assign {}, so any value may come first", listed(unset)),
                    "uninitialised");
  }

  // The abstract parameters that are gone, and the new values of variables that are gone and were chosen freely.
  [[nodiscard]] std::set<std::string> needing_witnesses() const {
    std::set<std::string> names;
    for (const auto& [name, type] : abstract_parameters_) {
      if (!has_symbol(event_.parameters, name)) names.insert(name);
    }
    if (abstract_.empty()) return names;
    std::map<std::string, bool> is_chosen;
    if (event_.is_initialisation()) {
      for (const Symbol& variable : machine_.abstract->variables) is_chosen[variable.name] = true;
    }
    for (const Action& action : abstract_[0]->actions) {
      for (const Symbol& target : action.assignment.targets)
        is_chosen[target.name] = action.assignment.kind != Assignment::Kind::becomes_equal;
    }
    for (const auto& [name, is_free] : is_chosen) {
      if (is_free && !around_.variables.contains(name)) names.insert(primed({name, {}}).name);
    }
    return names;
  }

  void read_witnesses(std::set<std::string>& needed) {
    Scope scope = scope_;
    ElementChecker::Forbidden forbidden = event_.is_initialisation() ? around_.unset : around_.gone;
    scope.insert(abstract_parameters_.begin(), abstract_parameters_.end());
    for (const Symbol& variable : machine_.variables) scope[primed(variable).name] = variable.type;
    if (machine_.abstract) {
      for (const Symbol& variable : machine_.abstract->variables) {
        scope[primed(variable).name] = variable.type;
        if (!around_.variables.contains(variable.name)) forbidden.erase(variable.name);
      }
    }
    for (const Element& witness : written_.witnesses) {
      if (needed.erase(witness.name) > 0) {
        checker_.predicates({&witness, 1}, scope, forbidden, event_.witnesses);
      } else {
        checker_.warn(
            witness.place,
            fmt::format("{} needs no witness for {}, so this one is not used", name_, quoted_text(witness.name)),
            "witness");
      }
    }
  }

  void check_witnesses() {
    std::set<std::string> needed = needing_witnesses();
    if (!written_.witnesses.empty()) read_witnesses(needed);
    for (const std::string& name : needed)
      checker_.warn(event_.place,
                    fmt::format("{} has no witness for {}, so nothing is known of it", name_, quoted_text(name)),
                    "witness");
  }

  const WrittenEvent& written_;
  const Machine& machine_;
  const Surroundings& around_;
  ElementChecker& checker_;
  std::size_t earlier_faults_;
  std::string name_;
  Event event_;
  Scope& scope_;
  const ElementChecker::Forbidden& forbidden_;
  std::set<std::string> borrowed_;  // the names that it has entered in the scope
  Scope hidden_;                    // what any of them meant before
  Scope abstract_parameters_;
  std::vector<const Event*> abstract_;
  std::set<std::string> labels_;
  std::set<std::string> assigned_;
};

}  // namespace

void check_events(const Component& component, Machine& machine, ElementChecker& checker) {
  Surroundings around(machine);
  std::set<std::string> labels;
  for (const WrittenEvent& written : component.events) checker.claim_label(written.head, labels);
  if (!labels.contains(std::string(initialisation))) {
    const WrittenEvent empty{{.name = std::string(initialisation), .place = machine.place}};
    machine.events.push_back(EventChecker(empty, machine, around, checker).check());
  }
  std::set<std::string> refined;
  for (const WrittenEvent& written : component.events) {
    Event event = EventChecker(written, machine, around, checker).check();
    refined.insert(event.refines.begin(), event.refines.end());
    machine.events.insert(event.is_initialisation() ? machine.events.begin() : machine.events.end(), std::move(event));
  }
  checker.throw_if_any();
  if (!machine.abstract) return;
  for (const Event& abstract : machine.abstract->events) {
    const auto is_disabled = [](const Labelled& guard) { return guard.formula->op == Op::falsity; };
    if (!abstract.is_initialisation() && !refined.contains(abstract.label) &&
        std::ranges::none_of(abstract.guards, is_disabled))
      checker.warn(machine.place,
                   fmt::format("no event refines {} of {}, so it can no longer happen", quoted_text(abstract.label),
                               machine.abstract->name),
                   "unrefined");
  }
}

}  // namespace hanrei::eventb
