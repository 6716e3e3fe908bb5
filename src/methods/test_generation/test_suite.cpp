#include "methods/test_generation/test_suite.hpp"

#include <fmt/format.h>

#include <utility>

#include "engine/replay.hpp"
#include "methods/roomy_model.hpp"
#include "methods/test_generation/tours.hpp"

namespace hanrei::methods {
namespace {

// What a case covers is read off its trace in the plain model, not off the plan.
void add_case(engine::Trace trace, Targets& targets, TestSuite& suite) {
  TestCase test{fmt::format("T{}", suite.cases.size() + 1), std::move(trace), {}};
  const auto cover = [&](std::uint32_t target) {
    if (targets.is_open(target)) test.covers.push_back(target);
    targets.close(target);
  };
  std::ranges::for_each(targets.at_start(), cover);
  std::map<std::string, ArrowNumber> previous;
  for (const engine::TraceStep& step : test.trace.steps) {
    for (const engine::Move& move : step.description.moves) {
      ArrowNumber& last = previous.try_emplace(move.actor, no_arrow).first->second;
      targets.for_each_covered(std::exchange(last, targets.number_of(move)), targets.number_of(move), cover);
    }
  }
  suite.cases.push_back(std::move(test));
}

// Most targets lie near the start, so the graph grows only while some are open.
std::vector<MoveGraph::Path> grow_and_plan(MoveGraph& graph, Targets& targets, TestSuite& suite, const Budget& budget) {
  TourPlanner planner(graph, targets, suite.criterion == Criterion::pairs, budget);
  for (std::size_t states = 4096; !suite.limit && !graph.is_complete() && targets.has_hope(); states *= 4) {
    try {
      graph.grow(states);
      planner.plan();
    } catch (const LimitReached& reached) {
      suite.limit = reached.limit();
    }
  }
  if (!targets.has_hope()) suite.limit.reset();
  return planner.paths();
}

}  // namespace

std::string_view name_of(Criterion criterion) {
  if (criterion == Criterion::orders) return "orders";
  return criterion == Criterion::states ? "states" : criterion == Criterion::transitions ? "transitions" : "pairs";
}

TestSuite generate_tests(const engine::Problem& problem, Criterion criterion, const engine::SearchOptions& options,
                         const Budget& budget) {
  const std::vector<engine::Diagram> diagrams = problem.original->diagrams();
  Targets targets(diagrams, criterion, budget);
  return RoomyModel(*problem.models, {.every_step = true}).run([&](const engine::Model& model) {
    TestSuite suite{criterion, targets.described()};
    MoveGraph graph(model, targets, options.compile, budget);
    const std::vector<MoveGraph::Path> paths = grow_and_plan(graph, targets, suite, budget);
    targets.reopen_all();
    for (engine::Run& run : graph.runs_along(paths))
      add_case(describe_run(model.plain(), {model.plain_run(std::move(run)), {}}, Budget()), targets, suite);
    for (std::uint32_t target = 0; target < targets.size(); ++target) {
      if (targets.is_open(target)) suite.uncovered.push_back(target);
    }
    return suite;
  });
}

}  // namespace hanrei::methods
