#include <fmt/format.h>

#include <random>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "support/files.hpp"

namespace hanrei::testing {
namespace {

Answer lint_vdm(std::string_view text, const std::string& name = "model.vdmpp", Arguments options = {}) {
  const Scratch folder;
  options.insert(options.begin(), {"lint", folder.write(name, text)});
  return ask(options);
}

std::string in_class(std::string_view members) { return fmt::format("class A\n{}\nend A\n", members); }

TEST(VdmLint, AcceptsWhatMayBeRight) {
  for (const char* members : {
           "functions f : int -> nat f(n) == n",
           "functions f : nat | bool -> bool f(x) == x or x > 1",
           "functions f : [seq of char] -> nat f(s) == len s",
           "types T = seq of T | nat; functions f : T -> T f(t) == [[t], 1]",
           "types R :: a : nat b :- bool inv r == r.a < 9; values v = inv_R(mk_R(1, true))",
           "types T = nat ord x < y == x > y; values v : T = max_T(1, 2)",
           "functions id[@T] : @T -> @T id(x) == x; values v = id[nat](1) + 1",
           "functions g : nat -> nat -> nat g(a)(b) == a + b pre a > b; values v = pre_g(1)(2)",
           "functions f(s : seq of nat) r : nat == cases s : [x] ^ r, r ^ [x] -> x + f(r) end measure len s",
           "functions f : nat -> nat f(n) == n measure m; m : nat -> nat m(n) == n",
           "functions root(x : real) r : real pre x >= 0 post r * r = x",
           "operations o : bool ==> nat o(-) == return 1; o : char ==> bool o(-) == return o(true) = 1",
           "operations o : () ==> () o() == (dcl m : map nat to nat := {|->}; m(1) := 2; trap - with skip in exit <E>)",
           R"(values a = b + 1; b = 0x1F; mk_(c, -) = mk_('\n', "\u3042"))",
           "values card1 = MATH`sqrt(2); eq = 1; state = 2; pure = 3",
           "values ０番？ = 1; 『錠』≦Σ = ０番？　+ 1",
           "instance variables n : nat := 0; operations o() == n := n + 1 ext wr n post n > n~",
           "operations o() == skip; traces T/one : o(){1, 2}; (o() | ||(o(), o()))",
       }) {
    EXPECT_EQ(lint_vdm(in_class(members)).summary(), "holds") << members;
  }
}

TEST(VdmLint, NamesEachFault) {
  const std::vector<std::pair<const char*, const char*>> cases{
      {"values amount = 1; v = amout", "'amout' is not defined here; did you mean 'amount'?"},
      {"values v = 1 + true", "must be a number, but is bool"},
      {"values v : Entery = 1; types Entry = nat", "did you mean 'Entry'?"},
      {"values v = {x | x in set [1]}", "must be a set"},
      {"values v = 1 = \"a\"", "no value in common"},
      {"values v = 1; v = 2", "already defined"},
      {"types T = U; U = T", "defined as itself"},
      {"types R :: a : nat; values v = mk_R(1, 2)", "has 1 field, but is given 2"},
      {"types R :: a : nat; values v = mk_R(1).b", "no field 'b'"},
      {"functions f : nat -> bool f(n) == n", "must be of type bool"},
      {"functions f : nat * nat -> nat f(n) == n", "its signature has 2"},
      {"functions card : nat -> nat", "the reserved word 'card'"},
      {"instance variables n : nat := 0; functions f : () -> nat f() == n", "a function cannot read"},
      {"instance variables n : nat := 0; operations pure o : () ==> () o() == n := 1",
       "a pure operation cannot change"},
      {"instance variables n : nat := 0; operations o : () ==> () o() == skip pre n~ = 0",
       "only in an operation's postcondition"},
      {"instance variables n : nat := 0; operations static o : () ==> nat o() == return n", "is not static"},
      {"operations o : nat ==> () o(n) == n := 1", "copy it into a 'dcl'"},
      {"operations o : nat ==> nat o(n) == skip", "has no 'return'"},
      {"operations o : nat ==> () o(-) == skip; o : real ==> () o(-) == skip", "cannot be told from"},
      {"operations o : () ==> () o() == (dcl n : nat; n = 1)", "':=' for an assignment"},
      {"values v = new A(1)", "no constructor with 1 parameter"},
      {"values v = 1 != 2", "write <>"},
      {"values v = 'ab'", "between double quotes"},
      {"sync per o => true", "no operation 'o'"},
      {"end A class B is subclass of B end B class A2 end A2 class A", "inherits from itself"},
  };
  for (const auto& [members, message] : cases) EXPECT_THAT(lint_vdm(in_class(members)).summary(), HasSubstr(message));
}

TEST(VdmLint, KeepsPrivateMembersPrivate) {
  const std::string owner =
      in_class("values hidden = 1; protected kin = 2; operations public o : () ==> () o() == skip");
  const auto with = [&](const std::string& other) { return lint_vdm(owner + other).summary(); };
  EXPECT_EQ(with("class B is subclass of A values v = kin end B"), "holds");
  EXPECT_THAT(with("class B is subclass of A values v = hidden end B"), HasSubstr("private"));
  EXPECT_THAT(with("class B values v = A`kin end B"), HasSubstr("protected"));
  EXPECT_THAT(with("class B is subclass of A operations o : () ==> () o() == skip end B"),
              HasSubstr("at least public"));
}

TEST(VdmLint, GivesEveryErrorWithItsColumnInCharacters) {
  const Answer syntax =
      lint_vdm(in_class("types\n  色 = <赤> <青>;\n  数 = nat\n  列 = seq nat;\nvalues\n  値 = (1 + ;\n  次 = 2"));
  EXPECT_THAT(syntax.each("/diagnostics", "line"), ElementsAre("3", "5", "5", "7"));
  EXPECT_THAT(syntax.each("/diagnostics", "column"), ElementsAre("11", "3", "7", "12"));
  const Answer types = lint_vdm(in_class("values\n  残高 = 預金 + 1;\n  上限 : bool = 残高"));
  EXPECT_THAT(types.each("/diagnostics", "line"), ElementsAre("3", "4"));
  EXPECT_THAT(types.each("/diagnostics", "column"), ElementsAre("8", "15"));
}

TEST(VdmLint, ReadsLatexAndKeepsItsLines) {
  const Answer answer = lint_vdm(
      "\\section{It's \"odd}\n\\begin{vdm_al}\nclass A\n\\end{vdm_al}\nprose $x$\n\\begin{vdm_al}\n% aside\nvalues v = "
      "w\nend A\n\\end{vdm_al}\n",
      "model.tex");
  EXPECT_EQ(answer.summary(), "error line 8: 'w' is not defined here; did you mean 'v'?");
}

TEST(VdmLint, ReadsShiftJisOnlyWhenAsked) {
  const std::string text = "class A\rvalues \x95\x5c = \"\x95\x5c\"\rend A\r";  // the second byte is a backslash
  EXPECT_EQ(lint_vdm(text, "old.vpp", {"--encoding", "shift_jis"}).summary(), "holds");
  EXPECT_THAT(lint_vdm(text, "old.vpp").summary(), HasSubstr("--encoding cp932"));
}

TEST(VdmLint, TheClassicReleaseReservesFewerWords) {
  const std::string text = in_class("operations stop : () ==> () stop() == skip");
  EXPECT_EQ(lint_vdm(text, "model.vpp", {"--release", "classic"}).summary(), "holds");
  EXPECT_THAT(lint_vdm(text).summary(), HasSubstr("the reserved word 'stop'"));
}

TEST(VdmLint, ModulesSeeWhatIsExportedAndImported) {
  const std::string library = "module L exports values shown : nat definitions values shown = 1; hidden = 2 end L\n";
  const auto with = [&](const std::string& other) { return lint_vdm(library + other, "model.vdm").summary(); };
  EXPECT_EQ(
      with("module M imports from L values shown renamed one exports all definitions values v = one + L`shown end M"),
      "holds");
  EXPECT_THAT(with("module M imports from L all exports all definitions values v = L`hidden end M"),
              HasSubstr("does not export"));
  EXPECT_THAT(with("module M exports all definitions values v = L`shown end M"), HasSubstr("imports from L all"));
  EXPECT_EQ(with("state S of n : nat init s == s = mk_S(0) end operations o() == S := mk_S(n + 1) post S~.n < n;"
                 "functions f : S -> bool f(s) == post_o(s, mk_S(1))"),
            "holds");
}

TEST(VdmLint, WarnsThatAMutexOfTwoDoesNotKeepOneFromItself) {
  const auto warnings = [](const std::string& rules) {
    return lint_vdm(in_class("operations a() == skip; b() == skip; sync " + rules)).findings("mutex");
  };
  EXPECT_THAT(warnings("mutex(a, b); mutex(a)"), ElementsAre(::testing::EndsWith("add mutex(b)")));
  EXPECT_THAT(warnings("mutex(a, b); mutex(a); per b => #active(b) = 0"), IsEmpty());
}

TEST(VdmLint, AUsersClassTakesThePlaceOfABuiltInOne) {
  EXPECT_EQ(lint_vdm("class Test types public TestResult = bool; values v : TestResult = true end Test\n"
                     "class MATH values public e = 3 end MATH class A values v = MATH`e end A")
                .summary(),
            "holds");
}

TEST(VdmLint, DamagedTextGetsAnAnswerWithAPlace) {
  std::string whole;
  for (const char* name : {"accounts", "machine", "tests"})
    whole += read_file(fmt::format("{}/examples/atm/{}.vdmpp", HANREI_SOURCE, name), 1U << 20U);
  int refused = 0;
  for (unsigned seed = 0; seed < seeds_to_try(200); ++seed) {
    std::mt19937 random(seed);
    std::string text = whole;
    text.replace(random() % text.size(), random() % 12, whole.substr(random() % whole.size(), random() % 12));
    const Answer answer = lint_vdm(text);
    if (answer["/verdict"] == "holds") continue;
    ++refused;
    EXPECT_THAT(answer.summary(), ::testing::StartsWith("error line ")) << "seed " << seed;
  }
  EXPECT_GT(refused, least_expected(100));
}

}  // namespace
}  // namespace hanrei::testing
