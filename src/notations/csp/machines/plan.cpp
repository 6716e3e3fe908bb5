#include "notations/csp/machines/plan.hpp"

#include <bit>
#include <map>
#include <numeric>

namespace hanrei::csp {
namespace {

using engine::Word;

// What an action does in all the states that have it.
struct Habit {
  std::uint32_t count = 0;
  std::optional<std::uint32_t> target;  // if it is always the same
  std::optional<std::uint32_t> flip;    // the bits that change, likewise
};

std::vector<Habit> habits_of(const Table& table) {
  std::vector<Habit> habits(table.action_count());
  for (std::uint32_t state = 0; state < table.size(); ++state) {
    for (const auto [action, target] : table.from(state)) {
      Habit& habit = habits[action];
      if (habit.count++ == 0) habit = {1, target, state ^ target};
      if (habit.target != target) habit.target.reset();
      if (habit.flip != (state ^ target)) habit.flip.reset();
    }
  }
  return habits;
}

class Planner {
 public:
  explicit Planner(Plan& plan) : plan_(plan), components_(plan.network.components), rules_(plan.network.rules) {
    for (const Network::Component& component : components_) {
      if (!habits_.contains(component.table.get())) habits_[component.table.get()] = habits_of(*component.table);
      if (!component.table->faults().empty()) plan.faulty.push_back(&component);
    }
  }

  void run(engine::Speed speed) {
    std::vector<std::uint32_t> in_blocks;
    std::vector<std::uint32_t> indexed;
    double tries = 0;
    for (std::uint32_t rule = 0; rule < rules_.size(); ++rule) {
      const bool fits =
          std::ranges::all_of(rules_[rule].parts, [&](Network::Part part) { return is_small(part.component); });
      (fits ? in_blocks : indexed).push_back(rule);
      tries += fits ? share_of(owner_of(rule)) : 0;
    }
    // A try costs about as much as two blocks, or as looking at two components.
    const double block_count = static_cast<double>(in_blocks.size()) / 64;
    if (speed == engine::Speed::reference || components_.size() == 1 ||
        block_count > (2 * tries) + static_cast<double>(components_.size()))
      std::ranges::copy(std::exchange(in_blocks, {}), std::back_inserter(indexed));
    index(indexed);
    std::vector<std::uint32_t> owners(rules_.size());
    for (const std::uint32_t rule : in_blocks) owners[rule] = owner_of(rule).component;
    std::ranges::sort(in_blocks, {}, [&](std::uint32_t rule) { return std::pair(owners[rule], rule); });
    const unsigned window_bits = in_blocks.size() <= 128 ? 9 : in_blocks.size() <= 512 ? 6 : 4;
    for (std::size_t first = 0; first < in_blocks.size(); first += 64)
      add_block(std::span(in_blocks).subspan(first, std::min<std::size_t>(64, in_blocks.size() - first)), window_bits);
  }

 private:
  [[nodiscard]] const Habit& habit_of(Network::Part part) const {
    return habits_.at(components_[part.component].table.get())[part.action];
  }

  [[nodiscard]] double share_of(Network::Part part) const {
    return static_cast<double>(habit_of(part).count) / components_[part.component].table->size();
  }

  // The part that is possible least often.
  [[nodiscard]] Network::Part owner_of(std::uint32_t rule) const {
    return std::ranges::min(rules_[rule].parts, {}, [&](Network::Part part) { return share_of(part); });
  }

  [[nodiscard]] bool is_small(std::uint32_t component) const {
    const Table& table = *components_[component].table;
    return table.targets_of(0) != nullptr && table.size() * (1 + (rules_.size() / 64)) <= (std::size_t{1} << 19U);
  }

  void index(const std::vector<std::uint32_t>& rules) {
    std::map<std::uint32_t, std::vector<std::vector<std::uint32_t>>> owned;
    for (const std::uint32_t rule : rules) {
      const auto [component, action] = owner_of(rule);
      owned[component].resize(components_[component].table->action_count());
      owned[component][action].push_back(rule);
    }
    for (auto& [component, by_action] : owned) plan_.owners.push_back({&components_[component], std::move(by_action)});
  }

