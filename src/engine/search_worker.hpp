#pragma once

#include "engine/deadlock.hpp"
#include "engine/finding.hpp"
#include "engine/goal.hpp"
#include "engine/state_store.hpp"

namespace hanrei::engine {

// What a search still looks for. It changes only between levels.
struct Agenda {
  std::span<const Goal> goals;
  std::vector<std::size_t> predicate_goals;
  std::optional<std::size_t> failure_goal;
  std::optional<std::size_t> deadlock_goal;

  [[nodiscard]] bool empty() const { return predicate_goals.empty() && !failure_goal && !deadlock_goal; }
};

// One thread of a search: it examines states, expands them and stores their successors.
struct alignas(64) SearchWorker {
  SearchWorker(const Model& model, StateStore& store, const Agenda& agenda, const Budget& budget);

  // Starts on a share of the level.
  void take(StateView share);
  // Does one batch of the share. False if the table must grow first; the work can be taken up again afterwards.
  bool advance();
  [[nodiscard]] bool busy() const { return !unexpanded_.empty() || !unstored_.empty(); }

  std::unique_ptr<Explorer> explorer;
  StateStore::Inserter inserter;
  Sightings sightings;
  std::uint64_t transitions = 0;
  bool steps_failed = false;

 private:
  void examine_steps();
  [[nodiscard]] StateView source(std::size_t number) const { return unexpanded_.subspan(number * words_, words_); }

  const Agenda& agenda_;
  std::size_t words_;
  DeadlockTest deadlock_;
  Successors steps_;
  std::vector<Truth> truths_;
  StateView unexpanded_;
  StateView unstored_;
};

}  // namespace hanrei::engine
