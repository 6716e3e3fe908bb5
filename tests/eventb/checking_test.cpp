#include <fmt/format.h>

#include "harness/command.hpp"
#include "notations/eventb/checking/machine_model.hpp"

namespace hanrei::testing {
namespace {

constexpr std::string_view tokens = R"(
context c sets P constants most axioms @a most : 1 .. 2 end
machine m sees c variables inside visits
invariants @t inside <: P  @v visits : P +-> 1 .. 2  @room card(inside) <= most
events
  event INITIALISATION then @a inside := {}  @b visits := {} end
  event enter any p n where @g p /: inside  @h card(inside) < most  @i n : 1 .. 2
    then @a inside := inside \/ {p}  @b visits(p) := n end
  event leave any p where @g p : inside then @a inside := inside \ {p}  @b visits := {p} <<| visits end
end)";

Answer animate(std::string_view text, Arguments options = {}, const std::string& command = "check") {
  const Scratch folder;
  options.insert(options.begin(), {command, folder.write("m.eventb", text)});
  return ask(options);
}

// With one integer, which starts at 0.
std::string counter(std::string_view invariant, std::string_view events) {
  return fmt::format(
      "machine m variables x invariants @t x : INT @i {} events event INITIALISATION then @a x := 0 end {} end",
      invariant, events);
}

TEST(EventbCheck, CountsTheStatesOfEverySolutionAndNamesTheBounds) {
  const Answer usual = animate(tokens);
  EXPECT_EQ(usual.summary(), "holds 26");  // 1 + 3·2, and 1 + 3·2 + 3·4
  EXPECT_THAT(usual["/assumptions"], HasSubstr("P has 3 elements"));
  EXPECT_EQ(animate(tokens, {"-D", "P=2", "-D", "most=2"}).summary(), "holds 9");
  EXPECT_EQ(animate(tokens, {"--set-size", "70", "-D", "most=1", "--threads", "2"}).summary(), "holds 141");
  EXPECT_THAT(animate(tokens, {"-D", "most=3"}).summary(), HasSubstr("no values were found for the constants"));
  EXPECT_THAT(animate(tokens, {"-D", "mots=3"}).summary(), HasSubstr("'most'"));
  EXPECT_THAT(animate(tokens, {"--ints", "3..1"}).summary(), HasSubstr("--ints cannot be"));
}

TEST(EventbCheck, TellsFaultsFromWhatItCannotKnow) {
  const std::string reset = "event reset then @a x := 0 end ";
  const std::vector<std::pair<std::string, std::string>> cases{
      {counter("x < 3", "event up then @a x := x + 1 end"), "violated invariant"},
      {counter("x < 9", "event up where @g x < 3 then @a x := x + 1 end"), "violated deadlock"},
      {counter("x < 9", "event up then @a x := 1 / x end"), "violated runtime-error"},
      {counter("1 / x = 0", reset), "violated runtime-error"},
      {counter("x < 9", "event up then @a x :: 1 .. x end"), "violated runtime-error"},
      {counter("x < 9", reset + "event up any n where @g n : NAT @h x /= 0 @i n = 1 / x then @a x := n end"),
       "holds 1"},
      {counter("x < 900", "event up then @a x :| (x < 800 => x' = x + 100) & (x >= 800 => x' = 0) end"), "holds 9"},
      {counter("x < 9", "event set any n where @g n : NAT then @a x := n end"), "holds 4"},
      {counter("!n . n : NAT => n * n < 100 + x", reset), "inconclusive"},
      {counter("x < 9", reset + "event up where @g #n . n * n = 400 + x then @a x := 9 end"), "inconclusive"},
      {counter("x < 9", "event up any n where @g n * n = 400 then @a x := 0 end"), "inconclusive"},
  };
  for (const auto& [text, expected] : cases) EXPECT_EQ(animate(text).summary(), expected) << text;
  EXPECT_THAT(animate(cases[7].first)["/assumptions"], HasSubstr("-1..3"));
  EXPECT_EQ(animate(cases[7].first, {"--ints", "0..9"}).summary(), "violated invariant");
}

TEST(EventbCheck, FollowsAbstractVariablesThroughWitnesses) {
  const auto refinement = [](std::string_view witness) {
    return counter("x : 0 .. 1", "event set any n where @g n : 0 .. 1 then @a x := n end") + fmt::format(R"(
      machine r refines m variables on invariants @t on : BOOL @glue on = TRUE <=> x = 1
      events event INITIALISATION then @a on := FALSE end
        event flip refines set with @n {} then @a on := bool(on = FALSE) end end)",
                                                                                                         witness);
  };
  EXPECT_EQ(animate(refinement("n = 1 - x")).summary(), "holds 2");
  EXPECT_EQ(animate(refinement("n = 1")).summary(), "violated invariant");
}

