#pragma once

#include "notations/csp/processes/prefix.hpp"

namespace hanrei::csp {

// The operational semantics, on terms. A *state* is a term in which no call stands where it could move.
class Operational {
 public:
  // `tabulate` gives the transitions of a Term::applied, or null if it is to be its operand.
  using Tabulate = std::function<std::shared_ptr<const engine::Lts>(Value)>;
  Operational(Evaluator& evaluator, Events& events, Tabulate tabulate)
      : evaluator_(evaluator), events_(events), tabulate_(std::move(tabulate)) {}

  // Whatever goes wrong is kept in the state, as a Term::broken.
  Value state_of(Value process);
  // Their targets are states. Throws InputError.
  void add_moves(Value state, std::vector<Move>& moves);

  // The first call that was found to be this state.
  [[nodiscard]] std::optional<Value> call_of(Value state) const;
  // The prefix that gives a state this event, as far as that can be told.
  std::optional<Span> source_of(Value state, Event event);
  // How many moves have been worked out, those of operands too.
  [[nodiscard]] std::uint64_t work() const { return work_; }

 private:
  Value unfolded(Value call);
  Value with_operands_ready(Value process);
  Value operation(Term form, std::vector<Value> items);
  Value choice(Values operands);
  Value parallel(Values written);
  void add_table_moves(Value state, std::vector<Move>& moves);
  void add_left_moves(Term form, Values items, std::vector<Move>& moves);
  void add_plain_choice_moves(Values items, std::vector<Move>& moves);
  void add_combined_moves(Term form, Values items, std::vector<Move>& moves);
  const std::vector<Move>& moves_in_parallel(Value state);

  Evaluator& evaluator_;
  Events& events_;
  Tabulate tabulate_;
  std::vector<Value> calls_;  // by the position of a state in the store
  std::unordered_map<Value, std::vector<Move>> kept_moves_;
  std::vector<std::shared_ptr<const engine::Lts>> tables_;
  std::uint64_t work_ = 0;
  int depth_ = 0;
};

inline bool is_parallel(Term form) { return form >= Term::parallel && form <= Term::linked; }
inline bool is_relabelling(Term form) { return form >= Term::hide && form <= Term::rename; }

}  // namespace hanrei::csp
