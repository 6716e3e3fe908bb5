#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/tables/design/parser.hpp"
#include "notations/tables/semantics/system.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using guarded::Operator;

constexpr std::size_t most_options = 1'000'000;

// What must hold before the actions for `expression` to hold after them: Dijkstra's weakest precondition.
Expr before(std::span<const Action> actions, Expr expression, const Place& place) {
  for (const Action& action : actions | std::views::reverse) {
    const auto* assignment = std::get_if<Assignment>(&action);
    if (assignment == nullptr || expression.constant()) continue;
    expression = within_limits(rewrite(expression,
                                       [&](const Expr& leaf) {
                                         if (leaf->form != guarded::Form::load || leaf->id != assignment->variable)
                                           return leaf;
                                         return conditional(equal(leaf->operands[0], assignment->index),
                                                            assignment->value, leaf);
                                       }),
                               place);
  }
  return expression;
}

class Flattener {
 public:
  Flattener(System& system, Process& process, const Budget& budget)
      : system_(system),
        design_(*system.design),
        process_(process),
        machine_(system.machine_of(process)),
        states_(*machine_.states),
        budget_(budget) {
    for (std::size_t event = 0; event < machine_.events.size(); ++event) {
      if (machine_.events[event].role == Event::Role::entry) entries_.push_back(event);
      if (machine_.events[event].role == Event::Role::exit) exits_.push_back(event);
    }
  }

  void flatten() {
    if (states_.leaves().size() * machine_.events.size() > 16 * most_options) too_large();
    for (const StateId leaf : states_.leaves()) {
      std::vector<Option>& options = process_.options.emplace_back();
      const std::vector<StateId> lineage = states_.lineage(leaf);
      for (std::size_t event = 0; event < machine_.events.size(); ++event) {
        const Event::Role role = machine_.events[event].role;
        if (role == Event::Role::external || role == Event::Role::queued) add_reactions(lineage, event, options);
      }
    }
    const std::size_t initial = states_[machine_.initial].first_leaf;
    std::vector<Option> variants{
        {.effect = machine_.start, .leaf = initial, .next_leaf = initial, .place = &machine_.place}};
    const std::vector<StateId> lineage = states_.lineage(machine_.initial);
    for (const StateId state : lineage | std::views::reverse) run_actions(state, entries_, variants);
    if (variants.size() == 1 && variants.front().effect.actions.empty()) return;
    for (Option& variant : variants) add(std::move(variant), process_.start_up, false);
  }

 private:
  [[noreturn]] void too_large() const {
    throw InputError(
        machine_.place,
        fmt::format("with its instances and nested states, the design has more than the limit of {} transitions",
                    with_commas(most_options)));
  }

  // A state's own cell comes first; what its guards leave over goes to its parent's.
  void add_reactions(const std::vector<StateId>& lineage, std::size_t event, std::vector<Option>& options) {
    const bool queued = machine_.events[event].role == Event::Role::queued;
    const std::size_t leaf = states_[lineage.front()].first_leaf;
    Option rest{.event = event, .outcome = Outcome::undecided, .leaf = leaf, .next_leaf = leaf};
    bool is_blank = true;
    for (const StateId owner : lineage) {
      const Cell* cell = machine_.cell(owner, event);
      if (cell == nullptr) continue;
      if (rest.place == nullptr || (is_blank && !cell->alternatives.empty())) rest.place = &cell->place;
      std::vector<Expr> guards;
      for (const Alternative& alternative : cell->alternatives) {
        Option option = rest;
        option.outcome = alternative.outcome;
        option.guard = guarded::all_of({rest.guard, alternative.guard});
        option.source = &alternative;
        option.place = &alternative.place;
        guards.push_back(alternative.guard);
        draw_arrow(option, queued);
        if (!queued && option.outcome != Outcome::step) {  // no step, but working out its guard may still fail
          if (!option.guard->may_fail) continue;
          option.outcome = Outcome::ignore;
        }
        for (Option& variant : transitions(std::move(option), lineage, owner)) add(std::move(variant), options, queued);
      }
      if (cell->exhaustive) return;
      is_blank &= guards.empty();
      rest.guard = within_limits(guarded::all_of({rest.guard, negation(any_of(guards))}), cell->place);
    }
    if (rest.place == nullptr) rest.place = &machine_.events[event].place;
    if (is_blank && machine_.blank) rest.outcome = *machine_.blank;
    if (!queued) return;
    draw_arrow(rest, queued);
    add(std::move(rest), options, queued);
  }

  // Every instance comes by the same arrows in the same order.
  void draw_arrow(Option& option, bool queued) {
    if (option.outcome != Outcome::step && (!queued || option.outcome != Outcome::ignore)) return;
    option.arrow = arrows_++;
    if (process_.instance > 0) return;
    Arrow arrow{option.leaf, option.leaf, option.event, option.source, option.place};
    if (option.source != nullptr && option.source->target)
      arrow.next_leaf = states_[states_.default_leaf(option.source->target)].first_leaf;
    system_.arrows[process_.machine].push_back(arrow);
  }

