#include <fmt/format.h>

#include "notations/csp/types/inference.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {

void Inference::unify(Span span, Type needed, Type found) {
  try {
    types_.unify(needed, found);
  } catch (const TypeClash& clash) {
    if (!clash.reason.empty()) program_.sources.fail(span, clash.reason);
    // As one tuple, so that both name their variables alike.
    const std::string both = types_.show(types_.make(Form::tuple, {found, needed}));
    const std::string ours = types_.show(found);
    const std::size_t start = ours.size() + 3;
    const std::string theirs = start < both.size() ? both.substr(start, both.size() - start - 1) : types_.show(needed);
    const bool is_cut_off = program_.sources.text({span.source, span.end, span.end + 1}) == ".";
    program_.sources.fail(
        span, fmt::format("{} has type {}, where {} is needed", quoted_text(program_.sources.text(span)), ours, theirs),
        is_cut_off ? "a dot binds more loosely than a comparison, so write x == (A.1)" : "");
  }
}

void Inference::require(Span span, Type type, std::uint8_t traits) { unify(span, types_.variable(traits), type); }

Type Inference::expect(const Expr& expr, Type needed) {
  unify(expr.span, needed, infer(expr));
  return needed;
}

bool Inference::attempt(const DotConstraint& constraint, Patience patience) {
  try {
    return solve(constraint, patience, types_);
  } catch (const TypeClash& clash) {
    program_.sources.fail(constraint.span,
                          fmt::format("in {}, {}", quoted_text(program_.sources.text(constraint.span)), clash.reason));
  }
}

Type Inference::constrain(DotConstraint constraint) {
  const Type result = constraint.result;
  if (!attempt(constraint, Patience::wait)) waiting_.push_back(std::move(constraint));
  return result;
}

void Inference::add_items(const Expr& expr, bool is_pattern, std::vector<DotConstraint::Item>& items) {
  const bool outer = std::exchange(is_in_pattern_, is_pattern);
  for (const Expr& part : expr.op == Op::dot ? std::span(expr.parts) : std::span(&expr, 1))
    items.push_back({infer(part), is_pattern});
  is_in_pattern_ = outer;
}

Type Inference::infer(const Expr& expr) {
  switch (expr.op) {
    case Op::integer: return integer_;
    case Op::boolean: return boolean_;
    case Op::character: return types_.make(Form::character);
    case Op::local: return slots_[expr.number];
    case Op::binder: return slots_[expr.number] = types_.variable();
    case Op::wildcard: return types_.variable();
    case Op::definition:
    case Op::symbol: return use(expr.number, expr.span);
    case Op::both: return expect(expr[1], infer(expr[0]));
    case Op::apply: return infer_application(expr);
    case Op::tuple: {
      std::vector<Type> parts;
      parts.reserve(expr.parts.size());
      for (const Expr& part : expr.parts) parts.push_back(infer(part));
      return types_.make(Form::tuple, std::move(parts));
    }
    case Op::dot: {
      DotConstraint join{.result = types_.variable(), .span = expr.span};
      add_items(expr, is_in_pattern_, join.items);
      return constrain(std::move(join));
    }
    case Op::let:
      for (const Expr& local : expr[1].parts) open(local.number);
      for (const Expr& local : expr[1].parts) check_definition(local.number);
      return infer(expr[0]);
    case Op::condition:
      expect(expr[0], boolean_);
      return expr[2].op == Op::stop ? expect(expr[1], process_) : expect(expr[2], infer(expr[1]));
    case Op::sequence:
    case Op::set:
    case Op::productions:
    case Op::relation:
    case Op::map: return infer_collection(expr);
    case Op::prefix: check_prefix(expr); return process_;
    case Op::stop: return process_;
    default: break;
  }
  if (!is_process_operator(expr.op)) return infer_operation(expr);
  check_operator(expr);
  return process_;
}

Type Inference::infer_operation(const Expr& expr) {
  const auto all = [&](Type type) {
    for (const Expr& part : expr.parts) expect(part, type);
    return type;
  };
  const auto any_sequence = [&] { return types_.make(Form::sequence, {types_.variable()}); };
  switch (expr.op) {
    case Op::negation:
    case Op::conjunction:
    case Op::disjunction: return all(boolean_);
    case Op::length: all(any_sequence()); return integer_;
    case Op::concatenate: return all(any_sequence());
    case Op::equal:
    case Op::unequal: all(types_.variable(equatable)); return boolean_;
    case Op::less:
    case Op::at_most:
    case Op::greater:
    case Op::at_least: all(types_.variable(ordered)); return boolean_;
    default: return all(integer_);
  }
}

