#include "eventb/specimens.hpp"
#include "harness/random_design.hpp"
#include "support/text.hpp"

namespace hanrei::testing {
namespace {

TEST(EventbFormulas, ReadAsciiAndPrintUnicode) {
  const std::vector<std::pair<std::string, std::string>> texts{
      {"!x.x:A => (#y.x|->y : r & not y = a)", "∀x·x ∈ A ⇒ (∃y·x ↦ y ∈ r ∧ ¬(y = a))"},
      {"f : A >->> B or f /: A +-> B", "f ∈ A ⤖ B ∨ f ∉ A ⇸ B"},
      {"A <<| r~ ; f |> B /<: {}", "A ⩤ r∼ ; f ▷ B ⊈ ∅"},
      {"(f <+ {a |-> b})[A \\ B] <<: S", "(f <+ {a ↦ b})[A ∖ B] ⊂ S"},
      {"-m * 2 + n mod 2^3 - (1 - m) : 0..007", "−m ∗ 2 + n mod 2 ^ 3 − (1 − m) ∈ 0 ‥ 7"},
      {"(%x|->y.x:NAT & y:NAT1|x/y)(m|->n)", "(λx ↦ y·x ∈ ℕ ∧ y ∈ ℕ1 ∣ x ÷ y)(m ↦ n)"},
      {"UNION x.x:K|x /\\ A", "⋃x·x ∈ K ∣ x ∩ A"},
      {"{x+1|x:N}", "{x + 1 ∣ x ∈ N}"},
      {"{x.x:N|x+n}", "{x·x ∈ N ∣ x + n}"},
      {"card({} oftype POW(S ** INT)) = 123456789012345678901234567890", "card(∅) = 123456789012345678901234567890"},
      {"∃高さ·高さ∈ℕ1", "∃高さ·高さ ∈ ℕ1"}};
  for (const auto& [text, printed] : texts) EXPECT_EQ(to_text(specimen(text)), printed);
}

TEST(EventbFormulas, PrintWhatReadsBackAsTheSameTree) {
  for (unsigned seed = 0; seed < seeds_to_try(40); ++seed) {
    RandomPredicates predicates(seed);
    for (int i = 0; i < 10; ++i) {
      const std::string text = to_text(predicates.next());
      const eventb::Formula read = eventb::parse_formula(text);
      EXPECT_EQ(to_text(read), text) << seed;
    }
  }
}

TEST(EventbFormulas, SubstituteAtOnceAndWithoutCapture) {
  EXPECT_EQ(to_text(substitute(specimen("m < n"), {{"m", specimen("n")}, {"n", specimen("m")}})), "n < m");
  EXPECT_EQ(to_text(substitute(specimen("∀n·n ∈ N ⇒ (∃n0·n < m + n0)"), {{"m", specimen("n")}})),
            "∀n0·n0 ∈ N ⇒ (∃n00·n0 < n + n00)");
  EXPECT_EQ(to_text(substitute(specimen("n ∈ {n ∣ n > 0}"), {{"n", specimen("1")}})), "1 ∈ {n ∣ n > 0}");
}

TEST(EventbFormulas, AreWellDefinedFromLeftToRight) {
  EXPECT_EQ(to_text(well_definedness(specimen("n ≠ 0 ∧ m ÷ n > 1"))), "n ≠ 0 ⇒ n ≠ 0");
  EXPECT_EQ(to_text(well_definedness(specimen("m ÷ n > 1 ∧ n ≠ 0"))), "n ≠ 0");
  EXPECT_EQ(to_text(well_definedness(specimen("a = b ∨ (∃x·f(x) = a)"))), "a = b ∨ (∀x·x ∈ dom(f) ∧ f ∈ S ⇸ S)");
  EXPECT_EQ(to_text(well_definedness(specimen("succ(n) = card(A)"))), "finite(A)");
}

std::string machine_with(const std::string& rest) {
  return "context c sets S constants k axioms @1 k ∈ S end\nmachine m sees c variables x invariants @inv1 x ∈ ℕ\n" +
         rest + " end\n";
}

TEST(EventbBadInput, HasItsLineItsLabelAndItsCause) {
  const std::string refinement =
      machine_with("event e any p where @g p ∈ ℕ then @a x ≔ p end") + "machine n refines m ";
  const std::vector<std::pair<std::string, std::string>> texts{
      {machine_with("@inv2 x = 1 ∧\n k < 1"), "4: inv2: 'k' has the type S, where ℤ is needed"},
      {machine_with("@i ∅ = ∅"), "3: i: the type of '∅' cannot be inferred"},
      {machine_with("@i x = 1 ∧ x = 2 ∨ x = 3"), "'∨' cannot follow '∧' without brackets"},
      {machine_with("@i x + 1"), "is an expression, where a predicate is needed"},
      {machine_with("@i x ＝ 1"), "write '='"},
      {machine_with("@i seqSize(x) = 1"), "Theory plug-in"},
      {machine_with("@i " + repeated("(", 1000)), "nested more than 200 deep"},
      {machine_with("@i x = 1" + repeated(" + 1", 2000)), "more than 1000 operators deep"},
      {machine_with("event e then @a k ≔ k end"), "3: e/a: 'k' is not a variable"},
      {machine_with("event e then @a x ≔ 1 @b x :∈ ℕ end"), "e/b: 'x' is assigned twice"},
      {machine_with("event e then @a x = 1 end"), "expected ≔, :∈ or :∣"},
      {machine_with("event e any p end"), "'e/p' has no type"},
      {machine_with("event e any k end"), "'k' is declared already"},
      {machine_with("event e end event e end"), "the label 'e' is used twice"},
      {machine_with("event INITIALISATION then @a x ≔ x end"), "'x' has no value before INITIALISATION"},
      {machine_with("event e where x > 0 end"), "3: expected a label"},
      {machine_with("/* open"), "3: this comment never ends"},
      {refinement + "event e refines f end end", "which is not an event of m"},
      {refinement + "event e refines e where @g x > 0 end end", "'x' is a variable that this machine no longer has"},
      {refinement + "event e extends e end end", "e/a: 'x' is a variable that this machine no longer has"},
      {refinement + "variables p invariants @i p ∈ ℕ event e refines e end end", "'p' is a parameter of the event"},
      {"machine m sees gone end", "1: the context 'gone' is missing"},
      {"machine m refines n end\nmachine n refines m end", "2: there is a refinement cycle: m → n → m"},
      {"context c extends c end", "an extension cycle"},
      {"package(load_event_b_project([],[],[],Err)).", "ProB's Prolog export"},
      {"", "expected 'machine' or 'context'"}};
  for (const auto& [text, fault] : texts) EXPECT_THAT(on_eventb("lint", text).summary(), HasSubstr(fault));
}

TEST(EventbLint, WarnsOfWhatRodinWarnsOf) {
  const Answer answer = on_eventb("lint", machine_with("event e any p where @g p ∈ ℕ then @a x ≔ p end event f end") +
                                              "machine n refines m variables x convergent event e refines e end end");
  EXPECT_EQ(answer["/verdict"], "holds");
  EXPECT_THAT(answer.each("/diagnostics", "code"),
              ElementsAre("uninitialised", "uninitialised", "convergence", "witness", "unrefined"));
}

constexpr std::string_view rodin_machine = R"xml(<?xml version="1.0" encoding="UTF-8"?>
<org.eventb.core.machineFile version="5" org.eventb.texttools.text_representation="old" other.mark="kept">
<org.eventb.core.event name="e1" org.eventb.core.label="INITIALISATION" org.eventb.core.convergence="0" org.eventb.core.extended="false">
<org.eventb.core.action name="a" org.eventb.core.label="set(INT)" org.eventb.core.assignment="INT ≔ 0"/>
</org.eventb.core.event>
<other.diagram name="d"><other.box name="b"/></other.diagram>
<org.eventb.core.invariant name="e2" org.eventb.core.label="inv1" org.eventb.core.predicate="INT &lt; 5" org.eventb.core.comment="one&#10;二"/>
<org.eventb.core.variable name="v" org.eventb.core.identifier="INT"/>
</org.eventb.core.machineFile>
)xml";

TEST(EventbProjects, AreCopiedWithAllThatTheyHold) {
  const Scratch folder;
  const std::vector<std::filesystem::path> paths{folder.write("m.bum", rodin_machine)};
  folder.write("m.bpr", "proofs");
  eventb::Project project = read_project(paths, "utf-8", eventb::Reach::whole_project);
  write_project(project, folder.path("same"), paths);
  EXPECT_EQ(folder.read("same/m.bum"), rodin_machine);
  EXPECT_EQ(folder.read("same/m.bpr"), "proofs");

  project.components[0].predicates.push_back({.name = "inv2", .text = "INT >= 0"});
  write_project(project, folder.path("more"), paths);
  const std::string written = folder.read("more/m.bum");
  for (const char* part : {"other.mark=\"kept\"", "<other.box name=\"b\"", "one&#10;二", "name=\"e3\"", "INT ≥ 0"})
    EXPECT_THAT(written, HasSubstr(part));
  EXPECT_THAT(written, Not(HasSubstr("text_representation")));
  EXPECT_THROW(write_project(project, folder.path(), paths), InputError);
  EXPECT_EQ(folder.read("m.bum"), rodin_machine);
}

TEST(EventbProjects, GoFromTextToRodinAndBackUnchanged) {
  const Scratch folder;
  const std::string example = HANREI_SOURCE "/examples/garage.eventb";
  const std::string text = run({"export", "--to", "eventb", example}).out;
  EXPECT_THAT(text, HasSubstr("@parked parked ∈ taken ↣ CAR  // a car has one bay\n"));
  ASSERT_EQ(run({"export", "--to", "eventb", example, "-o", folder.path("park")}).status, 0);
  EXPECT_THAT(folder.read("park/.project"), HasSubstr("org.rodinp.core.rodinnature"));
  EXPECT_EQ(run({"export", "--to", "eventb", folder.path("park")}).out, text);
  ASSERT_EQ(shell(folder, "python3 -m zipfile -c park.zip park").status, 0);
  EXPECT_EQ(run({"export", "--to", "eventb", folder.path("park.zip")}).out, text);
  EXPECT_EQ(run({"export", "--to", "eventb", folder.write("again.eventb", replace_all(text, "\n", "\r\n"))}).out, text);
}

TEST(EventbProjects, CanBeMadeInMemory) {
  eventb::Component machine{.head = {"door"}, .identifiers = {{"open"}}, .predicates = {{"inv1", "open : BOOL"}}};
  machine.events.push_back({.head = {"INITIALISATION"}, .actions = {{"act1", "open := FALSE"}}});
  const Scratch folder;
  eventb::write_project({"doors", {machine}}, folder.path("doors"), {});
  EXPECT_THAT(folder.read("doors/door.bum"), HasSubstr("open ≔ FALSE"));
  EXPECT_EQ(ask({"lint", folder.path("doors/door.bum")})["/diagnostics"], "[]");
}

TEST(EventbProjects, NameWhatIsNotOne) {
  const Scratch folder;
  EXPECT_THAT(ask({"lint", folder.write("a.bum", "<a>\n<b>")}).summary(), HasSubstr("not well-formed XML"));
  EXPECT_THAT(ask({"lint", folder.write("b.bum", "<a/>")}).summary(), HasSubstr("neither a machine nor a context"));
  EXPECT_THAT(ask({"lint", folder.write("m.bum", replace_all(rodin_machine, "&lt; 5", "≪ 5"))}).summary(),
              HasSubstr("7: inv1: '≪' has no meaning in Event-B"));
  folder.write("TheoryPath.tul", "");
  EXPECT_THAT(ask({"lint", folder.path("m.bum")}).summary(), HasSubstr("uses the Theory plug-in"));
}

}  // namespace
}  // namespace hanrei::testing
