#include "notations/tables/decisions/conditions.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "notations/tables/layout/cell_line.hpp"
#include "notations/tables/layout/vocabulary.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

// Nothing if the rule does not care. Cause-effect tools write M and I for that.
std::optional<bool> answer_in(const std::string& entry, bool cross_is_no) {
  const RuleMark mark = rule_mark(entry);
  if (mark == RuleMark::any || is_one_of(entry, {"M", "I"})) return std::nullopt;
  return mark == RuleMark::cross ? !cross_is_no : mark != RuleMark::no && entry != "0";
}

bool has_only_numbers(const ValueTest& test) {
  return std::ranges::all_of(test.choices, [](const auto& bounds) {
    return std::ranges::all_of(bounds,
                               [](const ValueTest::Bound& bound) { return read_decimal(bound.operand).has_value(); });
  });
}

bool has_ticks(const RuleTable& table) {
  return std::ranges::any_of(table.lines, [](const RuleTable::Line& line) {
    return line.band == Band::condition && std::ranges::any_of(line.entries, [](const Text& entry) {
             return rule_mark(entry.text) == RuleMark::tick || rule_mark(entry.text) == RuleMark::yes;
           });
  });
}

}  // namespace

// Of a label and an identifier, the one that means something.
Text ConditionReader::subject_of(const RuleTable::Line& line) const {
  const auto known = std::ranges::find_if(line.stubs.rbegin(), line.stubs.rend(),
                                          [&](const Text& stub) { return subjects_.mentions_known(stub.text); });
  if (known != line.stubs.rend()) return {single_line(known->text), known->place};
  Text whole = line.stubs.back();
  whole.text.clear();
  for (const Text& stub : line.stubs) whole.text += (whole.text.empty() ? "" : " ") + single_line(stub.text);
  return whole;
}

bool ConditionReader::holds_answers(const RuleTable::Line& line) const {
  const Text subject = subject_of(line);
  const bool is_name = subjects_.is_known(subject.text) && !scope_.symbols.is_phrase(subject.text);
  if (is_name && subject.text == line.stubs.back().text && !Parser(scope_, subject).term().is_truth) return false;
  const auto is = [&](RuleMark mark) { return [mark](const Text& entry) { return rule_mark(entry.text) == mark; }; };
  const bool has_yes = std::ranges::any_of(line.entries, is(RuleMark::yes));
  const bool is_number =
      subjects_.mentions_known(subject.text) && !is_name && !contains_any(subject.text, {"<", ">", "="});
  return std::ranges::all_of(line.entries, [&](const Text& entry) {
    return !is(RuleMark::none)(entry) || (has_yes && is_one_of(entry.text, {"M", "I"})) ||
           (!is_number && is_one_of(entry.text, {"0", "1"}));
  });
}

ConditionReader::Clause ConditionReader::question_clause(Text subject, ValueTest test, bool is_open) {
  if (subjects_.mentions_known(subject.text)) {
    subjects_.note_words(subject, true);
  } else {
    subjects_.note(subject, test, is_open);
  }
  return {std::move(subject), std::move(test)};
}

ConditionReader::Clause ConditionReader::guard_clause(const Text& written) {
  const Text text{bare_guard(written.text), written.place};
  if (const Text* meaning = scope_.symbols.use_phrase(text.text)) {
    subjects_.note_words(*meaning, true);
    return {text};
  }
  if (auto question = read_question(text.text)) {
    const std::string& first = question->test.choices.front().front().operand;
    const bool is_new = !subjects_.mentions_known(question->subject) && !subjects_.mentions_known(first) &&
                        !contains_any(question->subject, {" + ", " - ", "*", " / ", "%"});
    if (is_new || (subjects_.is_known(question->subject) && has_only_numbers(question->test))) {
      if (!has_only_numbers(question->test) && !list_items(first).empty())
        question->test.choices.front().front().operand = list_items(first).front();
      return question_clause({question->subject, text.place}, std::move(question->test), true);
    }
  }
  if (contains_any(text.text, {"<", ">", "=", "≦", "≧", "≤", "≥", "≠"})) subjects_.note_words(text, true);
  return {text};
}

ConditionReader::LineReading ConditionReader::survey_line(const RuleTable& table, const RuleTable::Line& line,
                                                          std::span<const std::size_t> rules) {
  LineReading reading;
  if (std::ranges::all_of(rules, [&](std::size_t rule) { return rule_mark(line.entries[rule].text) == RuleMark::any; }))
    return reading;
  if (!line.stubs.empty() && holds_answers(line)) {
    reading.cross_is_no = has_ticks(table);
    const Text& last = line.stubs.back();
    if (line.stubs.size() > 1) reading.group = single_line(line.stubs[line.stubs.size() - 2].text);
    ValueTest test = read_value_test(last.text);
    const bool is_value = !reading.group.empty() && !subjects_.mentions_known(last.text) &&
                          (has_only_numbers(test) || (subjects_.is_known(reading.group) &&
                                                      !Parser(scope_, {reading.group, last.place}).term().is_truth));
    reading.asked = is_value ? question_clause({reading.group, last.place}, std::move(test), false)
                             : guard_clause(contains_any(last.text, {"<", ">", "="}) ? last : subject_of(line));
    reading.is_prose = !reading.asked->test && !subjects_.mentions_known(reading.asked->text.text) &&
                       !contains_any(last.text, {"<", ">", "="});
    return reading;
  }
  const bool is_open = std::ranges::any_of(line.entries, is_otherwise, &Text::text);
  for (const std::size_t rule : rules) {
    const Text& entry = line.entries[rule];
    if (rule_mark(entry.text) == RuleMark::any || is_otherwise(entry.text) || reading.entries.contains(entry.text))
      continue;
    const Text subject{line.stubs.empty() ? "" : subject_of(line).text, entry.place};
    const auto whole = read_question(entry.text);
    const bool says_all = subject.text.empty() || (whole && whole->subject == subject.text) ||
                          (subjects_.is_known(subject.text) && contains(entry.text, subject.text + " ") &&
                           contains_any(entry.text, {"<", ">", "="}));
    // "1 <= x <= 50" under any heading is about that.
    const bool has_placeholder =
        whole && whole->subject.size() == 1 && has_only_numbers(whole->test) && !subjects_.is_known(whole->subject);
    reading.entries.emplace(
        entry.text,
        says_all ? guard_clause(entry)
                 : question_clause(subject, has_placeholder ? whole->test : read_value_test(entry.text), is_open));
  }
  return reading;
}

