#include "notations/promela/semantics/values.hpp"

#include <ranges>

namespace hanrei::promela {
namespace {

using Form = Term::Form;
using guarded::Operator;

Expr failing(FaultId fault) { return guarded::within(1, {0, 0}, fault); }

std::uint32_t innermost_length(const Variable& variable) { return std::max(variable.path.back().length, 1U); }

}  // namespace

Expr Values::of(const Term& term, Viewpoint view) {
  const auto operand = [&](std::size_t number) { return of(term.operands[number], view); };
  switch (term.form) {
    case Form::constant: return term.value;
    case Form::variable: return variable(term, operand(0), view.instance);
    case Form::index: return within(operand(0), {0, term.value - 1}, term.fault);
    case Form::binary: return arithmetic(term, view);
    case Form::negation: return negation(operand(0));
    case Form::conjunction:
    case Form::disjunction: {
      std::vector<Expr> parts;
      parts.reserve(term.operands.size());
      for (const Term& part : term.operands) parts.push_back(of(part, view));
      return term.form == Form::conjunction ? all_of(parts) : any_of(parts);
    }
    case Form::implication: return guarded::any_of({negation(operand(0)), operand(1)});
    case Form::equivalence: return equal(negation(operand(0)), negation(operand(1)));
    case Form::conditional: return conditional(operand(0), operand(1), operand(2));
    case Form::timeout: return view.is_timeout ? 1 : 0;
    case Form::own_pid: return storage_.shape.instances[view.instance.value_or(0)].pid;
    case Form::process_count:
    case Form::run: return load(storage_.process_count);
    case Form::last_pid: return load(storage_.last_pid);
    case Form::at_rest:
    case Form::accepting:
    case Form::no_progress: return about_labels(term.form);
    default: return term.form <= Form::random_poll ? about_channel(term, view) : about_process(term, view);
  }
}

Expr Values::arithmetic(const Term& term, Viewpoint view) {
  const Expr left = of(term.operands[0], view);
  Expr right = of(term.operands[1], view);
  // C leaves longer shifts undefined, and this is what the processors that SPIN runs on do.
  if (term.op == Operator::shift_left || term.op == Operator::shift_right) right = cut_to({0, 31}, right);
  if (is_division(term.op) && right->range.contains(0)) {
    right = right->range.min == 0 ? within(right, {1, int_range.max}, term.fault)
                                  : conditional(right, right, failing(term.fault));
  }
  return cut_to(int_range, binary(term.op, left, right));
}

Expr Values::initial_value(std::uint32_t variable, std::uint32_t element, Viewpoint view) {
  const Variable& declared = system_.spec->variables[variable];
  if (declared.channel) return storage_.queues_of(variable, view.instance).first_id + element;
  if (declared.initial.empty()) return 0;
  const std::size_t number = std::min<std::size_t>(element % innermost_length(declared), declared.initial.size() - 1);
  return cut_to(declared.type.range, of(declared.initial[number], view));
}

Expr Values::variable(const Term& term, const Expr& index, std::optional<std::uint32_t> instance) {
  if (const guarded::Variable* stored = storage_.variable_for(term.subject, instance)) return load(*stored, index);
  const Variable& declared = system_.spec->variables[term.subject];
  if (declared.channel) return index + storage_.queues_of(term.subject, instance).first_id;
  guarded::LookupTable& table = constants_[term.subject];
  if (!table) {
    std::vector<std::int32_t> values;
    values.reserve(declared.length);
    for (std::uint32_t element = 0; element < declared.length; ++element)
      values.push_back(static_cast<std::int32_t>(initial_value(term.subject, element, {})->range.min));
    table = std::make_shared<const std::vector<std::int32_t>>(std::move(values));
  }
  return lookup(table, index);
}

Block Values::assign(const Term& target, const Expr& value, Viewpoint view) {
  if (target.form == Form::variable) {
    return guarded::block_of(guarded::Assign{*storage_.variable_for(target.subject, view.instance),
                                             of(target.operands[0], view),
                                             cut_to(system_.spec->variables[target.subject].type.range, value)});
  }
  return value->may_fail ? guarded::block_of(guarded::Let{temporary(3, value->range), value, {}}) : Block{};
}

Pattern Values::pattern_of(std::span<const Term> terms, Viewpoint view) {
  Pattern pattern;
  for (const Term& term : terms)
    pattern.push_back(term.form == Form::match ? std::optional(of(term.operands[0], view)) : std::nullopt);
  return pattern;
}

Expr Values::looked_up(std::vector<std::int32_t> table, const Expr& index) {
  guarded::LookupTable& shared = tables_[table];
  if (!shared) shared = std::make_shared<const std::vector<std::int32_t>>(std::move(table));
  return lookup(shared, index);
}

std::vector<Queue> Values::queues_for(const Expr& id, Viewpoint view,
                                      const std::function<bool(const ChannelType&)>& wanted) {
  std::vector<Queue> found;
  for (const Queues& queues : storage_.queues) {
    const Interval ids{queues.first_id, queues.end_id() - 1};
    if (ids.max < id->range.min || ids.min > id->range.max || !wanted(*queues.type)) continue;
    if (queues.owner && !storage_.is_used(*queues.owner)) continue;
    Queue queue{&queues, equal(id, ids.min), 0};
    if (ids.size() > 1) {
      std::vector<std::int32_t> numbers(most_channels + 1);
      for (Integer member = ids.min; member <= ids.max; ++member)
        numbers[member] = static_cast<std::int32_t>(member - ids.min);
      queue.is_meant = guarded::all_of({less(ids.min - 1, id), less(id, ids.max + 1)});
      queue.number = ids.contains(id->range) ? id - ids.min : looked_up(std::move(numbers), id);
    }
    // A channel is removed with the process that declared it.
    if (queues.owner && queues.owner != view.instance &&
        system_.graphs[storage_.shape.instances[*queues.owner].proctype].end)
      queue.is_meant =
          guarded::all_of({queue.is_meant, binary(Operator::not_equal, location_of(*queues.owner), Graph::absent)});
    found.push_back(std::move(queue));
  }
  return found;
}

Expr Values::ask(const std::vector<Queue>& queues, FaultId fault, const std::function<Expr(const Queue&)>& answer) {
  Expr result = failing(fault);
  for (const Queue& queue : queues | std::views::reverse) result = conditional(queue.is_meant, answer(queue), result);
  return result;
}

Expr Values::about_channel(const Term& term, Viewpoint view) {
  const Pattern pattern = pattern_of(std::span(term.operands).subspan(1), view);
  const auto queues = queues_for(of(term.operands[0], view), view, [&](const ChannelType& type) {
    return term.form < Form::poll || (type.capacity > 0 && type.fields.size() >= pattern.size());
  });
  return ask(queues, term.fault, [&](const Queue& queue) {
    switch (term.form) {
      case Form::length: return queue.length();
      case Form::is_empty: return equal(queue.length(), 0);
      case Form::is_not_empty: return less(0, queue.length());
      case Form::is_full: return negation(queue.has_room());
      case Form::is_not_full: return queue.has_room();
      default: return queue.offers(pattern, term.form == Form::random_poll);
    }
  });
}

void Values::for_each_with_pid(const Expr& pid, const std::function<void(std::uint32_t, const Expr&)>& visit) const {
  for (std::uint32_t instance = 0; instance < storage_.processes.size(); ++instance) {
    const Expr has_pid = equal(pid, storage_.shape.instances[instance].pid);
    if (!storage_.is_used(instance) || has_pid.is(0)) continue;
    visit(instance, guarded::all_of({has_pid, binary(Operator::not_equal, location_of(instance), Graph::absent)}));
  }
}

Expr Values::of_instance(const Term& term, std::uint32_t instance, Viewpoint view) {
  const Graph& graph = system_.graphs[storage_.shape.instances[instance].proctype];
  switch (term.form) {
    case Form::enabled: return instance == view.instance ? 0 : enabled_({instance, view.is_timeout});
    case Form::priority: return load(storage_.processes[instance].priority);
    case Form::remote_variable: return variable(term.operands[0], of(term.operands[0].operands[0], view), instance);
    case Form::location_number: {
      std::vector<std::int32_t> numbers;
      numbers.reserve(graph.locations.size());
      for (const Location& location : graph.locations) numbers.push_back(static_cast<std::int32_t>(location.number));
      return looked_up(std::move(numbers), location_of(instance));
    }
    default: break;
  }
  std::vector<Expr> tests;
  for (auto [label, end] = graph.labels.equal_range(term.text); label != end; ++label)
    tests.push_back(equal(location_of(instance), label->second));
  return any_of(tests);
}

// A process that does not exist gives zero. Without a pid, the oldest of the proctype is meant.
Expr Values::about_process(const Term& term, Viewpoint view) {
  const bool is_remote = term.form == Form::remote_label || term.form == Form::remote_variable;
  const bool has_pid = term.operands.size() > (term.form == Form::remote_variable ? 1 : 0);
  std::multimap<std::uint32_t, std::pair<std::uint32_t, Expr>, std::greater<>> by_pid;
  const auto add = [&](std::uint32_t instance, const Expr& is_it) {
    const auto [pid, proctype] = storage_.shape.instances[instance];
    if (!is_remote || proctype == term.subject) by_pid.emplace(pid, std::pair(instance, is_it));
  };
  if (has_pid) for_each_with_pid(of(term.operands.back(), view), add);
  for (std::uint32_t instance = 0; !has_pid && instance < storage_.processes.size(); ++instance) {
    if (storage_.is_used(instance)) add(instance, binary(Operator::not_equal, location_of(instance), Graph::absent));
  }
  Expr result = 0;
  for (const auto& [pid, candidate] : by_pid)
    result = conditional(candidate.second, of_instance(term, candidate.first, view), result);
  return result;
}

Expr Values::about_labels(Form form) {
  std::vector<Expr> tests;
  for (std::uint32_t instance = 0; instance < storage_.processes.size(); ++instance) {
    std::vector<std::int32_t> is_end;
    for (const Location& location : system_.graphs[storage_.shape.instances[instance].proctype].locations) {
      if (form != Form::at_rest && (form == Form::accepting ? location.labels.is_accept : location.labels.is_progress))
        tests.push_back(equal(location_of(instance), std::ssize(is_end)));
      is_end.push_back(location.labels.is_end ? 1 : 0);
    }
    if (form == Form::at_rest) tests.push_back(looked_up(std::move(is_end), location_of(instance)));
  }
  return form == Form::at_rest ? all_of(tests) : form == Form::accepting ? any_of(tests) : negation(any_of(tests));
}

}  // namespace hanrei::promela
