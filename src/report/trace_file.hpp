#pragma once

#include <filesystem>

#include "methods/replaying/saved_run.hpp"
#include "methods/test_generation/test_suite.hpp"

namespace hanrei::report {

// The format is described in docs/traces.md. Every later release must read every version of it.
std::string to_trace_file(const methods::SavedRuns& saved);
// A trace file too, which also says what each run covers.
std::string to_trace_file(const methods::TestSuite& suite, const methods::SavedRuns& head_only);
// Throws InputError.
methods::SavedRuns read_trace_file(const std::filesystem::path& file);

}  // namespace hanrei::report
