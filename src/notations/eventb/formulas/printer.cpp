#include <fmt/format.h>

#include "notations/eventb/formulas/operators.hpp"

namespace hanrei::eventb {
namespace {

Level level_of(const Formula& formula) { return operator_of(formula->op).level; }

std::string bracketed_unless(bool is_bare, const Formula& formula) {
  return is_bare ? to_text(formula) : "(" + to_text(formula) + ")";
}

std::string text_above(Level level, const Formula& formula) {
  return bracketed_unless(level_of(formula) > level && level_of(formula) != Level::binder, formula);
}

std::string comma_list(const std::vector<Formula>& formulas) {
  std::string text;
  for (const Formula& formula : formulas) text += (text.empty() ? "" : ", ") + to_text(formula);
  return text;
}

std::string name_list(const std::vector<Symbol>& symbols) {
  std::string text;
  for (const Symbol& symbol : symbols) text += (text.empty() ? "" : ", ") + symbol.name;
  return text;
}

std::string infix_text(const Node& node) {
  const Operator& row = operator_of(node.op);
  const bool chains =
      row.level != Level::junction && level_of(node[0]) == row.level && can_follow(node[0]->op, node.op);
  std::string text = chains ? to_text(node[0]) : text_above(row.level, node[0]);
  // Only Rodin's font has the characters of private use.
  const std::string_view sign = row.unicode.starts_with('\xEE') ? row.ascii : row.unicode;
  for (std::size_t i = 1; i < node.operands.size(); ++i)
    text += fmt::format(" {} {}", sign, text_above(row.level, node[i]));
  return text;
}

std::string comprehension_text(const Node& node) {
  if (free_identifiers(node[1]) == node.bound) return fmt::format("{{{} ∣ {}}}", to_text(node[1]), to_text(node[0]));
  return fmt::format("{{{}·{} ∣ {}}}", name_list(node.bound), to_text(node[0]), to_text(node[1]));
}

}  // namespace

std::string to_text(const Formula& formula) {
  const Node& node = *formula;
  const Operator& row = operator_of(node.op);
  switch (node.op) {
    case Op::identifier:
    case Op::carrier:
    case Op::number: return node.name;
    case Op::element: return node.type.name() + node.name;
    case Op::negation: return "¬" + text_above(Level::power, node[0]);
    case Op::minus: return "−" + text_above(Level::sum, node[0]);
    case Op::converse: return text_above(Level::power, node[0]) + "∼";
    case Op::apply: return fmt::format("{}({})", text_above(Level::power, node[0]), to_text(node[1]));
    case Op::image: return fmt::format("{}[{}]", text_above(Level::power, node[0]), to_text(node[1]));
    case Op::extension: return "{" + comma_list(node.operands) + "}";
    case Op::comprehension: return comprehension_text(node);
    case Op::for_all:
    case Op::exists: return fmt::format("{}{}·{}", row.unicode, name_list(node.bound), to_text(node[0]));
    case Op::lambda:
      return fmt::format("λ{}·{} ∣ {}", to_text((*node[1])[0]), to_text(node[0]), to_text((*node[1])[1]));
    case Op::union_over:
    case Op::intersection_over:
      return fmt::format("{}{}·{} ∣ {}", row.unicode, name_list(node.bound), to_text(node[0]), to_text(node[1]));
    default: break;
  }
  if (row.level == Level::atom) return std::string(row.unicode);
  if (row.level == Level::call) return fmt::format("{}({})", row.unicode, comma_list(node.operands));
  return infix_text(node);
}

std::string to_text(const Assignment& assignment) {
  const std::string targets = name_list(assignment.targets);
  if (assignment.is_pointwise) {
    const Node& point = *assignment.values[0]->operands[1]->operands[0];
    return fmt::format("{}({}) ≔ {}", targets, to_text(point[0]), to_text(point[1]));
  }
  std::string_view sign = "≔";
  if (assignment.kind == Assignment::Kind::becomes_member) sign = ":∈";
  if (assignment.kind == Assignment::Kind::becomes_such_that) sign = ":∣";
  return fmt::format("{} {} {}", targets, sign, comma_list(assignment.values));
}

}  // namespace hanrei::eventb
