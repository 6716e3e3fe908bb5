#include <fmt/format.h>

#include <algorithm>
#include <ranges>

#include "bridges/extraction/machine/runs.hpp"
#include "bridges/extraction/machine/wording.hpp"
#include "support/text.hpp"

// From runs to the text of a machine.
namespace hanrei::extraction {
namespace {

using eventb::Assignment;
using eventb::Element;
using eventb::WrittenEvent;

bool is_primed(const Symbol& symbol) { return symbol.name.ends_with('\''); }

// Each group of unknowns is bound around just the conjuncts that need it.
Formulas closed(const Formulas& conjuncts) {
  const std::vector<std::size_t> groups =
      linked_groups(conjuncts, [](const Symbol& symbol) { return symbol.name.starts_with('#'); });
  std::map<std::size_t, Formulas> grouped;
  for (std::size_t i = 0; i < conjuncts.size(); ++i) grouped[groups[i]].push_back(conjuncts[i]);
  Formulas result;
  for (const auto& [first, parts] : grouped) {
    const std::vector<Symbol> bound = unknowns_in(parts);
    result.push_back(make_binder(Op::exists, bound, {all_of(with_types(bound, parts))}));
  }
  return result;
}

// Whether the first can happen wherever the second can, and does the same.
bool covers(const WrittenEvent& wide, const WrittenEvent& narrow) {
  return std::ranges::equal(wide.actions, narrow.actions, {}, &Element::text, &Element::text) &&
         std::ranges::all_of(wide.guards, [&](const Element& guard) {
           return std::ranges::count(narrow.guards, guard.text, &Element::text) > 0;
         });
}

void add_once(std::vector<Approximation>& list, const Approximation& one) {
  if (std::ranges::count(list, one) == 0) list.push_back(one);
}

class MachineWriter {
 public:
  MachineWriter(Study& study, Diagnostics& diagnostics)
      : study_(study),
        executor_(*study.executor),
        schema_(*study.schema),
        diagnostics_(diagnostics),
        wording_(executor_) {}

  ExtractedMachine write(const std::string& name, const std::string& context, eventb::Project& project) {
    result_ = {name, schema_.root.type, schema_.root.services, schema_.entities, schema_.variables};
    result_.approximations = schema_.omissions;
    for (const int note : executor_.unfollowed) add_once(result_.approximations, executor_.unknowns.noted(note));
    const std::vector<Stated> stated = stated_invariants(study_, result_.approximations);
    machine_.head = element_at(place_of(*schema_.root.type), name, {}, java::dotted(schema_.root.type->name));
    machine_.contexts = {{context}};
    write_variables();
    for (const Stated& one : stated) {
      result_.stated.push_back(labels_.take(one.name));
      machine_.predicates.push_back(
          element_at(one.place, result_.stated.back(), text_of(one.formula, wording_.new_scope())));
    }
    event_names_.take(eventb::initialisation);
    event_names_.take(idle_event);
    write_initialisation();
    for (const Run& run : study_.runs) {
      if (!run.initialises) write_events(run);
    }
    machine_.events.push_back(
        {element_at({}, std::string(idle_event), {}, "a query, or a call that is refused before it changes anything")});
    result_.names = wording_.used_names();
    std::ranges::sort(result_.approximations, {},
                      [](const Approximation& one) { return std::tie(one.place.file, one.place.line, one.what); });
    project.components.push_back(wording_.context(context));
    project.components.push_back(std::move(machine_));
    return std::move(result_);
  }

 private:
  std::string text_of(const Formula& formula, const Wording::Scope& scope) {
    return to_text(wording_.worded(formula, scope));
  }

  std::string text_of(Assignment assignment, const Wording::Scope& scope) {
    for (Formula& value : assignment.values) value = wording_.worded(value, scope);
    return to_text(assignment);
  }

