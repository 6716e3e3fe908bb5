#include "notations/eventb/project/machine.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/eventb/project/element_checker.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::eventb {
namespace {

constexpr std::size_t longest_chain = 200;

class Flattener {
 public:
  Flattener(const Project& project, Diagnostics& diagnostics) : project_(project), diagnostics_(diagnostics) {}

  std::shared_ptr<const Machine> flatten(const Component& component) {
    const std::string& name = component.head.name;
    if (const auto failed = failed_.find(name); failed != failed_.end()) throw InputError(failed->second);
    if (done_.contains(name)) return done_[name];
    path_.push_back(name);
    try {
      done_[name] = std::make_shared<Machine>(check(component));
    } catch (const InputError& error) {
      failed_.emplace(name, error.faults());
    }
    path_.pop_back();
    return flatten(component);
  }

 private:
  std::shared_ptr<const Machine> referred(const Element& reference, bool is_machine) {
    const std::string_view kind = is_machine ? "machine" : "context";
    const Component* component = project_.find(reference.name);
    if (component == nullptr) {
      throw InputError(reference.place, fmt::format("the {} {} is missing", kind, quoted_text(reference.name)),
                       fmt::format("put {}.{} beside this file, or name the file that has it too",
                                   printable(reference.name), is_machine ? "bum" : "buc"));
    }
    if (component->is_machine != is_machine)
      throw InputError(reference.place, fmt::format("{} is not a {}", quoted_text(reference.name), kind));
    if (const auto first = std::ranges::find(path_, reference.name); first != path_.end()) {
      throw InputError(reference.place,
                       fmt::format("there is {} cycle: {} → {}", is_machine ? "a refinement" : "an extension",
                                   fmt::join(first, path_.end(), " → "), reference.name),
                       "remove one of its links");
    }
    std::shared_ptr<const Machine> found = path_.size() < longest_chain ? flatten(*component) : nullptr;
    std::size_t& height = heights_[path_.back()];
    height = std::max(height, heights_[reference.name] + 1);
    if (!found || height >= longest_chain)
      throw InputError(reference.place,
                       fmt::format("more than {} components build on each other, which is the limit", longest_chain));
    return found;
  }

  // Each context once, after those that it extends.
  void list_contexts(const std::vector<Element>& references, std::vector<const Component*>& contexts) {
    for (const Element& reference : references) {
      referred(reference, false);
      const Component* context = project_.find(reference.name);
      if (std::ranges::count(contexts, context) > 0) continue;
      list_contexts(context->contexts, contexts);
      contexts.push_back(context);
    }
  }

  Scope see_contexts(const Component& component, Machine& machine, ElementChecker& checker) {
    std::vector<const Component*> contexts;
    std::vector<const Component*> chain{&component};
    for (const Machine* level = machine.abstract.get(); level != nullptr; level = level->abstract.get())
      chain.insert(chain.begin(), project_.find(level->name));
    for (const Component* level : chain) list_contexts(level->contexts, contexts);
    Scope scope;
    for (const Component* context : contexts) {
      const Machine& checked = *done_.at(context->head.name);
      declare_sets(*context, machine, scope, checker);
      for (const Element& constant : context->identifiers) checker.declare(constant, scope);
      machine.constants.insert(machine.constants.end(), checked.constants.end() - std::ssize(context->identifiers),
                               checked.constants.end());
      machine.axioms.insert(machine.axioms.end(), checked.axioms.end() - std::ssize(context->predicates),
                            checked.axioms.end());
    }
    return machine.scope();
  }

  static void declare_sets(const Component& context, Machine& machine, Scope& scope, ElementChecker& checker) {
    for (const Element& set : context.sets) {
      checker.declare(set, scope);
      scope[set.name] = Type::set_of(Type::carrier(set.name));
      machine.sets.push_back(set.name);
    }
  }

  static void declare_variables(const Component& component, Machine& machine, Scope& scope, ElementChecker& checker) {
    Scope kept;
    if (machine.abstract) {
      machine.invariants = machine.abstract->invariants;
      machine.disappeared = machine.abstract->disappeared;
      for (const Symbol& variable : machine.abstract->variables) {
        if (std::ranges::count(component.identifiers, variable.name, &Element::name) == 0) {
          machine.disappeared.push_back(variable);
        } else {
          kept[variable.name] = variable.type;
        }
      }
    }
    for (const Symbol& variable : machine.disappeared) {
      checker.declare({.name = variable.name, .place = machine.place}, scope);
      scope[variable.name] = variable.type;
    }
    for (const Element& variable : component.identifiers) {
      checker.declare(variable, scope);
      if (kept.contains(variable.name)) scope[variable.name] = kept[variable.name];
    }
  }

