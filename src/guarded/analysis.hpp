#pragma once

#include "guarded/program.hpp"

namespace hanrei::guarded {

// The most that a block does for one state. Both saturate far above anything worth running.
struct Effort {
  std::uint64_t steps = 0;
  std::uint64_t statements = 0;
};

Effort most_effort(const Block& block);
Effort larger(Effort a, Effort b);

// For each label, the process whose steps have it, and then those that they meet.
std::vector<std::vector<std::uint32_t>> processes_by_label(const Program& program);

// Finds the process whose location an expression is.
class Controls {
 public:
  explicit Controls(const Program& program);

  [[nodiscard]] bool is_control(std::uint32_t variable) const { return !processes_[variable].empty(); }
  [[nodiscard]] std::optional<std::uint32_t> process_at(std::uint32_t variable, std::optional<Integer> element) const;
  [[nodiscard]] std::optional<std::uint32_t> process_of(const Expr& expression) const;

 private:
  std::vector<std::vector<std::optional<std::uint32_t>>> processes_;
};

}  // namespace hanrei::guarded
