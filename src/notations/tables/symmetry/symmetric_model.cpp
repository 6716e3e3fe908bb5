#include "notations/tables/symmetry/symmetric_model.hpp"

#include <numeric>
#include <stdexcept>
#include <utility>

#include "engine/replay.hpp"
#include "guarded/reference.hpp"
#include "notations/tables/symmetry/renumberer.hpp"
#include "support/text.hpp"

namespace hanrei::tables {
namespace {

using engine::State;
using engine::StateView;
using engine::Step;

// It takes all steps, never an ample set: which states must be expanded in full was worked out for the real numbering.
class SortingExplorer final : public engine::Explorer {
 public:
  SortingExplorer(std::unique_ptr<Explorer> inner, std::vector<Renumberer> renumberers, std::size_t words)
      : inner_(std::move(inner)), renumberers_(std::move(renumberers)), words_(words) {}

  void expand(StateView states, engine::Successors& out) override {
    inner_->expand(states, out);
    for (Renumberer& renumberer : renumberers_) {
      for (std::size_t step = 0; step < out.size(); ++step) renumberer.sort(out.words() + (step * words_));
    }
  }
  void evaluate(engine::PredicateId predicate, StateView states, std::span<engine::Truth> out) override {
    inner_->evaluate(predicate, states, out);
  }
  [[nodiscard]] std::span<const std::uint8_t> marks() const override { return inner_->marks(); }

 private:
  std::unique_ptr<Explorer> inner_;
  std::vector<Renumberer> renumberers_;
  std::size_t words_;
};

class SymmetricModel final : public engine::Model {
 public:
  SymmetricModel(std::shared_ptr<const TableModel> base, std::shared_ptr<const guarded::GuardedModel> searched,
                 std::vector<Interchange> interchanges)
      : base_(std::move(base)),
        searched_(std::move(searched)),
        interchanges_(std::move(interchanges)),
        renumberers_(renumberers_for(*searched_)) {}

  [[nodiscard]] std::size_t state_bits() const override { return searched_->state_bits(); }
  [[nodiscard]] bool has_portable_words() const override { return true; }
  [[nodiscard]] std::vector<State> initial_states() const override {
    std::set<State> states;
    for (State& state : searched_->initial_states()) states.insert(sorted(std::move(state)));
    return {states.begin(), states.end()};
  }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override {
    return std::make_unique<SortingExplorer>(searched_->explorer(speed), renumberers_, state_words());
  }
  void for_each_step(StateView state, const std::function<void(const Step&)>& visit) const override {
    searched_->for_each_step(state, [&](Step step) {
      if (!step.target.empty()) step.target = sorted(std::move(step.target));
      visit(step);
    });
  }

  [[nodiscard]] const Model& plain() const override { return base_->plain(); }
  [[nodiscard]] engine::Run plain_run(engine::Run run) const override {
    for (const State& start : searched_->initial_states()) {
      if (sorted(start) != run.start) continue;
      const State plain_start = searched_->plain_run({start, {}}).start;
      for (const State& base_start : base_->initial_states()) {
        if (base_->plain_run({base_start, {}}).start == plain_start)
          return base_->plain_run(Unsorter(*this, base_start).run(start, run));
      }
    }
    throw std::logic_error("a run with renumbered instances has no start");
  }

  [[nodiscard]] engine::PredicateId at_rest() const override { return searched_->at_rest(); }
  [[nodiscard]] bool is_environment(engine::Label label) const override { return searched_->is_environment(label); }
  [[nodiscard]] std::uint32_t deadlock_signature(StateView state) const override {
    return searched_->deadlock_signature(state);
  }
  [[nodiscard]] std::optional<Seconds> compile_after() const override { return searched_->compile_after(); }
  bool compile(const std::function<bool()>& cancelled) const override { return searched_->compile(cancelled); }
  [[nodiscard]] bool joins_steps() const override { return searched_->joins_steps(); }
  [[nodiscard]] bool skips_states() const override { return searched_->skips_states(); }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(StateView state) const override {
    return searched_->describe_state(state);
  }
  [[nodiscard]] engine::StepDescription describe_step(const Step& step, StateView source) const override {
    return searched_->describe_step(step, source);
  }
  [[nodiscard]] engine::FaultDescription describe_fault(const Step& step) const override {
    return searched_->describe_fault(step);
  }
  [[nodiscard]] std::string describe_deadlock(StateView state) const override {
    return searched_->describe_deadlock(state);
  }
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override {
    Diagnostics found = searched_->describe_marks(marks, complete);
    std::vector<std::string> names;
    for (const Interchange& interchange : interchanges_) {
      for (const std::size_t machine : interchange.machines)
        names.push_back(base_->system().design->machines[machine].name);
    }
    found.push_back({Severity::note,
                     {},
                     "states that differ only in the numbering of instances count as one: " + listed(names),
                     "symmetry"});
    return found;
  }

