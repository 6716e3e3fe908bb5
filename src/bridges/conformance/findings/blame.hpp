#pragma once

#include "bridges/conformance/joined/joined_model.hpp"

// The third step of the paper's procedure: from the action down to the statement at fault. That there is a fault is
// certain; which statement to blame is judged by comparing the run with the runs near it that agree.
namespace hanrei::conformance {

// Of a run that ends in a disagreement. The first remark is the statement; the others say how the code came there.
std::vector<engine::Remark> blame(const Comparison& comparison, engine::ModelSource& models, const Story& story);

}  // namespace hanrei::conformance
