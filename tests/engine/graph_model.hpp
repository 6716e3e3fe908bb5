#pragma once

#include <algorithm>
#include <set>

#include "harness/one_model.hpp"

namespace hanrei::testing {

// A model given by functions on numbers, starting from 0. It uses nothing but the seam. A wide one has the number in
// its last word.
class GraphModel : public engine::Model {
 public:
  using Word = engine::Word;

  static constexpr engine::Label system_step{0};
  static constexpr engine::Label environment_step{1};
  static constexpr engine::PredicateId marked{1};

  struct Edge {
    Word target;
    engine::Label label = system_step;
  };

  std::size_t bits = 40;
  std::function<std::vector<Edge>(Word)> edges;
  std::set<Word> failing;
  std::set<Word> resting;
  std::set<Word> marked_states;

  [[nodiscard]] std::size_t state_bits() const override { return bits; }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return {state_of(0)}; }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed /*speed*/) const override {
    return std::make_unique<Walker>(*this);
  }

  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] bool is_environment(engine::Label label) const override { return label == environment_step; }

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override {
    for (const Edge& edge : edges(state.back())) visit({.label = edge.label, .target = state_of(edge.target)});
    if (failing.contains(state.back())) visit({.fault = engine::FaultId{}});
  }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override {
    return {{"n", std::to_string(state.back())}};
  }
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& /*step*/,
                                                      engine::StateView /*source*/) const override {
    return {};
  }
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& /*step*/) const override {
    return {engine::Kind::runtime_error, "failed"};
  }
  [[nodiscard]] std::string describe_deadlock(engine::StateView /*state*/) const override { return "stuck"; }

  [[nodiscard]] engine::State state_of(Word number) const {
    engine::State state(state_words());
    state.back() = number;
    return state;
  }

 private:
  class Walker : public engine::Explorer {
   public:
    explicit Walker(const GraphModel& model) : model_(model), words_(model.state_words()) {}

    void expand(engine::StateView states, engine::Successors& out) override {
      out.clear();
      for (; !states.empty() && !out.full(); states = states.subspan(words_)) {
        const Word source = states[words_ - 1];
        const std::vector<Edge> edges = model_.edges(source);
        out.make_room(edges.size());
        std::size_t count = out.size();
        for (const Edge& edge : edges) {
          std::fill_n(out.words() + (count * words_), words_, 0);
          out.labels()[count++] = edge.label;
          out.words()[(count * words_) - 1] = edge.target;
        }
        if (model_.failing.contains(source)) out.add_failure(system_step, {});
        out.end_source(count);
      }
    }

    void evaluate(engine::PredicateId predicate, engine::StateView states, std::span<engine::Truth> out) override {
      const std::set<Word>& members = predicate == marked ? model_.marked_states : model_.resting;
      for (std::size_t i = 0; i < out.size(); ++i)
        out[i] = members.contains(states[((i + 1) * words_) - 1]) ? engine::Truth::yes : engine::Truth::no;
    }

    [[nodiscard]] std::span<const std::uint8_t> marks() const override { return {}; }

   private:
    const GraphModel& model_;
    std::size_t words_;
  };
};

}  // namespace hanrei::testing
