#include "harness/random_design.hpp"
#include "harness/random_promela.hpp"
#include "system/spin.hpp"

namespace hanrei::testing {
namespace {

TEST(RandomPromelaInSpin, HasOurVerdictAndNumberOfStates) {
  unsigned holding = 0;
  for (unsigned seed = 10'000; seed < 10'000 + seeds_to_try(50); ++seed) {
    const std::string model = random_promela(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + model);
    const Scratch folder;
    const std::string file = folder.write("model.pml", model);
    const SpinAnswer theirs = run_verifier(
        folder, "spin -o1 -o2 -o3 -a model.pml && gcc -w -DSAFETY -DNOCLAIM -DNOREDUCE -o pan pan.c && ./pan -c0 ");
    const Answer plain = ask({"check", file, "--property", "safety", "--no-reduction", "--keep-going"});
    EXPECT_EQ(plain["/states"], std::to_string(theirs.states));
    EXPECT_EQ(plain["/verdict"], theirs.holds ? "holds" : "violated");
    EXPECT_EQ(ask({"check", file, "--property", "safety"})["/verdict"], plain["/verdict"]);
    holding += theirs.holds ? 1 : 0;
  }
  EXPECT_GE(holding, 3);
}

TEST(RandomPromelaInSpin, HasOurVerdictsOnFormulas) {
  unsigned holding = 0;
  unsigned violated = 0;
  for (unsigned seed = 20'000; seed < 20'000 + seeds_to_try(40); ++seed) {
    const std::string model = random_promela(seed);
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + model);
    const Scratch folder;
    const std::string file = folder.write("model.pml", model);
    const Output built =
        shell(folder, "spin -DQUIET -o1 -o2 -o3 -a model.pml && gcc -w -DNOREDUCE -DNFAIR=3 -o pan pan.c");
    ASSERT_EQ(built.status, 0) << built.out;
    const Strings plain = ask({"check", file, "-DQUIET", "--no-reduction", "--keep-going"}).each("/checks", "verdict");
    const Strings fair = ask({"check", file, "-DQUIET", "--fair", "--keep-going"}).each("/checks", "verdict");
    for (std::size_t i = 0; i < 4; ++i) {
      const std::string name = "p" + std::to_string(i);
      const bool holds = run_verifier(folder, "./pan -a -N " + name).holds;
      EXPECT_EQ(plain.at(i + 1), holds ? "holds" : "violated") << name;
      EXPECT_EQ(ask({"check", file, "-DQUIET", "--property", name})["/verdict"], plain.at(i + 1)) << name;
      // With fairness, SPIN can miss a violation on a run that ends, so only what it finds is compared.
      if (!holds && run_verifier(folder, "./pan -a -f -N " + name).found_error) {
        EXPECT_EQ(fair.at(i + 1), "violated") << name << " with fairness";
      }
      ++(holds ? holding : violated);
    }
  }
  EXPECT_GE(holding, 20);
  EXPECT_GE(violated, 20);
}

}  // namespace
}  // namespace hanrei::testing
