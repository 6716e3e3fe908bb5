#include "notations/promela/semantics/trace_assertion.hpp"

namespace hanrei::promela {

Block observe(Context& context, Statement::Form use, const Expr& channel, const std::vector<Expr>& message) {
  const auto& written = context.system.spec->trace;
  if (!context.system.trace || !written) return {};
  const Graph& graph = *context.system.trace;
  const bool is_negated = written->start.is("notrace");
  const auto is_same_use = [&](const Transition& transition) {
    return transition.is(use) ? equal(context.values.of(transition.statement->terms[0], {}), channel) : Expr(0);
  };
  std::vector<Expr> uses;
  std::ranges::transform(graph.transitions, std::back_inserter(uses), is_same_use);
  const Expr is_in_scope = any_of(uses);
  if (is_in_scope.is(0)) return {};

  const auto move_to = [&](std::uint32_t location) {
    return guarded::block_of(guarded::Assign{context.storage.trace_location, 0, location});
  };
  guarded::Switch by_location{load(context.storage.trace_location), {{}}};
  for (const Location& location : std::span(graph.locations).subspan(Graph::start)) {
    // Only the first attempt at a notrace counts.
    Block block = is_negated ? move_to(Graph::absent) : report(id_of(StepFault::trace_broken));
    for_each_transition(location.choice, [&](std::uint32_t number) {
      const Transition& transition = graph.transitions[number];
      if (transition.target == Graph::absent) return;
      Expr fits = transition.statement == nullptr ? 1 : is_same_use(transition);
      if (transition.is(use)) {
        Pattern pattern = context.values.pattern_of(std::span(transition.statement->terms).subspan(1), {});
        pattern.resize(message.size());
        fits = guarded::all_of({fits, matches(pattern, [&](std::size_t field) { return message[field]; })});
      }
      Block taken = move_to(transition.target);
      if (is_negated && transition.target == graph.end) append(taken, report(id_of(StepFault::trace_matched)));
      block = either(fits, std::move(taken), std::move(block));
    });
    by_location.cases.push_back(std::move(block));
  }
  return when(is_in_scope, guarded::block_of(std::move(by_location)));
}

}  // namespace hanrei::promela