  void write_variables() {
    const Wording::Scope scope = wording_.new_scope();
    for (std::size_t i = 0; i < schema_.variables.size(); ++i) {
      const Variable& variable = schema_.variables[i];
      const Formula& name = schema_.identifiers[i];
      std::string remark = variable.field != nullptr ? variable.field->title()
                                                     : "every " + variable.owner->title() + " that was ever held";
      for (const Field* step :
           variable.holding == Variable::Holding::value ? variable.values[0].path : std::vector<const Field*>{})
        remark += "." + std::string(step->member.name);
      if (variable.holding == Variable::Holding::size) remark += ".size()";
      if (variable.holding == Variable::Holding::optional) remark += " if it has a value";
      machine_.identifiers.push_back(element_at(variable.place, variable.name, {}, remark));
      const Formula range = schema_.range_of(i, schema_.identifiers);
      Formulas typing{range->op == Op::power_set ? make(Op::subset, {name, range->operands[0]})
                                                 : make(Op::member, {name, range})};
      std::ranges::copy(schema_.side_conditions(i, name, schema_.identifiers), std::back_inserter(typing));
      for (const Formula& one : typing)
        machine_.predicates.push_back(
            {.name = labels_.take(variable.name + "_type"), .text = text_of(one, scope), .place = variable.place});
    }
  }

  Translation& translation_of(const Run& run) {
    auto& all = result_.translations;
    const auto known = std::ranges::find_if(
        all, [&](const Translation& one) { return one.method == run.method && one.initialises == run.initialises; });
    return known != all.end() ? *known : all.emplace_back(Translation{run.method, run.initialises, run.initialises});
  }

  void record(const Run& run, const Step& step) {
    for (const int note : step.notes) {
      Approximation one = executor_.unknowns.noted(note);
      if (one.place.file.empty()) one.place = run.method != nullptr ? run.method->place() : place_of(*run.field);
      add_once(result_.approximations, one);
      if (run.method != nullptr) add_once(translation_of(run).approximations, one);
    }
  }

  static Assignment start_of(const std::vector<Symbol>& targets, const Formulas& parts) {
    const Formula whole = all_of(parts);
    const bool is_simple = targets.size() == 1 && !whole->operands.empty() &&
                           whole->operands[0]->name == primed(targets[0]).name && whole->operands.size() == 2 &&
                           !mentions_any(whole->operands[1], is_primed);
    if (is_simple && whole->op == Op::equal) return {Assignment::Kind::becomes_equal, targets, {whole->operands[1]}};
    if (is_simple && whole->op == Op::member) return {Assignment::Kind::becomes_member, targets, {whole->operands[1]}};
    if (parts.empty()) return {Assignment::Kind::becomes_member, targets, {whole_set(targets[0].type)}};
    return {Assignment::Kind::becomes_such_that, targets, {whole}};
  }

  // About the primed variables. The place becomes that of the first constructor.
  Formulas initial_conditions(Place& place) {
    std::vector<Formulas> ways;
    for (const Run& run : study_.runs) {
      for (const Outcome& outcome : run.initialises ? run.outcomes : Outcomes{}) {
        const auto step = outcome.thrown.empty() ? step_of(executor_, outcome.state, true) : std::nullopt;
        if (!step) continue;
        if (ways.empty()) place = run.method->place();
        translation_of(run);
        record(run, *step);
        ways.push_back(closed(step->formulas()));
      }
    }
    // What all ways agree on stands apart, wherever it comes in each.
    Formulas all;
    for (const Formula& one : ways.empty() ? Formulas{} : ways[0]) {
      const bool is_total =
          !has_operator(one, Op::apply) && !has_operator(one, Op::divide) && !has_operator(one, Op::cardinality);
      if (is_total && std::ranges::all_of(ways, [&](const Formulas& way) { return contains_formula(way, one); }))
        all.push_back(one);
    }
    for (Formulas& way : ways) std::erase_if(way, [&](const Formula& one) { return contains_formula(all, one); });
    if (!ways.empty()) std::ranges::copy(schema_.reasoner.either(std::move(ways)), std::back_inserter(all));
    return all;
  }

