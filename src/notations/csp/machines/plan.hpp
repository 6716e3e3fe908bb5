#pragma once

#include "engine/model.hpp"
#include "notations/csp/machines/network.hpp"

namespace hanrei::csp {

// How the steps of a network are found. There are two ways.
//
// Most rules are taken 64 at a time, as the bits of a word: a few bits of the state pick a word of the rules that
// those components allow, and the rules that are left in the AND of such words can be taken, without any branch.
//
// The others are indexed by the action of one part, and tried where that is possible. This suits components that are
// too large for such words, and very many rules; it is also the reference for the first way.
struct Plan {
  using Word = engine::Word;

  struct Window {
    std::uint32_t word;
    std::uint32_t shift;
    Word mask;
    std::size_t first;  // in `allowed`
  };

  // Sets one component: to `targets[its state]`, or without those, to `target`.
  struct Patch {
    const Network::Component* component;
    const std::uint32_t* targets;
    std::uint32_t target;
  };

  // One word becomes (word & keep) ^ flip, and then come the patches.
  struct Effect {
    Word keep = ~Word{0};
    Word flip = 0;
    std::uint32_t word = 0;
    engine::Label label{};
    std::uint32_t first_patch = 0;
    std::uint32_t end_patch = 0;
  };

  struct Block {
    Word rules;
    std::uint32_t first_window;
    std::uint32_t end_window;
  };

  struct Owner {
    const Network::Component* component;
    std::vector<std::vector<std::uint32_t>> rules;  // by action
  };

  Plan(const Network& network, engine::Speed speed);

  const Network& network;
  std::vector<Block> blocks;
  std::vector<Effect> effects;  // 64 for each block
  std::vector<Window> windows;
  std::vector<Word> allowed;
  std::vector<Patch> patches;
  std::vector<Owner> owners;
  std::vector<const Network::Component*> faulty;
};

std::unique_ptr<engine::Explorer> explorer_for(const Plan& plan);

}  // namespace hanrei::csp
