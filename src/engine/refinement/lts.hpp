#pragma once

#include <compare>
#include <cstdint>
#include <span>
#include <utility>
#include <vector>

namespace hanrei::engine {

// What a step looks like from outside. Processes that are compared number their events alike.
using Event = std::uint32_t;

inline constexpr Event tau = 0;
inline constexpr Event tick = 1;  // termination
// A hidden event is internal like tau, but remembers what it was.
inline constexpr Event hidden_bit = 1U << 31U;
inline bool is_internal(Event event) { return event == tau || event >= hidden_bit; }

struct Arc {
  Event event;
  std::uint32_t target;

  friend auto operator<=>(const Arc&, const Arc&) = default;
};

// A labelled transition system in full. It starts in state 0.
class Lts {
 public:
  // The arcs of the next state. They are sorted, and repeats are dropped.
  void add_state(std::vector<Arc>& arcs);

  [[nodiscard]] std::uint32_t size() const { return starts_.size() - 1; }
  [[nodiscard]] std::span<const Arc> arcs() const { return arcs_; }
  [[nodiscard]] std::span<const Arc> operator[](std::uint32_t state) const {
    return {arcs_.data() + starts_[state], arcs_.data() + starts_[state + 1]};
  }

 private:
  std::vector<std::uint32_t> starts_{0};
  std::vector<Arc> arcs_;
};

}  // namespace hanrei::engine
