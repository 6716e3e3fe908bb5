#pragma once

#include <deque>

#include "engine/model.hpp"
#include "engine/packing.hpp"
#include "engine/worker_pool.hpp"

namespace hanrei::engine {

// One thread's means of turning stored states into their steps.
struct alignas(64) Expander {
  Expander(const StateSpace& space, Packing& packing)
      : words(space.state_words()), explorer(space.explorer(Speed::fastest)), packer(packing), steps(words) {}

  // Calls visit(number of the first source, sources) for each batch, with all their steps in `steps`.
  template <typename Visit>
  void expand(Keys keys, const Visit& visit) {
    for (std::size_t first = 0; first < keys.size();) {
      StateView rest = packer.unpack(keys.subspan(first));
      for (done_ = 0; !rest.empty(); rest = rest.subspan(steps.sources() * words)) {
        explorer->expand(rest, steps);
        visit(first, rest.first(steps.sources() * words));
        done_ += steps.sources();
        first += steps.sources();
      }
    }
  }
  // Within `visit`: the keys of the targets.
  Keys targets() { return packer.pack(steps, done_); }

  State state_of(Key key) {
    const StateView state = packer.unpack({&key, 1});
    return {state.begin(), state.end()};
  }

  std::size_t words;
  std::unique_ptr<Explorer> explorer;
  Packer packer;
  Successors steps;

 private:
  std::size_t done_ = 0;
};

// What the passes over one state space share.
struct Workshop {
  Workshop(const StateSpace& searched, unsigned threads, const Budget& limits)
      : space(searched), budget(limits), packing(space.state_bits(), space.state_words(), budget), pool(threads) {
    while (expanders.size() < threads) expanders.emplace_back(space, packing);
  }

  // Calls job(expander, first, part) for consecutive parts of the keys, on all threads.
  void share_out(Keys keys, const std::function<void(Expander&, std::size_t, Keys)>& job) {
    pool.for_each(keys.size() > part_size, (keys.size() + part_size - 1) / part_size,
                  [&](unsigned worker, std::size_t part) {
                    budget.check();
                    const std::size_t first = part * part_size;
                    job(expanders[worker], first, keys.subspan(first, std::min(part_size, keys.size() - first)));
                  });
  }

  static constexpr std::size_t part_size = 2048;

  const StateSpace& space;
  const Budget& budget;
  Packing packing;
  WorkerPool pool;
  std::deque<Expander> expanders;  // one for each thread of the pool
};

}  // namespace hanrei::engine
