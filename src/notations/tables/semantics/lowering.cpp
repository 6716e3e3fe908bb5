#include "notations/tables/semantics/lowering.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>
#include <utility>

#include "guarded/analysis.hpp"
#include "notations/tables/design/fault.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using guarded::Block;
using guarded::block_of;
using guarded::Local;
using guarded::Operator;

class Lowering {
 public:
  Lowering(const System& system, const Budget& budget) : system_(system), design_(*system.design), budget_(budget) {}

  guarded::Process steps_of(const Process& process) {
    enter(process);
    guarded::Process result{system_.variables[machine_->control].storage, process.instance};
    result.is_environment = machine_->is_environment;
    for (std::size_t leaf = 0; leaf < process.options.size(); ++leaf) {
      Block body = queued_steps(leaf);
      append(body, external_steps(leaf));
      result.locations.push_back({std::move(body)});
    }
    return result;
  }

  Block start_up_of(const Process& process) {
    enter(process);
    Block block;
    for (const Option& option : process.start_up) append(block, choose(option, {}, step(option, std::nullopt)));
    return block;
  }

  Block settling() {
    Block block;
    for (const Option& option : system_.settling)
      append(block, choose(option, {}, block_of(guarded::Step{actions(option)})));
    return when(guarded::idle(), std::move(block));
  }

 private:
  void enter(const Process& process) {
    process_ = &process;
    machine_ = &system_.machine_of(process);
  }

  [[nodiscard]] Expr read(std::uint32_t variable, const Expr& index) const {
    return load(system_.variables[variable].storage, index);
  }

  [[nodiscard]] guarded::Assign assign(std::uint32_t variable, const Expr& index, const Expr& value) const {
    const guarded::Variable& storage = system_.variables[variable].storage;
    return {storage, index, within(value, storage.range, Fault{Fault::Form::value, variable}.id())};
  }

  // Temporaries are numbered after the inputs, and need differ only from those around them.
  static Local temporary(std::uint32_t number, Interval range) { return {guarded::first_temporary + number, range}; }

  Block external_steps(std::size_t leaf) {
    constexpr std::size_t options_per_unit = 32;
    Block units;
    Block block;
    for (const Option& option : process_->options[leaf]) {
      if (system_.is_queued(*process_, option)) continue;
      append(block, choose(option, {}, option.outcome == Outcome::step ? step(option, std::nullopt) : Block{}));
      if (block.size() == options_per_unit) units.emplace_back(guarded::Unit{std::exchange(block, {})});
    }
    append(units, std::move(block));
    return units;
  }

  Block queued_steps(std::size_t leaf) {
    if (!machine_->queue) return {};
    const Expr length = read(machine_->queue->length, process_->instance);
    Block body = when(equal(length, machine_->capacity), block_of(guarded::Mark{full_queue_mark(process_->machine)}));
    if (std::ranges::count(process_->options[leaf], Outcome::defer, &Option::outcome) == 0) {
      append(body, dispatch(leaf, 0, {}));
    } else {
      const Local position = temporary(1, {0, Integer{machine_->capacity} - 1});
      const InputSet shared = inputs_of_deferral(system_, *process_, leaf);
      require_few(shared, *process_->options[leaf].front().place);
      Block look = block_of(guarded::Set{looking(), 0});
      append(look, dispatch(leaf, position, shared));
      Block scan = block_of(
          guarded::ForEach{position, when(guarded::all_of({looking(), less(position, length)}), std::move(look))});
      append(body, for_each_value(shared, block_of(guarded::Let{looking(), 1, std::move(scan)})));
    }
    return when(binary(Operator::not_equal, length, 0), std::move(body));
  }

  // True while every event so far in the queue was deferred.
  static Local looking() { return temporary(0, {0, 1}); }

  static Expr slot(const Machine& machine, const Expr& instance, const Expr& position) {
    return (instance * machine.capacity) + position;
  }

  Block dispatch(std::size_t leaf, const Expr& position, const InputSet& shared) {
    const Expr message = read(queue_of(*machine_).items, slot(*machine_, process_->instance, position));
    std::vector<Block> by_event(machine_->events.size());
    for (const Option& option : process_->options[leaf]) {
      if (!system_.is_queued(*process_, option)) continue;
      InputSet known = shared;
      const auto& parameters = machine_->events[option.event].parameters;
      known.insert(parameters.begin(), parameters.end());
      append(by_event[option.event], choose(option, std::move(known), reaction(option, position)));
    }
    guarded::Switch by_message{message, {}};
    for (std::size_t number = 0; number < by_event.size(); ++number) {
      const Event& event = machine_->events[number];
      if (event.role != Event::Role::queued) continue;
      const std::vector<Expr> arguments = design_.arguments_of(event, message);
      Block& body = by_message.cases.emplace_back(std::move(by_event[number]));
      for (std::size_t i = 0; i < arguments.size(); ++i) {
        body = block_of(guarded::Let{system_.inputs[event.parameters[i]].local, arguments[i], std::move(body)});
      }
    }
    if (by_message.cases.size() < message->range.size()) by_message.value = lookup(case_numbers(), message);
    return block_of(std::move(by_message));
  }

