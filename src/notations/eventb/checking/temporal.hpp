#pragma once

#include "engine/goal.hpp"
#include "notations/eventb/checking/machine_model.hpp"

namespace hanrei::eventb::concrete {

// A formula of LTL as ProB writes it: `G({x > 0} => F [event])`. Its atoms are added to the model. Throws InputError.
engine::Formula read_temporal(const std::string& text, MachineModel& model);

}  // namespace hanrei::eventb::concrete