  void write_initialisation() {
    Place place = place_of(*schema_.root.type);
    Formulas all = initial_conditions(place);
    const std::size_t variables = schema_.variables.size();
    for (std::size_t i = 0; i < variables; ++i)
      all.insert(all.begin() + i, identifier(primed(symbol_of(schema_.identifiers[i]))));
    const std::vector<std::size_t> groups = linked_groups(all, is_primed);
    WrittenEvent event{element_at(place, std::string(eventb::initialisation))};
    for (std::size_t first = 0; first < variables; ++first) {
      std::vector<Symbol> targets;
      Formulas parts;
      for (std::size_t i = first; i < all.size(); ++i) {
        if (groups[i] == first && i < variables) targets.push_back(symbol_of(schema_.identifiers[i]));
        if (groups[i] == first && i >= variables) parts.push_back(all[i]);
      }
      if (!targets.empty())
        event.actions.push_back({.name = fmt::format("act{}", event.actions.size() + 1),
                                 .text = text_of(start_of(targets, parts), wording_.new_scope()),
                                 .place = place});
    }
    machine_.events.push_back(std::move(event));
  }

  // A value that is just unknown needs no parameter.
  Assignment assignment_of(std::size_t variable, Step& step) const {
    const Formula value = step.values.at(variable);
    const Formula& name = schema_.identifiers[variable];
    const auto mentions_value = [&](const Formula& other) { return mentions(other, value->name); };
    const bool is_free = is_unknown(value) && executor_.unknowns.find(value->name)->source.role == Source::Role::lost &&
                         std::ranges::count_if(std::views::values(step.values), mentions_value) == 1 &&
                         std::ranges::count_if(step.formulas(), mentions_value) <= 1 &&
                         std::ranges::all_of(step.guards, [&](const Step::Guard& guard) {
                           return guard.defines == value->name || !mentions_value(guard.formula);
                         });
    if (!is_free) {
      const bool is_pointwise =
          value->op == Op::overriding && same(value->operands[0], name) && is_point(value->operands[1]);
      return {Assignment::Kind::becomes_equal, {symbol_of(name)}, {value}, is_pointwise};
    }
    Formulas parts;
    std::erase_if(step.guards, [&](const Step::Guard& guard) {
      if (mentions_value(guard.formula))
        parts.push_back(substitute(guard.formula, {{value->name, identifier(primed(symbol_of(name)))}}));
      return mentions_value(guard.formula);
    });
    return start_of({symbol_of(name)}, parts);
  }

  WrittenEvent event_of(Step step, const Outcome& outcome, Way& way) {
    std::vector<Assignment> assignments;
    Formulas formulas;
    for (const auto& [variable, value] : step.values) {
      assignments.push_back(assignment_of(variable, step));
      formulas.push_back(assignments.back().values[0]);
    }
    std::ranges::copy(step.formulas(), std::back_inserter(formulas));
    std::vector<Symbol> parameters = unknowns_in(formulas);
    std::ranges::sort(parameters, {}, [](const Symbol& one) { return Unknowns::number_of(one.name); });
    WrittenEvent event;
    Wording::Scope scope = wording_.new_scope();
    for (const Symbol& parameter : parameters) {
      event.parameters.push_back({.name = wording_.declare(parameter, scope), .place = way.place});
      const Unknown& about = *executor_.unknowns.find(parameter.name);
      if (about.source.role == Source::Role::argument && about.source.position && about.leaf)
        way.arguments.push_back({event.parameters.back().name, *about.source.position, *about.leaf});
    }
    const Formulas guards = with_types(parameters, step.formulas());
    const std::size_t types = guards.size() - step.guards.size();
    const auto add = [&](std::vector<Element>& list, std::string_view label, const Site& site, std::string text) {
      list.push_back(element_at(site.place(), fmt::format("{}{}", label, list.size() + 1), std::move(text)));
      if (site.method == nullptr) list.back().place = way.place;
    };
    for (std::size_t i = 0; i < guards.size(); ++i)
      add(event.guards, "grd", i < types ? Site{} : step.guards[i - types].site, text_of(guards[i], scope));
    for (const auto& [variable, value] : step.values)
      add(event.actions, "act", outcome.state.assigned_at[variable], text_of(assignments[event.actions.size()], scope));
    return event;
  }

