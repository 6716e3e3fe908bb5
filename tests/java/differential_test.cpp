#include <fmt/format.h>
#include <fmt/ranges.h>

#include <algorithm>

#include "harness/random_design.hpp"
#include "java/asking.hpp"
#include "java/random_threads.hpp"
#include "notations/java/input/jdk.hpp"
#include "support/budget.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

TEST(JavaLibrary, PrintsWhatThePlainJvmPrints) {
  const std::filesystem::path programs = HANREI_SOURCE "/tests/java/programs";
  Strings names;
  for (const auto& file : std::filesystem::directory_iterator(programs)) {
    if (file.path().stem() != "Show") names.push_back(file.path().stem());
  }
  const Scratch folder;
  const Output plain =
      shell(folder, fmt::format("{0}/javac -J-XX:TieredStopAtLevel=1 -encoding utf-8 -g -d classes {1}/*.java && "
                                "{0}/java -XX:TieredStopAtLevel=1 -ea -Dfile.encoding=UTF-8 -Dstdout.encoding=UTF-8 "
                                "-Duser.language=en -Duser.country=US -Duser.timezone=UTC -cp classes Show {2}",
                                shell_word((java::input::find_jdk().home / "bin").string()),
                                shell_word(programs.string()), fmt::join(names, " ")));
  ASSERT_EQ(plain.status, 0) << plain.out;
  const auto expected = split(plain.out, '\f');
  ASSERT_EQ(expected.size(), names.size() + 1);
  for (std::size_t index = 0; index < names.size(); ++index) {
    const Output ours = run({"run", folder.path("classes"), "--main", names[index]});
    EXPECT_EQ(ours.status, 0) << names[index] << ": " << ours.errors;
    EXPECT_EQ(ours.out, expected[index]) << names[index];
  }
}

TEST(JavaVerdicts, AreThoseThatTheCasesAreNamedAfter) {
  const std::filesystem::path folder = HANREI_SOURCE "/tests/java/verdicts";
  std::size_t cases = 0;
  for (const auto& file : std::filesystem::directory_iterator(folder)) {
    const std::string text = read_file(file, mebibyte);
    for (std::string_view line : split(text, '\n')) {
      line = trim(line);
      if (file.path().stem() == "Harness" || !remove_prefix(line, {"static void"})) continue;
      const std::string entry = fmt::format("{}.{}", file.path().stem().string(), line.substr(0, line.find('(')));
      const std::string kind(line.substr(0, line.find_first_not_of("abcdefghijklmnopqrstuvwxyz")));
      Strings allowed{kind == "holds" ? kind : "violated " + kind};
      if (kind == "doubt") allowed = {"inconclusive", "violated assertion"};
      EXPECT_THAT(verdict_of(check_java(folder, {"--entry", entry, "--time-limit", "60"})),
                  ::testing::AnyOfArray(allowed))
          << entry;
      ++cases;
    }
  }
  EXPECT_GT(cases, 60U);
}

void expect_what_interleavings_do(const Scratch& folder, const RandomThreads& program, Arguments options) {
  SCOPED_TRACE(fmt::format("{}\n{}", fmt::join(options, " "), program.source));
  options.insert(options.end(), {"--main", program.name, "--", "-1"});
  Strings allowed;
  if (program.can_race) allowed.emplace_back("violated race");
  if (program.can_deadlock) allowed.emplace_back("violated deadlock");
  if (allowed.empty()) allowed.emplace_back("holds");
  EXPECT_THAT(verdict_of(check_java(folder.path(), options)), ::testing::AnyOfArray(allowed));
  if (allowed[0] != "holds") return;

  const std::vector outcomes(program.outcomes.begin(), program.outcomes.end());
  const std::size_t stride = 1 + outcomes.size() / 2;
  for (std::size_t index = program.source.size() % std::min(stride, outcomes.size()); index < outcomes.size();
       index += stride) {
    options.back() = std::to_string(outcomes[index]);
    EXPECT_EQ(verdict_of(check_java(folder.path(), options)), "violated assertion") << "outcome " << options.back();
  }
}

TEST(JavaThreads, DoWhatTheirInterleavingsDo) {
  const Scratch folder;
  std::vector<RandomThreads> programs;
  programs.reserve(seeds_to_try(24));
  for (unsigned seed = 0; seed < seeds_to_try(24); ++seed) {
    programs.emplace_back(seed);
    folder.write(programs.back().name + ".java", programs.back().source);
  }
  EXPECT_GE(std::ranges::count_if(programs, &RandomThreads::can_race), least_expected(1));
  EXPECT_GE(std::ranges::count_if(programs, &RandomThreads::can_deadlock), least_expected(1));
  for (std::size_t seed = 0; seed < programs.size(); ++seed) {
    expect_what_interleavings_do(folder, programs[seed], {"--threads", seed % 2 == 0 ? "1" : "2"});
    expect_what_interleavings_do(folder, programs[seed], {"--threads", seed % 2 == 0 ? "2" : "1", "--no-reduction"});
  }
}

}  // namespace
}  // namespace hanrei::testing
