#include <gtest/gtest.h>
#include <rapidcheck/gtest.h>

#include <random>

#include "guarded/bare_model.hpp"

namespace hanrei::testing {
namespace {

using namespace guarded;  // NOLINT(google-build-using-namespace)

constexpr Integer least = std::numeric_limits<Integer>::min();
constexpr Integer greatest = std::numeric_limits<Integer>::max();
constexpr int operators = static_cast<int>(Operator::greater_equal) + 1;

rc::Gen<Integer> awkward_integers() {
  return rc::gen::oneOf(rc::gen::inRange<Integer>(-5, 6), rc::gen::arbitrary<Integer>(),
                        rc::gen::element(least, least + 1, greatest));
}

RC_GTEST_PROP(Estimate, ContainsEveryResultAndForeseesEveryOverflow, ()) {
  for (int number = 0; number < operators; ++number) {
    const auto op = static_cast<Operator>(number);
    const bool is_shift = op == Operator::shift_left || op == Operator::shift_right;
    auto a = *rc::gen::container<std::array<Integer, 3>>(awkward_integers());
    auto b =
        *rc::gen::container<std::array<Integer, 3>>(is_shift ? rc::gen::inRange<Integer>(0, 63) : awkward_integers());
    std::ranges::sort(a);
    std::ranges::sort(b);
    const auto [range, may_overflow] = estimate(op, {a[0], a[2]}, {b[0], b[2]});
    for (const Integer left : a) {
      for (const Integer right : b) {
        const auto result = calculate(op, left, right);
        const bool is_foreseen = result ? range.contains(*result) : may_overflow || (is_division(op) && right == 0);
        RC_ASSERT(is_foreseen);
      }
    }
  }
}

RC_GTEST_PROP(Layout, KeepsEveryElementApart, ()) {
  std::vector<Variable> variables;
  for (std::uint32_t id = 0, count = *rc::gen::inRange(1U, 12U); id < count; ++id) {
    const auto min = *rc::gen::inRange<Integer>(-9, 9);
    variables.push_back(
        {id, {min, min + *rc::gen::element<Integer>(0, 1, 2, 7, 100, 0xFFFFFFFF)}, *rc::gen::element(1U, 1U, 3U, 40U)});
  }
  const Layout layout(variables);
  engine::State state(layout.words());
  for (const Variable& variable : variables) {
    for (std::size_t i = 0; i < variable.length; ++i) {
      RC_ASSERT(layout.read(state, variable, i) == variable.range.min);
      layout.write(state, variable, i, variable.range.max);
      RC_ASSERT(layout.read(state, variable, i) == variable.range.max);
    }
  }
  RC_ASSERT(static_cast<std::size_t>(std::bit_width(state.back())) + (64 * (state.size() - 1)) <= layout.bits());
}

// An expression beside what it must come to, worked out with no folding and no ranges.
struct Sample {
  Expr expression;
  std::optional<Integer> value;
};

class Samples {
 public:
  Samples(unsigned seed, std::uint32_t array_length)
      : random_(seed), variables_{{0, {-3, 4}}, {1, {0, 1'000'000}}, {2, {-100, 100}, array_length}} {
    for (const Variable& variable : variables_) {
      for (std::size_t i = 0; i < variable.length; ++i)
        values_.push_back(variable.range.min + below(variable.range.size()));
    }
  }

  [[nodiscard]] Program program() const { return {.variables = variables_, .start = values_}; }
  [[nodiscard]] Integer read(const Node& leaf, Integer index) const { return values_[leaf.id + index]; }

  Sample next(int depth) {
    if (depth == 0) return leaf();
    const Sample a = next(depth - 1);
    const Sample b = next(static_cast<int>(below(depth)));
    const auto truth = [](const Sample& sample) {
      return sample.value ? std::optional<Integer>(*sample.value != 0) : std::nullopt;
    };
    switch (below(10)) {
      case 0: return {guarded::all_of({a.expression, b.expression}), truth(a) == 1 ? truth(b) : truth(a)};
      case 1: return {guarded::any_of({a.expression, b.expression}), truth(a) == 0 ? truth(b) : truth(a)};
      case 2: return {negation(a.expression), a.value ? std::optional<Integer>(*a.value == 0) : std::nullopt};
      case 3:
        return {conditional(a.expression, b.expression, 7), truth(a) == 1 ? b.value
                                                            : a.value     ? std::optional<Integer>(7)
                                                                          : std::nullopt};
      case 4: return element(a);
      default: break;
    }
    const auto op = static_cast<Operator>(below(operators));
    const bool is_shift = op == Operator::shift_left || op == Operator::shift_right;
    const bool is_defined = a.value && b.value && (!is_shift || Interval{0, 62}.contains(*b.value));
    return {binary(op, a.expression, b.expression),
            is_defined ? calculate(op, a.value.value_or(0), b.value.value_or(0)) : std::nullopt};
  }

 private:
  Integer below(std::uint64_t bound) { return static_cast<Integer>(random_() % bound); }

  Sample leaf() {
    const Integer kind = below(4);
    if (kind < 2) return {load(variables_[kind]), values_[kind]};
    const Integer constant = std::array<Integer, 8>{0, 1, 2, 3, -1, 30, greatest, least}[below(8)];
    return {constant, constant};
  }

  [[nodiscard]] Sample element(const Sample& index) const {
    const Interval indices{0, Integer{variables_[2].length} - 1};
    return {load(variables_[2], within(index.expression, indices, FaultId{first_free_fault})),
            index.value && indices.contains(*index.value) ? std::optional(values_[2 + *index.value]) : std::nullopt};
  }

  std::mt19937 random_;
  std::vector<Variable> variables_;
  std::vector<Integer> values_;
};

// States of one word, of a few words that are kept in registers, and of many.
TEST(Expression, HasOneValueEvaluatedInterpretedAndCompiled) {
  for (const std::uint32_t array_length : {3, 20, 60}) {
    Samples samples(array_length, array_length);
    Program program = samples.program();
    std::vector<engine::Truth> expected;
    for (int i = 0; i < 1000; ++i) {
      const auto [expression, value] = samples.next(1 + (i % 4));
      ASSERT_EQ(evaluate(expression, [&](const Node& leaf, Integer index) { return samples.read(leaf, index); }), value)
          << i;
      program.predicates.push_back(equal(expression, value.value_or(0)));
      expected.push_back(value ? engine::Truth::yes : engine::Truth::undefined);
    }
    const BareModel model(std::move(program));
    int tiers = 0;
    do {
      const auto explorer = model.explorer(engine::Speed::fastest);
      std::vector<engine::Truth> found(expected.size());
      for (std::size_t i = 0; i < found.size(); ++i)
        explorer->evaluate(static_cast<engine::PredicateId>(i), model.initial_states().front(), {&found[i], 1});
      EXPECT_EQ(found, expected) << "tier " << tiers;
      ++tiers;
    } while (model.compile([] { return false; }));
    EXPECT_EQ(tiers, 3);
  }
}

}  // namespace
}  // namespace hanrei::testing
