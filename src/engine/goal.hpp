#pragma once

#include <string>

#include "engine/successors.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::engine {

// A question to a model.
struct Goal {
  enum class Form : std::uint8_t {
    safety,      // no step fails and there is no deadlock
    always,      // the predicate holds in every reachable state
    reachable,   // the predicate holds in some reachable state
    unsupported  // it cannot be checked, for the given reason
  };

  Form form = Form::safety;
  std::string name;
  std::string statement;
  Place place;
  PredicateId predicate{};
  std::string reason;
};

}  // namespace hanrei::engine
