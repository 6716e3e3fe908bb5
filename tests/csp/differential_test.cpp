#include <fmt/format.h>

#include <algorithm>

#include "csp/oracle.hpp"
#include "csp/script.hpp"
#include "harness/random_design.hpp"

namespace hanrei::testing {
namespace {

// Assertions about random processes, with the verdicts that the textbook semantics gives.
struct Examination {
  // `shape` is a format that each process is put into.
  Examination(unsigned seed, const std::string& function, const std::string& shape) : oracle(seed) {
    script = oracle.declarations() + "channel go\n" + (function.empty() ? "" : "transparent " + function + "\n");
    for (int round = 0; round < 4; ++round) {
      const CspOracle::Term left = oracle.small_term(1 + (round % 3));
      const CspOracle::Term right = oracle.small_term(3);
      const auto written = [&](CspOracle::Term term) {
        return fmt::format(fmt::runtime(shape), oracle.text(term, function));
      };
      for (const std::string model : {"T", "F", "FD"}) {
        add(fmt::format("{} [{}= {}", written(left), model, written(right)), oracle.refines(left, right, model));
        add(fmt::format("{} [{}= {}", written(right), model, written(left)),
            oracle.refines(right, left, model));  // NOLINT(readability-suspicious-call-argument)
        add(fmt::format("{} [{}= {}", oracle.text(right), model, written(right)), true);
        add(fmt::format("{} [{}= {}", written(right), model, oracle.text(right)), true);
        if (model == "T") continue;
        add(fmt::format("{} :[deadlock free [{}]]", written(right), model), oracle.is_deadlock_free(right, model));
        add(fmt::format("{} :[deterministic [{}]]", written(right), model), oracle.is_deterministic(right, model));
      }
      add(written(right) + " :[divergence free]", oracle.is_divergence_free(right));
    }
  }

  void add(const std::string& assertion, bool holds) {
    script += "assert " + assertion + "\n";
    verdicts += holds ? 'h' : 'v';
  }

