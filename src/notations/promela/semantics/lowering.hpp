#pragma once

#include "notations/promela/semantics/context.hpp"

namespace hanrei::promela {

// Turns the instances of a Storage into a guarded program, with a step for each statement.
class Lowering {
 public:
  Lowering(const System& system, const Storage& storage, Labels& labels, const Budget& budget);
  Lowering(const Lowering&) = delete;
  Lowering& operator=(const Lowering&) = delete;

  guarded::Program program();
  Expr value_of(const Term& term, Viewpoint view) { return context_.values.of(term, view); }

 private:
  guarded::Location location(std::uint32_t instance, const Location& from);
  Block steps_at(const Location& from, Viewpoint view);
  Block steps(const Choice& choice, Viewpoint view, Block otherwise);
  Block action(Act act, Viewpoint view, Block otherwise);
  Block effect(const Statement& statement, Viewpoint view);
  Expr enabled(const Choice& choice, Viewpoint view);
  Expr enabled(Act act, bool is_timeout);
  Expr can_move(Viewpoint view);
  Expr may_move(Viewpoint view);
  Expr within_limits(Expr expression, Position at);

  Context context_;
  const Spec& spec_;
  const Budget& budget_;
  std::map<std::pair<std::uint32_t, bool>, std::optional<Expr>> can_move_;  // no value while it is being worked out
  std::map<std::pair<std::uint32_t, bool>, Expr> may_move_;
  std::uint64_t size_ = 0;
};

}  // namespace hanrei::promela
