#pragma once

#include <memory>
#include <vector>

#include "support/subprocess.hpp"

namespace hanrei::eventb {

enum class SolverKind : std::uint8_t { cvc5, z3 };
std::string_view name_of(SolverKind kind);

enum class Tactic : std::uint8_t {
  incremental,    // z3 between push and pop, which starts ten times sooner than after a reset
  preprocessing,  // z3 afresh, with the simplifications that only a single question allows
  matching,       // cvc5, which instantiates quantifiers by their patterns and soon gives up
  saturating,     // cvc5, which then tries every term
};
inline SolverKind solver_for(Tactic tactic) {
  return tactic <= Tactic::preprocessing ? SolverKind::z3 : SolverKind::cvc5;
}

// One solver as a child process, kept between questions. For one thread at a time. The members throw LimitReached.
class Solver {
 public:
  enum class Reply : std::uint8_t { unsatisfiable, satisfiable, unknown, out_of_time, failed };

  Solver(SolverKind kind, std::string program, const Budget& budget)
      : kind_(kind), program_(std::move(program)), budget_(budget) {}

  // `script` is SMT-LIB commands. A solver that overruns its time is stopped.
  Reply check(Tactic tactic, const std::string& script, Seconds time);
  // In the model that check() has just found; none if it has none to give.
  std::vector<std::string> values(std::span<const std::string> terms);
  // What it said when it failed.
  [[nodiscard]] const std::string& complaint() const { return complaint_; }

 private:
  // The commands that forget the last question and set up the next.
  std::string preamble(Tactic tactic, Seconds time);
  // All that it prints in reply.
  std::optional<std::string> ask(const std::string& commands, Seconds patience);

  SolverKind kind_;
  std::string program_;
  const Budget& budget_;
  std::unique_ptr<Subprocess> process_;
  std::string complaint_;
  int questions_since_reset_ = 0;  // zero unless one is pushed, and was answered
};

}  // namespace hanrei::eventb