TEST(EventbCheck, ChecksTemporalFormulasAboutStatesAndEvents) {
  const std::string machine = counter("x : 0 .. 2", "event up where @g x < 2 then @a x := x + 1 end event idle end");
  const auto verdict = [&](const std::string& formula, Arguments options = {}) {
    options.insert(options.end(), {"--ltl", formula, "--property", "ltl1"});
    return animate(machine, options)["/verdict"];
  };
  EXPECT_EQ(verdict("F {x = 2}"), "violated");
  EXPECT_EQ(verdict("F G {x : {2}}", {"--fair"}), "holds");
  EXPECT_EQ(verdict("G([up] => X {x > 0}) & G(e(up) or {x = 2}) & G not deadlock"), "holds");
  EXPECT_EQ(verdict("[idle] W {x = 1}"), "violated");
  EXPECT_EQ(verdict("G x = 1"), "error");
  EXPECT_EQ(verdict("F [upp]"), "error");
}

TEST(EventbCheck, IsSteppedThroughReplayedNarrowedAndTested) {
  const Scratch folder;
  const std::string file = folder.write("m.eventb", tokens);
  EXPECT_EQ(ask({"run", file, "-e", "(P \\ {P2}) ** {card(inside)}"})["/value"], "{P1 ↦ 0, P3 ↦ 0}");
  EXPECT_THAT(run({"run", file}, false, "1\nvisits\n").out, HasSubstr("{P1 ↦ 1}"));
  const std::string trace = folder.path("trace.json");
  EXPECT_EQ(ask({"check", file, "--ltl", "G {card(visits) < 2}", "--trace", trace, "--report", folder.path("r.html")})
                .summary(),
            "violated ltl");
  EXPECT_EQ(ask({"replay", trace, file})["/verdict"], "violated");
  EXPECT_EQ(ask({"check", file, "--ltl", "G {card(visits) < 2}", "--avoid", "most = 2"})["/verdict"], "holds");
  EXPECT_EQ(run({"tests", file, "-o", folder.path("t.csv")}).status, 0);
  EXPECT_THAT(folder.read("t.csv"), HasSubstr("leave"));
}

TEST(EventbCheck, HandsStatesToAnotherProcess) {
  const Scratch folder;
  const std::vector<std::filesystem::path> paths{folder.write("m.eventb", tokens)};
  Diagnostics diagnostics;
  const auto machine = flatten(eventb::read_project(paths, "utf-8"), "m", diagnostics);
  const Budget budget;
  const eventb::concrete::MachineModel ours(machine, {}, budget);
  const eventb::concrete::MachineModel theirs(machine, {}, budget);
  std::vector<engine::State> states = ours.initial_states();
  for (std::size_t next = 0; states.size() < 60; ++next)
    ours.for_each_step(engine::State(states[next]), [&](const engine::Step& step) { states.push_back(step.target); });
  std::ranges::reverse(states);
  for (const engine::State& state : states) {
    std::vector<engine::Word> parcel;
    ours.courier()->write(state, parcel);
    engine::State copy;
    theirs.courier()->read(parcel, copy);
    ASSERT_EQ(copy.size(), state.size());
    EXPECT_EQ(theirs.describe_state(copy), ours.describe_state(state));
    EXPECT_EQ(theirs.courier()->fingerprint(copy), ours.courier()->fingerprint(state));
  }
}

}  // namespace
}  // namespace hanrei::testing
