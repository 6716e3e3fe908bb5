#pragma once

#include <deque>

#include "engine/model.hpp"
#include "notations/eventb/checking/transition.hpp"

namespace hanrei::eventb::concrete {

// Something that is true or false of a state.
struct Proposition {
  enum class Form : std::uint8_t { predicate, enabled, deadlocked, follows };

  Form form = Form::predicate;
  Formula predicate;
  std::size_t event = 0;  // that is enabled, or that led to the state
};

// An instance as the engine sees it. A label is the position of an event, and each event is a process.
class MachineModel final : public engine::Model {
 public:
  // What searches met that their verdicts do not show.
  struct Doubts {
    bool is_windowed = false;
    bool may_be_deadlocked = false;  // a state has no step within the window
    std::map<engine::PredicateId, std::string> unsure;
    std::map<engine::PredicateId, std::string> undefined;
  };

  // Throws InputError.
  MachineModel(std::shared_ptr<const Machine> machine, const Bounds& bounds, const Budget& budget);

  // Before any search.
  engine::PredicateId add(const Proposition& proposition);

  [[nodiscard]] const Instance& instance() const { return instance_; }
  [[nodiscard]] Doubts doubts() const;
  [[nodiscard]] std::string evaluate(const std::string& expression, engine::StateView state) const;

  [[nodiscard]] std::size_t state_bits() const override { return bits_; }
  [[nodiscard]] std::vector<engine::State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  [[nodiscard]] engine::PredicateId at_rest() const override { return {}; }
  [[nodiscard]] bool has_portable_words() const override;
  [[nodiscard]] std::unique_ptr<engine::Courier> courier() const override;
  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;
  [[nodiscard]] std::size_t process_count() const override { return processes_.size(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(engine::Label label) const override {
    return {&processes_[static_cast<std::size_t>(label)], 1};
  }

  [[nodiscard]] std::vector<engine::NamedValue> describe_state(engine::StateView state) const override;
  [[nodiscard]] engine::StepDescription describe_step(const engine::Step& step,
                                                      engine::StateView source) const override;
  [[nodiscard]] engine::FaultDescription describe_fault(const engine::Step& step) const override;
  [[nodiscard]] std::string describe_deadlock(engine::StateView state) const override;
  [[nodiscard]] std::vector<engine::Remark> remarks_on_deadlock(engine::StateView state) const override;
  [[nodiscard]] std::vector<engine::Fact> facts_that_differ(engine::StateView state,
                                                            engine::StateView other) const override;
  [[nodiscard]] Diagnostics describe_marks(std::span<const std::uint8_t> marks, bool complete) const override;

 private:
  class Stepper;
  class Packer;

  // Where a field lies in a state. None spans two words.
  struct Position {
    std::uint32_t word = 0;
    std::uint32_t shift = 0;
    engine::Word mask = 0;

    [[nodiscard]] Word read(const engine::Word* state) const {
      return static_cast<Word>((state[word] >> shift) & mask);
    }
    void write(engine::Word* state, Word value) const {
      state[word] = (state[word] & ~(mask << shift)) | (static_cast<engine::Word>(value) << shift);
    }
  };

  struct Question {
    Proposition proposition;
    Code code;
    std::vector<Slot> reads;
  };

  // After a mark for each event that has happened, these two bring the doubts of other processes.
  [[nodiscard]] std::size_t windowed_mark() const { return transitions_.size(); }
  [[nodiscard]] std::size_t doubtful_mark() const { return transitions_.size() + 1; }

  Position place_field(unsigned width);
  void find_starts();
  void unpack(const engine::Word* state, Frame& frame) const;
  [[nodiscard]] engine::FaultId fault_of(const Frame& frame) const;

  std::shared_ptr<const Machine> machine_;
  Instance instance_;
  std::vector<Transition> transitions_;
  std::vector<std::uint32_t> processes_;
  std::vector<Position> positions_;
  Position last_event_;  // it takes no bits unless a proposition needs it
  std::size_t bits_ = 0;
  std::vector<std::vector<Word>> starts_;
  std::vector<Question> questions_;

  mutable std::mutex mutex_;
  mutable std::deque<std::string> complaints_;
  mutable Doubts doubts_;
};

}  // namespace hanrei::eventb::concrete
