#include <fmt/format.h>

#include <random>

#include "harness/random_design.hpp"
#include "vdm_run/specification.hpp"

namespace hanrei::testing {
namespace {

using ::testing::AnyOf;
using ::testing::Contains;
using ::testing::StartsWith;

const char* const atm = HANREI_SOURCE "/examples/atm";

Answer checked(std::string_view text, const std::string& expression, Arguments options = {}) {
  options.insert(options.end(), {"-e", expression});
  return ask_vdm("check", text, options);
}

Strings results_of(const Answer& answer) { return answer.each("/results", "value"); }

TEST(VdmCheck, TheAtmGivesTheEightCasesOfThePaper) {
  const Strings expected{"27000",
                         "precondition: the precondition of AccountDB`Deposit is false",
                         "precondition: the precondition of CashAccount`Deposit is false",
                         "-22000",
                         "postcondition: the postcondition of CashAccount`Deposit is false",
                         "postcondition: the postcondition of CashAccount`Withdraw is false",
                         "27300",
                         "precondition: the precondition of CashAccount`Deposit is false"};
  for (std::size_t i = 0; i < expected.size(); ++i)
    EXPECT_EQ(outcome_of(ask({"run", atm, "-e", fmt::format("new TestBank().Case{}()", i + 1)})), expected[i]);
  const Answer sweep = ask({"run", atm, "-e", "Sweep"});
  EXPECT_EQ(std::stod(sweep["/tests"]), 200 * 200);
  EXPECT_EQ(std::stod(sweep["/passed"]), 30 * 10);
}

TEST(VdmCheck, TheLostUpdateIsFoundAndReplayed) {
  const Scratch folder;
  const std::string trace = folder.path("trace.json");
  EXPECT_EQ(results_of(ask({"check", atm, "-e", "new TestBank().Case7()"})).size(), 9);
  EXPECT_EQ(ask({"check", atm, "-e", "new TestBank().Audit()", "--trace", trace}).summary(), "violated postcondition");
  EXPECT_EQ(ask({"replay", trace, atm}).summary(), "violated postcondition");
  EXPECT_THAT(results_of(ask({"check", atm, "-e", "new TestBank().GuardedAudit()"})), ElementsAre("27300"));
}

constexpr std::string_view loose = R"(
functions
  sum : set of int -> int
  sum(s) == if s = {} then 0 else let x in set s in x + sum(s \ {x});
  list : set of int -> seq of int
  list(s) == cases s : {} -> [], {x} union rest -> [x] ^ list(rest) end;
  flag(n : nat) b : bool post n > 0 => b;
operations
  Fold : () ==> nat Fold() == (dcl n : nat := 0; for all d in set {1, 2, 3} do n := 10 * n + d; return n);
  Either : () ==> nat Either() == (dcl n : nat := 1; ||(n := n + 1, n := n * 3); return n);
  Divide : () ==> real Divide() == let d in set {-1, ..., 3} be st d < 2 in return 6 / d;
  Spin : () ==> () Spin() == while true do skip;
)";

TEST(VdmCheck, EveryLooseChoiceIsTried) {
  EXPECT_THAT(results_of(checked(loose, "Fold()")), ElementsAre("123", "132", "213", "231", "312", "321"));
  EXPECT_THAT(results_of(checked(loose, "Either()")), ElementsAre("4", "6"));
  EXPECT_THAT(results_of(checked(loose, "list({1, 2})")), ElementsAre("[1, 2]", "[2, 1]"));
  EXPECT_THAT(results_of(checked(loose, "[flag(0), flag(1)]")), ElementsAre("[false, true]", "[true, true]"));
  EXPECT_THAT(results_of(checked(loose, "MATH`rand(3)")), ElementsAre("0", "1", "2"));
  EXPECT_THAT(results_of(checked(loose, "sum({1, ..., 12})")), ElementsAre("78"));
  EXPECT_EQ(evaluated(loose, "Divide()"), "-6");
  EXPECT_EQ(outcome_of(checked(loose, "Divide()")), "runtime-error: division by zero");
  EXPECT_THAT(results_of(checked(loose, "Divide()", {"--first-choices"})), ElementsAre("-6"));
}

TEST(VdmCheck, AnExpressionThatNeverEndsIsPointedOut) {
  EXPECT_EQ(checked(loose, "Spin()").findings("endless").size(), 1);
  EXPECT_THAT(outcome_of(checked(loose, "card power {1, ..., 30}")), StartsWith("inconclusive"));
}

std::string buffer(std::string_view sync) {
  return fmt::format(R"(
class Buffer
instance variables static public held : nat := 0; inv held <= 2;
operations
  public Put : () ==> () Put() == held := held + 1;
  public Get : () ==> () Get() == held := held - 1;
  public Ready : () ==> () Ready() == skip;
sync {}
end Buffer
class Worker
instance variables b : Buffer; puts : bool;
operations public Worker : Buffer * bool ==> Worker Worker(x, p) == (b := x; puts := p);
  public static Go : () ==> ()
  Go() == let b = new Buffer() in (startlist({{new Worker(b, true), new Worker(b, false)}}); b.Ready());
thread while true do if puts then b.Put() else b.Get()
end Worker)",
                     sync);
}