  CspOracle oracle;
  std::string script;
  std::string verdicts;
};

void examine(unsigned first_seed, unsigned count, const std::string& function, const std::string& shape,
             const Arguments& options = {}) {
  std::string all;
  for (unsigned seed = first_seed; seed < first_seed + seeds_to_try(count); ++seed) {
    const Examination examination(seed, function, shape);
    ASSERT_EQ(verdicts_of(examination.script, options), examination.verdicts) << "seed " << seed << "\n"
                                                                              << examination.script;
    all += examination.verdicts;
  }
  EXPECT_GT(std::ranges::count(all, 'v'), all.size() / 5);
}

TEST(RandomCsp, AsRulesAgreesWithTheTextbook) { examine(0, 20, "", "{}"); }
TEST(RandomCsp, UnreducedAgreesWithTheTextbook) { examine(1000, 10, "", "{}", {"--no-reduction"}); }
// Behind an event, every operator is worked out on terms.
TEST(RandomCsp, AsTermsAgreesWithTheTextbook) { examine(2000, 15, "", "((go -> {}) \\ {{go}})"); }

// Every counterexample either has an event or has not.
TEST(RandomCsp, LosesNoFaultBetweenAvoidingAnEventAndPassingIt) {
  std::size_t only_one_side = 0;
  for (unsigned seed = 4000; seed < 4000 + seeds_to_try(8); ++seed) {
    const Examination examination(seed, "", "{}");
    const std::string without = verdicts_of(examination.script, {"--avoid", "a"});
    const std::string with = verdicts_of(examination.script, {"--through", "{a}"});
    ASSERT_EQ(without.size(), examination.verdicts.size()) << without;
    for (std::size_t i = 0; i < without.size(); ++i) {
      ASSERT_EQ(without[i] == 'v' || with[i] == 'v', examination.verdicts[i] == 'v') << "assertion " << i + 1 << "\n"
                                                                                     << examination.script;
      only_one_side += (without[i] == 'v') != (with[i] == 'v') ? 1 : 0;
    }
  }
  EXPECT_GT(only_one_side, least_expected(20));
}

TEST(CspNarrowing, CutsRunsWithoutMakingADeadlockOrARefusal) {
  const std::string script = R"(channel a, h, bad
channel put : {0..2}
P = a -> h -> put?x -> if x == 2 then bad -> STOP else P
S = a -> put?x -> S
assert P \ {h} :[deadlock free]
assert S [F= P \ {h})";
  EXPECT_EQ(verdicts_of(script), "vv");
  for (const char* events : {"put.2", "put", "h", "{| put.2, bad |}"})
    EXPECT_EQ(verdicts_of(script, {"--avoid", events}), "hh") << events;
  EXPECT_EQ(verdicts_of(script, {"--avoid", "put.1"}), "vv");
  EXPECT_THAT(on_script("check", script, {"--through", "put.1", "--through", "put.0"}).trace(),
              ::testing::IsSupersetOf({"P.put.0", "P.put.1"}));
  EXPECT_EQ(verdicts_of(script, {"--through", "bad", "--avoid", "put.2"}), "ii");
  EXPECT_THAT(verdicts_of(script, {"--avoid", "{1}"}), HasSubstr("is not an event"));
}

TEST(CspAssertions, AreToldInTheWordsOfTheScript) {
  const Scratch folder;
  const std::string script = folder.write("s.csp", R"(channel a, b, tock
P = a -> (b -> P [] a -> STOP)
assert P :[has trace]: <a, a, a>
assert (a -> STOP [] b -> STOP) :[has trace]: <a, b>
assert P :[has trace [T]]: <b>
assert a -> b -> STOP [T= P
assert a -> b -> STOP [T= P :[tau priority over]: {a}
assert STOP [T= (a -> STOP ||| P) :[tau priority over]: {b})");
  const Output output = run({"check", script, "--trace", folder.path("t.json")});
  EXPECT_THAT(output.out, Not(::testing::ContainsRegex("Following|BelowTau|Then|Trace|Hidden|prioritise")));
  EXPECT_THAT(ask({"replay", folder.path("t.json"), script}).each("/checks", "reason"),
              ::testing::AllOf(::testing::SizeIs(6), ::testing::Each("the fault is still there")));
}

class CspCompression : public ::testing::TestWithParam<const char*> {};

TEST_P(CspCompression, KeepsEveryVerdict) { examine(3000, 5, GetParam(), "{}"); }

INSTANTIATE_TEST_SUITE_P(Each, CspCompression,
                         ::testing::Values("sbisim", "dbisim", "wbisim", "diamond", "normal", "tau_loop_factor",
                                           "explicate"));

TEST(CspCompressions, EachLeavesWhatItShould) {
  const auto states = [](const std::string& function, const std::string& process) {
    return on_script("check", "transparent " + function + R"(
channel a, b, c, h
TWICE = a -> a -> TWICE
LOOP = h -> (h -> LOOP [] a -> STOP)
LATER = a -> (b -> STOP [> c -> STOP)
assert CHAOS(Events) [T= )" + function +
                                  "(" + process + ")")["/states"];
  };
  EXPECT_EQ(states("sbisim", "TWICE ||| b -> STOP"), "2");
  EXPECT_EQ(states("tau_loop_factor", "LOOP \\ {h}"), "2");
  EXPECT_EQ(states("wbisim", "(a -> h -> b -> STOP) \\ {h}"), "3");
  EXPECT_EQ(states("sbisim", "(a -> h -> b -> STOP) \\ {h}"), "4");
  // Only weak bisimulation sees that the extra way to c adds nothing.
  const std::string two_ways = "h -> LATER [] b -> (LATER [] a -> c -> STOP)";
  EXPECT_EQ(states("dbisim", two_ways), "6");
  EXPECT_EQ(states("wbisim", two_ways), "5");
  const std::string late_choice =
      "a -> b -> c -> STOP [] a -> b -> (c -> STOP |~| DIV) [] a -> (b -> c -> STOP |~| b -> DIV)";
  EXPECT_LT(std::stoi(states("normal", late_choice)), std::stoi(states("wbisim", late_choice)));
  const std::string nested = "(a -> STOP |~| b -> STOP) |~| (c -> STOP |~| h -> STOP)";
  EXPECT_EQ(states("wbisim", nested), "7");
  EXPECT_EQ(states("diamond", nested), "6");
}

}  // namespace
}  // namespace hanrei::testing
