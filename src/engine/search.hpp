#pragma once

#include "engine/compilation.hpp"
#include "engine/goal.hpp"
#include "engine/graph_question.hpp"

namespace hanrei::engine {

class Checkpoint;
class Cluster;

struct SearchOptions {
  unsigned threads = 1;
  bool keep_going = false;
  bool fair = false;
  CompilePolicy compile = CompilePolicy::automatic;
  // Called often, on the thread that started the search.
  std::function<void(const Statistics&)> progress;
  Cluster* cluster = nullptr;        // the ranks that share the search, if there are several
  Checkpoint* checkpoint = nullptr;  // where levels are saved, and read back from
  std::optional<Seconds> hunt;       // for so long, instead of storing every state

  [[nodiscard]] bool moves_states() const { return !hunt && (cluster != nullptr || checkpoint != nullptr); }
  // Ends the searches of the other ranks too, and saves none of the later ones.
  void give_up_at(Limit limit) const;
};

struct SearchOutcome {
  std::vector<Finding> findings;  // nearest first; those of probes have no path
  // Steps that the model cannot take, each with only its source as a path. They end the search.
  std::vector<Finding> obstacles;
  bool complete = false;       // every reachable state was expanded
  bool runs_were_cut = false;  // by steps that failed
  std::optional<Limit> limit;
  Statistics statistics;
  std::vector<std::uint8_t> marks;
  std::vector<State> sample;  // of the last level, if a limit was reached
  std::string coverage;       // of a hunt, in words
};

// Searches breadth-first, and now and then sends a scout ahead. Unless a limit stops it, the outcome is the same for
// any number of threads: all is decided between levels, and ties are broken by comparing states.
SearchOutcome search(const StateSpace& space, std::span<const Goal> goals, const GraphQuestion* question,
                     const SearchOptions& options, const Budget& budget);

}  // namespace hanrei::engine
