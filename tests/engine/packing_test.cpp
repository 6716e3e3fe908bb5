#include "engine/packing.hpp"

#include <gtest/gtest.h>

#include <map>
#include <random>
#include <thread>

namespace hanrei::testing {
namespace {

using engine::Key;
using engine::State;

// Takes random steps, each of which changes a few words.
std::map<State, Key> wander(engine::Packing& packing, std::size_t words, unsigned seed) {
  engine::Packer packer(packing);
  engine::Successors steps(words);
  std::mt19937 random(seed);
  std::map<State, Key> keys;
  Key key = packer.pack(State(words));
  for (int round = 0; round < 1500; ++round) {
    const engine::StateView source = packer.unpack({&key, 1});
    steps.clear();
    steps.make_room(4);
    for (std::size_t step = 0; step < 4; ++step) {
      std::ranges::copy(source, steps.words() + (step * words));
      for (std::size_t change = 0; change < step; ++change)
        steps.words()[(step * words) + (random() % words)] = random() % 3;
    }
    steps.end_source(4);
    const engine::Keys packed = packer.pack(steps, 0);
    for (std::size_t step = 0; step < 4; ++step) {
      const auto [entry, is_new] =
          keys.try_emplace(State(steps.state(step).begin(), steps.state(step).end()), packed[step]);
      EXPECT_EQ(entry->second, packed[step]);
    }
    key = packed[3];
  }
  return keys;
}

TEST(Packing, GivesAStateOneKeyOnEveryThreadAndGivesTheStateBack) {
  for (const std::size_t words : {1, 2, 3, 5, 8, 13, 100}) {
    const Budget budget;
    engine::Packing packing(64 * words, words, budget);
    std::map<State, Key> theirs;
    std::jthread other([&] { theirs = wander(packing, words, 1); });
    std::map<State, Key> keys = wander(packing, words, 2);
    other.join();
    engine::Packer packer(packing);
    for (const auto* found : {&keys, &theirs}) {
      for (const auto& [state, key] : *found) {
        ASSERT_EQ(packer.pack(state), key) << words << " words";
        ASSERT_TRUE(std::ranges::equal(packer.unpack({&key, 1}), state)) << words << " words";
      }
    }
  }
}

}  // namespace
}  // namespace hanrei::testing
