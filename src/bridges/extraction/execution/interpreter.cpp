#include <algorithm>
#include <ranges>

#include "bridges/extraction/execution/executor.hpp"

// The instructions of one method.
namespace hanrei::extraction {
namespace {

using Code = java::Op;
using java::Instruction;

constexpr std::uint64_t most_steps = 3'000'000;
constexpr int most_unrolled = 64;
constexpr std::int64_t longest_listed_array = 512;

struct Loop {
  std::size_t header = 0;
  std::size_t last = 0;  // its last jump back
};

class Interpreter {
 public:
  Interpreter(Executor& executor, const Method& method, const Values& arguments, std::size_t first)
      : executor_(executor), method_(method), file_(*method.owner->file), at_(first) {
    const std::vector<std::string_view> types = method.parameters();
    for (std::size_t i = 0; i < arguments.size(); ++i) {
      locals_.push_back(arguments[i]);
      const std::size_t position = i - (method.is_static() ? 0 : 1);
      if (position < types.size() && java::slots_of(java::kind_of(types[position])) == 2) locals_.emplace_back();
    }
    locals_.resize(std::max<std::size_t>(locals_.size(), method.code.max_locals));
    for (std::size_t i = 0; i < method.instructions.size(); ++i) {
      for (const std::size_t target : targets_of(i)) {
        if (target <= i) loops_[target] = i;
      }
    }
  }

  // Up to a return, or to the instruction `end`.
  Value run(std::size_t end) {
    for (std::size_t from = SIZE_MAX; !result_ && at_ < end;) {
      if (loops_.contains(at_)) arrive({at_, loops_.at(at_)}, from != SIZE_MAX && from >= at_);
      from = at_;
      step();
    }
    return result_.value_or(Value{});
  }

 private:
  [[nodiscard]] std::vector<std::size_t> targets_of(std::size_t index) const {
    const Instruction& instruction = method_.instructions[index];
    std::vector<std::size_t> targets;
    if (instruction.is_conditional() || instruction.op == Code::jump || instruction.op == Code::lookupswitch)
      targets.push_back(method_.index_of(instruction.operand));
    for (const auto& [key, target] : instruction.cases) targets.push_back(method_.index_of(target));
    return targets;
  }

  [[nodiscard]] bool is_live(std::size_t start, int slot) const {
    std::set<std::size_t> seen;
    for (std::vector open{start}; !open.empty();) {
      const std::size_t index = open.back();
      open.pop_back();
      if (index >= method_.instructions.size() || !seen.insert(index).second) continue;
      const Instruction& one = method_.instructions[index];
      if ((is_between(one.op, Code::iload, Code::aload) || one.op == Code::iinc) && one.operand == slot) return true;
      for (const auto& handler : method_.code.handlers) {
        if (handler.begin <= one.pc && one.pc < handler.end) open.push_back(method_.index_of(handler.target));
      }
      if (is_between(one.op, Code::istore, Code::astore) && one.operand == slot) continue;
      std::ranges::copy(targets_of(index), std::back_inserter(open));
      if (one.op != Code::jump && one.op != Code::athrow && !java::code::is_return(one.op)) open.push_back(index + 1);
    }
    return false;
  }

  // From the header, on a copy. False if it leaves the loop.
  bool run_round(const Loop& loop, Values& locals) const {
    Interpreter copy = *this;
    copy.locals_ = locals;
    for (std::size_t from = copy.at_; copy.step(), !copy.result_; from = copy.at_) {
      if (copy.at_ < loop.header || copy.at_ > loop.last) return false;
      if (copy.at_ == loop.header) break;
      if (loops_.contains(copy.at_)) copy.arrive({copy.at_, loops_.at(copy.at_)}, from >= copy.at_);
    }
    for (std::size_t i = 0; i < locals.size(); ++i) {
      if (!locals[i].is(Value::Kind::none)) locals[i] = copy.locals_[i];
    }
    return !copy.result_;
  }

  [[nodiscard]] int iterator_of(const Loop& loop) const {
    for (std::size_t i = loop.header; i <= loop.last; ++i) {
      const Instruction& one = method_.instructions[i];
      if (one.op == Code::aload && local(one.operand).is(Value::Kind::iterator)) return local(one.operand).cell;
    }
    return -1;
  }

  // A loop is unrolled while it is certain whether it goes on, and is otherwise summarised.
  [[nodiscard]] bool is_certain(const Loop& loop, int iterator) const {
    if (iterator >= 0) return executor_.cell(iterator).contents.form == Contents::Form::listed;
    const auto outcomes = executor_.explored([&] {
      Values locals = locals_;
      return executor_.integer(number(run_round(loop, locals) ? 1 : 0));
    });
    return outcomes && std::ranges::count_if(*outcomes, [](const Outcome& one) { return one.thrown.empty(); }) <= 1;
  }

