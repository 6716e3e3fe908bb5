#include <cstdlib>
#include <set>

#include "eventb/specimens.hpp"
#include "harness/random_design.hpp"
#include "notations/eventb/evaluation/counter_state.hpp"
#include "notations/eventb/mutation/rules.hpp"
#include "notations/eventb/proof/prover.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

using eventb::Formula;

eventb::Sequent sequent_of(const std::string& text) {
  const Formula formula = specimen(text);
  if (formula->op != eventb::Op::implication) return {{}, formula};
  return {{formula->operands[0]}, formula->operands[1]};
}

TEST(EventbProver, ProvesLawsOfSets) {
  const Budget budget;
  eventb::Prover prover(budget, 1);
  for (const char* law :
       {"f ∈ A ⤖ B ⇒ f∼ ∈ B ⤖ A", "f ∈ A → B ∧ a ∈ A ∧ b ∈ B ⇒ f <+ {a ↦ b} ∈ A → B",
        "f ∈ S ↣ S ∧ r ∈ S ↣ S ⇒ f ; r ∈ S ↣ S", "finite(A) ∧ a ∉ A ⇒ card(A ∪ {a}) = card(A) + 1",
        "finite(A) ∧ B ⊂ A ⇒ card(B) < card(A)", "finite(A) ⇒ finite((A ∖ B) ∪ (C ∩ A))",
        "finite(S) ∧ partition(S, A, B) ⇒ card(A) + card(B) = card(S)", "finite(A) ∧ f ∈ A ⤖ B ⇒ card(A) = card(B)",
        "N ⊆ 1‥n ∧ m ∈ N ⇒ min(N) ≤ m ∧ m ≤ max(N)", "−1 ÷ 2 = 0 ∧ 7 ÷ (−2) = −3 ∧ 2 ^ 64 > 2 ^ 63",
        "finite(f) ⇒ card(f <+ {a ↦ b}) ≤ card(f) + 1", "K ⊆ ℙ(A) ⇒ union(K) ⊆ A", "b ∈ B ⇒ A → B ≠ ∅",
        "(∀X·X ⊆ A ⇒ X ∈ K) ⇒ A ∖ B ∈ K", "(λx·x ∈ ℕ ∣ x + n)(2) = n + 2"})
    EXPECT_EQ(prover.decide(sequent_of(law)).status, eventb::Status::proved) << law;
}

TEST(EventbProver, RefutesWhatACarelessEncodingWouldProve) {
  const Budget budget;
  eventb::Prover prover(budget, 1);
  for (const char* error :
       {"N ⊆ ℕ ⇒ finite(N)", "n < 0 ⇒ n ÷ 2 < 0", "S = {a, b} ⇒ a ≠ b", "n ∈ ℕ ⇒ n < 2 ^ 70", "finite(A) ⇒ card(A) < 7",
        "finite(A) ⇒ card(A ∪ {a}) = card(A) + 1", "A ↠ B = ∅ ⇒ A = ∅", "f ∈ S → S ⇒ (f <+ {a ↦ b})(a) = f(a)",
        "f ∈ S → S ∧ r ∈ S → S ⇒ f ∪ r ∈ S → S", "A ∈ K ∧ B ⊆ A ⇒ B ∈ K"}) {
    const eventb::Outcome outcome = prover.decide(sequent_of(error));
    EXPECT_EQ(outcome.status, eventb::Status::refuted) << error << ": " << outcome.by;
  }
  // These are false only of infinite sets, or have no meaning.
  for (const char* error : {"finite(S)", "f ∈ S ↣ S ⇒ f ∈ S ↠ S", "a ↦ b ∈ r ⇒ r(a) = b", "n ∈ N ⇒ min(N) ≤ n",
                            "A ⊆ B ⇒ card(A) ≤ card(B)"})
    EXPECT_NE(prover.decide(sequent_of(error), {Seconds(0.1), false}).status, eventb::Status::proved) << error;
}

