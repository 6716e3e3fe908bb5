#pragma once

#include "engine/large/checkpoint.hpp"
#include "engine/large/lessons.hpp"
#include "engine/levels.hpp"
#include "engine/search_worker.hpp"
#include "engine/share_queue.hpp"

namespace hanrei::engine {

// Visits a state space on all threads, a level at a time. A level is always finished, so the levels are the same for
// any number of threads or ranks.
class BreadthFirst {
 public:
  struct Options {
    bool keeps_all_levels = false;  // otherwise only the first few, which nearly halves the memory
    bool keeps_cycles = false;      // so every state must be expanded by the same rule
    // Called often, on the thread that started the search. It says whether the last thread should stay out of it.
    std::function<bool()> supervise;
    Cluster* cluster = nullptr;  // all its ranks make the same calls, and each has its own part of every level
    Journal* journal = nullptr;
    Lessons* lessons = nullptr;
  };

  BreadthFirst(Workshop& workshop, const Agenda& agenda, const Budget& budget, Options options);

  // False if there are no more states.
  bool open_level();
  void expand_level();
  // The states of the last level that show something on the agenda.
  Sightings take_sightings();

  [[nodiscard]] const Levels& levels() const { return levels_; }
  [[nodiscard]] bool has_kept(std::size_t depth) const { return !forgets_after_ || depth <= *forgets_after_; }
  // Of this rank.
  [[nodiscard]] SearchMarks marks() const;
  [[nodiscard]] std::uint64_t approximate_size() const { return store_.approximate_size(); }
  [[nodiscard]] Statistics statistics() const;
  // Frees most of the memory, when nothing more will be expanded.
  void drop_table() { store_.drop_table(); }

 private:
  struct Counts {
    std::uint64_t states = 0;
    std::uint64_t transitions = 0;
    std::uint64_t reduced_states = 0;
  };

  [[nodiscard]] Counts own_counts() const;
  void expand(std::span<const Keys> runs, bool ample);
  void pass_over(std::span<const Keys> runs, bool ample);
  void work_until_done(bool together, bool ample);
  bool find_work(unsigned number, unsigned& idle_turns);
  void work(unsigned number, bool ample);
  void restore_level();
  void record_level(const Counts& before);
  void collect_new_states();
  void settle_doubts();

  Workshop& workshop_;
  const Agenda& agenda_;
  const Budget& budget_;
  Options options_;
  StateStore store_;
  Levels levels_;
  ShareQueue queue_;
  std::deque<SearchWorker> workers_;
  std::vector<Keys> next_level_;
  std::vector<Keys> shares_;
  std::optional<std::size_t> forgets_after_;
  Sightings sightings_;
  Counts counts_;  // of all ranks, when the last level was opened
  std::atomic<unsigned> closed_ranks_ = 0;
  bool awaits_ranks_ = false;
  std::uint64_t expanded_ = 0;
  bool reduces_ = true;
  std::atomic<bool> regroup_ = false;
  std::atomic<bool> wants_core_ = false;
};

}  // namespace hanrei::engine
