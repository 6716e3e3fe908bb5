#include <fmt/format.h>
#include <gmock/gmock.h>

#include <random>

#include "harness/random_design.hpp"
#include "notations/eventb/evaluation/compiler.hpp"
#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/project/machine.hpp"
#include "notations/eventb/proof/prover.hpp"
#include "support/text.hpp"

namespace hanrei::eventb::concrete {
namespace {

const Type element_type = Type::carrier("S");
const std::vector<Symbol> free_names{{"x", element_type},
                                     {"n", Type::integer()},
                                     {"s", Type::set_of(element_type)},
                                     {"r", Type::relation(element_type, element_type)}};

Formula typed(const std::string& text) {
  Scope scope{{"S", Type::set_of(element_type)}, {"a", element_type}, {"b", element_type}, {"c", element_type}};
  for (const Symbol& symbol : free_names) scope[symbol.name] = symbol.type;
  return read_formula(text, scope);
}

TEST(EventbValues, FollowTheHandbook) {
  for (const char* law : {
           "-1 / 2 = 0 & -7 / -2 = 3 & 7 mod 3 = 1 & 0 ^ 0 = 1",
           "2 ^ 100 - 1 = 1267650600228229401496703205375 & 2 ^ 64 / 2 ^ 63 = 2 & -(2 ^ 70) < 5",
           "4611686018427387903 + 1 - 1 = 4611686018427387903 & 3037000500 * 3037000500 > 0",
           "min({2 ^ 70, -(2 ^ 70), 3}) = -(2 ^ 70) & {2 ^ 70 |-> 1, 2 |-> 3}(2 ^ 70) = 1",
           "card(1 .. 10 ^ 30) = 10 ^ 30 & card(3 .. 1) = 0 & 5 : 1 .. 10 ^ 30",
           "card(POW(1 .. 4)) = 16 & card(POW1(BOOL)) = 3 & card(1 .. 3 >->> 1 .. 3) = 6",
           "card(1 .. 3 +-> BOOL) = 27",
           "card(1 .. 3 -->> BOOL) = 6 & card(1 .. 2 >+> 1 .. 3) = 13 & card(BOOL <<-> BOOL) = 9",
           "card(BOOL <<->> BOOL) = 7",
           "card(1 .. 0 --> BOOL) = 1 & card(BOOL --> 1 .. 0) = 0 & card(1 .. 0 -->> BOOL) = 0",
           "card(1 .. 0 >->> 1 .. 0) = 1",
           "{1 |-> 2, 2 |-> 3} ; {2 |-> 5} = {1 |-> 5} & {2 |-> 5} circ {1 |-> 2} = {1 |-> 5}",
           "{1 |-> 2, 1 |-> 3, 2 |-> 2} <+ {1 |-> 0} = {1 |-> 0, 2 |-> 2}",
           "{1 |-> 2} >< {1 |-> 3, 2 |-> 3} = {1 |-> (2 |-> 3)} & {1 |-> 2} || {3 |-> 4} = {1 |-> 3 |-> (2 |-> 4)}",
           "union({{1}, {2}}) = {1, 2} & inter({{1, 2}, {2}}) = {2}",
           "(UNION i . i : 1 .. 2 | {i, 2 * i}) = {1, 2, 4}",
           "partition(1 .. 3, {1}, {2, 3}) & not partition(1 .. 3, {1, 2}, {2, 3})",
           "(%i . i : NAT | i * i)(1000) = 1000000 & (%i . i : NAT | i + 1)[{1, 2}] = {2, 3} & succ(4) = 5",
           "{1, 2} <| id = {1 |-> 1, 2 |-> 2} & prj2(1 |-> TRUE) = TRUE & {1 |-> 2} ; succ = {1 |-> 3}",
           "1000 : {i . i : NAT & i mod 2 = 0 | i} & -1 /: dom(%i . i : NAT | 0) & (NAT \\ {1}) /\\ {0, 1} = {0}",
           "{1 |-> 2} : NAT +-> NAT & {1 |-> 2} /: NAT --> NAT & {-1} /: POW(NAT) & not finite(NAT) & NAT /= {1}",
           "(#i . i > 1000 & i < 1002) & not (!i . i : NAT => i < 2) & (!i, j . i |-> j : {1 |-> 2} => i < j)",
           "{i | i = 70 or i = 90} = {70, 90} & (#i . (1 > 0 => i = 77) & (1 < 0 => i = 5)) & (#i . 3 - i = 1000)",
           "(1 = 0 => 1 / 0 = 1) & (!i, j . i : 0 .. 2 & j : NAT & j < i & j = 2 / i => j >= 0)",
       }) {
    EXPECT_EQ(truth_of(typed(law)), true) << law;
    EXPECT_EQ(truth_of(make(Op::negation, {typed(law)})), false) << law;
  }
}

TEST(EventbValues, AreNeverGuessed) {
  for (const char* open : {"!i . i : NAT => i * i < 1000", "#i . i * i = 1000000", "card({i | i > 0}) = 3",
                           "NAT = {i | i * i < 10000 & i >= 0}", "finite({i | i > 0})", "max(NAT) = 3", "1 / 0 = 0",
                           "(-1) mod 2 = 1", "{1 |-> 2}(3) = 0", "{1 |-> 2, 1 |-> 3}(1) = 2", "min(1 .. 0) = 0",
                           "2 ^ (2 ^ 40) > 0", "!i, j . i : 0 .. 2 & j : NAT & j = 2 / i => j >= 0"})
    EXPECT_EQ(truth_of(typed(open)), std::nullopt) << open;
}

// In a template, each capital after a $ stands for a random formula of that kind.
class FormulaMaker {
 public:
  explicit FormulaMaker(unsigned seed) : random_(seed) {}

