#pragma once

#include "notations/tables/decisions/subjects.hpp"
#include "notations/tables/design/phrases.hpp"

namespace hanrei::tables {

// The rules of one table that are about one action.
struct RuleSelection {
  const RuleTable* table;
  std::vector<std::size_t> rules;
};

// Gives the condition entries of one action's rules their meaning.
class ConditionReader {
 public:
  ConditionReader(const Scope& scope, PhraseReader& phrases, Subjects& subjects)
      : scope_(scope), phrases_(phrases), subjects_(subjects) {}

  // First all the rules are surveyed, then the subjects are declared, and then each rule is read.
  void survey(const RuleSelection& selection);
  std::vector<Expr> tests_of(const RuleTable& table, std::size_t rule);

  // The lines of prose that were taken as the values of one thing, such as "'staff', 'contractor', 'unemployed'".
  [[nodiscard]] const std::vector<Text>& enumerations() const { return enumerations_; }

 private:
  // A guard in code or prose, or with a test, a question about the subject `text`.
  struct Clause {
    Text text;
    std::optional<ValueTest> test;
    std::optional<Expr> meaning;
  };
  struct LineReading {
    std::optional<Clause> asked;  // if the entries are answers
    std::map<std::string, Clause> entries;
    bool cross_is_no = false;
    bool is_prose = false;
    std::string group;
  };

  LineReading survey_line(const RuleTable& table, const RuleTable::Line& line, std::span<const std::size_t> rules);
  [[nodiscard]] Text subject_of(const RuleTable::Line& line) const;
  [[nodiscard]] bool holds_answers(const RuleTable::Line& line) const;
  Clause guard_clause(const Text& written);
  Clause question_clause(Text subject, ValueTest test, bool is_open);
  void find_enumerations(const RuleSelection& selection);
  [[nodiscard]] bool is_enumeration(std::span<const RuleTable::Line> lines, std::span<const std::size_t> rules) const;
  Expr meaning_of(Clause& clause);

  const Scope& scope_;
  PhraseReader& phrases_;
  Subjects& subjects_;
  std::map<const RuleTable::Line*, LineReading> lines_;
  std::vector<Text> enumerations_;
};

}  // namespace hanrei::tables
