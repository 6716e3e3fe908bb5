#include "bridges/conformance/findings/conclusion.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "bridges/conformance/code/flow.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::conformance {
namespace {

using engine::Exhibit;
using engine::Tone;

std::string position_of(const Place& place) {
  return !place.cell.empty()  ? place.cell
         : place.file.empty() ? ""
                              : fmt::format("{}:{}", std::filesystem::path(place.file).filename().string(), place.line);
}

Exhibit replaced_methods(const Comparison& comparison) {
  Exhibit exhibit{"opaque", "Methods that are not run", {"method", "why", "returns", "at"}};
  std::set<const Method*> seen;
  for (std::size_t i = 0; i < comparison.weave.stubs.size(); ++i) {
    const Stub& stub = comparison.weave.stubs[i];
    if (stub.source || !comparison.monitor.has_called(i) || !seen.insert(stub.method).second) continue;
    std::vector<std::string> values;
    values.reserve(stub.domain.size());
    for (const Recipe& recipe : stub.domain) values.push_back(show(recipe, {}));
    exhibit.rows.push_back(
        {{stub.method->signature(), std::string(stub.reason), listed(values, 6), position_of(stub.place)},
         stub.place,
         values.empty() ? Tone::plain : Tone::doubtful});
  }
  return exhibit;
}

Exhibit driver_calls(const Comparison& comparison) {
  Exhibit exhibit{"driver", "What the driver calls", {"action", "on", "with"}, {}, true};
  for (std::size_t i = 0; comparison.weave.callers > 0 && i < comparison.binding.actions.size(); ++i) {
    const Action& action = comparison.binding.actions[i];
    std::vector<std::string> arguments;
    for (const Slot& slot : action.slots) {
      std::vector<std::string> values;
      values.reserve(slot.tried.size());
      for (const JavaValue& value : slot.tried) values.push_back(value.show());
      arguments.push_back(fmt::format("{}: {}", slot.name, listed(values, 20)));
    }
    const auto& receiver = comparison.weave.calls[i].receiver;
    exhibit.rows.push_back(
        {{action.name, receiver ? show(*receiver, comparison.weave.shared) : action.method->owner->title(),
          fmt::format("{}", fmt::join(arguments, "; "))},
         action.place});
  }
  return exhibit;
}

// The user's methods that an action runs or could run, and under --main, all that were entered.
std::set<const Method*> methods_that_count(const Comparison& comparison) {
  const CodeBase& code = *comparison.binding.code;
  std::vector<const Method*> open;
  for (const Action& action : comparison.binding.actions)
    std::ranges::copy(code.bodies_of(*action.method), std::back_inserter(open));
  std::set<const Method*> methods;
  while (!open.empty()) {
    const Method& method = *open.back();
    open.pop_back();
    for (std::size_t i = 0; i == 0 ? methods.insert(&method).second : i < method.instructions.size(); ++i) {
      const Method* called = is_call(method.instructions[i].op) ? code.method(method.operand_of(i)) : nullptr;
      if (called != nullptr) std::ranges::copy(code.bodies_of(*called), std::back_inserter(open));
    }
  }
  return methods;
}

void add_unreached_branches(const Comparison& comparison, Exhibit& exhibit) {
  const std::vector<Site>& sites = comparison.weave.sites;
  const std::set<const Method*> methods = methods_that_count(comparison);
  std::set<std::pair<const Method*, std::size_t>> met;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    if (sites[i].form == Site::Form::edge && comparison.monitor.has_passed(i))
      met.emplace(sites[i].method, sites[i].instruction);
  }
  std::set<std::pair<std::string, int>> lines;
  for (std::size_t i = 0; i < sites.size(); ++i) {
    const auto& [form, method, instruction, target] = sites[i];
    if (form != Site::Form::edge || comparison.monitor.has_passed(i) || !met.contains({method, instruction}) ||
        !methods.contains(method))
      continue;
    // A compiler adds a default to every switch, and a test of hash codes to one on strings.
    const Instruction& branch = method->instructions[instruction];
    const Place place = method->place(instruction);
    if ((branch.op == Op::lookupswitch && method->index_of(branch.operand) == target) ||
        contains(source_line(*method, instruction), "switch") != (branch.op == Op::lookupswitch))
      continue;
    if (lines.emplace(place.file, place.line).second)
      exhibit.rows.push_back(
          {{"a branch", source_line(*method, instruction), position_of(place)}, place, Tone::doubtful});
  }
}

Exhibit never_reached(const Comparison& comparison) {
  const Monitor::Reach& reach = comparison.monitor.reach();
  Exhibit exhibit{"unreached", "Never reached", {"kind", "what", "at"}};
  std::set<const tables::Alternative*> taken;
  for (const auto& [state, rule] : reach.steps) taken.insert(rule);
  for (std::uint32_t number = 0; number < comparison.binding.actions.size(); ++number) {
    const Action& action = comparison.binding.actions[number];
    if (!reach.actions.contains(number))
      exhibit.rows.push_back(
          {{"a method", action.method->signature(), position_of(action.place)}, action.place, Tone::doubtful});
    for (const auto& [key, cell] : comparison.binding.design().machines[action.process].cells) {
      for (std::size_t i = 0; key.second == action.event && i < cell.alternatives.size(); ++i) {
        const tables::Alternative& rule = cell.alternatives[i];
        if (rule.outcome == tables::Outcome::step && !taken.contains(&rule))
          exhibit.rows.push_back(
              {{"a rule", action.name + rule.caption, position_of(rule.place)}, rule.place, Tone::doubtful});
      }
    }
  }
  add_unreached_branches(comparison, exhibit);
  return exhibit;
}

