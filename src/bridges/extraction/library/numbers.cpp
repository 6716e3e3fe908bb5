#include "bridges/extraction/library/models.hpp"

// Boxes, Math, BigInteger, BigDecimal, and the order of dates.
namespace hanrei::extraction {
namespace {

constexpr std::size_t most_decimal_digits = 9;

Value number_of(Executor& executor, std::string_view descriptor, const Formula& term) {
  return {Value::Kind::scalar, &executor.schema.shape_of(descriptor), term};
}

Formula in_units(Executor& executor, const Formula& whole) {
  return value_of(whole) == 0 ? whole : build(Op::multiply, {whole, executor.schema.unit()});
}

// The integer that a decimal plainly is, or null.
Formula whole_part(const Formula& decimal) {
  if (value_of(decimal) == 0 || is_constant(decimal)) return is_constant(decimal) ? number(1) : decimal;
  return decimal->op == Op::multiply && is_constant(decimal->operands[1]) ? decimal->operands[0] : nullptr;
}

Formula literal_of(Executor& executor, const Value& text, bool is_decimal) {
  if (!text.is_scalar(Shape::Kind::token) || !is_constant(text.term)) return nullptr;
  std::string_view digits = executor.schema.meaning_of(text.term).text;
  while (contains(digits, ".") && (digits.ends_with('0') || digits.ends_with('.'))) digits.remove_suffix(1);
  const auto value = digits.size() <= most_decimal_digits ? parse_integer(replace_all(digits, ".", "")) : std::nullopt;
  if (!value || !is_decimal) return value ? number(*value) : nullptr;
  std::int64_t scale = 1;
  for (std::size_t i = digits.find('.'); i < digits.size() - 1; ++i) scale *= 10;
  Formula scaled = in_units(executor, number(*value));
  if (scale == 1) return scaled;
  return executor.new_unknown(Type::integer(), {Source::Role::chosen, "fraction"}, [&](const Formula& part) {
    return Formulas{make(Op::equal, {part, make(Op::divide, {scaled, number(scale)})}),
                    make(Op::equal, {make(Op::multiply, {number(scale), part}), scaled})};
  });
}

// What keeps only an order with the number that it is made from.
Value bounded(Executor& executor, const Call& call, Op relation, const Formula& bound) {
  Value result = executor.foreign(call);
  executor.assume(build(relation, {result.term, bound}));
  return result;
}

Answer moment_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  if (call.size() == 2 && call[1].is_scalar(Shape::Kind::moment) &&
      is_one_of(name, {"isBefore", "isAfter", "isEqual", "compareTo"})) {
    const Value other = executor.dereference(call[1]);
    if (name == "compareTo") return Value{.kind = Value::Kind::ordering, .parts = {call[0], other}};
    return executor.boolean(build(name == "isBefore"  ? Op::less
                                  : name == "isAfter" ? Op::greater
                                                      : Op::equal,
                                  {call[0].term, other.term}));
  }
  const bool moves = (name.starts_with("plus") || name.starts_with("minus")) &&
                     call.name.descriptor.starts_with("(J)") && !call.name.owner.ends_with("LocalTime");
  if (!moves || executor.known(build(Op::greater, {executor.as_number(call[1]), number(0)}))->op != Op::truth)
    return std::nullopt;
  return bounded(executor, call, name.starts_with("plus") ? Op::greater : Op::less, call[0].term);
}

Answer made_number(Executor& executor, const Call& call, bool is_decimal) {
  const std::string type = "L" + std::string(call.name.owner) + ";";
  const std::string_view takes = call.name.descriptor.substr(0, call.name.descriptor.find(')'));
  const Value& given = call.arguments.back();
  if (takes == "(Z") return Value{Value::Kind::scalar, &executor.schema.shape_of(type), executor.as_truth(given)};
  Formula term =
      takes == "(Ljava/lang/String;" && contains(type, "math") ? literal_of(executor, given, is_decimal) : nullptr;
  if (is_one_of(takes, {"(I", "(J", "(S", "(B", "(C", "(Ljava/math/BigInteger;"})) {
    term = executor.as_number(executor.dereference(given));
    if (is_decimal) term = in_units(executor, term);
  }
  if (!term) return std::nullopt;
  if (!call.has_receiver()) return number_of(executor, type, term);
  executor.edit(call[0].cell).forward = number_of(executor, type, term);
  return Value{};
}

Formula unary_result(Executor& executor, std::string_view name, const Formula& a, bool is_decimal) {
  if (is_one_of(name, {"negate", "negateExact"})) return build(Op::minus, {a});
  if (name == "abs") return executor.decide(build(Op::greater_equal, {a, number(0)})) ? a : build(Op::minus, {a});
  if (name == "incrementExact" || name == "decrementExact")
    return build(name[0] == 'i' ? Op::add : Op::subtract, {a, number(1)});
  if (name == "stripTrailingZeros") return a;
  if (!is_one_of(name, {"intValue", "longValue", "charValue", "intValueExact", "longValueExact", "toIntExact"}))
    return nullptr;
  return is_decimal ? whole_part(a) : a;
}

Formula binary_result(Executor& executor, std::string_view name, const Formula& a, const Formula& b, bool is_decimal) {
  if (is_one_of(name, {"add", "addExact", "sum"})) return build(Op::add, {a, b});
  if (is_one_of(name, {"subtract", "subtractExact"})) return build(Op::subtract, {a, b});
  if (name == "max" || name == "min")
    return executor.decide(build(name == "max" ? Op::greater_equal : Op::less_equal, {a, b})) ? a : b;
  if (name == "divide" && !is_decimal) return build(Op::divide, {a, b});
  if (name != "multiply" && name != "multiplyExact") return nullptr;
  if (!is_decimal || whole_part(b)) return build(Op::multiply, {a, is_decimal ? whole_part(b) : b});
  return whole_part(a) ? build(Op::multiply, {whole_part(a), b}) : nullptr;
}

bool must_be_exact(Executor& executor, const Call& call) {
  const Value& last = call.arguments.back();
  return call.size() == 2 || (last.term && is_constant(last.term) && last.is_scalar(Shape::Kind::enumeration) &&
                              executor.schema.meaning_of(last.term).text == "UNNECESSARY");
}

void refuse_bad_arithmetic(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  const bool divides = name.starts_with("divide") || is_one_of(name, {"remainder", "mod", "floorDiv", "floorMod"});
  const bool may_round = call.name.owner.ends_with("Decimal") && is_one_of(name, {"divide", "setScale"});
  if ((divides && call.size() > 1 &&
       executor.decide(build(Op::equal, {executor.as_number(executor.dereference(call[1])), number(0)}))) ||
      (may_round && must_be_exact(executor, call) &&
       executor.decide(executor.lost_truth("the number of digits is not known"))))
    executor.fail("java/lang/ArithmeticException");
}

// Rounding keeps the sign.
Answer rescaled(Executor& executor, const Call& call) {
  const Formula a = executor.as_number(call[0]);
  if (must_be_exact(executor, call)) return call[0];
  if (executor.decide(build(Op::equal, {a, number(0)}))) return call[0];
  return bounded(executor, call,
                 executor.decide(build(Op::greater, {a, number(0)})) ? Op::greater_equal : Op::less_equal, number(0));
}

}  // namespace

