// What the steps of a design tell a RoundMonitor.
#include <algorithm>
#include <ranges>

#include "notations/tables/conflicts/monitor.hpp"

namespace hanrei::tables {
namespace {

Expr is_empty(const System& system, std::size_t number) {
  const Process& process = system.processes[number];
  const auto& queue = system.machine_of(process).queue;
  return queue ? equal(system.design->read(queue->length, process.instance), 0) : 1;
}

Expr is_for(const Send& send, const Process& receiver) {
  return may_reach(send, receiver) ? equal(send.instance, receiver.instance) : 0;
}

bool sends_to(const Process& sender, const Process& receiver) {
  return std::ranges::any_of(sender.options | std::views::join, [&](const Option& option) {
    return std::ranges::any_of(option.effect.actions, [&](const Action& action) {
      const auto* send = std::get_if<Send>(&action);
      return send != nullptr && may_reach(*send, receiver);
    });
  });
}

Expr fits(const Send& event, const ConflictRow::Pattern& pattern) {
  if (event.machine != pattern.machine || event.event != pattern.event) return 0;
  std::vector<Expr> conditions{pattern.instance ? equal(event.instance, *pattern.instance) : 1};
  for (std::size_t i = 0; i < pattern.arguments.size(); ++i)
    conditions.push_back(equal(event.arguments[i], pattern.arguments[i]));
  return all_of(conditions);
}

void react(const RoundMonitor& monitor, const Signal& signal, const Design& design, std::vector<Action>& actions) {
  for (const auto& [variable, index, value] : monitor.reactions()[signal.reaction].assignments) {
    const Expr told = rewrite(value, [&](const Expr& leaf) {
      return leaf->form == guarded::Form::local ? signal.arguments[leaf->id] : leaf;
    });
    const Expr result = conditional(signal.condition, told, design.read(variable));
    if (result->form != guarded::Form::load || result->id != variable)
      actions.emplace_back(Assignment{variable, index, result});
  }
}

void instrument(Option& option, std::size_t process, bool is_start_up, std::span<const RoundMonitor> monitors,
                const Design& design) {
  std::vector<std::vector<Action>> added(option.effect.actions.size() + 1);
  for (const RoundMonitor& monitor : monitors) {
    for (const Signal& signal : monitor.signals_of(process, option, is_start_up))
      react(monitor, signal, design, added[signal.position]);
  }
  for (std::size_t i = 0; i < option.effect.actions.size(); ++i)
    added[i].push_back(std::move(option.effect.actions[i]));
  option.effect.actions.clear();
  std::ranges::move(added | std::views::join, std::back_inserter(option.effect.actions));
}

}  // namespace

Send event_of(const System& system, const Process& process, const Option& option) {
  Send event{process.machine, process.instance, option.event};
  for (const std::uint32_t parameter : system.machine_of(process).events[option.event].parameters)
    event.arguments.emplace_back(system.inputs[parameter].local);
  return event;
}

Expr is_delivered(const Design& design, const Send& send) {
  const Machine& receiver = design.machines[send.machine];
  if (receiver.when_full != Machine::WhenFull::drop || !receiver.queue) return 1;
  return less(design.read(receiver.queue->length, send.instance), receiver.capacity);
}

void RoundMonitor::find_downstream() {
  for (const Controller& controller : site_.controllers) {
    std::set<std::size_t>& events = arming_events_.emplace_back();
    for (const Option& option : system_.processes[controller.process].options | std::views::join) {
      if (controller.arms.contains(option.label)) events.insert(option.event);
    }
  }
  const bool needs_home = std::ranges::any_of(site_.controllers, [](const Controller& c) { return c.arms.empty(); });
  std::vector<std::size_t> open_ends{site_.component};
  while (row_ != nullptr && needs_home && !open_ends.empty()) {
    const Process& sender = system_.processes[open_ends.back()];
    open_ends.pop_back();
    for (std::size_t i = 0; i < system_.processes.size(); ++i) {
      if (i != site_.component && !downstream_.contains(i) && sends_to(sender, system_.processes[i]))
        open_ends.push_back(*downstream_.insert(i).first);
    }
  }
}

Expr RoundMonitor::is_notification(const Expr& message) const {
  std::vector<Expr> ranges;
  ranges.reserve(site_.notifications.size());
  for (const auto& [first, last] : site_.notifications)
    ranges.push_back(guarded::all_of({less(first - 1, message), less(message, last + 1)}));
  return any_of(ranges);
}

Expr RoundMonitor::component_is(const std::vector<bool>& leaves) const {
  const Process& component = system_.processes[site_.component];
  std::vector<Expr> tests;
  for (Integer leaf = 0; leaf < std::ssize(leaves); ++leaf) {
    if (leaves[leaf])
      tests.push_back(equal(design_.read(system_.machine_of(component).control, component.instance), leaf));
  }
  return any_of(tests);
}

void RoundMonitor::signal_event(const Send& event, const Expr& condition, std::size_t position,
                                std::vector<Signal>& signals) const {
  if (row_ == nullptr) return;
  auto reaction = numbers_.event.begin();
  for (const auto* patterns : {&row_->forbidden, &row_->expected}) {
    for (const ConflictRow::Pattern& pattern : *patterns)
      signals.push_back({position, *reaction++, {}, guarded::all_of({fits(event, pattern), condition})});
  }
}

void RoundMonitor::signal_send(const Send& send, std::size_t process, const Option& option, std::size_t position,
                               std::vector<Signal>& signals) const {
  const Expr arrives = is_delivered(design_, send);
  const Expr reaches = is_for(send, system_.processes[site_.component]);
  if (!reaches.is(0))
    signals.push_back(
        {position, numbers_.post, {}, guarded::all_of({reaches, is_notification(design_.message_of(send)), arrives})});
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    const Controller& controller = site_.controllers[i];
    const auto trigger = controller.triggers.find(option.label);
    if (controller.process == process && trigger != controller.triggers.end() && trigger->second == position) {
      signals.push_back({position, numbers_.trigger[i], {component_is(site_.listens)}, reaches});
      if (row_ == nullptr) signals.back().arguments.push_back(design_.message_of(send));
    }
    if (arming_events_[i].contains(send.event))
      signals.push_back({position, numbers_.summon[i], {}, is_for(send, system_.processes[controller.process])});
  }
  // Where it can, an event waits for the end of the step, in case a later action of that opens the round.
  const std::size_t known = signals.size();
  signal_event(send, arrives, position, signals);
  for (Signal& signal : std::span(signals).subspan(known)) {
    if (signal.condition.constant()) signal.position = option.effect.actions.size();
  }
}

