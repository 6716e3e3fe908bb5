#include "notations/tables/semantics/folding.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "notations/tables/design/parser.hpp"

namespace hanrei::tables {
namespace {

void add_slots(std::uint32_t variable, const Expr& index, SlotSet& slots) {
  for (Integer i = index->range.min; i <= index->range.max; ++i)
    slots.insert({variable, static_cast<std::uint32_t>(i)});
}

void add_reads(const Expr& expression, SlotSet& slots) {
  for_each_part(expression, [&](const Expr& part) {
    if (part->form == guarded::Form::load) add_slots(part->id, part->operands[0], slots);
  });
}

bool overlap(const SlotSet& slots, const auto& others) {
  return std::ranges::any_of(others, [&](const Slot& slot) { return slots.contains(slot); });
}

struct Access {
  SlotSet reads;
  SlotSet writes;
  bool sends = false;

  void add(const Option& option) {
    add_reads(option.guard, reads);
    for (const Action& action : option.effect.actions) {
      for_each_expression(action, [&](const Expr& part) { add_reads(part, reads); });
      if (const auto* assignment = std::get_if<Assignment>(&action))
        add_slots(assignment->variable, assignment->index, writes);
      sends |= std::holds_alternative<Send>(action);
    }
  }
};

std::vector<FoldedProcess> find_foldable(const TableModel& plain, const std::vector<Expr>& conditions, FoldScope scope,
                                         const Budget& budget) {
  const System& system = plain.system();
  SlotSet watched;
  add_reads(at_rest(*system.design), watched);
  for (const Expr& condition : conditions) add_reads(condition, watched);
  std::vector<Access> accesses(system.processes.size());
  std::map<Slot, int> writers;
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    budget.check();
    const Process& process = system.processes[i];
    accesses[i].writes.insert({system.machine_of(process).control, process.instance});
    for (const auto& options : process.options) {
      for (const Option& option : options) accesses[i].add(option);
    }
    for (const Slot& slot : accesses[i].writes) ++writers[slot];
  }
  std::vector<std::size_t> candidates;
  SlotSet owned;
  for (std::size_t i = 0; i < accesses.size(); ++i) {
    const Machine& machine = system.machine_of(system.processes[i]);
    Access& access = accesses[i];
    const bool is_alone = std::ranges::all_of(access.writes, [&](const Slot& slot) { return writers[slot] == 1; });
    if (!machine.is_environment || machine.queue || access.sends || !is_alone || overlap(watched, access.writes))
      continue;
    std::erase_if(access.reads, [&](const Slot& slot) { return access.writes.contains(slot); });
    candidates.push_back(i);
    owned.insert(access.writes.begin(), access.writes.end());
  }
  std::vector<FoldedProcess> folded;
  for (const std::size_t i : candidates) {
    if (overlap(owned, accesses[i].reads)) continue;  // what it observes must be in the state
    auto graph = explore_environment(plain, system.processes[i], accesses[i].writes, accesses[i].reads, budget);
    if (graph && (scope == FoldScope::all || graph->classes == 1)) folded.push_back({i, std::move(*graph)});
  }
  return folded;
}

class Folder {
 public:
  Folder(Folding& folding, const Budget& budget) : system_(folding.system), folded_(folding.folded), budget_(budget) {}

  void fold() {
    for (FoldedProcess& environment : folded_) declare(environment);
    for (std::size_t i = folded_.size(); i-- > 0;) {
      system_.processes.erase(system_.processes.begin() + static_cast<std::ptrdiff_t>(folded_[i].process));
    }
    for (Process& process : system_.processes) {
      process.start_up.clear();  // initial states come from the plain system
      for (std::size_t leaf = 0; leaf < process.options.size(); ++leaf) fold_state(process, leaf);
    }
    for (Variable& variable : system_.variables) {
      const auto first = values_.lower_bound({variable.storage.id, 0});
      if (std::distance(first, values_.lower_bound({variable.storage.id + 1, 0})) < variable.storage.length) continue;
      variable.storage.range.max = variable.storage.range.min;
      std::ranges::fill(variable.initial, variable.storage.range.min);
    }
  }