  void arrive(const Loop& loop, bool is_again) {
    int& rounds = rounds_[loop.header];
    if (!is_again) rounds = 0;
    if (rounds < 0) throw DeadEnd{};  // the summary includes this round
    executor_.stack.back().instruction = at_;
    const int iterator = iterator_of(loop);
    if (++rounds <= most_unrolled && is_certain(loop, iterator)) return;
    rounds = -1;
    for (std::size_t slot = 0; slot < locals_.size(); ++slot) {
      if (!is_live(loop.header, static_cast<int>(slot))) locals_[slot] = {};
    }
    const auto round = [&](Values& locals) { return run_round(loop, locals); };
    if (iterator < 0 || executor_.cell(iterator).position != 0 ||
        executor_.cell(iterator).phase != Cell::Phase::loose) {
      executor_.summarise(locals_, nullptr, round);
      return;
    }
    const Sweep sweep = executor_.sweep_of(Contents(executor_.cell(iterator).contents), loop_variable(loop));
    Cell& cell = executor_.edit(iterator);
    cell.phase = Cell::Phase::within;
    cell.current = sweep.element;
    if (executor_.summarise(locals_, &sweep, round, iterator)) {
      executor_.edit(iterator).phase = Cell::Phase::done;
    } else if (sweep.contents.container == Container::list) {
      executor_.approximate("the order of a list is not kept");
    }
  }

  [[nodiscard]] std::string loop_variable(const Loop& loop) const {
    const auto first = method_.instructions.begin() + loop.header;
    const auto store = std::find_if(first, method_.instructions.begin() + loop.last, [](const Instruction& one) {
      return is_between(one.op, Code::istore, Code::astore);
    });
    for (const auto& variable : file_.variables(method_.code)) {
      if (variable.slot == store->operand && variable.begin > store->pc && variable.begin <= store->pc + 4)
        return std::string(variable.name);
    }
    return {};
  }

  [[nodiscard]] const Value& local(std::size_t slot) const {
    if (slot >= locals_.size()) throw TooHard{"its code is damaged"};
    return locals_[slot];
  }

  void push(Value value, char kind = 'I') {
    if (kind != 'V') operands_.push_back(std::move(value));
    if (java::slots_of(kind) == 2) operands_.emplace_back();
  }

  Value pop(char kind = 'I') {
    const std::size_t slots = java::slots_of(kind);
    if (operands_.size() < slots) throw TooHard{"its code is damaged"};
    Value top = std::move(operands_[operands_.size() - slots]);
    operands_.resize(operands_.size() - slots);
    return top;
  }

  Formula pop_number(char kind = 'I') { return executor_.as_number(pop(kind)); }
  void push_number(const Formula& term, char kind = 'I') { push(executor_.integer(term), kind); }
  void push_lost(char kind, const std::string& why) {
    push(executor_.lost(executor_.schema.shape_of(std::string(1, kind)), why), kind);
  }
  void jump(std::int32_t pc) { at_ = method_.index_of(pc); }

  void step() {
    if (++executor_.steps > most_steps) throw TooHard{"it takes too many steps"};
    if (at_ >= method_.instructions.size()) throw TooHard{"its code is damaged"};
    const Instruction& instruction = method_.instructions[at_];
    executor_.stack.back().instruction = at_++;
    if (method_.code.handlers.empty()) {
      execute(instruction);
      return;
    }
    try {
      execute(instruction);
    } catch (const Thrown& thrown) {
      if (!handle(thrown, instruction.pc)) throw;
    }
  }

  bool handle(const Thrown& thrown, std::uint16_t pc) {
    const CodeBase& code = executor_.survey.code();
    const Class* type = code.find(thrown.type);
    for (const auto& handler : method_.code.handlers) {
      if (pc < handler.begin || pc >= handler.end) continue;
      if (handler.type != 0 && (type == nullptr || !code.is_subtype(*type, file_.class_name(handler.type)))) continue;
      operands_ = {
          executor_.lost(executor_.schema.shape_of("L" + thrown.type + ";"), "what an exception carries is not known")};
      jump(handler.target);
      return true;
    }
    return false;
  }

