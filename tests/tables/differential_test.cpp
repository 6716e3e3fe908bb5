#include <map>
#include <set>

#include "harness/command.hpp"
#include "harness/random_design.hpp"

namespace hanrei::testing {
namespace {

TEST(RandomDesigns, GiveOneAnswerInterpretedAndCompiledOnOneThreadAndTwo) {
  std::map<std::string, unsigned> verdicts;
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    const std::string design = random_design(seed, seed % 3 == 0 ? Environments::tables : Environments::variables);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Scratch folder;
    const std::string file = folder.write("design.md", design);
    const auto answer = [&](const char* threads, const char* compile) {
      return ask({"check", file, "--keep-going", "--threads", threads, "--compile", compile});
    };
    const Answer plain = answer("1", "never");
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ++verdicts[plain["/verdict"]];
    for (const Answer& other : {answer("2", "never"), answer("2", "always")}) {
      for (const char* part : {"/states", "/transitions", "/checks", "/diagnostics"})
        ASSERT_EQ(other[part], plain[part]) << part;
    }
  }
  EXPECT_GE(verdicts["holds"], least_expected(10));
  EXPECT_GE(verdicts["violated"], least_expected(10));
}

// Each distinct fault, without the values in its message, which depend on the run that was found.
std::set<std::string> faults_of(const Answer& answer) {
  std::set<std::string> faults{answer["/checks/0/kind"] + answer["/checks/0/cell"]};
  const Strings cells = answer.each("/checks/0/more", "cell");
  const Strings kinds = answer.each("/checks/0/more", "kind");
  for (std::size_t i = 0; i < cells.size(); ++i) faults.insert(kinds[i] + cells[i]);
  return faults;
}

TEST(RandomDesigns, GiveTheSameVerdictsReducedAndPlain) {
  unsigned folded_designs = 0;
  unsigned deadlocks = 0;
  for (unsigned seed = 0; seed < seeds_to_try(200); ++seed) {
    const std::string design = random_design(seed, seed % 4 == 3 ? Environments::variables : Environments::tables);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Answer folded = check(design, {"--keep-going"});
    const Answer plain = check(design, {"--keep-going", "--no-reduction"});
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ASSERT_EQ(folded.each("/checks", "verdict"), plain.each("/checks", "verdict"));
    ASSERT_EQ(faults_of(folded), faults_of(plain));
    ASSERT_LE(std::stol(folded["/states"]), std::stol(plain["/states"]));
    // The cells of a folded machine count as reached if any surroundings could lead to them.
    if (folded.findings("folded").empty()) {
      ASSERT_EQ(folded.findings("unreached-cell"), plain.findings("unreached-cell"));
    }
    folded_designs += folded.findings("folded").size();
    deadlocks += faults_of(folded).count("deadlock");
  }
  EXPECT_GE(folded_designs, least_expected(60));
  EXPECT_GE(deadlocks, least_expected(10));
}

}  // namespace
}  // namespace hanrei::testing
