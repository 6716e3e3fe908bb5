#include "notations/tables/conflicts/sites.hpp"

#include <algorithm>
#include <ranges>

#include "engine/digraph.hpp"

namespace hanrei::tables {
namespace {

using Occurrence = std::pair<std::size_t, std::size_t>;  // a process and one of its events

auto options_of(const Process& process) { return process.options | std::views::join; }

// Whether a controller can be triggered, as far as its own state and the constants that a step assigns tell.
class Readiness {
 public:
  Readiness(const System& system, const Controller& controller)
      : guards_(system.processes[controller.process].options.size()) {
    for (const Option& option : options_of(system.processes[controller.process])) {
      if (controller.triggers.contains(option.label)) guards_[option.leaf].push_back(option.guard);
    }
  }

  [[nodiscard]] bool has_trigger(std::size_t leaf) const { return !guards_[leaf].empty(); }

  // Nothing if the step makes no difference, or none that can be told.
  [[nodiscard]] std::optional<bool> after(const Option& option, bool is_own) const {
    if (is_own && has_trigger(option.leaf) && !has_trigger(option.next_leaf)) return false;
    bool was_possible = false;
    bool is_possible = false;
    bool is_eased = is_own && !has_trigger(option.leaf) && has_trigger(option.next_leaf);
    for (std::size_t leaf = 0; leaf < guards_.size(); ++leaf) {
      if (is_own && leaf != option.next_leaf) continue;
      for (const Expr& guard : guards_[leaf]) {
        was_possible = true;
        const Expr left = given(option, guard);
        is_possible |= !left.is(0);
        is_eased |= !left.is(0) && conjuncts(left) < conjuncts(guard);
      }
    }
    if (was_possible && !is_possible) return false;
    return is_eased ? std::optional(true) : std::nullopt;
  }

 private:
  static std::size_t conjuncts(const Expr& guard) {
    return guard.constant() ? 0 : guard->form == guarded::Form::conjunction ? guard->operands.size() : 1;
  }

  static Expr given(const Option& option, Expr guard) {
    for (const Action& action : option.effect.actions | std::views::reverse) {
      const auto* set = std::get_if<Assignment>(&action);
      if (set == nullptr || guard.constant() || !set->value.constant() || !set->index.constant()) continue;
      guard = rewrite(guard, [&](const Expr& leaf) {
        const bool is_set = leaf->form == guarded::Form::load && leaf->id == set->variable &&
                            leaf->operands[0].constant() == set->index.constant();
        return is_set ? set->value : leaf;
      });
    }
    return guard;
  }

  std::vector<std::vector<Expr>> guards_;  // of its triggers, by leaf
};

class SiteFinder {
 public:
  SiteFinder(const System& system, const Budget& budget)
      : system_(system), budget_(budget), feeders_(system.processes.size()) {
    std::vector<std::size_t> first_process(system.design->machines.size());
    for (std::size_t i = system.processes.size(); i-- > 0;) first_process[system.processes[i].machine] = i;
    for_each_option(system, [&](std::size_t sender, const Option& option) {
      for (const Action& action : option.effect.actions) {
        const auto* send = std::get_if<Send>(&action);
        for (Integer i = 0; send != nullptr && i < static_cast<Integer>(send->instance->range.size()); ++i) {
          const std::size_t receiver = first_process[send->machine] + send->instance->range.min + i;
          causes_[{sender, option.event}].insert({receiver, send->event});
          if (receiver != sender) feeders_[receiver].insert(sender);
        }
      }
    });
  }

  // From now on, arming these controllers and switching them off is not taken for notifying them.
  void discount_orders(const Site& site) {
    for (const Controller& controller : site.controllers) {
      for (const Option& option : options_of(system_.processes[controller.process])) {
        if (controller.arms.contains(option.label) || controller.offs.contains(option.label))
          orders_.insert({site.component, {controller.process, option.event}});
      }
    }
  }

  [[nodiscard]] std::optional<Site> site_at(std::size_t component) const {
    if (feeders_[component].size() < 2 || system_.machine_of(system_.processes[component]).is_environment)
      return std::nullopt;
    const std::set<Occurrence> unasked = independent_of(component);
    Site site{component};
    for (const std::size_t process : feeders_[component]) {
      add_controller(site, process, [&](std::size_t event) { return unasked.contains({process, event}); });
    }
    return site.controllers.size() < 2 ? std::nullopt : std::optional(completed(std::move(site)));
  }