  // For each message, the position of its event among the queued ones.
  const guarded::LookupTable& case_numbers() {
    guarded::LookupTable& known = case_numbers_[process_->machine];
    if (known) return known;
    auto numbers = std::make_shared<std::vector<std::int32_t>>();
    for (const Event& event : machine_->events) {
      if (event.role == Event::Role::queued)
        numbers->insert(numbers->end(), event.messages.size(), numbers->empty() ? 0 : numbers->back() + 1);
    }
    return known = numbers;
  }

  Block reaction(const Option& option, const Expr& position) {
    switch (option.outcome) {
      case Outcome::impossible: return block_of(guarded::Fail{Fault{Fault::Form::impossible}.id(), 0});
      case Outcome::undecided: return block_of(guarded::Fail{Fault{Fault::Form::unhandled}.id(), 0});
      case Outcome::defer: {
        Block block = mark_taken(option);
        block.emplace_back(guarded::Set{looking(), 1});
        return block;
      }
      default: return step(option, position);
    }
  }

  [[nodiscard]] Block mark_taken(const Option& option) const {
    return option.source == nullptr ? Block{} : block_of(guarded::Mark{taken_mark(design_, option.source->number)});
  }

  // Is it a step of the system that stays possible wherever the folded environment goes?
  [[nodiscard]] bool rules_out_deadlock(const Option& option) const {
    if (system_.settling.empty() || machine_->is_environment) return false;
    InputSet deciding =
        system_.is_queued(*process_, option) ? inputs_of_deferral(system_, *process_, option.leaf) : InputSet{};
    add_inputs(guarded::all_of({option.guard, option.room}), deciding);
    return std::ranges::none_of(deciding, [&](std::uint32_t input) { return system_.settling_inputs.contains(input); });
  }

  Block step(const Option& option, const std::optional<Expr>& queue_position) {
    Block body = mark_taken(option);
    if (rules_out_deadlock(option)) body.emplace_back(guarded::Mark{guarded::busy_mark});
    if (queue_position) append(body, take_from_queue(*queue_position));
    append(body, actions(option));
    return block_of(guarded::Step{std::move(body)});
  }

  Block actions(const Option& option) {
    Block block;
    for (const Action& action : option.effect.actions) {
      if (const auto* assignment = std::get_if<Assignment>(&action)) {
        block.emplace_back(assign(assignment->variable, assignment->index, assignment->value));
      } else {
        append(block, send(std::get<Send>(action)));
      }
    }
    return block;
  }

  // Free slots hold zero, so that equal queues are equal bits.
  Block take_from_queue(const Expr& position) {
    constexpr Integer longest_unrolled = 4;
    const Machine::Queue queue = queue_of(*machine_);
    const Integer last = Integer{machine_->capacity} - 1;
    const auto at = [&](const Expr& place) { return slot(*machine_, process_->instance, place); };
    const auto move_up = [&](const Expr& place) {
      return when(binary(Operator::greater_equal, place, position),
                  block_of(assign(queue.items, at(place), read(queue.items, at(place + 1)))));
    };
    Block block;
    if (last > longest_unrolled) {
      const Local place = temporary(2, {0, last - 1});
      block.emplace_back(guarded::ForEach{place, move_up(place)});
    }
    for (Integer place = 0; last <= longest_unrolled && place < last; ++place) append(block, move_up(place));
    block.emplace_back(assign(queue.items, at(last), 0));
    block.emplace_back(assign(queue.length, process_->instance, read(queue.length, process_->instance) - 1));
    return block;
  }

  Block send(const Send& action) {
    const Machine& receiver = design_.machines[action.machine];
    const Machine::Queue queue = queue_of(receiver);
    const Expr code = design_.message_of(action);
    const Local instance = temporary(3, action.instance->range);
    const Local message = temporary(4, code->range);
    const Local position = temporary(5, {0, Integer{receiver.capacity} - 1});
    const Expr length = read(queue.length, instance);
    Block body = block_of(assign(queue.items, slot(receiver, instance, position), message));
    body.emplace_back(assign(queue.length, instance, Expr(position) + 1));
    body = let(position, within(length, position.range, Fault{Fault::Form::full_queue, action.machine}.id()),
               std::move(body));
    if (receiver.when_full == Machine::WhenFull::drop) {
      body = block_of(guarded::If{less(length, receiver.capacity), std::move(body),
                                  block_of(guarded::Mark{full_queue_mark(action.machine)})});
    }
    return let(instance, action.instance, let(message, code, std::move(body)));
  }

  static Block let(const Local& local, const Expr& value, Block body) {
    return value.constant() ? std::move(body) : block_of(guarded::Let{local, value, std::move(body)});
  }