  void add_block(std::span<const std::uint32_t> rules, unsigned window_bits) {
    std::map<std::uint32_t, std::vector<Word>> allowed;  // for each component, by state
    for (std::size_t bit = 0; bit < rules.size(); ++bit) {
      plan_.effects.push_back(effect_of(rules[bit]));
      for (const auto [component, action] : rules_[rules[bit]].parts) {
        const Table& table = *components_[component].table;
        if (habit_of({component, action}).count == table.size()) continue;
        std::vector<Word>& words = allowed[component];
        words.resize(components_[component].mask + 1, ~Word{0});
        for (std::uint32_t state = 0; state < table.size(); ++state)
          words[state] &= table.after(state, action) == Table::none ? ~(Word{1} << bit) : ~Word{0};
      }
    }
    const std::uint32_t first_window = plan_.windows.size();
    while (!allowed.empty()) add_window(allowed, window_bits);
    plan_.blocks.push_back(
        {~Word{0} >> (64 - rules.size()), first_window, static_cast<std::uint32_t>(plan_.windows.size())});
  }

  // Takes the first component, and its neighbours as far as they fit.
  void add_window(std::map<std::uint32_t, std::vector<Word>>& allowed, unsigned window_bits) {
    const Network::Component& first = components_[allowed.begin()->first];
    Plan::Window window{first.word, first.shift, first.mask, plan_.allowed.size()};
    auto end = std::next(allowed.begin());
    for (; end != allowed.end(); ++end) {
      const Network::Component& next = components_[end->first];
      const unsigned bits = next.shift + std::bit_width(next.mask) - first.shift;
      if (next.word != first.word || bits > window_bits) break;
      window.mask = (Word{1} << bits) - 1;
    }
    for (Word bits = 0; bits <= window.mask; ++bits) {
      Word& word = plan_.allowed.emplace_back(~Word{0});
      for (auto member = allowed.begin(); member != end; ++member) {
        const Network::Component& component = components_[member->first];
        word &= member->second[(bits >> (component.shift - first.shift)) & component.mask];
      }
    }
    allowed.erase(allowed.begin(), end);
    plan_.windows.push_back(window);
  }

  Plan::Effect effect_of(std::uint32_t number) {
    const Network::Rule& rule = rules_[number];
    Plan::Effect effect{.word = components_[rule.parts[0].component].word,
                        .label = engine::Label{number},
                        .first_patch = static_cast<std::uint32_t>(plan_.patches.size())};
    const auto set = [&](const Network::Component& component, std::uint32_t target) {
      if (component.word != effect.word) {
        plan_.patches.push_back({&component, nullptr, target});
        return;
      }
      effect.keep &= ~(component.mask << component.shift);
      effect.flip |= Word{target} << component.shift;
    };
    for (const Network::Part part : rule.parts) {
      const Network::Component& component = components_[part.component];
      const Habit& habit = habit_of(part);
      if (habit.flip == 0 || std::ranges::count(rule.restarts, part.component) > 0) continue;
      if (habit.target) {
        set(component, *habit.target);
      } else if (habit.flip && component.word == effect.word) {
        effect.flip |= Word{*habit.flip} << component.shift;
      } else {
        plan_.patches.push_back({&component, component.table->targets_of(part.action), 0});
      }
    }
    for (const std::uint32_t restarted : rule.restarts) set(components_[restarted], 0);
    effect.end_patch = plan_.patches.size();
    return effect;
  }

  Plan& plan_;
  const std::vector<Network::Component>& components_;
  const std::vector<Network::Rule>& rules_;
  std::map<const Table*, std::vector<Habit>> habits_;
};

}  // namespace

Plan::Plan(const Network& network, engine::Speed speed) : network(network) { Planner(*this).run(speed); }

}  // namespace hanrei::csp