  [[nodiscard]] std::optional<Site> site_at(std::size_t component, const ConflictRow& row) const {
    if (feeders_[component].empty()) return std::nullopt;
    const std::set<Occurrence> unasked = independent_of(component);
    Site site{component};
    for (const auto* patterns : {&row.triggered, &row.untriggered}) {
      for (const ConflictRow::Pattern& pattern : *patterns) {
        const std::size_t known = site.controllers.size();
        for (const std::size_t process : feeders_[component]) add_named(site, process, pattern, unasked);
        if (site.controllers.size() == known) return std::nullopt;
        for (Controller& added : std::span(site.controllers).subspan(known))
          added.is_wanted = patterns == &row.triggered;
      }
    }
    return completed(std::move(site));
  }

 private:
  // The events that can happen without the component's having caused them.
  [[nodiscard]] std::set<Occurrence> independent_of(std::size_t component) const {
    budget_.check();
    std::vector<Occurrence> open;
    for (const auto& [cause, effects] : causes_) {
      if (system_.machine_of(system_.processes[cause.first]).events[cause.second].role == Event::Role::external)
        open.push_back(cause);
    }
    std::set<Occurrence> found(open.begin(), open.end());
    while (!open.empty()) {
      const auto effects = causes_.find(open.back());
      open.pop_back();
      if (effects == causes_.end() || effects->first.first == component) continue;
      for (const Occurrence& effect : effects->second) {
        if (found.insert(effect).second) open.push_back(effect);
      }
    }
    return found;
  }

  // A row may also name a machine that only answers the component.
  void add_named(Site& site, std::size_t process, const ConflictRow::Pattern& pattern,
                 const std::set<Occurrence>& unasked) const {
    const Process& named = system_.processes[process];
    if (named.machine != pattern.machine || pattern.instance.value_or(named.instance) != named.instance) return;
    if (pattern.event) {
      if (add_controller(site, process, [&](std::size_t event) { return event == pattern.event; }))
        site.controllers.back().name += "." + system_.machine_of(named).events[*pattern.event].name;
    } else if (!add_controller(site, process, [&](std::size_t event) { return unasked.contains({process, event}); })) {
      add_controller(site, process, [](std::size_t /*event*/) { return true; });
    }
  }

  bool add_controller(Site& site, std::size_t process, const std::function<bool(std::size_t)>& is_trigger) const {
    const Process& own = system_.processes[process];
    Controller controller{system_.machine_of(own).instance_name(own.instance), process};
    for (const Option& option : options_of(own)) {
      for (std::size_t i = 0; i < option.effect.actions.size() && is_trigger(option.event); ++i) {
        const auto* send = std::get_if<Send>(&option.effect.actions[i]);
        if (send != nullptr && may_reach(*send, system_.processes[site.component]) &&
            !orders_.contains({process, {site.component, send->event}}))
          controller.triggers[option.label] = i;
      }
    }
    if (controller.triggers.empty()) return false;
    find_switches(controller);
    site.controllers.push_back(std::move(controller));
    return true;
  }

  void find_switches(Controller& controller) const {
    budget_.check();
    const Readiness readiness(system_, controller);
    const Process& own = system_.processes[controller.process];
    std::set<std::size_t> off_events;
    std::set<std::size_t> arm_events;
    std::set<engine::Label> own_arms;
    for_each_option(system_, [&](std::size_t process, const Option& option) {
      const bool is_own = process == controller.process;
      const auto ready = controller.triggers.contains(option.label) ? std::nullopt : readiness.after(option, is_own);
      if (!ready) return;
      const bool is_told = is_own && system_.is_queued(own, option);
      if (is_told) (*ready ? arm_events : off_events).insert(option.event);
      (!*ready ? controller.offs : is_own && !is_told ? own_arms : controller.arms).insert(option.label);
    });
    add_idle_orders(controller, readiness, arm_events, off_events);
    // A button that springs back is not armed by that, unless nothing else undoes its being switched off.
    if (controller.arms.empty() && !off_events.empty()) controller.arms = std::move(own_arms);
  }

