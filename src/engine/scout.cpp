#include "engine/scout.hpp"

#include <array>
#include <numeric>
#include <unordered_map>

namespace hanrei::engine {
namespace {

constexpr std::array orders{Order::first, Order::last, Order::random, Order::by_label};

// The states that a search has met, each with the one that it was met from.
class Tree {
 public:
  static constexpr std::size_t no_parent = ~std::size_t{0};

  bool add(Key key, std::size_t parent) {
    if (!numbers_.try_emplace(key, keys.size()).second) return false;
    keys.push_back(key);
    parents_.push_back(parent);
    return true;
  }
  [[nodiscard]] bool contains(Key key) const { return numbers_.contains(key); }

  [[nodiscard]] std::vector<Key> path_to(Key key) const {
    std::vector<Key> path;
    for (std::size_t at = numbers_.at(key); at != no_parent; at = parents_[at]) path.push_back(keys[at]);
    std::ranges::reverse(path);
    return path;
  }

  std::vector<Key> keys;

 private:
  std::unordered_map<Key, std::size_t> numbers_;
  std::vector<std::size_t> parents_;
};

// Expands single states, and says what they show.
class Lookout {
 public:
  Lookout(Workshop& workshop, unsigned worker, const Agenda& agenda)
      : expander(workshop.expanders[worker]),
        budget_(workshop.budget),
        agenda_(agenda),
        examiner_(workshop.space, agenda, workshop.budget) {}

  std::optional<Cause> visit(Key key) {
    if (++visits_ % 256 == 0) budget_.check();
    expander.expand({&key, 1}, [&](std::size_t /*first*/, StateView state) {
      examiner_.examine_states(*expander.explorer, state);
      examiner_.examine_steps(state, expander.steps);
      const Keys keys = expander.targets();
      targets.assign(keys.begin(), keys.end());
    });
    for (const Sightings seen = std::exchange(examiner_.sightings, {}); const auto& [cause, state] : seen.all()) {
      if (cause.form == Cause::Form::beyond_model ||
          (cause.form != Cause::Form::satisfied && !agenda_.goals[cause.goal].is_probe))
        return cause;
    }
    return std::nullopt;
  }

  Expander& expander;
  std::vector<Key> targets;

