#include "guarded/guarded_model.hpp"

#include <set>

#include "engine/state_hash.hpp"
#include "guarded/assembler.hpp"
#include "guarded/explorer.hpp"
#include "guarded/reference.hpp"

namespace hanrei::guarded {

using engine::State;
using engine::StateView;

GuardedModel::GuardedModel(Program program, const Budget& budget)
    : program_(std::move(program)),
      layout_(program_.variables),
      bytecode_(assemble(program_, interleave(program_), layout_, budget)),
      processes_(processes_by_label(program_)) {}

GuardedModel::GuardedModel(Program program, const Composition& composition, const Budget& budget)
    : program_(std::move(program)),
      layout_(program_.variables),
      bytecode_(assemble(program_, composition, layout_, budget)) {}

std::uint32_t GuardedModel::signature_of(StateView state, std::span<const Process> processes) const {
  State locations{0};
  for (const Process& process : processes) {
    if (!process.is_environment)
      locations.push_back(layout_.read(state, program_.variables[process.control.id], process.element));
  }
  return static_cast<std::uint32_t>(engine::hash_state(locations) >> 32U);
}

State GuardedModel::state_with(std::span<const Integer> values) const {
  State state(layout_.words());
  auto value = values.begin();
  for (const Variable& variable : program_.variables) {
    for (std::size_t index = 0; index < variable.length; ++index) layout_.write(state, variable, index, *value++);
  }
  return state;
}

std::vector<State> GuardedModel::initial_states() const {
  std::set<State> states{state_with(program_.start)};
  Interpreter interpreter(bytecode_);
  for (const std::uint32_t stage : bytecode_.start_up) {
    std::set<State> after;
    for (const State& state : states) {
      for (const auto& [step, holder, is_fatal] : interpreter.pieces(stage, state)) {
        if (step.fault) {
          const auto [kind, message, place] = describe_fault(step);
          throw InputError(place ? *place : describe_step(step, {}).place, "at start-up, " + message);
        }
        after.insert(step.target);
      }
    }
    states = std::move(after);
  }
  return {states.begin(), states.end()};
}

std::unique_ptr<engine::Explorer> GuardedModel::explorer(engine::Speed speed) const {
  return make_explorer(bytecode_, speed == engine::Speed::fastest ? &native_ : nullptr);
}

void GuardedModel::for_each_step(StateView state, const std::function<void(const engine::Step&)>& visit) const {
  Reference(bytecode_, interpreters_).for_each_step(state, visit);
}

std::optional<engine::Step> GuardedModel::step_like(StateView state, const engine::Step& step) const {
  auto steps = Reference(bytecode_, interpreters_).follow(state, parts_of(step));
  return steps && steps->size() == 1 ? std::optional(std::move(steps->front())) : std::nullopt;
}

std::vector<engine::Stretch> GuardedModel::stretches_from(StateView state, std::optional<std::uint32_t> holder) const {
  std::vector<engine::Stretch> stretches;
  for (Interpreter::Piece& piece : Reference(bytecode_, interpreters_).pieces(state, holder))
    stretches.push_back({std::move(piece.step), piece.holder});
  return stretches;
}

std::span<const std::uint32_t> GuardedModel::processes_of(Label label) const {
  return processes_[static_cast<std::size_t>(label)];
}

std::optional<Seconds> GuardedModel::compile_after() const {
  if (tiers_.size() > static_cast<std::size_t>(Tier::optimized)) return std::nullopt;
  return time_to_pay(bytecode_, static_cast<Tier>(tiers_.size()));
}

bool GuardedModel::compile(const std::function<bool()>& cancelled) const {
  auto code = compile_after() ? guarded::compile(bytecode_, static_cast<Tier>(tiers_.size()), cancelled) : nullptr;
  if (!code) return false;
  native_.store(tiers_.emplace_back(std::move(code)).get(), std::memory_order_release);
  return true;
}

}  // namespace hanrei::guarded
