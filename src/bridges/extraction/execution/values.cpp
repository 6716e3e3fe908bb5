#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"

// Unknown values, and values as formulas.
namespace hanrei::extraction {
namespace {

Formula tuple_of(const Formulas& leaves) {
  Formula tuple = leaves[0];
  for (std::size_t i = 1; i < leaves.size(); ++i) tuple = make(Op::maplet, {tuple, leaves[i]});
  return tuple;
}

Source source_of_part(Source whole, const Field& field, bool is_only) {
  if (!is_only) whole.hint += "_" + std::string(field.member.name);
  whole.path.push_back(&field);
  return whole;
}

}  // namespace

Value Executor::optional_of(Value content) {
  content.is_trusted = false;
  return {
      .kind = Value::Kind::optional, .shape = &schema.shape_of("Ljava/util/Optional;"), .parts = {std::move(content)}};
}

Formula Executor::new_unknown(const Type& type, const Source& source,
                              const std::function<Formulas(const Formula&)>& define) {
  Value& kept = memory_[std::to_string(serial())];
  if (kept.term) return kept.term;
  Unknown& unknown = unknowns.add(source, type);
  unknown.definition = define(unknown.identifier);
  return kept.term = unknown.identifier;
}

Value Executor::any_collection(const Shape& shape, const Source& source) {
  Cell made{.contents = {shape.container, Contents::Form::unknown, {}, {}, shape.key, shape.element},
            .is_shared = true};
  if (shape.element->is_storable &&
      (shape.key == nullptr || (shape.key->is_storable && shape.key->has_exact_equality))) {
    Contents& contents = made.contents;
    const Formula values = schema.all_values(*shape.element, state.variables);
    const Formula range = shape.key == nullptr
                              ? make(Op::power_set, {values})
                              : make(Op::partial_functions, {schema.all_values(*shape.key, state.variables), values});
    Unknown& members = unknowns.add(source, range->type.element());
    members.definition = {make(Op::member, {members.identifier, range})};
    if (has_integers(range->type)) members.definition.push_back(make(Op::finite, {members.identifier}));
    contents.form = Contents::Form::symbolic;
    contents.members = members.identifier;
    if (shape.key == nullptr && (shape.container == Container::list || !shape.element->has_exact_equality)) {
      Unknown& size = unknowns.add(source, Type::integer());
      size.source.hint += "_size";
      contents.size = size.identifier;
      size.definition = {
          make(Op::member, {contents.size, make(Op::naturals)}),
          make(Op::equivalence, {make(Op::equal, {contents.size, number(0)}), is_empty(contents.members)})};
    }
  }
  const int number = unknowns.count();
  unknowns.add({}, Type::boolean());
  permanent_[number] = std::make_shared<Cell>(std::move(made));
  return {.kind = Value::Kind::collection, .shape = &shape, .cell = number};
}

// It makes no choice and takes no serial number, since a path that is run again finds the value in memory.
Value Executor::make_any(const Shape& shape, const Source& source, bool may_be_null) {
  if (shape.is(Shape::Kind::optional)) return optional_of(make_any(*shape.element, source, true));
  if (shape.is(Shape::Kind::repository)) return {Value::Kind::repository, &shape};
  Value value{Value::Kind::scalar, &shape};
  Formula packed = make(Op::true_value);
  if (shape.is(Shape::Kind::collection)) {
    value = any_collection(shape, source);
  } else if (shape.is(Shape::Kind::composite)) {
    value.kind = Value::Kind::composite;
    for (const auto& [field, part] : shape.parts)
      value.parts.push_back(make_any(*part, source_of_part(source, *field, shape.parts.size() == 1), false));
    const Formulas leaves = leaves_of(value, shape);
    for (const Formula& fact : conjuncts(validity_of(shape, leaves))) {
      for (const Formula& leaf : leaves) {
        if (mentions(fact, leaf->name)) unknowns.at(leaf).definition.push_back(fact);
      }
    }
    packed = tuple_of(leaves);
  } else {
    Unknown& unknown = unknowns.add(source, shape.sort);
    unknown.leaf = Leaf{static_cast<Leaf::Kind>(shape.kind), shape.descriptor, source.path};
    packed = unknown.identifier;
    value = unpack(packed, shape);
  }
  if (may_be_null && !shape.is_primitive()) {
    Unknown& presence = unknowns.add(source, Type::set_of(packed->type));
    presence.source.hint.insert(0, "maybe_");
    presence.content = packed;
    presence.definition = {make(Op::subset, {presence.identifier, singleton(packed)})};
    value.null = is_empty(presence.identifier);
    value.as_set = shape.is_storable ? presence.identifier : nullptr;
    value.is_trusted = true;
  }
  if (shape.is(Shape::Kind::instance))
    unknowns.at(packed).definition = {
        implies(opposite(value.is_null()), make(Op::member, {packed, schema.all_values(shape, state.variables)}))};
  return value;
}

Value Executor::any(const std::string& key, const Shape& shape, const Source& source, bool may_be_null) {
  std::string whole = key + " " + shape.descriptor;
  for (const Shape* part : {&shape, shape.element, shape.key}) {
    if (part != nullptr && part->is(Shape::Kind::instance)) whole += to_text(schema.all_values(*part, state.variables));
  }
  if (const auto kept = memory_.find(whole); kept != memory_.end()) return kept->second;
  return memory_[whole] = make_any(shape, source, may_be_null);
}

Value Executor::any(const Shape& shape, const Source& source, bool may_be_null) {
  return any(std::to_string(serial()), shape, source, may_be_null);
}

Value Executor::lost(const Shape& shape, const std::string& why, bool may_be_null) {
  return any(shape, {Source::Role::lost, "unknown", note(why)}, may_be_null);
}

Source Executor::source_within(const Formula& term, const Field* field, const std::string& why) {
  const Unknown* whole = term && is_unknown(term) ? unknowns.find(term->name) : nullptr;
  Source source{Source::Role::lost, "unknown"};
  if (whole != nullptr && (whole->source.role == Source::Role::argument || whole->source.role == Source::Role::lost)) {
    source = field != nullptr ? source_of_part(whole->source, *field, false) : whole->source;
    if (field == nullptr) source.position.reset();
  } else {
    source.note = note(why);
    if (field != nullptr) source.hint = field->member.name;
  }
  source.birth = term ? unknowns.birth_of(term) : -1;
  return source;
}

void Executor::admit(const Shape& shape) {
  if (shape.is(Shape::Kind::repository)) return;
  if (shape.key != nullptr) admit(*shape.key);
  if (shape.element != nullptr) admit(*shape.element);
  if (!shape.is(Shape::Kind::instance)) return;
  findings.supplied.insert(shape.type);
  findings.escaped.insert(shape.type);
  if (is_initialising) findings.preceding.insert(shape.type);
}

Formula Executor::as_number(const Value& value) {
  if (value.is(Value::Kind::ordering)) {
    const Formulas sides{value.parts[0].term, value.parts[1].term};
    const int sign = decide(build(Op::less, sides)) ? -1 : decide(build(Op::equal, sides)) ? 0 : 1;
    if (sign == 0 || !value.parts[0].is_scalar(Shape::Kind::moment)) return number(sign);
    Formula size = lost(schema.shape_of("I"), "only the sign of compareTo() is known").term;
    assume(build(sign < 0 ? Op::less : Op::greater, {size, number(0)}));
    return size;
  }
  if (value.is_scalar(Shape::Kind::boolean)) return number(decide(value.term) ? 1 : 0);
  if (value.is(Value::Kind::scalar) && value.shape->is_number()) return value.term;
  if (value.is_scalar(Shape::Kind::token)) return cast(value, "I").term;
  throw TooHard{"it calculates with a value that is not known"};
}

Formula Executor::as_truth(const Value& value) {
  if (value.is_scalar(Shape::Kind::token)) return cast(value, "Z").term;
  return value.is_scalar(Shape::Kind::boolean) ? value.term : build(Op::not_equal, {as_number(value), number(0)});
}

Formula Executor::token_of(const Value& value, const Shape& shape) {
  if (value.is(Value::Kind::scalar) && value.shape == &shape) return value.term;
  const std::string why = fmt::format("it is not known which {} this is", java::source_name(shape.descriptor));
  escape(value);
  const Value now = followed(value);
  if (now.is(Value::Kind::scalar) && !now.shape->is(Shape::Kind::boolean))
    return now.shape == &shape
               ? now.term
               : any("as " + to_text(now.term), shape, source_within(now.term, nullptr, why), false).term;
  if (!now.is(Value::Kind::object)) return lost(shape, why).term;
  // Value objects with the same fields are equal.
  const Cell& object = cell(now.cell);
  std::string key = std::to_string(now.cell);
  Source source{Source::Role::lost, "unknown", note(why), {}, {}, now.cell};
  const auto is_plain = [](const auto& field) {
    return field.second.is(Value::Kind::scalar) && !field.second.shape->is(Shape::Kind::boolean);
  };
  Formulas terms;
  for (const auto& [field, part] : object.fields) {
    if (is_plain(std::pair(field, part))) terms.push_back(part.term);
  }
  if (!terms.empty() &&
      std::ranges::all_of(object.fields,
                          [&](const auto& one) { return is_plain(one) || one.second.is(Value::Kind::null); }) &&
      survey.own_method(*object.type, "equals", "(Ljava/lang/Object;)Z") != nullptr) {
    const auto whole = terms.size() == 1 ? wholes_.find(terms[0]->name) : wholes_.end();
    if (whole != wholes_.end() && whole->second->type == shape.sort) return whole->second;
    key = object.type->name;
    for (const auto& [field, part] : object.fields) key += " " + (part.term ? to_text(part.term) : "");
    std::erase_if(terms, [](const Formula& term) { return free_identifiers(term).empty(); });
    if (terms.size() == 1) source = source_within(terms[0], nullptr, why);
  }
  return any("new " + key, shape, source, false).term;
}

Formulas Executor::leaves_of(const Value& value, const Shape& shape) {
  if (!shape.is(Shape::Kind::composite)) return {pack(value, shape)};
  const Value whole = cast(followed(value), shape.descriptor);
  if (whole.shape != &shape) throw TooHard{"it mixes values of different classes"};
  Formulas leaves;
  for (std::size_t i = 0; i < shape.parts.size(); ++i) {
    const auto& [field, part] = shape.parts[i];
    const Value inner = whole.is(Value::Kind::composite) ? whole.parts[i] : cell(whole.cell).fields.at(field);
    check_stored(*field, inner);
    std::ranges::move(leaves_of(inner, *part), std::back_inserter(leaves));
  }
  if (whole.is(Value::Kind::object)) escape(whole);
  return leaves;
}

Formula Executor::pack(const Value& value, const Shape& shape) {
  if (shape.is(Shape::Kind::composite)) return tuple_of(leaves_of(value, shape));
  const Value now = followed(value);
  if (now.is(Value::Kind::null) || !shape.is_storable)
    throw TooHard{"it puts null, or a value that is not understood, into a collection"};
  if (shape.is(Shape::Kind::token)) return token_of(now, shape);
  if (shape.is_number()) return as_number(now);
  if (shape.is(Shape::Kind::boolean)) return build(Op::bool_of, {as_truth(now)});
  const Value stored =
      now.is(Value::Kind::object) && schema.holds(now.shape->type) ? publish(now) : cast(now, shape.descriptor);
  if (!stored.is(Value::Kind::scalar) || stored.shape != &shape) throw TooHard{"it mixes values of different classes"};
  return stored.term;
}

Value Executor::from_leaves(std::span<const Formula>& leaves, const Shape& shape) {
  if (shape.is(Shape::Kind::composite)) {
    Value whole{Value::Kind::composite, &shape};
    for (const auto& [field, part] : shape.parts) {
      whole.parts.push_back(from_leaves(leaves, *part));
    }
    return whole;
  }
  const Formula term = leaves.front();
  leaves = leaves.subspan(1);
  return {Value::Kind::scalar, &shape,
          shape.is(Shape::Kind::boolean) ? build(Op::equal, {term, make(Op::true_value)}) : term};
}

Value Executor::unpack(const Formula& term, const Shape& shape) {
  Formulas leaves{term};
  while (leaves[0]->type.is(Type::Kind::pair)) {
    leaves.insert(leaves.begin() + 1, second_of(leaves[0]));
    leaves[0] = first_of(leaves[0]);
  }
  std::span<const Formula> rest = leaves;
  return from_leaves(rest, shape);
}

bool Executor::is_newer(const Formula& term, const Formula& formula) const {
  const Unknown* entity = is_unknown(term) ? unknowns.find(term->name) : nullptr;
  const auto is_late = [&](const Symbol& one) {
    return Unknowns::number_of(one.name) >= Unknowns::number_of(term->name);
  };
  const auto may_be_it = [&](const Symbol& one) {
    return is_late(one) && std::ranges::none_of(state.conditions, [&](const Formula& fact) {
             return fact->op == Op::member && fact->operands[0]->name == one.name &&
                    !mentions_any(fact->operands[1], is_late);
           });
  };
  return entity != nullptr && entity->source.role == Source::Role::created && !mentions_any(formula, may_be_it);
}

}  // namespace hanrei::extraction
