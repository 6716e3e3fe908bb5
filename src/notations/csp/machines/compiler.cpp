#include "notations/csp/machines/compiler.hpp"

#include <fmt/format.h>

#include "notations/csp/evaluation/large_stack.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

constexpr std::size_t longest_name = 40;

// Thrown where an operator would have far more rules than its operands.
struct TooManyRules {};

bool uses_priorities(const Program& program) {
  const auto is_priority = [&](DefinitionId used) {
    const Definition& defined = program.definitions[used];
    return is_in_prelude(defined.span) && contains_any(defined.name, {"prioritise", "Urgent"});
  };
  return std::ranges::any_of(program.claims, [](const Claim& claim) { return claim.below_tau.has_value(); }) ||
         std::ranges::any_of(program.definitions, [&](const Definition& defined) {
           return !is_in_prelude(defined.span) && std::ranges::any_of(defined.uses, is_priority);
         });
}

std::vector<Network::Rule> rules_of_one(std::uint32_t component, const Table& table) {
  std::vector<Network::Rule> rules;
  for (std::uint32_t action = 0; action < table.action_count(); ++action) {
    const Event event = table.event_of(action);
    if (event < first_control_event || event >= engine::hidden_bit) rules.push_back({event, {{component, action}}});
  }
  return rules;
}

void restart_from(std::uint32_t first, std::size_t end, Network::Rule& rule) {
  for (std::uint32_t component = first; component < end; ++component) rule.restarts.push_back(component);
}

// Arguments stay only where they tell components apart, and where they do not, a number does.
void shorten_names(std::vector<Network::Component>& components) {
  const auto stem = [](const std::string& name) { return name.substr(0, name.find('(', 1)); };
  std::map<std::string, int> stems;
  std::map<std::string, std::pair<int, int>> counts;
  for (const Network::Component& component : components) {
    ++stems[stem(component.name)];
    ++counts[component.name].first;
  }
  for (Network::Component& component : components) {
    auto& [all, seen] = counts[component.name];
    if (stems[stem(component.name)] == all && component.name.ends_with(')') && !component.name.starts_with('('))
      component.name = stem(component.name);
    if (all > 1) component.name += fmt::format("#{}", ++seen);
  }
}

}  // namespace

Compiler::Compiler(const Program& program, bool reduces, const Budget& budget)
    : evaluator(program, budget),
      events(evaluator),
      operational(evaluator, events, [this](Value applied) { return tabulated(applied); }),
      narrator(evaluator, events, operational),
      budget_(budget),
      reduces_(reduces),
      has_priorities_(uses_priorities(program)) {}

Network Compiler::network(Value term, Span origin) {
  origin_ = origin;
  evaluator.stand_at(origin);
  Network made;
  made.rules = rules_for(operational.state_of(term), {made, {}, origin});
  shorten_names(made.components);
  made.finish();
  return made;
}

std::shared_ptr<const engine::Process> Compiler::process(Value term, Span origin) {
  const Value state = operational.state_of(term);
  if (const auto known = processes_.find(state); known != processes_.end()) return known->second;
  const auto model = std::make_shared<const NetworkModel>(network(term, origin), narrator);
  engine::Process made{model, {}, model->network().rules_that_may_recur(budget_)};
  for (const Network::Rule& rule : model->network().rules) made.events.push_back(rule.event);
  return processes_[state] = std::make_shared<const engine::Process>(std::move(made));
}

void Compiler::enlarge(engine::FaultId outgrowth) {
  Leaf& leaf = *growing_[subject_of_outgrowth(outgrowth)];
  last_enlarged_ = &leaf;
  leaf.tables = {};
  leaf.has_grown = true;
  processes_.clear();
  if (!leaf.tabulator->extend()) throw suspect().value_or(engine::Unanswerable{});
}

std::optional<engine::Unanswerable> Compiler::suspect() const {
  if (last_enlarged_ == nullptr || last_enlarged_->tabulator->is_whole()) return std::nullopt;
  const Tabulator& tabulator = *last_enlarged_->tabulator;
  return engine::Unanswerable{
      evaluator.program.sources.place(last_enlarged_->span),
      fmt::format("the process {} may have infinitely many states: there is no end in sight after {}", tabulator.name(),
                  with_commas(tabulator.size()))};
}

