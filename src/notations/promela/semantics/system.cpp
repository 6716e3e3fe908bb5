#include "notations/promela/semantics/system.hpp"

#include "notations/promela/semantics/goals.hpp"

namespace hanrei::promela {
namespace {

Graph trace_graph(const Proctype& trace, const Spec& spec, const Budget& budget) {
  Graph graph = graph_of(trace, spec, budget);
  for (const Transition& transition : graph.transitions) {
    if (transition.statement != nullptr && !transition.is(Statement::Form::send) &&
        !transition.is(Statement::Form::receive))
      spec.sources.fail(transition.start, "a trace assertion can have only sends and receives");
  }
  for (const Location& location : graph.locations) {
    if (!location.labels.is_accept && !location.labels.is_progress) continue;
    spec.sources.fail({.at = location.at}, "accept and progress labels in a trace assertion are not supported",
                      "put the label in a process");
  }
  return graph;
}

}  // namespace

std::shared_ptr<const System> build_system(std::unique_ptr<const Spec> spec, const Budget& budget) {
  auto system = std::make_shared<System>();
  system->first_marks = {1};
  for (const Proctype& proctype : spec->proctypes) {
    const Graph& graph = system->graphs.emplace_back(graph_of(proctype, *spec, budget));
    system->first_marks.push_back(static_cast<std::uint32_t>(system->first_marks.back() + graph.transitions.size()));
  }
  if (const auto& trace = spec->trace) system->trace = trace_graph(*trace, *spec, budget);
  system->spec = std::move(spec);
  add_goals(*system, budget);
  return system;
}

}  // namespace hanrei::promela
