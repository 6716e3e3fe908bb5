#include <fmt/format.h>
#include <fmt/ranges.h>

#include <map>
#include <random>
#include <set>

#include "harness/random_design.hpp"
#include "vdm_run/specification.hpp"

namespace hanrei::testing {
namespace {

using ::testing::StartsWith;
using Expectations = std::vector<std::pair<std::string, std::string>>;

// An outcome that ends in "..." need only start so.
void expect_outcomes(std::string_view text, const Expectations& cases) {
  for (const auto& [expression, expected] : cases) {
    std::string found = evaluated(text, expression);
    if (expected.ends_with("...")) found = found.substr(0, expected.size() - 3) + "...";
    EXPECT_EQ(found, expected) << expression;
  }
}

constexpr std::string_view functional = R"(
types
  Digit = nat inv d == d < 10;
  Colour = <red> | <green> | <blue>;
  Span :: low : int high : int inv s == s.low <= s.high;
  Tagged :: key : nat note :- seq of char;
  Rank :: n : nat ord a < b == a.n > b.n;
  Clock = nat eq a = b == a mod 12 = b mod 12;
  List = [nat * List];
values
  later = earlier + 1; earlier = 41; mk_(first, second) = mk_(1, 2);
functions
  fac : nat -> nat1
  fac(n) == if n = 0 then 1 else n * fac(n - 1) measure n;
  climb : nat -> nat
  climb(n) == climb(n + 1) measure n;
  endless : nat -> nat
  endless(n) == 1 + endless(n);
  half : nat -> nat
  half(n) == n div 2 pre n mod 2 = 0 post RESULT < 50;
  digits : seq of Digit -> nat
  digits(s) == len s;
  plus : int -> int -> int
  plus(a)(b) == a + b pre b > 0;
  same[@T] : @T -> @T
  same(x) == x;
  sum : seq of int -> int
  sum(s) == cases s : [] -> 0, [x] ^ rest -> x + sum(rest) end;
  sort : seq of int -> seq of int
  sort(s) == cases s : [], [-] -> s, a ^ b -> mix(sort(a), sort(b)) end;
  mix : seq of int * seq of int -> seq of int
  mix(a, b) == if a = [] or b = [] then a ^ b elseif hd a < hd b then [hd a] ^ mix(tl a, b) else mix(b, a);
  other(c : Colour) r : Colour post r <> c and r <> <blue>;
  root(x : real) r : real post r * r = x;
  noon : Clock * Clock -> bool
  noon(a, b) == a = b;
  chain : nat * List -> List
  chain(n, l) == if n = 0 then l else chain(n - 1, mk_(n, l));
)";

TEST(VdmRun, NumbersAreExactAndPrintAsInTheOtherTools) {
  expect_outcomes(functional, {{"fac(25)", "15511210043330985984000000"},
                               {"2 ** 100 div 2 ** 98", "4"},
                               {"(2 ** 55 - 1) + 1 - 2 ** 55", "0"},
                               {"mk_(-7 div 2, -7 rem 2, -7 mod 2, 7 mod -2)", "mk_(-3, -1, 1, -1)"},
                               {"[10 / 4, 10 / 5, 2.5 * 2, 0.1 + 0.2, 1.5E-9, 2 ** -1]",
                                "[2.5, 2, 5, 0.30000000000000004, 1.5E-9, 0.5]"},
                               {"{1.0, 1, 0.5, 2 ** 70}", "{0.5, 1, 1180591620717411303424}"},
                               {"floor -0.5", "-1"},
                               {"1 / 0", "runtime-error: division by zero"},
                               {"1E308 * 10", "runtime-error..."}});
}

TEST(VdmRun, PatternsBindsAndFunctionValues) {
  expect_outcomes(functional,
                  {{"[later, first, second]", "[42, 1, 2]"},
                   {"sort([5, 3, 9, 1, 4])", "[1, 3, 4, 5, 9]"},
                   {"let {a, 2} = {1, 2} in a", "1"},
                   {"let {mk_(k, true)} union - = {mk_(1, false), mk_(2, true)} in k", "2"},
                   {"let {k |-> 5} munion rest = {1 |-> 4, 2 |-> 5} in mk_(k, rest)", "mk_(2, {1 |-> 4})"},
                   {R"(let a ^ "=" ^ b = "key=value" in [b, a])", R"(["value", "key"])"},
                   {"cases mk_(1, 2) : mk_(x, x) -> 0, others -> 1 end", "1"},
                   {"{c | c : Colour & c <> <red>}", "{<blue>, <green>}"},
                   {"card {m | m : map bool to [bool]}", "16"},
                   {"iota x in set {1, ..., 9} & x * x = 49", "7"},
                   {"iota x in set {1, 2} & x > 0", "runtime-error..."},
                   {"let s in set power {1, ..., 80} be st card s = 3 in s", "{1, 2, 3}"},
                   {"plus(1)(2) + (plus(10) comp plus(100))(5) + (plus(1) ** 4)(1)", "123"},
                   {"let k = 3, f : nat -> nat f(n) == if n = 0 then k else f(n - 1) in f(4)", "3"},
                   {"let k = 3 in (lambda x : nat & x + k)(4)", "7"},
                   {"[pre_half(3), post_half(2, 1), inv_Digit(10), pre_(half, 4)]", "[false, true, false, true]"},
                   {R"(mk_Tagged(1, "a") = mk_Tagged(1, "b"))", "true"},
                   {"[mk_Rank(2) < mk_Rank(1), mk_Rank(1) >= mk_Rank(1), noon(1, 13)]", "[true, true, true]"},
                   {"other(<red>)", "<green>"}});
}

TEST(VdmRun, EveryContractIsChecked) {
  expect_outcomes(functional,
                  {{"half(3)", "precondition: the precondition of DEFAULT`half is false"},
                   {"half(100)", "postcondition: the postcondition of DEFAULT`half is false of the result 50"},
                   {"plus(1)(0)", "precondition..."},
                   {"digits([1, 12])", "invariant: 12 breaks the invariant of Digit"},
                   {"same[Digit](5 + 5)", "invariant..."},
                   {"mu(mk_Span(1, 2), low |-> 3)", "invariant: mk_Span(3, 2) breaks the invariant of Span"},
                   {"fac(1 - 2)", "runtime-error: -1 is not of type nat"},
                   {"climb(0)", "runtime-error: the measure of DEFAULT`climb does not fall: it goes from 0 to 1"}});
}

TEST(VdmRun, WhatCannotBeRunEndsWithItsReason) {
  EXPECT_THAT(evaluated(functional, "endless(0)"), HasSubstr("the recursion probably never ends"));
  EXPECT_THAT(evaluated(functional, "card power {1, ..., 81}"), HasSubstr("too large to list"));
  EXPECT_THAT(evaluated(functional, "card {1, ..., 10 ** 12}"), HasSubstr("more than 50,000,000 elements"));
  EXPECT_THAT(evaluated(functional, "9 ** (9 ** 9)"), HasSubstr("20 million digits"));
  EXPECT_THAT(evaluated(functional, "root(4)"), HasSubstr("has only a postcondition, and real has too many values"));
  EXPECT_THAT(evaluated(functional, "exists n : nat & n = 1"), StartsWith("inconclusive"));
}

TEST(VdmRun, DeepValuesAndRecursionsNeedNoStack) {
  expect_outcomes(functional,
                  {{"sum([i | i in set {1, ..., 100000}])", "5000050000"}, {"chain(100000, nil) <> nil", "true"}});
}

constexpr std::string_view imperative = R"(
class Left
instance variables public l : nat := 1;
operations public Name : () ==> seq of char Name() == return "left";
  public Greet : () ==> seq of char Greet() == return "I am " ^ Name();
end Left
class Right
instance variables public r : nat := 0;
operations public Right : () ==> Right Right() == r := 2;
end Right
class Both is subclass of Left, Right
operations public Name : () ==> seq of char Name() == return "not " ^ Left`Name();
end Both
class Box
types public Pair :: a : nat b : nat inv p == p.a <= p.b;
instance variables
  public static made : nat := 0;
  low : nat := 0; high : nat := 0; inv low <= high;
  log : seq of nat := [];
  table : map nat to seq of Pair := {1 |-> [mk_Pair(0, 0)]};
  inner : Right := new Right();
operations
  public Box : () ==> Box Box() == made := made + 1;
  public Stepwise : () ==> () Stepwise() == (low := 5; high := 5);
  public AtOnce : () ==> nat AtOnce() == (atomic(low := 5; high := low + 6); return high);
  public Deep : nat ==> map nat to seq of Pair
  Deep(n) == (dcl before : map nat to seq of Pair := table; table(1)(1).b := 3; table(1)(1).a := n;
              return table munion {2 |-> before(1)});
  public Append : int ==> seq of nat
  Append(n) == (log := log ^ [1]; let kept = log in (log := log ^ [n]; return kept ^ log)) post len log = len log~ + 2;
  public Bump : () ==> () Bump() == inner.r := inner.r + 1 post inner.r = inner~.r + 1 and inner = inner~;
  Throw : nat ==> () Throw(n) == exit n;
  public Caught : () ==> seq of nat
  Caught() == (trap n with log := log ^ [n] in always log := log ^ [0] in Throw(7);
               tixe {1 |-> Throw(2), 2 |-> log := log ^ [2]} in Throw(1); return log);
  Early : () ==> nat Early() == always log := [9] in return 1;
  public CleansUp : () ==> seq of nat CleansUp() == let n = Early() in return log ^ [n];
  public Loose : () ==> () Loose() == trap 1 with skip in Throw(3);
  public Loops : () ==> seq of nat
  Loops() == (for i = 5 to 1 by -2 do log := log ^ [i]; for x in reverse log do log := log ^ [x]; return log);
  public Churn : () ==> nat Churn() == (for i = 1 to 200000 do inner := new Right(); return inner.r);
  public Kind : nat ==> nat Kind(-) == return 1;
  public Kind : bool ==> nat Kind(-) == return 2;
  public Either : nat | bool ==> nat Either(x) == return Kind(x);
end Box
)";

TEST(VdmRun, ObjectsAssignmentsAndExceptions) {
  expect_outcomes(
      imperative,
      {{"let b = new Both() in mk_(b.Greet(), b.l, b.r, isofclass(Right, b))", R"(mk_("I am not left", 1, 2, true))"},
       {"let a = new Box(), b = new Box() in mk_(Box`made, a = b)", "mk_(2, false)"},
       {"new Box().Stepwise()", "invariant: the invariant of Box at line 18 is false of high = 0, low = 5"},
       {"new Box().AtOnce()", "6"},
       {"new Box().Deep(2)", "{1 |-> [mk_Pair(2, 3)], 2 |-> [mk_Pair(0, 0)]}"},
       {"new Box().Deep(4)", "invariant..."},
       {"new Box().Append(2)", "[1, 1, 2]"},
       {"new Box().Append(-2)", "runtime-error..."},
       {"new Box().Bump()", "()"},
       {"new Box().Caught()", "[0, 7, 2]"},
       {"new Box().CleansUp()", "[9, 1]"},
       {"new Box().Loose()", "exception: nothing traps 'exit 3'"},
       {"new Box().Loops()", "[5, 3, 1, 1, 3, 5]"},
       {"new Box().Churn()", "2"},
       {"[new Box().Either(1), new Box().Either(true)]", "[1, 2]"}});
}

