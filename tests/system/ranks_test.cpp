#include <fmt/format.h>

#include <cmath>
#include <random>

#include "harness/command.hpp"
#include "system/large_models.hpp"

namespace hanrei::testing {
namespace {

// Ranks talk over shared memory, or over TCP on the loopback interface only.
Answer on_ranks(const Scratch& folder, unsigned ranks, bool over_tcp, const std::string& arguments) {
  const std::string network = over_tcp ? "self,tcp --mca btl_tcp_if_include lo" : "self,vader";
  const std::string launcher = fmt::format(
      "mpirun $([ $(id -u) = 0 ] && echo --allow-run-as-root) --oversubscribe -n {} --mca pml ob1 --mca btl {} "
      "--mca oob_tcp_if_include lo --mca odls_base_sigkill_timeout 0",
      ranks, network);
  return Answer(shell(folder, fmt::format("{} '{}' check {} --json 2>/dev/null", launcher, HANREI_PROGRAM, arguments)));
}

void expect_same_answer(const Answer& other, const Answer& alone) {
  EXPECT_EQ(other.each("/checks", "verdict"), alone.each("/checks", "verdict")) << other.summary();
  for (const char* figure : {"/states", "/transitions", "/depth"}) EXPECT_EQ(other[figure], alone[figure]) << figure;
  EXPECT_THAT(other.findings("not-portable"), IsEmpty());
}

class EachNotation : public ::testing::TestWithParam<LargeModel> {
 protected:
  EachNotation() { folder.write(std::string(GetParam().file), GetParam().text); }

