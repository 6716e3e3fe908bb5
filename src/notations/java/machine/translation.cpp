#include <algorithm>
#include <bit>
#include <map>

#include "notations/java/machine/code.hpp"
#include "notations/java/machine/endings.hpp"

namespace hanrei::java {
namespace {

constexpr std::size_t largest_frame = 60'000;
constexpr unsigned spare_slots = 6;  // for shuffling the stack
constexpr std::string_view typed_kinds = "IJFDLBCS";

// A load leaves only a note of where the value lies, so that most operations work straight on the locals.
class Translator {
 public:
  Translator(const Method& method, std::span<const Instruction> instructions, const Bytecode& bytecode)
      : method_(method), instructions_(instructions), bytecode_(bytecode) {
    if (bytecode.max_locals < method.argument_slots) throw DamagedClass("a method has no room for its arguments");
    if (bytecode.max_locals > largest_frame) throw DamagedClass("a method has too many locals");
    for (const Instruction& at : instructions) {
      if (at.is_conditional() || at.op == Op::jump || at.op == Op::lookupswitch) labels_[at.operand];
      for (const auto& [key, target] : at.cases) labels_[target];
    }
    for (const Bytecode::Handler& handler : bytecode.handlers) labels_[handler.target].stack = "L";
  }

  Code run() && {
    // Code that only a backward jump reaches is passed over until its stack is known.
    for (int passes = 0; !translate_all(); ++passes) {
      if (passes > 1000) throw DamagedClass("the jumps of a method are too tangled");
    }
    for (std::size_t i = 0; i < code_.operations.size(); ++i) resolve_jump(code_.operations[i], i);
    for (const Bytecode::Handler& handler : bytecode_.handlers) {
      code_.handlers.push_back({handler.begin, handler.end, position_of(handler.target),
                                handler.type == 0 ? "" : file().class_name(handler.type)});
    }
    code_.method = &method_;
    code_.locals = bytecode_.max_locals;
    code_.size = code_.locals + deepest_ + spare_slots;
    return std::move(code_);
  }

 private:
  struct Entry {
    char kind;  // 'L', 'I' for any number, or 'H' for the second slot of a wide one
    std::uint16_t source;
  };
  struct Label {
    std::optional<std::string> stack;
    std::optional<std::uint32_t> position;
    bool was_passed_over = false;
  };

  [[nodiscard]] const ClassFile& file() const {
    const auto& file = method_.owner->file;
    if (!file) throw DamagedClass("a constant is named where there are none");
    return *file;
  }

  std::uint32_t position_of(std::int32_t pc) {
    const auto& position = labels_[pc].position;
    if (!position) throw DamagedClass("a handler begins at no instruction");
    return *position;
  }

  void resolve_jump(Operation& operation, std::size_t position) {
    const auto resolve = [&](std::int32_t& target) { target = position_of(target) - position; };
    if (Instruction{operation.op}.is_conditional() || operation.op == Op::jump) resolve(operation.operand);
    if (operation.op != Op::lookupswitch) return;
    Code::Switch& table = code_.switches[operation.operand];
    resolve(table.otherwise);
    for (auto& [key, target] : table.cases) resolve(target);
    std::ranges::sort(table.cases);
  }

  bool translate_all() {
    code_.operations.clear();
    code_.operations.reserve(instructions_.size());
    code_.effects.clear();
    code_.uses.clear();
    code_.switches.clear();
    stack_.clear();
    block_start_ = 0;
    is_reached_ = true;
    auto line = bytecode_.lines.begin();
    auto label = labels_.begin();
    for (const Instruction& instruction : instructions_) {
      for (; line != bytecode_.lines.end() && line->pc <= instruction.pc; ++line) line_ = line->line;
      while (label != labels_.end() && label->first < instruction.pc) ++label;
      if (label != labels_.end() && label->first == instruction.pc) arrive_at(label->second);
      at_ = &instruction;
      if (is_reached_) translate_one(instruction);
    }
    if (is_reached_) throw DamagedClass("a method runs past its end");
    return std::ranges::none_of(labels_,
                                [](const auto& entry) { return entry.second.was_passed_over && entry.second.stack; });
  }

  void arrive_at(Label& label) {
    if (is_reached_) flow_to(label);
    is_reached_ = label.stack.has_value();
    label.was_passed_over = !is_reached_;
    label.position = block_start_ = code_.operations.size();
    stack_.clear();
    for (const char kind : label.stack.value_or("")) add_entry(kind, top());
  }

