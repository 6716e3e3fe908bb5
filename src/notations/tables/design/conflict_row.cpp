#include "notations/tables/design/conflict_row.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/design/fault.hpp"
#include "notations/tables/design/phrases.hpp"
#include "notations/tables/layout/document.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/suggestion.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using Pattern = ConflictRow::Pattern;

Integer fixed_value(const Expr& value, const Text& item) {
  if (const auto known = value.constant()) return *known;
  throw InputError(item.place, quoted_text(item.text) + " has an index or argument that is out of range, or varies",
                   "write a constant, or leave it out to mean any");
}

std::optional<Integer> named_instance(const std::string& receiver, const Machine& machine, const Text& item,
                                      const Scope& scope) {
  if (trim(receiver) == machine.name) return std::nullopt;
  return fixed_value(Parser(scope, {receiver, item.place}).instance_of(machine), item);
}

Pattern read_event_pattern(const Text& item, const Scope& scope) {
  const Address address = read_address(item, scope.design);
  const Machine& machine = scope.design.machines[address.machine];
  const auto& parameters = machine.events[address.event].parameters;
  if (!address.arguments.empty() && address.arguments.size() != parameters.size()) {
    throw InputError(item.place,
                     fmt::format("{} needs {}", quoted_text(item.text), counted(parameters.size(), "argument")),
                     "give all, or none to mean any");
  }
  Pattern pattern{item.text, address.machine, named_instance(address.receiver, machine, item, scope), address.event};
  for (std::size_t i = 0; i < address.arguments.size(); ++i) {
    const Expr stored =
        Parser(scope, {address.arguments[i], item.place})
            .stored(*scope.design.inputs[parameters[i]].domain, Fault{Fault::Form::argument, parameters[i]}.id());
    pattern.arguments.push_back(fixed_value(stored, item));
  }
  return pattern;
}

Pattern read_controller(const Text& item, const Scope& scope) {
  const auto& machines = scope.design.machines;
  const std::string name(trim(item.text.substr(0, item.text.ends_with(']') ? item.text.find('[') : item.text.size())));
  if (const auto found = std::ranges::find(machines, name, &Machine::name); found != machines.end()) {
    return {item.text, static_cast<std::size_t>(found - machines.begin()),
            named_instance(item.text, *found, item, scope)};
  }
  if (!contains(item.text, "."))
    throw InputError(item.place, "unknown machine " + quoted_text(name), did_you_mean(name, scope.symbols.names()));
  Pattern pattern = read_event_pattern(item, scope);
  if (!pattern.arguments.empty())
    throw InputError(item.place, "the trigger " + quoted_text(item.text) + " has arguments", "name only the event");
  return pattern;
}

}  // namespace

void add_conflict_row(const Record& record, const Scope& scope, Properties& properties) {
  ConflictRow row{.goal = properties.goals.size()};
  const Text controllers = record.required("controllers");
  for (const std::string& item : list_items(controllers.text)) {
    std::string_view name = item;
    const bool is_negated = remove_prefix(name, {"not ", "!"});
    (is_negated ? row.untriggered : row.triggered)
        .push_back(read_controller({std::string(name), controllers.place}, scope));
  }
  if (row.triggered.empty())
    throw InputError(controllers.place, "no controller is triggered in this row", "name those that compete");
  std::vector<std::string> parts;
  for (const auto& [column, patterns] : {std::pair{"expect", &row.expected}, {"never", &row.forbidden}}) {
    const Text events = record[column];
    if (is_nothing(events.text)) continue;
    for (const std::string& item : list_items(events.text))
      patterns->push_back(read_event_pattern({item, events.place}, scope));
    parts.push_back(fmt::format("{} {}", column, single_line(events.text)));
  }
  const std::string name = single_line(record["name"].text);
  properties.goals.push_back({.form = engine::Goal::Form::compound,
                              .name = name.empty() ? "conflict " + single_line(controllers.text) : name,
                              .statement = listed(parts),
                              .place = controllers.place,
                              .kind = engine::Kind::refinement});
  properties.conflicts.push_back(std::move(row));
}

}  // namespace hanrei::tables
