#include "bridges/extraction/contracts/contracts.hpp"

#include <fmt/format.h>

#include "bridges/extraction/contracts/bytecode_check.hpp"
#include "bridges/extraction/contracts/faults.hpp"
#include "bridges/extraction/contracts/java_printer.hpp"
#include "bridges/extraction/contracts/usage.hpp"
#include "support/text.hpp"

namespace hanrei::contracts {
namespace {

// Small ones, and both sides of the limits that the code names.
std::vector<std::int64_t> numbers_for(const eventb::Machine& machine) {
  constexpr std::size_t most_numbers = 9;
  std::vector<std::int64_t> numbers{1, 2, 3, 0, -1};
  const auto add_limits = [&](const eventb::Formula& node) {
    const std::int64_t limit = node->op == eventb::Op::number ? parse_integer(node->name).value_or(0) : 0;
    if (limit < 3 || limit >= INT16_MAX * std::int64_t{1024}) return;
    for (const std::int64_t number : {limit, limit + 1}) {
      if (numbers.size() < most_numbers && std::ranges::count(numbers, number) == 0) numbers.push_back(number);
    }
  };
  for (const eventb::Event& event : machine.events) {
    for (const eventb::Labelled& guard : event.guards) for_each_node(guard.formula, add_limits);
    for (const eventb::Action& action : event.actions) {
      if (action.assignment.kind != eventb::Assignment::Kind::becomes_equal)
        for_each_node(action.assignment.values[0], add_limits);
    }
  }
  return numbers;
}

bool has_readable_state(const CodeBase& code, const ExtractedMachine& machine) {
  return std::ranges::any_of(machine.variables, [&](const Variable& variable) {
    return variable.field != nullptr && variable.instances.empty() &&
           (variable.holding != Variable::Holding::stored ||
            listing_of(code, *variable.field, variable.values.at(0).descriptor));
  });
}

// What is true of each stored aggregate alone belongs in that class.
bool is_for_service(const ExtractedMachine& machine, const eventb::Formula& formula) {
  std::set<const Class*> owners;
  for (const Variable& variable : machine.variables) {
    if (!eventb::mentions(formula, variable.name) || variable.holding == Variable::Holding::instances) continue;
    if (variable.holding != Variable::Holding::stored && variable.instances.empty()) return true;
    if (variable.holding != Variable::Holding::stored) owners.insert(variable.owner);
  }
  return owners.size() > 1;
}

// Only the machine has two variables for a list, and needs to be told that its members and its size agree.
bool has_both_sides_of_list(const ExtractedMachine& machine, const eventb::Formula& formula) {
  std::set<const Field*> collections;
  for (const Variable& variable : machine.variables) {
    const bool is_part = variable.holding == Variable::Holding::set || variable.holding == Variable::Holding::size;
    if (is_part && eventb::mentions(formula, variable.name) && !collections.insert(variable.field).second) return true;
  }
  return false;
}

Contract contract_for(const Extraction& extraction, const ExtractedMachine& extracted,
                      eventb::StrengtheningOptions options, eventb::Prover& prover, const Budget& budget,
                      Diagnostics& diagnostics) {
  const CodeBase& code = *extraction.code;
  Diagnostics of_the_model;
  const auto machine = flatten(extraction.project, extracted.name, of_the_model);
  JavaPrinter printer(code, extracted, Dialect::java);
  options.can_say = [&](const eventb::Formula& formula) {
    const auto text =
        extracted.services.empty() || is_for_service(extracted, formula) ? printer.text_of(formula) : std::nullopt;
    return text && !(contains_any(*text, {".isEmpty()", ".size() != 0", ".size() > 0"}) &&
                     has_both_sides_of_list(extracted, formula));
  };
  const eventb::Strengthening found = strengthen(*machine, options, prover, budget);
  Contract contract{.machine = &extracted,
                    .survivors = faults_of(code, extracted, *machine, found.mutants, found.survivors)};
  contract.trial.numbers = numbers_for(*machine);
  for (const eventb::Proposal& proposal : found.proposals) {
    // A check that is left out and an update that is forgotten are the slips that people make.
    std::vector<std::size_t> caught = proposal.caught;
    std::ranges::sort(caught, {}, [&](std::size_t number) {
      const eventb::Mutant& mutant = found.mutants[number];
      const bool is_omission = mutant.is_of_guard ? mutant.is_widest : mutant.rule == "may be skipped";
      return std::tuple(mutant.event.is_initialisation(), !std::ranges::binary_search(proposal.caught_alone, number),
                        !is_omission, number);
    });
    contract.invariants.push_back({proposal.formula, printer.text_of(proposal.formula).value_or(""),
                                   faults_of(code, extracted, *machine, found.mutants, caught)});
  }
  const std::string title = extracted.root->title();
  for (const auto& [invariant, reason] : found.unsupported) {
    diagnostics.push_back({Severity::warning, invariant.place,
                           fmt::format("the methods of {} may not keep {}", title,
                                       printer.text_of(invariant.formula).value_or(to_text(invariant.formula))),
                           "unkept"});
  }
  if (const auto subclasses = subclasses_of(code, *extracted.root); !subclasses.empty() && !found.proposals.empty())
    diagnostics.push_back(
        {Severity::note, machine->place,
         fmt::format("the invariants of {} do not speak of the instances of {}", title, listed(subclasses)),
         "subclasses"});
  if (found.ran_out_of_time)
    diagnostics.push_back({Severity::warning, machine->place,
                           fmt::format("not every candidate was tried for {}; a longer --effort may find more", title),
                           "effort"});
  return contract;
}

void ask_about(std::span<Contract> contracts, const Options& options) {
  eventb::Decision decision = eventb::Decision::keep;
  for (Contract& contract : contracts) {
    for (Invariant& invariant : contract.invariants) {
      if (invariant.standing != Standing::checked) continue;
      if (decision != eventb::Decision::stop) decision = options.accepts(contract, invariant);
      if (decision != eventb::Decision::keep) invariant.standing = Standing::rejected;
    }
  }
}

}  // namespace

std::vector<Contract> find_contracts(const Extraction& extraction, const Options& options, eventb::Prover& prover,
                                     const Budget& budget, Diagnostics& diagnostics) {
  std::vector<const ExtractedMachine*> machines;
  for (const ExtractedMachine& machine : extraction.machines) {
    if (has_readable_state(*extraction.code, machine)) machines.push_back(&machine);
  }
  // The small ones leave their time to the large. Half of a time limit is kept for the bytecode.
  std::ranges::sort(machines, {}, [](const ExtractedMachine* machine) {
    return std::pair(machine->variables.size() * machine->ways.size(), machine->name);
  });
  const Seconds deadline =
      std::min(budget.elapsed() + options.effort, budget.limits().time.value_or(Seconds::max()) / 2);
  std::vector<Contract> contracts;
  for (std::size_t i = 0; i < machines.size(); ++i) {
    const Seconds share =
        std::max(Seconds(1), (deadline - budget.elapsed()) / static_cast<double>(machines.size() - i));
    try {
      contracts.push_back(
          contract_for(extraction, *machines[i], {.most = options.most, .effort = share}, prover, budget, diagnostics));
    } catch (const InputError& error) {
      diagnostics.push_back({Severity::warning, error.faults().front().place,
                             fmt::format("{} is passed over: {}", machines[i]->root->title(), error.what()),
                             "passed-over"});
    }
  }
  std::ranges::sort(contracts, {}, [](const Contract& contract) { return contract.machine->root->name; });
  check_on_bytecode(*extraction.code, options.inputs, contracts, budget, diagnostics);
  if (options.accepts) ask_about(contracts, options);
  return contracts;
}

}  // namespace hanrei::contracts
