#include <fmt/format.h>

#include <ranges>

#include "notations/vdm/machine/machine.hpp"
#include "notations/vdm/runtime/showing.hpp"
#include "support/text.hpp"

// Where the threads are, in the user's words.
namespace hanrei::vdm::exec {

Place Machine::place_of(const Frame& frame) const {
  const Position position = frame.site().position;
  const Place place = position.line == 0 ? Place{} : program.spec().place(position);
  return place.file.empty() || place.file.starts_with('<') ? Place{} : place;
}

Place Machine::place_of(const Thread& thread) const {
  for (const Frame& frame : thread.frames | std::views::reverse) {
    if (Place place = place_of(frame); place.line != 0) return place;
  }
  return {};
}

std::vector<engine::Remark> Machine::calls_of(const Thread& thread) const {
  constexpr std::size_t innermost = 6;
  constexpr std::size_t outermost = 3;
  std::vector<engine::Remark> calls;
  const std::size_t count = thread.frames.size();
  for (std::size_t i = count; i-- > 0;) {
    if (i + innermost < count && i > outermost + 1) {
      calls.push_back({{}, "in " + counted(i - outermost, "more call")});
      i = outermost;
    }
    const Frame& frame = thread.frames[i];
    const Routine& routine = *frame.routine;
    if (routine.name.empty()) continue;
    std::vector<std::string> arguments;
    for (const Value& argument : Values(thread.stack).subspan(frame.base + 1, routine.arity))
      arguments.push_back(brief(argument, world.objects, 60));
    const bool has_list = routine.origin.form <= Origin::Form::lambda;
    calls.push_back({place_of(frame), has_list ? fmt::format("in {}({})", routine.name, fmt::join(arguments, ", "))
                                               : "in " + single_line(routine.name)});
  }
  return calls;
}

std::string Machine::name_of(const Thread& thread) const {
  return thread.object.is(Tag::object) ? brief(thread.object, world.objects) : "main";
}

std::string Machine::action_of(const Frame& frame) const {
  const Instruction& in = *frame.pc;
  switch (in.op) {
    case Op::read: return "reads " + program.variables()[in.c].name;
    case Op::write: return "writes " + program.variables()[in.c].name;
    case Op::request: return "asks for " + in.detail.definition->name;
    case Op::activate: return "enters " + in.detail.definition->name;
    case Op::finish: return "leaves " + in.detail.definition->name;
    case Op::stop: return "stops";
    default: return "runs";
  }
}

std::optional<engine::Remark> Machine::obstacle(Thread& thread) {
  if (thread.frames.empty() || thread.frames.back().pc->op != Op::activate) return std::nullopt;
  Thread* running = std::exchange(thread_, &thread);
  const Definition& operation = *thread.frames.back().pc->detail.definition;
  const Gate* gate = gate_of(operation);
  const Definition* guard = gate != nullptr ? closed_by(*gate) : nullptr;
  const Value self = at(0);
  std::set<int> variables;
  if (guard != nullptr && guard->kind == DefinitionKind::mutex) {
    for (const Definition* rival : guard->operations) variables.insert(program.counter(*rival, History::active));
  }
  for_each_node(guard != nullptr ? guard->body : nullptr, [&](const Node& node) {
    if (node.kind == Kind::name && node.definition != nullptr && node.definition->kind == DefinitionKind::variable)
      variables.insert(program.variable(*node.definition));
    for (const Definition* counted : node.candidates) {
      if (node.kind == Kind::history) variables.insert(program.counter(*counted, history_named(node.text)));
    }
  });
  std::string values;
  for (const int variable : variables) {
    if (!self.is(Tag::object) && program.variables()[variable].static_slot < 0) continue;
    values += fmt::format("{}{} = {}", values.empty() ? ", with " : ", ", program.variables()[variable].name,
                          brief(read(self, variable), world.objects, 60));
  }
  thread_ = running;
  if (guard == nullptr) return std::nullopt;
  const std::string why = guard->kind == DefinitionKind::mutex
                              ? "a mutex keeps it out"
                              : "'" + single_line(program.spec().text(*guard->body)) + "' is false";
  return engine::Remark{
      program.spec().place(guard->position),
      fmt::format("{} waits to enter {}{}: {}{}", name_of(thread),
                  operation.is_static ? "" : brief(self, world.objects) + ".", operation.name, why, values)};
}

std::vector<engine::Remark> Machine::waiting_threads() {
  std::vector<engine::Remark> remarks;
  for (Thread& thread : world.threads) {
    if (auto remark = obstacle(thread)) remarks.push_back(std::move(*remark));
  }
  return remarks;
}

}  // namespace hanrei::vdm::exec