Compiler::Rules Compiler::rules_for(Value state, Setting setting) {
  budget_.check();
  if (is_stack_spent()) evaluator.fail("this process is nested too deeply");
  const auto call = operational.call_of(state);
  if (call) {
    setting.name = narrator.name_of_call(*call, longest_name);
    const Span defined = evaluator.program.definitions[evaluator.store.items(*call)[0].number()].span;
    if (!is_in_prelude(defined)) setting.span = defined;
  }
  const Term form = evaluator.form_of(state);
  if (form == Term::applied && is_idle(state)) return rules_for(evaluator.store.items(state)[1], setting);
  if (is_parallel(form) || is_relabelling(form)) {
    if (auto rules = combined_rules(state, setting)) return std::move(*rules);
  }
  if (setting.name.empty() && form == Term::broken)
    setting.name = single_line(evaluator.program.sources.text(setting.span).substr(0, 4 * longest_name));
  if (setting.name.empty() && call)
    setting.name = single_line(evaluator.program.sources.text(setting.span).substr(0, longest_name));
  if (setting.name.empty() || (!call && form == Term::applied)) setting.name = evaluator.show(state, longest_name);
  Leaf& leaf = leaf_for(state, setting);
  if (leaf.tabulator && (leaf.has_grown || !leaf.tabulator->is_whole()) && !is_wide(state)) {
    if (auto rules = phased_rules(state, setting)) return std::move(*rules);
  }
  const Network::Component& added = setting.network.components.emplace_back(
      Network::Component{table_of(leaf, setting.is_in_parallel), setting.name, setting.span});
  return rules_of_one(setting.network.components.size() - 1, *added.table);
}

// Nothing if there would be too many; the operator is then a part of one table.
std::optional<Compiler::Rules> Compiler::combined_rules(Value state, Setting setting) {
  constexpr std::size_t most_new_rules = std::size_t{1} << 18U;
  const Term form = evaluator.form_of(state);
  const Values items = evaluator.store.items(state);
  const std::size_t components_before = setting.network.components.size();
  setting.is_in_parallel |= is_parallel(form);
  Rules of_operands;
  std::vector<Offer> offers;
  std::unordered_map<Value, std::size_t> copies;
  for (const Value operand : items.subspan(1)) copies[operand] += form == Term::parallel && reduces_ ? 1 : 0;
  std::unordered_set<Value> merged;
  std::uint32_t operands = 0;
  for (const Value operand : items.subspan(1)) {
    if (merged.contains(operand)) continue;
    std::optional<Rules> own = rules_for_copies(items[0], operand, std::exchange(copies[operand], 0), setting);
    if (own) merged.insert(operand);
    for (Network::Rule& rule : own ? std::move(*own) : rules_for(operand, setting)) {
      offers.push_back({rule.event, operands, static_cast<std::uint32_t>(of_operands.size())});
      of_operands.push_back(std::move(rule));
    }
    ++operands;
  }
  Rules rules;
  evaluator.stand_at(setting.span);
  try {
    events.combine(form, items[0], operands, offers, [&](Event event, std::span<const Offer> taken) {
      if (rules.size() > most_new_rules + (2 * of_operands.size())) throw TooManyRules{};
      Network::Rule& rule = rules.emplace_back(Network::Rule{event});
      for (const Offer& offer : taken) {
        std::ranges::copy(of_operands[offer.index].parts, std::back_inserter(rule.parts));
        std::ranges::copy(of_operands[offer.index].restarts, std::back_inserter(rule.restarts));
      }
    });
  } catch (const TooManyRules&) {
    setting.network.components.resize(components_before);
    return std::nullopt;
  }
  return rules;
}

// Copies of one process become one component, which knows only how many of them are in each state.
std::optional<Compiler::Rules> Compiler::rules_for_copies(Value parameter, Value state, std::size_t count,
                                                          const Setting& setting) {
  constexpr std::size_t fewest = 3;
  if (count < fewest || is_wide(state)) return std::nullopt;
  std::vector<Value> items(count + 1, state);
  items[0] = parameter;
  const std::string name =
      fmt::format("{} × {}", count, evaluator.show(operational.call_of(state).value_or(state), longest_name));
  Leaf& leaf = leaf_for(evaluator.term(Term::parallel, items), {setting.network, name, setting.span});
  if (!leaf.tabulator->is_whole() && !leaf.has_grown) leaf.tabulator->extend();
  leaf.has_grown = true;
  if (!leaf.tabulator->is_whole()) return std::nullopt;
  setting.network.components.push_back({table_of(leaf, true), name, setting.span});
  return rules_of_one(setting.network.components.size() - 1, *setting.network.components.back().table);
}