  // An order counts also where it finds nothing to change.
  void add_idle_orders(Controller& controller, const Readiness& readiness, const std::set<std::size_t>& arm_events,
                       const std::set<std::size_t>& off_events) const {
    for (const Option& option : options_of(system_.processes[controller.process])) {
      const bool is_trigger = controller.triggers.contains(option.label);
      controller.stays_ready |= is_trigger && readiness.after(option, true).value_or(true);
      if (is_trigger || option.outcome == Outcome::defer) continue;
      const bool may_arm = arm_events.contains(option.event) && readiness.has_trigger(option.next_leaf);
      const bool may_stop = off_events.contains(option.event);
      if (may_arm && !may_stop) controller.arms.insert(option.label);
      if (may_stop && !may_arm && !controller.arms.contains(option.label)) controller.offs.insert(option.label);
    }
  }

  [[nodiscard]] Site completed(Site site) const {
    const Design& design = *system_.design;
    std::set<std::size_t> events;
    for (const Controller& controller : site.controllers) {
      for (const Option& option : options_of(system_.processes[controller.process])) {
        const auto trigger = controller.triggers.find(option.label);
        if (trigger == controller.triggers.end()) continue;
        const auto& send = std::get<Send>(option.effect.actions[trigger->second]);
        const Interval codes = design.message_of(send)->range;
        site.notifications.emplace(codes.min, codes.max);
        events.insert(send.event);
      }
    }
    find_homes(site, events);
    return site;
  }

  // It is at home where it first listens, and wherever it can get no further without a notification.
  void find_homes(Site& site, const std::set<std::size_t>& notifications) const {
    const Process& component = system_.processes[site.component];
    const Machine& machine = system_.machine_of(component);
    const std::size_t leaves = component.options.size();
    site.listens.resize(leaves);
    engine::Digraph unaided(leaves);
    for (engine::Node leaf = 0; leaf < leaves; ++leaf) {
      for (const Option& option : component.options[leaf]) {
        if (option.outcome != Outcome::step) continue;
        if (notifications.contains(option.event)) {
          site.listens[leaf] = true;
        } else {
          unaided.add_edge(leaf, option.next_leaf);
        }
      }
      unaided.close(leaf);
    }
    std::vector<std::uint32_t> initial(leaves);
    initial[(*machine.states)[machine.initial].first_leaf] = 1;
    const auto early = find_components(unaided, initial, budget_).of_node;
    const auto group = find_components(unaided, {}, budget_).of_node;
    std::vector<bool> leads_on(leaves);
    std::vector<bool> has_listener(leaves);
    for (engine::Node leaf = 0; leaf < leaves; ++leaf) {
      if (site.listens[leaf]) has_listener[group[leaf]] = true;
      if (std::ranges::any_of(unaided[leaf], [&](engine::Node next) { return group[next] != group[leaf]; }))
        leads_on[group[leaf]] = true;
    }
    for (std::size_t leaf = 0; leaf < leaves; ++leaf) {
      const bool is_last = !leads_on[group[leaf]];
      site.is_home.push_back(site.listens[leaf] ? is_last || early[leaf] != engine::Components::none
                                                : is_last && !has_listener[group[leaf]]);
    }
  }

  const System& system_;
  const Budget& budget_;
  std::vector<std::set<std::size_t>> feeders_;  // by process, the others that send to it
  std::map<Occurrence, std::set<Occurrence>> causes_;
  std::set<std::pair<std::size_t, Occurrence>> orders_;  // with their senders
};

std::vector<Site> sites_where(const System& system, const SiteFinder& finder, const auto&... row) {
  std::vector<Site> sites;
  for (std::size_t component = 0; component < system.processes.size(); ++component) {
    if (auto site = finder.site_at(component, row...)) sites.push_back(std::move(*site));
  }
  return sites;
}

}  // namespace

std::vector<Site> find_sites(const System& system, const Budget& budget) {
  SiteFinder finder(system, budget);
  for (const Site& site : sites_where(system, finder)) finder.discount_orders(site);
  return sites_where(system, finder);
}

std::vector<Site> sites_of_row(const System& system, const ConflictRow& row, const Budget& budget) {
  return sites_where(system, SiteFinder(system, budget), row);
}

std::vector<std::string> event_names(const System& system, const std::set<engine::Label>& labels) {
  std::vector<std::string> names;
  for_each_option(system, [&](std::size_t number, const Option& option) {
    if (!labels.contains(option.label)) return;
    const Process& process = system.processes[number];
    const Machine& machine = system.machine_of(process);
    std::string name = machine.instance_name(process.instance) + "." + machine.events[option.event].name;
    if (std::ranges::count(names, name) == 0) names.push_back(std::move(name));
  });
  return names;
}

}  // namespace hanrei::tables
