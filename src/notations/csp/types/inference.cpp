#include "notations/csp/types/inference.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <unordered_set>

#include "engine/digraph.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::csp {
namespace {

// Each use of a definition copies its constraints, so without a bound they could double at each level of calls.
constexpr std::size_t most_constraints_kept = 64;

std::vector<std::vector<DefinitionId>> groups_in_order(const Program& program, const Budget& budget) {
  engine::Digraph uses(program.definitions.size());
  for (DefinitionId id = 0; id < uses.size(); ++id) {
    for (const DefinitionId used : program.definitions[id].uses) uses.add_edge(id, used);
    uses.close(id);
  }
  const engine::Components components = find_components(uses, {}, budget);
  std::vector<std::vector<DefinitionId>> groups(components.has_cycle.size());
  for (DefinitionId id = 0; id < uses.size(); ++id) {
    if (!program.definitions[id].is_local) groups[components.of_node[id]].push_back(id);
  }
  return groups;
}

bool goes_by_annotation(const Definition& defined) {
  return defined.annotation.op != Op::nothing && defined.form <= Definition::Form::native;
}

}  // namespace

Inference::Inference(Program& program, const Budget& budget)
    : program_(program),
      budget_(budget),
      types_(program, budget),
      integer_(types_.make(Form::integer)),
      boolean_(types_.make(Form::boolean)),
      process_(types_.make(Form::process)),
      event_(types_.make(Form::event)),
      events_(types_.make(Form::set, {event_})),
      schemes_(program.definitions.size()) {
  types_.type_of_constructor = [this](DefinitionId id) { return schemes_[id].type; };
}

void Inference::run() {
  ErrorCollector errors;
  for (const std::vector<DefinitionId>& group : groups_in_order(program_, budget_)) {
    const auto is_faulty = [&](DefinitionId id) { return schemes_[id].is_faulty; };
    bool has_failed = true;
    // What uses a faulty definition would only repeat its fault.
    if (std::ranges::none_of(
            group, [&](DefinitionId id) { return std::ranges::any_of(program_.definitions[id].uses, is_faulty); })) {
      errors.attempt([&] {
        try {
          check_group(group);
        } catch (const TypeClash& clash) {
          program_.sources.fail(program_.definitions[group.front()].span, clash.reason);
        }
        has_failed = false;
      });
    }
    for (const DefinitionId id : group) schemes_[id].is_faulty = has_failed;
  }
  errors.throw_if_any();
}

void Inference::check_group(const std::vector<DefinitionId>& group) {
  waiting_.clear();
  opened_.clear();
  variables_.clear();
  is_in_pattern_ = false;
  for (const DefinitionId id : group) open(id);
  for (const DefinitionId id : group) check_definition(id);
  solve_waiting(Patience::settle);
  const auto is_symbol = [&](DefinitionId id) {
    return program_.definitions[id].is_symbol() && !program_.definitions[id].is_generic;
  };
  if (std::ranges::any_of(group, is_symbol)) solve_waiting(Patience::guess);
  for (const DefinitionId id : opened_) record(id);
  generalise(group);
}

// Gives a definition as much of a type as is plain from its form, so that those that use it can be checked.
void Inference::open(DefinitionId id) {
  const Definition& defined = program_.definitions[id];
  const auto datatype = [&](DefinitionId which) { return types_.make(Form::datatype, {}, which); };
  Type type = types_.variable();
  if (defined.is_symbol()) {
    type = defined.form == Definition::Form::channel ? event_ : datatype(defined.datatype);
    const std::uint8_t traits = defined.form == Definition::Form::channel ? complete | equatable : complete;
    if (defined.clauses[0].op != Op::nothing) type = types_.make(Form::dotable, {types_.variable(traits), type});
  } else if (defined.form == Definition::Form::datatype || defined.form == Definition::Form::subtype) {
    type = types_.make(Form::set, {datatype(program_.definitions[defined.clauses[0].number].datatype)});
  } else if (defined.form == Definition::Form::nametype) {
    type = types_.make(Form::set, {types_.variable(complete)});
  }
  schemes_[id] = {.type = type, .outer = variables_};
  opened_.push_back(id);
}

Type Inference::members(const Expr& sets) {
  return constrain({DotConstraint::Form::members, {{infer(sets)}}, types_.variable(), sets.span});
}

