#pragma once

#include <atomic>

#include "engine/model.hpp"
#include "guarded/analysis.hpp"
#include "guarded/bytecode.hpp"
#include "guarded/compiler.hpp"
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
  [[nodiscard]] std::vector<engine::Footprint> footprints() const override;
  [[nodiscard]] std::optional<Seconds> compile_after() const override;
  bool compile(const std::function<bool()>& cancelled) const override;

  [[nodiscard]] const Layout& layout() const { return layout_; }
  [[nodiscard]] const Effort& effort() const { return effort_; }

 private:
  Program program_;
  Layout layout_;
  Bytecode bytecode_;
  Effort effort_;
  mutable std::vector<std::unique_ptr<NativeCode>> tiers_;  // older code may still be running
  mutable std::atomic<const NativeCode*> native_ = nullptr;
};

}  // namespace hanrei::guarded
