#include <fmt/format.h>

#include <random>

#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

const std::string examples = HANREI_SOURCE "/examples/";

// Ranks talk over shared memory, or over TCP on the loopback interface only.
Answer on_ranks(const Scratch& folder, unsigned ranks, bool over_tcp, const std::string& arguments) {
  const std::string network = over_tcp ? "self,tcp --mca btl_tcp_if_include lo" : "self,vader";
  const std::string launcher = fmt::format(
      "mpirun $([ $(id -u) = 0 ] && echo --allow-run-as-root) --oversubscribe -n {} --mca pml ob1 --mca btl {} "
      "--mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0",
      ranks, network);
  return Answer(shell(folder, fmt::format("{} '{}' check {} --json 2>/dev/null", launcher, HANREI_PROGRAM, arguments)));
}

class OnRanks : public ::testing::TestWithParam<const char*> {};

TEST_P(OnRanks, AModelHasTheVerdictsAndStatesOfOneProcess) {
  const Scratch folder;
  const std::string arguments = fmt::format("'{}'{} --no-reduction --keep-going", examples, GetParam());
  const Answer alone = on_ranks(folder, 1, false, arguments);
  ASSERT_THAT(alone["/verdict"], ::testing::AnyOf("holds", "violated")) << alone.summary();
  for (const unsigned ranks : {2, 4}) {
    for (const bool over_tcp : {false, true}) {
      const Answer shared = on_ranks(folder, ranks, over_tcp, arguments);
      EXPECT_EQ(shared.each("/checks", "verdict"), alone.each("/checks", "verdict")) << shared.summary();
      EXPECT_EQ(shared["/states"], alone["/states"]);
      EXPECT_EQ(shared["/depth"], alone["/depth"]);
      EXPECT_THAT(shared.findings("not-portable"), IsEmpty());
      EXPECT_THAT(shared.findings("ranks"), ElementsAre(HasSubstr(fmt::format("{} ranks sent", ranks))));
    }
  }
}

INSTANTIATE_TEST_SUITE_P(EachNotation, OnRanks,
                         ::testing::Values("print-shop.md", "ticket-gate.pml", "lift-door.csp", "car-park.eventb"));

std::string counters_up_to(int top, const std::string& property) {
  return table("Variables", {"name | type", fmt::format("c | 0..{}[6]", top)}) +
         table("Properties", {"name | property", "p | " + property}) +
         table("M", {"event \\ state | S", fmt::format("up(i: 0..5) | [c[i] < {}] c[i] += 1", top),
                     "reset(i: 0..5) | c[i] = 0"});
}

TEST(ALostRank, EndsTheRunWithoutAVerdict) {
  const Scratch folder;
  folder.write("design.md", counters_up_to(99, "always c[0] + c[1] + c[2] + c[3] + c[4] + c[5] >= 0"));
  folder.write("rank.sh", "[ $OMPI_COMM_WORLD_RANK = 1 ] && set -- timeout -s KILL 1 \"$@\"\nexec \"$@\"\n");
  const Output output = shell(
      folder,
      fmt::format("mpirun $([ $(id -u) = 0 ] && echo --allow-run-as-root) --oversubscribe -n 2 --mca btl self,vader "
                  "--mca oob_tcp_if_include lo sh rank.sh '{}' check design.md --time-limit 120",
                  HANREI_PROGRAM));
  EXPECT_NE(output.status, 0);
  EXPECT_THAT(output.out, Not(HasSubstr("holds")));
}

TEST(ACheckpoint, OutlivesBeingKilledAndIsRefusedForAChangedModel) {
  const Scratch folder;
  const std::string design = counters_up_to(13, "always c[0] + c[1] + c[2] + c[3] + c[4] + c[5] < 79");
  folder.write("design.md", design);
  const std::string command =
      fmt::format("'{}' check design.md --checkpoint saved --json --no-reduction --compile never", HANREI_PROGRAM);
  std::mt19937 random(1);
  for (int kill = 0; kill < 4; ++kill)
    shell(folder, fmt::format("timeout -s KILL 0.{} {}", 300 + (random() % 400), command));
  EXPECT_EQ(Answer(shell(folder, command)).summary(), "holds 7529536");
  EXPECT_THAT(Answer(shell(folder, command)).findings("resumed"), ElementsAre(HasSubstr("7,529,536 states")));
  folder.write("design.md", design + "\n");
  EXPECT_THAT(Answer(shell(folder, command)).summary(), HasSubstr("has changed since the checkpoint"));
}

TEST(AHunt, FindsADeepFaultAmongTrillionsOfStates) {
  const Answer answer = check(counters_up_to(199, "never c[0] == 173 and c[3] > 141 and c[5] == 97 and c[1] > c[2]"),
                              {"--hunt", "--property", "p"});
  EXPECT_EQ(answer.summary(), "violated invariant");
}

}  // namespace
}  // namespace hanrei::testing