  const Scratch folder;
  const std::string arguments = fmt::format("{} {}", GetParam().file, GetParam().options);
};

TEST_P(EachNotation, HasTheVerdictsAndStatesOfOneProcessOnRanks) {
  const Answer alone = on_ranks(folder, 1, false, arguments);
  ASSERT_EQ(alone["/verdict"], GetParam().verdict) << alone.summary();
  for (const unsigned ranks : {2, 4}) {
    for (const bool over_tcp : {false, true}) {
      const Answer shared = on_ranks(folder, ranks, over_tcp, arguments);
      expect_same_answer(shared, alone);
      EXPECT_THAT(shared.findings("ranks"), ElementsAre(HasSubstr(fmt::format("{} ranks sent", ranks))));
    }
  }
}

TEST_P(EachNotation, IsResumedFromACheckpoint) {
  const auto sitting = [&](const std::string& options) {
    return Answer(shell(folder, fmt::format("'{}' check {} --json {}", HANREI_PROGRAM, arguments, options)));
  };
  const Answer alone = sitting("");
  expect_same_answer(sitting("--checkpoint saved --threads 2"), alone);
  const Answer resumed = sitting("--checkpoint saved --threads 1");
  expect_same_answer(resumed, alone);
  EXPECT_THAT(resumed.findings("resumed"), ::testing::SizeIs(1));
}

INSTANTIATE_TEST_SUITE_P(LargeSearch, EachNotation, ::testing::ValuesIn(large_models),
                         [](const auto& one) { return std::string(one.param.name); });

TEST(ARareStepOfJava, RulesOutHoldsOnEveryRankAndInEverySitting) {
  const Scratch folder;
  std::string program(large_program);
  program.insert(program.find("found = "), "new Random().nextInt(); ");
  folder.write("Main.java", program);
  for (int sitting = 0; sitting < 2; ++sitting) {
    const Answer answer = on_ranks(folder, 2, false, "Main.java --checkpoint saved");
    EXPECT_EQ(answer["/verdict"], "inconclusive");
    EXPECT_THAT(answer.findings("sampled"), ::testing::SizeIs(1));
    EXPECT_THAT(answer.findings("resumed"), ::testing::SizeIs(sitting));
  }
  // It was met by the shared search, not before it.
  EXPECT_EQ(shell(folder, "ls saved/rank-0/*-lessons").status, 0);
}

TEST(ARareStepOfVdm, AddsItsValueToThoseOfTheFirstRank) {
  const Scratch folder;
  folder.write("m.vdmpp", large_specification);
  const Answer answer = on_ranks(folder, 3, false, "m.vdmpp -e 'Main`run()' --checkpoint saved");
  EXPECT_THAT(answer["/results"] + answer["/exhibits"], HasSubstr("<odd>"));
  EXPECT_EQ(shell(folder, "ls saved/rank-0/*-lessons").status, 0);
}

TEST(RanksThatCannotFindEachOther, FailInsteadOfSearchingAlone) {
  const Scratch folder;
  folder.write("m.md", large_design);
  const auto started_with = [&](const char* variables) {
    return shell(folder, fmt::format("{} '{}' check m.md", variables, HANREI_PROGRAM));
  };
  for (const char* variables : {"SLURM_STEP_NUM_TASKS=2 SLURM_PROCID=1", "PMI_SIZE=2 PMI_RANK=0"}) {
    const Output output = started_with(variables);
    EXPECT_EQ(output.status, 2);
    EXPECT_THAT(output.out, HasSubstr("srun --mpi=pmix"));
  }
  EXPECT_EQ(started_with("SLURM_NTASKS=2 SLURM_PROCID=0").status, 0);  // the batch script itself
}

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

TEST(ACheckpoint, IsRefusedIfAFileThatVdmReadsHasChanged) {
  const Scratch folder;
  folder.write("walk.vdmpp", R"(class Walk
    instance variables a : nat := 0; b : nat := 0;
    operations public Go : () ==> ()
      Go() == while a < 60 do (
        let k in set {0, 1} in if k = 0 then a := a + 1 else b := (b + 1) mod 60;
        if a = 50 and b = 50 then let mk_(-, lines) = new CSV().flinecount("data.csv") in if lines = 2 then error)
    end Walk)");
  const std::string command =
      fmt::format("'{}' check walk.vdmpp -e 'new Walk().Go()' --json --checkpoint saved", HANREI_PROGRAM);
  folder.write("data.csv", "1\n");
  EXPECT_EQ(Answer(shell(folder, command))["/verdict"], "holds");
  folder.write("data.csv", "1\n2\n");
  EXPECT_THAT(Answer(shell(folder, command)).summary(), HasSubstr("has changed since the checkpoint"));
}

TEST(ACheckpoint, RepeatsThatAStepIsNotSupported) {
  const Scratch folder;
  folder.write("F.java", R"(public class F { static int a, b;
    public static void main(String[] x) throws Exception {
      for (var random = new java.util.Random(); ; ) {
        if (random.nextBoolean()) a = (a + 1) % 300; else b = (b + 1) % 300;
        if (a == 3 && b == 3) java.nio.file.Files.readString(java.nio.file.Path.of("x"));
      } } })");
  const std::string command = fmt::format("'{}' check F.java --json --checkpoint saved", HANREI_PROGRAM);
  for (int sitting = 0; sitting < 2; ++sitting) EXPECT_EQ(Answer(shell(folder, command))["/verdict"], "inconclusive");
}

TEST(AHunt, FindsADeepFaultAmongTrillionsOfStates) {
  const Answer answer = check(counters_up_to(199, "never c[0] == 173 and c[3] > 141 and c[5] == 97 and c[1] > c[2]"),
                              {"--hunt", "--property", "p"});
  EXPECT_EQ(answer.summary(), "violated invariant");
}

// Random steps change the other four counters, and reset these two, far too often to get there.
TEST(AHunt, FindsANarrowNeedle) {
  const Answer answer =
      check(counters_up_to(299, "never c[1] == 273 and c[4] == 141"), {"--hunt", "--property", "p", "--no-reduction"});
  EXPECT_EQ(answer.summary(), "violated invariant");
}

TEST(AHunt, EstimatesHowLittleItHasSeen) {
  const Answer answer = check(counters_up_to(199, "always c[0] >= 0"),
                              {"--hunt", "--property", "p", "--no-reduction", "--time-limit", "3"});
  std::string reason = answer["/checks/0/reason"];
  std::erase(reason, ',');
  const std::string_view before = "no fault: 1 in ";
  ASSERT_THAT(reason, HasSubstr(before));
  const double states = std::stod(answer["/states"]) * std::stod(reason.substr(reason.find(before) + before.size()));
  EXPECT_NEAR(std::log10(states), 6 * std::log10(200), 1) << reason;
}

}  // namespace
}  // namespace hanrei::testing