  void execute(const Instruction& instruction) {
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

  void execute_other(const Instruction& instruction) {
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

  void store(std::size_t slot, Value value) {
    if (slot >= locals_.size()) throw TooHard{"its code is damaged"};
    locals_[slot] = std::move(value);
  }

  void constant(const Instruction& instruction) {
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

  void shuffle(Code op) {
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
  void calculate(unsigned family, char kind) {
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

  void combine_bits(Code op, char kind) {
    const Value b = pop(op < Code::iand ? 'I' : kind);
    const Value a = pop(kind);
    const auto is_truth = [](const Value& one) {
      const auto value = one.is_scalar(Shape::Kind::integer) ? value_of(one.term) : std::nullopt;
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

  void convert(Code op) {
    if (op == Code::lcmp) {
      const Value b = executor_.integer(pop_number('J'));
      return push({.kind = Value::Kind::ordering, .parts = {executor_.integer(pop_number('J')), b}});
    }
    const char from = "IIIJJJFFFDDDIIIJFFDD"[op - Code::i2l];
    const char to = "JFDIFDIJDIJFIIIIIIII"[op - Code::i2l];
    const Value value = pop(from);
    if (op > Code::lcmp) pop(from);
    if (from == 'F' || from == 'D' || to == 'F' || to == 'D') return push_lost(to, floating);
    push(value, to);
  }

  bool is_taken(Code op) {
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
    if (op <= Code::ifne && a.is_scalar(Shape::Kind::boolean))
      return jumps(op == Code::ifne ? a.term : opposite(a.term));
    const Formula left = executor_.as_number(a);
    return jumps(build(comparison, {left, executor_.as_number(b)}));
  }

  void select(const Instruction& instruction) {
    const Formula key = pop_number();
    for (const auto& [value, target] : instruction.cases) {
      if (target != instruction.operand && executor_.decide(build(Op::equal, {key, number(value)})))
        return jump(target);
    }
    jump(instruction.operand);
  }

  void finish() {
    const char kind = java::kind_of(method_.result());
    result_ = kind == 'V' ? Value{} : kind == 'Z' ? executor_.boolean(executor_.as_truth(pop())) : pop(kind);
  }

  void access(Code op, const java::MemberName& name) {
    const char kind = java::kind_of(name.descriptor);
    if (op == Code::getstatic) return push(executor_.get_static(name), kind);
    if (op == Code::putstatic) return executor_.put_static(name, pop(kind));
    const Field* field = executor_.survey.code().field(name);
    if (field == nullptr) throw TooHard{"the field " + std::string(name.name) + " is missing"};
    if (op == Code::getfield) return push(executor_.get_field(pop(), *field), kind);
    const Value value = pop(kind);
    executor_.put_field(pop(), *field, value);
  }

  void invoke(const Instruction& instruction) {
    Call call{instruction.op, file_.member_name(instruction.operand)};
    const std::vector<std::string_view> types = java::parameters_of(call.name.descriptor);
    for (const std::string_view type : types | std::views::reverse)
      call.arguments.insert(call.arguments.begin(), pop(java::kind_of(type)));
    const char kind = java::kind_of(java::result_of(call.name.descriptor));
    if (instruction.op == Code::invokedynamic) return push(link(instruction, std::move(call)), kind);
    if (call.has_receiver()) call.arguments.insert(call.arguments.begin(), pop());
    push(executor_.invoke(std::move(call)), kind);
  }

  Value link(const Instruction& instruction, Call call) {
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
  Value array(const Value& reference) {
    const Value there = executor_.dereference(reference);
    return there.is(Value::Kind::collection) ? there : executor_.collection_of({.form = Contents::Form::unknown});
  }

  void create_array(const Instruction& instruction) {
    const auto length = value_of(pop_number());
    Contents contents{.form = Contents::Form::unknown};
    if (length && *length >= 0 && *length <= longest_listed_array) {
      contents.form = Contents::Form::listed;
      contents.items.assign(
          *length, instruction.op == Code::anewarray ? Value{Value::Kind::null} : executor_.integer(number(0)));
    }
    push(executor_.collection_of(std::move(contents)));
  }

  // Nothing if the array or the index is not known.
  std::optional<std::size_t> position_in(const Contents& contents, const Formula& index) {
    const auto position = contents.form == Contents::Form::listed ? value_of(index) : std::nullopt;
    const bool is_outside = position ? *position < 0 || *position >= std::ssize(contents.items)
                                     : executor_.decide(executor_.lost_truth("the length of an array is not known"));
    if (is_outside) executor_.fail("java/lang/ArrayIndexOutOfBoundsException");
    return position;
  }

  void load_element(char kind) {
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

  void store_element(char kind) {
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

  static constexpr const char* floating = "floating-point numbers are not followed";

  Executor& executor_;
  const Method& method_;
  const java::ClassFile& file_;
  std::size_t at_;
  Values locals_;
  Values operands_;
  std::map<std::size_t, std::size_t> loops_;
  std::map<std::size_t, int> rounds_;  // negative once the loop is summarised
  std::optional<Value> result_;
};

}  // namespace

Value interpret(Executor& executor, const Method& method, const Values& arguments, std::size_t first, std::size_t end) {
  executor.stack.push_back({&method, first});
  const std::shared_ptr<void> leave(nullptr, [&](void*) { executor.stack.pop_back(); });
  return Interpreter(executor, method, arguments, first).run(end);
}

}  // namespace hanrei::extraction
