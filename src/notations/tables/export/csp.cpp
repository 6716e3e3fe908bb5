#include "notations/tables/export/csp.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "notations/tables/conflicts/row_check.hpp"
#include "notations/tables/export/csp_steps.hpp"
#include "notations/tables/export/promela_terms.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr std::string_view csp_preface =
    "-- Written by hanrei. The parameters of DESIGN are the machines' states, the variables and the queues, and a "
    "queue\n"
    "-- is a sequence of events. A step begins with the event that the machine takes. Each assertion is one check of\n"
    "-- the design.\n\n"
    "channel start, rest, fault, settled, broken, untold\n"
    "FAULT = fault -> FAULT\n"
    "SETTLED = settled -> SETTLED\n\n";

constexpr std::string_view kondo_processes =
    "-- The orders of a conflict, after Kondo (Nanzan University). A controller is (trigger, notify, off).\n"
    "CONF_F(cs, (t, n, o)) =\n"
    "  let others = diff(cs, {(t, n, o)}) within\n"
    "  (t -> n -> (||| (_, n', _) : others @ n' -> SKIP)) ||| (||| (t', _, o') : others @ t' -> o' -> SKIP)\n"
    "CONF_N(cs) = [] c : cs @ CONF_F(cs, c)\n"
    "CONF_MN(cs, firing) = CONF_N(firing) ||| (||| (_, _, o) : diff(cs, firing) @ o -> SKIP)\n";

class CspWriter {
 public:
  CspWriter(const System& system, const Budget& budget, Diagnostics& diagnostics)
      : system_(system), design_(*system.design), budget_(budget), diagnostics_(diagnostics), terms_(design_) {}

  std::string write(std::span<const engine::Goal> goals) && {
    for (const engine::Goal& goal : goals) add_monitors(goal);
    CspSteps steps(system_, terms_, monitors_, diagnostics_);
    std::string checks;
    for (const engine::Goal& goal : goals) checks += check(goal, steps);
    std::string text = machines(steps);
    text += start(steps);
    text += triples();
    const std::string loops = fmt::format("{}", fmt::join(loops_, ", "));
    return fmt::format("{}{}\n{}{}\n-- These only show what is true of a state.\n{} = {{{}}}\n{}", csp_preface,
                       terms_.declarations(), terms_.functions(), text, shows_, loops, checks);
  }

 private:
  struct Row {
    MonitoredRow watched;
    std::size_t first_monitor;
  };

  void warn(const Place& place, std::string message) {
    diagnostics_.push_back({Severity::warning, place, std::move(message), "export"});
  }

  void add_monitors(const engine::Goal& goal) {
    if (goal.form != engine::Goal::Form::compound) return;
    const ConflictRow& row = *std::ranges::find(design_.properties.conflicts, goal.name, [&](const ConflictRow& one) {
      return design_.properties.goals[one.goal].name;
    });
    const Row& added =
        rows_.emplace(goal.name, Row{{system_, row, sites_of_row(system_, row, budget_)}, monitors_.size()})
            .first->second;
    for (const RoundMonitor& monitor : added.watched.monitors) {
      CspMonitor& told = monitors_.emplace_back(CspMonitor{&monitor});
      for (const Reaction& reaction : monitor.reactions())
        told.channels.push_back(terms_.identifier(fmt::format("c{}_{}", monitors_.size(), reaction.name)));
    }
  }

  std::string machines(CspSteps& steps) {
    const CspScope& state = terms_.state();
    std::string text;
    std::vector<std::string> parts;
    for (std::size_t number = 0; number < system_.processes.size(); ++number) {
      const Process& process = system_.processes[number];
      const Machine& machine = system_.machine_of(process);
      std::vector<std::string> states;
      for (Integer leaf = 0; leaf < std::ssize(process.options); ++leaf) {
        budget_.check();
        const std::string body = steps.steps_in(number, leaf);
        const Expr is_there = equal(design_.read(machine.control, process.instance), leaf);
        if (!body.empty()) states.push_back(fmt::format("{} & (\n{})", terms_.truth(is_there, state), body));
      }
      const std::string suffix = machine.has_instances ? fmt::format("_{}_steps", process.instance) : "_steps";
      parts.push_back(csp_process(terms_.identifier(terms_.machine(process.machine) + suffix), state));
      text += fmt::format("\n{}\n{} =\n{}", csp_comment(machine.instance_name(process.instance)), parts.back(),
                          csp_choice(states, 2));
    }
    add_loop("rest", at_rest(design_));
    parts.insert(parts.end(), loop_steps_.begin(), loop_steps_.end());
    return text + fmt::format("\n{} =\n{}", csp_process("DESIGN", state), csp_choice(parts, 2));
  }