bool Compiler::is_wide(Value state) const {
  while (is_relabelling(evaluator.form_of(state))) state = evaluator.store.items(state)[1];
  return is_parallel(evaluator.form_of(state));
}

// For a process that starts a large parallel, and perhaps goes on after it. One table keeps track of which is running;
// the components of each wait in their first states meanwhile.
std::optional<Compiler::Rules> Compiler::phased_rules(Value state, const Setting& setting) {
  constexpr std::size_t most_phases = 16;
  constexpr int deepest = 2;
  if (setting.phases_around == deepest) return std::nullopt;
  std::vector<Value> phases;
  Tabulator control(state, setting.name, operational, narrator, budget_, [&](Value at, std::vector<Move>& moves) {
    const bool goes_on = evaluator.form_of(at) == Term::sequential;
    const Values items = evaluator.store.items(at);
    if (!is_wide(goes_on ? items[1] : at)) return false;
    const Event running = first_control_event + (2 * phases.size());
    phases.push_back(at);
    if (phases.size() <= most_phases)
      moves = {{running, at}, {running + 1, goes_on ? operational.state_of(items[2]) : evaluator.term(Term::finished)}};
    return true;
  });
  control.extend();
  if (!control.is_whole() || phases.empty() || phases.size() > most_phases) return std::nullopt;

  std::vector<Network::Component>& components = setting.network.components;
  const std::uint32_t own = components.size();
  const std::shared_ptr<const Table> table = finished_table(control.draft({}), setting.is_in_parallel, true);
  components.push_back({table, setting.name, setting.span});
  std::map<Event, std::uint32_t> actions;
  for (std::uint32_t action = 0; action < table->action_count(); ++action) actions[table->event_of(action)] = action;
  Rules rules = rules_of_one(own, *table);
  for (Event running = first_control_event; const Value phase : phases) {
    const bool goes_on = evaluator.form_of(phase) == Term::sequential;
    const std::uint32_t first = components.size();
    const Setting inner{setting.network, setting.name, setting.span, true, setting.phases_around + 1};
    for (Network::Rule& rule : rules_for(goes_on ? evaluator.store.items(phase)[1] : phase, inner)) {
      const bool ends = rule.event == engine::tick;
      rule.parts.push_back({own, actions.at(running + static_cast<Event>(ends))});
      if (ends) restart_from(first, components.size(), rule);
      if (ends && goes_on) rule.event = engine::tau;
      rules.push_back(std::move(rule));
    }
    // A fault in a first state would show before its phase has begun.
    const auto fails_at_once = [](const Network::Component& part) {
      return !part.table->faults().empty() && part.table->faults()[0];
    };
    if (std::any_of(components.begin() + first, components.end(), fails_at_once)) {
      components.resize(own);
      return std::nullopt;
    }
    running += 2;
  }
  return rules;
}

Compiler::Leaf& Compiler::leaf_for(Value state, const Setting& setting) {
  if (const auto known = leaves_.find(state); known != leaves_.end()) return known->second;
  Leaf leaf{.span = setting.span};
  if (evaluator.form_of(state) == Term::applied) leaf.compressed = tabulated(state);
  if (!leaf.compressed) {
    leaf.tabulator = std::make_unique<Tabulator>(state, setting.name, operational, narrator, budget_);
    leaf.tabulator->extend();
  }
  // A recursion through a compression may have made it meanwhile.
  leaf.number = growing_.size();
  const auto [entry, is_new] = leaves_.try_emplace(state, std::move(leaf));
  if (is_new) growing_.push_back(&entry->second);
  return entry->second;
}

std::shared_ptr<const Table> Compiler::table_of(Leaf& leaf, bool is_in_parallel) {
  std::shared_ptr<const Table>& table = leaf.tables[is_in_parallel ? 1 : 0];
  if (table) return table;
  if (leaf.compressed) return table = finished_table({*leaf.compressed}, is_in_parallel, false);
  // By itself, a large table is searched faster than it is minimised.
  return table = finished_table(leaf.tabulator->draft(engine::outgrowth(leaf.number)), is_in_parallel,
                                !leaf.has_grown || (is_in_parallel && !keeps_states_));
}

std::shared_ptr<const Table> Compiler::finished_table(Table::Draft draft, bool is_in_parallel, bool may_minimise) {
  if (is_in_parallel) draft.make_termination_a_decision(evaluator.term(Term::skip));
  if (reduces_ && may_minimise) draft.minimise(budget_);
  return std::make_shared<const Table>(std::move(draft));
}

}  // namespace hanrei::csp
