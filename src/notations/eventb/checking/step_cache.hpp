#pragma once

#include "notations/eventb/checking/transition.hpp"

namespace hanrei::eventb::concrete {

// One thread's record of what an event does, by the values of the fields that it reads (Blom, van de Pol and Weber,
// "LTSmin: distributed and symbolic reachability", 2010). It is kept once the event has had to search for long.
class StepCache {
 public:
  explicit StepCache(const Transition& transition) : transition_(transition) {}

  // Like Transition::fire, but `found` cannot stop it, and is not told the parameters.
  void fire(Frame& frame, Found found);

 private:
  struct Entry {
    std::vector<Word> words;  // the values read, and then the new values of each step
    std::uint32_t steps = 0;
    Gap gap = Gap::none;
    bool is_filled = false;
  };

  const Transition& transition_;
  std::vector<Entry> entries_;
};

}  // namespace hanrei::eventb::concrete
