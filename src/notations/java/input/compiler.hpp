#pragma once

#include "notations/java/input/jdk.hpp"
#include "notations/java/input/sources.hpp"

namespace hanrei::java::input {

struct CompiledClass {
  std::string name;
  std::string bytes;
  std::size_t unit = 0;
};

// Runs javac, unless the cache has the classes of these same texts. Throws InputError with javac's errors.
std::vector<CompiledClass> compile(const Jdk& jdk, std::span<const Unit> units,
                                   std::span<const std::filesystem::path> class_path, const Budget& budget);

}  // namespace hanrei::java::input
