#pragma once

#include <span>

#include "notations/java/input/program.hpp"

namespace hanrei::java::input {

struct Unit {
  SourceFile file;
  std::string name;           // "a.b.C", from its package and its file's name
  bool is_neighbour = false;  // so it is compiled only if another needs it
};

Unit unit_of(SourceFile file);
// Throws InputError, with the place of the first byte that is not in the encoding.
Unit read_unit(const std::filesystem::path& file, const std::string& encoding);

// Adds the files that the units may refer to, in the folders that their packages imply and below `roots`. It goes by
// the names in the text alone, so it finds too many and javac has the last word.
void add_neighbours(std::vector<Unit>& units, std::vector<std::filesystem::path> roots, const std::string& encoding);

// The folder that a file of this class is below, if the folders are named after its package.
std::optional<std::filesystem::path> package_root(const std::filesystem::path& file, std::string_view class_name);

}  // namespace hanrei::java::input
