#include <map>
#include <set>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "harness/random_promela.hpp"

namespace hanrei::testing {
namespace {

std::set<std::string> faults_of(const Answer& answer) {
  std::set<std::string> faults{answer["/checks/0/kind"] + answer["/checks/0/line"]};
  const Strings lines = answer.each("/checks/0/more", "line");
  const Strings kinds = answer.each("/checks/0/more", "kind");
  for (std::size_t i = 0; i < lines.size(); ++i) faults.insert(kinds[i] + lines[i]);
  return faults;
}

TEST(RandomPromela, GivesTheSameVerdictsReducedAndPlain) {
  std::map<std::string, unsigned> verdicts;
  unsigned halved = 0;
  for (unsigned seed = 0; seed < seeds_to_try(120); ++seed) {
    const std::string model = random_promela(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + model);
    Arguments options{"--keep-going"};
    if (seed % 3 == 0) options.emplace_back("--fair");
    const Answer reduced = check_promela(model, options);
    options.emplace_back("--no-reduction");
    const Answer plain = check_promela(model, options);
    ASSERT_NE(plain["/verdict"], "error") << plain.summary();
    ASSERT_EQ(reduced.each("/checks", "verdict"), plain.each("/checks", "verdict"));
    ASSERT_EQ(faults_of(reduced), faults_of(plain));
    ASSERT_EQ(reduced.findings("unreached-statement"), plain.findings("unreached-statement"));
    ASSERT_EQ(reduced.findings("vacuous"), plain.findings("vacuous"));
    for (const std::string& verdict : plain.each("/checks", "verdict")) ++verdicts[verdict];
    halved += 2 * std::stol(reduced["/states"]) < std::stol(plain["/states"]) ? 1 : 0;
  }
  EXPECT_GE(verdicts["holds"], least_expected(80));
  EXPECT_GE(verdicts["violated"], least_expected(80));
  EXPECT_GE(halved, least_expected(50));
}

TEST(RandomPromela, GivesOneAnswerInterpretedAndCompiledOnOneThreadAndTwo) {
  // Downwards, so that the sanitized build's share stops short of 5002, which takes far longer than all the others.
  for (unsigned tried = 0; tried < seeds_to_try(20); ++tried) {
    const unsigned seed = 5019 - tried;
    const std::string model = random_promela(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + model);
    const Scratch folder;
    Arguments arguments{"check", folder.write("model.pml", model), "--keep-going"};
    if (seed % 2 == 0) arguments.emplace_back("--no-reduction");
    const auto answer = [&](const char* threads, const char* compile) {
      Arguments all = arguments;
      all.insert(all.end(), {"--threads", threads, "--compile", compile});
      return ask(all);
    };
    const Answer alone = answer("1", "never");
    for (const Answer& other : {answer("2", "never"), answer("2", "always")}) {
      for (const char* part : {"/states", "/transitions", "/checks", "/diagnostics"})
        ASSERT_EQ(other[part], alone[part]) << part;
    }
  }
}

}  // namespace
}  // namespace hanrei::testing
