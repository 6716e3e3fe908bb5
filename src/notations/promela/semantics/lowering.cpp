#include "notations/promela/semantics/lowering.hpp"

#include <fmt/format.h>

#include <ranges>

#include "notations/promela/semantics/lifetime.hpp"
#include "notations/promela/semantics/messages.hpp"
#include "support/text.hpp"

namespace hanrei::promela {
namespace {

// Of all processes, with every rendezvous and every condition of a priority spelled out.
constexpr std::uint64_t most_code = 20'000'000;
constexpr std::size_t most_labels = 1'000'000;

bool communicates(const Transition& transition) {
  return transition.is(Statement::Form::send) || transition.is(Statement::Form::receive);
}

}  // namespace

Lowering::Lowering(const System& system, const Storage& storage, Labels& labels, const Budget& budget)
    : context_{system, storage, labels, Values(system, storage, [this](Viewpoint view) { return can_move(view); })},
      spec_(*system.spec),
      budget_(budget) {}

guarded::Program Lowering::program() {
  const Storage& storage = context_.storage;
  guarded::Program program{.variables = storage.variables, .marks = context_.system.first_marks.back()};
  for (const guarded::Variable& variable : storage.variables)
    program.start.insert(program.start.end(), variable.length, blank_value(variable));
  for (std::uint32_t instance = 0; instance < storage.processes.size(); ++instance) {
    const Storage::Process& stored = storage.processes[instance];
    guarded::Process& process = program.processes.emplace_back(guarded::Process{stored.control});
    for (std::uint32_t variable = stored.first_variable; variable < stored.end_variable; ++variable)
      process.variables.push_back(variable);
    process.locations.emplace_back();
    if (!storage.is_used(instance)) continue;
    for (const Location& from : std::span(context_.graph_of(instance).locations).subspan(Graph::start))
      process.locations.push_back(location(instance, from));
  }
  program.start_up.push_back(start_up(context_));
  for (const Term& predicate : context_.system.predicates) program.predicates.push_back(value_of(predicate, {}));
  for (std::uint32_t number = 0; number < spec_.variables.size(); ++number) {
    const guarded::Variable* stored = spec_.variables[number].is_hidden ? storage.variable_for(number, {}) : nullptr;
    if (stored != nullptr) program.scratch.push_back(stored->id);
  }
  return program;
}

Expr Lowering::within_limits(Expr expression, Position at) {
  size_ += expression->size;
  if (size_ > most_code || context_.labels.size() > most_labels) {
    spec_.sources.fail({.at = at},
                       fmt::format("with all its processes, the model is past the limit of {} kinds of step, or {} "
                                   "parts of conditions",
                                   with_commas(most_labels), with_commas(most_code)),
                       "start fewer processes");
  }
  return expression;
}

guarded::Location Lowering::location(std::uint32_t instance, const Location& from) {
  budget_.check();
  guarded::Location result{.steps = steps_at(from, {instance}), .may_be_held = from.may_be_held};
  const auto& provided = spec_.proctypes[context_.proctype_of(instance)].provided;
  bool has_timeout = provided && provided->has(Term::Form::timeout);
  bool has_sure_step = false;
  for_each_transition(from.choice, [&](std::uint32_t number) {
    const Transition& transition = context_.transition_of({instance, number});
    has_sure_step |= !communicates(transition) && enabled({instance, number}, false).is(1);
    if (transition.statement == nullptr) return;
    for (const Term& term : transition.statement->terms) has_timeout |= term.has(Term::Form::timeout);
  });
  if (has_timeout && !from.is_in_d_step) result.last_resort = steps_at(from, {instance, true});
  result.never_blocks = from.is_in_d_step || (has_sure_step && may_move({instance}).is(1));
  return result;
}

Block Lowering::steps_at(const Location& from, Viewpoint view) {
  const std::uint32_t instance = view.instance.value_or(0);
  std::vector<std::uint32_t> all;
  for_each_transition(from.choice, [&](std::uint32_t number) { all.push_back(number); });
  Block block;
  if (spec_.proctypes[context_.proctype_of(instance)].must_be_deterministic && from.choice.form == Choice::Form::any) {
    Expr count = 0;
    for (const Choice& part : from.choice.parts) count = count + enabled(part, view);
    block = either(less(1, count), report(id_of(StepFault::not_deterministic)), {});
  }
  append(block, steps(from.choice, view, from.is_in_d_step ? fail(id_of(StepFault::blocked_in_d_step)) : Block{}));
  if (!from.is_in_d_step) block = either(within_limits(may_move(view), from.at), std::move(block), {});
  const auto is_labelled = [](const guarded::Statement& part) {
    return std::holds_alternative<guarded::Labelled>(part);
  };
  return std::ranges::all_of(block, is_labelled) ? block
                                                 : context_.labelled({{instance, all.front()}}, std::move(block));
}

// `otherwise` is run if none of them is enabled.
Block Lowering::steps(const Choice& choice, Viewpoint view, Block otherwise) {
  const Act act{view.instance.value_or(0), choice.transition};
  if (choice.form == Choice::Form::single && !communicates(context_.transition_of(act)))
    return action(act, view, std::move(otherwise));
  if (choice.form == Choice::Form::first) {
    for (const Choice& part : choice.parts | std::views::reverse) otherwise = steps(part, view, std::move(otherwise));
    return otherwise;
  }
  Block block = choice.form == Choice::Form::single ? communicate(context_, act, view.is_timeout) : Block{};
  for (const Choice& part : choice.parts) append(block, steps(part, view, {}));
  return otherwise.empty() ? block : either(enabled(choice, view), std::move(block), std::move(otherwise));
}

Block Lowering::action(Act act, Viewpoint view, Block otherwise) {
  const Transition& transition = context_.transition_of(act);
  const Statement* statement = transition.statement;
  Block body = statement != nullptr                 ? effect(*statement, view)
               : transition.target == Graph::absent ? remove_process(context_, act.instance)
                                                    : Block{};
  const Term* run =
      statement != nullptr && !statement->terms.empty() ? statement->terms.back().find(Term::Form::run) : nullptr;
  body = run != nullptr ? run_process(context_, act, *run, body) : context_.step(act, std::move(body));
  return context_.labelled({act}, either(within_limits(enabled(act, view.is_timeout), transition.start.at),
                                         std::move(body), std::move(otherwise)));
}

Block Lowering::effect(const Statement& statement, Viewpoint view) {
  Values& values = context_.values;
  const std::vector<Term>& terms = statement.terms;
  Block block;
  if (statement.form == Statement::Form::assignment) return values.assign(terms[0], values.of(terms[1], view), view);
  if (statement.form == Statement::Form::assertion)
    return either(values.of(terms[0], view), {}, report(statement.fault));
  if (statement.form == Statement::Form::print) {
    for (const Term& term : terms) append(block, values.assign({}, values.of(term, view), view));
  } else if (statement.form == Statement::Form::set_priority) {
    const Expr priority = cut_to(byte_range, values.of(terms[1], view));
    values.for_each_with_pid(values.of(terms[0], view), [&](std::uint32_t instance, const Expr& is_it) {
      block =
          either(is_it, guarded::block_of(guarded::Assign{context_.storage.processes[instance].priority, 0, priority}),
                 std::move(block));
    });
  }
  return block;
}

Expr Lowering::enabled(const Choice& choice, Viewpoint view) {
  std::vector<Expr> tests;
  for_each_transition(choice, [&](std::uint32_t number) {
    tests.push_back(enabled({view.instance.value_or(0), number}, view.is_timeout));
  });
  return any_of(tests);
}

Expr Lowering::enabled(Act act, bool is_timeout) {
  const Transition& transition = context_.transition_of(act);
  if (communicates(transition)) return within_limits(can_communicate(context_, act, is_timeout), transition.start.at);
  if (transition.is(Statement::Form::condition)) {
    const Term& condition = transition.statement->terms[0];
    return condition.form == Term::Form::run ? 1 : guarded::all_of({value_of(condition, {act.instance, is_timeout})});
  }
  return transition.target == Graph::absent ? can_be_removed(context_, act.instance) : 1;
}

Expr Lowering::can_move(Viewpoint view) {
  const std::uint32_t instance = view.instance.value_or(0);
  const Proctype& proctype = spec_.proctypes[context_.proctype_of(instance)];
  const auto [entry, is_new] = can_move_.try_emplace({instance, view.is_timeout});
  if (const auto& known = entry->second) return *known;
  if (!is_new)
    spec_.sources.fail(proctype.start, "whether this process is enabled depends on itself",
                       "use enabled() only one way");
  const Graph& graph = context_.graph_of(instance);
  const Expr here = context_.values.location_of(instance);
  std::vector<std::int32_t> is_sure(graph.locations.size());
  std::vector<Expr> tests;
  for (std::uint32_t number = Graph::start; number < graph.locations.size(); ++number) {
    const Expr test = enabled(graph.locations[number].choice, view);
    is_sure[number] = test.is(1) ? 1 : 0;
    if (!test.constant()) tests.push_back(guarded::all_of({equal(here, number), test}));
  }
  tests.insert(tests.begin(), context_.values.looked_up(std::move(is_sure), here));
  const Expr result = guarded::all_of({any_of(tests), proctype.provided ? value_of(*proctype.provided, view) : 1});
  entry->second = result;
  return within_limits(result, proctype.start.at);
}

Expr Lowering::may_move(Viewpoint view) {
  const std::uint32_t instance = view.instance.value_or(0);
  if (const auto known = may_move_.find({instance, view.is_timeout}); known != may_move_.end()) return known->second;
  const Storage& storage = context_.storage;
  const auto& provided = spec_.proctypes[context_.proctype_of(instance)].provided;
  std::vector<Expr> tests{provided ? value_of(*provided, view) : 1};
  for (std::uint32_t other = 0; spec_.has_priorities && other < storage.processes.size(); ++other) {
    const Expr outranks = less(load(storage.processes[instance].priority), load(storage.processes[other].priority));
    if (other != instance && storage.is_used(other) && !outranks.is(0))
      tests.push_back(negation(guarded::all_of({outranks, can_move({other, view.is_timeout})})));
  }
  return may_move_[{instance, view.is_timeout}] = all_of(tests);
}

}  // namespace hanrei::promela
