#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

TEST(Terminal, CompletesAndRecallsLinesAtThePrompt) {
  const Scratch folder;
  folder.write("d.md", table("制御", {" | 待機", "加算する | n++"}) + table("Variables", {"name | type", "n | 0..9"}));
  // Each key waits for the prompt that it answers. The step is completed, and then recalled by the up arrow.
  folder.write("keys", R"(set timeout 60
spawn )" HANREI_PROGRAM R"( run d.md
expect_after timeout { exit 9 }
expect "0> " { send "制\t\r" }
expect "1> " { send "\033\[A\r" }
expect "2> " { send "pr\tn * 111\r" }
expect "222" { expect "2> "; send "quit\r" }
expect eof
exit [lindex [wait] 3]
)");
  const Output output = shell(folder, "LC_ALL=C.UTF-8 TERM=xterm expect keys");
  EXPECT_EQ(output.status, 0);
  EXPECT_THAT(output.out, HasSubstr("\n222"));
}

TEST(Terminal, CompletesArgumentsInBash) {
  const Scratch folder;
  folder.write("try", "eval \"$(" HANREI_PROGRAM
                      " completion bash)\"\nCOMP_WORDS=(hanrei tests --cover pa) COMP_CWORD=3\n"
                      "_hanrei " HANREI_PROGRAM "\necho \"${COMPREPLY[@]}\"\n");
  EXPECT_EQ(shell(folder, "bash try").out, "pairs\n");
}

TEST(Terminal, HasAManualPageThatGroffSetsWithoutComplaint) {
  const Scratch folder;
  EXPECT_EQ(shell(folder, HANREI_PROGRAM " manual | groff -man -ww -z").out, "");
  EXPECT_THAT(shell(folder, HANREI_PROGRAM " manual | groff -man -Tascii -P-cbou").out,
              ::testing::AllOf(HasSubstr("--avoid CONDITION"), HasSubstr("EXIT STATUS")));
}

TEST(Workbooks, HoldTextAndNoFormulas) {
  const Scratch folder;
  folder.write("M.csv", ",A,B\n=1+1,-> B,-> A\n");
  const Output output = shell(folder, HANREI_PROGRAM " tests M.csv -o t.xlsx && unzip -p t.xlsx 'xl/*.xml'");
  EXPECT_THAT(output.out, ::testing::AllOf(HasSubstr("<t>=1+1</t>"), Not(HasSubstr("<f>"))));
}

}  // namespace
}  // namespace hanrei::testing
