#pragma once

#include <functional>
#include <unordered_map>
#include <unordered_set>

#include "notations/vdm/java/java_type.hpp"

namespace hanrei::vdm::javagen {

// Whether it is so of the node or of one below it.
bool any_node(const Node* node, const std::function<bool(const Node&)>& holds);
bool calls_operation(const Node* node);
// Whether a postcondition may look into the objects of this variable's old value.
bool needs_snapshot(const Definition& operation, const Definition& variable);

// An operation shares the counters and guards of the one that it overrides.
const Definition& gate_of(const Definition& operation);

// What must be settled about a member before any code that uses it is written.
struct MemberPlan {
  std::string name;
  std::string inner_name;            // of a method with its body, for calls that must not be dispatched
  std::vector<JavaType> parameters;  // the same for all that override one another
  JavaType type;                     // of the result or the variable
  std::vector<const Definition*> overriders;
  std::vector<const Definition*> uses;
  bool is_static = false;
  bool is_overloaded = false;
  bool is_abstract = false;
  bool is_shared = false;  // private, but used from outside its class
  bool is_lazy = false;  // static, and in a class of its own, since Java's order of initialisation could read it early
  bool is_native = false;
  bool may_be_unset = false;
  bool is_in_guard = false;
  bool is_in_invariant = false;
  bool has_history = false;
  bool keeps_total = false;
};

struct ClassPlan {
  std::string name;
  const Class* superclass = nullptr;
  std::vector<const Definition*> data;  // constants and variables, each after those that it needs
  bool has_subclasses = false;
  bool is_made_bare = false;  // without a constructor
  bool is_abstract = false;
  bool has_invariant = false;  // its own or an inherited one
  bool needs_start = false;    // it matters when its static variables are initialised
};

// The decisions that take the whole specification to make.
class Plan {
 public:
  Plan(const Spec& spec, const Definition* entry, Diagnostics& refusals);

  [[nodiscard]] const MemberPlan& operator[](const Definition& member) const { return members_[member.id]; }
  [[nodiscard]] const ClassPlan& operator[](const Class& subject) const { return classes_[subject.id]; }
  // In Java, which has only one superclass.
  [[nodiscard]] bool extends(const Class* descendant, const Class* ancestor) const;
  [[nodiscard]] bool is_class_name(const std::string& name) const { return class_names_.contains(name); }

  [[nodiscard]] bool takes_snapshots() const { return takes_snapshots_; }

 private:
  using Reached = std::unordered_set<const Definition*>;

  // plan.cpp
  void survey(const Definition& member);
  void note_use(const Definition& member, const Node& node);
  void note_type(const Definition& member, const Type* type);
  void note_call(const Definition& member, const Node& callee);
  [[nodiscard]] Reached reach(const Definition& member, bool through_data) const;
  void find_instance_methods();
  [[nodiscard]] bool is_only_a_namespace(const Class& subject) const;
  void choose_superclass(const Class& subject);
  void find_abstract(const Class& subject);
  void mark_watched(const Definition& rule);
  void share_gates();
  void order_data();
  void place_data(const Definition& member, Reached& placed);

  // naming.cpp
  void name_classes();
  void name_members(const Class& subject);
  void choose_signature(const Definition& callable);
  void choose_storage(const Definition& variable);
  using MethodsByName = std::unordered_map<std::string, std::vector<const Definition*>>;
  void name_method(const Definition& callable, MethodsByName& others);
  [[nodiscard]] std::vector<const Definition*> family_of(const Definition& callable) const;

  const Spec& spec_;

  Diagnostics& refusals_;
  std::vector<MemberPlan> members_;
  std::vector<ClassPlan> classes_;
  std::vector<const Definition*> all_;  // written and implied
  std::vector<std::pair<const Definition*, const Node*>> qualified_calls_;
  std::unordered_set<std::string> class_names_;
  std::unordered_set<const Class*> created_;

  std::unordered_set<const Class*> used_as_type_;
  bool takes_snapshots_ = false;
};

}  // namespace hanrei::vdm::javagen
