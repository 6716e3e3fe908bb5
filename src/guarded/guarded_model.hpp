#pragma once

#include <atomic>

#include "engine/model.hpp"
#include "guarded/compiler.hpp"
#include "guarded/composition.hpp"
#include "guarded/interpreter.hpp"
#include "guarded/layout.hpp"

namespace hanrei::guarded {

// A Program as a Model. A notation derives from it, to say what its states, steps and faults mean.
class GuardedModel : public engine::Model {
 public:
  GuardedModel(Program program, const Budget& budget);

  [[nodiscard]] std::size_t state_bits() const override { return layout_.bits(); }
  [[nodiscard]] std::vector<engine::State> initial_states() const override;
  [[nodiscard]] std::unique_ptr<engine::Explorer> explorer(engine::Speed speed) const override;
  void for_each_step(engine::StateView state, const std::function<void(const engine::Step&)>& visit) const override;
  [[nodiscard]] std::optional<engine::Step> step_like(engine::StateView state, const engine::Step& step) const override;
  [[nodiscard]] std::vector<engine::Stretch> stretches_from(engine::StateView state,
                                                            std::optional<std::uint32_t> holder) const override;
  [[nodiscard]] bool has_portable_words() const override { return true; }
  [[nodiscard]] bool joins_steps() const override { return !bytecode_.resume.empty(); }
  [[nodiscard]] std::uint32_t deadlock_signature(engine::StateView state) const override {
    return signature_of(state, program_.processes);
  }
  [[nodiscard]] std::size_t process_count() const override { return program_.processes.size(); }
  [[nodiscard]] std::span<const std::uint32_t> processes_of(Label label) const override;
  [[nodiscard]] std::optional<Seconds> compile_after() const override;
  bool compile(const std::function<bool()>& cancelled) const override;

  [[nodiscard]] const Program& program() const { return program_; }
  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Bytecode& bytecode() const { return bytecode_; }
  [[nodiscard]] const Effort& effort() const { return bytecode_.effort; }

 protected:
  GuardedModel(Program program, const Composition& composition, const Budget& budget);

  [[nodiscard]] std::uint32_t signature_of(engine::StateView state, std::span<const Process> processes) const;
  // With a value for each element of each variable.
  [[nodiscard]] engine::State state_with(std::span<const Integer> values) const;

 private:
  Program program_;
  Layout layout_;
  Bytecode bytecode_;
  mutable InterpreterPool interpreters_{bytecode_};
  std::vector<std::vector<std::uint32_t>> processes_;       // by label
  mutable std::vector<std::unique_ptr<NativeCode>> tiers_;  // older code may still be running
  mutable std::atomic<const NativeCode*> native_ = nullptr;
};

}  // namespace hanrei::guarded
