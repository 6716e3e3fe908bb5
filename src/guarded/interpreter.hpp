#pragma once

#include <deque>
#include <mutex>

#include "engine/model.hpp"
#include "guarded/bytecode.hpp"

namespace hanrei::guarded {

// The reference semantics of bytecode. It starts at once, and every counterexample is replayed on it.
class Interpreter {
 public:
  explicit Interpreter(const Bytecode& bytecode);

  // Writes steps from number `count` on, and returns the new count. A predicate adds one if it is true.
  std::size_t run(std::uint32_t routine, const engine::Word* source, engine::Word* words, Label* labels,
                  std::size_t count, std::uint8_t* marks, FailureList& failures);

  // A step as far as one routine takes it.
  struct Piece {
    engine::Step step;
    std::optional<std::uint32_t> holder;
    bool is_fatal = false;
  };

  std::vector<Piece> pieces(std::uint32_t routine, engine::StateView source);

 private:
  template <typename Output>
  void execute(const Routine& routine, const engine::Word* source, std::uint8_t* marks, Output& output);

  const Bytecode& bytecode_;
  std::vector<Integer> storage_;  // the constants, backwards, and then the registers
};

// A new interpreter copies all constants, which costs more than a step where there are many.
class InterpreterPool {
 public:
  explicit InterpreterPool(const Bytecode& bytecode) : bytecode_(bytecode) {}

  // It comes back when it is let go.
  std::shared_ptr<Interpreter> lend();

 private:
  const Bytecode& bytecode_;
  std::mutex mutex_;
  std::deque<Interpreter> all_;
  std::vector<Interpreter*> idle_;
};

}  // namespace hanrei::guarded
