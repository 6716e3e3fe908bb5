#include "engine/way_back.hpp"

#include <algorithm>
#include <bitset>
#include <stdexcept>
#include <unordered_map>

#include "engine/large/shared_findings.hpp"
#include "engine/state_hash.hpp"

namespace hanrei::engine {
namespace {

// The states whose predecessors are wanted, with the least one found so far.
class Wanted {
 public:
  void clear() {
    predecessors_.clear();
    filter_.reset();
  }

  void add(const State& state) {
    predecessors_.try_emplace(state);
    filter_.set(filter_bit(state));
  }

  void offer(StateView source, StateView target) {
    if (!filter_[filter_bit(target)]) return;
    const auto entry = predecessors_.find(target);
    if (entry == predecessors_.end()) return;
    const std::scoped_lock lock(mutex_);
    State& least = entry->second;
    if (least.empty() || std::ranges::lexicographical_compare(source, least))
      least.assign(source.begin(), source.end());
  }

  // Empty if there is none here.
  [[nodiscard]] const State& predecessor_of(const State& state) const { return predecessors_.at(state); }

 private:
  static constexpr unsigned filter_bits = 12;

  static std::size_t filter_bit(StateView state) {
    Word sum = 0;
    for (const Word word : state) sum = (sum + word) * 0x9E3779B97F4A7C15U;
    return sum >> (64 - filter_bits);
  }

  std::bitset<1U << filter_bits> filter_;  // nearly every successor stops here
  std::unordered_map<State, State, StateHash, StateEqual> predecessors_;
  std::mutex mutex_;
};

void scan(Expander& expander, Keys keys, Wanted& wanted) {
  const Successors& steps = expander.steps;
  expander.expand(keys, [&](std::size_t /*first*/, StateView sources) {
    for (std::size_t source = 0; source < steps.sources(); ++source) {
      for (std::size_t step = steps.begin_of(source); step < steps.end_of(source); ++step)
        wanted.offer(sources.subspan(source * expander.words, expander.words), steps.state(step));
    }
  });
}

}  // namespace

std::vector<std::vector<State>> find_paths(Workshop& workshop, const Levels& levels,
                                           std::span<const Destination> destinations, Cluster* cluster) {
  std::vector<std::vector<State>> paths;
  std::size_t deepest = 0;
  for (const Destination& destination : destinations) {
    paths.push_back({destination.state});
    deepest = std::max(deepest, destination.depth);
  }
  Wanted wanted;
  std::vector<Keys> shares;
  for (std::size_t depth = deepest; depth > 0; --depth) {
    workshop.budget.check_memory();
    wanted.clear();
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (destinations[i].depth >= depth) wanted.add(paths[i].back());
    }
    const bool together = divide(levels[depth - 1], shares);
    workshop.pool.for_each(together, shares.size(), [&](unsigned worker, std::size_t share) {
      scan(workshop.expanders[worker], shares[share], wanted);
    });
    std::vector<State> predecessors(paths.size());
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (destinations[i].depth >= depth) predecessors[i] = wanted.predecessor_of(paths[i].back());
    }
    if (cluster != nullptr) choose_least(*cluster, workshop.space, predecessors, Budget());
    for (std::size_t i = 0; i < paths.size(); ++i) {
      if (destinations[i].depth < depth) continue;
      if (predecessors[i].empty()) throw std::logic_error("a stored state has no predecessor");
      paths[i].push_back(std::move(predecessors[i]));
    }
  }
  for (std::vector<State>& path : paths) std::ranges::reverse(path);
  return paths;
}

}  // namespace hanrei::engine
