#include <fmt/format.h>
#include <fmt/ranges.h>

#include <array>
#include <random>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

using ::testing::AllOf;
using ::testing::EndsWith;
using ::testing::UnorderedElementsAre;

constexpr const char* atm = HANREI_SOURCE "/examples/atm";

Output run_as_java(const std::string& file, const std::string& expression) {
  const Scratch folder;
  EXPECT_EQ(ask({"export", "--to", "java", file, "-e", expression, "-o", folder.path("out")}).summary(), "holds");
  return shell(folder,
               "cd out && javac -J-XX:TieredStopAtLevel=1 -encoding UTF-8 --release 17 *.java vdm/*.java && java Main");
}

void expect_one_value(const std::string& file, const std::string& expression) {
  const Answer interpreted = ask({"run", file, "-e", expression});
  ASSERT_EQ(interpreted["/verdict"], "holds") << interpreted["/checks"] << interpreted["/diagnostics"];
  EXPECT_EQ(run_as_java(file, expression).out, interpreted["/value"] + "\n");
}

// In a form, each capital stands for an expression: an Integer, a Real, a Boolean, a Set, a seQuence, a Text, a Map, or
// one of a Union. No form can fail.
std::string random_expression(char sort, int depth, std::mt19937& random) {
  constexpr std::string_view sorts = "IRBSQTMU";
  static const std::array<Strings, sorts.size()> forms{{
      {"0", "-3", "I + I", "I - I", "I * 2", "I mod 5", "I rem 3", "I div -2", "card S", "len T", "floor R",
       "hd (Q ^ [1])", "if B then I else I", "let x = I in x + I", "cases Q : [] -> I, [x] ^ - -> x end",
       "mk_(R, I).#2", "(lambda x : int & x - I)(I)"},
      {"0.5", "2", "I", "R + R", "R / 4", "abs R", "if B then I else R"},
      {"true", "false", "R < R", "I = R", "U = U", "T <> T", "Q = T", "M = M", "B => B", "B <=> B", "not B",
       "R in set S", "S psubset S", "is_nat(U)", "is_(U, seq of char)", "forall x in set S & x < R",
       "exists1 x in seq Q & x > I"},
      {"{}", "{1, 2}", "{I, R}", "S union S", "S inter S", "S \\ S", "{-1, ..., I mod 4}", "dom M", "elems Q", "inds T",
       "{x / 2 | x in set S & B}"},
      {"[]", "[3, 1]", "[I, I]", "Q ^ Q", "reverse Q", "Q(I, ..., I)", "[x + I | x in seq Q]", "conc [Q, Q]"},
      {"\"\"", "\"ab\"", "T ^ T", "['c'] ^ T", "tl (T ^ \"x\")", "T(2, ..., I)", "if B then T else []"},
      {"{|->}", "{1 |-> nil}", "{R |-> U}", "M ++ M", "S <: M", "M :-> {U}", "{x |-> T | x in set S}"},
      {"nil", "<a>", "I", "R", "B", "S", "Q", "T", "M", "[U, U]", "mk_(U, R)", "if B then U else U"},
  }};
  const Strings& choices = forms.at(sorts.find(sort));
  const std::string& form = choices[random() % (depth == 0 ? 2 : choices.size())];
  std::string text;
  for (const char c : form)
    text += sorts.find(c) == std::string_view::npos ? std::string(1, c)
                                                    : "(" + random_expression(c, depth - 1, random) + ")";
  return text;
}

TEST(VdmJava, TheLanguageGivesWhatTheInterpreterGives) {
  expect_one_value(HANREI_SOURCE "/tests/vdm_java/language.vdmpp", "new Language().All()");
}

TEST(VdmJava, RandomExpressionsGiveWhatTheInterpreterGives) {
  const Scratch folder;
  std::string functions;
  Strings calls;
  for (unsigned seed = 0; seed < seeds_to_try(120); ++seed) {
    std::mt19937 random(seed);
    const std::string one =
        fmt::format("public f{0} : () -> ? f{0}() == {1};\n", seed, random_expression("IRBSQTMU"[seed % 8], 4, random));
    // Some compare values that can never be equal.
    if (ask({"lint", folder.write("one.vdmpp", "class A functions " + one + "end A")})["/verdict"] != "holds") continue;
    functions += one;
    calls.push_back(fmt::format("mk_({0}, A`f{0}())", seed));
  }
  EXPECT_GT(std::ssize(calls), least_expected(80));
  expect_one_value(folder.write("all.vdmpp", "class A functions\n" + functions + "end A"),
                   fmt::format("[{}]", fmt::join(calls, ", ")));
}

TEST(VdmJava, ATraceRunsEveryCaseAndFails) {
  const Output output = run_as_java(atm, "Sweep");
  EXPECT_EQ(output.status, 1);
  EXPECT_THAT(output.out, AllOf(HasSubstr("300 passed, 39700 failed, 0 skipped"),
                                HasSubstr("the precondition of CashAccount`Deposit")));
}