  void flow_to(Label& label) {
    settle(0);
    std::string kinds;
    for (const Entry& entry : stack_) kinds += entry.kind;
    if (label.stack && *label.stack != kinds) throw DamagedClass("two ways to an instruction leave different stacks");
    label.stack = std::move(kinds);
  }

  [[nodiscard]] std::uint16_t slot_at(std::size_t depth) const { return bytecode_.max_locals + depth; }
  [[nodiscard]] std::uint16_t top() const { return slot_at(stack_.size()); }
  static char sort_of(char kind) { return kind == 'L' ? 'L' : 'I'; }

  void add_entry(char kind, std::uint16_t source) {
    if (top() > largest_frame) throw DamagedClass("a method's stack is too deep");
    stack_.push_back({kind, source});
    deepest_ = std::max(deepest_, stack_.size());
  }
  void push(char kind, std::uint16_t source) {
    add_entry(sort_of(kind), source);
    if (slots_of(kind) == 2) add_entry('H', top());
  }
  Entry take(char kind) {
    if (stack_.empty() || (kind != 0 && stack_.back().kind != kind))
      throw DamagedClass("an instruction finds the wrong kind of operand");
    const Entry entry = stack_.back();
    stack_.pop_back();
    return entry;
  }
  Entry take_value(char kind) {
    if (slots_of(kind) == 2) take('H');
    return take(sort_of(kind));
  }
  // An operand of the next operation.
  std::uint16_t pop(char kind) { return operands_.emplace_back(Code::Use{take_value(kind).source, kind == 'L'}).slot; }

  Operation& append(Op op, std::uint16_t b, std::uint16_t c, std::int32_t operand) {
    code_.effects.push_back({static_cast<std::uint32_t>(code_.uses.size())});
    return code_.operations.emplace_back(Operation{op, 0, 0, b, c, operand, at_->pc, line_});
  }
  Operation& emit(Op op, std::uint16_t b = 0, std::uint16_t c = 0, std::int32_t operand = 0) {
    code_.uses.insert(code_.uses.end(), operands_.begin(), operands_.end());
    operands_.clear();
    return append(op, b, c, operand);
  }
  Operation& emit_linked(Op op, std::uint16_t b = 0, std::uint16_t c = 0) {
    Operation& operation = emit(op, b, c, at_->operand);
    if (method_.assembly) operation.link.set(method_.assembly->links[at_->operand]);
    return operation;
  }
  void define(char kind, std::uint16_t slot) {
    code_.operations.back().a = slot;
    code_.effects.back().defines = sort_of(kind);
  }
  void yield(char kind) {
    if (kind == 'V') return;
    define(kind, top());
    push(kind, top());
  }
  void move(std::uint16_t to, Entry from) {
    if (from.kind == 'H' || from.source == to) return;
    code_.uses.push_back({from.source, from.kind == 'L'});
    append(Op::iload, from.source, 0, 0);
    define(from.kind, to);
  }
  void settle_one(std::size_t depth) {
    move(slot_at(depth), stack_[depth]);
    stack_[depth].source = slot_at(depth);
  }
  void settle(std::size_t from) {
    for (std::size_t depth = from; depth < stack_.size(); ++depth) settle_one(depth);
  }
  void settle_copies_of(std::uint16_t local) {
    for (std::size_t depth = 0; depth < stack_.size(); ++depth) {
      if (stack_[depth].source == local) settle_one(depth);
    }
  }

  [[nodiscard]] std::uint16_t local() const {
    if (at_->operand >= bytecode_.max_locals) throw DamagedClass("an instruction names a local that is not there");
    return at_->operand;
  }

  void store(char kind) {
    const Entry value = take_value(kind);
    settle_copies_of(local());
    if (value.source == top() && code_.operations.size() > block_start_ && code_.effects.back().defines != 0 &&
        code_.operations.back().a == top()) {
      code_.operations.back().a = local();
    } else {
      move(local(), value);
    }
  }

  void number(char kind, std::uint64_t bits) {
    emit(Op::ldc2_w, bits >> 48U, bits >> 32U, static_cast<std::int32_t>(bits));
    yield(kind);
  }

  void constant() {
    const Tag tag = method_.assembly ? Tag::type : file().constant(at_->operand).tag;
    if (tag >= Tag::integer && tag <= Tag::double_float) {
      number(tag <= Tag::single_float ? 'I' : 'J', file().constant(at_->operand).bits());
    } else {
      emit_linked(Op::ldc);
      yield('L');
    }
  }

