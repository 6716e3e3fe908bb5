#include "methods/conflicts/round_graph.hpp"

#include <mutex>
#include <numeric>
#include <set>
#include <stdexcept>

#include "engine/deadlock.hpp"
#include "engine/verdicts.hpp"

namespace hanrei::methods {
namespace {

// Numbers the states that differ within a mask, in the order in which they are met.
class MaskedNumbers {
 public:
  explicit MaskedNumbers(const engine::State& mask) : mask_(mask), masked_(mask.size()) {}

  // `make` gives the number for one that is new.
  template <typename Make>
  std::uint32_t number_of(engine::StateView state, const Make& make) {
    std::ranges::transform(state, mask_, masked_.begin(), std::bit_and{});
    const auto known = numbers_.find(masked_);
    return known != numbers_.end() ? known->second : numbers_.emplace(masked_, make()).first->second;
  }

 private:
  const engine::State& mask_;
  engine::State masked_;
  std::unordered_map<engine::State, std::uint32_t, engine::StateHash, engine::StateEqual> numbers_;
};

// Calls visit(node, state) in the order of the nodes.
template <typename Visit>
void unpack_each(engine::Workshop& workshop, engine::Keys keys, std::span<const engine::Node> nodes,
                 const Visit& visit) {
  engine::Expander& expander = workshop.expanders.front();
  std::vector<engine::Key> batch;
  for (std::size_t done = 0; done < nodes.size();) {
    workshop.budget.check();
    batch.clear();
    for (const engine::Node node : nodes.subspan(done, std::min<std::size_t>(256, nodes.size() - done)))
      batch.push_back(keys[node]);
    for (auto states = expander.packer.unpack(batch); !states.empty(); states = states.subspan(expander.words))
      visit(nodes[done++], states.first(expander.words));
  }
}

bool grows_into(const engine::Round& before, const engine::Round& after) {
  for (std::size_t i = 0; i < before.notifications.size(); ++i) {
    if (!before.notifications[i].empty() && before.notifications[i] != after.notifications[i]) return false;
    if (before.switched_off[i] && !after.switched_off[i]) return false;
  }
  return before.heard <= after.heard && (after.is_disturbed || !before.is_disturbed);
}

class RoundQuestion final : public engine::GraphQuestion {
 public:
  RoundQuestion(const engine::ConflictSite::Watched& site, const std::function<void(RoundGraph&)>& use)
      : site_(site), use_(use) {}

  [[nodiscard]] bool can_be_asked_early() const override { return false; }
  [[nodiscard]] bool concerns(engine::StateView /*state*/) const override { return true; }
  std::optional<Answer> ask(engine::Workshop& workshop, const engine::Candidates& candidates) const override {
    RoundGraph graph(site_, workshop, candidates.keys);
    use_(graph);
    return std::nullopt;
  }

