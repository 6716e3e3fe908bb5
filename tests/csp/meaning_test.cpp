#include <algorithm>

#include "csp/script.hpp"

namespace hanrei::testing {
namespace {

constexpr std::string_view declarations = R"(
channel a, b, c, tock
channel n, m : {0..2}
transparent chase, normal
external prioritise, prioritisepo
)";

std::string verdicts_with_events(const std::string& script, const Arguments& options = {}) {
  return verdicts_of(std::string(declarations) + script, options);
}

// Each is equal to the other, and at least one differs from STOP.
void expect_equal(const std::string& left, const std::string& right, const std::string& definitions = "") {
  EXPECT_EQ(verdicts_with_events(definitions + "\nL = " + left + "\nR = " + right +
                                 "\nassert L [FD= R\nassert R [FD= L\nassert L [F= R\nassert STOP [FD= L"),
            "hhhv")
      << left;
}

TEST(CspOperators, ObeyTheirLaws) {
  expect_equal("n?x:{0, 2} -> m!x -> STOP", "n.0 -> m.0 -> STOP [] n.2 -> m.2 -> STOP");
  expect_equal("n$x:{0, 1} -> STOP", "n.0 -> STOP |~| n.1 -> STOP");
  expect_equal("; x : <2, 0> @ n.x -> SKIP", "n.2 -> n.0 -> SKIP");
  expect_equal("(||| x : {} @ STOP) ; a -> [] x : {} @ SKIP", "a -> STOP");
  expect_equal("|| x : {0, 1} @ [{a, n.x}] n.x -> a -> b -> STOP",
               "n.0 -> n.1 -> a -> STOP [] n.1 -> n.0 -> a -> STOP");
  expect_equal("[m <-> n] x : <1, 2> @ COPY", "BUFFER(2, {(n.x, m.x) | x <- {0..2}})", "COPY = n?x -> m!x -> COPY");
  expect_equal("(n.1 -> a -> STOP) [[ n <- m, a <- b, a <- c ]]", "m.1 -> (b -> STOP [] c -> STOP)");
  expect_equal("(a -> b -> c -> STOP) |\\ {b}", "b -> STOP");
  expect_equal("(a -> c -> STOP [] b -> STOP) [+ {a} +] (a -> STOP [] b -> b -> STOP)",
               "a -> c -> STOP [] b -> STOP [] b -> b -> STOP");
  expect_equal("(a -> c -> STOP) /+ {a} +\\ (a -> b -> STOP)", "a -> (c -> b -> STOP [] b -> STOP)");
  expect_equal("CHAOS({a})", "X", "X = STOP |~| a -> X");
}

TEST(CspOperators, DoNotPileUpInARecursion) {
  expect_equal("P", "DIV", "P = (a -> P) \\ {a}");
  expect_equal("P", "X", "P = (a -> P) [[ a <- b, b <- a ]]\nX = b -> a -> X");
  expect_equal("P", "X", "P = (a -> SKIP ||| b -> SKIP) ; P\nX = a -> b -> X [] b -> a -> X");
  expect_equal("P", "RUN({a})", "P = a -> normal(P)");
}

TEST(CspOperators, GivePriority) {
  expect_equal("prioritise(a -> STOP [] b -> STOP [] c -> STOP, <{a}, {b}>)", "a -> STOP [] c -> STOP");
  expect_equal("prioritise((a -> c -> STOP [] b -> STOP) \\ {a}, <{}, {b}>)", "c -> STOP");
  expect_equal("prioritisepo(a -> STOP [] c -> STOP, {a, b, c}, {(a, b), (b, c)}, {a})", "a -> STOP");
  expect_equal("chase((a -> c -> STOP [] b -> STOP) \\ {a})", "c -> STOP");
  EXPECT_EQ(verdicts_with_events(
                "P = (a -> STOP [] b -> STOP) \\ {a}\nassert STOP [T= P\nassert STOP [T= P :[tau priority over]: {b}"),
            "vh");
}

TEST(CspOperators, LetTimePassInATimedSection) {
  expect_equal("P", "X", R"(
Timed(\ _ @ 1) { P = timed_priority(a -> WAIT(1) ; b -> STOP) }
X = tock -> X [] a -> tock -> tock -> Y
Y = tock -> Y [] b -> RUN({tock}))");
}

TEST(CspAssertions, DependOnTheModel) {
  EXPECT_EQ(verdicts_with_events(R"(
D = a -> DIV
T = a -> b -> STOP [] a -> c -> STOP
assert D :[deadlock free [F]]
assert D :[deadlock free]
assert D :[deterministic [F]]
assert D :[deterministic]
assert D [FD= a -> b -> STOP
assert D [F= a -> STOP
assert SKIP :[deadlock free]
assert SKIP [] a -> STOP :[deterministic]
assert T :[has trace [T]]: <a, c>
assert T :[has trace]: <a, c>
assert T :[has trace]: <a>
assert T :[has trace [T]]: <a, a>
assert not T :[deterministic]
assert not T [T= T)"),
            "hvhvhvhvhvhvhv");
}

TEST(CspComponents, MayBeEndlessOrFaultyWhereTheWholeNeverGoes) {
  EXPECT_EQ(verdicts_with_events(R"(
COUNT(k) = a -> COUNT(k + 1) [] k > 0 & b -> COUNT(k - 1)
UP_TO(k) = k < 12000 & a -> UP_TO(k + 1) [] k > 0 & b -> UP_TO(k - 1)
WRONG(k) = a -> n!k -> WRONG(k + 1)
assert COUNT(0) [| {a, b} |] UP_TO(0) :[deadlock free]
assert COUNT(0) [T= UP_TO(0)
assert UP_TO(0) [T= COUNT(0)
assert RUN(Events) [T= WRONG(0) [| {a} |] a -> a -> STOP)"),
            "hhvh");
}

TEST(CspComponents, AreFoundBehindAPrefixAndBeforeASemicolon) {
  const Answer answer = on_script("check", R"(
channel go, done
channel up, down : {1..11}
WORKER(i) = up.i -> down.i -> SKIP
ROUND = go -> (||| i : {1..11} @ WORKER(i)) ; done -> ROUND
SPEC = go -> done -> SPEC
assert SPEC [FD= ROUND \ {| up, down |}
assert go -> STOP [T= ROUND \ {| up, down |})");
  EXPECT_THAT(answer.each("/checks", "verdict"), ElementsAre("holds", "violated"));
  EXPECT_EQ(answer["/checks/1/trace/1/machine"].substr(0, 7), "WORKER(");
  EXPECT_EQ(answer.trace(1).size(), 25);
}

TEST(CspComponents, GiveTheSameCountsOnAnyThreadsAndAtAnyWidth) {
  const std::string script = R"(
channel pass : {0..N}
channel show : {1..N}
CELL(i) = pass.i-1 -> (pass.i -> CELL(i) [] i <= 3 & show.i -> pass.i -> CELL(i))
LIMIT(k) = k < 3 & pass.0 -> LIMIT(k + 1) [] k > 0 & pass.N -> LIMIT(k - 1)
N = 0
assert LIMIT(0) [FD= ((|| i : {1..N} @ [{pass.i-1, pass.i, show.i}] CELL(i)) [| {pass.0, pass.N} |] LIMIT(0))
                     \ diff(Events, {pass.0, pass.N}))";
  for (const int cells : {20, 58, 59, 70}) {
    // Up to three tokens; one in any of the first three cells has two states.
    const int plain = cells - 3;
    const int pairs = plain * (plain - 1) / 2;
    const int states =
        1 + (6 + plain) + (12 + (6 * plain) + pairs) + (8 + (12 * plain) + (6 * pairs) + (pairs * (plain - 2) / 3));
    for (const char* threads : {"1", "2"}) {
      EXPECT_EQ(on_script("check", script, {"-D", "N=" + std::to_string(cells), "--threads", threads, "--no-reduction"})
                    .summary(),
                "holds " + std::to_string(states));
    }
  }
}

TEST(CspComponents, ThatAreCopiesAreOnlyCounted) {
  const std::string script = "channel a, b, c\nP = a -> b -> c -> P\nassert ||| i : {1..6} @ P :[deadlock free]";
  EXPECT_EQ(on_script("check", script).summary(), "holds 28");
  EXPECT_EQ(on_script("check", script, {"--no-reduction"}).summary(), "holds 729");
}

constexpr std::string_view relay = R"(channel put, mid, get, poll
IN = put -> mid -> IN
OUT = mid -> get -> OUT [] poll -> OUT
RELAY = (IN [| {mid} |] OUT) \ {mid}
EAGER = put -> get -> EAGER [] poll -> EAGER
assert RUN({put, poll}) [T= RELAY
assert RUN({put, get, poll}) [F= RELAY
assert RELAY \ {poll} :[divergence free]
)";

TEST(CspCounterexamples, ShowHiddenEventsRefusalsAndDivergences) {
  const Answer answer = on_script("check", relay);
  EXPECT_THAT(answer.trace(0), ElementsAre("IN.put", "IN.mid", "OUT.get"));
  EXPECT_EQ(answer["/checks/0/trace/1/notes"], R"(["hidden","with OUT"])");
  EXPECT_EQ(answer["/checks/0/trace/2/line"], "3");
  EXPECT_THAT(answer["/checks/0/message"], HasSubstr("after <put>, the implementation can do get"));
  EXPECT_THAT(answer["/checks/1/message"], HasSubstr("and so refuse {get}"));
  EXPECT_THAT(answer["/checks/2/message"], HasSubstr("with the hidden events {poll}"));
  EXPECT_EQ(answer["/checks/2/loop"], "0");
  EXPECT_THAT(on_script("check", relay, {"--property", "3"}).each("/checks", "kind"), ElementsAre("livelock"));
}

TEST(CspCounterexamples, AreReportedAndReplayed) {
  const Scratch folder;
  const std::string file = folder.write("relay.csp", relay);
  ask({"check", file, "--trace", folder.path("runs.json"), "--report", folder.path("report.html")});
  EXPECT_THAT(folder.read("report.html"), HasSubstr("EAGER = put"));
  EXPECT_THAT(ask({"replay", folder.path("runs.json"), file}).each("/checks", "verdict"),
              ElementsAre("violated", "violated", "violated"));
  EXPECT_EQ(ask({"check", folder.write("empty.csp", ""), "--report", folder.path("empty.html")})["/verdict"], "holds");
  std::string changed(relay);
  changed.replace(changed.find("RUN({put, poll})"), 0, "RUN({get}) ||| ").erase(changed.find(" [] poll -> OUT"), 15);
  folder.write("relay.csp", changed);
  EXPECT_THAT(ask({"replay", folder.path("runs.json"), file}).each("/checks", "reason"),
              ElementsAre(HasSubstr("no check called"), HasSubstr("still there"), HasSubstr("departs at step 1")));
}

TEST(CspProcesses, AreSteppedThroughAndTested) {
  const Scratch folder;
  const std::string file = folder.write("relay.csp", relay);
  EXPECT_THAT(run({"run", file, "--process", "IN"}, false, "1\n").out, HasSubstr("mid"));
  const Answer suite = ask({"tests", file, "--process", "RELAY", "-o", folder.path("tests.json")});
  EXPECT_EQ(suite["/verdict"], "holds");
  EXPECT_THAT(suite.findings("uncovered"), IsEmpty());
  for (const char* event : {"put", "mid", "get", "poll"}) EXPECT_THAT(folder.read("tests.json"), HasSubstr(event));
  EXPECT_EQ(ask({"replay", folder.path("tests.json"), file, "--process", "RELAY"})["/verdict"], "holds");
  EXPECT_THAT(ask({"tests", file, "--process", "1 + 1", "-o", folder.path("no.json")}).summary(),
              HasSubstr("not a process"));
}

// Every order of the events in which the first to notify has fired, and the others fire before they are turned off.
Strings conflict_orders(int controllers) {
  Strings orders;
  for (int first = 0; first < controllers; ++first) {
    Strings events;
    for (int i = 0; i < controllers; ++i) {
      for (const char* kind : {"n.", "o.", "t."}) events.push_back(kind + std::to_string(i));
    }
    std::erase(events, "o." + std::to_string(first));
    std::ranges::sort(events);
    do {
      const auto at = [&](const char* kind, int i) { return std::ranges::find(events, kind + std::to_string(i)); };
      bool fits = at("t.", first) < at("n.", first);
      for (int i = 0; i < controllers; ++i)
        fits &= i == first || (at("n.", first) < at("n.", i) && at("t.", i) < at("o.", i));
      if (!fits) continue;
      std::string& order = orders.emplace_back();
      for (const std::string& event : events) order += (order.empty() ? "<" : ", ") + event;
    } while (std::ranges::next_permutation(events).found);
  }
  return orders;
}

TEST(CspConflictLibrary, HasExactlyTheOrdersOfAConflict) {
  for (const auto& [controllers, count] : {std::pair(2, 20), std::pair(3, 2520)}) {
    const Strings orders = conflict_orders(controllers);
    EXPECT_EQ(orders.size(), count);
    std::string script = "include \"hanrei/conflict.csp\"\nchannel t, n, o : {0..3}\nC = {(t.i, n.i, o.i) | i <- {0.." +
                         std::to_string(controllers - 1) + "}}\nORDERS = [] order : {";
    for (const std::string& order : orders) script += order + (&order == &orders.back() ? ">" : ">,\n");
    script += R"(} @ ; e : order @ e -> SKIP
assert ORDERS [T= CONF_N(C)
assert CONF_N(C) [T= ORDERS
assert ORDERS ||| o.3 -> SKIP [T= CONF_MN(union(C, {(t.3, n.3, o.3)}), C)
assert CONF_MN(union(C, {(t.3, n.3, o.3)}), C) [T= ORDERS ||| o.3 -> SKIP
assert CONF_F(C, (t.0, n.0, o.0)) [T= ORDERS)";
    EXPECT_EQ(verdicts_of(script), "hhhhv");
  }
}

TEST(CspExample, FindsTheLostMessage) {
  EXPECT_THAT(ask({"check", HANREI_SOURCE "/examples/lift-door.csp"}).each("/checks", "verdict"),
              ElementsAre("holds", "violated", "holds", "holds"));
}

}  // namespace
}  // namespace hanrei::testing
