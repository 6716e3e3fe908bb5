#include <set>

#include "harness/command.hpp"
#include "harness/random_model.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

class Replay : public ::testing::Test {
 protected:
  // The counterexamples of the model, on a copy in which some text is replaced.
  Answer after_changing(const std::string& name, const std::string& model, const std::string& from,
                        const std::string& to, Arguments options = {}) {
    options.insert(options.begin(), {"check", folder.write(name, model), "--trace", trace});
    EXPECT_EQ(ask(options)["/verdict"], "violated");
    return ask({"replay", trace, folder.write(name, replace_all(model, from, to))});
  }

  Scratch folder;
  std::string trace = folder.path("trace.json");
  std::string lamp =
      table("Switch", {" | Idle", "press | send Lamp.on"}) + table("Lamp", {" | Off | On", "on | -> On | ×"});
};

TEST_F(Replay, SaysThatTheFaultIsStillThereOrGone) {
  EXPECT_EQ(after_changing("d.md", lamp, "## Switch", "Some words.\n\n## Switch")["/checks/0/reason"],
            "the fault is still there");
  const Answer mended = after_changing("d.md", lamp, "×", "/");
  EXPECT_EQ(mended["/verdict"], "holds");
  EXPECT_THAT(mended["/checks/0/reason"], HasSubstr("the fault is gone"));
  EXPECT_EQ(after_changing("d.md", lamp, "×", " ").summary(), "violated unhandled-event");
}

TEST_F(Replay, SaysWhereTheRunDeparts) {
  const Answer answer = after_changing("d.md", lamp, "send Lamp.on", "[Lamp == Off] send Lamp.on");
  EXPECT_EQ(answer["/verdict"], "inconclusive");
  EXPECT_EQ(answer["/checks/0/departs"], "3");
  EXPECT_THAT(answer["/checks/0/reason"], HasSubstr("Switch cannot take 'press'"));
  const Answer inside =
      after_changing("m.pml", "byte x\ninit { atomic { x = 1; x++; x++ }; assert(x < 3) }", "x++; x++", "x++; x--");
  EXPECT_THAT(inside["/checks/0/reason"], HasSubstr("at step 3: init[0] cannot take 'x++', only 'x--'"));
}

TEST_F(Replay, JudgesLoopsDeadlocksAndTraps) {
  const std::string loop =
      "#define N 2\nbyte x\nactive proctype p() { do :: x = (x + 1) % 2 od }\nltl f { []<> (x == N) }";
  EXPECT_EQ(after_changing("m.pml", loop, "N 2", "N 3").summary(), "violated ltl");
  EXPECT_EQ(after_changing("m.pml", loop, "N 2", "N 1")["/verdict"], "holds");
  const std::string tallying = "int tally; bit x\nactive proctype p() { do :: tally++ od }\nltl f { <> x }";
  EXPECT_EQ(after_changing("m.pml", tallying, "bit", "byte").summary(), "violated ltl");
  EXPECT_EQ(after_changing("m.pml", tallying, "<> x", "<> (tally > 9)")["/verdict"], "inconclusive");
  const std::string counting = table("M", {" | A", "e | n = (n + 1) % 2"}) +
                               table("Variables", {"name | type", "n | 0..3"}) +
                               table("Properties", {"name | property", "p | eventually n == 3"});
  EXPECT_THAT(after_changing("d.md", counting, "% 2", "% 3")["/checks/0/reason"], HasSubstr("no longer lead back"));
  const std::string stuck = table("M", {" | A | B", "e | -> B | ×"}) +
                            table("Properties", {"name | property", "p | always reachable M == A"});
  EXPECT_THAT(after_changing("d.md", stuck, "e ", "e  ").each("/checks", "kind"),
              ElementsAre("deadlock", "reachability"));
  EXPECT_THAT(after_changing("d.md", stuck, "×", "-> A").each("/checks", "verdict"), ElementsAre("holds", "holds"));
}

TEST_F(Replay, JudgesAnEndlessAtomicSequence) {
  const std::string model = "bit x\ninit { x = 1; atomic { do :: x = !x od } }";
  EXPECT_EQ(after_changing("m.pml", model, "bit", "bool").summary(), "violated livelock");
  EXPECT_NE(after_changing("m.pml", model, " od", " :: break od")["/verdict"], "violated");
}

TEST_F(Replay, IsNotSatisfiedWithAFaultThatHasOnlyMoved) {
  EXPECT_EQ(after_changing("m.pml", "byte x\ninit { x = 1; x == 2 }", "x = 1;", "x = 1; skip;").summary(),
            "violated deadlock");
  EXPECT_EQ(after_changing("m.pml", "byte x = 1\ninit { assert(x == 1); assert(x == 2) }", "x = 1", "x = 2").summary(),
            "violated assertion");
  const std::string detour = table("M", {" | A | B | C", "e | -> B | -> C | -> A"}) +
                             table("Properties", {"name | property", "p | always reachable M == A"});
  EXPECT_EQ(after_changing("d.md", detour, "p ", "p  ", {"--avoid", "M == C"}).summary(), "violated reachability");
}

TEST_F(Replay, UsesTheSavedDefinitionsUnlessOthersAreGiven) {
  EXPECT_EQ(after_changing("m.pml", "byte x = N\ninit { assert(x < 2) }", "x", "x", {"-D", "N=2"}).summary(),
            "violated assertion");
  EXPECT_EQ(ask({"replay", trace, folder.path("m.pml"), "-D", "N=1"})["/verdict"], "holds");
}