  // Exit actions from the inside out, the transition's own, and entry actions from the outside in.
  std::vector<Option> transitions(Option option, const std::vector<StateId>& lineage, StateId owner) {
    const Alternative& alternative = *option.source;
    if (!alternative.target) {
      option.effect = alternative.effect;
      return {std::move(option)};
    }
    const StateId target = *alternative.target;
    const StateId arrival = states_.default_leaf(target);
    const auto is_kept = [&](StateId state) {
      return state != target && states_.encloses(state, target) && states_.encloses(state, owner);
    };
    option.next_leaf = states_[arrival].first_leaf;
    std::vector<Option> variants{std::move(option)};
    for (const StateId state : lineage) {
      if (!exits_.empty() && !is_kept(state)) run_actions(state, exits_, variants);
    }
    for (Option& variant : variants) {
      variant.effect.append(alternative.effect);
      if (variant.next_leaf == variant.leaf) continue;
      variant.effect.actions.emplace_back(
          Assignment{machine_.control, process_.instance, static_cast<Integer>(variant.next_leaf)});
    }
    const std::vector<StateId> entered = entries_.empty() ? std::vector<StateId>{} : states_.lineage(arrival);
    for (const StateId state : entered | std::views::reverse) {
      if (!is_kept(state)) run_actions(state, entries_, variants);
    }
    return variants;
  }

  // Guarded entry or exit actions split an option, one for each guard and one for none of them.
  void run_actions(StateId state, const std::vector<std::size_t>& rows, std::vector<Option>& variants) const {
    for (const std::size_t row : rows) {
      const Cell* cell = machine_.cell(state, row);
      if (cell == nullptr || cell->alternatives.empty()) continue;
      std::vector<Option> extended;
      for (const Option& variant : variants) {
        budget_.check();
        const auto add_case = [&](const Expr& guard, const Effect& effect) {
          Option& longer = extended.emplace_back(variant);
          longer.guard = within_limits(
              guarded::all_of({variant.guard, before(variant.effect.actions, guard, cell->place)}), cell->place);
          longer.effect.append(effect);
          if (longer.place == &machine_.place) longer.place = &cell->place;
          if (longer.guard.is(0)) extended.pop_back();
        };
        std::vector<Expr> guards;
        for (const Alternative& alternative : cell->alternatives) {
          add_case(guards.emplace_back(alternative.guard), alternative.effect);
        }
        if (!cell->exhaustive) add_case(negation(any_of(guards)), {});
        if (extended.size() > most_options) too_large();
      }
      variants = std::move(extended);
    }
  }

  void add(Option option, std::vector<Option>& options, bool takes_from_queue) {
    budget_.check();
    if (machine_.count > 1) {
      option = rewritten(std::move(option), [&](const Expr& leaf) {
        return leaf->form == guarded::Form::local && leaf->id == machine_.self ? Expr(process_.instance) : leaf;
      });
    }
    if (option.guard.is(0)) return;
    if (&options != &process_.start_up) option.room = room_for(option, takes_from_queue);
    if (system_.labels == most_options) too_large();
    option.label = engine::Label{system_.labels++};
    options.push_back(std::move(option));
  }

  [[nodiscard]] Expr room_for(const Option& option, bool takes_from_queue) const {
    std::vector<std::pair<std::size_t, Expr>> receivers;
    const std::span actions(option.effect.actions);
    for (std::size_t i = 0; i < actions.size(); ++i) {
      const auto* send = std::get_if<Send>(&actions[i]);
      if (send == nullptr || design_.machines[send->machine].when_full != Machine::WhenFull::wait) continue;
      receivers.emplace_back(send->machine, before(actions.first(i), send->instance, *option.place));
    }
    std::vector<Expr> conditions;
    std::set<std::pair<std::size_t, Integer>> counted;
    for (const auto& [number, instance] : receivers) {
      const Machine& receiver = design_.machines[number];
      if (const auto known = instance.constant(); !receiver.queue || (known && !counted.emplace(number, *known).second))
        continue;
      Expr free = receiver.capacity;
      if (takes_from_queue && number == process_.machine) free = free + equal(instance, process_.instance);
      for (const auto& [other, other_instance] : receivers) {
        if (other == number) free = within_limits(free - equal(instance, other_instance), *option.place);
      }
      conditions.push_back(binary(Operator::less_equal, design_.read(receiver.queue->length, instance), free));
    }
    return within_limits(all_of(conditions), *option.place);
  }

  System& system_;
  const Design& design_;
  Process& process_;
  const Machine& machine_;
  const StateTree& states_;
  const Budget& budget_;
  std::vector<std::size_t> entries_;  // events
  std::vector<std::size_t> exits_;
  std::uint32_t arrows_ = 0;
};

}  // namespace

System flatten(std::shared_ptr<const Design> design, const Budget& budget) {
  System system{std::move(design)};
  system.variables = system.design->variables;
  system.inputs = system.design->inputs;
  system.arrows.resize(system.design->machines.size());
  for (std::size_t machine = 0; machine < system.design->machines.size(); ++machine) {
    for (std::uint32_t instance = 0; instance < system.design->machines[machine].count; ++instance) {
      Flattener(system, system.processes.emplace_back(Process{machine, instance}), budget).flatten();
    }
  }
  return system;
}

}  // namespace hanrei::tables
