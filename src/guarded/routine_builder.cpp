#include "guarded/routine_builder.hpp"

namespace hanrei::guarded {

RoutineBuilder::Target RoutineBuilder::new_target() {
  addresses_.push_back(0);
  return static_cast<Target>(addresses_.size() - 1);
}

void RoutineBuilder::bind(Target target) {
  // A jump to the very next instruction is dropped, unless something else leads past it.
  if (size() > last_bound_ && routine_.code.back().code == Code::jump &&
      routine_.code.back().target == static_cast<std::uint32_t>(target)) {
    routine_.code.pop_back();
    jumps_.pop_back();
  }
  last_bound_ = size();
  addresses_[static_cast<std::uint32_t>(target)] = static_cast<std::uint32_t>(size());
}

void RoutineBuilder::add(Instruction instruction, Target target) {
  instruction.target = static_cast<std::uint32_t>(target);
  jumps_.push_back(size());
  add(instruction);
}

void RoutineBuilder::select(Register value, const std::vector<Target>& targets) {
  add({.code = Code::select, .b = value, .target = static_cast<std::uint32_t>(routine_.jump_tables.size())});
  auto& table = routine_.jump_tables.emplace_back();
  for (const Target target : targets) table.push_back(static_cast<std::uint32_t>(target));
}

RoutineBuilder::Target RoutineBuilder::failure(std::uint32_t site, Register value, Target resume) {
  return failures_.emplace_back(Failure{new_target(), {.code = Code::fail, .a = value, .target = site}, resume}).start;
}

// A jump to a jump goes straight to the end of the chain.
std::uint32_t RoutineBuilder::address_of(std::uint32_t target) const {
  std::uint32_t address = addresses_[target];
  while (routine_.code[address].code == Code::jump) address = addresses_[routine_.code[address].target];
  return address;
}

Routine RoutineBuilder::finish() && {
  add({.code = Code::stop});
  for (const Failure& failure : failures_) {
    bind(failure.start);
    add(failure.report);
    jump(failure.resume);
  }
  std::vector<std::uint32_t> resolved;
  resolved.reserve(jumps_.size());
  for (const std::size_t jump : jumps_) resolved.push_back(address_of(routine_.code[jump].target));
  for (auto& table : routine_.jump_tables) {
    for (std::uint32_t& entry : table) entry = address_of(entry);
  }
  for (std::size_t i = 0; i < jumps_.size(); ++i) routine_.code[jumps_[i]].target = resolved[i];
  return std::move(routine_);
}

}  // namespace hanrei::guarded
