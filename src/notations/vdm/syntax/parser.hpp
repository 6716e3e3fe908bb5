#pragma once

#include <optional>
#include <utility>

#include "notations/vdm/syntax/tokens.hpp"
#include "support/nesting.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {

// Recursive descent over one file of a spec. After a fault it goes on at the next definition.
class Parser {
 public:
  Parser(Spec& spec, int file, Diagnostics& faults);

  // Adds the file's classes or modules to the spec, or only the one of that name.
  void read_file(std::string_view only = {});
  // The file as one expression. Throws InputError.
  Node* read_expression();

 private:
  enum class Body : std::uint8_t { expression, statement, trace };

  // parser.cpp
  [[nodiscard]] const Token& peek(std::size_t ahead = 0) const;
  const Token& take();
  [[nodiscard]] bool at(std::string_view text, std::size_t ahead = 0) const { return peek(ahead).text == text; }
  [[nodiscard]] bool at_any(Words words) const { return is_one_of(peek().text, words); }
  bool accept(std::string_view text);
  bool accept(std::string_view first, std::string_view second);
  void expect(std::string_view text, std::string_view purpose = {});
  std::string name(std::string_view what);
  int small_number();
  [[nodiscard]] InputError unexpected(std::string_view wanted) const;
  [[nodiscard]] Nesting deeper();
  [[noreturn]] void fail_nesting() const;
  void report(const InputError& error);
  [[nodiscard]] std::string_view gap_before(std::size_t token) const;
  [[nodiscard]] std::string comment_before() const;
  void add_comment_after(std::string& comment) const;
  Node* open(Kind kind);
  Node* open_after(Kind kind, Node* left);
  Node* close(Node* node);

  // type_parser.cpp
  Type* type();
  Type* union_type(bool& is_list);
  Type* product_type(bool& is_list);
  Type* basic_type();
  Type* type_named(std::string_view text, Position position);
  Type* class_name();
  Type* record_type(std::string name);
  Pattern* pattern();
  Pattern* basic_pattern();
  Pattern* collection_pattern();
  Pattern* object_pattern();
  std::vector<Pattern*> patterns_until(std::string_view closer);
  Bind bind(Pattern* first = nullptr);
  Bind pattern_or_bind();
  std::vector<Bind> binds();

  // expression_parser.cpp
  Node* expression(int level = 0);
  std::optional<std::pair<Kind, int>> binary_operator();
  Node* unary();
  Node* application();
  Node* primary();
  Node* literal();
  Node* named_expression();
  Node* name_node();
  Node* keyword_expression();
  Node* class_expression();
  Node* history();
  Node* braces();
  Node* brackets();
  Node* comprehension(Node* node, Kind kind, std::string_view closer);
  void expressions_until(std::string_view closer, Node* node);
  void arguments(Node* node);
  [[nodiscard]] bool at_expression() const;

  // statement_parser.cpp
  Node* body(Body kind);
  Node* let(Body kind);
  Definition* local_definition(Bind& otherwise);
  Definition* equals_definition();
  Node* conditional(Body kind);
  Node* cases(Body kind);
  Node* statement();
  Node* keyword_statement();
  Node* block();
  Node* specification();
  Node* for_loop();
  Node* handler();
  Node* statement_list(Kind kind, std::string_view separator);
  Node* trace_sequence();
  Node* trace_choice();
  Node* trace();
  [[nodiscard]] bool at_trace_name(std::size_t ahead) const;

  // definition_parser.cpp
  Definition* define(DefinitionKind kind);
  Definition* member(std::string_view section);
  Definition* type_definition();
  Definition* clause(Definition& type, Role role, std::string_view separator);
  Definition* value_definition(Pattern* pattern);
  Definition* variable_definition(DefinitionKind kind);
  Definition* callable(DefinitionKind kind);
  void explicit_heading(Definition& definition);
  void implicit_heading(Definition& definition);
  void callable_rest(Definition& definition);
  Node* unfinished_body();
  std::vector<Node*> externals();
  std::vector<Node*> error_clauses();
  Definition* synchronization();
  Definition* thread_definition();
  Definition* trace_definition();
  void state_definition();

  // class_parser.cpp
  void top_level();
  void class_definition();
  void module_definition();
  void interface_items(const std::string& module);
  std::string signature();
  void sections();
  void section(std::string_view kind);
  void ending();
  [[nodiscard]] bool at_section_end() const;
  void recover(std::size_t start);

  Spec& spec_;
  Diagnostics& faults_;
  std::string code_;
  std::vector<Token> tokens_;
  std::size_t next_ = 0;
  int depth_ = 0;
  Class* class_ = nullptr;
};

}  // namespace hanrei::vdm
