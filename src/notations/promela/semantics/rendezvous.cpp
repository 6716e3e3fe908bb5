#include "notations/promela/semantics/rendezvous.hpp"

#include <ranges>

#include "notations/promela/semantics/trace_assertion.hpp"

namespace hanrei::promela {
namespace {

// How one instance answers an offer. Only its receives that match count, also for "else" and "unless".
class Receiver {
 public:
  Receiver(Context& context, const Offer& offer, std::uint32_t instance)
      : context_(context), offer_(offer), instance_(instance), graph_(context.graph_of(instance)) {}

  // Visits the locations where it may accept, with the condition.
  void for_each_location(const std::function<void(std::uint32_t, const Expr&)>& visit) {
    for (const std::uint32_t location : graph_.receiving) {
      if (const Expr condition = accepts(graph_.locations[location].choice); !condition.is(0))
        visit(location, condition);
    }
  }

  Block steps(const Choice& choice) {
    if (choice.form == Choice::Form::single) {
      const Expr condition = accepts(choice);
      if (condition.is(0)) return {};
      const Act act{instance_, choice.transition};
      return context_.labelled({offer_.sender, act}, when(condition, step(act)));
    }
    Block block;
    for (const Choice& part : choice.parts | std::views::reverse) {
      Block head = steps(part);
      if (choice.form == Choice::Form::first && !block.empty() && !head.empty()) {
        block = either(accepts(part), std::move(head), std::move(block));
      } else {
        append(head, std::move(block));
        block = std::move(head);
      }
    }
    return block;
  }

 private:
  Expr accepts(const Choice& choice) {
    std::vector<Expr> tests;
    for_each_transition(choice, [&](std::uint32_t number) {
      const Transition& transition = graph_.transitions[number];
      if (!transition.is(Statement::Form::receive)) return;
      const std::vector<Term>& terms = transition.statement->terms;
      if (transition.statement->keeps_message) return;
      const Expr is_same = equal(context_.values.of(terms[0], {instance_}), offer_.channel);
      if (is_same->range.max == 0) return;
      Pattern pattern = context_.values.pattern_of(std::span(terms).subspan(1), {instance_});
      pattern.resize(offer_.message.size());
      const Expr fits = matches(pattern, [&](std::size_t field) { return offer_.message[field]; });
      if (!fits.is(0)) tests.push_back(guarded::all_of({is_same, fits}));
    });
    return any_of(tests);
  }

  // Might a field be received into a variable that a later field is worked out from?
  [[nodiscard]] bool may_alias(std::span<const Term> targets) const {
    const auto is_global = [&](const Term& term) {
      return term.form == Term::Form::variable && !context_.system.spec->variables[term.subject].proctype;
    };
    return std::ranges::any_of(targets.first(targets.size() - 1), is_global);
  }

  // Control passes to the receiver, or to nobody.
  Block step(Act act) {
    const Statement& receive = *graph_.transitions[act.transition].statement;
    const auto targets = std::span(receive.terms).subspan(1);
    if (targets.size() != offer_.message.size()) return fail(receive.misfit);
    const auto deliver = [&](const std::vector<Expr>& message) {
      Block block;
      for (std::size_t field = 0; field < targets.size(); ++field)
        append(block, context_.values.assign(targets[field], message[field], {instance_}));
      return block;
    };
    Block effect = observe(context_, Statement::Form::send, offer_.channel, offer_.message);
    append(effect, observe(context_, Statement::Form::receive, offer_.channel, offer_.message));
    append(effect, may_alias(targets) ? with_values(offer_.message, deliver) : deliver(offer_.message));
    append(effect, context_.arrive(offer_.sender));
    return context_.step(act, std::move(effect));
  }

  Context& context_;
  const Offer& offer_;
  std::uint32_t instance_;
  const Graph& graph_;
};

void for_each_other(const Context& context, const Offer& offer, const std::function<void(std::uint32_t)>& visit) {
  const auto& instances = context.storage.shape.instances;
  for (std::uint32_t other = 0; other < instances.size(); ++other) {
    if (context.storage.is_used(other) && instances[other].pid != instances[offer.sender.instance].pid) visit(other);
  }
}

Expr is_provided(Context& context, std::uint32_t instance) {
  const auto& provided = context.system.spec->proctypes[context.proctype_of(instance)].provided;
  return provided ? context.values.of(*provided, {instance}) : 1;
}

}  // namespace

Expr is_accepted(Context& context, const Offer& offer) {
  std::vector<Expr> tests;
  for_each_other(context, offer, [&](std::uint32_t other) {
    Receiver(context, offer, other).for_each_location([&](std::uint32_t location, const Expr& accepts) {
      tests.push_back(
          guarded::all_of({equal(context.values.location_of(other), location), is_provided(context, other), accepts}));
    });
  });
  return any_of(tests);
}

Block meet(Context& context, const Offer& offer) {
  Block block;
  for_each_other(context, offer, [&](std::uint32_t other) {
    Receiver receiver(context, offer, other);
    guarded::Switch by_location{context.values.location_of(other), {}};
    receiver.for_each_location([&](std::uint32_t location, const Expr& /*accepts*/) {
      by_location.cases.resize(location + 1);
      by_location.cases[location] =
          either(is_provided(context, other), receiver.steps(context.graph_of(other).locations[location].choice), {});
    });
    if (!by_location.cases.empty())
      block.emplace_back(guarded::Waiting{guarded::Waiting::Role::meet, guarded::block_of(std::move(by_location))});
  });
  return block;
}

}  // namespace hanrei::promela
