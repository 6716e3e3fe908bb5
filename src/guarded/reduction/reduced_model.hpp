#pragma once

#include "guarded/guarded_model.hpp"

namespace hanrei::guarded {

struct Reductions {
  bool of_values = true;        // irrelevant variables and dead values
  bool of_interleaving = true;  // merged steps and ample sets
};

// A faster model that answers for `base`. `program` is that of the base, or one with the same variables, labels and
// meaning but narrower, tentative ranges. Atomic sequences are fused and scratch variables cleared in any case.
std::shared_ptr<const engine::Model> reduce(std::shared_ptr<const GuardedModel> base, Program program,
                                            const engine::Demands& demands, Reductions reductions,
                                            const Budget& budget);

}  // namespace hanrei::guarded