void ConditionReader::survey(const RuleSelection& selection) {
  ErrorCollector errors;
  for (const RuleTable::Line& line : selection.table->lines) {
    if (line.band == Band::condition)
      errors.attempt([&] { lines_[&line] = survey_line(*selection.table, line, selection.rules); });
  }
  errors.throw_if_any();
  find_enumerations(selection);
}

// Each rule says yes to exactly one of the lines and the same to all the others, or nothing to any. A staircase of
// N and dashes is independent conditions, and so is a rule that says no to all.
bool ConditionReader::is_enumeration(std::span<const RuleTable::Line> lines, std::span<const std::size_t> rules) const {
  std::vector<bool> is_chosen(lines.size());
  bool has_no = false;
  bool has_lone_yes = false;
  for (const std::size_t rule : rules) {
    std::size_t yes = 0;
    std::size_t no = 0;
    for (std::size_t i = 0; i < lines.size(); ++i) {
      const auto answer = answer_in(lines[i].entries[rule].text, lines_.at(&lines[i]).cross_is_no);
      if (answer) ++(*answer ? yes : no);
      if (answer == true) is_chosen[i] = true;
    }
    if (yes > 1 || (no > 0 && (yes == 0 || no + 1 < lines.size()))) return false;
    has_no |= no > 0;
    has_lone_yes |= yes > 0 && no == 0;
  }
  if (has_no && has_lone_yes) return false;
  const bool is_grouped = !lines_.at(lines.data()).group.empty();
  return std::ranges::count(is_chosen, false) == 0 && (is_grouped || !has_no || lines.size() > 2 || rules.size() > 2);
}

void ConditionReader::find_enumerations(const RuleSelection& selection) {
  const std::span lines(selection.table->lines);
  const auto goes_with = [&](std::size_t first, std::size_t line) {
    const auto reading = lines_.find(&lines[line]);
    return reading != lines_.end() && reading->second.is_prose &&
           reading->second.group == lines_.at(&lines[first]).group;
  };
  for (std::size_t first = 0; first < lines.size(); ++first) {
    std::size_t end = first;
    while (end < lines.size() && goes_with(first, end)) ++end;
    while (end > first + 1 && !is_enumeration(lines.subspan(first, end - first), selection.rules)) --end;
    if (end <= first + 1) continue;
    std::vector<std::string> names;
    for (const RuleTable::Line& line : lines.subspan(first, end - first))
      names.push_back(single_line(line.stubs.back().text));
    const std::string& group = lines_.at(&lines[first]).group;
    const Text subject{group.empty() ? fmt::format("{}", fmt::join(names, "/")) : group,
                       lines[first].stubs.back().place};
    for (std::size_t i = 0; i < names.size(); ++i) {
      const ValueTest test{{{{guarded::Operator::equal, names[i]}}}};
      subjects_.note(subject, test, false);
      lines_.at(&lines[first + i]).asked = {subject, test};
    }
    enumerations_.push_back({listed(names), subject.place});
    first = end - 1;
  }
}

Expr ConditionReader::meaning_of(Clause& clause) {
  if (!clause.meaning)
    clause.meaning = clause.test ? subjects_.holds(clause.text, *clause.test) : phrases_.guard(clause.text, scope_);
  return *clause.meaning;
}

std::vector<Expr> ConditionReader::tests_of(const RuleTable& table, std::size_t rule) {
  std::vector<Expr> tests;
  for (const RuleTable::Line& line : table.lines) {
    if (line.band != Band::condition) continue;
    LineReading& reading = lines_.at(&line);
    const std::string& entry = line.entries[rule].text;
    if (reading.asked) {
      const auto answer = answer_in(entry, reading.cross_is_no);
      if (!answer) continue;
      const Expr asked = meaning_of(*reading.asked);
      // One node for each answer, which the lint evaluates once.
      Clause& denied = reading.entries[""];
      if (!denied.meaning) denied.meaning = negation(asked);
      tests.push_back(*answer ? asked : *denied.meaning);
    } else if (is_otherwise(entry)) {
      std::vector<Expr> others;
      others.reserve(reading.entries.size());
      for (auto& [text, clause] : reading.entries) others.push_back(meaning_of(clause));
      tests.push_back(negation(any_of(others)));
    } else if (const auto clause = reading.entries.find(entry); clause != reading.entries.end()) {
      tests.push_back(meaning_of(clause->second));
    }
  }
  return tests;
}

}  // namespace hanrei::tables
