#pragma once

#include "notations/java/input/program.hpp"
#include "notations/vdm/java/java.hpp"

namespace hanrei::vdm_java {

// The program with the files and lines of the specification in place of those of the Java made from it, so that all
// that the checker says is at VDM lines. What does not come from the user's text, but for `Main`, becomes a library.
std::shared_ptr<const java::Program> relocated(std::shared_ptr<const java::Program> compiled,
                                               const std::vector<vdm::JavaFile>& files, const vdm::Spec& spec);

}  // namespace hanrei::vdm_java
