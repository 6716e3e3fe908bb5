#include "notations/tables/design/machines.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/declarations.hpp"
#include "notations/tables/design/parser.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

constexpr Integer longest_queue = 255;
constexpr Integer most_instances = 1024;
constexpr std::uint64_t most_messages = 65'536;

std::uint32_t read_count(const Text& text, Integer most, std::string_view what, const Scope& scope) {
  const Integer value = Parser(scope, text).constant();
  if (value < 1 || value > most)
    throw InputError(text.place, fmt::format("{} must be 1 to {}, not {}", what, most, value));
  return static_cast<std::uint32_t>(value);
}

Machine::WhenFull read_when_full(const Text& text) {
  const std::string key = key_of(text.text);
  if (is_nothing(text.text) || is_one_of(key, {"wait", "block", "待つ", "待機", "待ち"}))
    return Machine::WhenFull::wait;
  if (is_one_of(key, {"error", "エラー", "異常"})) return Machine::WhenFull::error;
  if (is_one_of(key, {"drop", "discard", "捨てる", "破棄"})) return Machine::WhenFull::drop;
  throw InputError(text.place, "'when full' cannot be " + quoted_text(text.text),
                   did_you_mean(text.text, {{"wait", "error", "drop"}}));
}

bool read_is_environment(const Text& text) {
  const std::string key = key_of(text.text);
  if (is_one_of(key, {"environment", "env", "環境", "外部環境"})) return true;
  if (is_nothing(text.text) || is_one_of(key, {"system", "システム", "検査対象", "対象"})) return false;
  throw InputError(text.place, "a role cannot be " + quoted_text(text.text),
                   did_you_mean(text.text, {{"environment", "system"}}));
}

void apply_settings(const Record& record, Machine& machine, const Scope& scope) {
  if (const Text queue = record["queue"]; !is_nothing(queue.text))
    machine.capacity = read_count(queue, longest_queue, "a queue's length", scope);
  machine.when_full = read_when_full(record["when full"]);
  machine.is_environment = read_is_environment(record["role"]);
  if (const Text initial = record["initial"]; !is_nothing(initial.text)) {
    machine.initial =
        machine.states->default_leaf(machine.states->require({single_line(initial.text), initial.place}, machine.name));
  }
  if (const Text finals = record["final"]; !is_nothing(finals.text)) {
    for (const std::string& name : list_items(finals.text))
      machine.final_states.push_back(machine.states->require({name, finals.place}, machine.name));
  }
  if (const Text count = record["count"]; !is_nothing(count.text)) {
    machine.count = read_count(count, most_instances, "a count", scope);
    machine.has_instances = true;
  }
}

void add_control(Machine& machine, Design& design, Symbols& symbols) {
  std::vector<std::string> names;
  for (const StateId leaf : machine.states->leaves()) names.push_back(machine.states->display_name(leaf));
  for (const std::string& name : machine.states->all_names()) symbols.add_value_name(name);
  const auto start = static_cast<Integer>((*machine.states)[machine.initial].first_leaf);
  machine.control =
      design.add_variable({machine.name,
                           Variable::Role::control,
                           names_domain(std::move(names), machine.states),
                           machine.has_instances ? std::vector{machine.count} : std::vector<std::uint32_t>{},
                           {},
                           std::vector<Integer>(machine.count, start)},
                          machine.place);
  machine.self = design.add_input("self", Input::Role::self, range_domain({0, Integer{machine.count} - 1}));
}

}  // namespace

