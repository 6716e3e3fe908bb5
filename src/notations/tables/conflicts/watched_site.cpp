#include "notations/tables/conflicts/watched_site.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/tables/conflicts/monitor.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using engine::Consequence;
using engine::StateView;

constexpr std::size_t most_outputs = 1024;
// Of the different events that a receiver was sent, so many of the latest are kept in their order.
constexpr std::size_t latest_in_order = 4;

// A heartbeat comes out whatever the controllers do.
bool is_heartbeat(const System& system, const Process& process, const Option& option) {
  return !system.is_queued(process, option) && option.guard.constant() &&
         std::ranges::all_of(option.effect.actions, [](const Action& a) { return std::holds_alternative<Send>(a); });
}

// A site with the variables that record its rounds and their outcomes.
class Study {
 public:
  Study(std::shared_ptr<const TableModel> plain, const Site& site, const Reducer& reduce, const Budget& budget)
      : plain_(std::move(plain)),
        system_(plain_->system()),
        component_(system_.processes[site.component]),
        design_(std::make_shared<Design>(*system_.design)),
        monitor_(system_, site, nullptr, *design_) {
    for (const Option& option : component_.options | std::views::join) {
      if (!is_heartbeat(system_, component_, option)) record_effects(option);
    }
    monitor_.add_signals = [&](std::size_t /*process*/, const Option& option, std::vector<Signal>& signals) {
      if (const auto own = signals_.find(option.label); own != signals_.end())
        std::ranges::copy(own->second, std::back_inserter(signals));
    };
    monitor_.build();

    std::vector<Expr> reads;
    for (const auto& slots : {round_slots(), outcome_slots()}) {
      for (const auto& [variable, index] : slots)
        reads.push_back(equal(design_->read(variable, index), design_->read(variable, index)->range.min));
    }
    std::vector<Expr>& conditions = design_->properties.conditions;
    conditions.push_back(all_of(reads));
    const engine::Demands demands{{engine::PredicateId{static_cast<std::uint32_t>(conditions.size())}}};
    model_ = std::dynamic_pointer_cast<const guarded::GuardedModel>(
        reduce(std::make_shared<const TableModel>(monitored(design_, {&monitor_, 1}, budget), budget), demands));
  }

  static engine::ConflictSite::Watched watched(const std::shared_ptr<const Study>& study) {
    return {study->model_, study->mask_of(study->round_slots()), study->mask_of(study->outcome_slots()),
            [study](StateView state) { return study->round_in(state); },
            [study](StateView state) { return study->outcome_in(state); }};
  }

 private:
  using Slots = std::set<std::pair<std::uint32_t, std::uint32_t>>;

  struct Output {
    std::string text;
    std::uint32_t count;  // variable: 0, 1, or 2 for more
    std::size_t reaction;
  };

  void record_effects(const Option& option) {
    const std::vector<Action>& actions = option.effect.actions;
    for (std::size_t i = 0; i < actions.size(); ++i) {
      if (const auto* send = std::get_if<Send>(&actions[i])) {
        record_send(*send, option, i);
        continue;
      }
      const auto& [variable, index, value] = std::get<Assignment>(actions[i]);
      for (Integer element = index->range.min; element <= index->range.max; ++element)
        written_.emplace(variable, element);
    }
    for (const std::string& text : option.effect.prose)
      signals_[option.label].push_back({actions.size(), output(text, std::nullopt, *option.place)});
  }

  void record_send(const Send& send, const Option& option, std::size_t position) {
    const Machine& machine = design_->machines[send.machine];
    const Expr message = design_->message_of(send);
    for (std::size_t number = 0; number < system_.processes.size(); ++number) {
      const Process& receiver = system_.processes[number];
      if (!may_reach(send, receiver) || &receiver == &component_ || is_order(number, send.event)) continue;
      for (Integer code = message->range.min; code <= message->range.max; ++code) {
        const std::string text = machine.instance_name(receiver.instance) + "." + design_->show_message(machine, code);
        signals_[option.label].push_back({position,
                                          output(text, number, *option.place),
                                          {},
                                          guarded::all_of({equal(send.instance, receiver.instance),
                                                           equal(message, code), is_delivered(*design_, send)})});
      }
    }
  }

