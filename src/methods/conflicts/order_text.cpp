#include "methods/conflicts/order_text.hpp"

#include <fmt/format.h>

namespace hanrei::methods {

std::vector<std::size_t> competitors_in(const engine::Round& round) {
  std::vector<std::size_t> controllers;
  for (std::size_t i = 0; i < round.notifications.size(); ++i) {
    if (!round.notifications[i].empty()) controllers.push_back(i);
  }
  return controllers;
}

std::string names_of(const engine::ConflictSite& site, std::span<const std::size_t> controllers) {
  std::string names;
  for (std::size_t i = 0; i < controllers.size(); ++i)
    names += (i == 0 ? "" : i + 1 == controllers.size() ? " and " : ", ") + site.controllers[controllers[i]].name;
  return names;
}

std::string triggers_in(const engine::ConflictSite& site, const RoundGraph& graph, const Order& order) {
  std::vector<std::string> names;
  for (const Stage stage : order) {
    for (const std::size_t controller : competitors_in(graph.round(stage))) {
      const std::string& name = site.controllers[controller].name;
      if (std::ranges::count(names, name) == 0) names.push_back(name);
    }
  }
  return fmt::format("{}", fmt::join(names, ", then "));
}

std::string events_in(const engine::ConflictSite& site, const RoundGraph& graph, const Order& order) {
  const std::size_t count = site.controllers.size();
  const engine::Round at_first{.notifications = std::vector<std::string>(count),
                               .switched_off = graph.round(order.front()).switched_off};
  const engine::Round* before = &at_first;
  std::vector<std::string> events;
  for (const Stage stage : order) {
    const engine::Round& after = graph.round(stage);
    if (after.heard > before->heard) events.push_back(site.component + " takes " + after.last_heard);
    for (std::size_t i = 0; i < count; ++i) {
      const std::string& name = site.controllers[i].name;
      if (after.notifications[i] != before->notifications[i])
        events.push_back(name + " sends " + after.notifications[i]);
      if (after.switched_off[i] != before->switched_off[i]) events.push_back(name + " is switched off");
    }
    before = &after;
  }
  return fmt::format("{}", fmt::join(events, ", "));
}

engine::ConflictSites sites_of(const engine::Problem& problem, Diagnostics& diagnostics) {
  if (!problem.conflict_sites)
    throw InputError({}, "conflicts are looked for only in state-transition tables", "use 'check' on this model");
  engine::ConflictSites sites = problem.conflict_sites();
  for (const engine::ConflictSite& site : sites) {
    for (const auto& [name, inferred, place] : site.controllers) {
      diagnostics.push_back({Severity::note, place,
                             fmt::format("{} is a controller of {}: {}", name, site.component, inferred),
                             "controller"});
    }
  }
  return sites;
}

}  // namespace hanrei::methods
