#pragma once

#include <map>

#include "notations/csp/types/dot_rules.hpp"

namespace hanrei::csp {

// Hindley-Milner inference. As in FDR, a local definition is polymorphic only if it has an annotation.
class Inference {
 public:
  Inference(Program& program, const Budget& budget);

  // Fills in what each definition learns from its type. Throws InputError.
  void run();

 private:
  using Form = Types::Form;
  using Variables = std::map<std::string, Type>;

  struct Scheme {
    std::optional<Type> type;
    bool is_general = false;
    bool is_faulty = false;
    std::vector<DotConstraint> constraints;
    Variables outer;  // those in scope at its annotation
  };

  // inference.cpp
  void check_group(const std::vector<DefinitionId>& group);
  void open(DefinitionId id);
  void check_definition(DefinitionId id);
  void check_subtype(const Definition& subtype, Type type);
  Type members(const Expr& sets);
  void solve_waiting(Patience patience);
  void generalise(const std::vector<DefinitionId>& group);
  void record(DefinitionId id);
  Type use(DefinitionId id, Span span);
  Type annotated_type(const Expr& scheme, Form form_of_variables, Variables& variables);
  Type written_type(const Expr& type, const std::function<Type(const Expr&, bool)>& variable);

  // expression_types.cpp
  Type infer(const Expr& expr);
  Type infer_operation(const Expr& expr);
  Type infer_application(const Expr& expr);
  Type infer_clause(const Expr& clause);
  Type infer_collection(const Expr& expr);
  void check_statements(const Expr& statements, Form source);
  void check_prefix(const Expr& prefix);
  void check_operator(const Expr& expr);
  void add_items(const Expr& expr, bool is_pattern, std::vector<DotConstraint::Item>& items);
  Type expect(const Expr& expr, Type needed);
  void unify(Span span, Type needed, Type found);
  void require(Span span, Type type, std::uint8_t traits);
  bool attempt(const DotConstraint& constraint, Patience patience);
  Type constrain(DotConstraint constraint);

  Program& program_;
  const Budget& budget_;
  Types types_;
  Type integer_;
  Type boolean_;
  Type process_;
  Type event_;
  Type events_;
  std::vector<Scheme> schemes_;
  std::vector<Type> slots_;
  std::vector<DotConstraint> waiting_;
  std::vector<DefinitionId> opened_;
  Variables variables_;
  bool is_in_pattern_ = false;
};

}  // namespace hanrei::csp
