#include "notations/java/classfile/instruction.hpp"

#include <algorithm>

#include "notations/java/classfile/class_file.hpp"

namespace hanrei::java {
namespace {

std::int32_t signed_word(ByteReader& in) { return static_cast<std::int32_t>(in.u4()); }

std::int32_t far_target(ByteReader& in, const Instruction& from) {
  return static_cast<std::int32_t>(in.u4() + from.pc);
}

void read_switch(ByteReader& in, Instruction& out) {
  in.take(3 - out.pc % 4);
  out.operand = far_target(in, out);
  if (std::exchange(out.op, Op::lookupswitch) == Op::tableswitch) {
    const std::int64_t low = signed_word(in);
    const std::int64_t high = signed_word(in);
    for (std::int64_t key = low; key <= high; ++key) out.cases.emplace_back(key, far_target(in, out));
    return;
  }
  for (std::uint32_t count = in.u4(); count > 0; --count) {
    const std::int32_t key = signed_word(in);
    out.cases.emplace_back(key, far_target(in, out));
  }
}

bool names_slot(Op op) {
  return is_between(op, Op::iload, Op::aload) || is_between(op, Op::istore, Op::astore) || op == Op::ret;
}

void read_operands(ByteReader& in, Instruction& out) {
  const auto becomes = [&](Op op, std::int32_t operand) {
    out.op = op;
    out.operand = operand;
  };
  switch (const Op op = out.op) {
    case Op::bipush: becomes(Op::sipush, static_cast<std::int8_t>(in.u1())); break;
    case Op::sipush: out.operand = static_cast<std::int16_t>(in.u2()); break;
    case Op::ldc:
    case Op::newarray: out.operand = in.u1(); break;
    case Op::ldc_w:
    case Op::ldc2_w: becomes(Op::ldc, in.u2()); break;
    case Op::iinc:
      out.operand = in.u1();
      out.extra = (in.u1() ^ 0x80) - 0x80;
      break;
    case Op::tableswitch:
    case Op::lookupswitch: read_switch(in, out); break;
    case Op::jump_w: becomes(Op::jump, far_target(in, out)); break;
    case Op::jsr_w: becomes(Op::jsr, far_target(in, out)); break;
    case Op::multianewarray:
      out.operand = in.u2();
      out.extra = in.u1();
      break;
    case Op::wide:
      out.op = Op{in.u1()};
      if (!names_slot(out.op) && out.op != Op::iinc) throw DamagedClass("an instruction has no wide form");
      out.operand = in.u2();
      if (out.op == Op::iinc) out.extra = static_cast<std::int16_t>(in.u2());
      break;
    default:
      if (op > Op::jsr_w) throw DamagedClass("there is an unknown instruction");
      if (is_between(op, Op::iconst_m1, Op::iconst_5)) {
        becomes(Op::sipush, static_cast<std::int32_t>(op - Op::iconst_m1) - 1);
      } else if (is_between(op, Op::iload_0, Op::aload_3)) {
        becomes(Op::iload + (op - Op::iload_0) / 4, (op - Op::iload_0) % 4);
      } else if (is_between(op, Op::istore_0, Op::astore_3)) {
        becomes(Op::istore + (op - Op::istore_0) / 4, (op - Op::istore_0) % 4);
      } else if (names_slot(op)) {
        out.operand = in.u1();
      } else if (out.is_conditional() || op == Op::jump || op == Op::jsr) {
        out.operand = out.pc + static_cast<std::int16_t>(in.u2());
      } else if (is_between(op, Op::getstatic, Op::anewarray) || op == Op::checkcast || op == Op::instance_of) {
        out.operand = in.u2();
        if (op == Op::invokeinterface || op == Op::invokedynamic) in.u2();
      }
  }
}

}  // namespace

std::vector<Instruction> decode(std::string_view code) {
  std::vector<Instruction> all;
  all.reserve(code.size() / 2 + 1);
  for (ByteReader in(code); !in.rest().empty();) {
    const auto pc = static_cast<std::uint16_t>(code.size() - in.rest().size());
    read_operands(in, all.emplace_back(Instruction{Op{in.u1()}, pc}));
  }
  const auto check = [&](std::int32_t target) {
    if (!std::ranges::binary_search(all, target, {}, [](const Instruction& at) { return std::int32_t{at.pc}; }))
      throw DamagedClass("a jump leads to no instruction");
  };
  for (const Instruction& instruction : all) {
    if (instruction.is_conditional() || instruction.op == Op::jump || instruction.op == Op::lookupswitch)
      check(instruction.operand);
    for (const auto& [key, target] : instruction.cases) check(target);
  }
  return all;
}

}  // namespace hanrei::java
