#pragma once

#include "notations/eventb/checking/instance.hpp"

namespace hanrei::eventb::concrete {

// An event, compiled. Variables that have disappeared follow the abstract events, as the witnesses direct.
class Transition {
 public:
  // The compiler has the names of the instance's, and holds the code.
  Transition(Compiler& compiler, const Instance& instance, const Event& event, Manner manner = {});

  // Calls back for each way that the event can happen from the state in the frame. False if that stopped it, or
  // trouble.
  bool fire(Frame& frame, Found found) const {
    return guards_(frame, [&] { return act(frame, found); });
  }
  bool is_enabled(Frame& frame) const {
    return !guards_(frame, [] { return false; });
  }

  // In the callback.
  [[nodiscard]] Word parameter(const Frame& frame, std::size_t number) const {
    return frame.slots[first_parameter_ + number];
  }
  [[nodiscard]] Word new_value(const Frame& frame, std::size_t number) const {
    return frame.slots[first_target_ + number];
  }
  void apply(const Frame& frame, std::span<Word> state) const {
    for (std::size_t i = 0; i < targets_.size(); ++i) state[targets_[i]] = new_value(frame, i);
  }

  [[nodiscard]] std::span<Word> new_values(Frame& frame) const {
    return std::span(frame.slots).subspan(first_target_, targets_.size());
  }

  [[nodiscard]] bool has_parameters() const { return first_target_ > first_parameter_; }
  [[nodiscard]] std::span<const Slot> reads() const { return reads_; }
  // The fields that have new values.
  [[nodiscard]] std::span<const std::size_t> targets() const { return targets_; }

 private:
  bool act(Frame& frame, Found found) const;

  Search guards_;
  std::vector<Code> values_;  // of the first targets
  Search choices_;            // of the others
  std::vector<std::size_t> targets_;
  std::vector<Slot> reads_;
  Slot first_parameter_;
  Slot first_target_;
  bool is_lenient_;
};

}  // namespace hanrei::eventb::concrete