TEST(VdmRun, AnInvariantSeesWritesToWhatItReadsIndirectly) {
  expect_outcomes(R"(
class Part
instance variables public size : int := 0
operations public Set: int ==> ()
Set(n) == size := n
functions public static use: (nat -> nat) * int -> int
use(f, n) == f(n)
end Part
class Whole
instance variables part : Part := new Part(); public own : int := 0;
inv part.size < 3 and let me = self in me.own < 3
operations public Direct: int ==> ()
Direct(n) == part.size := n;
public Asking: int ==> ()
Asking(n) == part.Set(n);
public Own: int ==> ()
Own(n) == own := n
end Whole
)",
                  {{"new Whole().Direct(2)", "()"},
                   {"new Whole().Direct(3)", "invariant..."},
                   {"new Whole().Asking(3)", "invariant..."},
                   {"new Whole().Own(2)", "()"},
                   {"new Whole().Own(3)", "invariant..."},
                   {"Part`use(lambda n : int & n - 1, 1)", "0"},
                   {"Part`use(lambda n : int & n - 1, 0)", "runtime-error..."},
                   {"Part`use(lambda n : int & n + 1, -1)", "runtime-error..."}});
}

TEST(VdmRun, AModuleHasAStateWithAnInvariant) {
  expect_outcomes(
      R"(
state S of n : nat lit : bool inv mk_S(n, -) == n < 3 init s == s = mk_S(1, false) end
operations
  Add : nat ==> nat Add(k) == (n := n + k; return n) post n = n~ + k;
  Toggle() was : bool ext wr lit post lit <> lit~ and was = lit~;
)",
      {{"Add(1)", "2"}, {"Add(2)", "invariant..."}, {"[Toggle(), Toggle(), Toggle()]", "[false, true, false]"}});
}