 private:
  void declare(FoldedProcess& environment) {
    const EnvironmentGraph& graph = environment.graph;
    const Process& process = system_.processes[environment.process];
    const Machine& machine = system_.machine_of(process);
    std::vector<std::string> names;
    for (const auto& values : graph.configurations) {
      std::vector<std::string> parts;
      parts.reserve(values.size());
      for (std::size_t i = 0; i < values.size(); ++i)
        parts.push_back(system_.variables[graph.own[i].variable].domain->show(values[i]));
      names.push_back(fmt::format("{}", fmt::join(parts, "/")));
    }
    const DomainRef domain = names_domain(std::move(names));
    const guarded::Local configuration{static_cast<std::uint32_t>(system_.inputs.size()), domain->stored};
    environment.configuration = configuration.id;
    system_.inputs.push_back(
        {machine.instance_name(process.instance), Input::Role::configuration, domain, configuration});
    for (std::size_t i = 0; i < graph.own.size(); ++i) {
      auto column = std::make_shared<std::vector<std::int32_t>>();
      for (const auto& values : graph.configurations) column->push_back(static_cast<std::int32_t>(values[i]));
      const bool is_number = std::ranges::equal(*column, std::views::iota(0, static_cast<int>(column->size())));
      values_.emplace(graph.own[i], is_number ? Expr(configuration) : lookup(column, configuration));
    }
    if (graph.classes == 1) return;

    const guarded::Variable memory{static_cast<std::uint32_t>(system_.variables.size()),
                                   {0, static_cast<Integer>(graph.classes) - 1}};
    environment.memory = memory.id;
    system_.variables.push_back({machine.name, Variable::Role::internal, range_domain(memory.range), {}, memory, {0}});
    const Expr row = (graph.context(system_) * static_cast<Integer>(graph.classes)) + load(memory);
    const Expr entry = (row * std::ssize(graph.configurations)) + configuration;
    system_.inputs.back().allowed = lookup(graph.reaches, entry);
    system_.settling_inputs.insert(configuration.id);
    Option settle{
        .label = engine::Label{system_.labels++}, .guard = lookup(graph.settles_at, entry), .place = &machine.place};
    settle.effect.actions.emplace_back(remember(environment, memory.id));
    system_.settling.push_back(std::move(settle));
  }

  [[nodiscard]] Assignment remember(const FoldedProcess& environment, std::uint32_t memory) const {
    const EnvironmentGraph& graph = environment.graph;
    const Expr entry =
        (graph.context(system_) * std::ssize(graph.configurations)) + system_.inputs[environment.configuration].local;
    return {memory, 0, lookup(graph.class_of, entry)};
  }

  [[nodiscard]] Expr replacement(const Expr& leaf) const {
    if (leaf->form != guarded::Form::load) return leaf;
    const auto first = values_.lower_bound({leaf->id, 0});
    if (first == values_.end() || first->first.variable != leaf->id) return leaf;
    return pick(leaf->operands[0], [&](Integer element) {
      const auto value = values_.find({leaf->id, static_cast<std::uint32_t>(element)});
      return value == values_.end() ? load(system_.variables[leaf->id].storage, element) : value->second;
    });
  }

  void fold_state(Process& process, std::size_t leaf) {
    for (Option& option : process.options[leaf]) {
      budget_.check();
      option = rewritten(std::move(option), [&](const Expr& part) {
        return within_limits(replacement(part), system_.machine_of(process).place);
      });
    }
    if (system_.settling.empty()) return;
    const InputSet deferral = inputs_of_deferral(system_, process, leaf);
    for (Option& option : process.options[leaf]) {
      InputSet inputs = inputs_of(option);
      if (system_.is_queued(process, option)) inputs.insert(deferral.begin(), deferral.end());
      Access access;
      access.add(option);
      for (const FoldedProcess& environment : folded_) {
        if (environment.memory &&
            (inputs.contains(environment.configuration) || overlap(access.writes, environment.graph.observed))) {
          option.effect.actions.emplace_back(remember(environment, *environment.memory));
        }
      }
    }
  }

  System& system_;
  std::vector<FoldedProcess>& folded_;
  const Budget& budget_;
  std::map<Slot, Expr> values_;  // of the folded slots, in terms of the chosen configuration
};

}  // namespace

std::optional<Folding> fold(const TableModel& plain, const std::vector<Expr>& conditions, FoldScope scope,
                            const Budget& budget) {
  if (std::ranges::none_of(plain.system().design->machines, &Machine::is_environment)) return std::nullopt;
  std::vector<FoldedProcess> folded = find_foldable(plain, conditions, scope, budget);
  if (folded.empty()) return std::nullopt;
  Folding folding{plain.system(), std::move(folded)};
  Folder(folding, budget).fold();
  return folding;
}

}  // namespace hanrei::tables
