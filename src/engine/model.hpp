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

  friend bool operator==(const Step&, const Step&) = default;
};

struct Run {
  State start;
  std::vector<Step> steps;
};

// The bits of the state that steps with one label may read and write.
struct Footprint {
  State reads;
  State writes;
};

struct FaultDescription {
  Kind kind;
  std::string message;
};

enum class Speed : std::uint8_t { reference, fastest };

// The seam between notations and searches. Every member may be called from any thread.
class Model {
 public:
  virtual ~Model() = default;

  [[nodiscard]] virtual std::size_t state_bits() const = 0;
  [[nodiscard]] std::size_t state_words() const { return std::max<std::size_t>(1, (state_bits() + 63) / 64); }
  [[nodiscard]] virtual std::vector<State> initial_states() const = 0;
  [[nodiscard]] virtual std::unique_ptr<Explorer> explorer(Speed speed) const = 0;
  // By the reference semantics, in a fixed order.
  virtual void for_each_step(StateView state, const std::function<void(const Step&)>& visit) const = 0;
  // Indexed by label.
  [[nodiscard]] virtual std::vector<Footprint> footprints() const = 0;

  // Holds where having no step is an orderly end, not a deadlock.
  [[nodiscard]] virtual PredicateId at_rest() const = 0;
  // The world around a system may move for ever; that does not free the system from a deadlock.
  [[nodiscard]] virtual bool is_environment(Label /*label*/) const { return false; }

  // How much work a search should have done for compile() to pay; nothing if the model cannot be made any faster.
  [[nodiscard]] virtual std::optional<Seconds> compile_after() const { return std::nullopt; }
  // One thread at a time. Explorers in use pick up the new code. False if it was cancelled or is not possible.
  virtual bool compile(const std::function<bool()>& /*cancelled*/) const { return false; }

  // A reduced model names the model it stands for, with the same predicates, and turns its runs into runs of that.
  [[nodiscard]] virtual const Model& plain() const { return *this; }
  [[nodiscard]] virtual Run plain_run(Run run) const { return run; }

  // For people. Every state has the same names, in the same order.
  [[nodiscard]] virtual std::vector<NamedValue> describe_state(StateView state) const = 0;
  [[nodiscard]] virtual StepDescription describe_step(const Step& step) const = 0;
  [[nodiscard]] virtual FaultDescription describe_fault(const Step& step) const = 0;
  [[nodiscard]] virtual std::string describe_deadlock(StateView state) const = 0;
  // What a search's marks tell. Only after a `complete` search does an absent mark mean "never".
  [[nodiscard]] virtual Diagnostics describe_marks(std::span<const std::uint8_t> /*marks*/, bool /*complete*/) const {
    return {};
  }
};

}  // namespace hanrei::engine
