#include "bridges/extraction/domain/schema.hpp"

#include <fmt/format.h>

#include <algorithm>

// From fields to variables.
namespace hanrei::extraction {
namespace {

using Holding = Variable::Holding;

constexpr std::size_t most_entities = 24;

constexpr int deepest_part = 2;

// Itself, or an object that it has in a field.
bool is_changed(Survey& survey, const Class& type, const Effects& effects, int depth) {
  return std::ranges::any_of(survey.fields_of(type), [&](const Field* field) {
    if (field->owner == &type && effects.may_change(*field)) return true;
    const Class* part = survey.code().of_type(field->member.descriptor);
    return depth < deepest_part && part != nullptr && part->is_own() && effects.read.contains(field) &&
           is_changed(survey, *part, effects, depth + 1);
  });
}

std::optional<Holding> holding_of(const Shape& shape, bool is_nullable) {
  if (shape.is_storable) return is_nullable ? Holding::optional : Holding::value;
  if (is_nullable || shape.element == nullptr || !shape.element->is_storable || shape.is(Shape::Kind::repository))
    return std::nullopt;
  if (shape.is(Shape::Kind::optional)) return Holding::optional;
  if (shape.key == nullptr) return Holding::set;
  return shape.key->is_storable && shape.key->has_exact_equality ? std::optional(Holding::map) : std::nullopt;
}

}  // namespace

std::size_t Findings::count() const {
  const auto by_tests = std::ranges::count_if(
      tested, [&](const Field* field) { return unchecked.contains(field) && !nullable.contains(field); });
  return nullable.size() + by_tests + repeating.size() + exposed.size() + frozen.size() + untracked.size() +
         escaped.size() + supplied.size() + preceding.size() + (is_shared ? 1 : 0) + (makes_others ? 1 : 0);
}

Schema::Schema(Survey& survey, Root root, Findings findings)
    : survey(survey), root(std::move(root)), findings(std::move(findings)) {
  find_entities();
  // Fields keep their names, so nothing else may take them first.
  std::vector<const Class*> owners = entities;
  owners.insert(owners.begin(), this->root.type);
  for (const Class* owner : owners) {
    for (const Field* field : survey.fields_of(*owner)) {
      if (namer.is_free(std::string(field->member.name))) namer.take(field->member.name);
    }
  }
  bound_names_ = {namer.take("x1"), namer.take("x2")};
  for (const Class* entity : entities) {
    const Shape& shape = shape_of(entity->descriptor());
    instances_[entity] = add_variable({.holding = Holding::instances, .owner = entity, .place = place_of(*entity)},
                                      "all_" + std::string(simple_name(entity->name)), nullptr, shape);
  }
  for (const Class* service : this->root.services) {
    for (const Field* field : survey.fields_of(*service)) add_store(*service, *field);
  }
  for (const Class* owner : owners) {
    for (const Field* field : survey.fields_of(*owner)) add_slot(*owner, *field);
  }
}

// Objects that the root only looks at stay outside, and their fields are arguments.
void Schema::consider(const JavaType& type, const Effects& effects, bool is_stored) {
  for (const JavaType& argument : type.arguments) consider(argument, effects, false);
  const Class* one = survey.code().of_type(type.descriptor);
  if (one == nullptr || !one->is_own() || one == root.type || holds(one) || entities.size() >= most_entities) return;
  if (const Class* stored = survey.stored_by(*one)) {
    if (!root.services.empty()) consider({stored->descriptor()}, effects, true);
    return;
  }
  if (survey.implementations_of(*one) != std::vector{one} || !survey.is_mutable(*one) ||
      !survey.repositories_used_by(*one).empty())
    return;
  if (is_stored || effects.created.contains(one) || is_changed(survey, *one, effects, 0)) entities.push_back(one);
}

void Schema::find_entities() {
  Effects all;
  const std::vector<const Class*> heads = root.services.empty() ? std::vector{root.type} : root.services;
  for (const Class* head : heads) {
    for (const Method* method : survey.methods_of(*head)) {
      const Effects& one = survey.effects_of(*method);
      all.read.insert(one.read.begin(), one.read.end());
      all.written.insert(one.written.begin(), one.written.end());
      all.created.insert(one.created.begin(), one.created.end());
      all.changes_collections |= one.changes_collections;
    }
  }
  for (const Class* head : heads) {
    for (const Field* field : survey.fields_of(*head)) consider(type_of(*field), all, false);
  }
  if (!root.services.empty() && survey.repositories_used_by(*root.type).empty()) {
    for (const Method* method : survey.methods_of(*root.type)) {
      for (const JavaType& type : parameter_types(*method)) consider(type, all, false);
    }
    for (const Field* field : survey.fields_of(*root.type)) {
      const Class* port = survey.code().of_type(field->member.descriptor);
      if (port == nullptr || !port->is_own() || !port->is_interface()) continue;
      for (const Method& method : port->methods) consider(result_type(method), all, false);
    }
  }
  for (std::size_t i = 0; i < entities.size(); ++i) {  // NOLINT(modernize-loop-convert): it grows
    for (const Field* field : survey.fields_of(*entities[i])) consider(type_of(*field), all, false);
  }
}

std::size_t Schema::add_variable(Variable variable, const std::string& name, const Shape* key, const Shape& content) {
  const bool is_fields_own =
      variable.field != nullptr && name == variable.field->member.name && variable_namer_.is_free(name);
  variable.name = is_fields_own ? variable_namer_.take(name) : namer.take(name, simple_name(variable.owner->name));
  if (key != nullptr) variable.keys = key->leaves();
  if (variable.values.empty()) variable.values = content.leaves();
  const bool is_per_instance = !variable.instances.empty();
  Type type = key != nullptr ? Type::relation(key->sort, content.sort) : content.sort;
  if (is_per_instance) {
    type = Type::relation(shape_of(variable.owner->descriptor()).sort, type);
  } else if (variable.holding != Holding::value && variable.holding != Holding::size && key == nullptr) {
    type = Type::set_of(type);
  }
  identifiers.push_back(eventb::identifier({variable.name, type}));
  variables.push_back(std::move(variable));
  contents_.emplace_back(key, &content);
  return variables.size() - 1;
}

void Schema::add_store(const Class& service, const Field& field) {
  const Shape& shape = shape_of(type_of(field));
  if (!shape.is(Shape::Kind::repository) || store_of(*shape.type) != nullptr) return;
  const std::size_t variable =
      add_variable({.holding = Holding::stored, .owner = &service, .field = &field, .place = place_of(field)},
                   std::string(field.member.name), nullptr, *shape.element);
  stores_[&survey.repository_of(*shape.type)] = {&field, &shape, Holding::stored, {variable}};
}

void Schema::add_slot(const Class& owner, const Field& field) {
  const Shape& shape = shape_of(type_of(field));
  if (shape.is(Shape::Kind::repository)) return;
  // A service's or an aggregate's collaborators are no part of its state.
  if (shape.is(Shape::Kind::token) && shape.type != nullptr &&
      (has_flag(field, java::flag::is_final) || !root.services.empty()) &&
      (!shape.type->is_concrete() || shape.type == root.type || !survey.repositories_used_by(*shape.type).empty()))
    return;
  const auto holding = holding_of(shape, findings.is_nullable(field));
  if (!holding || findings.untracked.contains(&field) || survey.is_injected(field)) {
    omissions.push_back({place_of(field), fmt::format("{} ({}) is not in the state, and may hold anything",
                                                      field.title(), java::source_name(field.member.descriptor))});
    return;
  }
  Slot& slot = slots_[{&owner, &field}] = {&field, &shape, *holding, {}, {}, &owner != root.type};
  Variable variable{.holding = *holding, .owner = &owner, .field = &field, .place = place_of(field)};
  if (slot.is_per_instance) variable.instances = variables[instances_of(owner)].name;
  const std::string name(field.member.name);
  if (*holding != Holding::value) {
    slot.variables = {add_variable(variable, name, shape.key, shape.is_storable ? shape : *shape.element)};
    if (*holding != Holding::set || !findings.repeating.contains(&field)) return;
    variable.holding = Holding::size;
    slot.size = add_variable(variable, name + "_size", nullptr, shape_of("I"));
    return;
  }
  const std::vector<Leaf> leaves = shape.leaves();
  for (const Leaf& leaf : leaves) {
    std::string whole = name;
    for (const Field* step : leaves.size() > 1 ? leaf.path : std::vector<const Field*>{})
      whole += "_" + std::string(step->member.name);
    variable.values = {leaf};
    slot.variables.push_back(add_variable(variable, whole, nullptr, shape_of(leaf.descriptor)));
  }
}

const Slot* Schema::slot_of(const Class& owner, const Field& field) const {
  const auto found = slots_.find({&owner, &field});
  return found == slots_.end() ? nullptr : &found->second;
}

const Slot* Schema::store_of(const Class& repository) const {
  const auto found = stores_.find(&survey.repository_of(repository));
  return found == stores_.end() ? nullptr : &found->second;
}

bool Schema::is_inside(const Class& type) const {
  const auto covers = [&](const Class* one) { return survey.code().is_subtype(*one, type.name); };
  return covers(root.type) || std::ranges::any_of(entities, covers) || std::ranges::any_of(root.services, covers);
}

Formula Schema::all_values(const Shape& shape, const Formulas& values) const {
  return shape.is(Shape::Kind::instance) ? values[instances_of(*shape.type)] : whole_set(shape.sort);
}

Formulas Schema::side_conditions(std::size_t variable, const Formula& value, const Formulas& values) const {
  const Variable& about = variables[variable];
  if (about.holding == Holding::optional && about.instances.empty()) {
    const Symbol x{bound_names_[0], value->type.element()};
    const Symbol y{bound_names_[1], x.type};
    const Formula both = all_of({make(Op::member, {identifier(x), value}), make(Op::member, {identifier(y), value})});
    return {make_binder(Op::for_all, {x, y}, {implies(both, make(Op::equal, {identifier(x), identifier(y)}))})};
  }
  // The carrier sets are finite by their axioms.
  const auto [key, content] = contents_[variable];
  const bool is_collection =
      about.holding == Holding::set || about.holding == Holding::map || about.holding == Holding::stored;
  if (!is_collection || !has_integers((key != nullptr ? key : content)->sort)) return {};
  if (about.instances.empty() || key == nullptr) return {make(Op::finite, {value})};
  const Formula owner = eventb::identifier({bound_names_[0], value->type.element().left()});
  return {make_binder(Op::for_all, {symbol_of(owner)},
                      {implies(make(Op::member, {owner, values[instances_of(*about.owner)]}),
                               make(Op::finite, {make(Op::apply, {value, owner})}))})};
}

Formula Schema::range_of(std::size_t variable, const Formulas& values) const {
  const Variable& about = variables[variable];
  const auto [key, content] = contents_[variable];
  if (about.holding == Holding::instances) return make(Op::power_set, {whole_set(content->sort)});
  Formula one = about.holding == Holding::size ? make(Op::naturals) : all_values(*content, values);
  if (key != nullptr) one = make(Op::partial_functions, {all_values(*key, values), one});
  const bool is_set = about.holding == Holding::set || about.holding == Holding::stored;
  const bool is_optional = about.holding == Holding::optional;
  if (about.instances.empty()) return is_set || is_optional ? make(Op::power_set, {one}) : one;
  return make(is_set        ? Op::relations
              : is_optional ? Op::partial_functions
                            : Op::total_functions,
              {values[instances_of(*about.owner)], one});
}

}  // namespace hanrei::extraction
