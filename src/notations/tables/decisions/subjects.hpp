#pragma once

#include <set>

#include "notations/tables/decisions/parameters.hpp"
#include "notations/tables/decisions/value_test.hpp"

namespace hanrei::tables {

// What the rules of one action talk about without declaring it. Each such thing becomes a parameter, with the values
// that the rules tell apart: that is how "age < 18" and "age >= 65" are known to exclude each other.
class Subjects {
 public:
  explicit Subjects(const Scope& scope) : scope_(scope) {}

  // Does the text have a word with a meaning in it?
  [[nodiscard]] bool mentions_known(const std::string& text) const;
  [[nodiscard]] bool is_known(const std::string& name) const;

  // If it is open, the subject may have other values than those that are named.
  void note(const Text& name, const ValueTest& test, bool is_open);
  // The unknown words of an expression are numbers.
  void note_words(const Text& expression, bool adds_new);
  // `positional` gives their values in order, if there are as many.
  void declare(std::span<const Parameter> positional, Event& event, Design& design);

  // After declare().
  [[nodiscard]] Expr holds(const Text& name, const ValueTest& test) const;
  // "age (17, 18, 19)" for each.
  [[nodiscard]] std::vector<Text> described() const;

 private:
  struct Subject {
    Text name;
    std::vector<Decimal> numbers;
    std::set<Integer> more;  // of the variables that it is compared with
    std::vector<std::string> names;
    bool is_ordered = false;
    bool is_open = false;
    int places = 0;
    DomainRef domain;
    Term term;
  };

  Subject& subject(const Text& name);
  static std::vector<Integer> points_of(Subject& subject);
  [[nodiscard]] bool is_unknown_number(const std::vector<Token>& tokens, std::size_t at) const;
  [[nodiscard]] std::optional<Term> term_of(const std::string& word) const;

  const Scope& scope_;
  std::vector<Subject> subjects_;
};

}  // namespace hanrei::tables
