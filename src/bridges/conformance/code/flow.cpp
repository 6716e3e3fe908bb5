#include "bridges/conformance/code/flow.hpp"

#include <algorithm>
#include <array>

namespace hanrei::conformance {
namespace {

struct StackUse {
  unsigned takes = 0;
  unsigned gives = 0;
};

// Families of instructions come in the order int, long, float, double, and then narrow kinds.
unsigned width_in_family(Op op, Op first) { return op - first == 1 || op - first == 3 ? 2 : 1; }

StackUse use_of_member(Op op, const MemberName& name) {
  if (op >= Op::invokevirtual) {
    const unsigned receiver = op == Op::invokestatic || op == Op::invokedynamic ? 0 : 1;
    return {receiver + java::parameter_slots(name.descriptor),
            java::slots_of(java::kind_of(java::result_of(name.descriptor)))};
  }
  const unsigned width = java::slots_of(java::kind_of(name.descriptor));
  const unsigned object = op >= Op::getfield ? 1 : 0;
  return op == Op::getstatic || op == Op::getfield ? StackUse{object, width} : StackUse{object + width, 0};
}

StackUse use_of_arithmetic(Op op) {
  constexpr auto conversions =
      std::to_array<StackUse>({{1, 2}, {1, 1}, {1, 2}, {2, 1}, {2, 1}, {2, 2}, {1, 1}, {1, 2}, {1, 2}, {2, 1},
                               {2, 2}, {2, 1}, {1, 1}, {1, 1}, {1, 1}, {4, 1}, {2, 1}, {2, 1}, {4, 1}, {4, 1}});
  if (op >= Op::i2l) return conversions[op - Op::i2l];
  if (op == Op::iinc) return {};
  const unsigned width = 1 + ((op - Op::iadd) % 2);
  return {op <= Op::drem || op >= Op::iand ? 2 * width : op <= Op::dneg ? width : width + 1, width};
}

StackUse use_of(const Method& method, std::size_t index) {
  const Instruction& instruction = method.instructions[index];
  const Op op = instruction.op;
  if (is_between(op, Op::iload, Op::aload)) return {0, width_in_family(op, Op::iload)};
  if (is_between(op, Op::iaload, Op::saload)) return {2, width_in_family(op, Op::iaload)};
  if (is_between(op, Op::istore, Op::astore)) return {width_in_family(op, Op::istore), 0};
  if (is_between(op, Op::iastore, Op::sastore)) return {2 + width_in_family(op, Op::iastore), 0};
  if (is_between(op, Op::iadd, Op::dcmpg)) return use_of_arithmetic(op);
  if (is_between(op, Op::if_icmpeq, Op::if_acmpne)) return {2, 0};
  if (is_between(op, Op::ireturn, Op::areturn)) return {width_in_family(op, Op::ireturn), 0};
  if (is_between(op, Op::getstatic, Op::invokedynamic)) return use_of_member(op, method.operand_of(index));
  if (is_branch(instruction)) return {1, 0};
  switch (op) {
    case Op::nop:
    case Op::jump:
    case Op::vreturn:
    case Op::ret: return {};
    case Op::lconst_0:
    case Op::lconst_1:
    case Op::dconst_0:
    case Op::dconst_1: return {0, 2};
    case Op::ldc: {
      const java::Tag tag = method.owner->file->constant(instruction.operand).tag;
      return {0, tag == java::Tag::long_integer || tag == java::Tag::double_float ? 2U : 1U};
    }
    case Op::pop:
    case Op::athrow:
    case Op::monitorenter:
    case Op::monitorexit: return {1, 0};
    case Op::pop2: return {2, 0};
    case Op::newarray:
    case Op::anewarray:
    case Op::arraylength:
    case Op::instance_of: return {1, 1};
    case Op::multianewarray: return {static_cast<unsigned>(instruction.extra), 1};
    default: return {0, 1};
  }
}

using SourceStack = std::vector<Operands::Sources>;

void require_depth(const SourceStack& stack, std::size_t depth) {
  if (stack.size() < depth) throw java::DamagedClass("an instruction takes more than is on the stack");
}

// False if the instruction does more than move values about.
bool shuffle(Op op, SourceStack& stack) {
  if (op == Op::swap) {
    require_depth(stack, 2);
    std::swap(stack.back(), stack[stack.size() - 2]);
  } else if (is_between(op, Op::dup, Op::dup2_x2)) {
    const std::ptrdiff_t width = 1 + ((op - Op::dup) / 3);
    const std::ptrdiff_t depth = width + ((op - Op::dup) % 3);
    require_depth(stack, depth);
    const SourceStack copied(stack.end() - width, stack.end());
    stack.insert(stack.end() - depth, copied.begin(), copied.end());
  }
  return op == Op::checkcast || is_between(op, Op::dup, Op::swap);
}

bool absorb(SourceStack& known, const SourceStack& stack) {
  if (known.size() != stack.size()) throw java::DamagedClass("two paths meet with different stacks");
  bool has_grown = false;
  for (std::size_t slot = 0; slot < stack.size(); ++slot) {
    for (const std::size_t source : stack[slot]) {
      if (std::ranges::count(known[slot], source) > 0) continue;
      known[slot].push_back(source);
      has_grown = true;
    }
  }
  return has_grown;
}

}  // namespace

std::vector<std::size_t> successors_of(const Method& method, std::size_t index) {
  const Instruction& instruction = method.instructions[index];
  if (is_return(instruction.op) || instruction.op == Op::athrow || instruction.op == Op::ret) return {};
  std::vector<std::size_t> next;
  const auto add = [&](std::size_t target) {
    if (target < method.instructions.size() && std::ranges::count(next, target) == 0) next.push_back(target);
  };
  const bool jumps = instruction.op == Op::jump || instruction.op == Op::jsr;
  if (!jumps && instruction.op != Op::lookupswitch) add(index + 1);
  for (const auto& [key, target] : instruction.cases) add(method.index_of(target));
  if (jumps || is_branch(instruction)) add(method.index_of(instruction.operand));
  return next;
}

Operands::Operands(const Method& method) : operands_(method.instructions.size()) {
  std::map<std::size_t, SourceStack> before;
  std::set<std::size_t> open;
  const auto reach = [&](std::size_t index, const SourceStack& stack) {
    const auto [known, is_new] = before.try_emplace(index, stack);
    if (index < operands_.size() && (is_new || absorb(known->second, stack))) open.insert(index);
  };
  reach(0, {});
  for (const auto& handler : method.code.handlers) reach(method.index_of(handler.target), SourceStack(1));
  while (!open.empty()) {
    const std::size_t index = open.extract(open.begin()).value();
    SourceStack stack = before[index];
    if (!shuffle(method.instructions[index].op, stack)) {
      const auto [takes, gives] = use_of(method, index);
      require_depth(stack, takes);
      operands_[index].assign(stack.end() - takes, stack.end());
      stack.resize(stack.size() - takes);
      stack.insert(stack.end(), gives, {index});
    }
    for (const std::size_t next : successors_of(method, index)) reach(next, stack);
  }
}

std::optional<std::size_t> Operands::only_source(std::size_t instruction, std::size_t slot) const {
  const std::vector<Sources>& slots = operands_[instruction];
  return slot < slots.size() && slots[slot].size() == 1 ? std::optional(slots[slot].front()) : std::nullopt;
}

}  // namespace hanrei::conformance
