#pragma once

#include "notations/java/machine/code.hpp"

namespace hanrei::java {

class Runtime;

// Writes a method out of bytecode instructions.
class Assembler {
 public:
  using Label = std::size_t;

  Assembler(Runtime& runtime, const Class& owner, std::string_view name, std::string_view descriptor,
            bool is_static = true);

  Assembler& emit(Op op, std::int32_t operand = 0);
  Assembler& emit(Op op, const Class& type) { return link(op, &type); }
  Assembler& emit(Op op, const Field& field) { return link(op, &field); }
  Assembler& emit(Op op, const Method& method) { return link(op, &method); }
  // Static, virtual or special, as the method is.
  Assembler& call(const Method& method);
  Assembler& call(std::string_view owner, std::string_view name, std::string_view descriptor);
  // A static method that is written in C++.
  Assembler& call(std::string_view descriptor, Native native);
  // An object of the boot heap.
  Assembler& constant(Ref object);
  Assembler& load(char kind, unsigned slot);
  Assembler& load_arguments();
  // Boxes, unboxes, widens or casts the top of the stack. The types are descriptors.
  Assembler& convert(std::string_view from, std::string_view to);
  Assembler& leave();

  [[nodiscard]] Label here() const { return assembly_.instructions.size(); }
  // A jump whose target is given by land().
  Label jump(Op op);
  Assembler& land(Label jump);
  // Whatever is thrown from `begin` up to here is handled by what follows.
  Assembler& catch_since(Label begin);

  Method finish();

 private:
  Assembler& link(Op op, const void* target);

  Runtime& runtime_;
  Method method_;
  Assembly assembly_;
};

// "java/lang/Integer" for 'I'.
std::string_view box_of(char kind);

}  // namespace hanrei::java
