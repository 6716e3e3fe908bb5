#include "methods/test_generation/move_graph.hpp"

#include <bit>
#include <stdexcept>

#include "engine/replay.hpp"
#include "engine/state_hash.hpp"
#include "methods/roomy_model.hpp"
#include "methods/test_generation/ways.hpp"

namespace hanrei::methods {

using engine::StateView;

MoveGraph::MoveGraph(const engine::Model& model, const Targets& targets, engine::CompilePolicy compile,
                     const Budget& budget)
    : model_(model),
      targets_(targets),
      budget_(budget),
      compilation_(model, compile, budget),
      explorer_(model.explorer(engine::Speed::fastest)),
      words_(model.state_words()),
      steps_(words_) {
  for (const engine::State& state : model.initial_states()) {
    make_room(1);
    node_of(state);
  }
  starts_ = static_cast<Node>(size());
}

std::size_t MoveGraph::slot_for(StateView state) const {
  return engine::hash_state(state) >> (64 - std::countr_zero(slots_.size()));
}

void MoveGraph::make_room(std::size_t states) {
  if (2 * (size() + states) < slots_.size()) return;
  if (size() + states > no_node / 2) throw LimitReached(Limit::states);
  // The graph is about to double, and the searches for the tests need room beside it.
  budget_.require(3 * ((states_.size() * sizeof(engine::Word)) + (edges_.size() * sizeof(Edge)) + (size() * 24)));
  slots_.assign(std::bit_ceil(2 * (size() + states + 512)), no_node);
  for (Node node = 0; node < size(); ++node) {
    std::size_t slot = slot_for(state_of(node));
    while (slots_[slot] != no_node) slot = (slot + 1) & (slots_.size() - 1);
    slots_[slot] = node;
  }
}

MoveGraph::Node MoveGraph::node_of(StateView state, std::size_t slot) {
  for (; slots_[slot] != no_node; slot = (slot + 1) & (slots_.size() - 1)) {
    // For a word or two, this loop is quicker than the memcmp that equal() calls.
    if (std::ranges::mismatch(state, state_of(slots_[slot])).in1 == state.end()) return slots_[slot];
  }
  slots_[slot] = static_cast<Node>(size());
  states_.insert(states_.end(), state.begin(), state.end());
  return slots_[slot];
}

std::uint32_t MoveGraph::action_of(engine::Label label) {
  const auto number = static_cast<std::size_t>(label);
  if (number >= label_actions_.size()) label_actions_.resize(number + 1);
  std::optional<std::uint32_t>& known = label_actions_[number];
  if (known) return *known;
  std::vector<Stride>& strides = actions_.emplace_back();
  for (const engine::Move& move : model_.describe_step({.label = label}, {}).moves)
    strides.push_back({actors_.try_emplace(move.actor, actors_.size()).first->second, targets_.number_of(move)});
  return known.emplace(actions_.size() - 1);
}

std::uint32_t MoveGraph::action_of(const engine::Step& step) {
  if (step.parts.empty()) return action_of(step.label);
  std::vector<engine::Label> labels;
  labels.reserve(step.parts.size());
  for (const engine::Step& part : step.parts) labels.push_back(part.label);
  if (const auto known = joined_actions_.find(labels); known != joined_actions_.end()) return known->second;
  std::vector<Stride> strides;
  for (const engine::Label label : labels) std::ranges::copy(strides_of(action_of(label)), std::back_inserter(strides));
  actions_.push_back(std::move(strides));
  return joined_actions_[labels] = static_cast<std::uint32_t>(actions_.size() - 1);
}

void MoveGraph::grow(std::size_t expanded) {
  while (!is_complete() && this->expanded() < expanded) {
    budget_.check();
    if (model_.joins_steps()) {
      expand_by_reference();
    } else {
      expand_batch();
    }
  }
}

void MoveGraph::expand_batch() {
  compilation_.start_if_due(2);
  explorer_->expand(std::span(states_).subspan(expanded() * words_), steps_);
  for (const engine::FailedStep& failure : steps_.failures()) {
    if (is_outgrowth(failure.fault)) steps_from(model_, state_of(expanded() + failure.source), budget_);
  }
  make_room(steps_.size());
  homes_.resize(steps_.size());
  for (std::size_t step = 0; step < steps_.size(); ++step) {
    homes_[step] = slot_for(steps_.state(step));
    __builtin_prefetch(&slots_[homes_[step]]);
  }
  for (const std::size_t home : homes_) {
    if (slots_[home] != no_node) __builtin_prefetch(state_of(slots_[home]).data());
  }
  for (std::size_t source = 0; source < steps_.sources(); ++source) {
    const auto failures = std::ranges::equal_range(steps_.failures(), source, {}, &engine::FailedStep::source);
    for (std::size_t step = steps_.begin_of(source); step < steps_.end_of(source); ++step) {
      const auto is_passed_over = [&](const engine::FailedStep& failure) {
        return !failure.is_fatal && failure.label == steps_.label(step);
      };
      if (std::ranges::none_of(failures, is_passed_over))
        edges_.push_back({node_of(steps_.state(step), homes_[step]), action_of(steps_.label(step))});
    }
    ends_.push_back(edges_.size());
  }
}

// An explorer does not tell the parts of a step.
void MoveGraph::expand_by_reference() {
  const std::vector<engine::Step> steps = ways_from(model_, state_of(expanded()), budget_);
  make_room(steps.size());
  for (const engine::Step& step : steps) edges_.push_back({node_of(step.target), action_of(step)});
  ends_.push_back(edges_.size());
}

// The steps of a node are worked out once, however many tests pass through it.
std::vector<engine::Run> MoveGraph::runs_along(std::span<const Path> paths) {
  std::vector<engine::Run> runs;
  runs.reserve(paths.size());
  std::map<Node, std::vector<std::pair<Edge, engine::Step*>>> departures;
  for (const auto& [start, edges] : paths) {
    engine::Run& run = runs.emplace_back(engine::Run{{state_of(start).begin(), state_of(start).end()}, {}});
    run.steps.resize(edges.size());
    for (std::size_t i = 0; i < edges.size(); ++i)
      departures[i == 0 ? start : edges[i - 1].target].emplace_back(edges[i], &run.steps[i]);
  }
  const Budget unlimited;
  for (const auto& [node, wanted] : departures) {
    const std::vector<engine::Step> steps = ways_from(model_, state_of(node), unlimited);
    std::multimap<std::uint32_t, const engine::Step*> by_action;
    for (const engine::Step& step : steps) by_action.emplace(action_of(step), &step);
    for (const auto& [edge, taken] : wanted) {
      auto [step, end] = by_action.equal_range(edge.action);
      while (step != end && !std::ranges::equal(step->second->target, state_of(edge.target))) ++step;
      if (step == end) throw std::logic_error("a step of a test is not possible");
      *taken = *step->second;
    }
  }
  return runs;
}

}  // namespace hanrei::methods
