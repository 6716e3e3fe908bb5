#pragma once

#include "notations/tables/design/symbols.hpp"

namespace hanrei::tables {

// A limit was passed. This is never taken as a sign that the text is prose.
struct TooComplex : InputError {
  using InputError::InputError;
};

// Throws TooComplex for an expression that is too large to walk.
Expr within_limits(Expr expression, const Place& place);

// Reads one piece of text as code. Every member throws InputError if it is not.
class Parser {
 public:
  Parser(const Scope& scope, Text text) : Parser(scope, std::move(text), nullptr) {}
  Parser(const Parser&) = delete;
  Parser& operator=(const Parser&) = delete;

  // Each of these reads the whole text.
  Term term();
  Expr condition();
  // These two refuse what has no value in a state.
  Term state_term();
  Expr state_condition();
  Integer constant();
  Assignment assignment();
  Expr stored(const Domain& domain, guarded::FaultId fault);
  // "M" or "M[i]"
  Expr instance_of(const Machine& machine);

 private:
  Parser(const Scope& scope, Text text, Parser* outer);

  Term choice();
  Term implication();
  Term junction(bool is_conjunction);
  Term negated();
  Term operation(int least_precedence);
  Term unary();
  Term primary();
  Term named(const std::string& name);
  Term machine_state(const Machine& machine);
  Term phrase(const Text& meaning);
  Expr element(const std::string& name, std::span<const std::uint32_t> dimensions, guarded::FaultId fault);
  template <typename Read>
  Term nested(const Read& read);

  [[nodiscard]] const Token& peek() const { return tokens_[position_]; }
  bool accept(std::string_view symbol);
  void expect(std::string_view symbol);
  void expect_end() const;
  [[noreturn]] void unexpected(std::string_view wanted) const;

  const Scope& scope_;
  Text text_;
  std::vector<Token> tokens_;
  std::size_t position_ = 0;
  Typing typing_;
  Parser* root_;  // the meaning of a phrase is read by a parser of its own, within the limits of this one
  int depth_ = 0;
  std::size_t tokens_read_ = 0;
};

}  // namespace hanrei::tables