  void write_events(const Run& run) {
    Outcomes outcomes;
    for (const bool returns : {true, false})
      std::ranges::copy_if(run.outcomes, std::back_inserter(outcomes),
                           [&](const Outcome& one) { return one.thrown.empty() == returns; });
    const std::size_t first = machine_.events.size();
    for (const Outcome& outcome : outcomes) {
      const auto step = step_of(executor_, outcome.state, false);
      if (!step || (step->values.empty() && (run.method == nullptr || !changes_omitted_field(*run.method)))) continue;
      record(run, *step);
      if (run.method != nullptr) translation_of(run);
      if (step->values.empty()) continue;
      Way way{.method = run.method,
              .thrown = outcome.thrown,
              .place = run.method != nullptr ? run.method->place() : place_of(*run.field)};
      WrittenEvent event = event_of(*step, outcome, way);
      if (std::any_of(machine_.events.begin() + first, machine_.events.end(),
                      [&](const WrittenEvent& other) { return covers(other, event); }))
        continue;
      way.event = event_names_.take(run.name + (outcome.thrown.empty() ? "" : "_throws"));
      std::string remark =
          run.method != nullptr ? run.method->signature() : "outside code can reach " + run.field->title();
      if (!outcome.thrown.empty()) remark += " throws " + std::string(simple_name(outcome.thrown));
      event.head = element_at(way.place, way.event, {}, remark);
      const auto is_lost = [&](const Formula& value) {
        return is_unknown(value) && executor_.unknowns.find(value->name)->source.role == Source::Role::lost;
      };
      if (run.method != nullptr)
        translation_of(run).is_definite |= !std::ranges::all_of(std::views::values(step->values), is_lost);
      warn(run, outcome, *step);
      machine_.events.push_back(std::move(event));
      result_.ways.push_back(std::move(way));
    }
  }

  [[nodiscard]] bool changes_omitted_field(const Method& method) const {
    const Class& root = *schema_.root.type;
    return !method.is_static() && std::ranges::any_of(schema_.survey.fields_of(root), [&](const Field* field) {
      return schema_.slot_of(root, *field) == nullptr && schema_.survey.effects_of(method).written.contains(field);
    });
  }

  void warn(const Run& run, const Outcome& outcome, const Step& step) {
    Diagnostic warning{Severity::warning};
    if (run.field != nullptr) {
      const bool is_collection = container_of(type_of(*run.field).class_name()) != Container::none;
      const char* const way_out =
          !has_flag(*run.field, java::flag::is_private) && !is_collection ? "make it private"
          : is_collection
              ? "take and give copies or unmodifiable views, and make it without a comparator"
              : "let only the class's own methods assign to it, and no nested class or lambda that gets out";
      warning = {Severity::warning, place_of(*run.field),
                 fmt::format("code that is not followed can change {}, so no invariant can rely on it; {}",
                             run.field->title(), way_out),
                 "exposed"};
    } else if (!outcome.thrown.empty() && step.notes.empty()) {
      warning = {Severity::warning, outcome.thrown_at.place(),
                 fmt::format("{} may throw {} here, after it has changed the state", run.method->signature(),
                             simple_name(outcome.thrown)),
                 "partial-update"};
    }
    const auto is_same = [&](const Diagnostic& other) {
      return other.message == warning.message && other.place == warning.place;
    };
    if (!warning.message.empty() && std::ranges::none_of(diagnostics_, is_same))
      diagnostics_.push_back(std::move(warning));
  }

  Study& study_;
  Executor& executor_;
  Schema& schema_;
  Diagnostics& diagnostics_;
  Wording wording_;
  eventb::Component machine_;
  ExtractedMachine result_;
  Namer labels_;
  Namer event_names_;
};

}  // namespace

ExtractedMachine write_machine(Study& study, const std::string& name, const std::string& context,
                               eventb::Project& project, Diagnostics& diagnostics) {
  return MachineWriter(study, diagnostics).write(name, context, project);
}

}  // namespace hanrei::extraction
