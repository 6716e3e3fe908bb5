#pragma once

#include <map>

#include "guarded/interpreter.hpp"

namespace hanrei::guarded {

// Whole steps in full detail, from the interpreter. A step goes on while a process holds control and can move.
class Reference {
 public:
  explicit Reference(const Bytecode& bytecode)
      : bytecode_(bytecode), interpreter_(std::make_shared<Interpreter>(bytecode)) {}
  Reference(const Bytecode& bytecode, InterpreterPool& pool) : bytecode_(bytecode), interpreter_(pool.lend()) {}

  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit);
  // The steps that are made of parts with these labels, choices and faults. Nothing if there are no such steps.
  std::optional<std::vector<engine::Step>> follow(engine::StateView start, std::span<const engine::Step> parts);
  // Those of the holder, or of all processes. Each goes only as far as the next state that is held.
  std::vector<Interpreter::Piece> pieces(engine::StateView state, std::optional<std::uint32_t> holder);

 private:
  using Pieces = std::shared_ptr<const std::vector<Interpreter::Piece>>;

  Pieces remembered_pieces(engine::StateView state, std::optional<std::uint32_t> holder);

  const Bytecode& bytecode_;
  std::shared_ptr<Interpreter> interpreter_;
  // Of states with very many, which the tests of a decision table come back to again and again.
  std::map<std::pair<engine::State, std::optional<std::uint32_t>>, Pieces> remembered_;
  std::size_t pieces_remembered_ = 0;
};

}  // namespace hanrei::guarded
