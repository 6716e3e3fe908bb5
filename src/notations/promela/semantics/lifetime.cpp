#include "notations/promela/semantics/lifetime.hpp"

namespace hanrei::promela {
namespace {

using guarded::Assign;
using guarded::block_of;

constexpr std::uint32_t longest_unrolled_array = 64;

Block fill(const guarded::Variable& variable, const Expr& value) {
  Block block;
  if (variable.length > longest_unrolled_array) {
    const guarded::Local element = temporary(4, {0, Integer{variable.length} - 1});
    block.emplace_back(guarded::ForEach{element, block_of(Assign{variable, element, value})});
    return block;
  }
  for (std::uint32_t element = 0; element < variable.length; ++element)
    block.emplace_back(Assign{variable, element, value});
  return block;
}

// The variable is blank until then.
Block initialize(Context& context, std::uint32_t number, std::optional<std::uint32_t> instance) {
  const guarded::Variable* stored = context.storage.variable_for(number, instance);
  const Variable& declared = context.system.spec->variables[number];
  if (stored == nullptr) return {};
  if (!declared.channel && declared.initial.size() <= 1) {
    const Expr value = context.values.initial_value(number, 0, {instance});
    return value.is(blank_value(*stored)) ? Block{} : fill(*stored, value);
  }
  Block block;
  for (std::uint32_t element = 0; element < stored->length; ++element)
    block.emplace_back(Assign{*stored, element, context.values.initial_value(number, element, {instance})});
  return block;
}

Block start(Context& context, std::uint32_t instance, const std::vector<Expr>& arguments, Integer priority) {
  const Storage& storage = context.storage;
  const Spec& spec = *context.system.spec;
  const Proctype& proctype = spec.proctypes[context.proctype_of(instance)];
  Block block;
  std::set<std::uint32_t> given;
  for (std::size_t i = 0; i < arguments.size(); ++i) {
    const auto [variable, element] = proctype.parameters[i];
    given.insert(variable);
    block.emplace_back(Assign{*storage.variable_for(variable, instance), element,
                              cut_to(spec.variables[variable].type.range, arguments[i])});
  }
  block.emplace_back(Assign{storage.process_count, 0, storage.shape.instances[instance].pid + 1});
  block.emplace_back(Assign{storage.processes[instance].control, 0, Graph::start});
  if (spec.has_priorities) block.emplace_back(Assign{storage.processes[instance].priority, 0, priority});
  for (const std::uint32_t variable : proctype.variables) {
    if (!given.contains(variable)) append(block, initialize(context, variable, instance));
  }
  return block;
}

}  // namespace

Block start_up(Context& context) {
  const Spec& spec = *context.system.spec;
  Block block;
  for (std::uint32_t variable = 0; variable < spec.variables.size(); ++variable) {
    if (!spec.variables[variable].proctype) append(block, initialize(context, variable, std::nullopt));
  }
  if (spec.trace) block.emplace_back(Assign{context.storage.trace_location, 0, Graph::start});
  for (std::uint32_t pid = 0; pid < spec.active.size(); ++pid)
    append(block, start(context, pid, {}, spec.active[pid].priority));
  return block_of(guarded::Step{std::move(block)});
}

Block run_process(Context& context, Act act, const Term& run, const Block& effect) {
  const Storage& storage = context.storage;
  std::vector<Expr> arguments;
  arguments.reserve(run.operands.size());
  for (const Term& argument : run.operands) arguments.push_back(context.values.of(argument, {act.instance}));
  const Expr count = load(storage.process_count);
  guarded::Switch by_pid{count, {}};
  std::vector<std::int32_t> has_instance(most_processes + 1);
  for (std::uint32_t pid = storage.shape.instances[act.instance].pid + 1; pid < most_processes; ++pid) {
    const auto child = storage.instance_for({pid, run.subject});
    if (!child) continue;
    has_instance[pid] = 1;
    // The effect may overwrite what the arguments read, and reads the count as the new pid.
    const auto both = [&](const std::vector<Expr>& values) {
      Block block = effect;
      append(block, start(context, *child, values, run.value));
      return block;
    };
    Block step = context.step(act, effect.empty() ? both(arguments) : with_values(arguments, both));
    guarded::Switch if_absent{context.values.location_of(*child), {}};
    if_absent.cases.push_back(context.labelled({act, {}, child}, std::move(step)));
    by_pid.cases.resize(pid + 1);
    by_pid.cases[pid] = block_of(std::move(if_absent));
  }
  return either(context.values.looked_up(std::move(has_instance), count), block_of(std::move(by_pid)),
                either(equal(count, most_processes), fail(run.fault),
                       fail(engine::outgrowth(first_proctype_subject + run.subject), count)));
}

Expr can_be_removed(const Context& context, std::uint32_t instance) {
  return equal(load(context.storage.process_count), context.storage.shape.instances[instance].pid + 1);
}

Block remove_process(const Context& context, std::uint32_t instance) {
  const Storage& storage = context.storage;
  const Storage::Process& process = storage.processes[instance];
  Block block = block_of(Assign{storage.process_count, 0, storage.shape.instances[instance].pid});
  for (std::uint32_t number = process.first_variable; number < process.end_variable; ++number) {
    const guarded::Variable& variable = storage.variables[number];
    if (number != process.control.id && variable.range.size() > 1) append(block, fill(variable, blank_value(variable)));
  }
  return block;
}

}  // namespace hanrei::promela