void Inference::check_definition(DefinitionId id) {
  budget_.check();
  const Definition& defined = program_.definitions[id];
  const Type type = schemes_[id].type.value_or(Type{});
  const Variables outer = variables_;
  if (slots_.size() < defined.frame_size) slots_.resize(defined.frame_size);
  if (defined.annotation.op != Op::nothing) {
    unify(defined.span,
          annotated_type(defined.annotation, goes_by_annotation(defined) ? Form::rigid : Form::variable, variables_),
          type);
  }
  switch (defined.form) {
    case Definition::Form::value: expect(defined.clauses[0], type); break;
    case Definition::Form::function:
      for (const Expr& clause : defined.clauses) unify(clause.span, type, infer_clause(clause));
      break;
    case Definition::Form::channel:
    case Definition::Form::constructor:
    case Definition::Form::nametype:
      if (const Expr& sets = defined.clauses[0]; sets.op != Op::nothing)
        unify(sets.span, types_.part(type, 0), members(sets));
      break;
    case Definition::Form::subtype: check_subtype(defined, type); break;
    default: break;
  }
  variables_ = outer;
}

// A clause may leave out the last of its constructor's fields.
void Inference::check_subtype(const Definition& subtype, Type type) {
  for (const Expr& clause : subtype.clauses) {
    Type start = use(clause.number, clause.span);
    if (clause[0].op != Op::nothing)
      start = constrain({DotConstraint::Form::join, {{start}, {members(clause[0])}}, types_.variable(), clause.span});
    constrain({DotConstraint::Form::extends, {{start}}, types_.part(type, 0), clause.span});
  }
}

void Inference::solve_waiting(Patience patience) {
  const auto pass = [&](Patience with) {
    budget_.check();
    return std::erase_if(waiting_, [&](const DotConstraint& constraint) { return attempt(constraint, with); }) > 0;
  };
  while (pass(Patience::wait) || pass(Patience::settle) || (patience == Patience::guess && pass(patience))) {
  }
}

void Inference::record(DefinitionId id) {
  Definition& defined = program_.definitions[id];
  Type type = schemes_[id].type.value_or(Type{});
  if (defined.is_symbol() && types_.form(type) == Form::dotable) {
    defined.arity = types_.fields(types_.part(type, 0)).size();
    bool is_ambiguous = false;
    types_.for_each_variable(type, [&](Type /*variable*/) { is_ambiguous = !defined.is_generic; });
    if (is_ambiguous) {
      program_.sources.fail(
          defined.span, fmt::format("the type of {}, {}, is not settled", quoted_text(defined.name), types_.show(type)),
          "give its empty set a type, as in 'None :: {Int}'");
    }
  }
  if (defined.form == Definition::Form::function) {
    for (std::size_t i = 1; i < defined.clauses[0].parts.size(); ++i) type = types_.parts(type).back();
  }
  defined.is_process = types_.form(type) == Form::process && defined.form <= Definition::Form::function;
}

// Each type keeps the constraints that can be reached from it through shared variables.
void Inference::generalise(const std::vector<DefinitionId>& group) {
  const auto for_each_variable = [&](const DotConstraint& constraint, const std::function<void(Type)>& visit) {
    for (const auto& item : constraint.items) types_.for_each_variable(item.type, visit);
    types_.for_each_variable(constraint.result, visit);
  };
  std::unordered_map<Type, std::vector<const DotConstraint*>> concerning;
  for (const DotConstraint& constraint : waiting_)
    for_each_variable(constraint, [&](Type variable) { concerning[variable].push_back(&constraint); });
  for (const DefinitionId id : group) {
    Scheme& scheme = schemes_[id];
    scheme.is_general = true;
    std::vector<const DotConstraint*> kept;
    const auto keep = [&](Type variable) {
      for (const DotConstraint* constraint : concerning[variable]) {
        if (kept.size() == most_constraints_kept) break;
        if (std::ranges::count(kept, constraint) == 0) kept.push_back(constraint);
      }
    };
    types_.for_each_variable(scheme.type.value_or(Type{}), keep);
    while (scheme.constraints.size() < kept.size())
      for_each_variable(scheme.constraints.emplace_back(*kept[scheme.constraints.size()]), keep);
  }
}

