#pragma once

#include "notations/vdm/loading.hpp"
#include "support/embedded.hpp"

namespace hanrei::vdm {

// The package `vdm`, which the generated code runs on.
EmbeddedFiles java_runtime_files();

struct JavaFile {
  std::string name;
  std::string text;
  const Class* origin = nullptr;
  std::vector<Position> origins;  // of each line; its own line is 0 where it comes from nowhere
};

// What the class `Main` does with the expression.
enum class JavaMain : std::uint8_t {
  prints,   // its value, or the counts of a trace's cases
  explores  // hands its choices to a model checker
};

// The classes of the specification and the runtime, and `Main` if there is an expression, which may name a trace.
// Throws InputError for everything that cannot be translated.
std::vector<JavaFile> generate_java(Specification& specification, const std::optional<std::string>& expression,
                                    JavaMain main, Diagnostics& warnings);
std::vector<TextFile> export_java(const engine::Request& request, Diagnostics& warnings);

}  // namespace hanrei::vdm
