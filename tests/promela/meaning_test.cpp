#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

// The verdict, with the kinds of its violations. It must be the same without reduction.
std::string verdict(const std::string& model, Arguments options = {}) {
  const auto without_count = [](const Answer& answer) {
    return answer["/verdict"] == "holds" ? "holds" : answer.summary();
  };
  std::string reduced = without_count(check_promela(model, options));
  options.emplace_back("--no-reduction");
  EXPECT_EQ(without_count(check_promela(model, options)), reduced);
  return reduced;
}

std::string process(const std::string& body) { return "active proctype p() {\n" + body + "\n}\n"; }

// The condition holds after the statements, and its negation does not.
void expect_after(const std::string& declarations, const std::string& statements, const std::string& condition) {
  SCOPED_TRACE(declarations + " " + statements);
  EXPECT_EQ(verdict(declarations + "\n" + process(statements + "\nassert(" + condition + ")")), "holds");
  EXPECT_EQ(verdict(declarations + "\n" + process(statements + "\nassert(!(" + condition + "))")),
            "violated assertion");
}

TEST(Arithmetic, IsThatOfAnIntAndStoresAreCut) {
  expect_after("byte b = 250; short s = 32760; unsigned u : 2", "b = b + 10; s = s + 10; u = 7",
               "b == 4 && s == -32766 && u == 3");
  expect_after("int i = 2147483647", "i++", "i < 0 && i - 1 > 0 && -7 / 2 == -3 && (i >> 31) == -1 && ~5 == -6");
  expect_after("bit one, many[2]", "one = 2; many[0] = 2", "one == 0 && many[0] == 2");
  expect_after("byte a[4] = { 1, 'a' }", "skip", "a[0] == 1 && a[3] == 97");
  EXPECT_EQ(verdict("byte z\n" + process("z = 1 / z")), "violated runtime-error");
}

TEST(Records, AreIndexedSentAndPassedFieldByField) {
  const std::string types =
      "typedef In { byte v[2] = 3; chan c = [1] of { bit } }\ntypedef Out { In in[2]; short s }\n";
  expect_after(types + "Out o[2]", "o[1].in[0].v[1] = 9; o[1].in[1].c!1",
               "o[1].in[0].v[1] == 9 && o[0].in[1].v[1] == 3 && len(o[1].in[1].c) == 1 && len(o[0].in[1].c) == 0");
  expect_after(
      "typedef M { byte a[2]; int b }\nchan c = [1] of { M }\nM x, y; int got\nproctype q(M m) { got = m.a[1] + m.b }",
      "x.a[1] = 4; x.b = -9; c!x; c?y; run q(y); got != 0", "got == -5");
}

TEST(Channels, SortMatchPollAndCopy) {
  expect_after("chan q = [5] of { byte, byte }; byte k, v", "q!9,0; q!!3,1; q!!3,0; q!!5,7; q??5,v; q?<k,_>",
               "v == 7 && k == 3 && len(q) == 3 && q?[3,0] && q??[9,_] && !q??[5,_]");
  expect_after("chan q[2] = [1] of { byte }; byte i", "q[0]!1; q[1]!7; q[i]?i",
               "i == 1 && len(q[0]) == 0 && len(q[1]) == 1");
  EXPECT_EQ(verdict("chan c\n" + process("c!1")), "violated runtime-error");
  EXPECT_EQ(verdict("chan c = [1] of { bit, bit }\n" + process("c!1,1; c?_")), "violated runtime-error");
  EXPECT_EQ(verdict("chan c = [1] of { bit, bit }\n" + process("end: c?_")), "holds");
  EXPECT_EQ(verdict("chan g\nproctype q() { chan c = [1] of { bit }; g = c }\n" + process("run q(); _nr_pr == 1; g!1")),
            "violated runtime-error");
}

