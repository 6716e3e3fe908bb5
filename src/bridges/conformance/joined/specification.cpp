#include "bridges/conformance/joined/specification.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "support/text.hpp"

namespace hanrei::conformance {

using tables::Expr;
using tables::Outcome;

// Inputs that are not given get values as they are read, and then the next ones in turn.
class Specification::Evaluation {
 public:
  Evaluation(const Specification& specification, const std::vector<Integer>& state, const Inputs& inputs)
      : specification_(specification), design_(specification.design_), state_(state), given_(inputs) {}

  bool next_guess() {
    while (!guesses_.empty() && guesses_.back().second++ == design_.inputs[guesses_.back().first].local.range.max)
      guesses_.pop_back();
    return !guesses_.empty();
  }

  void add_moves(const Action& action, std::uint32_t number, std::vector<Move>& moves) {
    const tables::Machine& machine = design_.machines[action.process];
    const auto leaf = static_cast<std::size_t>(state_[specification_.offsets_[machine.control]]);
    Move idle = move_without_step(machine, leaf, action.event);
    idle.next = number;
    const std::size_t before = moves.size();
    for (const tables::Option& option : specification_.binding_.system.processes[action.process].options[leaf]) {
      // Where rules contradict each other, the prohibition counts.
      if (option.event != action.event || option.outcome != Outcome::step ||
          (machine.is_rules && idle.form == Move::Form::forbidden))
        continue;
      if (value(option.guard, state_).value_or(0) != 0) moves.push_back(take(option));
    }
    if (moves.size() == before) moves.push_back(std::move(idle));
  }

  Move take(const tables::Option& option) {
    Move move{Move::Form::step, option.source, *option.place};
    std::vector<Integer> next = state_;
    const tables::Effect& effect = option.effect;
    for (std::size_t i = 0; i <= effect.actions.size(); ++i) {
      if (effect.reply && effect.reply->after == i) {
        move.reply = &*effect.reply;
        const auto returned = value(move.reply->value.value, next);
        if (!returned) move.form = Move::Form::out_of_range;
        move.returned = returned.value_or(0);
      }
      if (i == effect.actions.size()) break;
      const auto& assignment = std::get<tables::Assignment>(effect.actions[i]);
      const auto index = value(assignment.index, next);
      const auto stored = value(assignment.value, next);
      if (!index || !stored)
        return {.form = Move::Form::out_of_range,
                .rule = option.source,
                .place = *option.place,
                .variable = assignment.variable};
      next[move.assigned.emplace_back(specification_.offsets_[assignment.variable] + *index)] = *stored;
    }
    move.next = specification_.states_.number_of(std::move(next));
    return move;
  }

  std::optional<Integer> value(const Expr& expression, const std::vector<Integer>& state) {
    return evaluate(expression, [&](const guarded::Node& leaf, Integer element) {
      if (leaf.form == guarded::Form::load) return state[specification_.offsets_[leaf.id] + element];
      if (const auto given = given_.find(leaf.id); given != given_.end()) return given->second;
      const auto guess = std::ranges::find(guesses_, leaf.id, &std::pair<std::uint32_t, Integer>::first);
      return guess != guesses_.end() ? guess->second : guesses_.emplace_back(leaf.id, leaf.range.min).second;
    });
  }

 private:
  Move move_without_step(const tables::Machine& machine, std::size_t leaf, std::size_t event) {
    Move move{.place = machine.events[event].place};
    bool is_blank = true;
    for (const tables::StateId owner : machine.states->lineage(machine.states->leaves()[leaf])) {
      const tables::Cell* cell = machine.cell(owner, event);
      if (cell == nullptr) continue;
      if (is_blank) move.place = cell->place;
      is_blank &= cell->alternatives.empty();
      for (const tables::Alternative& alternative : cell->alternatives) {
        if (alternative.outcome == Outcome::step || alternative.outcome == Outcome::undecided ||
            value(alternative.guard, state_).value_or(0) == 0)
          continue;
        return {alternative.outcome == Outcome::impossible ? Move::Form::forbidden : Move::Form::ignored, &alternative,
                alternative.place};
      }
    }
    if (is_blank && machine.blank == Outcome::ignore) move.form = Move::Form::ignored;
    return move;
  }

