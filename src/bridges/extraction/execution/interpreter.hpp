#pragma once

#include "bridges/extraction/execution/executor.hpp"

namespace hanrei::extraction {

// One activation of a method. A long or a double takes two slots, as in the JVM.
class Interpreter {
 public:
  Interpreter(Executor& executor, const Method& method, const Values& arguments, std::size_t first);
  Value run(std::size_t end);

 private:
  using Code = java::Op;
  using Instruction = java::Instruction;

  struct Loop {
    std::size_t header = 0;
    std::size_t last = 0;  // its last jump back
  };

  // interpreter.cpp
  [[nodiscard]] std::vector<std::size_t> targets_of(std::size_t index) const;
  [[nodiscard]] bool is_live(std::size_t start, int slot) const;
  bool run_round(const Loop& loop, Values& locals) const;
  [[nodiscard]] int iterator_of(const Loop& loop) const;
  [[nodiscard]] bool is_certain(const Loop& loop, int iterator) const;
  void arrive(const Loop& loop, bool is_again);
  [[nodiscard]] std::string loop_variable(const Loop& loop) const;
  [[nodiscard]] const Value& local(std::size_t slot) const;
  void push(Value value, char kind = 'I');
  Value pop(char kind = 'I');
  Formula pop_number(char kind = 'I');
  void push_number(const Formula& term, char kind = 'I');
  void push_lost(char kind, const std::string& why);
  void jump(std::int32_t pc);
  void step();
  bool handle(const Thrown& thrown, std::uint16_t pc);

  // instructions.cpp
  void execute(const Instruction& instruction);
  void execute_other(const Instruction& instruction);
  void store(std::size_t slot, Value value);
  void constant(const Instruction& instruction);
  void shuffle(Code op);
  void calculate(unsigned family, char kind);
  void combine_bits(Code op, char kind);
  void convert(Code op);
  bool fits(const Formula& term, Code cast);
  bool is_taken(Code op);
  void select(const Instruction& instruction);
  void finish();
  void access(Code op, const java::MemberName& name);
  void invoke(const Instruction& instruction);
  Value link(const Instruction& instruction, Call call);
  Value array(const Value& reference);
  void create_array(const Instruction& instruction);
  std::optional<std::size_t> position_in(const Contents& contents, const Formula& index);
  void load_element(char kind);
  void store_element(char kind);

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

}  // namespace hanrei::extraction