  // The top `count` entries are replaced by those at these positions among them.
  void shuffle(std::size_t count, std::string_view order) {
    if (stack_.size() < count) throw DamagedClass("an instruction finds too few operands");
    const std::size_t first = stack_.size() - count;
    std::vector<Entry> old(stack_.begin() + first, stack_.end());
    const bool only_adds = order.starts_with(std::string_view("01").substr(0, count)) && count <= 2;
    for (std::size_t i = 0; i < count && !only_adds; ++i) {
      if (old[i].source < slot_at(first)) continue;
      move(top() + 2 + i, old[i]);
      old[i].source = top() + 2 + i;
    }
    stack_.resize(first);
    for (const char position : order) {
      add_entry(old[position - '0'].kind, old[position - '0'].source);
      if (stack_.back().source >= top()) settle_one(stack_.size() - 1);
    }
  }

  // The kinds of the operands, and then of the result.
  void compute(Op op, std::string_view kinds) {
    const std::uint16_t c = kinds.size() == 3 ? pop(kinds[1]) : 0;
    emit(op, pop(kinds[0]), c);
    yield(kinds.back());
  }

  void arithmetic(Op op) {
    constexpr std::string_view conversions = "IJIFIDJIJFJDFIFJFDDIDJDFIIIIII";
    if (op <= Op::dneg) {
      compute(op, std::string(op <= Op::drem ? 3 : 2, typed_kinds[(op - Op::iadd) % 4]));
    } else if (op <= Op::lxor) {
      compute(op, (op - Op::ishl) % 2 == 0 ? "III" : op <= Op::lushr ? "JIJ" : "JJJ");
    } else if (op <= Op::i2s) {
      compute(op, conversions.substr(std::size_t{2} * (op - Op::i2l), 2));
    } else {
      compute(op, op == Op::fcmpl || op == Op::fcmpg ? "III" : "JJI");
    }
  }

  void branch(Op op) {
    const char kind = op >= Op::if_acmpeq && op != Op::jump && op != Op::lookupswitch ? 'L' : 'I';
    const std::uint16_t c = is_between(op, Op::if_icmpeq, Op::if_acmpne) ? pop(kind) : 0;
    const std::uint16_t b = op == Op::jump ? 0 : pop(kind);
    flow_to(labels_[at_->operand]);
    for (const auto& [key, target] : at_->cases) flow_to(labels_[target]);
    emit(op, b, c, op == Op::lookupswitch ? code_.switches.size() : at_->operand);
    if (op == Op::lookupswitch) code_.switches.push_back({at_->operand, at_->cases});
    is_reached_ = at_->is_conditional();
  }

  void leave(Op op) {
    const char kind = op == Op::vreturn ? 'V' : typed_kinds[op - Op::ireturn];
    if ((kind == 'V') != (method_.result == 'V') || sort_of(kind) != sort_of(method_.result))
      throw DamagedClass("a method returns the wrong kind of value");
    emit(kind == 'V' ? op : Op::ireturn, kind == 'V' ? 0 : pop(kind));
    is_reached_ = false;
  }

  template <typename Linked>
  [[nodiscard]] std::string_view descriptor(bool is_field) const {
    if (method_.assembly) return static_cast<const Linked*>(method_.assembly->links[at_->operand])->descriptor;
    const Tag tag = file().constant(at_->operand).tag;
    if ((tag == Tag::field) != is_field || (tag == Tag::invoke_dynamic) != (at_->op == Op::invokedynamic))
      throw DamagedClass("an instruction names the wrong kind of member");
    return file().member_name(at_->operand).descriptor;
  }

  void field(Op op) {
    const char kind = kind_of(descriptor<Field>(true));
    const bool writes = op == Op::putfield || op == Op::putstatic;
    const std::uint16_t value = writes ? pop(kind) : 0;
    Operation& operation = emit_linked(op, op >= Op::getfield ? pop('L') : 0);
    operation.kind = slots_of(kind) == 2 ? 'J' : sort_of(kind);
    operation.a = value;
    if (!writes) yield(kind);
  }

  void invoke(Op op) {
    const std::string_view type = descriptor<Method>(false);
    const bool has_receiver = op != Op::invokestatic && op != Op::invokedynamic;
    settle(stack_.size() - std::min<std::size_t>(stack_.size(), parameter_slots(type) + (has_receiver ? 1 : 0)));
    const std::vector<std::string_view> parameters = parameters_of(type);
    for (std::size_t i = parameters.size(); i-- > 0;) pop(kind_of(parameters[i]));
    if (has_receiver) pop('L');
    emit_linked(op == Op::invokeinterface ? Op::invokevirtual : op, 0, top());
    yield(kind_of(result_of(type)));
  }

