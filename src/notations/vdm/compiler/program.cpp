#include "notations/vdm/compiler/program.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "engine/state_hash.hpp"
#include "notations/vdm/compiler/compiler.hpp"
#include "notations/vdm/compiler/own_equality.hpp"

namespace hanrei::vdm::exec {
namespace {

constexpr std::array<std::string_view, 5> history_words{"req", "act", "fin", "active", "waiting"};

constexpr std::uint32_t bit_of(Tag tag) { return 1U << static_cast<unsigned>(tag); }

// Fills in what lets most values pass without a look at the type's parts.
void add_short_cuts(RunType& type) {
  switch (type.kind) {
    case TypeKind::nil: type.tags = bit_of(Tag::nil); break;
    case TypeKind::boolean: type.tags = bit_of(Tag::boolean); break;
    case TypeKind::character: type.tags = bit_of(Tag::character); break;
    case TypeKind::token: type.tags = bit_of(Tag::token); break;
    case TypeKind::unit: type.tags = bit_of(Tag::nothing); break;
    case TypeKind::function:
    case TypeKind::operation: type.tags = bit_of(Tag::function); break;
    case TypeKind::nat1: type.least = small(1).word(); break;
    case TypeKind::nat: type.least = 0; break;
    case TypeKind::integer: type.tags = bit_of(Tag::integer) | bit_of(Tag::big); break;
    case TypeKind::rational:
    case TypeKind::real: type.tags = bit_of(Tag::integer) | bit_of(Tag::big) | bit_of(Tag::real); break;
    case TypeKind::any: type.tags = ~0U; break;
    case TypeKind::optional: type.tags = bit_of(Tag::nil); [[fallthrough]];
    case TypeKind::named:
    case TypeKind::choice:
      for (const RunType* part : type.parts) {
        if (type.invariant != nullptr) break;
        type.tags |= part->tags;
        type.least = std::min(type.least, part->least);
      }
      break;
    default: break;
  }
  if ((type.tags & bit_of(Tag::integer)) != 0) type.least = INT64_MIN;
}

std::string name_of(const Origin& origin) {
  using Form = Origin::Form;
  if (origin.form == Form::construction) return "new " + origin.owner->name;
  if (origin.form == Form::composition || origin.form == Form::iteration) return "a composed function";
  if (origin.form == Form::lambda) return "lambda";
  const Definition* definition = origin.definition;
  if (origin.form == Form::main || definition == nullptr || definition->owner == nullptr) return {};
  switch (definition->kind) {
    case DefinitionKind::invariant: return "the invariant of " + definition->owner->name;
    case DefinitionKind::permission: return "a permission predicate of " + definition->owner->name;
    case DefinitionKind::thread: return "the thread of " + definition->owner->name;
    case DefinitionKind::value: return "the values of " + definition->owner->name;
    default: return definition->is_local ? definition->name : qualified_name(*definition);
  }
}

}  // namespace

History history_named(std::string_view word) {
  return static_cast<History>(std::ranges::find(history_words, word) - history_words.begin());
}

std::vector<const Definition*> state_variables(const Class& module) {
  std::vector<const Definition*> variables;
  std::ranges::copy_if(module.definitions, std::back_inserter(variables),
                       [](const Definition* member) { return member->kind == DefinitionKind::variable; });
  return variables;
}

Definition* default_constructor(const Class& object_class) {
  const auto found = std::ranges::find_if(object_class.definitions, [](const Definition* member) {
    return member->is_constructor && (member->parameters.empty() || member->parameters[0].empty());
  });
  return found == object_class.definitions.end() ? nullptr : *found;
}

void for_each_node(const Node* node, const std::function<void(const Node&)>& visit) {
  if (node == nullptr) return;
  visit(*node);
  for (const Node* child : children(*node)) for_each_node(child, visit);
}

Program::Program(Specification& specification, Mode mode, NativeFinder find_native)
    : specification_(specification), mode_(mode), find_native_(find_native) {
  survey();
}

// An expression may bring in a library, so this is done again for each.
void Program::survey() {
  for (; surveyed_ < spec().classes.size(); ++surveyed_) {
    for (const Definition* member : spec().classes[surveyed_].definitions) {
      overridden_.insert(member->overridden.begin(), member->overridden.end());
      has_equality_clauses_ |= member->equality != nullptr;
      has_threads_ |= member->kind == DefinitionKind::thread;
      for (const Definition* operation : member->operations) {
        gated_.insert(operation->name);
        if (member->kind == DefinitionKind::mutex) counted_.emplace(operation->name, History::active);
      }
      if (member->kind != DefinitionKind::permission) continue;
      for_each_node(member->body, [&](const Node& node) {
        if (node.kind != Kind::history) return;
        for (const Definition* operation : node.candidates) {
          gated_.insert(operation->name);
          counted_.emplace(operation->name, history_named(node.text));
        }
      });
    }
  }
}

bool Program::is_counted(const Definition& operation, History history) const {
  return counted_.contains({operation.name, history});
}

void Program::ask_for(std::uint64_t need) {
  if (holds_back) throw HeldBack{need};
  ++additions_;
}

void Program::note_reading(std::uint64_t digest) {
  if (readings_.contains(digest)) return;
  ask_for(digest);
  readings_.insert(digest);
}

std::uint64_t Program::knowledge() const {
  std::uint64_t digest = additions_;
  const auto add = [&](const std::string& name, std::uint64_t more) {
    digest = engine::scramble(digest) + std::hash<std::string>{}(name) + more;
  };
  for (std::size_t i = 1; i < shapes_.size(); ++i) add(shapes_[i]->name, 0);
  for (const std::uint64_t reading : readings_) add({}, reading);
  for (const Variable& variable : variables_) add(variable.name, static_cast<std::uint64_t>(variable.sharing));
  return digest;
}

void Program::number(Shape& shape, std::string name) {
  shape.number = static_cast<std::uint32_t>(shapes_.size());
  shape.name = std::move(name);
  shapes_.push_back(&shape);
}

Routine& Program::routine(const Origin& origin) {
  if (const auto known = routines_.find(origin); known != routines_.end()) return known->second;
  ask_for(origin.definition);
  Routine& routine = routines_[origin];
  survey();
  routine.origin = origin;
  number(routine, origin.form == Origin::Form::test_step ? std::string(spec().text(*origin.node)) : name_of(origin));
  if (origin.form == Origin::Form::lambda) {
    routine.arity = origin.node->binds.size();
  } else if (origin.form <= Origin::Form::precondition && origin.level < std::ssize(origin.definition->parameters)) {
    routine.arity = origin.definition->parameters[origin.level].size();
  }
  return routine;
}

Routine& Program::method(Layout& layout, Routine& declared) {
  if (layout.methods[declared.number] != nullptr) return *layout.methods[declared.number];
  Origin origin = declared.origin;
  if (!descends_from(*layout.object_class, *origin.definition->owner))
    fail("an object of class " + layout.name + " has no " + declared.name);
  origin.definition = &dispatch(*layout.object_class, *origin.definition);
  for (std::size_t i = 0; i < std::min(origin.types.size(), origin.definition->type_parameters.size()); ++i)
    origin.types[i].first = origin.definition->type_parameters[i];
  layout.methods.set(declared.number, &routine(origin));
  return *layout.methods[declared.number];
}

void Program::prepare(Routine& routine) {
  if (!routine.code.empty()) return;
  ask_for(&routine);
  Compiler(*this, routine).compile();
}

const RunType* Program::defined_type(const Type& type) {
  const Definition& definition = *type.definition;
  const bool is_record = type.kind == TypeKind::record;
  if (!is_record && definition.type->kind == TypeKind::record && definition.type->definition == &definition)
    return defined_type(*definition.type);
  if (const auto known = defined_types_.find({&definition, is_record}); known != defined_types_.end())
    return &known->second;
  ask_for(&definition);
  RunType& made = defined_types_[{&definition, is_record}];
  made.kind = type.kind;
  made.text = is_record ? type.name : definition.name;
  made.invariant = definition.invariant;
  if (is_record) {
    RecordShape& shape = records_.emplace_back();
    number(shape, type.name);
    shape.fields = type.fields;
    for (std::size_t i = 0; i < shape.fields.size() && has_equality_clauses_; ++i)
      shape.fields[i].has_own_equality = definition.equality != nullptr || hides_equality(type.parts[i]);
    shape.type = &made;
    made.record = &shape;
    for (const Type* part : type.parts) made.parts.push_back(this->type(*part));
  } else {
    made.parts = {this->type(*definition.type)};
    made.bare = made.parts[0]->bare;
    add_short_cuts(made);
  }
  return &made;
}

const RunType* Program::type(const Type& type, const TypeArguments& arguments) {
  constexpr int deepest_type = 4000;
  // A refusal leaves types half made, so the depth then stays at the limit and none is given out again.
  if (type_depth_ == deepest_type)
    throw InputError(spec().place(type.position), "with its names spelled out, a type is nested more than 4,000 deep");
  ++type_depth_;
  const RunType* made = made_type(type, arguments);
  --type_depth_;
  return made;
}

const RunType* Program::made_type(const Type& type, const TypeArguments& arguments) {
  if ((type.kind == TypeKind::named || type.kind == TypeKind::record) && type.definition != nullptr) {
    const RunType* defined = defined_type(type);
    const bool is_alias = defined->kind == TypeKind::named && defined->invariant == nullptr && !defined->parts.empty();
    // One name for a collection lets its values remember that they passed.
    return is_alias && defined->bare != nullptr ? defined->parts[0] : defined;
  }
  if (type.kind == TypeKind::variable) {
    const auto given = std::ranges::find(arguments, type.name, &TypeArguments::value_type::first);
    return given != arguments.end() ? given->second : this->type(Type{});
  }
  std::vector<const RunType*> parts;
  parts.reserve(type.parts.size());
  for (const Type* part : type.parts) parts.push_back(this->type(*part, arguments));
  const bool is_narrowed = type.non_empty || type.injective;
  const std::string& name = type.kind == TypeKind::object ? type.object_class->name : type.name;
  const auto [entry, is_new] = built_types_.try_emplace({type.kind, is_narrowed, name, parts});
  RunType& made = entry->second;
  if (!is_new) return &made;
  made = {.kind = type.kind,
          .non_empty = type.non_empty,
          .injective = type.injective,
          .parts = std::move(parts),
          .object_class = type.object_class,
          .text = type_text(type)};
  if (type.kind == TypeKind::quote) made.quote = quote_named(type.name);
  if (type.kind >= TypeKind::set && type.kind <= TypeKind::map)
    made.bare = is_narrowed ? this->type({.kind = type.kind, .parts = type.parts}, arguments) : &made;
  add_short_cuts(made);
  return &made;
}

int Program::variable(const Definition& definition) {
  if (!variable_numbers_.contains(&definition)) ask_for(&definition);
  const auto [entry, is_new] = variable_numbers_.try_emplace(&definition, variables_.size());
  if (!is_new) return entry->second;
  const bool is_static = definition.is_static || definition.kind == DefinitionKind::constant;
  variables_.push_back({&definition, definition.name, is_static ? static_cast<int>(static_count_++) : -1});
  return entry->second;
}

// Operations of one name share their counters, in each object or, if they are static, in their class.
int Program::counter(const Definition& operation, History history) {
  const Class* owner = operation.is_static ? operation.owner : nullptr;
  if (!counters_.contains({owner, operation.name, history})) ask_for(&operation);
  const auto [entry, is_new] = counters_.try_emplace({owner, operation.name, history}, variables_.size());
  if (!is_new) return entry->second;
  const std::string name = fmt::format("#{}({})", history_words[static_cast<int>(history)], operation.name);
  variables_.push_back({nullptr, name, owner != nullptr ? static_cast<int>(static_count_++) : -1, Sharing::contested});
  return entry->second;
}

void Program::add_slot(Layout& layout, int variable) {
  if (variables_[variable].static_slot >= 0 || layout.slot_of(variable) >= 0) return;
  layout.slots.set(variable, static_cast<int>(layout.fields.size()));
  layout.fields.push_back({variables_[variable].name, variables_[variable].definition == nullptr});
}

void Program::add_counters(Layout& layout, const Definition& guard) {
  if (guard.kind == DefinitionKind::mutex) {
    for (const Definition* operation : guard.operations) add_slot(layout, counter(*operation, History::active));
    return;
  }
  for_each_node(guard.body, [&](const Node& node) {
    if (node.kind != Kind::history) return;
    for (const Definition* operation : node.candidates) add_slot(layout, counter(*operation, history_named(node.text)));
  });
}

void Program::add_invariant(Layout& layout, const Definition& invariant) {
  Layout::Invariant added{&routine({Origin::Form::body, &invariant})};
  std::set<const Definition*> called;
  const Node* selected_from = nullptr;
  std::function<void(const Node&)> note = [&](const Node& node) {
    const bool is_own = node.kind == Kind::name || (node.kind == Kind::field && node.parts[0]->kind == Kind::self);
    const Definition* used = node.definition;
    // `self` is met just after a member of it. Any other may be read in ways that are not seen here.
    if (node.kind == Kind::self) layout.watches_all |= &node != selected_from;
    if (node.kind == Kind::field) selected_from = node.parts[0];
    if (used == nullptr) return;
    if (!is_own) {
      if (node.kind == Kind::field && used->kind == DefinitionKind::variable) {
        layout.watched_in_others.push_back(variable(*used));
        has_invariants_about_others_ = true;
      }
      return;
    }
    if (used->kind == DefinitionKind::variable) added.variables.push_back(variable(*used));
    if (used->kind == DefinitionKind::operation && called.insert(used).second)
      for_each_node(dispatch(*layout.object_class, *used).body, note);
  };
  for_each_node(invariant.body, note);
  layout.watched.resize(variables_.size());
  for (const int number : added.variables) layout.watched[number] = true;
  layout.invariants.push_back(std::move(added));
}

Layout& Program::layout(const Class& object_class) {
  if (const auto known = layouts_.find(&object_class); known != layouts_.end()) return known->second;
  ask_for(&object_class);
  Layout& layout = layouts_[&object_class];
  number(layout, object_class.name);
  layout.object_class = &object_class;
  layout.fields.push_back({"", true});
  for (const Class* ancestor : object_class.lineage) {
    for (const Definition* member : ancestor->definitions) {
      if (member->kind == DefinitionKind::variable) add_slot(layout, variable(*member));
      if (member->kind == DefinitionKind::invariant) add_invariant(layout, *member);
      if (member->kind == DefinitionKind::permission || member->kind == DefinitionKind::mutex)
        add_counters(layout, *member);
    }
  }
  layout.blank = make_cell(Tag::fields, layout.fields.size(), &layout);
  for (const Field& field : layout.fields) add_item(layout.blank.cell(), field.ignored ? small(0) : Value());
  layout.blank.cell().items[0] = boolean(true);
  return layout;
}

void Program::add_guards(Gate& gate, const Class& object_class, const Definition& operation) {
  const auto is_it = [&](const Definition* other) { return other->name == operation.name; };
  for (const Class* ancestor : object_class.lineage) {
    for (const Definition* guard : ancestor->definitions) {
      if (!std::ranges::any_of(guard->operations, is_it)) continue;
      if (guard->kind == DefinitionKind::permission) gate.permissions.push_back(guard);
      for (const auto& group : guard->groups) {
        if (guard->kind == DefinitionKind::mutex && !group.empty() && (guard->groups.size() == 1 || !is_it(group[0])))
          gate.exclusions.push_back({counter(*group[0], History::active), guard});
      }
    }
  }
}

const Gate* Program::gate(Layout& layout, const Definition& operation) {
  if (holds_back && !layout.gates.contains(&operation)) ask_for(&operation);
  const auto [entry, is_new] = layout.gates.try_emplace(&operation);
  Gate& gate = entry->second;
  additions_ += is_new ? 1 : 0;
  // What an overriding operation calls of its ancestor is part of the call that has already passed.
  if (is_new && &dispatch(*layout.object_class, operation) == &operation) {
    add_guards(gate, *layout.object_class, operation);
    for (std::size_t i = 0; i < gate.counters.size(); ++i) {
      const auto history = static_cast<History>(i);
      const int kept = is_counted(operation, history) ? counter(operation, history) : -1;
      if (kept >= 0 && (operation.is_static || layout.slot_of(kept) >= 0)) gate.counters[i] = kept;
    }
  }
  const bool is_open = gate.permissions.empty() && gate.exclusions.empty() && std::ranges::max(gate.counters) < 0;
  return is_open ? nullptr : &gate;
}

}  // namespace hanrei::vdm::exec