Signal RoundMonitor::settle_signal(std::size_t position) const {
  std::vector<Expr> home{
      guarded::any_of({component_is(site_.is_home), row_ == nullptr ? component_is(site_.listens) : 0})};
  for (const std::size_t process : downstream_) home.push_back(is_empty(system_, process));
  Signal signal{position, numbers_.settle, {all_of(home)}};
  for (const Controller& controller : site_.controllers) {
    if (!controller.offs.empty()) signal.arguments.push_back(is_empty(system_, controller.process));
  }
  return signal;
}

std::vector<Signal> RoundMonitor::signals_of(std::size_t process, const Option& option, bool is_start_up) const {
  std::vector<Signal> signals;
  if (!is_start_up && option.outcome != Outcome::step && option.outcome != Outcome::ignore) return signals;
  const Process& own = system_.processes[process];
  const bool takes = !is_start_up && system_.is_queued(own, option);
  if (!is_start_up && !takes && option.outcome == Outcome::ignore) return signals;
  const std::size_t end = option.effect.actions.size();
  if (takes && process == site_.component) {
    const Expr message = design_.message_of(event_of(system_, own, option));
    signals.push_back({0, numbers_.hear, {site_.listens[option.leaf] ? 1 : 0}, is_notification(message)});
    if (row_ == nullptr) signals.back().arguments.push_back(message);
  }
  for (std::size_t i = 0; i < end; ++i) {
    if (const auto* send = std::get_if<Send>(&option.effect.actions[i]))
      signal_send(*send, process, option, i, signals);
  }
  if (!is_start_up && !takes) signal_event(event_of(system_, own, option), 1, end, signals);
  bool may_end_round = process == site_.component || (takes && downstream_.contains(process));
  for (std::size_t i = 0; i < site_.controllers.size(); ++i) {
    const Controller& controller = site_.controllers[i];
    if (controller.offs.contains(option.label)) signals.push_back({end, numbers_.off[i]});
    if (controller.arms.contains(option.label)) signals.push_back({end, numbers_.arm[i]});
    may_end_round |= takes && process == controller.process;
  }
  if (add_signals && !is_start_up) add_signals(process, option, signals);
  std::erase_if(signals, [](const Signal& signal) { return signal.condition.is(0); });
  if (is_start_up || (signals.empty() && !may_end_round)) return signals;
  if (row_ == nullptr) signals.insert(signals.begin(), {0, numbers_.clear});
  signals.push_back(settle_signal(end));
  return signals;
}

System monitored(std::shared_ptr<const Design> design, std::span<const RoundMonitor> monitors, const Budget& budget) {
  System system = flatten(std::move(design), budget);
  for_each_option(system, [&](std::size_t process, Option& option) {
    budget.check();
    instrument(option, process, false, monitors, *system.design);
  });
  for (std::size_t process = 0; process < system.processes.size(); ++process) {
    for (Option& option : system.processes[process].start_up)
      instrument(option, process, true, monitors, *system.design);
  }
  return system;
}

}  // namespace hanrei::tables