TEST(Loops, CountAsSpinSpellsThemOut) {
  expect_after("byte i, sum, a[3] = 2", "for (i : 1 .. 4) { sum = sum + i }; for (i in a) { sum = sum + a[i] }",
               "sum == 16");
  expect_after("typedef M { byte v }; chan c = [3] of { M }; M m; byte sum",
               "c!1; c!5; for (m in c) { sum = sum + m.v }", "sum == 6 && c?[1]");
  EXPECT_EQ(check_promela(process("byte x; select(x : 1..5)"), {"--no-reduction"}).summary(), "holds 7");
  EXPECT_EQ(verdict(process("byte x, n = 40; select(x : 1 .. n); assert(x != 40)")), "violated assertion");
}

TEST(Inlines, HaveTheirOwnVariablesAndLabelsAndCanReturn) {
  expect_after(
      "byte r, s\ninline twice(x) { byte t = x; return t + t }\n"
      "inline up(v) { skip; again: v++; if :: v % 3 != 0 -> goto again :: else fi }",
      "r = twice(4); s = twice(r); up(r); up(s)", "r == 9 && s == 18");
}

TEST(Preprocessor, DoesWhatCDoes) {
  expect_after(
      "#define CAT(a, b) a##b\n#define SUM(first, ...) first + ADD(__VA_ARGS__)\n#define ADD(a, b) a + \\\n b\n"
      "#if defined(CAT) && !defined NO && (0 && 1 / 0) == 0\n#define N 3\n#elif 1\n#error no\n#endif\nbyte x1, i, x = "
      "2\n#define x (x + 1)",
      "for (i : 1..N) { CAT(x, 1) = SUM(1, 2,\n#ifdef N\nx\n#endif\n) }", "x1 == 6 && i == 4");
  const std::string sized = "#ifndef N\n#define N 1\n#endif\n" + process("assert(N == 1)");
  EXPECT_EQ(verdict(sized, {"-D", "N=2"}), "violated assertion");
  EXPECT_EQ(verdict(sized, {"-DN"}), "holds");
  EXPECT_THAT(check_promela("#define N 1\n" + sized, {"-DN=2"}).findings("preprocessor"),
              ElementsAre(HasSubstr("overrides -D N")));
}

TEST(Text, MayComeAsEditorsSaveIt) {
  EXPECT_EQ(verdict("\xEF\xBB\xBF/* \x82\xA0 */ byte 数\r\n#define A 1 \\\r\n + 1\r\nactive proctype p() {\r\n　数 = "
                    "A\r\n-1\r\nassert(数 == 2) }"),
            "holds");
}

TEST(Scheduling, FollowsPrioritiesProvidedAndTimeout) {
  const std::string racers =
      "byte x\nactive proctype low() { assert(x == 2) }\nactive proctype high() priority 2 { x++; ";
  EXPECT_EQ(verdict(racers + "x++ }"), "holds");
  EXPECT_EQ(verdict(racers + "set_priority(_pid, 1); x++ }"), "violated assertion");
  EXPECT_EQ(
      verdict("byte x\nactive proctype a() provided (!enabled(1)) { assert(x == 1) }\nactive proctype b() { x = 1 }"),
      "holds");
  EXPECT_EQ(verdict("active D_proctype p() { if :: true :: true fi }"), "violated runtime-error");
}

TEST(HiddenVariables, AreNoPartOfAStateOnceUsed) {
  const std::string body =
      "byte t; bit x\n" + process("do :: d_step { t = 1; x = t } :: d_step { t = 2; x = t - 1 } od");
  EXPECT_EQ(check_promela(body, {"--no-reduction"}).summary(), "holds 3");
  EXPECT_EQ(check_promela("hidden " + body, {"--no-reduction"}).summary(), "holds 2");
}

