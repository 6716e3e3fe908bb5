#include "harness/command.hpp"
#include "support/budget.hpp"

namespace hanrei::testing {
namespace {

class EndlessSearch : public ::testing::Test {
 protected:
  // `wide` has states of several words.
  Answer answer(const std::string& before, const std::string& options, bool wide = false) {
    folder_.write(
        "d.md",
        table("Variables", {"name | type", "x | 0..999[5]", wide ? "pad | 0..999[30]" : "pad | 0..1[2]"}) +
            table("M", {"event \\ state | S", "turn(i: 0..4) | [x[i] != 500 or x[0] != 7] x[i] = (x[i] + 1) % 1000",
                        "read(j: 0..1) | [pad[j] == 1] /"}));
    return Answer(shell(folder_, before + " '" HANREI_PROGRAM "' check d.md --json " + options));
  }

 private:
  Scratch folder_;
};

TEST_F(EndlessSearch, EndsOnCtrlCWithTheFiguresSoFar) {
  const Answer result = answer("timeout --foreground --preserve-status -s INT 1", "");
  EXPECT_EQ(result["/limit"], "interrupted");
  EXPECT_GT(std::stol(result["/states"]), 0);
}

TEST_F(EndlessSearch, EndsAtTheTimeLimit) {
  EXPECT_THAT(answer("", "--time-limit 0.3")["/checks/0/reason"], HasSubstr("--time-limit"));
}

TEST_F(EndlessSearch, StaysWithinTheMemoryLimitAndUsesIt) {
  for (const bool wide : {false, true}) {
    const Answer result = answer("", "--memory 150M --threads 2", wide);
    EXPECT_THAT(result["/limit"], HasSubstr("memory"));
    EXPECT_LE(std::stoul(result["/memory"]), 150 * mebibyte);
    EXPECT_GE(std::stoul(result["/memory"]), 110 * mebibyte);
  }
}

TEST_F(EndlessSearch, IsNotKilledByALimitFromOutside) {
  for (const char* limit : {"ulimit -v 400000;", "ulimit -d 150000;"})
    EXPECT_THAT(answer(limit, "--threads 2")["/limit"], HasSubstr("memory"));
}

}  // namespace
}  // namespace hanrei::testing