TEST(VdmRun, LibrariesPrintReadAndTest) {
  const Scratch folder;
  const std::string spec = folder.write("spec.vdmpp", R"(
class Sums is subclass of TestCase
operations
  public testRight : () ==> () testRight() == assertTrue(1 + 1 = 2);
  public testWrong : () ==> () testWrong() == assertTrue("sum", 1 + 1 = 3);
end Sums)");
  const auto ask_for = [&](const std::string& expression) { return ask({"run", spec, "-e", expression}); };
  EXPECT_EQ(ask_for("new TestRunner().run()")["/output"], "FAIL testWrong: sum\n2 run, 1 failed, 0 in error\n");
  EXPECT_EQ(ask_for(R"(IO`printf("%s:%3s%%", ["é", 7]))")["/output"], "é:  7%");
  EXPECT_EQ(ask_for("MATH`sqrt(-1)")["/checks/0/kind"], "precondition");
  EXPECT_EQ(ask_for(R"(VDMUtil`seq_of_char2val[set of nat]("{2, 1}"))")["/value"], "mk_(true, {1, 2})");
  EXPECT_EQ(ask_for(R"x(VDMUtil`seq_of_char2val[?]("IO`println(1)"))x")["/value"], "mk_(false, nil)");
  const std::string rows = folder.path("rows.csv");
  EXPECT_EQ(
      ask_for(fmt::format(R"([CSV`fwriteval("{0}", [1, "a"], <start>), CSV`freadval[?]("{0}", 1)])", rows))["/value"],
      R"([true, mk_(true, [1, "a"])])");
  EXPECT_EQ(ask_for(fmt::format(R"(IO`fecho("{}", "gone", <start>))", spec))["/verdict"], "violated");
  EXPECT_THAT(folder.read("spec.vdmpp"), HasSubstr("class Sums"));
}

constexpr std::string_view stack = R"(
class Stack
instance variables items : seq of nat := []; inv len items < 3;
operations
  public Push : nat ==> () Push(n) == if n = 99 then error else items := [n] ^ items;
  public Pop : () ==> () Pop() == items := tl items pre items <> [];
traces
  Mixed: (let n in set {1, 2} in Push(n) | Pop()){1,3};
  Twice: (Push(1) | Push(1)); ||(Push(1), Pop());
  None: let n in set {1} be st n > 1 in Push(n)
end Stack)";

