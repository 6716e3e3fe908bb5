#include "notations/tables/conflicts/row_check.hpp"

#include <fmt/format.h>

#include <ranges>

#include "support/text.hpp"

namespace hanrei::tables {
namespace {

// The predicates of a row, counted from its first. One for each forbidden and each expected event follows.
enum RowPredicate : std::uint8_t { is_in_conflict, owes_nothing, first_event };

std::size_t events_of(const ConflictRow& row) { return row.forbidden.size() + row.expected.size(); }

std::string texts_of(std::span<const ConflictRow::Pattern> patterns) {
  std::vector<std::string> texts;
  for (const ConflictRow::Pattern& pattern : patterns) texts.push_back(pattern.text);
  return listed(texts);
}

}  // namespace

MonitoredRow::MonitoredRow(const System& system, const ConflictRow& row, std::vector<Site> sites)
    : design(std::make_shared<Design>(*system.design)) {
  for (Site& site : sites) monitors.emplace_back(system, std::move(site), &row, *design).build();
}

RowChecks::RowChecks(const System& system, const Budget& budget)
    : system_(&system), budget_(&budget), goals_(system.design->properties.goals) {
  std::size_t predicate = system.design->properties.conditions.size() + 1;
  for (const ConflictRow& row : system.design->properties.conflicts) {
    add_parts(rows_.emplace_back(Row{&row, sites_of_row(system, row, budget), predicate}));
    predicate += first_event + events_of(row);
  }
}

void RowChecks::add_parts(const Row& row) {
  using engine::Goal;
  Goal& goal = goals_[row.row->goal];
  if (row.sites.empty() || events_of(*row.row) == 0) {
    goal.form = Goal::Form::unsupported;
    goal.reason = row.sites.empty() ? row_without_site : "the row names no event under 'expect' or 'never'";
    return;
  }
  const auto predicate = [&](std::size_t number) {
    return engine::PredicateId{static_cast<std::uint32_t>(row.first_predicate + number)};
  };
  const std::string premise = "a round that triggers " + texts_of(row.row->triggered);
  const auto add = [&](Goal::Form form, std::size_t number, const std::string& complaint) {
    goal.parts.push_back({.form = form,
                          .name = goal.name,
                          .statement = goal.statement,
                          .place = goal.place,
                          .predicate = predicate(number),
                          .kind = engine::Kind::refinement,
                          .complaint = fmt::format("in {}, {}", premise, complaint)});
  };
  std::size_t number = first_event;
  for (const auto& pattern : row.row->forbidden) add(Goal::Form::always, number++, pattern.text + " happens");
  for (const auto& pattern : row.row->expected)
    add(Goal::Form::always, number++, pattern.text + " has not happened when the controllers are armed again");
  goal.parts.front().premises = {{engine::Formula(predicate(is_in_conflict)), premise}};
  if (!row.row->expected.empty())
    add(Goal::Form::always_reachable, owes_nothing,
        fmt::format("no way leads from the end of this run to {}", texts_of(row.row->expected)));
}

std::shared_ptr<const TableModel> RowChecks::model_of(const Row& row) const {
  const MonitoredRow watched(*system_, *row.row, row.sites);
  const auto in_any = [&](const auto& condition) {
    std::vector<Expr> conditions;
    std::ranges::transform(watched.monitors, std::back_inserter(conditions), condition);
    return any_of(conditions);
  };
  std::vector<Expr>& conditions = watched.design->properties.conditions;
  conditions.resize(row.first_predicate - 1);
  conditions.push_back(in_any([](const RoundMonitor& monitor) { return monitor.is_in_conflict(); }));
  conditions.push_back(negation(in_any([](const RoundMonitor& monitor) { return monitor.is_owing(); })));
  for (std::size_t event = 1; event <= events_of(*row.row); ++event) {
    conditions.push_back(negation(in_any([&](const RoundMonitor& monitor) {
      return equal(watched.design->read(monitor.memory().broken), static_cast<Integer>(event));
    })));
  }
  return std::make_shared<const TableModel>(monitored(watched.design, watched.monitors, *budget_), *budget_);
}

std::shared_ptr<const TableModel> RowChecks::model_watching(std::span<const engine::PredicateId> predicates) {
  for (Row& row : rows_ | std::views::reverse) {
    const auto is_own = [&](engine::PredicateId id) { return static_cast<std::size_t>(id) >= row.first_predicate; };
    if (std::ranges::none_of(predicates, is_own)) continue;
    if (!row.model) row.model = model_of(row);
    return row.model;
  }
  return nullptr;
}

}  // namespace hanrei::tables
