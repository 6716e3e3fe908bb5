#pragma once

#include <map>
#include <mutex>

#include "engine/model.hpp"
#include "notations/java/model/conditions.hpp"
#include "notations/java/model/snapshots.hpp"

namespace hanrei::java {

// A Java program as the engine sees it, for one epoch of its Runtime. Once that has passed, every step is an outgrowth.
//
// A state is its number in a Store, and a label is the number of a thread. For people, a step is split into a part for
// each line on which it does something.
class JavaModel final : public engine::Model {
 public:
  JavaModel(std::shared_ptr<Runtime> runtime, std::shared_ptr<const Conditions> conditions, bool allows_ample,
            bool travels = false);
  ~JavaModel() override;

  [[nodiscard]] std::size_t state_bits() const override { return 63; }
  [[nodiscard]] std::vector<engine::State> initial_states() const override { return {{initial_}}; }
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  [[nodiscard]] engine::PredicateId at_rest() const override { return Conditions::at_rest; }
  [[nodiscard]] bool is_environment(engine::Label label) const override;
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override;
  [[nodiscard]] std::uint32_t deadlock_signature(engine::StateView state) const override;

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;
  [[nodiscard]] std::optional<engine::Step> step_like(engine::StateView state, const engine::Step& step) const override;
  [[nodiscard]] std::vector<engine::Stretch> stretches_from(engine::StateView state,
                                                            std::optional<std::uint32_t> holder) const override;
  [[nodiscard]] bool joins_steps() const override { return runtime_->options.host == nullptr; }
  [[nodiscard]] std::size_t process_count() const override { return process_count_; }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override;

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override;
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override;
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override;
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override;
  [[nodiscard]] std::vector<engine::Remark> remarks_on_fault(const engine::Step& step,
                                                             engine::StateView source) const override;
  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(engine::StateView state) const override;

  [[nodiscard]] std::uint32_t host_word(engine::StateView state) const;
  // Runs just this step again, for the sake of the Host's calls.
  void retake(engine::StateView source, const engine::Step& step) const;
  // Throws InputError.
  [[nodiscard]] std::string evaluate(const std::string& expression, engine::StateView state) const;

 private:
  class Walker;
  class Student;

  // What a part of a step did. Its number is the part's only Choice.
  struct Account {
    engine::StepDescription description;
    std::vector<Decision> decisions;
    Failure failure;
  };

  [[nodiscard]] bool is_outdated() const { return runtime_->epoch() != epoch_; }
  engine::FaultId fault_of(Outcome outcome, const Failure& failure) const;
  const Failure& failure_of(const engine::Step& step) const;
  const Account* account_of(const engine::Step& step) const;
  // Nothing if the thread cannot move. The machine has the decisions.
  std::optional<engine::Step> narrate(engine::Word source, unsigned thread) const;
  Machine& machine_in(engine::StateView state) const;

  std::shared_ptr<Runtime> runtime_;
  std::shared_ptr<const Conditions> conditions_;
  bool allows_ample_;
  std::uint32_t epoch_;
  unsigned process_count_;
  mutable Store store_;
  engine::Word initial_ = 0;
  std::unique_ptr<Student> student_;  // if its states travel

  mutable std::recursive_mutex mutex_;  // for all that follows
  mutable StoredMachine machine_;
  mutable std::deque<Failure> faults_;
  mutable std::map<std::string, std::uint32_t> fault_numbers_;
  mutable std::deque<Account> accounts_;
  mutable std::map<std::string, std::uint32_t> account_numbers_;
  // By the state between two parts, which has the first one's account in its upper half.
  mutable std::map<engine::Word, engine::Stretch> sequels_;
};

}  // namespace hanrei::java