TEST(VdmRun, TracesAreRunAsTestsWithoutRepeats) {
  const Answer mixed = ask_vdm("run", stack, {"-e", "Stack`Mixed"});
  EXPECT_EQ(mixed["/checks/0/kind"], "invariant");
  EXPECT_EQ(std::stod(mixed["/tests"]), 3 + 9 + 27);
  EXPECT_EQ(std::stod(mixed["/failed"]), 8);
  EXPECT_EQ(std::stod(mixed["/passed"]), 2 + 6 + 8);
  EXPECT_EQ(std::stod(ask_vdm("run", stack, {"-e", "Twice"})["/tests"]), 2);
  EXPECT_EQ(ask_vdm("run", stack, {"-e", "None"})["/verdict"], "inconclusive");
}

TEST(VdmRun, CoverageNamesWhatDidNotRun) {
  const Answer answer = ask_vdm("run", stack, {"-e", "new Stack().Push(1)"});
  EXPECT_THAT(answer.each("/coverage", "run"), ElementsAre("2 of 3", "none"));
  EXPECT_THAT(answer.each("/unreached", "text"), ElementsAre("error"));
}

TEST(VdmRun, ThePromptKeepsItsStatePastAFault) {
  const Scratch folder;
  const Output output =
      run({"run", folder.write("spec.vdmpp", imperative)}, false,
          "create b := new Box()\nb.Append(2)\nb.Append(-1)\nnonsense(\nb.Append(3)\ninit\nBox`made\n");
  EXPECT_THAT(output.out, HasSubstr("is not of type seq of nat"));
  EXPECT_THAT(output.out, HasSubstr("[1, 2, 1, 1, 2, 1, 3]\n"));
  EXPECT_THAT(output.out, HasSubstr("0\n"));
}