TEST(VdmCheck, HistoryCountersOfEndlessThreadsStayFinite) {
  const std::string guards = "per Put => #act(Put) - #fin(Get) < 2; per Get => #fin(Put) > #act(Get);";
  EXPECT_EQ(checked(buffer(guards + "mutex(Put, Get)"), "Worker`Go()")["/verdict"], "holds");
  EXPECT_EQ(checked(buffer(guards), "Worker`Go()")["/verdict"], "violated");
  const std::string by_state = "per Put => held < 2; per Get => held > 0; mutex(Put, Get);";
  EXPECT_EQ(checked(buffer(by_state + "per Ready => #fin(Get) > 3"), "Worker`Go()")["/verdict"], "holds");
  EXPECT_EQ(checked(buffer("mutex(Put, Get); per Get => held > 0"), "Worker`Go()",
                    {"--avoid", "Buffer`held = 2"})["/verdict"],
            "holds");
}

TEST(VdmCheck, ADeadlockNamesEachGuardAndItsCounters) {
  const std::string text = buffer("per Put => #fin(Get) > 0; per Get => #fin(Put) > 0; per Ready => held > 0");
  for (const Answer& answer : {checked(text, "Worker`Go()"), ask_vdm("run", text, {"-e", "Worker`Go()"})}) {
    EXPECT_EQ(answer.summary(), "violated deadlock");
    const Strings remarks = answer.each("/checks/0/remarks", "message");
    EXPECT_EQ(remarks.size(), 3);
    EXPECT_THAT(remarks, Contains(HasSubstr("Put: '#fin(Get) > 0' is false, with #fin(Get) = 0")));
  }
}

TEST(VdmCheck, AThreadIsFollowedAfterTheExpressionHasEnded) {
  const std::string text = buffer("per Put => false");
  EXPECT_EQ(evaluated(text, "Worker`Go()"), "()");
  EXPECT_EQ(checked(text, "Worker`Go()").summary(), "violated runtime-error");
}

// Sharing that only a long run shows must still be found.
TEST(VdmCheck, LateSharingIsNotMissed) {
  constexpr std::string_view text = R"(
class A
instance variables static tick : nat := 0; public static late : nat := 0;
operations public static Go : () ==> () Go() == (start(new A()); for i = 1 to 600 do tick := i mod 2; late := 1; late := 0);
thread while true do if tick + late = 5 or late = 1 then error
end A)";
  EXPECT_EQ(checked(text, "A`Go()").summary(), "violated runtime-error");
}

