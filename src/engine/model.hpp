#pragma once

#include <algorithm>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/result.hpp"
#include "engine/successors.hpp"
#include "support/budget.hpp"

namespace hanrei::engine {

enum class Truth : std::uint8_t { no, yes, undefined };

// One thread's way into a model. It works on batches, so that a virtual call costs nothing for each state.
class Explorer {
 public:
  virtual ~Explorer() = default;

  // Replaces `out` by the steps from the first of `states`, and from as many more as suit one batch.
  virtual void expand(StateView states, Successors& out) = 0;
  // The same, but with only an ample set of a state's steps where there is one.
  virtual void expand_ample(StateView states, Successors& out) { expand(states, out); }
  virtual void evaluate(PredicateId predicate, StateView states, std::span<Truth> out) = 0;
  // Non-zero for each thing that the model watches for and this explorer has met, such as a line that was run.
  [[nodiscard]] virtual std::span<const std::uint8_t> marks() const = 0;
};

// A value that a step chose or received, under a name that only the model understands.
struct Choice {
  std::uint32_t name;
  std::int64_t value;

  friend bool operator==(const Choice&, const Choice&) = default;
};

// One step in full. Searches do without the detail; counterexamples need it.
struct Step {
  Label label{};
  std::vector<Choice> choices;
  State target;  // empty if the step fails
  std::optional<FaultId> fault;
  std::int64_t faulty_value = 0;
  std::vector<Step> parts;  // of a step that is several in one, such as an atomic sequence

  friend bool operator==(const Step&, const Step&) = default;
};

inline std::span<const Step> parts_of(const Step& step) {
  return step.parts.empty() ? std::span(&step, 1) : std::span(step.parts);
}

// It goes by the label of its first part, unless the last one fails.
Step joined(std::vector<Step> parts);

// Some of a step. If it leaves a process in control, the step goes on with a stretch of that one's, if there is any.
struct Stretch {
  Step step;
  std::optional<std::uint32_t> holder;
};

struct Run {
  State start;
  std::vector<Step> steps;
};

struct FaultDescription {
  Kind kind;
  std::string message;
  std::optional<Place> place;  // if it is not that of the step
};

// A condition in the notation's own syntax.
struct Fact {
  std::string text;
  bool is_obscure = false;  // it is proposed only if no other will do

  friend bool operator==(const Fact&, const Fact&) = default;
};

// For a model that gives numbers to its code as it first meets it. While its states travel, explorers add nothing to
// what it knows: they hold back a step that would, as an excluded one. All processes then learn it, in one order.
class Pupil {
 public:
  virtual ~Pupil() = default;

  // What the steps that were held back since the last call need. It is empty if there were none.
  virtual std::vector<Word> take_lesson() = 0;
  // No explorer runs meanwhile. The model may be outgrown afterwards.
  virtual void learn(StateView lesson) = 0;
  // A digest, which is equal in processes whose numbers mean the same.
  virtual Word knowledge() = 0;
};

// One thread's means of taking states out of this process, to another rank or into a checkpoint, where what they have
// interned has other numbers. The process that reads them has loaded the same model.
class Courier {
 public:
  virtual ~Courier() = default;

  // Appends all that the states stand for. One state alone must give the same words in every process.
  virtual void write(StateView states, std::vector<Word>& parcel) = 0;
  // Appends the states for which one call of write() gave the parcel.
  virtual void read(StateView parcel, State& states) = 0;
  // The same for equal states in every process. By default, a hash of what write() gives.
  virtual Word fingerprint(StateView state);
  // The model's, if it has one.
  virtual Pupil* pupil() { return nullptr; }
};

enum class Speed : std::uint8_t { reference, fastest };

// What a search needs of a model. Every member may be called from any thread.
class StateSpace {
 public:
  virtual ~StateSpace() = default;

  [[nodiscard]] virtual std::size_t state_bits() const = 0;
  [[nodiscard]] std::size_t state_words() const { return std::max<std::size_t>(1, (state_bits() + 63) / 64); }
  [[nodiscard]] virtual std::vector<State> initial_states() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Explorer> explorer(Speed speed) const = 0;

  // Holds where having no step is an orderly end, not a deadlock.
  [[nodiscard]] virtual PredicateId at_rest() const = 0;
  // The world around a system may move for ever; that does not free the system from a deadlock.
  [[nodiscard]] virtual bool is_environment(Label /*label*/) const { return false; }
  // The same for deadlocks where the processes are stuck in the same places.
  [[nodiscard]] virtual std::uint32_t deadlock_signature(StateView /*state*/) const { return 0; }

  // Whether the words of a state mean the same in every process. If not, only a courier can take it out of this one.
  [[nodiscard]] virtual bool has_portable_words() const { return false; }
  [[nodiscard]] virtual std::unique_ptr<Courier> courier() const { return nullptr; }

