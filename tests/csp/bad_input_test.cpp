#include "csp/script.hpp"

namespace hanrei::testing {
namespace {

TEST(CspBadInput, HasItsLineAndItsCause) {
  const std::vector<std::pair<std::string, std::string>> scripts{
      {"P = a -> \nchannel b", "4: expected an expression, but found 'channel'"},
      {"P = a → STOP", "3: '→' has no meaning"},
      {"P = （STOP)", "write '('"},
      {"{- open", "3: this comment never ends"},
      {"P = STOP\nP = SKIP", "4: 'P' is also defined"},
      {"Proc1 = a -> Proc2", "did you mean 'Proc1'?"},
      {"P = normal(STOP)", "add the line 'transparent normal'"},
      {"include \"script.csp\"", "includes itself"},
      {"include \"absent.csp\"", "3: there is no file 'absent.csp'"},
      {"assert STOP :[deadlock free [T]]", "this model cannot tell"},
      {"P = P [] a -> STOP\nassert P :[deadlock free]", "P is needed to start itself: the recursion is unguarded"},
      {"P = a -> (P ||| STOP)\nassert P :[deadlock free]", "in the process P: more than 4,000 processes pile up"},
      {"x = x + 1\nassert STOP [T= c!x -> STOP", "needed to work out itself"},
      {"channel n : Int\nP = n?x -> P\nassert P [T= P", "4: in the process P: the members of Int are needed"},
      {"P(n) = c!n -> P(n + 1)\nassert P(0) :[deadlock free]",
       "c.2 is not an event of 'channel c : {0, 1}' (reached after <c.0, c.1>)"},
      {"f(0) = 1\nP = c!f(1) -> STOP\nassert not P [T= P", "4: in the process P: no clause of 'f' matches (1)"},
      {"P = |~| x : {} @ STOP\nassert P [T= STOP", "nothing to choose from"},
      {"P = c!#<0..> -> STOP\nassert P [T= P", "has no end"},
      {"x = " + repeated("(", 20'000), "nested more than 10,000 deep"}};
  for (const auto& [text, fault] : scripts)
    EXPECT_THAT(error_of(on_script("check", "channel a\nchannel c : {0, 1}\n" + text)), HasSubstr(fault));
}

TEST(CspBadInput, InOneAssertionLeavesTheOthersAnswered) {
  EXPECT_EQ(verdicts_of("assert STOP [T= STOP\nassert STOP [T= head(<>)\nassert STOP [R= STOP\nassert STOP [T= SKIP"),
            "heiv");
}

TEST(CspBadInput, AnEndlessProcessIsNamedAtTheLimit) {
  const Answer answer = on_script("check", "channel a\nCOUNT(n) = a -> COUNT(n + 1)\nassert COUNT(0) :[deadlock free]",
                                  {"--time-limit", "2"});
  EXPECT_EQ(answer["/verdict"], "inconclusive");
  EXPECT_THAT(answer.findings("unfinished"), ElementsAre(HasSubstr("COUNT(0) may have infinitely many states")));
}

}  // namespace
}  // namespace hanrei::testing
