#pragma once

#include <memory>

#include "engine/notation.hpp"
#include "notations/vdm/syntax/tree.hpp"

namespace hanrei::vdm {

class Checker;

// A specification that has been read and checked, with the libraries that it names. Faults are thrown as one
// InputError.
class Specification {
 public:
  Specification(std::vector<SourceFile> files, Release release, std::span<const std::string> definitions,
                Diagnostics& warnings);
  Specification(const Specification&) = delete;
  Specification& operator=(const Specification&) = delete;
  ~Specification();

  [[nodiscard]] const Spec& spec() const { return spec_; }

  // Checks an expression that stands outside every class; a plain name is looked for in the first class or module, then
  // in the others. It is a static operation with no owner and no parameters, whose body is the expression, which may
  // give no value. The spec grows, perhaps by a library.
  const Definition& add_expression(const std::string& text);
  // A static `variable` with no owner, which later expressions can name: for the prompt.
  const Definition& add_variable(const std::string& name, Type* type);
  // The trace called `Name` or Class`Name, or null.
  [[nodiscard]] const Definition* find_trace(std::string_view name) const;

 private:
  void add_libraries();

  Spec spec_;
  std::unique_ptr<Checker> checker_;
};

bool is_source(const std::filesystem::path& file);
// The files of the request, with those in its folders.
std::vector<std::filesystem::path> source_paths(const engine::Request& request);
std::unique_ptr<Specification> load_specification(const engine::Request& request, Diagnostics& warnings);

}  // namespace hanrei::vdm
