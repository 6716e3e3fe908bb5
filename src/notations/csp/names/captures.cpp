#include <algorithm>

#include "notations/csp/names/resolver.hpp"

namespace hanrei::csp {
namespace {

// A variable's slot is the number of those in scope where it is bound, so the free ones are those below the depth.
void add_slots(std::vector<std::uint32_t>& slots, const std::vector<std::uint32_t>& more, std::uint32_t depth) {
  if (more.empty()) return;
  std::vector<std::uint32_t> all;
  std::set_union(slots.begin(), slots.end(), more.begin(), std::ranges::lower_bound(more, depth),
                 std::back_inserter(all));
  slots = std::move(all);
}

void capture(Expr& expr, const Program& program) {
  if (expr.op == Op::local) expr.captured = {static_cast<std::uint32_t>(expr.number)};
  if (expr.op == Op::definition) expr.captured = program.definitions[expr.number].captured;
  const bool calls = expr.op == Op::apply && (expr[0].op != Op::definition ||
                                              program.definitions[expr[0].number].form != Definition::Form::native);
  expr.is_cheap = !calls && expr.op != Op::generator;
  for (Expr& part : expr.parts) {
    capture(part, program);
    add_slots(expr.captured, part.captured, expr.depth);
    expr.is_cheap &= part.is_cheap || expr.op == Op::prefix;
  }
}

void number(Expr& expr, std::uint32_t frame_size, Program& program) {
  expr.id = program.expressions.size();
  expr.frame_size = frame_size;
  program.expressions.push_back(&expr);
  for (Expr& part : expr.parts) number(part, frame_size, program);
}

}  // namespace

void find_captures(Program& program) {
  // A local definition also captures what those capture that it uses. Inner and later ones come first.
  for (bool grows = true; grows;) {
    grows = false;
    for (auto defined = program.definitions.rbegin(); defined != program.definitions.rend(); ++defined) {
      if (!defined->is_local) continue;
      const std::size_t before = defined->captured.size();
      for (Expr& clause : defined->clauses) {
        capture(clause, program);
        add_slots(defined->captured, clause.captured, defined->depth);
      }
      grows |= defined->captured.size() > before;
    }
  }
  for (Definition& defined : program.definitions) {
    for (Expr& clause : defined.clauses) {
      if (!defined.is_local) capture(clause, program);
      number(clause, defined.frame_size, program);
    }
  }
}

}  // namespace hanrei::csp