TEST(Labels, GiveTheChecksForAcceptanceAndProgress) {
  EXPECT_EQ(verdict(process("bit x; progress: do :: x = !x od")), "holds");
  EXPECT_EQ(verdict(process("bit x; do :: x = 1; progress: x = 0 :: x = 0 od")), "violated livelock");
  EXPECT_EQ(verdict(process("bit x; progress: x = 1; x = 0")), "holds");
  EXPECT_EQ(verdict(process("bit x; do :: x = 1; accept: x = 0 od")), "violated ltl");
  EXPECT_EQ(verdict(process("bit x; accept: x = 1; do :: x = !x od")), "holds");
  EXPECT_EQ(verdict(process("bit x; do :: atomic { x = 1; accept: x = 0 } od")), "inconclusive");
  EXPECT_EQ(verdict(process("bit x; do :: x = !x od"), {"--property", "progress"}), "violated livelock");
}

TEST(TraceAssertions, WatchTheChannelsThatTheyName) {
  const std::string model = "mtype = { ask, tell }\nchan c = [2] of { mtype }; chan d = [1] of { bit }\n" +
                            process("c!ask; d!1; c?_; c!tell");
  EXPECT_EQ(verdict(model + "trace { do :: c!ask; c!tell od }"), "holds");
  EXPECT_EQ(verdict(model + "trace { do :: c!ask; c!_; c?ask od }"), "violated assertion");
  EXPECT_EQ(verdict(model + "notrace { c!ask; c!tell }"), "violated assertion");
  EXPECT_EQ(verdict(model + "notrace { c!tell }"), "holds");
}

TEST(Claims, MayCountStepsThatAReductionWouldMerge) {
  const std::string model = "bit done\n" + process("byte x; x++; x++; assert(x == 2); done = 1");
  EXPECT_EQ(verdict(model + "never { !done; !done; !done; !done; done }"), "violated ltl");
  EXPECT_EQ(verdict(model + "never { !done; !done; done }"), "holds");
  EXPECT_EQ(verdict(model + "ltl { X X X !done && X X X X done }"), "holds");
  EXPECT_EQ(verdict(model + "never { do :: atomic { done -> assert(!done) } :: true od }"), "violated ltl");
  EXPECT_EQ(verdict(model + "never { do :: true :: atomic { !done; done } -> break od }"), "holds");
  EXPECT_THAT(check_promela(model + "never { done = 0 }")["/checks/1/reason"], HasSubstr("changes the state"));
}

TEST(Fairness, CountsAProcessThatOnlyJoinsInAsMoving) {
  const std::string model =
      "chan c = [0] of { bit }; bit left\nactive proctype s() { end: do :: atomic { !left; c!1 } od }\n"
      "active proctype r() { do :: c?_ :: left = 1; break od }\nltl { <> left }";
  EXPECT_EQ(verdict(model, {"--fair", "--property", "ltl_0"}), "violated ltl");
}

TEST(Vacuity, IsReportedForAPremiseThatNeverOccurs) {
  const Answer answer = check_promela("byte x\n" + process("x = 1") +
                                      "ltl a { [] (x == 2 -> <> x == 3) }\nltl b { [] (x == 0 -> <> x == 1) }");
  EXPECT_THAT(answer.findings("vacuous"), ElementsAre(HasSubstr("'x == 2' never occurs")));
}

// No random run opens the lock, so the value, the process and the messages behind it outgrow what was guessed.
TEST(Sizes, GrowWhenTheSearchMeetsMoreThanWasGuessed) {
  const std::string lock =
      "int wide[3] = 2000000000, rare; chan c = [9] of { int }\nproctype late(int v) { rare = v }\n"
      "active proctype watch() { assert(rare != 14000 && len(c) < 9 && wide[0] + wide[1] != 1) }\n"
      "active proctype lock() { byte k; wide[0]++\n"
      "do :: k < 14 -> if :: k++ :: k = 99 :: k = 99 fi :: else -> break od; end: k == 14;\n";
  for (const char* loot : {"rare = k * 1000", "run late(k * 1000)", "for (k : 1 .. 9) { c!k }"})
    EXPECT_EQ(verdict(lock + loot + "}"), "violated assertion") << loot;
}

