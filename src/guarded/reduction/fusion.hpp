#pragma once

#include "guarded/composition.hpp"
#include "guarded/reduction/independence.hpp"

namespace hanrei::guarded {

struct FusionPlan {
  Independences independence;  // empty if every step counts
  // Then the heads of loops have no ample sets. Otherwise the search decides, from which sets are doubtful.
  bool keeps_cycles = false;
  std::vector<Point> starts;
  Block prologue;  // of every whole step
};

// Makes one step of what follows without a choice: the rest of an atomic sequence, and then the steps of a process for
// as long as it is independent. Where it has a choice, those become the ample set. Locations at which no process can
// stop are left out.
Composition fuse(const Program& program, const Survey& survey, const FusionPlan& plan, const Budget& budget);

}  // namespace hanrei::guarded
