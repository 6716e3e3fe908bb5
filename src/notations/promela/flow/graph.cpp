#include "notations/promela/flow/graph.hpp"

#include <unordered_map>
#include <utility>

namespace hanrei::promela {
namespace {

using Form = Element::Form;

bool does_nothing(const Element& element) { return element.form >= Form::jump && element.form <= Form::d_step_exit; }

Choice group(Choice::Form form, std::vector<Choice> parts) {
  return parts.size() == 1 ? std::move(parts.front()) : Choice{form, 0, std::move(parts)};
}

class GraphBuilder {
 public:
  GraphBuilder(const Proctype& proctype, const Spec& spec)
      : elements_(elements_of(proctype, spec.sources)),
        can_interrupt_(proctype.provided || spec.has_priorities),
        has_rendezvous_(std::ranges::any_of(
            spec.variables,
            [](const Variable& variable) { return variable.channel && variable.channel->capacity == 0; })),
        sources_(spec.sources) {}

  Graph build(const Budget& budget) && {
    graph_.locations.push_back({.labels = {.is_end = true}});
    location_of(settled(elements_.first, false));
    for (std::size_t next = 0; next < stops_.size(); ++next) {
      budget.check();
      Choice choice = choice_at(stops_[next]);
      bool receives = false;
      for_each_transition(
          choice, [&](std::uint32_t number) { receives |= graph_.transitions[number].is(Statement::Form::receive); });
      if (receives) graph_.receiving.push_back(static_cast<std::uint32_t>(next + 1));
      graph_.locations[next + 1].choice = std::move(choice);
    }
    for (const auto& [element, location] : locations_) graph_.locations[location].labels = at(element).labels;
    for (const auto& [element, labels] : inherited_) {
      if (locations_.contains(element)) graph_.locations[locations_.at(element)].labels |= labels;
    }
    for (const auto& [name, element] : elements_.labels) {
      const auto location = locations_.find(element);
      if (location == locations_.end()) continue;
      graph_.labels.emplace(name, location->second);
      if (!graph_.label_of(location->second)) graph_.locations[location->second].first_label = name;
    }
    for (std::size_t number = 0; number < elements_.all.size(); ++number) {
      if (at(number).form == Form::action && at(number).statement != nullptr && !transitions_.contains(number))
        graph_.unreachable.push_back(at(number).statement);
    }
    return std::move(graph_);
  }

 private:
  struct Arrival {
    std::size_t element;
    bool keeps_control;
  };

  // What the options of one location come to.
  struct Options {
    std::vector<Choice> parts;
    std::vector<std::pair<std::size_t, std::size_t>> escapes;  // each with its depth
  };

  [[nodiscard]] const Element& at(std::size_t number) const { return elements_.all[number]; }

  // Follows jumps, but not out of an atomic sequence: leaving that is a step.
  [[nodiscard]] std::size_t settled(std::size_t number, bool from_atomic) const {
    for (std::size_t hops = 0; hops <= elements_.all.size(); ++hops) {
      const Element& element = at(number);
      if (element.form != Form::unless && (!does_nothing(element) || element.form == Form::d_step_exit)) return number;
      const std::size_t next = element.form == Form::unless ? element.firsts[0] : element.next;
      if (from_atomic && element.form != Form::unless && !at(next).keeps_control) return number;
      number = next;
    }
    sources_.fail(at(number).start, "these jumps go round without a statement between them",
                  "add 'skip', or remove the loop");
  }

  [[nodiscard]] Arrival arrival_after(std::size_t number) const {
    const Element& element = at(number);
    if (!element.d_step) return {settled(element.next, element.keeps_control), element.keeps_control};
    const std::size_t next = settled(element.next, false);
    return at(next).form == Form::d_step_exit ? arrival_after(*element.d_step) : Arrival{next, true};
  }

  std::uint32_t location_of(std::size_t number) {
    const auto [entry, is_new] = locations_.try_emplace(number, graph_.locations.size());
    if (!is_new) return entry->second;
    const Element& element = at(number);
    graph_.locations.push_back(
        {.at = element.start.at, .number = element.number, .is_in_d_step = element.d_step.has_value()});
    stops_.push_back(number);
    if (element.form == Form::end) graph_.end = entry->second;
    return entry->second;
  }

