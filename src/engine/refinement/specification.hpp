#pragma once

#include <mutex>

#include "engine/refinement/normal_graph.hpp"
#include "engine/refinement/refinement.hpp"

namespace hanrei::engine {

// A normal form as a search on any number of threads uses it.
class Specification {
 public:
  enum class Reading : std::uint8_t {
    as_it_is,
    // The process must always offer all that it can do, so only a deterministic one refines it.
    determined,
    // The same for one way of resolving its choices (Roscoe, 1994), which needs no sets of states.
    resolved
  };

  // What after() gives instead of a node.
  static constexpr std::uint32_t forbidden = ~std::uint32_t{0};
  static constexpr std::uint32_t anything = forbidden - 1;  // it diverges, so whatever follows is allowed
  static constexpr std::uint32_t trouble = forbidden - 2;

  // Why a search has to stop or start again.
  struct Trouble {
    std::optional<Obstacle> obstacle;
    bool needs_sets = false;       // the resolved choices lead to no stable state
    bool needs_reduction = false;  // the same states are met in set after set
  };

  Specification(std::unique_ptr<Transitions> transitions, Observation observation, Reading reading, bool may_reduce,
                const Budget& budget);

  [[nodiscard]] std::uint32_t start() const { return start_; }
  // Numbers all nodes in advance, so that every process has the same, unless they are too many or meet troubles.
  void work_out_whole();
  [[nodiscard]] bool is_whole() const { return is_whole_; }
  std::uint32_t after(std::uint32_t node, Event event);
  const NormalGraph::Summary& summary(std::uint32_t node);
  // Whether a stable state may offer only the events that `offers` accepts.
  template <typename Offers>
  [[nodiscard]] bool allows(const NormalGraph::Summary& summary, const Offers& offers) const {
    if (reading_ != Reading::as_it_is) return std::ranges::all_of(summary.afters, offers, &Arc::event);
    return std::ranges::any_of(summary.acceptances,
                               [&](const auto& events) { return std::ranges::all_of(events, offers); });
  }

  const Observation observation;
  Trouble troubles;

 private:
  std::uint32_t node_of(std::uint32_t kernel);
  // False if it stopped at so much work, or at a trouble.
  bool work_in_advance(std::uint64_t most_work, bool stops_at_trouble);

  NormalGraph graph_;
  Reading reading_;
  bool may_reduce_;
  bool is_whole_ = false;
  std::uint32_t start_;
  std::mutex mutex_;
};

}  // namespace hanrei::engine
