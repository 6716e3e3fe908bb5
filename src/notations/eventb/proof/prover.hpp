#pragma once

#include <optional>
#include <span>

#include "notations/eventb/proof/sequent.hpp"
#include "support/budget.hpp"

namespace hanrei::eventb {

class SolverPool;

enum class Status : std::uint8_t { proved, refuted, open };

struct Outcome {
  Status status = Status::open;
  std::string by;  // who settled it, or why it is open
  std::optional<CounterState> counter_state;
};

// Nearly all that can be decided at all is decided in this time.
inline constexpr Seconds brief_time{0.5};

struct Effort {
  Seconds time{5};               // for each solver on one sequent
  bool refutes = true;           // if not, no counter-state is looked for, and what is not proved is open
  bool is_doubtful = false;      // it is as likely false as true, so a counter-state is looked for first
  bool is_retry = false;         // it is known to stay open in brief_time
  bool assumes_defined = false;  // other obligations show that it is well-defined, so a proof may use that
};

// Any thread may use it. Its solver processes live as long as it does.
class Prover {
 public:
  Prover(const Budget& budget, unsigned threads);
  ~Prover();
  Prover(const Prover&) = delete;
  Prover& operator=(const Prover&) = delete;

  // When the budget has run out, the outcome is open.
  Outcome decide(const Sequent& sequent, const Effort& effort = {});
  std::vector<Outcome> decide_all(std::span<const Sequent> sequents, const Effort& effort = {});
  // By one short question to one solver.
  bool is_quickly_proved(const Sequent& sequent);
  // Calls `work` for 0 to count - 1, on all threads.
  void in_parallel(std::size_t count, const std::function<void(std::size_t)>& work) const;

  // The one that the budget has reached, if any.
  [[nodiscard]] std::optional<Limit> limit() const;
  // The solvers that were needed and are not installed.
  [[nodiscard]] std::vector<std::string> missing_solvers() const;

 private:
  const Budget& budget_;
  unsigned threads_;
  std::unique_ptr<SolverPool> solvers_;
};

}  // namespace hanrei::eventb