TEST(EventbProver, AgreesWithTheEvaluator) {
  using eventb::Op;
  const Budget budget;
  eventb::Prover prover(budget, 1);
  const auto element = [](const char* number) { return make_atom(Op::element, eventb::Type::carrier("S"), number); };
  const eventb::Substitution elements{{"a", element("1")}, {"b", element("2")}};
  eventb::Substitution values = elements;
  std::vector<Formula> hypotheses{specimen("partition(S, {a}, {b})"), specimen("f ∈ S → S")};
  for (const char* text : {"m = −3", "n = 2", "A = {a}", "B = {a, b}", "N = {0, 2}", "K = {∅, {b}}",
                           "f = {a ↦ b, b ↦ b}", "r = {a ↦ a, a ↦ b}"}) {
    hypotheses.push_back(specimen(text));
    values[hypotheses.back()->operands[0]->name] = substitute(hypotheses.back()->operands[1], elements);
  }
  unsigned proved = 0;
  for (unsigned seed = 0; seed < seeds_to_try(60); ++seed) {
    const Formula predicate = RandomPredicates(seed).next();
    const auto truth = [&](const Formula& formula) {
      return eventb::truth_of(substitute(formula, values), {{"S", 2}});
    };
    const std::optional<bool> is_true = truth(predicate);
    if (!is_true || truth(well_definedness(predicate)) != true) continue;
    EXPECT_FALSE(prover.is_quickly_proved({hypotheses, *is_true ? negated(predicate) : predicate}))
        << seed << ": " << to_text(predicate);
    proved += prover.is_quickly_proved({hypotheses, *is_true ? predicate : negated(predicate)}) ? 1 : 0;
  }
  EXPECT_GE(proved, least_expected(20));
}

// "name verdict" for each obligation.
Strings obligations_in(const Answer& answer) {
  Strings all = answer.each("/checks", "name");
  const Strings verdicts = answer.each("/checks", "verdict");
  for (std::size_t i = 0; i < all.size(); ++i) all[i] += verdicts[i] == "holds" ? "" : " " + verdicts[i];
  return all;
}

constexpr std::string_view refinement_model = R"(
context c constants d axioms @d d ∈ ℕ1 @ratio 6 ÷ d ≥ 0 theorem @big d > 1 end
machine m0 sees c variables x y invariants @x x ∈ ℕ @y y ∈ ℤ
  event INITIALISATION then @a x :∈ 0‥d @b y ≔ 0 end
  event add any p where @g p ∈ 1‥3 then @a x ≔ x + p end
  event low where @g y < 0 then @a y :∣ y' > y end
  event high where @g y > 5 then @a y :∣ y' > y end
end
machine m1 refines m0 sees c variables y z w
  invariants @glue z = 2 ∗ x @w w ⊆ 1‥d theorem @even z mod 2 = 0 variant w
  event INITIALISATION with @x' 2 ∗ x' = z' then @a y, z, w ≔ 0, 2, ∅ end
  event add refines add any q where @g q ∈ 1‥4 theorem @t q > 0 with @p p = (2 ∗ q) ÷ 2 then @a z ≔ z + 2 ∗ q end
  event far refines low high where @g y ∉ 0‥5 then @a y ≔ y + 1 end
  convergent event shrink any e where @g e ∈ w then @a w :∈ ℙ(w ∖ {e}) @b y ≔ y ∗ y end
end
machine m2 refines m1 sees c variables y z w v invariants @v v ∈ ℤ variant v
  event INITIALISATION extends INITIALISATION then @v v ≔ 0 end
  convergent event down then @a v ≔ v − 1 end
  anticipated event up then @a v ≔ v + 1 end
end)";