  static Machine::Queue queue_of(const Machine& machine) {
    return machine.queue.value();  // NOLINT(bugprone-unchecked-optional-access): it is sent something
  }

  // Environment synthesis: a value is chosen just before the first test that reads it. What
  // the actions read is chosen outside, so that choices which only make the guard true give one step between them.
  Block choose(const Option& option, InputSet known, Block body) {
    budget_.check();
    const Expr condition = guarded::all_of({option.guard, option.room});
    const std::vector<Expr> tests =
        condition->form == guarded::Form::conjunction ? condition->operands : std::vector{condition};
    const auto unknown = [&](InputSet inputs) {
      std::erase_if(inputs, [&](std::uint32_t input) { return !known.insert(input).second; });
      return inputs;
    };
    const auto inputs_of_test = [](const Expr& test) {
      InputSet inputs;
      add_inputs(test, inputs);
      return inputs;
    };
    const auto is_settled = [&](const Expr& test) { return std::ranges::includes(known, inputs_of_test(test)); };
    const auto open = std::ranges::find_if_not(tests, is_settled);
    InputSet all = inputs_of(option);
    std::erase_if(all, [&](std::uint32_t input) { return known.contains(input); });
    // A rule's conditions are about one thing each, so they are settled one by one.
    require_few(machine_ != nullptr && machine_->is_rules ? inputs_of(option.effect) : all, *option.place);

    const InputSet for_actions = unknown(inputs_of(option.effect));
    std::vector<std::pair<InputSet, std::vector<Expr>>> stages;
    for (const Expr& test : std::span(open, tests.end())) {
      if (InputSet fresh = unknown(inputs_of_test(test)); !fresh.empty() || stages.empty())
        stages.emplace_back(std::move(fresh), std::vector<Expr>{});
      stages.back().second.push_back(test);
    }
    if (stages.size() > deepest_choice)
      throw TooManyCombinations(*option.place,
                                fmt::format("the step reads more than the limit of {} free values", deepest_choice));
    for (const auto& [inputs, stage_tests] : stages | std::views::reverse)
      body = for_each_value(inputs, when(all_of(stage_tests), std::move(body)));
    if (all.size() > for_actions.size()) body = block_of(guarded::First{std::move(body)});
    body = when(guarded::all_of({tests.begin(), open}), for_each_value(for_actions, std::move(body)));
    return block_of(guarded::Labelled{option.label, std::move(body)});
  }

  [[nodiscard]] Block for_each_value(const InputSet& inputs, Block body) const {
    for (const std::uint32_t number : inputs | std::views::reverse) {
      const Input& input = system_.inputs[number];
      body = block_of(guarded::ForEach{input.local, when(input.allowed, std::move(body))});
    }
    return body;
  }

  // Guards in prose are tested one by one, and do not multiply.
  void require_few(const InputSet& inputs, const Place& place) const {
    std::uint64_t combinations = 1;
    std::vector<std::string> names;
    for (const std::uint32_t number : inputs) {
      const Input& input = system_.inputs[number];
      if (input.role == Input::Role::prose) continue;
      combinations = std::min(most_combinations + 1, combinations * input.local.range.size());
      names.push_back(input.name);
    }
    if (combinations <= most_combinations) return;
    throw TooManyCombinations(place,
                              fmt::format("the step reads {}: more than the limit of {} combinations of values",
                                          listed(names), with_commas(most_combinations)),
                              "keep only the values that the guards tell apart");
  }

  static constexpr std::size_t deepest_choice = 200;

  const System& system_;
  const Design& design_;
  const Budget& budget_;
  const Process* process_ = nullptr;
  const Machine* machine_ = nullptr;
  std::map<std::size_t, guarded::LookupTable> case_numbers_;
};

}  // namespace

guarded::Program lower(const System& system, std::vector<Expr> predicates, const Budget& budget) {
  guarded::Program program{.predicates = std::move(predicates),

                           .marks = taken_mark(*system.design, system.design->alternatives)};
  for (const Variable& variable : system.variables) {
    program.variables.push_back(variable.storage);
    program.start.insert(program.start.end(), variable.initial.begin(), variable.initial.end());
  }
  Lowering lowering(system, budget);
  std::uint64_t steps = 0;
  for (const Process& process : system.processes) {
    guarded::Effort most;
    for (const guarded::Location& location : program.processes.emplace_back(lowering.steps_of(process)).locations)
      most = larger(most, most_effort(location.steps));
    steps += most.steps;
    if (steps > 4 * most_combinations) {
      throw TooManyCombinations(
          system.machine_of(process).place,
          fmt::format("one state may have more than the limit of {} steps", with_commas(4 * most_combinations)),
          "give the Environment variables and the parameters fewer values");
    }

    if (!process.start_up.empty()) program.start_up.push_back(lowering.start_up_of(process));
  }
  if (!system.settling.empty()) append(program.steps, lowering.settling());
  return program;
}

}  // namespace hanrei::tables