TEST_F(Replay, DoesNotCallAFaultGoneBecauseItsRunIsUnfair) {
  const std::string model =
      "bit x, y\nactive proctype p() { do :: y = 1 - y od }\nactive proctype q() { x = 1 }\nltl set { <> x }";
  EXPECT_EQ(after_changing("m.pml", model, "x", "x").summary(), "violated ltl");
  const Answer answer = ask({"replay", trace, folder.path("m.pml"), "--fair"});
  EXPECT_EQ(answer["/verdict"], "inconclusive");
  EXPECT_THAT(answer["/checks/0/reason"], HasSubstr("is not fair"));
}

TEST_F(Replay, LooksAgainForAFaultThatHasNoRun) {
  const std::string design = table("Lamp", {" | Off | On", "press | / | -> Off"}) +
                             table("Properties", {"name | property", "lit | reachable Lamp == On"});
  EXPECT_EQ(after_changing("d.md", design, "press", "push")["/checks/1/reason"], "the fault is still there");
  EXPECT_EQ(after_changing("d.md", design, "| / |", "| -> On |", {"--property", "lit"})["/checks/0/reason"],
            "the fault is gone");
  EXPECT_THAT(after_changing("d.md", design, "lit", "bright", {"--property", "lit"})["/checks/0/reason"],
              HasSubstr("no check called 'lit'"));
}

TEST_F(Replay, RunsAProgramPastTheLineThatFailed) {
  const std::string program =
      "public class Main {\n  static int n;\n  public static void main(String[] a) {\n    n = 2;\n    assert n < 2;\n  "
      "}\n}";
  EXPECT_THAT(after_changing("Main.java", program, "n < 2", "n <= 2")["/checks/0/reason"],
              HasSubstr("the fault is gone"));
  EXPECT_EQ(after_changing("Main.java", program, "n < 2", "2 > n")["/checks/0/reason"], "the fault is still there");
}

TEST_F(Replay, FollowsProcessesThatTheModelHadNoRoomFor) {
  const std::string model =
      "byte n\nproctype p() { end: false }\ninit { do :: n < 40 -> n++ :: n = 0 :: n == 40 -> break od; run p(); run "
      "p(); n = 0;"
      "do :: n < 5 -> run p(); n++ :: else -> assert(false) od }";
  EXPECT_EQ(after_changing("m.pml", model, "byte", "short").summary(), "violated assertion");
}

TEST_F(Replay, OpensFormatVersion1) {
  folder.write("trace.json", R"({"format":"hanrei-trace","version":1,"definitions":[],"fair":false,"runs":[
{"name":"safety","kind":"impossible-event","message":"...","initial":{"Lamp":"Off"},"last":{"Lamp":"On"},"trace":[
{"machine":"Switch","event":"press","changes":[{"name":"Lamp.queue","from":"[]","to":"[on]"}]},
{"machine":"Switch","event":"press","changes":[{"name":"Lamp.queue","from":"[on]","to":"[on, on]"}]},
{"machine":"Lamp","event":"on","changes":[{"name":"Lamp","from":"Off","to":"On"},{"name":"Lamp.queue","from":"[on, on]","to":"[on]"}]},
{"machine":"Lamp","event":"on","cell":"Lamp!C2","changes":[],"fails":true}]}]})");
  EXPECT_THAT(ask({"replay", trace, folder.write("d.md", lamp)}).trace(),
              ElementsAre("Switch.press", "Switch.press", "Lamp.on", "Lamp.on"));
}

TEST_F(Replay, RefusesWhatIsNoTrace) {
  const std::string head = R"({"format":"hanrei-trace","version":)";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {"", "not valid JSON"},
           {"{\n\n,", "line 3"},
           {repeated("[", 200'000) + repeated("]", 200'000), "not a trace"},
           {head + "2}", "format version 2"},
           {head + "1}", "no run"},
           {head + R"(1,"runs":[{"name":"a","trace":[{"machine":3}]}]})", "damaged"},
           {head + R"(1,"runs":[{"name":"a","trace":[],"loop":-1}]})", "damaged"},
           {head + R"(1,"runs":[{"name":"a","trace":[],"loop":1}]})", "loop"}}) {
    EXPECT_THAT(ask({"replay", folder.write("t.json", text), folder.write("d.md", lamp)}).summary(),
                ::testing::AllOf(HasSubstr("error"), HasSubstr(message)));
  }
}

TEST(RandomReplay, FindsEveryCounterexampleAgain) {
  std::set<std::string> kinds;
  for (unsigned seed = 0; seed < seeds_to_try(120); ++seed) {
    const RandomModel model(seed);
    SCOPED_TRACE(model.title);
    const std::string trace = model.folder.path("trace.json");
    Arguments arguments{"check", model.file, "--keep-going", "--trace", trace};
    if (seed % 4 == 0) arguments.emplace_back("--fair");
    ask(arguments);
    if (contains(model.folder.read("trace.json"), R"("runs":[])")) continue;
    const Answer again = ask({"replay", trace, model.file});
    ASSERT_THAT(again.each("/checks", "reason"),
                ::testing::AllOf(Not(IsEmpty()), ::testing::Each("the fault is still there")))
        << again.summary();
    for (const std::string& kind : again.each("/checks", "kind")) kinds.insert(kind);
  }
  EXPECT_THAT(kinds, ::testing::IsSupersetOf({"assertion", "deadlock", "invariant", "ltl", "runtime-error"}));
}

}  // namespace
}  // namespace hanrei::testing
