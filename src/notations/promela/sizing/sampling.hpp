#pragma once

#include "notations/promela/semantics/promela_model.hpp"

namespace hanrei::promela {

// What random runs of a model have met.
struct Sample {
  std::vector<std::optional<Interval>> values;  // by variable
  std::vector<bool> was_still_growing;          // likewise
  std::vector<bool> has_started;                // by instance
  std::set<Instance> missing;                   // it was to be run, and the model has no room for it
};

// Adds to the sample. The runs are the same each time, and stop soon once they meet nothing new, or miss an instance.
void take_sample(const PromelaModel& model, Sample& sample, const Budget& budget);

// False if it was there.
bool include(std::optional<Interval>& range, Integer value);

}  // namespace hanrei::promela