  void add_loop(const std::string& event, const Expr& condition) {
    loops_.push_back(event);
    loop_steps_.push_back(fmt::format("({} & {} -> {})", terms_.truth(condition, terms_.state()), event,
                                      csp_process("DESIGN", terms_.state())));
  }

  // The entry actions of the initial states run in the order of the tables.
  std::string start(CspSteps& steps) {
    std::string text;
    std::string next = "DESIGN";
    for (std::size_t number = system_.processes.size(); number-- > 0;) {
      if (system_.processes[number].start_up.empty()) continue;
      const std::string body = steps.start_up(number, next);
      next = terms_.identifier(terms_.machine(system_.processes[number].machine) + "_start");
      text += fmt::format("\n{} =\n{}", csp_process(next, terms_.state()), body);
    }
    CspScope initial = terms_.state();
    for (auto& [id, term] : initial.variables) {
      const Variable& variable = design_.variables[id];
      std::vector<std::string> values;
      values.reserve(variable.initial.size());
      for (const Integer value : variable.initial)
        values.push_back(variable.role == Variable::Role::internal ? "<>" : terms_.value(id, value, {}));
      term = values.size() == 1 ? values.front() : fmt::format("< {} >", fmt::join(values, ", "));
    }
    return text + fmt::format("\nSTART = {}\n", csp_process(next, initial));
  }

  // Empty unless it has exactly one event of each kind, without parameters.
  std::string triple(const Controller& controller, const Process& component) {
    std::array<std::set<std::string>, 3> events;
    bool has_parameters = false;
    const auto add = [&](std::size_t kind, const Send& event) {
      has_parameters |= !std::ranges::all_of(event.arguments, [](const Expr& a) { return a.constant().has_value(); });
      if (!has_parameters) events[kind].insert(terms_.event(event, {}));
    };
    for_each_option(system_, [&](std::size_t process, const Option& option) {
      if (controller.offs.contains(option.label)) add(2, event_of(system_, system_.processes[process], option));
      const auto trigger = controller.triggers.find(option.label);
      if (trigger == controller.triggers.end()) return;
      add(0, event_of(system_, system_.processes[process], option));
      Send notification = std::get<Send>(option.effect.actions[trigger->second]);
      notification.instance = component.instance;
      add(1, notification);
    });
    if (has_parameters || std::ranges::any_of(events, [](const auto& kind) { return kind.size() != 1; })) return {};
    return fmt::format("({}, {}, {})", *events[0].begin(), *events[1].begin(), *events[2].begin());
  }

  std::string triples() {
    std::string text;
    for (const Site& site : find_sites(system_, budget_)) {
      const Process& component = system_.processes[site.component];
      std::vector<std::string> controllers;
      controllers.reserve(site.controllers.size());
      for (const Controller& controller : site.controllers) controllers.push_back(triple(controller, component));
      if (std::erase(controllers, "") > 0 && controllers.size() < 2) continue;
      const std::string name = terms_.identifier("CONTROLLERS_" + terms_.machine(component.machine));
      text += fmt::format("{} = {{{}}}\n{} = CONF_N({})\n", name, fmt::join(controllers, ", "),
                          terms_.identifier("CONFLICTS_" + terms_.machine(component.machine)), name);
    }
    return text.empty() ? text : fmt::format("\n{}{}", kondo_processes, text);
  }

  std::string check(const engine::Goal& goal, CspSteps& steps) {
    const std::string title = "\n" + csp_comment(goal.name + ": " + goal.statement) + "\n";
    switch (goal.form) {
      case engine::Goal::Form::safety: return title + safety_check();
      case engine::Goal::Form::compound: return title + row_check(goal, steps);
      case engine::Goal::Form::always:
      case engine::Goal::Form::reachable: return title + state_check(goal, steps);
      default: break;
    }
    warn(goal.place,
         fmt::format("{} is not exported: {}", quoted_text(goal.name),
                     goal.reason.empty() ? "only always, never, reachable and Conflicts rows are" : goal.reason));
    return title + "-- This check is not exported.\n";
  }

  std::string safety_check() {
    for (const Machine& machine : design_.machines) {
      if (machine.is_environment)
        warn(machine.place, "the script misses a deadlock during which " + machine.name + " can move");
    }
    return fmt::format("assert START [| union({{fault}}, diff({}, {{rest}})) |] STOP :[deadlock free [F]]\n", shows_);
  }

