#pragma once

#include "guarded/guarded_model.hpp"
#include "notations/tables/semantics/system.hpp"

namespace hanrei::tables {

// A System as a Model, in the words of its tables.
class TableModel : public guarded::GuardedModel {
 public:
  TableModel(System system, const Budget& budget);

  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] bool is_environment(engine::Label label) const override;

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

  [[nodiscard]] const System& system() const { return system_; }
  [[nodiscard]] Integer read(engine::StateView state, std::uint32_t variable, std::size_t index) const;
  void write(engine::State& state, std::uint32_t variable, std::size_t index, Integer value) const;
  // Throws InputError.
  [[nodiscard]] std::string value_of(const std::string& expression, engine::StateView state) const;
  // Null for a label that is no process's.
  [[nodiscard]] const Process* process_of(engine::Label label) const;

 private:
  struct Origin {
    const Process* process = nullptr;
    const Option* option = nullptr;
    bool is_start_up = false;
  };

  [[nodiscard]] const Origin& origin_of(engine::Label label) const { return origins_[static_cast<std::size_t>(label)]; }
  // Without some that are the same in `other`, if that is given.
  [[nodiscard]] std::vector<engine::NamedValue> values_in(engine::StateView state, engine::StateView other) const;
  [[nodiscard]] std::vector<std::string> queued(engine::StateView state, const Machine& machine,
                                                std::size_t instance) const;
  [[nodiscard]] std::vector<engine::Message> sent(const engine::Step& step, engine::StateView source) const;
  [[nodiscard]] std::string show_queue(engine::StateView state, const Machine& machine, std::size_t instance) const;
  [[nodiscard]] std::string describe_runtime_error(const engine::Step& step) const;

  System system_;
  const Design& design_;
  std::vector<Origin> origins_;
  std::vector<std::uint8_t> is_environment_;
};

}  // namespace hanrei::tables
