#pragma once

#include <cstdint>
#include <string_view>
#include <utility>
#include <vector>

namespace hanrei::java {

// In the order of their codes. `jump` is goto, `vreturn` return and `create` new.
// clang-format off
enum class Op : std::uint8_t {
  nop, aconst_null, iconst_m1, iconst_0, iconst_1, iconst_2, iconst_3, iconst_4, iconst_5, lconst_0, lconst_1,
  fconst_0, fconst_1, fconst_2, dconst_0, dconst_1, bipush, sipush, ldc, ldc_w, ldc2_w, iload, lload, fload, dload,
  aload, iload_0, iload_1, iload_2, iload_3, lload_0, lload_1, lload_2, lload_3, fload_0, fload_1, fload_2, fload_3,
  dload_0, dload_1, dload_2, dload_3, aload_0, aload_1, aload_2, aload_3, iaload, laload, faload, daload, aaload,
  baload, caload, saload, istore, lstore, fstore, dstore, astore, istore_0, istore_1, istore_2, istore_3, lstore_0,
  lstore_1, lstore_2, lstore_3, fstore_0, fstore_1, fstore_2, fstore_3, dstore_0, dstore_1, dstore_2, dstore_3,
  astore_0, astore_1, astore_2, astore_3, iastore, lastore, fastore, dastore, aastore, bastore, castore, sastore, pop,
  pop2, dup, dup_x1, dup_x2, dup2, dup2_x1, dup2_x2, swap, iadd, ladd, fadd, dadd, isub, lsub, fsub, dsub, imul, lmul,
  fmul, dmul, idiv, ldiv, fdiv, ddiv, irem, lrem, frem, drem, ineg, lneg, fneg, dneg, ishl, lshl, ishr, lshr, iushr,
  lushr, iand, land, ior, lor, ixor, lxor, iinc, i2l, i2f, i2d, l2i, l2f, l2d, f2i, f2l, f2d, d2i, d2l, d2f, i2b, i2c,
  i2s, lcmp, fcmpl, fcmpg, dcmpl, dcmpg, ifeq, ifne, iflt, ifge, ifgt, ifle, if_icmpeq, if_icmpne, if_icmplt,
  if_icmpge, if_icmpgt, if_icmple, if_acmpeq, if_acmpne, jump, jsr, ret, tableswitch, lookupswitch, ireturn, lreturn,
  freturn, dreturn, areturn, vreturn, getstatic, putstatic, getfield, putfield, invokevirtual, invokespecial,
  invokestatic, invokeinterface, invokedynamic, create, newarray, anewarray, arraylength, athrow, checkcast,
  instance_of, monitorenter, monitorexit, wide, multianewarray, ifnull, ifnonnull, jump_w, jsr_w
};
// clang-format on

constexpr bool is_between(Op op, Op first, Op last) { return op >= first && op <= last; }
constexpr unsigned operator-(Op op, Op first) { return static_cast<unsigned>(op) - static_cast<unsigned>(first); }
constexpr Op operator+(Op first, unsigned distance) { return static_cast<Op>(static_cast<unsigned>(first) + distance); }

// One instruction, with its short and wide forms spelled out: iload_1 is iload 1, iconst_2 and bipush 2 are sipush 2,
// ldc_w and ldc2_w are ldc, a tableswitch is a lookupswitch, and offsets are positions in the code.
struct Instruction {
  Op op = Op::nop;
  std::uint16_t pc = 0;
  std::int32_t operand = 0;  // a slot, a constant's index, a number or a target; of a switch, the default target
  std::int32_t extra = 0;    // an increment, or a number of dimensions
  std::vector<std::pair<std::int32_t, std::int32_t>> cases;  // keys and targets

  [[nodiscard]] bool is_conditional() const {
    return is_between(op, Op::ifeq, Op::if_acmpne) || op == Op::ifnull || op == Op::ifnonnull;
  }
};

// Throws DamagedClass. Every target is the position of an instruction.
std::vector<Instruction> decode(std::string_view code);

}  // namespace hanrei::java
