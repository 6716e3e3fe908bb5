#pragma once

#include "methods/test_generation/test_suite.hpp"

namespace hanrei::methods {

// The arrows of all diagrams, numbered in one series.
using ArrowNumber = std::uint32_t;
inline constexpr ArrowNumber no_arrow = ~ArrowNumber{0};

// All that a criterion asks for, as the diagrams alone tell it, and which of it is still open.
class Targets {
 public:
  Targets(std::span<const engine::Diagram> diagrams, Criterion criterion, const Budget& budget);

  [[nodiscard]] ArrowNumber number_of(const engine::Move& move) const { return firsts_[move.diagram] + move.arrow; }
  [[nodiscard]] std::vector<TestTarget> described() const;

  // Those that every run covers.
  [[nodiscard]] std::span<const std::uint32_t> at_start() const { return at_start_; }
  // Visits those that an actor covers by taking the arrow after its previous one.
  template <typename Visit>
  void for_each_covered(ArrowNumber previous, ArrowNumber arrow, const Visit& visit) const {
    for (const std::uint32_t target : arrows_[arrow].targets) visit(target);
    if (previous == no_arrow) return;
    for (const auto& [state, position] : arrows_[arrow].exits) {
      if (state == arrows_[previous].arrow->target) visit(arrows_[previous].targets.front() + 1 + position);
    }
  }

  void reopen_all() { is_open_.assign(all_.size(), 1); }
  void close(std::uint32_t target) { is_open_[target] = 0; }
  [[nodiscard]] bool is_open(std::uint32_t target) const { return is_open_[target] != 0; }
  // Some target is open that the diagrams alone do not rule out.
  [[nodiscard]] bool has_hope() const;
  [[nodiscard]] ArrowNumber first_of_pair(std::uint32_t target) const {
    return all_[target].second == no_arrow ? no_arrow : all_[target].first;
  }
  [[nodiscard]] std::size_t arrow_count() const { return arrows_.size(); }
  [[nodiscard]] std::size_t size() const { return all_.size(); }

 private:
  struct ArrowEntry {
    const engine::Diagram* diagram;
    const engine::Diagram::Arrow* arrow;
    std::vector<std::uint32_t> targets;  // whatever came before
    // For pairs, which follow the target of their first arrow: its position among the arrows from each of its sources.
    std::vector<std::pair<std::uint32_t, std::uint32_t>> exits;
  };
  struct Entry {
    const engine::Diagram* diagram = nullptr;
    std::uint32_t state = 0;
    ArrowNumber first = no_arrow;
    ArrowNumber second = no_arrow;
    bool is_connected = true;  // the diagram has a way there
  };

  std::uint32_t add(const Entry& entry);
  void add_states(const engine::Diagram& diagram, ArrowNumber first, const std::vector<bool>& connected);
  [[nodiscard]] std::string text_of(ArrowNumber number) const;

  std::vector<ArrowNumber> firsts_;  // by diagram
  std::vector<ArrowEntry> arrows_;
  std::vector<Entry> all_;
  std::vector<std::uint32_t> at_start_;
  std::vector<std::uint8_t> is_open_;
};

}  // namespace hanrei::methods