TEST(Reduction, DoesNotIgnoreAProcessBesideAnEndlessPrivateLoop) {
  EXPECT_EQ(verdict("bit g\nactive proctype a() { byte x; do :: x < 9 -> x++ :: x > 0 -> x-- od }\n"
                    "active proctype b() { g = 1 }\nactive proctype c() { assert(!g) }"),
            "violated assertion");
}

TEST(Reduction, SeesWhatAnAtomicSequenceShowsByWaiting) {
  EXPECT_EQ(
      verdict("chan c = [1] of { bit }; bit busy\nactive proctype a() { c!0; atomic { busy = 1; c!1; busy = 0 } }\n"
              "active proctype b() { c?_; c?_ }\nactive proctype w() { assert(!busy) }"),
      "violated assertion");
}

TEST(Reduction, FindsOutWhoUsesAChannelAndDoesNotTrustXr) {
  const std::string pipeline =
      "chan q[13] = [2] of { byte }\n"
      "proctype stage(chan in, out) { byte v; end: do :: in?v -> out!v + 1 od }\n"
      "init { byte i; atomic { for (i : 0 .. 11) { run stage(q[i], q[i + 1]) } }\n"
      "for (i : 1 .. 8) { q[0]!i }; for (i : 1 .. 8) { q[12]?eval(i + 12) } }";
  const Answer answer = check_promela(pipeline);
  EXPECT_EQ(answer["/verdict"], "holds");
  EXPECT_LT(std::stol(answer["/states"]), 500);
  EXPECT_EQ(verdict("chan c = [2] of { bit }\nactive proctype a() { xr c; c!1; end: c?_ }\n"
                    "active proctype b() { xr c; end: c?_; assert(false) }"),
            "violated assertion");
}

TEST(Trace, GivesProcessLineChangesAndPrintsAndLeavesOutWhatIsBesideThePoint) {
  const Answer answer = check_promela(
      "mtype = { red }\nbyte x\nactive proctype idle() { byte i; i++; assert(i == 1) }\n"
      "active proctype p() {\natomic { x = 7\nprintf(\"x is %d, %e\\n\", x, red) }\nassert(x < 7) }");
  EXPECT_THAT(answer.each("/checks/0/trace", "machine"), ElementsAre("p[1]", "p[1]", "p[1]"));
  EXPECT_THAT(answer.each("/checks/0/trace", "line"), ElementsAre("5", "6", "7"));
  EXPECT_EQ(answer["/checks/0/trace/0/changes/0"], R"({"from":"0","name":"x","to":"7"})");
  EXPECT_EQ(answer["/checks/0/trace/1/notes/0"], "prints x is 7, red");
}

TEST(Trace, MarksWhereTheLoopStarts) {
  const Scratch folder;
  const std::string file =
      folder.write("m.pml", "byte x\n" + process("x = 1; do :: x = 3 - x od") + "ltl { <> (x == 9) }");
  EXPECT_EQ(ask({"check", file})["/checks/1/loop"], "1");
  EXPECT_THAT(run({"check", file}).out, ::testing::ContainsRegex("x: 0 -> 1\n.*repeat for ever.*\n.*x: 1 -> 2"));
}

TEST(Export, WritesTheAutomatonOfTheViolations) {
  const Scratch folder;
  const Output output =
      run({"export", "--to", "hoa", folder.write("m.pml", "bit up\n" + process("up = 1") + "ltl soon { <> up }")});
  EXPECT_EQ(output.out,
            "HOA: v1\nname: \"soon\"\nStates: 1\nStart: 0\nAP: 1 \"up\"\nAcceptance: 1 Inf(0)\n--BODY--\nState: "
            "0\n[!0] 0 {0}\n--END--\n");
}

}  // namespace
}  // namespace hanrei::testing
