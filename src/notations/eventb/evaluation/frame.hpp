#pragma once

#include <string>
#include <utility>

#include "notations/eventb/evaluation/heap.hpp"
#include "notations/eventb/formulas/formula.hpp"

namespace hanrei::eventb::concrete {

using Slot = std::uint32_t;
inline constexpr Slot most_slots = 4096;

// Why a result cannot be trusted, from the least doubt to the most. Evaluation goes on with some value of the right
// sort.
enum class Trouble : std::uint8_t {
  none,
  undefined,  // an operator was used outside its domain
  truncated,  // an infinite set was cut down to the window
  too_large,
};

// Why a search may have missed solutions, in the same order.
enum class Gap : std::uint8_t { none, bounded, doubted };

// One thread's place to evaluate. It serves one universe.
struct Frame {
  // A result, by the values of the identifiers that it depends on.
  struct alignas(64) Memo {
    static constexpr std::size_t most_inputs = 6;

    Word key = 0;
    Word result = 0;
    std::array<Word, most_inputs> inputs{};
  };

  // `memo_size` is a power of two, or 0.
  explicit Frame(const Budget& limits, std::size_t memo_size = 0) : budget(&limits), memo(memo_size) {}

  // Before each evaluation: it may take this many steps.
  void start(Word steps = Word{1} << 27U) {
    trouble = Trouble::none;
    gap = Gap::none;
    fuel = steps;
  }
  [[nodiscard]] bool is_troubled() const { return trouble != Trouble::none; }
  // Returns 0. What goes wrong after a doubt is only a doubt, and what follows an undefined value is of no account.
  Word fail(Trouble why, const Node* where) {
    if (!is_troubled()) culprit = where;
    if (trouble != Trouble::undefined && (!is_troubled() || why > trouble)) trouble = why;
    return 0;
  }
  void note(Gap found) { gap = std::max(gap, found); }
  // False when the fuel has run out. Throws LimitReached.
  bool spend(Word steps, const Node* where) {
    until_check -= steps;
    fuel -= steps;
    if (until_check < 0) look_at_budget();
    if (fuel >= 0) return true;
    fail(Trouble::too_large, where);
    return false;
  }
  [[nodiscard]] std::uint64_t hash(Word key, std::span<const Slot> inputs) const {
    constexpr std::uint64_t mixer = 0x9E3779B97F4A7C15U;
    std::uint64_t bits = static_cast<std::uint64_t>(key) * mixer;
    for (const Slot slot : inputs) bits = (std::rotl(bits, 23) ^ static_cast<std::uint64_t>(slots[slot])) * mixer;
    return bits >> 40U;
  }
  // Below `count`, which is positive.
  std::uint64_t random(std::uint64_t count) {
    seed = seed * 6364136223846793005U + 1442695040888963407U;
    return (seed >> 32U) % count;
  }
  // About the last trouble, even if a search has made a gap of it.
  [[nodiscard]] std::string complaint() const;

  Trouble trouble = Trouble::none;
  Gap gap = Gap::none;
  Word fuel = 0;
  Word until_check = 0;
  const Node* culprit = nullptr;
  const Budget* budget;
  std::uint64_t seed = 1;
  std::vector<Memo> memo;
  std::vector<Word> slots = std::vector<Word>(most_slots);

 private:
  void look_at_budget();
};

// Calls something that lives elsewhere: on the caller's stack, or in a Compiler.
template <typename Signature>
class Closure;

template <typename Result, typename... Arguments>
class Closure<Result(Arguments...)> {
 public:
  Closure() = default;
  template <typename Body>
    requires std::is_invocable_v<const Body&, Arguments...>
  Closure(const Body& body)  // NOLINT(google-explicit-constructor): a lambda is passed as it is
      : call_([](const void* kept, Arguments... arguments) -> Result {
          return (*static_cast<const Body*>(kept))(arguments...);
        }),
        body_(&body) {}

  Result operator()(Arguments... arguments) const { return call_(body_, arguments...); }
  explicit operator bool() const { return call_ != nullptr; }

 private:
  Result (*call_)(const void*, Arguments...) = nullptr;
  const void* body_ = nullptr;
};

// Gives the value of an expression, or 0 or 1 for a predicate. Names and constants cost no call.
struct Code {
  Closure<Word(Frame&)> body;
  Word immediate = 0;
  bool is_slot = false;

  Word operator()(Frame& frame) const { return body ? body(frame) : is_slot ? frame.slots[immediate] : immediate; }
  [[nodiscard]] bool holds(Frame& frame) const { return (*this)(frame) != 0; }
  [[nodiscard]] bool is_constant() const { return !body && !is_slot; }
};

// All of these return false to stop, or if they were stopped.
using Visit = Closure<bool(Word)>;
using Found = Closure<bool()>;
using Source = Closure<bool(Frame&, Visit)>;
using Search = Closure<bool(Frame&, Found)>;  // each solution is in the slots of its unknowns

using Test = Closure<bool(Frame&, Word)>;     // whether a value is in a set
using Mapping = Closure<Word(Frame&, Word)>;  // the set that a relation gives for a value

}  // namespace hanrei::eventb::concrete
