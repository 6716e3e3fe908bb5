#pragma once

#include "engine/model.hpp"

namespace hanrei::engine {

// A few bits that a wrapper keeps after the states of a model, within one word.
class Extension {
 public:
  Extension(const StateSpace& model, std::size_t bits)
      : model_words_(model.state_words()),
        bits_(std::max<std::size_t>(1, bits)),
        word_((model.state_bits() + bits_ - 1) / 64),
        shift_(std::max(model.state_bits(), word_ * 64) % 64) {}

  [[nodiscard]] std::size_t state_bits() const { return (word_ * 64) + shift_ + bits_; }
  [[nodiscard]] Word read(StateView state) const { return (state[word_] >> shift_) & ((Word{1} << bits_) - 1); }

  void write(const Word* model_state, Word value, Word* out) const {
    for (std::size_t word = 0; word <= word_; ++word) out[word] = word < model_words_ ? model_state[word] : 0;
    out[word_] |= value << shift_;
  }
  [[nodiscard]] State extended(StateView model_state, Word value) const {
    State state(word_ + 1);
    write(model_state.data(), value, state.data());
    return state;
  }

  // Replaces `out` by the model's part of each state.
  void strip(StateView states, State& out) const {
    out.clear();
    for (std::size_t at = 0; at < states.size(); at += word_ + 1) {
      for (std::size_t word = 0; word < model_words_; ++word)
        out.push_back(word == word_ ? states[at + word] & ((Word{1} << shift_) - 1) : states[at + word]);
    }
  }
  [[nodiscard]] State stripped(StateView states) const {
    State out;
    strip(states, out);
    return out;
  }

 private:
  std::size_t model_words_;
  std::size_t bits_;
  std::size_t word_;
  std::size_t shift_;
};

}  // namespace hanrei::engine
