#include "notations/vdm/compiler/compiler.hpp"

namespace hanrei::vdm::exec {

int Compiler::fresh(int count) {
  const int first = top_;
  top_ += count;
  routine_.frame_size = std::max<std::uint32_t>(routine_.frame_size, top_);
  // What a register held before must not tell two states apart.
  for (int i = first; i < top_ && program_.mode().schedules; ++i) move(i, constant({}));
  return first;
}

Compiler::Operand Compiler::constant(Value value) {
  std::vector<Value>& constants = routine_.constants;
  if (constants.empty()) constants.emplace_back();
  if (value.is(Tag::undefined)) return {~0};
  constants.push_back(std::move(value));
  return {~static_cast<int>(constants.size() - 1)};
}

Instruction& Compiler::emit(Op op, int a, Operand b, Operand c, Detail detail) {
  routine_.sites.push_back({at_, top_});
  return routine_.code.emplace_back(
      Instruction{op, b.is_temporary, c.is_temporary, false, a, b.index, c.index, detail});
}

Compiler::Label Compiler::label() {
  labels_.push_back(-1);
  return static_cast<Label>(labels_.size() - 1);
}

void Compiler::place(Label label) { labels_[static_cast<int>(label)] = static_cast<int>(routine_.code.size()); }

Instruction& Compiler::jump(Op op, Label target, Operand b, Operand c, Detail detail) {
  jumps_.push_back(routine_.code.size());
  return emit(op, static_cast<int>(target), b, c, detail);
}

void Compiler::jump_if_same(Operand left, Value right, bool sense, Label target) {
  jump(Op::jump_same, target, left, constant(std::move(right))).sense = sense;
}

void Compiler::move(int to, Operand from) {
  if (to != from.index) emit(Op::move, to, from);
}

void Compiler::binary(int to, Binary function, Operand left, Operand right) {
  emit(Op::binary, to, left, right, {.binary = function});
}

void Compiler::open(int to, Tag tag, std::size_t room, const Shape* shape) {
  emit(Op::open, to, {static_cast<int>(room)}, {static_cast<int>(tag)}, {.shape = shape});
}

void Compiler::check(Operand value, const Type* type) {
  if (type == nullptr) return;
  const RunType* tested = run_type(*type);
  if (tested->kind != TypeKind::any) emit(Op::check, 0, value.kept(), {0}, {.type = tested});
}

void Compiler::complain(std::string message, Operand shown, engine::Kind kind) {
  emit(Op::fail, 0, shown.kept(), {0}, {.fault = program_.keep({kind, std::move(message)})});
}

void Compiler::refuse(std::string reason) {
  const Fault* fault = program_.keep({.message = std::move(reason), .nature = Fault::Nature::unsupported});
  emit(Op::fail, 0, {0}, {0}, {.fault = fault});
}

// The caller emits an instruction next that only this node reaches.
void Compiler::cover(const Node& node) {
  if (!program_.mode().schedules) routine_.probes.push_back({routine_.code.size(), Op::nop, &node});
}

void Compiler::atomically(const std::function<void()>& work) {
  if (program_.has_threads()) emit(Op::begin_atomic);
  work();
  if (program_.has_threads()) emit(Op::end_atomic);
}

void Compiler::finish() {
  for (const std::size_t at : jumps_) routine_.code[at].a = labels_[routine_.code[at].a] - static_cast<int>(at);
  for (Routine::Probe& probe : routine_.probes) probe.op = routine_.code[probe.instruction].op;
  for (const Routine::Probe& probe : routine_.probes) routine_.code[probe.instruction].op = Op::probe;
  const Definition* definition = routine_.origin.definition;
  routine_.is_loose =
      has_choice_ && routine_.origin.form == Origin::Form::callable && definition->kind == DefinitionKind::function;
  routine_.is_direct = !routine_.is_loose;
}

}  // namespace hanrei::vdm::exec