  std::uint32_t transition_of(std::size_t number) {
    const auto [entry, is_new] = transitions_.try_emplace(number, graph_.transitions.size());
    if (!is_new) return entry->second;
    const Element& element = at(number);
    Transition transition{.start = element.start, .text = "skip", .is_in_d_step = element.d_step.has_value()};
    if (element.form == Form::action) transition.statement = element.statement;
    if (element.form <= Form::jump && element.statement != nullptr) transition.text = element.statement->text;
    if (element.form == Form::end) {
      transition.text = "(ends)";
    } else {
      Arrival arrival = arrival_after(number);
      // Steps that do nothing are passed over within an atomic sequence, unless it can lose control before them.
      const bool may_lose_control = can_interrupt_ || (has_rendezvous_ && transition.is(Statement::Form::send));
      for (std::size_t hops = 0; hops < elements_.all.size() && arrival.keeps_control && !may_lose_control &&
                                 does_nothing(at(arrival.element)) && at(arrival.element).escapes.empty();
           ++hops) {
        arrival = arrival_after(arrival.element);
      }
      transition.target = location_of(arrival.element);
      transition.keeps_control = arrival.keeps_control;
      graph_.locations[transition.target].may_be_held |= arrival.keeps_control;
    }
    graph_.transitions.push_back(transition);
    return entry->second;
  }

  // A process never stops at the start of an option, so SPIN moves a label there to where the option's first step
  // leads.
  void add_options(std::size_t number, std::optional<LabelKinds> passed, Options& options) {
    while (passed && (at(number).form == Form::join || at(number).form == Form::unless))
      number = at(number).form == Form::join ? at(number).next : at(number).firsts[0];
    const Element& element = at(number);
    if (passed) *passed |= element.labels;
    if (element.form == Form::choice || element.form == Form::block || element.form == Form::unless) {
      for (const std::size_t first : element.firsts) add_options(first, passed.value_or(LabelKinds{}), options);
      return;
    }
    if (passed && passed->any() && !element.d_step) inherited_.emplace_back(arrival_after(number).element, *passed);
    for (std::size_t depth = 0; depth < element.escapes.size(); ++depth)
      options.escapes.emplace_back(depth, element.escapes[depth]);
    if (element.form == Form::d_step) {
      Options inner;
      add_options(element.firsts[0], LabelKinds{}, inner);
      options.parts.push_back(group(Choice::Form::first, std::move(inner.parts)));
      return;
    }
    Choice single{Choice::Form::single, transition_of(number)};
    // "else" looks at all options that come before it, those of enclosing choices too.
    if (graph_.transitions[single.transition].is(Statement::Form::otherwise) && !element.d_step &&
        !options.parts.empty())
      single = {Choice::Form::first, 0, {group(Choice::Form::any, std::exchange(options.parts, {})), single}};
    options.parts.push_back(std::move(single));
  }

  Choice choice_at(std::size_t number) {
    Options main;
    add_options(number, std::nullopt, main);
    std::ranges::sort(main.escapes);
    std::vector<Choice> by_rank;
    std::set<std::size_t> seen;
    for (const auto& [depth, escape] : main.escapes) {
      if (!seen.insert(escape).second) continue;
      Options options;
      add_options(settled(escape, false), std::nullopt, options);
      by_rank.push_back(group(Choice::Form::any, std::move(options.parts)));
    }
    by_rank.push_back(group(at(number).d_step ? Choice::Form::first : Choice::Form::any, std::move(main.parts)));
    return group(Choice::Form::first, std::move(by_rank));
  }

  Elements elements_;
  bool can_interrupt_;
  bool has_rendezvous_;
  const Sources& sources_;
  Graph graph_;
  std::vector<std::size_t> stops_;  // the element of each location, from the start
  std::unordered_map<std::size_t, std::uint32_t> locations_;
  std::unordered_map<std::size_t, std::uint32_t> transitions_;
  std::vector<std::pair<std::size_t, LabelKinds>> inherited_;
};

}  // namespace

void for_each_transition(const Choice& choice, const std::function<void(std::uint32_t)>& visit) {
  if (choice.form == Choice::Form::single) visit(choice.transition);
  for (const Choice& part : choice.parts) for_each_transition(part, visit);
}

Graph graph_of(const Proctype& proctype, const Spec& spec, const Budget& budget) {
  return GraphBuilder(proctype, spec).build(budget);
}

}  // namespace hanrei::promela
