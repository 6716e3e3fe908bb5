#include "notations/tables/symmetry/interchange.hpp"

#include <algorithm>
#include <numeric>

namespace hanrei::tables {
namespace {

using guarded::Form;
using guarded::Operator;

// With two instances, renumbering costs more than the half of the states that it saves.
constexpr std::uint32_t least_instances = 3;

bool is_equality(const Expr& expression) {
  return expression->form == Form::binary &&
         (expression->op == Operator::equal || expression->op == Operator::not_equal);
}

bool names_instance(const Interchange& guess, const Expr& expression) {
  switch (expression->form) {
    case Form::local: return guess.holding_inputs.contains(expression->id);
    case Form::load: return guess.holders.contains(expression->id);
    case Form::within: return names_instance(guess, expression->operands[0]);
    case Form::conditional:
      return names_instance(guess, expression->operands[1]) || names_instance(guess, expression->operands[2]);
    default: return false;
  }
}

// Follows `self` through the cells: to what it indexes, is stored in, is compared with and is sent as.
class Guesser {
 public:
  Guesser(const System& system, std::size_t machine) : system_(system), design_(*system.design) {
    guess_.count = design_.machines[machine].count;
    add_machine(machine);
  }

  Interchange guess() && {
    for (std::size_t known = 0; known != facts();) {
      known = facts();
      for (const Machine& machine : design_.machines) {
        for (const auto& [position, cell] : machine.cells) {
          for (const Alternative& alternative : cell.alternatives) {
            learn_from(alternative.guard);
            for (const Action& action : alternative.effect.actions) learn_from(action);
          }
        }
      }
    }
    find_input_arrays();
    return std::move(guess_);
  }

 private:
  [[nodiscard]] std::size_t facts() const {
    return guess_.indexed.size() + guess_.holders.size() + guess_.holding_inputs.size();
  }

  void add_machine(std::size_t number) {
    const Machine& machine = design_.machines[number];
    if (machine.count != guess_.count) return;
    guess_.machines.insert(number);
    guess_.holding_inputs.insert(machine.self);
    guess_.indexed[machine.control] = 1;
    if (!machine.queue) return;
    guess_.indexed[machine.queue->length] = 1;
    guess_.indexed[machine.queue->items] = machine.capacity;
  }

  void take_as_instance(const Expr& expression) {
    if (expression->form == Form::local) guess_.holding_inputs.insert(expression->id);
    if (expression->form == Form::load) guess_.holders.insert(expression->id);
    if (expression->form == Form::within) take_as_instance(expression->operands[0]);
    if (expression->form == Form::conditional) {
      take_as_instance(expression->operands[1]);
      take_as_instance(expression->operands[2]);
    }
  }

  void learn_from_index(std::uint32_t variable, const Expr& index) {
    if (guess_.indexed.contains(variable)) take_as_instance(index);
    if (!names_instance(guess_, index) || design_.variables[variable].dimensions != std::vector{guess_.count}) return;
    guess_.indexed.try_emplace(variable, 1);
    for (std::size_t number = 0; number < design_.machines.size(); ++number) {
      if (design_.machines[number].control == variable) add_machine(number);
    }
  }

  void learn_from(const Expr& whole) {
    for_each_part(whole, [&](const Expr& part) {
      if (part->form == Form::load) learn_from_index(part->id, part->operands[0]);
      if (!is_equality(part)) return;
      for (const std::size_t side : {0, 1}) {
        if (names_instance(guess_, part->operands[side])) take_as_instance(part->operands[1 - side]);
      }
    });
  }

  void learn_from(const Action& action) {
    for_each_expression(action, [&](const Expr& expression) { learn_from(expression); });
    if (const auto* assignment = std::get_if<Assignment>(&action)) {
      learn_from_index(assignment->variable, assignment->index);
      if (names_instance(guess_, assignment->value)) guess_.holders.insert(assignment->variable);
      if (guess_.holders.contains(assignment->variable)) take_as_instance(assignment->value);
      return;
    }
    const Send& send = std::get<Send>(action);
    learn_from_index(design_.machines[send.machine].control, send.instance);
    const std::vector<std::uint32_t>& parameters = design_.machines[send.machine].events[send.event].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i) {
      if (names_instance(guess_, send.arguments[i])) guess_.holding_inputs.insert(parameters[i]);
      if (guess_.holding_inputs.contains(parameters[i])) take_as_instance(send.arguments[i]);
    }
  }

