#pragma once

#include <map>
#include <span>
#include <unordered_map>

#include "notations/csp/names/program.hpp"
#include "support/budget.hpp"

namespace hanrei::csp {

// Turns declarations into the definitions of a program, in which every name is a number. Throws InputError.
class Resolver {
 public:
  Resolver(Program& program, const Budget& budget) : program_(program), budget_(budget) {}

  void resolve(std::span<const Declaration> prelude, std::span<const Declaration> script,
               std::span<const Expr> queries);

 private:
  struct Scope;

  struct Meaning {
    enum class Form : std::uint8_t { variable, definition, module, instance };

    Form form = Form::definition;
    std::uint32_t number = 0;  // a slot or a definition
    Span span;
    bool is_exported = true;
    const Declaration* source = nullptr;  // of a module or an instance
    Scope* home = nullptr;                // where that was declared
    Scope* members = nullptr;             // an instance has none until it is expanded
    bool is_expanding = false;
  };

  struct Scope {
    Scope* parent = nullptr;
    std::string prefix;
    const Declaration* module = nullptr;
    const Scope* instantiator = nullptr;
    bool is_generic = false;
    bool is_local = false;
    std::map<std::string, Meaning, std::less<>> names;
  };

  struct Timing {
    DefinitionId tock = 0;
    std::optional<DefinitionId> durations;
  };

  // A definition whose clauses are still as they were written.
  struct Job {
    DefinitionId definition = 0;
    Scope* scope = nullptr;
    std::optional<Timing> timing;
  };

  struct Block {
    Scope& scope;
    std::vector<Job>& jobs;
    std::optional<Timing> timing;
  };

  // declarations.cpp
  void declare(std::span<const Declaration> declarations, const Block& block);
  void declare_symbols(std::span<const Declaration> declarations, const Block& block);
  void declare_values(std::span<const Declaration> declarations, const Block& block);
  void declare_pattern(const Expr& pattern, DefinitionId whole, bool is_exported, const Block& block);
  void declare_function_of_fdr(const Declaration& declared, const Block& block);
  void declare_claim(const Declaration& declared, const Block& block);
  void declare_module(const Declaration& declared, const Block& block);
  void annotate(std::span<const Declaration> declarations, const Block& block);
  Scope& members_of(Meaning& meaning);
  DefinitionId define(Definition::Form form, Span span, std::vector<Expr> clauses, const Block& block);
  DefinitionId define_typed(Expr value, Expr type, const Block& block);
  void give_name(DefinitionId definition, const std::string& name, bool is_exported, const Block& block);
  void enter(Scope& scope, const std::string& name, const Meaning& meaning) const;
  void variables_of(const Expr& pattern, Scope& scope, std::vector<const Expr*>& found);

  // resolver.cpp
  Meaning* find(std::string_view name, Scope& scope);
  Meaning& look_up(const Expr& name, Scope& scope);
  [[nodiscard]] DefinitionId hidden(std::string_view name) const;
  void run(const Job& job);
  void resolve_expression(Expr& expr);
  void resolve_name(Expr& expr);
  void resolve_let(Expr& expr);
  void resolve_clause(Expr& clause);
  void resolve_pattern(Expr& pattern, std::uint32_t first_slot);
  void resolve_type(Expr& type);
  void make_timed(Expr& expr, Timing timing);
  Expr reference(DefinitionId definition, const Expr& at);
  void push(const std::string& name, const Meaning& meaning);
  void pop_to(std::size_t names, std::uint32_t depth);

  Program& program_;
  const Budget& budget_;
  std::deque<Scope> scopes_;
  std::vector<Job> jobs_;
  std::vector<Meaning*> instances_;

  // Where the expression that is being resolved stands.
  Job at_;
  DefinitionId outermost_ = 0;
  std::unordered_map<std::string, std::vector<Meaning>> locals_;
  std::vector<std::string> local_names_;
  std::uint32_t depth_ = 0;
};

// The length that every sequence must have to match the pattern, if there is one.
std::optional<std::size_t> fixed_length(const Expr& pattern);

// Numbers the expressions, and works out what each captures.
void find_captures(Program& program);

}  // namespace hanrei::csp