TEST(VdmJava, KeepsNamesAndComments) {
  const Scratch folder;
  const std::string model =
      folder.write("a.vdmpp",
                   "-- A till.\nclass Till\ninstance variables\n  -- In yen.\n  残高 : nat := 0;\noperations\n"
                   "  public Add : nat ==> ()\n  Add(n) == 残高 := 残高 + n  post 残高 > 残高~;\nend Till");
  ASSERT_EQ(ask({"export", "--to", "java", model, "-o", folder.path("out")}).summary(), "holds");
  EXPECT_THAT(folder.read("out/Till.java"), EndsWith(R"(/** A till. */
public class Till extends VdmObject {
  /** In yen. */
  private long 残高 = 0L;

  public void Add(long n) {
    Contract.nat(n);
    final long old残高 = 残高;
    残高 = Math.addExact(残高, n);
    Contract.post(残高 > old残高, "Till`Add");
  }
}
)"));
}

TEST(VdmJava, NamesWhatItCannotTranslate) {
  const Scratch folder;
  const std::string model = folder.write(
      "a.vdmpp",
      "class A instance variables a : nat end A class B instance variables b : nat end B\n"
      "class C is subclass of A, B\nvalues big = 99999999999999999999\nfunctions f() r : nat post r > 0\nend C");
  const Answer answer = ask({"export", "--to", "java", model, "-o", folder.path("out")});
  EXPECT_THAT(answer.findings("untranslatable"), ElementsAre(HasSubstr("line 2: multiple inheritance"),
                                                             HasSubstr("line 3: an integer of more than 64 bits")));
  EXPECT_THAT(answer.findings("not-executable"), ElementsAre(HasSubstr("line 4: C`f is implicit")));
  EXPECT_FALSE(std::filesystem::exists(folder.path("out")));
}

Answer via_java(const std::string& file, const std::string& expression, Arguments options = {}) {
  options.insert(options.begin(), {"check", "--via-java", file, "-e", expression});
  return ask(options);
}

TEST(ViaJava, FindsTheBrokenContractsOfTable1) {
  const Answer answer = via_java(
      atm,
      "let t = new TestBank() in let n in set {1, ..., 7} in cases n : 1 -> t.Case1(), 2 -> t.Case2(), 3 -> t.Case3(), "
      "4 -> t.Case4(), 5 -> t.Case5(), 6 -> t.Case6(), 7 -> t.Case7() end",
      {"--keep-going", "--allow-races"});
  Strings faults = answer.each("/checks/0/more", "message");
  faults.push_back(answer["/checks/0/message"]);
  EXPECT_THAT(faults, UnorderedElementsAre("the precondition of AccountDB`Deposit is false",
                                           "the precondition of CashAccount`Deposit is false",
                                           "the postcondition of CashAccount`Deposit is false",
                                           "the postcondition of CashAccount`Withdraw is false"));
  EXPECT_EQ(via_java(atm, "new TestBank().Case8()").summary(), "violated precondition");
}

TEST(ViaJava, FindsTheLostUpdateAndReplaysIt) {
  const Scratch folder;
  const Answer race = via_java(atm, "new TestBank().Audit()");
  EXPECT_EQ(race.summary(), "violated race");
  EXPECT_THAT(race["/checks/0/file"], EndsWith("accounts.vdmpp"));
  EXPECT_EQ(via_java(atm, "new TestBank().Audit()", {"--allow-races", "--trace", folder.path("t.json")}).summary(),
            "violated postcondition");
  EXPECT_EQ(ask({"replay", folder.path("t.json"), atm}).summary(), "violated postcondition");
  EXPECT_EQ(via_java(atm, "new TestBank().GuardedAudit()")["/verdict"], "holds");
}

constexpr std::string_view tank = R"(class 水槽
instance variables
  level : int := 0;
  inv level <= 5;
operations
  public Fill : nat ==> ()
  Fill(n) == level := level + n
  pre n < 4;
  public Drain : () ==> ()
  Drain() == level := 0;
  public Guess() r : nat post r > 0;
sync
  per Drain => level > 0
traces
  Fills : (let n in set {1, 3, 9} in Fill(n)){1, 2};
  Drains : ||(Fill(1), Drain())
end 水槽)";

TEST(ViaJava, FollowsTracesAndReportsAtVdmLines) {
  const Scratch folder;
  const std::string model = folder.write("tank.vdmpp", tank);
  const Answer overfull = via_java(model, "Fills");
  EXPECT_EQ(overfull.summary(), "violated invariant");
  EXPECT_EQ(overfull["/checks/0/line"], "4");
  EXPECT_EQ(via_java(model, "Drains").summary(), "violated deadlock");
}

TEST(ViaJava, SaysNothingHoldsThatItDidNotRun) {
  const Scratch folder;
  const std::string model = folder.write("tank.vdmpp", tank);
  EXPECT_EQ(via_java(model, "new 水槽().Guess()").summary(), "inconclusive");
  EXPECT_EQ(via_java(model, "let n in set {1, 2} be st n > 2 in n").summary(), "violated runtime-error");
  EXPECT_THAT(ask({"check", "--via-java", model}).summary(), HasSubstr("needs a scenario"));
}

// Here, since a sanitizer's frames are too large for it.
TEST(VdmLimits, DeepNestingIsTranslatedOrRefused) {
  const Scratch folder;
  const auto exported = [&](const std::string& members) {
    return ask({"export", "--to", "java", folder.write("a.vdmpp", "class A " + members + " end A"), "-o",
                folder.path("out")})
        .summary();
  };
  for (const std::size_t depth : {900, 100000}) {
    for (const std::string& members :
         {"values v = " + repeated("(", depth) + "1" + repeated(")", depth), "values v = 1" + repeated(" + 1", depth),
          "values v = " + repeated("not ", depth / 2) + "true", "types T = " + repeated("set of ", depth) + "nat",
          "operations o() == " + repeated("(", depth) + "skip" + repeated(")", depth)})
      EXPECT_THAT(exported(members), HasSubstr(depth < 1000 ? "holds" : "nested more than 1,000 deep"));
  }
}

}  // namespace
}  // namespace hanrei::testing
