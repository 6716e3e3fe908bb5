#include "notations/eventb/checking/reachability.hpp"

#include "notations/eventb/checking/exploration.hpp"

namespace hanrei::eventb {
namespace concrete {
namespace {

struct Reached {
  static constexpr std::size_t most_states = 100'000;

  Reached(const Machine& machine, const Bounds& bounds, const Budget& budget)
      : instance(machine, bounds, budget), exploration(instance, instance.has_all_setups ? most_states : 0) {}

  std::optional<bool> is_left_by(const Event& event) {
    const auto compiler = Compiler::within(*instance.compiler);
    const Transition transition(*compiler, instance, event, {.is_lenient = true});
    Frame frame(instance.universe->budget(), 1024);
    std::vector<Word> source;
    std::vector<Word> target;
    Word work = 0;
    const std::size_t count = event.is_initialisation() ? instance.setups.size() : exploration.size();
    for (std::size_t i = 0; i < count; ++i) {
      const Items known = event.is_initialisation() ? instance.setups[i] : exploration.state(i);
      source.assign(known.begin(), known.end());
      source.resize(instance.fields.size());
      target = source;
      instance.load(frame, source);
      frame.start(Exploration::steps_for_event);
      const bool stays = transition.fire(frame, [&] {
        transition.apply(frame, target);
        return !exploration.if_unreached(target);
      });
      if (!stays && !frame.is_troubled()) return true;
      work += Exploration::steps_for_event - frame.fuel;
      if (!stays || frame.gap == Gap::doubted || work > 100 * Exploration::steps_for_event) return std::nullopt;
    }
    return false;
  }

  Instance instance;
  Exploration exploration;
};

}  // namespace
}  // namespace concrete

Reachability reachability_of(const Machine& machine, const engine::Request& request, const Budget& budget) {
  const concrete::Bounds bounds = concrete::bounds_of(machine, request);
  std::shared_ptr<concrete::Reached> reached;
  try {
    reached = std::make_shared<concrete::Reached>(machine, bounds, budget);
  } catch (const InputError&) {
    return {};
  }
  if (!reached->exploration.is_complete() || !reached->instance.has_all_setups) return {};
  Reachability reachability{.bounds = reached->instance.assumptions};
  if (reached->exploration.is_windowed()) reachability.bounds.push_back(describe(bounds.window));
  reachability.leaves = [reached](const Mutant& mutant) -> std::optional<bool> {
    try {
      return reached->is_left_by(mutant.event);
    } catch (const LimitReached&) {
      return std::nullopt;
    }
  };
  return reachability;
}

}  // namespace hanrei::eventb
