#pragma once

#include "bridges/conformance/joined/joined_model.hpp"

// The source of a JUnit 5 test that fails for as long as the code has the fault. These throw InputError, with the
// reason, if a plain JVM cannot be made to show it.
namespace hanrei::conformance {

// Of a run that ends in a disagreement.
std::string unit_test_of(const Comparison& comparison, const Story& story, const std::string& class_name);
std::string unit_test_of(const Comparison& comparison, const Lack& lack, const std::string& message,
                         const std::string& class_name);

}  // namespace hanrei::conformance
