#include "notations/tables/design/design.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

namespace hanrei::tables {

void Effect::append(const Effect& more) {
  if (more.reply) {
    reply = more.reply;
    reply->after += actions.size();
  }
  actions.insert(actions.end(), more.actions.begin(), more.actions.end());
  prose.insert(prose.end(), more.prose.begin(), more.prose.end());
}

const Cell* Machine::cell(StateId state, std::size_t event) const {
  const auto found = cells.find({state, event});
  return found == cells.end() ? nullptr : &found->second;
}

bool Machine::is_final(StateId leaf) const {
  return std::ranges::any_of(final_states, [&](StateId state) { return states->encloses(state, leaf); });
}

std::string Machine::instance_name(std::size_t instance) const {
  return has_instances ? fmt::format("{}[{}]", name, instance) : name;
}

std::size_t Machine::event_of(Integer message) const {
  const auto carries = [&](const Event& event) {
    return event.role == Event::Role::queued && event.messages.contains(message);
  };
  return static_cast<std::size_t>(std::ranges::find_if(events, carries) - events.begin());
}

std::uint32_t Design::add_variable(Variable variable, const Place& place) {
  constexpr std::size_t most_elements = 65'536;
  elements += variable.initial.size();
  if (elements > most_elements) {
    throw InputError(place, fmt::format("a state would hold more than the limit of {} values", most_elements));
  }
  const auto id = static_cast<std::uint32_t>(variables.size());
  variable.storage = {id, variable.domain->stored, static_cast<std::uint32_t>(variable.initial.size())};
  variables.push_back(std::move(variable));
  return id;
}

std::uint32_t Design::add_input(std::string name, Input::Role role, DomainRef domain) {
  const guarded::Local local{static_cast<std::uint32_t>(inputs.size()), domain->stored};
  inputs.push_back({std::move(name), role, std::move(domain), local});
  return local.id;
}

Expr Design::read(std::uint32_t variable, const Expr& index) const { return load(variables[variable].storage, index); }

Expr Design::message_of(const Send& send) const {
  const Event& event = machines[send.machine].events[send.event];
  Expr code = 0;
  for (std::size_t i = 0; i < event.parameters.size(); ++i) {
    const Interval range = inputs[event.parameters[i]].local.range;
    code = (code * static_cast<Integer>(range.size())) + (send.arguments[i] - range.min);
  }
  return code + event.messages.min;
}

std::vector<Expr> Design::arguments_of(const Event& event, const Expr& message) const {
  std::vector<Expr> arguments;
  // Adding the size keeps the dividend natural for every message, which proves the arguments in range.
  const auto size = static_cast<Integer>(event.messages.size());
  Expr code = message + ((size - (event.messages.min % size)) % size);
  for (const std::uint32_t parameter : event.parameters | std::views::reverse) {
    const Interval range = inputs[parameter].local.range;
    arguments.insert(arguments.begin(), (code % static_cast<Integer>(range.size())) + range.min);
    code = code / static_cast<Integer>(range.size());
  }
  return arguments;
}

std::string Design::show_message(const Machine& machine, Integer message) const {
  const Event& event = machine.events[machine.event_of(message)];
  std::vector<std::string> shown;
  for (const Expr& argument : arguments_of(event, message)) {
    shown.push_back(inputs[event.parameters[shown.size()]].domain->show(argument->range.min));
  }
  return shown.empty() ? event.name : fmt::format("{}({})", event.name, fmt::join(shown, ", "));
}

std::string element_name(const std::string& name, std::span<const std::uint32_t> dimensions, std::size_t element) {
  std::string indices;
  for (const std::uint32_t size : dimensions | std::views::reverse) {
    indices.insert(0, fmt::format("[{}]", element % size));
    element /= size;
  }
  return name + indices;
}

void for_each_expression(const Action& action, const std::function<void(const Expr&)>& visit) {
  if (const auto* assignment = std::get_if<Assignment>(&action)) {
    visit(assignment->index);
    visit(assignment->value);
  } else {
    visit(std::get<Send>(action).instance);
    for (const Expr& argument : std::get<Send>(action).arguments) visit(argument);
  }
}

Action rewritten(Action action, const std::function<Expr(const Expr&)>& replace) {
  if (auto* assignment = std::get_if<Assignment>(&action)) {
    assignment->index = rewrite(assignment->index, replace);
    assignment->value = rewrite(assignment->value, replace);
  } else {
    auto& send = std::get<Send>(action);
    send.instance = rewrite(send.instance, replace);
    for (Expr& argument : send.arguments) argument = rewrite(argument, replace);
  }
  return action;
}

}  // namespace hanrei::tables