  std::string make(char kind, int depth) {
    static const std::map<char, std::pair<std::size_t, std::vector<std::string>>> forms{
        {'E', {4, {"a", "b", "c", "x", "$R($E)"}}},
        {'N',
         {4,
          {"n", "0", "1", "2", "$N + $N", "$N - $N", "$N * $N", "$N / $N", "$N mod $N", "card($S)", "min($I)",
           "$F($E)"}}},
        {'S',
         {4,
          {"s", "S", "{$E}", "{$E, $E}", "$S \\/ $S", "$S /\\ $S", "$S \\ $S", "dom($R)", "ran($R)", "$R[$S]",
           "$F~[$I]", "{x . x : S & x : $S & $P | x}"}}},
        {'I',
         {2,
          {"$N .. $N", "{$N, $N}", "$I \\/ $I", "$I \\ $I", "NAT /\\ $I", "ran($F)",
           "{n . n : -3 .. 5 & n : $I | $N}"}}},
        {'R',
         {3,
          {"r", "{$E |-> $E}", "{a |-> b, b |-> c, c |-> c}", "$S ** $S", "$R \\/ $R", "$R \\ $R", "$R /\\ $R",
           "$R <+ $R", "$R ; $R", "$R~", "$S <| $R", "$S <<| $R", "$R |> $S", "$R |>> $S", "$S <| id",
           "%x . x : S & x : $S | $E"}}},
        {'F',
         {2, {"S ** {$N}", "{$E |-> $N, $E |-> $N}", "$F <+ $F", "$R ; $F", "$F |> $I", "%x . x : S & x : $S | $N"}}},
        {'P',
         {9,
          {"$E = $E",
           "$E : $S",
           "$N <= $N",
           "$N = $N",
           "$N : $I",
           "$S <: $S",
           "$S = $S",
           "$E |-> $E : $R",
           "$R <: $R",
           "$R : $S +-> $S",
           "$R : $S >-> $S",
           "$R : $S +->> $S",
           "$R : $S <<-> $S",
           "$F : $S --> $I",
           "$S <<: $S",
           "$I <: $I",
           "$R = $R",
           "partition($S, $S, $S)",
           "$P & $P",
           "$P or $P",
           "$P => $P",
           "$P <=> $P",
           "not $P",
           "!x . x : S & x : $S => $P",
           "#n . n : -2 .. 4 & n : $I & $P",
           "#s . s <: S & s <: $S & $P"}}}};
    const auto& [leaves, all] = forms.at(kind);
    const std::string& form = all[random_() % (depth > 0 ? all.size() : leaves)];
    std::string text = "(";
    for (std::size_t at = 0; at < form.size(); ++at)
      text += form[at] == '$' ? make(form[++at], depth - 1) : form.substr(at, 1);
    return text + ")";
  }

  Substitution values() {
    const auto pick = [&](std::initializer_list<const char*> texts) {
      return typed(std::data(texts)[random_() % texts.size()]);
    };
    return {{"x", pick({"a", "b", "c"})},
            {"n", pick({"-1", "0", "2", "3"})},
            {"s", pick({"{a}", "{b, c}", "{a} \\ {a}"})},
            {"r", pick({"{a |-> b}", "{a |-> a, b |-> c, c |-> b}", "{b |-> a, b |-> b}"})}};
  }

 private:
  std::mt19937 random_;
};

struct Desk {
  explicit Desk(bool is_fast)
      : universe({{"S", {"a", "b", "c"}}}, {}, budget, is_fast), frame(budget, is_fast ? 16 : 0) {
    for (const Word element : {0, 1, 2}) compiler.fix(std::string(1, static_cast<char>('a' + element)), element);
    for (const Symbol& symbol : free_names) slots.push_back(compiler.declare(symbol));
  }

  void set(const Substitution& values) {
    frame.start();
    for (std::size_t i = 0; i < slots.size(); ++i)
      frame.slots[slots[i]] = compiler.compile(values.at(free_names[i].name))(frame);
  }

  // Empty if it has no value.
  std::string text_of(const Formula& formula, const Code& code) {
    frame.start();
    const Word value = code(frame);
    return frame.is_troubled() ? "" : compiler.sort_of(formula->type).text(value);
  }

