#include "notations/promela/semantics/storage.hpp"

#include <fmt/format.h>

#include "support/text.hpp"

namespace hanrei::promela {
namespace {

using Role = Storage::Origin::Role;

constexpr std::uint64_t most_values = 1U << 20U;

Role role_of(const Scalar& type) { return type.kind == Scalar::Kind::channel ? Role::channel : Role::data; }

}  // namespace

Storage::Storage(const System& system, Shape given) : shape(std::move(given)), spec_(*system.spec) {
  for (std::uint32_t number = 0; number < spec_.variables.size(); ++number) {
    if (!spec_.variables[number].proctype) add_declared(number, std::nullopt, false);
  }
  process_count = add({Role::channel, byte_range, {&spec_, 0}}, 1);
  last_pid = add(
      {spec_.reads_last_pid ? Role::data : Role::exact, {0, spec_.reads_last_pid ? byte_range.max : 0}, {&spec_, 1}},
      1);
  trace_location = add({Role::exact, {0, system.trace ? std::ssize(system.trace->locations) - 1 : 0}}, 1);
  for (std::uint32_t instance = 0; instance < shape.instances.size(); ++instance) {
    const std::uint32_t number = shape.instances[instance].proctype;
    const Proctype& proctype = spec_.proctypes[number];
    if (is_used(instance)) instances_[shape.instances[instance]] = instance;
    Process process{.first_variable = static_cast<std::uint32_t>(variables.size())};
    process.control = add({Role::exact, {0, std::ssize(system.graphs[number].locations) - 1}, {}, instance}, 1);
    process.priority =
        add(spec_.has_priorities
                ? Origin{spec_.sets_priorities ? Role::data : Role::fixed, byte_range, {&proctype, 0}, instance}
                : Origin{Role::exact, {1, 1}, {}, instance},
            1);
    for (const std::uint32_t variable : proctype.variables) {
      const bool is_parameter =
          std::ranges::count(proctype.parameters, variable, &std::pair<std::uint32_t, std::uint32_t>::first) > 0;
      add_declared(variable, instance, is_parameter);
    }
    process.end_variable = static_cast<std::uint32_t>(variables.size());
    processes.push_back(process);
  }
}

guarded::Variable Storage::add(Origin origin, std::uint64_t length) {
  values_ += length;
  if (values_ > most_values) {
    spec_.sources.fail({.at = declaring_},
                       fmt::format("a state would be past the limit of {} values", with_commas(most_values)),
                       "make the arrays or the channels shorter");
  }
  guarded::Variable variable{static_cast<std::uint32_t>(variables.size()), origin.full_range,
                             static_cast<std::uint32_t>(length)};
  if (origin.instance && !is_used(*origin.instance)) {
    variable.range = {};
  } else if (!shape.ranges.empty() && origin.role != Role::exact) {
    variable.range = shape.ranges[variable.id];
    variable.is_tentative = true;
  }
  origins.push_back(origin);
  return variables.emplace_back(variable);
}

void Storage::add_declared(std::uint32_t number, std::optional<std::uint32_t> instance, bool is_parameter) {
  const Variable& variable = spec_.variables[number];
  declaring_ = variable.at;
  const bool is_computed = !variable.initial.empty() && variable.initial.front().form != Term::Form::constant;
  if (variable.is_assigned || is_parameter || is_computed) {
    const Role role = variable.is_assigned ? role_of(variable.type) : Role::fixed;
    declared_[{number, instance}] = add({role, variable.type.range, {&variable, 0}, instance}, variable.length).id;
  }
  if (!variable.channel) return;
  declared_queues_[{number, instance}] = queues.size();
  add_queues(variable, *variable.channel, instance);
}

void Storage::add_queues(const Variable& declaration, const ChannelType& type, std::optional<std::uint32_t> instance) {
  Queues added{&declaration, &type, instance, queues.empty() ? 1 : queues.back().end_id()};
  if (added.end_id() > Integer{most_channels} + 1) {
    spec_.sources.fail({.at = declaration.at}, "this makes more than the limit of 255 channels",
                       instance ? "is 'run' called without a bound?" : "make fewer");
  }
  added.length = add({type.capacity == 0 ? Role::exact : Role::queue_length, {0, type.capacity}, {&type, 0}, instance},
                     declaration.length);
  added.slots = added.length.range.max;
  for (std::size_t field = 0; field < type.fields.size() && !added.is_rendezvous(); ++field) {
    added.fields.push_back(add({role_of(type.fields[field]), type.fields[field].range, {&type, field + 1}, instance},
                               std::uint64_t{declaration.length} * std::max<Integer>(added.slots, 1)));
  }
  queues.push_back(std::move(added));
}

std::optional<std::uint32_t> Storage::instance_for(Instance wanted) const {
  const auto found = instances_.find(wanted);
  return found == instances_.end() ? std::nullopt : std::optional(found->second);
}

Storage::Key Storage::key_of(std::uint32_t variable, std::optional<std::uint32_t> instance) const {
  return {variable, spec_.variables[variable].proctype ? instance : std::nullopt};
}

const guarded::Variable* Storage::variable_for(std::uint32_t variable, std::optional<std::uint32_t> instance) const {
  const auto found = declared_.find(key_of(variable, instance));
  return found == declared_.end() ? nullptr : &variables[found->second];
}

const Queues& Storage::queues_of(std::uint32_t variable, std::optional<std::uint32_t> instance) const {
  return queues[declared_queues_.at(key_of(variable, instance))];
}

}  // namespace hanrei::promela