 private:
  const engine::ConflictSite::Watched& site_;
  const std::function<void(RoundGraph&)>& use_;
};

}  // namespace

RoundGraph::RoundGraph(const engine::ConflictSite::Watched& site, engine::Workshop& workshop, engine::Keys keys)
    : site_(site), workshop_(workshop), keys_(keys), graph_(workshop, keys), orders_(workshop.budget) {
  workshop.budget.require(keys.size() * 8 * sizeof(Node));
  number_nodes();
  read_states();
  find_faults();
  find_orders();
  std::set<Orders::Id> seen{Orders::nothing};
  for (const Node node : nearest_first_) {
    const Orders::Id orders = orders_from(node);
    if (!seen.insert(orders).second) continue;
    starts_.push_back({node, orders});
    all_orders_ = orders_.united(all_orders_, orders);
  }
}

void RoundGraph::number_nodes() {
  parents_.assign(keys_.size(), none);
  nearest_first_.resize(site_.model->initial_states().size());
  std::iota(nearest_first_.begin(), nearest_first_.end(), 0);
  std::ranges::sort(nearest_first_, {}, [&](Node node) { return state_of(node); });
  for (const Node node : nearest_first_) parents_[node] = node;
  nearest_first_.reserve(keys_.size());
  for (std::size_t next = 0; next < nearest_first_.size(); ++next) {
    for (const Node target : graph_.edges[nearest_first_[next]]) {
      if (parents_[target] != none) continue;
      parents_[target] = nearest_first_[next];
      nearest_first_.push_back(target);
    }
  }
}

// A round that has ended is at the same stage as just before.
void RoundGraph::read_states() {
  stages_.resize(keys_.size());
  has_ended_.resize(keys_.size());
  rounds_.emplace_back();
  MaskedNumbers numbers(site_.round_mask);
  std::map<engine::Round, Stage> stages;
  unpack_each(workshop_, keys_, nearest_first_, [&](Node node, engine::StateView state) {
    const std::uint32_t number = numbers.number_of(state, [&]() -> std::uint32_t {
      engine::Round round = site_.round(state);
      if (round.phase == engine::Round::Phase::none) return 0;
      const bool has_ended = std::exchange(round.phase, engine::Round::Phase::open) == engine::Round::Phase::ended;
      const auto [entry, is_new] = stages.try_emplace(round, rounds_.size());
      if (is_new) rounds_.push_back(std::move(round));
      return (2 * entry->second) + (has_ended ? 1 : 0);
    });
    stages_[node] = number / 2;
    has_ended_[node] = number % 2 != 0;
  });
}

void RoundGraph::find_faults() {
  using engine::Cause;
  const engine::Model& model = *site_.model;
  std::vector<Node> ranks(keys_.size());
  for (Node rank = 0; rank < nearest_first_.size(); ++rank) ranks[nearest_first_[rank]] = rank;
  fails_.resize(keys_.size());
  std::mutex mutex;
  std::map<Cause, Node> nearest;
  std::deque<engine::DeadlockTest> tests;
  std::map<const engine::Expander*, engine::DeadlockTest*> test_of;
  for (const engine::Expander& expander : workshop_.expanders)
    test_of[&expander] = &tests.emplace_back(model, engine::Speed::fastest, [&] { workshop_.budget.check(); });
  const auto note = [&](std::size_t node, const Cause& cause) {
    fails_[node] = 1;
    const std::scoped_lock lock(mutex);
    Node& rank = nearest.try_emplace(cause, ranks[node]).first->second;
    rank = std::min(rank, ranks[node]);
  };
  workshop_.share_out(keys_, [&](engine::Expander& expander, std::size_t first_node, engine::Keys part) {
    engine::DeadlockTest& test = *test_of.at(&expander);
    expander.expand(part, [&](std::size_t first, engine::StateView sources) {
      for (const engine::FailedStep& failure : expander.steps.failures())
        note(first_node + first + failure.source, {0, Cause::Form::failed_step, failure.label, failure.fault});
      for (std::size_t i = 0; i < expander.steps.sources(); ++i) {
        const engine::StateView state = sources.subspan(i * expander.words, expander.words);
        if (!test.system_moves(expander.steps, i) && test.is_deadlock(state))
          note(first_node + first + i, {0, Cause::Form::deadlock, engine::Label{model.deadlock_signature(state)}});
      }
    });
  });
  for (const auto& [cause, rank] : nearest) faults_.push_back({nearest_first_[rank], cause});
  std::ranges::sort(faults_, {}, [&](const Fault& fault) { return std::pair(ranks[fault.node], fault.cause); });
}

bool RoundGraph::is_same_round(Node source, Node target) const {
  const Stage before = stages_[source];
  const Stage after = stages_[target];
  if (before == 0 || after == 0) return false;
  if (has_ended_[source]) return has_ended_[target] && before == after;
  if (before == after) return true;
  const auto [entry, is_new] = follows_.try_emplace((std::uint64_t{before} << 32U) | after);
  if (is_new) entry->second = grows_into(rounds_[before], rounds_[after]);
  return entry->second;
}

// Only rounds in which each controller is triggered at most once have orders.
bool RoundGraph::is_followed(Node source, Node target) const {
  return !has_ended_[source] && !rounds_[stages_[target]].is_disturbed && is_same_round(source, target);
}

void RoundGraph::find_orders() {
  engine::Digraph within(keys_.size());
  for (Node node = 0; node < keys_.size(); ++node) {
    for (const Node target : stages_[node] == 0 ? std::span<const Node>() : graph_.edges[node]) {
      if (is_followed(node, target)) within.add_edge(node, target);
    }
    within.close(node);
  }
  const engine::Components components = find_components(within, stages_, workshop_.budget);
  const std::vector<std::uint32_t>& component_of = components.of_node;
  std::vector<Node> members;
  std::ranges::copy_if(nearest_first_, std::back_inserter(members),
                       [&](Node node) { return stages_[node] != 0 && !rounds_[stages_[node]].is_disturbed; });
  std::vector<bool> goes_on(components.has_cycle.size());
  for (const Node node : members) {
    const auto leaves = [&](Node target) { return component_of[target] != component_of[node]; };
    if (std::ranges::any_of(within[node], leaves) || (fails_[node] != 0 && !has_ended_[node]))
      goes_on[component_of[node]] = true;
  }

  std::vector<Node> ends;
  std::ranges::copy_if(members, std::back_inserter(ends),
                       [&](Node node) { return !goes_on[component_of[node]] && rounds_[stages_[node]].heard > 0; });
  outcome_numbers_.assign(keys_.size(), none);
  MaskedNumbers numbers(site_.outcome_mask);
  unpack_each(workshop_, keys_, ends, [&](Node node, engine::StateView state) {
    outcome_numbers_[node] = numbers.number_of(state, [&] {
      outcomes_.push_back(site_.outcome(state));
      return static_cast<std::uint32_t>(outcomes_.size() - 1);
    });
  });

  // No edge leads to a higher component, so what follows one is known before it.
  std::vector<Orders::Id> of_component(goes_on.size(), Orders::nothing);
  std::ranges::sort(members, {}, [&](Node node) { return component_of[node]; });
  for (const Node node : members) {
    Orders::Id& future = of_component[component_of[node]];
    const Stage stage = stages_[node];
    if (outcome_numbers_[node] != none) {
      future = orders_.united(future, orders_.add({stage, false, {outcome_numbers_[node]}}));
    } else if (fails_[node] != 0) {
      future = orders_.united(future, orders_.add({stage, true}));
    }
    for (const Node target : within[node]) {
      const Orders::Id later = of_component[component_of[target]];
      future = orders_.united(future, stages_[target] == stage ? later : orders_.preceded(stage, later));
    }
  }
  futures_.assign(keys_.size(), Orders::nothing);
  for (const Node node : members) futures_[node] = of_component[component_of[node]];
}

Orders::Id RoundGraph::orders_from(Node start) {
  Orders::Id orders = Orders::nothing;
  for (const Node target : graph_.edges[start]) {
    if (futures_[target] != Orders::nothing && !is_same_round(start, target))
      orders = orders_.united(orders, orders_.preceded(0, futures_[target]));
  }
  return orders;
}

RoundGraph::Path RoundGraph::path_to(Node node) const {
  Path path{node};
  while (parents_[path.back()] != path.back()) path.push_back(parents_[path.back()]);
  std::ranges::reverse(path);
  return path;
}

RoundGraph::Path RoundGraph::path_through(const Start& start, const Order& order, std::uint32_t outcome) const {
  std::unordered_map<Node, Node> parents;
  std::vector<Node> queue;
  const auto consider = [&](Node source, Node target) {
    const auto position = std::ranges::find(order, stages_[target]);
    const bool is_next = position != order.end() &&
                         (position == order.begin()
                              ? source == none || stages_[source] == *position
                              : source != none && (stages_[source] == *position || stages_[source] == position[-1]));
    if (is_next &&
        std::ranges::binary_search(orders_[orders_.follow(futures_[target], {position + 1, order.end()})].outcomes,
                                   outcome) &&
        parents.emplace(target, source).second)
      queue.push_back(target);
  };
  for (const Node target : graph_.edges[start.node]) {
    if (!is_same_round(start.node, target)) consider(none, target);
  }
  for (std::size_t next = 0; next < queue.size();) {
    workshop_.budget.check();
    const Node node = queue[next++];
    if (stages_[node] == order.back() && outcome_numbers_[node] == outcome) {
      Path path = path_to(start.node);
      const auto before = std::ssize(path);
      for (Node on = node; on != none; on = parents.at(on)) path.push_back(on);
      std::reverse(path.begin() + before, path.end());
      return path;
    }
    for (const Node target : graph_.edges[node]) {
      if (is_followed(node, target)) consider(node, target);
    }
  }
  throw std::logic_error("an order of a conflict has no run");
}

std::pair<RoundGraph::Start, Order> RoundGraph::last_round(const Path& path) {
  std::size_t first = path.size() - 1;
  while (is_same_round(path[first - 1], path[first])) --first;
  Order order;
  for (const Node node : std::span(path).subspan(first)) {
    if (order.empty() || order.back() != stages_[node]) order.push_back(stages_[node]);
  }
  return {Start{path[first - 1], orders_from(path[first - 1])}, std::move(order)};
}

engine::Trace RoundGraph::trace_of(const Path& path) const {
  const engine::Model& model = *site_.model;
  engine::Run run{state_of(path.front()), {}};
  for (const Node node : std::span(path).subspan(1)) {
    const engine::State target = state_of(node);
    engine::Step taken;
    model.for_each_step(last_state(run), [&](const engine::Step& step) {
      if (taken.target.empty() && step.target == target) taken = step;
    });
    if (taken.target.empty()) throw std::logic_error("a step of a conflict did not replay");
    run.steps.push_back(std::move(taken));
  }
  return describe_run(model.plain(), {model.plain_run(std::move(run)), {}}, workshop_.budget);
}

engine::Violation RoundGraph::violation_of(const Fault& fault) const {
  engine::Finding finding{fault.cause};
  for (const Node node : path_to(fault.node)) finding.path.push_back(state_of(node));
  engine::Check check;
  add_finding(*site_.model, {}, finding, false, workshop_.budget, check);
  return std::move(check.violations.front());
}

engine::SearchOutcome explore_rounds(const engine::ConflictSite& site, const engine::SearchOptions& options,
                                     const Budget& budget, const std::function<void(RoundGraph&)>& use) {
  try {
    const engine::ConflictSite::Watched watched = site.watch();
    const RoundQuestion question(watched, use);
    return search(*watched.model, {}, &question, options, budget);
  } catch (const LimitReached& reached) {
    return {.limit = reached.limit()};
  }
}

}  // namespace hanrei::methods
