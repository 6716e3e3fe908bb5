#include "csp/script.hpp"

namespace hanrei::testing {
namespace {

using Examples = std::vector<std::pair<std::string, std::string>>;

void expect_values(std::string_view script, const Examples& examples) {
  for (const auto& [expression, value] : examples) {
    const Answer answer = on_script("run", script, {"-e", expression});
    EXPECT_EQ(answer["/value"], value) << expression << "\n" << answer.summary();
  }
}

TEST(CspValues, OfNumbersSequencesSetsAndMaps) {
  expect_values("", {{"(-7) / 2", "-4"},
                     {"(-7) % 3", "2"},
                     {"1 + 2 * 3 - #<1, 2>^<3>", "4"},
                     {"<x * y | x <- <1..3>, y <- <1, 10>, x != 2>", "<1, 10, 3, 30>"},
                     {"<x | x <- <1..5>, x > 3>", "<4, 5>"},
                     {"{-1..1}", "{-1, 0, 1}"},
                     {"Set({1, 2})", "{{}, {1}, {1, 2}, {2}}"},
                     {"(<1> < <1, 2>, {1} <= {2}, (1, 5) < (2, 0))", "(true, false, true)"},
                     {"mapUpdate(mapDelete((| 1 => 'a', 2 => 'b' |), 1), 0, 'z')", "(| 0 => 'z', 2 => 'b' |)"},
                     {"card(Map({0, 1}, Bool))", "9"},
                     {"show({(1, true)}) ^ \"!\"", "\"{(1, true)}!\""},
                     {"let f(x)(y) = x - y within (\\ g @ g(1))(f(5))", "4"},
                     {"let <a>^_^<z> = <1..9> within (a, z)", "(1, 9)"}});
}

TEST(CspValues, ComeFromTheFirstOfManyClausesThatMatches) {
  std::string script = "f(1, true) = -1\n";
  for (int n = 0; n < 12; ++n) script += "f(" + std::to_string(n) + ", false) = " + std::to_string(n * n) + "\n";
  expect_values(script + "f(3, _) = -3\nf(n, true) = 100 + n\nf(20, _) = -20\nf(_, _) = 7",
                {{"<f(1, true), f(1, false), f(5 + 6, false), f(3, true)>", "<-1, 1, 121, -3>"},
                 {"<f(4, true), f(20, true), f(20, false), f(21, false)>", "<104, 120, -20, 7>"}});
}

TEST(CspValues, AreLazy) {
  expect_values(R"(
take(0, _) = <>
take(n, <x>^xs) = <x>^take(n - 1, xs)
sieve(<p>^xs) = <p>^sieve(<x | x <- xs, x % p != 0>)
ones = <1>^ones
forever(n) = forever(n + 1) + 1
either(test, a, b) = if test then a else b
sum(<>) = 0
sum(<x>^xs) = x + sum(xs))",
                {{"take(6, sieve(<2..>))", "<2, 3, 5, 7, 11, 13>"},
                 {"take(2, ones)", "<1, 1>"},
                 {"either(true, 1, forever(0)) + either(false, 1 / 0, 2)", "3"},
                 {"sum(<1..20000>)", "200010000"},
                 {"(member(7, diff(Int, {0..5})), member(<1, 2>, Seq({1})), {0..} == {1..})", "(true, false, false)"},
                 {"card({1..1000000000})", "1000000000"}});
}

TEST(CspValues, WithDots) {
  expect_values(R"(
datatype Colour = Red | Mix.{0, 1}.Bool
subtype Pure = Red | Mix.{0}
datatype Tree = Leaf | Node.Tree.Tree
nametype Pair = {0, 1}.{5}
channel paint : Colour.{1, 2}
channel any : Int
channel 送る : Pair
rest(paint.Mix.x) = x
split(paint.c.n) = (c, n)
size(Leaf) = 1
size(Node.l.r) = size(l) + size(r))",
                {{"Pure", "{Red, Mix.0.false, Mix.0.true}"},
                 {"{| paint.Mix.1.true, 送る |}", "{paint.Mix.1.true.1, paint.Mix.1.true.2, 送る.0.5, 送る.1.5}"},
                 {"extensions(paint.Red)", "{1, 2}"},
                 {"rest(paint.Mix.0.true.2)", "0.true.2"},
                 {"split(paint.Mix.0.true.1+1)", "(Mix.0.true, 2)"},
                 {"size(Node.Node.Leaf.Leaf.Leaf)", "3"},
                 {"(member(any.99, Events), member(Node.Leaf.Leaf, Tree))", "(true, true)"}});
}

