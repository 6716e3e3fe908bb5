#include "guarded/composition.hpp"

#include <algorithm>

namespace hanrei::guarded {

Block by_location(const Process& process, std::vector<Block> cases) {
  if (std::ranges::all_of(cases, &Block::empty)) return {};
  for (Block& body : cases) {
    if (!body.empty()) body = block_of(Unit{std::move(body)});
  }
  return block_of(Unit{block_of(Switch{process.location(), std::move(cases)})});
}

Composition interleave(const Program& program) {
  Composition composition;
  for (const Process& process : program.processes) {
    std::vector<Block> steps;
    std::vector<Block> last_resorts;
    std::vector<Block> held;
    for (const Location& location : process.locations) {
      steps.push_back(location.steps);
      last_resorts.push_back(location.last_resort);
      held.push_back(location.may_be_held ? location.steps : Block{});
    }
    append(composition.steps, by_location(process, std::move(steps)));
    append(composition.last_resort, by_location(process, std::move(last_resorts)));
    composition.resume.push_back(by_location(process, std::move(held)));
  }
  append(composition.steps, program.steps);
  const auto may_hold = [](const Process& process) {
    return std::ranges::any_of(process.locations, &Location::may_be_held);
  };
  if (std::ranges::none_of(program.processes, may_hold)) composition.resume.clear();
  return composition;
}

}  // namespace hanrei::guarded
