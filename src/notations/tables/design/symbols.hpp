#pragma once

#include <unordered_map>

#include "notations/tables/design/design.hpp"
#include "notations/tables/design/lexer.hpp"
#include "notations/tables/design/term.hpp"

namespace hanrei::tables {

// What the names in a design stand for.
class Symbols {
 public:
  struct Constant {
    Term term;
  };
  struct StateVariable {
    std::uint32_t id;
  };
  struct EnvironmentVariable {
    std::uint32_t first_input;
    std::vector<std::uint32_t> dimensions;
  };
  struct MachineName {
    std::size_t number;
  };
  using Symbol = std::variant<Constant, StateVariable, EnvironmentVariable, MachineName>;

  struct Phrase {
    Text phrase;
    Text meaning;
    bool used = false;
  };

  // These throw InputError if the name is taken.
  void declare(const Text& name, const Symbol& symbol);
  void define_phrase(const Text& phrase, const Text& meaning);
  // A state, or one of a list of values.
  void add_value_name(const std::string& name);

  // A copy that knows nothing else.
  [[nodiscard]] Symbols constants() const;
  [[nodiscard]] const Symbol* find(const std::string& name) const;
  // The meaning of a phrase of the Glossary, which now counts as used.
  const Text* use_phrase(const std::string& text);
  [[nodiscard]] bool is_phrase(const std::string& text) const;
  [[nodiscard]] bool is_value_name(const std::string& name) const { return value_names_.contains(name); }

  [[nodiscard]] const std::vector<std::string>& names() const { return names_; }
  [[nodiscard]] const std::vector<Phrase>& phrases() const { return phrases_; }
  [[nodiscard]] const Lexer& lexer() const { return lexer_; }

 private:
  std::unordered_map<std::string, std::pair<Symbol, Place>> symbols_;
  std::vector<std::string> names_;
  std::unordered_set<std::string> value_names_;
  std::vector<Phrase> phrases_;
  std::unordered_map<std::string, std::size_t> phrase_numbers_;
  Lexer lexer_;
};

// Where an expression stands: in a cell, `self` and the event's parameters are known too.
struct Scope {
  const Design& design;
  Symbols& symbols;
  const Machine* machine = nullptr;
  const Event* event = nullptr;

  [[nodiscard]] const Input* parameter(std::string_view name) const;
  [[nodiscard]] std::vector<std::string> visible_names() const;
};

}  // namespace hanrei::tables