TEST(EventbProve, GivesRodinsObligations) {
  const auto of = [](const char* machine) {
    return obligations_in(on_eventb("prove", refinement_model, {"--machine", machine}));
  };
  EXPECT_THAT(of("c"), ElementsAre("ratio/WD", "big/THM violated"));
  EXPECT_THAT(of("m0"),
              ElementsAre("INITIALISATION/a/FIS", "INITIALISATION/x/INV", "add/x/INV", "low/a/FIS", "high/a/FIS"));
  EXPECT_THAT(of("m1"), ElementsAre("even/WD", "even/THM", "FIN", "INITIALISATION/x'/WFIS", "INITIALISATION/glue/INV",
                                    "INITIALISATION/w/INV", "INITIALISATION/a/SIM", "INITIALISATION/b/SIM", "add/t/THM",
                                    "add/p/WWD", "add/glue/INV", "add/g/GRD violated", "far/MRG", "far/a/SIM",
                                    "shrink/a/FIS", "shrink/w/INV", "shrink/y/EQL violated", "shrink/VAR"));
  EXPECT_THAT(of("m2"), ElementsAre("down/VAR", "down/NAT violated", "up/VAR violated"));
}

TEST(EventbProve, NamesTheOtherComponentsAndShowsACounterState) {
  const Answer answer = on_eventb("prove", refinement_model, {"--property", "GRD", "--property", "up"});
  EXPECT_THAT(obligations_in(answer), ElementsAre("m1/add/g/GRD violated", "up/VAR violated"));
  EXPECT_THAT(answer["/checks/0"], HasSubstr("when  p = 4"));
  EXPECT_EQ(on_eventb("prove", refinement_model, {"--machine", "m0"})["/assumptions/0"], "the obligations of c");
  EXPECT_THAT(on_eventb("prove", refinement_model, {"--property", "nothing"}).summary(),
              HasSubstr("no obligation is named"));
}

TEST(EventbProve, IsNotMisledByContradictions) {
  const Answer witnesses = on_eventb("prove", R"(machine a event e any p q where @g p ∈ ℕ ∧ q ∈ ℕ end end
      machine b refines a event e refines e with @p p = q + 1 @q q = p + 1 end end)");
  EXPECT_THAT(obligations_in(witnesses), ::testing::Contains(::testing::StartsWith("e/p/WFIS ")));
  const Answer choice =
      on_eventb("prove", R"(machine a variables x invariants @i x ∈ ℤ event e where @g x > 0 then @a x :∈ 1‥x end end
      machine b refines a variables x event e refines e then @a x :∈ 1‥x end end)",
                {"--machine", "b"});
  EXPECT_THAT(obligations_in(choice), ElementsAre("e/g/GRD violated"));
  EXPECT_EQ(on_eventb("prove", "context c constants k axioms @1 k > 0 @2 k < 0 end").findings("contradiction").size(),
            1);
  EXPECT_THAT(obligations_in(on_eventb("prove", "machine m variables x invariants @i x > 0 ∧ x < 0 end")),
              ElementsAre("INITIALISATION/i/INV violated"));
}

TEST(EventbProve, ProvesTheExample) {
  EXPECT_EQ(ask({"prove", HANREI_SOURCE "/examples/garage.eventb"})["/verdict"], "holds");
}

// While it lasts, the only programs on the PATH are in its folder.
class StandInSolvers {
 public:
  // NOLINTBEGIN(concurrency-mt-unsafe): the test has one thread
  StandInSolvers() {
    if (const char* path = std::getenv("PATH")) path_ = path;
    setenv("PATH", folder_.path().c_str(), 1);
  }
  StandInSolvers(const StandInSolvers&) = delete;
  StandInSolvers& operator=(const StandInSolvers&) = delete;
  ~StandInSolvers() { setenv("PATH", path_.c_str(), 1); }
  // NOLINTEND(concurrency-mt-unsafe)

  void install(const std::string& script) const {
    std::filesystem::permissions(folder_.write("cvc5", "#!/bin/sh\n" + script + "\n"),
                                 std::filesystem::perms::owner_all);
  }

 private:
  Scratch folder_;
  std::string path_;
};

