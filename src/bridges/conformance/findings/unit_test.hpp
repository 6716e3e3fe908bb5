#pragma once

#include "bridges/conformance/joined/joined_model.hpp"

namespace hanrei::conformance {

// The source of a JUnit 5 test that makes the calls of a run, and fails where the code disagrees. Throws InputError,
// with the reason, if a plain JVM cannot be made to follow the run.
std::string unit_test_of(const Comparison& comparison, const Story& story, const std::string& class_name);

}  // namespace hanrei::conformance