std::optional<Value> library_constant(Executor& executor, const java::MemberName& name) {
  if (name.owner == "java/lang/Boolean" && is_one_of(name.name, {"TRUE", "FALSE"}))
    return Value{Value::Kind::scalar, &executor.schema.shape_of(name.descriptor), truth(name.name == "TRUE")};
  if (!name.owner.starts_with("java/math/Big") || !is_one_of(name.name, {"ZERO", "ONE", "TWO", "TEN"}))
    return std::nullopt;
  const Formula value = number(name.name == "ZERO" ? 0 : name.name == "ONE" ? 1 : name.name == "TWO" ? 2 : 10);
  return number_of(executor, name.descriptor, name.owner.ends_with("Decimal") ? in_units(executor, value) : value);
}

Answer number_call(Executor& executor, const Call& call) {
  const std::string_view name = call.name.name;
  const std::string_view owner = call.name.owner;
  if (call.size() == 0 || contains_any(call.name.descriptor, {"(D", "(F", ")D", ")F"})) return std::nullopt;
  if (call.has_receiver() && call[0].is_scalar(Shape::Kind::moment)) return moment_call(executor, call);
  if (!is_one_of(owner, {"java/lang/Math", "java/lang/Integer", "java/lang/Long", "java/lang/Short", "java/lang/Byte",
                         "java/lang/Character", "java/lang/Boolean", "java/math/BigInteger", "java/math/BigDecimal"}))
    return std::nullopt;
  const bool is_decimal = owner.ends_with("Decimal");
  if (name == "valueOf" || name == "<init>") return made_number(executor, call, is_decimal);
  if (name == "booleanValue") return executor.boolean(executor.as_truth(call[0]));
  refuse_bad_arithmetic(executor, call);
  if (name == "setScale") return rescaled(executor, call);
  Values operands;
  for (const Value& argument : call.arguments) {
    if (!argument.is(Value::Kind::ordering) && !argument.is(Value::Kind::null) &&
        !(argument.is(Value::Kind::scalar) && argument.shape->is_number()))
      return std::nullopt;
    operands.push_back(executor.integer(executor.as_number(executor.dereference(argument))));
  }
  if (name == "signum") operands.push_back(executor.integer(number(0)));
  if (is_one_of(name, {"compareTo", "compare", "signum"}) && !contains_any(owner, {"Short", "Byte", "Character"}))
    return Value{.kind = Value::Kind::ordering, .parts = std::move(operands)};
  const Formula result = operands.size() == 1 ? unary_result(executor, name, operands[0].term, is_decimal)
                         : operands.size() == 2
                             ? binary_result(executor, name, operands[0].term, operands[1].term, is_decimal)
                             : nullptr;
  const std::string_view type = java::result_of(call.name.descriptor);
  return result && size_of(result) <= largest_formula
             ? Answer(number_of(executor, type.size() == 1 ? "I" : type, result))
             : std::nullopt;
}

}  // namespace hanrei::extraction