Type Inference::infer_application(const Expr& expr) {
  const Type function = infer(expr[0]);
  const std::size_t given = expr.parts.size() - 1;
  if (types_.form(function) == Form::function && types_.parts(function).size() != given + 1) {
    program_.sources.fail(expr.span,
                          fmt::format("{} takes {}, but is given {}", quoted_text(program_.sources.text(expr[0].span)),
                                      counted(types_.parts(function).size() - 1, "argument"), given));
  }
  std::vector<Type> parts(given + 1);
  for (Type& part : parts) part = types_.variable();
  unify(expr[0].span, types_.make(Form::function, parts), function);
  for (std::size_t i = 0; i < given; ++i) expect(expr[i + 1], parts[i]);
  return parts.back();
}

Type Inference::infer_clause(const Expr& clause) {
  std::vector<std::vector<Type>> groups;
  is_in_pattern_ = true;
  for (const Expr& group : std::span(clause.parts).first(clause.parts.size() - 1)) {
    groups.emplace_back();
    for (const Expr& pattern : group.parts) groups.back().push_back(infer(pattern));
  }
  is_in_pattern_ = false;
  Type type = infer(clause.parts.back());
  for (; !groups.empty(); groups.pop_back()) {
    groups.back().push_back(type);
    type = types_.make(Form::function, std::move(groups.back()));
  }
  return type;
}

void Inference::check_statements(const Expr& statements, Form source) {
  for (const Expr& statement : statements.parts) {
    if (statement.op != Op::generator) {
      expect(statement, boolean_);
      continue;
    }
    const Type member = types_.variable();
    expect(statement[0], types_.make(source, {member}));
    is_in_pattern_ = true;
    expect(statement[1], member);
    is_in_pattern_ = false;
  }
}

Type Inference::infer_collection(const Expr& expr) {
  const Form form = expr.op == Op::sequence ? Form::sequence : Form::set;
  check_statements(expr[0], form);
  const Type member = types_.variable(expr.op != Op::set ? 0 : is_in_pattern_ ? equatable : collectable);
  const Type key = types_.variable(collectable);
  for (const Expr& item : expr[1].parts) {
    if (expr.op == Op::productions) {
      constrain({DotConstraint::Form::extends, {{infer(item)}}, member, item.span});
    } else if (expr.op == Op::relation) {
      constrain({DotConstraint::Form::extends, {{expect(item[1], infer(item[0]))}}, event_, item.span});
    } else if (expr.op == Op::map) {
      expect(item[0], key);
      expect(item[1], member);
    } else {
      expect(item, member);
    }
  }
  return expr.op == Op::map ? types_.make(Form::map, {key, member}) : types_.make(form, {member});
}

void Inference::check_prefix(const Expr& prefix) {
  DotConstraint join{.result = event_, .span = prefix[0].span};
  add_items(prefix[0], false, join.items);
  for (const Expr& field : prefix[1].parts) {
    join.span.end = field.span.end;
    if (field.op == Op::output) {
      add_items(field[0], false, join.items);
      continue;
    }
    const std::size_t first = join.items.size();
    if (field[0].op == Op::nothing) {
      add_items(field[1], true, join.items);
      if (field[1].op != Op::dot && field[1].op != Op::symbol) require(field.span, join.items[first].type, complete);
      continue;
    }
    const Type member = types_.variable(complete);
    expect(field[0], types_.make(Form::set, {member}));
    is_in_pattern_ = true;
    join.items.push_back({expect(field[1], member)});
    is_in_pattern_ = false;
  }
  constrain(std::move(join));
  expect(prefix[2], process_);
}

void Inference::check_operator(const Expr& expr) {
  if (expr.op == Op::rename) {
    infer(expr[0]);
  } else if (expr[0].op != Op::nothing) {
    expect(expr[0], events_);
  }
  check_statements(expr[1], expr.op == Op::sequential || expr.op == Op::linked ? Form::sequence : Form::set);
  for (const Expr& operand : expr[2].parts) expect(operand, process_);
  for (const Expr& own : expr[3].parts) expr.op == Op::linked ? infer(own) : expect(own, events_);
}

}  // namespace hanrei::csp
