#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <map>

#include "engine/graph_model.hpp"
#include "engine/verify.hpp"
#include "support/host.hpp"

namespace hanrei::testing {
namespace {

using engine::Goal;
using engine::Kind;
using engine::Verdict;
using engine::Word;
using Edges = std::vector<GraphModel::Edge>;

Goal safety() { return {Goal::Form::safety, "safety"}; }
Goal reachable() { return {.form = Goal::Form::reachable, .name = "marked", .predicate = GraphModel::marked}; }

engine::Result verify(const GraphModel& model, const std::vector<Goal>& goals, unsigned threads = 2,
                      const Limits& limits = {}) {
  return testing::verify(model, goals, {.threads = threads}, limits);
}

engine::Statistics figures(const engine::Result& result) { return result.statistics.value_or(engine::Statistics{}); }

std::vector<std::string> numbers_along(const std::optional<engine::Trace>& trace) {
  std::vector<std::string> numbers;
  for (const engine::TraceStep& step : trace.value_or(engine::Trace{}).steps)
    numbers.push_back(step.changes.empty() ? "" : step.changes.front().to);
  return numbers;
}

// Every number below the size is reached, by many paths of equal length.
GraphModel tangle(Word size, Word salt = 1) {
  GraphModel model;
  model.edges = [=](Word n) {
    return Edges{{2 * n % size}, {((2 * n) + 1) % size}, {((n * n) + salt) % size}, {(n + 3) % size}};
  };
  return model;
}

GraphModel chain(Word length, engine::Label label) {
  GraphModel model;
  model.edges = [=](Word n) { return n < length ? Edges{{n + 1, label}} : Edges{}; };
  return model;
}

std::map<Word, std::size_t> distances(const GraphModel& model) {
  std::map<Word, std::size_t> distance{{0, 0}};
  std::vector<Word> queue{0};
  for (std::size_t i = 0; i < queue.size(); ++i) {
    for (const auto& edge : model.edges(queue[i])) {
      if (distance.try_emplace(edge.target, distance[queue[i]] + 1).second) queue.push_back(edge.target);
    }
  }
  return distance;
}

RC_GTEST_PROP(Search, FindsOneShortestPathAtAnyThreadCountAndWidth, ()) {
  const auto size = *rc::gen::inRange<Word>(1, 4000);
  GraphModel model = tangle(size, *rc::gen::inRange<Word>(0, 100));
  const Word goal = *rc::gen::resize(100, rc::gen::inRange<Word>(0, size));
  model.marked_states = {goal};
  const engine::Result alone = verify(model, {safety(), reachable()}, 1);
  model.bits = *rc::gen::element(40, 64, 200);
  const engine::Result together = verify(model, {safety(), reachable()}, *rc::gen::inRange(2U, 5U));
  RC_ASSERT(together.verdict() == Verdict::holds);
  RC_ASSERT(figures(together).states == size);
  RC_ASSERT(figures(together).transitions == 4 * size);
  RC_ASSERT(numbers_along(together.checks[1].witness).size() == distances(model).at(goal));
  RC_ASSERT(numbers_along(together.checks[1].witness) == numbers_along(alone.checks[1].witness));
}

TEST(Search, CountsExactlyWhileTheTableGrows) {
  for (const std::size_t bits : {40, 130}) {
    GraphModel model = tangle(700'001);
    model.bits = bits;
    const engine::Result result = verify(model, {safety()}, 3);
    EXPECT_EQ(result.verdict(), Verdict::holds);
    EXPECT_EQ(figures(result).states, 700'001);
    EXPECT_EQ(figures(result).transitions, 4 * 700'001);
  }
}

TEST(Search, StoresTheSuccessorsOfOneStateAcrossSeveralGrowths) {
  GraphModel model;
  model.edges = [](Word n) {
    Edges edges{{0}};
    while (n == 0 && edges.size() < 300'000) edges.push_back({edges.size()});
    return edges;
  };
  EXPECT_EQ(figures(verify(model, {safety()})).states, 300'000);
}

TEST(Search, StopsAtTheSamePointAtAnyThreadCount) {
  GraphModel model = tangle(2'000'003);
  model.failing = {1000, 1001, 1002, 999};
  const engine::Result alone = verify(model, {safety(), reachable()}, 1);
  const engine::Result together = verify(model, {safety(), reachable()}, 4);
  EXPECT_EQ(numbers_along(alone.checks[0].violations.at(0).trace),
            numbers_along(together.checks[0].violations.at(0).trace));
  EXPECT_EQ(figures(alone).states, figures(together).states);
  EXPECT_LT(figures(alone).states, 2'000'003);
  EXPECT_EQ(alone.checks[1].verdict, Verdict::inconclusive);
}

TEST(Search, FindsTheShortestPathToAStateBeyondTheLevelsThatItKept) {
  constexpr Word width = 100'000;
  GraphModel model;
  model.edges = [](Word n) {
    Edges edges{{n + width}};
    while (n == 0 && edges.size() < width) edges.push_back({width + edges.size()});
    return edges;
  };
  model.marked_states = {(16 * width) + 7};
  EXPECT_EQ(numbers_along(verify(model, {reachable()}).checks[0].witness).size(), 16);
}

TEST(Search, FollowsAVeryLongChainToItsDeadlock) {
  const engine::Result result = verify(chain(50'000, GraphModel::system_step), {safety()});
  EXPECT_EQ(result.checks[0].violations.at(0).kind, Kind::deadlock);
  EXPECT_EQ(numbers_along(result.checks[0].violations.at(0).trace).size(), 50'000);
}

TEST(Search, PrefersADeadlockToAFailureThatIsOneStepLonger) {
  GraphModel model;
  model.edges = [](Word n) { return n == 0 ? Edges{{1}, {2}} : Edges{}; };
  model.failing = {1};
  EXPECT_EQ(verify(model, {safety()}).checks[0].violations.at(0).kind, Kind::deadlock);
}

TEST(Deadlock, IsNotAnOrderlyEnd) {
  GraphModel model = chain(3, GraphModel::system_step);
  model.resting = {3};
  EXPECT_EQ(verify(model, {safety()}).verdict(), Verdict::holds);
}

TEST(Deadlock, IsNotHiddenByAnEnvironmentThatMovesForEver) {
  GraphModel model;
  model.edges = [](Word n) { return Edges{{(n + 1) % 5, GraphModel::environment_step}}; };
  const engine::Result result = verify(model, {safety()});
  EXPECT_EQ(result.checks[0].violations.at(0).kind, Kind::deadlock);
  EXPECT_TRUE(numbers_along(result.checks[0].violations.at(0).trace).empty());
}

TEST(Deadlock, IsNotALongWaitForTheEnvironment) {
  GraphModel model;
  std::atomic<std::size_t> expansions = 0;
  model.edges = [&](Word n) {
    ++expansions;
    return n < 20'000 ? Edges{{n + 1, GraphModel::environment_step}} : Edges{{0}};
  };
  EXPECT_EQ(verify(model, {safety()}).verdict(), Verdict::holds);
  EXPECT_LT(expansions, 100'000) << "the wait is walked once, not once from each state";
}

TEST(Verdicts, AnUnreachedGoalIsViolatedOnlyIfNoRunWasCutShort) {
  GraphModel model = tangle(100);
  EXPECT_EQ(verify(model, {reachable()}).checks[0].violations.at(0).kind, Kind::reachability);
  model.failing = {7};
  EXPECT_EQ(verify(model, {reachable()}).verdict(), Verdict::inconclusive);
}

TEST(Verdicts, ACounterexampleThatDoesNotReplayIsNeverShown) {
  struct Liar : GraphModel {
    void for_each_step(engine::StateView /*state*/,
                       const std::function<void(const engine::Step&)>& /*visit*/) const override {}
  } model;
  model.edges = chain(3, GraphModel::system_step).edges;
  EXPECT_THROW(verify(model, {safety()}), std::logic_error);
}

TEST(Limits, EachEndsAnEndlessSearchAsInconclusive) {
  const std::atomic<bool> interrupted = true;
  for (const auto& [limits, expected] :
       {std::pair{Limits{.time = Seconds(0.05)}, Limit::time},
        std::pair{Limits{.memory = resident_memory() + (40 * mebibyte)}, Limit::memory},
        std::pair{Limits{.interrupted = &interrupted}, Limit::interrupt}}) {
    const engine::Result result = verify(tangle(Word{1} << 39U), {safety()}, 2, limits);
    EXPECT_EQ(result.verdict(), Verdict::inconclusive);
    EXPECT_EQ(result.checks[0].verdict, Verdict::inconclusive);
    EXPECT_EQ(result.limit, expected);
  }
}

}  // namespace
}  // namespace hanrei::testing