// Variables share cells and are changed in place; the standard library's containers do neither.
TEST(VdmRun, RandomAssignmentsAgreeWithPlainContainers) {
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    std::mt19937 random(seed);
    const auto below = [&](int bound) { return static_cast<int>(random() % bound); };
    std::array<std::set<int>, 2> sets;
    std::array<std::vector<int>, 2> lists;
    std::array<std::map<int, int>, 2> maps;
    std::string body;
    for (int step = 0; step < 120; ++step) {
      const int to = below(2);
      const int from = below(2);
      const int n = below(24);
      const auto add = [&](std::string_view statement) {
        body += fmt::format(fmt::runtime(statement), to, from, n) + ";\n";
      };
      const auto other_set = sets[from];
      const auto other_list = lists[from];
      const auto other_map = maps[from];
      switch (below(14)) {
        case 0:
        case 1: add("s{0} := s{0} union {{{2}}}"), sets[to].insert(n); break;
        case 2: add("s{0} := s{0} union s{1}"), sets[to].insert(other_set.begin(), other_set.end()); break;
        case 3: add("s{0} := s{1} \\ {{{2}}}"), (sets[to] = other_set).erase(n); break;
        case 4:
          add("s{0} := dom m{1}");
          sets[to].clear();
          for (const auto& entry : other_map) sets[to].insert(entry.first);
          break;
        case 5:
        case 6: add("l{0} := l{0} ^ [{2}]"), lists[to].push_back(n); break;
        case 7:
          add("if l{1} <> [] then l{0} := tl l{1}");
          if (!other_list.empty()) lists[to].assign(other_list.begin() + 1, other_list.end());
          break;
        case 8:
          add("if len l{0} > 1 then l{0}(2) := {2}");
          if (lists[to].size() > 1) lists[to][1] = n;
          break;
        case 9:
        case 10: add("m{0}({2}) := {1}"), maps[to][n] = from; break;
        case 11:
          add("m{0} := m{0} ++ m{1}");
          for (const auto& [key, value] : other_map) maps[to][key] = value;
          break;
        case 12:
          add("m{0} := s{1} <-: m{1}");
          std::erase_if(maps[to] = other_map, [&](const auto& entry) { return other_set.contains(entry.first); });
          break;
        default: add("s{0} := s{0} union elems l{1}"), sets[to].insert(other_list.begin(), other_list.end());
      }
    }
    std::vector<std::string> parts;
    for (int i = 0; i < 2; ++i) {
      std::vector<std::string> entries;
      for (const auto& [key, value] : maps[i]) entries.push_back(fmt::format("{} |-> {}", key, value));
      parts.push_back(fmt::format("{{{}}}, [{}], {{{}{}}}", fmt::join(sets[i], ", "), fmt::join(lists[i], ", "),
                                  fmt::join(entries, ", "), entries.empty() ? "|->" : ""));
    }
    const std::string text = R"(class A
instance variables s0 : set of nat := {}; l0 : seq of nat := []; static m0 : map nat to nat := {|->};
operations public Go : () ==> ? Go() == (
dcl s1 : set of nat := {}, l1 : seq of nat := [], m1 : map nat to nat := {|->};
)" + body + "return mk_(s0, l0, m0, s1, l1, m1))\nend A";
    ASSERT_EQ(evaluated(text, "new A().Go()"), fmt::format("mk_({})", fmt::join(parts, ", "))) << seed << '\n' << text;
  }
}

TEST(VdmRun, IntegerLawsHoldAcrossTheSizeOfAWord) {
  EXPECT_EQ(evaluated(functional, R"(
let ns = {s * (2 ** e + d) | s in set {-1, 1}, e in set {0, 27, 28, 54, 55, 56, 63, 64, 110}, d in set {-1, 0, 1}} in
{mk_(a, b) | a, b in set ns & not (
  a + b - b = a and a * b = b * a and (a < b <=> a - b < 0) and (a + 1) * b = a * b + b and
  (b <> 0 => (a div b) * b + a rem b = a and (a * b) / b = a and (a - a mod b) rem b = 0 and (a mod b) * b >= 0))})"),
            "{}");
}

}  // namespace
}  // namespace hanrei::testing
