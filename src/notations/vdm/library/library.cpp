#include "notations/vdm/library/library.hpp"

#include <fmt/format.h>

#include "support/embedded.hpp"
#include "support/text.hpp"

namespace hanrei::vdm {

EmbeddedFiles library_files();  // NOLINT(misc-use-internal-linkage): the build defines it

std::string_view library_source(std::string_view name, bool has_classes) {
  if (is_one_of(name, {"IO", "MATH", "VDMUtil", "CSV"}))
    return text_of(library_files(), fmt::format("{}.{}", name, has_classes ? "vdmpp" : "vdmsl"));
  const bool of_tests = is_one_of(name, {"Throwable", "Error", "AssertionFailedError", "Assert", "Test", "TestCase",
                                         "TestSuite", "TestListener", "TestResult", "TestRunner"});
  return of_tests && has_classes ? text_of(library_files(), "VDMUnit.vdmpp") : std::string_view();
}

}  // namespace hanrei::vdm
