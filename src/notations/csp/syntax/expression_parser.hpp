#pragma once

#include <functional>
#include <utility>

#include "notations/csp/syntax/tokens.hpp"
#include "notations/csp/syntax/tree.hpp"

namespace hanrei::csp {

// From the loosest to the tightest.
enum class Binding : std::uint8_t {
  any,
  both,
  hiding,
  interleaving,
  parallel,
  internal,
  external,
  interrupt,
  timeout,
  sequential,
  prefix,
  dot,
  disjunction,
  conjunction,
  negation,
  comparison,
  sum,
  product,
  length,
  concatenation,
  application
};

// Patterns are read as expressions; they are told apart when names are resolved.
class ExpressionParser {
 public:
  ExpressionParser(Tokens& tokens, std::function<std::vector<Declaration>()> read_local_declarations)
      : tokens_(tokens), read_local_declarations_(std::move(read_local_declarations)) {}

  Expr expression(Binding loosest = Binding::any);
  // Separated by commas, up to and including the closing mark.
  std::vector<Expr> expressions_until(std::string_view close);
  Expr type_scheme();
  // Counts a level of nesting until the expression or declaration that is being read ends.
  void deepen();
  void rise() { --depth_; }

 private:
  // What the nearest bracket is. It decides whether '>' compares, and whether a line can end an expression.
  enum class Within : std::uint8_t { declaration, brackets, sequence };

  template <typename Read>
  auto inside(Within within, const Read& read) {
    const Within outer = std::exchange(within_, within);
    auto result = read();
    within_ = outer;
    return result;
  }

  Expr enclosed(std::string_view close);
  Expr operand();
  Expr literal();
  Expr bracketed();
  Expr keyword_form();
  Expr collection(Op op, Span open, std::string_view close);
  Expr map(Span open);
  Expr statements();
  Expr relation(Expr first, std::string_view arrow);
  Expr replicated();
  [[nodiscard]] bool ends_expression() const;
  bool extend(Expr& left, Binding loosest);
  bool extend_process(Expr& left, Binding loosest);
  Expr bracketed_parallel(Expr left);
  Expr prefix(Expr channel);
  Expr type();
  Expr dotted_type();
  Expr simple_type();

  Tokens& tokens_;
  std::function<std::vector<Declaration>()> read_local_declarations_;
  Within within_ = Within::declaration;
  std::size_t depth_ = 0;
};

}  // namespace hanrei::csp