TEST(CspModules, EachInstanceHasItsOwnChannels) {
  const std::string script = R"(
module Counter(most)
  hidden = most + 1
exports
  channel up : {0..most}
  limit = hidden
  P = up?_ -> STOP
endmodule
instance A = Counter(1)
instance B = Counter(2)
assert A::P [T= B::P
)";
  expect_values(script, {{"(A::limit, B::limit, card(Events))", "(2, 3, 5)"}});
  EXPECT_EQ(verdicts_of(script), "v");
  EXPECT_THAT(error_of(on_script("lint", script + "x = A::hidden")), HasSubstr("12: 'A' does not export 'hidden'"));
}

TEST(CspTypes, AreInferredAcrossDots) {
  const std::string channels = "datatype D = E | F.Bool\nchannel c : {0}.D\nchannel d : Bool\n";
  for (const char* good : {"send(ch, x) = ch!x -> STOP\nP = send(c.0, F.true) [] send(d, true) [] send(c, 0.E)",
                           "id(x) = x\ny = (id(1), id(true))", "P = c?x?F.y -> d!y -> STOP [[ c.0.F <- d ]]",
                           "f :: Eq a => (a, a => Event) -> Proc\nf(x, ch) = x == x & ch.x -> STOP\nP = f(true, d)"})
    EXPECT_EQ(on_script("lint", channels + good).summary(), "holds") << good;
  const Examples bad{{"P = d.0 -> STOP", "a field has type Int, where Bool is needed"},
                     {"P = c.0 -> STOP", "D=>Event, where Event is needed"},
                     {"send(ch) = ch!1 -> STOP\nP = send(d)", "5: in 'send', a field has type Int"},
                     {"x = STOP == SKIP", "cannot be compared for equality"},
                     {"f(x) = x == E or x == F.true", "so write x == (A.1)"},
                     {"f(x) = f", "contains itself"},
                     {"f :: (a) -> a\nf(x) = 1", "where (a) -> a is needed"},
                     {"P = STOP [[ c <- d ]]", "'d' has type Bool=>Event"},
                     {"f(x) = x\ny = f(1, 2)", "takes 1 argument, but is given 2"},
                     {"channel e : {}", "is not settled"}};
  for (const auto& [text, fault] : bad) EXPECT_THAT(error_of(on_script("lint", channels + text)), HasSubstr(fault));
}

TEST(CspText, IsReadAsUsersSaveIt) {
  const Scratch folder;
  folder.write("parts.csp", "-- \x93\xfa\x96\x7b\r\nchannel a\r\nN = 1\r\n");
  const std::string main = folder.write("MAIN.CSP",
                                        "\xEF\xBB\xBFinclude \"parts.csp\"\r\n{- a {- nested -} one -}\r\n"
                                        "P =\u3000a\r\n  -> (N > 1 & P)\r\nassert P :[deadlock free]\r\n");
  EXPECT_EQ(ask({"check", main}).summary(), "violated deadlock");
  EXPECT_EQ(ask({"check", main, "-D", "N=2"})["/verdict"], "holds");
  EXPECT_THAT(ask({"check", main, "-D", "M=2"}).summary(), HasSubstr("no constant 'M'"));
  EXPECT_THAT(ask({"check", main, "--junit", folder.path("parts.csp")}).summary(), HasSubstr("error"));
  EXPECT_THAT(folder.read("parts.csp"), HasSubstr("channel a"));
}

}  // namespace
}  // namespace hanrei::testing
