#include "notations/csp/machines/narrator.hpp"

#include <fmt/format.h>

#include "notations/csp/evaluation/large_stack.hpp"
#include "support/text.hpp"

namespace hanrei::csp {
namespace {

bool is_control(Event event) { return event >= first_control_event && event < engine::hidden_bit; }

}  // namespace

std::string Narrator::name_of_call(Value call, std::size_t longest, bool is_of_state) const {
  const Values items = evaluator_.store.items(call);
  const std::string& name = evaluator_.program.definitions[items[0].number()].name;
  if (is_one_of(name, {"Hidden::Trace", "Hidden::Then"}))
    return is_of_state ? evaluator_.show(items[1], longest) : "trace";
  if (!is_one_of(name, {"Hidden::BelowTau", "Hidden::Following", "Hidden::Urgent"}))
    return evaluator_.show(call, longest);
  const auto inner =
      operational_.call_of(operational_.state_of(evaluator_.force(name == "Hidden::Urgent" ? items.back() : items[1])));
  return inner ? name_of_call(*inner, longest, is_of_state) : "";
}

std::string Narrator::name_of_state(const Table& table, std::uint32_t state) const {
  constexpr std::size_t longest_state_name = 48;
  constexpr std::size_t most_events = 3;
  const Value term = table.term_of(state);
  const auto call = operational_.call_of(term);
  if (std::string name = call ? name_of_call(*call, longest_state_name, true) : ""; !name.empty()) return name;
  if (!table.faults().empty() && table.faults()[state]) return "...";
  std::vector<std::string> offers;
  std::size_t count = 0;
  for (const engine::Arc arc : table.from(state)) {
    const Event event = table.event_of(arc.event);
    if (is_control(event)) return "in parallel";
    std::string name = count < 4 * most_events ? events_.name_of(event) : "";
    if (name.empty() || std::ranges::count(offers, name) == 0) offers.push_back(std::move(name));
    ++count;
  }
  if (offers.empty()) return term.is(own::process) && evaluator_.form_of(term) == Term::finished ? "finished" : "STOP";
  return offers == std::vector{events_.name_of(engine::tick)} ? "SKIP" : "{" + listed(offers, most_events) + "}";
}

std::uint32_t Narrator::diagram_of(const Network::Component& component) {
  constexpr std::size_t most_arrows_unasked = 200;
  const auto [entry, is_new] =
      numbers_.try_emplace({component.name, component.table->term_of(0).word()}, diagrams_.size());
  if (!is_new) return entry->second;
  diagrams_.push_back({component.name});
  sketches_.emplace_back();
  state_in(entry->second, *component.table, 0);
  if (component.table->arc_count() <= most_arrows_unasked) draw(component);
  return entry->second;
}

void Narrator::draw(const Network::Component& component) {
  const std::uint32_t diagram = diagram_of(component);
  on_large_stack([&] {
    for (std::uint32_t state = 0; state < component.table->size(); ++state) {
      for (const engine::Arc arc : component.table->from(state)) {
        if (!is_control(component.table->event_of(arc.event)) || arc.target != state)
          arrow_in(diagram, component, state, arc);
      }
    }
  });
}

std::uint32_t Narrator::state_in(std::uint32_t diagram, const Table& table, std::uint32_t state) {
  std::vector<std::string>& names = diagrams_[diagram].states;
  const auto [entry, is_new] = sketches_[diagram].states.try_emplace(table.term_of(state), names.size());
  if (is_new) names.push_back(name_of_state(table, state));
  return entry->second;
}

std::uint32_t Narrator::arrow_in(std::uint32_t diagram, const Network::Component& component, std::uint32_t state,
                                 engine::Arc arc) {
  const Table& table = *component.table;
  const Event event = is_control(table.event_of(arc.event)) ? engine::tau : table.event_of(arc.event);
  const std::uint32_t source = state_in(diagram, table, state);
  const std::uint32_t target = state_in(diagram, table, arc.target);
  std::vector<engine::Diagram::Arrow>& arrows = diagrams_[diagram].arrows;
  const auto [entry, is_new] = sketches_[diagram].arrows.try_emplace({source, event, target}, arrows.size());
  if (!is_new) return entry->second;
  std::optional<Span> span;
  const Value term = table.term_of(state);
  if (term.is(own::process) && event != engine::tau) {
    const auto look = [&] { span = operational_.source_of(term, event); };
    constexpr std::size_t most_looked_into = 2000;  // that is slow, and past this the component's own line will do
    if (evaluator_.form_of(term) == Term::prefix) look();
    if (!span && arrows.size() < most_looked_into) on_large_stack(look);
  }
  arrows.push_back(
      {{source}, target, events_.name_of(event), evaluator_.program.sources.place(span.value_or(component.span))});
  return entry->second;
}

Narrator::Happening Narrator::happening(const Network& network, const Network::Rule& rule, engine::StateView source) {
  Happening made{rule.event};
  for (const auto [number, action] : rule.parts) {
    const Network::Component& component = network.components[number];
    const std::uint32_t state = component.read(source.data());
    const engine::Arc arc{action, component.table->after(state, action)};
    const Event event = component.table->event_of(action);
    if (component.name.empty() || (is_control(event) && arc.target == state)) continue;
    const std::uint32_t diagram = diagram_of(component);
    made.shares.push_back({diagram, arrow_in(diagram, component, state, arc), is_control(event) ? rule.event : event});
  }
  return made;
}

engine::StepDescription Narrator::describe(const Happening& happening) const {
  const Happening::Share& first = happening.shares.front();
  engine::StepDescription description{diagrams_[first.diagram].name, events_.name_of(happening.event),
                                      diagrams_[first.diagram].arrows[first.arrow].place};
  std::vector<std::string> others;
  for (const auto& [diagram, arrow, event] : happening.shares) {
    const std::string& name = diagrams_[diagram].name;
    description.moves.push_back({name, diagram, arrow});
    if (diagram != first.diagram) others.push_back(name);
    if (((event ^ happening.event) & ~engine::hidden_bit) != 0 && event != engine::tick)
      description.notes.push_back(fmt::format("to {} it is {}", name, events_.name_of(event)));
  }
  if (!others.empty()) {
    description.handed_over = description.event;
    description.notes.insert(description.notes.begin(), "with " + listed(others));
  }
  if (happening.event >= engine::hidden_bit) description.notes.insert(description.notes.begin(), "hidden");
  description.is_stimulus = !engine::is_internal(happening.event);
  return description;
}

engine::StepDescription Narrator::outline(const Network& network, const Network::Rule& rule) const {
  const Network::Component& first = network.components[rule.parts.front().component];
  return {first.name, events_.name_of(rule.event), evaluator_.program.sources.place(first.span)};
}

engine::FaultId Narrator::add_fault(const std::string& message, const Place& place) {
  faults_.push_back({engine::Kind::runtime_error, message, place});
  return static_cast<engine::FaultId>(faults_.size() - 1);
}

engine::FaultDescription Narrator::fault(engine::FaultId fault) const {
  if (is_outgrowth(fault)) return {engine::Kind::overflow, "a component has more states than have been worked out"};
  return faults_[static_cast<std::size_t>(fault)];
}

}  // namespace hanrei::csp
