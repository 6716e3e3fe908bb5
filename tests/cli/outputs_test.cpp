#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

class Outputs : public ::testing::Test {
 protected:
  Scratch folder;
  std::string design = folder.write("d.md", table("M", {" | A | B", "</failure> | -> B | /"}) +
                                                table("Properties", {"name | property", "a & b | reachable M == B"}));
};

TEST_F(Outputs, GiveABuildServerEachCheckAndBadInputToo) {
  const std::string file = folder.path("junit.xml");
  ask({"check", design, "--junit", file});
  EXPECT_THAT(
      folder.read("junit.xml"),
      ::testing::AllOf(HasSubstr(R"(tests="2" failures="1" errors="0")"), HasSubstr(R"(<failure type="deadlock")"),
                       HasSubstr(R"(name="a &amp; b")"), HasSubstr("&lt;/failure&gt;")));
  ask({"check", design, "--junit", file, "--through", "1 > 2"});
  EXPECT_THAT(folder.read("junit.xml"), HasSubstr(R"(failures="0" errors="2")"));
  ask({"check", folder.write("bad.md", table("M", {" | A", "e | -> Z9"})), "--junit", file});
  EXPECT_THAT(folder.read("junit.xml"), HasSubstr(R"(<error type="error" message="'Z9')"));
}

TEST_F(Outputs, NeverOverwriteAnInputOrEachOther) {
  const std::string part = folder.write("part.h", "byte x\n");
  const std::string model = folder.write("m.pml", "#include \"part.h\"\ninit { assert(x) }");
  const std::string trace = folder.path("t.json");
  ask({"check", model, "--trace", trace});
  for (const Arguments& arguments : {Arguments{"check", design, "--report", design},
                                     {"check", model, "--junit", part},
                                     {"check", design, "--trace", folder.path("./d.md")},
                                     {"tests", design, "-o", design},
                                     {"replay", trace, model, "--trace", trace}}) {
    EXPECT_THAT(ask(arguments).summary(), HasSubstr("overwrite"));
  }
  EXPECT_EQ(folder.read("part.h"), "byte x\n");
  EXPECT_THAT(ask({"check", design, "--trace", trace, "--junit", trace}).summary(), HasSubstr("two outputs"));
  EXPECT_THAT(ask({"check", design, "--junit", folder.path("none/j.xml")}).summary(), HasSubstr("folder is missing"));
  EXPECT_THAT(ask({"check", "--report", folder.path("other.md"), design}).summary(), HasSubstr("name of a design"));
  folder.write("csv/M.csv", ",A,B\ne,-> B,-> A\n");
  EXPECT_THAT(ask({"tests", folder.path("csv"), "-o", folder.path("csv/t.csv")}).summary(),
              HasSubstr("part of the design"));
  EXPECT_THAT(ask({"new", design}).summary(), HasSubstr("already there"));
}

TEST_F(Outputs, PlaceAFaultAsEditorsParseItAndQuoteTheProposal) {
  const std::string out = run({"check", design}).out;
  EXPECT_THAT(out, HasSubstr("\n" + design + ":5:16: error: safety: deadlock\n"));
  EXPECT_THAT(out, HasSubstr("--avoid 'M == B'\n"));
}

TEST_F(Outputs, StartFromADesignThatHoldsWithoutWarnings) {
  for (const std::string name : {"en.xlsx", "ja.xlsx", "en.md", "ja.md"}) {
    EXPECT_THAT(run({"new", folder.path(name), "--language", name.substr(0, 2)}).out, HasSubstr("hanrei check"));
    const Answer answer = ask({"check", folder.path(name), "--no-reduction"});
    EXPECT_EQ(answer["/verdict"], "holds") << name;
    EXPECT_EQ(answer.each("/checks", "verdict").size(), 4) << name;
    EXPECT_THAT(answer.each("/diagnostics", "severity"), ::testing::Each("note")) << name;
  }
}

TEST(Completion, KnowsCommandsOptionsAndTheirValues) {
  const auto after = [](Arguments words) {
    words.insert(words.begin(), {"completion", "bash", "--"});
    return run(words).out;
  };
  EXPECT_EQ(after({"re"}), "replay\n");
  EXPECT_EQ(after({"check", "d.md", "--thr"}), "--through\n--threads\n");
  EXPECT_EQ(after({"tests", "--to", ""}), "xlsx\ncsv\nmd\njson\n");
  EXPECT_EQ(after({"check", "--json", ""}), "");
  EXPECT_EQ(after({"export", "--to=d"}), "--to=dot\n");
  EXPECT_EQ(after({"export", "--to", "=", "d"}), "dot\n");
}

TEST(Completion, OffersFilesInFishOnlyWhereThereIsNoChoice) {
  const Scratch folder;
  folder.write("plan.md", "");
  folder.write("hanrei.fish", run({"completion", "fish"}).out);
  std::filesystem::create_symlink(HANREI_PROGRAM, folder.path("hanrei"));
  const auto offered = [&](const std::string& line) {
    return shell(folder,
                 "PATH=$PWD:$PATH fish --no-config -c 'source hanrei.fish; complete -C \"hanrei " + line + "\"'")
        .out;
  };
  EXPECT_EQ(offered("export --to p"), "promela\n");
  EXPECT_EQ(offered("export --to=p"), "--to=promela\n");
  EXPECT_EQ(offered("export --to dot p"), "plan.md\n");
}

}  // namespace
}  // namespace hanrei::testing