  static ElementChecker::Forbidden gone(std::span<const Symbol> variables) {
    ElementChecker::Forbidden forbidden;
    for (const Symbol& variable : variables)
      forbidden[variable.name] = "is a variable that has disappeared in a refinement";
    return forbidden;
  }

  Machine check(const Component& component) {
    Machine machine{component.head.name, component.head.place, !component.is_machine};
    ElementChecker checker(project_, machine.name, diagnostics_);
    if (component.refines.size() > 1)
      throw InputError(component.refines[1].place, "a machine refines at most one machine");
    if (!component.refines.empty()) machine.abstract = referred(component.refines[0], true);
    Scope scope = see_contexts(component, machine, checker);
    declare_sets(component, machine, scope, checker);
    declare_variables(component, machine, scope, checker);
    checker.throw_if_any();

    std::set<std::string> labels;
    for (const Element& predicate : component.predicates) checker.claim_label(predicate, labels);
    checker.predicates(component.predicates, scope, machine.abstract ? gone(machine.abstract->disappeared) : gone({}),
                       machine.is_context ? machine.axioms : machine.invariants);
    checker.throw_if_any();
    std::ranges::move(checker.typed(component.identifiers, scope, machine.is_context ? "an axiom" : "an invariant"),
                      std::back_inserter(machine.is_context ? machine.constants : machine.variables));
    checker.throw_if_any();
    if (machine.is_context) return machine;
    checker.variants(component.variants, scope, gone(machine.disappeared), machine.variants);
    check_events(component, machine, checker);
    return machine;
  }

  const Project& project_;
  Diagnostics& diagnostics_;
  std::map<std::string, std::shared_ptr<const Machine>> done_;
  std::map<std::string, Diagnostics> failed_;
  std::map<std::string, std::size_t> heights_;  // how many lie below, whichever was checked first
  std::vector<std::string> path_;
};

const Component& component_named(const Project& project, std::string_view name) {
  if (const Component* component = project.find(name)) return *component;
  std::vector<std::string> names(project.components.size());
  std::ranges::transform(project.components, names.begin(), [](const Component& each) { return each.head.name; });
  throw InputError({}, "there is no machine or context " + quoted_text(name), did_you_mean(name, names));
}

}  // namespace

const Event* Machine::find_event(std::string_view label) const {
  const auto found = std::ranges::find(events, label, &Event::label);
  return found == events.end() ? nullptr : &*found;
}

Scope Machine::scope() const {
  Scope scope;
  for (const std::string& set : sets) scope[set] = Type::set_of(Type::carrier(set));
  for (const Symbol& constant : constants) scope[constant.name] = constant.type;
  for (const Symbol& variable : variables) scope[variable.name] = variable.type;
  return scope;
}

std::shared_ptr<const Machine> flatten(const Project& project, std::string_view component, Diagnostics& diagnostics) {
  return Flattener(project, diagnostics).flatten(component_named(project, component));
}

std::vector<std::shared_ptr<const Machine>> flatten_named(const Project& project, Diagnostics& diagnostics) {
  Flattener flattener(project, diagnostics);
  ErrorCollector errors;
  std::vector<std::shared_ptr<const Machine>> machines;
  for (const std::string& name : project.named)
    errors.attempt([&] { machines.push_back(flattener.flatten(component_named(project, name))); });
  errors.throw_if_any();
  return machines;
}

std::string chosen_machine(const Project& project, std::string_view wanted) {
  if (!wanted.empty()) return component_named(project, wanted).head.name;
  std::vector<std::string> machines = project.named;
  std::erase_if(machines, [&](const std::string& name) { return !component_named(project, name).is_machine; });
  if (machines.empty())
    throw InputError({project.components.at(0).head.place.file}, "there is no machine here, only contexts",
                     "name a machine");
  std::vector<std::string> leaves = machines;
  for (const std::string& name : machines) {
    for (const Element& abstract : component_named(project, name).refines) std::erase(leaves, abstract.name);
  }
  if (leaves.size() > 1)
    throw InputError({}, "there are several machines: " + listed(leaves), "choose one with --machine");
  return leaves.empty() ? machines.front() : leaves.front();  // flatten() reports the cycle
}

Formula read_formula(const std::string& text, Scope scope) {
  try {
    return infer_types(parse_formula(text, scope), scope);
  } catch (const FormulaError& error) {
    throw InputError({}, fmt::format("in {}: {}", quoted_text(text), error.fault), error.way_out);
  }
}

}  // namespace hanrei::eventb
