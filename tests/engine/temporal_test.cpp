#include <gtest/gtest.h>

#include <random>

#include "engine/graph_model.hpp"
#include "engine/temporal/translation.hpp"

namespace hanrei::testing {
namespace {

using engine::Formula;
using engine::Goal;
using engine::Verdict;
using engine::Word;
using Edges = std::vector<GraphModel::Edge>;

Formula random_formula(std::mt19937& random, int depth) {
  if (depth == 0 || random() % 8 == 0) {
    return random() % 16 == 0 ? Formula() : Formula(engine::PredicateId{static_cast<std::uint32_t>(random() % 3)});
  }
  const Formula a = random_formula(random, depth - 1);
  const Formula b = random_formula(random, depth - 1);
  return std::array{!a,
                    a & b,
                    a | b,
                    next(a),
                    always(a),
                    eventually(a),
                    until(a, b),
                    release(a, b),
                    weak_until(a, b),
                    equivalent(a, b),
                    always(eventually(a))}[random() % 11];
}

TEST(Translation, AcceptsJustTheWordsThatSatisfyTheFormula) {
  unsigned satisfied = 0;
  for (unsigned seed = 0; seed < 600; ++seed) {
    std::mt19937 random(seed);
    const Formula formula = random_formula(random, 4);
    const engine::Automaton automaton = translate(formula, Budget()).value_or(engine::Automaton{});
    ASSERT_FALSE(automaton.states.empty()) << "seed " << seed;
    for (int i = 0; i < 20; ++i) {
      engine::LassoWord word{std::vector<engine::Letter>(1 + (random() % 6))};
      for (engine::Letter& letter : word.letters) letter = random() % 8;
      word.loop_start = random() % word.letters.size();
      ASSERT_EQ(accepts(automaton, word), satisfies(word, formula)) << "seed " << seed;
      satisfied += satisfies(word, formula) ? 1 : 0;
    }
  }
  EXPECT_GT(satisfied, 3000);
  EXPECT_LT(satisfied, 9000);
}

TEST(Translation, GivesTheUsualFormulasTheirSmallestAutomata) {
  const Formula p(engine::PredicateId{0});
  const Formula q(engine::PredicateId{1});
  const auto states = [](const Formula& formula) {
    return translate(formula, Budget()).value_or(engine::Automaton{}).states.size();
  };
  EXPECT_EQ(states(always(eventually(p)) & always(eventually(q))), 1);
  EXPECT_EQ(states(!always(implies(p, eventually(q)))), 2);
  EXPECT_EQ(states(eventually(always(p)) & eventually(always(q))), 2);
  EXPECT_EQ(states(eventually(eventually(p)) | eventually(q)), 2);
  EXPECT_EQ(states(always(p) & eventually(!p)), 1);
}

engine::Check check(const GraphModel& model, Goal goal, unsigned threads = 2) {
  return verify(model, {std::move(goal)}, {.threads = threads}).checks.at(0);
}

Goal again_and_again() {
  return {.form = Goal::Form::temporal, .formula = always(eventually(Formula(GraphModel::marked)))};
}

engine::Trace trace_of(const engine::Check& check) { return check.violations.at(0).trace.value_or(engine::Trace{}); }

// Rings of ten states, each left only through its marked first state.
GraphModel rings(Word count) {
  GraphModel model;
  model.edges = [=](Word n) {
    Edges edges{{n % 10 == 9 ? n - 9 : n + 1}};
    if (n % 10 == 0) edges.insert(edges.end(), {{(2 * n + 10) % (10 * count)}, {(2 * n + 20) % (10 * count)}});
    return edges;
  };
  for (Word ring = 0; ring < count; ++ring) model.marked_states.insert(10 * ring);
  return model;
}

TEST(Lasso, IsFoundInOneRingOfManyAndIsTheSameAtAnyThreadCountAndWidth) {
  GraphModel model = rings(3000);
  EXPECT_EQ(check(model, again_and_again()).verdict, Verdict::holds);
  model.marked_states.erase(29'990);
  model.marked_states.erase(29'000);
  const engine::Trace alone = trace_of(check(model, again_and_again(), 1));
  model.bits = 128;
  const engine::Trace together = trace_of(check(model, again_and_again(), 3));
  EXPECT_EQ(together.last, alone.last);
  EXPECT_EQ(together.loop_start, alone.loop_start);
  EXPECT_LE(alone.steps.size() - alone.loop_start.value_or(0), 10);
  EXPECT_LE(alone.steps.size(), 23);
}

TEST(Lasso, ARunThatEndsRepeatsItsLastStateUnlessOnlyEndlessRunsCount) {
  GraphModel model;
  model.edges = [](Word n) { return n < 3 ? Edges{{n + 1}} : Edges{}; };
  model.marked_states = {1};
  Goal goal = again_and_again();
  EXPECT_EQ(trace_of(check(model, goal)).loop_start, 3);
  goal.extends_runs = false;
  EXPECT_EQ(check(model, goal).verdict, Verdict::holds);
}

TEST(Lasso, IsNotRuledOutBeyondAStepThatFails) {
  GraphModel model = rings(3);
  model.failing = {4};
  EXPECT_EQ(check(model, again_and_again()).verdict, Verdict::inconclusive);
}

// Each state of a long path has a tree beside it that is too large to search.
GraphModel tree_with_deep(Word depth, const std::function<Edges(Word)>& at_bottom) {
  GraphModel model;
  model.bits = 63;
  model.edges = [=](Word n) {
    constexpr Word off_path = Word{1} << 20U;
    if (n >= off_path) return n >= Word{1} << 50U ? Edges{{n + 1}} : Edges{{2 * n}, {(2 * n) + 1}};
    return n >= depth ? at_bottom(n) : Edges{{n + 1}, {off_path + n}};
  };
  return model;
}

TEST(Scout, FindsALassoFarBeyondTheReachOfBreadthFirst) {
  const GraphModel model = tree_with_deep(500, [](Word n) { return Edges{{n == 500 ? 501U : 500U}}; });
  const engine::Trace trace = trace_of(check(model, again_and_again()));
  EXPECT_EQ(trace.loop_start, 500);
  EXPECT_EQ(trace.steps.size(), 502);
}

TEST(Scout, FindsADeepFaultShortensTheWayAndSaysItMayNotBeShortest) {
  GraphModel model = tree_with_deep(900, [](Word /*n*/) { return Edges{}; });
  model.edges = [plain = model.edges](Word n) {
    Edges edges = plain(n);
    if (n < 890) edges.insert(edges.begin() + 1, {n + 10});
    return edges;
  };
  const engine::Trace trace = trace_of(check(model, {}));
  EXPECT_FALSE(trace.is_shortest);
  EXPECT_LE(trace.steps.size(), 99);
}

TEST(AlwaysReachable, GivesTheNearestStateWithNoWayBack) {
  GraphModel model;
  model.edges = [](Word n) { return n < 6 ? Edges{{0}, {n + 1}} : Edges{{n < 9 ? n + 1 : 7}}; };
  model.marked_states = {0};
  const Goal goal{.form = Goal::Form::always_reachable, .predicate = GraphModel::marked};
  EXPECT_EQ(trace_of(check(model, goal)).steps.size(), 6);
  model.marked_states = {8};
  EXPECT_EQ(check(model, goal).verdict, Verdict::holds);
}

}  // namespace
}  // namespace hanrei::testing