  const Specification& specification_;
  const tables::Design& design_;
  const std::vector<Integer>& state_;
  const Inputs& given_;
  std::vector<std::pair<std::uint32_t, Integer>> guesses_;
};

Specification::Specification(const Binding& binding) : binding_(binding), design_(binding.design()) {
  std::vector<Integer> state;
  for (const tables::Variable& variable : design_.variables) {
    offsets_.push_back(state.size());
    state.insert(state.end(), variable.initial.begin(), variable.initial.end());
  }
  const Inputs none;
  for (const tables::Process& process : binding.system.processes) {
    Evaluation start(*this, state, none);
    const auto option = std::ranges::find_if(
        process.start_up, [&](const tables::Option& one) { return start.value(one.guard, state).value_or(0) != 0; });
    for (const tables::Action& action :
         option == process.start_up.end() ? std::vector<tables::Action>{} : option->effect.actions) {
      const auto& assignment = std::get<tables::Assignment>(action);
      const auto index = start.value(assignment.index, state);
      const auto stored = start.value(assignment.value, state);
      if (!index || !stored) throw InputError(*option->place, "this takes a variable out of its range at the start");
      state[offsets_[assignment.variable] + *index] = *stored;
    }
  }
  states_.number_of(std::move(state));
}

std::vector<Move> Specification::moves(std::uint32_t state, const Action& action, const Inputs& inputs) const {
  constexpr std::size_t most_guesses = 4096;
  std::vector<Move> moves;
  Evaluation evaluation(*this, states_[state], inputs);
  for (std::size_t guesses = 0; guesses == 0 || evaluation.next_guess(); ++guesses) {
    if (guesses == most_guesses)
      throw InputError(action.place,
                       fmt::format("the conditions in prose of '{}' have more than the limit of {} combinations",
                                   action.name, with_commas(most_guesses)),
                       "give them a meaning in the Glossary");
    evaluation.add_moves(action, state, moves);
  }
  std::ranges::sort(
      moves, {}, [](const Move& move) { return std::pair(move.form, move.rule == nullptr ? 0 : move.rule->number); });
  return moves;
}

std::uint32_t Specification::overlaid(std::uint32_t state, const Move& move) const {
  std::vector<Integer> values = states_[state];
  for (const std::size_t position : move.assigned) values[position] = states_[move.next][position];
  return states_.number_of(std::move(values));
}

std::optional<Integer> Specification::value_of(const Expr& expression, std::uint32_t state) const {
  const std::vector<Integer>& values = states_[state];
  return evaluate(expression,
                  [&](const guarded::Node& leaf, Integer element) { return values[offsets_[leaf.id] + element]; });
}

std::vector<engine::NamedValue> Specification::describe(std::uint32_t state) const {
  std::vector<engine::NamedValue> values;
  for (const tables::Variable& variable : design_.variables) {
    for (std::size_t i = 0; variable.role != tables::Variable::Role::internal && i < variable.storage.length; ++i)
      values.push_back({tables::element_name(variable.name, variable.dimensions, i),
                        variable.domain->show(read(state, variable.storage.id, i))});
  }
  return values;
}

std::string Specification::when(std::uint32_t state, const Action& action, const Inputs& inputs) const {
  const tables::Machine& machine = design_.machines[action.process];
  std::set<std::uint32_t> read_variables;
  if (!machine.is_rules) read_variables.insert(machine.control);
  for (const auto& [key, cell] : machine.cells) {
    for (std::size_t i = 0; key.second == action.event && i < cell.alternatives.size(); ++i) {
      for_each_part(cell.alternatives[i].guard, [&](const Expr& part) {
        if (part->form == guarded::Form::load) read_variables.insert(part->id);
      });
    }
  }
  std::vector<std::string> parts;
  for (const std::uint32_t number : read_variables) {
    const tables::Variable& variable = design_.variables[number];
    for (std::size_t i = 0; i < variable.storage.length; ++i)
      parts.push_back(fmt::format("{} = {}", tables::element_name(variable.name, variable.dimensions, i),
                                  variable.domain->show(read(state, number, i))));
  }
  for (const auto& [input, value] : inputs)
    parts.push_back(fmt::format("{} = {}", design_.inputs[input].name, design_.inputs[input].domain->show(value)));
  return parts.empty() ? "" : " when " + listed(parts);
}

}  // namespace hanrei::conformance
