#pragma once

#include <deque>
#include <functional>

#include "notations/vdm/compiler/code.hpp"

namespace hanrei::vdm::exec {

struct Frame {
  Routine* routine;
  const Instruction* pc;  // being carried out; below the top frame, that is a call
  std::size_t base;       // of its registers in the stack

  [[nodiscard]] const Routine::Site& site() const { return routine->sites[pc - routine->code.data()]; }
};

struct Handler {
  std::size_t frames;
  std::ptrdiff_t instruction;
  int thrown;  // a register
  int atomic;
};

// One that has no frames has ended, and has left its result at the bottom of its stack.
struct Thread {
  std::vector<Value> stack;
  std::vector<Frame> frames;
  std::vector<Handler> handlers;
  Value object = nil();
  std::int64_t id = 1;
  int atomic = 0;  // while it is not zero, no other thread runs
};

// All that a run can change. A copy is cheap, since cells are shared until they are written.
struct World {
  Value statics = make_cell(Tag::fields, 0);  // `()` stands for one that has yet to be initialised
  std::vector<Value> objects;                 // a free place holds nil
  std::deque<Thread> threads;                 // the first is the main one
  Value seed = small(0);
};

// Calls `meet` for each object that the roots lead to, which says whether to go on into it.
void trace_objects(Values roots, Values objects, const std::function<bool(std::size_t)>& meet);
// The registers that the thread may still read.
Values live_registers(const Thread& thread);

// The answers to the loose choices of one run. Running again after each advance() goes through all combinations.
class Choices {
 public:
  struct Made {
    std::size_t taken;
    std::size_t count;
  };

  std::size_t choose(std::size_t count);
  void restart() { next_ = 0; }
  bool advance();
  [[nodiscard]] std::span<const Made> made() const { return std::span(trail_).first(next_); }
  void follow(std::size_t taken) { trail_.push_back({taken, taken + 1}); }

 private:
  std::vector<Made> trail_;
  std::size_t next_ = 0;
};

}  // namespace hanrei::vdm::exec
