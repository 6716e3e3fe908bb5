#pragma once

#include "notations/promela/syntax/spec.hpp"

namespace hanrei::promela {

struct LabelKinds {
  bool is_end = false;
  bool is_accept = false;
  bool is_progress = false;

  LabelKinds& operator|=(const LabelKinds& other) {
    return *this = {is_end || other.is_end, is_accept || other.is_accept, is_progress || other.is_progress};
  }
  [[nodiscard]] bool any() const { return is_end || is_accept || is_progress; }
};

// A point in a body. These are the points that SPIN has, in its order, because which of them a process can stop at
// decides what others see, and how many states there are.
struct Element {
  enum class Form : std::uint8_t {
    action,
    jump,
    join,       // after a selection or an "unless", and before a repetition
    loop_exit,  // where "break" leads
    d_step_exit,
    choice,
    block,
    d_step,
    unless,
    end
  };

  Form form = Form::action;
  const Statement* statement = nullptr;  // null for the "skip" that carries the label of a jump
  Token start;
  std::size_t next = 0;               // for a jump, its target
  std::vector<std::size_t> firsts;    // of the options, the body, or the main sequence
  std::vector<std::size_t> escapes;   // their first elements, outermost first
  std::optional<std::size_t> d_step;  // that it lies in
  std::uint32_t number = 0;           // what pc_value() gives
  LabelKinds labels;
  bool is_in_atomic = false;
  bool keeps_control = false;
};

struct Elements {
  std::vector<Element> all;
  std::size_t first = 0;
  std::multimap<std::string_view, std::size_t> labels;
};

// Throws InputError for a jump or a label that is not allowed.
Elements elements_of(const Proctype& proctype, const Sources& sources);

}  // namespace hanrei::promela
