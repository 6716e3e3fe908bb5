#include "engine/needless_steps.hpp"

namespace hanrei::engine {
namespace {

constexpr std::size_t most_steps_retaken = 20'000;

// The steps after this one, taken without it.
std::optional<Run> rest_without(const Model& model, const Run& run, std::size_t number, std::size_t& retaken) {
  Run rest{number == 0 ? run.start : run.steps[number - 1].target, {}};
  for (const Step& step : std::span(run.steps).subspan(number + 1)) {
    retaken += parts_of(step).size();
    auto again = model.step_like(rest.steps.empty() ? rest.start : rest.steps.back().target, step);
    if (!again) return std::nullopt;
    rest.steps.push_back(std::move(*again));
  }
  return rest;
}

}  // namespace

void drop_needless_steps(const Model& model, Run& run, const std::function<bool(const Run&)>& is_good) {
  std::vector<bool> moves_later(model.process_count());
  std::size_t retaken = 0;
  for (std::size_t number = run.steps.size(); number-- > 0 && retaken < most_steps_retaken;) {
    const Step& step = run.steps[number];
    const auto processes = model.processes_of(parts_of(step).front().label);
    if (!step.fault && std::ranges::none_of(processes, [&](std::uint32_t process) { return moves_later[process]; })) {
      if (auto rest = rest_without(model, run, number, retaken); rest && is_good(*rest)) {
        run.steps.resize(number);
        std::ranges::move(rest->steps, std::back_inserter(run.steps));
        continue;
      }
    }
    for (const std::uint32_t process : processes) moves_later[process] = true;
  }
}

}  // namespace hanrei::engine
