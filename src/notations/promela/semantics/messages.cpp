#include "notations/promela/semantics/messages.hpp"

#include <ranges>

#include "notations/promela/semantics/rendezvous.hpp"
#include "notations/promela/semantics/trace_assertion.hpp"

namespace hanrei::promela {
namespace {

class Communication {
 public:
  Communication(Context& context, Act act, bool is_timeout)
      : context_(context),
        act_(act),
        view_{act.instance, is_timeout},
        statement_(*context.transition_of(act).statement),
        sends_(statement_.form == Statement::Form::send),
        fields_(std::span(statement_.terms).subspan(1)),
        id_(context.values.of(statement_.terms[0], view_)),
        queues_(context.values.queues_for(
            id_, view_, [&](const ChannelType& type) { return type.capacity > 0 || !statement_.keeps_message; })) {
    if (!sends_) pattern_ = context.values.pattern_of(fields_, view_);
    for (const Term& field : sends_ ? fields_ : std::span<const Term>{})
      values_.push_back(context.values.of(field, view_));
  }

  Expr enabled() {
    std::vector<Expr> tests{Values::ask(queues_, statement_.fault, [&](const Queue& queue) {
      return queue.queues->is_rendezvous() ? Expr(sends_ && !fits(queue) ? 1 : 0) : guard(queue);
    })};
    for (const auto& [is_meant, offer] : offers())
      tests.push_back(guarded::all_of({is_meant, in_d_step() ? 1 : is_accepted(context_, offer)}));
    return any_of(tests);
  }

  Block steps() {
    Block block = id_->may_fail ? context_.values.assign({}, id_, view_) : Block{};
    append(block, fail(statement_.fault));
    std::vector<Expr> is_rendezvous;
    is_rendezvous.reserve(queues_.size());
    for (const Queue& queue : queues_)
      is_rendezvous.push_back(queue.queues->is_rendezvous() && !(sends_ && fits(queue)) ? queue.is_meant : 0);
    block = either(any_of(is_rendezvous), sends_ ? fail(statement_.misfit) : Block{}, std::move(block));
    for (const auto& [is_meant, offer] : offers()) {
      block = either(is_meant, in_d_step() ? fail(id_of(StepFault::rendezvous_in_d_step)) : meet(context_, offer),
                     std::move(block));
    }
    for (const Queue& queue : queues_ | std::views::reverse) {
      if (!queue.queues->is_rendezvous()) block = either(queue.is_meant, buffered(queue), std::move(block));
    }
    return context_.labelled({act_}, std::move(block));
  }

 private:
  // As in SPIN, the wrong number of fields is a fault only once the statement can be executed.
  [[nodiscard]] bool fits(const Queue& queue) const { return queue.queues->type->fields.size() == fields_.size(); }
  [[nodiscard]] bool in_d_step() const { return context_.transition_of(act_).is_in_d_step; }

  [[nodiscard]] std::vector<Expr> message_for(const ChannelType& type) const {
    std::vector<Expr> message;
    message.reserve(values_.size());
    for (std::size_t i = 0; i < values_.size(); ++i) message.push_back(cut_to(type.fields[i].range, values_[i]));
    return message;
  }

  // One for all the rendezvous channels that cut the message alike.
  [[nodiscard]] std::vector<std::pair<Expr, Offer>> offers() const {
    std::vector<std::pair<Expr, Offer>> offers;
    std::vector<std::vector<Scalar>> types;
    for (const Queue& queue : queues_) {
      if (!sends_ || !queue.queues->is_rendezvous() || !fits(queue)) continue;
      const ChannelType& type = *queue.queues->type;
      const auto number = static_cast<std::size_t>(std::ranges::find(types, type.fields) - types.begin());
      if (number == types.size()) {
        types.push_back(type.fields);
        offers.emplace_back(0, Offer{act_, id_, message_for(type)});
      }
      offers[number].first = guarded::any_of({offers[number].first, queue.is_meant});
    }
    return offers;
  }

  [[nodiscard]] Expr guard(const Queue& queue) const {
    Pattern pattern = pattern_;
    pattern.resize(queue.queues->type->fields.size());
    return sends_ ? queue.has_room() : queue.offers(pattern, statement_.is_out_of_order);
  }

  Block buffered(const Queue& queue) {
    if (!fits(queue)) return either(guard(queue), fail(statement_.misfit), {});
    Block effect;
    if (sends_) {
      const std::vector<Expr> message = message_for(*queue.queues->type);
      effect = observe(context_, Statement::Form::send, id_, message);
      append(effect, queue.put(message, statement_.is_out_of_order));
    } else {
      effect = queue.take(pattern_, statement_.is_out_of_order, !statement_.keeps_message,
                          [&](const Queue& same, const Expr& position) { return receive(same, position); });
    }
    Block block = either(guard(queue), context_.step(act_, std::move(effect)), {});
    const auto looks_inside = [](const Term& term) {
      return term.has(Term::Form::length) || term.has(Term::Form::poll) || term.has(Term::Form::random_poll);
    };
    if (statement_.is_out_of_order || statement_.keeps_message || std::ranges::any_of(statement_.terms, looks_inside))
      return block;
    return queue.waiting(sends_ ? guarded::Waiting::Role::put : guarded::Waiting::Role::take, std::move(block));
  }

  Block receive(const Queue& queue, const Expr& position) {
    std::vector<Expr> message;
    message.reserve(fields_.size());
    for (std::size_t field = 0; field < fields_.size(); ++field) message.push_back(queue.item(field, position));
    Block block = statement_.keeps_message ? Block{} : observe(context_, Statement::Form::receive, id_, message);
    for (std::size_t field = 0; field < fields_.size(); ++field)
      append(block, context_.values.assign(fields_[field], message[field], view_));
    return block;
  }

  Context& context_;
  Act act_;
  Viewpoint view_;
  const Statement& statement_;
  bool sends_;
  std::span<const Term> fields_;
  Expr id_;
  std::vector<Queue> queues_;
  Pattern pattern_;
  std::vector<Expr> values_;
};

}  // namespace

Expr can_communicate(Context& context, Act act, bool is_timeout) {
  return Communication(context, act, is_timeout).enabled();
}

Block communicate(Context& context, Act act, bool is_timeout) {
  return Communication(context, act, is_timeout).steps();
}

}  // namespace hanrei::promela
