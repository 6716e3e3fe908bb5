#include "support/subprocess.hpp"

#include "harness/command.hpp"
#include "support/diagnostic.hpp"

namespace hanrei::testing {
namespace {

constexpr Seconds ample_time{60};

TEST(Subprocess, AnswersLineByLine) {
  const Budget budget;
  Subprocess echo(Strings{"cat"}, budget);
  echo.send("one\ntw");
  EXPECT_EQ(echo.read_line(ample_time), "one");
  EXPECT_EQ(echo.read_line(Seconds(0.01)), std::nullopt);
  EXPECT_FALSE(echo.has_ended());
  echo.send("o\n");
  EXPECT_EQ(echo.read_line(ample_time), "two");
}

TEST(Subprocess, TakesMoreInputThanAPipeHolds) {
  const Budget budget;
  const std::string text = repeated("0123456789\n", 300'000);
  Subprocess echo(Strings{"cat"}, budget);
  echo.send(text);
  EXPECT_EQ(echo.finish().value_or(Subprocess::Outcome{}).output, text);
}

TEST(Subprocess, GivesTheStatusAndErrorsOfOneThatReadsNothing) {
  const Budget budget;
  Subprocess program(Strings{"sh", "-c", "echo \"$0\" >&2; exit 3", "$(text)"}, budget);
  program.send(repeated("x", 1'000'000));
  const auto [status, output] = program.finish().value_or(Subprocess::Outcome{});
  EXPECT_EQ(status, 3);
  EXPECT_EQ(output, "$(text)\n");
}

TEST(Subprocess, IsGivenUpWhenPatienceOrTheBudgetEnds) {
  const Strings hang{"sleep", "1000"};
  EXPECT_FALSE(Subprocess(hang, Budget()).finish(Seconds(0.02)));
  EXPECT_THROW(Subprocess(hang, Budget({.time = Seconds(0.02)})).finish(), LimitReached);
}

TEST(Subprocess, NamesAProgramThatIsMissing) {
  EXPECT_TRUE(find_program("sh"));
  EXPECT_FALSE(find_program("no-such-program"));
  EXPECT_THROW(Subprocess(Strings{"no-such-program"}, Budget()), InputError);
}

TEST(WriteFolder, WritesNothingOverAnInputOrOutsideItself) {
  const Scratch root;
  const std::vector<std::filesystem::path> inputs{root.write("out/b.txt", "input")};
  EXPECT_THROW(write_folder(root.path("out"), {{{"a.txt", "new"}, {"b.txt", "new"}}}, inputs), InputError);
  EXPECT_THROW(write_folder(root.path("out"), {{{"a.txt", "new"}, {"../c.txt", "new"}}}), InputError);
  EXPECT_FALSE(std::filesystem::exists(root.path("out/a.txt")));
  write_folder(root.path("out"), {{{"a.txt", "new"}, {"deep/d.txt", "new"}}}, inputs);
  EXPECT_EQ(root.read("out/b.txt") + root.read("out/deep/d.txt"), "inputnew");
}

}  // namespace
}  // namespace hanrei::testing
