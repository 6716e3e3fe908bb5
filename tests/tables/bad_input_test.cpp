#include <random>

#include "harness/command.hpp"
#include "harness/random_design.hpp"
#include "harness/workbook.hpp"

namespace hanrei::testing {
namespace {

using Cases = std::vector<std::pair<std::string, std::string>>;

std::string with_cell(const std::string& cell) {
  return table("Variables", {"name | type", "count | 0..3", "ready | bool", "mode | fast, slow"}) +
         table("Environment", {"name | values", "lid | open, shut"}) +
         table("Lamp", {"event \\ state | Dark", "light(level: 1..2) | /", "reset | /"}) +
         table("Oven", {"event \\ state | Ready | 待機中", "go | " + cell + " | -> Ready"});
}

TEST(Slip, InACellIsNeverProse) {
  for (const auto& [cell, message] : Cases{{"-> Redy", "did you mean 'Ready'?"},
                                           {"-> Nowhere", "the choices are Ready, 待機中"},
                                           {"→ 待期中", "did you mean '待機中'?"},
                                           {"→ ready", "did you mean 'Ready'?"},
                                           {"停止に遷移", "not a state"},
                                           {"count = 1 → Nowhere", "not a state"},
                                           {"count = 1 ->", "no target"},
                                           {"cuont = 1", "did you mean 'count'?"},
                                           {"zzz = 1", "unknown name 'zzz'"},
                                           {"count == 1", "expected '='"},
                                           {"count + 1", "shaped like code"},
                                           {"count = 1 count = 2", "expected an operator"},
                                           {"lid = open", "cannot be assigned"},
                                           {"mode = fsat", "did you mean 'fast'?"},
                                           {"mode = 1", "not one of fast, slow"},
                                           {"count = mode", "not a number"},
                                           {"send Lmap.reset", "did you mean 'Lamp'?"},
                                           {"send Lamp.rest", "did you mean 'reset'?"},
                                           {"send Lamp.light", "takes 1 argument"},
                                           {"send reset", "send Machine.event"},
                                           {"sned Lamp.reset", "send Machine.event"},
                                           {"Lamp.reset", "send Machine.event"},
                                           {"send Lamp[0].reset", "not an array"},
                                           {"[cuont > 1] -> Ready", "did you mean 'count'?"},
                                           {"[not raedy] -> Ready", "did you mean 'ready'?"},
                                           {"[zzz == 1] -> Ready", "unknown name 'zzz'"},
                                           {"[count > 1個] -> Ready", "unknown name"},
                                           {"[count >] -> Ready", "expected a name or a number"},
                                           {"[lid == opne] -> Ready", "did you mean 'open'?"},
                                           {"[lid] -> Ready", "compare it"},
                                           {"[lid == mode] -> Ready", "never one of"},
                                           {"[Lamp == Drak] -> Ready", "did you mean 'Dark'?"},
                                           {"[esle] -> Ready", "unknown name"},
                                           {"[count > 1 -> Ready", "no closing bracket"},
                                           {"count > 1] -> Ready", "shaped like code"},
                                           {"× -> Ready", "cannot be combined"},
                                           {"[ready] -> Ready [else] -> 待機中", "another alternative"},
                                           {"Redy", "did you mean 'Ready'?"},
                                           {"beep / Redy", "did you mean 'Ready'?"},
                                           {"Lmap.reset", "send Machine.event"},
                                           {"Lamp::reset", "send Machine.event"},
                                           {"assert(count < 2)", "a row of Properties"},
                                           {"count = 99999999999999999999", "too large"}}) {
    EXPECT_THAT(check(with_cell(cell)).summary(), ::testing::AllOf(HasSubstr("error Oven!B2: "), HasSubstr(message)))
        << cell;
  }
}

TEST(Prose, ThatOnlyMentionsANameIsStillProse) {
  for (const char* cell :
       {"[the lid is heavy] count the rings", "[水温 > 90] → ブザー鳴動", "【準備完了の場合】ログを残す → Ready"}) {
    EXPECT_EQ(check(with_cell(cell))["/verdict"], "holds") << cell;
  }
}

TEST(Slip, InATargetsNameOrIdIsAnError) {
  EXPECT_THAT(check(table("M", {" | Ready | Busy", "e | Busy | Redy"})).summary(),
              HasSubstr("M!C2: 'Redy' is not a state"));
  EXPECT_THAT(check(table("M", {" | S01 Ready | S02 Busy", "e | →S02 Ready | →S01"})).summary(),
              HasSubstr("M!B2: the target's ID and name disagree"));
  EXPECT_THAT(check(table("M", {" | S01 Ready | S02 Busy", "e | →S02<br>Readyへ | →S01"})).summary(),
              HasSubstr("M!B2: the target's ID and name disagree"));
  EXPECT_THAT(check(table("M", {" | S01 Ready | S02 Busy", "e | →S03 | →S01"})).summary(),
              HasSubstr("M!B2: 'S03' is not a state"));
  EXPECT_THAT(check(table("M", {"state | event | next", "Ready | e | Busy", "Busy | e | Redy"})).summary(),
              HasSubstr("did you mean 'Ready'?"));
  EXPECT_THAT(
      check(table("M", {"state | event | next", "Ready | e | Busy", "Busy | e | Ready", "Bsuy | f | Ready"})).summary(),
      HasSubstr("no row leads to 'Bsuy'"));
  EXPECT_THAT(check(table("M", {" | A.X | A.Y | B.X | C", "e | -> X | | | -> X"})).summary(),
              HasSubstr("M!E2: 'X' names several states"));
}

TEST(ReservedTable, SaysWhatIsWrongWithIt) {
  const std::string machine = table("M", {"event \\ state | A", "e | -> A"});
  for (const auto& [more, message] :
       Cases{{table("Variables", {"name | type | initial", "x | 0..3 | 4"}), "Variables!C2: the initial value '4'"},
             {table("Variables", {"name | type", "x | int"}), "Variables!B2: 'int' is not a type"},
             {table("Variables", {"name | type", "x | 3..0"}), "is empty"},
             {table("Variables", {"name | type", "x | bool[100000]"}), "1 to 4,096 elements"},
             {table("Variables", {"name | type", "M | bool"}), "already declared"},
             {table("Variables", {"name | type", "x |"}), "has no 'type'"},
             {table("Variables", {"name | type | intial", "x | bool | true"}), "did you mean 'initial'?"},
             {table("Variables", {"a | b", "x | bool"}), "no header row"},
             {table("Constants", {"name | value", "P | Q", "Q | P"}), "depends on itself"},
             {table("Machines", {"machine | queue", "N | 1"}), "did you mean 'M'?"},
             {table("Machines", {"machine | queue", "M | 0"}), "1 to 255"},
             {table("Machines", {"machine | when full", "M | dorp"}), "did you mean 'drop'?"},
             {table("Machines", {"machine | final", "M | Z9"}), "not a state"},
             {table("Properties", {"name | property", "p | alwyas true"}), "did you mean 'always'?"},
             {table("Properties", {"name | property", "p | eventually Q9 == A"}), "unknown name 'Q9'"},
             {table("Properties", {"name | property", "safety | always true"}), "already a check"},
             {table("Properties", {"property", "always e"}) + table("Environment", {"name | values", "e | bool"}),
              "no value in a state"},
             {table("Conflicts", {"controllers | expect", "M | M.zzz"}), "not an event"},
             {table("Rules", {"id | text", "1 | always M == A"}), "looks like a property"},
             {table("Machines", {"machine | if overfull", "M | error"}), "unknown column"},
             {machine, "already declared"}}) {
    EXPECT_THAT(check(machine + more).summary(), HasSubstr(message)) << more;
  }
}

TEST(Properties, UnderAnotherTitleAreStillChecked) {
  EXPECT_EQ(check(table("M", {" | A", "e | -> A"}) + table("Requirements", {"name | property", "p | never M == A"}))
                .summary(),
            "violated invariant");
}

TEST(Markdown, LosesNoRowOrCellInSilence) {
  const std::string machine = table("M", {" | A", "e | -> A"});
  EXPECT_THAT(check(machine + "## N\n| | A |\n| e | -> A |\n").summary(), HasSubstr("line 8: this looks like a row"));
  EXPECT_THAT(check(table("M", {" | A", "e | -> A | -> A"})).summary(), HasSubstr("line 5: the row has 3 cells"));
  EXPECT_THAT(check(table("M", {"event \\ state | A |", "e | -> A | send M.e"})).summary(),
              HasSubstr("M!C2: 'send M.e' looks like part of a state table"));
}

TEST(Input, ThatCannotBePlacedIsNeverDropped) {
  const std::string data = table("Variables", {"name | type", "bad | bool"});
  const std::string machine = table("M", {"event \\ state | A | B", "e | -> B | -> A"});
  for (const auto& [design, message] : Cases{
           {table("M", {"state \\ event | e |", "A | bad = false | bad = true"}), "has no header"},
           {table("M", {"event \\ state | A", "e | -> A", "bad = true |"}), "where a state or an event is named"},
           {table("M", {"event \\ state | A | B", "e | -> B | -> A", "event \\ state | B | A", "f | / | ×"}),
            "a header that differs"},
           {table("M", {"event \\ state | A | *", "e | -> A | bad = true"}), "one more state"},
           {table("M", {"state | event | next | extra", "A | e | A | bad = true"}), "lies in none"},
           {table("M", {"event \\ state | A", "e | -> A", "f | -"}) + "Legend: - = see chapter 4\n", "not understood"},
           {machine + table("M (continued)", {"event \\ state | A | B", "f | -> A | /"}), "already declared"},
           {machine + "## Properties\n\n- never bad\n", "only from a table"},
           {machine + table("Properties", {"p | never bad", "name | property"}), "looks like a property"},
           {machine + "```\n" + table("Properties", {"name | property", "p | never bad"}), "never closed"},
           {machine + "Initial state: Z9\n", "not a state"}}) {
    EXPECT_THAT(check(data + design).summary(), ::testing::AllOf(HasSubstr("error"), HasSubstr(message))) << design;
  }
}

TEST(Size, PastALimitIsRefused) {
  for (const std::string& cell :
       {"[" + repeated("(", 5000) + "zzz" + repeated(")", 5000) + "]", "[" + repeated("not ", 5000) + "ready]",
        "count = " + repeated("- ", 5000) + "1", "count = count" + repeated(" + count", 5000),
        repeated("beep ", 20'000), repeated("-> Ready<br>", 2000)}) {
    EXPECT_THAT(check(with_cell(cell)).summary(),
                ::testing::AllOf(HasSubstr("error Oven!B2: "), ::testing::ContainsRegex("limit|more than 200 deep")))
        << cell.substr(0, 20);
  }
  EXPECT_EQ(check(with_cell("[" + repeated("(", 150) + "not ready" + repeated(")", 150) + "] -> Ready"))["/verdict"],
            "holds");
  EXPECT_THAT(check(with_cell("[p] q") + table("Glossary", {"phrase | meaning", "p | not p", "q | q; q"})).summary(),
              HasSubstr("refer to itself"));
  EXPECT_THAT(
      check(with_cell("[a < b]") + table("Environment", {"name | values", "a | 0..65535", "b | 0..65535"})).summary(),
      HasSubstr("combinations"));
}

TEST(File, ThatIsEmptyOrDamagedIsNamed) {
  const Scratch folder;
  const auto message = [&](const std::string& name) {
    const Answer answer = ask({"check", folder.path(name)});
    EXPECT_EQ(answer["/diagnostics/0/file"], folder.path(name));
    return answer.summary();
  };
  for (const char* name : {"empty.md", "empty.csv", "empty.xlsx"}) {
    folder.write(name, "");
    EXPECT_THAT(message(name), HasSubstr("the file is empty"));
  }
  EXPECT_THAT(message("absent.md"), HasSubstr("no such file"));
  folder.write("notes.md", "# Only words\n");
  EXPECT_THAT(message("notes.md"), HasSubstr("no state-transition table"));
  folder.write("open.csv", ",A\ne,\"-> A\n");
  EXPECT_THAT(message("open.csv"), HasSubstr("line 2: a quoted field is not closed"));

  Parts parts = workbook_parts({{"M", {"|A", "e|-> A"}}});
  write_zip(folder.path("good.xlsx"), parts);
  folder.write("cut.xlsx", folder.read("good.xlsx").substr(0, 300));
  EXPECT_THAT(message("cut.xlsx"), HasSubstr("damaged"));
  for (const auto& [sheet, expected] :
       Cases{{"<worksheet><sheetData>", "not well-formed"},
             {repeated("<a>", 100'000) + repeated("</a>", 100'000), "nested too deeply"},
             {R"(<worksheet><sheetData><row><c t="s"><v>9</v></c></row></sheetData></worksheet>)", "text is missing"},
             {repeated(repeated(" ", 1U << 20U), 129), "more than the limit of 128 MiB"}}) {
    parts["xl/sheet0.xml"] = sheet;
    write_zip(folder.path("bad.xlsx"), parts);
    EXPECT_THAT(message("bad.xlsx"), HasSubstr(expected));
  }
  write_zip(folder.path("formula.xlsx"), workbook_parts({{"M", {"|A|B", "e|-> A|<><f>B2</f>"}}}));
  EXPECT_THAT(message("formula.xlsx"), HasSubstr("M!C2: the formula has no saved value"));
}

// The harness fails the test on a crash, on output that is not JSON, and on an internal error.
TEST(MangledDesigns, GetAnAnswerOrAMessage) {
  const Strings pieces{"|", "<br>", "[", "]",  "(",    ")",    "->", "→",    ";",   "/", "×", ".",    ",",
                       ":", "=",    " ", "\n", "else", "self", "【", "なら", "[*]", "-", "0", "\xFF", "## "};
  unsigned refused = 0;
  for (unsigned seed = 0; seed < seeds_to_try(400); ++seed) {
    std::mt19937 random(seed);
    std::string design = random_design(seed, Environments::tables);
    for (auto edits = 1 + (random() % 3); edits > 0; --edits) {
      const std::size_t at = random() % design.size();
      const std::size_t length = random() % 6;
      design.replace(at, length, pieces[random() % pieces.size()]);
    }
    SCOPED_TRACE(design);
    refused += check(design, {"--time-limit", "0.05"})["/verdict"] == "error" ? 1 : 0;
  }
  EXPECT_GT(refused, least_expected(100));
}

}  // namespace
}  // namespace hanrei::testing