  // The first instance reads the first element, and not the second.
  void find_input_arrays() {
    InputSet read;
    for (const Process& process : system_.processes) {
      if (process.instance > 0 || !guess_.machines.contains(process.machine)) continue;
      for (const std::vector<Option>& options : process.options) {
        for (const Option& option : options) read.merge(inputs_of(option));
      }
    }
    for (const std::uint32_t first : read) {
      if (system_.inputs[first].name.ends_with("[0]") && !read.contains(first + 1) &&
          first + guess_.count <= system_.inputs.size())
        guess_.input_arrays.push_back(first);
    }
  }

  const System& system_;
  const Design& design_;
  Interchange guess_;
};

// Thrown where an instance's number is used as a number, or the other way round.
struct Misuse {};

// Gives equal numbers to expressions and options that are the same, after renumbering the instances, but for the order
// of the operands of "and", "or", "+" and "==".
class Prover {
 public:
  Prover(const System& system, const Interchange& guess, const Budget& budget)
      : system_(system), guess_(guess), budget_(budget), ids_{0, Integer{guess.count} - 1} {}

  // A swap and a rotation make every permutation.
  bool proves(std::span<const Expr> conditions) {
    std::vector<Integer> same(guess_.count);
    std::iota(same.begin(), same.end(), 0);
    std::vector<Integer> swap = same;
    std::vector<Integer> rotation = same;
    std::swap(swap[0], swap[1]);
    std::ranges::rotate(rotation, rotation.begin() + 1);
    try {
      const Key original = everything(conditions, same);
      return everything(conditions, swap) == original && everything(conditions, rotation) == original;
    } catch (const Misuse&) {
      return false;
    }
  }

 private:
  using Key = std::vector<Integer>;

  static void require(bool condition) {
    if (!condition) throw Misuse{};
  }

  Integer number_of(Key key) { return numbers_.try_emplace(std::move(key), numbers_.size()).first->second; }

  Key everything(std::span<const Expr> conditions, const std::vector<Integer>& renumbering) {
    renumbering_ = renumbering;
    Key all(system_.processes.size() + system_.inputs.size());
    for (std::size_t at = 0; at < system_.processes.size(); ++at) {
      const Process& process = system_.processes[at];
      Key leaves;
      for (const std::vector<Option>& options : process.options) leaves.push_back(number_of(options));
      const bool moves = guess_.machines.contains(process.machine);
      all[moves ? at - process.instance + renumbering[process.instance] : at] = number_of(std::move(leaves));
    }
    for (std::uint32_t id = 0; id < system_.inputs.size(); ++id) {
      const Input& input = system_.inputs[id];
      const bool holds = guess_.holding_inputs.contains(id);
      require(!holds || input.local.range.contains(ids_));
      all[system_.processes.size() + renumbered_input(id)] =
          number_of({input.local.range.min, input.local.range.max, holds ? 1 : 0, number_of(input.allowed, false)});
    }
    for (const std::uint32_t holder : guess_.holders) require(system_.variables[holder].storage.range.contains(ids_));
    all.push_back(number_of(system_.settling));
    for (const Expr& condition : conditions) all.push_back(number_of(condition, false));
    return all;
  }

  Integer number_of(const std::vector<Option>& options) {
    Key key;
    for (const Option& option : options) {
      budget_.check();
      require(!option.guard->may_fail || !chooses_instance(option));
      Key own{static_cast<Integer>(option.event), static_cast<Integer>(option.outcome),
              option.source == nullptr ? -1 : static_cast<Integer>(option.source->number),
              number_of(option.guard, false), number_of(option.room, false)};
      for (const Action& action : option.effect.actions) own.push_back(number_of(action));
      key.push_back(number_of(std::move(own)));
    }
    return number_of(std::move(key));
  }

  // Such a choice stops at the first value that will do, so a fault at another is met for some numberings only.
  [[nodiscard]] bool chooses_instance(const Option& option) const {
    InputSet read;
    add_inputs(option.guard, read);
    const InputSet always_tried = inputs_of(option.effect);
    return std::ranges::any_of(read, [&](std::uint32_t input) {
      return guess_.holding_inputs.contains(input) && !always_tried.contains(input);
    });
  }

