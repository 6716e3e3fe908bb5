#include "harness/scratch.hpp"

#include "support/budget.hpp"
#include "support/files.hpp"

namespace hanrei::testing {

std::string Scratch::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories((folder_.path() / name).parent_path());
  write_file(path(name), content);
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return read_file(path(name), 256 * mebibyte); }

}  // namespace hanrei::testing
