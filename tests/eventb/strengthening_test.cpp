#include <fmt/format.h>

#include "harness/command.hpp"
#include "notations/eventb/strengthening/linear.hpp"

namespace hanrei::testing {
namespace {

constexpr const char* car_park = HANREI_SOURCE "/examples/car-park.eventb";

Answer strengthened(std::string_view text, Arguments options = {}) {
  const Scratch folder;
  options.insert(options.begin(), {"strengthen", folder.write("m.eventb", text)});
  return ask(options);
}

Strings proposed(const Answer& answer) { return answer.each("/invariants", "invariant"); }

std::string lock_with(std::string_view invariant) {
  return fmt::format(R"(
    context c sets P end
    machine m sees c variables inside locked invariants @t inside <: P  @u locked : BOOL {}
    events event INITIALISATION then @a inside := {{}}  @b locked := FALSE end
      event enter any p where @g p : P  @h locked = FALSE then @a inside := inside \/ {{p}}  @b locked := TRUE end
      event leave any p where @g p : inside then @a inside := inside \ {{p}}  @b locked := FALSE end
    end)",
                     invariant);
}

TEST(EventbStrengthen, WorksFromTypesAloneAndWritesACopyThatIsProvedAndScoresHigher) {
  const Scratch folder;
  const Answer found = ask({"strengthen", car_park, "-o", folder.path("copy"), "--report", folder.path("r.html")});
  EXPECT_THAT(proposed(found), ::testing::IsSupersetOf({"parked ∈ CAR ⤔ BAY", "queue ∩ dom(parked) = ∅"}));
  EXPECT_THAT(found["/invariants"], HasSubstr("park/grd3"));
  EXPECT_EQ(ask({"prove", folder.path("copy")})["/verdict"], "holds");
  EXPECT_GT(std::stod(ask({"mutate", folder.path("copy")})["/score"]), std::stod(ask({"mutate", car_park})["/score"]));
  EXPECT_EQ(ask({"strengthen", car_park, "-o", car_park})["/verdict"], "error");
}

TEST(EventbStrengthen, FindsLinearRelationsAndNothingThatHoldsForOneSizeOnly) {
  // With the sizes that are tried, used ≤ 7 is true too.
  EXPECT_THAT(proposed(strengthened(R"(
    context c constants size axioms @a size : NAT1 end
    machine m sees c variables used free invariants @t used : NAT  @u free : NAT
    events event INITIALISATION then @a used := 0  @b free := 2 * size end
      event put where @g free > 1 then @a used := used + 1  @b free := free - 2 end
      event get where @g used > 0  @h used /= 7 then @a used := used - 1  @b free := free + 2 end
    end)")),
              ElementsAre("2 ∗ used + free = 2 ∗ size"));
}

TEST(EventbStrengthen, ProposesTheMissingLemma) {
  const Answer found = strengthened(lock_with("@alone !p, q . p : inside & q : inside => p = q"));
  EXPECT_THAT(proposed(found), ElementsAre("inside = ∅ ⇔ locked = FALSE"));
  EXPECT_THAT(found.each("/invariants", "needed by"), ElementsAre("alone"));
}

TEST(EventbStrengthen, ProvesNothingFromAFalseInvariant) {
  const Answer found = strengthened(lock_with("@never locked = FALSE"));
  EXPECT_EQ(found["/verdict"], "inconclusive");
  EXPECT_THAT(found["/checks/0/reason"], HasSubstr("false in a reachable state"));
  EXPECT_THAT(proposed(found), Not(::testing::Contains("inside = ∅")));
}

TEST(EventbStrengthen, KeepsToTheSliceAndToWhatIsAccepted) {
  EXPECT_THAT(proposed(ask({"strengthen", car_park, "--slice", "parked"})), ElementsAre("parked ∈ CAR ⤔ BAY"));
  EXPECT_THAT(ask({"strengthen", car_park, "--slice", "parkd"}).summary(), HasSubstr("'parked'"));
  EXPECT_EQ(proposed(ask({"strengthen", car_park, "--most", "1"})).size(), 1U);
  const Output talk = run({"strengthen", car_park, "--interactive"}, false, "n\ny\n");
  const std::string rejected = talk.out.substr(0, talk.out.find('\n'));
  EXPECT_THAT(talk.out, HasSubstr("1 new invariant "));
  EXPECT_THAT(talk.out.substr(talk.out.find("Proposed invariants")), Not(HasSubstr(rejected)));
}

TEST(EventbStrengthen, SolvesForEquationsThatEveryRowMeets) {
  std::vector<eventb::Formula> terms;
  for (const char* name : {"a", "b", "c"}) terms.push_back(identifier(eventb::Symbol{name, eventb::Type::integer()}));
  std::vector<std::vector<std::int64_t>> rows{{1, 0, 4}, {0, 1, 3}, {5, 2, 14}, {-1, -1, -1}};
  const auto equations = eventb::strengthening::linear_equations(terms, rows);
  ASSERT_EQ(equations.size(), 1U);
  EXPECT_EQ(to_text(equations[0]), "2 ∗ a + b + 2 = c");
  rows.push_back({0, 0, 0});
  EXPECT_THAT(eventb::strengthening::linear_equations(terms, rows), IsEmpty());
}

}  // namespace
}  // namespace hanrei::testing
