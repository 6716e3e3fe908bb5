#include "engine/temporal/product.hpp"

#include <bit>

#include "engine/state_hash.hpp"

#include "engine/large/shipping.hpp"

namespace hanrei::engine {

void read_letters(Explorer& explorer, std::span<const PredicateId> atoms, StateView states, std::span<Letter> letters,
                  std::span<Letter> undefined) {
  std::ranges::fill(letters, 0);
  std::ranges::fill(undefined, 0);
  std::vector<Truth> truths(letters.size());
  for (std::size_t atom = 0; atom < atoms.size(); ++atom) {
    explorer.evaluate(atoms[atom], states, truths);
    for (std::size_t i = 0; i < truths.size(); ++i) {
      letters[i] |= Letter{truths[i] == Truth::yes ? 1U : 0U} << atom;
      undefined[i] |= Letter{truths[i] == Truth::undefined ? 1U : 0U} << atom;
    }
  }
}

class Product::Stepper final : public Explorer {
 public:
  Stepper(const Product& product, Speed speed)
      : product_(product),
        words_(product.state_words()),
        model_words_(product.model_.state_words()),
        inner_(product.model_.explorer(speed)),
        steps_(model_words_) {}

  void expand(StateView states, Successors& out) override { expand(states, out, &Explorer::expand); }
  void expand_ample(StateView states, Successors& out) override { expand(states, out, &Explorer::expand_ample); }

  void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) override {
    if (predicate != has_hope) {
      strip(states);
      inner_->evaluate(predicate, sources_, out);
      return;
    }
    read(states);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const Reaction& reaction = reaction_to(states, i);
      out[i] = (undefined_[i] & reaction.atoms) != 0 ? Truth::undefined : reaction.sinks ? Truth::no : Truth::yes;
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return inner_->marks(); }

  std::vector<std::uint64_t> step_marks;

 private:
  // What a state of the automaton does on a letter. Edges to one target are as good as one with all their marks.
  struct Reaction {
    std::optional<std::pair<std::uint32_t, Letter>> key;
    std::vector<std::pair<std::uint32_t, std::uint64_t>> moves;
    Letter atoms = 0;
    bool sinks = false;
  };

  static constexpr unsigned cache_bits = 10;

  void strip(StateView states) { product_.extension_.strip(states, sources_); }

  void read(StateView states) {
    strip(states);
    letters_.resize(states.size() / words_);
    undefined_.resize(letters_.size());
    read_letters(*inner_, product_.automaton_.atoms, sources_, letters_, undefined_);
  }

  const Reaction& reaction_to(StateView states, std::size_t number) {
    const std::pair key{product_.automaton_state(states.subspan(number * words_, words_)), letters_[number]};
    Reaction& reaction = reactions_[scramble((key.second << 20U) + key.second + key.first) >> (64 - cache_bits)];
    if (reaction.key == key) return reaction;
    reaction = {key};
    for (const auto& [target, guard, marks] : product_.automaton_.states[key.first]) {
      reaction.atoms |= guard.present | guard.absent;
      if (!guard.admits(key.second)) continue;
      if (product_.automaton_.is_sink(target)) {
        reaction.sinks = true;
        continue;
      }
      if (reaction.moves.empty() || reaction.moves.back().first != target) reaction.moves.emplace_back(target, 0);
      reaction.moves.back().second |= marks;
    }
    return reaction;
  }

  void expand(StateView states, Successors& out, void (Explorer::*expand_model)(StateView, Successors&)) {
    states = states.first(std::min(states.size(), batch_ * words_));
    read(states);
    (inner_.get()->*expand_model)(sources_, steps_);
    batch_ = 8 + steps_.sources() + (steps_.sources() / 8);  // little is read in vain if the next batch is alike
    out.clear();
    step_marks.clear();
    auto failure = steps_.failures().begin();
    for (std::size_t source = 0; source < steps_.sources(); ++source) {
      const auto& moves = reaction_to(states, source).moves;
      bool stutters = product_.extends_runs_ && steps_.begin_of(source) == steps_.end_of(source);
      for (; failure != steps_.failures().end() && failure->source == source; ++failure) {
        stutters = false;
        if (!moves.empty()) out.add_failure(failure->label, failure->fault, failure->is_fatal);
      }
      out.make_room(moves.size() * (1 + steps_.end_of(source) - steps_.begin_of(source)));
      for (const auto& [target, marks] : moves) {
        if (stutters) add(out, &sources_[source * model_words_], stutter, target, marks);
        for (std::size_t step = steps_.begin_of(source); step < steps_.end_of(source); ++step)
          add(out, steps_.state(step).data(), steps_.label(step), target, marks);
      }
      out.end_source(step_marks.size());
    }
  }

  void add(Successors& out, const Word* model_state, Label label, Word target, std::uint64_t marks) {
    product_.extension_.write(model_state, target, out.words() + (step_marks.size() * words_));
    out.labels()[step_marks.size()] = label;
    step_marks.push_back(marks);
  }

  const Product& product_;
  std::size_t words_;
  std::size_t model_words_;
  std::unique_ptr<Explorer> inner_;
  Successors steps_;
  std::size_t batch_ = 64;
  State sources_;
  std::vector<Letter> letters_;
  std::vector<Letter> undefined_;
  std::vector<Reaction> reactions_ = std::vector<Reaction>(std::size_t{1} << cache_bits);
};

Product::Product(const Model& model, const Automaton& automaton, bool extends_runs, const Budget& budget)
    : model_(model),
      automaton_(automaton),
      extends_runs_(extends_runs),
      recurrent_(recurrent_states(automaton, budget)),
      extension_(model, std::bit_width(automaton.states.size() - 1)) {}

std::vector<State> Product::initial_states() const {
  std::vector<State> states = model_.initial_states();
  for (State& state : states) state.resize(state_words());
  return states;
}

std::unique_ptr<Explorer> Product::explorer(Speed speed) const { return std::make_unique<Stepper>(*this, speed); }

std::span<const std::uint64_t> Product::marks_of_steps(const Explorer& explorer) {
  return dynamic_cast<const Stepper&>(explorer).step_marks;
}

std::unique_ptr<Courier> Product::courier() const { return courier_with(model_, extension_); }

Finding Product::project(const Finding& finding) const {
  Finding result{finding.cause, {}, {}, finding.is_shortest};
  const auto explorer = model_.explorer(Speed::fastest);
  Successors steps(model_.state_words());
  for (const State& state : finding.path) {
    State next = extension_.stripped(state);
    if (!result.path.empty() && result.path.back() == next) {
      explorer->expand(next, steps);
      if (steps.size() == 0) continue;
    }
    result.path.push_back(std::move(next));
  }
  for (const auto& [label, target] : finding.loop) {
    if (label != stutter) result.loop.push_back({label, extension_.stripped(target)});
  }
  return result;
}

}  // namespace hanrei::engine
