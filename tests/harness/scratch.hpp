#pragma once

#include <string>

#include "support/files.hpp"

namespace hanrei::testing {

// A folder that lasts as long as the object.
class Scratch {
 public:
  [[nodiscard]] std::string path(const std::string& name = "") const { return folder_.path() / name; }
  // Returns the file's path.
  std::string write(const std::string& name, std::string_view content) const;  // NOLINT(modernize-use-nodiscard)
  [[nodiscard]] std::string read(const std::string& name) const;

 private:
  TemporaryFolder folder_;
};

}  // namespace hanrei::testing