void add_assumptions(const Comparison& comparison, const Exhibit& replaced, std::vector<std::string>& assumptions) {
  const Binding& binding = comparison.binding;
  const auto has_sampled = [](const Action& action) { return std::ranges::any_of(action.slots, &Slot::is_sampled); };
  if (comparison.weave.callers > 0 && std::ranges::any_of(binding.actions, has_sampled))
    assumptions.emplace_back("the arguments that the driver tries");
  if (comparison.weave.callers > 1) assumptions.push_back(fmt::format("at most {} callers", comparison.weave.callers));
  for (const std::uint32_t variable : comparison.monitor.reach().bounding)
    assumptions.push_back(fmt::format("{} stays within {}", binding.design().variables[variable].name,
                                      binding.design().variables[variable].domain->show()));
  if (!replaced.rows.empty())
    assumptions.push_back(fmt::format("the listed behaviour of {} not run", counted(replaced.rows.size(), "method")));
  if (std::ranges::any_of(binding.actions, [](const Action& action) { return !action.free_inputs.empty(); }))
    assumptions.emplace_back("conditions in prose are as the code takes them");
}

}  // namespace

void show_both_sides(const Comparison& comparison, const Disagreement* found, engine::Violation& violation) {
  if (!violation.remarks.empty() && violation.remarks.front().place != violation.place) {
    if (!violation.place.cell.empty()) violation.remarks.push_back({violation.place, "the specification"});
    violation.place = violation.remarks.front().place;
  }
  if (!violation.trace || violation.trace->steps.empty()) return;
  engine::Trace& trace = *violation.trace;
  engine::TraceStep& last = trace.steps.back();
  if (found == nullptr) return;
  last.description.place = violation.place;
  const auto change = [&](const std::string& name, const std::string& to) {
    std::string& value = std::ranges::find(trace.last, name, &engine::NamedValue::name)->value;
    if (value != to) last.changes.push_back({name, std::exchange(value, to), to});
  };
  const std::vector<engine::NamedValue> wanted = comparison.monitor.specification().describe(found->move.next);
  for (std::size_t i = 0; i < found->completion.observed.size(); ++i) {
    const Observer& observer = comparison.binding.observers[i];
    const Domain& domain = *comparison.binding.design().variables[observer.variable].domain;
    const JavaValue& value = found->completion.observed[i];
    const auto stored = comparison.binding.vocabulary.stored(domain, value);
    const std::string actual = stored ? domain.show(*stored) : value.show();
    if (actual == std::ranges::find(wanted, observer.name, &engine::NamedValue::name)->value ||
        (!stored && value.form == JavaValue::Form::null && i != found->observer))
      continue;
    // Until the last step the two agreed.
    const std::string name = observer.name + " (code)";
    for (auto* values : {&trace.initial, &trace.last}) {
      const auto own = std::ranges::find(*values, observer.name, &engine::NamedValue::name);
      values->insert(own + 1, {name, own->value});
    }
    for (engine::TraceStep& step : std::span(trace.steps).first(trace.steps.size() - 1)) {
      const auto own = std::ranges::find(step.changes, observer.name, &engine::Change::name);
      if (own != step.changes.end()) step.changes.insert(own + 1, {name, own->from, own->to});
    }
    change(name, actual);
  }
  for (const auto& [name, value] : wanted) change(name, value);
}

void describe_reach(const Comparison& comparison, bool is_whole, engine::Result& result) {
  Exhibit replaced = replaced_methods(comparison);
  add_assumptions(comparison, replaced, result.assumptions);
  result.exhibits.push_back(std::move(replaced));
  result.exhibits.push_back(driver_calls(comparison));
  Exhibit& left_out = result.exhibits.emplace_back(
      Exhibit{"leftOut", "Fields that cannot affect the specification, and are left out", {"field"}, {}, true});
  for (const Field* field : comparison.weave.left_out) left_out.rows.push_back({{field->title()}});
  if (!is_whole) return;
  result.exhibits.push_back(never_reached(comparison));
  const Binding& binding = comparison.binding;
  for (const tables::Variable& variable : binding.design().variables) {
    if (variable.role == tables::Variable::Role::internal ||
        std::ranges::count(binding.observers, variable.storage.id, &Observer::variable) > 0)
      continue;
    result.diagnostics.push_back(
        {binding.observers.empty() ? Severity::warning : Severity::note, binding.actions.front().place,
         quoted_text(variable.name) + " has no 'observed as', so its value is never compared with the code's",
         "unobserved"});
  }
  for (std::size_t i = 0; i < binding.observers.size(); ++i) {
    if (!comparison.monitor.reach().observers.contains(i))
      result.diagnostics.push_back({Severity::warning, binding.observers[i].cell.place,
                                    quoted_text(binding.observers[i].cell.text) + " was null after every action",
                                    "unobserved"});
  }
}

}  // namespace hanrei::conformance
