#include "notations/tables/export/csp_terms.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>

#include "support/text.hpp"
#include "support/unicode.hpp"

namespace hanrei::tables {
namespace {

struct CspFunction {
  std::string_view name;
  std::string_view needs;
  std::string_view definition;
};

// Each comes before the one that it needs.
constexpr auto csp_functions = std::to_array<CspFunction>(
    {{"waits", "at", "waits(q, i, e) = i < length(q) and at(q, i) == e"},
     {"at", "", "at(s, i) = if i == 0 then head(s) else at(tail(s), i - 1)"},
     {"put", "", "put(s, i, x) = if i == 0 then <x> ^ tail(s) else <head(s)> ^ put(tail(s), i - 1, x)"},
     {"without", "", "without(s, i) = if i == 0 then tail(s) else <head(s)> ^ without(tail(s), i - 1)"},
     {"bit", "", "bit(c) = if c then 1 else 0"},
     {"add", "", "add(q, e) = q ^ <e>"},
     {"rem", "quot", "rem(a, b) = a - b * quot(a, b)"},
     {"quot", "", "quot(a, b) = if a < 0 then -quot(-a, b) else if b < 0 then -(a / (-b)) else a / b"},
     {"shl", "", "shl(a, n) = if n == 0 then a else shl(2 * a, n - 1)"},
     {"bitxor", "bitand", "bitxor(a, b) = a + b - 2 * bitand(a, b)"},
     {"bitor", "bitand", "bitor(a, b) = a + b - bitand(a, b)"},
     {"bitand", "shr",
      "bitand(a, b) = if a == 0 then 0 else if a == -1 then b else\n"
      "  2 * bitand(shr(a, 1), shr(b, 1)) + (a - 2 * shr(a, 1)) * (b - 2 * shr(b, 1))"},
     {"shr", "", "shr(a, n) = if n == 0 then a else shr(if a < 0 then -((1 - a) / 2) else a / 2, n - 1)"}});

constexpr std::string_view csp_words =
    "and or not if then else let within true false True False channel datatype subtype nametype assert include module "
    "exports endmodule instance transparent external print Timed STOP SKIP CHAOS RUN DIV WAIT Events Int Bool Char "
    "Proc "
    "Set Seq Map head tail length null elem concat set seq card member union inter diff Union Inter empty error show "
    "DESIGN START FAULT SETTLED CONF_F CONF_N CONF_MN fault rest start settled broken untold look position";

// In the order of guarded::Operator: a symbol, or the function that stands for it.
constexpr auto csp_operators = std::to_array<std::string_view>(
    {"+", "-", "*", "quot", "rem", "bitand", "bitor", "bitxor", "shl", "shr", "==", "!=", "<", "<=", ">", ">="});

std::string csp_literal(Integer value) { return value < 0 ? fmt::format("({})", value) : std::to_string(value); }

bool is_condition(const Expr& expression) {
  return expression->form == guarded::Form::conjunction || expression->form == guarded::Form::disjunction ||
         (expression->form == guarded::Form::binary && is_comparison(expression->op));
}

}  // namespace

std::string csp_comment(std::string_view text) { return "-- " + printable(text); }

// "{-" would open a comment.
std::string csp_set(Interval range) {
  return fmt::format("{{{}..{}}}", csp_literal(range.min), csp_literal(range.max));
}

std::string csp_process(const std::string& name, const CspScope& scope) {
  std::string arguments;
  for (const auto& [variable, term] : scope.variables) arguments += (arguments.empty() ? "" : ", ") + term;
  return arguments.empty() ? name : fmt::format("{}({})", name, arguments);
}

CspTerms::CspTerms(const Design& design) : design_(design), values_(design.variables.size()) {
  for (const std::string_view word : split(csp_words, ' ')) taken_.emplace(word);
  for (const CspFunction& function : csp_functions) taken_.emplace(function.name);
  std::vector<std::string> names(design.variables.size());
  for (const Variable& variable : design.variables) {
    const std::uint32_t id = variable.storage.id;
    if (variable.role == Variable::Role::internal) continue;
    names[id] = identifier(variable.name);
    if (variable.storage.range.size() == 1) continue;
    state_.variables[id] = names[id];
    declarations_ +=
        csp_comment(fmt::format("{}{}: {}", names[id], names[id] == variable.name ? "" : " is " + variable.name,
                                variable.domain->show())) +
        "\n";
    for (const std::string& name : variable.domain->names) {
      const std::string& constant = values_[id].emplace_back(identifier(names[id] + "_" + name));
      declarations_ += fmt::format("{} = {}{}\n", constant, values_[id].size() - 1,
                                   constant.ends_with("_" + name) ? "" : " " + csp_comment(name));
    }
  }
  for (const Machine& machine : design.machines) {
    machines_.push_back(names[machine.control]);
    if (machine.queue) state_.variables[machine.queue->length] = identifier(machines_.back() + "_queue");
    declare_channels(machine);
  }
  for (const Input& input : design.inputs)
    inputs_.push_back(identifier(input.role == Input::Role::prose ? "prose" : input.name));
}

void CspTerms::declare_channels(const Machine& machine) {
  declarations_ += "\n" + csp_comment("The events that " + machine.name + " takes") + "\n";
  std::vector<std::string>& channels = channels_.emplace_back();
  for (const Event& event : machine.events) {
    const std::string& name = channels.emplace_back(identifier(machines_.back() + "_" + event.name));
    if (event.role != Event::Role::external && event.role != Event::Role::queued) continue;
    std::vector<std::string> fields;
    std::string remark = name.ends_with("_" + event.name) ? "" : event.name + " ";
    if (machine.count > 1) fields.push_back(csp_set({0, Integer{machine.count} - 1}));
    for (const std::uint32_t parameter : event.parameters) {
      const Domain& domain = *design_.inputs[parameter].domain;
      fields.push_back(domain.numbers.empty() ? csp_set(domain.stored)
                                              : fmt::format("{{ {} }}", fmt::join(domain.numbers, ", ")));
      remark += fmt::format("({}: {}) ", design_.inputs[parameter].name, domain.show());
    }
    declarations_ += fmt::format("channel {}{}{}{}\n", name, fields.empty() ? "" : " : ", fmt::join(fields, "."),
                                 remark.empty() ? "" : " " + csp_comment(trim(remark)));
  }
}

std::string CspTerms::identifier(std::string_view name) {
  constexpr std::size_t longest = 60;
  std::string stem;
  for (const char c : name.substr(0, longest)) {
    const bool is_kept = is_ascii_letter(c) || is_digit(c);
    if (is_kept || (!stem.empty() && stem.back() != '_')) stem += is_kept ? c : '_';
  }
  const bool has_lost_its_end =
      stem.empty() || (stem.ends_with('_') && !is_ascii_letter(name.back()) && (name.back() & 0x80) != 0);
  while (stem.ends_with('_')) stem.pop_back();
  if (stem.empty() || is_digit(stem.front())) stem.insert(0, "x");
  std::string result = stem;
  for (int number = 1; (number == 1 && has_lost_its_end) || !taken_.insert(result).second; ++number)
    result = fmt::format("{}_{}", stem, number);
  return result;
}

std::string CspTerms::call(std::string_view function, const std::vector<std::string>& arguments) {
  called_.emplace(function);
  return fmt::format("{}({})", function, fmt::join(arguments, ", "));
}

std::string CspTerms::functions() const {
  auto needed = called_;
  std::string text;
  for (const auto& [name, needs, definition] : csp_functions) {
    if (!needed.contains(name)) continue;
    needed.emplace(needs);
    text += std::string(definition) + "\n";
  }
  return text;
}

// The variables of monitors come after the design's, and are never arrays.
bool CspTerms::is_array(std::uint32_t variable) const {
  return variable < design_.variables.size() && design_.variables[variable].storage.length > 1;
}

std::string CspTerms::element(std::uint32_t variable, const Expr& index, const CspScope& scope) {
  const std::string& whole = scope.variables.at(variable);
  return is_array(variable) ? call("at", {whole, number(index, scope)}) : whole;
}

std::string CspTerms::with_element(std::uint32_t variable, const Expr& index, const std::string& value,
                                   const CspScope& scope) {
  return is_array(variable) ? call("put", {scope.variables.at(variable), number(index, scope), value}) : value;
}

std::string CspTerms::value(std::uint32_t variable, const Expr& stored, const CspScope& scope) {
  const auto known = stored.constant();
  const bool is_named = known && variable < values_.size() && *known >= 0 && *known < std::ssize(values_[variable]);
  return is_named ? values_[variable][*known] : number(stored, scope);
}

std::string CspTerms::event(const Send& send, const CspScope& scope) {
  const Machine& machine = design_.machines[send.machine];
  std::string text = channel(send.machine, send.event);
  if (machine.count > 1) text += "." + number(send.instance, scope);
  for (std::size_t i = 0; i < send.arguments.size(); ++i) {
    const std::vector<Integer>& numbers = design_.inputs[machine.events[send.event].parameters[i]].domain->numbers;
    const auto known = send.arguments[i].constant();
    const std::string stored = number(send.arguments[i], scope);
    text += "." + (numbers.empty() ? stored
                   : known         ? csp_literal(numbers[*known])
                                   : call("at", {fmt::format("< {} >", fmt::join(numbers, ", ")), stored}));
  }
  return text;
}

std::string CspTerms::number(const Expr& expression, const CspScope& scope) {
  is_wide_ |= !Interval{-(Integer{1} << 31U) + 1, (Integer{1} << 31U) - 1}.contains(expression->range);
  const auto& operands = expression->operands;
  if (is_condition(expression)) return call("bit", {truth(expression, scope)});
  switch (expression->form) {
    case guarded::Form::local: return scope.locals.at(expression->id);
    case guarded::Form::within: return number(operands[0], scope);  // tested beforehand, by is_defined()
    case guarded::Form::binary: return operation(expression, scope);
    case guarded::Form::load: {
      const bool is_queue = expression->id < design_.variables.size() &&
                            design_.variables[expression->id].role == Variable::Role::internal;
      const std::string term = element(expression->id, operands[0], scope);
      return is_queue ? "length(" + term + ")" : term;
    }
    case guarded::Form::lookup:
      return call("at", {fmt::format("< {} >", fmt::join(*expression->table, ", ")), number(operands[0], scope)});
    case guarded::Form::conditional:
      return fmt::format("(if {} then {} else {})", truth(operands[0], scope), number(operands[1], scope),
                         number(operands[2], scope));
    default: return csp_literal(expression->range.min);
  }
}

std::string CspTerms::operation(const Expr& expression, const CspScope& scope) {
  const std::string left = number(expression->operands[0], scope);
  const std::string right = number(expression->operands[1], scope);
  std::string_view symbol = csp_operators[static_cast<std::size_t>(expression->op)];
  // CSPm and C divide alike while nothing is negative.
  if (is_division(expression->op) && expression->operands[0]->range.min >= 0 && expression->operands[1]->range.min >= 0)
    symbol = expression->op == guarded::Operator::divide ? "/" : "%";
  return is_ascii_letter(symbol.front()) ? call(symbol, {left, right}) : fmt::format("({} {} {})", left, symbol, right);
}

std::string CspTerms::truth(const Expr& expression, const CspScope& scope) {
  const auto& operands = expression->operands;
  if (const auto known = expression.constant()) return *known != 0 ? "true" : "false";
  if (!is_condition(expression)) return number(expression, scope) + " != 0";
  if (expression->form == guarded::Form::binary) {
    return fmt::format("{} {} {}", number(operands[0], scope), csp_operators[static_cast<std::size_t>(expression->op)],
                       operands[0]->form == guarded::Form::load ? value(operands[0]->id, operands[1], scope)
                                                                : number(operands[1], scope));
  }
  std::vector<std::string> parts;
  parts.reserve(operands.size());
  for (const Expr& operand : operands) parts.push_back(truth(operand, scope));
  return expression->form == guarded::Form::conjunction ? fmt::format("{}", fmt::join(parts, " and "))
                                                        : fmt::format("({})", fmt::join(parts, " or "));
}

}  // namespace hanrei::tables
