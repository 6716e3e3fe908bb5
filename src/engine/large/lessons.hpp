#pragma once

#include "engine/large/cluster.hpp"
#include "engine/large/record_file.hpp"
#include "engine/model.hpp"

namespace hanrei::engine {

// Teaches the model of one search the same things in the same order, on every rank and in every sitting.
class Lessons {
 public:
  // The first rank keeps them in `path`, if there is one. What is there already is learnt at once.
  Lessons(Pupil& pupil, Cluster* cluster, const std::optional<std::filesystem::path>& path, const Budget& budget);

  void forget_held_steps() { pupil_.take_lesson(); }
  // Learns what the steps that any rank has held back need. False if there were none.
  bool learn();

 private:
  // A lesson from each rank that had one.
  void learn_round(StateView round);

  Pupil& pupil_;
  Cluster* cluster_;
  const Budget& budget_;
  std::optional<RecordFile> file_;
  std::uint64_t rounds_ = 0;
};

}  // namespace hanrei::engine
