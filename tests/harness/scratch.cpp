#include "harness/scratch.hpp"

#include <cstdlib>

#include "support/budget.hpp"
#include "support/files.hpp"

namespace hanrei::testing {

Scratch::Scratch() {
  std::string pattern = std::filesystem::temp_directory_path() / "hanrei-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
  folder_ = pattern;
}

Scratch::~Scratch() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::string Scratch::write(const std::string& name, std::string_view content) const {
  std::filesystem::create_directories((folder_ / name).parent_path());
  write_file(path(name), content);
  return path(name);
}

std::string Scratch::read(const std::string& name) const { return read_file(path(name), 256 * mebibyte); }

}  // namespace hanrei::testing
