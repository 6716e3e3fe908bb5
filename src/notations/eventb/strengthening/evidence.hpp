#pragma once

#include "notations/eventb/checking/exploration.hpp"
#include "notations/eventb/mutation/mutants.hpp"
#include "notations/eventb/strengthening/bits.hpp"

namespace hanrei::eventb::strengthening {

using concrete::Code;
using concrete::Items;
using concrete::Word;

// One instance of the machine.
struct World {
  World(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget);

  concrete::Instance instance;
  concrete::Exploration exploration;
  concrete::Frame frame;
  concrete::Frame side_frame;  // for questions asked in the middle of a step
  std::vector<concrete::Transition> transitions;
};

struct Sample {
  std::size_t world = 0;
  Items state;
};

// A formula's code in each world.
using Codes = std::vector<Code>;

// States that tell good candidates from bad, in instances of several sizes. A candidate must be true in those that were
// reached. It is of use if it is false in some of the strays: those that the invariants allow, but no run was seen to
// reach.
class Evidence {
 public:
  // A step from a stray.
  struct Lead {
    std::size_t event = 0;
    std::vector<Word> target;
  };

  struct Stray {
    Sample sample;
    std::vector<Lead> leads;
  };

  // What a mutant does from reachable states.
  struct Escapes {
    bool is_caught = false;  // it breaks an invariant
    Bits strays;
  };

  Evidence(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget);

  Codes compile(const Formula& formula);
  // Nothing if it is ill-defined, or cannot be worked out.
  std::optional<Word> value(const Codes& codes, Sample sample);
  // In the first so many of the reached states. A state that shows it false moves to the front.
  bool holds_where_reached(const Codes& codes, std::size_t most = SIZE_MAX);

  // Repeats states near the start among the reached ones, where counters without a limit would leave them few.
  void favour_early_states();
  // From now on, strays meet these.
  void assume(std::span<const Labelled> invariants);
  Escapes escapes_of(const Mutant& mutant);
  // Changes a variable or two of reached states.
  void add_neighbours(std::size_t wanted);
  // Its number, unless it was reached or breaks an invariant.
  std::optional<std::size_t> add_stray(Sample sample);

  [[nodiscard]] std::size_t random(std::size_t count) { return worlds.front()->frame.random(count); }

  std::vector<std::unique_ptr<World>> worlds;
  std::vector<Sample> reached;  // in random order
  std::vector<Stray> strays;

 private:
  void add_world(const Machine& machine, const concrete::Bounds& bounds, const Budget& budget);
  bool meets_invariants(Sample sample);
  void disturb(std::size_t world, std::vector<Word>& state);

  std::vector<Codes> invariants_;
  std::map<const Word*, std::optional<std::size_t>> numbers_;  // of the unreached states that were met
};

}  // namespace hanrei::eventb::strengthening
