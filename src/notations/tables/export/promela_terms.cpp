#include "notations/tables/export/promela_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <ranges>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

using guarded::Form;
using guarded::Operator;

struct Spelling {
  std::string_view symbol;
  int precedence;
};

constexpr int disjunction_precedence = 1;
constexpr int conjunction_precedence = 2;
constexpr int tightest = 11;
// In the order of Operator.
constexpr auto spellings = std::to_array<Spelling>({{"+", 9},
                                                    {"-", 9},
                                                    {"*", 10},
                                                    {"/", 10},
                                                    {"%", 10},
                                                    {"&", 5},
                                                    {"|", 3},
                                                    {"^", 4},
                                                    {"<<", 8},
                                                    {">>", 8},
                                                    {"==", 6},
                                                    {"!=", 6},
                                                    {"<", 7},
                                                    {"<=", 7},
                                                    {">", 7},
                                                    {">=", 7}});

constexpr Interval promela_integers{std::numeric_limits<std::int32_t>::min(), std::numeric_limits<std::int32_t>::max()};

bool is_plain(char c) { return is_ascii_letter(c) || is_digit(c) || c == '_'; }

std::string enclosed(const std::string& text, bool needed) { return needed ? "(" + text + ")" : text; }

}  // namespace

Expr is_defined(const Expr& expression) {
  if (!expression->may_fail) return 1;
  const auto& operands = expression->operands;
  if (expression->form == Form::conditional) {
    return guarded::all_of(
        {is_defined(operands[0]), conditional(operands[0], is_defined(operands[1]), is_defined(operands[2]))});
  }
  if (expression->form == Form::conjunction || expression->form == Form::disjunction) {
    Expr rest = 1;
    for (const Expr& operand : operands | std::views::reverse) {
      const Expr decides = expression->form == Form::conjunction ? negation(operand) : operand;
      rest = guarded::all_of({is_defined(operand), rest.is(1) ? rest : guarded::any_of({decides, rest})});
    }
    return rest;
  }
  std::vector<Expr> conditions;
  std::ranges::transform(operands, std::back_inserter(conditions), is_defined);
  const auto require = [&](bool may_be_false, Operator op, const Expr& value, Integer bound) {
    if (may_be_false) conditions.push_back(binary(op, value, bound));
  };
  if (expression->form == Form::within) {
    require(operands[0]->range.min < expression->bounds.min, Operator::greater_equal, operands[0],
            expression->bounds.min);
    require(operands[0]->range.max > expression->bounds.max, Operator::less_equal, operands[0], expression->bounds.max);
  } else if (expression->form == Form::binary && is_division(expression->op)) {
    require(operands[1]->range.contains(0), Operator::not_equal, operands[1], 0);
  }
  return all_of(conditions);
}

std::string promela_type(Interval range) {
  if (Interval{0, 1}.contains(range)) return "bool";
  if (Interval{0, 255}.contains(range)) return "byte";
  return Interval{-32768, 32767}.contains(range) ? "short" : "int";
}

std::string promela_comment(std::string_view text) {
  return "/* " + replace_all(replace_all(printable(text), "*/", "* /"), "/*", "/ *") + " */";
}

PromelaTerms::PromelaTerms(const System& system)
    : system_(system), taken_{"d_step", "d_proctype", "c_code", "c_expr", "c_decl", "c_state", "c_track"} {
  const Design& design = *system.design;
  for (const Variable& variable : system.variables) {
    const std::string_view prefix = variable.role == Variable::Role::declared  ? "v"
                                    : variable.role == Variable::Role::control ? "m"
                                                                               : "n";
    variables_.push_back(identifier(prefix, variable.name));
    std::vector<std::string>& values = values_.emplace_back();
    for (const std::string& name : variable.domain->names)
      values.push_back(define(variables_.back(), name, std::ssize(values)));
  }
  uses_channel_.assign(design.machines.size(), true);
  for (const Process& process : system.processes) {
    for (const auto& options : process.options) {
      if (std::ranges::count(options, Outcome::defer, &Option::outcome) > 0) uses_channel_[process.machine] = false;
    }
  }
  for (const Machine& machine : design.machines) {
    machines_.push_back(variables_[machine.control].substr(2));
    std::vector<std::string>& messages = messages_.emplace_back();
    if (!machine.queue) continue;
    variables_[machine.queue->items] = identifier("q", machines_.back());
    if (uses_channel_[machines_.size() - 1]) channel_lengths_[machine.queue->length] = machines_.size() - 1;
    for (Integer code = 0; code <= system.variables[machine.queue->items].storage.range.max; ++code) {
      messages.push_back(define("e_" + machines_.back(), design.show_message(machine, code), code));
    }
  }
}