// Two threads on a shared cell, an object that is handed over, and variables of their own.
std::string random_threads(unsigned seed) {
  std::mt19937 random(seed);
  const auto one_of = [&](const Strings& options) { return options[random() % options.size()]; };
  const auto statements = [&] {
    std::string text;
    for (int left = 1 + static_cast<int>(random() % 3); left > 0; --left) {
      text += one_of({"c.Add()", "c.Add()", "c.Take()", "c.x := own", "own := c.x", "own := own + 1", "c.y := c.x + 1",
                      "Cell`s := Cell`s + c.y", "own := Cell`s", "c.next := new Cell()", "c.m(own mod 2) := c.x",
                      "let n = new Cell() in (c.next := n; n.x := 2; n.x := 3)",
                      "let n = c.next in if n <> nil then own := n.x", "let v in set {1, 2} in c.y := v",
                      "atomic(c.x := c.y; c.y := c.x)", "own := c.Peek()", "if c.peer <> nil then own := c.peer.own"}) +
              "; ";
    }
    return text;
  };
  const std::string sync =
      one_of({"", "mutex(Add)", "mutex(Add, Take)", "per Take => x > 0", "per Take => #fin(Add) > #act(Take)",
              "per Add => #waiting(Take) = 0", "per Peek => #req(Add) < 2"});
  const std::string contract = one_of({"", "", "post RESULT = x", "pre x + y < 4"});
  const std::string first = statements();
  const std::string second = statements();
  return fmt::format(R"(
class Cell
instance variables public x : int := 0; public y : int := 0; public next : [Cell] := nil; public peer : [Actor] := nil;
  public m : map int to int := {{|->}}; public static s : int := 0; inv x < 4;
operations
  public Add : () ==> () Add() == x := x + 1;
  public Take : () ==> () Take() == x := x - 1;
  public Peek : () ==> int Peek() == return x {};
sync {}
end Cell
class Actor
instance variables c : Cell; is_first : bool; public own : int := 1; done : bool := false;
operations
  public Actor : Cell * bool ==> Actor Actor(cell, f) == (c := cell; is_first := f);
  Join : () ==> int Join() == return own;
  public static Go : () ==> ?
  Go() == let c = new Cell(), a = new Actor(c, true), b = new Actor(c, false) in
    (c.peer := a; start(a); start(b); return mk_(a.Join(), b.Join(), c.x, c.y, c.m, Cell`s));
sync per Join => done
thread (if is_first then ({}skip) else ({}skip); done := true)
end Actor)",
                     contract, sync, first, second);
}

TEST(VdmCheck, ReductionsKeepEveryResultAndRunGivesOneOfThem) {
  int with_many = 0;
  int violated = 0;
  for (unsigned seed = 0; seed < seeds_to_try(100); ++seed) {
    const std::string text = random_threads(seed);
    SCOPED_TRACE(fmt::format("seed {}{}", seed, text));
    const Answer reduced = checked(text, "Actor`Go()", {"--threads", "2"});
    const Answer plain = checked(text, "Actor`Go()", {"--threads", "1", "--no-reduction"});
    ASSERT_THAT(plain["/verdict"], AnyOf("holds", "violated")) << plain.summary();
    ASSERT_EQ(reduced["/verdict"], plain["/verdict"]);
    violated += plain["/verdict"] == "violated" ? 1 : 0;
    if (plain["/verdict"] != "holds") continue;
    ASSERT_EQ(results_of(reduced), results_of(plain));
    ASSERT_THAT(results_of(plain), Contains(evaluated(text, "Actor`Go()")));
    with_many += results_of(plain).size() > 1 ? 1 : 0;
  }
  EXPECT_GE(with_many, least_expected(25));
  EXPECT_GE(violated, least_expected(4));
}

constexpr std::string_view solvers = R"(
class Maths
types Even = nat inv n == n mod 2 = 0;
instance variables level : nat := 0; inv level <= 1000;
functions
  public wrong : real * real * real -> real
  wrong(a, b, c) == -b + MATH`sqrt(b * b - 4 * a * c) / (2 * a)
  pre a <> 0 and b * b >= 4 * a * c post abs (a * RESULT ** 2 + b * RESULT + c) < 1E-9;
  public right : real * real * real -> real
  right(a, b, c) == (-b + MATH`sqrt(b * b - 4 * a * c)) / (2 * a)
  pre a <> 0 and b * b >= 4 * a * c post abs (a * RESULT ** 2 + b * RESULT + c) < 1E-9;
  last : seq of Even -> Even
  last(s) == s(len s);
  spin : nat -> nat
  spin(n) == spin(n);
operations
  public Raise : nat ==> () Raise(n) == level := level + n pre n <= 1000;
  public Refuse : () ==> () Refuse() == exit <no>;
end Maths)";