  Budget budget;
  Universe universe;
  Compiler compiler{universe};
  Frame frame;
  std::vector<Slot> slots;
};

TEST(EventbValues, AreTheSameAsBitsWithAMemoAndAsPlainLists) {
  int defined = 0;
  for (unsigned seed = 0; seed < testing::seeds_to_try(600); ++seed) {
    FormulaMaker maker(seed);
    const Formula formula = typed(maker.make("PSRFI"[seed % 5], 3));
    Desk fast(true);
    Desk plain(false);
    const Code fast_code = fast.compiler.compile(formula);
    const Code plain_code = plain.compiler.compile(formula);
    for (int turn = 0; turn < 6; ++turn) {
      const Substitution values = maker.values();
      fast.set(values);
      plain.set(values);
      const std::string text = fast.text_of(formula, fast_code);
      const std::string other = plain.text_of(formula, plain_code);
      // Which of a witness and an ill-defined case a quantifier meets first depends on the order of the words.
      if (text.empty() || other.empty()) continue;
      ASSERT_EQ(text, other) << "seed " << seed << ": " << to_text(formula);
      ++defined;
    }
  }
  EXPECT_GT(defined, testing::least_expected(1500));
}

TEST(EventbSearch, FindsJustTheSolutionsThatTryingAllValuesDoes) {
  int solvable = 0;
  for (unsigned seed = 0; seed < testing::seeds_to_try(500); ++seed) {
    FormulaMaker maker(seed);
    const Formula formula = typed(
        fmt::format("{} & n : -1 .. 3 & {}", maker.make('P', 1 + static_cast<int>(seed % 2)), maker.make('P', 1)));
    const Formula guarded = all_of({well_definedness(formula), formula});
    Desk desk(true);
    desk.set(maker.values());
    std::vector<Word>& slots = desk.frame.slots;
    using Solution = std::array<Word, 3>;
    std::multiset<Solution> expected;
    const Code code = desk.compiler.compile(guarded);
    for (Word all = 0; all < Word{3} * 5 * 8; ++all) {
      const Solution values{all % 3, all / 3 % 5 - 1, all / 15};
      std::ranges::copy(values, slots.begin() + desk.slots[0]);
      desk.frame.start();
      if (code.holds(desk.frame) && !desk.frame.is_troubled()) expected.insert(values);
    }
    std::multiset<Solution> found;
    desk.frame.start();
    desk.compiler.compile_search(std::span(free_names).first(3), {&guarded, 1}, {.is_lenient = true})(desk.frame, [&] {
      found.insert({slots[desk.slots[0]], slots[desk.slots[1]], slots[desk.slots[2]]});
      return true;
    });
    ASSERT_EQ(found, expected) << "seed " << seed << ": " << to_text(formula);
    solvable += found.empty() ? 0 : 1;
  }
  EXPECT_GT(solvable, testing::least_expected(100));
}

TEST(EventbValues, AgreeWithTheSolver) {
  const Budget budget;
  Prover prover(budget, 1);
  int confirmed = 0;
  for (unsigned seed = 0; seed < testing::seeds_to_try(60); ++seed) {
    FormulaMaker maker(seed);
    const Formula formula = substitute(typed(maker.make('P', 2)), maker.values());
    Desk desk(true);
    if (const Formula condition = well_definedness(formula);
        desk.text_of(condition, desk.compiler.compile(condition)) != "TRUE")
      continue;
    const std::string truth = desk.text_of(formula, desk.compiler.compile(formula));
    ASSERT_NE(truth, "") << "seed " << seed << ": " << to_text(formula);
    const Formula fact = truth == "TRUE" ? formula : negated(formula);
    const Formula setting = typed("partition(S, {a}, {b}, {c})");
    ASSERT_FALSE(prover.is_quickly_proved({{setting}, negated(fact)})) << "seed " << seed << ": " << to_text(fact);
    confirmed += prover.is_quickly_proved({{setting}, fact}) ? 1 : 0;
  }
  EXPECT_GT(confirmed, testing::least_expected(22));
}

TEST(EventbCounterStates, AreFoundInSmallSetsAndNeverRestOnABound) {
  const auto refutation = [](const char* hypothesis, const char* goal, const Guess& guess = {}) {
    const auto state =
        find_counter_state({{typed(hypothesis)}, typed(goal)}, guess, Seconds(guess.values.empty() ? 0.3 : 5));
    std::string text;
    for (const auto& [name, value] : state.value_or(CounterState{}).values)
      text += fmt::format("{} = {}; ", name, value);
    return text;
  };
  EXPECT_EQ(refutation("n > 10 ^ 20", "n > 10 ^ 20 + 1"), "n = 100000000000000000001; ");
  EXPECT_THAT(refutation("r : S --> S", "r~ : S +-> S"), ::testing::HasSubstr("r = {"));
  EXPECT_EQ(refutation("n * n = 1000000", "n < 0", {{}, {{"n", number(1000)}}}), "n = 1000; ");
  EXPECT_EQ(refutation("!i . i : NAT => i * i < 100 + n * n", "n = 0"), "");
  EXPECT_EQ(refutation("x : s", "s /= {}"), "");
}

}  // namespace
}  // namespace hanrei::eventb::concrete
