#pragma once

#include <span>

#include "notations/java/classfile/instruction.hpp"
#include "notations/java/machine/classes.hpp"

// A method's bytecode, translated so that each operation names the slots of its frame and there is no operand stack.
namespace hanrei::java {

// `op` is that of the bytecode, except that iload moves any value, ldc2_w makes any number, ldc only objects, and
// ireturn returns any value. The result goes to `a`, and a value to be stored comes from it. A call's arguments begin
// at `c`, and so does the frame of what it calls.
struct Operation {
  Op op = Op::nop;
  char kind = 0;  // of a field
  std::uint16_t a = 0, b = 0, c = 0;
  std::int32_t operand = 0;  // a constant's index, a number, or the distance of a jump
  std::uint16_t pc = 0;
  std::uint16_t line = 0;
  Published<const void*> link;  // the Class, Field or Method that the constant was resolved to
};

// The slots whose values may still be read when an operation is about to run: a row of bits for each operation.
struct Liveness {
  std::size_t words = 0;
  std::vector<std::uint64_t> refs;
  std::vector<std::uint64_t> numbers;
};

struct Code {
  struct Handler {
    std::uint16_t begin, end;  // in the bytecode
    std::uint32_t target;
    std::string_view type;  // empty for every throwable
  };
  struct Switch {
    std::int32_t otherwise = 0;
    std::vector<std::pair<std::int32_t, std::int32_t>> cases;  // sorted
  };
  struct Use {
    std::uint16_t slot;
    bool is_ref;
  };
  struct Effect {
    std::uint32_t uses_end = 0;
    char defines = 0;  // 'L' or 'I', if it writes slot `a`
  };

  std::vector<Operation> operations;
  std::uint32_t size = 0;     // of a frame
  std::uint16_t locals = 0;   // a handler finds what was thrown in the slot after them
  std::uint8_t inherits = 0;  // the flags that its frame takes from its caller's
  std::uint32_t id = 0;
  const Method* method = nullptr;
  std::vector<Handler> handlers;
  std::vector<Switch> switches;
  std::vector<Effect> effects;
  std::vector<Use> uses;
  Published<const Liveness*> liveness;
};

// A method that the machine writes itself. An instruction's pc is its position, and its operand an index into `links`.
struct Assembly {
  std::vector<Instruction> instructions;
  std::vector<const void*> links;
  std::vector<Bytecode::Handler> handlers;
  std::uint16_t locals = 0;
};

// These two verify as much as the interpreter relies on: that no number is ever taken for a reference. The class of a
// reference is checked where it is used. Both throw DamagedClass.
Code translate(const Method& method);
Liveness analyse(const Code& code);

}  // namespace hanrei::java
