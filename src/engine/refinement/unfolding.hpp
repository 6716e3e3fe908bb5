#pragma once

#include "engine/refinement/list_table.hpp"
#include "engine/refinement/process.hpp"

namespace hanrei::engine {

// A transition system that is worked out as far as it is asked about. It starts in state 0, and its only internal
// event is tau.
class Transitions {
 public:
  virtual ~Transitions() = default;

  // Sorted, so tau comes first, and good until the next call. Throws Obstacle.
  virtual std::span<const Arc> from(std::uint32_t state) = 0;
};

class Tabulated final : public Transitions {
 public:
  explicit Tabulated(Lts lts) : lts_(std::move(lts)) {}

  std::span<const Arc> from(std::uint32_t state) override { return lts_[state]; }

 private:
  Lts lts_;
};

class Unfolding final : public Transitions {
 public:
  Unfolding(std::shared_ptr<const Process> process, const Budget& budget);

  std::span<const Arc> from(std::uint32_t state) override;
  // All of it, without keeping a second copy.
  Lts whole();

 private:
  void expand(std::uint32_t state);

  std::shared_ptr<const Process> process_;
  const Budget& budget_;
  std::unique_ptr<Explorer> explorer_;
  Successors steps_;
  ListTable<Word> states_;
  std::vector<std::uint32_t> rows_;  // for each state, one more than its row in `known_`
  Lts known_;
  std::vector<Arc> arcs_;
};

// The part that can be reached from `start` along `arcs_of(state, arcs)`, numbered afresh. `origins` gets the old
// numbers.
Lts reachable_part(std::uint32_t start, const std::function<void(std::uint32_t, std::vector<Arc>&)>& arcs_of,
                   const Budget& budget, std::vector<std::uint32_t>* origins = nullptr);

}  // namespace hanrei::engine
