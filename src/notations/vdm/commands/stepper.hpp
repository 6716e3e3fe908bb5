#pragma once

#include <mutex>

#include "engine/model.hpp"
#include "notations/vdm/commands/freezer.hpp"
#include "notations/vdm/commands/session.hpp"

namespace hanrei::vdm::exec {

// Takes the steps of a frozen world: for each thread, one for each way to make its choices. Hold the mutex to use it.
class Stepper {
 public:
  struct Site {
    std::uint32_t thread;
    engine::StepDescription description;  // the part that no value changes
  };

  static constexpr std::size_t most_results = 100;

  Stepper(const engine::Request& request, const Budget& budget, Diagnostics& diagnostics);

  std::mutex mutex;
  Session session;
  bool has_chosen = false;              // some step has made a loose choice
  std::set<Value, ValueOrder> results;  // some of the values that the expression has been seen to give

  [[nodiscard]] std::uint64_t initial() const { return initial_; }
  [[nodiscard]] bool has_main_ended(std::uint64_t state) const {
    return freezer_.has_ended(freezer_.threads_of(state)[0]);
  }
  void for_each_step(std::uint64_t state, const std::function<void(const engine::Step&)>& visit);
  // Takes its steps for the sake of what they add. After one with an outgrowth, every state has that step and no other.
  void study(std::uint64_t state);
  [[nodiscard]] std::uint64_t knowledge() const { return session.program.knowledge() + outgrown_.size(); }
  [[nodiscard]] Freezer& freezer() { return freezer_; }
  // Takes the step again, and leaves the machine where it ends or fails.
  engine::StepDescription narrate(std::uint64_t state, const engine::Step& step);
  void thaw(std::uint64_t state) { freezer_.thaw(state, session.machine.world); }
  // Allows for the access that made a step fail with an outgrowth.
  void widen(engine::FaultId outgrowth);
  // Throws Fault.
  Value evaluate(const Definition& expression, std::uint64_t state);

  [[nodiscard]] const Site& site(engine::Label label) const { return sites_[static_cast<std::size_t>(label)]; }
  [[nodiscard]] engine::FaultDescription describe(const engine::Step& step) const;

 private:
  struct Ending {
    Flow flow = Flow::paused;
    std::optional<Fault> fault;
    bool is_no_run = false;
    std::optional<WiderSharing> wider;
  };

  void learn_sharing();
  void find_shared();
  Ending take_turn(std::size_t thread, Turn& turn);
  Turn add_steps(std::uint64_t state, std::size_t thread);
  values::Value outline_of(std::uint64_t state, std::size_t thread);
  std::optional<std::vector<engine::Step>>& known_steps(std::uint64_t state, std::size_t thread);
  void enter(std::uint64_t state);
  void finish_step(std::uint64_t state, std::size_t thread, const Turn& turn, const Ending& ending, engine::Step& step);
  engine::Label label_for(std::size_t thread, const std::string& actor, const Frame& frame, bool is_action);
  void record(const Fault& fault, engine::Step& step);

  const Budget& budget_;
  Freezer freezer_;
  bool reduces_;  // what no other thread can see is no step of its own
  bool is_trace_ = false;
  Choices choices_;
  std::uint64_t initial_ = 0;
  std::vector<std::uint8_t> shared_;
  std::vector<std::size_t> owners_;
  std::size_t running_ = 0;
  std::deque<Site> sites_;
  std::map<std::tuple<const Instruction*, std::size_t, bool, std::string>, engine::Label> labels_;
  std::vector<engine::FaultDescription> faults_;
  std::map<std::pair<const Instruction*, std::pair<engine::Kind, bool>>, std::uint32_t> fault_numbers_;
  std::map<std::string, std::int64_t> message_numbers_;
  std::vector<const std::string*> messages_;
  std::vector<engine::Step> steps_;
  std::vector<engine::Step> outgrown_;
  // Where a long step ends depends on what the machine has cached, so it is taken only once.
  std::map<std::pair<std::uint64_t, std::size_t>, std::vector<engine::Step>> long_steps_;
  std::optional<std::uint64_t> entered_;  // the state that the world is in, during for_each_step
  // A thread's steps depend on the other threads only through the objects that those hold. So most steps have been
  // taken before, from a state where the others were elsewhere.
  struct Memory {
    explicit Memory(const Budget& budget) : keys(budget) {}

    values::Store keys;
    std::unordered_map<values::Value, values::Value> outlines;
    std::vector<std::optional<std::vector<engine::Step>>> steps;  // by the number of the key
  };
  std::unique_ptr<Memory> memory_ = std::make_unique<Memory>(budget_);
  std::vector<values::Value> key_;
};

}  // namespace hanrei::vdm::exec
