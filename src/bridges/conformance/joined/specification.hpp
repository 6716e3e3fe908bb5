#pragma once

#include <mutex>

#include "bridges/conformance/binding/binding.hpp"

namespace hanrei::conformance {

// Gives equal things one number. Any thread may ask, and what it is given stays where it is.
template <typename Thing>
class Numbering {
 public:
  std::uint32_t number_of(Thing thing) const {
    const std::scoped_lock lock(mutex_);
    const auto [entry, is_new] = numbers_.try_emplace(std::move(thing), things_.size());
    if (is_new) things_.push_back(&entry->first);
    return entry->second;
  }
  const Thing& operator[](std::uint32_t number) const {
    const std::scoped_lock lock(mutex_);
    return *things_[number];
  }

 private:
  mutable std::mutex mutex_;
  mutable std::map<Thing, std::uint32_t> numbers_;
  mutable std::vector<const Thing*> things_;
};

// Stored values, by the design's number of the input.
using Inputs = std::map<std::uint32_t, Integer>;

// What a rule, or the lack of one, says about a call.
struct Move {
  enum class Form : std::uint8_t {
    step,
    ignored,
    out_of_range,  // the rule would take a variable out of its type, or has no value
    forbidden,
    unruled
  };

  Form form = Form::unruled;
  const tables::Alternative* rule = nullptr;
  Place place;
  std::uint32_t next = 0;
  const tables::Reply* reply = nullptr;
  Integer returned = 0;               // the value of the reply
  std::uint32_t variable = 0;         // that is out of range
  std::vector<std::size_t> assigned;  // positions in a state

  [[nodiscard]] bool is_allowed() const { return form <= Form::ignored; }
  // "rule 3", "the cell Door!C4"
  [[nodiscard]] std::string name() const {
    return rule != nullptr && !rule->rule.empty() ? rule->rule : "the cell " + place.cell;
  }
  // "3", "true", "APPROVED"
  [[nodiscard]] std::string shown_result() const { return tables::show(reply->value, returned); }
};

// The paper's specification model. Its states are numbered as they are met; the initial one is zero.
class Specification {
 public:
  explicit Specification(const Binding& binding);

  // For every value of the inputs that are not given. There is at least one, and those that are allowed come first.
  [[nodiscard]] std::vector<Move> moves(std::uint32_t state, const Action& action, const Inputs& inputs) const;

  // That state, with the values that the move assigns.
  [[nodiscard]] std::uint32_t overlaid(std::uint32_t state, const Move& move) const;

  [[nodiscard]] Integer read(std::uint32_t state, std::uint32_t variable, std::size_t element) const {
    return states_[state][offsets_[variable] + element];
  }
  [[nodiscard]] std::optional<Integer> value_of(const tables::Expr& expression, std::uint32_t state) const;
  [[nodiscard]] std::vector<engine::NamedValue> describe(std::uint32_t state) const;
  // " when count = 10, amount = 5", of what the action's conditions look at.
  [[nodiscard]] std::string when(std::uint32_t state, const Action& action, const Inputs& inputs) const;

 private:
  class Evaluation;

  const Binding& binding_;
  const tables::Design& design_;
  std::vector<std::size_t> offsets_;  // by variable
  Numbering<std::vector<Integer>> states_;
};

}  // namespace hanrei::conformance