  void new_arrays() {
    if (at_->extra == 0 || std::cmp_greater(at_->extra, stack_.size())) throw DamagedClass("an array has no lengths");
    settle(stack_.size() - at_->extra);
    for (int i = 0; i < at_->extra; ++i) pop('I');
    emit_linked(Op::multianewarray, at_->extra, top());
    yield('L');
  }

  void translate_family(Op op) {
    if (is_between(op, Op::iload, Op::aload)) {
      push(typed_kinds[op - Op::iload], local());
    } else if (is_between(op, Op::istore, Op::astore)) {
      store(typed_kinds[op - Op::istore]);
    } else if (is_between(op, Op::iaload, Op::saload)) {
      compute(op, std::string("LI") + typed_kinds[op - Op::iaload]);
    } else if (is_between(op, Op::iastore, Op::sastore)) {
      const std::uint16_t value = pop(typed_kinds[op - Op::iastore]);
      const std::uint16_t index = pop('I');
      emit(op, pop('L'), index).a = value;
    } else if (is_between(op, Op::iadd, Op::dcmpg)) {
      arithmetic(op);
    } else if (is_between(op, Op::ireturn, Op::vreturn)) {
      leave(op);
    } else if (is_between(op, Op::getstatic, Op::putfield)) {
      field(op);
    } else if (is_between(op, Op::invokevirtual, Op::invokedynamic)) {
      invoke(op);
    } else {
      branch(op);
    }
  }

  void translate_one(const Instruction& instruction) {
    switch (const Op op = instruction.op) {
      case Op::nop: break;
      case Op::aconst_null: number('L', 0); break;
      case Op::sipush: number('I', static_cast<std::uint32_t>(instruction.operand)); break;
      case Op::lconst_0:
      case Op::lconst_1: number('J', op - Op::lconst_0); break;
      case Op::fconst_0:
      case Op::fconst_1:
      case Op::fconst_2: number('F', std::bit_cast<std::uint32_t>(static_cast<float>(op - Op::fconst_0))); break;
      case Op::dconst_0:
      case Op::dconst_1: number('D', std::bit_cast<std::uint64_t>(static_cast<double>(op - Op::dconst_0))); break;
      case Op::ldc: constant(); break;
      case Op::pop2: take(0); [[fallthrough]];
      case Op::pop: take(0); break;
      case Op::dup: shuffle(1, "00"); break;
      case Op::dup_x1: shuffle(2, "101"); break;
      case Op::dup_x2: shuffle(3, "2012"); break;
      case Op::dup2: shuffle(2, "0101"); break;
      case Op::dup2_x1: shuffle(3, "12012"); break;
      case Op::dup2_x2: shuffle(4, "230123"); break;
      case Op::swap: shuffle(2, "10"); break;
      case Op::iinc:
        settle_copies_of(local());
        operands_.push_back({local(), false});
        emit(op, local(), 0, instruction.extra);
        define('I', local());
        break;
      case Op::create:
        emit_linked(op);
        yield('L');
        break;
      case Op::newarray:
      case Op::anewarray:
        emit_linked(op, pop('I'));
        yield('L');
        break;
      case Op::multianewarray: new_arrays(); break;
      case Op::arraylength: compute(op, "LI"); break;
      case Op::instance_of:
      case Op::checkcast:
        emit_linked(op, pop('L'));
        yield(op == Op::checkcast ? 'L' : 'I');
        break;
      case Op::athrow: is_reached_ = false; [[fallthrough]];
      case Op::monitorenter:
      case Op::monitorexit: emit(op, pop('L')); break;
      case Op::jsr:
      case Op::ret:
        throw Unsupported{method_.title() + " has subroutines, which compilers gave up with Java 6: compile it again"};
      default: translate_family(op);
    }
  }

  const Method& method_;
  std::span<const Instruction> instructions_;
  const Bytecode& bytecode_;
  Code code_;
  std::map<std::int32_t, Label> labels_;
  std::vector<Entry> stack_;
  std::vector<Code::Use> operands_;
  const Instruction* at_ = nullptr;
  std::size_t block_start_ = 0;
  std::size_t deepest_ = 0;
  std::uint16_t line_ = 0;
  bool is_reached_ = true;
};

}  // namespace

Code translate(const Method& method) {
  if (const auto& assembly = method.assembly) {
    return Translator(method, assembly->instructions, {.max_locals = assembly->locals, .handlers = assembly->handlers})
        .run();
  }
  const auto& file = method.owner->file;
  const auto bytecode = file ? file->bytecode(*method.member) : std::nullopt;
  if (!bytecode) throw DamagedClass("a method has no code");
  return Translator(method, decode(bytecode->bytes), *bytecode).run();
}

}  // namespace hanrei::java
