#include "notations/csp/processes/prefix.hpp"

#include <algorithm>

namespace hanrei::csp {
namespace {

// Fills the fields from left to right. Those with $ are filled first, by an internal choice.
class FieldFiller {
 public:
  FieldFiller(Value term, Evaluator& evaluator, Events& events, std::vector<Move>& moves)
      : term_(term),
        evaluator_(evaluator),
        events_(events),
        moves_(moves),
        prefix_(*evaluator.program.expressions[evaluator.store.items(term)[0].number()]),
        fields_(prefix_[1].parts) {}

  void run() {
    const Values items = evaluator_.store.items(term_).subspan(1);
    const std::size_t choices = std::ranges::count(fields_, Op::choose, &Expr::op);
    evaluator_.stand_at(prefix_.span);
    if (evaluator_.form_of(term_) == Term::chosen) {
      frame_.assign(items.begin() + 1, items.end());
      append(items[0]);
      fill(choices);
    } else {
      frame_ = frame_for(prefix_, items);
      append_written(prefix_[0]);
      end_ = choices > 0 ? choices : end_;
      is_choosing_ = choices > 0;
      const std::size_t before = moves_.size();
      fill(0);
      if (is_choosing_ && moves_.size() == before) evaluator_.fail("$ has nothing to choose from");
    }
    if (is_timed() && !is_choosing_)
      moves_.push_back({events_.number_of(evaluator_.evaluate(prefix_[3], frame_)), term_});
  }

 private:
  [[nodiscard]] bool is_timed() const { return prefix_.parts.size() > 3; }

  void append(Value value) {
    value = evaluator_.canonical(value);
    std::ranges::copy(evaluator_.store.atoms(value), std::back_inserter(atoms_));
  }

  void append_written(const Expr& expr) {
    for (const Expr& part : expr.op == Op::dot ? std::span(expr.parts) : std::span(&expr, 1))
      append(evaluator_.evaluate(part, frame_));
  }

  void fill(std::size_t number) {
    if (number == end_) {
      is_choosing_ ? choose() : offer();
      return;
    }
    const Expr& field = fields_[number];
    const std::size_t known = atoms_.size();
    if (field.op == Op::output) {
      append_written(field[0]);
      fill(number + 1);
    } else if (field[0].op == Op::nothing) {
      receive(number, field[1].op == Op::dot ? std::span(field[1].parts) : std::span(&field[1], 1));
    } else {
      const Value set = evaluator_.evaluate(field[0], frame_);
      evaluator_.stand_at(field.span);
      for (const Value member : evaluator_.sets.members(set)) {
        if (!evaluator_.match(field[1], member, frame_)) continue;
        append(member);
        fill(number + 1);
        atoms_.resize(known);
      }
    }
    atoms_.resize(known);
  }

  // Each pattern takes one field, and the very last one all that are left.
  void receive(std::size_t number, std::span<const Expr> patterns) {
    if (patterns.empty()) {
      fill(number + 1);
      return;
    }
    const std::size_t known = atoms_.size();
    evaluator_.stand_at(fields_[number].span);
    if (patterns[0].op == Op::symbol || patterns[0].op == Op::integer) {
      append(evaluator_.evaluate(patterns[0], frame_));
      receive(number, patterns.subspan(1));
    } else if (patterns.size() == 1 && number + 1 == fields_.size()) {
      evaluator_.sets.complete(atoms_, [&] {
        if (atoms_.size() == known) evaluator_.fail("the event has no field left for this");
        if (evaluator_.match(patterns[0], evaluator_.joined(Values(atoms_).subspan(known)), frame_)) fill(number + 1);
      });
    } else {
      for (const Value field : evaluator_.sets.next_fields(atoms_)) {
        if (!evaluator_.match(patterns[0], field, frame_)) continue;
        append(field);
        receive(number, patterns.subspan(1));
        atoms_.resize(known);
      }
    }
    atoms_.resize(known);
  }

  void choose() {
    std::vector<Value> items{values::integer(prefix_.id), evaluator_.joined(atoms_)};
    items.resize(2 + frame_.size());
    // Sets that were worked out on the way may have left their variables behind.
    const std::uint32_t in_scope = end_ < fields_.size() ? fields_[end_].depth : prefix_[2].depth;
    std::copy_n(frame_.begin(), std::min<std::size_t>(in_scope, frame_.size()), items.begin() + 2);
    moves_.push_back({engine::tau, evaluator_.term(Term::chosen, items)});
  }

  void offer() {
    if (moves_.size() % 1024 == 1023) evaluator_.budget.check();
    evaluator_.stand_at(prefix_.span);
    const Value event = evaluator_.joined(atoms_);
    const Event number = events_.number_of(event);
    Value next = evaluator_.process(prefix_[2], frame_);
    if (is_timed() && prefix_[4].op != Op::nothing) {
      const Value time = evaluator_.apply(evaluator_.evaluate(prefix_[4], frame_), {&event, 1});
      next = evaluator_.apply(evaluator_.value_of(evaluator_.program.after_time),
                              std::vector{evaluator_.evaluate(prefix_[3], frame_), time, next});
    }
    moves_.push_back({number, next});
  }

  Value term_;
  Evaluator& evaluator_;
  Events& events_;
  std::vector<Move>& moves_;
  const Expr& prefix_;
  std::span<const Expr> fields_;
  std::size_t end_ = fields_.size();
  bool is_choosing_ = false;
  std::vector<Value> frame_;
  std::vector<Value> atoms_;
};

}  // namespace

void add_prefix_moves(Value prefix, Evaluator& evaluator, Events& events, std::vector<Move>& moves) {
  FieldFiller(prefix, evaluator, events, moves).run();
}

}  // namespace hanrei::csp