  // How much work a search should have done for compile() to pay; nothing if the model cannot be made any faster.
  [[nodiscard]] virtual std::optional<Seconds> compile_after() const { return std::nullopt; }
  // One thread at a time. Explorers in use pick up the new code. False if it was cancelled or is not possible.
  virtual bool compile(const std::function<bool()>& /*cancelled*/) const { return false; }
};

// The seam between notations and the engine.
class Model : public StateSpace {
 public:
  // By the reference semantics, in a fixed order.
  virtual void for_each_step(StateView state, const std::function<void(const Step&)>& visit) const = 0;
  // The step from this state that has the same label, choices and fault, and if there are several, the same target.
  [[nodiscard]] virtual std::optional<Step> step_like(StateView state, const Step& step) const {
    std::optional<Step> found;
    for_each_step(state, [&](const Step& other) {
      if (other == step ||
          (!found && other.label == step.label && other.choices == step.choices && other.fault == step.fault))
        found = other;
    });
    return found;
  }

  // Every way that a step can begin, or with a holder, go on. By default a stretch is a whole step.
  [[nodiscard]] virtual std::vector<Stretch> stretches_from(StateView state, std::optional<std::uint32_t> holder) const;
  // Whether a step may have parts.
  [[nodiscard]] virtual bool joins_steps() const { return false; }

  // Fairness is between processes. The first of a label's takes the step; any others only join in.
  [[nodiscard]] virtual std::size_t process_count() const { return 1; }
  [[nodiscard]] virtual std::span<const std::uint32_t> processes_of(Label /*label*/) const {
    static constexpr std::uint32_t only = 0;
    return {&only, 1};
  }
  // Under Demands::fair: did the process join in any part of the step that led to this state?
  [[nodiscard]] virtual bool has_joined_in(StateView /*state*/, std::uint32_t /*process*/) const { return false; }

  // A reduced model names the model it stands for, with the same predicates, and turns its runs into runs of that.
  [[nodiscard]] virtual const Model& plain() const { return *this; }
  [[nodiscard]] virtual Run plain_run(Run run) const { return run; }
  // Whether two states of the plain model differ only in what this one leaves out.
  [[nodiscard]] virtual bool are_alike(StateView a, StateView b) const { return std::ranges::equal(a, b); }
  // Whether it leaves out states that Demands::every_step would keep.
  [[nodiscard]] virtual bool skips_states() const { return false; }

  // For people. Names are distinct. What does not exist in a state is left out, or has an empty value.
  [[nodiscard]] virtual std::vector<NamedValue> describe_state(StateView state) const = 0;
  // The part of that which may be otherwise in `other`, if it is quicker to find. A long trace changes few of many
  // values.
  [[nodiscard]] virtual std::optional<std::vector<NamedValue>> describe_difference(StateView /*state*/,
                                                                                   StateView /*other*/) const {
    return std::nullopt;
  }
  // The source may be empty, if only the place is wanted.
  [[nodiscard]] virtual StepDescription describe_step(const Step& step, StateView source) const = 0;
  [[nodiscard]] virtual FaultDescription describe_fault(const Step& step) const = 0;
  [[nodiscard]] virtual std::string describe_deadlock(StateView state) const = 0;
  // The other places that have a part in a fault or a deadlock.
  [[nodiscard]] virtual std::vector<Remark> remarks_on_fault(const Step& /*step*/, StateView /*source*/) const {
    return {};
  }
  [[nodiscard]] virtual std::vector<Remark> remarks_on_deadlock(StateView /*state*/) const { return {}; }
  // Conditions that hold in `state` but not in `other`, each about one part of it.
  [[nodiscard]] virtual std::vector<Fact> facts_that_differ(StateView /*state*/, StateView /*other*/) const {
    return {};
  }
  // What a search's marks tell. Only after a `complete` search does an absent mark mean "never".
  [[nodiscard]] virtual Diagnostics describe_marks(std::span<const std::uint8_t> /*marks*/, bool /*complete*/) const {
    return {};
  }
};

// What a reduced model must keep of the plain one, besides its faults and deadlocks.
struct Demands {
  std::vector<PredicateId> watched;
  bool cycles = false;      // its infinite runs, up to stuttering
  bool fair = false;        // and which of them are fair
  bool every_step = false;  // no step may be merged or put off
  bool travels = false;     // its states will leave the process
};

// The steps that ended a search by failing with an outgrowth.
struct Outgrown {
  std::vector<Step> steps;
  std::uint64_t states_searched = 0;
};

// Makes the smallest model that will answer a question.
class ModelSource {
 public:
  virtual ~ModelSource() = default;

  virtual std::shared_ptr<const Model> model_for(const Demands& demands) = 0;
  // Later models have room for these steps.
  virtual void enlarge(const Outgrown& /*outgrown*/) {}
};

}  // namespace hanrei::engine
