#include <fmt/format.h>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/showing.hpp"

// Objects, static variables, and the invariants of both.
namespace hanrei::vdm::exec {
namespace {

std::set<const Class*> roots_of(const Class& object_class) {
  std::set<const Class*> roots;
  for (const Class* ancestor : object_class.lineage) {
    if (ancestor->parents.empty()) roots.insert(ancestor);
  }
  return roots;
}

}  // namespace

void Machine::free_unreachable_objects() {
  std::vector<bool> is_reached(world.objects.size());
  const auto mark = [&](Values roots) {
    trace_objects(roots, world.objects, [&](std::size_t index) {
      const bool is_new = !is_reached[index];
      is_reached[index] = true;
      return is_new;
    });
  };
  mark({&world.statics, 1});
  for (const Thread& thread : world.threads) {
    mark(live_registers(thread));
    mark({&thread.object, 1});
  }
  for (std::size_t i = 0; i < is_reached.size(); ++i) {
    if (!is_reached[i]) world.objects[i] = nil();
  }
  while (!world.objects.empty() && !world.objects.back().is_cell()) world.objects.pop_back();
  first_free_ = 0;
  collect_at_ = std::max<std::size_t>(1U << 16U, 2 * world.objects.size());
}

Value Machine::allocate(Layout& layout) {
  std::vector<Value>& objects = world.objects;
  if (first_free_ >= collect_at_ && nesting_ == 0 && turn_ == nullptr && slices_left > UINT32_MAX)
    free_unreachable_objects();
  while (first_free_ < objects.size() && objects[first_free_].is_cell()) ++first_free_;
  if (first_free_ == objects.size()) objects.emplace_back();
  objects[first_free_] = layout.blank;
  return {Tag::object, static_cast<std::int64_t>(first_free_)};
}

Value Machine::construct(const Class& object_class, const Definition* constructor,
                         std::vector<Value> self_and_arguments) {
  ++nesting_;  // the values are not where the collector looks
  Value object = self_and_arguments[0] = allocate(program.layout(object_class));
  --nesting_;
  call(program.routine({.form = Origin::Form::construction, .owner = &object_class}), {&object, 1});
  if (constructor != nullptr) call(program.routine(*constructor), self_and_arguments);
  make_own(world.objects[object.payload()]).items[0] = boolean(false);
  check_invariants(object, -1);
  return object;
}

Value& Machine::static_variable(int variable) {
  const auto slot = static_cast<std::size_t>(program.variables()[variable].static_slot);
  Cell& statics = make_own(world.statics, std::max(slot + 1, world.statics.size()) - world.statics.size());
  while (statics.size <= slot) add_item(statics, nothing());
  return statics.items[slot];
}

const Value& Machine::read(const Value& object, int variable) {
  const Variable& wanted = program.variables()[variable];
  const int slot = wanted.static_slot;
  if (slot < 0) {
    if (object.is(Tag::nil))
      fail(fmt::format("'{}' is an instance variable, and there is no object here", wanted.name));
    const Layout& layout = layout_of(expect(object, Tag::object));
    if (layout.slot_of(variable) < 0) fail(fmt::format("an object of class {} has no '{}'", layout.name, wanted.name));
    return world.objects[object.payload()][layout.slot_of(variable)];
  }
  if (slot >= std::ssize(world.statics) || world.statics[slot].is(Tag::nothing)) {
    // A value that is defined by itself finds itself undefined.
    static_variable(variable) = wanted.definition == nullptr ? small(0) : Value();
    if (const Definition* defined = wanted.definition) {
      const Value none = nil();
      call(program.routine(
               {Origin::Form::initialiser, defined->kind == DefinitionKind::constant ? defined->origin : defined}),
           {&none, 1});
    }
  }
  return world.statics[slot];
}

Value& Machine::slot_of(const Value& object, int variable) {
  if (program.variables()[variable].static_slot >= 0) return static_variable(variable);
  read(object, variable);
  return make_own(world.objects[object.payload()]).items[layout_of(object).slot_of(variable)];
}

Value Machine::field_of(const Value& whole, FieldSite& site) {
  if (!whole.is(Tag::object) && !whole.is(Tag::record)) fail_as_not(whole, "a record or an object");
  const Value& fields = whole.is(Tag::object) ? world.objects[whole.payload()] : whole;
  const Shape& shape = *fields.cell().shape;
  if (&shape != site.shape) {
    const auto found = std::ranges::find(shape.fields, site.name, &Field::name);
    if (found == shape.fields.end()) fail(fmt::format("{} has no field '{}'", brief(whole, world.objects), site.name));
    site.shape = &shape;
    site.index = found - shape.fields.begin();
  }
  if (whole.is(Tag::object) && turn_ != nullptr && turn_->has_company)
    give_up(fmt::format("the class that has '{}' is not known here, so threads that share it cannot be followed",
                        site.name));
  return fields[site.index];
}

void Machine::check_state_invariant(const Class& module) {
  if (module.state == nullptr || module.state->invariant == nullptr) return;
  const RunType& type = *program.type(*module.state->type);
  const Value state = make_cell(Tag::record, type.parts.size(), type.record);
  for (const Definition* variable : state_variables(module)) {
    const Value field = read(nil(), program.variable(*variable));
    if (field.is(Tag::undefined)) return;
    add_item(state.cell(), field);
  }
  if (!meets_invariant(state, type))
    throw Fault{engine::Kind::invariant, fmt::format("{} breaks the invariant of the state", brief(state))};
}

// After a write to the variable, or with none, after construction. An invariant waits until all that it reads is set.
void Machine::check_invariants(const Value& object, int variable) {
  const Class* owner = variable >= 0 ? program.variables()[variable].definition->owner : nullptr;
  if (owner != nullptr && owner->is_module) {
    check_state_invariant(*owner);
    return;
  }
  const bool has_object = object.is(Tag::object);
  if (has_object ? world.objects[object.payload()][0].payload() != 0 : owner == nullptr) return;
  const Layout& layout = has_object ? layout_of(object) : program.layout(*owner);
  const bool is_watched = variable < 0 || (variable < std::ssize(layout.watched) && layout.watched[variable]);
  if (!is_watched && !(has_object && layout.watches_all)) return;
  for (const Layout::Invariant& invariant : layout.invariants) {
    const auto is_unset = [&](int used) {
      return (!has_object && program.variables()[used].static_slot < 0) || read(object, used).is(Tag::undefined);
    };
    if (std::ranges::any_of(invariant.variables, is_unset)) continue;
    if (expect(call(*invariant.routine, {&object, 1}), Tag::boolean).payload() != 0) continue;
    std::set<std::string> values;
    for (const int used : invariant.variables)
      values.insert(program.variables()[used].name + " = " + brief(read(object, used), world.objects, 60));
    throw Fault{engine::Kind::invariant, fmt::format("{} at line {} is false{}{}", invariant.routine->name,
                                                     invariant.routine->origin.definition->position.line,
                                                     values.empty() ? "" : " of ", fmt::join(values, ", "))};
  }
}

void Machine::check_callers_invariants(int variable) {
  std::set<std::int64_t> watchers;
  for (const Frame& frame : thread_->frames) {
    const Value& self = thread_->stack[frame.base];
    if (self.is(Tag::object) && std::ranges::count(layout_of(self).watched_in_others, variable) != 0)
      watchers.insert(self.payload());
  }
  for (const std::int64_t watcher : watchers) check_invariants({Tag::object, watcher}, -1);
}

void Machine::remember(const Value& root, Value& copies) {
  Value pairs = make_cell(Tag::sequence, 0);
  std::unordered_set<std::size_t> met;
  trace_objects({&root, 1}, world.objects, [&](std::size_t index) {
    if (!met.insert(index).second) return false;
    const Value object(Tag::object, static_cast<std::int64_t>(index));
    may_act(is_shared(object));
    Cell& cell = make_own(pairs, 2);
    add_item(cell, object);
    add_item(cell, world.objects[index]);
    return true;
  });
  copies = override_with(std::move(copies), to_map(std::move(pairs)));
}

void Machine::recall(Value& copies, const Value& only) {
  Cell& map = make_own(copies);
  const auto exchange = [&](std::size_t i) {
    std::swap(map.items[map.capacity + i], world.objects[map.items[i].payload()]);
  };
  for (std::size_t i = 0; i < map.size && only.is(Tag::nil); ++i) exchange(i);
  if (const std::ptrdiff_t found = position_in(copies, only); found >= 0) exchange(found);
}

bool Machine::relate(const Instruction& in) {
  const auto kind = static_cast<Kind>(in.c);
  const bool has_two = kind == Kind::same_class || kind == Kind::same_base_class;
  if (!at(in.a).is(Tag::object) || (has_two && !at(in.a + 1).is(Tag::object))) return false;
  const Class& first = *layout_of(at(in.a)).object_class;
  const Class& second = has_two ? *layout_of(at(in.a + 1)).object_class : *in.detail.object_class;
  switch (kind) {
    case Kind::is_of_class: return descends_from(first, second);
    case Kind::is_of_base_class: return roots_of(first).contains(&second);
    case Kind::same_class: return &first == &second;
    default:
      return std::ranges::any_of(roots_of(first), [&](const Class* root) { return descends_from(second, *root); });
  }
}

Flow Machine::write_variable(const Instruction& in) {
  const Value object = at(in.a);
  if (turn_ != nullptr) {
    const Value written = take(in.b, false);
    if (!may_begin_stretch() || !may_access(object, in.c, &written)) return Flow::paused;
  }
  // Its initialisation must not come afterwards.
  if (program.variables()[in.c].static_slot >= 0) read(object, in.c);
  slot_of(object, in.c) = take(in.b, in.takes_b);
  const bool is_new = object.is(Tag::object) && world.objects[object.payload()][0].payload() != 0;
  if (!is_new) ++writes_;
  if (in.sense) check_invariants(object, in.c);
  if (in.sense && program.has_invariants_about_others()) check_callers_invariants(in.c);
  return Flow::going;
}

Flow Machine::perform_on_objects(const Instruction& in) {
  switch (in.op) {
    case Op::allocate: at(in.a) = allocate(program.layout(*in.detail.object_class)); break;
    case Op::relate: at(in.a) = boolean(relate(in)); break;
    case Op::initialise: static_variable(in.c) = at(in.b); break;
    case Op::remember: remember(at(in.b), at(in.a)); break;
    case Op::recall: recall(at(in.a), in.sense ? nil() : take(in.c, false)); break;
    case Op::constructed: {
      if (!may_begin_stretch()) return Flow::paused;
      const Value object = at(in.b);
      make_own(world.objects[object.payload()]).items[0] = boolean(false);
      check_invariants(object, -1);
      break;
    }
    case Op::detach:
      if (Value& held = slot_of(at(in.a), in.c); held.word() == at(in.b).word()) held = Value();
      break;
    case Op::write: return write_variable(in);
    default: {
      const Value object = in.op == Op::get_static ? nil() : take(in.b, false);
      if (turn_ != nullptr && in.op == Op::read && !may_access(object, in.c, nullptr)) return Flow::paused;
      FieldSite site{object.is(Tag::record) ? program.variables()[in.c].name : std::string()};
      const Value value = object.is(Tag::record) ? field_of(object, site) : read(object, in.c);
      at(in.a) = value;
    }
  }
  return Flow::going;
}

}  // namespace hanrei::vdm::exec
