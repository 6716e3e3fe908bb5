#pragma once

#include "guarded/guarded_model.hpp"
#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// A System with room for some instances and every value, in the words of its source.
class PromelaModel final : public guarded::GuardedModel {
 public:
  PromelaModel(std::shared_ptr<const System> system, std::shared_ptr<const Storage> storage,
               std::shared_ptr<Labels> labels, const Budget& budget);

  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override {
    return values_in(state, {});
  }
  [[nodiscard]] std::optional<std::vector<engine::NamedValue>> describe_difference(
      engine::StateView state, engine::StateView other) const override {
    return values_in(state, other);
  }
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override;
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override;
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override;
  [[nodiscard]] std::vector<engine::Fact> facts_that_differ(engine::StateView state,
                                                            engine::StateView other) const override;
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override;

  [[nodiscard]] const Storage& storage() const { return *storage_; }
  // Throws InputError if it has none.
  [[nodiscard]] std::string value_of(const Term& term, engine::StateView state) const;

 private:
  struct Declared {
    std::uint32_t number = 0;
    std::optional<std::uint32_t> instance;
    const guarded::Variable* stored = nullptr;
    bool has_queue = false;
  };

  [[nodiscard]] std::string name_of(std::uint32_t instance) const;
  [[nodiscard]] std::string name_of(const Variable& variable, std::uint32_t element,
                                    std::optional<std::uint32_t> instance) const;
  [[nodiscard]] std::string show(const Scalar& type, Integer value) const;
  // Null if no channel has this id.
  [[nodiscard]] const Queues* queues_with(Integer id) const;
  [[nodiscard]] std::vector<std::string> messages_in(engine::StateView state, const Queues& queues,
                                                     Integer number) const;
  // The globals, and then the locals of each instance.
  [[nodiscard]] std::vector<Declared> declared_variables() const;
  // Without some that are the same in `other`, if that is given.
  [[nodiscard]] std::vector<engine::NamedValue> values_in(engine::StateView state, engine::StateView other) const;
  void describe_variable(engine::StateView state, engine::StateView other, const Declared& declared,
                         std::vector<engine::NamedValue>& values) const;
  [[nodiscard]] Scalar type_of(const Term& term) const;
  [[nodiscard]] std::uint32_t location_of(engine::StateView state, std::uint32_t instance) const;
  [[nodiscard]] const Transition& transition_of(Act act) const;
  [[nodiscard]] std::optional<Integer> evaluated(const Term& term, Viewpoint view, engine::StateView state) const;
  [[nodiscard]] std::vector<Integer> values_of(std::span<const Term> terms, std::uint32_t instance,
                                               engine::StateView state) const;
  void add_notes(const Labels::Meaning& meaning, engine::StateView source, engine::StepDescription& description) const;
  void add_message(Act act, engine::StateView source, engine::StateView target,
                   engine::StepDescription& description) const;

  std::shared_ptr<const System> system_;
  std::shared_ptr<const Storage> storage_;
  std::shared_ptr<Labels> labels_;
  const Spec& spec_;
  std::vector<Declared> declared_ = declared_variables();
};

}  // namespace hanrei::promela