TEST(EventbProve, SaysWhenASolverIsMissingHungOrBroken) {
  const StandInSolvers solvers;
  const auto prove = [] {
    return on_eventb("prove", "context c axioms theorem @t ∀x·x ∗ x ≥ 0 end", {"--solver-time", "0.05"});
  };
  EXPECT_EQ(prove()["/checks/0/reason"], "neither cvc5 nor z3 is installed");
  EXPECT_EQ(prove().findings("solver").size(), 2);
  solvers.install("while read -r line; do :; done");
  EXPECT_EQ(prove()["/checks/0/reason"], "the solvers ran out of time");
  solvers.install("echo '(error \"no such sort\")'; echo unsat; echo over");
  EXPECT_THAT(prove()["/checks/0/reason"], HasSubstr("cvc5 failed"));
  EXPECT_EQ(prove()["/verdict"], "inconclusive");
}

class EventbRules : public ::testing::Test {
 protected:
  void test_rules_on(const Formula& formula) {
    using eventb::Op;
    for_each_node(formula, [&](const Formula& part) { operators_.insert(part->op); });
    const bool is_set = !is_predicate(formula->op);
    for (const bool up : {false, true}) {
      const auto variants = (is_set ? (up ? eventb::supersets : eventb::subsets)
                                    : (up ? eventb::weakenings : eventb::strengthenings))(formula);
      for (const auto& [variant, rule] : variants) {
        const Formula goal =
            make(is_set ? Op::subset : Op::implication, {up ? formula : variant, up ? variant : formula});
        const eventb::Outcome outcome = prover_.decide({{well_definedness(formula), well_definedness(variant)}, goal});
        EXPECT_EQ(outcome.status, eventb::Status::proved) << rule << ": " << to_text(goal);
      }
    }
  }

  Budget budget_;
  eventb::Prover prover_{budget_, 1};
  std::set<eventb::Op> operators_;
};

TEST_F(EventbRules, AreProvedForEveryOperator) {
  for (const char* text : {"a ∈ A ∧ m < n",
                           "a ∉ A ∨ m > n",
                           "m ≤ n ⇒ m ≥ 1",
                           "m = n ⇔ ⊤",
                           "¬(A = B) ∨ ⊥",
                           "∀x·x ∈ A ∪ B",
                           "∃x·x ∈ A ∩ B",
                           "m ≠ n",
                           "A ∪ B ⊆ B ∩ C",
                           "A ∪ B ⊂ B ∩ C",
                           "A ⊈ B",
                           "A ⊄ B",
                           "finite(A ∪ B)",
                           "partition(A, B, C)",
                           "card(A ∪ B) + 1 ≤ n",
                           "n − min(N ∪ {1}) < 0",
                           "−max(N ∪ {1}) > n",
                           "m ∗ n = (m ÷ 2) ^ (n mod 2)",
                           "f(a) = b",
                           "bool(a = b) ∈ {TRUE, FALSE}",
                           "ℤ",
                           "ℕ",
                           "ℕ1",
                           "BOOL",
                           "m‥n",
                           "∅ ∪ S",
                           "(A ∪ B) ∖ (B ∪ C)",
                           "ℙ(A ∪ B)",
                           "ℙ1(A ∪ B)",
                           "union(K ∪ {A})",
                           "inter(K ∪ {A})",
                           "dom(f ∪ r)",
                           "ran(f ∪ r)",
                           "(f ∪ r)∼",
                           "(f ∪ r)[A ∪ B]",
                           "(A ∪ B) × (B ∪ C)",
                           "(A ∪ B) ◁ (f ∪ id)",
                           "(A ∪ B) ⩤ (f ∪ r)",
                           "(f ∪ r) ▷ (A ∪ B)",
                           "(f ∪ r) ⩥ (A ∪ B)",
                           "(f ∪ r) ; (f ∪ r)",
                           "(f ∪ r) ∘ (f ∪ r)",
                           "(f ∪ r) <+ (r ∪ {a ↦ b})",
                           "(f ∪ r) ⊗ (f ∪ r)",
                           "(f ∪ r) ∥ (f ∪ r)",
                           "succ ∪ pred",
                           "f ◁ (prj1 ∪ prj2)",
                           "{x·x < n ∣ x + m}",
                           "λx·x < n ∣ x + m",
                           "⋃x·x < n ∣ x‥m",
                           "⋂x·x < n ∣ x‥m"})
    test_rules_on(specimen(text));
  for (const eventb::Operator& row : eventb::operators()) {
    if (is_arrow(row.op)) test_rules_on(specimen("f ∈ (A ∪ B) " + std::string(row.unicode) + " (B ∪ C)"));
  }
  EXPECT_EQ(operators_.size(), eventb::operators().size() - 1);  // no text has an `element`
}

