#pragma once

#include "guarded/bytecode.hpp"

namespace hanrei::guarded {

// Collects the instructions of one routine, with jumps to places that are not yet known.
class RoutineBuilder {
 public:
  enum class Target : std::uint32_t {};

  Target new_target();
  // The target stands for the next instruction.
  void bind(Target target);
  void add(const Instruction& instruction) { routine_.code.push_back(instruction); }
  void add(Instruction instruction, Target target);
  void jump(Target target) { add({.code = Code::jump}, target); }
  void select(Register value, const std::vector<Target>& targets);
  // A place out of the main line that reports a fault and goes on at `resume`.
  Target failure(std::uint32_t site, Register value, Target resume);

  [[nodiscard]] std::size_t size() const { return routine_.code.size(); }
  Routine finish() &&;

 private:
  struct Failure {
    Target start;
    Instruction report;
    Target resume;
  };

  [[nodiscard]] std::uint32_t address_of(std::uint32_t target) const;

  Routine routine_;
  std::vector<std::uint32_t> addresses_;
  std::vector<std::size_t> jumps_;
  std::vector<Failure> failures_;
  std::size_t last_bound_ = 0;
};

}  // namespace hanrei::guarded
