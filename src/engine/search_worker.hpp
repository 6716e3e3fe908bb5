#pragma once

#include "engine/doubts.hpp"
#include "engine/examiner.hpp"
#include "engine/large/router.hpp"
#include "engine/state_store.hpp"
#include "engine/workshop.hpp"

namespace hanrei::engine {

// One thread of a breadth-first search: it examines states, expands them and stores their successors.
struct alignas(64) SearchWorker {
  SearchWorker(Workshop& workshop, unsigned number, StateStore& store, const Agenda& agenda);

  // Starts on a share of the level.
  void take(Keys share) { packed_ = share; }
  // Starts on states that are only to be stored.
  void take_to_store(Keys keys) { unstored_ = keys; }
  // Does one batch of the share. False if the table must grow first; the work can be taken up again afterwards.
  bool advance(bool ample);
  [[nodiscard]] bool busy() const { return !packed_.empty() || !unexpanded_.empty() || !unstored_.empty(); }

  Expander& expander;
  Examiner examiner;
  StateStore::Inserter inserter;
  std::unique_ptr<Router> router;  // if ranks share the search
  std::vector<Doubt> doubts;
  std::uint64_t transitions = 0;
  std::uint64_t reduced_states = 0;

 private:
  void expand(bool ample);

  Keys packed_;
  Keys batch_;
  std::size_t expanded_ = 0;  // of the batch
  StateView unexpanded_;
  Keys unstored_;
};

}  // namespace hanrei::engine
