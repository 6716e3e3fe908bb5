#include <algorithm>

#include "bridges/extraction/execution/executor.hpp"

// Reading and writing the machine's variables.
namespace hanrei::extraction {
namespace {

using Holding = Variable::Holding;
using Form = Contents::Form;

// The relation in which the owner has these members in place of the old ones.
Formula with_image(const Formula& relation, const Formula& owner, const Formula& old, const Formula& members) {
  if (same(members, old)) return relation;
  const auto pairs = [&](const Formula& set) { return build(Op::product, {singleton(owner), set}); };
  if (old->op == Op::empty_set) return build(Op::set_union, {relation, pairs(members)});
  if ((members->op == Op::set_union || members->op == Op::set_difference) && same(members->operands[0], old))
    return build(members->op, {relation, pairs(members->operands[1])});
  return build(Op::set_union, {build(Op::domain_subtraction, {singleton(owner), relation}), pairs(members)});
}

}  // namespace

// The part of a function or relation that matters at the owner. It decides whether earlier writes were to the same one.
Formula Executor::narrowed(Formula function, const Formula& owner) {
  const auto is_owner = [&](const Formula& other) {
    return same(other, owner) ||
           (!is_newer(other, owner) && !is_newer(owner, other) && decide(build(Op::equal, {owner, other})));
  };
  for (;;) {
    const eventb::Node& node = *function;
    if (is_newer(owner, function)) return no_members(node.type.element());
    if (node.op == Op::overriding && is_point(node[1])) {
      const eventb::Node& pair = *node[1]->operands[0];
      if (is_owner(pair[0])) return point(owner, pair[1]);
      function = Formula(node[0]);
    } else if (node.op == Op::domain_subtraction && is_single(node[0])) {
      if (is_owner(node[0]->operands[0])) return no_members(node.type.element());
      function = Formula(node[1]);
    } else {
      return function;
    }
  }
}

Value Executor::load(const Slot& slot, const Formula& owner) {
  if (slot.holding == Holding::set || slot.holding == Holding::map) {
    const auto assigned = state.assignments.find(&slot);
    return {.kind = Value::Kind::collection,
            .shape = slot.shape,
            .term = owner,
            .slot = &slot,
            .tag = assigned == state.assignments.end() ? 0 : assigned->second};
  }
  Formulas leaves;
  for (const std::size_t variable : slot.variables)
    leaves.push_back(owner ? narrowed(state.variables[variable], owner) : state.variables[variable]);
  if (slot.holding == Holding::value) {
    for (Formula& leaf : leaves) leaf = owner ? build(Op::apply, {leaf, owner}) : leaf;
    std::span<const Formula> rest = leaves;
    return from_leaves(rest, *slot.shape);
  }
  const Formula& whole = leaves[0];
  const Formula set = !owner ? whole
                      : is_point(whole) && same(whole->operands[0]->operands[0], owner)
                          ? singleton(whole->operands[0]->operands[1])
                          : build(Op::image, {whole, singleton(owner)});
  Value value{Value::Kind::null};
  if (is_single(set)) {
    value = unpack(set->operands[0], slot.content());
  } else if (set->op != Op::empty_set) {
    if (owner) {
      value = unpack(build(Op::apply, {whole, owner}), slot.content());
    } else {
      const Source source{Source::Role::chosen,  "the_" + std::string(slot.field->member.name), -1, {}, {},
                          unknowns.birth_of(set)};
      value = any("in " + to_text(set), slot.content(), source, false);
      const Formula fact = implies(opposite(is_empty(set)), build(Op::member, {pack(value, slot.content()), set}));
      for (const Formula& leaf : leaves_of(value, slot.content())) unknowns.at(leaf).definition = {fact};
    }
    value.null = is_empty(set);
    value.as_set = set;
  }
  return slot.shape->is(Shape::Kind::optional) ? optional_of(value) : value;
}

void Executor::check_stored(const Field& field, const Value& value) {
  const Formula is_null = known(value.is_null());
  if (is_null->op == Op::falsity) return;
  if (is_null->op == Op::truth || !value.is_trusted) learn(&Findings::nullable, field);
  findings.unchecked.insert(&field);
  assume(opposite(is_null));
}

void Executor::assign(const Slot& slot, std::size_t variable, const Formula& owner, const Formula& value) {
  Formula& whole = state.variables[variable];
  if (size_of(whole) + size_of(value) > 8 * largest_formula) throw TooHard{"what it does is too long to write"};
  const Holding holding = schema.variables[variable].holding;
  state.assigned_at[variable] = site();
  if (!slot.is_per_instance) {
    whole = value;
  } else if (holding == Holding::optional && is_single(value)) {
    whole = build(Op::overriding, {whole, point(owner, value->operands[0])});
  } else if (holding == Holding::optional || holding == Holding::set) {
    const Formula old =
        is_newer(owner, whole) ? no_members(value->type.element()) : build(Op::image, {whole, singleton(owner)});
    whole = with_image(whole, owner, old, value);
  } else {
    whole = build(Op::overriding, {whole, point(owner, value)});
  }
}

void Executor::store_collection(const Slot& slot, const Formula& owner, const Value& value, bool is_new) {
  check_stored(*slot.field, value);
  const Value given = value.is_scalar(Shape::Kind::token) ? cast(value, slot.shape->descriptor) : followed(value);
  if (given.slot == &slot && same_or_absent(given.term, owner) && given.view == Value::View::whole) return;
  if (given.slot != nullptr) findings.exposed.insert(given.slot->field);
  if (!given.is(Value::Kind::collection) || given.slot != nullptr || given.view != Value::View::whole ||
      cell(given.cell).contents.container != slot.shape->container)
    learn(&Findings::untracked, *slot.field);
  if (!is_new) {
    const Value old = load(slot, owner);
    if (!slot.is_per_instance) state.replaced[{&slot, old.tag}] = allocate({.contents = contents_of(old)});
    state.assignments[&slot] = serial();
  }
  // A constant that cannot be changed may be in any number of fields.
  const bool is_constant = permanent_.contains(given.cell) && !cell(given.cell).is_shared;
  if (cell(given.cell).is_shared || (is_constant && !given.is_read_only)) findings.exposed.insert(slot.field);
  if (given.is_read_only || cell(given.cell).has_fixed_size) findings.frozen.insert(slot.field);
  const Value place = load(slot, owner);
  fill(place, Contents(cell(given.cell).contents));
  if (!is_constant) edit(given.cell) = {.forward = place};
}

void Executor::store(const Slot& slot, const Formula& owner, const Value& value, bool is_new) {
  if (slot.holding == Holding::set || slot.holding == Holding::map) {
    store_collection(slot, owner, value, is_new);
    return;
  }
  if (slot.holding == Holding::value) {
    check_stored(*slot.field, value);
    const Formulas leaves = leaves_of(value, *slot.shape);
    for (std::size_t i = 0; i < leaves.size(); ++i) assign(slot, slot.variables[i], owner, leaves[i]);
    return;
  }
  Value content = value;
  if (slot.shape->is(Shape::Kind::optional)) {
    check_stored(*slot.field, value);
    content = cast(value, slot.shape->descriptor);
    if (!content.is(Value::Kind::optional)) learn(&Findings::untracked, *slot.field);
    content = Value(content.parts[0]);
  }
  const Shape& shape = slot.content();
  const Op is_null = known(content.is_null())->op;
  const bool is_open = is_null != Op::truth && is_null != Op::falsity && content.as_set && content.shape == &shape;
  const Formula set = is_open                     ? content.as_set
                      : decide(content.is_null()) ? no_members(shape.sort)
                                                  : singleton(pack(content, shape));
  assign(slot, slot.variables[0], owner, set);
}

Value Executor::collection_of(Contents contents, bool is_read_only) {
  const Container container = contents.container;
  const Shape& shape = schema.shape_of(container == Container::map   ? "Ljava/util/Map;"
                                       : container == Container::set ? "Ljava/util/Set;"
                                                                     : "Ljava/util/List;");
  return {.kind = Value::Kind::collection,
          .shape = &shape,
          .is_read_only = is_read_only,
          .cell = allocate({.contents = std::move(contents)})};
}

Contents Executor::contents_of(const Value& collection) {
  const Value now = followed(collection);
  if (!now.is(Value::Kind::collection)) return {.form = Form::unknown};
  Contents contents;
  if (const Slot* slot = now.slot) {
    const Container container = slot->holding == Holding::stored ? Container::set : slot->shape->container;
    contents = {
        container, Form::symbolic, {}, {}, slot->shape->key, slot->shape->element, state.variables[slot->variables[0]]};
    if (slot->size) contents.size = state.variables[*slot->size];
    if (now.term && slot->size) contents.size = build(Op::apply, {narrowed(contents.size, now.term), now.term});
    if (now.term) {
      const Formula part = narrowed(contents.members, now.term);
      contents.members =
          contents.key != nullptr ? build(Op::apply, {part, now.term}) : build(Op::image, {part, singleton(now.term)});
    }
  } else {
    contents = cell(now.cell).contents;
  }
  if (now.view == Value::View::whole) return contents;
  Contents seen{now.view == Value::View::values ? Container::list : Container::set, contents.form};
  seen.element = now.view == Value::View::keys ? contents.key : contents.element;
  for (std::size_t i = 0; i < contents.keys.size(); ++i) {
    const Value entry{.kind = Value::Kind::entry, .parts = {contents.keys[i], contents.items[i]}};
    seen.items.push_back(now.view == Value::View::entries ? entry : entry.parts[now.view == Value::View::keys ? 0 : 1]);
  }
  if (now.view == Value::View::entries && contents.form == Form::unknown) {
    escape(collection_of(contents, true));
    seen.element = nullptr;
  }
  if (contents.form != Form::symbolic) return seen;
  seen.members = build(now.view == Value::View::values ? Op::range : Op::domain, {contents.members});
  if (now.view == Value::View::values) seen.size = build(Op::cardinality, {build(Op::domain, {contents.members})});
  if (now.view != Value::View::entries) return seen;
  seen.entries = contents.members;
  seen.key = contents.key;
  return seen;
}

Contents Executor::symbolic(const Contents& contents, const Shape* key, const Shape& element) {
  if (contents.form == Form::symbolic && contents.key == key && contents.element == &element && !contents.entries)
    return contents;
  Contents made{contents.container, Form::symbolic, {}, {}, key, &element};
  if (contents.form != Form::listed) {
    if (contents.element != &element) admit(element);
    const Shape shape{
        Shape::Kind::collection, "Ljava/util/Collection;", nullptr, {}, {}, contents.container, key, &element};
    const Value some =
        any(shape, {Source::Role::lost, "members", note("the members of this collection are not known")}, false);
    return cell(some.cell).contents;
  }
  made.members = no_members(key != nullptr ? Type::pair_of(key->sort, element.sort) : element.sort);
  bool may_repeat = false;
  for (std::size_t i = 0; i < contents.items.size(); ++i) {
    const Formula item = pack(dereference(contents.items[i]), element);
    if (key != nullptr) {
      made.members = build(Op::overriding, {made.members, point(pack(dereference(contents.keys[i]), *key), item)});
      continue;
    }
    const bool is_apart =
        contents.container == Container::set && (element.has_exact_equality || element.is(Shape::Kind::instance));
    may_repeat |=
        !is_apart && !is_newer(item, made.members) && known(build(Op::member, {item, made.members}))->op != Op::falsity;
    made.members = build(Op::set_union, {made.members, singleton(item)});
  }
  if (may_repeat) made.size = number(std::ssize(contents.items));
  return made;
}

void Executor::set_contents(const Value& collection, const Contents& contents, const Value& rewritten_key) {
  const Value now = followed(collection);
  const bool may_refuse = now.slot != nullptr && schema.findings.frozen.contains(now.slot->field);
  if (now.is_read_only || (may_refuse && decide(lost_truth(now.slot->field->title() + " may be unmodifiable"))))
    fail("java/lang/UnsupportedOperationException");
  if (!now.is(Value::Kind::collection) || now.view != Value::View::whole)
    throw TooHard{"it changes a map through one of its views"};
  disturb_iterators(now, rewritten_key);
  fill(now, contents);
}

// The owners of a field are not told apart, since they may be the same.
void Executor::disturb_iterators(const Value& collection, const Value& rewritten_key) {
  for (const auto& [number, iterator] : std::map(state.heap)) {
    if (!iterator->source.is(Value::Kind::collection) || iterator->phase == Cell::Phase::done) continue;
    const Value source = iterator->source.slot != nullptr ? iterator->source : followed(iterator->source);
    const Value& at = iterator->current.is(Value::Kind::entry) ? iterator->current.parts[0] : iterator->current;
    const bool is_at_key =
        rewritten_key.term && at.term && source.view != Value::View::values && same(at.term, rewritten_key.term);
    if (source.slot == collection.slot && source.cell == collection.cell && source.tag == collection.tag && !is_at_key)
      edit(number).is_stale = true;
  }
}

void Executor::fill(const Value& now, const Contents& contents) {
  if (contents.form == Form::symbolic) state.reordered = serial();
  if (now.slot == nullptr) {
    edit(now.cell).contents = contents;
    return;
  }
  const Slot& slot = *now.slot;
  const auto may_be_null = [&](const Value& item) {
    const Op is_null = known(item.is_null())->op;
    return item.is_trusted ? is_null == Op::truth : is_null != Op::falsity;
  };
  if (std::ranges::any_of(contents.items, may_be_null) || std::ranges::any_of(contents.keys, may_be_null))
    learn(&Findings::untracked, *slot.field);
  const Contents stored = symbolic(contents, slot.shape->key, *slot.shape->element);
  if (stored.size && !slot.size && slot.holding != Holding::stored) learn(&Findings::repeating, *slot.field);
  assign(slot, slot.variables[0], now.term, stored.members);
  if (slot.size)
    assign(slot, *slot.size, now.term, stored.size ? stored.size : build(Op::cardinality, {stored.members}));
}

Contents Executor::blurred(const Contents& contents, const Value& added) {
  Contents vague{
      contents.container, Form::unknown, {}, {}, contents.key, contents.entries ? nullptr : contents.element};
  if (contents.entries) escape_entries();
  Values items = contents.items;
  if (!added.is(Value::Kind::none)) items.push_back(added);
  for (const Value& key : contents.keys) escape(key);
  const Shape& anything = schema.shape_of("Ljava/lang/Object;");
  for (const Value& item : items) {
    const Value one = followed(item);
    const bool is_plain = one.shape != nullptr && one.shape->is_storable && !one.is(Value::Kind::root) &&
                          known(one.is_null())->op == Op::falsity;
    if (is_plain && (vague.element == nullptr || vague.element == one.shape)) {
      pack(one, *one.shape);
      vague.element = one.shape;
      continue;
    }
    if (vague.element != nullptr && vague.element->is(Shape::Kind::instance))
      findings.escaped.insert(vague.element->type);
    escape(one);
    vague.element = &anything;
  }
  return vague;
}

void Executor::forget_variable(std::size_t variable, const std::string& why) {
  const Variable& about = schema.variables[variable];
  const Formula old = state.variables[variable];
  const Formula range = schema.range_of(variable, state.variables);
  state.assigned_at[variable] = site();
  state.variables[variable] =
      new_unknown(old->type, {Source::Role::lost, "new_" + about.name, note(why)}, [&](const Formula& value) {
        Formulas facts{make(Op::member, {value, range})};
        std::ranges::copy(schema.side_conditions(variable, value, state.variables), std::back_inserter(facts));
        if (about.holding == Holding::instances && old->op != Op::empty_set)
          facts.push_back(make(Op::subset, {old, value}));
        return facts;
      });
}

void Executor::forget_slot(const Slot& slot, const std::string& why) {
  if (slot.holding == Holding::set && !slot.size &&
      (slot.shape->container == Container::list || !slot.shape->element->has_exact_equality))
    learn(&Findings::repeating, *slot.field);
  for (const std::size_t variable : slot.variables) forget_variable(variable, why);
  if (slot.size) forget_variable(*slot.size, why);
}

void Executor::forget_effects(const Effects& effects, const std::string& why) {
  std::vector<const Class*> owners = schema.entities;
  for (const Class* entity : owners) {
    if (effects.created.contains(entity)) forget_variable(schema.instances_of(*entity), why);
  }
  if (!is_initialising) owners.push_back(schema.root.type);
  for (const Class* owner : owners) {
    const bool has_more = owner != schema.root.type && effects.created.contains(owner);
    for (const Field* field : survey.fields_of(*owner)) {
      const Slot* slot = schema.slot_of(*owner, *field);
      if (slot == nullptr || !(has_more || effects.may_change(*field))) continue;
      if (slot->holding == Holding::value && !slot->shape->is_primitive() && survey.may_become_null(*field))
        learn(&Findings::nullable, *field);
      forget_slot(*slot, why);
    }
  }
  for (const Class* repository : effects.repositories) {
    if (const Slot* slot = schema.store_of(*repository)) forget_slot(*slot, why);
  }
  for (const Field* field : effects.written) state.outside[field] = {serial()};
}

}  // namespace hanrei::extraction
