#include "harness/command.hpp"

namespace hanrei::testing {
namespace {

// One compilation serves all tests, which choose their class with --root.
constexpr std::string_view shop = R"(import java.util.*;
@interface Min { long value(); }
@interface Size { int max(); }
final class Quantity {
  private final int value;
  private Quantity(int value) { this.value = value; }
  static Quantity of(int value) { if (value < 1) throw new IllegalArgumentException(); return new Quantity(value); }
  int value() { return value; }
}
class Shelf {
  @Min(0) private int stock;
  @Size(max = 2) private final Set<String> labels = new HashSet<>();
  private boolean open;
  void fill(Quantity more) { stock += more.value(); open = true; assert open; }
  void label(String text) { if (labels.size() < 2 && text.length() > 1) labels.add(text); }
  void empty() { stock = 0; open = false; checkInvariants(); }
  private void checkInvariants() { if (!open) assert stock == 0; }
}
class Till {
  private int cash;
  private final List<String> notes = new ArrayList<>();
  public void pay(int amount) {
    cash -= amount;
    if (cash < 0) throw new IllegalStateException();
  }
  public List<String> notes() { return notes; }
  public void note(String text) { notes.add(text); }
}
class Slot { int load; }
class Rack {
  private final Set<Slot> slots = new HashSet<>();
  private int full;
  public void add() { slots.add(new Slot()); }
  public void load() { for (Slot slot : slots) if (slot.load < 2) slot.load++; }
  public void count() { full = 0; for (Slot slot : slots) if (slot.load == 2) full++; }
}
class 扉 {
  enum 状態 { 開, 閉 }
  private 状態 end = 状態.閉;
  public void 開ける() { if (end == 状態.閉) end = 状態.開; }
}
)";

class Extract : public ::testing::Test {
 protected:
  std::string text_of(const std::string& root) {
    const Output output = run({"extract", source, "--root", root});
    EXPECT_EQ(output.status, 0) << output.errors;
    return output.out;
  }

  Scratch folder;
  std::string source = folder.write("Shop.java", shop);
};

TEST_F(Extract, WritesAProjectThatTheEventBCommandsAccept) {
  const Answer answer = ask({"extract", source, "-o", folder.path("model")});
  EXPECT_THAT(answer.each("/machines", "machine"), ElementsAre("Rack", "Shelf", "Till", "扉"));
  EXPECT_THAT(folder.read("model/Shelf.bum"), HasSubstr("identifier=\"stock\""));
  EXPECT_EQ(ask({"lint", folder.path("model")})["/verdict"], "holds");
  EXPECT_EQ(ask({"prove", folder.path("model/model.eventb")})["/verdict"], "holds");
  EXPECT_EQ(ask({"check", folder.path("model"), "--machine", "扉"}).summary(), "holds 2");
}

TEST_F(Extract, ChecksBecomeGuardsAndStatedRulesInvariants) {
  const std::string text = text_of("Shelf");
  for (const char* part : {"more ≥ 1", "stock ≔ stock + more  // Shop.java:14", "card(labels) < 2  // Shop.java:15",
                           "@stock_Min stock ≥ 0", "@labels_Size card(labels) ≤ 2", "@assert open = FALSE ⇒ stock = 0"})
    EXPECT_THAT(text, HasSubstr(part));
  EXPECT_THAT(text, Not(HasSubstr("@assert_2")));  // `assert open` only follows fill()
}

TEST_F(Extract, ListsWhatItOverApproximatesWithItsLine) {
  const Answer answer = ask({"extract", source, "--root", "Shelf", "-o", folder.path("shelf.eventb")});
  EXPECT_THAT(answer.each("/approximations", "place"), ElementsAre("Shop.java:15"));
  EXPECT_THAT(answer["/approximations/0/what"], HasSubstr("String.length()"));
  EXPECT_EQ(answer["/machines/0/exact"], "3");
}

TEST_F(Extract, APartialUpdateAndAnEscapingListAreEventsAndWarnings) {
  const Answer answer = ask({"extract", source, "--root", "Till", "-o", folder.path("till.eventb")});
  EXPECT_THAT(answer.findings("partial-update"),
              ElementsAre(HasSubstr("Till.pay(int) may throw IllegalStateException")));
  EXPECT_THAT(answer.findings("exposed"), ElementsAre(HasSubstr("Till.notes")));
  EXPECT_THAT(folder.read("till.eventb"), HasSubstr("event pay_throws"));
  EXPECT_THAT(folder.read("till.eventb"), HasSubstr("notes :∈ ℙ(STRING)"));
}

TEST_F(Extract, LoopsOverEntitiesBecomeComprehensions) {
  const std::string text = text_of("Rack");
  EXPECT_THAT(text, HasSubstr("load ≔ load <+ {slot·slot ∈ slots ∧ load(slot) < 2 ∣ slot ↦ load(slot) + 1}"));
  EXPECT_THAT(text, HasSubstr("full ≔ card({slot ∣ slot ∈ slots ∧ load(slot) = 2})"));
}

TEST_F(Extract, BadInputSaysWhatWasLookedFor) {
  const auto errors_of = [](const Arguments& arguments) {
    const Output output = run(arguments);
    EXPECT_EQ(output.status, 2);
    return output.errors;
  };
  EXPECT_THAT(errors_of({"extract", source, "--root", "Shelff"}), HasSubstr("Shelf"));
  EXPECT_THAT(errors_of({"extract", folder.write("Point.java", "record Point(int x) {}")}),
              HasSubstr("Looked for: a class with a field"));
  const std::string broken =
      errors_of({"extract", folder.write("Broken.java", "import lombok.Data;\n@Data class Broken {}")});
  EXPECT_THAT(broken, HasSubstr("Broken.java:1"));
  EXPECT_THAT(broken, HasSubstr("give its compiled classes"));
  EXPECT_THAT(errors_of({"extract", folder.write("a.pml", "init { skip }")}), HasSubstr("is for Java"));
}

}  // namespace
}  // namespace hanrei::testing
