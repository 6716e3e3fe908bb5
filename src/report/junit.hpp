#pragma once

#include "engine/result.hpp"

namespace hanrei::report {

// A test case for each check. One that is inconclusive is an error, not skipped: a build must not pass on it.
std::string to_junit(const engine::Result& result, const std::string& title);

}  // namespace hanrei::report