  std::string state_check(const engine::Goal& goal, CspSteps& steps) {
    const Expr condition = design_.properties.condition(goal.predicate);
    const Expr holds = guarded::all_of({is_defined(condition), condition});
    const bool is_invariant = goal.form == engine::Goal::Form::always;
    if (!is_invariant && condition->may_fail)
      warn(goal.place,
           "where " + quoted_text(goal.name) + " has no value, the script takes it as false, not as a fault");
    const std::string event = terms_.identifier((is_invariant ? "violates_" : "reaches_") + goal.name);
    add_loop(event, is_invariant ? negation(holds) : holds);
    steps.warn_if_wide(goal.place);
    return fmt::format("channel {0}\nassert {1}STOP [T= START \\ diff(Events, {{{0}}})\n", event,
                       is_invariant ? "" : "not ");
  }

  // It offers `settled` unless an expected event is due, and `broken` once the row has been violated.
  std::string monitor_process(const Design& design, const CspMonitor& told, CspSteps& steps, std::string& start) {
    const RoundMonitor& monitor = *told.monitor;
    const std::string name = terms_.identifier("CONFLICT");
    CspScope scope;
    for (const Reaction& reaction : monitor.reactions()) {
      for (const Assignment& assignment : reaction.assignments) scope.variables[assignment.variable];
    }
    CspScope initial = scope;
    for (auto& [id, term] : scope.variables) term = terms_.identifier(design.variables[id].name);
    for (auto& [id, term] : initial.variables) term = "0";
    start = csp_process(name, initial);

    std::string channels;
    std::vector<std::string> branches{
        fmt::format("({} & broken -> STOP)", terms_.truth(design.read(monitor.memory().broken), scope)),
        fmt::format("({} & settled -> {})", terms_.truth(negation(monitor.is_owing()), scope),
                    csp_process(name, scope))};
    for (std::size_t i = 0; i < monitor.reactions().size(); ++i) {
      const Reaction& reaction = monitor.reactions()[i];
      std::string fields;
      scope.locals.clear();
      for (const std::string& parameter : reaction.parameters) {
        if (!parameters_.contains(parameter)) parameters_[parameter] = terms_.identifier(parameter);
        fields += "?" + scope.locals.emplace(scope.locals.size(), parameters_[parameter]).first->second;
      }
      channels += fmt::format("channel {}{}{}\n", told.channels[i], fields.empty() ? "" : " : ",
                              fmt::join(std::vector<std::string>(reaction.parameters.size(), "{0, 1}"), "."));
      branches.push_back(
          fmt::format("({}{} ->\n  {})", told.channels[i], fields, steps.after(reaction.assignments, scope, name)));
    }
    return fmt::format("{}{} =\n{}", channels, csp_process(name, scope), csp_choice(branches, 2));
  }

  std::string row_check(const engine::Goal& goal, CspSteps& steps) {
    const Row& row = rows_.at(goal.name);
    if (!row.watched.monitors.front().memory().expected.empty())
      warn(goal.place, "the script sees that an expected event never comes only if the design stops or is armed again");
    std::string text =
        "-- A process follows each round, from the first trigger until the controllers are armed again.\n";
    std::vector<std::string> starts;
    std::vector<std::string> channels;
    for (const CspMonitor& told : std::span(monitors_).subspan(row.first_monitor, row.watched.monitors.size())) {
      text += monitor_process(*row.watched.design, told, steps, starts.emplace_back());
      channels.insert(channels.end(), told.channels.begin(), told.channels.end());
    }
    const std::string name = terms_.identifier("WATCHED");
    return text + fmt::format(
                      "{0} = START [| union({1}, {{| {2} |}}) |] ({3})\n"
                      "assert SETTLED [F= {0} \\ diff(Events, {{settled, broken}})\n",
                      name, shows_, fmt::join(channels, ", "), fmt::join(starts, " [| {settled} |] "));
  }

  const System& system_;
  const Design& design_;
  const Budget& budget_;
  Diagnostics& diagnostics_;
  CspTerms terms_;
  std::string shows_ = terms_.identifier("SHOWS");
  std::map<std::string, Row> rows_;  // by the name of the goal
  std::vector<CspMonitor> monitors_;
  std::map<std::string, std::string> parameters_;  // of reactions, to their identifiers
  std::vector<std::string> loops_;                 // events that change nothing
  std::vector<std::string> loop_steps_;
};

}  // namespace

std::string to_csp(const System& system, std::span<const engine::Goal> goals, const Budget& budget,
                   Diagnostics& diagnostics) {
  return CspWriter(system, budget, diagnostics).write(goals);
}

}  // namespace hanrei::tables
