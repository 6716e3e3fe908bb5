#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

class CommandLine : public ::testing::Test {
 protected:
  Scratch folder;
  std::string faulty =
      folder.write("faulty.md", table("制御", {" | 待機 | Run", "開始ボタン | send Lamp.on -> Run | -> 待機"}) +
                                    table("Lamp", {" | Off | On", "on | -> On | ×"}) +
                                    table("Variables", {"name | type", "idle | bool"}));
};

TEST_F(CommandLine, ShowsEachStepWithItsCellAndOnlyWhatChanged) {
  const Output output = run({"check", faulty});
  EXPECT_EQ(output.status, 1);
  EXPECT_EQ(output.errors, "");
  EXPECT_THAT(output.out, HasSubstr(R"(
  step  machine  event       cell     changes
     1  制御     開始ボタン  制御!B2  制御: 待機 -> Run
                                      Lamp.queue: [] -> [on]
)"));
  EXPECT_THAT(output.out, HasSubstr("     5  Lamp     on          Lamp!C2  FAILS HERE\n"));
  EXPECT_THAT(output.out, Not(HasSubstr("idle:")));
  EXPECT_THAT(output.out, Not(HasSubstr("\x1b")));
}

TEST_F(CommandLine, GivesTheSameInJson) {
  const Answer answer = ask({"check", faulty});
  EXPECT_EQ(answer["/checks/0/name"], "safety");
  EXPECT_EQ(answer["/checks/0/trace/0/changes/0"], R"({"from":"待機","name":"制御","to":"Run"})");
  EXPECT_EQ(answer["/checks/0/trace/4/cell"], "Lamp!C2");
  EXPECT_EQ(answer["/checks/0/line"], "11");
  EXPECT_EQ(answer["/checks/0/column"], "16");
}

TEST_F(CommandLine, TakesOptionsAnywhere) {
  EXPECT_EQ(ask({"--threads", "1", "check", "--property", "safety", faulty, "--fair"}).summary(),
            "violated impossible-event");
}

TEST_F(CommandLine, AnswersBadUsageInJsonToo) {
  for (const auto& [arguments, message] : std::vector<std::pair<Arguments, std::string>>{
           {{}, "unknown option"},
           {{"chekc", faulty}, "did you mean 'check'?"},
           {{"check"}, "FILE is required"},
           {{"check", faulty, "--keep-gonig"}, "did you mean '--keep-going'?"},
           {{"check", faulty, "--threads", "0"}, "--threads"},
           {{"check", faulty, "--memory", "512"}, "with its unit"},
           {{"check", faulty, "--time-limit", "soon"}, "seconds"},
           {{"check", faulty, "--property", "saftey"}, "did you mean 'safety'?"},
           {{"check", faulty, "-D", "N=1"}, "not in the Constants"},
           {{"check", faulty, "--encoding", "klingon"}, "unknown encoding"},
           {{"check", folder.write("d.txt", "x")}, "--notation"},
           {{"export", faulty, "--to", "java", "-o", folder.path("x")}, "promela"},
           {{"export", faulty, "--to", "dot"}, "-o"}}) {
    EXPECT_THAT(ask(arguments).summary(), ::testing::AllOf(HasSubstr("error"), HasSubstr(message)));
  }
}

TEST_F(CommandLine, PutsErrorsOnStandardErrorAsEditorsParseThem) {
  const std::string file = folder.write("slip.md", table("M", {" | Ready", "e | -> Redy"}));
  const Output output = run({"lint", file});
  EXPECT_EQ(output.out, "");
  EXPECT_EQ(output.errors, file + ":5:7: error: M!B2: 'Redy' is not a state of M; did you mean 'Ready'?\n");
}

TEST_F(CommandLine, ReadsAFolderAsOneDesignAndNeverOverwritesIt) {
  const std::string input = folder.write("design/M.csv", ",A\ne,x = 1\n");
  folder.write("design/変数.tsv", "名前\t型\nx\t0..1\n");
  EXPECT_EQ(ask({"check", folder.path("design"), "--no-reduction"}).summary(), "holds 2");
  std::filesystem::create_symlink(input, folder.path("link"));
  for (const std::string& output : {input, folder.path("link")}) {
    EXPECT_THAT(ask({"export", "--to", "dot", folder.path("design"), "-o", output}).summary(), HasSubstr("overwrite"));
  }
  EXPECT_EQ(folder.read("design/M.csv"), ",A\ne,x = 1\n");
}

TEST_F(CommandLine, KeepsAUsersEscapeCodesOffTheTerminal) {
  EXPECT_THAT(run({"check", folder.write("d.md", table("M", {" | A | \x1b[2J", "e\x1b[2J | -> \x1b[2J |"}))}).out,
              ::testing::AllOf(HasSubstr("deadlock"), Not(HasSubstr("\x1b"))));
}

TEST_F(CommandLine, ShowsProgressOnATerminalOnly) {
  const Arguments arguments{
      "check", "--time-limit", "1",
      folder.write("d.md", table("Variables", {"name | type", "x | 0..999[5]"}) +
                               table("M", {"event \\ state | S",
                                           "turn(i: 0..4) | [x[i] != 500 or x[0] != 7] x[i] = (x[i] + 1) % 1000"}))};
  EXPECT_THAT(run(arguments, true).errors, ::testing::ContainsRegex("states, [0-9,]+/s, depth [0-9]+, [0-9.]+ .iB"));
  const Output piped = run(arguments);
  EXPECT_EQ(piped.errors, "");
  EXPECT_EQ(piped.status, 3);
}

TEST(Examples, GiveTheAnswersThatTheDocsShow) {
  for (const auto& [name, summary] :
       std::vector<std::pair<std::string, std::string>>{{"microwave.md", "violated impossible-event"},
                                                        {"microwave-fixed.md", "holds 21"},
                                                        {"print-shop.md", "holds 72"},
                                                        {"water-tank", "holds 20"},
                                                        {"ticket-gate.pml", "violated assertion"},
                                                        {"給湯器.xlsx", "violated invariant"}}) {
    EXPECT_EQ(ask({"check", HANREI_SOURCE "/examples/" + name}).summary(), summary) << name;
  }
}

}  // namespace
}  // namespace hanrei::testing