 private:
  const Budget& budget_;
  const Agenda& agenda_;
  Examiner examiner_;
  std::size_t visits_ = 0;
};

struct Dive {
  Tree tree;
  std::optional<Cause> cause;  // shown by the last state of the tree
};

Dive dive(Lookout& lookout, const StateSpace& space, Order order, std::size_t effort) {
  std::mt19937_64 random(effort);
  const Word salt = random();
  std::deque<std::pair<Key, std::size_t>> waiting;
  for (const State& state : space.initial_states())
    waiting.emplace_back(lookout.expander.packer.pack(state), Tree::no_parent);
  Dive result;
  std::vector<std::size_t> numbers;
  // States with very many steps count for several.
  constexpr std::size_t usual_steps = 16;
  for (std::size_t spent = 0; !waiting.empty() && spent < effort && !result.cause;) {
    const auto [key, parent] = waiting.back();
    waiting.pop_back();
    if (!result.tree.add(key, parent)) continue;
    result.cause = lookout.visit(key);
    spent += 1 + (lookout.targets.size() / usual_steps);
    arrange(numbers, lookout.expander.steps, order, random, salt);
    for (const std::size_t step : numbers) waiting.emplace_back(lookout.targets[step], result.tree.keys.size() - 1);
  }
  return result;
}

// Searches breadth-first around one state of the path after another, and jumps to the furthest part of the path
// that it meets, or to any other state that shows the cause.
std::vector<Key> shortened(const std::vector<Key>& path, const Cause& cause, Lookout& lookout, std::size_t effort) {
  std::unordered_map<Key, std::size_t> positions;
  for (std::size_t i = 0; i < path.size(); ++i) positions[path[i]] = i;
  const std::size_t reach = 1 + (effort / path.size());
  std::vector<Key> result{path.front()};
  for (std::size_t at = 0; at + 1 < path.size();) {
    Tree around;
    around.add(path[at], Tree::no_parent);
    std::vector<std::size_t> distances{0};
    std::ptrdiff_t best_saving = -1;
    Key best = path[at + 1];
    std::size_t best_position = at + 1;
    const auto consider = [&](std::size_t number, std::size_t position) {
      const std::ptrdiff_t saving = std::ptrdiff_t(position) - std::ptrdiff_t(at + distances[number]);
      if (position <= at || saving < best_saving) return;
      best_saving = saving;
      best = around.keys[number];
      best_position = position;
    };
    for (std::size_t next = 0; next < std::min(reach, around.keys.size()); ++next) {
      if (lookout.visit(around.keys[next]) == cause) consider(next, path.size() - 1);
      for (const Key target : lookout.targets) {
        if (!around.add(target, next)) continue;
        distances.push_back(distances[next] + 1);
        if (const auto known = positions.find(target); known != positions.end())
          consider(distances.size() - 1, known->second);
      }
    }
    const std::vector<Key> shortcut = around.path_to(best);
    result.insert(result.end(), shortcut.begin() + 1, shortcut.end());
    at = best_position;
  }
  return result;
}

Finding finding_along(std::vector<Key> path, const Cause& cause, Lookout& lookout, std::size_t effort) {
  constexpr int most_rounds = 8;

  for (int round = 0; round < most_rounds && cause.form != Cause::Form::beyond_model; ++round) {
    const std::size_t before = path.size();
    try {
      path = shortened(path, cause, lookout, effort);
    } catch (const LimitReached& reached) {
      // A long run is better than none.
      if (reached.limit() != Limit::time) throw;
    }
    if (path.size() == before) break;
  }
  Finding finding{.cause = cause, .is_shortest = false};
  for (const Key key : path) finding.path.push_back(lookout.expander.state_of(key));
  return finding;
}

}  // namespace

void arrange(std::vector<std::size_t>& numbers, const Successors& steps, Order order, std::mt19937_64& random,
             Word salt) {
  numbers.resize(steps.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  if (order == Order::first) std::ranges::reverse(numbers);
  if (order == Order::random) std::ranges::shuffle(numbers, random);
  if (order == Order::by_label)
    std::ranges::sort(numbers, {}, [&](std::size_t step) {
      return std::pair(scramble(salt + static_cast<Word>(steps.label(step))), step);
    });
}

Finding shortened_finding(Workshop& workshop, const Agenda& agenda, StateView path, const Cause& cause,
                          std::size_t effort) {
  Lookout lookout(workshop, 0, agenda);
  const std::size_t words = lookout.expander.words;
  std::vector<Key> keys;
  for (; !path.empty(); path = path.subspan(words)) keys.push_back(lookout.expander.packer.pack(path.first(words)));
  effort += 4 * keys.size();
  return finding_along(std::move(keys), cause, lookout, effort);
}

std::optional<Finding> scout(Workshop& workshop, const Agenda& agenda, const GraphQuestion* question,
                             std::size_t effort) {
  std::array<Dive, orders.size()> dives;
  workshop.pool.for_each(true, dives.size(), [&](unsigned worker, std::size_t number) {
    Lookout lookout(workshop, worker, agenda);
    dives[number] = dive(lookout, workshop.space, orders[number], effort);
  });
  Lookout lookout(workshop, 0, agenda);
  std::optional<Finding> best;
  for (const auto& [tree, cause] : dives) {
    std::optional<Finding> finding;
    if (cause) {
      finding = finding_along(tree.path_to(tree.keys.back()), *cause, lookout, 4 * effort);
    } else if (question != nullptr && question->can_be_asked_early()) {
      Candidates candidates;
      question->gather(workshop, {{Keys(tree.keys)}}, candidates);
      candidates.level_ends.resize(candidates.keys.size());
      std::iota(candidates.level_ends.begin(), candidates.level_ends.end(), 1);
      if (auto answer = question->ask(workshop, candidates)) {
        finding =
            finding_along(tree.path_to(candidates.keys[answer->candidate]), {0, answer->form}, lookout, 4 * effort);
        finding->loop = std::move(answer->loop);
      }
    }
    const auto length = [](const Finding& found) { return found.path.size() + found.loop.size(); };
    if (finding && (!best || length(*finding) < length(*best))) best = std::move(finding);
  }
  return best;
}

}  // namespace hanrei::engine
