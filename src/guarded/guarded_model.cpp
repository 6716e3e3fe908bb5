#include "guarded/guarded_model.hpp"

#include <set>

#include "guarded/assembler.hpp"
#include "guarded/interpreter.hpp"

namespace hanrei::guarded {
namespace {

using engine::State;
using engine::StateView;
using engine::Truth;
using engine::Word;

class alignas(64) GuardedExplorer final : public engine::Explorer {
 public:
  GuardedExplorer(const Bytecode& bytecode, Effort effort, const std::atomic<const NativeCode*>* native)
      : bytecode_(bytecode),
        most_steps_(effort.steps),
        most_sources_(1 + (statements_per_batch / (effort.statements + 1))),
        native_(native),
        interpreter_(bytecode),
        failures_(bytecode.sites.size()),
        padded_marks_(bytecode.marks + (2 * padding)) {}

  void expand(StateView states, engine::Successors& out) override {
    const NativeRoutine compiled = native(bytecode_.steps);
    states = states.first(std::min(states.size(), most_sources_ * bytecode_.state_words));
    out.clear();
    // One more than can be finished, for a step that is begun and fails.
    out.make_room(engine::Successors::batch_size + most_steps_ + 1);
    for (std::size_t at = 0; at < states.size() && !out.full(); at += bytecode_.state_words) {
      padded_marks_[padding + busy_mark] = 0;
      const std::size_t count = run(compiled, bytecode_.steps, &states[at], out.words(), out.labels(), out.size());
      for (const std::uint32_t number : failures_.sites()) {
        const Site& site = bytecode_.sites[number];
        if (site.fault) out.add_failure(site.label, *site.fault);
      }
      failures_.clear();
      out.end_source(count);
    }
  }

  void evaluate(engine::PredicateId predicate, StateView states, std::span<Truth> out) override {
    const std::uint32_t routine = bytecode_.predicates[static_cast<std::size_t>(predicate)];
    const NativeRoutine compiled = native(routine);
    for (std::size_t i = 0; i < out.size(); ++i) {
      const bool holds = run(compiled, routine, &states[i * bytecode_.state_words], nullptr, nullptr, 0) != 0;
      out[i] = !failures_.sites().empty() ? Truth::undefined : holds ? Truth::yes : Truth::no;
      failures_.clear();
    }
  }

  [[nodiscard]] std::span<const std::uint8_t> marks() const override {
    return std::span(padded_marks_).subspan(padding, bytecode_.marks);
  }

 private:
  // Marks are written all the time, and must not share a cache line with another thread's data.
  static constexpr std::size_t padding = 64;
  // Limits are checked between batches, so a batch must end soon even if it yields few steps.
  static constexpr std::size_t statements_per_batch = 1U << 20U;

  [[nodiscard]] NativeRoutine native(std::uint32_t routine) const {
    const NativeCode* code = native_ == nullptr ? nullptr : native_->load(std::memory_order_acquire);
    return code == nullptr ? nullptr : code->routines[routine];
  }

  std::size_t run(NativeRoutine compiled, std::uint32_t routine, const Word* source, Word* words, Label* labels,
                  std::size_t count) {
    std::uint8_t* marks = &padded_marks_[padding];
    return compiled != nullptr ? compiled(source, words, labels, count, marks, &failures_)
                               : interpreter_.run(routine, source, words, labels, count, marks, failures_);
  }

  const Bytecode& bytecode_;
  std::size_t most_steps_;
  std::size_t most_sources_;
  const std::atomic<const NativeCode*>* native_;
  Interpreter interpreter_;
  FailureList failures_;
  std::vector<std::uint8_t> padded_marks_;
};

}  // namespace

GuardedModel::GuardedModel(Program program, const Budget& budget)
    : program_(std::move(program)),
      layout_(program_.variables),
      bytecode_(assemble(program_, layout_, budget)),
      effort_(most_effort(program_.steps)) {}

std::vector<State> GuardedModel::initial_states() const {
  State start(layout_.words());
  auto value = program_.start.begin();
  for (const Variable& variable : program_.variables) {
    for (std::size_t index = 0; index < variable.length; ++index) layout_.write(start, variable, index, *value++);
  }
  std::set<State> states{start};
  for (const std::uint32_t stage : bytecode_.start_up) {
    std::set<State> after;
    for (const State& state : states) {
      Interpreter(bytecode_).for_each_step(stage, state, [&](const engine::Step& step) {
        if (step.fault) throw InputError(describe_step(step).place, "at start-up, " + describe_fault(step).message);
        after.insert(step.target);
      });
    }
    states = std::move(after);
  }
  return {states.begin(), states.end()};
}

std::unique_ptr<engine::Explorer> GuardedModel::explorer(engine::Speed speed) const {
  return std::make_unique<GuardedExplorer>(bytecode_, effort_, speed == engine::Speed::fastest ? &native_ : nullptr);
}

void GuardedModel::for_each_step(StateView state, const std::function<void(const engine::Step&)>& visit) const {
  Interpreter(bytecode_).for_each_step(bytecode_.steps, state, visit);
}

std::vector<engine::Footprint> GuardedModel::footprints() const { return footprints_of(program_, layout_); }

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
