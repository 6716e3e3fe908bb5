#include "notations/tables/export/csp_steps.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/tables/export/promela_terms.hpp"
#include "support/text.hpp"

namespace hanrei::tables {

std::string csp_choice(std::span<const std::string> alternatives, std::size_t indent) {
  const std::string margin(indent, ' ');
  if (alternatives.empty()) return margin + "STOP\n";
  std::string text;
  for (const std::string& alternative : alternatives) {
    text += margin + (text.empty() ? "   " : "[] ") + replace_all(trim(alternative), "\n", "\n   " + margin) + "\n";
  }
  return text;
}

void CspSteps::warn_if_wide(const Place& place) {
  if (terms_.take_wide())
    diagnostics_.push_back(
        {Severity::warning, place, "a value here may pass the 32 bits that CSPm computes in", "export"});
}

CspScope CspSteps::scope_with(const InputSet& inputs) const {
  CspScope scope = terms_.state();
  for (const std::uint32_t input : inputs) scope.locals[input] = terms_.input(input);
  return scope;
}

std::string CspSteps::for_each_value(const InputSet& inputs, const std::string& body) const {
  if (inputs.empty()) return body;
  std::vector<std::string> generators;
  for (const std::uint32_t input : inputs)
    generators.push_back(fmt::format("{} : {}", terms_.input(input), csp_set(design_.inputs[input].local.range)));
  return fmt::format("([] {} @\n  {})", fmt::join(generators, ", "), replace_all(body, "\n", "\n  "));
}

std::string CspSteps::unless_undefined(const Expr& value, const CspScope& scope) {
  const Expr defined = is_defined(value);
  return defined.is(1) ? "" : fmt::format("if {} then FAULT else\n  ", terms_.truth(negation(defined), scope));
}

// A short term takes the variable's place; a long one gets a name, so that terms do not double with each action.
std::string CspSteps::assign(std::uint32_t variable, const Expr& index, const std::string& value, CspScope& scope) {
  constexpr std::size_t longest_inline = 60;
  if (!scope.variables.contains(variable)) return {};  // it has only one value
  std::string& term = scope.variables[variable] = terms_.with_element(variable, index, value, scope);
  if (term.size() <= longest_inline) return {};
  if (temporaries_used_ == temporaries_.size()) temporaries_.push_back(terms_.identifier("new"));
  const std::string& name = temporaries_[temporaries_used_++];
  return fmt::format("let {} = {} within\n  ", name, std::exchange(term, name));
}

std::string CspSteps::send(const Send& action, CspScope& scope) {
  const Machine& receiver = design_.machines[action.machine];
  const std::uint32_t queue = receiver.queue.value_or(Machine::Queue{}).length;
  const std::string before = terms_.element(queue, action.instance, scope);
  const std::string is_full = fmt::format("length({}) == {}", before, receiver.capacity);
  std::string longer = terms_.call("add", {before, terms_.event(action, scope)});
  if (receiver.when_full == Machine::WhenFull::drop)
    longer = fmt::format("(if {} then {} else {})", is_full, before, longer);
  const std::string test =
      receiver.when_full == Machine::WhenFull::error ? fmt::format("if {} then FAULT else\n  ", is_full) : "";
  return test + assign(queue, action.instance, longer, scope);
}

std::string CspSteps::act(const Action& action, CspScope& scope) {
  const auto* assignment = std::get_if<Assignment>(&action);
  if (assignment == nullptr) return send(std::get<Send>(action), scope);
  const auto& [variable, index, value] = *assignment;
  return assign(variable, index, terms_.value(variable, value, scope), scope);
}

std::string CspSteps::tell(const Option& option, const Context& context, std::size_t position, const CspScope& scope) {
  std::string text;
  for (const auto& [monitor, channels] : monitors_) {
    for (const Signal& signal : monitor->signals_of(context.process, option, context.is_start_up)) {
      if (signal.position != position) continue;
      std::string event = channels[signal.reaction];
      for (const Expr& argument : signal.arguments) event += "." + terms_.number(argument, scope);
      if (!signal.condition.is(1))
        event = fmt::format("(if {} then {} else untold)", terms_.truth(signal.condition, scope), event);
      text += event + " ->\n  ";
    }
  }
  return text;
}

std::string CspSteps::effect(const Option& option, const Context& context, CspScope scope) {
  const Process& process = system_.processes[context.process];
  const auto& queue = system_.machine_of(process).queue;
  temporaries_used_ = 0;
  std::string text;
  if (queue && !context.is_start_up && system_.is_queued(process, option)) {
    const std::string before = terms_.element(queue->length, process.instance, scope);
    text = assign(queue->length, process.instance,
                  context.position == "0" ? "tail(" + before + ")" : terms_.call("without", {before, context.position}),
                  scope);
  }
  const std::vector<Action>& actions = option.effect.actions;
  for (std::size_t i = 0; i < actions.size(); ++i) {
    Action checked = actions[i];
    if (auto* assignment = std::get_if<Assignment>(&checked))
      assignment->value = within(assignment->value, design_.variables[assignment->variable].storage.range, {});
    for_each_expression(checked, [&](const Expr& part) { text += unless_undefined(part, scope); });
    text += tell(option, context, i, scope);
    text += act(actions[i], scope);
  }
  return text + tell(option, context, actions.size(), scope) + csp_process(context.next, scope);
}

std::string CspSteps::after(std::span<const Assignment> assignments, CspScope scope, const std::string& process) {
  temporaries_used_ = 0;
  std::string text;
  for (const Assignment& assignment : assignments) text += act(assignment, scope);
  return text + csp_process(process, scope);
}

std::string CspSteps::branch(const Option& option, const Context& context) {
  const Process& process = system_.processes[context.process];
  const Machine& machine = system_.machine_of(process);
  InputSet inputs = inputs_of(option);
  inputs.insert(context.known.begin(), context.known.end());
  if (!context.is_start_up)
    std::ranges::copy(machine.events[option.event].parameters, std::inserter(inputs, inputs.end()));
  const CspScope scope = scope_with(inputs);
  std::erase_if(inputs, [&](std::uint32_t input) { return context.known.contains(input); });

  const std::string event = context.is_start_up ? "start" : terms_.event(event_of(system_, process, option), scope);
  const bool is_queued = !context.is_start_up && system_.is_queued(process, option);
  const auto guarded_by = [&](const Expr& condition, const std::string& body) {
    std::vector<std::string> tests;
    if (is_queued && machine.queue)
      tests.push_back(terms_.call(
          "waits", {terms_.element(machine.queue->length, process.instance, scope), context.position, event}));
    if (!condition.is(1)) tests.push_back(terms_.truth(condition, scope));
    return tests.empty() ? "(" + body + ")" : fmt::format("({} & {})", fmt::join(tests, " and "), body);
  };
  const Expr condition = guarded::all_of({option.guard, option.room});
  const Expr defined = is_defined(condition);
  const Expr is_enabled = guarded::all_of({defined, condition});
  std::vector<std::string> ways;
  if (!defined.is(1)) ways.push_back(guarded_by(negation(defined), event + " -> FAULT"));
  if (option.outcome == Outcome::defer) {
    if (is_queued) ways.push_back(guarded_by(is_enabled, "look(position + 1)"));
  } else if (option.outcome == Outcome::impossible || option.outcome == Outcome::undecided) {
    ways.push_back(guarded_by(is_enabled, event + " -> FAULT"));
  } else if (is_queued || option.outcome == Outcome::step) {
    ways.push_back(guarded_by(is_enabled, event + " ->\n  " + effect(option, context, scope)));
  }
  warn_if_wide(*option.place);
  const std::string caption = option.source == nullptr ? "" : option.source->caption;
  return fmt::format("{}\n{}",
                     csp_comment(fmt::format("{} {}{}", option.place->cell,
                                             context.is_start_up ? "" : machine.events[option.event].name, caption)),
                     for_each_value(inputs, ways.empty() ? "STOP" : fmt::format("{}", fmt::join(ways, "\n[] "))));
}

std::string CspSteps::steps_in(std::size_t process, std::size_t leaf) {
  const Process& own = system_.processes[process];
  const std::vector<Option>& options = own.options[leaf];
  const bool defers = std::ranges::count(options, Outcome::defer, &Option::outcome) > 0;
  const Context scanning{.process = process, .position = "position", .known = inputs_of_deferral(system_, own, leaf)};
  std::vector<std::string> branches;
  std::vector<std::string> scanned;
  for (const Option& option : options) {
    if (defers && system_.is_queued(own, option)) {
      scanned.push_back(branch(option, scanning));
    } else {
      branches.push_back(branch(option, {process}));
    }
  }
  if (defers)
    branches.push_back(
        for_each_value(scanning.known, "(let look(position) =\n" + csp_choice(scanned, 2) + " within look(0))"));
  return branches.empty() ? "" : csp_choice(branches, 2);
}

std::string CspSteps::start_up(std::size_t process, const std::string& next) {
  std::vector<std::string> branches;
  for (const Option& option : system_.processes[process].start_up)
    branches.push_back(branch(option, {.process = process, .next = next, .is_start_up = true}));
  return csp_choice(branches, 2);
}

}  // namespace hanrei::tables
