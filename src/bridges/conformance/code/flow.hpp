#pragma once

#include "bridges/conformance/code/code_base.hpp"

namespace hanrei::conformance {

// The instructions that may follow, exceptions aside. Of a conditional, the next one comes first.
std::vector<std::size_t> successors_of(const Method& method, std::size_t index);

inline bool is_branch(const Instruction& instruction) {
  return instruction.is_conditional() || instruction.op == Op::lookupswitch;
}

// Where the values on the stack come from. Copies and casts pass a value on, and so are never its source.
class Operands {
 public:
  using Sources = std::vector<std::size_t>;

  explicit Operands(const Method& method);

  // For each slot that the instruction takes off the stack, deepest first. None if it cannot be reached.
  [[nodiscard]] const std::vector<Sources>& of(std::size_t instruction) const { return operands_[instruction]; }
  [[nodiscard]] std::optional<std::size_t> only_source(std::size_t instruction, std::size_t slot) const;

 private:
  std::vector<std::vector<Sources>> operands_;
};

// A Graphviz diagram with a cluster for each of the user's methods, whose nodes are stretches of source lines.
// `marks` gives a word to show beside a method's name.
std::string control_flow_graphs(const CodeBase& code, const std::map<const Method*, std::string>& marks);

}  // namespace hanrei::conformance
