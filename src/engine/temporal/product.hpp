#pragma once

#include "engine/extension.hpp"
#include "engine/finding.hpp"
#include "engine/temporal/automaton.hpp"

namespace hanrei::engine {

// A model in step with an automaton for its bad runs. The automaton reads a state, and then the model leaves it.
class Product final : public StateSpace {
 public:
  // False where the automaton can move to a sink; undefined where an atom that it looks at is.
  static constexpr PredicateId has_hope{~0U};
  // The step by which a run that has ended repeats its last state.
  static constexpr Label stutter{~0U};

  Product(const Model& model, const Automaton& automaton, bool extends_runs, const Budget& budget);

  [[nodiscard]] std::size_t state_bits() const override { return extension_.state_bits(); }
  [[nodiscard]] std::vector<State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<Explorer> explorer(Speed speed) const override;
  [[nodiscard]] bool has_portable_words() const override { return model_.has_portable_words(); }
  [[nodiscard]] std::unique_ptr<Courier> courier() const override;
  [[nodiscard]] PredicateId at_rest() const override { return model_.at_rest(); }
  [[nodiscard]] std::optional<Seconds> compile_after() const override { return model_.compile_after(); }
  bool compile(const std::function<bool()>& cancelled) const override { return model_.compile(cancelled); }

  [[nodiscard]] const Model& model() const { return model_; }
  [[nodiscard]] const Automaton& automaton() const { return automaton_; }
  [[nodiscard]] bool may_recur(StateView state) const { return recurrent_[automaton_state(state)]; }
  // The automaton's marks on each of the steps that an explorer of this product gave last.
  [[nodiscard]] static std::span<const std::uint64_t> marks_of_steps(const Explorer& explorer);
  [[nodiscard]] State model_state(StateView state) const { return extension_.stripped(state); }
  // The same finding in the model alone, without its stuttering.
  [[nodiscard]] Finding project(const Finding& finding) const;

 private:
  class Stepper;

  [[nodiscard]] std::uint32_t automaton_state(StateView state) const {
    return static_cast<std::uint32_t>(extension_.read(state));
  }

  const Model& model_;
  const Automaton& automaton_;
  bool extends_runs_;
  std::vector<bool> recurrent_;
  Extension extension_;  // the automaton's state
};

// The letter of each state, and in `undefined` the atoms that have no value there.
void read_letters(Explorer& explorer, std::span<const PredicateId> atoms, StateView states, std::span<Letter> letters,
                  std::span<Letter> undefined);

}  // namespace hanrei::engine