  // Whether the event arms a controller or switches it off.
  [[nodiscard]] bool is_order(std::size_t process, std::size_t event) const {
    return std::ranges::any_of(monitor_.site().controllers, [&](const Controller& controller) {
      return controller.process == process &&
             std::ranges::any_of(system_.processes[process].options | std::views::join, [&](const Option& option) {
               return option.event == event &&
                      (controller.arms.contains(option.label) || controller.offs.contains(option.label));
             });
    });
  }

  // The reaction that counts it.
  std::size_t output(const std::string& text, std::optional<std::size_t> receiver, const Place& place) {
    if (const auto known = std::ranges::find(outputs_, text, &Output::text); known != outputs_.end())
      return known->reaction;
    if (outputs_.size() == most_outputs) {
      throw InputError(place,
                       fmt::format("the component has more than the limit of {} different outputs", most_outputs),
                       "give the parameters fewer values");
    }
    const std::uint32_t count = monitor_.remember_outcome(text, 2);
    std::vector<std::pair<std::uint32_t, Expr>> updates{{count, conditional(design_->read(count), 2, 1)}};
    if (receiver) {
      std::vector<std::uint32_t>& latest = latest_[*receiver];
      while (latest.size() < latest_in_order) latest.push_back(monitor_.remember_outcome("latest", most_outputs));
      const Expr number = std::ssize(outputs_) + 1;
      for (std::size_t place = latest.size() - 1; place > 0; --place) {
        std::vector<Expr> is_earlier;
        is_earlier.reserve(place);
        for (const std::uint32_t slot : std::span(latest).first(place))
          is_earlier.push_back(equal(design_->read(slot), number));
        updates.emplace_back(latest[place], conditional(any_of(is_earlier), design_->read(latest[place]),
                                                        design_->read(latest[place - 1])));
      }
      updates.emplace_back(latest.front(), number);
    }
    return outputs_.emplace_back(Output{text, count, monitor_.during_rounds(text, {}, updates)}).reaction;
  }

  [[nodiscard]] Slots round_slots() const {
    const RoundMonitor::Memory& m = monitor_.memory();
    Slots slots{{m.phase, 0}, {m.heard, 0}, {m.last_heard, 0}, {m.disturbed, 0}, {m.late, 0}};
    for (std::size_t i = 0; i < m.notified.size(); ++i) slots.insert({{m.notified[i], 0}, {m.switched_off[i], 0}});
    return slots;
  }

  [[nodiscard]] Slots outcome_slots() const {
    Slots slots = written_;
    for (const Output& output : outputs_) slots.emplace(output.count, 0);
    for (const std::uint32_t variable : latest_ | std::views::values | std::views::join) slots.emplace(variable, 0);
    return slots;
  }

  [[nodiscard]] engine::State mask_of(const Slots& slots) const {
    engine::State mask(model_->state_words());
    for (const auto& [id, index] : slots) {
      const guarded::Variable& variable = model_->program().variables[id];
      const auto ones = static_cast<Integer>(model_->layout().field(id).mask());
      const guarded::Variable every_pattern{id, {0, ones}, variable.length};
      model_->layout().write(mask, every_pattern, index, ones);
    }
    return mask;
  }

  [[nodiscard]] Integer read(StateView state, std::uint32_t variable, std::size_t index = 0) const {
    return model_->layout().read(state, model_->program().variables[variable], index);
  }

