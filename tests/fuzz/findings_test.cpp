#include <gtest/gtest.h>

#include "fuzz/targets.hpp"
#include "support/files.hpp"

namespace hanrei::fuzzing {
namespace {

namespace fs = std::filesystem;

constexpr Seconds patience{60};

std::vector<fs::path> inputs_in(const fs::path& folder) {
  std::error_code absent;
  return {fs::directory_iterator(folder, absent), {}};
}

class Fuzzed : public ::testing::TestWithParam<Target> {};

// A finding is kept in findings/TARGET, under a name that ends in what must come of it.
TEST_P(Fuzzed, InputsEndAsTheirNamesSay) {
  const std::vector<fs::path> files = inputs_in(fs::path(HANREI_SOURCE) / "tests/fuzz/findings" / GetParam().name);
  ASSERT_FALSE(files.empty());
  for (const fs::path& file : files) {
    const Ending expected = file.extension() == ".accepted" ? Ending::accepted : Ending::refused;
    EXPECT_EQ(GetParam().feed(read_file(file, mebibyte), patience), expected) << file;
  }
}

TEST_P(Fuzzed, NoTextAndNoiseEndInTime) {
  for (const std::string& input : {std::string(), std::string(9, '\0'), std::string("\xFF\xFE(\"{/*")})
    EXPECT_NE(GetParam().feed(input, patience), Ending::limited);
}

INSTANTIATE_TEST_SUITE_P(Readers, Fuzzed, ::testing::ValuesIn(targets().begin(), targets().end()),
                         [](const auto& instance) { return std::string(instance.param.name); });

}  // namespace
}  // namespace hanrei::fuzzing
