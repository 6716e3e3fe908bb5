#include <fmt/format.h>

#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"
#include "support/text.hpp"

// Objects and their fields: those of this path, of the state, and of the world outside.
namespace hanrei::extraction {
namespace {

std::string owner_text(const Value& object) { return object.is(Value::Kind::scalar) ? to_text(object.term) : ""; }

std::string hint_for(const Class& type) {
  std::string hint(simple_name(type.name));
  if (!hint.empty() && hint[0] >= 'A' && hint[0] <= 'Z') hint[0] += 'a' - 'A';
  return hint;
}

}  // namespace

const Cell& Executor::cell(int number) const {
  const auto own = state.heap.find(number);
  if (own != state.heap.end()) return *own->second;
  const auto lasting = permanent_.find(number);
  if (lasting == permanent_.end()) throw TooHard{"it uses an object that was lost track of"};
  return *lasting->second;
}

Cell& Executor::edit(int number) {
  const auto copy = std::make_shared<Cell>(cell(number));
  state.heap[number] = copy;
  return *copy;
}

int Executor::allocate(Cell cell) {
  const int number = serial();
  state.heap[number] = std::make_shared<Cell>(std::move(cell));
  return number;
}

Value Executor::create(std::string_view class_name) {
  const Shape& shape = schema.shape_of("L" + std::string(class_name) + ";");
  Cell object{shape.type};
  for (const Field* field : shape.type != nullptr ? survey.fields_of(*shape.type) : std::vector<const Field*>{}) {
    const char kind = java::kind_of(field->member.descriptor);
    object.fields[field] = kind == 'L' ? Value{Value::Kind::null} : integer(number(0));
  }
  const Value made{.kind = Value::Kind::object, .shape = &shape, .cell = allocate(std::move(object))};
  if (shape.type != schema.root.type) return made;
  // Each new object of the root's class may be the one that the machine is about.
  if (is_initialising && state.root_cell < 0 && (stack.empty() || choose(2) == 0)) state.root_cell = made.cell;
  if (!is_initialising) findings.makes_others = true;
  return made;
}

Value Executor::followed(const Value& value) {
  Value now = value;
  const auto assigned = state.assignments.find(value.slot);
  if (value.slot != nullptr && assigned != state.assignments.end() && value.tag != assigned->second) {
    const auto old = state.replaced.find({value.slot, value.tag});
    if (old == state.replaced.end()) throw TooHard{"it uses a collection after the field has been given another"};
    now.slot = nullptr;
    now.cell = old->second;
  }
  if (now.cell < 0 || now.is(Value::Kind::iterator)) return now;
  const Cell& place = cell(now.cell);
  if (now.is(Value::Kind::object) && permanent_.contains(now.cell) && place.type != nullptr && place.type->is_own() &&
      (survey.is_mutable(*place.type) || now.shape->is(Shape::Kind::repository))) {
    admit(*now.shape);
    return any("static " + std::to_string(now.cell), *now.shape,
               {Source::Role::lost, "shared", note("a static object may have been changed")}, false);
  }
  if (!place.forward) return now;
  Value target = followed(*place.forward);
  if (now.is(Value::Kind::collection)) {
    target.view = now.view;
    target.is_read_only = now.is_read_only;
  }
  return target;
}

Value Executor::outside_field(const Value& object, const Field& field) {
  const auto write = state.outside.find(&field);
  const std::string owner = owner_text(object);
  if (write != state.outside.end() && write->second.owner == owner && !write->second.value.is(Value::Kind::none))
    return write->second.value;
  const int since = write != state.outside.end() ? write->second.serial : -1;
  const Shape& shape = schema.shape_of(type_of(field));
  admit(shape);
  Source source = source_within(object.term, &field, field.title() + " is not in the state");
  source.birth = std::max(source.birth.value_or(since), since);
  if (since >= 0) source.position.reset();
  const bool is_whole = object.is_scalar(Shape::Kind::token) && !survey.is_mutable(*field.owner) &&
                        survey.fields_of(*field.owner).size() == 1;
  Value value =
      any(fmt::format("{} of {} {} {}", field.member.name, field.owner->name, owner, since), shape, source, true);
  if (is_whole && value.is(Value::Kind::scalar) && is_unknown(value.term)) wholes_[value.term->name] = object.term;
  return value;
}

Value Executor::get_field(const Value& object, const Field& field) {
  Value owner = dereference(object);
  const auto part_lost = [&] {
    return lost(schema.shape_of(type_of(field)), field.title() + " is not in the state", true);
  };
  if (owner.is_scalar(Shape::Kind::enumeration)) {
    const auto behind = enum_object(owner);
    if (!behind) return part_lost();
    owner = *behind;
  }
  Value value;
  if (owner.is(Value::Kind::object) && cell(owner.cell).fields.contains(&field)) {
    value = cell(owner.cell).fields.at(&field);
  } else if (owner.is(Value::Kind::composite)) {
    const auto& parts = owner.shape->parts;
    const auto part = std::ranges::find(parts, &field, &std::pair<const Field*, const Shape*>::first);
    value = part == parts.end() ? part_lost() : owner.parts[part - parts.begin()];
  } else if (owner.is(Value::Kind::root) || owner.is_scalar(Shape::Kind::instance)) {
    const Slot* slot = schema.slot_of(*owner.shape->type, field);
    value = slot != nullptr ? load(*slot, owner.term) : outside_field(owner, field);
  } else {
    value = owner.is_scalar(Shape::Kind::token) ? outside_field(owner, field) : part_lost();
  }
  if (value.field == nullptr) value.field = &field;
  return value;
}

void Executor::put_field(const Value& object, const Field& field, const Value& value) {
  const Value owner = dereference(object);
  if (owner.is(Value::Kind::object) && !permanent_.contains(owner.cell)) {
    edit(owner.cell).fields[&field] = value;
    return;
  }
  if (owner.is(Value::Kind::root) || owner.is_scalar(Shape::Kind::instance)) {
    if (const Slot* slot = schema.slot_of(*owner.shape->type, field)) {
      store(*slot, owner.term, value, false);
      return;
    }
    approximate(field.title() + " is not in the state");
  } else if (!owner.is_scalar(Shape::Kind::token)) {
    throw TooHard{"it changes " + field.title() + ", which was taken to be constant"};
  } else if (owner.shape->type == schema.root.type) {
    findings.is_shared = true;
  } else if (schema.is_inside(*field.owner) && owner.shape->type != nullptr && schema.is_inside(*owner.shape->type)) {
    findings.exposed.insert(&field);
    forget_effects({.written = {&field}}, field.title() + " is changed through a superclass");
  }
  escape(value);
  state.outside[&field] = {serial(), owner_text(owner), value};
}

// The class is initialised once, apart from all paths, and its objects are kept for good.
std::optional<Value> Executor::static_value(const Field& field) {
  const Class& type = *field.owner;
  if (!survey.is_fixed_static(field)) return std::nullopt;
  const auto [entry, is_new] = statics_.emplace(&type, -1);
  const Method* initialiser = is_new ? survey.own_method(type, "<clinit>", "()V") : nullptr;
  if (initialiser != nullptr && initialiser->owner == &type) {
    const int number = entry->second = unknowns.count();
    unknowns.add({}, Type::boolean());
    State start = first_state();
    start.heap[number] = std::make_shared<Cell>();
    const bool was_initialising = std::exchange(is_initialising, false);
    try {
      Outcomes outcomes = run_from(std::move(start), [&] { return interpret(*this, *initialiser, {}); });
      std::erase_if(outcomes, [](const Outcome& one) { return !one.thrown.empty(); });
      if (outcomes.size() == 1) permanent_.merge(outcomes[0].state.heap);
    } catch (const TooHard&) {  // NOLINT(bugprone-empty-catch): its fields stay unknown
    }
    is_initialising = was_initialising;
  }
  if (!state.heap.contains(entry->second) && !permanent_.contains(entry->second)) return std::nullopt;
  const auto& fields = cell(entry->second).fields;
  return fields.contains(&field) ? std::optional(fields.at(&field)) : std::nullopt;
}

std::optional<Value> Executor::enum_object(const Value& constant) {
  if (!constant.shape->type->is_own()) return std::nullopt;
  const std::string& name = schema.meaning_of(pick_constant(constant.term)).text;
  const Field* field = survey.code().field({constant.shape->type->name, name, constant.shape->descriptor});
  const auto object = field != nullptr ? static_value(*field) : std::nullopt;
  return object && object->is(Value::Kind::object) ? object : std::nullopt;
}

Value Executor::get_static(const java::MemberName& name) {
  if (name.name == "$assertionsDisabled") return integer(number(0));
  if (auto constant = library_constant(*this, name)) return *constant;
  const Field* field = survey.code().field(name);
  if (field == nullptr)
    return lost(schema.shape_of(name.descriptor), "the field " + std::string(name.name) + " is not known");
  const Shape& shape = schema.shape_of(type_of(*field));
  if (has_flag(*field, java::flag::is_enum) && shape.is(Shape::Kind::enumeration))
    return {Value::Kind::scalar, &shape, schema.enum_constant(shape, name.name)};
  if (auto fixed = static_value(*field)) return *fixed;
  Value value = outside_field({}, *field);
  if (has_flag(*field, java::flag::is_final)) value.null = value.as_set = nullptr;
  return value;
}

void Executor::put_static(const java::MemberName& name, const Value& value) {
  const Field* field = survey.code().field(name);
  const auto statics = field != nullptr ? statics_.find(field->owner) : statics_.end();
  if (statics != statics_.end() && state.heap.contains(statics->second)) {
    edit(statics->second).fields[field] = value;
    return;
  }
  escape(value);
  if (field != nullptr) state.outside[field] = {serial(), "", value};
}

Value Executor::publish(const Value& object) {
  const Class& type = *object.shape->type;
  Value entity{Value::Kind::root, object.shape};
  if (object.cell != state.root_cell) {
    Formula& instances = state.variables[schema.instances_of(type)];
    entity.kind = Value::Kind::scalar;
    entity.term = new_unknown(object.shape->sort, {Source::Role::created, "new_" + hint_for(type)},
                              [](const Formula&) { return Formulas{}; });
    assume(build(Op::not_member, {entity.term, instances}));
    instances = build(Op::set_union, {instances, singleton(entity.term)});
    state.assigned_at[schema.instances_of(type)] = site();
  }
  const std::map<const Field*, Value> fields = cell(object.cell).fields;
  edit(object.cell) = {.type = &type, .forward = entity};
  for (const Field* field : survey.fields_of(type)) {
    if (const Slot* slot = schema.slot_of(type, *field)) {
      store(*slot, entity.term, fields.at(field), true);
    } else {
      escape(fields.at(field));
    }
  }
  return entity;
}

// An entry can change its map, and does not say which that is.
void Executor::escape_entries() { findings.exposed.insert(entry_sources.begin(), entry_sources.end()); }

// The method is not run, and may hand on what it reads in a value of this type.
void Executor::escape_through(const Method& method, std::string_view descriptor) {
  const Shape& shape = schema.shape_of(descriptor);
  const bool may_hold_anything =
      contains_any(descriptor, {"Ljava/lang/Object;", "Iterator", "Map$Entry", "/function/", "/stream/"});
  const bool is_own_object =
      shape.type != nullptr && shape.type->is_own() && survey.effects_of(method).created.contains(shape.type);
  if (shape.is(Shape::Kind::instance)) findings.escaped.insert(shape.type);
  if (!shape.is(Shape::Kind::collection) && !shape.is(Shape::Kind::optional) && !may_hold_anything &&
      !(is_own_object && shape.is(Shape::Kind::token) && survey.is_mutable(*shape.type)))
    return;
  for (const Field* field : survey.effects_of(method).read) {
    if (container_of(type_of(*field).class_name()) != Container::none && schema.is_inside(*field->owner))
      findings.exposed.insert(field);
  }
}

void Executor::escape_collection(const Value& collection, bool now) {
  const Contents contents = contents_of(collection);
  for (const Shape* part : {contents.key, contents.element}) {
    if (part != nullptr && part->is(Shape::Kind::instance)) findings.escaped.insert(part->type);
  }
  if (contents.entries) escape_entries();
  for (const Values& values : {contents.keys, contents.items}) {
    for (const Value& item : values) escape(item, now);
  }
  if (collection.is_read_only) return;
  if (collection.slot != nullptr) {
    findings.exposed.insert(collection.slot->field);
    if (now) forget_slot(*collection.slot, collection.slot->field->title() + " is handed to code that may change it");
    return;
  }
  Contents then = now ? blurred(Contents(cell(collection.cell).contents)) : cell(collection.cell).contents;
  Cell& shared = edit(collection.cell);
  shared.is_shared = true;
  shared.contents = std::move(then);
}

void Executor::escape(const Value& value, bool now) {
  const Value one = followed(value);
  if (one.cell >= 0 && (one.cell == state.root_cell || !escaping_.insert(one.cell).second)) return;
  const std::shared_ptr<void> leave(nullptr, [&](void*) { escaping_.erase(one.cell); });
  if (one.shape != nullptr && one.shape->is(Shape::Kind::instance)) {
    findings.escaped.insert(one.shape->type);
    if (one.is(Value::Kind::object)) publish(one);
  } else if (one.is(Value::Kind::collection)) {
    escape_collection(one, now);
  } else if (one.is(Value::Kind::entry) && one.parts.size() == 2) {
    escape_entries();
  } else if (one.is(Value::Kind::iterator)) {
    escape(Value(cell(one.cell).source), now);
  } else if (one.is(Value::Kind::object)) {
    const Cell object = cell(one.cell);
    for (const auto& [field, part] : object.fields) escape(part, now);
    if (object.type != nullptr && object.type->is_own() && survey.is_mutable(*object.type) &&
        one.shape->is(Shape::Kind::token))
      edit(one.cell) = {
          .type = object.type,
          .forward = lost(*one.shape, "this " + object.type->title() + " is not followed once it is handed on")};
  }
  for (const Value& part : one.parts) escape(part, now);
  const Method* body = one.is(Value::Kind::lambda) ? survey.code().method(one.target) : nullptr;
  if (body == nullptr || body->instructions.empty()) return;
  if (body->result() != "V") escape_through(*body, body->result());
  for (const std::string_view parameter : body->parameters()) {
    if (contains(parameter, "/function/")) escape_through(*body, parameter);
  }
  const Effects& effects = survey.effects_of(*body);
  for (const Variable& variable : schema.variables) {
    if (variable.field != nullptr && effects.may_change(*variable.field)) findings.exposed.insert(variable.field);
  }
  if (now) forget_effects(effects, "a lambda is handed to code that may call it");
}

}  // namespace hanrei::extraction