 private:
  // Takes a run of sorted states again in the base: once as it stands, and once in the numbering of the start.
  class Unsorter {
   public:
    Unsorter(const SymmetricModel& model, const State& start)
        : model_(model),
          of_searched_(model.renumberers_),
          of_base_(model.renumberers_for(*model.base_)),
          state_(start),
          real_{start, {}} {
      for (const Interchange& interchange : model.interchanges_) {
        Renumberer::Permutation& numbers = real_numbers_.emplace_back(interchange.count);
        std::iota(numbers.begin(), numbers.end(), 0);
      }
    }

    engine::Run run(State unsorted, const engine::Run& sorted_run) && {
      guarded::Reference reference(model_.base_->bytecode());
      for (const Step& step : sorted_run.steps) {
        sort_along(unsorted);
        const auto steps = reference.follow(state_, parts_of(step));
        confirm(steps.has_value());
        for (const Step& taken : steps.value_or(std::vector<Step>())) take_for_real(taken);
        const State source = std::exchange(unsorted, {});
        model_.searched_->for_each_step(source, [&](const Step& other) {
          if (other.label == step.label && other.choices == step.choices && other.parts == step.parts)
            unsorted = other.target;
        });
      }
      return std::move(real_);
    }

   private:
    static void confirm(bool condition) {
      if (!condition) throw std::logic_error("a run with renumbered instances is not one of the plain model");
    }

    void sort_along(State& unsorted) {
      confirm(!unsorted.empty());
      for (std::size_t group = 0; group < of_base_.size(); ++group) {
        const Renumberer::Permutation permutation = of_searched_[group].sorting(unsorted.data());
        of_searched_[group].apply(permutation, unsorted.data());
        of_base_[group].apply(permutation, state_.data());
        const Renumberer::Permutation before = real_numbers_[group];
        for (std::size_t instance = 0; instance < before.size(); ++instance)
          real_numbers_[group][permutation[instance]] = before[instance];
      }
    }

    void take_for_real(const Step& taken) {
      const TableModel& base = *model_.base_;
      State target = state_ = taken.target;
      for (std::size_t group = 0; !taken.fault && group < of_base_.size(); ++group)
        of_base_[group].apply(real_numbers_[group], target.data());
      const auto place_of = [&](const Step& step) {
        return base.process_of(step.label) == nullptr ? Place{} : base.describe_step(step, {}).place;
      };
      std::vector<Step> found;
      base.for_each_step(last_state(real_), [&](const Step& step) {
        if (found.empty() && step.fault == taken.fault && step.target == target && place_of(step) == place_of(taken))
          found.push_back(step);
      });
      confirm(!found.empty());
      real_.steps.push_back(std::move(found.front()));
    }

    const SymmetricModel& model_;
    std::vector<Renumberer> of_searched_;
    std::vector<Renumberer> of_base_;
    std::vector<Renumberer::Permutation> real_numbers_;
    State state_;
    engine::Run real_;
  };

  [[nodiscard]] std::vector<Renumberer> renumberers_for(const guarded::GuardedModel& model) const {
    std::vector<Renumberer> renumberers;
    renumberers.reserve(interchanges_.size());
    for (const Interchange& interchange : interchanges_) renumberers.emplace_back(base_->system(), interchange, model);
    return renumberers;
  }

  [[nodiscard]] State sorted(State state) const {
    for (std::vector<Renumberer> own = renumberers_; Renumberer & renumberer : own) renumberer.sort(state.data());
    return state;
  }

  std::shared_ptr<const TableModel> base_;
  std::shared_ptr<const guarded::GuardedModel> searched_;
  std::vector<Interchange> interchanges_;
  std::vector<Renumberer> renumberers_;
};

}  // namespace

std::shared_ptr<const engine::Model> with_symmetry(std::shared_ptr<const TableModel> base,
                                                   std::shared_ptr<const engine::Model> searched,
                                                   std::span<const engine::PredicateId> watched, const Budget& budget) {
  std::vector<Expr> conditions;
  conditions.reserve(watched.size());
  for (const engine::PredicateId predicate : watched)
    conditions.push_back(base->system().design->properties.condition(predicate));
  std::vector<Interchange> interchanges = interchanges_of(base->system(), conditions, budget);
  auto guarded = std::dynamic_pointer_cast<const guarded::GuardedModel>(searched);
  if (interchanges.empty() || !guarded) return searched;
  return std::make_shared<const SymmetricModel>(std::move(base), std::move(guarded), std::move(interchanges));
}

}  // namespace hanrei::tables
