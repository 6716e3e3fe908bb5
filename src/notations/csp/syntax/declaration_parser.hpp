#pragma once

#include "notations/csp/syntax/expression_parser.hpp"
#include "notations/csp/syntax/script.hpp"

namespace hanrei::csp {

class DeclarationParser {
 public:
  DeclarationParser(const Sources& sources, std::uint32_t source, ScriptReader& reader, const Budget& budget);

  std::vector<Declaration> whole_text();
  Expr whole_expression();

 private:
  using Declarations = std::vector<Declaration>;

  Declarations block();
  void declaration(Declarations& all);
  void definition(Declarations& all);
  void names(Declaration::Form form, Declarations& all);
  Declaration named(Declaration::Form form);
  Declaration datatype(Declaration::Form form);
  Declaration module();
  Declaration instance();
  Declaration timed_section();
  Declaration assertion();
  std::string property_words();
  void property(Declaration& made);
  void options(Declaration& made);
  void refuse_misplaced(const Declarations& declarations, bool is_local) const;

  Tokens tokens_;
  ExpressionParser expressions_;
  ScriptReader& reader_;
  const Budget& budget_;
};

}  // namespace hanrei::csp
