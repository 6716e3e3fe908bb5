#pragma once

#include <memory>

#include "engine/goal.hpp"
#include "notations/promela/flow/graph.hpp"

namespace hanrei::promela {

// All that is known of a model before its processes are counted.
struct System {
  std::unique_ptr<const Spec> spec;
  std::vector<Graph> graphs;  // by proctype
  std::optional<Graph> trace;
  std::vector<std::uint32_t> first_marks;  // by proctype, for its transitions; the last is the number of marks
  std::vector<Term> predicates;            // the first says where the model may rest

  std::vector<engine::PredicateId> conditions;  // those of the request
  std::vector<engine::Goal> goals;
  std::set<std::string> only_on_request;  // the goals for kinds of label that the model does not have
};

std::shared_ptr<const System> build_system(std::unique_ptr<const Spec> spec, const Budget& budget);

}  // namespace hanrei::promela
