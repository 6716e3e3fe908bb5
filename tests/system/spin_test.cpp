#include "system/spin.hpp"
#include "harness/random_design.hpp"

namespace hanrei::testing {
namespace {

SpinAnswer spin(const Scratch& folder, const std::string& flags = "") {
  return run_verifier(folder,
                      "spin " + flags + " -o2 -a model.pml && gcc -w -DSAFETY -DNOREDUCE -o pan pan.c && ./pan");
}

class RandomDesignsInSpin : public ::testing::TestWithParam<Environments> {};

TEST_P(RandomDesignsInSpin, GiveOurVerdictsAndCounts) {
  unsigned counted = 0;
  unsigned violated = 0;
  for (unsigned seed = 1000; seed < 1000 + seeds_to_try(40); ++seed) {
    const std::string design = random_design(seed, GetParam());
    SCOPED_TRACE("seed " + std::to_string(seed) + "\n" + design);
    const Scratch folder;
    const std::string file = folder.write("design.md", design);
    // An environment that stays a process hides deadlocks from SPIN, so those designs are compared plain.
    Arguments options{file, "--property", "safety"};
    const auto export_it = [&] {
      Arguments arguments{"export", "--to", "promela", "-o", folder.path("model.pml")};
      arguments.insert(arguments.end(), options.begin(), options.end());
      return ask(arguments);
    };
    const bool has_processes = !export_it().findings("export").empty();
    const bool is_plain = has_processes || GetParam() == Environments::variables;
    if (is_plain) options.emplace_back("--no-reduction");
    ASSERT_EQ(export_it().summary(), "holds");
    options.insert(options.begin(), "check");
    const Answer ours = ask(options);
    if (has_processes && ours.summary() == "violated deadlock") continue;
    const SpinAnswer theirs = spin(folder);
    ASSERT_EQ(theirs.holds, ours["/verdict"] == "holds") << ours.summary();
    ++(theirs.holds ? counted : violated);
    const bool has_init = folder.read("model.pml").find("\ninit {") != std::string::npos;
    const long states = std::stol(ours["/states"]) + (has_init ? 1 : 0);
    ASSERT_TRUE(!theirs.holds || (is_plain ? states == theirs.states : states <= theirs.states))
        << states << " against " << theirs.states;
  }
  EXPECT_GE(counted, 8);
  EXPECT_GE(violated, 5);
}

INSTANTIATE_TEST_SUITE_P(, RandomDesignsInSpin, ::testing::Values(Environments::variables, Environments::tables));

TEST(PromelaExport, CarriesPropertiesAndSurvivesAnyName) {
  const Scratch folder;
  const auto export_with = [&](const std::string& property) {
    const std::string design = table("Variables", {"name | type", "alarm | 0..3", "残り | do, od"}) +
                               table("Properties", {"name | property", property}) +
                               table("init", {"event \\ state | if | a */ b | 終わり",
                                              "run /* | alarm = 1 -> a */ b | alarm = 2; 残り = od -> 終わり | -> if"});
    EXPECT_EQ(run({"export", "--to", "promela", folder.write("d.md", design), "-o", folder.path("model.pml")}).status,
              0);
  };
  export_with("low | always alarm < 3");
  EXPECT_TRUE(spin(folder).holds);
  export_with("low | never alarm == 2 and 残り == od");
  EXPECT_FALSE(spin(folder).holds);
  export_with("two | reachable alarm == 2");
  EXPECT_TRUE(spin(folder).holds);
  EXPECT_FALSE(spin(folder, "-DREACH_two").holds);
}

TEST(DotExport, IsDrawnByGraphvizWithNamesAsText) {
  const Scratch folder;
  const std::string design = table("M", {R"(event \ state | A"] x | On | On.B | On.C)",
                                         R"(go \N | -> On | -> A"] x | -> C |)", "entry | | beep | |"});
  ASSERT_EQ(run({"export", "--to", "dot", folder.write("d.md", design), "-o", folder.path("d.dot")}).status, 0);
  const Output drawing = shell(folder, "dot -Tsvg d.dot");
  EXPECT_EQ(drawing.status, 0);
  EXPECT_THAT(drawing.out, Not(HasSubstr("Warning")));
  for (const char* text : {">A&quot;] x<", R"(>go \N<)", ">entry / beep<"}) EXPECT_THAT(drawing.out, HasSubstr(text));
}

}  // namespace
}  // namespace hanrei::testing
