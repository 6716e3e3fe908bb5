#include <algorithm>
#include <ranges>

#include "bridges/extraction/execution/interpreter.hpp"

// What each instruction does.
// NOLINTBEGIN(readability-avoid-return-with-void-value): a case is one line that ends the instruction
namespace hanrei::extraction {
namespace {

constexpr std::int64_t longest_listed_array = 512;

}  // namespace

void Interpreter::execute(const Instruction& instruction) {
  const Code op = instruction.op;
  if (is_between(op, Code::aconst_null, Code::ldc)) return constant(instruction);
  if (is_between(op, Code::iload, Code::aload)) return push(local(instruction.operand), "IJFDL"[op - Code::iload]);
  if (is_between(op, Code::istore, Code::astore)) return store(instruction.operand, pop("IJFDL"[op - Code::istore]));
  if (is_between(op, Code::iaload, Code::saload)) return load_element("IJFDLIII"[op - Code::iaload]);
  if (is_between(op, Code::iastore, Code::sastore)) return store_element("IJFDLIII"[op - Code::iastore]);
  if (is_between(op, Code::pop, Code::swap)) return shuffle(op);
  if (is_between(op, Code::iadd, Code::dneg)) return calculate((op - Code::iadd) / 4, "IJFD"[(op - Code::iadd) % 4]);
  if (is_between(op, Code::ishl, Code::lxor)) return combine_bits(op, "IJ"[(op - Code::ishl) % 2]);
  if (is_between(op, Code::i2l, Code::dcmpg)) return convert(op);
  if (instruction.is_conditional()) return is_taken(op) ? jump(instruction.operand) : void();
  if (java::code::is_return(op)) return finish();
  if (is_between(op, Code::getstatic, Code::putfield)) return access(op, file_.member_name(instruction.operand));
  if (is_between(op, Code::invokevirtual, Code::invokedynamic)) return invoke(instruction);
  execute_other(instruction);
}

void Interpreter::execute_other(const Instruction& instruction) {
  switch (instruction.op) {
    case Code::nop: break;
    case Code::iinc:
      store(instruction.operand, executor_.integer(build(Op::add, {executor_.as_number(local(instruction.operand)),
                                                                   number(instruction.extra)})));
      break;
    case Code::jump: jump(instruction.operand); break;
    case Code::lookupswitch: select(instruction); break;
    case Code::create: push(executor_.create(file_.class_name(instruction.operand))); break;
    case Code::newarray:
    case Code::anewarray: create_array(instruction); break;
    case Code::arraylength:
      push(executor_.invoke({Code::invokeinterface, {"java/util/List", "size", "()I"}, {array(pop())}}));
      break;
    case Code::athrow: {
      const Value thrown = executor_.dereference(pop());
      executor_.fail(thrown.shape != nullptr && thrown.shape->type != nullptr ? thrown.shape->type->name
                                                                              : "java/lang/RuntimeException");
    }
    case Code::checkcast: {
      const std::string name(file_.class_name(instruction.operand));
      push(executor_.cast(executor_.followed(pop()), name.starts_with('[') ? name : "L" + name + ";"));
      break;
    }
    case Code::instance_of:
      push(executor_.boolean(executor_.is_instance(pop(), file_.class_name(instruction.operand))));
      break;
    case Code::monitorenter:
    case Code::monitorexit: pop(); break;
    case Code::multianewarray:
      for (int i = 0; i < instruction.extra; ++i) pop();
      push(executor_.collection_of({.form = Contents::Form::unknown}));
      break;
    default: throw TooHard{"it has an instruction that is not supported"};
  }
}

void Interpreter::store(std::size_t slot, Value value) {
  if (slot >= locals_.size()) throw TooHard{"its code is damaged"};
  locals_[slot] = std::move(value);
}

void Interpreter::constant(const Instruction& instruction) {
  const Code op = instruction.op;
  if (op == Code::aconst_null) return push({Value::Kind::null});
  if (op == Code::sipush) return push_number(number(instruction.operand));
  if (op == Code::lconst_0 || op == Code::lconst_1) return push_number(number(op - Code::lconst_0), 'J');
  if (op != Code::ldc) return push_lost(op >= Code::dconst_0 ? 'D' : 'F', floating);
  const java::Constant& entry = file_.constant(instruction.operand);
  Schema& schema = executor_.schema;
  switch (entry.tag) {
    case java::Tag::integer: return push_number(number(static_cast<std::int32_t>(entry.bits())));
    case java::Tag::long_integer: return push_number(number(static_cast<std::int64_t>(entry.bits())), 'J');
    case java::Tag::single_float: return push_lost('F', floating);
    case java::Tag::double_float: return push_lost('D', floating);
    case java::Tag::string:
      return push({Value::Kind::scalar, &schema.shape_of("Ljava/lang/String;"),
                   schema.string_constant(file_.text(entry.first))});
    case java::Tag::type:
      return push(
          {Value::Kind::type, &schema.shape_of("L" + std::string(file_.class_name(instruction.operand)) + ";")});
    default: throw TooHard{"it has a constant that is not supported"};
  }
}

void Interpreter::shuffle(Code op) {
  const std::ptrdiff_t width = op == Code::pop || op == Code::swap ? 1
                               : op == Code::pop2                  ? 2
                                                                   : 1 + (op - Code::dup) / 3;
  const std::ptrdiff_t depth = op == Code::swap ? 2 : op <= Code::pop2 ? width : width + (op - Code::dup) % 3;
  if (std::ssize(operands_) < depth) throw TooHard{"its code is damaged"};
  const Values top(operands_.end() - width, operands_.end());
  if (op > Code::pop2) operands_.insert(operands_.end() - depth, top.begin(), top.end());
  if (op <= Code::pop2 || op == Code::swap) operands_.resize(operands_.size() - width);
}

// The families are add, subtract, multiply, divide, remainder and negate.
void Interpreter::calculate(unsigned family, char kind) {
  const Value right = pop(kind);
  const Value left = family == 5 ? Value{} : pop(kind);
  if (kind == 'F' || kind == 'D') return push_lost(kind, floating);
  const Formula b = executor_.as_number(right);
  if (family == 5) return push_number(build(Op::minus, {b}), kind);
  const Formula a = executor_.as_number(left);
  if (family >= 3 && executor_.decide(build(Op::equal, {b, number(0)})))
    executor_.fail("java/lang/ArithmeticException");
  static constexpr std::array operations{Op::add, Op::subtract, Op::multiply, Op::divide, Op::divide};
  const Formula result = build(operations[family], {a, b});
  push_number(family == 4 ? build(Op::subtract, {a, build(Op::multiply, {b, result})}) : result, kind);
}

void Interpreter::combine_bits(Code op, char kind) {
  const Value b = pop(op < Code::iand ? 'I' : kind);
  const Value a = pop(kind);
  const auto is_truth = [](const Value& one) {
    const std::int64_t value = one.is_scalar(Shape::Kind::integer) ? value_of(one.term).value_or(-1) : -1;
    return one.is_scalar(Shape::Kind::boolean) || value == 0 || value == 1;
  };
  if (op < Code::iand || kind == 'J' || !is_truth(a) || !is_truth(b))
    return push_lost(kind, "operations on bits are not followed");
  const Formula p = executor_.as_truth(a);
  const Formula q = executor_.as_truth(b);
  push(executor_.boolean(op == Code::iand  ? all_of({p, q})
                         : op == Code::ior ? any_of({p, q})
                                           : any_of({all_of({p, opposite(q)}), all_of({opposite(p), q})})));
}

void Interpreter::convert(Code op) {
  if (op == Code::lcmp) {
    const Value b = executor_.integer(pop_number('J'));
    return push({.kind = Value::Kind::ordering, .parts = {executor_.integer(pop_number('J')), b}});
  }
  const char from = "IIIJJJFFFDDDIIIJFFDD"[op - Code::i2l];
  const char to = "JFDIFDIJDIJFIIIIIIII"[op - Code::i2l];
  const Value value = pop(from);
  if (op > Code::lcmp) pop(from);
  if (from == 'F' || from == 'D' || to == 'F' || to == 'D') return push_lost(to, floating);
  if (op >= Code::i2b && !fits(executor_.as_number(value), op))
    return push_lost('I', "a number that does not fit a byte, char or short wraps round");
  push(value, to);
}

// Ordinary runs pass the ends of these small types, so they are not taken to be unbounded.
bool Interpreter::fits(const Formula& term, Code cast) {
  static constexpr std::array<std::pair<std::int64_t, std::int64_t>, 3> ranges{
      {{INT8_MIN, INT8_MAX}, {0, UINT16_MAX}, {INT16_MIN, INT16_MAX}}};
  const auto [least, greatest] = ranges[cast - Code::i2b];
  return executor_.decide(
      all_of({build(Op::greater_equal, {term, number(least)}), build(Op::less_equal, {term, number(greatest)})}));
}

bool Interpreter::is_taken(Code op) {
  if (op == Code::ifnull || op == Code::ifnonnull) return executor_.test_null(pop()) == (op == Code::ifnull);
  const Value b = op >= Code::if_icmpeq ? pop() : executor_.integer(number(0));
  const Value a = pop();
  if (op >= Code::if_acmpeq) return executor_.decide(executor_.same_reference(a, b)) == (op == Code::if_acmpeq);
  static constexpr std::array comparisons{Op::equal,         Op::not_equal, Op::less,
                                          Op::greater_equal, Op::greater,   Op::less_equal};
  const Op comparison = comparisons[(op - Code::ifeq) % 6];
  // The way on is tried first, so that events come in the order of the source.
  const auto jumps = [&](const Formula& condition) { return !executor_.decide(opposite(condition)); };
  if (op < Code::if_icmpeq && a.is(Value::Kind::ordering))
    return jumps(build(comparison, {a.parts[0].term, a.parts[1].term}));
  if (op <= Code::ifne && a.is_scalar(Shape::Kind::boolean)) return jumps(op == Code::ifne ? a.term : opposite(a.term));
  const Formula left = executor_.as_number(a);
  return jumps(build(comparison, {left, executor_.as_number(b)}));
}

void Interpreter::select(const Instruction& instruction) {
  const Formula key = pop_number();
  for (const auto& [value, target] : instruction.cases) {
    if (target != instruction.operand && executor_.decide(build(Op::equal, {key, number(value)}))) return jump(target);
  }
  jump(instruction.operand);
}

void Interpreter::finish() {
  const char kind = java::kind_of(method_.result());
  result_ = kind == 'V' ? Value{} : kind == 'Z' ? executor_.boolean(executor_.as_truth(pop())) : pop(kind);
}

void Interpreter::access(Code op, const java::MemberName& name) {
  const char kind = java::kind_of(name.descriptor);
  if (op == Code::getstatic) return push(executor_.get_static(name), kind);
  if (op == Code::putstatic) return executor_.put_static(name, pop(kind));
  const Field* field = executor_.survey.code().field(name);
  if (field == nullptr) throw TooHard{"the field " + std::string(name.name) + " is missing"};
  if (op == Code::getfield) return push(executor_.get_field(pop(), *field), kind);
  const Value value = pop(kind);
  executor_.put_field(pop(), *field, value);
}

void Interpreter::invoke(const Instruction& instruction) {
  Call call{instruction.op, file_.member_name(instruction.operand)};
  const std::vector<std::string_view> types = java::parameters_of(call.name.descriptor);
  for (const std::string_view type : types | std::views::reverse)
    call.arguments.insert(call.arguments.begin(), pop(java::kind_of(type)));
  const char kind = java::kind_of(java::result_of(call.name.descriptor));
  if (instruction.op == Code::invokedynamic) return push(link(instruction, std::move(call)), kind);
  if (call.has_receiver()) call.arguments.insert(call.arguments.begin(), pop());
  push(executor_.invoke(std::move(call)), kind);
}

Value Interpreter::link(const Instruction& instruction, Call call) {
  const java::Bootstrap bootstrap = file_.bootstrap(file_.constant(instruction.operand).first);
  const std::string_view maker = file_.member_name(file_.constant(bootstrap.handle).second).owner;
  const Shape& shape = executor_.schema.shape_of(java::result_of(call.name.descriptor));
  if (maker == "java/lang/invoke/LambdaMetafactory" && bootstrap.arguments.size() > 1) {
    const java::Constant& handle = file_.constant(bootstrap.arguments[1]);
    return {.kind = Value::Kind::lambda,
            .shape = &shape,
            .tag = handle.first,
            .parts = std::move(call.arguments),
            .target = file_.member_name(handle.second)};
  }
  if (maker != "java/lang/runtime/ObjectMethods" || call.name.name != "equals" || call.size() != 2)
    return executor_.lost(shape, shape.is_primitive()
                                     ? "the result of " + std::string(call.name.name) + "() is not known"
                                     : "a string that is put together is not known");
  bool are_equal = executor_.decide(executor_.is_instance(call[1], method_.owner->name));
  const Value other = are_equal ? executor_.cast(call[1], method_.owner->descriptor()) : Value{};
  for (const Field* field : executor_.survey.fields_of(*method_.owner)) {
    const Value own = are_equal ? executor_.get_field(call[0], *field) : Value{};
    are_equal = are_equal && executor_.decide(executor_.equal_values(own, executor_.get_field(other, *field)));
  }
  return executor_.boolean(truth(are_equal));
}

// An array is a list whose size never changes.
Value Interpreter::array(const Value& reference) {
  const Value there = executor_.dereference(reference);
  return there.is(Value::Kind::collection) ? there : executor_.collection_of({.form = Contents::Form::unknown});
}

void Interpreter::create_array(const Instruction& instruction) {
  const auto length = value_of(pop_number());
  Contents contents{.form = Contents::Form::unknown};
  if (length && *length >= 0 && *length <= longest_listed_array) {
    contents.form = Contents::Form::listed;
    contents.items.assign(*length,
                          instruction.op == Code::anewarray ? Value{Value::Kind::null} : executor_.integer(number(0)));
  }
  push(executor_.collection_of(std::move(contents)));
}

// Nothing if the array or the index is not known.
std::optional<std::size_t> Interpreter::position_in(const Contents& contents, const Formula& index) {
  const auto position = contents.form == Contents::Form::listed ? value_of(index) : std::nullopt;
  const bool is_outside = position ? *position < 0 || *position >= std::ssize(contents.items)
                                   : executor_.decide(executor_.lost_truth("the length of an array is not known"));
  if (is_outside) executor_.fail("java/lang/ArrayIndexOutOfBoundsException");
  return position;
}

void Interpreter::load_element(char kind) {
  const Formula index = pop_number();
  const Value reference = pop();
  const Contents contents = executor_.contents_of(array(reference));
  if (const auto position = position_in(contents, index)) return push(contents.items[*position], kind);
  for (const Value& item : contents.items) executor_.escape(item);
  const std::string declared = reference.shape != nullptr && reference.shape->descriptor.starts_with('[')
                                   ? reference.shape->descriptor.substr(1)
                                   : "Ljava/lang/Object;";
  const Shape& shape = contents.element != nullptr && kind == 'L'
                           ? *contents.element
                           : executor_.schema.shape_of(kind == 'L' ? declared : std::string(1, kind));
  executor_.admit(shape);
  Value element = executor_.lost(shape, "the elements of an array are not known", true);
  push(std::move(element), kind);
}

void Interpreter::store_element(char kind) {
  const Value value = pop(kind);
  const Formula index = pop_number();
  const Value reference = executor_.dereference(pop());
  Contents contents = executor_.contents_of(array(reference));
  const auto position = position_in(contents, index);
  if (!reference.is(Value::Kind::collection)) {
    executor_.approximate("the elements of an array are not in the state");
    return executor_.escape(value);
  }
  if (position) contents.items[*position] = value;
  executor_.set_contents(reference, position ? contents : executor_.blurred(contents, value));
}

}  // namespace hanrei::extraction
// NOLINTEND(readability-avoid-return-with-void-value)
