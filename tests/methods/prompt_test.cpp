#include "harness/command.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

class Prompt : public ::testing::Test {
 protected:
  static Output say(const std::string& file, const std::string& lines) { return run({"run", file}, false, lines); }
  static std::string last_line(const Output& output) { return std::string(split(trim(output.out), '\n').back()); }

  Scratch folder;
  std::string design = folder.write("d.md", table("制御", {" | 待機 | Run", "開始 | n[1]++ -> Run | /",
                                                           "stop | / | -> 待機", "jump(k: 1..2) | / | n[0] = k"}) +
                                                table("Variables", {"name | type", "n | 0..2[2]"}) +
                                                table("Properties", {"name | property", "low | never n[1] == 2"}));
};

TEST_F(Prompt, TakesStepsByNumberOrNameAndUndoesThem) {
  EXPECT_THAT(say(design, "1\n").out, HasSubstr("     3  制御     jump(2)  制御!C4  n[0]: 0 -> 2\n"));
  EXPECT_EQ(last_line(say(design, "制御.開始\ntake 制御.jump(2)\nn[0] * 10 + n[1]\n")), "21");
  EXPECT_EQ(last_line(say(design, "1\r\n３\r\nback\r\nprint n\r\n")), "n[0] = 0, n[1] = 1");
  EXPECT_EQ(last_line(say(design, "1\nreset\n制御\nquit\n1\n")), "待機");
}

TEST_F(Prompt, TellsOfFaultsAndSavesThemForReplay) {
  const std::string trace = folder.path("walk.json");
  EXPECT_THAT(say(design, "1\n1\n1\nsave " + trace + "\n").out, HasSubstr("error: low: invariant"));
  EXPECT_EQ(ask({"replay", trace, design}).summary(), "violated invariant");
  EXPECT_EQ(last_line(say(design, "load " + trace + "\nback 2\nn[1]\n")), "1");
  EXPECT_THAT(say(design, "save " + design + "\n").errors, HasSubstr("overwrite"));
}

TEST_F(Prompt, WalksTheSameWayFromTheSameSeed) {
  const std::string model =
      folder.write("m.pml", "int x\nactive [2] proctype p() { do :: x++ :: x = x * 2 % 1000 od }");
  const std::string walk = say(model, "random 50 7\n").out;
  EXPECT_THAT(walk, HasSubstr("    50  p["));
  EXPECT_EQ(say(model, "random 50 7\n").out, walk);
  EXPECT_NE(last_line(say(model, "random 50 8\nx\n")), last_line(say(model, "random 50 7\nx\n")));
}

TEST_F(Prompt, EvaluatesPromelaWithItsMacrosAndStartsAnyNumberOfProcesses) {
  const std::string model =
      folder.write("m.pml",
                   "#define TWICE(a) (2 * (a))\nmtype = {red, green}\nmtype m = green\nchan c = [2] of {byte}\n"
                   "proctype q() { end: false }\nactive proctype p() { byte k = 4; c!k; at: do :: run q() od }");
  EXPECT_EQ(last_line(say(model, "1\nTWICE(p:k) + len(c) + p@at\n")), "10");
  EXPECT_EQ(last_line(say(model, "1\nc\n")), "[4]");
  EXPECT_EQ(last_line(say(model, "random 100 1\n_nr_pr\n")), "100");
  EXPECT_EQ(ask({"run", model, "-e", "(m)"})["/value"], "green");
  EXPECT_THAT(ask({"run", model, "-e", "1 / len(c)"}).summary(), HasSubstr("no value"));
}

TEST_F(Prompt, StopsAScriptAtItsFirstMistake) {
  const Output output = say(design, "1\n9\nn\n");
  EXPECT_EQ(output.status, 2);
  EXPECT_EQ(output.errors, "<stdin>:2: error: the step cannot be '9'; give 1 to 3\n");
}

}  // namespace
}  // namespace hanrei::testing
