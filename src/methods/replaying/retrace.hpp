#pragma once

#include "engine/replay.hpp"

namespace hanrei::methods {

// A run of the model that takes the steps of a trace, as far as they can be taken.
struct Retraced {
  engine::Run run;
  std::vector<std::size_t> ends;  // for each step, how many of the trace's are done after it
  struct Difference {
    std::size_t step = 0;  // counted from 1; 0 is the start
    std::string text;
  };
  std::optional<Difference> difference;       // the first in what a step does
  std::optional<engine::Run> passed_failure;  // up to the first failure that the run goes on after
  std::optional<Difference> departure;        // the step that cannot be taken
};

// A program's run leaves out the lines that change nothing, so the line that failed is not there once it is mended.
enum class Listed : std::uint8_t { every_step, eventful_lines };

// Steps are the same if their actors and events are. Where that leaves a choice, the runs whose steps differ least
// from the trace's are given. There is always one. Throws NoRoom.
std::vector<Retraced> retrace(const engine::Model& plain, const engine::Trace& trace, const Budget& budget,
                              Listed listed = Listed::every_step);

}  // namespace hanrei::methods