Type Inference::use(DefinitionId id, Span span) {
  const Scheme& scheme = schemes_[id];
  const Definition& defined = program_.definitions[id];
  const std::size_t before = waiting_.size();
  Type type = scheme.type.value_or(Type{});
  if (goes_by_annotation(defined)) {
    Variables variables = scheme.outer;
    type = annotated_type(defined.annotation, Form::variable, variables);
  } else if (scheme.is_general) {
    std::unordered_map<Type, Type> copies;
    type = types_.instantiate(type, copies);
    for (DotConstraint constraint : scheme.constraints) {
      for (auto& item : constraint.items) item.type = types_.instantiate(item.type, copies);
      constraint.result = types_.instantiate(constraint.result, copies);
      waiting_.push_back(std::move(constraint));
    }
  }
  for (DotConstraint& constraint : std::span(waiting_).subspan(before)) constraint.span = span;
  return type;
}

Type Inference::annotated_type(const Expr& scheme, Form form_of_variables, Variables& variables) {
  std::map<std::string, std::uint8_t> traits;
  for (const Expr& constraint : std::span(scheme.parts).subspan(1)) {
    const std::string& name = constraint.name;
    if (!is_one_of(name, {"Eq", "Ord", "Set", "Complete", "Yieldable"}))
      program_.sources.fail(constraint.span, "there is no constraint " + quoted_text(name),
                            "there are Eq, Ord, Set, Complete and Yieldable");
    traits[constraint[0].name] |= name == "Eq"    ? equatable
                                  : name == "Ord" ? ordered
                                  : name == "Set" ? collectable
                                                  : complete;
  }
  const Type type = written_type(scheme[0], [&](const Expr& name, bool is_flexible) {
    if (const auto known = variables.find(name.name); known != variables.end()) return known->second;
    const auto asked = traits.extract(name.name);
    return variables[name.name] =
               types_.make(is_flexible ? Form::variable : form_of_variables, {}, asked ? asked.mapped() : 0);
  });
  if (!traits.empty())
    program_.sources.fail(scheme.span,
                          quoted_text(traits.begin()->first) + " is constrained, but is no variable of this type");
  return type;
}

Type Inference::written_type(const Expr& type, const std::function<Type(const Expr&, bool)>& variable) {
  const auto is_built_in = [](const Expr& name) {
    return is_one_of(name.name, {"Int", "Bool", "Char", "Proc", "Event"});
  };
  if (type.op == Op::name) {
    if (!is_built_in(type)) return variable(type, false);
    return type.name == "Int"     ? integer_
           : type.name == "Bool"  ? boolean_
           : type.name == "Proc"  ? process_
           : type.name == "Event" ? event_
                                  : types_.make(Form::character);
  }
  if (type.op == Op::definition) return types_.part(use(type.number, type.span), 0);
  if (type.op == Op::extendable_type) {
    if (type[0].op != Op::name || is_built_in(type[0]))
      program_.sources.fail(type.span, "a variable must stand before =>*");
    const Type whole = variable(name_node(type[0].name + "=>*" + type[1].name, type.span), true);
    constrain({DotConstraint::Form::extends, {{whole}}, written_type(type[1], variable), type.span});
    return whole;
  }
  std::vector<Type> parts;
  parts.reserve(type.parts.size());
  for (const Expr& part : type.parts) parts.push_back(written_type(part, variable));
  switch (type.op) {
    case Op::set: return types_.make(Form::set, parts);
    case Op::sequence: return types_.make(Form::sequence, parts);
    case Op::map: return types_.make(Form::map, parts);
    case Op::dot: return types_.make(Form::dot, parts);
    case Op::function_type: return types_.make(Form::function, parts);
    case Op::tuple: return parts.size() == 1 ? parts[0] : types_.make(Form::tuple, parts);
    default: break;
  }
  // Int => Bool => Event lacks Int.Bool.
  if (type[1].op == Op::extendable_type) return types_.variable();
  if (types_.form(parts[1]) != Form::dotable) return types_.make(Form::dotable, parts);
  return types_.make(Form::dotable, {types_.dotted({parts[0], types_.part(parts[1], 0)}), types_.part(parts[1], 1)});
}

}  // namespace hanrei::csp
