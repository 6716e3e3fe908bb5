#pragma once

#include "engine/original.hpp"
#include "notations/eventb/project/project.hpp"

namespace hanrei::eventb {

// A Rodin file is shown as text, with each element on the line where its XML is.
engine::Listing listing_of(const Project& project);
// For the report of a command that makes no model.
std::shared_ptr<const engine::Original> source_of(const Project& project);

}  // namespace hanrei::eventb