std::string PromelaTerms::identifier(std::string_view prefix, std::string_view name) {
  constexpr std::size_t longest = 40;
  std::string stem;
  for (const char c : name.substr(0, longest)) {
    if (is_plain(c) || (!stem.empty() && stem.back() != '_')) stem += is_plain(c) ? c : '_';
  }
  while (stem.ends_with('_')) stem.pop_back();
  const std::string base = fmt::format("{}_{}", prefix, stem);
  std::string result = stem.empty() ? base + "1" : base;
  for (int number = 2; !taken_.insert(result).second; ++number)
    result = fmt::format("{}{}{}", base, stem.empty() ? "" : "_", number);
  return result;
}

std::string PromelaTerms::define(std::string_view prefix, const std::string& name, Integer value) {
  std::string result = identifier(prefix, name);
  definitions_ +=
      fmt::format("#define {} {}{}\n", result, value, result.ends_with("_" + name) ? "" : " " + promela_comment(name));
  return result;
}

std::string PromelaTerms::element(std::uint32_t id, const Expr& index) const {
  if (const auto machine = channel_lengths_.find(id); machine != channel_lengths_.end())
    return fmt::format("len({})", channel(machine->second, index));
  return system_.variables[id].storage.length == 1 ? variables_[id]
                                                   : fmt::format("{}[{}]", variables_[id], expression(index));
}

std::string PromelaTerms::channel(std::size_t machine, const Expr& instance) const {
  const Machine& owner = system_.design->machines[machine];
  const std::string& name = variables_[owner.queue.value_or(Machine::Queue{}).items];
  return owner.count == 1 ? name : fmt::format("{}[{}]", name, expression(instance));
}

std::string PromelaTerms::message(std::size_t machine, const Expr& code) const {
  const auto known = code.constant();
  return known ? messages_[machine][*known] : expression(code, tightest);
}

std::string PromelaTerms::value(std::uint32_t variable, const Expr& stored) const {
  const auto known = stored.constant();
  if (!known || !system_.variables[variable].domain->stored.contains(*known)) return expression(stored);
  if (system_.variables[variable].domain->kind == Domain::Kind::boolean) return *known != 0 ? "true" : "false";
  return values_[variable].empty() ? expression(stored) : values_[variable][*known];
}

std::string PromelaTerms::expression(const Expr& expression, int outer_precedence) const {
  if (!promela_integers.contains(expression->range)) {
    throw InputError({}, "an expression may pass the 32 bits that Promela computes in",
                     "narrow the ranges of its variables");
  }
  const auto& operands = expression->operands;
  switch (expression->form) {
    case Form::constant: return enclosed(std::to_string(expression->range.min), expression->range.min < 0);
    case Form::load: return element(expression->id, operands[0]);
    case Form::within: return this->expression(operands[0], outer_precedence);  // asserted beforehand, by is_defined()
    case Form::conditional:
      return fmt::format("({} -> {} : {})", this->expression(operands[0]), this->expression(operands[1]),
                         this->expression(operands[2]));
    default: return operation(expression, outer_precedence);
  }
}

std::string PromelaTerms::operation(const Expr& expression, int outer_precedence) const {
  const auto& operands = expression->operands;
  if (expression->form != Form::binary) {
    const bool is_conjunction = expression->form == Form::conjunction;
    const int precedence = is_conjunction ? conjunction_precedence : disjunction_precedence;
    std::vector<std::string> parts;
    parts.reserve(operands.size());
    for (const Expr& operand : operands) parts.push_back(this->expression(operand, conjunction_precedence + 1));
    return enclosed(fmt::format("{}", fmt::join(parts, is_conjunction ? " && " : " || ")),
                    outer_precedence > precedence);
  }
  const auto [symbol, precedence] = spellings[static_cast<std::size_t>(expression->op)];
  const bool names_value = is_comparison(expression->op) && operands[0]->form == Form::load && operands[1].constant();
  const std::string right =
      names_value ? value(operands[0]->id, operands[1]) : this->expression(operands[1], precedence + 1);
  return enclosed(fmt::format("{} {} {}", this->expression(operands[0], precedence), symbol, right),
                  outer_precedence > precedence);
}

}  // namespace hanrei::tables
