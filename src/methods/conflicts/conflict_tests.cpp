#include "methods/conflicts/conflict_tests.hpp"

#include <fmt/format.h>

#include "methods/conflicts/order_text.hpp"
#include "support/text.hpp"

namespace hanrei::methods {
namespace {

bool ends_conflict(const RoundGraph& graph, Orders::Id id) {
  const Orders::Node& end = graph.orders()[id];
  return (end.fails || !end.outcomes.empty()) && is_conflict(graph.round(end.stage));
}

void require_few_orders(const engine::ConflictSite& site, const RoundGraph& graph, std::uint64_t known) {
  for (const auto& [id, count] : graph.orders().counts(graph.all_orders())) {
    if (ends_conflict(graph, id)) known = saturated_sum(known, count);
  }
  if (known <= most_conflict_tests) return;
  throw InputError(site.place,
                   fmt::format("with the conflicts at {} there are {} orders, more than the limit of {} tests",
                               site.component, with_commas(known), with_commas(most_conflict_tests)),
                   "write the tests from a copy with fewer controllers; 'conflicts' checks every order of all");
}

void add_order(const engine::ConflictSite& site, const RoundGraph& graph, const Order& order, TestSuite& suite) {
  const Orders& orders = graph.orders();
  const std::size_t target = suite.targets.size();
  std::optional<engine::Trace> trace;
  for (const RoundGraph::Start& start : graph.starts()) {
    const auto& outcomes = orders[orders.follow(start.orders, order)].outcomes;
    if (outcomes.empty()) continue;
    trace = graph.trace_of(graph.path_through(start, order, outcomes.front()));
    break;
  }
  suite.targets.push_back({events_in(site, graph, order), site.place});
  if (trace) {
    suite.cases.push_back({fmt::format("T{}", suite.cases.size() + 1), std::move(*trace), {target}});
  } else {
    suite.uncovered.push_back(target);
  }
}

}  // namespace

TestSuite generate_conflict_tests(const engine::Problem& problem, const engine::SearchOptions& options,
                                  const Budget& budget, Diagnostics& diagnostics) {
  TestSuite suite{Criterion::orders};
  for (const engine::ConflictSite& site : sites_of(problem, diagnostics)) {
    const engine::SearchOutcome outcome = explore_rounds(site, options, budget, [&](const RoundGraph& graph) {
      require_few_orders(site, graph, suite.targets.size());
      Order prefix;
      graph.orders().for_each_order(graph.all_orders(), prefix, [&](Orders::Id id, const Order& order) {
        if (ends_conflict(graph, id)) add_order(site, graph, order, suite);
      });
    });
    if (!outcome.complete) suite.limit = outcome.limit.value_or(Limit::states);
  }
  if (suite.targets.empty() && !suite.limit)
    diagnostics.push_back(
        {Severity::warning, {}, "the design has no conflict, so there is nothing to test", "conflict"});
  return suite;
}

}  // namespace hanrei::methods
