#include "bridges/extraction/contracts/faults.hpp"

#include <fmt/format.h>

#include "bridges/extraction/contracts/java_printer.hpp"

namespace hanrei::contracts {
namespace {

std::string loosened_check(JavaPrinter& printer, const eventb::Event& original, const eventb::Mutant& mutant,
                           const Way* way) {
  const auto text_in = [&](const eventb::Event& event) {
    const auto guard = std::ranges::find(event.guards, mutant.label, &eventb::Labelled::label);
    return guard == event.guards.end() ? std::nullopt : printer.text_of(guard->formula, way);
  };
  const auto before = text_in(original);
  if (mutant.is_widest) return before.value_or("the condition") + " is not checked";
  const auto after = text_in(mutant.event);
  if (before && after) return fmt::format("{} is loosened to {}", *before, *after);
  return before.value_or("the condition") + " is loosened";
}

std::string wrong_update(const ExtractedMachine& machine, const eventb::Mutant& mutant) {
  const auto variable = std::ranges::find(machine.variables, mutant.variable, &Variable::name);
  if (variable == machine.variables.end() || variable->field == nullptr) return "a field gets a wrong value";
  std::string name = variable->instances.empty() ? std::string(variable->field->member.name) : variable->field->title();
  if (variable->holding == Variable::Holding::size) name += ".size()";
  if (variable->holding == Variable::Holding::value) {
    for (const Field* field : variable->values.at(0).path) name += fmt::format(".{}", field->member.name);
  }
  if (mutant.rule == "may be skipped") return name + " is not updated";
  if (mutant.rule == "may be one more") return name + " is one too high";
  if (mutant.rule == "may be one less") return name + " is one too low";
  if (variable->holding == Variable::Holding::optional)
    return name + (mutant.rule == "any subset" ? " is cleared" : " gets a wrong value");
  if (mutant.rule == "any subset") return name + " loses members";
  const bool is_scalar = variable->holding == Variable::Holding::value || variable->holding == Variable::Holding::size;
  return name + (is_scalar ? " gets a wrong value" : " gets wrong members");
}

}  // namespace

std::vector<Fault> faults_of(const CodeBase& code, const ExtractedMachine& extracted, const eventb::Machine& machine,
                             std::span<const eventb::Mutant> mutants, std::span<const std::size_t> numbers) {
  JavaPrinter printer(code, extracted, Dialect::java);
  std::vector<Fault> faults;
  for (const std::size_t number : numbers) {
    const eventb::Mutant& mutant = mutants[number];
    const auto found = std::ranges::find(extracted.ways, mutant.event.label, &Way::event);
    const Way* way = found == extracted.ways.end() ? nullptr : &*found;
    // What other code may do to a field is no line of this class.
    if (!mutant.event.is_initialisation() && (way == nullptr || way->method == nullptr)) continue;
    Fault fault{mutant.place,
                way == nullptr                         ? "new " + extracted.root->title()
                : way->method->owner == extracted.root ? std::string(way->method->member.name)
                                                       : way->method->title(),
                mutant.is_of_guard ? loosened_check(printer, machine.events[mutant.event_index], mutant, way)
                                   : wrong_update(extracted, mutant)};
    if (std::ranges::count(faults, fault) == 0) faults.push_back(std::move(fault));
  }
  return faults;
}

}  // namespace hanrei::contracts
