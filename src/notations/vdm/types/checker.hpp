#pragma once

#include <array>
#include <span>
#include <unordered_map>
#include <unordered_set>
#include <utility>

#include "notations/vdm/types/relations.hpp"

namespace hanrei::vdm {

// Resolves the names of a spec and gives every node a type. It refuses only what can never be right, and leaves the
// rest to tests at run time.
class Checker {
 public:
  explicit Checker(Spec& spec);

  // Checks the classes that have been added since the last call.
  void check_classes();
  // Checks the body of a definition that has no owner.
  void check_entry(Definition& entry);
  void add_global(Definition& variable) { globals_.push_back(&variable); }
  Diagnostics take_findings() { return std::exchange(findings_, {}); }

 private:
  using Definitions = std::vector<Definition*>;
  using Arguments = const std::vector<Type*>*;  // of the call that a name stands in, if it does

  struct Members {
    std::unordered_map<std::string_view, Definitions> values;
    std::unordered_map<std::string_view, Definition*> types;
  };

  // Where the checker is.
  struct Context {
    Class* owner = nullptr;
    Definition* member = nullptr;
    Definition* postcondition_of = nullptr;
    Type* result = nullptr;  // of the operation
    bool sees_state = true;
    Definitions locals;
    std::vector<std::string> type_parameters;
  };

  // classes.cpp
  void declare_conditions(Class& subject);
  void link_parents(Class& subject);
  void trace_lineage(Class& subject, int depth);
  void declare_members(Class& subject);
  void declare(Definition& definition);
  void declare_constants(Pattern& pattern, Definition& value);
  void declare_compositions(Type& type, Definition& around);
  void imply_type_functions(Definition& type);
  Definitions implied_conditions(Definition& callable);
  Definition* imply(Definition& origin, Role role, const std::string& prefix);
  void resolve_signatures(Class& subject);
  void break_cycle(Definition& type);
  void check_overloads(Definition& definition);
  void find_overridden(Definition& definition);
  void find_thread(Class& subject);
  void check_imports(const Class& module);

  // names.cpp
  void error(Position position, const std::string& message);
  void warn(Position position, const std::string& message, const char* code);
  Class* find_class(std::string_view name) const;
  Class* qualifying_class(const std::string& name, Position position);
  void resolve(Type& type);
  Definition* find_type(const Type& type);
  Definition* own_type(const Class& subject, std::string_view name) const;
  Definitions members_named(const Class& subject, std::string_view name) const;
  Definitions unqualified_members(const std::string& name) const;
  [[nodiscard]] bool is_accessible(const Definition& member) const;
  void check_access(const Definition& member, Position position);
  Definition* find_local(std::string_view name) const;
  void fail_unknown(const Node& node, const Class* within);
  Type* name(Node& node, Arguments arguments);
  Type* whole_state(Node& node);
  Type* old_name(Node& node);
  void check_needs_object(const Node& node);
  Type* field(Node& node, Arguments arguments);
  Definitions fitting(const Node& node, Definitions members, Arguments arguments);
  Type* use(Node& node, Definitions members);
  Type* type_of(Definition& definition);

  // definitions.cpp
  void check_definition(Definition& definition);
  void check_value(Definition& value);
  void check_callable(Definition& callable);
  Type* bind_parameters(Definition& callable);
  void check_measure(Definition& function);
  void spell_out_states(Definition& condition);
  void check_synchronization(Definition& definition);
  Definitions operations_named(const std::string& name, Position position);
  void check_mutexes(const Class& subject);
  void local_definition(Definition& definition);

  // patterns.cpp
  void bind_pattern(Pattern& pattern, Type* type, std::size_t scope);
  void bind_name(Pattern& pattern, Type* type, std::size_t scope);
  void bind_structure(Pattern& pattern, Type* type, std::size_t scope);
  void bind_all(std::span<Bind> binds, Type* otherwise = nullptr);
  void bind_alternatives(Arm& arm, Type* subject);
  const Type* resolve_record(Type*& type);

  // expressions.cpp
  Type* check(Node& node, Arguments arguments = nullptr);
  Type* infer(Node& node, Arguments arguments);
  void require(Node& node, const Type& wanted, std::string_view role);
  void compare(const Node& node, const Type& wanted, std::string_view role);
  void condition(Node* node);
  Type* collection(Node& node);
  Type* binder(Node& node);
  Type* record(Node& node);
  Type* modification(Node& node);
  Type* application(Node& node);
  Type* call_result(Node& node, const std::vector<Type*>& arguments);
  void check_call_is_allowed(const Node& call);
  Type* instantiation(Node& node, Arguments arguments);
  void instantiate_loosely(Node& node);
  Type* creation(Node& node);
  Type* type_test(Node& node);
  Type* branching(Node& node);

  // operators.cpp
  [[nodiscard]] Type* basic(TypeKind kind) const { return basics_[static_cast<std::size_t>(kind)]; }
  Type* holding(TypeKind kind, std::vector<Type*> parts, bool non_empty = false);
  Type* part_of(const Type& type, TypeKind kind, std::size_t index, std::size_t size = 0);
  Type* operand_part(const Node& operand, const Type& type, TypeKind kind, std::size_t index = 0);
  TypeKind number_kind(const Node& operand);
  Type* unary(Node& node);
  Type* arithmetic(Node& node);
  Type* relation(Node& node);
  Type* combination(Node& node);
  Type* composition(Node& node);

  // statements.cpp
  Type* statement(Node& node);
  Type* loop(Node& node);
  Type* assignment(Node& node);
  void check_target(Node& target);
  void assign_whole_state(Node& node);
  Type* give(Node& node);
  Type* in_turn(std::span<Node* const> statements);

  Spec& spec_;
  Diagnostics findings_;
  std::array<Type*, static_cast<std::size_t>(TypeKind::token) + 1> basics_{};
  Type* vacant_;
  std::unordered_map<std::string_view, Class*> classes_;
  std::vector<Members> members_;                 // for each class
  std::unordered_set<const Definition*> begun_;  // values, which are checked when first needed
  std::unordered_map<const Definition*, Definitions> type_functions_;
  Definitions globals_;
  Context here_;
  int depth_ = 0;
};

}  // namespace hanrei::vdm