Event read_event(const Text& label, Design& design, Symbols& symbols) {
  const std::size_t open = label.text.find('(');
  if (!label.text.ends_with(')') || label.text.find(':', open) == std::string::npos) return {label.text, label.place};
  Event event{std::string(trim(label.text.substr(0, open))), label.place};
  std::vector<std::pair<std::string, std::string>> parameters;
  for (const std::string& item :
       list_items(replace_all(label.text.substr(open + 1, label.text.size() - open - 2), ";", ","))) {
    const std::size_t colon = item.find(':');
    if (colon == std::string::npos && parameters.empty())
      throw InputError(label.place, "a parameter needs a name and values", "write it as 'coin(value: 10, 100)'");
    if (colon == std::string::npos) {
      parameters.back().second += ", " + item;
    } else {
      parameters.emplace_back(trim(item.substr(0, colon)), trim(item.substr(colon + 1)));
    }
  }
  const Scope scope{design, symbols, nullptr, &event};
  for (const auto& [name, values] : parameters) {
    const Type type = read_type({values, label.place}, scope);
    if (!type.dimensions.empty()) throw InputError(label.place, "a parameter cannot be an array");
    if (symbols.find(name) != nullptr || scope.parameter(name) != nullptr) {
      throw InputError(label.place, "the parameter " + quoted_text(name) + " has the name of something else",
                       "rename one of them");
    }
    event.parameters.push_back(design.add_input(name, Input::Role::parameter, type.domain));
  }
  return event;
}

void declare_machines(const Document& document, Design& design, Symbols& symbols) {
  std::vector<std::string> names;
  for (const MachineTable& table : document.machines) {
    symbols.declare({table.name, table.place}, Symbols::MachineName{design.machines.size()});
    names.push_back(table.name);
    Machine& machine =
        design.machines.emplace_back(Machine{table.name, table.place, std::make_shared<StateTree>(table.states)});
    machine.blank = table.marks.meaning("");
    machine.lists_transitions = table.lists_transitions;
    machine.initial = table.states.default_leaf(table.start ? table.start->target : std::nullopt);
    if (const auto end = table.states.find(MachineTable::final_state)) machine.final_states.push_back(*end);
  }
  // Settings are read before any machine has a state that an expression could name.
  const Design nothing;
  Symbols constants = symbols.constants();
  ErrorCollector errors;
  std::vector<bool> is_set(names.size());
  for (const Record& record : document[Reserved::machines]) {
    errors.attempt([&] {
      const Text name = record.required("machine");
      const auto number =
          static_cast<std::size_t>(std::ranges::find(names, table_name(single_line(name.text))) - names.begin());
      if (number == names.size())
        throw InputError(name.place, "no state table is called " + quoted_text(name.text),
                         did_you_mean(name.text, names));
      if (is_set[number]) throw InputError(name.place, quoted_text(name.text) + " is listed twice");
      is_set[number] = true;
      apply_settings(record, design.machines[number], {nothing, constants});
    });
  }
  errors.throw_if_any();
  for (Machine& machine : design.machines) add_control(machine, design, symbols);
  for (std::size_t i = 0; i < names.size(); ++i) {
    for (const Text& label : document.machines[i].events) {
      errors.attempt([&] { design.machines[i].events.push_back(read_event(label, design, symbols)); });
    }
  }
  errors.throw_if_any();
}

void add_queues(Design& design) {
  for (Machine& machine : design.machines) {
    std::uint64_t messages = 0;
    for (Event& event : machine.events) {
      if (event.role != Event::Role::queued) continue;
      std::uint64_t variants = 1;
      for (const std::uint32_t parameter : event.parameters)
        variants = std::min(most_messages + 1, variants * design.inputs[parameter].local.range.size());
      event.messages = {static_cast<Integer>(messages), static_cast<Integer>(messages + variants) - 1};
      messages += variants;
      if (messages > most_messages) {
        throw InputError(event.place,
                         fmt::format("{} can be sent more than the limit of {} different messages", machine.name,
                                     with_commas(most_messages)),
                         "give the parameters fewer values");
      }
    }
    if (messages == 0) continue;
    const auto add = [&](Integer most, std::size_t elements) {
      return design.add_variable(
          {machine.name, Variable::Role::internal, range_domain({0, most}), {}, {}, std::vector<Integer>(elements)},
          machine.place);
    };
    machine.queue = {add(machine.capacity, machine.count),
                     add(static_cast<Integer>(messages) - 1, std::size_t{machine.count} * machine.capacity)};
  }
}

}  // namespace hanrei::tables
