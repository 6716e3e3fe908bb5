#pragma once

#include "bridges/conformance/joined/specification.hpp"

namespace hanrei::conformance {

// A call of an action that has not yet completed.
struct Call {
  std::uint32_t action = 0;
  std::uint32_t depth = 0;  // with the calls in it that do not count; zero while the driver has only announced it
  Inputs inputs;
  // Once an action has completed inside it: the state at its start, and the one that such actions have led to.
  std::set<std::pair<std::uint32_t, std::uint32_t>> within;

  friend auto operator<=>(const Call&, const Call&) = default;
};

// A thread's outermost call.
struct Pending : Call {
  std::uint32_t thread = 0;
  std::uint32_t trial = 0;     // of the driver, while it is only announced
  std::vector<Call> inner;     // each inside the one before
  bool ignores_inner = false;  // another thread's call has overlapped them, so their state is not known

  // Level zero is this call itself.
  [[nodiscard]] const Call& at(std::size_t level) const { return level == 0 ? *this : inner[level - 1]; }
  [[nodiscard]] Call& at(std::size_t level) { return level == 0 ? *this : inner[level - 1]; }

  friend auto operator<=>(const Pending&, const Pending&) = default;
};

// One way to explain the calls so far. Calls that overlap take effect one at a time, each at some moment while it
// runs (Herlihy and Wing's linearizability), so one that is pending may already have.
struct Explanation {
  std::uint32_t state = 0;
  std::map<std::uint32_t, std::pair<std::uint32_t, std::uint32_t>> settled;  // by thread: the states before and after

  friend auto operator<=>(const Explanation&, const Explanation&) = default;
};

// The monitor's part of a state.
struct Situation {
  std::vector<Pending> calls;  // by thread
  std::set<Explanation> explanations;
  Inputs held;             // what the code read between actions
  bool has_moved = false;  // an action has completed since the last choice

  friend auto operator<=>(const Situation&, const Situation&) = default;
};

// What the code did in a call.
struct Completion {
  bool throws = false;
  JavaValue result;                 // or the class of the exception
  std::vector<JavaValue> observed;  // none after a call inside another
};

struct Disagreement {
  enum class Form : std::uint8_t { extra, exception, result, value };

  std::string message;
  Form form = Form::extra;
  std::uint32_t action = 0;
  Move move;
  std::optional<std::size_t> observer;  // the first that differs
  Completion completion;

  friend bool operator<(const Disagreement& a, const Disagreement& b) { return a.message < b.message; }
};

// Compares calls with the specification.
class Judge {
 public:
  Judge(const Binding& binding, const Specification& specification)
      : binding_(binding), specification_(specification) {}

  struct Agreement {
    std::set<Explanation> explanations;                 // none if there is a disagreement
    std::vector<std::pair<std::uint32_t, Move>> taken;  // from which state
  };

  // Values are observed only when no other call is under way.
  [[nodiscard]] Agreement complete(const Situation& situation, const Pending& call, const Completion& completion) const;
  [[nodiscard]] Disagreement disagreement(const Situation& situation, const Pending& call,
                                          const Completion& completion) const;
  // Is the call allowed, and are the pending ones, in whatever order they take effect? Otherwise, what stands against
  // it.
  [[nodiscard]] std::optional<Move> obstacle(const Situation& situation, const Pending& call) const;

 private:
  void explain(const Explanation& so_far, const Situation& situation, const Pending& call, const Completion& completion,
               Agreement& agreement) const;
  [[nodiscard]] std::optional<Move> obstacle(std::uint32_t state, const std::vector<const Pending*>& calls) const;
  [[nodiscard]] bool replies_as(const Move& move, const Completion& completion) const;
  [[nodiscard]] std::optional<std::size_t> first_difference(std::uint32_t state, const Completion& completion) const;
  [[nodiscard]] std::vector<Move> moves(std::uint32_t state, const Call& call) const;

  const Binding& binding_;
  const Specification& specification_;
};

}  // namespace hanrei::conformance
