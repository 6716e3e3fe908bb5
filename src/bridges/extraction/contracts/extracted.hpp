#pragma once

#include "bridges/extraction/extraction.hpp"

// What this folder works from.
namespace hanrei::contracts {

using extraction::Class;
using extraction::CodeBase;
using extraction::ExtractedMachine;
using extraction::Extraction;
using extraction::Field;
using extraction::Leaf;
using extraction::Method;
using extraction::Name;
using extraction::Translation;
using extraction::Variable;
using extraction::Way;

}  // namespace hanrei::contracts
