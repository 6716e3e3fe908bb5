#pragma once

#include "guarded/interpreter.hpp"

namespace hanrei::guarded {

// Whole steps in full detail, from the interpreter. A step goes on while a process holds control and can move.
class Reference {
 public:
  explicit Reference(const Bytecode& bytecode) : bytecode_(bytecode), interpreter_(bytecode) {}

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit);
  // The steps that are made of parts with these labels, choices and faults. Nothing if there are no such steps.
  std::optional<std::vector<engine::Step>> follow(engine::StateView start, std::span<const engine::Step> parts);
  // Those of the holder, or of all processes. Each goes only as far as the next state that is held.
  std::vector<Interpreter::Piece> pieces(engine::StateView state, std::optional<std::uint32_t> holder);

 private:
  const Bytecode& bytecode_;
  Interpreter interpreter_;
};

}  // namespace hanrei::guarded
