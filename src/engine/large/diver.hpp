#pragma once

#include "engine/examiner.hpp"
#include "engine/large/census.hpp"
#include "engine/large/novelty.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// One dive of a hunt, on one thread. The seed decides its kind and its order.
class Diver {
 public:
  // So many seeds in a row give every kind.
  static constexpr unsigned kinds = 8;

  struct Terms {
    std::span<const State> initial_states;
    std::uint64_t effort = 0;      // in states: a power of two
    std::uint64_t most_words = 0;  // of states that it keeps
    std::function<bool(const Cause&)> is_wanted;
    std::function<bool(unsigned worker)> must_surface;
  };

  Diver(Workshop& workshop, unsigned worker, const Agenda& agenda, Census& census, const Terms& terms,
        std::uint64_t seed);

  void dive();

  std::optional<Cause> cause;    // what it found
  State path;                    // to that, end to end
  bool has_left_states = false;  // it was depth-first, and did not run out of them
  std::uint64_t visits = 0;
  std::uint64_t transitions = 0;
  std::uint64_t deepest = 0;
  double digits_of_product = 0;  // of the numbers of the values of all fields, if it counted those

 private:
  struct Archive;

  // Expands the state. False if the dive is over.
  bool visit(StateView state, std::uint64_t depth);
  bool visit_end_of_path() { return visit(StateView(path).last(words_), (path.size() / words_) - 1); }
  [[nodiscard]] Word own_hash(Word hash) const;
  const State& some_initial_state() { return terms_.initial_states[random_() % terms_.initial_states.size()]; }
  // There must be a step.
  StateView some_successor(Word salt);

  bool search_depth_first(bool is_strict);
  bool walk(std::uint64_t most_visits, FieldFinder* finder);
  std::vector<BitField> find_fields();
  void walk_level();
  void seek_novelty(std::size_t width);
  bool exhaust(Novelty& novelty, std::uint64_t patience);
  bool visit_for_novelty(Archive& archive, std::size_t number, Novelty& novelty);
  bool wander(Archive& archive, Novelty& novelty);

  const Terms& terms_;
  Census& census_;
  unsigned worker_;
  unsigned kind_;
  std::size_t words_;
  Expander& expander_;
  Examiner examiner_;
  std::mt19937_64 random_;
  BitTable seen_;
  Word table_salt_;
  std::vector<std::size_t> numbers_;
  std::vector<Census::Meeting> meetings_;
};

}  // namespace hanrei::engine