TEST(VdmSmallValues, FaultsAreFoundUnpromptedAndTheRestIsNotCalledRight) {
  const Answer answer = ask_vdm("check", solvers, {});
  EXPECT_THAT(answer.each("/checks", "verdict"),
              ElementsAre("violated", "inconclusive", "violated", "inconclusive", "violated", "inconclusive"));
  EXPECT_EQ(answer["/checks/0/kind"], "postcondition");
  EXPECT_THAT(answer["/checks/1/reason"], StartsWith("no fault in "));
  EXPECT_EQ(answer["/checks/2/remarks/0/message"], "in Maths`last([])");
  EXPECT_EQ(answer["/checks/4/kind"], "invariant");
  EXPECT_EQ(ask_vdm("check", solvers, {"--property", "Maths`right"})["/verdict"], "inconclusive");
}

TEST(VdmSmallValues, TheCallThatIsShownFailsWhenItIsRun) {
  const std::string shown = ask_vdm("check", solvers, {"--property", "Maths`wrong"})["/checks/0/remarks/0/message"];
  EXPECT_THAT(evaluated(solvers, shown.substr(std::string("in ").size())), StartsWith("postcondition"));
}

TEST(VdmCheck, NeverComparesValuesWithoutTheirEqClause) {
  const Scratch folder;
  const auto verdict = [&](const std::string& difference) {
    const std::string file = folder.write(
        "parity.vdmsl",
        "types\nT = nat eq a = b == a mod 2 = b mod 2;\nR :: n : nat t : T;\nS = set of T;\nU = T | bool;\nO = [T]\n"
        "functions\nsame[@A]: @A * @A -> bool\nsame(x, y) == x = y;\ncount: S -> nat\ncount(s) == card s;\n"
        "f: T * T -> bool\nf(a, b) == " +
            difference + "\npost RESULT\n");
    return ask({"check", file, "-e", "f(1, 3)"})["/verdict"];
  };
  for (const std::string difference :
       {"card {a, b} = 2", "card {mk_(a, 0), mk_(b, 0)} = 2", "count({1, 3}) = 2", "mk_(a, 0) <> mk_(b, 0)",
        "[a] <> [b]", "mk_R(0, a) <> mk_R(0, b)", "let u : U = a, v : U = b in u <> v", "not same[T](a, b)",
        "mk_token(a) <> mk_token(b)", "3 not in set elems [a]", "cases a: 3 -> false, others -> true end",
        "cases mk_(a, b): mk_(x, x) -> false, others -> true end", "{0 |-> a} <> {0 |-> b}"}) {
    EXPECT_EQ(verdict(difference), "inconclusive") << difference;
  }
  EXPECT_EQ(verdict("let u : O = a, v : O = b in u <> v"), "violated");
  EXPECT_EQ(verdict("let u : O = a in u <> nil and len [a, b] = 2 and mk_R(0, a) <> mk_R(1, b)"), "holds");
}

TEST(VdmCheck, DoesNotPassOverTheNamedMeasureOfACurriedFunction) {
  const Scratch folder;
  const std::string file = folder.write("curried.vdmsl",
                                        "functions\nf: nat -> nat -> nat\nf(a)(b) == if a = 0 then b else f(a - 1)(b)\n"
                                        "measure m;\nm: nat * nat -> nat\nm(a, b) == 1\n");
  EXPECT_EQ(ask({"check", file, "-e", "f(2)(3)"})["/verdict"], "inconclusive");
}

}  // namespace
}  // namespace hanrei::testing
