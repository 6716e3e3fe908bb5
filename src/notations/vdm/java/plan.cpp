#include "notations/vdm/java/plan.hpp"

#include <fmt/format.h>

#include <algorithm>

namespace hanrei::vdm::javagen {
namespace {

bool is_data(const Definition& member) {
  return member.kind == DefinitionKind::constant || member.kind == DefinitionKind::variable;
}
bool is_static_data(const Definition* member) { return is_data(*member) && member->is_static; }
bool is_left_to_subclasses(const Definition& member) {
  return member.body != nullptr && member.body->kind == Kind::left_to_subclasses;
}

std::vector<const Node*> nodes_of(const Definition& member) {
  const Definition& source = member.kind == DefinitionKind::constant ? *member.origin : member;
  return {source.body, source.pre, source.post};
}

bool opens_old_value(const Node& node, const Definition& variable, bool is_opened) {
  if (node.kind == Kind::old_name) return is_opened && node.definition == &variable;
  is_opened |= node.kind == Kind::field || node.kind >= Kind::let || !node.binds.empty() ||
               (node.kind == Kind::apply && is_callable(node.parts[0]->definition));
  return std::ranges::any_of(children(node),
                             [&](const Node* child) { return opens_old_value(*child, variable, is_opened); });
}

}  // namespace

bool needs_snapshot(const Definition& operation, const Definition& variable) {
  return operation.post != nullptr && may_hold_objects(*variable.type) &&
         opens_old_value(*operation.post, variable, false);
}

bool any_node(const Node* node, const std::function<bool(const Node&)>& holds) {
  return node != nullptr && (holds(*node) || std::ranges::any_of(children(*node), [&](const Node* child) {
                               return any_node(child, holds);
                             }));
}

bool calls_operation(const Node* node) {
  return any_node(node, [](const Node& part) {
    return part.kind == Kind::create ||
           (part.definition != nullptr && part.definition->kind == DefinitionKind::operation &&
            !part.definition->is_pure);
  });
}

Plan::Plan(const Spec& spec, const Definition* entry, Diagnostics& refusals)
    : spec_(spec), refusals_(refusals), members_(spec.definitions.size()), classes_(spec.classes.size()) {
  for (const Class& subject : spec.classes) {
    all_.insert(all_.end(), subject.definitions.begin(), subject.definitions.end());
    all_.insert(all_.end(), subject.implied.begin(), subject.implied.end());
  }
  for (const Definition* member : all_) {
    for (const Definition* overridden : member->overridden) members_[overridden->id].overriders.push_back(member);
  }
  for (const Definition* member : all_) survey(*member);
  if (entry != nullptr && entry->owner == nullptr) survey(*entry);
  if (entry != nullptr && entry->owner != nullptr)
    classes_[(*created_.insert(entry->owner).first)->id].is_made_bare = true;
  for (const Class& subject : spec.classes) {
    // VDMUnit makes objects of the classes of tests, and calls their operations.
    const auto is_test = [](const Class* ancestor) { return ancestor->is_library && ancestor->name == "Test"; };
    if (subject.is_library || std::ranges::none_of(subject.lineage, is_test)) continue;
    classes_[subject.id].is_made_bare = true;
    for (const Definition* member : subject.definitions)
      members_[member->id].is_shared |= member->is_constructor || member->name.starts_with("test");
  }
  find_instance_methods();
  for (const Class& subject : spec.classes) choose_superclass(subject);
  for (const Definition* member : all_) mark_watched(*member);
  share_gates();
  for (const auto& [caller, callee] : qualified_calls_) note_call(*caller, *callee);
  for (const Class& subject : spec.classes) find_abstract(subject);
  order_data();
  name_classes();
  std::vector<const Class*> parents_first;
  parents_first.reserve(spec.classes.size());
  for (const Class& subject : spec.classes) parents_first.push_back(&subject);
  std::ranges::sort(parents_first, {},
                    [](const Class* subject) { return std::pair(subject->lineage.size(), subject->id); });
  for (const Class* subject : parents_first) name_members(*subject);
}

bool Plan::extends(const Class* descendant, const Class* ancestor) const {
  while (descendant != nullptr && descendant != ancestor) descendant = classes_[descendant->id].superclass;
  return descendant != nullptr;
}

const Definition& gate_of(const Definition& operation) {
  const auto is_dispatched = [](const Definition* one) {
    return one->kind == DefinitionKind::operation && !one->is_static;
  };
  const auto first = std::ranges::find_if(operation.overridden, is_dispatched);
  return *(first == operation.overridden.end() || operation.is_static ? &operation : *first);
}

void Plan::share_gates() {
  for (const Definition* member : all_) {
    MemberPlan& gate = members_[gate_of(*member).id];
    gate.has_history |= members_[member->id].has_history;
    gate.keeps_total |= members_[member->id].keeps_total;
  }
  for (const Definition* member : all_) members_[member->id].has_history = members_[gate_of(*member).id].has_history;
}

void Plan::survey(const Definition& member) {
  for (const Definition* read : member.old_reads) takes_snapshots_ |= needs_snapshot(member, *read);
  for (const Definition* operation : member.operations) members_[operation->id].has_history = true;
  note_type(member, member.type);
  if (member.invariant != nullptr) members_[member.id].uses.push_back(member.invariant);
  for (const Node* root : nodes_of(member)) {
    any_node(root, [&](const Node& node) {
      note_use(member, node);
      return false;
    });
  }
}

void Plan::note_type(const Definition& member, const Type* type) {
  if (type == nullptr) return;
  if (type->definition != nullptr) members_[member.id].uses.push_back(type->definition);
  if (type->kind == TypeKind::object && !member.is_constructor && member.kind != DefinitionKind::constant)
    used_as_type_.insert(type->object_class);
  if (type->kind == TypeKind::record && &member != type->definition) return;
  for (const Type* part : type->parts) note_type(member, part);
}

void Plan::note_use(const Definition& member, const Node& node) {
  auto& uses = members_[member.id].uses;
  std::vector<const Definition*> named(node.candidates.begin(), node.candidates.end());
  if (node.definition != nullptr) named.push_back(node.definition);
  for (const Definition* used : named) {
    if (used->kind == DefinitionKind::local || used->is_local) continue;
    uses.push_back(used);
    members_[used->id].is_shared |= used->owner != member.owner;
  }
  if (node.kind == Kind::history) {
    for (const Definition* operation : named) {
      members_[operation->id].has_history = true;
      members_[operation->id].keeps_total |= node.text != "active" && node.text != "waiting";
    }
  }
  if ((node.kind == Kind::name || node.kind == Kind::field) && is_callable(node.definition) &&
      (!node.qualifier.empty() || node.definition->is_constructor))
    qualified_calls_.emplace_back(&member, &node);
  for (const Definition* local : node.definitions) note_type(member, local->type);
  if (node.kind != Kind::create) {
    for (const Type* type : node.types) note_type(member, type);
    return;
  }
  const Class& made = *node.types[0]->object_class;
  created_.insert(&made);
  classes_[made.id].is_made_bare |= node.definition == nullptr;
  for (const Class* ancestor : made.lineage) {
    for (const Definition* part : ancestor->definitions) {
      if ((part->kind == DefinitionKind::variable && !part->is_static) || part->kind == DefinitionKind::invariant ||
          (part->is_constructor && part->parameters[0].empty()))
        uses.push_back(part);
    }
  }
}

// A`op() is not dispatched, and passes no guard again. Java can say that only of the method that a class inherits.
void Plan::note_call(const Definition& member, const Node& callee) {
  const Definition& target = *callee.definition;
  MemberPlan& plan = members_[target.id];
  if (target.is_constructor) {
    plan.inner_name = "init";
    return;
  }
  if (plan.is_static || plan.overriders.empty()) return;
  const Class* above = member.owner == nullptr ? nullptr : classes_[member.owner->id].superclass;
  if (callee.kind == Kind::field || plan.has_history || !extends(above, target.owner) ||
      &dispatch(*above, target) != &target || is_left_to_subclasses(target))
    plan.inner_name = "own";
}

// Everything that it may use, itself only if by way of something else.
Plan::Reached Plan::reach(const Definition& member, bool through_data) const {
  Reached reached;
  std::vector<const Definition*> open{&member};
  while (!open.empty()) {
    const MemberPlan& plan = members_[open.back()->id];
    open.pop_back();
    for (const auto* list : {&plan.uses, &plan.overriders}) {
      for (const Definition* used : *list) {
        if (reached.insert(used).second && (through_data || !is_data(*used))) open.push_back(used);
      }
    }
  }
  return reached;
}

// A function is a static method unless it needs an object. So is an operation of a class without variables that is
// inherited beside another, so that the class need not be a superclass.
void Plan::find_instance_methods() {
  std::unordered_set<const Class*> helpers;
  const auto is_of_object = [](const Definition* member) {
    return member->kind == DefinitionKind::variable && !member->is_static;
  };
  const auto is_helping = [&](const Class* ancestor) {
    return std::ranges::none_of(ancestor->definitions, is_of_object);
  };
  for (const Class& subject : spec_.classes) {
    if (subject.parents.size() > 1)
      std::ranges::copy_if(subject.lineage, std::inserter(helpers, helpers.end()), is_helping);
  }
  for (const Definition* member : all_) {
    const auto is_dispatched = [](const Definition* other) { return !other->is_static; };
    const bool is_overriding = std::ranges::any_of(member->overridden, is_dispatched) ||
                               std::ranges::any_of(members_[member->id].overriders, is_dispatched);
    const bool is_helper = member->kind == DefinitionKind::operation && helpers.contains(member->owner) &&
                           !member->is_constructor && !members_[member->id].has_history;
    members_[member->id].is_static = member->is_static || ((member->kind == DefinitionKind::function || is_helper) &&
                                                           !is_overriding && !is_left_to_subclasses(*member));
  }
  const auto needs_object = [&](const Node& node) {
    const Definition* used = node.definition;
    return node.kind == Kind::self ||
           (node.kind == Kind::name && used != nullptr && used->kind != DefinitionKind::local && !used->is_local &&
            !members_[used->id].is_static);
  };
  for (bool changed = true; changed;) {
    changed = false;
    for (const Definition* member : all_) {
      if (member->is_static || !members_[member->id].is_static) continue;
      if (std::ranges::none_of(nodes_of(*member), [&](const Node* root) { return any_node(root, needs_object); }))
        continue;
      members_[member->id].is_static = false;
      changed = true;
    }
  }
}

bool Plan::is_only_a_namespace(const Class& subject) const {
  return std::ranges::all_of(subject.lineage, [&](const Class* ancestor) {
    return !used_as_type_.contains(ancestor) &&
           std::ranges::all_of(ancestor->definitions, [&](const Definition* member) {
             return members_[member->id].is_static || member->kind == DefinitionKind::trace;
           });
  });
}

void Plan::choose_superclass(const Class& subject) {
  ClassPlan& plan = classes_[subject.id];
  for (const Class* parent : subject.parents) {
    if (subject.parents.size() > 1 && is_only_a_namespace(*parent)) continue;
    if (plan.superclass != nullptr && descends_from(*plan.superclass, *parent)) continue;
    if (plan.superclass != nullptr && !descends_from(*parent, *plan.superclass)) {
      refusals_.push_back(
          {Severity::error, spec_.place(subject.position),
           fmt::format("multiple inheritance cannot be translated to Java: both {} and {} have operations or instance "
                       "variables, or are used as types; make one an instance variable",
                       plan.superclass->name, parent->name),
           "untranslatable"});
      break;
    }
    plan.superclass = parent;
  }
  if (plan.superclass != nullptr) classes_[plan.superclass->id].has_subclasses = true;
  for (const Class* ancestor : subject.lineage)
    plan.has_invariant |= std::ranges::count(ancestor->definitions, DefinitionKind::invariant, &Definition::kind) > 0;
}

// VDM lets a class be instantiated though it leaves something to its subclasses.
void Plan::find_abstract(const Class& subject) {
  for (const Definition* member : subject.definitions) {
    if (!is_left_to_subclasses(*member) || members_[member->id].is_static || member->is_constructor ||
        !members_[member->id].inner_name.empty())
      continue;
    const auto lacks_it = [&](const Class* other) {
      return descends_from(*other, subject) && &dispatch(*other, *member) == member;
    };
    if (std::ranges::any_of(created_, lacks_it)) continue;
    members_[member->id].is_abstract = true;
    for (const Class& other : spec_.classes) classes_[other.id].is_abstract |= lacks_it(&other);
  }
}

void Plan::mark_watched(const Definition& rule) {
  if (rule.kind != DefinitionKind::permission && rule.kind != DefinitionKind::invariant) return;
  if (rule.kind == DefinitionKind::permission) {
    // #fin(op) does not call it.
    auto& uses = members_[rule.id].uses;
    std::erase_if(uses, [&](const Definition* used) {
      return used->kind == DefinitionKind::operation &&
             !any_node(rule.body, [&](const Node& node) { return node.definition == used; });
    });
  }
  for (const Definition* used : reach(rule, false)) {
    if (used->kind == DefinitionKind::variable)
      (rule.kind == DefinitionKind::permission ? members_[used->id].is_in_guard : members_[used->id].is_in_invariant) =
          true;
  }
}

void Plan::order_data() {
  // Which classes the initialisation of each may start.
  std::vector<std::unordered_set<const Class*>> starts(classes_.size());
  std::unordered_map<const Definition*, Reached> reached;
  for (const Definition* member : all_) {
    if (!is_static_data(member)) continue;
    for (const Definition* used : reached[member] = reach(*member, true)) {
      starts[member->owner->id].insert(used->owner);
      classes_[member->owner->id].needs_start |=
          used->kind == DefinitionKind::variable || used->kind == DefinitionKind::operation;
    }
    classes_[member->owner->id].needs_start |= calls_operation(nodes_of(*member)[0]);
  }
  for (const Class& subject : spec_.classes) starts[subject.id].insert(subject.lineage.begin(), subject.lineage.end());
  for (const Class& between : spec_.classes) {
    for (auto& started : starts) {
      if (&started != &starts[between.id] && started.contains(&between))
        started.insert(starts[between.id].begin(), starts[between.id].end());
    }
  }
  for (const auto& entry : reached) {
    const Definition* member = entry.first;
    members_[member->id].is_lazy = std::ranges::any_of(entry.second, [&](const Definition* used) {
      return used == member ||
             (is_static_data(used) && used->owner != member->owner && starts[used->owner->id].contains(member->owner));
    });
  }
  Reached placed;
  for (const Definition* member : all_) {
    if (is_static_data(member) && member->kind == DefinitionKind::constant) place_data(*member, placed);
  }
  for (const Definition* member : all_) {
    if (is_data(*member)) place_data(*member, placed);
  }
}

void Plan::place_data(const Definition& member, Reached& placed) {
  if (!placed.insert(&member).second) return;
  std::vector<const Definition*> needed = members_[member.id].uses;
  if (member.is_static) {
    const Reached reached = reach(member, true);
    needed.assign(reached.begin(), reached.end());
  }
  std::erase_if(needed, [&](const Definition* used) {
    return !is_data(*used) || used->owner != member.owner || used->is_static != member.is_static;
  });
  std::ranges::sort(needed, {}, &Definition::id);
  for (const Definition* used : needed) place_data(*used, placed);
  classes_[member.owner->id].data.push_back(&member);
}

}  // namespace hanrei::vdm::javagen