TEST_F(EventbRules, HaveTheSamplesOfTheReport) {
  const auto texts = [](const std::vector<eventb::Variant>& variants) {
    Strings all(variants.size());
    std::ranges::transform(variants, all.begin(),
                           [](const eventb::Variant& variant) { return to_text(variant.formula); });
    return all;
  };
  EXPECT_THAT(texts(strengthenings(specimen("m ≤ n ∨ a = b"))),
              ElementsAre("⊥", "m ≤ n ∧ a = b", "m ≤ n", "a = b", "m = n ∨ a = b", "m < n ∨ a = b"));
  EXPECT_THAT(texts(weakenings(specimen("{a, b} ⊆ A ∖ B"))),
              ElementsAre("⊤", "{a} ⊆ A ∖ B", "{b} ⊆ A ∖ B", "{a, b} ⊆ A"));
}

// "event/label changed detail" for each mutant of a list.
Strings mutants_in(const Answer& answer, const std::string& list, const std::string& detail) {
  Strings all = answer.each(list, "mutant");
  const Strings changes = answer.each(list, "changed");
  const Strings details = answer.each(list, detail);
  for (std::size_t i = 0; i < all.size(); ++i) all[i] += " " + changes[i] + " " + details[i];
  return all;
}

TEST(EventbMutate, TellsCaughtFromSurvivedFromNotCatchable) {
  using ::testing::IsSupersetOf;
  const std::string lamp = R"(machine m variables x on invariants @low x ≥ 0 @on on ∈ BOOL MORE
      event INITIALISATION then @a x ≔ 0 @b on ≔ FALSE end
      event up where @g x < 2 then @a x ≔ x + 1 end
      event down where @g x > 0 then @a x ≔ x − 1 end
      event flip where @g on = FALSE then @a on ≔ TRUE end end)";
  const Answer weak = on_eventb("mutate", replace_all(lamp, "MORE", ""));
  EXPECT_THAT(mutants_in(weak, "/caught_mutants", "invariant"),
              IsSupersetOf({"down/g x ≥ 0 low", "INITIALISATION/a x :∈ {0, 0 − 1} low"}));
  EXPECT_THAT(mutants_in(weak, "/surviving_mutants", "remark"), IsSupersetOf({"up/g x ≤ 2 reaches a new state"}));
  EXPECT_THAT(mutants_in(weak, "/uncatchable_mutants", "remark"), IsSupersetOf({"flip/g ⊤ reaches no new state"}));
  EXPECT_EQ(weak["/undecided"], "0");
  const Answer strong = on_eventb("mutate", replace_all(lamp, "MORE", "@high x ≤ 2"));
  EXPECT_EQ(strong["/score"], "1");
  EXPECT_EQ(on_eventb("mutate", replace_all(lamp, "MORE", "@high x ≤ 1")).findings("not-inductive").size(), 1);
}

TEST(EventbMutate, FindsTheGapInTheExampleAndMarksIt) {
  const Scratch folder;
  const std::string example = HANREI_SOURCE "/examples/garage.eventb";
  const Answer answer = ask({"mutate", example, "--set-size", "2", "--report", folder.path("r.html")});
  EXPECT_THAT(mutants_in(answer, "/surviving_mutants", "remark"),
              ::testing::Contains("enter/allowed ⊤ reaches a new state"));
  EXPECT_THAT(mutants_in(answer, "/caught_mutants", "invariant"), ::testing::Contains("enter/outside ⊤ parked"));
  EXPECT_THAT(folder.read("r.html"), HasSubstr("a car has one bay"));
}

}  // namespace
}  // namespace hanrei::testing