  Integer number_of(const Action& action) {
    if (const auto* assignment = std::get_if<Assignment>(&action)) {
      return number_of({-1, assignment->variable, index_of(assignment->variable, assignment->index),
                        number_of(assignment->value, guess_.holders.contains(assignment->variable))});
    }
    const Send& send = std::get<Send>(action);
    Key key{-2, static_cast<Integer>(send.machine), static_cast<Integer>(send.event),
            number_of(send.instance, guess_.machines.contains(send.machine))};
    const std::vector<std::uint32_t>& parameters = system_.design->machines[send.machine].events[send.event].parameters;
    for (std::size_t i = 0; i < parameters.size(); ++i)
      key.push_back(number_of(send.arguments[i], guess_.holding_inputs.contains(parameters[i])));
    return number_of(std::move(key));
  }

  Integer index_of(std::uint32_t variable, const Expr& index) {
    const auto indexed = guess_.indexed.find(variable);
    require(indexed == guess_.indexed.end() || indexed->second == 1);
    return number_of(index, indexed != guess_.indexed.end());
  }

  [[nodiscard]] Integer renumbered_input(std::uint32_t id) const {
    for (const std::uint32_t first : guess_.input_arrays) {
      if (id >= first && id - first < guess_.count) return first + renumbering_[id - first];
    }
    return id;
  }

  void add_terms(const Expr& sum, Key& terms) {
    for (const Expr& operand : sum->operands) {
      if (operand->form == Form::binary && operand->op == Operator::add) {
        add_terms(operand, terms);
      } else {
        terms.push_back(number_of(operand, false));
      }
    }
  }

  Key operands_of(const Expr& expression, bool is_instance) {
    const std::vector<Expr>& operands = expression->operands;
    const Form form = expression->form;
    if (form == Form::load) return {index_of(expression->id, operands[0])};
    if (form == Form::conditional)
      return {number_of(operands[0], false), number_of(operands[1], is_instance), number_of(operands[2], is_instance)};
    if (is_equality(expression))
      is_instance = names_instance(guess_, operands[0]) || names_instance(guess_, operands[1]);
    const bool is_sum = form == Form::binary && expression->op == Operator::add;
    Key key;
    if (is_sum && !expression->may_fail) {
      add_terms(expression, key);
    } else {
      for (const Expr& operand : operands) key.push_back(number_of(operand, is_instance));
    }
    if (!expression->may_fail &&
        (is_sum || is_equality(expression) || form == Form::conjunction || form == Form::disjunction))
      std::ranges::sort(key);
    return key;
  }

  Integer number_of(const Expr& expression, bool is_instance) {
    const Form form = expression->form;
    if (const auto value = expression.constant())
      return number_of({-3, is_instance && ids_.contains(*value) ? renumbering_[*value] : *value});
    if (form == Form::within) require(!is_instance || expression->bounds.contains(ids_));
    if (form != Form::within && form != Form::conditional) require(is_instance == names_instance(guess_, expression));
    Key key = operands_of(expression, is_instance);
    const auto table = tables_.try_emplace(expression->table.get(), tables_.size()).first->second;
    key.insert(key.begin(),
               {-4 - static_cast<Integer>(form), static_cast<Integer>(expression->op), table, expression->bounds.min,
                expression->bounds.max, form == Form::local ? renumbered_input(expression->id) : expression->id});
    return number_of(std::move(key));
  }

  const System& system_;
  const Interchange& guess_;
  const Budget& budget_;
  Interval ids_;
  std::vector<Integer> renumbering_;
  std::map<Key, Integer> numbers_;
  std::map<const void*, Integer> tables_;
};

}  // namespace

std::vector<Interchange> interchanges_of(const System& system, std::span<const Expr> conditions, const Budget& budget) {
  std::vector<Interchange> proved;
  std::set<std::size_t> tried;
  for (std::size_t machine = 0; machine < system.design->machines.size(); ++machine) {
    if (system.design->machines[machine].count < least_instances || tried.contains(machine)) continue;
    Interchange guess = Guesser(system, machine).guess();
    tried.insert(guess.machines.begin(), guess.machines.end());
    if (Prover(system, guess, budget).proves(conditions)) proved.push_back(std::move(guess));
  }
  return proved;
}

}  // namespace hanrei::tables
