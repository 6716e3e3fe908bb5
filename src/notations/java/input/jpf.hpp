#pragma once

#include "notations/java/input/program.hpp"

namespace hanrei::java::input {

// A configuration of Java PathFinder.
struct JpfFile {
  std::string target;
  Place target_place;
  std::vector<std::string> arguments;
  std::vector<std::filesystem::path> class_path;
  std::vector<std::filesystem::path> source_path;  // ends with the file's own folder
  std::vector<std::filesystem::path> files;        // itself, and those that it includes
  Settings settings;
};

// Each key that cannot be honoured gets a warning.
JpfFile read_jpf(const std::filesystem::path& file, const std::string& encoding, Diagnostics& diagnostics);

}  // namespace hanrei::java::input
