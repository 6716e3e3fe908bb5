#include "notations/tables/semantics/folded_model.hpp"

#include <algorithm>
#include <stdexcept>

#include "engine/replay.hpp"
#include "support/text.hpp"

namespace hanrei::tables {

using engine::State;
using engine::Step;

FoldedModel::FoldedModel(std::shared_ptr<const TableModel> plain, Folding folding, const Budget& budget)
    : TableModel(std::move(folding.system), budget),
      plain_(std::move(plain)),
      folded_(std::move(folding.folded)),
      budget_(budget) {}

State FoldedModel::folded_state(engine::StateView plain_state) const {
  State state(state_words());
  for (const Variable& variable : plain_->system().variables) {
    const guarded::Variable& storage = system().variables[variable.storage.id].storage;
    for (std::size_t i = 0; i < storage.length && storage.range.size() > 1; ++i)
      write(state, storage.id, i, plain_->read(plain_state, storage.id, i));
  }
  for (const FoldedProcess& environment : folded_) {
    const EnvironmentGraph& graph = environment.graph;
    std::vector<Integer> values;
    for (const auto& [variable, element] : graph.own) {
      values.push_back(plain_->read(plain_state, variable, element));
      write(state, variable, element, system().variables[variable].storage.range.min);
    }
    if (!environment.memory) continue;
    const auto context = evaluate(graph.context(system()), [&](const guarded::Node& leaf, Integer element) {
      return plain_->read(plain_state, leaf.id, element);
    });
    write(state, *environment.memory, 0,
          (*graph.class_of)[(context.value_or(0) * graph.configurations.size()) + graph.numbers.at(values)]);
  }
  return state;
}

std::vector<State> FoldedModel::initial_states() const {
  std::set<State> states;
  for (const State& state : plain_->initial_states()) states.insert(folded_state(state));
  return {states.begin(), states.end()};
}

engine::Run FoldedModel::plain_run(engine::Run run) const {
  engine::Run unfolded;
  for (const State& state : plain_->initial_states()) {
    if (unfolded.start.empty() && folded_state(state) == run.start) unfolded.start = state;
  }
  for (const Step& step : run.steps) unfold(step, unfolded);
  return unfolded;
}

void FoldedModel::unfold(const Step& step, engine::Run& run) const {
  std::set<const Process*> movers;
  for (const FoldedProcess& environment : folded_) {
    if (std::ranges::count(step.choices, environment.configuration, &engine::Choice::name) > 0) {
      movers.insert(&plain_->system().processes[environment.process]);
    }
  }
  const bool only_settles = process_of(step.label) == nullptr;
  struct Node {
    Step move;
    std::size_t parent;
  };
  std::vector<Node> nodes{{{.target = last_state(run)}, 0}};
  std::set<State> seen{nodes.front().move.target};
  for (std::size_t at = 0; at < nodes.size(); ++at) {
    budget_.check_memory();
    const State source = nodes[at].move.target;
    std::vector<Step> path;
    plain_->for_each_step(source, [&](const Step& next) {
      if (movers.contains(plain_->process_of(next.label))) {
        if (seen.insert(next.target).second) nodes.push_back({next, at});
      } else if (path.empty() && next.label == step.label && next.fault == step.fault &&
                 (next.fault || folded_state(next.target) == step.target)) {
        path.push_back(next);
      }
    });
    if (only_settles ? folded_state(source) != step.target : path.empty()) continue;
    for (; at > 0; at = nodes[at].parent) path.push_back(nodes[at].move);
    run.steps.insert(run.steps.end(), path.rbegin(), path.rend());
    return;
  }
  throw std::logic_error("a step of the folded environment has no counterpart in the plain one");
}

Diagnostics FoldedModel::describe_marks(std::span<const std::uint8_t> marks, bool complete) const {
  std::vector<std::uint8_t> all(marks.begin(), marks.end());
  std::vector<std::string> names;
  for (const FoldedProcess& environment : folded_) {
    std::ranges::transform(all, environment.graph.marks, all.begin(), std::bit_or<std::uint8_t>{});
    names.push_back(system().inputs[environment.configuration].name);
  }
  Diagnostics found = TableModel::describe_marks(all, complete);
  found.push_back({Severity::note, {}, "folded into the steps that read them: " + listed(names), "folded"});
  return found;
}

}  // namespace hanrei::tables
