#include <gtest/gtest.h>

#include "guarded/bare_model.hpp"
#include "guarded/reduction/survey.hpp"
#include "harness/one_model.hpp"

namespace hanrei::testing {
namespace {

using namespace guarded;  // NOLINT(google-build-using-namespace)

// Each counter turns by itself. They lie at the end of an array of `length`, which sets the width of a state.
Program counters(std::uint32_t count, Integer period, std::uint32_t length) {
  const Variable counter{0, {0, period - 1}, length};
  const Local which{0, {length - count, Integer{length} - 1}};
  Program program{.variables = {counter}, .start = std::vector<Integer>(length), .predicates = {0}};
  program.steps =
      block_of(ForEach{which, block_of(Step{block_of(Assign{counter, which, (load(counter, which) + 1) % period})})});
  return program;
}

engine::Statistics search(const engine::Model& model, const engine::SearchOptions& options) {
  const engine::Result result = verify(model, {engine::Goal{}}, options);
  EXPECT_EQ(result.verdict(), engine::Verdict::holds);
  return result.statistics.value_or(engine::Statistics{});
}

TEST(Program, HasTheSameStatesInterpretedAndCompiledAtEachWidth) {
  for (const std::uint32_t length : {4, 44, 170}) {
    for (const auto policy : {engine::CompilePolicy::never, engine::CompilePolicy::always}) {
      const engine::Statistics figures = search(BareModel(counters(4, 7, length)), {.threads = 2, .compile = policy});
      EXPECT_EQ(figures.states, 7 * 7 * 7 * 7);
      EXPECT_EQ(figures.compiled, policy == engine::CompilePolicy::always);
    }
  }
}

TEST(Program, CanBeCompiledWhileThreadsAreSearchingIt) {
  struct Eager : BareModel {
    using BareModel::BareModel;
    [[nodiscard]] std::optional<Seconds> compile_after() const override {
      return BareModel::compile_after() ? std::optional(Seconds(0)) : std::nullopt;
    }
    bool compile(const std::function<bool()>& /*cancelled*/) const override {
      return BareModel::compile([] { return false; });
    }
  };
  const Eager model(counters(6, 9, 6));
  EXPECT_EQ(search(model, {.threads = 3}).states, 531'441);
  EXPECT_NE(model.BareModel::compile_after(), BareModel(counters(6, 9, 6)).compile_after());
}

TEST(Program, SplitIntoManyFunctionsLosesNoStep) {
  const Variable x{0, {0, 999}};
  Program program{.variables = {x}, .start = {0}, .predicates = {0}};
  for (Integer i = 0; i < 1000; ++i)
    program.steps.emplace_back(
        Unit{block_of(If{equal(load(x), i), block_of(Step{block_of(Assign{x, 0, (i + 1) % 1000})}), {}})});
  EXPECT_EQ(search(BareModel(program), {.compile = engine::CompilePolicy::always}).states, 1000);
}

TEST(Program, GoesOnAfterAFaultAndTakesOnlyTheFirstOfFirst) {
  const Variable x{0, {0, 9}};
  const Local choice{7, {0, 3}};
  const Block steps = block_of(ForEach{choice, block_of(Step{block_of(Assign{x, 0, Expr(6) / choice})})});
  Program program{.variables = {x}, .start = {0}, .steps = steps};
  program.steps.emplace_back(First{
      block_of(ForEach{choice, block_of(If{less(1, choice), block_of(Step{block_of(Assign{x, 0, choice})}), {}})})});
  const BareModel model(program);
  std::vector<std::pair<Integer, Integer>> seen;
  model.for_each_step(model.initial_states().front(), [&](const engine::Step& step) {
    seen.emplace_back(step.choices.at(0).value,
                      step.fault == division_by_zero ? -1 : model.layout().read(step.target, x, 0));
  });
  EXPECT_EQ(seen, (std::vector<std::pair<Integer, Integer>>{{0, -1}, {1, 6}, {2, 3}, {3, 2}, {2, 2}}));
}

TEST(Survey, HasWhatDecidesAStepAndWhatItChanges) {
  const Variable a{0, {0, 3}};
  const Variable b{1, {0, 3}, 2};
  const Variable control{2, {0, 1}};
  Block steps = block_of(Step{block_of(Assign{a, 0, load(b, 0)})});
  steps.emplace_back(If{load(a), block_of(Step{{Assign{b, load(a) % 2, 2}, Assign{control, 0, 1}}}), {}});
  Program program{.variables = {a, b, control}, .processes = {{control, 0, {{steps}, {}}}}};
  const Survey survey(program, {}, Budget());
  EXPECT_EQ(survey.steps.at(0).reads, Cells{1});
  EXPECT_EQ(survey.steps.at(0).kills, Cells{0});
  EXPECT_EQ(survey.steps.at(1).reads, Cells{0});
  EXPECT_EQ(survey.steps.at(1).writes, (Cells{1, 2}));
  EXPECT_EQ(survey.steps.at(1).kills, Cells{});
  EXPECT_EQ(survey.steps.at(1).moves.at(0).to.min, 1);
}

}  // namespace
}  // namespace hanrei::testing