  [[nodiscard]] engine::Round round_in(StateView state) const {
    const RoundMonitor::Memory& m = monitor_.memory();
    const Machine& machine = system_.machine_of(component_);
    engine::Round round{.phase = static_cast<engine::Round::Phase>(read(state, m.phase)),
                        .heard = static_cast<std::size_t>(read(state, m.heard)),
                        .is_disturbed = read(state, m.disturbed) != 0,
                        .has_latecomer = read(state, m.late) != 0};
    if (round.heard > 0) round.last_heard = design_->show_message(machine, read(state, m.last_heard));
    for (std::size_t i = 0; i < m.notified.size(); ++i) {
      const Integer notified = read(state, m.notified[i]);
      round.notifications.push_back(notified == 0 ? "" : design_->show_message(machine, notified - 1));
      round.switched_off.push_back(read(state, m.switched_off[i]) != 0);
    }
    return round;
  }

  [[nodiscard]] std::vector<Consequence> outcome_in(StateView state) const {
    std::vector<Consequence> outcome;
    for (const Output& output : outputs_) {
      const Integer count = read(state, output.count);
      if (count > 0) outcome.push_back({output.text + (count > 1 ? " more than once" : ""), true});
    }
    for (const auto& [receiver, latest] : latest_) {
      std::vector<std::string_view> texts;
      for (const std::uint32_t slot : latest | std::views::reverse) {
        if (const Integer number = read(state, slot); number > 0) texts.emplace_back(outputs_[number - 1].text);
      }
      if (texts.size() > 1) outcome.push_back({fmt::format("{}", fmt::join(texts, " before ")), true});
    }
    for (const auto& [id, index] : written_) {
      const Variable& variable = design_->variables[id];
      outcome.push_back({fmt::format("{} = {}", element_name(variable.name, variable.dimensions, index),
                                     variable.domain->show(read(state, id, index)))});
    }
    return outcome;
  }

  std::shared_ptr<const TableModel> plain_;
  const System& system_;
  const Process& component_;
  std::shared_ptr<Design> design_;
  RoundMonitor monitor_;
  std::vector<Output> outputs_;
  std::map<std::size_t, std::vector<std::uint32_t>> latest_;  // by receiver, variables with 0, or 1 + an output
  Slots written_;
  std::map<engine::Label, std::vector<Signal>> signals_;
  std::shared_ptr<const guarded::GuardedModel> model_;
};

engine::ConflictSite::Controller described(const System& system, const Controller& controller,
                                           const Process& component) {
  std::set<engine::Label> triggers;
  std::vector<std::string> notifications;
  Place place;
  for (const Option& option : system.processes[controller.process].options | std::views::join) {
    const auto trigger = controller.triggers.find(option.label);
    if (trigger == controller.triggers.end()) continue;
    if (triggers.empty()) place = *option.place;
    triggers.insert(option.label);
    const Machine& machine = system.machine_of(component);
    std::string name = machine.instance_name(component.instance) + "." +
                       machine.events[std::get<Send>(option.effect.actions[trigger->second]).event].name;
    if (std::ranges::count(notifications, name) == 0) notifications.push_back(std::move(name));
  }
  const auto shown = [](const std::vector<std::string>& names) {
    return names.empty() ? "none" : fmt::format("{}", fmt::join(names, " or "));
  };
  return {controller.name,
          fmt::format("trigger {}, notify {}, off {}, armed by {}", shown(event_names(system, triggers)),
                      shown(notifications), shown(event_names(system, controller.offs)),
                      shown(event_names(system, controller.arms))),
          place};
}

}  // namespace

engine::ConflictSites conflict_sites_of(const std::shared_ptr<const TableModel>& plain, const Reducer& reduce,
                                        const Budget& budget) {
  const System& system = plain->system();
  engine::ConflictSites sites;
  for (const Site& site : find_sites(system, budget)) {
    const Process& component = system.processes[site.component];
    const Machine& machine = system.machine_of(component);
    auto& found = sites.emplace_back(engine::ConflictSite{machine.instance_name(component.instance), machine.place});
    for (const Controller& controller : site.controllers)
      found.controllers.push_back(described(system, controller, component));
    found.watch = [=, &budget] { return Study::watched(std::make_shared<const Study>(plain, site, reduce, budget)); };
  }
  return sites;
}

}  // namespace hanrei::tables
