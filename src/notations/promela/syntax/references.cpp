#include "notations/promela/syntax/references.hpp"

#include <fmt/format.h>

#include "notations/promela/syntax/expressions.hpp"
#include "support/suggestion.hpp"
#include "support/unicode.hpp"

namespace hanrei::promela {
namespace {

using Form = Term::Form;
using guarded::Operator;

Term element_of(Term outer, std::uint32_t length, Term inner) {
  if (outer.form == Form::constant && outer.value == 0) return inner;
  return binary_term(Operator::add, binary_term(Operator::multiply, std::move(outer), constant_term(length)),
                     std::move(inner));
}

Term variable_term(const Declared& declared, Term index) {
  Term term = term_of(Form::variable, std::move(index));
  term.subject = declared.variable;
  return term;
}

void add_scalars(const Declared& declared, const Term& index, std::vector<Term>& scalars) {
  if (declared.fields.empty()) scalars.push_back(variable_term(declared, index));
  for (const Declared& field : declared.fields) {
    if (field.length == 0) add_scalars(field, index, scalars);
    for (std::uint32_t i = 0; i < field.length; ++i)
      add_scalars(field, element_of(index, field.length, constant_term(i)), scalars);
  }
}

void read_index(Reading& reading, Reference& reference) {
  TokenStream& tokens = reading.tokens;
  const std::uint32_t length = reference.declared->length;
  // In a formula, "[]" is an operator.
  if (!tokens.peek().is("[") || tokens.peek(1).is("]")) {
    reference.is_whole_array = length > 0;
    return;
  }
  tokens.take();
  Term index = term_of(Form::index, tokens.nested([&] { return read_value(reading); }));
  tokens.expect("]");
  if (length == 0 && index.operands[0].form == Form::constant && index.operands[0].value != 0)
    tokens.fail(reference.name, quoted_text(reference.name.text) + " is not an array");
  index.value = std::max(length, 1U);
  index.fault = reading.spec.add_fault({Fault::Form::index, reference.name.at, std::string(reference.name.text)});
  reference.index = element_of(std::move(reference.index), std::max(length, 1U), std::move(index));
}

}  // namespace

Term make_term(Form form, std::vector<Term> operands) {
  Term term{.form = form, .operands = std::move(operands)};
  for (const Term& operand : term.operands) term.depth = std::max(term.depth, operand.depth + 1);
  return term;
}

Term constant_term(Integer value) { return {.value = static_cast<std::int32_t>(value)}; }

Term binary_term(Operator op, Term left, Term right) {
  const bool is_shift = op == Operator::shift_left || op == Operator::shift_right;
  if (left.form == Form::constant && right.form == Form::constant) {
    if (const auto value = calculate(op, left.value, is_shift ? right.value & 31 : right.value))
      return constant_term(*value);
  }
  Term term = term_of(Form::binary, std::move(left), std::move(right));
  term.op = op;
  return term;
}

Reference read_reference(Reading& reading, const Token& name, const Declared& declared) {
  TokenStream& tokens = reading.tokens;
  Reference reference{name, &declared, {}};
  for (read_index(reading, reference); !reference.is_whole_array && tokens.accept(".");
       read_index(reading, reference)) {
    const std::vector<Declared>& fields = reference.declared->fields;
    const Token field = tokens.expect_name("the name of a field");
    const auto found = std::ranges::find(fields, field.text, &Declared::name);
    if (found == fields.end()) {
      std::vector<std::string> names;
      names.reserve(fields.size());
      for (const Declared& known : fields) names.emplace_back(known.name);
      tokens.fail(field, fmt::format("{} has no field {}", quoted_text(reference.name.text), quoted_text(field.text)),
                  names.empty() ? "it is not of a typedef" : did_you_mean(field.text, names));
    }
    reference.name = field;
    reference.declared = &*found;
  }
  return reference;
}

Term term_for(const Reading& reading, const Reference& reference) {
  if (reference.is_whole_array) {
    reading.tokens.fail(reference.name, quoted_text(reference.name.text) + " is an array, and needs an index",
                        fmt::format("write {}[0], or another index", reference.name.text));
  }
  if (reference.declared->fields.empty()) return variable_term(*reference.declared, reference.index);
  std::vector<Term> scalars;
  add_scalars(*reference.declared, reference.index, scalars);
  return make_term(Form::record, std::move(scalars));
}

}  // namespace hanrei::promela
