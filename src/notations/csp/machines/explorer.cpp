#include <bit>

#include "notations/csp/machines/plan.hpp"

namespace hanrei::csp {
namespace {

using engine::Successors;

// `Words` is the length of a state, or zero for any.
template <std::size_t Words>
class NetworkExplorer final : public engine::Explorer {
 public:
  using Word = engine::Word;

  NetworkExplorer(const Plan& plan, std::size_t words) : plan_(plan), words_(words) {}

  void expand(engine::StateView states, Successors& out) override {
    out.clear();
    std::size_t size = 0;
    for (const Word* state = states.data(); state != states.data() + states.size() && !out.full(); state += words()) {
      if (plan_.faulty.empty() || !fails(state, out)) {
        size = add_from_blocks(state, size, out);
        if (!plan_.owners.empty()) size = add_from_index(state, size, out);
      }
      out.end_source(size);
    }
  }

  // The only predicate is that of having terminated.
  void evaluate(engine::PredicateId /*predicate*/, engine::StateView states, std::span<engine::Truth> out) override {
    for (std::size_t i = 0; i < out.size(); ++i)
      out[i] = plan_.network.has_terminated(&states[i * words()]) ? engine::Truth::yes : engine::Truth::no;
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

 private:
  [[nodiscard]] std::size_t words() const { return Words == 0 ? words_ : Words; }

  bool fails(const Word* state, Successors& out) const {
    for (const Network::Component* component : plan_.faulty) {
      if (const auto fault = component->table->faults()[component->read(state)]) out.add_failure({}, *fault);
    }
    return out.has_failed();
  }

  std::size_t add_from_blocks(const Word* state, std::size_t size, Successors& out) const {
    const Plan::Effect* effects = plan_.effects.data();
    const Plan::Window* const windows = plan_.windows.data();
    const Plan::Patch* const patches = plan_.patches.data();
    const Word* const allowed = plan_.allowed.data();
    const Word first_word = state[0];
    for (const Plan::Block& block : plan_.blocks) {
      Word possible = block.rules;
      for (const Plan::Window& window : std::span(windows + block.first_window, windows + block.end_window))
        possible &=
            allowed[window.first + (((Words == 1 ? first_word : state[window.word]) >> window.shift) & window.mask)];
      out.make_room(64, size);
      Word* target = out.words() + (size * words());
      engine::Label* const labels = out.labels();
      for (; possible != 0; possible &= possible - 1, target += words()) {
        const Plan::Effect effect = effects[std::countr_zero(possible)];
        if constexpr (Words == 1) {
          *target = (first_word & effect.keep) ^ effect.flip;
        } else {
          std::copy_n(state, words(), target);
          target[effect.word] = (state[effect.word] & effect.keep) ^ effect.flip;
        }
        for (const Plan::Patch& patch : std::span(patches + effect.first_patch, patches + effect.end_patch))
          patch.component->write(patch.targets == nullptr ? patch.target : patch.targets[patch.component->read(state)],
                                 target);
        labels[size++] = effect.label;
      }
      effects += 64;
    }
    return size;
  }

  std::size_t add_from_index(const Word* state, std::size_t size, Successors& out) const {
    for (const auto& [owner, rules] : plan_.owners) {
      for (const engine::Arc arc : owner->table->from(owner->read(state))) {
        out.make_room(rules[arc.event].size(), size);
        for (const std::uint32_t rule : rules[arc.event]) {
          if (take(plan_.network.rules[rule], owner, arc.target, state, out.words() + (size * words())))
            out.labels()[size++] = engine::Label{rule};
        }
      }
    }
    return size;
  }

  bool take(const Network::Rule& rule, const Network::Component* owner, std::uint32_t owners_target, const Word* state,
            Word* target) const {
    std::copy_n(state, words(), target);
    for (const auto [number, action] : rule.parts) {
      const Network::Component& component = plan_.network.components[number];
      const std::uint32_t next =
          &component == owner ? owners_target : component.table->after(component.read(state), action);
      if (next == Table::none) return false;
      component.write(next, target);
    }
    for (const std::uint32_t restarted : rule.restarts) plan_.network.components[restarted].write(0, target);
    return true;
  }

  const Plan& plan_;
  std::size_t words_;
};

}  // namespace

std::unique_ptr<engine::Explorer> explorer_for(const Plan& plan) {
  const std::size_t words = (plan.network.state_bits + 63) / 64;
  if (words <= 1) return std::make_unique<NetworkExplorer<1>>(plan, 1);
  if (words == 2) return std::make_unique<NetworkExplorer<2>>(plan, 2);
  return std::make_unique<NetworkExplorer<0>>(plan, words);
}

}  // namespace hanrei::csp
